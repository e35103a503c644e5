/*
 * Spread the prefetches for the next block over this one's work.  A core has only
 * so many lines on their way at once, so a burst would make it wait.
 *
 *	tile[y][x] = in[...];		the prefetches here join a queue
 *	for (...) {
 *		__syncthreads();
 *		... work on it ...	and here each warp starts a few
 *	}
 *
 * A kernel that copies a tile on each trip of a loop is left as it is.
 *
 * Needs:      phases.
 * Guarantees: such prefetches are IR_QUEUED, and the phases that start them are
 *             marked.
 */
#include "config.h"

#include "compiler/analysis/analysis.h"

static bool
is_for_next_trip(const struct ir_function *function,
    const struct ir_value *hint)
{
	for (const struct ir_loop *loop = hint->block->loop; loop;
	    loop = loop->parent)
		if (loop_has_barrier(function, loop))
			return true;
	return false;
}

static bool
has_prefetch(const struct ir_phase *phase)
{
	IR_EACH_LISTED(block, phase->blocks)
		IR_EACH_IN(value, block)
			if (value->op == IR_PREFETCH)
				return true;
	return false;
}

void
queue_fetches(struct ir_function *function)
{
	if (!ir_find(function, IR_PREFETCH))
		return;
	IR_EACH_VALUE(value, function)
		if (value->op == IR_PREFETCH &&
		    is_for_next_trip(function, value))
			return;
	for (unsigned i = 0; i < function->phases.count; i++) {
		struct ir_phase *phase = function->phases.items[i];

		phase->fetches = phase->barrier &&
		    phase->barrier->block->loop && !has_prefetch(phase);
		function->queues_fetches |= phase->fetches;
	}
	IR_EACH_VALUE(value, function)
		if (value->op == IR_PREFETCH && function->queues_fetches)
			value->flags |= IR_QUEUED;
}
