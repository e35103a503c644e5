/*
 * Print types, operands and templates: what all the emitters have in common.
 */
#include "config.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "compiler/emit/emit.h"

/* Larger integers are printed in hexadecimal. */
#define DECIMAL_LIMIT 65536

void
emit(struct emitter *e, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	strbuf_vprintf(e->out, format, arguments);
	va_end(arguments);
}

const char *
emit_type_name(enum ir_type type, bool is_signed, bool vector)
{
	static const char *const names[][2] = {
	    [IR_VOID] = {"vvoid", "vvoid"},
	    [IR_BOOL] = {"vbool", "vbool"},
	    [IR_I8] = {"vuchar", "vchar"},
	    [IR_I16] = {"vushort", "vshort"},
	    [IR_I32] = {"vuint", "vint"},
	    [IR_I64] = {"vulong", "vlong"},
	    [IR_F32] = {"vfloat", "vfloat"},
	    [IR_F64] = {"vdouble", "vdouble"},
	    [IR_POINTER] = {"vulong", "vlong"},
	};

	/* A scalar's name is the vector's without its v. */
	return names[type][is_signed] + !vector;
}

const char *
emit_name_of(const struct ir_value *value)
{
	return value->op == IR_FUNCTION
	    ? value->name
	    : ir_name_of(ir_mode_names(value->op), value->mode);
}

static const char *
pointer_type(const struct emitter *e, const struct ir_value *value)
{
	static const char *const names[] = {
	    [IR_GLOBAL] = "__global uchar *",
	    [IR_SHARED] = "__local uchar *",
	    [IR_PRIVATE] = "__private uchar *",
	    [IR_GENERIC] = NULL,
	};

	return value->type == IR_POINTER && !e->warp_form ? names[value->space]
							  : NULL;
}

void
emit_variable_type(struct emitter *e, const struct ir_value *value)
{
	if (pointer_type(e, value))
		emit(e, "%s", pointer_type(e, value));
	else
		emit(e, "%s ",
		    emit_type_name(value->type, false,
			emit_as_vector(e, value)));
}

void
emit_declaration(struct emitter *e, const struct ir_value *value, char prefix)
{
	emit_variable_type(e, value);
	emit(e, "%c%u%s", prefix, value->id,
	    emit_for_each_warp(e, value) ? "[HV_ABREAST]" : "");
}

void
emit_variable(struct emitter *e, const struct ir_value *value, char prefix)
{
	emit(e, "%c%u%s", prefix, value->id,
	    emit_for_each_warp(e, value) ? "[j]" : "");
}

/* In decimal if that is short and exact, so that people can read it. */
static void
emit_real(struct emitter *e, enum ir_type type, uint64_t bits)
{
	const char *suffix = type == IR_F32 ? "f" : "";
	uint32_t low = (uint32_t)bits;
	float single;
	double number;

	memcpy(&single, &low, sizeof single);
	memcpy(&number, &bits, sizeof number);
	if (type == IR_F32)
		number = single;
	if (!isfinite(number))
		emit(e, "as_%s(%#" PRIx64 "%s)",
		    emit_type_name(type, false, false), bits,
		    type == IR_F32 ? "u" : "ul");
	else if (number > -1e6 && number < 1e6 &&
	    number * 4 == (double)(int32_t)(number * 4))
		emit(e, signbit(number) ? "(%.2f%s)" : "%.2f%s", number,
		    suffix);
	else
		emit(e, signbit(number) ? "(%a%s)" : "%a%s", number, suffix);
}

static void
emit_constant(struct emitter *e, const struct ir_value *value)
{
	uint64_t bits = value->op == IR_UNDEFINED ? 0 : ir_bits(value);
	int64_t number = ir_sign_extend(bits, value->type);
	const char *suffix = ir_size(value->type) == 8 ? "ul" : "u";

	if (pointer_type(e, value))
		emit(e, "((%s)0)", pointer_type(e, value));
	else if (ir_is_float(value->type))
		emit_real(e, value->type, bits);
	else if (value->type == IR_BOOL)
		emit(e, bits ? "true" : "false");
	else if (ir_size(value->type) < 4)
		emit(e, "(%s)%" PRIu64,
		    emit_type_name(value->type, false, false), bits);
	else if (number < 0 && number > -DECIMAL_LIMIT)
		emit(e, "(%" PRId64 "%s)", number, suffix);
	else
		emit(e,
		    bits < DECIMAL_LIMIT ? "%" PRIu64 "%s" : "%#" PRIx64 "%s",
		    bits, suffix);
}

static void
emit_object(struct emitter *e, const struct ir_object *object)
{
	if (object->kind == IR_OBJECT_SHARED)
		emit(e, "SHARED(%" PRIu64 ")", object->offset);
	else if (object->kind == IR_OBJECT_DYNAMIC_SHARED)
		emit(e, "SHARED(HD_SHARED_SIZE)");
	else if (object->kind == IR_OBJECT_STACK)
		emit(e, "FRAME(HD_STACK_OFFSET)");
	else if (object->in_frame)
		emit(e, "FRAME(%" PRIu64 "%s)", object->offset,
		    object->interleaved ? " * HD_LANES" : "");
	else if (object->kind == IR_OBJECT_PARAMETERS)
		emit(e, "PARAMETERS");
	else
		emit(e, e->folded ? "a%u[HD_COPY]" : "a%u", object->id);
}

/* Where a saved value is kept. */
static void
emit_saved(struct emitter *e, const struct ir_value *value)
{
	emit(e, "%sv%u", value->flags & IR_COMMON ? "k." : "s->",
	    (value->saved_as ? value->saved_as : value)->id);
}

void
emit_value(struct emitter *e, const struct ir_value *value)
{
	if (value->op == IR_CONSTANT || value->op == IR_UNDEFINED)
		emit_constant(e, value);
	else if (value->op == IR_OBJECT)
		emit_object(e, value->object);
	else if (!value->block)
		emit_template(e, value, emit_templates[value->op].scalar,
		    false);
	else if (value->flags & IR_SAVED &&
	    e->stretches[value->id] != e->stretch)
		emit_saved(e, value);
	else
		emit_variable(e, value, 'v');
}

void
emit_widened(struct emitter *e, const struct ir_value *value)
{
	if (emit_as_vector(e, value)) {
		emit_value(e, value);
		return;
	}
	if (value->type == IR_BOOL)
		emit(e, "MASK(");
	else
		emit(e, "SPLAT(%s, ", emit_type_name(value->type, false, true));
	emit_value(e, value);
	emit(e, ")");
}

static void
emit_operand(struct emitter *e, const struct ir_value *user, unsigned index,
    bool vector)
{
	const struct ir_value *operand = user->operands[index];

	if (vector) {
		emit_widened(e, operand);
	} else if (user != e->by_lane || !emit_as_vector(e, operand)) {
		emit_value(e, operand);
	} else if (operand->type == IR_BOOL) {
		emit(e, "(t%u >> lane & 1)", index);
	} else {
		emit(e, "t%u.lanes[lane]", index);
	}
}

/* templates.c explains the escapes. */
void
emit_template(struct emitter *e, const struct ir_value *value,
    const char *template, bool vector)
{
	for (const char *at = template; *at; at++) {
		size_t plain = strcspn(at, "$");

		strbuf_add(e->out, at, plain);
		at += plain;
		if (!*at++)
			return;

		bool of_operand = strchr("tsn", *at) != NULL;
		enum ir_type type =
		    (of_operand ? value->operands[0] : value)->type;

		if (*at == 'u')
			emit_operand(e, value, *++at - '0', false);
		else if (*at >= '0' && *at <= '9')
			emit_operand(e, value, *at - '0', vector);
		else if (*at == 'N' || *at == 'n')
			emit(e, "%s", ir_type_name(type));
		else if (*at == 'I')
			emit(e, "%" PRId64, (int64_t)value->immediate);
		else if (*at == 'D')
			emit(e, "%c", "XYZ"[ir_axis(value)]);
		else if (*at == 'C')
			emit(e, "%s", emit_name_of(value));
		else
			emit(e, "%s",
			    emit_type_name(type, *at == 'S' || *at == 's',
				vector));
	}
}

void
emit_label(struct emitter *e, char prefix, unsigned number)
{
	emit(e, "%c%u%s:;\n", prefix, number, e->suffix);
	e->stretch++;
}

void
emit_begin(struct emitter *e, const struct ir_value *value)
{
	if (value->op != IR_PHI && value->location.line != e->line) {
		e->line = value->location.line;
		emit(e, "\t/* line %u */\n", e->line);
	}
	emit(e, "\t");
	if (value->type != IR_VOID)
		emit_declaration(e, value, 'v');
	if (emit_for_each_warp(e, value))
		emit(e, "; HV_EACH_ABREAST(");
	if (value->type == IR_VOID)
		return;
	if (emit_for_each_warp(e, value))
		emit_variable(e, value, 'v');
	emit(e, " = ");
}

void
emit_end(struct emitter *e, const struct ir_value *value)
{
	e->stretches[value->id] = e->stretch;
	if (value->flags & IR_SAVED) {
		emit(e, ";\n\t");
		emit_saved(e, value);
		emit(e, " = ");
		emit_variable(e, value, 'v');
	}
	emit(e, emit_for_each_warp(e, value) ? ");\n" : ";\n");
}

void
emit_phis_of(struct emitter *e, const struct ir_block *block,
    const char *indent)
{
	if (block->suspended)
		return;
	IR_EACH_PHI(phi, block) {
		emit(e, "%s", indent);
		emit_declaration(e, phi, 'p');
		emit(e, emit_for_each_warp(e, phi) ? " = {0};\n" : " = 0;\n");
	}
}

void
emit_phi_variables(struct emitter *e, const char *indent)
{
	EMIT_EACH_BLOCK(block, e)
		emit_phis_of(e, block, indent);
}

void
emit_yield_arguments(struct emitter *e, const struct ir_value *yield)
{
	emit_template(e, yield,
	    yield->flags & IR_IDLES ? "$0, true" : "$0, false", false);
}
