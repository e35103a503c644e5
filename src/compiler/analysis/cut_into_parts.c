/*
 * Cut a very large kernel into parts, each of which is printed as a function.
 * A driver's time grows with the square of a function's size, but only in step
 * with the number of functions.
 *
 * The values are numbered in the order of the code, and each part has the next
 * part_size of these positions, wherever that cuts:
 *
 *	b0:	a = in[i];		0	the first part, if the size is 2
 *		jump b1			1
 *	b1:	x = phi a		2	the second
 *		out[i] = x;		3
 *		return			4	the third
 *
 * Needs:      ordered blocks.
 * Guarantees: if part_size is set, each value has its position, and a block
 *             that another part may jump to is suspended.
 */
#include "config.h"

#include "compiler/analysis/analysis.h"

/* Phis take their values all at once, and results are read where they are made. */
static bool
goes_with_previous(const struct ir_value *value)
{
	return value->previous &&
	    (value->op == IR_PHI || value->op == IR_RESULT);
}

void
cut_into_parts(struct ir_function *function)
{
	unsigned count = 0;

	if (!function->part_size)
		return;
	IR_EACH_VALUE(value, function) {
		count += !goes_with_previous(value);
		value->position = count - 1;
	}
	IR_EACH_BLOCK(block, function)
		for (unsigned i = 0; i < block->succ_count; i++)
			block->succs[i]->suspended |=
			    ir_part_of(function, block->last) !=
			    ir_part_of(function, block->succs[i]->first);
}
