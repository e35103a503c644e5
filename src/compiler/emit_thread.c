/*
 * Print the thread form: a CUDA thread is a work-item.
 *
 * OpenCL wants every work-item at the same barrier.  As a machine, the kernel
 * has only one: a thread notes where to resume and goes there, and so does a
 * thread that has returned, until all have.
 *
 * Needs: generic pointers lowered and objects placed.
 */
#include "config.h"

#include <inttypes.h>

#include "compiler/emit.h"

static void
emit_barrier(struct emitter *e, const struct ir_value *barrier)
{
	if (e->machine) {
		emit(e, "\tresume = %u;\n", barrier->block->index + 1);
		emit_template(e, barrier,
		    barrier->count ? "\tvote = $0;\n" : "\tvote = false;\n",
		    false);
		emit(e, "\tgoto arrive;\n");
		emit_label(e, 'r', barrier->block->index + 1);
		if (!barrier->count)
			return;
	}
	emit_begin(e, barrier);
	if (e->machine)
		emit(e, "HD_VOTES(tally)");
	else
		emit_template(e, barrier,
		    barrier->count ? "HD_BARRIER_COUNT($0)" : "HD_BARRIER()",
		    false);
	emit_end(e, barrier);
}

static void
emit_machine(struct emitter *e)
{
	emit(e, "arrive:\n\ttally = HD_ARRIVE(resume != 0, vote);\n");
	emit(e, "\tif (!tally)\n\t\treturn;\n\tswitch (resume) {\n");
	IR_EACH_VALUE(value, e->function)
		if (value->op == IR_BARRIER)
			emit(e, "\tcase %u: goto r%u;\n",
			    value->block->index + 1, value->block->index + 1);
	emit(e, "\t}\n\tgoto arrive;\n");
}

static void
emit_objects(struct emitter *e)
{
	for (unsigned i = 0; i < e->function->objects.count; i++) {
		const struct ir_object *object = e->function->objects.items[i];

		if (!object->used)
			continue;
		if (object->kind == IR_OBJECT_PARAMETERS && object->in_frame)
			emit(e, "\tHD_COPY_PARAMETERS(FRAME(%" PRIu64 "));\n",
			    object->offset);
		if (object->kind == IR_OBJECT_PRIVATE && !object->in_frame)
			emit(e,
			    "\tuchar a%u[%" PRIu64
			    "] __attribute__((aligned(%u)));\n",
			    object->id, object->size, object->alignment);
	}
}

void
emit_thread_kernel(struct emitter *e)
{
	emit(e, "HD_KERNEL void\n%s(HD_KERNEL_PARAMETERS)\n{\n", e->entry);
	emit(e, "\tHD_BEGIN_THREAD();\n");
	emit_objects(e);
	emit_phi_variables(e, "\t");
	if (e->machine)
		emit(e,
		    "\tuint resume = 0, tally = 0;\n\tbool vote = false;\n");
	IR_EACH_BLOCK(block, e->function) {
		emit_label(e, 'b', block->index);
		IR_EACH_IN(value, block) {
			if (value->op == IR_BARRIER)
				emit_barrier(e, value);
			else if (value != block->last)
				emit_scalar(e, value);
		}
		if (block->succ_count)
			emit_scalar_branch(e, block);
		else
			emit(e,
			    e->machine ? "\tresume = 0;\n\tgoto arrive;\n"
				       : "\treturn;\n");
	}
	if (e->machine)
		emit_machine(e);
	emit(e, "}\n");
}
