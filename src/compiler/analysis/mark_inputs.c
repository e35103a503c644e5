/*
 * Find a kernel's inputs: the global memory that it reads and never writes.  A
 * GPU's driver that knows them can load ahead of stores, keep what it has loaded,
 * and use its read-only cache.  nvcc does so for const __restrict__ pointers.
 *
 *	out[i] += in[i];	in is an input, if out is in another allocation
 *
 * The runtime sees to that condition (HD_INPUTS), so the program need not promise
 * it, and one that breaks its promise is still right.
 *
 * Needs:      address spaces and yields.
 * Guarantees: an IR_TO_POINTER that is IR_INPUT leads to nothing that the kernel
 *             writes, if apart_words point into different allocations.
 */
#include "config.h"

#include "compiler/analysis/analysis.h"

/*
 * Whether it may show another kernel's writes, or write where we cannot see.
 * IR_ASSEMBLY writes only to shared memory.
 */
static bool
spoils_all(const struct ir_value *value)
{
	return value->op == IR_YIELD ||
	    (value->op == IR_FENCE && value->fence == IR_FENCE_DEVICE) ||
	    ir_is_whole_access(value);
}

void
mark_inputs(struct ir_function *function)
{
	const uint64_t *origins = find_origins(function);
	uint64_t read = 0, changing = 0;

	IR_EACH_VALUE(value, function) {
		if (spoils_all(value))
			return;
		if (ir_is_global_access(value))
			*(value->op == IR_LOAD && !(value->flags & IR_VOLATILE)
				? &read
				: &changing) |=
			    origins_of(origins, value->operands[0]);
	}

	uint64_t inputs = read & ~changing & ~ORIGIN_ANYWHERE;

	if (!inputs || changing & ORIGIN_ANYWHERE)
		return;
	IR_EACH_VALUE(value, function)
		if (value->op == IR_TO_POINTER && value->space == IR_GLOBAL &&
		    origins_of(origins, value) & inputs)
			value->flags |= IR_INPUT;
	function->has_inputs = true;
	function->apart_words = (inputs | changing) & ~ORIGIN_SEGMENTS;
}
