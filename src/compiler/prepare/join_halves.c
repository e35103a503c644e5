/*
 * Keep a pair of 16-bit values in one word across branches and loops.  LLVM gives
 * each member of a __half2 a phi of its own, so a loop would take the word apart
 * and put it together on every trip:
 *
 *	low = phi(a, next)
 *	high = phi(b, next >> 16)
 *	next = fma2(high << 16 | low & 0xffff, ...)
 *
 * becomes
 *
 *	word = phi(b << 16 | a & 0xffff, next)
 *	next = fma2(word, ...)
 *
 * A "half" below is an integer of which only the low 16 bits matter.
 */
#include "config.h"

#include "compiler/prepare/prepare.h"

#define HALF_BITS 16

struct joiner {
	struct program *program;
	LLVMBuilderRef builder;
	LLVMTypeRef word;
	struct list made; /* of struct joined */
};

struct joined {
	LLVMValueRef high, low, word;
};

/* The first operand, if the value is that instruction; otherwise null. */
static LLVMValueRef
operand_of(LLVMValueRef value, LLVMOpcode opcode)
{
	return value && LLVMIsAInstruction(value) &&
		LLVMGetInstructionOpcode(value) == opcode
	    ? LLVMGetOperand(value, 0)
	    : NULL;
}

/* The same, if also the second is that constant. */
static LLVMValueRef
operand_with(LLVMValueRef value, LLVMOpcode opcode, unsigned constant)
{
	LLVMValueRef operand = operand_of(value, opcode);

	return operand &&
		LLVMGetOperand(value, 1) ==
		    LLVMConstInt(LLVMTypeOf(value), constant, false)
	    ? operand
	    : NULL;
}

static bool
has_width(LLVMValueRef value, unsigned width)
{
	return value &&
	    LLVMTypeOf(value) ==
	    LLVMIntTypeInContext(LLVMGetTypeContext(LLVMTypeOf(value)), width);
}

/* The half, if the value is one with zeros above it; otherwise null. */
static LLVMValueRef
widened_half(LLVMValueRef value)
{
	LLVMValueRef narrow = operand_of(value, LLVMZExt);

	return has_width(narrow, HALF_BITS)
	    ? narrow
	    : operand_with(value, LLVMAnd, UINT16_MAX);
}

/* Looks through what leaves the half as it is. */
static LLVMValueRef
origin(LLVMValueRef half)
{
	for (LLVMValueRef inner;; half = inner) {
		inner = widened_half(half);
		inner = inner ? inner : operand_of(half, LLVMTrunc);
		if (!inner)
			return half;
	}
}

static bool
are_twin_phis(LLVMValueRef high, LLVMValueRef low)
{
	return LLVMIsAPHINode(high) && LLVMIsAPHINode(low) &&
	    LLVMGetInstructionParent(high) == LLVMGetInstructionParent(low);
}

/* The phi's first value from that block, or null. */
static LLVMValueRef
incoming(LLVMValueRef phi, LLVMBasicBlockRef from)
{
	for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
		if (LLVMGetIncomingBlock(phi, i) == from)
			return LLVMGetIncomingValue(phi, i);
	return NULL;
}

/* The phi for two twins.  A new one is left empty, for fill() to come to. */
static LLVMValueRef
join_phis(struct joiner *j, LLVMValueRef high, LLVMValueRef low)
{
	struct joined *joined;

	for (unsigned i = 0; i < j->made.count; i++) {
		joined = j->made.items[i];
		if (joined->high == high && joined->low == low)
			return joined->word;
	}
	llvm_position(j->builder, low);
	joined = ARENA_NEW(&j->program->arena, struct joined, 1);
	*joined =
	    (struct joined){high, low, LLVMBuildPhi(j->builder, j->word, "")};
	list_add(&j->program->arena, &j->made, joined);
	return joined->word;
}

/* The word that holds both halves, at the end of a block. */
static LLVMValueRef
join(struct joiner *j, LLVMValueRef high, LLVMValueRef low,
    LLVMBasicBlockRef block)
{
	LLVMBuilderRef b = j->builder;

	high = origin(high);
	low = origin(low);
	if (LLVMTypeOf(low) == j->word &&
	    low == operand_with(high, LLVMLShr, HALF_BITS))
		return low;
	if (are_twin_phis(high, low))
		return join_phis(j, high, low);
	llvm_position(b, LLVMGetBasicBlockTerminator(block));
	high = LLVMBuildShl(b, LLVMBuildIntCast2(b, high, j->word, false, ""),
	    LLVMConstInt(j->word, HALF_BITS, false), "");
	low = LLVMBuildAnd(b, LLVMBuildIntCast2(b, low, j->word, false, ""),
	    LLVMConstInt(j->word, UINT16_MAX, false), "");
	return LLVMBuildOr(b, high, low, "");
}

static void
fill(struct joiner *j, const struct joined *joined)
{
	for (unsigned i = 0; i < LLVMCountIncoming(joined->low); i++) {
		LLVMBasicBlockRef from = LLVMGetIncomingBlock(joined->low, i);
		LLVMValueRef word = incoming(joined->word, from);

		if (!word)
			word = join(j, incoming(joined->high, from),
			    incoming(joined->low, from), from);
		LLVMAddIncoming(joined->word, &word, &from, 1);
	}
}

static void
join_at(struct joiner *j, LLVMValueRef at)
{
	if (!operand_of(at, LLVMOr) || LLVMTypeOf(at) != j->word)
		return;
	for (unsigned side = 0; side < 2; side++) {
		LLVMValueRef high =
		    operand_with(LLVMGetOperand(at, side), LLVMShl, HALF_BITS);
		LLVMValueRef low = widened_half(LLVMGetOperand(at, 1 - side));

		if (high && low && are_twin_phis(origin(high), origin(low)))
			LLVMReplaceAllUsesWith(at,
			    join_phis(j, origin(high), origin(low)));
	}
}

bool
join_halves(struct program *program, LLVMModuleRef module)
{
	struct joiner j = {.program = program,
	    .builder = LLVMCreateBuilderInContext(program->context),
	    .word = LLVMInt32TypeInContext(program->context)};

	EACH_FUNCTION(function, module) {
		struct list all = llvm_instructions(program, function);

		for (unsigned i = 0; i < all.count; i++)
			join_at(&j, all.items[i]);
	}
	for (unsigned i = 0; i < j.made.count; i++)
		fill(&j, j.made.items[i]);
	LLVMDisposeBuilder(j.builder);
	return !j.made.count ||
	    llvm_run_passes(program, module, "function(adce)");
}
