/*
 * PTX's cvt.  A short floating type is read as a float.  A result of one is first
 * rounded to odd in a float, so that rounding it again does no harm.
 */
#include "config.h"

#include <string.h>

#include "compiler/ptx/ptx.h"

/* What ptx_choose() gives for .rna, after PTX_ROUNDINGS. */
#define AWAY 4

struct conversion {
	struct ptx_type to, from;
	int rounding, to_integer; /* -1 if not named */
	bool flushes, saturates, rectifies, stays_finite;
};

static const char *
integer_routine(const struct conversion *c, const char *result)
{
	return str_format("%s_of_%s", result,
	    c->from.kind == 's' ? "signed" : "unsigned");
}

static LLVMValueRef
from_integer(struct ptx *p, const struct conversion *c, LLVMValueRef value)
{
	LLVMTypeRef type = ptx_llvm_type(p, c->to);
	bool is_signed = c->from.kind == 's';
	LLVMValueRef wide =
	    ptx_cast(p, value, ptx_llvm_type(p, PTX_U64), is_signed);

	if (strchr("su", c->to.kind))
		return ptx_cast(p,
		    c->saturates ? ptx_clamp(p, wide, is_signed, c->to) : value,
		    type, is_signed);
	if (c->rounding < 0)
		ptx_unsupported(p);
	if (c->to.kind != 'f' && c->from.width > 16)
		return PTX_CALL(p, integer_routine(c, "odd"), PTX_F32, wide);
	if (c->to.kind == 'f' && c->rounding > 0)
		return PTX_CALL(p,
		    integer_routine(c, c->to.width == 32 ? "float" : "double"),
		    c->to, wide, ptx_word(p, (uint32_t)c->rounding));
	return LLVMBuildCast(p->b, is_signed ? LLVMSIToFP : LLVMUIToFP, value,
	    c->to.kind == 'f' ? type : ptx_llvm_type(p, PTX_F32), "");
}

/* The casts to integers saturate, as all do once functions are prepared. */
static LLVMValueRef
from_real(struct ptx *p, const struct conversion *c, LLVMValueRef value)
{
	static const char *const roundings[] = {"llvm.rint", "llvm.trunc",
	    "llvm.floor", "llvm.ceil"};
	struct ptx_type to = c->to,
			wide = {to.kind, to.width < 32 ? 32 : to.width};
	bool is_double = c->from.width == 64;

	if (c->to_integer >= 0)
		value =
		    llvm_intrinsic(p->b, roundings[c->to_integer], &value, 1);
	if (ptx_is_short(to))
		return is_double ? PTX_CALL(p, "odd_of_double", PTX_F32, value)
				 : value;
	if (to.kind == 'f' && to.width == 32 && is_double && c->rounding > 0)
		return PTX_CALL(p, "float_of_double", to, value,
		    ptx_word(p, (uint32_t)c->rounding));
	if (to.kind == 'f')
		return LLVMBuildFPCast(p->b, value, ptx_llvm_type(p, to), "");
	if (c->to_integer < 0)
		ptx_unsupported(p);
	value = LLVMBuildCast(p->b, to.kind == 's' ? LLVMFPToSI : LLVMFPToUI,
	    value, ptx_llvm_type(p, wide), "");
	return ptx_cast(p, ptx_clamp(p, value, to.kind == 's', to),
	    ptx_llvm_type(p, to), false);
}

static LLVMValueRef
convert_element(struct ptx *p, const struct conversion *c, unsigned operand,
    unsigned element)
{
	LLVMValueRef value = ptx_element(p, operand, c->from, element,
	    c->flushes && c->from.kind == 'f');

	value = strchr("su", c->from.kind) ? from_integer(p, c, value)
					   : from_real(p, c, value);
	if (strchr("su", c->to.kind))
		return value;
	value = ptx_flush(p, value, c->flushes);
	if (c->saturates)
		value = ptx_saturate(p, value);
	if (c->rectifies)
		value = ptx_rectify(p, value);
	if (c->to.kind == 'f')
		return value;
	if (c->stays_finite)
		value = PTX_CALL(p, "keep_finite", PTX_F32,
		    ptx_word(p, c->to.kind), value);
	return ptx_shorten(p, value, c->to, c->rounding < 0 ? 0 : c->rounding);
}

static bool
is_known(const struct ptx *p, const struct conversion *c)
{
	bool to_byte = strchr("em", c->to.kind) != NULL;

	return p->instruction.type_count == 2 && !strchr("bpt", c->from.kind) &&
	    ptx_element_count(c->from) <= ptx_element_count(c->to) &&
	    (c->rounding != AWAY || c->to.kind == 't') &&
	    (c->to.kind != 't' || c->rounding <= 1 || c->rounding == AWAY) &&
	    (!to_byte || (c->stays_finite && !c->rounding));
}

/* A pair is made of a pair, or of two operands with the high half first. */
PTX_TRANSLATOR(convert)
{
	struct conversion c = {.to = p->instruction.types[0],
	    .from = p->instruction.types[1]};
	LLVMValueRef result = NULL;

	c.rounding = ptx_choose(p, PTX_ROUNDINGS " rna");
	c.to_integer = ptx_choose(p, "rni rzi rmi rpi");
	c.flushes = ptx_take(p, "ftz");
	c.saturates = ptx_take(p, "sat");
	c.rectifies = ptx_is_short(c.to) && ptx_take(p, "relu");
	c.stays_finite = ptx_is_short(c.to) && ptx_take(p, "satfinite");
	if (!is_known(p, &c)) {
		ptx_unsupported(p);
		return;
	}
	if (ptx_element_count(c.to) == 1) {
		ptx_result(p, convert_element(p, &c, 1, 0));
		return;
	}
	for (unsigned i = 0; i < 2; i++)
		result = ptx_pack(p, result,
		    ptx_element_count(c.from) == 2
			? convert_element(p, &c, 1, i)
			: convert_element(p, &c, 2 - i, 0),
		    c.to, i);
	ptx_result(p, result);
}

const struct ptx_opcode ptx_convert_opcodes[] = {
    {"cvt", convert, "sufhgemt", 0},
    {NULL, NULL, NULL, 0},
};
