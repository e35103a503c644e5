/*
 * The IR's structure: types, blocks, edges, and clearing away dead values.
 */
#include "config.h"

#include "compiler/ir/ir.h"

const struct ir_op_spec ir_op_specs[IR_OP_COUNT] = {
#define X(id, class, count, immediate, properties) \
	{#id, IR_##class, count, IR_HAS_##immediate, properties},
    IR_OPS(X)
#undef X
};

unsigned
ir_size(enum ir_type type)
{
	static const unsigned sizes[] = {
	    [IR_VOID] = 0,
	    [IR_BOOL] = 1,
	    [IR_I8] = 1,
	    [IR_I16] = 2,
	    [IR_I32] = 4,
	    [IR_I64] = 8,
	    [IR_F32] = 4,
	    [IR_F64] = 8,
	    [IR_POINTER] = 8,
	};

	return sizes[type];
}

enum ir_type
ir_integer_type(unsigned size)
{
	if (size <= 2)
		return size <= 1 ? IR_I8 : IR_I16;
	return size <= 4 ? IR_I32 : IR_I64;
}

enum ir_type
ir_access_type(const struct ir_value *access)
{
	return access->type == IR_VOID ? access->operands[1]->type
				       : access->type;
}

int64_t
ir_sign_extend(uint64_t bits, enum ir_type type)
{
	unsigned spare = type == IR_VOID ? 0 : 64 - 8 * ir_size(type);

	return (int64_t)(bits << spare) >> spare;
}

bool
ir_is_constant(const struct ir_value *value, int64_t *number)
{
	if (value->op != IR_CONSTANT)
		return false;
	*number = ir_sign_extend(ir_bits(value), value->type);
	return true;
}

struct ir_value *
ir_following(const struct ir_function *function, const struct ir_value *value)
{
	if (value->next)
		return value->next;

	struct ir_block *next = ir_block_at(function, value->block->index + 1);

	return next ? next->first : NULL;
}

struct ir_value *
ir_find(const struct ir_function *function, enum ir_op op)
{
	IR_EACH_VALUE(value, function) {
		if (value->op == op)
			return value;
		for (unsigned i = 0; i < value->count; i++)
			if (value->operands[i]->op == op)
				return value;
	}
	return NULL;
}

struct ir_value *
ir_after_phis(const struct ir_block *block)
{
	struct ir_value *value = block->first;

	while (value->op == IR_PHI)
		value = value->next;
	return value;
}

struct ir_value *
ir_place_of_use(struct ir_value *user, unsigned index)
{
	return user->op == IR_PHI ? ir_pred(user->block, index)->last : user;
}

const struct ir_value *
ir_strip_offsets(const struct ir_value *pointer, uint64_t *offset)
{
	for (;
	    pointer->op == IR_OFFSET && pointer->operands[1]->op == IR_CONSTANT;
	    pointer = pointer->operands[0])
		*offset += ir_bits(pointer->operands[1]);
	return pointer;
}

struct ir_block *
ir_new_block(struct ir_function *function)
{
	struct ir_block *block = ARENA_NEW(function->arena, struct ir_block, 1);

	block->index = function->blocks.count;
	list_add(function->arena, &function->blocks, block);
	return block;
}

struct ir_object *
ir_new_object(struct ir_function *function, enum ir_object_kind kind,
    uint64_t size, unsigned alignment)
{
	struct ir_object *object =
	    ARENA_NEW(function->arena, struct ir_object, 1);

	object->kind = kind;
	object->id = function->objects.count;
	object->size = size ? size : 1;
	object->alignment = alignment ? alignment : 1;
	list_add(function->arena, &function->objects, object);
	return object;
}

void
ir_link(struct ir_function *function, struct ir_block *from,
    struct ir_block *to)
{
	assert(from->succ_count < 2);
	from->succs[from->succ_count++] = to;
	list_add(function->arena, &to->preds, from);
}

struct ir_block *
ir_split_before(struct ir_function *function, struct ir_value *value)
{
	struct ir_block *block = value->block;
	struct ir_block *rest = ir_new_block(function);

	rest->first = value;
	rest->last = block->last;
	block->last = value->previous;
	*(block->last ? &block->last->next : &block->first) = NULL;
	value->previous = NULL;
	IR_EACH_IN(moved, rest)
		moved->block = rest;
	for (unsigned i = 0; i < block->succ_count; i++) {
		struct ir_block *succ = block->succs[i];

		succ->preds.items[ir_pred_index(succ, block)] = rest;
		rest->succs[rest->succ_count++] = succ;
	}
	block->succ_count = 0;
	return rest;
}

unsigned
ir_pred_index(const struct ir_block *block, const struct ir_block *pred)
{
	unsigned i = 0;

	while (i < block->preds.count && ir_pred(block, i) != pred)
		i++;
	return i;
}

/* Each use of a leaf has a value of its own. */
static bool
is_same(const struct ir_value *a, const struct ir_value *b, unsigned depth)
{
	if (a == b)
		return true;
	if (a->op != b->op || a->type != b->type || a->count != b->count ||
	    a->immediate != b->immediate || a->object != b->object ||
	    a->name != b->name || a->op == IR_PHI || !ir_is_pure(a) || !depth)
		return false;
	for (unsigned i = 0; i < a->count; i++)
		if (!is_same(a->operands[i], b->operands[i], depth - 1))
			return false;
	return true;
}

bool
ir_is_same(const struct ir_value *a, const struct ir_value *b)
{
	const unsigned depth = 8;

	return is_same(a, b, depth);
}

bool
ir_in_loop(const struct ir_block *block, const struct ir_loop *loop)
{
	const struct ir_loop *inner = block ? block->loop : NULL;

	while (inner && inner != loop)
		inner = inner->parent;
	return inner == loop;
}

bool
ir_leaves(const struct ir_block *block, const struct ir_loop *loop)
{
	return loop && block->succ_count == 2 &&
	    (!ir_in_loop(block->succs[0], loop) ||
		!ir_in_loop(block->succs[1], loop));
}

bool
ir_dominates(const struct ir_block *block, const struct ir_block *other)
{
	while (other && other->index > block->index)
		other = other->dominator;
	return other == block;
}

bool
ir_is_visible_write(const struct ir_value *value)
{
	if (value->op == IR_STORE || value->op == IR_ATOMIC)
		return value->space != IR_PRIVATE;
	return value->op == IR_CALL;
}

bool
ir_prints(const struct ir_block *block)
{
	IR_EACH_IN(value, block)
		if (ir_is_call(value, IR_CALL_PRINTF))
			return true;
	return false;
}

void
ir_remove(struct ir_value *value)
{
	struct ir_block *block = value->block;

	*(value->previous ? &value->previous->next : &block->first) =
	    value->next;
	*(value->next ? &value->next->previous : &block->last) =
	    value->previous;
}

/* Whether the value stays even if nothing uses it. */
static bool
is_root(const struct ir_value *value)
{
	bool may_go = ir_is_pure(value) || ir_class_of(value) == IR_READ;

	return !value->replacement && (!may_go || value->flags & IR_VOLATILE);
}

/* Count the uses that a live value makes, and list the operands that come alive. */
static void
count_uses(struct ir_function *function, struct ir_value *user,
    const bool *passed, struct list *work)
{
	for (unsigned i = 0; i < user->count; i++) {
		struct ir_value *operand = user->operands[i];

		while (operand->replacement)
			operand = operand->replacement;
		user->operands[i] = operand;
		if (!operand->uses++ && passed[operand->id])
			list_add(function->arena, work, operand);
	}
}

/*
 * One walk from the end meets most values after their users, which suits the cache
 * far better than following operands.  One that it has passed over, as a loop's
 * next value is, goes on a list once it proves to be used.
 */
void
ir_clean(struct ir_function *function)
{
	bool *passed = ARENA_NEW(function->arena, bool, function->values.count);
	struct list work = {0}, doubtful = {0};

	for (unsigned i = 0; i < function->values.count; i++)
		((struct ir_value *)function->values.items[i])->uses = 0;
	for (unsigned i = function->blocks.count; i--;)
		for (struct ir_value *value = ir_block_at(function, i)->last;
		    value; value = value->previous) {
			passed[value->id] = !value->uses && !is_root(value);
			if (passed[value->id])
				list_add(function->arena, &doubtful, value);
			else
				count_uses(function, value, passed, &work);
		}
	while (work.count)
		count_uses(function, work.items[--work.count], passed, &work);
	for (unsigned i = 0; i < doubtful.count; i++) {
		struct ir_value *value = doubtful.items[i];

		if (!value->uses)
			ir_remove(value);
	}
}
