/*
 * PTX's logic, shifts and bit fields.  PTX defines a shift by any count and
 * LLVM does not, so every count is checked.
 */
#include "config.h"

#include "compiler/ptx/ptx.h"

static LLVMValueRef
choose(const struct ptx *p, LLVMValueRef condition, LLVMValueRef yes,
    LLVMValueRef no)
{
	return LLVMBuildSelect(p->b, condition, yes, no, "");
}

/* The count is a 32-bit word. */
static LLVMValueRef
shifted(const struct ptx *p, LLVMOpcode opcode, LLVMValueRef value,
    LLVMValueRef count)
{
	unsigned width = LLVMGetIntTypeWidth(LLVMTypeOf(value));

	if (LLVMIsAConstantInt(count) &&
	    LLVMConstIntGetZExtValue(count) < width)
		return ptx_with(p, opcode, value,
		    LLVMConstIntGetSExtValue(count));

	LLVMValueRef result = LLVMBuildBinOp(p->b, opcode, value,
	    ptx_cast(p, ptx_at_most(p, count, width - 1), LLVMTypeOf(value),
		false),
	    "");

	return opcode == LLVMAShr
	    ? result
	    : choose(p, ptx_is(p, count, LLVMIntULT, width), result,
		  ptx_like(value, 0));
}

static LLVMValueRef
low_ones(const struct ptx *p, LLVMValueRef like, LLVMValueRef count)
{
	return LLVMBuildNot(p->b,
	    shifted(p, LLVMShl, ptx_like(like, -1), count), "");
}

/* Takes the bits of the mask from yes, and the rest from no. */
static LLVMValueRef
blend(const struct ptx *p, LLVMValueRef mask, LLVMValueRef yes, LLVMValueRef no)
{
	no = LLVMBuildAnd(p->b, no, LLVMBuildNot(p->b, mask, ""), "");
	return LLVMBuildOr(p->b, no, LLVMBuildAnd(p->b, yes, mask, ""), "");
}

static LLVMValueRef
low_byte(struct ptx *p, unsigned index)
{
	return ptx_with(p, LLVMAnd, ptx_source_as(p, index, PTX_U32), 0xff);
}

PTX_TRANSLATOR(invert)
{
	ptx_result(p, LLVMBuildNot(p->b, ptx_source(p, 1), ""));
}

PTX_TRANSLATOR(is_zero)
{
	ptx_result(p, ptx_is(p, ptx_source(p, 1), LLVMIntEQ, 0));
}

/* Bit 4a + 2b + c of the table is the result for the bits a, b and c. */
PTX_TRANSLATOR(look_up)
{
	LLVMValueRef table = ptx_source(p, 4), rows[8];

	for (unsigned i = 0; i < 8; i++)
		rows[i] = LLVMBuildNeg(p->b,
		    ptx_with(p, LLVMAnd, ptx_with(p, LLVMLShr, table, i), 1),
		    "");
	for (unsigned operand = 3, count = 4; operand; operand--, count /= 2)
		for (unsigned i = 0; i < count; i++)
			rows[i] = blend(p, ptx_source(p, operand),
			    rows[2 * i + 1], rows[2 * i]);
	ptx_result(p, rows[0]);
}

PTX_TRANSLATOR(shift)
{
	LLVMValueRef a = ptx_source(p, 1);

	ptx_result(p,
	    shifted(p, (LLVMOpcode)variant, a, ptx_source_as(p, 2, PTX_U32)));
}

PTX_TRANSLATOR(funnel_shift)
{
	int right = ptx_choose(p, "l r"), wraps = ptx_choose(p, "clamp wrap");
	LLVMValueRef low = ptx_source(p, 1), high = ptx_source(p, 2);
	LLVMValueRef count = ptx_source(p, 3);
	LLVMValueRef result =
	    llvm_intrinsic(p->b, right ? "llvm.fshr" : "llvm.fshl",
		(LLVMValueRef[]){high, low, count}, 3);

	if (right < 0 || wraps < 0)
		ptx_unsupported(p);
	ptx_result(p,
	    wraps ? result
		  : choose(p, ptx_is(p, count, LLVMIntULT, 32), result,
			right ? high : low));
}

static LLVMValueRef
leading_zeros(const struct ptx *p, LLVMValueRef value)
{
	return llvm_intrinsic(p->b, "llvm.ctlz",
	    (LLVMValueRef[]){value, LLVMConstNull(ptx_llvm_type(p, PTX_PRED))},
	    2);
}

PTX_TRANSLATOR(count_zeros)
{
	ptx_result(p, leading_zeros(p, ptx_source(p, 1)));
}

PTX_TRANSLATOR(count_ones)
{
	LLVMValueRef a = ptx_source(p, 1);

	ptx_result(p, llvm_intrinsic(p->b, "llvm.ctpop", &a, 1));
}

PTX_TRANSLATOR(reverse)
{
	LLVMValueRef a = ptx_source(p, 1);

	ptx_result(p, llvm_intrinsic(p->b, "llvm.bitreverse", &a, 1));
}

PTX_TRANSLATOR(find_highest)
{
	struct ptx_type type = p->instruction.types[0];
	LLVMValueRef a = ptx_source(p, 1);

	if (type.kind == 's')
		a = LLVMBuildXor(p->b, a,
		    ptx_with(p, LLVMAShr, a, type.width - 1), "");

	LLVMValueRef place = leading_zeros(p, a);

	if (!ptx_take(p, "shiftamt"))
		place =
		    LLVMBuildSub(p->b, ptx_like(a, type.width - 1), place, "");
	ptx_result(p,
	    choose(p, ptx_is(p, a, LLVMIntEQ, 0), ptx_like(a, -1), place));
}

/* A signed field takes the sign of its last bit that is inside the word. */
PTX_TRANSLATOR(extract_field)
{
	bool is_signed = p->instruction.types[0].kind == 's';
	LLVMValueRef a = ptx_source(p, 1), start = low_byte(p, 2);
	LLVMValueRef length = low_byte(p, 3), fill = ptx_like(a, 0);

	a = shifted(p, is_signed ? LLVMAShr : LLVMLShr, a, start);
	if (is_signed) {
		LLVMValueRef last =
		    shifted(p, LLVMAShr, a, ptx_with(p, LLVMSub, length, 1));

		fill = choose(p, ptx_is(p, length, LLVMIntEQ, 0), fill,
		    LLVMBuildNeg(p->b, ptx_with(p, LLVMAnd, last, 1), ""));
	}
	ptx_result(p, blend(p, low_ones(p, a, length), a, fill));
}

PTX_TRANSLATOR(insert_field)
{
	LLVMValueRef field = ptx_source(p, 1), word = ptx_source(p, 2);
	LLVMValueRef start = low_byte(p, 3);
	LLVMValueRef mask =
	    shifted(p, LLVMShl, low_ones(p, word, low_byte(p, 4)), start);

	ptx_result(p, blend(p, mask, shifted(p, LLVMShl, field, start), word));
}

/* A count that wraps at 32, or that is as it stands. */
static LLVMValueRef
count_at(struct ptx *p, unsigned index, int wraps)
{
	LLVMValueRef count = ptx_source_as(p, index, PTX_U32);

	if (wraps < 0 || p->instruction.types[0].width != 32)
		ptx_unsupported(p);
	return wraps ? ptx_with(p, LLVMAnd, count, 31) : count;
}

PTX_TRANSLATOR(make_mask)
{
	int wraps = ptx_choose(p, "clamp wrap");
	LLVMValueRef start = count_at(p, 1, wraps);

	ptx_result(p,
	    shifted(p, LLVMShl, low_ones(p, start, count_at(p, 2, wraps)),
		start));
}

PTX_TRANSLATOR(extend_field)
{
	LLVMValueRef length = count_at(p, 2, ptx_choose(p, "clamp wrap"));
	LLVMValueRef spare =
	    LLVMBuildSub(p->b, ptx_word(p, 32), ptx_at_most(p, length, 32), "");

	ptx_result(p,
	    shifted(p, (LLVMOpcode)variant,
		shifted(p, LLVMShl, ptx_source(p, 1), spare), spare));
}

/* With a mode, the last two bits of the operand choose among four sets. */
static LLVMValueRef
digits_of(struct ptx *p)
{
	static const uint64_t sets[] = {0x6543543243213210, 0x0123701267015670,
	    0x3333222211110000, 0x3333322232113210, 0x3210221011100000,
	    0x3232101032321010};
	int mode = ptx_choose(p, "f4e b4e rc8 ecl ecr rc16");
	LLVMValueRef digits = ptx_source_as(p, 3, PTX_U32);

	if (mode < 0)
		return digits;
	return ptx_cast(p,
	    shifted(p, LLVMLShr,
		LLVMConstInt(ptx_llvm_type(p, PTX_U64), sets[mode], false),
		ptx_with(p, LLVMShl, ptx_with(p, LLVMAnd, digits, 3), 4)),
	    LLVMTypeOf(digits), false);
}

/* Each digit picks one of eight bytes, or with its top bit that byte's sign. */
PTX_TRANSLATOR(permute)
{
	LLVMValueRef low = ptx_source(p, 1), high = ptx_source(p, 2);
	LLVMValueRef digits = digits_of(p), result = ptx_like(low, 0);

	for (unsigned i = 0; i < 4;
	    i++, digits = ptx_with(p, LLVMLShr, digits, 4)) {
		LLVMValueRef word = choose(p,
		    ptx_is(p, ptx_with(p, LLVMAnd, digits, 4), LLVMIntNE, 0),
		    high, low);
		LLVMValueRef byte = shifted(p, LLVMLShr, word,
		    ptx_with(p, LLVMShl, ptx_with(p, LLVMAnd, digits, 3), 3));
		LLVMValueRef sign =
		    ptx_with(p, LLVMAShr, ptx_with(p, LLVMShl, byte, 24), 31);

		byte = choose(p,
		    ptx_is(p, ptx_with(p, LLVMAnd, digits, 8), LLVMIntNE, 0),
		    sign, byte);
		result = LLVMBuildOr(p->b, result,
		    ptx_with(p, LLVMShl, ptx_with(p, LLVMAnd, byte, 0xff),
			8 * i),
		    "");
	}
	ptx_result(p, result);
}

const struct ptx_opcode ptx_bit_opcodes[] = {
    {"and", ptx_binary, "bp", LLVMAnd},
    {"or", ptx_binary, "bp", LLVMOr},
    {"xor", ptx_binary, "bp", LLVMXor},
    {"not", invert, "bp", 0},
    {"cnot", is_zero, "b", 0},
    {"lop3", look_up, "b", 0},
    {"shl", shift, "b", LLVMShl},
    {"shr", shift, "bu", LLVMLShr},
    {"shr", shift, "s", LLVMAShr},
    {"shf", funnel_shift, "b", 0},
    {"clz", count_zeros, "b", 0},
    {"popc", count_ones, "b", 0},
    {"brev", reverse, "b", 0},
    {"bfind", find_highest, "su", 0},
    {"bfe", extract_field, "su", 0},
    {"bfi", insert_field, "b", 0},
    {"bmsk", make_mask, "b", 0},
    {"szext", extend_field, "u", LLVMLShr},
    {"szext", extend_field, "s", LLVMAShr},
    {"prmt", permute, "b", 0},
    {NULL, NULL, NULL, 0},
};
