/*
 * Find what a thread of the serial style must keep while others run.  A stretch
 * is code with no label in it, so it ends at a pause or with its block.  Any
 * value that is used outside its own stretch is saved.
 *
 *	a = in[i];		a is saved
 *	tile[i] = a * 2;	a * 2 is not
 *	__syncthreads();
 *	out[i] = a;
 *
 * This is simpler than save_across_pauses.c and saves more, which matters less
 * for one thread's scalars than for a warp's vectors.
 *
 * With no pause at all, a thread's variables last until it leaves a function.  So
 * a stretch then ends only at a cut, or where another part may enter.
 *
 * Needs:      the pauses, and any parts.
 * Guarantees: those values are IR_SAVED.
 */
#include "config.h"

#include "compiler/passes/passes.h"

struct saver {
	const struct ir_function *function;
	unsigned stretch;
	unsigned *stretches; /* by value: where it was defined */
};

static void
note_use(const struct saver *s, struct ir_value *value)
{
	if (value->block && s->stretches[value->id] != s->stretch)
		value->flags |= IR_SAVED;
}

static void
walk_block(struct saver *s, const struct ir_block *block)
{
	s->stretch += s->function->pauses.count || block->suspended;
	IR_EACH_IN(value, block) {
		s->stretch += value->pause || ir_is_cut(s->function, value);
		for (unsigned i = 0; value->op != IR_PHI && i < value->count;
		    i++)
			note_use(s, value->operands[i]);
		s->stretches[value->id] = s->stretch;
	}
	for (unsigned i = 0; i < block->succ_count; i++)
		IR_EACH_PHI(phi, block->succs[i])
			note_use(s,
			    phi->operands[ir_pred_index(phi->block, block)]);
}

void
save_across_stretches(struct ir_function *function)
{
	struct saver s = {function, 0,
	    ARENA_NEW(function->arena, unsigned, function->values.count)};

	IR_EACH_BLOCK(block, function)
		walk_block(&s, block);
}
