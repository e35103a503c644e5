/*
 * Give a copy of the code to warps that lie within one row, where a thread works
 * out its row and column from a flat index.  There the row is uniform and the
 * column is linear, so accesses need no gather.
 *
 * Before:	row = i / n; column = i % n; use(row, column);
 * After:	row = the first active lane's i / n; column = i - row * n;
 *		if (some lane's column is not below n) use(i / n, i % n);
 *		else use(row, column);
 *
 * Needs:      ordered blocks.
 * Guarantees: they are ordered afresh.
 */
#include "config.h"

#include "compiler/passes/passes.h"

/* Of the values to copy. */
#define MAX_SIZE 600
/* Each takes a scalar division, and another chance that a warp spans two rows. */
#define MAX_ROWS 8
/* How far back to follow operands. */
#define MAX_DEPTH 4

/* What stands for the divisions of one index by one width. */
struct row {
	const struct ir_value *index, *width;
	struct ir_value *number, *column;
};

struct region {
	struct ir_builder head; /* at its end, where the two versions part */
	struct list blocks;	/* all that the head dominates, but its latch */
	struct table inside;
	struct row rows[MAX_ROWS];
	unsigned row_count;
	struct ir_value *spans; /* whether a lane lies outside one of those */
};

static bool
gives_quotient(const struct ir_value *value)
{
	return value->op == IR_UDIV || value->op == IR_SDIV;
}

/* Rows of a few elements hold no warp, and shapes see through a power of two. */
static bool
divides_index(const struct ir_function *function, const struct ir_value *value)
{
	int64_t width;

	if (!gives_quotient(value) && value->op != IR_UREM &&
	    value->op != IR_SREM)
		return false;
	return value->operands[0]->shape.kind == IR_LINEAR &&
	    value->operands[1]->shape.kind == IR_UNIFORM &&
	    !(ir_is_constant(value->operands[1], &width) &&
		(width < 2 * (int64_t)WARP_SIZE || !(width & (width - 1)))) &&
	    is_flat_division(function, value);
}

static bool
may_copy(const struct ir_value *value)
{
	if (value->flags & IR_VOLATILE)
		return false;
	if (ir_is_access(value))
		return value->op != IR_ATOMIC || !value->uses;
	return ir_is_pure(value) || ir_class_of(value) == IR_END;
}

/* The blocks that the division's own dominates.  False if they will not do. */
static bool
find_blocks(struct region *r, struct ir_value *division)
{
	struct ir_function *function = r->head.function;
	const struct ir_loop *loop = division->block->loop;
	unsigned size = 0;

	/* Two copies' lanes would meet at an outer latch, and its counters vary. */
	if (loop && (loop->parent || loop_has_barrier(function, loop)))
		return false;
	for (struct ir_value *value = division; value;
	    value = ir_following(function, value)) {
		struct ir_block *block = value->block;

		if (block != division->block &&
		    (!table_get(&r->inside, block->dominator) ||
			(loop && block == loop->latch)))
			continue;
		if (++size > MAX_SIZE || !may_copy(value))
			return false;
		if (value == block->last) {
			table_put(function->arena, &r->inside, block, block);
			list_add(function->arena, &r->blocks, block);
		}
	}
	return true;
}

/* The value, or the same computed outside the region; or null. */
static struct ir_value *
outside(const struct region *r, struct ir_builder *b, struct ir_value *value,
    unsigned depth)
{
	struct ir_value *operands[2];

	if (!value->block || !table_get(&r->inside, value->block))
		return value;
	if (!ir_has(value, IR_QUICK) || depth == MAX_DEPTH)
		return NULL;
	for (unsigned i = 0; i < value->count; i++)
		if (!(operands[i] =
			    outside(r, b, value->operands[i], depth + 1)))
			return NULL;

	struct ir_value *copy = ir_copy(b, value);

	for (unsigned i = 0; i < value->count; i++)
		copy->operands[i] = operands[i];
	return copy;
}

/* What the next trip takes is made in the latch, or comes through a phi there. */
static void
feed_latch(const struct region *r, const struct ir_loop *loop)
{
	unsigned back = ir_pred_index(loop->header, loop->latch);

	IR_EACH_PHI(phi, loop->header) {
		struct ir_builder b =
		    ir_before(r->head.function, loop->latch->last);
		struct ir_value *next = outside(r, &b, phi->operands[back], 0);

		b.before = loop->latch->first;
		phi->operands[back] = next
		    ? next
		    : ir_unary(&b, IR_PHI, phi->type, phi->operands[back]);
	}
}

/* Below a quarter of their range, signed and unsigned agree and nothing wraps. */
static void
compute_row(struct region *r, struct row *row, struct ir_value *index,
    struct ir_value *width)
{
	struct ir_builder *b = &r->head;
	struct ir_value *first =
	    ir_unary(b, IR_FIRST_VALUE, index->type, index);
	struct ir_value *small =
	    ir_with(b, IR_LT, ir_binary(b, IR_OR, first, width),
		(uint64_t)1 << (8 * ir_size(index->type) - 2));
	struct ir_value *end = ir_ternary(b, IR_SELECT, small, width,
	    ir_constant(b, index->type, 0));

	row->number = ir_binary(b, IR_UDIV, first, width);
	row->column = ir_binary(b, IR_SUB, index,
	    ir_binary(b, IR_MUL, row->number, width));
	r->spans = ir_binary(b, IR_OR, r->spans,
	    ir_not(b, ir_binary(b, IR_LT, row->column, end)));
}

/* Or null. */
static const struct row *
row_for(struct region *r, const struct ir_value *division)
{
	struct ir_value *index = division->operands[0];
	struct ir_value *width = division->operands[1];

	for (unsigned i = 0; i < r->row_count; i++)
		if (ir_is_same(r->rows[i].index, index) &&
		    ir_is_same(r->rows[i].width, width))
			return &r->rows[i];
	if (r->row_count == MAX_ROWS)
		return NULL;

	struct row *row = &r->rows[r->row_count];

	*row = (struct row){.index = index, .width = width};
	if (!(index = outside(r, &r->head, index, 0)) ||
	    !(width = outside(r, &r->head, width, 0)))
		return NULL;
	compute_row(r, row, index, width);
	r->row_count++;
	return row;
}

static void
replace_divisions(struct region *r, const struct table *copies)
{
	for (unsigned i = 0; i < r->blocks.count; i++) {
		struct ir_block *block = r->blocks.items[i];

		/* After the head's loop, lanes would need rows of different trips. */
		if (i && !ir_in_loop(block, r->head.block->loop))
			continue;
		IR_EACH_IN(value, block) {
			const struct row *row =
			    divides_index(r->head.function, value)
			    ? row_for(r, value)
			    : NULL;
			struct ir_value *copy = ir_copy_of(copies, value);

			if (row)
				copy->replacement = gives_quotient(value)
				    ? row->number
				    : row->column;
		}
	}
}

static void
unflatten(struct region *r, struct ir_value *division)
{
	struct ir_function *function = r->head.function;
	struct ir_block *head = division->block;
	struct ir_block *general = ir_split_before(function, division);

	r->head.before = NULL;
	r->spans = ir_constant(&r->head, IR_BOOL, false);

	struct ir_value *fork =
	    ir_unary(&r->head, IR_BRANCH, IR_VOID, r->spans);

	r->head.before = fork;
	r->blocks.items[0] = general;
	table_put(function->arena, &r->inside, head, NULL);
	table_put(function->arena, &r->inside, general, general);
	if (head->loop && table_get(&r->inside, ir_pred(head->loop->latch, 0)))
		feed_latch(r, head->loop);

	struct table copies = ir_copy_blocks(function, r->blocks);

	replace_divisions(r, &copies);
	fork->operands[0] = ir_unary(&r->head, IR_ANY, IR_BOOL, r->spans);
	fork->flags |= IR_RARE;
	ir_link(function, head, general);
	ir_link(function, head, ir_copy_of(&copies, general));
}

void
unflatten_indices(struct ir_function *function)
{
	if (function->probes || !ir_groups_rows(function->grouping))
		return;
	guess_shapes(function);
	IR_EACH_VALUE(value, function) {
		struct region r = {.head = ir_before(function, value)};

		if (!divides_index(function, value))
			continue;
		if (find_blocks(&r, value)) {
			unflatten(&r, value);
			order_blocks(function);
		}
		return;
	}
}
