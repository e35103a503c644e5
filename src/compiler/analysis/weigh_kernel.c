/*
 * Guess which way of running a kernel is fastest on a CPU.  All the ways give
 * the same results.
 *
 *	prefers_scalars		while (p) p = p->next;	use no vectors
 *	prefers_narrow_vectors	sum[i][j] += a[i] * b[j];  one register each
 *	prefers_wide_vectors	c[i] = a[i] + b[i];	run seamless
 *	by_rows			out[y][x] = in[y][x];	go across blocks
 *
 * Needs: the schedule, the pauses, and ramps lowered.
 */
#include "config.h"

#include "compiler/analysis/analysis.h"

/*
 * How many operations on vectors a gather must serve to pay for itself.  One of
 * bytes or shorts has no instruction, and counts twice.
 */
#define GATHER_COST 5
/* The same for an access along a row, which scalars make in the cache's order. */
#define ROW_COST 4
/* And for one that misses the cache in every lane. */
#define CLASHING_ROW_COST 64
/* How many operations a function such as exp counts for. */
#define FUNCTION_COST 10
/* Wide vectors lose beyond so many varying values, or branches in loops. */
#define WIDE_OPERATIONS 600
#define WIDE_BRANCHES 3
/* So many sums in one basic block are enough to keep a core busy. */
#define MANY_SUMS 8

/* Whether an access will be made one lane at a time. */
static bool
goes_by_lane(const struct ir_value *value)
{
	if (value->op == IR_GATHER || value->op == IR_SCATTER)
		return !(value->flags &
		    (IR_OFTEN_REGULAR | IR_STRIDED | IR_SPACED | IR_CROSSED |
			IR_TILED));
	return ir_is_access(value) &&
	    (value->operands[0]->shape.kind == IR_VARYING ||
		ir_is_indexed_atomic(value));
}

/*
 * Whether lanes may leave the loop at very different times.  They do not if it
 * only tests an index against a bound, as a stride through the grid does.
 */
static bool
is_uneven(const struct ir_function *function, const struct ir_loop *loop)
{
	for (unsigned i = loop->header->index; i < loop->latch->index; i++) {
		const struct ir_block *block = ir_block_at(function, i);

		if (ir_leaves(block, loop) &&
		    !is_bounds_test(block->last->operands[0], 0))
			return true;
	}
	return false;
}

/* How often a warp is guessed to do each kind of thing. */
struct work {
	double chases;	   /* gathers in loops of uneven length */
	double rows;	   /* accesses that are IR_OWN_ROW */
	double columns;	   /* loads of whole vectors, in loops */
	double operations; /* all others on vectors */
	double deepest;	   /* the trips of the most deeply nested loop */
	bool needs_warps;  /* threads meet, or make calls */
};

static void
add_work(struct work *work, const struct ir_value *value, double weight,
    bool uneven)
{
	work->needs_warps |= ir_class_of(value) == IR_SYNC ||
	    value->flags & IR_VOLATILE || value->op == IR_CALL ||
	    value->op == IR_YIELD;
	if (value->block->loop && value->op == IR_LOAD_RAMP &&
	    !ir_is_own_space(value->space))
		work->columns += weight;
	if (uneven && goes_by_lane(value))
		work->chases +=
		    weight * (ir_size(ir_access_type(value)) < 4 ? 2 : 1);
	else if (value->flags & IR_OWN_ROW)
		work->rows += weight;
	else if (value->shape.kind == IR_VARYING && value->op != IR_PHI)
		work->operations +=
		    value->op == IR_FUNCTION ? FUNCTION_COST * weight : weight;
}

double
guess_frequency(const struct ir_block *block)
{
	double times = 1;

	for (const struct ir_loop *loop = block->loop; loop;
	    loop = loop->parent)
		times *= GUESSED_TRIPS;
	return times;
}

static struct work
guess_work(const struct ir_function *function)
{
	struct work work = {0};

	IR_EACH_BLOCK(block, function) {
		double weight = guess_frequency(block);
		bool uneven = false;

		for (const struct ir_loop *loop = block->loop; loop;
		    loop = loop->parent)
			uneven |= is_uneven(function, loop);
		if (weight > work.deepest)
			work.deepest = weight;
		IR_EACH_IN(value, block)
			add_work(&work, value, weight, uneven);
	}
	return work;
}

/*
 * A loop that chases indices, for a different time in each lane, gains nothing
 * from vectors and pays for the lanes that are done.  Nor does one that writes a
 * row for each thread, unless scalars would then have to go down columns.
 */
static bool
prefers_scalars(const struct work *work)
{
	return !work->needs_warps &&
	    (work->operations < GATHER_COST * work->chases ||
		work->operations < ROW_COST * (work->rows - work->columns));
}

/* Whether it adds a product to what a loop carries, in registers or an array. */
static bool
is_running_sum(const struct ir_value *value)
{
	if (value->op != IR_FMA || value->shape.kind != IR_VARYING)
		return false;

	const struct ir_value *sum = value->operands[2];

	return sum->op == IR_PHI ||
	    (sum->op == IR_LOAD_RAMP && sum->space == IR_PRIVATE);
}

/*
 * Many sums, at several registers each, would all be spilled.  And 32 rows whose
 * length is a power of two would push each other out of the cache.
 */
static bool
prefers_narrow_vectors(const struct ir_function *function,
    const struct work *work)
{
	if (function->probes || ir_takes_turns(function))
		return false;
	IR_EACH_BLOCK(block, function) {
		unsigned sums = 0;

		IR_EACH_IN(value, block)
			sums += is_running_sum(value);
		if (block->loop && sums >= MANY_SUMS)
			return true;
	}
	return !work->needs_warps && work->rows >= work->deepest &&
	    work->operations < CLASHING_ROW_COST * work->rows;
}

/* Wider vectors hide latency, unless they spill or their lanes diverge. */
static bool
prefers_wide_vectors(const struct ir_function *function)
{
	unsigned branches = 0, operations = 0;

	IR_EACH_VALUE(value, function)
		operations += value->shape.kind == IR_VARYING;
	IR_EACH_BLOCK(block, function)
		branches += block->loop && schedule_diverges(block) &&
		    !is_bounds_test(block->last->operands[0], 0);
	return operations <= WIDE_OPERATIONS && branches <= WIDE_BRANCHES;
}

bool
shares_within_block(const struct ir_function *function)
{
	for (unsigned i = 0; i < function->objects.count; i++) {
		const struct ir_object *object = function->objects.items[i];

		if (object->used && object->kind == IR_OBJECT_DYNAMIC_SHARED)
			return true;
	}
	return function->shared_size || ir_find(function, IR_BARRIER);
}

bool
loop_has_barrier(const struct ir_function *function, const struct ir_loop *loop)
{
	for (unsigned i = loop->header->index; i < loop->latch->index; i++)
		if (ir_barrier_of(ir_block_at(function, i)))
			return true;
	return false;
}

bool
is_short_loop(const struct ir_function *function, const struct ir_loop *loop,
    unsigned trips)
{
	for (unsigned i = loop->header->index; i <= loop->latch->index; i++) {
		const struct ir_block *block = ir_block_at(function, i);
		const struct ir_value *test =
		    ir_leaves(block, loop) ? block->last->operands[0] : NULL;

		if (test &&
		    (!ir_is_comparison(test) ||
			test->operands[1]->op != IR_CONSTANT ||
			ir_bits(test->operands[1]) > trips))
			return false;
	}
	return true;
}

/*
 * A narrow block touches a short piece of many rows.  Unless long loops reuse
 * those, or it also goes down columns, caches do better when each row runs
 * across several blocks.
 */
static bool
prefers_rows(const struct ir_function *function)
{
	if (shares_within_block(function) || ir_takes_turns(function))
		return false;
	IR_EACH_VALUE(value, function)
		if (value->flags & (IR_STRIDED | IR_SPACED) &&
		    value->operands[value->count - 1]->op != IR_CONSTANT)
			return false;
	for (unsigned i = 0; i < function->loops.count; i++)
		if (!is_short_loop(function, function->loops.items[i],
			GUESSED_TRIPS))
			return false;
	return true;
}

void
weigh_kernel(struct ir_function *function)
{
	struct work work = guess_work(function);

	function->prefers_scalars = prefers_scalars(&work);
	function->prefers_narrow_vectors =
	    prefers_narrow_vectors(function, &work);
	function->prefers_wide_vectors =
	    !function->prefers_narrow_vectors && prefers_wide_vectors(function);
	/* Probes follow one block at a time. */
	function->by_rows = !function->probes &&
	    ir_groups_rows(function->grouping) && prefers_rows(function);
}
