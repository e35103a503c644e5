/*
 * Find whether a varying index lays the lanes out as a tile: each of the five
 * bits of a lane's number adds a step of its own to lane 0's index.  That is so
 * when a thread works out its row and column by a power of two:
 *
 *	t = threadIdx.x		steps 1, 2, 4, 8, 16
 *	t % 8			steps 1, 2, 4, 0, 0
 *	t / 8 * n + t % 8	steps 1, 2, 4, n, 2 * n
 *
 * Needs: shapes.
 */
#include "config.h"

#include <stdlib.h>

#include "compiler/analysis/analysis.h"

/* How far back to follow operands. */
#define MAX_DEPTH 14
/* Of the number of a lane among eight. */
#define EVEN_BITS 3
/* With steps up to this, lane 0 is as far from a wrap as the active lanes. */
#define MAX_DIVIDED (1 << 20)

/*
 * A value in which each bit of the lane's number has one place, or none.  Those
 * places are zero in lane 0, so masks and shifts only drop or move them.
 */
struct field {
	struct ir_value *start;
	uint32_t places[WARP_BITS];
};

static bool
find_linear_field(struct ir_value *value, struct field *field)
{
	int64_t stride = value->shape.stride, constant;
	unsigned zeros = value->shape.zeros;

	/* As in 4 * t + 1: nothing carries from below the stride. */
	if (value->op == IR_ADD &&
	    ir_is_constant(value->operands[1], &constant) && constant >= 0 &&
	    constant < stride)
		zeros = value->operands[0]->shape.zeros;
	if (stride <= 0 || stride & (stride - 1) ||
	    __builtin_ctzll(stride) + WARP_BITS > (int)zeros ||
	    stride << WARP_BITS >= (int64_t)1 << (8 * ir_size(value->type) - 1))
		return false;
	field->start = value;
	for (unsigned i = 0; i < WARP_BITS; i++)
		field->places[i] = (uint32_t)stride << i;
	return true;
}

static bool
find_field(struct ir_builder *b, struct ir_value *value, unsigned depth,
    struct field *field)
{
	unsigned width = 8 * ir_size(value->type);
	bool masks = value->op == IR_AND || value->op == IR_OR ||
	    value->op == IR_CONVERT;
	int64_t constant = -1;

	if (width > 32 || value->type == IR_BOOL || ir_is_float(value->type))
		return false;
	if (value->shape.kind == IR_LINEAR)
		return find_linear_field(value, field);
	if (depth == MAX_DEPTH ||
	    (!masks && value->op != IR_SHL && value->op != IR_LSHR &&
		value->op != IR_ASHR) ||
	    (value->count == 2 &&
		!ir_is_constant(value->operands[1], &constant)) ||
	    !find_field(b, value->operands[0], depth + 1, field))
		return false;
	for (unsigned i = 0; i < WARP_BITS; i++) {
		uint32_t *place = &field->places[i];

		if (masks)
			*place &= value->op == IR_OR ? ~constant : constant;
		else if (value->op == IR_SHL)
			*place <<= constant & 31;
		else
			*place >>= constant & 31;
		*place &= UINT32_MAX >> (32 - width);
		/* A sign that varied would spread to other places. */
		if (*place >> 31)
			return false;
	}
	field->start = value->count == 2
	    ? ir_binary(b, value->op, field->start, value->operands[1])
	    : ir_resize(b, field->start, value->type, false);
	return true;
}

/* Steps add up, and a factor that is uniform multiplies each. */
static bool
combine(struct ir_builder *b, const struct ir_value *value,
    const struct tile parts[2], struct tile *tile)
{
	bool sums = value->op == IR_ADD || value->op == IR_SUB;
	bool swapped =
	    value->op == IR_MUL && value->operands[0]->shape.kind == IR_UNIFORM;

	if (!sums && value->operands[!swapped]->shape.kind != IR_UNIFORM)
		return false;
	tile->start = ir_binary(b, value->op, parts[0].start, parts[1].start);
	for (unsigned i = 0; i < WARP_BITS; i++)
		tile->steps[i] =
		    ir_binary(b, value->op, parts[swapped].steps[i],
			sums ? parts[1].steps[i] : parts[!swapped].start);
	return true;
}

/* As in tile | 8: bits below those of every step are the same in all lanes. */
static bool
sets_low_bits(struct ir_builder *b, const struct ir_value *index,
    struct tile *tile)
{
	int64_t bits, step;

	if (!ir_is_constant(index->operands[1], &bits) || bits < 0)
		return false;
	for (unsigned i = 0; i < WARP_BITS; i++)
		if (!ir_is_constant(tile->steps[i], &step) ||
		    (step && (step & -step) <= bits))
			return false;
	tile->start = ir_binary(b, index->op, tile->start, index->operands[1]);
	return true;
}

/*
 * Of a tile whose steps are all multiples of 8, % 8 is the same in all lanes.  And
 * / 8 divides the steps, if it is marked as being far from a wrap.
 */
static bool
divide(struct ir_builder *b, const struct ir_value *index, struct tile *tile)
{
	int64_t constant, step;

	if (!ir_is_constant(index->operands[1], &constant) || constant < 0)
		return false;

	int64_t low = index->op == IR_AND ? constant
					  : ((int64_t)1 << (constant & 31)) - 1;

	for (unsigned i = 0; i < WARP_BITS; i++) {
		if (!ir_is_constant(tile->steps[i], &step) ||
		    (step && (step & -step) <= low) ||
		    llabs(step) > MAX_DIVIDED)
			return false;
		tile->steps[i] = ir_constant(b, IR_I32,
		    index->op == IR_AND ? 0 : step / (low + 1));
	}
	tile->start = ir_binary(b, index->op, tile->start, index->operands[1]);
	return true;
}

bool
find_tile(struct ir_builder *b, struct ir_value *index, unsigned depth,
    struct tile *tile)
{
	bool ramp = index->op == IR_RAMP;
	struct field field;
	struct tile parts[2];

	if (index->shape.kind != IR_VARYING || ramp) {
		uint64_t stride = ramp ? ir_stride(index) : index->shape.stride;

		tile->start = ramp ? index->operands[0] : index;
		for (unsigned i = 0; i < WARP_BITS; i++)
			tile->steps[i] = ir_constant(b, IR_I32, stride << i);
		return true;
	}
	if (find_field(b, index, depth, &field)) {
		tile->start = field.start;
		for (unsigned i = 0; i < WARP_BITS; i++)
			tile->steps[i] =
			    ir_constant(b, IR_I32, field.places[i]);
		return true;
	}
	if (depth < MAX_DEPTH && (index->op == IR_OR || index->op == IR_XOR))
		return find_tile(b, index->operands[0], depth + 1, tile) &&
		    sets_low_bits(b, index, tile);
	if (depth < MAX_DEPTH &&
	    (index->op == IR_AND ||
		(index->op == IR_ASHR && index->flags & IR_NO_SIGNED_WRAP)))
		return find_tile(b, index->operands[0], depth + 1, tile) &&
		    divide(b, index, tile);
	return depth < MAX_DEPTH &&
	    (index->op == IR_ADD || index->op == IR_SUB ||
		index->op == IR_MUL || index->op == IR_SHL) &&
	    find_tile(b, index->operands[0], depth + 1, &parts[0]) &&
	    find_tile(b, index->operands[1], depth + 1, &parts[1]) &&
	    combine(b, index, parts, tile);
}

/* Adds what each of the low bits of a lane's number adds to value * scale. */
static bool
add_steps(struct ir_builder *b, struct ir_value *value, uint64_t scale,
    unsigned depth, uint64_t steps[EVEN_BITS])
{
	struct tile tile;
	int64_t number;

	if (value->shape.kind != IR_VARYING) {
		for (unsigned i = 0; i < EVEN_BITS; i++)
			steps[i] += scale * value->shape.stride << i;
		return true;
	}
	if (value->type == IR_I32) {
		if (!find_tile(b, value, 0, &tile))
			return false;
		for (unsigned i = 0; i < EVEN_BITS; i++) {
			if (!ir_is_constant(tile.steps[i], &number))
				return false;
			steps[i] += scale * number;
		}
		return true;
	}
	if (depth++ == MAX_DEPTH)
		return false;
	if (ir_has(value, IR_CONVERTS))
		return value->operands[0]->type == IR_I32 &&
		    add_steps(b, value->operands[0], scale, depth, steps);
	if (ir_has(value, IR_ADDS))
		return add_steps(b, value->operands[0], scale, depth, steps) &&
		    add_steps(b, value->operands[1], scale, depth, steps);
	return value->op == IR_MUL &&
	    ir_is_constant(value->operands[1], &number) &&
	    add_steps(b, value->operands[0], scale * number, depth, steps);
}

bool
find_even_step(struct ir_function *function, struct ir_value *access,
    int64_t *step)
{
	struct ir_builder b = ir_before(function, access);
	uint64_t steps[EVEN_BITS] = {0};

	if (!add_steps(&b, access->operands[0], 1, 0, steps))
		return false;
	*step = (int64_t)steps[0];
	return steps[1] == 2 * steps[0] && steps[2] == 4 * steps[0];
}
