/*
 * Find the ways in which a kernel's threads depend on each other, since each
 * rules out some way of running them.
 *
 * Needs: shapes and address spaces.  "Partial" is relative to the grouping.
 */
#include "config.h"

#include "compiler/analysis/analysis.h"

/*
 * Whether some trips of its loop skip the block; or threads part after it, and
 * next meet on a path around it.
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
