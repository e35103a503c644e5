/*
 * Copying a part of a function, for passes that make a faster version of it.
 */
#include "config.h"

#include "compiler/ir/ir.h"

void *
ir_copy_of(const struct table *copies, void *original)
{
	void *copy = table_get(copies, original);

	return copy ? copy : original;
}

static void
copy_block(struct ir_function *function, struct table *copies,
    struct ir_block *block)
{
	struct ir_builder b = {function, ir_new_block(function), NULL,
	    block->last->location};

	table_put(function->arena, copies, block, b.block);
	IR_EACH_IN(value, block)
		table_put(function->arena, copies, value, ir_copy(&b, value));
}

/* A new edge into a block outside, beside the one from this original. */
static void
add_exit(struct ir_function *function, const struct table *copies,
    struct ir_block *from, struct ir_block *to)
{
	unsigned index = ir_pred_index(to, from);

	list_add(function->arena, &to->preds, ir_copy_of(copies, from));
	IR_EACH_PHI(phi, to) {
		struct ir_value **operands = ARENA_NEW(function->arena,
		    struct ir_value *, phi->count + 1);

		for (unsigned i = 0; i < phi->count; i++)
			operands[i] = phi->operands[i];
		operands[phi->count++] = ir_copy_of(copies, operands[index]);
		phi->operands = operands;
	}
}

static void
link_copy(struct ir_function *function, const struct table *copies,
    struct ir_block *block)
{
	struct ir_block *copy = ir_copy_of(copies, block);

	IR_EACH_IN(value, copy)
		for (unsigned i = 0; i < value->count; i++)
			value->operands[i] =
			    ir_copy_of(copies, value->operands[i]);
	for (unsigned i = 0; i < block->preds.count; i++)
		list_add(function->arena, &copy->preds,
		    ir_copy_of(copies, ir_pred(block, i)));
	for (unsigned i = 0; i < block->succ_count; i++) {
		struct ir_block *succ = block->succs[i];

		copy->succs[copy->succ_count++] = ir_copy_of(copies, succ);
		if (copy->succs[i] == succ)
			add_exit(function, copies, block, succ);
	}
}

struct table
ir_copy_blocks(struct ir_function *function, struct list blocks)
{
	struct table copies = {0};

	for (unsigned i = 0; i < blocks.count; i++)
		copy_block(function, &copies, blocks.items[i]);
	for (unsigned i = 0; i < blocks.count; i++)
		link_copy(function, &copies, blocks.items[i]);
	return copies;
}
