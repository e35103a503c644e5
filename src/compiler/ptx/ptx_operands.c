/*
 * Read and write the parts of a PTX instruction.  A register holds bits, which
 * each instruction views as its own type.
 */
#include "config.h"

#include <string.h>

#include "compiler/ptx/ptx.h"

void
ptx_fail(struct ptx *p, const char *format, ...)
{
	va_list arguments;

	if (p->failure.data)
		return;
	p->failed_at = p->statement;
	va_start(arguments, format);
	strbuf_vprintf(&p->failure, format, arguments);
	va_end(arguments);
}

void
ptx_unsupported(struct ptx *p)
{
	ptx_fail(p, "this PTX instruction is not supported: %s",
	    p->instruction.text);
}

int
ptx_find_word(const char *words, const char *word, size_t length)
{
	for (int index = 0; *words; index++) {
		size_t own = strcspn(words, " ");

		if (own == length && !strncmp(words, word, length))
			return index;
		words += own + (words[own] == ' ');
	}
	return -1;
}

int
ptx_choose(struct ptx *p, const char *modifiers)
{
	struct list *left = &p->instruction.modifiers;

	for (unsigned i = 0; i < left->count; i++) {
		int index = ptx_find_word(modifiers, left->items[i],
		    strlen(left->items[i]));

		if (index < 0)
			continue;
		/* In order, since cp names one space and then another. */
		memmove((void *)&left->items[i], (void *)&left->items[i + 1],
		    (--left->count - i) * sizeof *left->items);
		return index;
	}
	return -1;
}

bool
ptx_take(struct ptx *p, const char *modifier)
{
	return ptx_choose(p, modifier) >= 0;
}

LLVMTypeRef
ptx_llvm_type(const struct ptx *p, struct ptx_type type)
{
	LLVMContextRef context = p->program->context;

	if (!type.width)
		return LLVMVoidTypeInContext(context);
	if (type.kind != 'f')
		return LLVMIntTypeInContext(context, type.width);
	return type.width == 32 ? LLVMFloatTypeInContext(context)
				: LLVMDoubleTypeInContext(context);
}

LLVMTypeRef
ptx_pointer_type(const struct ptx *p)
{
	return LLVMPointerTypeInContext(p->program->context, 0);
}

LLVMValueRef
ptx_word(const struct ptx *p, uint32_t number)
{
	return LLVMConstInt(ptx_llvm_type(p, PTX_U32), number, false);
}

static LLVMTypeRef
bits_of(const struct ptx *p, LLVMTypeRef type)
{
	return LLVMIntTypeInContext(p->program->context,
	    (unsigned)LLVMSizeOfTypeInBits(p->program->layout, type));
}

LLVMValueRef
ptx_cast(const struct ptx *p, LLVMValueRef value, LLVMTypeRef type,
    bool is_signed)
{
	LLVMTypeRef from = LLVMTypeOf(value);

	if (from == type)
		return value;
	value = LLVMGetTypeKind(from) == LLVMPointerTypeKind
	    ? LLVMBuildPtrToInt(p->b, value, bits_of(p, from), "")
	    : LLVMBuildBitCast(p->b, value, bits_of(p, from), "");
	value = LLVMBuildIntCast2(p->b, value, bits_of(p, type), is_signed, "");
	return LLVMGetTypeKind(type) == LLVMPointerTypeKind
	    ? LLVMBuildIntToPtr(p->b, value, type, "")
	    : LLVMBuildBitCast(p->b, value, type, "");
}

const struct ptx_operand *
ptx_operand(struct ptx *p, unsigned index)
{
	static const struct ptx_operand missing = {.kind = PTX_SINK};
	struct ptx_instruction *in = &p->instruction;

	if (index >= in->operands_used)
		in->operands_used = index + 1;
	if (index < in->operands.count)
		return in->operands.items[index];
	ptx_fail(p, "the PTX instruction '%s' lacks an operand", in->text);
	return &missing;
}

struct list
ptx_registers(struct ptx *p, unsigned index, unsigned count)
{
	const struct ptx_operand *operand = ptx_operand(p, index);
	struct list parts =
	    operand->kind == PTX_VECTOR ? operand->parts : (struct list){0};

	if (parts.count != count && (parts.count || count > 1)) {
		ptx_fail(p, "the PTX instruction '%s' needs %u registers",
		    p->instruction.text, count);
		parts = (struct list){0};
	}
	while (parts.count < count)
		list_add(&p->program->arena, &parts, (void *)operand);
	return parts;
}

static LLVMValueRef
misplaced(struct ptx *p, const struct ptx_operand *operand, LLVMTypeRef type)
{
	if (operand->kind != PTX_NAME)
		ptx_fail(p,
		    "the PTX instruction '%s' has the wrong kind of operand",
		    p->instruction.text);
	else
		ptx_fail(p,
		    "'%s' is not a supported special register, or a name that this %s declares",
		    operand->name, p->module ? "PTX" : "asm statement");
	return LLVMConstNull(type);
}

static LLVMValueRef
read_constant(const struct ptx *p, LLVMValueRef constant, struct ptx_type type)
{
	LLVMTypeRef wanted = ptx_llvm_type(p, type);

	if (type.kind == 'p' && LLVMIsAConstantInt(constant))
		return ptx_is(p, constant, LLVMIntNE, 0);
	if (type.kind != 'f')
		return ptx_cast(p, constant, wanted, true);
	return LLVMIsAConstantInt(constant)
	    ? LLVMBuildSIToFP(p->b, constant, wanted, "")
	    : LLVMBuildFPCast(p->b, constant, wanted, "");
}

/* The parts of a vector lie side by side, the first one lowest. */
static bool
part_type(const struct ptx_operand *vector, struct ptx_type whole,
    struct ptx_type *part)
{
	*part = (struct ptx_type){'b', whole.width / vector->parts.count};
	return whole.kind == 'b' && part->width >= 8 &&
	    part->width * vector->parts.count == whole.width;
}

LLVMValueRef
ptx_read(struct ptx *p, const struct ptx_operand *operand, struct ptx_type type)
{
	LLVMTypeRef wanted = ptx_llvm_type(p, type);
	LLVMValueRef value = NULL;
	struct ptx_type part;

	if (operand->kind == PTX_CONSTANT) {
		value = read_constant(p, operand->value, type);
	} else if (operand->kind == PTX_REGISTER) {
		value = LLVMBuildLoad2(p->b,
		    LLVMGetAllocatedType(operand->value), operand->value, "");
	} else if (operand->kind == PTX_SYMBOL) {
		value = ptx_symbol_address(p, operand);
	} else if (operand->kind == PTX_NAME) {
		value = ptx_special_register(p, operand->name);
	} else if (operand->kind == PTX_VECTOR &&
	    part_type(operand, type, &part)) {
		value = LLVMConstNull(wanted);
		for (unsigned i = 0; i < operand->parts.count; i++) {
			LLVMValueRef bits = ptx_cast(p,
			    ptx_read(p, operand->parts.items[i], part), wanted,
			    false);

			value = LLVMBuildOr(p->b, value,
			    ptx_with(p, LLVMShl, bits, i * part.width), "");
		}
	}
	if (!value || (operand->negated && type.kind != 'p'))
		return misplaced(p, operand, wanted);
	value = ptx_cast(p, value, wanted, false);
	return operand->negated ? LLVMBuildNot(p->b, value, "") : value;
}

void
ptx_write(struct ptx *p, const struct ptx_operand *operand,
    struct ptx_type type, LLVMValueRef value)
{
	struct ptx_type part;

	if (operand->kind == PTX_REGISTER)
		LLVMBuildStore(p->b,
		    ptx_cast(p, value, LLVMGetAllocatedType(operand->value),
			type.kind == 's'),
		    operand->value);
	else if (operand->kind == PTX_VECTOR && part_type(operand, type, &part))
		for (unsigned i = 0; i < operand->parts.count; i++)
			ptx_write(p, operand->parts.items[i], part,
			    ptx_cast(p,
				ptx_with(p, LLVMLShr, value, i * part.width),
				ptx_llvm_type(p, part), false));
	else if (operand->kind != PTX_SINK)
		misplaced(p, operand, LLVMTypeOf(value));
}

LLVMValueRef
ptx_source_as(struct ptx *p, unsigned index, struct ptx_type type)
{
	return ptx_read(p, ptx_operand(p, index), type);
}

LLVMValueRef
ptx_source(struct ptx *p, unsigned index)
{
	return ptx_source_as(p, index, p->instruction.types[0]);
}

void
ptx_result_as(struct ptx *p, struct ptx_type type, LLVMValueRef value)
{
	if (ptx_operand(p, 0)->second)
		ptx_unsupported(p);
	ptx_write(p, ptx_operand(p, 0), type, value);
}

void
ptx_result(struct ptx *p, LLVMValueRef value)
{
	ptx_result_as(p, p->instruction.types[0], value);
}

LLVMValueRef
ptx_like(LLVMValueRef value, int64_t number)
{
	LLVMTypeRef type = LLVMTypeOf(value);

	return LLVMGetTypeKind(type) == LLVMIntegerTypeKind
	    ? LLVMConstInt(type, (uint64_t)number, number < 0)
	    : LLVMConstReal(type, (double)number);
}

LLVMValueRef
ptx_with(const struct ptx *p, LLVMOpcode opcode, LLVMValueRef value,
    int64_t number)
{
	return LLVMBuildBinOp(p->b, opcode, value, ptx_like(value, number), "");
}

LLVMValueRef
ptx_is(const struct ptx *p, LLVMValueRef value, LLVMIntPredicate predicate,
    int64_t number)
{
	return LLVMBuildICmp(p->b, predicate, value, ptx_like(value, number),
	    "");
}

static LLVMValueRef
bounded(const struct ptx *p, LLVMValueRef value, const char *intrinsic,
    int64_t bound)
{
	return llvm_intrinsic(p->b, intrinsic,
	    (LLVMValueRef[]){value, ptx_like(value, bound)}, 2);
}

LLVMValueRef
ptx_at_most(const struct ptx *p, LLVMValueRef value, int64_t most)
{
	return bounded(p, value, "llvm.umin", most);
}

LLVMValueRef
ptx_clamp(const struct ptx *p, LLVMValueRef value, bool is_signed,
    struct ptx_type range)
{
	int64_t most =
	    (int64_t)(UINT64_MAX >> (64 - range.width + (range.kind == 's')));

	if (is_signed && range.kind == 's')
		return bounded(p, bounded(p, value, "llvm.smax", -most - 1),
		    "llvm.smin", most);
	return ptx_at_most(p,
	    is_signed ? bounded(p, value, "llvm.smax", 0) : value, most);
}
