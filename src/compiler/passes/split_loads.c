/*
 * Load in each arm of a choice between pointers, where LLVM has made one load
 * of them.  Each arm's lanes may read side by side, but those of both together
 * would go one at a time.
 *
 * Before:	left = *(x == 0 ? &halo[y] : &tile[x - 1]);
 * After:	if (x == 0) left = halo[y]; else left = tile[x - 1];
 *
 * Needs: nothing, and it adds basic blocks.
 */
#include "config.h"

#include "compiler/passes/passes.h"

/* The pointer that this one is an offset from. */
static struct ir_value *
root_of(struct ir_value *pointer)
{
	while (pointer->op == IR_OFFSET)
		pointer = pointer->operands[0];
	return pointer;
}

/* The same offsets as the pointer has, from another root. */
static struct ir_value *
with_root(struct ir_builder *b, const struct ir_value *pointer,
    struct ir_value *root)
{
	return pointer->op == IR_OFFSET
	    ? ir_binary(b, IR_OFFSET, with_root(b, pointer->operands[0], root),
		  pointer->operands[1])
	    : root;
}

/* Each arm that leads to the load's block reads from its own root. */
static void
split(struct ir_function *function, struct ir_value *load,
    struct ir_value *const *roots)
{
	struct ir_block *block = load->block;
	struct ir_builder b = ir_before(function, block->first);
	struct ir_value *phi =
	    ir_insert(&b, IR_PHI, load->type, block->preds.count);

	for (unsigned i = 0; i < phi->count; i++) {
		b = ir_before(function, ir_pred(block, i)->last);
		b.location = load->location;
		phi->operands[i] = ir_unary(&b, IR_LOAD, load->type,
		    with_root(&b, load->operands[0], roots[i]));
		phi->operands[i]->alignment = load->alignment;
	}
	load->replacement = phi;
}

/* Whether the load may move up to the ends of the arms that meet at the phi. */
static bool
can_rise(const struct ir_value *load, const struct ir_value *phi)
{
	const struct ir_block *block = phi->block;

	for (const struct ir_value *at = block->first; at != load;
	    at = at->next)
		if (!ir_is_pure(at) &&
		    (at->op != IR_LOAD || at->flags & IR_VOLATILE))
			return false;
	for (const struct ir_value *at = load->operands[0]; at != phi;
	    at = at->operands[0])
		if (at->operands[1]->block == block)
			return false;
	/* A pointer that a loop steps is for split_inductions.c. */
	for (unsigned i = 0; i < block->preds.count; i++)
		if (ir_pred(block, i)->succ_count != 1 ||
		    root_of(phi->operands[i]) == phi)
			return false;
	return block->preds.count > 1;
}

/* End the block before the load with a branch, whose arms meet at the load. */
static void
branch_before(struct ir_function *function, struct ir_value *load,
    struct ir_value *condition)
{
	struct ir_builder b = {function, load->block, NULL, load->location};
	struct ir_block *head = load->block;
	struct ir_block *rest = ir_split_before(function, load);

	ir_unary(&b, IR_BRANCH, IR_VOID, condition);
	for (unsigned i = 0; i < 2; i++) {
		b.block = ir_new_block(function);
		ir_link(function, head, b.block);
		ir_link(function, b.block, rest);
		ir_insert(&b, IR_JUMP, IR_VOID, 0);
	}
}

/* The choice of this kind that a load's pointer comes from, or null. */
static struct ir_value *
choice_of(const struct ir_value *load, enum ir_op op)
{
	if (load->op != IR_LOAD || load->flags & IR_VOLATILE ||
	    load->replacement)
		return NULL;

	struct ir_value *root = root_of(load->operands[0]);

	return root->op == op ? root : NULL;
}

void
split_loads(struct ir_function *function)
{
	struct ir_value *choice;

	/* Probes should see the accesses and branches that a GPU would. */
	if (function->probes)
		return;
	/* Phis first, since splitting a block parts them from their loads. */
	IR_EACH_VALUE(load, function)
		if ((choice = choice_of(load, IR_PHI)) &&
		    choice->block == load->block && can_rise(load, choice))
			split(function, load, choice->operands);
	/* The rest of a block that is split comes up again as a new block. */
	IR_EACH_BLOCK(block, function)
		IR_EACH_IN(load, block)
			if ((choice = choice_of(load, IR_SELECT))) {
				branch_before(function, load,
				    choice->operands[0]);
				split(function, load, choice->operands + 1);
				break;
			}
}
