/*
 * Find what a warp must keep while the other warps run: the values that are
 * live across a barrier, or live where lanes may be waiting at the time.
 *
 * Needs:      the schedule.
 * Guarantees: those values are IR_SAVED, and those blocks are suspended.
 */
#include "config.h"

#include "compiler/passes.h"

struct walk {
	struct ir_function *function;
	const struct ir_value **visitor; /* by block: who was last here */
	struct list work;
};

static void
live_into(struct walk *w, struct ir_value *value, struct ir_block *block)
{
	if (block == value->block || w->visitor[block->index] == value)
		return;
	w->visitor[block->index] = value;
	if (block->suspended)
		value->flags |= IR_SAVED;
	list_add(w->function->arena, &w->work, block);
}

static void
follow_use(struct walk *w, struct ir_value *value, struct ir_block *user)
{
	w->work.count = 0;
	live_into(w, value, user);
	while (w->work.count && !(value->flags & IR_SAVED)) {
		struct ir_block *block = w->work.items[--w->work.count];

		for (unsigned i = 0; i < block->preds.count; i++) {
			struct ir_block *pred = ir_pred(block, i);

			if (ir_barrier_of(pred))
				value->flags |= IR_SAVED;
			live_into(w, value, pred);
		}
	}
}

void
save_across_barriers(struct unit *unit)
{
	struct ir_function *function = unit->function;
	struct walk w = {.function = function};

	if (!ir_find(function, IR_BARRIER))
		return;
	w.visitor = ARENA_NEW(function->arena, const struct ir_value *,
	    function->blocks.count);
	IR_EACH_BLOCK(block, function)
		if (ir_barrier_of(block))
			IR_EACH_BLOCK(other, function)
				other->suspended |=
				    schedule_waits(block, other);
	IR_EACH_VALUE(user, function)
		for (unsigned i = 0; i < user->count; i++)
			if (user->operands[i]->block)
				follow_use(&w, user->operands[i],
				    user->op == IR_PHI ? ir_pred(user->block, i)
						       : user->block);
}
