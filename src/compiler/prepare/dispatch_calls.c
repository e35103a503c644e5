/*
 * Turn each indirect call into a choice among direct ones: the functions of the
 * right type whose addresses are taken.  A function that appears only in
 * virtual tables is left out of a virtual call through another slot.
 *
 * Before:	y = f(x);
 * After:	y = f == twice ? twice(x) : f == half ? half(x) : bad_call();
 *
 * Guarantees: no indirect call remains; a pointer to anything else is a fault.
 */
#include "config.h"

#include <string.h>

#include "compiler/prepare/prepare.h"

#define POINTER_SIZE 8
#define NO_SLOT UINT64_MAX

struct target {
	LLVMValueRef function;
	bool anywhere; /* else only through the slots */
	struct list slots;
};

struct dispatcher {
	struct program *program;
	LLVMBuilderRef builder;
	struct list targets;
	struct table by_function;
};

static bool
is_virtual_table(LLVMValueRef variable)
{
	return !LLVMIsDeclaration(variable) &&
	    LLVMGetTypeKind(LLVMGlobalGetValueType(variable)) ==
	    LLVMStructTypeKind &&
	    (has_prefix(llvm_name(variable), "_ZTV") ||
		has_prefix(llvm_name(variable), "_ZTC"));
}

enum reach {
	NOWHERE,
	TABLES,
	ANYWHERE
};

static bool
only_calls(LLVMValueRef user, LLVMValueRef function)
{
	if (!LLVMIsACallInst(user))
		return false;
	for (unsigned i = 0; i < LLVMGetNumArgOperands(user); i++)
		if (LLVMGetOperand(user, i) == function)
			return false;
	return true;
}

/* Where the address in a constant gets to. */
static enum reach
reach_of(LLVMValueRef constant)
{
	enum reach most = NOWHERE, reach;

	for (LLVMUseRef use = LLVMGetFirstUse(constant); use;
	    use = LLVMGetNextUse(use)) {
		LLVMValueRef user = LLVMGetUser(use);

		if (LLVMIsAGlobalVariable(user))
			reach = is_virtual_table(user) ? TABLES : ANYWHERE;
		else if (LLVMIsAConstant(user))
			reach = reach_of(user);
		else
			reach = only_calls(user, constant) ? NOWHERE : ANYWHERE;
		if (reach > most)
			most = reach;
	}
	return most;
}

/*
 * Note the slots as seen from an offset in the table, or from an unknown one.
 */
static void
note_slots(struct dispatcher *d, LLVMValueRef table, uint64_t origin)
{
	LLVMValueRef rows = LLVMGetInitializer(table), row, entry;
	uint64_t at = 0;

	for (unsigned i = 0; (row = LLVMGetAggregateElement(rows, i)); i++) {
		bool inside = at <= origin;

		for (unsigned j = 0; (entry = LLVMGetAggregateElement(row, j));
		    j++, at += POINTER_SIZE) {
			uint64_t unused = 0;
			struct target *target = table_get(&d->by_function,
			    llvm_strip_offsets(d->program, entry, &unused));

			if (target && origin == NO_SLOT)
				target->anywhere = true;
			if (!target || !inside || at < origin)
				continue;

			uint64_t *slot =
			    ARENA_NEW(&d->program->arena, uint64_t, 1);

			*slot = at - origin;
			list_add(&d->program->arena, &target->slots, slot);
		}
	}
}

/* Objects point into a table wherever their constructors do. */
static void
find_origins(struct dispatcher *d, LLVMValueRef table, LLVMValueRef pointer)
{
	for (LLVMUseRef use = LLVMGetFirstUse(pointer); use;
	    use = LLVMGetNextUse(use)) {
		LLVMValueRef user = LLVMGetUser(use);
		uint64_t offset = 0;

		if (llvm_strip_offsets(d->program, user, &offset) != table) {
			if (LLVMIsAGetElementPtrInst(user))
				note_slots(d, table, NO_SLOT);
			continue;
		}
		if (offset)
			note_slots(d, table, offset);
		find_origins(d, table, user);
	}
}

static void
find_targets(struct dispatcher *d)
{
	struct program *program = d->program;

	EACH_FUNCTION(function, program->module) {
		enum reach reach = reach_of(function);

		if (reach == NOWHERE ||
		    has_prefix(llvm_name(function), "__cxa_") ||
		    find_kernel(program, llvm_name(function)))
			continue;

		struct target *target =
		    ARENA_NEW(&program->arena, struct target, 1);

		target->function = function;
		target->anywhere = reach == ANYWHERE;
		list_add(&program->arena, &d->targets, target);
		table_put(&program->arena, &d->by_function, function, target);
		LLVMSetUnnamedAddress(function, LLVMNoUnnamedAddr);
	}
	EACH_GLOBAL(variable, program->module)
		if (is_virtual_table(variable))
			find_origins(d, variable, variable);
}

/* A virtual call reads its callee at a fixed offset from a stored pointer. */
static uint64_t
slot_of(const struct dispatcher *d, LLVMValueRef callee)
{
	uint64_t offset = 0;

	if (!LLVMIsALoadInst(callee) ||
	    !LLVMIsALoadInst(llvm_strip_offsets(d->program,
		LLVMGetOperand(callee, 0), &offset)))
		return NO_SLOT;
	return offset;
}

static bool
may_call(const struct target *target, LLVMValueRef call, uint64_t slot)
{
	bool found = target->anywhere || slot == NO_SLOT;

	for (unsigned i = 0; i < target->slots.count; i++)
		found |= *(const uint64_t *)target->slots.items[i] == slot;
	return found &&
	    LLVMGlobalGetValueType(target->function) ==
	    LLVMGetCalledFunctionType(call);
}

/* The chooser takes the call's arguments, and then the pointer. */
static void
add_choice(const struct dispatcher *d, LLVMValueRef chooser,
    LLVMValueRef target)
{
	LLVMBuilderRef b = d->builder;
	unsigned count = LLVMCountParams(chooser) - 1;
	LLVMValueRef *arguments =
	    ARENA_NEW(&d->program->arena, LLVMValueRef, count + 1);
	LLVMBasicBlockRef yes = llvm_new_block(chooser);
	LLVMBasicBlockRef no = llvm_new_block(chooser);

	LLVMGetParams(chooser, arguments);
	LLVMBuildCondBr(b,
	    LLVMBuildICmp(b, LLVMIntEQ, arguments[count], target, ""), yes, no);
	llvm_begin(b, yes);

	LLVMValueRef call = llvm_call(b, target, arguments, count);

	LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex,
	    LLVMCreateStringAttribute(d->program->context, DISPATCHED_NAME,
		strlen(DISPATCHED_NAME), "", 0));
	llvm_return(b, call);
	llvm_begin(b, no);
}

static void
dispatch(const struct dispatcher *d, LLVMValueRef call)
{
	unsigned count = LLVMGetNumArgOperands(call) + 1;
	LLVMValueRef *arguments = llvm_arguments(d->program, call);
	LLVMValueRef chooser =
	    llvm_new_function(d->program->module, "heddle.choose",
		llvm_signature(LLVMTypeOf(call), arguments, count));
	uint64_t slot = slot_of(d, LLVMGetCalledValue(call));

	llvm_begin(d->builder, llvm_new_block(chooser));
	for (unsigned i = 0; i < d->targets.count; i++) {
		const struct target *target = d->targets.items[i];

		if (may_call(target, call, slot))
			add_choice(d, chooser, target->function);
	}
	llvm_end_thread(d->builder, "heddle.bad_call");
	llvm_position(d->builder, call);
	llvm_replace(call, llvm_call(d->builder, chooser, arguments, count));
}

struct list
find_indirect_calls(struct program *program)
{
	struct list calls = {0};

	EACH_FUNCTION(function, program->module) {
		struct list all = llvm_instructions(program, function);

		for (unsigned i = 0; i < all.count; i++) {
			LLVMValueRef at = all.items[i];

			if (LLVMIsACallInst(at) &&
			    !LLVMIsAFunction(LLVMGetCalledValue(at)) &&
			    !LLVMIsAInlineAsm(LLVMGetCalledValue(at)))
				list_add(&program->arena, &calls, at);
		}
	}
	return calls;
}

bool
dispatch_calls(struct program *program)
{
	struct list calls = find_indirect_calls(program);
	struct dispatcher d = {.program = program};

	if (!calls.count)
		return false;
	d.builder = LLVMCreateBuilderInContext(program->context);
	find_targets(&d);
	for (unsigned i = 0; i < calls.count; i++)
		dispatch(&d, calls.items[i]);
	LLVMDisposeBuilder(d.builder);
	return true;
}
