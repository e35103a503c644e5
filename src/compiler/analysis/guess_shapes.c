/*
 * A rough shape for each value, for a pass that runs before shapes can be known.
 * It follows only what comes from threadIdx.x, and takes no account of branches,
 * so it may decide what is worth doing but never what is allowed.
 *
 *	blockIdx.x * n		uniform
 *	threadIdx.x + n		linear, which here always means a stride of 1
 *	threadIdx.x * n		varying
 */
#include "config.h"

#include "compiler/analysis/analysis.h"

static enum ir_shape_kind
kind_of(const struct ir_value *value)
{
	if (is_builtin_x(value, IR_THREAD_INDEX))
		return IR_LINEAR;
	return value->block ? value->shape.kind : IR_UNIFORM;
}

bool
guess_shape(struct ir_value *value)
{
	enum ir_shape_kind before = value->shape.kind;
	unsigned linear = 0,
		 varying = !ir_is_pure(value) && value->op != IR_LOAD;

	for (unsigned i = 0; i < value->count; i++) {
		struct ir_value *operand = value->operands[i];

		operand->shape.kind = kind_of(operand);
		linear += operand->shape.kind == IR_LINEAR;
		varying += operand->shape.kind == IR_VARYING;
	}

	bool keeps_stride = value->op == IR_PHI ||
	    (ir_has(value, IR_CONVERTS) && !ir_is_float(value->type)) ||
	    (linear == 1 &&
		(value->op == IR_ADD ||
		    (value->op == IR_SUB &&
			value->operands[0]->shape.kind == IR_LINEAR)));

	value->shape.kind = varying || (linear && !keeps_stride) ? IR_VARYING
	    : linear						 ? IR_LINEAR
								 : IR_UNIFORM;
	return value->shape.kind != before;
}

void
guess_shapes(struct ir_function *function)
{
	/* Enough for the loops that kernels have.  More could only refine it. */
	const unsigned most_rounds = 4;
	bool changed = true;

	IR_EACH_VALUE(value, function)
		value->shape.kind = IR_UNIFORM;
	for (unsigned round = 0; changed && round < most_rounds; round++) {
		changed = false;
		IR_EACH_VALUE(value, function)
			changed |= guess_shape(value);
	}
}
