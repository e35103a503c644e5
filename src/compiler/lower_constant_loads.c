/*
 * Read __constant__ variables by their offset in the segment, so that a GPU can
 * take them through its constant cache.
 */
#include "config.h"

#include "compiler/passes.h"

static bool
is_constant_variable(const struct ir_value *pointer)
{
	while (pointer->op == IR_OFFSET)
		pointer = pointer->operands[0];
	return pointer->op == IR_TO_POINTER &&
	    pointer->operands[0]->flags & IR_CONSTANT_BANK;
}

void
lower_constant_loads(struct unit *unit)
{
	IR_EACH_VALUE(load, unit->function) {
		if (load->op != IR_LOAD || load->flags & IR_VOLATILE ||
		    !is_constant_variable(load->operands[0]))
			continue;

		struct ir_builder b = ir_before(unit->function, load);
		struct ir_value *offset = ir_constant(&b, IR_I64, 0);

		for (const struct ir_value *at = load->operands[0];
		    at->op == IR_OFFSET; at = at->operands[0])
			offset = ir_binary(&b, IR_ADD, offset, at->operands[1]);
		load->op = IR_LOAD_CONSTANT;
		load->operands[0] = offset;
	}
}
