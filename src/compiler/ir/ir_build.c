/*
 * Making values.  The builder folds only what its callers produce in bulk.
 */
#include "config.h"

#include "compiler/ir/ir.h"

struct ir_builder
ir_before(struct ir_function *function, struct ir_value *value)
{
	return (
	    struct ir_builder){function, value->block, value, value->location};
}

struct ir_value *
ir_leaf(struct ir_builder *builder, enum ir_op op, enum ir_type type,
    uint64_t immediate)
{
	struct ir_function *function = builder->function;
	struct ir_value *value = ARENA_NEW(function->arena, struct ir_value, 1);

	value->op = op;
	value->type = type;
	value->immediate = immediate;
	value->id = function->values.count;
	value->location = builder->location;
	value->shape.kind = IR_UNIFORM;
	list_add(function->arena, &function->values, value);
	return value;
}

struct ir_value *
ir_constant(struct ir_builder *builder, enum ir_type type, uint64_t bits)
{
	if (type == IR_BOOL)
		bits &= 1;
	else if (ir_size(type) < 8)
		bits &= ((uint64_t)1 << 8 * ir_size(type)) - 1;
	return ir_leaf(builder, IR_CONSTANT, type, bits);
}

void
ir_place(struct ir_builder *builder, struct ir_value *value)
{
	struct ir_block *block = builder->block;
	struct ir_value *next = builder->before;

	value->block = block;
	value->next = next;
	value->previous = next ? next->previous : block->last;
	*(value->previous ? &value->previous->next : &block->first) = value;
	*(next ? &next->previous : &block->last) = value;
}

struct ir_value *
ir_insert(struct ir_builder *builder, enum ir_op op, enum ir_type type,
    unsigned count)
{
	struct ir_value *value = ir_leaf(builder, op, type, 0);

	value->count = count;
	value->operands =
	    ARENA_NEW(builder->function->arena, struct ir_value *, count);
	ir_place(builder, value);
	return value;
}

struct ir_value *
ir_copy(struct ir_builder *builder, const struct ir_value *value)
{
	struct ir_value *copy =
	    ir_insert(builder, value->op, value->type, value->count);

	for (unsigned i = 0; i < value->count; i++)
		copy->operands[i] = value->operands[i];
	copy->flags = value->flags;
	copy->immediate = value->immediate;
	copy->mode = value->mode;
	copy->name = value->name;
	copy->alignment = value->alignment;
	copy->space = value->space;
	copy->shape = value->shape;
	copy->location = value->location;
	return copy;
}

struct ir_block *
ir_split_edge(struct ir_function *function, struct ir_block *block,
    unsigned index)
{
	struct ir_block *pred = ir_pred(block, index);
	struct ir_builder b = {function, ir_new_block(function), NULL,
	    pred->last->location};

	pred->succs[pred->succs[0] != block] = b.block;
	list_add(function->arena, &b.block->preds, pred);
	b.block->succs[b.block->succ_count++] = block;
	block->preds.items[index] = b.block;
	ir_insert(&b, IR_JUMP, IR_VOID, 0);
	return b.block;
}

/* Keeps uniformity up to date for the passes that run after its analysis. */
static void
attach(struct ir_value *value, unsigned index, struct ir_value *operand)
{
	value->operands[index] = operand;
	if (operand->shape.kind == IR_VARYING)
		value->shape.kind = IR_VARYING;
}

struct ir_value *
ir_unary(struct ir_builder *builder, enum ir_op op, enum ir_type type,
    struct ir_value *a)
{
	struct ir_value *value = ir_insert(builder, op, type, 1);

	attach(value, 0, a);
	return value;
}

static struct ir_value *
fold(struct ir_builder *builder, enum ir_op op, struct ir_value *a,
    struct ir_value *b)
{
	bool adds = op == IR_ADD || op == IR_OFFSET || op == IR_OR;
	bool known = a->op == IR_CONSTANT;

	if (known && !ir_bits(a) && adds && a->type == b->type)
		return b;
	if (b->op != IR_CONSTANT)
		return NULL;
	if (!ir_bits(b) &&
	    (adds || op == IR_SUB || op == IR_SHL || op == IR_LSHR))
		return a;
	if (ir_bits(b) == 1 && op == IR_MUL)
		return a;
	if (known && op == IR_MUL)
		return ir_constant(builder, a->type, ir_bits(a) * ir_bits(b));
	if (known && op == IR_SHL && ir_bits(b) < 32)
		return ir_constant(builder, a->type, ir_bits(a) << ir_bits(b));
	if (known && op == IR_ADD)
		return ir_constant(builder, a->type, ir_bits(a) + ir_bits(b));
	return NULL;
}

struct ir_value *
ir_binary(struct ir_builder *builder, enum ir_op op, struct ir_value *a,
    struct ir_value *b)
{
	struct ir_value *value = fold(builder, op, a, b);

	if (value)
		return value;
	value = ir_insert(builder, op, a->type, 2);
	if (ir_is_comparison(value))
		value->type = IR_BOOL;
	attach(value, 0, a);
	attach(value, 1, b);
	return value;
}

struct ir_value *
ir_with(struct ir_builder *builder, enum ir_op op, struct ir_value *a,
    uint64_t constant)
{
	enum ir_type type = op == IR_OFFSET ? IR_I64 : a->type;

	return ir_binary(builder, op, a, ir_constant(builder, type, constant));
}

struct ir_value *
ir_ternary(struct ir_builder *builder, enum ir_op op, struct ir_value *a,
    struct ir_value *b, struct ir_value *c)
{
	struct ir_value *value = ir_insert(builder, op, b->type, 3);

	attach(value, 0, a);
	attach(value, 1, b);
	attach(value, 2, c);
	return value;
}

struct ir_value *
ir_not(struct ir_builder *builder, struct ir_value *a)
{
	return ir_with(builder, IR_XOR, a, UINT64_MAX);
}

struct ir_value *
ir_ramp(struct ir_builder *builder, struct ir_value *start, int64_t stride)
{
	struct ir_value *ramp = ir_unary(builder, IR_RAMP, start->type, start);

	ramp->immediate = (uint64_t)stride;
	ramp->shape.kind = IR_VARYING;
	return ramp;
}

struct ir_value *
ir_resize(struct ir_builder *builder, struct ir_value *a, enum ir_type type,
    bool is_signed)
{
	if (a->type == type)
		return a;
	if (a->type == IR_BOOL)
		return ir_ternary(builder, IR_SELECT, a,
		    ir_constant(builder, type, is_signed ? UINT64_MAX : 1),
		    ir_constant(builder, type, 0));
	if (a->op == IR_CONSTANT)
		return ir_constant(builder, type,
		    is_signed ? (uint64_t)ir_sign_extend(ir_bits(a), a->type)
			      : ir_bits(a));
	if (type == IR_BOOL)
		return ir_with(builder, IR_NE, ir_with(builder, IR_AND, a, 1),
		    0);
	if ((ir_has(a, IR_CONVERTS)) && a->operands[0]->type == type &&
	    ir_size(type) < ir_size(a->type))
		return a->operands[0];
	is_signed = is_signed && ir_size(type) > ir_size(a->type);
	return ir_unary(builder, is_signed ? IR_CONVERT_SIGNED : IR_CONVERT,
	    type, a);
}

struct ir_value *
ir_reinterpret(struct ir_builder *builder, struct ir_value *a,
    enum ir_type type)
{
	if (a->type == type)
		return a;
	if (a->type == IR_BOOL || type == IR_BOOL)
		return ir_resize(builder, a, type, false);
	if (a->op == IR_CONSTANT && (!ir_bits(a) || type != IR_POINTER))
		return ir_constant(builder, type, ir_bits(a));
	if (a->type == IR_POINTER)
		return ir_reinterpret(builder,
		    ir_unary(builder, IR_TO_ADDRESS, IR_I64, a), type);
	if (type == IR_POINTER)
		return ir_unary(builder, IR_TO_POINTER, type,
		    ir_reinterpret(builder, a, IR_I64));
	return ir_unary(builder, IR_BITCAST, type, a);
}

static struct ir_value *
access_piece(struct ir_builder *builder, const struct ir_access *access,
    unsigned offset, enum ir_type type, struct ir_value *stored)
{
	struct ir_value *pointer =
	    ir_with(builder, IR_OFFSET, access->pointer, offset);
	struct ir_value *value = stored
	    ? ir_insert(builder, IR_STORE, IR_VOID, 2)
	    : ir_insert(builder, IR_LOAD, type, 1);
	unsigned bits = access->alignment | offset;

	value->operands[0] = pointer;
	if (stored)
		value->operands[1] = stored;
	value->alignment = bits & -bits;
	value->flags = access->flags;
	return value;
}

static unsigned
piece_size(const struct ir_access *access, unsigned offset)
{
	unsigned size = 8;

	while (size > 1 &&
	    (size > access->piece_size || size > access->size - offset))
		size /= 2;
	return size;
}

/* Memory holds no bools, and holds pointers as addresses. */
static enum ir_type
memory_type(enum ir_type type)
{
	return ir_is_float(type) ? type : ir_integer_type(ir_size(type));
}

struct ir_value *
ir_load(struct ir_builder *builder, enum ir_type type, struct ir_access access)
{
	if (piece_size(&access, 0) == ir_size(type))
		return ir_reinterpret(builder,
		    access_piece(builder, &access, 0, memory_type(type), NULL),
		    type);

	enum ir_type wide = access.size > 4 ? IR_I64 : IR_I32;
	struct ir_value *whole = ir_constant(builder, wide, 0);

	for (unsigned at = 0; at < access.size; at += piece_size(&access, at)) {
		struct ir_value *piece = access_piece(builder, &access, at,
		    ir_integer_type(piece_size(&access, at)), NULL);

		piece = ir_resize(builder, piece, wide, false);
		whole = ir_binary(builder, IR_OR, whole,
		    ir_with(builder, IR_SHL, piece, (uint64_t)8 * at));
	}
	whole = ir_resize(builder, whole, ir_integer_type(access.size), false);
	return ir_reinterpret(builder, whole, type);
}

void
ir_store(struct ir_builder *builder, struct ir_value *value,
    struct ir_access access)
{
	if (piece_size(&access, 0) == ir_size(value->type)) {
		access_piece(builder, &access, 0, IR_VOID,
		    ir_reinterpret(builder, value, memory_type(value->type)));
		return;
	}
	value = ir_reinterpret(builder, value, ir_integer_type(access.size));
	value =
	    ir_resize(builder, value, access.size > 4 ? IR_I64 : IR_I32, false);
	for (unsigned at = 0; at < access.size; at += piece_size(&access, at))
		access_piece(builder, &access, at, IR_VOID,
		    ir_resize(builder,
			ir_with(builder, IR_LSHR, value, (uint64_t)8 * at),
			ir_integer_type(piece_size(&access, at)), false));
}
