/*
 * PTX's integer arithmetic, with the carry flag that links one asm statement to
 * the next.
 */
#include "config.h"

#include "compiler/ptx/ptx.h"

enum {
	PLAIN = 0,
	CARRIES = 1,
	SUBTRACTS = 2,
	ADDS = 4,
	NARROW = 8
};

static bool
is_signed(const struct ptx *p)
{
	return p->instruction.types[0].kind == 's';
}

static LLVMValueRef
widen(const struct ptx *p, LLVMValueRef value, unsigned width)
{
	return ptx_cast(p, value,
	    LLVMIntTypeInContext(p->program->context, width), is_signed(p));
}

static LLVMValueRef
carry_flag(const struct ptx *p)
{
	LLVMValueRef flag = LLVMGetNamedGlobal(p->program->module, CARRY_NAME);

	return flag ? flag
		    : LLVMAddGlobal(p->program->module,
			  ptx_llvm_type(p, PTX_PRED), CARRY_NAME);
}

/* One step of a sum; *carry collects whether it wrapped. */
static LLVMValueRef
step(const struct ptx *p, LLVMValueRef a, LLVMValueRef b, bool subtracts,
    LLVMValueRef *carry)
{
	LLVMValueRef result =
	    LLVMBuildBinOp(p->b, subtracts ? LLVMSub : LLVMAdd, a, b, "");

	*carry = LLVMBuildOr(p->b, *carry,
	    LLVMBuildICmp(p->b, LLVMIntULT, subtracts ? a : result,
		subtracts ? b : a, ""),
	    "");
	return result;
}

static LLVMValueRef
combine(struct ptx *p, LLVMValueRef a, LLVMValueRef b, int variant)
{
	LLVMTypeRef bit = ptx_llvm_type(p, PTX_PRED);
	LLVMValueRef carry = LLVMConstNull(bit);

	if (!(variant & CARRIES) && is_signed(p) && ptx_take(p, "sat"))
		return llvm_intrinsic(p->b,
		    variant & SUBTRACTS ? "llvm.ssub.sat" : "llvm.sadd.sat",
		    (LLVMValueRef[]){a, b}, 2);
	a = step(p, a, b, variant & SUBTRACTS, &carry);
	if (variant & CARRIES)
		a = step(p, a,
		    ptx_cast(p, LLVMBuildLoad2(p->b, bit, carry_flag(p), ""),
			LLVMTypeOf(a), false),
		    variant & SUBTRACTS, &carry);
	if (ptx_take(p, "cc"))
		LLVMBuildStore(p->b, carry, carry_flag(p));
	return a;
}

PTX_TRANSLATOR(add)
{
	LLVMValueRef a = ptx_source(p, 1);

	ptx_result(p, combine(p, a, ptx_source(p, 2), variant));
}

static LLVMValueRef
factor(struct ptx *p, unsigned index, int variant, bool is_wide)
{
	LLVMValueRef value = ptx_source(p, index);

	return widen(p, variant & NARROW ? widen(p, value, 24) : value,
	    p->instruction.types[0].width << is_wide);
}

PTX_TRANSLATOR(multiply)
{
	enum {
		LOW,
		HIGH,
		WIDE
	};
	struct ptx_type type = p->instruction.types[0];
	int part = ptx_choose(p, type.width < 64 ? "lo hi wide" : "lo hi");
	LLVMValueRef a = factor(p, 1, variant, part != LOW);
	LLVMValueRef product =
	    LLVMBuildMul(p->b, a, factor(p, 2, variant, part != LOW), "");

	if (part < 0)
		ptx_unsupported(p);
	if (part == HIGH)
		product = ptx_with(p, LLVMLShr, product,
		    variant & NARROW ? 16 : type.width);
	if (part == WIDE)
		type.width *= 2;
	product = widen(p, product, type.width);
	if (variant & ADDS)
		product =
		    combine(p, product, ptx_source_as(p, 3, type), variant);
	ptx_result_as(p, type, product);
}

void
ptx_binary(struct ptx *p, int opcode)
{
	LLVMValueRef a = ptx_source(p, 1);

	ptx_result(p,
	    LLVMBuildBinOp(p->b, (LLVMOpcode)opcode, a, ptx_source(p, 2), ""));
}

PTX_TRANSLATOR(negate)
{
	ptx_result(p, LLVMBuildNeg(p->b, ptx_source(p, 1), ""));
}

PTX_TRANSLATOR(absolute)
{
	LLVMValueRef a = ptx_source(p, 1);

	ptx_result(p,
	    LLVMBuildSelect(p->b, ptx_is(p, a, LLVMIntSLT, 0),
		LLVMBuildNeg(p->b, a, ""), a, ""));
}

static LLVMValueRef
extreme(struct ptx *p, LLVMValueRef a, LLVMValueRef b, bool with_sign,
    bool greatest)
{
	static const char *const names[2][2] = {{"llvm.umin", "llvm.umax"},
	    {"llvm.smin", "llvm.smax"}};

	return llvm_intrinsic(p->b, names[with_sign][greatest],
	    (LLVMValueRef[]){a, b}, 2);
}

PTX_TRANSLATOR(extremum)
{
	LLVMValueRef a = ptx_source(p, 1);

	ptx_result(p, extreme(p, a, ptx_source(p, 2), is_signed(p), variant));
}

static LLVMValueRef
distance(struct ptx *p, LLVMValueRef a, LLVMValueRef b, bool with_sign)
{
	LLVMValueRef most = extreme(p, a, b, with_sign, true);

	return LLVMBuildSub(p->b, most, extreme(p, a, b, with_sign, false), "");
}

PTX_TRANSLATOR(add_distance)
{
	LLVMValueRef a = ptx_source(p, 1);
	LLVMValueRef gap = distance(p, a, ptx_source(p, 2), is_signed(p));

	ptx_result(p, LLVMBuildAdd(p->b, gap, ptx_source(p, 3), ""));
}

/* It is signed if the instruction's type of that number is. */
static LLVMValueRef
field_of(struct ptx *p, unsigned operand, unsigned width, unsigned index,
    unsigned type)
{
	LLVMValueRef bits = ptx_with(p, LLVMLShr,
	    ptx_source_as(p, operand, PTX_U32), width * index);

	return ptx_cast(p, widen(p, bits, width), ptx_llvm_type(p, PTX_U32),
	    p->instruction.types[type].kind == 's');
}

/* The variant is how many fields the first operand has.  The second has bytes. */
PTX_TRANSLATOR(dot_product)
{
	unsigned count = (unsigned)variant;
	unsigned first = count == 2 && ptx_choose(p, "lo hi") == 1 ? 2 : 0;
	LLVMValueRef sum = ptx_source_as(p, 3, PTX_U32);

	for (unsigned i = 0; i < count; i++) {
		LLVMValueRef a = field_of(p, 1, 32 / count, i, 0);

		sum = LLVMBuildAdd(p->b, sum,
		    LLVMBuildMul(p->b, a, field_of(p, 2, 8, first + i, 1), ""),
		    "");
	}
	ptx_result(p, sum);
}

/* The distances between that many fields, summed: only the form with .add. */
PTX_TRANSLATOR(sum_of_distances)
{
	unsigned count = (unsigned)variant;
	LLVMValueRef sum = ptx_source_as(p, 3, PTX_U32);

	if (!ptx_take(p, "add"))
		ptx_unsupported(p);
	for (unsigned i = 0; i < count; i++) {
		LLVMValueRef a = field_of(p, 1, 32 / count, i, 1);
		LLVMValueRef b = field_of(p, 2, 32 / count, i, 2);

		sum = LLVMBuildAdd(p->b, sum, distance(p, a, b, true), "");
	}
	ptx_result(p, sum);
}

/* The other video instructions, only on whole unsigned words and with .add. */
PTX_TRANSLATOR(video)
{
	const struct ptx_type *types = p->instruction.types;
	LLVMValueRef a = ptx_source_as(p, 1, PTX_U64);
	LLVMValueRef b = ptx_source_as(p, 2, PTX_U64);

	if (types[1].kind != 'u' || types[2].kind != 'u' || !ptx_take(p, "add"))
		ptx_unsupported(p);
	if (variant != LLVMAdd)
		b = ptx_choose(p, "clamp wrap") ? ptx_with(p, LLVMAnd, b, 31)
						: ptx_at_most(p, b, 32);
	a = LLVMBuildBinOp(p->b, (LLVMOpcode)variant, a, b, "");
	ptx_result(p,
	    widen(p, LLVMBuildAdd(p->b, a, ptx_source_as(p, 3, PTX_U64), ""),
		32));
}

const struct ptx_opcode ptx_integer_opcodes[] = {
    {"add", add, "su", PLAIN},
    {"addc", add, "su", CARRIES},
    {"sub", add, "su", SUBTRACTS},
    {"subc", add, "su", SUBTRACTS | CARRIES},
    {"mul", multiply, "su", PLAIN},
    {"mad", multiply, "su", ADDS},
    {"madc", multiply, "su", ADDS | CARRIES},
    {"mul24", multiply, "su", NARROW},
    {"mad24", multiply, "su", NARROW | ADDS},
    {"div", ptx_binary, "s", LLVMSDiv},
    {"div", ptx_binary, "u", LLVMUDiv},
    {"rem", ptx_binary, "s", LLVMSRem},
    {"rem", ptx_binary, "u", LLVMURem},
    {"neg", negate, "s", 0},
    {"abs", absolute, "s", 0},
    {"min", extremum, "su", false},
    {"max", extremum, "su", true},
    {"sad", add_distance, "su", 0},
    {"dp4a", dot_product, "su", 4},
    {"dp2a", dot_product, "su", 2},
    {"vabsdiff2", sum_of_distances, "su", 2},
    {"vabsdiff4", sum_of_distances, "su", 4},
    {"vadd", video, "u", LLVMAdd},
    {"vshl", video, "u", LLVMShl},
    {"vshr", video, "u", LLVMLShr},
    {NULL, NULL, NULL, 0},
};
