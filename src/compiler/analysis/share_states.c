/*
 * Let a sum that a loop carries across barriers have one place in a warp's state.
 * With a place for its old value and one for its new, each trip would copy it.
 *
 *	for (...) {
 *		old = first trip ? 0 : new;
 *		__syncthreads();
 *		new = old + tile[x];		new takes the place of old
 *		__syncthreads();
 *	}
 *
 * Needs:      phases, and what crosses pauses marked.
 * Guarantees: such a new value is saved_as its phi.
 */
#include "config.h"

#include "compiler/analysis/analysis.h"

/* The earliest value of the loop's trip that may run after this one has. */
static const struct ir_value *
earliest_after(const struct ir_value *value, const struct ir_loop *loop)
{
	const struct ir_value *first = value->next;

	for (const struct ir_loop *inner = value->block->loop; inner != loop;
	    inner = inner->parent)
		first = inner->header->first;
	return first;
}

void
share_states(struct ir_function *function)
{
	if (!function->phases.count)
		return;

	/* By value: where it comes in the code, and where its last use does. */
	unsigned *place =
	    ARENA_NEW(function->arena, unsigned, function->values.count);
	unsigned *last_use =
	    ARENA_NEW(function->arena, unsigned, function->values.count);
	unsigned count = 0;

	IR_EACH_VALUE(value, function)
		place[value->id] = ++count;
	IR_EACH_VALUE(user, function)
		for (unsigned i = 0; i < user->count; i++) {
			unsigned *last = &last_use[user->operands[i]->id];
			unsigned here = place[ir_place_of_use(user, i)->id];

			*last = here > *last ? here : *last;
		}
	for (unsigned i = 0; i < function->loops.count; i++) {
		const struct ir_loop *loop = function->loops.items[i];

		IR_EACH_PHI(old, loop->header) {
			struct ir_value *new =
			    old->operands[ir_pred_index(loop->header,
				loop->latch)];

			if (ir_has_own_place(old) && ir_has_own_place(new) &&
			    old->shape.kind == new->shape.kind &&
			    ir_in_loop(new->block, loop) &&
			    (new->op != IR_PHI ||
				new->block != new->block->loop->header) &&
			    last_use[old->id] <
				place[earliest_after(new, loop)->id])
				new->saved_as = old;
		}
	}
}
