/*
 * Local variables as a GPU has them: one that is not set holds some value, each
 * lasts as long as its thread, and its address is as aligned as it asks.
 *
 * To LLVM, a branch on an unset value is never reached, nor is the code around
 * it.  So here an unset value becomes zero, and in this loop the first trip
 * survives unrolling:
 *
 *	int last;
 *	for (int i = 0; i < 4; last = a[i++])
 *		if (a[i] < last && i > 0)
 *			falls++;
 */
#include "config.h"

#include <string.h>

#include "compiler/prepare/prepare.h"

/* Clearing more would be slow, if the variable stays in memory. */
#define MAX_CLEARED_SIZE 64
/* What every variant gives to its frames. */
#define FRAME_ALIGNMENT 16

/* Or 0, if that is not a constant. */
static uint64_t
size_of(const struct program *program, LLVMValueRef alloca)
{
	LLVMValueRef count = LLVMGetOperand(alloca, 0);

	if (!LLVMIsAConstantInt(count))
		return 0;
	return LLVMConstIntGetZExtValue(count) *
	    LLVMABISizeOfType(program->layout, LLVMGetAllocatedType(alloca));
}

/* Where null is a valid address, LLVM cannot tell that &local.x is not it. */
static void
fold_null_test(LLVMValueRef test)
{
	LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
	LLVMValueRef pointer = LLVMGetOperand(test, 0);

	while (LLVMIsAGetElementPtrInst(pointer))
		pointer = LLVMGetOperand(pointer, 0);
	if (LLVMIsAAllocaInst(pointer) && LLVMIsNull(LLVMGetOperand(test, 1)) &&
	    (predicate == LLVMIntEQ || predicate == LLVMIntNE))
		llvm_replace(test,
		    LLVMConstInt(LLVMTypeOf(test), predicate == LLVMIntNE,
			false));
}

/* An unset pointer stays so, since null would give it an address space. */
static void
zero_unset_operands(LLVMValueRef at)
{
	for (int i = 0; i < LLVMGetNumOperands(at); i++) {
		LLVMValueRef operand = LLVMGetOperand(at, i);
		LLVMTypeRef type = LLVMTypeOf(operand);

		if (LLVMIsUndef(operand) &&
		    (LLVMGetTypeKind(type) != LLVMPointerTypeKind ||
			LLVMIsAICmpInst(at)))
			LLVMSetOperand(at, i, LLVMConstNull(type));
	}
}

static void
settle_locals(struct program *program, LLVMModuleRef module)
{
	EACH_FUNCTION(function, module) {
		struct list all = llvm_instructions(program, function);

		for (unsigned i = 0; i < all.count; i++) {
			LLVMValueRef at = all.items[i];

			zero_unset_operands(at);
			if (has_prefix(llvm_callee(at), "llvm.lifetime"))
				LLVMInstructionEraseFromParent(at);
			else if (LLVMIsAICmpInst(at))
				fold_null_test(at);
		}
	}
}

bool
run_and_settle(struct program *program, LLVMModuleRef module,
    const char *passes)
{
	if (!llvm_run_passes(program, module, passes))
		return false;
	settle_locals(program, module);
	return true;
}

/* clang sets all of those at the call, which few threads may reach. */
static bool
holds_printf_arguments(LLVMValueRef alloca)
{
	for (LLVMUseRef use = LLVMGetFirstUse(alloca); use;
	    use = LLVMGetNextUse(use))
		if (!strcmp(llvm_callee(LLVMGetUser(use)), "vprintf") &&
		    LLVMGetOperand(LLVMGetUser(use), 1) == alloca)
			return true;
	return false;
}

static void
clear(struct program *program, LLVMBuilderRef builder, LLVMValueRef alloca)
{
	uint64_t size = size_of(program, alloca);
	LLVMValueRef after = alloca;

	if (!size || size > MAX_CLEARED_SIZE || holds_printf_arguments(alloca))
		return;
	while (LLVMIsAAllocaInst(after))
		after = LLVMGetNextInstruction(after);
	llvm_position(builder, after);
	LLVMBuildMemSet(builder, alloca,
	    LLVMConstNull(LLVMInt8TypeInContext(program->context)),
	    LLVMConstInt(LLVMInt64TypeInContext(program->context), size, false),
	    LLVMGetAlignment(alloca));
}

/* Whether the program may see the pointer's bits. */
static bool
is_seen(LLVMValueRef pointer)
{
	for (LLVMUseRef use = LLVMGetFirstUse(pointer); use;
	    use = LLVMGetNextUse(use)) {
		LLVMValueRef user = LLVMGetUser(use);

		if (LLVMIsAGetElementPtrInst(user) ? is_seen(user)
			: LLVMIsAStoreInst(user)
			? LLVMGetOperand(user, 0) == pointer
			: !LLVMIsALoadInst(user) && !LLVMIsAMemIntrinsic(user))
			return true;
	}
	return false;
}

/* The variable starts at the first aligned address in a larger one. */
static void
align(struct program *program, LLVMBuilderRef builder, LLVMValueRef alloca)
{
	LLVMTypeRef byte = LLVMInt8TypeInContext(program->context);
	LLVMTypeRef word = LLVMInt64TypeInContext(program->context);
	unsigned alignment = LLVMGetAlignment(alloca);
	uint64_t size = size_of(program, alloca);
	LLVMValueRef after = alloca;

	if (alignment <= FRAME_ALIGNMENT || !size || !is_seen(alloca))
		return;
	llvm_position(builder, alloca);

	LLVMValueRef room = LLVMBuildAlloca(builder,
	    LLVMArrayType2(byte, size + alignment - FRAME_ALIGNMENT),
	    llvm_name(alloca));

	LLVMSetAlignment(room, FRAME_ALIGNMENT);
	while (LLVMIsAAllocaInst(after))
		after = LLVMGetNextInstruction(after);
	llvm_position(builder, after);

	LLVMValueRef address = LLVMBuildPtrToInt(builder, room, word, "");
	LLVMValueRef gap =
	    LLVMBuildAnd(builder, LLVMBuildNeg(builder, address, ""),
		LLVMConstInt(word, alignment - 1, false), "");

	llvm_replace(alloca, LLVMBuildGEP2(builder, byte, room, &gap, 1, ""));
}

static void
each_instruction(struct program *program,
    LLVMValueRef (*is_wanted)(LLVMValueRef),
    void (*change)(struct program *, LLVMBuilderRef, LLVMValueRef))
{
	LLVMBuilderRef builder = LLVMCreateBuilderInContext(program->context);

	EACH_FUNCTION(function, program->module) {
		struct list all = llvm_instructions(program, function);

		for (unsigned i = 0; i < all.count; i++)
			if (is_wanted(all.items[i]))
				change(program, builder, all.items[i]);
	}
	LLVMDisposeBuilder(builder);
}

void
clear_small_locals(struct program *program)
{
	each_instruction(program, LLVMIsAAllocaInst, clear);
}

void
align_locals(struct program *program)
{
	each_instruction(program, LLVMIsAAllocaInst, align);
}

static bool
holds_shared_address(LLVMValueRef constant)
{
	if (LLVMIsAGlobalValue(constant))
		return LLVMGetPointerAddressSpace(LLVMTypeOf(constant)) ==
		    SHARED_SPACE;
	for (int i = 0; i < LLVMGetNumOperands(constant); i++)
		if (holds_shared_address(LLVMGetOperand(constant, i)))
			return true;
	return false;
}

/*
 * For `float *buffers[] = {ping, pong}`, clang copies from a constant, though
 * the address of shared memory is not known until a block runs.  Store it
 * instead.
 */
static void
store_initial_value(struct program *program, LLVMBuilderRef builder,
    LLVMValueRef copy)
{
	uint64_t offset = 0;
	LLVMValueRef source =
	    llvm_strip_offsets(program, LLVMGetOperand(copy, 1), &offset);

	if (!has_prefix(llvm_name(source), "__const.") ||
	    !holds_shared_address(LLVMGetInitializer(source)))
		return;
	llvm_position(builder, copy);
	LLVMSetAlignment(LLVMBuildStore(builder, LLVMGetInitializer(source),
			     LLVMGetOperand(copy, 0)),
	    LLVMGetAlignment(source));
	LLVMInstructionEraseFromParent(copy);
}

void
store_shared_addresses(struct program *program)
{
	each_instruction(program, LLVMIsAMemCpyInst, store_initial_value);
}
