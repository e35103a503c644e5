/*
 * Give control flow the form that the other passes count on.
 *
 *	Before				After
 *	b0: a; barrier; b; jump b2	b0: a; barrier; jump b3
 *	b1: c; jump b2			b3: b; jump b2
 *	b2: return			b1: c; jump b4
 *					b2: return
 *					b4: return
 *
 * Guarantees: a barrier is followed by a jump and nothing else; a block that
 *             only returns has one predecessor.
 */
#include "config.h"

#include "compiler/passes/passes.h"

static void
split_after(struct ir_function *function, struct ir_value *value)
{
	struct ir_builder builder = {function, value->block, NULL,
	    value->location};

	ir_link(function, value->block, ir_split_before(function, value->next));
	ir_insert(&builder, IR_JUMP, IR_VOID, 0);
}

/* Lanes that are only leaving then have no reason to wait for the rest. */
static void
duplicate_return(struct ir_function *function, struct ir_block *block)
{
	while (block->preds.count > 1) {
		struct ir_block *pred = ir_pred(block, --block->preds.count);
		struct ir_block *copy = ir_new_block(function);
		struct ir_builder builder = {function, copy, NULL,
		    block->last->location};

		pred->succs[pred->succs[0] != block] = copy;
		list_add(function->arena, &copy->preds, pred);
		ir_insert(&builder, IR_RETURN, IR_VOID, 0);
	}
}

void
normalize_flow(struct ir_function *function)
{
	for (unsigned i = 0, count = function->blocks.count; i < count; i++) {
		struct ir_block *block = ir_block_at(function, i);

		if (block->first->op == IR_RETURN)
			duplicate_return(function, block);
		/* From the end, so that each value moves only once. */
		for (struct ir_value *value = block->last; value;
		    value = value->previous)
			if (value->op == IR_BARRIER)
				split_after(function, value);
	}
}
