/*
 * List the pauses of the serial style, in which threads run one at a time.  A
 * thread stops before all that may depend on another: barriers, warp functions
 * and yields.  It also stops before a printf or a volatile access, so that the
 * lanes of a warp take each one together, as a table or an old reduction expects:
 *
 *	v[t] += v[t + 16];	pause, load, pause, load, pause, store
 *
 * Needs:      ordered blocks, address spaces and yields.
 * Guarantees: each pause is before the value that has it.
 */
#include "config.h"

#include "compiler/passes/passes.h"

static bool
is_lock_step(const struct ir_value *value)
{
	return value->op == IR_ACTIVE_MASK ||
	    ir_is_call(value, IR_CALL_PRINTF) ||
	    (value->flags & IR_VOLATILE && value->space != IR_PRIVATE);
}

/* Lanes that must stay in step wait for each other before the next trip. */
static bool
pauses_at_latch(const struct ir_function *function, const struct ir_loop *loop)
{
	for (unsigned i = loop->header->index; i < loop->latch->index; i++)
		IR_EACH_IN(value, ir_block_at(function, i))
			if (is_lock_step(value))
				return true;
	return false;
}

static bool
pauses_before(const struct ir_function *function, const struct ir_value *value)
{
	const struct ir_loop *loop = value->block->loop;

	if (value->op != IR_JUMP)
		return ir_class_of(value) == IR_SYNC || value->op == IR_YIELD ||
		    is_lock_step(value);
	/* A latch that yields has its pause already. */
	return loop && loop->latch == value->block &&
	    !(value->previous && value->previous->op == IR_YIELD) &&
	    pauses_at_latch(function, loop);
}

void
place_serial_pauses(struct ir_function *function)
{
	IR_EACH_VALUE(value, function)
		if (pauses_before(function, value))
			add_pause(function, value);
}
