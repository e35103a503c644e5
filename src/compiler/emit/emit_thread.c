/*
 * Print the thread form: a CUDA thread is a work-item.
 *
 * Most GPUs do not let the threads of a warp wait for each other, and OpenCL
 * wants every work-item at the same barrier.  Where that matters the kernel is
 * printed as a machine: a loop with one barrier, which a thread visits whenever
 * it pauses.  cl/machine.cl has the rules.
 *
 * A jump into the middle of a loop would make the flow irreducible, which OpenCL
 * lets a driver refuse.  So a thread that resumes there goes in by the header,
 * where a switch passes it on.
 *
 * Folded, a work-item runs several threads in turn, as cl/fold.cl says.  Each has
 * a state, which a pause fills before it stops and reads back when it resumes.
 *
 * Needs: generic pointers lowered, objects placed and pauses listed.
 */
#include "config.h"

#include <inttypes.h>

#include "compiler/emit/emit.h"

static void
emit_barrier(struct emitter *e, const struct ir_value *barrier)
{
	emit_begin(e, barrier);
	emit_template(e, barrier,
	    barrier->count ? "HD_BARRIER_COUNT($0)" : "HD_BARRIER()", false);
	emit_end(e, barrier);
}

static void
emit_kept(struct emitter *e, const struct ir_pause *pause, bool saves)
{
	for (unsigned i = 0; e->folded && i < pause->kept.count; i++) {
		const struct ir_value *value = pause->kept.items[i];

		if (saves)
			emit(e, "\tHD_KEPT(%u) = v%u;\n", value->kept_in,
			    value->id);
		else
			emit(e, "\tv%u = HD_KEPT(%u);\n", value->id,
			    value->kept_in);
	}
}

/* In the machine, a loop with a barrier on every trip is a loop no more. */
static bool
still_loops(const struct ir_function *function, const struct ir_loop *loop)
{
	for (unsigned i = loop->header->index; i <= loop->latch->index; i++) {
		const struct ir_block *block = ir_block_at(function, i);

		if (ir_barrier_of(block) && ir_dominates(block, loop->latch))
			return false;
	}
	return true;
}

/* The next loop to enter on the way to a pause, from one or from outside all. */
static const struct ir_loop *
next_loop(const struct ir_function *function, const struct ir_pause *pause,
    const struct ir_loop *from)
{
	const struct ir_loop *next = NULL;

	for (const struct ir_loop *loop = pause->at->block->loop; loop != from;
	    loop = loop->parent)
		if (still_loops(function, loop))
			next = loop;
	return next;
}

/* The cases of a switch that leads to the pauses in a loop, or to all. */
static void
emit_ways_in(struct emitter *e, const struct ir_loop *from)
{
	for (unsigned i = 0; i < e->function->pauses.count; i++) {
		const struct ir_pause *pause = e->function->pauses.items[i];

		if (from && !ir_in_loop(pause->at->block, from))
			continue;

		const struct ir_loop *next =
		    next_loop(e->function, pause, from);

		emit(e, "\tcase %u: goto %c%u;\n", i + 1, next ? 'b' : 'r',
		    next ? next->header->index : i + 1);
	}
}

static void
emit_meeting(struct emitter *e, const struct ir_value *value, unsigned resume)
{
	const char *brought = "$0, $1, HD_SOURCE_$C(LANE, $2, $3))\n";

	if (value->op == IR_BALLOT)
		brought = "$0, $1, HD_FOR_BALLOT)\n";
	else if (value->op == IR_SYNC_WARP)
		brought = "$0, 0, HD_FOR_SYNC)\n";
	emit(e, "\tHD_AWAIT_LANES(%u, ", resume);
	emit_template(e, value, brought, false);
	emit_begin(e, value);
	emit(e,
	    value->type == IR_VOID
		? "if (machine.met) machine.met = false; else "
		: "HD_UNLESS_MET ");
	emit_scalar_expression(e, value);
	emit_end(e, value);
}

/* In the machine, rN resumes after pause N. */
static void
emit_pause(struct emitter *e, const struct ir_value *value)
{
	unsigned resume = value->pause->number + 1;

	emit_kept(e, value->pause, true);
	if (value->op == IR_YIELD) {
		emit(e, "\tif (HD_YIELDS(");
		emit_yield_arguments(e, value);
		emit(e, "))\n\t\tHD_STOP(HD_POLLING, %u, false);\n", resume);
	} else if (value->op == IR_BARRIER) {
		emit(e, "\tHD_STOP(HD_AT_BARRIER, %u, ", resume);
		emit_template(e, value, value->count ? "$0);\n" : "false);\n",
		    false);
	}
	emit_label(e, 'r', resume);
	if (next_loop(e->function, value->pause, NULL))
		emit(e, "\tmachine.bound_for = 0;\n");
	emit_kept(e, value->pause, false);
	if (value->op == IR_BARRIER && value->count) {
		emit_begin(e, value);
		emit(e, "HD_VOTES");
		emit_end(e, value);
	} else if (value->op != IR_BARRIER && value->op != IR_YIELD) {
		emit_meeting(e, value, resume);
	}
}

static void
emit_statement(struct emitter *e, const struct ir_value *value)
{
	if (e->machine && value->pause)
		emit_pause(e, value);
	else if (value->op == IR_BARRIER)
		emit_barrier(e, value);
	else if (value->op == IR_YIELD)
		emit_template(e, value, "\tHD_RETURN_AFTER_FAULT($0);\n",
		    false);
	else
		emit_scalar(e, value);
}

static void
emit_dispatch(struct emitter *e)
{
	emit(e,
	    "\tHD_BEGIN_MACHINE();\n%s\tHD_MEET();\n\tswitch (HD_RESUME) {\n",
	    e->folded ? "\tHD_BEGIN_FOLDS();\ndispatch:\n\tHD_BEGIN_TURN();\n"
		      : "dispatch:\n");
	emit_ways_in(e, NULL);
	emit(e, "\tcase 0: break;\n\tdefault: goto arrive;\n\t}\n");
}

static void
emit_state(struct emitter *e)
{
	emit(e, "typedef struct {\n\tuint place;\n\thd_meeting meeting;\n");
	for (unsigned i = 0; i < e->function->registers.count; i++) {
		emit(e, "\t");
		emit_variable_type(e, e->function->registers.items[i]);
		emit(e, "kept%u;\n", i + 1);
	}
	emit(e, "} hd_state;\n\n");
}

static void
emit_arrays(struct emitter *e)
{
	for (unsigned i = 0; i < e->function->objects.count; i++) {
		const struct ir_object *object = e->function->objects.items[i];

		if (object->used && object->kind == IR_OBJECT_PRIVATE &&
		    !object->in_frame)
			emit(e,
			    "\tuchar a%u%s[%" PRIu64
			    "] __attribute__((aligned(%u)));\n",
			    object->id, e->folded ? "[HD_COPIES]" : "",
			    round_up(object->size, object->alignment),
			    object->alignment);
	}
}

static void
emit_parameters_copy(struct emitter *e)
{
	for (unsigned i = 0; i < e->function->objects.count; i++) {
		const struct ir_object *object = e->function->objects.items[i];

		if (object->used && object->kind == IR_OBJECT_PARAMETERS &&
		    object->in_frame)
			emit(e, "\tHD_COPY_PARAMETERS(FRAME(%" PRIu64 "));\n",
			    object->offset);
	}
}

static void
emit_block(struct emitter *e, const struct ir_block *block)
{
	const struct ir_loop *loop = block->loop;

	emit_label(e, 'b', block->index);
	if (e->machine && loop && loop->header == block &&
	    still_loops(e->function, loop)) {
		emit(e, "\tHD_JOIN();\n\tswitch (machine.bound_for) {\n");
		emit_ways_in(e, loop);
		emit(e, "\t}\n");
	}
	IR_EACH_IN(value, block)
		if (value != block->last)
			emit_statement(e, value);
	if (block->succ_count)
		emit_scalar_branch(e, block);
	else if (e->machine)
		emit(e, "\tHD_STOP(HD_EXITED, 0, false);\n");
	else
		emit(e, e->folded ? "\tcontinue;\n" : "\treturn;\n");
}

void
emit_thread_kernel(struct emitter *e)
{
	if (e->folded && e->machine)
		emit_state(e);
	emit(e, "HD_KERNEL void\n%s(HD_KERNEL_PARAMETERS)\n{\n",
	    e->function->name);
	emit(e, "\tHD_BEGIN_THREAD();\n");
	emit_arrays(e);
	emit_phi_variables(e, "\t");
	if (e->machine)
		emit_dispatch(e);
	else if (e->folded)
		emit(e, "\tHD_EACH_THREAD {\n");
	emit_parameters_copy(e);
	IR_EACH_BLOCK(block, e->function)
		emit_block(e, block);
	if (e->machine)
		emit(e, "arrive:\n%s\tif (HD_ARRIVE())\n\t\tgoto dispatch;\n",
		    e->folded ? "\tHD_NEXT_TURN();\n" : "");
	else if (e->folded)
		emit(e, "\t}\n");
	emit(e, "}\n");
}
