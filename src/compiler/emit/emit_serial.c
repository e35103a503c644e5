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
 * In a kernel that is cut into parts, the body of that loop calls one part after
 * another.  Each has a switch of its own, on the entry at which the thread goes on.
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

/* 0 is the start, and the numbers rise in the order of the code. */
static unsigned
resume_of(const struct emitter *e, const struct ir_value *value)
{
	return 1 +
	    (e->function->part_size ? emit_entry_before(value)
				    : value->pause->number);
}

static void
emit_end_of_turn(struct emitter *e)
{
	emit(e,
	    e->function->part_size ? "\treturn HD_TURN_ENDS;\n"
				   : "\tcontinue;\n");
}

static void
emit_pause(struct emitter *e, const struct ir_value *value)
{
	if (value->op == IR_MATRIX)
		emit_offer(e, value);
	emit(e, "\thd_pause(&s->lane, %u, ", resume_of(e, value));
	emit_template(e, value, pause_template(value), false);
	emit(e, ");\n");
	emit_end_of_turn(e);
	emit_label(e, 'r', resume_of(e, value));
}

static void
emit_block_end(struct emitter *e, const struct ir_block *block)
{
	if (block->loop && block->loop->latch == block)
		emit(e, "\tHD_KEEP_ROLLED();\n");
	if (block->succ_count) {
		emit_scalar_branch(e, block);
		return;
	}
	emit(e, "\ts->lane.status = HD_EXITED;\n");
	emit_end_of_turn(e);
}

static void
emit_statement(struct emitter *e, const struct ir_value *value)
{
	if (!value->previous) {
		emit_label(e, 'b', value->block->index);
		emit_trip(e, value->block);
	}
	if (value->op == IR_YIELD) {
		emit(e, "\tyields = HD_YIELDS(");
		emit_yield_arguments(e, value);
		emit(e, ", %u);\n", value->location.line);
	}
	if (value->pause)
		emit_pause(e, value);
	if (value->op == IR_YIELD)
		return;
	if (!value->next) {
		emit_block_end(e, value->block);
	} else if (ir_class_of(value) != IR_SYNC || value->op == IR_MATRIX) {
		emit_scalar(e, value);
	} else if (value->type != IR_VOID) {
		emit_begin(e, value);
		emit(e, "s->lane.result");
		emit_end(e, value);
	}
}

#define EACH_IN_PART(value, function, first) \
	for (const struct ir_value *value = first; value && \
	    ir_part_of(function, value) == ir_part_of(function, first); \
	    value = ir_following(function, value))

/* Returns the first value of the next part, or null. */
static const struct ir_value *
emit_code(struct emitter *e, const struct ir_value *first, const char *entry)
{
	const struct ir_value *last = first;

	EACH_IN_PART(value, e->function, first)
		if (!value->previous)
			emit_phis_of(e, value->block, "\t");
	emit(e, "\tswitch (%s) {\n", entry);
	EACH_IN_PART(value, e->function, first) {
		if (!value->previous && value->block->suspended)
			emit(e, "\tcase %u: goto b%u;\n",
			    emit_entry_before(value), value->block->index);
		if (value->pause)
			emit(e, "\tcase %u: goto r%u;\n", resume_of(e, value),
			    resume_of(e, value));
	}
	emit(e, "\t}\n");
	EACH_IN_PART(value, e->function, first)
		emit_statement(e, last = value);
	return ir_following(e->function, last);
}

/* Returns how many there are. */
static unsigned
emit_parts(struct emitter *e)
{
	/* The kernel's variables, and the parameters of HD_PART that lead to them. */
	static const char *const borrowed[][2] = {{"args", "args_at"},
	    {"cx", "cx_at"}, {"turns", "turns_at"}, {"worker", "blocks_at"},
	    {"residents", "blocks_at"}};
	const struct ir_value *next = ir_block_at(e->function, 0)->first;
	unsigned count = 0;

	for (size_t i = 0; i < COUNT_OF(borrowed); i++)
		emit(e, "#define %s (*%s)\n", borrowed[i][0], borrowed[i][1]);
	while (next) {
		e->stretch++;
		emit(e, "\nHD_PART(%u)\n{\n\tbool yields;\n", count++);
		next = emit_code(e, next, "entry");
		if (next && next->previous)
			emit(e, "\treturn %u;\n", emit_entry_before(next));
		emit(e, "}\n");
	}
	for (size_t i = 0; i < COUNT_OF(borrowed); i++)
		emit(e, "#undef %s\n", borrowed[i][0]);
	emit(e, "\n");
	return count;
}

static void
emit_calls(struct emitter *e, unsigned parts, const char *entry)
{
	emit(e, "\tfor (uint entry = %s; entry != HD_TURN_ENDS;)\n", entry);
	emit(e, "\tswitch (entry / %u) {\n", 2 * e->function->part_size);
	for (unsigned i = 0; i < parts; i++)
		emit(e, "\tcase %u: entry = HD_CALL_PART(%u); break;\n", i, i);
	emit(e, "\t}\n");
}

void
emit_serial_kernel(struct emitter *e)
{
	bool pauses = e->function->pauses.count;
	const char *entry = pauses ? "s->lane.resume" : "0";

	emit_serial_state(e);

	unsigned parts = e->function->part_size ? emit_parts(e) : 0;

	emit(e, "HD_KERNEL void\n%s(HD_KERNEL_PARAMETERS)\n{\n",
	    e->function->name);
	emit(e, "\tHD_BEGIN_WORKER();\n\tHD_EACH_BLOCK %s {\n",
	    pauses ? "HD_EACH_TURN" : "HD_EACH_THREAD");
	emit(e, "\tHD_BEGIN_TURN(%s);\n", pauses ? "turns.thread" : "0");
	if (parts)
		emit_calls(e, parts, entry);
	else
		emit_code(e, ir_block_at(e->function, 0)->first, entry);
	emit(e, "\t}\n}\n");
}
