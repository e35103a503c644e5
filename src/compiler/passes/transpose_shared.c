/*
 * Keep a shared array transposed, if warps mostly read down its columns.  Each
 * such read is then one vector, where it took a load for each lane.
 *
 * Before:	__shared__ float b[128];	b[8 * x + j]
 * After:	the same, as 8 rows of 16	b[16 * j + x]
 *
 * Nothing may see the array but loads and stores of whole elements.
 *
 * Needs: shapes, which it keeps true.
 */
#include "config.h"

#include "compiler/passes/passes.h"

/* In elements, from one lane to the next. */
#define MAX_STEP 64
/* An access along a row then loses about what so many down columns gain. */
#define LOSS 3
#define MAX_DEPTH 12

static const struct ir_object *
object_of(struct ir_value *pointer)
{
	const struct ir_value *root = ir_root_of(pointer);

	return root->op == IR_OBJECT ? root->object : NULL;
}

static unsigned
size_of(const struct ir_value *access)
{
	return ir_size(ir_access_type(access));
}

/* Empty if the array is used in any other way, or by elements of two sizes. */
static struct list
list_accesses(struct ir_function *function, const struct ir_object *object)
{
	struct list accesses = {0};

	IR_EACH_VALUE(user, function)
		for (unsigned i = 0; i < user->count; i++) {
			if (user->op == IR_OFFSET ||
			    object_of(user->operands[i]) != object)
				continue;
			if (i ||
			    (user->op != IR_LOAD && user->op != IR_STORE) ||
			    user->alignment < size_of(user) ||
			    (accesses.count &&
				size_of(user) != size_of(accesses.items[0])))
				return (struct list){0};
			list_add(function->arena, &accesses, user);
		}
	return accesses;
}

/* The length of the rows whose columns are worth putting side by side, or 0. */
static int64_t
choose_row(struct ir_function *function, struct list accesses)
{
	int64_t *steps = ARENA_NEW(function->arena, int64_t, accesses.count);
	int64_t size = size_of(accesses.items[0]), best = 0;
	double most = 0;

	for (unsigned i = 0; i < accesses.count; i++)
		if (!find_even_step(function, accesses.items[i], &steps[i]))
			steps[i] = size;
	for (int64_t row = 2 * size; row <= MAX_STEP * size; row *= 2) {
		double gain = 0;

		for (unsigned i = 0; i < accesses.count; i++) {
			const struct ir_value *access = accesses.items[i];

			if (steps[i] == row)
				gain += guess_frequency(access->block);
			else if (steps[i] % row)
				gain -= LOSS * guess_frequency(access->block);
		}
		best = gain > most ? row : best;
		most = gain > most ? gain : most;
	}
	return best;
}

/* The low 32 bits, worked out in 32 bits as far as that is plain to do. */
static struct ir_value *
narrow(struct ir_builder *b, struct ir_value *value, unsigned depth)
{
	int64_t count;

	if (value->op == IR_OBJECT)
		return ir_constant(b, IR_I32, 0);
	if (value->op == IR_OFFSET ||
	    (value->type == IR_I64 && depth < MAX_DEPTH &&
		(value->op == IR_ADD || value->op == IR_MUL ||
		    (value->op == IR_SHL &&
			ir_is_constant(value->operands[1], &count) &&
			(uint64_t)count < 32))))
		return ir_binary(b, value->op == IR_OFFSET ? IR_ADD : value->op,
		    narrow(b, value->operands[0], depth + 1),
		    narrow(b, value->operands[1], depth + 1));
	return ir_resize(b, value, IR_I32, false);
}

static void
redirect(struct ir_function *function, struct ir_value *access,
    const struct ir_object *object, int64_t row)
{
	struct ir_builder b = ir_before(function, access);
	struct ir_value *base = ir_root_of(access->operands[0]);
	struct ir_value *offset = narrow(&b, access->operands[0], 0);
	struct ir_value *across =
	    ir_with(&b, IR_ASHR, offset, __builtin_ctzll(row));
	struct ir_value *down = ir_with(&b, IR_AND, offset, row - 1);

	if (across->op == IR_ASHR)
		across->flags |= IR_NO_SIGNED_WRAP;
	offset =
	    ir_binary(&b, IR_ADD, ir_with(&b, IR_MUL, down, object->size / row),
		ir_with(&b, IR_MUL, across, size_of(access)));
	access->operands[0] =
	    ir_binary(&b, IR_OFFSET, base, ir_resize(&b, offset, IR_I64, true));
	access->operands[0]->space = IR_SHARED;
	access->alignment = size_of(access);
}

void
transpose_shared(struct ir_function *function)
{
	/* Probes report addresses, and PTX reaches all arrays from the start. */
	if (function->probes)
		return;
	for (unsigned i = 0; i < function->objects.count; i++)
		if (ir_is_shared_start(function->objects.items[i]))
			return;
	for (unsigned i = 0; i < function->objects.count; i++) {
		const struct ir_object *object = function->objects.items[i];
		struct list accesses = object->kind == IR_OBJECT_SHARED
		    ? list_accesses(function, object)
		    : (struct list){0};
		int64_t row =
		    accesses.count ? choose_row(function, accesses) : 0;

		if (!row || object->size % row)
			continue;
		for (unsigned j = 0; j < accesses.count; j++)
			redirect(function, accesses.items[j], object, row);
		ir_clean(function);
		forget_shapes(function);
		analyze_shapes(function);
	}
}
