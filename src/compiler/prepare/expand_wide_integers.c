/*
 * Expand what is hard about integers of 65 to 128 bits into what the importer
 * does a word at a time: sums, products, logic, shifts and comparisons.
 *
 * Before:	q = x / y;		n = popcount(x);
 * After:	q = divide(x, y);	n = popcount(low) + popcount(high);
 *
 * Guarantees: none of them is divided, converted to or from floating point, or
 *             passed to one of the intrinsics that C++ gives rise to.
 */
#include "config.h"

#include <string.h>

#include "compiler/prepare/prepare.h"

#define DIVIDE_NAME "heddle.divide"
/* The float 2^n has the bits (n + FLOAT_BIAS) << FLOAT_FRACTION_BITS. */
#define FLOAT_BIAS 127
#define FLOAT_FRACTION_BITS 23

struct expander {
	LLVMModuleRef module;
	LLVMContextRef context;
	LLVMBuilderRef b;
	LLVMTypeRef word, wide;
};

static unsigned
width(LLVMValueRef value)
{
	return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMIntegerTypeKind
	    ? LLVMGetIntTypeWidth(LLVMTypeOf(value))
	    : 0;
}

static bool
is_wide(LLVMValueRef value)
{
	return width(value) > 64 && width(value) <= 128;
}

static LLVMValueRef
like(LLVMValueRef value, uint64_t number)
{
	return LLVMConstInt(LLVMTypeOf(value), number, false);
}

static LLVMValueRef
resize(const struct expander *e, LLVMValueRef x, LLVMTypeRef type)
{
	return LLVMBuildIntCast2(e->b, x, type, false, "");
}

static LLVMValueRef
half(const struct expander *e, LLVMValueRef x, bool high)
{
	return resize(e, LLVMBuildLShr(e->b, x, like(x, 64 * high), ""),
	    e->word);
}

static LLVMValueRef
join(const struct expander *e, LLVMValueRef high, LLVMValueRef low)
{
	high = resize(e, high, e->wide);
	high = LLVMBuildShl(e->b, high, like(high, 64), "");
	return LLVMBuildOr(e->b, high, resize(e, low, e->wide), "");
}

static LLVMValueRef
is_negative(const struct expander *e, LLVMValueRef x)
{
	return LLVMBuildICmp(e->b, LLVMIntSLT, x, like(x, 0), "");
}

static LLVMValueRef
negate_if(const struct expander *e, LLVMValueRef condition, LLVMValueRef x)
{
	return LLVMBuildSelect(e->b, condition, LLVMBuildNeg(e->b, x, ""), x,
	    "");
}

static LLVMValueRef
magnitude(const struct expander *e, LLVMValueRef x, bool is_signed)
{
	return resize(e, is_signed ? negate_if(e, is_negative(e, x), x) : x,
	    e->wide);
}

/* Of 128 bits, from the top or the bottom; the result is a word. */
static LLVMValueRef
count_zeros(const struct expander *e, LLVMValueRef x, bool leading)
{
	LLVMValueRef counts[2],
	    no = LLVMConstNull(LLVMInt1TypeInContext(e->context));

	for (unsigned i = 0; i < 2; i++)
		counts[i] =
		    llvm_intrinsic(e->b, leading ? "llvm.ctlz" : "llvm.cttz",
			(LLVMValueRef[]){half(e, x, leading != i), no}, 2);

	LLVMValueRef both = LLVMBuildAdd(e->b, counts[0], counts[1], "");

	return LLVMBuildSelect(e->b,
	    LLVMBuildICmp(e->b, LLVMIntEQ, counts[0], like(both, 64), ""), both,
	    counts[0], "");
}

/* Long division, from where the divisor's top bit meets the dividend's. */
static void
define_division(const struct expander *e, LLVMValueRef function)
{
	LLVMBuilderRef b = e->b;
	LLVMBasicBlockRef blocks[3];
	LLVMValueRef x = LLVMGetParam(function, 0),
		     y = LLVMGetParam(function, 1);

	for (unsigned i = 0; i < 3; i++)
		blocks[i] = llvm_new_block(function);
	llvm_begin(b, blocks[0]);

	LLVMValueRef zeros = count_zeros(e, y, true);
	LLVMValueRef gap = llvm_intrinsic(b, "llvm.usub.sat",
	    (LLVMValueRef[]){zeros, count_zeros(e, x, true)}, 2);
	/* The remainder, the divisor, the quotient and the steps left. */
	LLVMValueRef starts[] = {x,
	    LLVMBuildShl(b, y, resize(e, gap, e->wide), ""), like(x, 0), gap};
	LLVMValueRef now[4], next[4];

	LLVMBuildBr(b, blocks[1]);
	llvm_begin(b, blocks[1]);
	for (unsigned i = 0; i < 4; i++)
		now[i] = LLVMBuildPhi(b, LLVMTypeOf(starts[i]), "");

	LLVMValueRef fits = LLVMBuildICmp(b, LLVMIntUGE, now[0], now[1], "");
	LLVMValueRef doubled = LLVMBuildShl(b, now[2], like(x, 1), "");

	next[0] = LLVMBuildSelect(b, fits, LLVMBuildSub(b, now[0], now[1], ""),
	    now[0], "");
	next[1] = LLVMBuildLShr(b, now[1], like(x, 1), "");
	next[2] = LLVMBuildOr(b, doubled, resize(e, fits, e->wide), "");
	next[3] = LLVMBuildSub(b, now[3], like(gap, 1), "");
	for (unsigned i = 0; i < 4; i++)
		LLVMAddIncoming(now[i], (LLVMValueRef[]){starts[i], next[i]},
		    blocks, 2);
	LLVMBuildCondBr(b, LLVMBuildIsNull(b, now[3], ""), blocks[2],
	    blocks[1]);
	llvm_begin(b, blocks[2]);
	LLVMBuildAggregateRet(b, (LLVMValueRef[]){next[2], next[0]}, 2);
}

static LLVMValueRef
divide(const struct expander *e, LLVMValueRef at, bool is_signed,
    bool remainder)
{
	LLVMValueRef function = LLVMGetNamedFunction(e->module, DIVIDE_NAME);
	LLVMTypeRef pair[] = {e->wide, e->wide};
	LLVMValueRef x = LLVMGetOperand(at, 0), y = LLVMGetOperand(at, 1),
		     both[2];

	if (!function) {
		function = llvm_new_function(e->module, DIVIDE_NAME,
		    LLVMFunctionType(LLVMStructTypeInContext(e->context, pair,
					 2, false),
			pair, 2, false));
		define_division(e, function);
		llvm_position(e->b, at);
	}
	both[0] = magnitude(e, x, is_signed);
	both[1] = magnitude(e, y, is_signed);

	LLVMValueRef result = resize(e,
	    LLVMBuildExtractValue(e->b, llvm_call(e->b, function, both, 2),
		remainder, ""),
	    LLVMTypeOf(at));

	if (!is_signed)
		return result;
	return negate_if(e,
	    is_negative(e, remainder ? x : LLVMBuildXor(e->b, x, y, "")),
	    result);
}

/*
 * Convert only the top 64 bits, and scale by a power of two.  If any bit below
 * them is set, so is their last, and they then round as the whole would.
 */
static LLVMValueRef
to_real(const struct expander *e, LLVMValueRef x, LLVMTypeRef type,
    bool is_signed)
{
	LLVMBuilderRef b = e->b;
	LLVMValueRef size = magnitude(e, x, is_signed);
	LLVMValueRef zeros = count_zeros(e, size, true);
	LLVMValueRef drop = llvm_intrinsic(b, "llvm.usub.sat",
	    (LLVMValueRef[]){like(zeros, 64), zeros}, 2);
	LLVMValueRef kept = half(e,
	    LLVMBuildLShr(b, size, resize(e, drop, e->wide), ""), false);
	LLVMValueRef inexact =
	    LLVMBuildICmp(b, LLVMIntULT, count_zeros(e, size, false), drop, "");
	LLVMValueRef power =
	    LLVMBuildShl(b, LLVMBuildAdd(b, drop, like(drop, FLOAT_BIAS), ""),
		like(drop, FLOAT_FRACTION_BITS), "");

	power = LLVMBuildBitCast(b,
	    resize(e, power, LLVMInt32TypeInContext(e->context)),
	    LLVMFloatTypeInContext(e->context), "");
	power = LLVMBuildFPCast(b, power, type, "");
	kept = LLVMBuildOr(b, kept, resize(e, inexact, e->word), "");
	size = LLVMBuildFMul(b, LLVMBuildUIToFP(b, kept, type, ""), power, "");
	if (!is_signed)
		return size;
	x = is_negative(e, x);
	return LLVMBuildSelect(b, x, LLVMBuildFNeg(b, size, ""), size, "");
}

static LLVMValueRef
to_word(const struct expander *e, LLVMValueRef x)
{
	const char *name = "llvm.fptoui.sat";
	LLVMTypeRef types[] = {e->word, LLVMTypeOf(x)};

	return llvm_call(e->b,
	    LLVMGetIntrinsicDeclaration(e->module,
		LLVMLookupIntrinsicID(name, strlen(name)), types, 2),
	    &x, 1);
}

static LLVMValueRef
from_real(const struct expander *e, LLVMValueRef x, LLVMTypeRef type,
    bool is_signed)
{
	LLVMBuilderRef b = e->b;
	LLVMTypeRef real = LLVMTypeOf(x);
	LLVMValueRef size =
	    is_signed ? llvm_intrinsic(b, "llvm.fabs", &x, 1) : x;
	LLVMValueRef high = to_word(e,
	    LLVMBuildFMul(b, size, LLVMConstReal(real, 0x1p-64), ""));
	LLVMValueRef taken =
	    LLVMBuildFMul(b, LLVMBuildUIToFP(b, high, real, ""),
		LLVMConstReal(real, 0x1p64), "");
	LLVMValueRef result = resize(e,
	    join(e, high, to_word(e, LLVMBuildFSub(b, size, taken, ""))), type);

	if (!is_signed)
		return result;
	return negate_if(e,
	    LLVMBuildFCmp(b, LLVMRealOLT, x, LLVMConstNull(real), ""), result);
}

/* A sum, difference or product that says it overflowed, or that saturates. */
static LLVMValueRef
checked(const struct expander *e, LLVMValueRef call, const char *name)
{
	LLVMBuilderRef b = e->b;
	bool is_signed = *name == 's';
	LLVMValueRef x = LLVMGetOperand(call, 0), y = LLVMGetOperand(call, 1);
	LLVMTypeRef type = LLVMTypeOf(x);
	LLVMTypeRef roomy = LLVMIntTypeInContext(e->context, 2 * width(x));
	LLVMOpcode opcode = has_prefix(name + 1, "add") ? LLVMAdd
	    : has_prefix(name + 1, "sub")		? LLVMSub
							: LLVMMul;

	x = LLVMBuildIntCast2(b, x, roomy, is_signed, "");
	x = LLVMBuildBinOp(b, opcode, x,
	    LLVMBuildIntCast2(b, y, roomy, is_signed, ""), "");

	LLVMValueRef result = resize(e, x, type);
	LLVMValueRef overflow = LLVMBuildICmp(b, LLVMIntNE, x,
	    LLVMBuildIntCast2(b, result, roomy, is_signed, ""), "");

	if (!strstr(name, ".sat"))
		return LLVMBuildInsertValue(b,
		    LLVMBuildInsertValue(b, LLVMGetPoison(LLVMTypeOf(call)),
			result, 0, ""),
		    overflow, 1, "");

	LLVMValueRef most =
	    LLVMBuildLShr(b, LLVMConstAllOnes(type), like(y, is_signed), "");

	most = LLVMBuildSelect(b, is_negative(e, x), LLVMBuildNot(b, most, ""),
	    most, "");
	return LLVMBuildSelect(b, overflow, most, result, "");
}

static LLVMValueRef
funnel_shift(const struct expander *e, LLVMValueRef call, bool left)
{
	LLVMBuilderRef b = e->b;
	LLVMValueRef count = LLVMGetOperand(call, 2);
	LLVMValueRef near = LLVMGetOperand(call, !left),
		     far = LLVMGetOperand(call, left);
	LLVMOpcode back = left ? LLVMLShr : LLVMShl;

	count = LLVMBuildAnd(b, count, like(count, 127), "");
	near = LLVMBuildBinOp(b, left ? LLVMShl : LLVMLShr, near, count, "");
	far = LLVMBuildBinOp(b, back, far, like(far, 1), "");
	far = LLVMBuildBinOp(b, back, far,
	    LLVMBuildXor(b, count, like(count, 127), ""), "");
	return LLVMBuildOr(b, near, far, "");
}

static LLVMValueRef
expand_bits(const struct expander *e, LLVMValueRef call, const char *name)
{
	LLVMValueRef x = LLVMGetOperand(call, 0), halves[2];
	const char *each = has_prefix(name, "ctpop.") ? "llvm.ctpop"
	    : has_prefix(name, "bswap.")	      ? "llvm.bswap"
	    : has_prefix(name, "bitreverse.")	      ? "llvm.bitreverse"
						      : NULL;

	if (has_prefix(name, "fsh"))
		return funnel_shift(e, call, has_prefix(name, "fshl."));
	if (has_prefix(name, "ctlz.") || has_prefix(name, "cttz."))
		return resize(e, count_zeros(e, x, has_prefix(name, "ctlz.")),
		    e->wide);
	if (!each)
		return NULL;
	for (unsigned i = 0; i < 2; i++)
		halves[i] = llvm_intrinsic(e->b, each,
		    (LLVMValueRef[]){half(e, x, i)}, 1);
	if (has_prefix(name, "ctpop."))
		return resize(e, LLVMBuildAdd(e->b, halves[0], halves[1], ""),
		    e->wide);
	return join(e, halves[0], halves[1]);
}

static LLVMValueRef
expand_intrinsic(const struct expander *e, LLVMValueRef call, const char *name)
{
	LLVMValueRef x = LLVMGetOperand(call, 0);

	if (has_prefix(name, "fpto"))
		return from_real(e, x, LLVMTypeOf(call),
		    has_prefix(name, "fptosi"));
	if (has_prefix(name, "abs."))
		return negate_if(e, is_negative(e, x), x);
	if (strstr(name, ".with.overflow.") ||
	    has_prefix(name + 1, "add.sat.") ||
	    has_prefix(name + 1, "sub.sat."))
		return checked(e, call, name);
	if (has_prefix(name + 1, "min.") || has_prefix(name + 1, "max.")) {
		LLVMValueRef y = LLVMGetOperand(call, 1);
		bool least = has_prefix(name + 1, "min.");

		return LLVMBuildSelect(e->b,
		    LLVMBuildICmp(e->b, *name == 's' ? LLVMIntSLT : LLVMIntULT,
			x, y, ""),
		    least ? x : y, least ? y : x, "");
	}
	return width(x) == 128 ? expand_bits(e, call, name) : NULL;
}

/* Null if the instruction can stay. */
static LLVMValueRef
expand(const struct expander *e, LLVMValueRef at)
{
	LLVMOpcode opcode = LLVMGetInstructionOpcode(at);

	llvm_position(e->b, at);
	if (opcode == LLVMUDiv || opcode == LLVMSDiv || opcode == LLVMURem ||
	    opcode == LLVMSRem)
		return divide(e, at, opcode == LLVMSDiv || opcode == LLVMSRem,
		    opcode == LLVMURem || opcode == LLVMSRem);
	if (opcode == LLVMUIToFP || opcode == LLVMSIToFP)
		return to_real(e, LLVMGetOperand(at, 0), LLVMTypeOf(at),
		    opcode == LLVMSIToFP);
	if (has_prefix(llvm_callee(at), "llvm."))
		return expand_intrinsic(e, at,
		    llvm_callee(at) + strlen("llvm."));
	return NULL;
}

void
expand_wide_integers(struct program *program, LLVMModuleRef module)
{
	struct expander e = {module, program->context,
	    LLVMCreateBuilderInContext(program->context),
	    LLVMInt64TypeInContext(program->context),
	    LLVMInt128TypeInContext(program->context)};

	EACH_FUNCTION(function, module) {
		struct list all = llvm_instructions(program, function);

		for (unsigned i = 0; i < all.count; i++) {
			LLVMValueRef at = all.items[i], value;

			if (LLVMGetNumOperands(at) &&
			    (is_wide(at) || is_wide(LLVMGetOperand(at, 0))) &&
			    (value = expand(&e, at)))
				llvm_replace(at, value);
		}
	}
	LLVMDisposeBuilder(e.b);
}
