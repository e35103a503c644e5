/*
 * Find the values that all the warps of a block compute alike, so that
 * find_phases.c can keep them once for the block.
 *
 *	for (int i = 0; i < n; i++) {		i is common
 *		sum += tile[i];			tile[i] and sum are not
 *		__syncthreads();
 *	}
 *
 * What a load returns is not trusted to be alike, even from one address: a
 * race, even a harmless one, would set a warp going from a barrier that it
 * never reached.
 *
 * Needs:      ordered blocks, and objects placed.
 * Guarantees: those values are IR_COMMON, and in_step says whether all threads
 *             are sure to meet the same barriers.  Shapes must be found again.
 */
#include "config.h"

#include "compiler/analysis/analysis.h"

void
mark_common_values(struct ir_function *function)
{
	if (function->probes || !ir_find(function, IR_BARRIER))
		return;
	analyze_common_shapes(function);
	function->in_step = schedule_barriers_are_whole(function);
	IR_EACH_VALUE(value, function)
		if (value->shape.kind == IR_UNIFORM &&
		    schedule_is_whole(function, value->block))
			value->flags |= IR_COMMON;
}
