/*
 * Take a constant out of an index, so that a GPU adds it as part of the access.
 * LLVM writes 2 * i + 1 with an or, which drivers do not take apart.
 *
 * Before:	p + (long)(2 * i + 1) * 4
 * After:	p + (long)(2 * i) * 4 + 4
 */
#include "config.h"

#include "compiler/passes/passes.h"

#define NO_WRAP (IR_NO_SIGNED_WRAP | IR_NO_UNSIGNED_WRAP)

static void
split(struct ir_function *function, struct ir_value *pointer)
{
	struct ir_value *index = pointer->operands[1];
	int64_t scale = 1, constant;

	if (index->op == IR_MUL && ir_is_constant(index->operands[1], &scale))
		index = index->operands[0];
	if (!ir_has(index, IR_CONVERTS))
		return;

	const struct ir_value *sum = index->operands[0];

	if (sum->op != IR_ADD || (sum->flags & NO_WRAP) != NO_WRAP ||
	    !ir_is_constant(sum->operands[1], &constant) || constant < 0)
		return;

	struct ir_builder b = ir_before(function, pointer);
	struct ir_value *rest = ir_copy(&b, index);

	rest->operands[0] = sum->operands[0];
	rest = ir_with(&b, IR_MUL, rest, scale);

	struct ir_value *near = ir_copy(&b, pointer);

	near->operands[1] = rest;
	pointer->operands[0] = near;
	pointer->operands[1] =
	    ir_constant(&b, IR_I64, (uint64_t)constant * scale);
}

void
split_displacements(struct ir_function *function)
{
	IR_EACH_VALUE(value, function)
		if (value->op == IR_OFFSET)
			split(function, value);
}
