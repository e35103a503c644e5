/*
 * Printing and verifying the IR, for the pass runner.
 */
#include "config.h"

#include <inttypes.h>

#include "compiler/ir/ir.h"

static void
print_operand(const struct ir_value *value, FILE *out)
{
	if (value->op == IR_CONSTANT)
		fprintf(out, " %#" PRIx64, value->immediate);
	else if (value->object)
		fprintf(out, " object%u", value->object->id);
	else if (!value->block)
		fprintf(out, " %s.%" PRIu64, ir_op_specs[value->op].name,
		    value->immediate);
	else
		fprintf(out, " v%u", value->id);
}

static void
print_value(const struct ir_value *value, FILE *out)
{
	static const char *const shapes[] = {"?", "uniform", "linear",
	    "varying"};

	fprintf(out, "\tv%u = %s %s", value->id, ir_type_name(value->type),
	    ir_op_specs[value->op].name);
	if (value->name)
		fprintf(out, " %s", value->name);
	for (unsigned i = 0; i < value->count; i++)
		print_operand(value->operands[i], out);
	if (value->immediate)
		fprintf(out, " #%" PRId64, (int64_t)value->immediate);
	fprintf(out, "\t; %s", shapes[value->shape.kind]);
	if (value->shape.stride)
		fprintf(out, " by %" PRId64, value->shape.stride);
	fputc('\n', out);
}

void
ir_print(const struct ir_function *function, FILE *out)
{
	IR_EACH_BLOCK(block, function) {
		fprintf(out, "b%u: from", block->index);
		for (unsigned i = 0; i < block->preds.count; i++)
			fprintf(out, " b%u", ir_pred(block, i)->index);
		fputs(", to", out);
		for (unsigned i = 0; i < block->succ_count; i++)
			fprintf(out, " b%u", block->succs[i]->index);
		fputc('\n', out);
		IR_EACH_IN(value, block)
			print_value(value, out);
	}
}

static const char *
verify_value(const struct ir_value *value, const bool *defined)
{
	const struct ir_block *block = value->block;

	if ((ir_class_of(value) == IR_END) != (value == block->last))
		return "a block does not end in one jump, branch or return";
	if (value->op == IR_PHI &&
	    (value->count != block->preds.count ||
		(value->previous && value->previous->op != IR_PHI)))
		return "a phi does not match its block";
	for (unsigned i = 0; i < value->count; i++) {
		const struct ir_value *operand = value->operands[i];

		if (!operand || operand->replacement ||
		    operand->type == IR_VOID)
			return "an operand is missing";
		if (value->op == IR_PHI && operand->type != value->type)
			return "a phi's types differ";
		if (value->op != IR_PHI && operand->block &&
		    !defined[operand->id])
			return "a value is used before its definition";
	}
	if (value->op >= IR_ADD && value->op <= IR_SLT && value->count == 2 &&
	    value->operands[0]->type != value->operands[1]->type)
		return "the types of two operands differ";
	return NULL;
}

const char *
ir_verify(const struct ir_function *function)
{
	bool *defined =
	    ARENA_NEW(function->arena, bool, function->values.count);

	IR_EACH_BLOCK(block, function) {
		for (unsigned i = 0; i < block->succ_count; i++) {
			const struct ir_block *succ = block->succs[i];

			if (ir_pred_index(succ, block) == succ->preds.count)
				return "an edge is known at one end only";
			if (succ->index <= block->index &&
			    (!block->loop || block->loop->latch != block))
				return "an edge goes back from outside a latch";
		}
		IR_EACH_IN(value, block) {
			const char *fault = verify_value(value, defined);

			if (fault)
				return fault;
			defined[value->id] = true;
		}
	}
	return NULL;
}
