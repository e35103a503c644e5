/*
 * Split a loop that carries more sums than a core has registers.  Each copy works
 * out a few rows and columns of them, and loads only what those need.
 *
 * Before:	for (k) for (i < 8, j < 8)	sum[i][j] += a[k][i] * b[k][j];
 * After:	for (k) for (i < 4, j < 3)	the same; and five more such loops
 *
 * The loop changes nothing, so any copy gives the same sums.  Where they come
 * from a private array and go back to it, each copy loads and stores its own.
 *
 * Needs: shapes, which it keeps true, as it does the order.
 */
#include "config.h"

#include "compiler/passes/passes.h"

/* With their factors, so many sums fill 16 registers. */
#define ROWS 4
#define COLUMNS 3
/* With fewer in a copy, the core would wait for each addition. */
#define FEWEST 8

struct sum {
	struct ir_value *result; /* a phi after the loop */
	struct ir_value *load,
	    *store;	      /* of its first and last values, or null */
	unsigned row, column; /* its factors, as they were first seen */
	unsigned part;
	bool is_in_array;
};

struct product {
	struct list sums;
	struct list rows, columns; /* of factors */
};

static unsigned
rank_of(struct arena *arena, struct list *seen, struct ir_value *factor)
{
	for (unsigned i = 0; i < seen->count; i++)
		if (seen->items[i] == factor)
			return i;
	list_add(arena, seen, factor);
	return seen->count - 1;
}

/* Each copy repeats some loads, which must be one instruction each. */
static bool
is_cheap_to_repeat(struct ir_function *function, struct ir_value *value)
{
	int64_t step;

	if (value->op != IR_LOAD)
		return ir_is_pure(value) || ir_class_of(value) == IR_END;
	return !(value->flags & IR_VOLATILE) &&
	    find_even_step(function, value, &step) &&
	    (!step || step == ir_size(value->type));
}

/* Where a loop of one basic block goes on to, if it can be split; or null. */
static struct ir_block *
find_exit(struct ir_function *function, const struct ir_loop *loop)
{
	struct ir_block *body = loop->header;

	if (body->succ_count != 2 || loop->latch->index != body->index + 1 ||
	    loop->latch->first != loop->latch->last || body->preds.count != 2 ||
	    schedule_diverges(body))
		return NULL;

	struct ir_block *exit = body->succs[body->succs[0] == loop->latch];

	if (exit->preds.count != 1)
		return NULL;
	IR_EACH_IN(value, body)
		if (!is_cheap_to_repeat(function, value))
			return NULL;
	return exit;
}

static struct ir_block *
block_before(const struct ir_loop *loop)
{
	return ir_pred(loop->header, ir_pred(loop->header, 0) == loop->latch);
}

static struct ir_value *
find_load(const struct ir_loop *loop, const struct ir_value *last)
{
	const struct ir_value *sum = last;

	/* Its only uses are the next trip and the exit, so no other part needs it. */
	if (sum->uses != 2)
		return NULL;
	do
		sum = sum->operands[2];
	while (sum->op == IR_FMA && sum->uses == 1);

	struct ir_value *first = sum->op == IR_PHI &&
		sum->block == loop->header &&
		sum->operands[ir_pred_index(sum->block, loop->latch)] == last
	    ? sum->operands[ir_pred_index(sum->block, block_before(loop))]
	    : NULL;

	return first && first->op == IR_LOAD && sum->uses == 1 ? first : NULL;
}

static struct ir_value *
find_store(const struct ir_value *result)
{
	IR_EACH_IN(value, result->block)
		if (value->op == IR_STORE && value->operands[1] == result)
			return value;
	return NULL;
}

static struct product
find_sums(struct arena *arena, const struct ir_loop *loop,
    const struct ir_block *exit)
{
	struct product product = {0};

	IR_EACH_PHI(result, exit) {
		struct ir_value *last = result->operands[0];

		if (last->op != IR_FMA || last->block != loop->header ||
		    last->shape.kind != IR_VARYING)
			continue;

		struct sum *sum = ARENA_NEW(arena, struct sum, 1);

		sum->result = result;
		sum->load = find_load(loop, last);
		sum->store = find_store(result);
		sum->row = rank_of(arena, &product.rows, last->operands[0]);
		sum->column =
		    rank_of(arena, &product.columns, last->operands[1]);
		list_add(arena, &product.sums, sum);
	}
	return product;
}

/* Puts a copy of the loop before it, and gives the block between the two. */
static struct ir_block *
copy_loop(struct ir_function *function, const struct ir_loop *loop,
    struct ir_block *exit, struct table *copies)
{
	struct ir_block *body = loop->header;
	struct ir_block *before = block_before(loop);
	struct ir_builder b = {function, ir_new_block(function), NULL,
	    body->last->location};
	struct list blocks = {0};

	list_add(function->arena, &blocks, body);
	list_add(function->arena, &blocks, loop->latch);
	*copies = ir_copy_blocks(function, blocks);

	struct ir_block *copy = ir_copy_of(copies, body);

	/* The copy does not leave by the exit, but for the original. */
	exit->preds.count--;
	IR_EACH_PHI(phi, exit)
		phi->count--;
	copy->succs[copy->succs[1] == exit] = b.block;
	list_add(function->arena, &b.block->preds, copy);
	ir_insert(&b, IR_JUMP, IR_VOID, 0);
	b.block->succs[b.block->succ_count++] = body;
	body->preds.items[ir_pred_index(body, before)] = b.block;
	before->succs[before->succs[0] != body] = copy;
	return b.block;
}

/* The private array of which it loads or stores a known element, or null. */
static const struct ir_object *
find_element(const struct ir_value *access, uint64_t *offset)
{
	*offset = 0;
	return (access->op == IR_LOAD || access->op == IR_STORE) &&
		access->space == IR_PRIVATE && !(access->flags & IR_VOLATILE)
	    ? ir_strip_offsets(access->operands[0], offset)->object
	    : NULL;
}

/* Whether an access to such an element may change places with the other value. */
static bool
may_pass(const struct ir_value *access, const struct ir_value *other)
{
	uint64_t at, other_at;
	const struct ir_object *array = find_element(access, &at);
	const struct ir_object *other_array = find_element(other, &other_at);

	if (ir_is_pure(other) || ir_class_of(other) == IR_END ||
	    (other->op == IR_LOAD && other->space == IR_SHARED))
		return true;
	return other_array &&
	    (array != other_array ||
		at + ir_size(ir_access_type(access)) <= other_at ||
		other_at + ir_size(ir_access_type(other)) <= at);
}

/*
 * Whether only the sum's own load and store touch its element, from just before
 * the loop to just after.
 */
static bool
lives_in_array(const struct sum *sum, const struct ir_block *before)
{
	uint64_t at, loaded_at;

	if (!sum->load || !sum->store || sum->load->block != before ||
	    sum->load->uses != 1 || !find_element(sum->store, &at) ||
	    find_element(sum->load, &loaded_at) !=
		find_element(sum->store, &at) ||
	    at != loaded_at)
		return false;
	IR_EACH_IN(other, before)
		if (other != sum->load && !may_pass(sum->store, other))
			return false;
	IR_EACH_IN(other, sum->result->operands[0]->block)
		if (other->op == IR_LOAD && other->space != IR_GLOBAL &&
		    !may_pass(sum->store, other))
			return false;
	for (const struct ir_value *other = sum->store->previous; other;
	    other = other->previous)
		if (!may_pass(sum->store, other))
			return false;
	return true;
}

static void
move_to_end(struct ir_function *function, struct ir_value *value,
    struct ir_block *block)
{
	struct ir_builder b = ir_before(function, block->last);

	ir_remove(value);
	ir_place(&b, value);
}

/* Puts the sum's last value, and any store of it, in the block after its copy. */
static void
finish_early(struct ir_function *function, const struct sum *sum,
    const struct table *copies, struct ir_block *after)
{
	struct ir_builder b = ir_before(function, after->first);
	struct ir_value *result = ir_copy(&b, sum->result);

	result->operands[0] = ir_copy_of(copies, result->operands[0]);
	sum->result->replacement = result;
	if (!sum->is_in_array)
		return;
	sum->store->operands[0] = sum->load->operands[0];
	move_to_end(function, sum->store, after);
}

static unsigned
count_parts(unsigned whole, unsigned most)
{
	return (whole + most - 1) / most;
}

static bool
split(struct ir_function *function, const struct ir_loop *loop)
{
	struct ir_block *exit = find_exit(function, loop);

	if (!exit)
		return false;

	struct product product = find_sums(function->arena, loop, exit);
	unsigned down = count_parts(product.rows.count, ROWS);
	unsigned across = count_parts(product.columns.count, COLUMNS);
	unsigned parts = down * across;

	if (parts < 2 || product.sums.count < parts * FEWEST)
		return false;
	for (unsigned i = 0; i < product.sums.count; i++) {
		struct sum *sum = product.sums.items[i];

		sum->part = sum->row * down / product.rows.count * across +
		    sum->column * across / product.columns.count;
		sum->is_in_array = lives_in_array(sum, block_before(loop));
	}
	/* The original keeps the last part. */
	for (unsigned part = 0; part < parts - 1; part++) {
		struct table copies;
		struct ir_block *after =
		    copy_loop(function, loop, exit, &copies);

		for (unsigned i = 0; i < product.sums.count; i++)
			if (((struct sum *)product.sums.items[i])->part == part)
				finish_early(function, product.sums.items[i],
				    &copies, after);
		for (unsigned i = 0; i < product.sums.count; i++) {
			const struct sum *sum = product.sums.items[i];

			if (sum->part == part + 1 && sum->is_in_array)
				move_to_end(function, sum->load, after);
		}
	}
	return true;
}

void
split_sums(struct ir_function *function)
{
	bool changed = false;

	if (function->probes || !ir_groups_rows(function->grouping))
		return;
	for (unsigned i = 0; i < function->loops.count; i++)
		changed |= split(function, function->loops.items[i]);
	if (!changed)
		return;
	ir_clean(function);
	order_blocks(function);
	forget_shapes(function);
	analyze_shapes(function);
}
