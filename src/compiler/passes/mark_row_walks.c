/*
 * Find the loops in which each thread reads along a row of its own.  One load
 * of eight words from every row, transposed, then serves eight trips, and the
 * trips of an outer loop that reads the rows again.
 *
 * Before:	for (k = 0; k < n; k++)
 *			sum += a[t * n + k];	a gather on every trip
 * After:	forget what has been read ahead;
 *		for (k = 0; k < n; k++)
 *			sum += a[t * n + k];	a walk, in cl/vector/vector_patterns.cl
 *
 * Where a loop also writes along such rows, its accesses go lane by lane.  They
 * are marked IR_OWN_ROW, for weigh_kernel.c.
 *
 * Needs:      vector accesses lowered.
 * Guarantees: nothing can write what a walk reads after its IR_FORGET.
 */
#include "config.h"

#include <stdlib.h>

#include "compiler/passes/passes.h"

/* How far back to follow operands. */
#define MAX_DEPTH 12
/* Each takes 8 KB of the driver's stack. */
#define MAX_WALKS 4
#define WORD_SIZE 4
#define UNKNOWN INT64_MAX

static unsigned
size_of(const struct ir_value *access)
{
	return ir_size(ir_access_type(access));
}

static int64_t
counter_step(const struct ir_value *phi, const struct ir_loop *loop)
{
	const struct ir_value *next =
	    phi->operands[ir_pred_index(loop->header, loop->latch)];
	int64_t step;

	return ir_has(next, IR_ADDS) && next->operands[0] == phi &&
		ir_is_constant(next->operands[1], &step) && step == (int8_t)step
	    ? step
	    : UNKNOWN;
}

/*
 * What a trip adds to the value.  It is only a guide, so wrapping is ignored.
 */
static int64_t
advance_of(const struct ir_value *value, const struct ir_loop *loop,
    unsigned depth)
{
	if (!ir_in_loop(value->block, loop) || value->op == IR_FIRST_LANE)
		return 0;
	if (value->op == IR_PHI && value->block == loop->header)
		return counter_step(value, loop);
	if (depth == MAX_DEPTH || ir_class_of(value) != IR_PURE ||
	    value->op == IR_PHI || value->count > 2)
		return UNKNOWN;

	const struct ir_value *right = value->operands[value->count - 1];
	int64_t a = advance_of(value->operands[0], loop, depth + 1), factor;
	int64_t b = value->count == 2 ? advance_of(right, loop, depth + 1) : 0;

	if (a != (int16_t)a || b != (int16_t)b)
		return UNKNOWN;
	if (ir_has(value, IR_ADDS) || ir_has(value, IR_CONVERTS))
		return a + b;
	if (value->op == IR_SUB)
		return a - b;
	if (value->op == IR_MUL && ir_is_constant(right, &factor))
		return a * (int32_t)factor;
	return a || b ? UNKNOWN : 0;
}

/*
 * Whether each trip moves all lanes on by one element, and keeps their distance.
 */
static bool
goes_along_rows(const struct ir_value *access)
{
	const struct ir_loop *loop = access->block->loop;

	if (!(access->flags & (IR_STRIDED | IR_SPACED)) || !loop ||
	    advance_of(access->operands[access->count - 1], loop, 0))
		return false;

	int64_t bytes = advance_of(access->operands[0], loop, 0);
	int64_t index = access->flags & IR_STRIDED
	    ? advance_of(access->operands[access->count - 2], loop, 0)
	    : 0;

	return bytes != UNKNOWN && index != UNKNOWN &&
	    llabs(bytes + index * ir_scale(access)) == size_of(access);
}

static bool
walks(const struct ir_value *load)
{
	return load->op == IR_GATHER && size_of(load) == WORD_SIZE &&
	    goes_along_rows(load);
}

/* Rows that may be long enough for each lane to have its own cache line. */
static bool
goes_along_long_rows(const struct ir_value *access)
{
	int64_t step;

	if (ir_is_own_space(access->space) || !goes_along_rows(access))
		return false;
	return !ir_is_constant(access->operands[access->count - 1], &step) ||
	    llabs(access->flags & IR_STRIDED ? step * ir_scale(access) : step) >
	    CLOSE_STEP;
}

static void
mark_own_rows(struct ir_function *function)
{
	IR_EACH_BLOCK(block, function) {
		bool writes = false;

		IR_EACH_IN(access, block)
			writes |= access->op == IR_SCATTER &&
			    goes_along_long_rows(access);
		IR_EACH_IN(access, block)
			if (writes && goes_along_long_rows(access))
				access->flags |= IR_OWN_ROW;
	}
}

/*
 * Whether memory of that space may read differently after the value: it writes
 * there, or makes another thread's writes visible.
 */
static bool
may_change(const struct ir_value *value, enum ir_space space)
{
	if (value->flags & IR_VOLATILE || ir_class_of(value) == IR_SYNC)
		return true;
	if (ir_class_of(value) != IR_EFFECT || value->op == IR_FORGET)
		return false;
	return (value->op != IR_STORE && value->op != IR_STORE_RAMP &&
		   value->op != IR_SCATTER) ||
	    value->space == space || value->space == IR_GENERIC ||
	    space == IR_GENERIC;
}

static bool
is_quiet(const struct ir_function *function, const struct ir_loop *loop,
    enum ir_space space)
{
	for (unsigned i = loop->header->index; i <= loop->latch->index; i++)
		IR_EACH_IN(value, ir_block_at(function, i))
			if (may_change(value, space))
				return false;
	return true;
}

void
mark_row_walks(struct ir_function *function)
{
	unsigned count = 0;

	if (function->probes)
		return;
	mark_own_rows(function);
	IR_EACH_VALUE(load, function) {
		const struct ir_loop *outermost = NULL;

		if (count == MAX_WALKS || !walks(load))
			continue;
		for (const struct ir_loop *loop = load->block->loop;
		    loop && is_quiet(function, loop, load->space);
		    loop = loop->parent)
			outermost = loop;
		if (!outermost)
			continue;

		struct ir_builder b =
		    ir_before(function, outermost->header->dominator->last);

		ir_insert(&b, IR_FORGET, IR_VOID, 0)->immediate = load->id;
		load->flags |= IR_WALKS;
		count++;
	}
}
