/*
 * Find what a warp must keep while others run: the values that are live across
 * a pause, or live where lanes may be parked at the time.
 *
 *	a = in[i];		a is saved
 *	tile[i] = a * 2;	a * 2 is not
 *	__syncthreads();
 *	out[i] = a + tile[0];
 *
 * Needs:      the schedule and the pauses.
 * Guarantees: those values are IR_SAVED, and those blocks are suspended.  In a
 *             warp that can split, each pause lists its live uniform values.
 */
#include "config.h"

#include "compiler/passes/passes.h"

struct walk {
	struct ir_function *function;
	unsigned *passed; /* by value: how many pauses come before it */
	const struct ir_value **visitor; /* by block: who was last here */
	struct list work;
};

/* Strands that meet at a pause compare these, to see if they can join. */
static bool
is_listed(const struct walk *w, const struct ir_value *value)
{
	return w->function->split_cause && value->shape.kind == IR_UNIFORM;
}

/* The value is live from its definition or the block's start, up to user. */
static void
live_until(struct walk *w, struct ir_value *value, const struct ir_value *user)
{
	struct ir_block *block = user->block;
	unsigned first = block == value->block
	    ? w->passed[value->id] + (value->pause != NULL)
	    : w->passed[block->first->id];

	for (unsigned i = first; i < w->passed[user->id]; i++) {
		struct ir_pause *pause = w->function->pauses.items[i];

		value->flags |= IR_SAVED;
		if (is_listed(w, value))
			table_put(w->function->arena, &pause->live_uniforms,
			    value, value);
	}
	if (block == value->block || w->visitor[block->index] == value)
		return;
	w->visitor[block->index] = value;
	if (block->suspended)
		value->flags |= IR_SAVED;
	list_add(w->function->arena, &w->work, block);
}

static void
follow_use(struct walk *w, struct ir_value *value, const struct ir_value *user)
{
	w->work.count = 0;
	live_until(w, value, user);
	while (w->work.count &&
	    (is_listed(w, value) || !(value->flags & IR_SAVED))) {
		struct ir_block *block = w->work.items[--w->work.count];

		for (unsigned i = 0; i < block->preds.count; i++)
			live_until(w, value, ir_pred(block, i)->last);
	}
}

void
save_across_pauses(struct ir_function *function)
{
	struct walk w = {.function = function};
	unsigned passed = 0;

	if (!function->pauses.count)
		return;
	w.passed = ARENA_NEW(function->arena, unsigned, function->values.count);
	w.visitor = ARENA_NEW(function->arena, const struct ir_value *,
	    function->blocks.count);
	IR_EACH_VALUE(value, function) {
		w.passed[value->id] = passed;
		if (!value->pause)
			continue;
		passed++;
		SCHEDULE_EACH_PARKED(other, function, value->block)
			other->suspended = true;
	}
	/* A phi uses its operand at the end of the block that it comes from. */
	IR_EACH_VALUE(user, function)
		for (unsigned i = 0; i < user->count; i++)
			if (user->operands[i]->block)
				follow_use(&w, user->operands[i],
				    ir_place_of_use(user, i));
}
