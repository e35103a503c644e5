/*
 * Find whether a kernel can tell where one block ends and the next begins.  If
 * not, it is seamless, and its vectors may run across narrow blocks: two blocks
 * of 16 threads then fill one vector of 32.
 *
 *	i = blockIdx.x * blockDim.x + threadIdx.x;
 *	out[i] = in[i];			seamless
 *	out[i] = threadIdx.x;		not seamless
 *
 * So threadIdx.x and the block's start may each be added to anything, but must
 * have been added together before the sum has any other use.  Shared memory,
 * barriers and waiting show the seams too.
 *
 * Needs:      yields, and objects placed.
 * Guarantees: seamless is set, only in the grouping IR_GROUP_ROW.
 */
#include "config.h"

#include "compiler/analysis/analysis.h"

static bool
is_term(const struct ir_value *value)
{
	return is_builtin_x(value, IR_THREAD_INDEX) ||
	    is_builtin_x(value, IR_BLOCK_INDEX) || is_block_start(value);
}

/* How many more times a sum counts the thread than the start of its block. */
static int
excess_of(const struct ir_value *value, const signed char *excess)
{
	if (is_builtin_x(value, IR_THREAD_INDEX))
		return 1;
	return is_block_start(value) ? -1 : excess[value->id];
}

static bool
sees_block_width(const struct ir_function *function)
{
	signed char *excess =
	    ARENA_NEW(function->arena, signed char, function->values.count);

	if (function->probes || function->waits ||
	    shares_within_block(function))
		return true;
	IR_EACH_VALUE(value, function) {
		int sum = 0;

		if (is_term(value))
			continue;
		for (unsigned i = 0; value->op == IR_ADD && i < 2; i++)
			sum += excess_of(value->operands[i], excess);
		if (sum < -1 || sum > 1)
			return true;
		excess[value->id] = (signed char)sum;
	}
	/* A second walk, since a phi may come before the sums that it takes. */
	IR_EACH_VALUE(value, function) {
		if (is_term(value))
			continue;
		for (unsigned i = 0; i < value->count; i++)
			if (is_builtin_x(value->operands[i], IR_BLOCK_INDEX) ||
			    (value->op != IR_ADD &&
				excess_of(value->operands[i], excess)))
				return true;
	}
	return false;
}

void
find_seams(struct ir_function *function)
{
	function->seamless =
	    function->grouping == IR_GROUP_ROW && !sees_block_width(function);
}
