/*
 * Find the address space of every pointer and access.  CUDA's pointers can
 * point anywhere, but OpenCL C 1.2 must be told where.
 *
 *	p = parameter;		global, as all that comes from the host
 *	q = tile + i;		shared
 *	r = c ? p : q;		generic: it is one or the other at run time
 *	s = *table;		global, unless this kernel leaks an address
 *
 * A kernel leaks an address if it turns a shared or private pointer into a
 * number, as it does to store one.  Any pointer made from a number could then
 * be that one, and is generic.  The exception is a pointer that a recursion
 * saves: its two conversions share a save number, and it comes back in its own
 * space.
 *
 * Guarantees: every pointer but an undefined one has a space, and every access.
 */
#include "config.h"

#include "compiler/passes/passes.h"

static enum ir_space
merge(enum ir_space a, enum ir_space b)
{
	if (a == IR_NO_SPACE || a == b)
		return b;
	return b == IR_NO_SPACE ? a : IR_GENERIC;
}

static enum ir_space
leaf_space(const struct ir_value *value)
{
	if (value->type != IR_POINTER || value->op == IR_UNDEFINED)
		return IR_NO_SPACE;
	if (value->op != IR_OBJECT)
		return IR_GLOBAL;
	if (value->object->kind == IR_OBJECT_SHARED ||
	    value->object->kind == IR_OBJECT_DYNAMIC_SHARED)
		return IR_SHARED;
	return IR_PRIVATE;
}

static enum ir_space
saved_space(const struct ir_function *function, uint64_t number)
{
	enum ir_space space = IR_NO_SPACE;

	IR_EACH_VALUE(value, function)
		if (value->op == IR_TO_ADDRESS &&
		    ir_save_number(value) == number)
			space = merge(space, value->operands[0]->space);
	return space;
}

static enum ir_space
pointer_space(const struct ir_function *function, const struct ir_value *value,
    enum ir_space of_addresses)
{
	enum ir_space space = value->space;

	if (value->op == IR_TO_POINTER && ir_save_number(value))
		return saved_space(function, ir_save_number(value));
	if (value->op == IR_TO_POINTER)
		return value->operands[0]->block ? of_addresses : IR_GLOBAL;
	for (unsigned i = 0; i < value->count; i++)
		if (value->operands[i]->type == IR_POINTER)
			space = merge(space, value->operands[i]->space);
	return space;
}

static void
propagate(struct ir_function *function, enum ir_space of_addresses)
{
	for (bool changed = true; changed;) {
		changed = false;
		IR_EACH_VALUE(value, function) {
			if (value->type != IR_POINTER)
				continue;

			enum ir_space space =
			    pointer_space(function, value, of_addresses);

			changed |= space != value->space;
			value->space = space;
		}
	}
}

static bool
may_be_own(enum ir_space space)
{
	return ir_is_own_space(space) || space == IR_GENERIC;
}

/* PTX's shared addresses are such, and it reaches them only from there. */
static bool
is_distance_from_shared_start(const struct ir_value *value)
{
	return value->op == IR_SUB && value->operands[1]->op == IR_TO_ADDRESS &&
	    ir_is_shared_start(value->operands[1]->operands[0]->object);
}

/* To pass one to the device library is no leak, since that keeps none. */
static bool
leaks_own_address(const struct ir_function *function)
{
	IR_EACH_VALUE(user, function) {
		if (user->op == IR_CALL || user->op == IR_SPACE ||
		    is_distance_from_shared_start(user))
			continue;
		for (unsigned i = 0; i < user->count; i++) {
			const struct ir_value *operand = user->operands[i];

			if (operand->op == IR_TO_ADDRESS &&
			    !ir_save_number(operand) &&
			    may_be_own(operand->operands[0]->space))
				return true;
		}
	}
	return false;
}

void
infer_spaces(struct ir_function *function)
{
	for (unsigned i = 0; i < function->values.count; i++) {
		struct ir_value *value = function->values.items[i];

		value->space = value->block ? IR_NO_SPACE : leaf_space(value);
	}
	propagate(function, IR_GLOBAL);
	if (leaks_own_address(function))
		propagate(function, IR_GENERIC);
	IR_EACH_VALUE(value, function) {
		if (ir_is_access(value))
			value->space = value->operands[0]->space;
		else if (value->type != IR_POINTER)
			continue;
		if (value->space == IR_NO_SPACE)
			value->space = IR_GLOBAL;
	}
}
