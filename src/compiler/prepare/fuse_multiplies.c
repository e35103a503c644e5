/*
 * Fuse multiplications into the additions that use them, as nvcc does, since a
 * fused product is not rounded and users compare the last bit.
 *
 * Before:	a * b + c		a * b - c * d
 * After:	fma(a, b, c)		fma(a, b, -(c * d))
 *
 * These are the rules that nvcc's output shows:
 *
 *   - A product is fused only if sums and differences are all that use it.
 *   - Of two such products, a difference fuses the left one.
 *   - A sum fuses the one of lower rank, and the left one if they tie.
 *
 * Rank says how early a value could be computed.  Parameters come first, in
 * order, then loads and phis, in order; arithmetic is one above its highest
 * operand.  So with parameters a and b, p[0] * p[1] + a * b fuses a * b.
 *
 * This is decided once, before each form gets its copy of the module, and
 * drivers are told not to fuse, so that every device and variant rounds alike.
 *
 * Needs: prepare_fusion() before inlining, and fuse_multiplies() after it.
 */
#include "config.h"

#include <string.h>

#include "compiler/prepare/prepare.h"

/* Of the first parameter.  Arithmetic on constants alone ranks below it. */
#define FIRST_RANK 3
/* Between one block's ranks and the next's. */
#define BLOCK_RANKS ((uint64_t)1 << 16)
/* A builtin that hides a product which must not be fused, until we are done. */
#define EXACT_PREFIX "heddle.exact_product."

struct note {
	uint64_t rank;
	bool fusable;
	/* A field of a struct parameter is ranked where it is first used. */
	bool is_field;
};

struct fuser {
	struct program *program;
	LLVMBuilderRef builder;
	struct table notes;
	uint64_t next_rank;
};

/* An operand of a sum, with its negations taken off. */
struct term {
	LLVMValueRef value;
	bool negated;
};

static struct note *
note_of(struct fuser *f, LLVMValueRef value)
{
	struct note *note = table_get(&f->notes, value);

	if (!note) {
		note = ARENA_NEW(&f->program->arena, struct note, 1);
		table_put(&f->program->arena, &f->notes, value, note);
	}
	return note;
}

static bool
contracts(LLVMValueRef value, LLVMOpcode opcode)
{
	return LLVMGetInstructionOpcode(value) == opcode &&
	    LLVMGetFastMathFlags(value) & LLVMFastMathAllowContract;
}

static bool
is_sum(LLVMValueRef value)
{
	return contracts(value, LLVMFAdd) || contracts(value, LLVMFSub);
}

static bool
is_only_summed(LLVMValueRef value)
{
	for (LLVMUseRef use = LLVMGetFirstUse(value); use;
	    use = LLVMGetNextUse(use)) {
		LLVMValueRef user = LLVMGetUser(use);

		if (LLVMGetInstructionOpcode(user) == LLVMFNeg
			? !is_only_summed(user)
			: !is_sum(user))
			return false;
	}
	return true;
}

static bool
is_fusable(LLVMValueRef value)
{
	return contracts(value, LLVMFMul) && is_only_summed(value);
}

/* The variable that a load reads at a fixed offset, or the value itself. */
static LLVMValueRef
source_of(const struct fuser *f, LLVMValueRef value)
{
	uint64_t offset = 0;

	return LLVMIsALoadInst(value)
	    ? llvm_strip_offsets(f->program, LLVMGetOperand(value, 0), &offset)
	    : value;
}

/*
 * Whether an instruction is ranked by where it stands, and not by its operands.
 * threadIdx and its kin are loads to us but registers to nvcc, so they are not.
 */
static bool
keeps_its_place(const struct fuser *f, LLVMValueRef at)
{
	if (LLVMIsALoadInst(at))
		return llvm_index_variable(source_of(f, at)) == IR_UNDEFINED;
	return LLVMIsAPHINode(at) || LLVMIsAStoreInst(at) ||
	    LLVMIsAAtomicRMWInst(at) || LLVMIsAAtomicCmpXchgInst(at) ||
	    is_sync_builtin(llvm_callee(at));
}

static uint64_t
rank_from_operands(struct fuser *f, LLVMValueRef at)
{
	uint64_t rank = 0;

	for (int i = 0; i < LLVMGetNumOperands(at); i++) {
		struct note *note = table_get(&f->notes, LLVMGetOperand(at, i));

		if (!note)
			continue;
		if (note->is_field)
			*note = (struct note){.rank = f->next_rank++};
		if (note->rank > rank)
			rank = note->rank;
	}
	return rank + (LLVMGetInstructionOpcode(at) != LLVMFNeg);
}

static void
take_notes(struct fuser *f, LLVMValueRef function, const struct list *all)
{
	LLVMBasicBlockRef block = NULL;

	f->next_rank = FIRST_RANK;
	for (unsigned i = 0; i < LLVMCountParams(function); i++)
		note_of(f, LLVMGetParam(function, i))->rank = f->next_rank++;
	for (unsigned i = 0; i < all->count; i++) {
		LLVMValueRef at = all->items[i];

		if (LLVMGetInstructionParent(at) != block)
			f->next_rank += BLOCK_RANKS;
		block = LLVMGetInstructionParent(at);

		uint64_t rank = keeps_its_place(f, at)
		    ? f->next_rank++
		    : rank_from_operands(f, at);

		*note_of(f, at) = (struct note){rank, is_fusable(at),
		    !strcmp(llvm_name(source_of(f, at)), PARAMETERS_NAME)};
	}
}

static struct term
term_of(LLVMValueRef sum, unsigned index)
{
	struct term term = {LLVMGetOperand(sum, index),
	    index && LLVMGetInstructionOpcode(sum) == LLVMFSub};

	for (; LLVMGetInstructionOpcode(term.value) == LLVMFNeg;
	    term.negated = !term.negated)
		term.value = LLVMGetOperand(term.value, 0);
	return term;
}

static bool
has_negative_factor(LLVMValueRef product)
{
	LLVMValueRef factor = LLVMGetOperand(product, 1);
	LLVMBool inexact;

	return LLVMIsAConstantFP(factor) &&
	    LLVMConstRealGetDouble(factor, &inexact) < 0;
}

/* The index of the operand to fuse, or -1. */
static int
choose(struct fuser *f, LLVMValueRef sum)
{
	struct term left = term_of(sum, 0), right = term_of(sum, 1);
	const struct note *a = note_of(f, left.value);
	const struct note *b = note_of(f, right.value);

	if (!a->fusable || !b->fusable)
		return a->fusable ? 0 : b->fusable ? 1 : -1;
	if (a == b)
		return left.negated == right.negated ? 0 : -1;
	if (left.negated || right.negated)
		return !right.negated;
	/* To nvcc, x * -3 + y is the difference y - x * 3. */
	if (has_negative_factor(left.value) || has_negative_factor(right.value))
		return has_negative_factor(left.value);
	return b->rank < a->rank;
}

static LLVMValueRef
with_sign(LLVMBuilderRef builder, LLVMValueRef value, bool negated)
{
	return negated ? LLVMBuildFNeg(builder, value, "") : value;
}

static LLVMValueRef
build_fused(LLVMBuilderRef builder, LLVMValueRef sum, unsigned index)
{
	struct term product = term_of(sum, index), rest = term_of(sum, !index);
	LLVMValueRef arguments[3];

	llvm_position(builder, sum);
	arguments[0] = with_sign(builder, LLVMGetOperand(product.value, 0),
	    product.negated);
	arguments[1] = LLVMGetOperand(product.value, 1);
	arguments[2] = with_sign(builder, rest.value, rest.negated);
	return llvm_intrinsic(builder, "llvm.fma", arguments, 3);
}

/*
 * Nothing is erased until the end.  Otherwise LLVM could give a new value the
 * address of an old one, and with it the old one's note.
 */
static void
fuse_function(struct fuser *f, LLVMValueRef function)
{
	struct list all = llvm_instructions(f->program, function), done = {0};
	int index;

	f->notes = (struct table){0};
	take_notes(f, function, &all);
	for (unsigned i = 0; i < all.count; i++) {
		LLVMValueRef at = all.items[i];

		if (has_prefix(llvm_callee(at), EXACT_PREFIX)) {
			llvm_position(f->builder, at);
			LLVMReplaceAllUsesWith(at,
			    LLVMBuildFMul(f->builder, LLVMGetOperand(at, 0),
				LLVMGetOperand(at, 1), ""));
		} else if (is_sum(at) && (index = choose(f, at)) >= 0) {
			LLVMReplaceAllUsesWith(at,
			    build_fused(f->builder, at, index));
		} else {
			continue;
		}
		list_add(&f->program->arena, &done, at);
	}
	for (unsigned i = 0; i < done.count; i++)
		LLVMInstructionEraseFromParent(done.items[i]);
}

void
fuse_multiplies(struct program *program)
{
	struct fuser f = {.program = program};

	if (!(program->options->flags & IMAGE_UNIT_FUSE))
		return;
	f.builder = LLVMCreateBuilderInContext(program->context);
	EACH_FUNCTION(function, program->module)
		fuse_function(&f, function);
	LLVMDisposeBuilder(f.builder);
}

/* As in s = a[0] * b[0]; for (...) s += a[i] * b[i]. */
static bool
is_running_sum(LLVMValueRef phi)
{
	for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
		LLVMValueRef next = LLVMGetIncomingValue(phi, i);

		if (is_sum(next) &&
		    (LLVMGetOperand(next, 0) == phi ||
			LLVMGetOperand(next, 1) == phi))
			return true;
	}
	return false;
}

LLVMValueRef
local_of(LLVMValueRef pointer)
{
	while (LLVMIsAGetElementPtrInst(pointer))
		pointer = LLVMGetOperand(pointer, 0);
	return LLVMIsAAllocaInst(pointer);
}

bool
fuses_once_unrolled(struct program *program, LLVMValueRef function)
{
	struct list all = llvm_instructions(program, function);

	for (unsigned i = 0; i < all.count; i++) {
		if (!contracts(all.items[i], LLVMFMul))
			continue;
		for (LLVMUseRef use = LLVMGetFirstUse(all.items[i]); use;
		    use = LLVMGetNextUse(use)) {
			LLVMValueRef user = LLVMGetUser(use);

			if ((LLVMIsAPHINode(user) && is_running_sum(user)) ||
			    (LLVMIsAStoreInst(user) &&
				local_of(LLVMGetOperand(user, 1))))
				return true;
		}
	}
	return false;
}

/* LLVM would merge __fmul_rn(a, b) with a * b, and neither could be fused. */
static void
hide_exact_product(LLVMBuilderRef builder, LLVMValueRef product)
{
	LLVMValueRef factors[] = {LLVMGetOperand(product, 0),
	    LLVMGetOperand(product, 1)};
	LLVMTypeRef type = LLVMTypeOf(product);
	bool wide = LLVMGetTypeKind(type) == LLVMDoubleTypeKind;

	if (!wide && LLVMGetTypeKind(type) != LLVMFloatTypeKind)
		return;
	llvm_position(builder, product);

	LLVMValueRef call = llvm_builtin(builder,
	    wide ? EXACT_PREFIX "f64" : EXACT_PREFIX "f32", BUILTIN_PURE, type,
	    factors, 2);

	llvm_mark(LLVMGetCalledValue(call), "speculatable");
	llvm_replace(product, call);
}

/* LLVM would drop the zero from 0 + x * x + y * y, and x * x would be fused. */
static void
fuse_beside_zero(LLVMBuilderRef builder, LLVMValueRef sum)
{
	for (unsigned i = 0; i < 2; i++)
		if (LLVMIsNull(LLVMGetOperand(sum, !i)) &&
		    is_fusable(term_of(sum, i).value)) {
			llvm_replace(sum, build_fused(builder, sum, i));
			return;
		}
}

void
prepare_fusion(struct program *program)
{
	if (!(program->options->flags & IMAGE_UNIT_FUSE))
		return;

	LLVMBuilderRef builder = LLVMCreateBuilderInContext(program->context);

	EACH_FUNCTION(function, program->module) {
		struct list all = llvm_instructions(program, function);

		for (unsigned i = 0; i < all.count; i++) {
			LLVMValueRef at = all.items[i];

			if (is_sum(at))
				fuse_beside_zero(builder, at);
			else if (LLVMGetInstructionOpcode(at) == LLVMFMul &&
			    !contracts(at, LLVMFMul))
				hide_exact_product(builder, at);
		}
	}
	LLVMDisposeBuilder(builder);
}
