/*
 * Find the ways in which a kernel's threads depend on each other, since each
 * rules out some way of running them.
 *
 * Needs: shapes and address spaces.  "Partial" is relative to the grouping.
 */
#include "config.h"

#include <string.h>

#include "compiler/analysis/analysis.h"

static bool
could_pair(const struct ir_value *a, const struct ir_value *b)
{
	return a->op == b->op && a->op != IR_ACTIVE_MASK &&
	    (a->op != IR_SHUFFLE || !strcmp(a->name, b->name));
}

/*
 * Whether lanes that are waiting while the operation runs go on to a like one
 * that its own lanes do not reach.  Since Volta, the two would meet.
 */
static bool
has_sibling(struct ir_function *function, const struct ir_value *operation,
    unsigned char *reached)
{
	enum {
		BY_ACTIVE = 1,
		BY_WAITING = 2
	};
	const struct ir_block *own = operation->block;

	memset(reached, 0, function->blocks.count);
	reached[own->index] = BY_ACTIVE;
	for (unsigned i = own->index; i < function->blocks.count; i++) {
		const struct ir_block *block = ir_block_at(function, i);

		if (schedule_waits(own, block))
			reached[i] |= BY_WAITING;
		for (unsigned j = 0; j < block->succ_count; j++)
			reached[block->succs[j]->index] |= reached[i];
		if (reached[i] == BY_WAITING)
			IR_EACH_IN(value, block)
				if (could_pair(operation, value))
					return true;
	}
	return false;
}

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
judge_sync(struct ir_function *function, const struct ir_value *value,
    struct hazards *found, unsigned char *reached)
{
	bool barrier = value->op == IR_BARRIER;

	if (!barrier)
		keep_first(&found->warp_operation, value);
	if (!schedule_is_whole(function, value->block))
		keep_first(barrier ? &found->partial_barrier
				   : &found->partial_warp_operation,
		    value);
	if (!found->branched_sync && is_branched(function, value->block))
		found->branched_sync = value;
	if (!barrier && !found->rendezvous &&
	    schedule_next(function, value->block) &&
	    has_sibling(function, value, reached))
		found->rendezvous = value;
}

/* A write by threads that are leaving, while others are bound for a barrier. */
static const struct ir_value *
find_parting_write(const struct ir_function *function)
{
	IR_EACH_VALUE(value, function) {
		if (value->block->reaches_barrier ||
		    !ir_is_visible_write(value))
			continue;
		IR_EACH_BLOCK(other, function)
			if (other->reaches_barrier &&
			    schedule_waits(value->block, other))
				return value;
	}
	return NULL;
}

struct hazards
find_hazards(struct unit *unit)
{
	struct ir_function *function = unit->function;
	unsigned char *reached =
	    ARENA_NEW(function->arena, unsigned char, function->blocks.count);
	const struct ir_value *volatiles[2] = {NULL, NULL};
	struct hazards found = {0};

	IR_EACH_VALUE(value, function) {
		if (ir_class_of(value) == IR_SYNC)
			judge_sync(function, value, &found, reached);
		if (value->flags & IR_VOLATILE && value->space != IR_PRIVATE)
			keep_first(&volatiles[value->type == IR_VOID], value);
	}
	if (volatiles[0])
		found.lock_step = volatiles[1];
	found.parting_write = find_parting_write(function);
	return found;
}
