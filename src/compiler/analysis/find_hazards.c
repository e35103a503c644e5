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
 * By block: whether threads diverge after it, and next meet at a block that can
 * also be reached without it.
 */
static const bool *
find_branched(const struct ir_function *function)
{
	unsigned count = function->blocks.count;
	bool *branched = ARENA_NEW(function->arena, bool, count);
	/* By block: the last join with edges from below it, and how many. */
	struct tally {
		const struct ir_block *join;
		unsigned edges;
	} *tallies = ARENA_NEW(function->arena, struct tally, count);

	IR_EACH_BLOCK(join, function) {
		unsigned edges = schedule_joins(join) ? join->preds.count : 0;

		for (unsigned i = 0; i < edges; i++)
			for (const struct ir_block *own = ir_pred(join, i);
			    own != join && own != join->dominator;
			    own = own->dominator) {
				struct tally *tally = &tallies[own->index];

				if (tally->join != join)
					*tally = (struct tally){join, 0};
				if (++tally->edges > 2)
					break;
				branched[own->index] |= tally->edges == 2;
			}
	}
	return branched;
}

static bool
is_skipped_by_some_trips(const struct ir_block *block)
{
	return block->loop && !ir_dominates(block, block->loop->latch);
}

static void
keep_first(const struct ir_value **slot, const struct ir_value *value)
{
	if (!*slot)
		*slot = value;
}

static void
judge_sync(struct ir_function *function, const struct ir_value *value,
    const bool *branched)
{
	struct ir_hazards *found = &function->hazards;
	bool barrier = value->op == IR_BARRIER;

	if (!barrier)
		keep_first(&found->warp_operation, value);
	if (!schedule_is_whole(function, value->block))
		keep_first(barrier ? &found->partial_barrier
				   : &found->partial_warp_operation,
		    value);
	/* PoCL miscompiles these two kinds of branch around a barrier. */
	if (!found->branched_sync &&
	    (branched[value->block->index] ||
		is_skipped_by_some_trips(value->block)))
		found->branched_sync = value;
}

void
find_hazards(struct ir_function *function)
{
	const struct ir_value *volatile_read = NULL, *volatile_write = NULL;
	const bool *branched = find_branched(function);

	IR_EACH_VALUE(value, function) {
		if (ir_class_of(value) == IR_SYNC)
			judge_sync(function, value, branched);
		if (value->flags & IR_VOLATILE && value->space != IR_PRIVATE)
			keep_first(value->type == IR_VOID ? &volatile_write
							  : &volatile_read,
			    value);
	}
	if (volatile_read)
		function->hazards.lock_step = volatile_write;
}
