/*
 * Print the warp form on vectors: the control flow that schedule.c planned,
 * inside a loop that runs each warp of a block as far as its next pause.
 *
 * wN holds the lanes parked at block N.  The label cN collects them, or moves
 * on if there are none, and bN runs the block.  After pause N, rN resumes the
 * lanes that paused; if the warp split there, oN resumes the other lanes.
 *
 * Needs: ramps lowered, and what crosses pauses marked.
 */
#include "config.h"

#include "compiler/emit/emit.h"

static void
emit_phi_copy(struct emitter *e, const struct ir_value *phi,
    const struct ir_value *source, const char *lanes)
{
	const char *home = emit_home_of(phi->block);
	bool each = emit_for_each_warp(e, phi);

	emit(e, "%s%s", each ? "HV_EACH_ABREAST(" : "", home);
	emit_variable(e, phi, 'p');
	emit(e, " = ");
	if (!emit_as_vector(e, phi)) {
		emit_value(e, source);
	} else if (!lanes) {
		emit_widened(e, source);
	} else {
		if (phi->type == IR_BOOL)
			emit(e, "MERGE(%s, ", lanes);
		else
			emit(e, "%s(%s, %s, ",
			    phi->flags & IR_AT_EDGE ? "BLEND" : "CHOOSE",
			    emit_type_name(ir_integer_type(ir_size(phi->type)),
				true, true),
			    lanes);
		emit_widened(e, source);
		emit(e, ", %sp%u)", home, phi->id);
	}
	emit(e, each ? ");\n" : ";\n");
}

/* Lanes already parked at the target keep their own values. */
void
emit_warp_phis(struct emitter *e, const struct ir_block *from,
    const struct ir_block *to, const char *lanes, const char *indent)
{
	unsigned index = ir_pred_index(to, from);

	IR_EACH_PHI(phi, to) {
		if (phi->operands[index]->op == IR_UNDEFINED)
			continue;
		emit(e, "%s", indent);
		emit_phi_copy(e, phi, phi->operands[index],
		    schedule_parks(from, to) ? lanes : NULL);
	}
}

/* Go on to the earliest block with parked lanes, or to candidate if earlier. */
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

	emit_warp_phis(e, from, to, "mask", indent);
	if (!next || to->index < next->index) {
		emit(e, "%sgoto b%u%s;\n", indent, to->index, e->suffix);
		return;
	}
	emit(e, "%s%sw%u |= mask;\n", indent, emit_home_of(to), to->index);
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
		emit(e, "\t%sw%u |= edge;\n", emit_home_of(to), to->index);
		if (rare)
			emit(e, "\tif (edge) {\n");
		emit_warp_phis(e, block, to, "edge", rare ? "\t\t" : "\t");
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

/* Pause N resumes at 2N + 1, and the other lanes at 2N + 2; 0 is the start. */
static unsigned
own_resume(const struct ir_pause *pause)
{
	return 2 * pause->number + 1;
}

static unsigned
others_resume(const struct ir_function *function, const struct ir_pause *pause)
{
	const struct ir_block *next = schedule_next(function, pause->at->block);

	return function->split_cause && next && next->collects
	    ? own_resume(pause) + 1
	    : 0;
}

/* End the warp's turn, and begin the one that follows the pause. */
static void
emit_stop(struct emitter *e, const struct ir_pause *pause, const char *status)
{
	unsigned others = others_resume(e->function, pause);

	emit(e, "\tHV_STOP(%s, %u, %u);\n", status, own_resume(pause), others);
	if (others) {
		emit_label(e, 'o', pause->number);
		emit_move_on(e, pause->at->block, NULL, "\t");
	}
	emit_label(e, 'r', pause->number);
	if (!schedule_is_whole(e->function, pause->at->block))
		emit(e, "\tmask = HV_STOPPED_MASK;\n");
}

static void
emit_barrier(struct emitter *e, const struct ir_value *barrier)
{
	const struct ir_block *block = barrier->block;

	if (barrier->count)
		emit_template(e, barrier, "\tHV_VOTE(popcount(mask & $0));\n",
		    true);
	if (e->phase) {
		emit(e, "\tHV_END_PHASE(%u);\n", block->index + 1);
		return;
	}
	emit_stop(e, barrier->pause, "HD_AT_BARRIER");
	emit_tally(e, barrier);
}

static void
emit_yield(struct emitter *e, const struct ir_value *yield)
{
	emit(e, "\tif (HD_YIELDS(");
	emit_yield_arguments(e, yield);
	emit(e, ", %u)) {\n", yield->location.line);
	emit_stop(e, yield->pause, "HD_POLLING");
	emit(e, "\t}\n");
}

/* If lanes are missing, the scheduler gathers them and works out the result. */
static void
emit_meeting(struct emitter *e, const struct ir_value *value)
{
	const char *offer = "$0, 0, 0", *status = "HD_AT_SYNC";

	if (value->op == IR_SHUFFLE) {
		offer = "$0, $1, HV_SOURCE($C, $2, $3)";
		status = "HD_AT_SHUFFLE";
	} else if (value->op == IR_BALLOT) {
		offer = "$0, AS(vuint, EXPAND($1)), 0";
		status = "HD_AT_BALLOT";
	}
	emit_template(e, value, "\tif ((met = HV_LACKS($0))) {\n\tHV_OFFER(",
	    true);
	emit_template(e, value, offer, true);
	emit(e, ");\n");
	emit_stop(e, value->pause, status);
	emit(e, "\tmet = true;\n\t}\n");
}

static void
emit_entry(struct emitter *e, const struct ir_block *block)
{
	bool whole = schedule_is_whole(e->function, block);
	const char *home = emit_home_of(block);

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
	emit_trip(e, block);
}

static void
emit_block(struct emitter *e, const struct ir_block *block)
{
	emit_entry(e, block);
	IR_EACH_IN(value, block) {
		if (value->op == IR_BARRIER) {
			emit_barrier(e, value);
		} else if (value->op == IR_YIELD) {
			emit_yield(e, value);
		} else if (value->op == IR_GIVE_WAY) {
			emit_stop(e, value->pause, "HD_READY");
		} else if (value != block->last) {
			if (value->pause)
				emit_meeting(e, value);
			emit_vector(e, value);
		}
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
		emit_template(e, block->last,
		    block->last->flags & IR_RARE ? "\tif (!HD_LIKELY(!$0)) {\n"
						 : "\tif ($0) {\n",
		    false);
		emit_uniform_edge(e, block, block->succs[0], "\t\t");
		emit(e, "\t}\n");
	}
	emit_uniform_edge(e, block, block->succs[block->succ_count - 1], "\t");
}

static void
emit_dispatch(struct emitter *e)
{
	emit(e, "\tswitch (HV_RESUME) {\n\tcase 0: break;\n");
	for (unsigned i = 0; i < e->function->pauses.count; i++) {
		const struct ir_pause *pause = e->function->pauses.items[i];
		unsigned others = others_resume(e->function, pause);

		emit(e, "\tcase %u: goto r%u;\n", own_resume(pause), i);
		if (others)
			emit(e, "\tcase %u: goto o%u;\n", others, i);
	}
	emit(e, "\tdefault: continue;\n\t}\n");
	IR_EACH_BLOCK(block, e->function)
		if (block->suspended)
			emit(e, "\ts->w%u = 0;\n", block->index);
}

static void
emit_variables(struct emitter *e)
{
	EMIT_EACH_BLOCK(block, e)
		if (block->collects && !block->suspended)
			emit(e, "\tuint w%u = 0;\n", block->index);
	EMIT_EACH_BLOCK(block, e)
		IR_EACH_IN(value, block)
			if (value->op == IR_FORGET)
				emit(e, "\tHV_WALK(%u);\n", ir_walk(value));
	emit_phi_variables(e, "\t");
}

/* One loop, in which each warp finds its own place. */
static void
emit_warps(struct emitter *e)
{
	bool pauses = e->function->pauses.count;

	if (e->function->trial)
		emit_trial(e);
	else if (e->function->by_rows)
		emit(e, "\tHV_EACH_WARP_BY_ROWS {\n");
	else
		emit(e, "\tHD_EACH_BLOCK %s {\n",
		    pauses ? "HV_EACH_TURN" : "HV_EACH_WARP");
	emit(e, "\t%s;\n", pauses ? "HV_BEGIN_TURN()" : "HV_BEGIN_WARP(0)");
	emit_variables(e);
	if (pauses)
		emit_dispatch(e);
	IR_EACH_BLOCK(block, e->function)
		emit_block(e, block);
	emit(e, "done:\n\t%s;\n\t}%s\n", pauses ? "HV_EXIT()" : "",
	    e->function->trial ? "}" : "");
}

static void
emit_phase(struct emitter *e, const struct ir_phase *phase)
{
	const struct ir_value *barrier = phase->barrier;
	unsigned number = barrier ? barrier->block->index + 1 : 0;

	e->phase = phase;
	e->stretch++;
	snprintf(e->suffix, sizeof e->suffix, "_%u", number);
	emit(e,
	    "phase%u:\n\tHV_EACH_WARP_OF_PHASE(%s) {\n\tHV_BEGIN_PHASE();\n",
	    number, phase->abreast ? "HV_ABREAST" : "1");
	if (phase->fetches)
		emit(e, "\tHV_FETCH_SOME();\n");
	emit_variables(e);
	if (barrier) {
		emit_tally(e, barrier);
		emit_uniform_edge(e, barrier->block, barrier->block->succs[0],
		    "\t");
	}
	EMIT_EACH_BLOCK(block, e)
		emit_block(e, block);
	emit(e, "done%s:;\n\t}\n", e->suffix);
	EMIT_EACH_BLOCK(block, e)
		if (ir_barrier_of(block))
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
	if (e->function->queues_fetches)
		emit(e, "\tHV_BEGIN_FETCHES();\n");
	emit(e, "\tHD_EACH_BLOCK {\n\tHV_BEGIN_PHASES();\n");
	for (unsigned i = 0; i < e->function->phases.count; i++)
		emit_phase(e, e->function->phases.items[i]);
	emit(e, "\t}\n");
}

void
emit_warp_kernel(struct emitter *e)
{
	emit_warp_state(e);
	emit(e, "HD_KERNEL void\n%s(HD_KERNEL_PARAMETERS)\n{\n",
	    e->function->name);
	emit(e, "\tHD_BEGIN_WORKER();\n");
	if (e->function->deferred_size)
		emit(e, "\tHD_BEGIN_DEFERRING();\n");
	if (e->function->deferred_real_size)
		emit(e, "\tHD_BEGIN_DEFERRING_REALS();\n");
	if (e->function->phases.count)
		emit_phases(e);
	else
		emit_warps(e);
	if (e->function->deferred_size)
		emit(e, "\tHD_END_DEFERRING();\n");
	if (e->function->deferred_real_size)
		emit(e, "\tHD_END_DEFERRING_REALS();\n");
	emit(e, "}\n");
}
