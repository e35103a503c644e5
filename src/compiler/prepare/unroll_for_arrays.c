/*
 * Ask LLVM to unroll the short loops whose counters index a local array, however
 * long their bodies are.  The array can then stay in registers, as with nvcc.
 * Not if a function's arrays are too many for that.
 *
 * Before:	for (int k = 0; k < 2; k++)
 *			a[k] = long_formula(a[k]);
 * After:	#pragma unroll
 *		for (int k = 0; k < 2; k++) ...
 *
 * Needs: loops rotated, so that the test follows the body.
 */
#include "config.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "compiler/prepare/prepare.h"

/* What a thread's registers hold at most. */
#define REGISTER_BYTES 1024
#define MAX_TRIPS 64
/* In instructions, once unrolled. */
#define MAX_SIZE 4096
/* How far to follow an index. */
#define MAX_DEPTH 6

/* The constant that a phi starts from, or that an instruction has; or null. */
static LLVMValueRef
constant_of(LLVMValueRef value)
{
	int count = LLVMIsAInstruction(value) ? LLVMGetNumOperands(value) : 0;

	for (int i = 0; i < count; i++)
		if (LLVMIsAConstantInt(LLVMGetOperand(value, i)))
			return LLVMGetOperand(value, i);
	return NULL;
}

/* About how many trips a loop with this test makes, or 0 if that is not plain. */
static uint64_t
count_trips(LLVMValueRef test, LLVMBasicBlockRef latch)
{
	/* LLVM makes k < 2 into phi(true, false). */
	if (LLVMIsAPHINode(test))
		return LLVMCountIncoming(test) == 2 &&
			LLVMIsConstant(LLVMGetOperand(test, 0)) &&
			LLVMIsConstant(LLVMGetOperand(test, 1))
		    ? 2
		    : 0;
	if (!LLVMIsAICmpInst(test) || !constant_of(test))
		return 0;

	LLVMValueRef counter = LLVMGetOperand(test, 0);

	if (LLVMIsABinaryOperator(counter))
		counter = LLVMGetOperand(counter, 0);
	if (!LLVMIsAPHINode(counter) || LLVMCountIncoming(counter) != 2)
		return 0;

	unsigned back = LLVMGetIncomingBlock(counter, 1) == latch;
	LLVMValueRef next = LLVMGetIncomingValue(counter, back);
	LLVMValueRef start = constant_of(counter), step = constant_of(next);

	if (!start || !step || LLVMGetInstructionOpcode(next) != LLVMAdd)
		return 0;

	uint64_t distance =
	    (uint64_t)LLVMConstIntGetSExtValue(constant_of(test)) -
	    (uint64_t)LLVMConstIntGetSExtValue(start);
	uint64_t each = LLVMConstIntGetSExtValue(step);

	if ((int64_t)each < 0) {
		distance = -distance;
		each = -each;
	}
	return each ? distance / each + 1 : 0;
}

/* The instructions of the blocks from one to another; too many if it never comes. */
static uint64_t
size_between(LLVMBasicBlockRef first, LLVMBasicBlockRef last)
{
	uint64_t size = 0;

	for (LLVMBasicBlockRef block = first; block && size <= MAX_SIZE;
	    block = LLVMGetNextBasicBlock(block)) {
		for (LLVMValueRef at = LLVMGetFirstInstruction(block); at;
		    at = LLVMGetNextInstruction(at))
			size++;
		if (block == last)
			return size;
	}
	return MAX_SIZE + 1;
}

/* Whether the program has said how to unroll the loop. */
static bool
has_pragma(struct program *program, LLVMValueRef hints)
{
	unsigned count = LLVMGetMDNodeNumOperands(hints), length;
	LLVMValueRef *each = ARENA_NEW(&program->arena, LLVMValueRef, count);

	LLVMGetMDNodeOperands(hints, each);
	for (unsigned i = 1; i < count; i++) {
		LLVMValueRef name = LLVMGetNumOperands(each[i])
		    ? LLVMGetOperand(each[i], 0)
		    : NULL;
		const char *text = name ? LLVMGetMDString(name, &length) : NULL;

		if (text && has_prefix(text, "llvm.loop.unroll."))
			return true;
	}
	return false;
}

/* A loop's list of hints starts with itself. */
static LLVMValueRef
unroll_hint(LLVMContextRef context)
{
	static const char name[] = "llvm.loop.unroll.full";
	LLVMMetadataRef text =
	    LLVMMDStringInContext2(context, name, strlen(name));
	LLVMMetadataRef parts[] = {LLVMTemporaryMDNode(context, NULL, 0),
	    LLVMMDNodeInContext2(context, &text, 1)};
	LLVMMetadataRef hints = LLVMMDNodeInContext2(context, parts, 2);

	LLVMMetadataReplaceAllUsesWith(parts[0], hints);
	return LLVMMetadataAsValue(context, hints);
}

static bool
mark_loop_of(struct program *program, LLVMValueRef phi)
{
	unsigned kind = llvm_metadata_kind(program, "llvm.loop");

	for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
		LLVMBasicBlockRef latch = LLVMGetIncomingBlock(phi, i);
		LLVMValueRef branch = LLVMGetBasicBlockTerminator(latch);
		LLVMValueRef hints = LLVMGetMetadata(branch, kind);

		if (!hints || !LLVMIsABranchInst(branch) ||
		    !LLVMIsConditional(branch) || has_pragma(program, hints))
			continue;

		uint64_t trips = count_trips(LLVMGetCondition(branch), latch);

		if (!trips || trips > MAX_TRIPS ||
		    trips * size_between(LLVMGetInstructionParent(phi), latch) >
			MAX_SIZE)
			continue;
		LLVMSetMetadata(branch, kind, unroll_hint(program->context));
		return true;
	}
	return false;
}

/* Mark the loops whose counters an index or a pointer is made from. */
static bool
mark_loops(struct program *program, LLVMValueRef value, unsigned depth)
{
	bool marked = false;

	if (LLVMIsAPHINode(value))
		return mark_loop_of(program, value);
	if (depth == MAX_DEPTH ||
	    (!LLVMIsABinaryOperator(value) && !LLVMIsACastInst(value) &&
		!LLVMIsAGetElementPtrInst(value)))
		return false;
	for (int i = 0; i < LLVMGetNumOperands(value); i++)
		marked |=
		    mark_loops(program, LLVMGetOperand(value, i), depth + 1);
	return marked;
}

/* Or 0, if registers could never hold it. */
static uint64_t
small_size(struct program *program, LLVMValueRef array)
{
	uint64_t size =
	    LLVMABISizeOfType(program->layout, LLVMGetAllocatedType(array));

	return size <= REGISTER_BYTES ? size : 0;
}

static bool
is_in_small_array(struct program *program, LLVMValueRef pointer)
{
	LLVMValueRef array = local_of(pointer);

	return array && small_size(program, array);
}

static bool
arrays_fit(struct program *program, const struct list *all)
{
	uint64_t size = 0;

	for (unsigned i = 0; i < all->count; i++)
		if (LLVMIsAAllocaInst(all->items[i]))
			size += small_size(program, all->items[i]);
	return size <= REGISTER_BYTES;
}

bool
unroll_for_arrays(struct program *program, LLVMModuleRef module)
{
	bool marked = false;

	EACH_FUNCTION(function, module) {
		struct list all = llvm_instructions(program, function);

		if (!arrays_fit(program, &all))
			continue;
		for (unsigned i = 0; i < all.count; i++) {
			LLVMValueRef at = all.items[i];

			/* A pointer may itself be what the loop moves. */
			if (LLVMIsAPHINode(at) ? is_in_small_array(program,
						     LLVMGetOperand(at, 0)) ||
				    is_in_small_array(program,
					LLVMGetOperand(at,
					    LLVMGetNumOperands(at) - 1))
					       : is_in_small_array(program, at))
				marked |= mark_loops(program, at, 0);
		}
	}
	return marked;
}
