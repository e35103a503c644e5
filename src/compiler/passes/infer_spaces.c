/*
 * Find the address space of every pointer and access.
 *
 * A pointer made from an address can only be shared or private if this kernel
 * turns such a pointer into an address; otherwise it is global.  So is one that
 * comes from the host.  A pointer with two possible spaces is generic.
 *
 * A pointer that a recursion saves comes back in its own space: the two
 * conversions have the same number as their immediate.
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

/* The device library keeps none of the addresses that it is given. */
static bool
leaks_own_address(const struct ir_function *function)
{
	IR_EACH_VALUE(user, function) {
		if (user->op == IR_CALL || user->op == IR_SPACE)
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
