/*
 * Find each value's shape: how it differs across the threads of a group.  In a
 * block whose rows are whole warps:
 *
 *	n = blockIdx.x * blockDim.x	uniform: the same in all lanes
 *	i = n + threadIdx.x		linear: lane 0's value plus lane * 1
 *	&a[threadIdx.x]			linear, with a stride of 4
 *	i / 32				uniform, since n is a multiple of 32
 *	a[i]				varying
 *
 * To know that of i / 32, a shape also counts the low bits that are zero in
 * lane 0.  If the lanes' numbers fit in those, nothing carries out of them.
 *
 * Shapes start unknown and only get worse.  The schedule is made afresh in each
 * round, since a branch that turns out to diverge makes the phis after it vary.
 *
 * Needs:      ordered blocks, and objects placed.
 * Guarantees: every value has a shape, and the schedule agrees with them.
 */
#include "config.h"

#include "compiler/analysis/analysis.h"

/* The most low bits that can be zero. */
#define ALL_ZEROS 64
/* More bits than any type has, so that every test of lane_bits() fails. */
#define TOO_MANY_BITS 65

struct analyzer {
	struct ir_function *function;
	enum ir_grouping grouping;
	bool loads_vary; /* even those from one address */
};

static const struct ir_shape varying = {IR_VARYING, 0, 0};

static unsigned
smaller(unsigned a, unsigned b)
{
	return a < b ? a : b;
}

static unsigned
zeros_of(uint64_t number)
{
	return number ? (unsigned)__builtin_ctzll(number) : ALL_ZEROS;
}

/*
 * Varying if worst is; otherwise linear, or uniform if the stride comes to 0.
 */
static struct ir_shape
stepping(const struct ir_value *value, enum ir_shape_kind worst,
    uint64_t stride, unsigned zeros)
{
	struct ir_shape shape = {worst, ir_sign_extend(stride, value->type),
	    smaller(zeros, ALL_ZEROS)};

	if (worst == IR_VARYING)
		return varying;
	if (!shape.stride)
		shape.kind = IR_UNIFORM;
	return shape;
}

static struct ir_shape
leaf_shape(const struct analyzer *analyzer, const struct ir_value *value)
{
	const struct ir_shape lanes = {IR_LINEAR, 1, WARP_BITS};
	struct ir_shape shape = {IR_UNIFORM, 0, 0};

	switch (value->op) {
	case IR_CONSTANT:
		shape.zeros = zeros_of(ir_bits(value));
		break;
	case IR_THREAD_INDEX:
		if (!ir_groups_rows(analyzer->grouping))
			return varying;
		return ir_axis(value) ? shape : lanes;
	case IR_LANE:
		return analyzer->grouping == IR_GROUP_BLOCK ? varying : lanes;
	case IR_BLOCK_SIZE:
		if (analyzer->grouping == IR_GROUP_FULL_WARPS &&
		    !ir_axis(value))
			shape.zeros = WARP_BITS;
		break;
	case IR_OBJECT:
		/* Each warp has its own frame. */
		if (ir_is_warp_form(analyzer->function) &&
		    analyzer->grouping == IR_GROUP_BLOCK &&
		    (value->object->in_frame ||
			value->object->kind == IR_OBJECT_STACK))
			return varying;
		if (value->object->kind != IR_OBJECT_PRIVATE ||
		    value->object->interleaved)
			break;
		if (!ir_is_warp_form(analyzer->function))
			return varying;
		return stepping(value, IR_LINEAR,
		    analyzer->function->frame_size, 0);
	default:
		break;
	}
	return shape;
}

/* What is true of a value that may have either shape. */
static struct ir_shape
join(struct ir_shape a, struct ir_shape b)
{
	if (a.kind == IR_UNKNOWN)
		return b;
	if (b.kind == IR_UNKNOWN)
		return a;
	if (a.kind == IR_VARYING || b.kind == IR_VARYING ||
	    a.stride != b.stride)
		return varying;
	return (struct ir_shape){a.kind, a.stride, smaller(a.zeros, b.zeros)};
}

/* A phi, or a select on a uniform condition. */
static struct ir_shape
choice_shape(const struct ir_value *value, unsigned first)
{
	struct ir_shape shape = {IR_UNKNOWN, 0, 0};

	for (unsigned i = first; i < value->count; i++)
		if (value->operands[i]->op != IR_UNDEFINED)
			shape = join(shape, value->operands[i]->shape);
	if (shape.kind == IR_UNKNOWN)
		return (struct ir_shape){IR_UNIFORM, 0, ALL_ZEROS};
	return shape;
}

/*
 * If the lanes of a linear value differ only in their low bits, with no carry
 * out of them, how many those are.  For 4 * threadIdx.x that is 7.
 */
static unsigned
lane_bits(struct ir_shape shape)
{
	if (shape.kind != IR_LINEAR || shape.stride <= 0 ||
	    shape.stride > INT32_MAX)
		return TOO_MANY_BITS;

	unsigned bits =
	    64 - (unsigned)__builtin_clzll((WARP_SIZE - 1) * shape.stride);

	return bits <= shape.zeros ? bits : TOO_MANY_BITS;
}

/* A wider type keeps a stride only if the value cannot wrap between lanes. */
static struct ir_shape
conversion_shape(const struct ir_value *value)
{
	const struct ir_value *from = value->operands[0];
	struct ir_shape a = from->shape;
	unsigned width = 8 * ir_size(from->type);

	if (ir_is_float(value->type) || ir_is_float(from->type))
		return a.kind == IR_UNIFORM ? stepping(value, a.kind, 0, 0)
					    : varying;
	if (a.kind == IR_UNIFORM || a.kind == IR_VARYING)
		return a;
	if (ir_size(value->type) < ir_size(from->type))
		return stepping(value, a.kind, a.stride, a.zeros);
	return lane_bits(a) < width ? a : varying;
}

/* Such as threadIdx.x < 32, which never splits a warp. */
static bool
compares_whole_warps(const struct ir_value *value)
{
	const struct ir_value *a = value->operands[0], *b = value->operands[1];
	unsigned width = 8 * ir_size(a->type);
	int64_t bound;

	if (value->op != IR_LT && value->op != IR_SLT)
		return false;
	if (b->shape.kind == IR_UNIFORM && lane_bits(a->shape) < width)
		return lane_bits(a->shape) <= b->shape.zeros;
	return ir_is_constant(a, &bound) && lane_bits(b->shape) < width &&
	    lane_bits(b->shape) <= zeros_of((uint64_t)bound + 1);
}

/* An integer operation whose second operand is a constant. */
static struct ir_shape
constant_operation_shape(const struct ir_value *value, uint64_t constant)
{
	struct ir_shape a = value->operands[0]->shape;
	unsigned count = constant & (8 * ir_size(value->type) - 1);
	unsigned bits = lane_bits(a);

	switch (value->op) {
	case IR_MUL:
		return stepping(value, a.kind, a.stride * constant,
		    a.zeros + zeros_of(constant));
	case IR_SHL:
		return stepping(value, a.kind, (uint64_t)a.stride << count,
		    a.zeros + count);
	case IR_LSHR:
	case IR_ASHR:
		if (a.kind == IR_UNIFORM || bits <= count)
			return stepping(value, IR_UNIFORM, 0, 0);
		return varying;
	case IR_AND:
		if (a.kind == IR_UNIFORM || bits <= zeros_of(constant))
			return stepping(value, IR_UNIFORM, 0,
			    zeros_of(constant));
		/* Bits below the stride are zero anyway, as in (t << 2) & 124. */
		constant |= (a.stride & -a.stride) - 1;
		return bits <= zeros_of(~constant) ? a : varying;
	case IR_XOR:
		if (constant == UINT64_MAX)
			return stepping(value, a.kind, -(uint64_t)a.stride, 0);
		__attribute__((fallthrough));
	case IR_OR:
		return bits <= zeros_of(constant)
		    ? stepping(value, a.kind, a.stride,
			  smaller(a.zeros, zeros_of(constant)))
		    : varying;
	default:
		return varying;
	}
}

static struct ir_shape
arithmetic_shape(const struct ir_value *value, enum ir_shape_kind worst)
{
	struct ir_shape a = value->operands[0]->shape;
	struct ir_shape b = value->operands[value->count - 1]->shape;
	struct ir_shape shape = varying;
	int64_t constant;

	if (ir_has(value, IR_ADDS))
		return stepping(value, worst, (uint64_t)a.stride + b.stride,
		    smaller(a.zeros, b.zeros));
	if (value->op == IR_SUB)
		return stepping(value, worst, (uint64_t)a.stride - b.stride,
		    smaller(a.zeros, b.zeros));
	if (value->op == IR_MUL && worst == IR_UNIFORM)
		return stepping(value, worst, 0, a.zeros + b.zeros);
	if (ir_is_comparison(value) && compares_whole_warps(value))
		worst = IR_UNIFORM;
	else if (value->count == 2 && value->type != IR_BOOL &&
	    ir_is_constant(value->operands[1], &constant))
		shape = constant_operation_shape(value, constant);
	if (shape.kind == IR_VARYING && worst == IR_UNIFORM)
		return stepping(value, worst, 0, 0);
	return shape;
}

static bool
is_uniform(const struct ir_value *value)
{
	return value->shape.kind == IR_UNIFORM;
}

static bool
sync_is_uniform(const struct analyzer *analyzer, const struct ir_value *value)
{
	int64_t width;

	if (value->op == IR_BARRIER)
		return true;
	if (analyzer->grouping == IR_GROUP_BLOCK || value->op == IR_MATRIX)
		return false;
	if (value->op == IR_SHUFFLE)
		return value->shuffle == IR_SHUFFLE_INDEX &&
		    is_uniform(value->operands[2]) &&
		    ir_is_constant(value->operands[3], &width) &&
		    width == WARP_SIZE;
	return !value->count || is_uniform(value->operands[0]);
}

/* Varying is worse than linear, and that is worse than uniform. */
static enum ir_shape_kind
worst_operand(const struct ir_value *value)
{
	enum ir_shape_kind worst = IR_UNIFORM;

	for (unsigned i = 0; i < value->count; i++) {
		if (value->operands[i]->shape.kind == IR_VARYING)
			return IR_VARYING;
		if (value->operands[i]->shape.kind == IR_LINEAR)
			worst = IR_LINEAR;
	}
	return worst;
}

static struct ir_shape
shape_of(const struct analyzer *analyzer, const struct ir_value *value)
{
	const struct ir_shape uniform = {IR_UNIFORM, 0, 0};
	enum ir_shape_kind worst = worst_operand(value);

	if (ir_class_of(value) == IR_SYNC)
		return sync_is_uniform(analyzer, value) ? uniform : varying;
	switch (value->op) {
	case IR_PHI:
		return schedule_joins(value->block) ? varying
						    : choice_shape(value, 0);
	case IR_SELECT:
		return is_uniform(value->operands[0]) ? choice_shape(value, 1)
						      : varying;
	case IR_CONVERT:
	case IR_CONVERT_SIGNED:
		return conversion_shape(value);
	case IR_ANY:
	case IR_FIRST_VALUE:
		return analyzer->grouping == IR_GROUP_BLOCK ? varying : uniform;
	case IR_ASSEMBLY:
	case IR_ATOMIC:
		return varying;
	case IR_CALL:
		/* A vector reads the clock once, as a GPU's warp does. */
		return value->call == IR_CALL_CLOCK &&
			analyzer->function->style == IR_STYLE_VECTOR &&
			analyzer->grouping != IR_GROUP_BLOCK
		    ? uniform
		    : varying;
	case IR_LOAD:
		/* Two warps may read a volatile at different times. */
		if (analyzer->loads_vary ||
		    (analyzer->grouping == IR_GROUP_BLOCK &&
			value->flags & IR_VOLATILE))
			return varying;
		break;
	default:
		if (ir_class_of(value) == IR_PURE)
			return arithmetic_shape(value, worst);
	}
	return worst == IR_UNIFORM ? uniform : varying;
}

static bool
propagate(const struct analyzer *analyzer)
{
	bool changed = false;

	IR_EACH_VALUE(value, analyzer->function) {
		struct ir_shape old = value->shape;
		struct ir_shape new = join(old, shape_of(analyzer, value));

		value->shape = new;
		changed |= new.kind != old.kind || new.zeros != old.zeros;
	}
	return changed;
}

static void
analyze(const struct analyzer *analyzer)
{
	struct ir_function *function = analyzer->function;

	for (unsigned i = 0; i < function->values.count; i++) {
		struct ir_value *value = function->values.items[i];

		value->shape = value->block
		    ? (struct ir_shape){IR_UNKNOWN, 0, 0}
		    : leaf_shape(analyzer, value);
	}
	do
		schedule_blocks(function);
	while (propagate(analyzer));
}

void
analyze_shapes(struct ir_function *function)
{
	analyze(&(struct analyzer){function, function->grouping, false});
}

void
analyze_common_shapes(struct ir_function *function)
{
	analyze(&(struct analyzer){function, IR_GROUP_BLOCK, true});
}

void
regroup_by_warps(struct ir_function *function)
{
	function->grouping = IR_GROUP_WARP;
}

void
forget_shapes(struct ir_function *function)
{
	for (unsigned i = 0; i < function->values.count; i++) {
		struct ir_value *value = function->values.items[i];

		value->shape = (struct ir_shape){IR_UNKNOWN, 0, 0};
	}
	IR_EACH_BLOCK(block, function)
		block->parked = NULL;
}
