/*
 * Import arithmetic, comparisons and casts on scalars.
 *
 * Where C++ leaves a result undefined and programs lean on what an NVIDIA GPU
 * does, this gives the GPU's: a shift by the width or more shifts everything
 * out.
 */
#include "config.h"

#include "compiler/import/import.h"

struct ir_value *
promote(struct importer *im, LLVMValueRef user, unsigned index, bool is_signed)
{
	struct ir_builder *b = &im->b;
	struct ir_value *value = import_operand(im, user, index);
	unsigned width = width_of(LLVMGetOperand(user, index));
	enum ir_type type = width <= 32 ? IR_I32 : IR_I64;

	if (value->type == IR_POINTER)
		return ir_reinterpret(b, value, IR_I64);
	if (!is_signed || width == 1 || width >= 8 * ir_size(value->type))
		return ir_resize(b, value, type, is_signed);

	unsigned spare = 8 * ir_size(type) - width;

	return ir_with(b, IR_ASHR,
	    ir_with(b, IR_SHL, ir_resize(b, value, type, false), spare), spare);
}

struct ir_value *
demote(struct importer *im, struct ir_value *wide, unsigned width)
{
	enum ir_type type =
	    width == 1 ? IR_BOOL : ir_integer_type((width + 7) / 8);
	struct ir_value *value = ir_resize(&im->b, wide, type, false);

	if (width == 1 || width >= 64 || width == 8 * ir_size(type))
		return value;
	return ir_with(&im->b, IR_AND, value, ((uint64_t)1 << width) - 1);
}

struct ir_value *
call_function(struct importer *im, const char *name, enum ir_type type,
    unsigned count, struct ir_value *const *arguments)
{
	struct ir_value *call = ir_insert(&im->b, IR_FUNCTION, type, count);

	call->name = name;
	for (unsigned i = 0; i < count; i++)
		call->operands[i] = arguments[i];
	return call;
}

static struct ir_value *
import_plain(struct importer *im, LLVMValueRef value, enum ir_op op)
{
	struct ir_value *a = import_operand(im, value, 0);
	struct ir_value *b = import_operand(im, value, 1);

	return ir_binary(&im->b, op, a, b);
}

static struct ir_value *
import_integer(struct importer *im, LLVMValueRef value, enum ir_op op)
{
	unsigned width = width_of(value);
	bool is_signed = op == IR_SDIV || op == IR_SREM;
	bool may_wrap = op == IR_ADD || op == IR_SUB || op == IR_MUL;

	if ((op == IR_ADD || op == IR_SUB) && (width == 8 || width == 16))
		return import_plain(im, value, op);

	struct ir_value *a = promote(im, value, 0, is_signed);
	struct ir_value *b = promote(im, value, 1, is_signed);
	struct ir_value *result = ir_binary(&im->b, op, a, b);
	LLVMOpcode opcode = LLVMGetInstructionOpcode(value);

	if (may_wrap && (width == 32 || width == 64) && result != a &&
	    result != b && opcode && (opcode == LLVMOr || LLVMGetNSW(value)))
		result->flags |= IR_NO_SIGNED_WRAP;
	if (op == IR_ADD && width == 32 && result != a && result != b &&
	    opcode && (opcode == LLVMOr || LLVMGetNUW(value)))
		result->flags |= IR_NO_UNSIGNED_WRAP;
	return demote(im, result, width);
}

static bool
is_below(const struct ir_value *value, unsigned bound)
{
	if (value->op == IR_AND)
		value = value->operands[1];
	return value->op == IR_CONSTANT && ir_bits(value) < bound;
}

static struct ir_value *
import_shift(struct importer *im, LLVMValueRef value, enum ir_op op)
{
	struct ir_builder *b = &im->b;
	struct ir_value *a = promote(im, value, 0, op == IR_ASHR);
	struct ir_value *count = promote(im, value, 1, false);
	struct ir_value *result = ir_binary(b, op, a, count);
	unsigned bits = 8 * ir_size(a->type);

	if (op == IR_SHL && result != a && count->op == IR_CONSTANT &&
	    ir_bits(count) < bits - 1 && width_of(value) == bits &&
	    LLVMIsAInstruction(value) && LLVMGetNSW(value))
		result->flags |= IR_NO_SIGNED_WRAP;
	if (!is_below(count, bits)) {
		struct ir_value *fits = ir_with(b, IR_LT, count, bits);

		result = ir_ternary(b, IR_SELECT, fits, result,
		    op == IR_ASHR ? ir_with(b, op, a, bits - 1)
				  : ir_constant(b, a->type, 0));
	}
	return demote(im, result, width_of(value));
}

static struct ir_value *
import_integer_comparison(struct importer *im, LLVMValueRef value)
{
	LLVMIntPredicate predicate = LLVMGetICmpPredicate(value);
	bool is_signed = predicate >= LLVMIntSGT;
	struct ir_value *a = import_operand(im, value, 0);
	struct ir_value *b = import_operand(im, value, 1);

	if (a->type == IR_BOOL ||
	    (is_signed &&
		(a->type == IR_POINTER ||
		    width_of(LLVMGetOperand(value, 0)) !=
			8 * ir_size(a->type)))) {
		a = promote(im, value, 0, is_signed);
		b = promote(im, value, 1, is_signed);
	}
	if (predicate == LLVMIntEQ || predicate == LLVMIntNE)
		return ir_binary(&im->b, predicate == LLVMIntEQ ? IR_EQ : IR_NE,
		    a, b);

	/* Each signedness lists >, >=, < and <=. */
	unsigned order = (predicate - LLVMIntUGT) % 4;
	bool swapped = order == 0 || order == 3;
	struct ir_value *less = ir_binary(&im->b, is_signed ? IR_SLT : IR_LT,
	    swapped ? b : a, swapped ? a : b);

	return order % 2 ? ir_not(&im->b, less) : less;
}

/*
 * From the lowest up, a predicate's bits say whether it holds for ==, >, < and
 * for a NaN.  One that holds for a NaN is the opposite of one that does not.
 */
static struct ir_value *
import_real_comparison(struct importer *im, LLVMValueRef value)
{
	struct ir_builder *b = &im->b;
	enum {
		EQUAL = 1,
		ORDERED = 7,
		UNORDERED = 8
	};
	unsigned predicate = LLVMGetFCmpPredicate(value);
	struct ir_value *x = import_operand(im, value, 0);
	struct ir_value *y = import_operand(im, value, 1);
	unsigned ordered =
	    predicate & UNORDERED ? ~predicate & ORDERED : predicate;
	struct ir_value *result, *other;

	if (predicate == LLVMRealUNE)
		return ir_binary(b, IR_NE, x, y);
	if (ordered == LLVMRealPredicateFalse) {
		result = ir_constant(b, IR_BOOL, 0);
	} else if (ordered == LLVMRealOEQ) {
		result = ir_binary(b, IR_EQ, x, y);
	} else if (ordered <= LLVMRealOGE) {
		result = ir_binary(b, ordered & EQUAL ? IR_LE : IR_LT, y, x);
	} else {
		result = ir_binary(b, ordered & EQUAL ? IR_LE : IR_LT, x, y);
		if (ordered >= LLVMRealONE) {
			other = ir_binary(b, IR_LT, y, x);
			result = ir_binary(b, IR_OR, result, other);
		}
	}
	return predicate & UNORDERED ? ir_not(b, result) : result;
}

static struct ir_value *
import_extension(struct importer *im, LLVMValueRef value, enum ir_type type,
    bool is_signed)
{
	struct ir_value *from = import_operand(im, value, 0);

	if (from->type == IR_POINTER ||
	    (is_signed && from->type != IR_BOOL &&
		width_of(LLVMGetOperand(value, 0)) != 8 * ir_size(from->type)))
		from = promote(im, value, 0, is_signed);

	struct ir_value *result = ir_resize(&im->b, from, type, is_signed);

	if (result != from && LLVMIsAZExtInst(value) && LLVMGetNNeg(value))
		result->flags |= IR_NOT_NEGATIVE;
	return demote(im, result, width_of(value));
}

static struct ir_value *
import_cast(struct importer *im, LLVMValueRef value, LLVMOpcode opcode)
{
	struct ir_builder *b = &im->b;
	enum ir_type type = scalar_type(im, LLVMTypeOf(value));

	switch (opcode) {
	case LLVMTrunc:
	case LLVMZExt:
	case LLVMSExt:
	case LLVMPtrToInt:
		return import_extension(im, value, type, opcode == LLVMSExt);
	case LLVMIntToPtr:
		return ir_reinterpret(b,
		    ir_resize(b, import_operand(im, value, 0), IR_I64, false),
		    type);
	case LLVMUIToFP:
		return ir_unary(b,
		    LLVMGetNNeg(value) ? IR_CONVERT_SIGNED : IR_CONVERT, type,
		    promote(im, value, 0, false));
	case LLVMSIToFP:
		return ir_unary(b, IR_CONVERT_SIGNED, type,
		    promote(im, value, 0, true));
	case LLVMFPTrunc:
	case LLVMFPExt:
		return ir_unary(b, IR_CONVERT, type,
		    import_operand(im, value, 0));
	case LLVMBitCast:
	case LLVMAddrSpaceCast:
		return ir_reinterpret(b, import_operand(im, value, 0), type);
	default:
		return NULL;
	}
}

static struct ir_value *
import_division(struct importer *im, LLVMValueRef value)
{
	struct ir_value *both[] = {NULL, NULL};

	both[0] = import_operand(im, value, 0);
	both[1] = import_operand(im, value, 1);
	if (LLVMGetInstructionOpcode(value) == LLVMFRem)
		return call_function(im, "fmod", both[0]->type, 2, both);
	if (both[0]->type == IR_F32 &&
	    ((im->program->options->flags & IMAGE_UNIT_FAST_MATH) ||
		LLVMGetFastMathFlags(value) & LLVMFastMathApproxFunc))
		return call_function(im, "native_divide", IR_F32, 2, both);
	return ir_binary(&im->b, IR_FDIV, both[0], both[1]);
}

struct ir_value *
import_arithmetic(struct importer *im, LLVMValueRef value, LLVMOpcode opcode)
{
	static const enum ir_op ops[] = {[LLVMAdd] = IR_ADD,
	    [LLVMSub] = IR_SUB,
	    [LLVMMul] = IR_MUL,
	    [LLVMUDiv] = IR_UDIV,
	    [LLVMSDiv] = IR_SDIV,
	    [LLVMURem] = IR_UREM,
	    [LLVMSRem] = IR_SREM,
	    [LLVMShl] = IR_SHL,
	    [LLVMLShr] = IR_LSHR,
	    [LLVMAShr] = IR_ASHR,
	    [LLVMAnd] = IR_AND,
	    [LLVMOr] = IR_OR,
	    [LLVMXor] = IR_XOR,
	    [LLVMFAdd] = IR_FADD,
	    [LLVMFSub] = IR_FSUB,
	    [LLVMFMul] = IR_FMUL};
	struct ir_value *operand;

	switch (opcode) {
	case LLVMAdd:
	case LLVMSub:
	case LLVMMul:
	case LLVMUDiv:
	case LLVMSDiv:
	case LLVMURem:
	case LLVMSRem:
		return import_integer(im, value, ops[opcode]);
	case LLVMShl:
	case LLVMLShr:
	case LLVMAShr:
		return import_shift(im, value, ops[opcode]);
	case LLVMOr:
		/* As a sum, it keeps its stride. */
		if (width_of(value) >= 32 && LLVMGetIsDisjoint(value))
			return import_integer(im, value, IR_ADD);
		return import_plain(im, value, IR_OR);
	case LLVMAnd:
	case LLVMXor:
	case LLVMFAdd:
	case LLVMFSub:
	case LLVMFMul:
		return import_plain(im, value, ops[opcode]);
	case LLVMFDiv:
	case LLVMFRem:
		return import_division(im, value);
	case LLVMFNeg:
		operand = import_operand(im, value, 0);
		return ir_unary(&im->b, IR_FNEG, operand->type, operand);
	case LLVMICmp:
		return import_integer_comparison(im, value);
	case LLVMFCmp:
		return import_real_comparison(im, value);
	case LLVMGetElementPtr:
		return import_gep(im, value);
	default:
		return import_cast(im, value, opcode);
	}
}
