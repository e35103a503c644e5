/*
 * List the pauses: the places where a warp may stop and let others run.
 *
 * Barriers and yields are always pauses.  While some lanes are at one, the rest
 * of their warp may be parked at later blocks.  If the parked lanes have work
 * that the paused ones may depend on, the warp must split, so that they go on:
 *
 *	while (atomicCAS(lock, 0, 1))	31 lanes yield here
 *		;
 *	atomicExch(lock, 0);		and the lane that won is parked here
 *
 * A warp function is a pause too if the lanes that it names may come later:
 * from another branch, on another trip of a loop, or after a split.
 *
 * Needs:      the schedule and yields.
 * Guarantees: the pauses are in the order of the code, and split_cause is null
 *             only if no warp has to split.
 */
#include "config.h"

#include "compiler/passes/passes.h"

/* What a thread may do on its way from a block to the next barrier. */
enum deed {
	DOES_ACCESS = 1 << 0, /* one that other threads can tell from none */
	DOES_SHUFFLE = 1 << 1,
	DOES_BALLOT = 1 << 2,
	DOES_SYNC_WARP = 1 << 3,
	DOES_BARRIER = 1 << 4,
	DOES_WORK = DOES_ACCESS | DOES_SHUFFLE | DOES_BALLOT | DOES_SYNC_WARP,
};

static unsigned
deed_of(const struct ir_value *value)
{
	switch (value->op) {
	case IR_SHUFFLE:
		return DOES_SHUFFLE;
	case IR_BALLOT:
		return DOES_BALLOT;
	case IR_SYNC_WARP:
		return DOES_SYNC_WARP;
	case IR_BARRIER:
		return DOES_BARRIER;
	default:
		return ir_is_visible_write(value) || value->op == IR_YIELD
		    ? DOES_ACCESS
		    : 0;
	}
}

/* The deeds of parked lanes that the lanes at a value cannot do without. */
static unsigned
deeds_awaited(const struct ir_value *value)
{
	switch (value->op) {
	case IR_BARRIER:
		return DOES_WORK | DOES_BARRIER;
	case IR_YIELD:
		return DOES_WORK;
	case IR_SYNC_WARP:
		return DOES_SYNC_WARP | DOES_ACCESS;
	default:
		return deed_of(value);
	}
}

/* By block. */
static const unsigned *
find_deeds(const struct ir_function *function)
{
	unsigned *deeds =
	    ARENA_NEW(function->arena, unsigned, function->blocks.count);

	IR_EACH_VALUE(value, function)
		deeds[value->block->index] |= deed_of(value);
	for (bool changed = true; changed;) {
		changed = false;
		for (unsigned i = function->blocks.count; i--;) {
			const struct ir_block *block = ir_block_at(function, i);
			unsigned old = deeds[i];

			for (unsigned j = 0; j < block->succ_count; j++)
				if (!ir_barrier_of(block))
					deeds[i] |=
					    deeds[block->succs[j]->index];
			changed |= deeds[i] != old;
		}
	}
	return deeds;
}

static bool
is_always_a_pause(const struct ir_value *value)
{
	return value->op == IR_BARRIER || value->op == IR_YIELD;
}

/* The lanes that __activemask() gives are there already, as are a matrix's. */
static bool
may_lack_lanes(const struct ir_value *value)
{
	return ir_is_warp_operation(value) && value->op != IR_ACTIVE_MASK &&
	    value->op != IR_MATRIX && value->operands[0]->op != IR_ACTIVE_MASK;
}

static bool
awaits_parked_lanes(const struct ir_function *function,
    const struct ir_value *value, const unsigned *deeds)
{
	if (!is_always_a_pause(value) && !may_lack_lanes(value))
		return false;
	SCHEDULE_EACH_PARKED(block, function, value->block)
		if (deeds[block->index] & deeds_awaited(value))
			return true;
	return false;
}

/* The earliest block that a thread can go on to from this one. */
static unsigned
earliest_reached(const struct ir_block *block)
{
	for (const struct ir_loop *loop = block->loop; loop;
	    loop = loop->parent)
		block = loop->header;
	return block->index;
}

void
add_pause(struct ir_function *function, struct ir_value *value)
{
	value->pause = ARENA_NEW(function->arena, struct ir_pause, 1);
	value->pause->at = value;
	value->pause->number = function->pauses.count;
	list_add(function->arena, &function->pauses, value->pause);
}

void
place_pauses(struct ir_function *function)
{
	const unsigned *deeds = find_deeds(function);
	unsigned split_from = function->blocks.count;

	/* A warp that can split does so at any pause where lanes are parked. */
	IR_EACH_VALUE(value, function) {
		bool awaits = awaits_parked_lanes(function, value, deeds);
		bool parts = awaits ||
		    (is_always_a_pause(value) &&
			schedule_next(function, value->block));

		if (awaits && !function->split_cause)
			function->split_cause = value;
		if (parts && earliest_reached(value->block) < split_from)
			split_from = earliest_reached(value->block);
	}
	IR_EACH_VALUE(value, function)
		if (is_always_a_pause(value) ||
		    (function->split_cause && may_lack_lanes(value) &&
			value->block->index >= split_from))
			add_pause(function, value);
}
