/*
 * Find what the finished kernel uses, so that its source gets only those files
 * of the device library, and its launch only those resources.
 *
 *	printf("%d", x)		calls, the log, and segments for the format
 *	atomicAdd(p, 1.0)	atomics, and a double
 *
 * Needs:      to come after every pass that adds or removes a value.
 * Guarantees: uses, access_sizes and first_double are set.
 */
#include "config.h"

#include "compiler/analysis/analysis.h"

static unsigned
uses_of_call(const struct ir_value *call)
{
	switch (call->call) {
	case IR_CALL_CLOCK:
		return 0;
	case IR_CALL_LOAD_WHOLE:
	case IR_CALL_STORE_WHOLE:
		return IR_USES_ATOMICS | IR_USES_FOUND_POINTERS;
	case IR_CALL_MALLOC:
	case IR_CALL_FREE:
		return IR_USES_HEAP | IR_USES_LOG;
	default:
		return IR_USES_LOG;
	}
}

static bool
is_given(const struct ir_value *address)
{
	return address->op == IR_PARAMETER || address->op == IR_SEGMENT ||
	    address->op == IR_CONSTANT;
}

static unsigned
uses_of(const struct ir_value *value)
{
	switch (value->op) {
	case IR_ATOMIC:
		return IR_USES_ATOMICS;
	case IR_BARRIER:
		return value->count ? IR_USES_BARRIER_COUNTS : 0;
	case IR_CALL:
		return IR_USES_CALLS | uses_of_call(value);
	case IR_FENCE:
		return value->fence == IR_FENCE_DEVICE ? IR_USES_DEVICE_FENCES
						       : 0;
	case IR_GATHER:
	case IR_SCATTER:
		if (value->flags & IR_TILED)
			return IR_USES_TILES;
		return value->flags & (IR_CROSSED | IR_WALKS) ? IR_USES_PATTERNS
							      : 0;
	case IR_STORE_RAMP:
		return value->count > 2 ? IR_USES_FIELDS : 0;
	case IR_LANE:
		return IR_USES_LANE;
	case IR_MATRIX:
		return IR_USES_MATRICES | IR_USES_WARP_OPERATIONS |
		    IR_USES_LANE;
	case IR_LOAD_CONSTANT:
	case IR_SEGMENT:
		return IR_USES_SEGMENTS;
	case IR_OBJECT:
		if (value->object->kind == IR_OBJECT_PARAMETERS)
			return IR_USES_PARAMETERS_OBJECT;
		if (value->object->kind == IR_OBJECT_DYNAMIC_SHARED)
			return IR_USES_DYNAMIC_SHARED;
		return 0;
	case IR_TO_POINTER:
		return is_given(value->operands[0]) ||
			value->space == IR_SHARED || value->space == IR_PRIVATE
		    ? 0
		    : IR_USES_FOUND_POINTERS;
	case IR_STACK_SIZE:
		return IR_USES_STACK;
	default:
		return ir_is_warp_operation(value) ? IR_USES_WARP_OPERATIONS
						   : 0;
	}
}

void
find_usage(struct ir_function *function)
{
	IR_EACH_VALUE(value, function) {
		bool has_double = value->type == IR_F64;

		function->uses |= uses_of(value);
		/* Leaves are in no block, so they are seen as operands. */
		for (unsigned i = 0; i < value->count; i++) {
			function->uses |= uses_of(value->operands[i]);
			has_double |= value->operands[i]->type == IR_F64;
		}
		if (has_double && !function->first_double)
			function->first_double = value;
		if (value->op == IR_LOAD || value->op == IR_STORE ||
		    ir_has(value, IR_FROM_BASE))
			function->access_sizes |=
			    ir_size(ir_access_type(value));
	}
}
