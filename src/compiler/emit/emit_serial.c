/*
 * Print the serial style, which runs one thread at a time.  Each thread is a
 * coroutine that pauses wherever it may depend on another, and cl/serial.cl
 * chooses the next.  This needs nothing beyond OpenCL C 1.2 and keeps all of
 * CUDA's guarantees of progress, so it runs whatever the faster variants
 * cannot.
 *
 *	a();			for each turn {
 *	__syncthreads();		switch (resume) { case 1: goto r1; }
 *	b();				a(); hd_pause(1, AT_BARRIER); continue;
 *				r1:	b(); status = EXITED;
 *				}
 *
 * Needs: objects placed, and what crosses pauses marked.
 */
#include "config.h"

#include "compiler/emit/emit.h"

/* The status, mask, value and source that hd_pause() in cl/turns.cl takes. */
static const char *
pause_template(const struct ir_value *value)
{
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
	case IR_MATRIX:
		return "HD_AT_SYNC, ~0u, 0, 0";
	case IR_ACTIVE_MASK:
		return "HD_AT_ACTIVE_MASK, 0, 0, 0";
	case IR_YIELD:
		return "yields ? HD_POLLING : HD_READY, 0, 0, 0";
	default:
		return "HD_READY, 0, 0, 0";
	}
}

/* rN resumes after the Nth pause, since 0 is the start. */
static void
emit_pause(struct emitter *e, const struct ir_value *value)
{
	unsigned resume = value->pause->number + 1;

	if (value->op == IR_MATRIX)
		emit_offer(e, value);
	emit(e, "\thd_pause(&s->lane, %u, ", resume);
	emit_template(e, value, pause_template(value), false);
	emit(e, ");\n\tcontinue;\n");
	emit_label(e, 'r', resume);
}

static void
emit_block(struct emitter *e, const struct ir_block *block)
{
	emit_label(e, 'b', block->index);
	emit_trip(e, block);
	IR_EACH_IN(value, block) {
		if (value->op == IR_YIELD) {
			emit(e, "\tyields = HD_YIELDS(");
			emit_yield_arguments(e, value);
			emit(e, ", %u);\n", value->location.line);
		}
		if (value->pause)
			emit_pause(e, value);
		if (value->op == IR_YIELD || value == block->last)
			continue;
		if (ir_class_of(value) != IR_SYNC || value->op == IR_MATRIX) {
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
emit_serial_kernel(struct emitter *e)
{
	unsigned pauses = e->function->pauses.count;

	emit_serial_state(e);
	emit(e, "HD_KERNEL void\n%s(HD_KERNEL_PARAMETERS)\n{\n",
	    e->function->name);
	emit(e, "\tHD_BEGIN_WORKER();\n\tHD_EACH_BLOCK %s {\n",
	    pauses ? "HD_EACH_TURN" : "HD_EACH_THREAD");
	emit(e, "\tHD_BEGIN_TURN(%s);\n", pauses ? "turns.thread" : "0");
	emit_phi_variables(e, "\t");
	emit(e, "\tswitch (%s) {\n", pauses ? "s->lane.resume" : "0");
	for (unsigned i = 1; i <= pauses; i++)
		emit(e, "\tcase %u: goto r%u;\n", i, i);
	emit(e, "\t}\n");
	IR_EACH_BLOCK(block, e->function)
		emit_block(e, block);
	emit(e, "\t}\n}\n");
}
