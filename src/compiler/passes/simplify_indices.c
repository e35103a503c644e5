/*
 * Put arithmetic on indices in the form whose shapes analyze_shapes.c can see.
 * LLVM merges two tests against one bound, which mixes a row with a column:
 *
 * Before:	max(row, column) < n
 * After:	row < n && column < n
 *
 * It also writes (long)(int)i with shifts, and (size_t)(unsigned)i with a mask:
 *
 * Before:	i << 32 >> 30
 * After:	(long)(int)i * 4
 *
 * And it extends an index on each way into a block, where one extension after
 * them would show what the index is:
 *
 * Before:	at = c ? (long)i : (long)j
 * After:	at = (long)(c ? i : j)
 *
 * The rest is for a launch under IMAGE_NEED_FULL_WARPS, in which a thread's index
 * in the grid is never negative.  The usual warp's number is then uniform:
 *
 *		int i = blockIdx.x * blockDim.x + threadIdx.x;
 * Before:	warp = i / 32, lane = i % 32;
 * After:	warp = i >> 5, lane = i & 31;
 *
 * LLVM also hides that number when it is scaled, as in threadIdx.x / 32 * 16:
 *
 * Before:	row = (threadIdx.x >> 1) & 496;
 * After:	row = ((threadIdx.x >> 5) & 31) * 16;
 */
#include "config.h"

#include "compiler/passes/passes.h"

static bool
is_grid_index(const struct ir_value *value)
{
	if (value->op != IR_ADD)
		return false;

	bool swapped = is_builtin_x(value->operands[0], IR_THREAD_INDEX);

	return is_block_start(value->operands[swapped]) &&
	    is_builtin_x(value->operands[!swapped], IR_THREAD_INDEX);
}

static void
expose_warp_number(struct ir_function *function, struct ir_value *value)
{
	const struct ir_value *shift = value->operands[0];
	int64_t mask, count;

	if (shift->op != IR_LSHR ||
	    !ir_is_constant(value->operands[1], &mask) ||
	    !ir_is_constant(shift->operands[1], &count) || mask <= 0 ||
	    count < 0 || count >= WARP_BITS ||
	    __builtin_ctzll(mask) < WARP_BITS - count ||
	    (!is_builtin_x(shift->operands[0], IR_THREAD_INDEX) &&
		!is_grid_index(shift->operands[0])))
		return;

	struct ir_builder b = ir_before(function, value);
	struct ir_value *warp =
	    ir_with(&b, IR_LSHR, shift->operands[0], WARP_BITS);

	value->replacement = ir_with(&b, IR_MUL,
	    ir_with(&b, IR_AND, warp, mask >> (WARP_BITS - count)),
	    1 << (WARP_BITS - count));
}

/* Where this side of the test is the lesser or the greater of two values. */
static void
split_test(struct ir_function *function, struct ir_value *test, unsigned side)
{
	const struct ir_value *choice = test->operands[side];

	if (choice->op != IR_SELECT || choice->uses > 1 || test->replacement ||
	    choice->operands[0]->op != test->op)
		return;

	struct ir_value *const *pair = choice->operands[0]->operands;
	bool greater = choice->operands[1] == pair[1];

	if (choice->operands[1] != pair[greater] ||
	    choice->operands[2] != pair[!greater])
		return;

	struct ir_builder b = ir_before(function, test);
	struct ir_value *parts[2];

	for (unsigned i = 0; i < 2; i++)
		parts[i] =
		    ir_binary(&b, test->op, side ? test->operands[0] : pair[i],
			side ? pair[i] : test->operands[1]);
	test->replacement =
	    ir_binary(&b, greater != side ? IR_AND : IR_OR, parts[0], parts[1]);
}

static void
expose_low_half(struct ir_function *function, struct ir_value *value)
{
	struct ir_value *whole = value->operands[0];
	struct ir_builder b = ir_before(function, value);
	int64_t constant, left;

	if (value->type != IR_I64 ||
	    !ir_is_constant(value->operands[1], &constant))
		return;
	if (value->op == IR_AND && constant == UINT32_MAX)
		value->replacement = ir_resize(&b,
		    ir_resize(&b, whole, IR_I32, false), IR_I64, false);
	if (value->op == IR_ASHR && constant > 0 && constant <= 32 &&
	    whole->op == IR_SHL && ir_is_constant(whole->operands[1], &left) &&
	    left == 32)
		value->replacement = ir_with(&b, IR_MUL,
		    ir_resize(&b,
			ir_resize(&b, whole->operands[0], IR_I32, false),
			IR_I64, true),
		    (uint64_t)1 << (32 - constant));
}

static void
extend_after_phi(struct ir_function *function, struct ir_value *phi)
{
	unsigned flags = IR_NOT_NEGATIVE;

	for (unsigned i = 0; i < phi->count; i++) {
		struct ir_value **way = &phi->operands[i];

		/* It may be an earlier phi that has had the same done to it. */
		if ((*way)->replacement)
			*way = (*way)->replacement;
		if (!is_extension(*way) || (*way)->op != phi->operands[0]->op)
			return;
		flags &= (*way)->flags;
	}

	struct ir_builder b = ir_before(function, phi);
	struct ir_value *narrow = ir_insert(&b, IR_PHI, IR_I32, phi->count);

	for (unsigned i = 0; i < phi->count; i++)
		narrow->operands[i] = phi->operands[i]->operands[0];
	b = ir_before(function, ir_after_phis(phi->block));
	phi->replacement = ir_unary(&b, phi->operands[0]->op, IR_I64, narrow);
	phi->replacement->flags = flags;
}

void
simplify_indices(struct ir_function *function)
{
	int64_t divisor;

	IR_EACH_VALUE(value, function) {
		for (unsigned side = 0; side < 2; side++)
			if (value->op == IR_LT || value->op == IR_SLT)
				split_test(function, value, side);
		if (value->op == IR_AND || value->op == IR_ASHR)
			expose_low_half(function, value);
		if (value->op == IR_PHI)
			extend_after_phi(function, value);
	}
	if (function->grouping != IR_GROUP_FULL_WARPS)
		return;
	IR_EACH_VALUE(value, function) {
		if (value->op == IR_AND && !value->replacement)
			expose_warp_number(function, value);
		if ((value->op != IR_SDIV && value->op != IR_SREM) ||
		    !is_grid_index(value->operands[0]) ||
		    !ir_is_constant(value->operands[1], &divisor) ||
		    divisor <= 0 || divisor & (divisor - 1))
			continue;

		struct ir_builder b = ir_before(function, value);

		value->replacement = value->op == IR_SDIV
		    ? ir_with(&b, IR_LSHR, value->operands[0],
			  __builtin_ctzll(divisor))
		    : ir_with(&b, IR_AND, value->operands[0], divisor - 1);
	}
}
