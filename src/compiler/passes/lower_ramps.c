/*
 * Keep linear values as scalars: each becomes lane 0's value, and a ramp builds
 * the vector where one is needed.  Comparing such a value with a uniform one
 * gives the lane mask by scalar arithmetic.
 *
 * Before:	if (i < n)			i is linear
 *			x[i] = i;
 * After:	if (ramp_lt(i, n))		i is lane 0's
 *			x[i] = ramp(i, 1);	i, i + 1, i + 2, ...
 *
 * Needs:      shapes, and vector accesses already chosen.
 * Guarantees: every value is uniform or varying.
 */
#include "config.h"

#include "compiler/passes/passes.h"

/*
 * Whether lane 0's value is all that the user needs of a linear operand.  In
 * x[i] = i, the address needs only lane 0's i, since the store steps by itself;
 * the stored value needs all 32.
 */
static bool
takes_lane_zero(const struct ir_value *user, unsigned index)
{
	bool is_base = index == 0;
	bool is_stored = user->op == IR_SCATTER && index == 1;
	bool is_start_or_step =
	    user->flags & (IR_STRIDED | IR_TILED) && !is_stored;

	if (ir_has(user, IR_FROM_BASE) || ir_is_indexed_atomic(user))
		return is_base || is_start_or_step;
	if (ir_has(user, IR_OF_LANE_0))
		return true;
	return ir_class_of(user) == IR_PURE && user->shape.kind != IR_VARYING;
}

static struct ir_value *
ramp_test(struct ir_builder *b, enum ir_op op, struct ir_value *start,
    struct ir_value *bound)
{
	struct ir_value *test = ir_binary(b, op, start, bound);

	test->type = IR_BOOL;
	test->shape.kind = IR_VARYING;
	return test;
}

static struct ir_value *
compare_by_scalars(struct ir_function *function, struct ir_value *test)
{
	bool swapped = test->operands[0]->shape.kind == IR_UNIFORM;
	struct ir_value *start = test->operands[swapped];
	struct ir_value *bound = test->operands[!swapped];
	struct ir_builder b = ir_before(function, test);

	if (test->shape.kind != IR_VARYING || bound->shape.kind != IR_UNIFORM ||
	    start->shape.kind != IR_LINEAR || start->shape.stride != 1 ||
	    (start->type != IR_I32 && start->type != IR_I64))
		return NULL;
	if (test->op == IR_EQ)
		return ramp_test(&b, IR_RAMP_EQ, start, bound);
	if (test->op == IR_NE)
		return ir_not(&b, ramp_test(&b, IR_RAMP_EQ, start, bound));
	/* With their signs flipped, signed numbers compare as unsigned ones. */
	if (test->op == IR_SLT) {
		uint64_t sign = (uint64_t)1 << (8 * ir_size(start->type) - 1);

		start = ir_with(&b, IR_XOR, start, sign);
		bound = ir_with(&b, IR_XOR, bound, sign);
	}

	if (!swapped)
		return ramp_test(&b, IR_RAMP_LT, start, bound);

	struct ir_value *next = ir_with(&b, IR_ADD, bound, 1);

	return ir_binary(&b, IR_AND, ir_with(&b, IR_NE, next, 0),
	    ir_not(&b, ramp_test(&b, IR_RAMP_LT, start, next)));
}

static struct ir_value *
first_by_scalars(struct ir_function *function, struct ir_value *first)
{
	struct ir_value *start = first->operands[0];
	struct ir_builder b = ir_before(function, first);

	if (start->shape.kind != IR_LINEAR)
		return NULL;

	struct ir_value *lane = ir_resize(&b,
	    ir_insert(&b, IR_FIRST_LANE, IR_I32, 0), start->type, false);

	return ir_binary(&b, IR_ADD, start,
	    ir_with(&b, IR_MUL, lane, start->shape.stride));
}

static void
widen_operand(struct ir_function *function, struct ir_value *user,
    unsigned index)
{
	struct ir_value *start = user->operands[index];
	struct ir_builder b = ir_before(function, ir_place_of_use(user, index));

	user->operands[index] = ir_ramp(&b, start, start->shape.stride);
}

void
lower_ramps(struct ir_function *function)
{
	IR_EACH_VALUE(user, function) {
		if (ir_is_comparison(user))
			user->replacement = compare_by_scalars(function, user);
		if (user->op == IR_FIRST_VALUE)
			user->replacement = first_by_scalars(function, user);
		for (unsigned i = 0; i < user->count; i++)
			if (user->operands[i]->shape.kind == IR_LINEAR &&
			    !takes_lane_zero(user, i))
				widen_operand(function, user, i);
	}
	for (unsigned i = 0; i < function->values.count; i++) {
		struct ir_value *value = function->values.items[i];

		if (value->shape.kind == IR_LINEAR)
			value->shape = (struct ir_shape){IR_UNIFORM, 0, 0};
	}
}
