/*
 * Read __constant__ variables by their offset in a window on the segment, which
 * the runtime can pass by value.  A constant cache serves one address at a
 * time, so loads that differ between threads stay as they are.
 *
 * Before:	load(segment + 32 + 4 * k)	weights[k]
 * After:	load_constant(32 + 4 * k)	weights is in the window
 *
 * Needs:      shapes.
 * Guarantees: constant_start and constant_size cover what those loads may read.
 */
#include "config.h"

#include "compiler/passes/passes.h"

/* Passing this much adds 3 us to a launch.  Older drivers take only 4 KB. */
#define MAX_WINDOW 16384
/* Of hd_constants in cl/thread.cl. */
#define WINDOW_ALIGNMENT 16

static const struct symbol *
constant_read_by(const struct ir_value *load)
{
	if (load->op != IR_LOAD || load->flags & IR_VOLATILE ||
	    load->shape.kind != IR_UNIFORM)
		return NULL;

	const struct ir_value *pointer = ir_root_of(load->operands[0]);

	return pointer->op == IR_TO_POINTER ? pointer->operands[0]->constant
					    : NULL;
}

static bool
widen_window(struct ir_function *function, const struct symbol *symbol)
{
	uint64_t start = symbol->offset;
	uint64_t end = round_up(start + symbol->size, WINDOW_ALIGNMENT);
	uint64_t old_end = function->constant_start + function->constant_size;

	if (function->constant_size && function->constant_start < start)
		start = function->constant_start;
	if (old_end > end)
		end = old_end;
	if (end - start > MAX_WINDOW || end == start || end > UINT32_MAX)
		return false;
	function->constant_start = (uint32_t)start;
	function->constant_size = (uint32_t)(end - start);
	return true;
}

void
lower_constant_loads(struct ir_function *function)
{
	IR_EACH_VALUE(load, function) {
		const struct symbol *symbol = constant_read_by(load);

		if (!symbol || !widen_window(function, symbol))
			continue;

		struct ir_builder b = ir_before(function, load);
		struct ir_value *offset = ir_constant(&b, IR_I64, 0);

		for (const struct ir_value *at = load->operands[0];
		    at->op == IR_OFFSET; at = at->operands[0])
			offset = ir_binary(&b, IR_ADD, offset, at->operands[1]);
		load->op = IR_LOAD_CONSTANT;
		load->operands[0] = offset;
	}
}
