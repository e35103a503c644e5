/*
 * Print the copy of a kernel in which warps try to run abreast: see
 * analysis/mark_abreast.c.  It has no lane masks but that of the whole warp.
 */
#include "config.h"

#include "compiler/emit/emit.h"

static void
emit_edge(struct emitter *e, const struct ir_block *from, unsigned index)
{
	const struct ir_block *to = from->succs[index];

	if (!emit_includes(e, to)) {
		emit(e, "\tgoto singly;\n");
		return;
	}
	emit_warp_phis(e, from, to, NULL, "\t");
	emit(e, "\tgoto b%u%s;\n", to->index, e->suffix);
}

/* No lane is ever parked here: all the warps take a branch, or none does. */
static void
emit_block(struct emitter *e, const struct ir_block *block)
{
	emit_label(e, 'b', block->index);
	emit_trip(e, block);
	for (const struct ir_value *value = block->first; value != block->last;
	    value = value->next)
		emit_vector(e, value);
	if (block->succ_count == 2) {
		emit_template(e, block->last,
		    schedule_diverges(block)
			? "\tHV_IF_ALL(mask & $0, mask & ~$0) {\n"
			: "\tHV_IF_ALL($0, !$0) {\n",
		    false);
		emit_edge(e, block, 0);
		emit(e, "\t}\n");
	}
	if (block->succ_count)
		emit_edge(e, block, block->succ_count - 1);
	else
		emit(e, "\tcontinue;\n");
}

void
emit_trial(struct emitter *e)
{
	e->phase = e->function->trial;
	snprintf(e->suffix, sizeof e->suffix, "_trial");
	emit(e, "\tHD_EACH_BLOCK HV_EVERY(HV_ABREAST) {\n\tHV_TRY_ABREAST {\n");
	emit_phi_variables(e, "\t");
	EMIT_EACH_BLOCK(block, e)
		emit_block(e, block);
	emit(e, "\t}\nsingly:\n\tHV_EACH_SINGLY {\n");
	e->phase = NULL;
	e->suffix[0] = '\0';
}
