/*
 * Check the rules of the IR, which every pass must keep.  Those about order,
 * dominance and loops hold once the blocks have been ordered.
 */
#include "config.h"

#include "compiler/ir/ir.h"

/*
 * In a walk of the dominator tree, the blocks that one dominates follow it in a
 * row.  That answers in one step what ir_dominates() climbs the tree for.
 */
struct subtree {
	unsigned first, count;
};

struct verifier {
	bool *seen;		  /* by value */
	struct subtree *subtrees; /* by block; null if they have no order */
	/* By block and successor: whether that one has it as a pred. */
	bool (*known_edges)[2];
	bool checks_exits;
};

static struct subtree *
number_subtrees(const struct ir_function *function)
{
	unsigned count = function->blocks.count;
	struct subtree *trees =
	    ARENA_NEW(function->arena, struct subtree, count);
	unsigned *next = ARENA_NEW(function->arena, unsigned, count);

	for (unsigned i = count; i--;) {
		const struct ir_block *parent =
		    ir_block_at(function, i)->dominator;

		trees[i].count++;
		if (parent)
			trees[parent->index].count += trees[i].count;
	}
	for (unsigned i = 0; i < count; i++) {
		const struct ir_block *parent =
		    ir_block_at(function, i)->dominator;

		if (parent) {
			trees[i].first = next[parent->index];
			next[parent->index] += trees[i].count;
		}
		next[i] = trees[i].first + 1;
	}
	return trees;
}

static bool
dominates(const struct verifier *v, const struct ir_block *block,
    const struct ir_block *other)
{
	struct subtree tree = v->subtrees[block->index];
	unsigned place = v->subtrees[other->index].first;

	return place >= tree.first && place < tree.first + tree.count;
}

/* Whether every path to the use of an operand passes its definition. */
static bool
is_defined(const struct verifier *v, const struct ir_value *user,
    unsigned index)
{
	const struct ir_value *operand = user->operands[index];

	if (!operand->block || !v->subtrees)
		return true;
	if (user->op == IR_PHI)
		return dominates(v, operand->block,
		    ir_pred(user->block, index));
	return v->seen[operand->id] &&
	    dominates(v, operand->block, user->block);
}

/* Lanes leave a loop at different trips, and only a phi keeps each one's value. */
static bool
escapes_loop(const struct verifier *v, struct ir_value *user, unsigned index)
{
	const struct ir_block *home = user->operands[index]->block;

	return home && v->checks_exits &&
	    !ir_in_loop(ir_place_of_use(user, index)->block, home->loop);
}

static const char *
verify_operands(const struct verifier *v, struct ir_value *value)
{
	int count = ir_op_specs[value->op].count;

	if (count != IR_ANY_COUNT && value->count != (unsigned)count)
		return "has the wrong number of operands";
	for (unsigned i = 0; i < value->count; i++) {
		const struct ir_value *operand = value->operands[i];

		if (!operand || operand->replacement ||
		    operand->type == IR_VOID)
			return "lacks an operand";
		if (value->op == IR_PHI && operand->type != value->type)
			return "has an operand of another type";
		if (ir_has(value, IR_ALIKE) &&
		    operand->type != value->operands[0]->type)
			return "has operands of different types";
		if (!is_defined(v, value, i))
			return "uses a value whose definition does not dominate it";
		if (escapes_loop(v, value, i))
			return "uses a value that leaves its loop by no phi";
	}
	return NULL;
}

static const char *
verify_value(const struct verifier *v, struct ir_value *value)
{
	const struct ir_block *block = value->block;

	if (ir_class_of(value) == IR_END && value != block->last)
		return "is not the last of its block";
	if (value->op == IR_PHI && value->count != block->preds.count)
		return "does not have one operand for each edge";
	if (value->op == IR_PHI && value->previous &&
	    value->previous->op != IR_PHI)
		return "is not at the top of its block";
	return verify_operands(v, value);
}

static const char *
verify_edges(const struct verifier *v, const struct ir_block *block)
{
	if (!block->last || ir_class_of(block->last) != IR_END)
		return "does not end in a jump, a branch or a return";
	if (block->succ_count !=
	    (block->last->op == IR_RETURN ? 0 : 1 + block->last->count))
		return "has the wrong number of successors";
	for (unsigned i = 0; i < block->succ_count; i++) {
		const struct ir_block *succ = block->succs[i];

		if (!v->known_edges[block->index][i])
			return "has an edge that its other end does not know";
		if (!v->subtrees)
			continue;
		if (succ->index <= block->index &&
		    (!block->loop || block->loop->latch != block))
			return "has an edge that goes back, and is no latch";
		if (succ->dominator && !dominates(v, succ->dominator, block))
			return "leads to a block by a way around its dominator";
	}
	return NULL;
}

/* The text form shows no id for a value that has no type. */
static const char *
name_of(const struct ir_value *value)
{
	return value->type == IR_VOID ? ir_op_specs[value->op].name
				      : str_format("v%u", value->id);
}

static void
find_known_edges(struct verifier *v, const struct ir_function *function)
{
	v->known_edges = arena_allocate(function->arena, function->blocks.count,
	    sizeof *v->known_edges);
	IR_EACH_BLOCK(block, function)
		for (unsigned i = 0; i < block->preds.count; i++) {
			const struct ir_block *pred = ir_pred(block, i);

			for (unsigned j = 0; j < pred->succ_count; j++)
				v->known_edges[pred->index][j] |=
				    pred->succs[j] == block;
		}
}

const char *
ir_verify(const struct ir_function *function)
{
	struct verifier v = {
	    .seen = ARENA_NEW(function->arena, bool, function->values.count)};
	const char *fault;

	find_known_edges(&v, function);
	if (function->known & IR_FACT_ORDER) {
		v.subtrees = number_subtrees(function);
		v.checks_exits = function->known & IR_FACT_EXITS;
	}
	IR_EACH_BLOCK(block, function) {
		if ((fault = verify_edges(&v, block)))
			return str_format("b%u %s", block->index, fault);
		IR_EACH_IN(value, block) {
			if ((fault = verify_value(&v, value)))
				return str_format("%s in b%u %s",
				    name_of(value), block->index, fault);
			v.seen[value->id] = true;
		}
	}
	return NULL;
}
