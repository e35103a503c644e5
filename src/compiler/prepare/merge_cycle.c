/*
 * Merge the functions that call each other into one that does not, with an
 * explicit stack.  A call saves what the caller still needs and a number for
 * the place to return to, and jumps; a return looks that number up.
 *
 * Before:	f(n) { return n ? n * f(n - 1) : 1; }
 * After:	enter:	if (!n) { result = 1; goto leave; }
 *			push(n, 0); n = n - 1; goto enter;
 *		after0:	n = pop(); result = n * result;
 *		leave:	if (the stack is empty) return result;
 *			switch (the number on top) { case 0: goto after0; }
 *
 * A frame holds the function's variables, the values that it saved and, last,
 * the number.  The first frame starts where the builtin BOTTOM_NAME says.  When
 * one cycle is inlined into another, the outer one's top takes that builtin's
 * place, so both share the thread's stack.
 *
 * Needs:      all other calls in the cycle inlined.
 * Guarantees: a frame that does not fit the stack is a fault.
 */
#include "config.h"

#include <assert.h>
#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "compiler/prepare/prepare.h"

#define BOTTOM_NAME "heddle.stack_bottom"
#define FRAME_ALIGNMENT 8
#define STACK_ALIGNMENT 16
/* Of the number that says where to return to. */
#define NUMBER_SIZE 4

static LLVMValueRef
number(const struct merged_cycle *m, uint64_t value)
{
	return LLVMConstInt(m->word, (uint32_t)value, false);
}

static LLVMValueRef
read_variable(const struct merged_cycle *m, LLVMValueRef alloca)
{
	return LLVMBuildLoad2(m->builder, LLVMGetAllocatedType(alloca), alloca,
	    "");
}

static LLVMValueRef
ask(const struct merged_cycle *m, const char *builtin)
{
	return llvm_builtin(m->builder, builtin, BUILTIN_PURE, m->word, NULL,
	    0);
}

static struct routine *
routine_called(const struct merged_cycle *m, LLVMValueRef at)
{
	for (unsigned i = 0; LLVMIsACallInst(at) && i < m->routines.count;
	    i++) {
		struct routine *routine = m->routines.items[i];

		if (LLVMGetCalledValue(at) == routine->function &&
		    LLVMGetCalledFunctionType(at) ==
			LLVMGlobalGetValueType(routine->function))
			return routine;
	}
	return NULL;
}

/*
 * Whether every level passes the parameter on as it came.  It then needs no
 * variable, so it keeps its address space and stays uniform.
 */
static bool
never_changes(const struct merged_cycle *m, LLVMValueRef function,
    unsigned index)
{
	for (LLVMUseRef use = LLVMGetFirstUse(function); use;
	    use = LLVMGetNextUse(use)) {
		LLVMValueRef user = LLVMGetUser(use);

		if (routine_called(m, user) &&
		    llvm_function_of(user) == function &&
		    LLVMGetOperand(user, index) !=
			LLVMGetParam(function, index))
			return false;
	}
	return m->routines.count == 1;
}

/* It takes a routine's number, and then the parameters of each. */
static void
declare_function(struct merged_cycle *m)
{
	struct program *program = m->program;
	struct list parameters = {0}, results = {0};

	list_add(&program->arena, &parameters, m->word);
	for (unsigned i = 0; i < m->routines.count; i++) {
		const struct routine *routine = m->routines.items[i];
		LLVMValueRef function = routine->function;
		LLVMTypeRef result =
		    LLVMGetReturnType(LLVMGlobalGetValueType(function));

		for (unsigned j = 0; j < LLVMCountParams(function); j++)
			list_add(&program->arena, &parameters,
			    LLVMTypeOf(LLVMGetParam(function, j)));
		list_add(&program->arena, &results,
		    LLVMGetTypeKind(result) == LLVMVoidTypeKind ? m->word
								: result);
	}
	m->function = llvm_new_function(program->module, "heddle.merged_cycle",
	    LLVMFunctionType(LLVMStructTypeInContext(program->context,
				 (LLVMTypeRef *)results.items, results.count,
				 false),
		(LLVMTypeRef *)parameters.items, parameters.count, false));
	llvm_begin(m->setup, llvm_new_block(m->function));
	m->top = LLVMBuildAlloca(m->setup, m->word, "");
	m->stack = LLVMGetNamedGlobal(program->module, STACK_NAME);
	if (m->stack)
		return;
	m->stack = LLVMAddGlobal(program->module,
	    LLVMArrayType2(LLVMInt8TypeInContext(program->context), 0),
	    STACK_NAME);
	LLVMSetAlignment(m->stack, STACK_ALIGNMENT);
}

/* Give each parameter that changes, and the result, a variable. */
static void
house_parameters(const struct merged_cycle *m, struct routine *routine,
    unsigned first)
{
	LLVMValueRef function = routine->function;
	LLVMTypeRef result =
	    LLVMGetReturnType(LLVMGlobalGetValueType(function));

	routine->parameters = ARENA_NEW(&m->program->arena, LLVMValueRef,
	    LLVMCountParams(function));
	llvm_position(m->builder,
	    LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
	for (unsigned i = 0; i < LLVMCountParams(function); i++) {
		LLVMValueRef value = LLVMGetParam(m->function, first + i);

		if (!never_changes(m, function, i)) {
			routine->parameters[i] =
			    LLVMBuildAlloca(m->setup, LLVMTypeOf(value), "");
			LLVMBuildStore(m->setup, value, routine->parameters[i]);
			value = read_variable(m, routine->parameters[i]);
		}
		LLVMReplaceAllUsesWith(LLVMGetParam(function, i), value);
	}
	if (LLVMGetTypeKind(result) != LLVMVoidTypeKind)
		routine->result = LLVMBuildAlloca(m->setup, result, "");
}

/*
 * Move what precedes an instruction to a new block, and return that.  The old
 * block keeps its end, so that phis further on still name it.
 */
static LLVMBasicBlockRef
split_before(const struct merged_cycle *m, LLVMValueRef at)
{
	LLVMBasicBlockRef block = LLVMGetInstructionParent(at);
	LLVMBasicBlockRef head =
	    LLVMInsertBasicBlockInContext(m->program->context, block, "");
	struct list jumps =
	    llvm_users(m->program, LLVMBasicBlockAsValue(block));

	for (unsigned i = 0; i < jumps.count; i++)
		for (unsigned j = 0; LLVMIsAInstruction(jumps.items[i]) &&
		    j < LLVMGetNumSuccessors(jumps.items[i]);
		    j++)
			if (LLVMGetSuccessor(jumps.items[i], j) == block)
				LLVMSetSuccessor(jumps.items[i], j, head);
	llvm_begin(m->builder, head);
	while (LLVMGetFirstInstruction(block) != at)
		llvm_move(m->builder, LLVMGetFirstInstruction(block));
	return head;
}

/* For now the call only jumps on, so that frames.c can see what crosses it. */
static void
open_call(struct merged_cycle *m, struct routine *caller, LLVMValueRef call)
{
	struct arena *arena = &m->program->arena;
	struct inner_call *inner = ARENA_NEW(arena, struct inner_call, 1);
	struct routine *callee = routine_called(m, call);

	inner->callee = callee;
	inner->before = split_before(m, call);
	for (unsigned i = 0; i < LLVMCountParams(callee->function); i++)
		if (callee->parameters[i])
			LLVMBuildStore(m->builder, LLVMGetOperand(call, i),
			    callee->parameters[i]);
	LLVMBuildBr(m->builder, LLVMGetInstructionParent(call));
	llvm_position(m->builder, call);
	llvm_replace(call,
	    callee->result ? read_variable(m, callee->result) : NULL);
	list_add(arena, &caller->calls, inner);
	list_add(arena, &callee->callers, inner);
	table_put(arena, &m->calls, inner->before, inner);
}

/* What __restrict__ promised of one activation does not hold between two. */
static void
forget_scopes(const struct merged_cycle *m, LLVMValueRef at)
{
	static const char *const kinds[] = {"alias.scope", "noalias"};

	for (unsigned i = 0; i < 2; i++)
		LLVMSetMetadata(at, llvm_metadata_kind(m->program, kinds[i]),
		    NULL);
}

static void
open_calls(struct merged_cycle *m, struct routine *routine)
{
	struct list all = llvm_instructions(m->program, routine->function);

	for (unsigned i = 0; i < all.count; i++) {
		LLVMValueRef at = all.items[i];

		forget_scopes(m, at);
		if (routine_called(m, at))
			open_call(m, routine, at);
	}
	for (unsigned i = 0; i < routine->calls.count; i++) {
		struct inner_call *inner = routine->calls.items[i];

		inner->after =
		    LLVMGetSuccessor(LLVMGetBasicBlockTerminator(inner->before),
			0);
	}
}

static LLVMValueRef
above_top(const struct merged_cycle *m, uint64_t bytes)
{
	return LLVMBuildAdd(m->builder, read_variable(m, m->top),
	    number(m, bytes), "");
}

/* Push the frame and jump to the callee; pop it again after the return. */
static void
close_call(const struct merged_cycle *m, const struct routine *caller,
    struct inner_call *inner)
{
	LLVMValueRef jump = LLVMGetBasicBlockTerminator(inner->before);
	const struct list *callers = &inner->callee->callers;
	unsigned index = 0;

	while (callers->items[index] != inner)
		index++;
	llvm_position(m->builder, jump);
	inner->size =
	    round_up(save_values(m, inner, caller->locals) + NUMBER_SIZE,
		m->alignment);
	LLVMBuildStore(m->builder, above_top(m, inner->size), m->top);
	if (callers->count > 1)
		LLVMBuildStore(m->builder, number(m, index),
		    frame_address(m, -NUMBER_SIZE));
	LLVMSetSuccessor(jump, 0, inner->callee->enter);

	llvm_position(m->builder, LLVMGetFirstInstruction(inner->after));
	LLVMBuildStore(m->builder, above_top(m, -inner->size), m->top);
	restore_values(m, inner, caller->locals);
}

static void
close_routine(const struct merged_cycle *m, struct routine *routine,
    LLVMBasicBlockRef overflow)
{
	LLVMBuilderRef b = m->builder;
	struct list all = llvm_instructions(m->program, routine->function);
	uint64_t most = 0;

	for (unsigned i = 0; i < all.count; i++) {
		LLVMValueRef at = all.items[i];

		llvm_position(b, at);
		if (!strcmp(llvm_callee(at), BOTTOM_NAME))
			llvm_replace(at, above_top(m, routine->locals));
		else if (LLVMIsAReturnInst(at)) {
			if (routine->result)
				LLVMBuildStore(b, LLVMGetOperand(at, 0),
				    routine->result);
			LLVMBuildBr(b, routine->leave);
			LLVMInstructionEraseFromParent(at);
		}
	}
	for (unsigned i = 0; i < routine->calls.count; i++) {
		struct inner_call *inner = routine->calls.items[i];

		close_call(m, routine, inner);
		if (inner->size > most)
			most = inner->size;
	}
	llvm_begin(b, routine->enter);

	LLVMValueRef start = ask(m, "heddle.stack_start");
	LLVMValueRef end =
	    LLVMBuildAdd(b, start, ask(m, "heddle.stack_size"), "");

	LLVMBuildCondBr(b,
	    LLVMBuildICmp(b, LLVMIntUGT, above_top(m, most), end, ""), overflow,
	    LLVMGetEntryBasicBlock(routine->function));
}

static void
build_return(const struct merged_cycle *m, const struct routine *routine,
    unsigned index, LLVMValueRef bottom)
{
	LLVMBuilderRef b = m->builder;
	LLVMBasicBlockRef out = llvm_new_block(m->function);
	LLVMBasicBlockRef back = llvm_new_block(m->function);
	LLVMValueRef results = LLVMGetUndef(
	    LLVMGetReturnType(LLVMGlobalGetValueType(m->function)));
	const struct list *callers = &routine->callers;

	llvm_begin(b, routine->leave);
	LLVMBuildCondBr(b,
	    LLVMBuildICmp(b, LLVMIntEQ, read_variable(m, m->top), bottom, ""),
	    out, back);
	llvm_begin(b, out);
	if (routine->result)
		results = LLVMBuildInsertValue(b, results,
		    read_variable(m, routine->result), index, "");
	LLVMBuildRet(b, results);
	llvm_begin(b, back);

	LLVMValueRef choice = LLVMBuildSwitch(b,
	    LLVMBuildLoad2(b, m->word, frame_address(m, -NUMBER_SIZE), ""),
	    ((const struct inner_call *)callers->items[0])->after, 0);

	for (unsigned i = 1; i < callers->count; i++)
		LLVMAddCase(choice, number(m, i),
		    ((const struct inner_call *)callers->items[i])->after);
}

/* The function gives up its blocks, and calls the merged one instead. */
static void
hand_over(const struct merged_cycle *m, const struct routine *routine,
    unsigned index, unsigned first)
{
	LLVMValueRef function = routine->function;
	unsigned count = LLVMCountParams(m->function);
	LLVMValueRef *arguments =
	    ARENA_NEW(&m->program->arena, LLVMValueRef, count);
	LLVMBasicBlockRef block;

	while ((block = LLVMGetFirstBasicBlock(function))) {
		LLVMRemoveBasicBlockFromParent(block);
		LLVMAppendExistingBasicBlock(m->function, block);
	}
	for (unsigned i = 0; i < count; i++)
		arguments[i] =
		    LLVMGetUndef(LLVMTypeOf(LLVMGetParam(m->function, i)));
	arguments[0] = number(m, index);
	LLVMGetParams(function, arguments + first);
	llvm_begin(m->builder, llvm_new_block(function));

	LLVMValueRef results =
	    llvm_call(m->builder, m->function, arguments, count);

	if (routine->result)
		LLVMBuildRet(m->builder,
		    LLVMBuildExtractValue(m->builder, results, index, ""));
	else
		LLVMBuildRetVoid(m->builder);
}

static void
connect_routines(const struct merged_cycle *m)
{
	LLVMBuilderRef b = m->builder;
	LLVMBasicBlockRef overflow = llvm_new_block(m->function);
	const struct routine *head = m->routines.items[0];

	llvm_begin(b, overflow);
	llvm_end_thread(b, "heddle.stack_overflow");
	llvm_begin(b, LLVMGetEntryBasicBlock(m->function));

	LLVMValueRef bottom = LLVMBuildAnd(b,
	    LLVMBuildAdd(b, ask(m, BOTTOM_NAME), number(m, m->alignment - 1),
		""),
	    number(m, -(uint64_t)m->alignment), "");

	LLVMBuildStore(b, bottom, m->top);

	LLVMValueRef choice =
	    LLVMBuildSwitch(b, LLVMGetParam(m->function, 0), head->enter, 0);

	for (unsigned i = 0, first = 1; i < m->routines.count; i++) {
		struct routine *routine = m->routines.items[i];

		if (i)
			LLVMAddCase(choice, number(m, i), routine->enter);
		close_routine(m, routine, overflow);
		hand_over(m, routine, i, first);
		build_return(m, routine, i, bottom);
		first += LLVMCountParams(routine->function);
	}
}

void
merge_cycle(struct program *program, const struct list *cycle)
{
	struct merged_cycle m = {.program = program,
	    .builder = LLVMCreateBuilderInContext(program->context),
	    .setup = LLVMCreateBuilderInContext(program->context),
	    .word = LLVMInt32TypeInContext(program->context),
	    .alignment = FRAME_ALIGNMENT};
	struct routine *routines =
	    ARENA_NEW(&program->arena, struct routine, cycle->count);

	assert(cycle->count > 0);
	for (unsigned i = 0; i < cycle->count; i++) {
		routines[i].function =
		    ((const struct call_node *)cycle->items[i])->function;
		list_add(&program->arena, &m.routines, &routines[i]);
	}
	declare_function(&m);
	for (unsigned i = 0, first = 1; i < cycle->count; i++) {
		house_parameters(&m, &routines[i], first);
		first += LLVMCountParams(routines[i].function);
		routines[i].enter = llvm_new_block(m.function);
		routines[i].leave = llvm_new_block(m.function);
	}
	for (unsigned i = 0; i < cycle->count; i++) {
		open_calls(&m, &routines[i]);
		lay_out_frame(&m, &routines[i]);
	}
	connect_routines(&m);
	LLVMDisposeBuilder(m.builder);
	LLVMDisposeBuilder(m.setup);
}
