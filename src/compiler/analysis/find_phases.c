/*
 * Cut a kernel at its barriers, if all warps are sure to reach the same ones in
 * the same order.  Each phase can then be a plain loop over the warps, with no
 * note of where each warp is, and common values are kept once for the block.
 *
 * Before:	a(); __syncthreads(); b();
 * After:	for each warp: a();
 *		for each warp: b();
 *
 * Needs:      the schedule, the pauses and common values.
 * Guarantees: phases is empty, or has the start and then each barrier.  If it
 *             is empty, no value is IR_COMMON.
 */
#include "config.h"

#include <stdlib.h>

#include "compiler/analysis/analysis.h"

/*
 * A block is printed in each phase that reaches it.  The kernel may grow to so
 * many times its size, and by so many values more.
 */
#define MAX_GROWTH 2
#define FREE_VALUES 400

static int
compare_indices(const void *a, const void *b)
{
	const struct ir_block *const *first = a, *const *second = b;

	return (int)(*first)->index - (int)(*second)->index;
}

/* Returns how many values the phase has. */
static unsigned
add_phase(struct ir_function *function, const struct ir_value *barrier)
{
	struct ir_phase *phase = ARENA_NEW(function->arena, struct ir_phase, 1);
	struct list work = {0};
	unsigned size = 0;

	phase->barrier = barrier;
	phase->reaches =
	    ARENA_NEW(function->arena, bool, function->blocks.count);
	list_add(function->arena, &function->phases, phase);
	list_add(function->arena, &work,
	    barrier ? barrier->block->succs[0] : ir_block_at(function, 0));
	while (work.count) {
		struct ir_block *block = work.items[--work.count];

		if (phase->reaches[block->index])
			continue;
		phase->reaches[block->index] = true;
		list_add(function->arena, &phase->blocks, block);
		IR_EACH_IN(value, block)
			size++;
		for (unsigned i = 0; i < block->succ_count; i++)
			if (!ir_barrier_of(block))
				list_add(function->arena, &work,
				    block->succs[i]);
	}
	qsort((void *)phase->blocks.items, phase->blocks.count,
	    sizeof *phase->blocks.items, compare_indices);
	return size;
}

void
find_phases(struct ir_function *function)
{
	unsigned size = 0, printed = 0;

	if (function->in_step && schedule_barriers_are_whole(function) &&
	    !ir_takes_turns(function)) {
		printed = add_phase(function, NULL);
		IR_EACH_VALUE(value, function) {
			size++;
			if (value->op == IR_BARRIER)
				printed += add_phase(function, value);
		}
	}
	if (printed > MAX_GROWTH * size + FREE_VALUES)
		function->phases.count = 0;
	IR_EACH_VALUE(value, function)
		if (!function->phases.count || value->shape.kind != IR_UNIFORM)
			value->flags &= ~IR_COMMON;
}
