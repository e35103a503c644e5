/*
 * Find the branches that leave an inner loop in which threads do not meet.
 * PoCL would add a barrier of its own to such a loop if the test looked
 * uniform, so these tests are printed in disguise: see HD_LOOP_TEST in
 * cl/thread.cl.
 *
 *	for (int i = 0; i < count[thread]; i++)
 *		for (int j = 0; j < 8; j++)		j < 8 is marked
 *			sum += a[j];
 *
 * Needs:      ordered blocks.
 * Guarantees: those branches are IR_INNER_EXIT.
 */
#include "config.h"

#include "compiler/analysis/analysis.h"

static bool
is_inner_exit(const struct ir_function *function, const struct ir_block *block)
{
	const struct ir_loop *loop = block->loop;

	if (!ir_leaves(block, loop) || !loop->parent)
		return false;
	for (unsigned i = loop->header->index; i < loop->latch->index; i++)
		IR_EACH_IN(value, ir_block_at(function, i))
			if (ir_class_of(value) == IR_SYNC)
				return false;
	return true;
}

void
mark_inner_exits(struct ir_function *function)
{
	IR_EACH_BLOCK(block, function)
		if (is_inner_exit(function, block))
			block->last->flags |= IR_INNER_EXIT;
}
