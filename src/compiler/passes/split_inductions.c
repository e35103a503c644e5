/*
 * Turn a varying pointer or 64-bit index that a loop advances by uniform steps
 * into its first value plus a uniform count.  lower_vector_accesses.c cannot
 * see through the phi, but it can take that sum to pieces.
 *
 * Before:	for (p = &a[i]; ...; p += step)		use(*p);
 * After:	for (count = 0; ...; count += step)	use((&a[i])[count]);
 *
 * Needs:      shapes.
 * Guarantees: nothing about shapes, which must be found again.  A value may
 *             now leave a loop without a phi if all lanes leave at once.
 */
#include "config.h"

#include "compiler/passes/passes.h"

static bool
is_varying_address(const struct ir_value *value)
{
	return value->shape.kind == IR_VARYING &&
	    (value->type == IR_I64 || value->type == IR_POINTER);
}

static bool
is_uniform_step(const struct ir_value *value)
{
	return ir_has(value, IR_ADDS) &&
	    (value->operands[0]->shape.kind == IR_UNIFORM ||
		value->operands[1]->shape.kind == IR_UNIFORM) &&
	    (value->op == IR_ADD ||
		value->operands[1]->shape.kind == IR_UNIFORM);
}

/* Which operand of a step is the amount. */
static unsigned
amount_of(const struct ir_value *step)
{
	return step->operands[1]->shape.kind == IR_UNIFORM;
}

static void
split(struct ir_function *function, const struct ir_loop *loop,
    struct ir_value *phi)
{
	unsigned back = ir_pred_index(loop->header, loop->latch);
	struct ir_value *next = phi->operands[back], *step = next;

	while (is_uniform_step(step))
		step = step->operands[!amount_of(step)];
	if (step != phi || next == phi)
		return;

	struct ir_builder b = ir_before(function, phi);
	struct ir_value *count = ir_insert(&b, IR_PHI, IR_I64, 2);

	b = ir_before(function, next);
	count->operands[!back] = ir_constant(&b, IR_I64, 0);
	count->operands[back] = count;
	for (step = next; step != phi; step = step->operands[!amount_of(step)])
		count->operands[back] = ir_binary(&b, IR_ADD,
		    count->operands[back], step->operands[amount_of(step)]);

	b = ir_before(function, ir_after_phis(phi->block));
	phi->replacement =
	    ir_binary(&b, phi->type == IR_POINTER ? IR_OFFSET : IR_ADD,
		phi->operands[!back], count);
}

void
split_inductions(struct ir_function *function)
{
	/* A phi at a loop's exit would hide the sum from what follows. */
	IR_EACH_BLOCK(block, function)
		if (block->preds.count == 1 && !schedule_joins(block))
			IR_EACH_PHI(phi, block)
				if (is_varying_address(phi))
					phi->replacement = phi->operands[0];
	ir_clean(function);
	for (unsigned i = 0; i < function->loops.count; i++) {
		const struct ir_loop *loop = function->loops.items[i];

		IR_EACH_PHI(phi, loop->header)
			if (is_varying_address(phi) && phi->count == 2)
				split(function, loop, phi);
	}
}
