/*
 * Have a block's warps take turns at the trips of a loop that strides through the
 * grid.  Between them they then write long runs of memory, where one warp alone
 * would jump a whole grid after each 32 elements.
 *
 * Before:	for (i = first; i < n; i += stride) y[i] += x[i];
 * After:	for (i = first; i < n; i += stride) { y[i] += x[i]; give_way; }
 *
 * Needs:      the pauses, and ramps lowered.
 * Guarantees: each IR_GIVE_WAY is a pause, in a kernel that has no other kind.
 */
#include "config.h"

#include "compiler/passes/passes.h"

/* Of a loop within, beyond which a trip is more work than memory. */
#define MAX_TRIPS 8

/* A loop that steps by one warp is a run by itself. */
static bool
takes_long_steps(const struct ir_loop *loop)
{
	int64_t step;

	IR_EACH_PHI(phi, loop->header) {
		const struct ir_value *next =
		    phi->operands[ir_pred_index(loop->header, loop->latch)];

		if (ir_has(next, IR_ADDS) && next->shape.kind == IR_UNIFORM &&
		    !(ir_is_constant(next->operands[1], &step) &&
			step <= WARP_SIZE))
			return true;
	}
	return false;
}

static bool
strides_through_memory(const struct ir_function *function,
    const struct ir_loop *loop)
{
	bool stores = false, is_bounded = false;

	for (unsigned i = loop->header->index; i < loop->latch->index; i++) {
		const struct ir_block *block = ir_block_at(function, i);

		if (block->loop && block->loop != loop &&
		    block->loop->header == block &&
		    !is_short_loop(function, block->loop, MAX_TRIPS))
			return false;
		is_bounded |= ir_leaves(block, loop) &&
		    schedule_diverges(block) &&
		    is_bounds_test(block->last->operands[0], 0);
		IR_EACH_IN(value, block)
			stores |= value->op == IR_STORE_RAMP &&
			    value->space == IR_GLOBAL;
	}
	return stores && is_bounded && takes_long_steps(loop);
}

void
interleave_strides(struct ir_function *function)
{
	/* Calls print in the order of the warps, and a walk is one warp's. */
	if (function->grouping != IR_GROUP_FULL_WARPS || function->probes ||
	    function->pauses.count || function->private_size ||
	    ir_find(function, IR_CALL) || ir_find(function, IR_FORGET))
		return;
	IR_EACH_BLOCK(block, function) {
		const struct ir_loop *loop = block->loop;
		struct ir_builder b = ir_before(function, block->last);

		if (loop && block == loop->latch && !loop->parent &&
		    strides_through_memory(function, loop))
			add_pause(function,
			    ir_insert(&b, IR_GIVE_WAY, IR_VOID, 0));
	}
}
