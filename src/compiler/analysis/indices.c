/*
 * What can be told about a varying 32-bit index from the way it is computed.
 * These are questions that passes ask, each with an example:
 *
 *	find_step		threadIdx.x * n + k	steps by n
 *	split_uniform		a + varying + b		a + b, and varying
 *	is_often_regular	min(i + 1, n - 1)	yes
 *	is_bounds_test		i < n && y < height	yes
 *	constant_part		p + 8 * i + 4		4
 *	find_difference		&a[i] and &a[i + 1]	4
 *
 * Needs: shapes.
 */
#include "config.h"

#include "compiler/analysis/analysis.h"

/* How far back to follow operands. */
#define MAX_DEPTH 6

bool
is_extension(const struct ir_value *value)
{
	return value->type == IR_I64 && ir_has(value, IR_CONVERTS) &&
	    value->operands[0]->type == IR_I32;
}

static const struct ir_value *
unextended(const struct ir_value *value)
{
	return is_extension(value) ? value->operands[0] : value;
}

bool
is_builtin_x(const struct ir_value *value, enum ir_op op)
{
	value = unextended(value);
	return value->op == op && !ir_axis(value);
}

bool
is_block_start(const struct ir_value *value)
{
	value = unextended(value);
	if (value->op != IR_MUL)
		return false;

	bool swapped = is_builtin_x(value->operands[0], IR_BLOCK_SIZE);

	return is_builtin_x(value->operands[swapped], IR_BLOCK_INDEX) &&
	    is_builtin_x(value->operands[!swapped], IR_BLOCK_SIZE);
}

bool
is_flat_division(const struct ir_function *function,
    const struct ir_value *division)
{
	const struct ir_value *index = unextended(division->operands[0]);

	if (index->op != IR_ADD || is_block_start(index->operands[0]) ||
	    is_block_start(index->operands[1]))
		return true;
	/* LLVM writes i / n * n as i - i % n. */
	IR_EACH_VALUE(value, function)
		if (value->count == 2 &&
		    value->operands[0] == division->operands[0] &&
		    (value->op == IR_UDIV || value->op == IR_SDIV ||
			(value->op == IR_SUB &&
			    value->operands[1] == division)))
			return true;
	return false;
}

/* A row worked out from a thread's index: the same in most of a warp. */
static bool
is_row(const struct ir_value *index, unsigned depth)
{
	if (depth == MAX_DEPTH || index->count != 2 ||
	    ir_class_of(index) != IR_PURE)
		return false;
	if (index->op == IR_UDIV || index->op == IR_SDIV)
		return index->operands[0]->shape.kind == IR_LINEAR &&
		    index->operands[1]->shape.kind == IR_UNIFORM;
	/* Only a guess: a count that is no constant goes by its immediate. */
	if (index->op == IR_LSHR || index->op == IR_ASHR)
		return index->operands[0]->shape.kind == IR_LINEAR &&
		    index->operands[1]->immediate >= WARP_BITS;
	for (unsigned i = 0; i < 2; i++)
		if (index->operands[!i]->shape.kind == IR_UNIFORM)
			return is_row(index->operands[i], depth + 1);
	return false;
}

/* Such as a texture's coordinate. */
static bool
is_clamped_float(const struct ir_value *index)
{
	return index->op == IR_TO_SIGNED &&
	    index->operands[0]->op == IR_FUNCTION &&
	    strcmp(index->operands[0]->name, "fmin") == 0;
}

/* Clamped, wrapped and exchanged indices are mostly consecutive. */
bool
is_often_regular(const struct ir_value *index, unsigned depth)
{
	if (index->shape.kind != IR_VARYING)
		return index->shape.stride == 1;
	if (index->op == IR_THREAD_INDEX || is_row(index, 0) ||
	    is_clamped_float(index))
		return true;
	if (depth == MAX_DEPTH || ir_class_of(index) != IR_PURE ||
	    index->flags & IR_RARE || index->op == IR_MUL ||
	    index->op == IR_SHL || index->op == IR_LSHR || index->op == IR_ASHR)
		return false;
	/* As in i = next[i]: after one trip, the first value says nothing. */
	for (unsigned i = 0; index->op == IR_PHI && i < index->count; i++)
		if (!ir_is_pure(index->operands[i]))
			return false;
	for (unsigned i = index->op == IR_SELECT; i < index->count; i++)
		if (is_often_regular(index->operands[i], depth + 1))
			return true;
	return false;
}

struct ir_value *
split_uniform(struct ir_builder *b, struct ir_value *index, unsigned depth,
    struct ir_value **uniform)
{
	struct ir_value *rest[2] = {NULL, NULL};

	if (index->op != IR_ADD || index->shape.kind != IR_VARYING ||
	    depth == MAX_DEPTH)
		return index;
	for (unsigned i = 0; i < 2; i++) {
		struct ir_value *term = index->operands[i];

		if (term->shape.kind == IR_UNIFORM)
			*uniform = ir_binary(b, IR_ADD, *uniform, term);
		else
			rest[i] = split_uniform(b, term, depth + 1, uniform);
	}
	if (rest[0] && rest[1])
		return ir_binary(b, IR_ADD, rest[0], rest[1]);
	if (!rest[0] && !rest[1])
		return ir_constant(b, IR_I32, 0);
	return rest[0] ? rest[0] : rest[1];
}

bool
find_step(struct ir_builder *b, struct ir_value *index, unsigned depth,
    struct ir_value **start, struct ir_value **step)
{
	struct ir_value *starts[2], *steps[2];

	if (index->shape.kind != IR_VARYING || index->op == IR_RAMP) {
		bool ramp = index->op == IR_RAMP;

		*start = ramp ? index->operands[0] : index;
		*step = ir_constant(b, index->type,
		    (uint64_t)(ramp ? ir_stride(index) : index->shape.stride));
		return true;
	}
	if (depth == MAX_DEPTH ||
	    (index->op != IR_ADD && index->op != IR_SUB &&
		index->op != IR_MUL && index->op != IR_SHL))
		return false;
	for (unsigned i = 0; i < 2; i++)
		if (!find_step(b, index->operands[i], depth + 1, &starts[i],
			&steps[i]))
			return false;
	*start = ir_binary(b, index->op, starts[0], starts[1]);
	if (index->op == IR_ADD || index->op == IR_SUB)
		*step = ir_binary(b, index->op, steps[0], steps[1]);
	else if (index->operands[1]->shape.kind == IR_UNIFORM)
		*step = ir_binary(b, index->op, steps[0], starts[1]);
	else if (index->operands[0]->shape.kind == IR_UNIFORM &&
	    index->op == IR_MUL)
		*step = ir_binary(b, IR_MUL, steps[1], starts[0]);
	else
		return false;
	return true;
}

bool
is_bounds_test(const struct ir_value *mask, unsigned depth)
{
	if (mask->shape.kind == IR_UNIFORM || mask->op == IR_RAMP_LT ||
	    mask->op == IR_RAMP_EQ)
		return true;
	if (depth == MAX_DEPTH ||
	    (mask->op != IR_AND && mask->op != IR_OR && mask->op != IR_XOR &&
		mask->op != IR_SELECT))
		return false;
	for (unsigned i = 0; i < mask->count; i++)
		if (!is_bounds_test(mask->operands[i], depth + 1))
			return false;
	return true;
}

uint64_t
constant_part(const struct ir_value *value, unsigned depth)
{
	if (value->op == IR_CONSTANT)
		return ir_bits(value);
	if (!value->count || depth == 2 * MAX_DEPTH)
		return 0;

	const struct ir_value *right = value->operands[value->count - 1];

	switch (value->op) {
	case IR_ADD:
	case IR_OFFSET:
		return constant_part(value->operands[0], depth + 1) +
		    constant_part(right, depth + 1);
	case IR_MUL:
		return constant_part(value->operands[0], depth + 1) *
		    (right->op == IR_CONSTANT ? ir_bits(right) : 0);
	case IR_CONVERT:
	case IR_CONVERT_SIGNED:
		return constant_part(right, depth + 1);
	default:
		return 0;
	}
}

/* Take off the constants that are added to it, by sums that have these flags. */
static const struct ir_value *
less_constants(const struct ir_value *value, unsigned flags, uint64_t *total)
{
	int64_t constant;

	for (; ir_has(value, IR_ADDS) && (value->flags & flags) == flags &&
	    ir_is_constant(value->operands[1], &constant);
	    value = value->operands[0])
		*total += flags & IR_NO_UNSIGNED_WRAP
		    ? ir_bits(value->operands[1])
		    : (uint64_t)constant;
	return value;
}

/* The flag that a sum needs for its extension to be that of its parts. */
static unsigned
flag_to_extend(const struct ir_value *extension)
{
	return extension->op == IR_CONVERT_SIGNED ||
		extension->flags & IR_NOT_NEGATIVE
	    ? IR_NO_SIGNED_WRAP
	    : IR_NO_UNSIGNED_WRAP;
}

/* Add scale * (b - a) to *difference.  Flags are those of an extension above. */
static bool
add_difference(const struct ir_value *a, const struct ir_value *b,
    unsigned flags, uint64_t scale, unsigned depth, uint64_t *difference)
{
	uint64_t from = 0, to = 0;
	int64_t factor;

	a = less_constants(a, flags, &from);
	b = less_constants(b, flags, &to);
	*difference += scale * (to - from);
	if (ir_is_same(a, b))
		return true;
	if (flags || depth == MAX_DEPTH)
		return false;
	if (is_extension(a) && is_extension(b))
		return flag_to_extend(a) == flag_to_extend(b) &&
		    add_difference(unextended(a), unextended(b),
			flag_to_extend(a), scale, depth + 1, difference);
	if (a->op != b->op)
		return false;
	if (a->op == IR_MUL && ir_is_constant(a->operands[1], &factor))
		return ir_is_same(a->operands[1], b->operands[1]) &&
		    add_difference(a->operands[0], b->operands[0], 0,
			scale * factor, depth + 1, difference);
	for (unsigned i = 0; i < 2; i++)
		if (!ir_has(a, IR_ADDS) ||
		    !add_difference(a->operands[i], b->operands[i], 0, scale,
			depth + 1, difference))
			return false;
	return true;
}

bool
find_difference(const struct ir_value *a, const struct ir_value *b,
    uint64_t *bytes)
{
	*bytes = 0;
	return add_difference(a, b, 0, 1, 0, bytes);
}
