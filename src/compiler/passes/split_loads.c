/*
 * Load in each arm of a choice that a load's address depends on.  Each arm's
 * lanes may read side by side, or all the same place, but those of both together
 * would go one at a time.
 *
 * Before:	left = *(x == 0 ? &halo[y] : &tile[x - 1]);
 * After:	if (x == 0) left = halo[y]; else left = tile[x - 1];
 *
 * An index that is clamped is such a choice, and one that wraps is made into one:
 *
 * Before:	a = in[min(x + 1, last)];
 * After:	if (x + 1 < last) a = in[x + 1]; else a = in[last];
 *
 * Before:	a = in[x % n];
 * After:	if (x < n) a = in[x]; else if (x - n < n) a = in[x - n];
 *		else a = in[x % n];
 *
 * Needs: nothing, and it adds basic blocks.
 */
#include "config.h"

#include <string.h>

#include "compiler/passes/passes.h"

/* How far back in an address to look for a choice. */
#define MAX_DEPTH 10
/* How many choices one load may be split by, in a row. */
#define MAX_SPLITS 2
/* Each adds basic blocks, which slow the build. */
#define MAX_INDEX_SPLITS 64
/* Twice a smaller divisor is still an int. */
#define MAX_DIVISOR (1 << 30)

struct splitter {
	struct ir_function *function;
	unsigned index_splits;
};

static bool
is_arithmetic(const struct ir_value *value)
{
	return ir_class_of(value) == IR_PURE && value->op != IR_PHI &&
	    value->op != IR_FUNCTION && value->count <= 3;
}

/* A root is found at any depth.  An index is found only in what varies. */
static bool
may_lead_to(const struct ir_value *value, const struct ir_value *choice,
    unsigned depth)
{
	if (choice->type == IR_POINTER)
		return value->op == IR_OFFSET;
	return is_arithmetic(value) && value->shape.kind == IR_VARYING &&
	    depth < MAX_DEPTH;
}

/* The value as it would be computed here, if the choice had come out so. */
static struct ir_value *
supposing(struct ir_builder *b, struct ir_value *value,
    const struct ir_value *choice, struct ir_value *outcome, unsigned depth)
{
	struct ir_value *operands[3];
	bool changes = false;

	if (value == choice)
		return outcome;
	if (!may_lead_to(value, choice, depth))
		return value;
	for (unsigned i = 0; i < value->count; i++) {
		operands[i] = supposing(b, value->operands[i], choice, outcome,
		    depth + 1);
		changes |= operands[i] != value->operands[i];
	}
	if (!changes)
		return value;

	struct ir_value *copy = ir_copy(b, value);

	memcpy((void *)copy->operands, (void *)operands,
	    value->count * sizeof *operands);
	copy->shape = (struct ir_shape){IR_UNIFORM, 0, 0};
	guess_shape(copy);
	return copy;
}

/* The end of a block that runs only on the way from this pred.  May be new. */
static struct ir_value *
end_of_arm(struct ir_function *function, struct ir_block *block, unsigned index)
{
	struct ir_block *pred = ir_pred(block, index);

	return (pred->succ_count == 1 ? pred
				      : ir_split_edge(function, block, index))
	    ->last;
}

/* Each arm that leads to the load's block reads by its own outcome. */
static struct ir_value *
split(struct ir_function *function, struct ir_value *load,
    const struct ir_value *choice, struct ir_value *const *outcomes)
{
	struct ir_block *block = load->block;
	struct ir_builder b = ir_before(function, block->first);
	struct ir_value *phi =
	    ir_insert(&b, IR_PHI, load->type, block->preds.count);

	for (unsigned i = 0; i < phi->count; i++) {
		b = ir_before(function, end_of_arm(function, block, i));
		b.location = load->location;
		phi->operands[i] = ir_unary(&b, IR_LOAD, load->type,
		    supposing(&b, load->operands[0], choice, outcomes[i], 0));
		phi->operands[i]->alignment = load->alignment;
	}
	load->replacement = phi;
	return phi;
}

/*
 * LLVM leads only a loop's own branches to its exit.  An arm on such an edge
 * would come before the phis, which alone keep a lane's values as it leaves.
 */
static bool
may_be_loop_exit(const struct ir_block *block)
{
	for (unsigned i = 0; i < block->preds.count; i++)
		if (ir_pred(block, i)->succ_count == 1)
			return false;
	return true;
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
	/* Not a pointer that a loop steps, or one that it follows in memory. */
	for (unsigned i = 0; i < block->preds.count; i++) {
		const struct ir_value *root = ir_root_of(phi->operands[i]);

		if (root == phi ||
		    (root->op == IR_TO_POINTER &&
			root->operands[0]->op == IR_LOAD))
			return false;
	}
	return block->preds.count > 1 && !may_be_loop_exit(block);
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

static bool
is_movable(const struct ir_value *load)
{
	return load->op == IR_LOAD && !(load->flags & IR_VOLATILE) &&
	    !load->replacement;
}

/* The choice of this kind that a load's pointer comes from, or null. */
static struct ir_value *
choice_of(const struct ir_value *load, enum ir_op op)
{
	struct ir_value *root = ir_root_of(load->operands[0]);

	return root->op == op ? root : NULL;
}

/* Whether it compares an index that counts the lanes with a bound. */
static bool
is_test_of_lanes(const struct ir_value *test)
{
	return ir_is_comparison(test) && test->shape.kind == IR_VARYING &&
	    test->operands[0]->shape.kind != IR_VARYING &&
	    test->operands[1]->shape.kind != IR_VARYING;
}

/* The innermost clamp of an index that counts the lanes, or its remainder. */
static struct ir_value *
find_edge(struct ir_value *value, unsigned depth)
{
	if (!is_arithmetic(value) || value->shape.kind != IR_VARYING ||
	    depth == MAX_DEPTH)
		return NULL;

	struct ir_value *const *operands = value->operands;

	switch (value->op) {
	case IR_UREM:
	case IR_SREM:
		return value->type == IR_I32 &&
			operands[0]->shape.kind == IR_LINEAR &&
			operands[1]->shape.kind == IR_UNIFORM &&
			operands[1]->op != IR_CONSTANT
		    ? value
		    : NULL;
	case IR_SELECT:
		if (operands[1]->shape.kind == IR_VARYING ||
		    operands[2]->shape.kind == IR_VARYING)
			return find_edge(
			    operands[1 +
				(operands[2]->shape.kind == IR_VARYING)],
			    depth + 1);
		return is_test_of_lanes(operands[0]) ? value : NULL;
	case IR_ADD:
	case IR_OFFSET:
	case IR_MUL:
	case IR_SHL:
	case IR_CONVERT:
	case IR_CONVERT_SIGNED:
		for (unsigned i = 0; i < value->count; i++)
			if (operands[i]->shape.kind == IR_VARYING)
				return find_edge(operands[i], depth + 1);
		return NULL;
	default:
		return NULL;
	}
}

/* Give the load two arms, and return the phi of their loads. */
static struct ir_value *
split_by(struct ir_function *function, struct ir_value *load,
    struct ir_value *condition, const struct ir_value *choice,
    struct ir_value *yes, struct ir_value *no)
{
	branch_before(function, load, condition);
	return split(function, load, choice, (struct ir_value *[]){yes, no});
}

static void
split_remainder(struct ir_function *function, struct ir_value *load,
    struct ir_value *remainder)
{
	struct ir_builder b = ir_before(function, load);
	struct ir_value *x = remainder->operands[0],
			*n = remainder->operands[1];
	struct ir_value *bound = ir_ternary(&b, IR_SELECT,
	    ir_with(&b, IR_LT, n, MAX_DIVISOR), n, ir_constant(&b, IR_I32, 0));
	struct ir_value *outcomes[] = {x, ir_binary(&b, IR_SUB, x, n)};

	for (unsigned i = 0; i < 2; i++) {
		b = ir_before(function, load);
		load = split_by(function, load,
		    ir_binary(&b, IR_LT, outcomes[i], bound), remainder,
		    outcomes[i], remainder)
			   ->operands[1];
	}
	/* So that only the last arm pays for the division. */
	b = ir_before(function, load);

	struct ir_value *rare = ir_binary(&b, remainder->op, x, n);

	rare->flags |= IR_RARE;
	load->operands[0] =
	    supposing(&b, load->operands[0], remainder, rare, 0);
}

static void
split_choices(struct splitter *s, struct ir_value *load, unsigned splits)
{
	struct ir_value *choice = choice_of(load, IR_SELECT);

	if (!choice && splits < MAX_SPLITS &&
	    s->index_splits < MAX_INDEX_SPLITS &&
	    ir_groups_rows(s->function->grouping)) {
		choice = find_edge(load->operands[0], 0);
		/* A column does not wrap once or twice, but at every row. */
		if (choice && choice->op != IR_SELECT &&
		    is_flat_division(s->function, choice))
			choice = NULL;
		s->index_splits += choice != NULL;
	}
	if (!choice)
		return;
	if (choice->op != IR_SELECT) {
		split_remainder(s->function, load, choice);
		return;
	}

	const struct ir_value *phi =
	    split_by(s->function, load, choice->operands[0], choice,
		choice->operands[1], choice->operands[2]);

	for (unsigned i = 0; i < 2; i++)
		split_choices(s, phi->operands[i], splits + 1);
}

void
split_loads(struct ir_function *function)
{
	struct splitter s = {function, 0};
	struct list loads = {0};
	struct ir_value *choice;

	/* Probes should see the accesses and branches that a GPU would. */
	if (function->probes)
		return;
	/* Phis first, since splitting a block parts them from their loads. */
	IR_EACH_VALUE(load, function)
		if (is_movable(load) && (choice = choice_of(load, IR_PHI)) &&
		    choice->block == load->block && can_rise(load, choice))
			split(function, load, choice, choice->operands);
	guess_shapes(function);
	IR_EACH_VALUE(load, function)
		if (is_movable(load))
			list_add(function->arena, &loads, load);
	for (unsigned i = 0; i < loads.count; i++)
		split_choices(&s, loads.items[i], 0);
}
