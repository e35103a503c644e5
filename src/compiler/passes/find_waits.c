/*
 * Find the loops in which a thread may be waiting for another, and give each a
 * count of its trips and a yield, at which the other threads get a turn.
 *
 * Before:	while (atomicCAS(lock, 0, 1))
 *			;
 * After:	for (trips = 1; atomicCAS(lock, 0, 1); trips++)
 *			yield(trips);
 *
 * There is no list of ways to wait.  A loop may wait if what another thread
 * writes can decide whether it ends, unless it is sure to end without help.
 *
 * Needs:      ordered blocks and address spaces.
 * Guarantees: a thread that never ends passes an IR_YIELD again and again, or
 *             would not end whatever the other threads did.
 */
#include "config.h"

#include "compiler/passes/passes.h"

/* How far to look through the && and || of a condition. */
#define MAX_DEPTH 8

#define EACH_VALUE_OF_LOOP(value, function, loop) \
	for (struct ir_value *value = (loop)->header->first; \
	    value != (loop)->latch->last; \
	    value = ir_following(function, value))

/* A slice is the part of a loop that some of its values depend on. */
struct slicer {
	struct ir_function *function;
	const struct ir_loop *loop;
	unsigned *seen; /* by value: the number of the last slice to hold it */
	unsigned number;
	struct list slice;
	bool has_branches;
};

enum truth {
	IS_FALSE,
	IS_TRUE,
	IS_UNKNOWN
};

static void
begin_slice(struct slicer *s)
{
	s->number++;
	s->slice.count = 0;
	s->has_branches = false;
}

static void
add_to_slice(struct slicer *s, struct ir_value *value)
{
	if (!ir_in_loop(value->block, s->loop) ||
	    s->seen[value->id] == s->number)
		return;
	s->seen[value->id] = s->number;
	list_add(s->function->arena, &s->slice, value);
}

static void
add_branches(struct slicer *s)
{
	if (s->has_branches)
		return;
	s->has_branches = true;
	EACH_VALUE_OF_LOOP(value, s->function, s->loop)
		if (value->op == IR_BRANCH)
			add_to_slice(s, value);
}

/* Where paths join, a value also depends on which path was taken. */
static void
complete_slice(struct slicer *s)
{
	for (unsigned at = 0; at < s->slice.count; at++) {
		struct ir_value *value = s->slice.items[at];

		if (value->op == IR_PHI && value->block != s->loop->header)
			add_branches(s);
		for (unsigned i = 0; i < value->count; i++)
			add_to_slice(s, value->operands[i]);
	}
}

/* A read that is meant to see what other threads write. */
static bool
watches(const struct ir_value *value)
{
	if (ir_is_call(value, IR_CALL_LOAD_WHOLE))
		return true;
	if (value->space == IR_PRIVATE)
		return false;
	return value->op == IR_ATOMIC
	    ? value->uses
	    : value->op == IR_LOAD && value->flags & IR_VOLATILE;
}

/* After these, even a plain read may see what another thread wrote. */
static bool
refreshes(const struct ir_value *value)
{
	return watches(value) || value->op == IR_FENCE ||
	    value->op == IR_SYNC_WARP;
}

static const struct ir_value *
on_next_trip(const struct ir_value *phi, const struct ir_loop *loop)
{
	return phi->op == IR_PHI && phi->block == loop->header
	    ? phi->operands[ir_pred_index(loop->header, loop->latch)]
	    : NULL;
}

/* Whether the value is i or i + step, in a loop that does i += step. */
static bool
is_counter(const struct ir_value *value, const struct ir_loop *loop)
{
	while (ir_has(value, IR_CONVERTS))
		value = value->operands[0];

	const struct ir_value *step =
	    value->op == IR_PHI ? on_next_trip(value, loop) : value;

	if (!step || !ir_has(step, IR_ADDS))
		return false;
	for (unsigned i = 0; i < 2; i++)
		if (on_next_trip(step->operands[i], loop) == step &&
		    !ir_in_loop(step->operands[!i]->block, loop))
			return true;
	return false;
}

/*
 * The read through which another thread may decide an exit, or null.  It may
 * be a plain read, of a word that a watching read was stored to; but one that
 * only gives a counter its bound, as in i < ends[row], is not a wait.
 */
static const struct ir_value *
find_deciding_read(struct slicer *s, struct ir_block *exit)
{
	const struct ir_value *test = exit->last->operands[0], *plain = NULL;

	begin_slice(s);
	add_to_slice(s, exit->last);
	if (!ir_dominates(exit, s->loop->latch))
		add_branches(s);
	complete_slice(s);
	for (unsigned i = 0; i < s->slice.count; i++) {
		const struct ir_value *value = s->slice.items[i];

		if (watches(value))
			return value;
		if (!plain && value->op == IR_LOAD)
			plain = value;
	}
	if (ir_is_comparison(test) && ir_dominates(exit, s->loop->latch) &&
	    (is_counter(test->operands[0], s->loop) ||
		is_counter(test->operands[1], s->loop)))
		return NULL;
	return plain;
}

static const struct ir_value *
bits_of(const struct ir_value *value)
{
	while (value && value->op == IR_BITCAST)
		value = value->operands[0];
	return value;
}

/* A parameter or a variable is made a pointer wherever it is used. */
static bool
stays(const struct ir_value *pointer, const struct ir_loop *loop)
{
	if (pointer->op == IR_OFFSET && ir_in_loop(pointer->block, loop))
		return stays(pointer->operands[0], loop) &&
		    stays(pointer->operands[1], loop);
	if (pointer->op == IR_TO_POINTER)
		pointer = pointer->operands[0];
	return !ir_in_loop(pointer->block, loop);
}

/* Whether swap is a compare-and-swap that expects what it last saw there. */
static bool
is_retried_swap(const struct ir_value *swap, const struct ir_value *expected,
    const struct ir_loop *loop)
{
	if (!ir_is_atomic(swap, IR_ATOMIC_CAS) ||
	    bits_of(swap->operands[2]) != expected ||
	    !stays(swap->operands[0], loop))
		return false;
	if (expected->op == IR_LOAD)
		return ir_in_loop(expected->block, loop) &&
		    ir_is_same(expected->operands[0], swap->operands[0]);
	return bits_of(on_next_trip(expected, loop)) == swap;
}

/* What a condition comes to once the loop's retried swaps succeed. */
static enum truth
after_swap(const struct ir_value *test, const struct ir_loop *loop,
    unsigned depth)
{
	if (test->op == IR_CONSTANT)
		return ir_bits(test) ? IS_TRUE : IS_FALSE;
	if (test->op == IR_EQ || test->op == IR_NE) {
		const struct ir_value *a = bits_of(test->operands[0]);
		const struct ir_value *b = bits_of(test->operands[1]);

		if (is_retried_swap(a, b, loop) || is_retried_swap(b, a, loop))
			return test->op == IR_EQ ? IS_TRUE : IS_FALSE;
	}
	if (depth == MAX_DEPTH ||
	    (test->op != IR_AND && test->op != IR_OR && test->op != IR_XOR))
		return IS_UNKNOWN;

	enum truth a = after_swap(test->operands[0], loop, depth + 1);
	enum truth b = after_swap(test->operands[1], loop, depth + 1);
	enum truth decisive = test->op == IR_OR ? IS_TRUE : IS_FALSE;

	if (test->op != IR_XOR && (a == decisive || b == decisive))
		return decisive;
	if (a == IS_UNKNOWN || b == IS_UNKNOWN)
		return IS_UNKNOWN;
	return test->op != IR_XOR ? a : a != b ? IS_TRUE : IS_FALSE;
}

/* Left alone, a loop that retries a swap succeeds on its second trip. */
static bool
ends_without_help(const struct ir_block *exit, const struct ir_loop *loop)
{
	enum truth truth = after_swap(exit->last->operands[0], loop, 0);

	return truth != IS_UNKNOWN && ir_dominates(exit, loop->latch) &&
	    !ir_in_loop(exit->succs[truth == IS_FALSE], loop);
}

/*
 * If nothing that the loop does can change its course, a second trip means that
 * it waits, whatever it reads.  Of `while (!flag);` with no volatile, LLVM
 * leaves a loop that reads nothing at all.
 */
static bool
cannot_end_itself(struct slicer *s)
{
	bool writes = false;

	EACH_VALUE_OF_LOOP(value, s->function, s->loop)
		writes |= value->op == IR_STORE || value->op == IR_ATOMIC ||
		    value->op == IR_CALL;
	begin_slice(s);
	add_branches(s);
	complete_slice(s);
	for (unsigned i = 0; i < s->slice.count; i++) {
		const struct ir_value *value = s->slice.items[i];

		if (value->op == IR_PHI ? value->block == s->loop->header
					: writes && value->op != IR_BRANCH &&
			    ir_class_of(value) != IR_PURE)
			return false;
	}
	return true;
}

/* What the loop waits on, most often a read; or null if it does not wait. */
static const struct ir_value *
find_wait(struct slicer *s)
{
	const struct ir_value *read = NULL;
	bool is_fresh = false;

	EACH_VALUE_OF_LOOP(value, s->function, s->loop)
		is_fresh |= refreshes(value);
	if (!is_fresh)
		return cannot_end_itself(s) ? s->loop->header->last : NULL;
	EACH_VALUE_OF_LOOP(value, s->function, s->loop) {
		if (value->op != IR_BRANCH ||
		    !ir_in_loop(value->block, s->loop) ||
		    !ir_leaves(value->block, s->loop))
			continue;
		if (ends_without_help(value->block, s->loop))
			return NULL;
		if (!read)
			read = find_deciding_read(s, value->block);
	}
	return !read && cannot_end_itself(s) ? s->loop->header->last : read;
}

/* Whether doing it twice leaves anything different from doing it once. */
static bool
accumulates(const struct ir_value *value)
{
	static const enum ir_atomic repeatable[] = {IR_ATOMIC_CAS,
	    IR_ATOMIC_EXCHANGE, IR_ATOMIC_AND, IR_ATOMIC_OR, IR_ATOMIC_SMIN,
	    IR_ATOMIC_SMAX, IR_ATOMIC_UMIN, IR_ATOMIC_UMAX};
	int64_t amount;

	if (value->op != IR_ATOMIC)
		return value->op == IR_STORE ||
		    (value->op == IR_CALL && !watches(value));
	for (size_t i = 0; i < COUNT_OF(repeatable); i++)
		if (value->atomic == repeatable[i])
			return false;
	return !ir_is_constant(value->operands[1], &amount) || amount;
}

/* Whether every trip does the same, until another thread writes. */
static bool
only_waits(struct slicer *s)
{
	begin_slice(s);
	EACH_VALUE_OF_LOOP(value, s->function, s->loop) {
		if (accumulates(value) && ir_in_loop(value->block, s->loop))
			return false;
		if (ir_class_of(value) != IR_PURE)
			add_to_slice(s, value);
	}
	complete_slice(s);
	IR_EACH_PHI(phi, s->loop->header)
		if (s->seen[phi->id] == s->number)
			return false;
	return true;
}

static void
add_yield(struct ir_function *function, const struct ir_loop *loop,
    const struct ir_value *read, bool idles)
{
	struct ir_builder b = ir_before(function, loop->header->first);
	struct ir_value *before =
	    ir_insert(&b, IR_PHI, IR_I32, loop->header->preds.count);

	b = ir_before(function, loop->latch->last);
	b.location = read->location;

	struct ir_value *trips = ir_with(&b, IR_ADD, before, 1);
	struct ir_value *yield = ir_unary(&b, IR_YIELD, IR_VOID, trips);

	for (unsigned i = 0; i < before->count; i++)
		before->operands[i] = ir_pred(loop->header, i) == loop->latch
		    ? trips
		    : ir_constant(&b, IR_I32, 0);
	yield->flags |= idles ? IR_IDLES : 0;
	function->waits = true;
}

void
find_waits(struct ir_function *function)
{
	unsigned count = function->loops.count;
	struct slicer s = {function, NULL,
	    ARENA_NEW(function->arena, unsigned, function->values.count), 0,
	    {0}, false};
	const struct ir_value **reads =
	    ARENA_NEW(function->arena, const struct ir_value *, count);
	bool *idles = ARENA_NEW(function->arena, bool, count);

	for (unsigned i = 0; i < count; i++) {
		s.loop = function->loops.items[i];
		reads[i] = find_wait(&s);
		idles[i] = reads[i] && only_waits(&s);
	}
	for (unsigned i = 0; i < count; i++)
		if (reads[i])
			add_yield(function, function->loops.items[i], reads[i],
			    idles[i]);
}
