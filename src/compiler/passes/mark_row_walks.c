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
 * Needs:      vector accesses lowered.
 * Guarantees: nothing can write what a walk reads after its IR_FORGET.
 */
#include "config.h"

#include "compiler/passes/passes.h"

/* How far back to follow operands. */
#define MAX_DEPTH 12
/* Each takes 8 KB of the driver's stack. */
#define MAX_WALKS 4
#define WORD_SIZE 4
#define UNKNOWN INT64_MAX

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
 * Whether each trip moves all lanes on by one word, and keeps their distance.
 */
static bool
walks(const struct ir_value *load)
{
	const struct ir_loop *loop = load->block->loop;

	if (load->op != IR_GATHER ||
	    !(load->flags & (IR_STRIDED | IR_SPACED)) || !loop ||
	    ir_size(load->type) != WORD_SIZE ||
	    advance_of(load->operands[load->count - 1], loop, 0))
		return false;

	int64_t bytes = advance_of(load->operands[0], loop, 0);
	int64_t index = load->flags & IR_STRIDED
	    ? advance_of(load->operands[1], loop, 0)
	    : 0;

	if (bytes == UNKNOWN || index == UNKNOWN)
		return false;
	bytes += index * ir_scale(load);
	return bytes == WORD_SIZE || bytes == -WORD_SIZE;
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

	IR_EACH_VALUE(load, function) {
		const struct ir_loop *outermost = NULL;

		if (function->probes || count == MAX_WALKS || !walks(load))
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
