/*
 * Print the warp form on vectors: the control flow that schedule.c planned,
 * inside a loop that runs each warp of a block as far as its next barrier.
 *
 * wN holds the lanes waiting at block N.  The label cN collects them, or moves
 * on if there are none; bN runs the block; rN resumes after its barrier.
 *
 * Needs: ramps lowered, and what crosses barriers marked.
 */
#include "config.h"

#include "compiler/emit.h"
#include "compiler/indices.h"
#include "compiler/passes.h"

/* The state's resume and mask, and padding for the scalars. */
#define FIXED_STATE_SIZE (8 + 16)

static const char *
home_of(const struct ir_block *block)
{
	return block->suspended ? "s->" : "";
}

/* Whether lanes come to a block together but for those at an array's edge. */
static bool
follows_bounds(const struct ir_block *block)
{
	const struct ir_block *fork = block->dominator;

	return schedule_diverges(fork) &&
	    is_bounds_test(fork->last->operands[0], 0);
}

static void
emit_phi_copy(struct emitter *e, const struct ir_value *phi,
    const struct ir_value *source, const char *lanes)
{
	const char *home = home_of(phi->block);

	emit(e, "%sp%u = ", home, phi->id);
	if (!emit_as_vector(e, phi)) {
		emit_value(e, source);
	} else if (!lanes) {
		emit_widened(e, source);
	} else {
		if (phi->type == IR_BOOL)
			emit(e, "MERGE(%s, ", lanes);
		else
			emit(e,
			    follows_bounds(phi->block)
				? "BLEND(%s, %s, "
				: "SELECT(%s, EXPAND(%s), ",
			    emit_type_name(ir_integer_type(ir_size(phi->type)),
				true, true),
			    lanes);
		emit_widened(e, source);
		emit(e, ", %sp%u)", home, phi->id);
	}
	emit(e, ";\n");
}

/* Lanes already waiting at the target keep their own values. */
static void
emit_phi_copies(struct emitter *e, const struct ir_block *from,
    const struct ir_block *to, const char *lanes, const char *indent)
{
	unsigned index = ir_pred_index(to, from);

	IR_EACH_PHI(phi, to) {
		if (phi->operands[index]->op == IR_UNDEFINED)
			continue;
		emit(e, "%s", indent);
		emit_phi_copy(e, phi, phi->operands[index],
		    schedule_waits(from, to) ? lanes : NULL);
	}
}

static void
emit_move_on(struct emitter *e, const struct ir_block *from,
    const struct ir_block *candidate, const char *indent)
{
	const struct ir_block *next = schedule_next(e->function, from);

	if (!next || (candidate && candidate->index < next->index))
		next = candidate;
	while (next && !emit_includes(e, next))
		next = schedule_next(e->function, next);
	if (next)
		emit(e, "%sgoto c%u%s;\n", indent, next->index, e->suffix);
	else
		emit(e, "%sgoto done%s;\n", indent, e->suffix);
}

static void
emit_uniform_edge(struct emitter *e, const struct ir_block *from,
    const struct ir_block *to, const char *indent)
{
	const struct ir_block *next = schedule_next(e->function, from);

	emit_phi_copies(e, from, to, "mask", indent);
	if (!next || to->index < next->index) {
		emit(e, "%sgoto b%u%s;\n", indent, to->index, e->suffix);
		return;
	}
	emit(e, "%s%sw%u |= mask;\n", indent, home_of(to), to->index);
	emit_move_on(e, from, to, indent);
}

static void
emit_divergent_branch(struct emitter *e, const struct ir_block *block)
{
	for (unsigned i = 0; i < 2; i++) {
		const struct ir_block *to = block->succs[i];
		/* Most trips of a loop have no lane leaving it. */
		bool rare =
		    !ir_in_loop(to, block->loop) && to->first->op == IR_PHI;

		emit_template(e, block->last,
		    i ? "\tedge = mask & ~$0;\n" : "\tedge = mask & $0;\n",
		    true);
		emit(e, "\t%sw%u |= edge;\n", home_of(to), to->index);
		if (rare)
			emit(e, "\tif (edge) {\n");
		emit_phi_copies(e, block, to, "edge", rare ? "\t\t" : "\t");
		if (rare)
			emit(e, "\t}\n");
	}
	emit_move_on(e, block,
	    block->succs[block->succs[1]->index < block->succs[0]->index],
	    "\t");
}

static void
emit_tally(struct emitter *e, const struct ir_value *barrier)
{
	if (!barrier->count)
		return;
	emit_begin(e, barrier);
	emit(e, "tally");
	emit_end(e, barrier);
}

static void
emit_barrier(struct emitter *e, const struct ir_value *barrier)
{
	const struct ir_block *block = barrier->block;
	bool whole = schedule_is_whole(e->function, block);

	if (barrier->count)
		emit_template(e, barrier, "\tvotes += popcount(mask & $0);\n",
		    true);
	if (e->phase) {
		emit(e, "\tHV_END_PHASE(%u);\n", block->index + 1);
		return;
	}
	if (!whole)
		emit(e, "\ts->mask = mask;\n");
	emit(e, "\tHV_PAUSE(%u);\n", block->index + 1);
	emit_label(e, 'r', block->index);
	if (!whole)
		emit(e, "\tmask = s->mask;\n");
	emit_tally(e, barrier);
}

static void
emit_entry(struct emitter *e, const struct ir_block *block)
{
	bool whole = schedule_is_whole(e->function, block);
	const char *home = home_of(block);

	if (block->collects) {
		emit_label(e, 'c', block->index);
		if (whole)
			emit(e, "\tmask = PRESENT;\n");
		else
			emit(e, "\tmask = %sw%u;\n", home, block->index);
		emit(e, "\t%sw%u = 0;\n", home, block->index);
		if (!whole) {
			emit(e, "\tif (!mask)\n");
			emit_move_on(e, block, NULL, "\t\t");
		}
	}
	emit_label(e, 'b', block->index);
}

static void
emit_block(struct emitter *e, const struct ir_block *block)
{
	emit_entry(e, block);
	IR_EACH_IN(value, block) {
		if (value->op == IR_BARRIER)
			emit_barrier(e, value);
		else if (value != block->last)
			emit_vector(e, value);
	}
	if (e->phase && ir_barrier_of(block))
		return;
	if (!block->succ_count) {
		emit_move_on(e, block, NULL, "\t");
		return;
	}
	if (schedule_diverges(block)) {
		emit_divergent_branch(e, block);
		return;
	}
	if (block->succ_count == 2) {
		emit_template(e, block->last, "\tif ($0) {\n", false);
		emit_uniform_edge(e, block, block->succs[0], "\t\t");
		emit(e, "\t}\n");
	}
	emit_uniform_edge(e, block, block->succs[block->succ_count - 1], "\t");
}

/* Padding before the end is at most one vector of the widest type. */
static void
emit_state(struct emitter *e)
{
	emit(e, "typedef struct {\n\tHD_FRAME_MEMBER\n");
	emit_saved_members(e);
	emit(e, "\tuint resume, mask;\n");
	IR_EACH_BLOCK(block, e->function)
		if (block->suspended) {
			emit(e, "\tuint w%u;\n", block->index);
			e->scratch_per_warp += 4;
		}
	emit(e, "} hd_state;\n\n");
	e->scratch_per_warp += FIXED_STATE_SIZE;
	e->scratch_per_lane += 8 + e->function->private_size;
}

static void
emit_dispatch(struct emitter *e)
{
	emit(e, "\tswitch (HV_RESUME) {\n\tcase 0: break;\n");
	IR_EACH_VALUE(value, e->function)
		if (value->op == IR_BARRIER)
			emit(e, "\tcase %u: goto r%u;\n",
			    value->block->index + 1, value->block->index);
	emit(e, "\tdefault: continue;\n\t}\n");
	IR_EACH_BLOCK(block, e->function)
		if (block->suspended)
			emit(e, "\ts->w%u = 0;\n", block->index);
}

static void
emit_variables(struct emitter *e)
{
	IR_EACH_BLOCK(block, e->function)
		if (block->collects && !block->suspended &&
		    emit_includes(e, block))
			emit(e, "\tuint w%u = 0;\n", block->index);
	IR_EACH_VALUE(value, e->function)
		if (value->op == IR_FORGET && emit_includes(e, value->block))
			emit(e, "\tHV_WALK(%u);\n", (unsigned)value->immediate);
	emit_phi_variables(e, "\t");
}

/* One loop, in which each warp finds its own place. */
static void
emit_warps(struct emitter *e)
{
	bool barriers = ir_find(e->function, IR_BARRIER) != NULL;

	if (e->function->by_rows)
		emit(e, "\tHV_EACH_WARP_BY_ROWS {\n");
	else
		emit(e, "\tHD_EACH_BLOCK %sHV_EACH_WARP {\n",
		    barriers ? "HV_EACH_ROUND " : "");
	emit(e, "\tHV_BEGIN_WARP(%s);\n", barriers ? "warp" : "0");
	emit_variables(e);
	if (barriers)
		emit_dispatch(e);
	IR_EACH_BLOCK(block, e->function)
		emit_block(e, block);
	emit(e, "done:\n\t%s;\n\t}\n", barriers ? "HV_EXIT()" : "");
}

static void
emit_phase(struct emitter *e, const struct ir_phase *phase)
{
	const struct ir_value *barrier = phase->barrier;
	unsigned number = barrier ? barrier->block->index + 1 : 0;

	e->phase = phase;
	e->stretch++;
	snprintf(e->suffix, sizeof e->suffix, "_%u", number);
	emit(e, "phase%u:\n\tHV_EACH_WARP_OF_PHASE {\n\tHV_BEGIN_PHASE();\n",
	    number);
	emit_variables(e);
	if (barrier) {
		emit_tally(e, barrier);
		emit_uniform_edge(e, barrier->block, barrier->block->succs[0],
		    "\t");
	}
	IR_EACH_BLOCK(block, e->function)
		if (emit_includes(e, block))
			emit_block(e, block);
	emit(e, "done%s:;\n\t}\n", e->suffix);
	IR_EACH_BLOCK(block, e->function)
		if (emit_includes(e, block) && ir_barrier_of(block))
			emit(e, "\tif (next == %u)\n\t\tgoto phase%u;\n",
			    block->index + 1, block->index + 1);
	emit(e, "\tcontinue;\n");
}

/* A loop over the warps for each phase. */
static void
emit_phases(struct emitter *e)
{
	emit(e, "\ttypedef struct {\n");
	IR_EACH_VALUE(value, e->function)
		if (value->flags & IR_SAVED && value->flags & IR_COMMON) {
			emit(e, "\t\t");
			emit_declaration(e, value, 'v');
			emit(e, ";\n");
		}
	emit(e, "\t\tuint none;\n\t} hd_common;\n");
	emit(e, "\tHD_EACH_BLOCK {\n\tHV_BEGIN_PHASES();\n");
	for (unsigned i = 0; i < e->function->phases.count; i++)
		emit_phase(e, e->function->phases.items[i]);
	emit(e, "\t}\n");
}

void
emit_warp_kernel(struct emitter *e)
{
	emit_state(e);
	emit(e, "HD_KERNEL void\n%s(HD_KERNEL_PARAMETERS)\n{\n", e->entry);
	emit(e, "\tHD_BEGIN_WORKER();\n");
	if (e->function->deferred_size)
		emit(e, "\tHD_BEGIN_DEFERRING();\n");
	if (e->function->phases.count)
		emit_phases(e);
	else
		emit_warps(e);
	if (e->function->deferred_size)
		emit(e, "\tHD_END_DEFERRING();\n");
	emit(e, "}\n");
}
