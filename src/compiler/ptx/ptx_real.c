/*
 * PTX's arithmetic on float and double.  An approximate instruction may be more
 * exact than NVIDIA's.
 */
#include "config.h"

#include <float.h>
#include <string.h>

#include "compiler/ptx/ptx.h"

enum {
	RECIPROCAL = -1,
	NEGATE = -2
};

enum {
	FMA,
	ABS,
	SQRT,
	RSQRT,
	SIN,
	COS,
	LOG2,
	EXP2,
	TANH
};

static const struct function {
	const char *name; /* an intrinsic, or a builtin on float */
	unsigned count;
} functions[] = {
    [FMA] = {"llvm.fma", 3},
    [ABS] = {"llvm.fabs", 1},
    [SQRT] = {"llvm.sqrt", 1},
    [RSQRT] = {"__heddle_cl_rsqrt_f32", 1},
    [SIN] = {"__heddle_cl_native_sin_f32", 1},
    [COS] = {"__heddle_cl_native_cos_f32", 1},
    [LOG2] = {"__heddle_cl_native_log2_f32", 1},
    [EXP2] = {"__heddle_cl_native_exp2_f32", 1},
    [TANH] = {"__heddle_cl_tanh_f32", 1},
};

LLVMValueRef
ptx_flush(const struct ptx *p, LLVMValueRef value, bool wanted)
{
	LLVMTypeRef type = LLVMTypeOf(value);

	if (!wanted || LLVMGetTypeKind(type) != LLVMFloatTypeKind)
		return value;

	LLVMValueRef tiny = LLVMBuildFCmp(p->b, LLVMRealOLT,
	    llvm_intrinsic(p->b, "llvm.fabs", &value, 1),
	    LLVMConstReal(type, FLT_MIN), "");
	LLVMValueRef zero = llvm_intrinsic(p->b, "llvm.copysign",
	    (LLVMValueRef[]){LLVMConstNull(type), value}, 2);

	return LLVMBuildSelect(p->b, tiny, zero, value, "");
}

/* A NaN becomes zero. */
LLVMValueRef
ptx_saturate(const struct ptx *p, LLVMValueRef value)
{
	LLVMValueRef zero = ptx_like(value, 0);
	LLVMValueRef positive =
	    LLVMBuildFCmp(p->b, LLVMRealOGT, value, zero, "");

	value = llvm_intrinsic(p->b, "llvm.minnum",
	    (LLVMValueRef[]){value, ptx_like(value, 1)}, 2);
	return LLVMBuildSelect(p->b, positive, value, zero, "");
}

static bool
read_arguments(struct ptx *p, LLVMValueRef *arguments, unsigned count)
{
	bool flushes = ptx_take(p, "ftz");

	ptx_choose(p, "rn approx full");
	for (unsigned i = 0; i < count; i++)
		arguments[i] = ptx_flush(p, ptx_source(p, i + 1), flushes);
	return flushes;
}

static void
finish(struct ptx *p, LLVMValueRef result, bool flushes)
{
	result = ptx_flush(p, result, flushes);
	ptx_result(p, ptx_take(p, "sat") ? ptx_saturate(p, result) : result);
}

/* Translate the instruction by a routine, if it does not round to nearest. */
static bool
is_directed(struct ptx *p, unsigned count)
{
	struct ptx_type type = p->instruction.types[0];
	const char *opcode = p->instruction.opcode;
	int rounding = 1 + ptx_choose(p, PTX_DIRECTED);
	LLVMValueRef x[5] = {ptx_word(p, (uint32_t)rounding)};

	if (!rounding)
		return false;

	bool flushes = read_arguments(p, x + 1, count);

	finish(p,
	    ptx_call(p,
		str_format("%s_f%u", strcmp(opcode, "mad") ? opcode : "fma",
		    type.width),
		type, x),
	    flushes);
	return true;
}

PTX_TRANSLATOR(arithmetic)
{
	if (variant != NEGATE && is_directed(p, variant < 0 ? 1 : 2))
		return;

	LLVMValueRef x[2] = {NULL, NULL}, result;
	bool rounded = ptx_take(p, "rn");
	bool flushes = read_arguments(p, x, variant < 0 ? 1 : 2);

	if (variant == NEGATE)
		result = LLVMBuildFNeg(p->b, x[0], "");
	else if (variant == RECIPROCAL)
		result = LLVMBuildFDiv(p->b, ptx_like(x[0], 1), x[0], "");
	else
		result =
		    LLVMBuildBinOp(p->b, (LLVMOpcode)variant, x[0], x[1], "");
	/* With no rounding named, mul may be fused with add or sub. */
	if (!rounded && LLVMIsAInstruction(result))
		LLVMSetFastMathFlags(result, LLVMFastMathAllowContract);
	finish(p, result, flushes);
}

PTX_TRANSLATOR(call)
{
	const struct function *function = &functions[variant];

	if ((variant == FMA || variant == SQRT) &&
	    is_directed(p, function->count))
		return;

	LLVMValueRef x[3] = {NULL, NULL, NULL}, result;
	bool flushes = read_arguments(p, x, function->count);
	bool wide = p->instruction.types[0].width == 64;

	if (variant <= SQRT) {
		result =
		    llvm_intrinsic(p->b, function->name, x, function->count);
	} else if (!wide || variant == RSQRT) {
		result = llvm_builtin(p->b,
		    wide ? "__heddle_cl_rsqrt_f64" : function->name,
		    BUILTIN_PURE, LLVMTypeOf(x[0]), x, 1);
	} else {
		ptx_unsupported(p);
		return;
	}
	finish(p, result, flushes);
}

PTX_TRANSLATOR(extremum)
{
	LLVMValueRef x[2];
	bool flushes = read_arguments(p, x, 2);
	LLVMValueRef result =
	    llvm_intrinsic(p->b, variant ? "llvm.maxnum" : "llvm.minnum", x, 2);

	if (ptx_take(p, "NaN"))
		result = LLVMBuildSelect(p->b,
		    LLVMBuildFCmp(p->b, LLVMRealUNO, x[0], x[1], ""),
		    LLVMBuildFAdd(p->b, x[0], x[1], ""), result, "");
	finish(p, result, flushes);
}

/* The classes are masks for llvm.is.fpclass.  PTX counts zero as normal. */
PTX_TRANSLATOR(test_class)
{
	static const uint32_t classes[] = {0x1f8, 0x204, 0x3fc, 0x3, 0x168,
	    0x90};
	int test =
	    ptx_choose(p, "finite infinite number notanumber normal subnormal");

	if (test < 0)
		ptx_unsupported(p);
	else
		ptx_result_as(p, PTX_PRED,
		    llvm_intrinsic(p->b, "llvm.is.fpclass",
			(LLVMValueRef[]){ptx_source(p, 1),
			    ptx_word(p, classes[test])},
			2));
}

PTX_TRANSLATOR(copy_sign)
{
	LLVMValueRef sign = ptx_source(p, 1);

	ptx_result(p,
	    llvm_intrinsic(p->b, "llvm.copysign",
		(LLVMValueRef[]){ptx_source(p, 2), sign}, 2));
}

const struct ptx_opcode ptx_real_opcodes[] = {
    {"add", arithmetic, "f", LLVMFAdd},
    {"sub", arithmetic, "f", LLVMFSub},
    {"mul", arithmetic, "f", LLVMFMul},
    {"div", arithmetic, "f", LLVMFDiv},
    {"rcp", arithmetic, "f", RECIPROCAL},
    {"neg", arithmetic, "f", NEGATE},
    {"fma", call, "f", FMA},
    {"mad", call, "f", FMA},
    {"abs", call, "f", ABS},
    {"min", extremum, "f", false},
    {"max", extremum, "f", true},
    {"testp", test_class, "f", 0},
    {"sqrt", call, "f", SQRT},
    {"rsqrt", call, "f", RSQRT},
    {"sin", call, "f", SIN},
    {"cos", call, "f", COS},
    {"lg2", call, "f", LOG2},
    {"ex2", call, "f", EXP2},
    {"tanh", call, "f", TANH},
    {"copysign", copy_sign, "f", 0},
    {NULL, NULL, NULL, 0},
};
