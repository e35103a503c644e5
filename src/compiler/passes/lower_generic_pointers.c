/*
 * Make changes of address space explicit, for the thread form.  A generic
 * pointer is its CUDA address, in which a tag marks shared and private memory.
 *
 * Before:	p = c ? in : tile;
 * After:	p = c ? (generic)address_of(in) : (generic)address_of(tile);
 *
 * Needs:      address spaces.
 * Guarantees: the pointers that an operation combines are in one space, and a
 *             private object whose address is taken is in the frame.
 */
#include "config.h"

#include "compiler/passes/passes.h"

static void
move_to_space(struct ir_function *function, struct ir_value *user,
    unsigned index, enum ir_space space)
{
	struct ir_value *pointer = user->operands[index];

	if (pointer->type != IR_POINTER || pointer->space == space)
		return;

	struct ir_builder b = ir_before(function, ir_place_of_use(user, index));

	/* Only a pointer with no defined value moves to a specific space. */
	if (space != IR_GENERIC || pointer->op == IR_UNDEFINED)
		pointer = ir_leaf(&b, IR_UNDEFINED, IR_POINTER, 0);
	else
		pointer = ir_unary(&b, IR_TO_POINTER, IR_POINTER,
		    ir_reinterpret(&b, pointer, IR_I64));
	pointer->space = space;
	user->operands[index] = pointer;
}

static enum ir_space
wanted_space(const struct ir_value *user)
{
	if (ir_is_comparison(user))
		return user->operands[0]->space == user->operands[1]->space
		    ? user->operands[0]->space
		    : IR_GENERIC;
	if (user->op == IR_TO_ADDRESS)
		return user->operands[0]->space ? user->operands[0]->space
						: IR_GENERIC;
	return user->space;
}

/* A private address is an offset in the frame, so its object must be there. */
static void
frame_escaping_objects(struct ir_function *function)
{
	bool *seen = ARENA_NEW(function->arena, bool, function->values.count);
	struct list work = {0};

	IR_EACH_VALUE(value, function)
		if (value->op == IR_TO_ADDRESS)
			list_add(function->arena, &work, value);
	while (work.count) {
		struct ir_value *value = work.items[--work.count];

		if (value->object)
			value->object->in_frame = true;
		for (unsigned i = 0; i < value->count; i++) {
			struct ir_value *operand = value->operands[i];

			if (operand->type != IR_POINTER ||
			    operand->space != IR_PRIVATE || seen[operand->id])
				continue;
			seen[operand->id] = true;
			list_add(function->arena, &work, operand);
		}
	}
}

/* The driver cannot tell that an offset leaves the tag as it is. */
static void
answer_if_known(struct ir_function *function, struct ir_value *question)
{
	const struct ir_value *address = question->operands[0];
	struct ir_builder b = ir_before(function, question);
	enum ir_space space = address->op == IR_TO_ADDRESS
	    ? address->operands[0]->space
	    : IR_GENERIC;

	if (space != IR_GENERIC)
		question->replacement = ir_constant(&b, question->type,
		    space == IR_SHARED	      ? 1
			: space == IR_PRIVATE ? 2
					      : 0);
}

void
lower_generic_pointers(struct ir_function *function)
{
	IR_EACH_VALUE(user, function) {
		enum ir_space space = wanted_space(user);

		if (user->op == IR_SPACE)
			answer_if_known(function, user);
		/* Assembly takes each pointer as it is. */
		for (unsigned i = 0; user->op != IR_ASSEMBLY && i < user->count;
		    i++)
			move_to_space(function, user, i, space);
	}
	frame_escaping_objects(function);
}
