/*
 * Part of place_probes: the probes of all that puts threads in order, by which
 * heddle check tells a race from a handover.
 *
 *	data[i] = x;
 *	__threadfence();		fence
 *	atomicExch(&ready, 1);		signal
 *	while (!atomicAdd(&ready, 0))	signal, acquire
 *		;
 *	__syncthreads();		barrier, resume
 *	__shfl_sync(mask, x, 0);	shuffle, which also checks the mask
 *
 * Needs: that a barrier ends its block.
 */
#include "config.h"

#include "compiler/probes/probes.h"

/* How many operations after a shuffle to look through for its use. */
#define MAX_DISTANCE 64
#define MAX_DEPTH 4

static bool
signals(const struct ir_value *value)
{
	return value->space != IR_PRIVATE &&
	    (value->op == IR_ATOMIC ||
		(value->op == IR_STORE && value->flags & IR_VOLATILE));
}

static bool
acquires(const struct ir_value *value)
{
	return value->space != IR_PRIVATE && value->uses &&
	    (value->op == IR_ATOMIC ||
		(value->op == IR_LOAD && value->flags & IR_VOLATILE));
}

/* Whether it is the read with which grid.sync() waits for the other blocks. */
static bool
polls_grid(const struct ir_function *function, const struct ir_value *value)
{
	const struct ir_loop *loop = value->block->loop;

	return function->grid_barrier.size && value->op == IR_LOAD &&
	    value->site &&
	    value->site->word ==
	    word_of_parameter(function->grid_barrier.offset) &&
	    loop && loop->header == value->block &&
	    ir_leaves(value->block, loop);
}

static void
probe_handovers(struct ir_function *function)
{
	static const enum site_kind fences[] = {
	    [IR_FENCE_BLOCK] = SITE_BLOCK_FENCE,
	    [IR_FENCE_DEVICE] = SITE_FENCE,
	    [IR_FENCE_PHASE] = SITE_PHASE,
	};
	bool any = false;

	IR_EACH_VALUE(value, function)
		any |= acquires(value);
	IR_EACH_VALUE(value, function) {
		if (value->op == IR_FENCE)
			insert_probe(function, value, fences[value->fence],
			    NULL);
		if (any && signals(value))
			insert_probe(function, value, SITE_SIGNAL, NULL);
		if (polls_grid(function, value))
			insert_probe(function, value, SITE_GRID_WAIT, NULL);
		if (acquires(value))
			insert_probe(function, value->next, SITE_ACQUIRE, NULL);
	}
}

static bool
has_operand(const struct ir_value *user, const struct ir_value *value)
{
	for (unsigned i = 0; i < user->count; i++)
		if (user->operands[i] == value)
			return true;
	return false;
}

/*
 * Whether every lane goes on with the value.  Reading a lane that is not there
 * does no harm if a test then throws the result away.
 */
static bool
is_kept(const struct ir_value *value, unsigned depth)
{
	const struct ir_value *user = value->next;
	bool used = false;

	for (unsigned i = 0; user && i < MAX_DISTANCE; i++, user = user->next) {
		if (!has_operand(user, value))
			continue;
		if (user->op != IR_SELECT && !ir_is_comparison(user) &&
		    (!ir_is_pure(user) || depth == MAX_DEPTH ||
			is_kept(user, depth + 1)))
			return true;
		used = true;
	}
	/* Arithmetic on it that leaves the block, as a sum in a loop does. */
	return !used && depth > 0 && value->op != IR_BITCAST &&
	    !ir_has(value, IR_CONVERTS) && value->op != IR_OR;
}

static void
probe_warp_function(struct ir_function *function, struct ir_value *value)
{
	if (value->op != IR_SHUFFLE || !is_kept(value, 0)) {
		insert_probe(function, value, SITE_WARP, value->operands[0]);
		return;
	}

	struct site *site = insert_probe(function, value, SITE_SHUFFLE, NULL);
	struct ir_value *probe = value->previous;

	site->shuffle = value->shuffle;
	probe->count = 3;
	probe->operands = ARENA_NEW(function->arena, struct ir_value *, 3);
	probe->operands[0] = value->operands[0];
	probe->operands[1] = value->operands[2];
	probe->operands[2] = value->operands[3];
}

void
probe_synchronization(struct ir_function *function)
{
	insert_probe(function, ir_block_at(function, 0)->first, SITE_START,
	    NULL);
	IR_EACH_VALUE(value, function) {
		if (value->op == IR_BARRIER) {
			insert_probe(function, value, SITE_BARRIER, NULL);
			insert_probe(function,
			    ir_after_phis(value->block->succs[0]), SITE_RESUME,
			    NULL);
		} else if (value->op == IR_SYNC_WARP) {
			/* A lane may arrive, and leave, before the others. */
			insert_probe(function, value, SITE_SYNC_WARP, NULL);
			insert_probe(function, value->next, SITE_SYNC_WARP,
			    NULL);
		}
		if (value->op == IR_SHUFFLE || value->op == IR_BALLOT ||
		    value->op == IR_SYNC_WARP)
			probe_warp_function(function, value);
	}
	probe_handovers(function);
}
