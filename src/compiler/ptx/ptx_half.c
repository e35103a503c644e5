/*
 * PTX's short floating types, and its arithmetic on the 16-bit ones.  The
 * routines take a type's kind, and share their code with cuda_fp16.h.
 */
#include "config.h"

#include <string.h>

#include "compiler/ptx/ptx.h"

#define SIGNS 0x80008000

/* The first four are in the order of __heddle::short_operation. */
enum {
	ADD,
	SUBTRACT,
	MULTIPLY,
	FMA,
	MIN,
	MAX,
	EXP2,
	TANH
};

bool
ptx_is_short(struct ptx_type type)
{
	return type.kind && strchr("hgemt", type.kind) != NULL;
}

unsigned
ptx_element_count(struct ptx_type type)
{
	if (type.kind == 'h' || type.kind == 'g')
		return type.width / 16;
	return type.kind == 'e' || type.kind == 'm' ? type.width / 8 : 1;
}

static unsigned
element_width(struct ptx_type type)
{
	return type.width / ptx_element_count(type);
}

static LLVMValueRef
element_bits(const struct ptx *p, LLVMValueRef word, struct ptx_type type,
    unsigned element)
{
	unsigned width = element_width(type);

	word = ptx_cast(p, word, ptx_llvm_type(p, PTX_U32), false);
	return ptx_with(p, LLVMAnd,
	    ptx_with(p, LLVMLShr, word, element * width),
	    UINT32_MAX >> (32 - width));
}

LLVMValueRef
ptx_pack(const struct ptx *p, LLVMValueRef word, LLVMValueRef bits,
    struct ptx_type type, unsigned element)
{
	bits = ptx_with(p, LLVMShl, element_bits(p, bits, type, 0),
	    element * element_width(type));
	return word ? LLVMBuildOr(p->b, word, bits, "") : bits;
}

/* Subnormal elements become zero if wanted. */
static LLVMValueRef
flushed(const struct ptx *p, LLVMValueRef word, struct ptx_type type,
    bool wanted)
{
	return wanted
	    ? PTX_CALL(p, "flush_pair", PTX_U32, ptx_word(p, type.kind), word)
	    : word;
}

static LLVMValueRef
read_word(struct ptx *p, unsigned index, struct ptx_type type, bool flushes)
{
	if (ptx_operand(p, index)->kind == PTX_CONSTANT &&
	    !LLVMIsAConstantInt(ptx_operand(p, index)->value))
		ptx_fail(p,
		    "the PTX instruction '%s' cannot take a real constant",
		    p->instruction.text);
	return flushed(p,
	    ptx_cast(p, ptx_source_as(p, index, type),
		ptx_llvm_type(p, PTX_U32), false),
	    type, flushes);
}

LLVMValueRef
ptx_widen(const struct ptx *p, LLVMValueRef word, struct ptx_type type,
    unsigned element)
{
	return PTX_CALL(p, "widen", PTX_F32, ptx_word(p, type.kind),
	    element_bits(p, word, type, element));
}

LLVMValueRef
ptx_element(struct ptx *p, unsigned index, struct ptx_type type,
    unsigned element, bool flushes)
{
	return ptx_is_short(type)
	    ? ptx_widen(p, read_word(p, index, type, flushes), type, element)
	    : ptx_flush(p, ptx_source_as(p, index, type), flushes);
}

LLVMValueRef
ptx_shorten(const struct ptx *p, LLVMValueRef value, struct ptx_type type,
    int rounding)
{
	return PTX_CALL(p, "shorten", PTX_U32, ptx_word(p, type.kind), value,
	    ptx_word(p, (uint32_t)rounding));
}

LLVMValueRef
ptx_rectify(const struct ptx *p, LLVMValueRef value)
{
	LLVMValueRef zero = ptx_like(value, 0);

	return LLVMBuildSelect(p->b,
	    LLVMBuildFCmp(p->b, LLVMRealOLE, value, zero, ""), zero, value, "");
}

/* Apply .sat or .relu to the result. */
static LLVMValueRef
limited(struct ptx *p, LLVMValueRef word, struct ptx_type type)
{
	int limit = ptx_choose(p, "sat relu");
	LLVMValueRef result = NULL;

	for (unsigned i = 0; limit >= 0 && i < ptx_element_count(type); i++) {
		LLVMValueRef x = ptx_widen(p, word, type, i);

		x = limit ? ptx_rectify(p, x) : ptx_saturate(p, x);
		result =
		    ptx_pack(p, result, ptx_shorten(p, x, type, 0), type, i);
	}
	return result ? result : word;
}

PTX_TRANSLATOR(arithmetic)
{
	struct ptx_type type = p->instruction.types[0];
	bool flushes = ptx_take(p, "ftz");
	LLVMValueRef a = read_word(p, 1, type, flushes);
	LLVMValueRef b = read_word(p, 2, type, flushes);
	LLVMValueRef result =
	    PTX_CALL(p, type.width == 32 ? "compute_pair" : "compute_short",
		PTX_U32, ptx_word(p, type.kind), ptx_word(p, (uint32_t)variant),
		a, b, variant == FMA ? read_word(p, 3, type, flushes) : b);

	ptx_take(p, "rn");
	ptx_result(p, limited(p, flushed(p, result, type, flushes), type));
}

/* What a float gives exactly, or closely enough for .approx. */
PTX_TRANSLATOR(in_float)
{
	struct ptx_type type = p->instruction.types[0];
	bool flushes = ptx_take(p, "ftz");
	bool flag = ptx_take(p, variant >= EXP2 ? "approx" : "NaN");
	LLVMValueRef result = NULL;

	for (unsigned i = 0; i < ptx_element_count(type); i++) {
		LLVMValueRef x = ptx_element(p, 1, type, i, flushes);

		if (variant >= EXP2)
			x = llvm_builtin(p->b,
			    variant == EXP2 ? "__heddle_cl_exp2_f32"
					    : "__heddle_cl_tanh_f32",
			    BUILTIN_PURE, LLVMTypeOf(x), &x, 1);
		else
			x = PTX_CALL(p, "extreme", PTX_F32, x,
			    ptx_element(p, 2, type, i, flushes),
			    ptx_word(p, variant == MAX), ptx_word(p, flag));
		result =
		    ptx_pack(p, result, ptx_shorten(p, x, type, 0), type, i);
	}
	ptx_result(p, flushed(p, result, type, flushes));
}

PTX_TRANSLATOR(change_sign)
{
	LLVMValueRef a =
	    read_word(p, 1, p->instruction.types[0], ptx_take(p, "ftz"));

	ptx_result(p,
	    ptx_with(p, (LLVMOpcode)variant, a,
		variant == LLVMXor ? SIGNS : (uint32_t)~SIGNS));
}

const struct ptx_opcode ptx_half_opcodes[] = {
    {"add", arithmetic, "hg", ADD},
    {"sub", arithmetic, "hg", SUBTRACT},
    {"mul", arithmetic, "hg", MULTIPLY},
    {"fma", arithmetic, "hg", FMA},
    {"min", in_float, "hg", MIN},
    {"max", in_float, "hg", MAX},
    {"ex2", in_float, "hg", EXP2},
    {"tanh", in_float, "hg", TANH},
    {"neg", change_sign, "hg", LLVMXor},
    {"abs", change_sign, "hg", LLVMAnd},
    {NULL, NULL, NULL, 0},
};
