/*
 * Print the warp form one lane at a time.  Each thread is a coroutine that
 * pauses wherever it may depend on another, and cl/lanes.cl chooses the next.
 * This needs nothing beyond OpenCL C 1.2 and keeps all of CUDA's guarantees of
 * progress, so it runs whatever the faster variants cannot.
 *
 * Needs: objects placed, and waits found.
 */
#include "config.h"

#include "compiler/emit/emit.h"

static bool
is_lock_step(const struct ir_value *value)
{
	return value->op == IR_ACTIVE_MASK ||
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

/* The arguments of the pause before a value, or null if there is none. */
static const char *
pause_before(const struct ir_function *function, const struct ir_value *value)
{
	const struct ir_loop *loop = value->block->loop;

	switch (value->op) {
	case IR_BARRIER:
		return value->count ? "HD_AT_BARRIER, 0, $0, 0"
				    : "HD_AT_BARRIER, 0, 0, 0";
	case IR_SHUFFLE:
		return "HD_AT_SHUFFLE, $0, $1, HD_SOURCE_$C(LANE, $2, $3)";
	case IR_BALLOT:
		return "HD_AT_BALLOT, $0, $1, 0";
	case IR_SYNC_WARP:
		return "HD_AT_SYNC, $0, 0, 0";
	case IR_YIELD:
		return "yields ? HD_POLLING : HD_READY, 0, 0, 0";
	case IR_JUMP:
		if (!loop || loop->latch != value->block ||
		    (value->previous && value->previous->op == IR_YIELD) ||
		    !pauses_at_latch(function, loop))
			return NULL;
		return "HD_READY, 0, 0, 0";
	default:
		if (value->op == IR_ACTIVE_MASK)
			return "HD_AT_ACTIVE_MASK, 0, 0, 0";
		return is_lock_step(value) ? "HD_READY, 0, 0, 0" : NULL;
	}
}

static void
note_use(const struct emitter *e, struct ir_value *value)
{
	if (value->block && e->stretches[value->id] != e->stretch)
		value->flags |= IR_SAVED;
}

/* Save what is used outside its stretch. */
static void
save_across_stretches(struct emitter *e)
{
	IR_EACH_BLOCK(block, e->function) {
		e->stretch++;
		IR_EACH_IN(value, block) {
			e->stretch += pause_before(e->function, value) != NULL;
			for (unsigned i = 0;
			    value->op != IR_PHI && i < value->count; i++)
				note_use(e, value->operands[i]);
			e->stretches[value->id] = e->stretch;
		}
		for (unsigned i = 0; i < block->succ_count; i++)
			IR_EACH_PHI(phi, block->succs[i])
				note_use(e,
				    phi->operands[ir_pred_index(phi->block,
					block)]);
	}
}

static void
emit_block(struct emitter *e, const struct ir_block *block, unsigned *pauses)
{
	emit_label(e, 'b', block->index);
	IR_EACH_IN(value, block) {
		const char *pause = pause_before(e->function, value);

		if (value->op == IR_YIELD) {
			emit(e, "\tyields = HD_YIELDS(");
			emit_yield_arguments(e, value);
			emit(e, ", %u);\n", value->location.line);
		}
		if (pause) {
			emit(e, "\thd_pause(&s->lane, %u, ", ++*pauses);
			emit_template(e, value, pause, false);
			emit(e, ");\n\tcontinue;\n");
			emit_label(e, 'r', *pauses);
		}
		if (value->op == IR_YIELD)
			continue;
		if (ir_class_of(value) < IR_SYNC) {
			emit_scalar(e, value);
		} else if (value->type != IR_VOID) {
			emit_begin(e, value);
			emit(e, "s->lane.result");
			emit_end(e, value);
		}
	}
	if (block->loop && block->loop->latch == block)
		emit(e, "\tHD_KEEP_ROLLED();\n");
	if (block->succ_count)
		emit_scalar_branch(e, block);
	else
		emit(e, "\ts->lane.status = HD_EXITED;\n\tcontinue;\n");
}

void
emit_lanes_kernel(struct emitter *e)
{
	unsigned pauses = 0;

	IR_EACH_VALUE(value, e->function)
		pauses += pause_before(e->function, value) != NULL;
	if (pauses)
		save_across_stretches(e);

	emit_lane_state(e);
	emit(e, "HD_KERNEL void\n%s(HD_KERNEL_PARAMETERS)\n{\n", e->entry);
	emit(e, "\tHD_BEGIN_WORKER();\n\tHD_EACH_BLOCK %s {\n",
	    pauses ? "HD_EACH_TURN" : "HD_EACH_THREAD");
	emit(e, "\tHD_BEGIN_TURN(%s);\n", pauses ? "turns.thread" : "0");
	emit_phi_variables(e, "\t");
	emit(e, "\tswitch (%s) {\n", pauses ? "s->lane.resume" : "0");
	for (unsigned i = 1; i <= pauses; i++)
		emit(e, "\tcase %u: goto r%u;\n", i, i);
	emit(e, "\t}\n");
	pauses = 0;
	IR_EACH_BLOCK(block, e->function)
		emit_block(e, block, &pauses);
	emit(e, "\t}\n}\n");
}
