/*
 * Find the phis after a branch that parts a warp only at the edge of an array.
 * Nearly always all lanes come the same way, so it pays to test for that before
 * merging two vectors.
 *
 *	if (i < n)				if (a[i] > 0)
 *		x = a[i];				x = a[i];
 *	use(x);		marked			use(x);		not marked
 *
 * Needs:      the schedule, and ramps lowered.
 * Guarantees: those phis are IR_AT_EDGE.
 */
#include "config.h"

#include "compiler/analysis/analysis.h"

static bool
follows_bounds(const struct ir_block *block)
{
	const struct ir_block *fork = block->dominator;

	return schedule_diverges(fork) &&
	    is_bounds_test(fork->last->operands[0], 0);
}

void
mark_edge_phis(struct ir_function *function)
{
	IR_EACH_BLOCK(block, function)
		IR_EACH_PHI(phi, block)
			if (follows_bounds(block))
				phi->flags |= IR_AT_EDGE;
}
