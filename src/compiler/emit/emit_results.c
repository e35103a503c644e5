/*
 * Print matrix products and inline PTX, which may have several results.  Those of
 * value N go to the array wN, from which it takes the first, and an IR_RESULT each
 * of the others.
 */
#include "config.h"

#include <inttypes.h>

#include "compiler/emit/emit.h"

/* The operands of an IR_MATRIX: three constants, the words, and the sums. */
#define FIRST_WORD 3
#define FIRST_SUM (FIRST_WORD + IR_MATRIX_WORDS)

static void
emit_array(struct emitter *e, const struct ir_value *value, char name,
    unsigned first, unsigned end)
{
	emit(e, "\t%s %c%u[] = {",
	    emit_type_name(value->operands[first]->type, false, e->vector),
	    name, value->id);
	for (unsigned i = first; i < end; i++) {
		(e->vector ? emit_widened : emit_value)(e, value->operands[i]);
		emit(e, i + 1 < end ? ", " : "};\n");
	}
}

void
emit_offer(struct emitter *e, const struct ir_value *matrix)
{
	for (unsigned i = 0; i < IR_MATRIX_WORDS; i++) {
		emit(e, "\ts->offered[%u] = ", i);
		emit_value(e, matrix->operands[FIRST_WORD + i]);
		emit(e, ";\n");
	}
}

static void
emit_matrix(struct emitter *e, const struct ir_value *value)
{
	emit_array(e, value, 'm', FIRST_WORD, FIRST_SUM);
	emit_array(e, value, 'w', FIRST_SUM, value->count);
	emit(e, "\tHD_MATRIX(w%u, m%u", value->id, value->id);
	emit_template(e, value, ", $0, $1, $2);\n", false);
}

/* An 8-bit operand is an immediate. */
static const char *
constraint_of(enum ir_type type)
{
	static const char *const constraints[] = {[IR_I8] = "n",
	    [IR_I16] = "h",
	    [IR_I32] = "r",
	    [IR_I64] = "l",
	    [IR_F32] = "f",
	    [IR_F64] = "d",
	    [IR_POINTER] = "l"};

	return constraints[type];
}

static void
emit_input(struct emitter *e, const struct ir_value *input)
{
	bool is_pointer = input->type == IR_POINTER;

	emit(e, "\"%s\"(%s%s(", constraint_of(input->type),
	    is_pointer ? "(ulong)" : "",
	    is_pointer && input->space == IR_GENERIC ? "HD_GLOBAL" : "");
	if (input->type == IR_I8)
		emit(e, "%" PRIu64, ir_bits(input));
	else
		emit_value(e, input);
	emit(e, "))");
}

/* What follows "asm", but for its end.  The inputs start at an operand. */
static void
emit_text_and_operands(struct emitter *e, const struct ir_value *value,
    unsigned results, unsigned first)
{
	emit(e, "(\"%s\" : ", value->name);
	for (unsigned i = 0; i < results; i++)
		emit(e, "%s\"=%s\"(w%u[%u])", i ? ", " : "",
		    constraint_of(value->type), value->id, i);
	emit(e, " : ");
	for (unsigned i = first; i < value->count; i++) {
		emit(e, "%s", i > first ? ", " : "");
		emit_input(e, value->operands[i]);
	}
}

static void
emit_assembly(struct emitter *e, const struct ir_value *value)
{
	if (value->mode)
		emit(e, "\t%s w%u[%u] = {0};\n",
		    emit_type_name(value->type, false, false), value->id,
		    value->mode);
	emit(e, "#ifdef HD_HAS_PTX\n\tasm volatile");
	emit_text_and_operands(e, value, value->mode, 0);
	/* A product alone leaves memory be, so loads may move past it. */
	emit(e, has_prefix(value->name, "mma.") ? ");\n" : " : \"memory\");\n");
	emit(e, "#endif\n");
}

/* The name that cl/instructions.cl would give it. */
static void
emit_macro_name(struct emitter *e, const char *text)
{
	emit(e, "HD_");
	for (; *text != ' '; text++)
		emit(e, "%c", *text == '.' ? '_' : *text);
}

static void
emit_instruction(struct emitter *e, const struct ir_value *value)
{
	emit(e, "\t%s w%u[1] = {", emit_type_name(value->type, false, false),
	    value->id);
	emit_value(e, value->operands[0]);
	emit(e, "};\n#if HD_NVIDIA >= %u\n\tasm", value->mode);
	emit_text_and_operands(e, value, 1, 1);
	emit(e, ");\n#elif defined(");
	emit_macro_name(e, value->name);
	emit(e, ")\n\tw%u[0] = ", value->id);
	emit_macro_name(e, value->name);
	for (unsigned i = 1; i < value->count; i++) {
		emit(e, "%s(%s)", i > 1 ? ", " : "(",
		    emit_type_name(value->operands[i]->type, false, false));
		emit_value(e, value->operands[i]);
	}
	emit(e, ");\n#endif\n");
}

bool
emit_results(struct emitter *e, const struct ir_value *value)
{
	bool is_later = value->op == IR_RESULT;

	if (value->op == IR_MATRIX)
		emit_matrix(e, value);
	else if (value->op == IR_ASSEMBLY)
		emit_assembly(e, value);
	else if (value->op == IR_INSTRUCTION)
		emit_instruction(e, value);
	else if (!is_later)
		return false;
	if (value->type == IR_VOID)
		return true;
	emit_begin(e, value);
	emit(e, "w%u[%" PRIu64 "]", (is_later ? value->operands[0] : value)->id,
	    is_later ? ir_bits(value->operands[1]) : 0);
	emit_end(e, value);
	return true;
}
