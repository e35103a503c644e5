/*
 * Find where each pointer may come from: a parameter, a segment or anywhere.
 *
 *	p = c ? a + i : b	words 0 and 1, if a and b are the first parameters
 *	p = table[i]		anywhere
 */
#include "config.h"

#include "compiler/analysis/analysis.h"

#define PARAMETER_WORDS 62

uint64_t
origins_of(const uint64_t *origins, const struct ir_value *pointer)
{
	return pointer->block ? origins[pointer->id] : ORIGIN_ANYWHERE;
}

static uint64_t
work_out(const uint64_t *origins, const struct ir_value *pointer)
{
	const struct ir_value *first =
	    pointer->op == IR_TO_POINTER ? pointer->operands[0] : NULL;
	uint64_t all = 0;

	if (first && first->op == IR_SEGMENT)
		return ORIGIN_SEGMENTS;
	if (first && first->op == IR_PARAMETER &&
	    ir_parameter_offset(first) / 8 < PARAMETER_WORDS)
		return (uint64_t)1 << ir_parameter_offset(first) / 8;
	if (pointer->op != IR_OFFSET && pointer->op != IR_PHI &&
	    pointer->op != IR_SELECT)
		return ORIGIN_ANYWHERE;
	for (unsigned i = 0; i < pointer->count; i++)
		if (pointer->operands[i]->type == IR_POINTER)
			all |= origins_of(origins, pointer->operands[i]);
	return all;
}

const uint64_t *
find_origins(const struct ir_function *function)
{
	uint64_t *origins =
	    ARENA_NEW(function->arena, uint64_t, function->values.count);

	for (bool changed = true; changed;) {
		changed = false;
		IR_EACH_VALUE(value, function) {
			if (value->type != IR_POINTER)
				continue;

			uint64_t found = work_out(origins, value);

			changed |= found != origins[value->id];
			origins[value->id] = found;
		}
	}
	return origins;
}
