/*
 * Fuse a multiplication into the addition that uses it, as nvcc does.  Drivers
 * are told not to, so that every device and form rounds alike.
 *
 * Needs: use counts.
 */
#include "config.h"

#include "compiler/passes.h"

static bool
is_fusable(const struct ir_value *product, const struct ir_value *sum)
{
	return product->op == IR_FMUL && product->flags & IR_CONTRACT &&
	    product->block == sum->block;
}

static void
fuse(struct ir_function *function, struct ir_value *sum)
{
	struct ir_value **terms = sum->operands;
	bool second = is_fusable(terms[1], sum) &&
	    (!is_fusable(terms[0], sum) || terms[1]->uses < terms[0]->uses);

	if (!is_fusable(terms[second], sum))
		return;

	struct ir_builder b = ir_before(function, sum);
	struct ir_value *factor = terms[second]->operands[0];
	struct ir_value *addend = terms[!second];

	if (sum->op == IR_FSUB && second)
		factor = ir_unary(&b, IR_FNEG, sum->type, factor);
	else if (sum->op == IR_FSUB)
		addend = ir_unary(&b, IR_FNEG, sum->type, addend);
	sum->replacement =
	    ir_ternary(&b, IR_FMA, factor, terms[second]->operands[1], addend);
}

void
fuse_multiplies(struct unit *unit)
{
	IR_EACH_VALUE(value, unit->function)
		if ((value->op == IR_FADD || value->op == IR_FSUB) &&
		    value->flags & IR_CONTRACT)
			fuse(unit->function, value);
}
