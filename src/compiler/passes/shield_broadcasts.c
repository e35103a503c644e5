/*
 * Add the barrier that programs often leave out after a block's reduction.
 *
 *	__syncthreads();
 *	most = partial[0];		a broadcast: every warp reads this word
 *	...
 *	partial[t] = sum;		needs a barrier before it
 *
 * That is a race, but a GPU's warps leave a barrier together, and all have read
 * the word long before one writes it.  Here the first warp would go all the way
 * before the second began.  One more barrier only chooses among the orders that
 * threads may run in, so it changes no right program.
 *
 * A path from a barrier gets at most one, and never in a loop that has none.
 * heddle check sees the kernel without them, and reports the race.
 *
 * Needs:      ordered blocks, address spaces, yields, and objects placed.
 * Guarantees: the blocks stay in order.  Shapes must be found again.
 */
#include "config.h"

#include "compiler/passes/passes.h"

#define MAX_DEPTH 8
/* Each takes a walk over the kernel. */
#define MAX_ADDED 64

/*
 * A state is the set of shared objects that were broadcast since the last barrier.
 * Some share a bit.  The last bit says that the barrier was the program's own.
 */
#define DYNAMIC_BIT 62
#define WATCHING ((uint64_t)1 << 63)

struct shielder {
	struct ir_function *function;
	uint64_t *states; /* as each block starts */
	struct table added;
};

static uint64_t
objects_of(const struct ir_value *access)
{
	const struct ir_value *root = ir_root_of(access->operands[0]);

	if (!root->object || ir_is_shared_start(root->object))
		return ~WATCHING;
	return (uint64_t)1 << (root->object->kind == IR_OBJECT_DYNAMIC_SHARED
		       ? DYNAMIC_BIT
		       : root->object->id % DYNAMIC_BIT);
}

/* Whether it depends on no more of a thread's index than the lane's number. */
static bool
is_alike_in_all_warps(const struct ir_value *value, unsigned depth)
{
	int64_t mask;

	if (value->shape.kind == IR_UNIFORM || value->op == IR_LANE)
		return true;
	if (depth == MAX_DEPTH || ir_class_of(value) != IR_PURE ||
	    value->op == IR_PHI)
		return false;
	if (value->op == IR_AND && ir_is_constant(value->operands[1], &mask) &&
	    mask > 0 && mask / (mask & -mask) == WARP_SIZE - 1)
		return true;
	for (unsigned i = 0; i < value->count; i++)
		if (!is_alike_in_all_warps(value->operands[i], depth + 1))
			return false;
	return true;
}

/* The state just before `end`, or at the end of the block if that is null. */
static uint64_t
state_before(const struct shielder *s, const struct ir_block *block,
    const struct ir_value *end)
{
	uint64_t state = s->states[block->index];

	for (const struct ir_value *at = block->first; at != end; at = at->next)
		if (at->op == IR_BARRIER)
			state = table_get(&s->added, at) ? 0 : WATCHING;
		else if (state && at->op == IR_LOAD && at->space == IR_SHARED &&
		    is_alike_in_all_warps(at->operands[0], 0))
			state |= objects_of(at);
	return state;
}

static void
find_states(struct shielder *s)
{
	memset(s->states, 0, s->function->blocks.count * sizeof *s->states);
	for (bool changed = true; changed;) {
		changed = false;
		IR_EACH_BLOCK(block, s->function) {
			uint64_t state = state_before(s, block, NULL);

			for (unsigned i = 0; i < block->succ_count; i++) {
				uint64_t *next =
				    &s->states[block->succs[i]->index];

				changed |= (state & ~*next) != 0;
				*next |= state;
			}
		}
	}
}

static bool
may_have_barrier(const struct ir_function *function,
    const struct ir_block *block)
{
	const struct ir_loop *loop = block->loop;

	if (!schedule_is_whole(function, block))
		return false;
	if (!loop)
		return true;
	for (unsigned i = loop->header->index; i < loop->latch->index; i++)
		if (ir_barrier_of(ir_block_at(function, i)))
			return true;
	return false;
}

/* The last place before the store that all threads come to, or null. */
static struct ir_value *
place_before(const struct ir_function *function, struct ir_value *store)
{
	struct ir_value *place = store;

	while (place && !may_have_barrier(function, place->block))
		place = place->block->dominator ? place->block->dominator->last
						: NULL;
	return place;
}

/* Ends the block at a barrier.  The rest of it comes next in the order. */
static void
split_at(struct ir_function *function, struct ir_value *barrier)
{
	struct ir_block *block = barrier->block;
	struct ir_block *rest = ir_split_before(function, barrier->next);
	struct ir_builder b = {function, block, NULL, barrier->location};

	ir_link(function, block, rest);
	ir_insert(&b, IR_JUMP, IR_VOID, 0);
	for (unsigned i = rest->index; i > block->index + 1; i--) {
		struct ir_block *later = ir_block_at(function, i - 1);

		if (later->dominator == block)
			later->dominator = rest;
		function->blocks.items[later->index = i] = later;
	}
	function->blocks.items[rest->index = block->index + 1] = rest;
	rest->dominator = block;
	rest->loop = block->loop;
}

void
shield_broadcasts(struct ir_function *function)
{
	struct shielder s = {function,
	    ARENA_NEW(function->arena, uint64_t, function->blocks.count), {0}};
	struct list barriers = {0};

	/* A thread that waits might wait for one that the barrier holds. */
	if (function->probes || function->waits ||
	    !ir_find(function, IR_BARRIER))
		return;
	analyze_common_shapes(function);
	if (!schedule_barriers_are_whole(function))
		return;
	find_states(&s);
	IR_EACH_VALUE(store, function) {
		if (barriers.count == MAX_ADDED)
			break;
		if ((store->op != IR_STORE && store->op != IR_ATOMIC) ||
		    store->space != IR_SHARED ||
		    !(state_before(&s, store->block, store) &
			objects_of(store)))
			continue;

		struct ir_value *place = place_before(function, store);

		if (!place ||
		    !(state_before(&s, place->block, place) &
			objects_of(store)))
			continue;

		struct ir_builder b = ir_before(function, place);
		struct ir_value *barrier =
		    ir_insert(&b, IR_BARRIER, IR_VOID, 0);

		table_put(function->arena, &s.added, barrier, barrier);
		list_add(function->arena, &barriers, barrier);
		find_states(&s);
	}
	for (unsigned i = 0; i < barriers.count; i++)
		split_at(function, barriers.items[i]);
}
