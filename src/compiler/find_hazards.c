/*
 * Find the ways in which a kernel's threads depend on each other, since each
 * rules out some way of running them.
 *
 * Needs: shapes and address spaces.  "Partial" is relative to the grouping.
 */
#include "config.h"

#include <string.h>

#include "compiler/passes.h"

#define MAX_DEPTH 8

/* Whether a choice among values may fall on the phi. */
static bool
may_be(const struct ir_value *value, const struct ir_value *phi, unsigned depth)
{
	if (value == phi)
		return true;
	if (!depth || (value->op != IR_PHI && value->op != IR_SELECT))
		return false;
	for (unsigned i = 0; i < value->count; i++)
		if (may_be(value->operands[i], phi, depth - 1))
			return true;
	return false;
}

/* Whether a value is the same on every trip or, if loose, may be on some. */
static bool
repeats(const struct ir_value *value, const struct ir_loop *loop, bool loose,
    unsigned depth)
{
	if (!ir_in_loop(value->block, loop))
		return true;
	if (!depth)
		return loose;
	if (value->op == IR_PHI && value->block == loop->header)
		return loose &&
		    may_be(value->operands[ir_pred_index(loop->header,
			       loop->latch)],
			value, MAX_DEPTH);
	if (value->op == IR_PHI || value->op == IR_LOAD
		? !loose
		: ir_class_of(value) != IR_PURE)
		return false;
	for (unsigned i = 0; i < value->count; i++)
		if (!repeats(value->operands[i], loop, loose, depth - 1))
			return false;
	return true;
}

static bool
has_fence(const struct ir_function *function, const struct ir_loop *loop)
{
	for (unsigned i = loop->header->index; i < loop->latch->index; i++)
		IR_EACH_IN(value, ir_block_at(function, i))
			if (value->op == IR_FENCE)
				return true;
	return false;
}

/* Whether repeating the operation could see only another thread's change. */
static bool
is_poll(const struct ir_function *function, const struct ir_value *value,
    const struct ir_loop *loop)
{
	int64_t amount;

	if (value->space == IR_PRIVATE || !ir_is_access(value) ||
	    !repeats(value->operands[0], loop, true, MAX_DEPTH))
		return false;
	if (value->op == IR_LOAD)
		return value->flags & IR_VOLATILE || has_fence(function, loop);
	if (value->op != IR_ATOMIC)
		return false;
	/* A retry with a fresh expectation is lock free. */
	if (!strcmp(value->name, "cas"))
		return repeats(value->operands[2], loop, false, MAX_DEPTH);
	if (!strcmp(value->name, "add") || !strcmp(value->name, "sub"))
		return ir_is_constant(value->operands[1], &amount) && !amount;
	return strcmp(value->name, "inc") != 0 &&
	    strcmp(value->name, "dec") != 0;
}

static void
add_conditions(struct ir_function *function, const struct ir_loop *loop,
    bool only_exits, struct list *slice)
{
	for (unsigned i = loop->header->index; i < loop->latch->index; i++) {
		struct ir_block *block = ir_block_at(function, i);

		if (block->succ_count == 2 && ir_in_loop(block, loop) &&
		    (!only_exits || ir_leaves(block, loop)))
			list_add(function->arena, slice, block->last);
	}
}

static bool
always_meets_barrier(const struct ir_loop *loop)
{
	for (const struct ir_block *block = loop->latch;
	    block != loop->header->dominator; block = block->dominator)
		IR_EACH_IN(value, block)
			if (value->op == IR_BARRIER)
				return true;
	return false;
}

/* What this reads goes through memory, where no slice would find it. */
static const struct ir_value *
find_whole_poll(const struct ir_function *function, const struct ir_loop *loop)
{
	for (unsigned i = loop->header->index; i < loop->latch->index; i++)
		IR_EACH_IN(value, ir_block_at(function, i)) {
			if (!ir_is_whole_access(value) ||
			    !ir_in_loop(value->block, loop))
				continue;

			const struct ir_value *address = value->operands[0];

			if (address->op == IR_TO_ADDRESS)
				address = address->operands[0];
			if (!ir_in_loop(address->block, loop))
				return value;
		}
	return NULL;
}

/* A poll on which leaving the loop depends, or null. */
static const struct ir_value *
find_poll(struct ir_function *function, const struct ir_loop *loop,
    const struct ir_loop **seen)
{
	struct list slice = {0};
	bool all_conditions = false;

	if (always_meets_barrier(loop))
		return NULL;
	if (find_whole_poll(function, loop))
		return find_whole_poll(function, loop);
	add_conditions(function, loop, true, &slice);
	for (unsigned at = 0; at < slice.count; at++) {
		struct ir_value *value = slice.items[at];

		if (seen[value->id] == loop || !ir_in_loop(value->block, loop))
			continue;
		seen[value->id] = loop;
		if (is_poll(function, value, loop))
			return value;
		if (value->op == IR_PHI && value->block != loop->header &&
		    !all_conditions) {
			all_conditions = true;
			add_conditions(function, loop, false, &slice);
		}
		for (unsigned i = 0; i < value->count; i++)
			list_add(function->arena, &slice, value->operands[i]);
	}
	return NULL;
}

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

static bool
dominates(const struct ir_block *block, const struct ir_block *other)
{
	while (other && other->index > block->index)
		other = other->dominator;
	return other == block;
}

/*
 * Whether some trips of its loop skip the block; or threads part after it, and
 * next meet on a path around it.
 */
static bool
is_branched(const struct ir_function *function, const struct ir_block *own)
{
	if (own->loop && !dominates(own, own->loop->latch))
		return true;
	IR_EACH_BLOCK(join, function) {
		unsigned edges = 0;

		if (!schedule_joins(join) || dominates(own, join))
			continue;
		for (unsigned i = 0; i < join->preds.count; i++)
			edges += dominates(own, ir_pred(join, i));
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
	if (!found->rendezvous && schedule_next(function, value->block) &&
	    (function->lanes_apart || has_sibling(function, value, reached)))
		found->rendezvous = value;
}

struct hazards
find_hazards(struct unit *unit)
{
	struct ir_function *function = unit->function;
	struct arena *arena = function->arena;
	const struct ir_loop **seen =
	    ARENA_NEW(arena, const struct ir_loop *, function->values.count);
	unsigned char *reached =
	    ARENA_NEW(arena, unsigned char, function->blocks.count);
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
	for (unsigned i = 0; i < function->loops.count; i++) {
		struct ir_loop *loop = function->loops.items[i];
		const struct ir_value *poll = find_poll(function, loop, seen);

		loop->polls = poll != NULL;
		keep_first(&found.polling, poll);
	}
	return found;
}
