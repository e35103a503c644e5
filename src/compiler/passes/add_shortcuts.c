/*
 * Give a warp a shortcut through code that tests indices against bounds.  Most
 * warps lie wholly on one side of each bound, and so need no lane masks.
 *
 * Before:	if (x < n) { a = x > 0 ? in[x - 1] : 0; out[x] = a; }
 * After:	if (the lanes differ on x < n) goto masked;
 *		if (lane 0's x < n) {
 *			if (the lanes differ on x > 0) goto masked;
 *			a = lane 0's x > 0 ? in[x - 1] : 0; out[x] = a;
 *		}
 *		goto end;
 *	masked:	the code as it was
 *
 * A warp that leaves the shortcut starts again from the top, so it can leave
 * only while it has changed nothing.  Tests after that point keep their masks.
 *
 * Needs:      the schedule, and ramps lowered.
 * Guarantees: the blocks are ordered and scheduled afresh.
 */
#include "config.h"

#include <limits.h>

#include "compiler/passes/passes.h"

/* A shortcut may copy so many values for each test that it saves. */
#define VALUES_PER_TEST 60
/* How far back to follow operands. */
#define MAX_DEPTH 4
/* Copies slow the build, so a kernel gets only so many values more. */
#define MAX_COPIED 2000

/* The basic blocks from a fork up to where its lanes are together again. */
struct region {
	struct ir_function *function;
	struct ir_block *fork;
	unsigned end; /* the index after its last */
	/* Its tests that the shortcut makes for all lanes at once. */
	struct list users;
};

static bool
has_block(const struct region *r, const struct ir_block *block)
{
	return block->index >= r->fork->index && block->index < r->end;
}

/* Whether it is a branch or a select by a mask that is mostly full or empty. */
static bool
uses_bounds(const struct ir_value *value)
{
	return (value->op == IR_BRANCH ||
		   (value->op == IR_SELECT && value->type != IR_BOOL)) &&
	    value->operands[0]->shape.kind == IR_VARYING &&
	    is_bounds_test(value->operands[0], 0);
}

/* Only a guess, which takes memory to stay as it is. */
static bool
is_invariant(const struct ir_value *value, const struct ir_loop *loop,
    unsigned depth)
{
	if (!ir_in_loop(value->block, loop))
		return true;
	if ((!ir_is_pure(value) && value->op != IR_LOAD) ||
	    value->op == IR_PHI || depth == MAX_DEPTH)
		return false;
	for (unsigned i = 0; i < value->count; i++)
		if (!is_invariant(value->operands[i], loop, depth + 1))
			return false;
	return true;
}

/* As in j != i: a bound that the loop moves will pass through every warp. */
static bool
sweeps(const struct ir_value *test, const struct ir_loop *loop)
{
	if (test->shape.kind == IR_UNIFORM)
		return false;
	if (test->op == IR_RAMP_EQ || test->op == IR_RAMP_LT)
		return !is_invariant(test->operands[1], loop, 0);
	for (unsigned i = 0; i < test->count; i++)
		if (sweeps(test->operands[i], loop))
			return true;
	return false;
}

/* The outermost loop of the region around a block, or null. */
static const struct ir_loop *
loop_within(const struct region *r, const struct ir_block *block)
{
	const struct ir_loop *found = NULL;

	for (const struct ir_loop *loop = block->loop; loop != r->fork->loop;
	    loop = loop->parent)
		found = loop;
	return found;
}

static bool
is_worth_trying(const struct region *r, const struct ir_value *user)
{
	const struct ir_loop *loop = loop_within(r, user->block);

	if (!uses_bounds(user))
		return false;
	return !loop ||
	    (!sweeps(user->operands[0], loop) &&
		!(user->op == IR_BRANCH &&
		    ir_leaves(user->block, user->block->loop)));
}

/* Whether no warp may leave the shortcut once it has run the value. */
static bool
commits(const struct region *r, const struct ir_value *value)
{
	if (value->op == IR_BRANCH)
		return schedule_diverges(value->block) &&
		    !is_worth_trying(r, value);
	return value->flags & IR_VOLATILE ||
	    (ir_class_of(value) == IR_EFFECT && value->op != IR_PREFETCH);
}

/* Those that no value which commits can come before, even on an earlier trip. */
static void
find_users(struct region *r)
{
	unsigned before_loop = 0;
	const struct ir_loop *last_loop = NULL;

	for (struct ir_value *value = r->fork->last;
	    value && has_block(r, value->block);
	    value = ir_following(r->function, value)) {
		const struct ir_loop *loop = loop_within(r, value->block);

		if (!loop || loop != last_loop)
			before_loop = r->users.count;
		last_loop = loop;
		if (commits(r, value)) {
			r->users.count = before_loop;
			return;
		}
		if (is_worth_trying(r, value))
			list_add(r->function->arena, &r->users, value);
	}
}

/* The first, which is the fork's own, costs as much either way. */
static unsigned
count_saved_tests(const struct region *r)
{
	unsigned count = 0;

	for (unsigned i = 1; i < r->users.count; i++) {
		const struct ir_value *user = r->users.items[i];

		count += loop_within(r, user->block) ? GUESSED_TRIPS : 1;
	}
	return count;
}

/* Returns how many values it has, or UINT_MAX if it cannot be copied. */
static unsigned
find_end(struct region *r)
{
	unsigned blocks = r->function->blocks.count;
	const struct ir_loop *loop = r->fork->loop;
	unsigned size = 0;

	for (r->end = r->fork->index + 1; r->end < blocks; r->end++) {
		const struct ir_block *block = ir_block_at(r->function, r->end);

		if (schedule_is_whole(r->function, block) ||
		    !has_block(r, block->dominator) ||
		    !ir_in_loop(block, loop) || (loop && block == loop->latch))
			break;
		IR_EACH_IN(value, block) {
			if (ir_class_of(value) == IR_SYNC ||
			    value->op == IR_FORGET || value->flags & IR_WALKS)
				return UINT_MAX;
			size++;
		}
	}
	/* Its values must reach the code after it through phis alone. */
	for (unsigned i = r->fork->index; i < r->end; i++) {
		const struct ir_block *block = ir_block_at(r->function, i);

		for (unsigned j = 0; j < block->succ_count; j++) {
			const struct ir_block *succ = block->succs[j];

			if (!has_block(r, succ) &&
			    succ->dominator->index > r->fork->index)
				return UINT_MAX;
		}
	}
	return size;
}

/* The test as lane 0 makes it.  Adds to *differ that another lane may not. */
static struct ir_value *
test_once(struct ir_builder *b, struct ir_value *test, struct ir_value **differ)
{
	if (test->shape.kind == IR_UNIFORM)
		return test;
	if (test->op != IR_RAMP_LT && test->op != IR_RAMP_EQ) {
		struct ir_value *copy = ir_copy(b, test);
		struct ir_builder before = ir_before(b->function, copy);

		for (unsigned i = 0; i < test->count; i++)
			copy->operands[i] =
			    test_once(&before, test->operands[i], differ);
		copy->shape.kind = IR_UNIFORM;
		return copy;
	}

	struct ir_value *start = test->operands[0], *bound = test->operands[1];
	struct ir_value *lanes = ir_resize(b,
	    ir_leaf(b, IR_LANE_COUNT, IR_I32, 0), start->type, false);
	struct ir_value *gap = ir_binary(b, IR_SUB, bound, start);

	if (test->op == IR_RAMP_EQ) {
		*differ = ir_binary(b, IR_OR, *differ,
		    ir_binary(b, IR_LT, gap, lanes));
		return ir_constant(b, IR_BOOL, false);
	}

	struct ir_value *last = ir_with(b, IR_SUB, lanes, 1);
	struct ir_value *crosses =
	    ir_binary(b, IR_LT, ir_with(b, IR_SUB, gap, 1), last);
	struct ir_value *wraps = ir_binary(b, IR_LT, ir_not(b, last), start);

	*differ =
	    ir_binary(b, IR_OR, *differ, ir_binary(b, IR_OR, crosses, wraps));
	return ir_binary(b, IR_LT, start, bound);
}

static void
guard(struct ir_function *function, struct ir_value *user,
    struct ir_block *masked)
{
	struct ir_builder b = ir_before(function, user);
	struct ir_value *differ = ir_constant(&b, IR_BOOL, false);

	user->operands[0] = test_once(&b, user->operands[0], &differ);

	struct ir_block *rest = ir_split_before(function, user);

	b.before = NULL;
	ir_unary(&b, IR_BRANCH, IR_VOID, differ)->flags |= IR_RARE;
	ir_link(function, b.block, masked);
	ir_link(function, b.block, rest);
}

static void
add_shortcut(struct region *r)
{
	struct ir_function *function = r->function;
	struct ir_builder b = {function, r->fork, NULL,
	    r->fork->last->location};
	struct ir_block *masked = ir_split_before(function, r->fork->last);
	struct list blocks = {0};

	list_add(function->arena, &blocks, masked);
	for (unsigned i = r->fork->index + 1; i < r->end; i++)
		list_add(function->arena, &blocks, ir_block_at(function, i));

	struct table copies = ir_copy_blocks(function, blocks);

	ir_insert(&b, IR_JUMP, IR_VOID, 0);
	ir_link(function, r->fork, ir_copy_of(&copies, masked));
	for (unsigned i = 0; i < r->users.count; i++)
		guard(function, ir_copy_of(&copies, r->users.items[i]), masked);
}

void
add_shortcuts(struct ir_function *function)
{
	struct list regions = {0};
	unsigned room = MAX_COPIED;

	if (function->probes || ir_takes_turns(function))
		return;
	IR_EACH_BLOCK(block, function) {
		if (!schedule_is_whole(function, block) ||
		    !uses_bounds(block->last))
			continue;

		struct region *r = ARENA_NEW(function->arena, struct region, 1);

		*r = (struct region){.function = function, .fork = block};

		unsigned size = find_end(r);

		if (size > room)
			continue;
		find_users(r);
		if (size > VALUES_PER_TEST * count_saved_tests(r))
			continue;
		room -= size;
		list_add(function->arena, &regions, r);
	}
	if (!regions.count)
		return;
	for (unsigned i = 0; i < regions.count; i++)
		add_shortcut(regions.items[i]);
	order_blocks(function);
	IR_EACH_BLOCK(block, function)
		block->parked = NULL;
	schedule_blocks(function);
}
