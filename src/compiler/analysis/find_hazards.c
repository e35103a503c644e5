/*
 * Find the ways in which a block's threads depend on each other, since each
 * rules out some way of running them.  variants.c turns them into needs.
 *
 *	warp_operation		__shfl_sync(...), or any other warp function
 *	lock_step		v[t] += v[t + 16], with v volatile
 *	partial_barrier		if (i >= n) return; __syncthreads();
 *	partial_warp_operation	if (threadIdx.x < 32) __shfl_sync(...);
 *	branched_sync		for (...) if (k % 2) __syncthreads();
 *
 * "Partial" means that only some threads of the grouping may get there.
 *
 * Needs:      shapes and address spaces.
 * Guarantees: hazards has the first of each.
 */
#include "config.h"

#include "compiler/analysis/analysis.h"

/*
 * Whether a block lies in a branch of a kind that PoCL miscompiles around a
 * barrier.  Either some trips of its loop skip it, or threads diverge after it
 * and next meet at a block that can also be reached without it.
 */
static bool
is_branched(const struct ir_function *function, const struct ir_block *own)
{
	if (own->loop && !ir_dominates(own, own->loop->latch))
		return true;
	IR_EACH_BLOCK(join, function) {
		unsigned edges = 0;

		if (!schedule_joins(join) || ir_dominates(own, join))
			continue;
		for (unsigned i = 0; i < join->preds.count; i++)
			edges += ir_dominates(own, ir_pred(join, i));
		if (edges > 1)
			return true;
	}
	return false;
}

static void
keep_first(const struct ir_value **slot, const struct ir_value *value)
{
	if (!*slot)
		*slot = value;
}

static void
judge_sync(struct ir_function *function, const struct ir_value *value)
{
	struct ir_hazards *found = &function->hazards;
	bool barrier = value->op == IR_BARRIER;

	if (!barrier)
		keep_first(&found->warp_operation, value);
	if (!schedule_is_whole(function, value->block))
		keep_first(barrier ? &found->partial_barrier
				   : &found->partial_warp_operation,
		    value);
	if (!found->branched_sync && is_branched(function, value->block))
		found->branched_sync = value;
}

void
find_hazards(struct ir_function *function)
{
	const struct ir_value *volatile_read = NULL, *volatile_write = NULL;

	IR_EACH_VALUE(value, function) {
		if (ir_class_of(value) == IR_SYNC)
			judge_sync(function, value);
		if (value->flags & IR_VOLATILE && value->space != IR_PRIVATE)
			keep_first(value->type == IR_VOID ? &volatile_write
							  : &volatile_read,
			    value);
	}
	if (volatile_read)
		function->hazards.lock_step = volatile_write;
}
