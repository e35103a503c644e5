/*
 * Find where the lanes of one warp depend on each other from different paths.
 * Only a device whose lanes go on independently can run these as they stand.
 *
 * A rendezvous is a warp function that must pair up with another like it:
 *
 *	if (lane < 16)
 *		a = __shfl_sync(~0u, x, 20);
 *	else
 *		b = __shfl_sync(~0u, y, 3);
 *
 * A parting write is made by lanes that are leaving, while the rest of their
 * warp is bound for a barrier and may read it afterwards:
 *
 *	if (lane == 0) {
 *		*flag = 1;
 *		return;
 *	}
 *	__syncthreads();
 *
 * An awaited write is made while other lanes are bound for a loop that may wait.
 * We would run the write first, but a driver may run the loop first:
 *
 *	if (lane == 0)
 *		*flag = 1;
 *	else
 *		while (!*flag);
 *
 * Needs:      address spaces, and the schedule of a warp.
 * Guarantees: hazards has the first of each.
 */
#include "config.h"

#include "compiler/analysis/analysis.h"

static bool
could_pair(const struct ir_value *a, const struct ir_value *b)
{
	return a->op == b->op && a->op != IR_ACTIVE_MASK &&
	    (a->op != IR_SHUFFLE || a->shuffle == b->shuffle);
}

/*
 * Whether lanes that are parked while the operation runs go on to a like one
 * that its own lanes do not reach.  Since Volta, the two would meet.
 */
static bool
has_sibling(struct ir_function *function, const struct ir_value *operation,
    unsigned char *reached)
{
	enum {
		BY_ACTIVE = 1,
		BY_PARKED = 2
	};
	const struct ir_block *own = operation->block;

	memset(reached, 0, function->blocks.count);
	reached[own->index] = BY_ACTIVE;
	for (unsigned i = own->index; i < function->blocks.count; i++) {
		const struct ir_block *block = ir_block_at(function, i);

		if (schedule_parks(own, block))
			reached[i] |= BY_PARKED;
		for (unsigned j = 0; j < block->succ_count; j++)
			reached[block->succs[j]->index] |= reached[i];
		if (reached[i] == BY_PARKED)
			IR_EACH_IN(value, block)
				if (could_pair(operation, value))
					return true;
	}
	return false;
}

static const struct ir_value *
find_rendezvous(struct ir_function *function)
{
	unsigned char *reached =
	    ARENA_NEW(function->arena, unsigned char, function->blocks.count);

	IR_EACH_VALUE(value, function)
		if (ir_is_warp_operation(value) &&
		    schedule_next(function, value->block) &&
		    has_sibling(function, value, reached))
			return value;
	return NULL;
}

/* A write by threads that are leaving, while others are bound for a barrier. */
static const struct ir_value *
find_parting_write(const struct ir_function *function)
{
	IR_EACH_VALUE(value, function) {
		if (value->block->reaches_barrier ||
		    !ir_is_visible_write(value))
			continue;
		SCHEDULE_EACH_PARKED(other, function, value->block)
			if (other->reaches_barrier)
				return value;
	}
	return NULL;
}

/* By block: whether a thread can get from it to a yield with no barrier. */
static const bool *
find_ways_to_waits(const struct ir_function *function)
{
	bool *leads = ARENA_NEW(function->arena, bool, function->blocks.count);
	struct list work = {0};

	IR_EACH_VALUE(value, function)
		if (value->op == IR_YIELD)
			list_add(function->arena, &work, value->block);
	while (work.count) {
		const struct ir_block *block = work.items[--work.count];

		if (leads[block->index])
			continue;
		leads[block->index] = true;
		for (unsigned i = 0; i < block->preds.count; i++)
			if (!ir_barrier_of(ir_pred(block, i)))
				list_add(function->arena, &work,
				    ir_pred(block, i));
	}
	return leads;
}

static const struct ir_value *
find_awaited_write(const struct ir_function *function)
{
	const bool *leads = find_ways_to_waits(function);

	IR_EACH_VALUE(value, function) {
		if (!ir_is_visible_write(value))
			continue;
		SCHEDULE_EACH_PARKED(other, function, value->block)
			if (leads[other->index])
				return value;
	}
	return NULL;
}

void
find_warp_hazards(struct ir_function *function)
{
	function->hazards.rendezvous = find_rendezvous(function);
	function->hazards.parting_write = find_parting_write(function);
	if (function->waits)
		function->hazards.awaited_write = find_awaited_write(function);
}
