/*
 * Work an index out again after a barrier, in place of saving it.  That takes
 * about as long as a load, and the driver can then see where an access goes.
 *
 * Before:	at = &tile[threadIdx.x * 4]; __syncthreads(); a = at[0] + at[1];
 * After:	__syncthreads(); at = &tile[threadIdx.x * 4]; a = at[0] + at[1];
 *
 * Needs: phases, and ramps lowered.
 */
#include "config.h"

#include "compiler/passes/passes.h"

/* Of the operations that one index may take. */
#define MAX_COST 10

/* Takes its operations from *budget, and says whether that was enough. */
static bool
is_cheap(const struct ir_value *value, unsigned *budget)
{
	if (!value->block || value->flags & IR_COMMON)
		return true;
	if (!*budget || value->shape.kind != IR_UNIFORM ||
	    !ir_has(value, IR_QUICK) || ir_is_float(value->type))
		return false;
	--*budget;
	for (unsigned i = 0; i < value->count; i++)
		if (!is_cheap(value->operands[i], budget))
			return false;
	return true;
}

/* Whether a phase may come to the use without having made the value. */
static bool
is_out_of_phase(const struct ir_function *function,
    const struct ir_value *value, const struct ir_block *use)
{
	for (unsigned i = 0; i < function->phases.count; i++) {
		const struct ir_phase *phase = function->phases.items[i];

		if (phase->reaches[use->index] &&
		    !phase->reaches[value->block->index])
			return true;
	}
	return false;
}

/* copies has the last copy of each value, which later users may share. */
static struct ir_value *
recompute(struct ir_builder *b, struct table *copies, struct ir_value *value)
{
	if (!value->block || value->flags & IR_COMMON)
		return value;

	struct ir_value *copy = table_get(copies, value);

	if (copy && copy->block == b->block)
		return copy;
	copy = ir_copy(b, value);

	struct ir_builder before = ir_before(b->function, copy);

	for (unsigned i = 0; i < copy->count; i++)
		copy->operands[i] =
		    recompute(&before, copies, copy->operands[i]);
	table_put(b->function->arena, copies, value, copy);
	return copy;
}

void
recompute_indices(struct ir_function *function)
{
	struct table copies = {0};

	if (!function->phases.count)
		return;
	IR_EACH_VALUE(user, function)
		for (unsigned i = 0; i < user->count; i++) {
			struct ir_value *value = user->operands[i];
			struct ir_builder b =
			    ir_before(function, ir_place_of_use(user, i));
			/* A copy for a phi comes after its block's users. */
			struct table own = {0};
			unsigned budget = MAX_COST;

			if (value->block && value->block != b.block &&
			    is_cheap(value, &budget) &&
			    is_out_of_phase(function, value, b.block))
				user->operands[i] = recompute(&b,
				    user->op == IR_PHI ? &own : &copies, value);
		}
}
