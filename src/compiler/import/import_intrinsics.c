/*
 * Import LLVM's generic intrinsics, as OpenCL functions or plain arithmetic.
 */
#include "config.h"

#include <string.h>

#include "compiler/import/import.h"

struct intrinsic {
	const char *name; /* after "llvm.", up to the types */
	void (*import)(struct importer *im, LLVMValueRef call,
	    const struct intrinsic *intrinsic, struct list *out);
	const char *function;
	enum ir_op op;
	bool is_signed;
};

#define IMPORTER(name) \
	static void name(struct importer *im, LLVMValueRef call, \
	    const struct intrinsic *intrinsic __attribute__((unused)), \
	    struct list *out)

IMPORTER(first_argument)
{
	list_add(im->arena, out, import_operand(im, call, 0));
}

IMPORTER(opencl_function)
{
	struct ir_value *arguments[3] = {NULL, NULL, NULL};
	unsigned count = LLVMGetNumArgOperands(call);
	enum ir_type type = scalar_type(im, LLVMTypeOf(call));

	for (unsigned i = 0; i < count; i++)
		arguments[i] = import_operand(im, call, i);
	list_add(im->arena, out,
	    count == 3 ? ir_ternary(&im->b, IR_FMA, arguments[0], arguments[1],
			     arguments[2])
		       : call_function(im, intrinsic->function, type, count,
			     arguments));
}

IMPORTER(to_integer)
{
	list_add(im->arena, out,
	    ir_unary(&im->b, intrinsic->op, scalar_type(im, LLVMTypeOf(call)),
		import_operand(im, call, 0)));
}

IMPORTER(extremum)
{
	struct ir_builder *b = &im->b;
	struct ir_value *x = promote(im, call, 0, intrinsic->is_signed);
	struct ir_value *y = promote(im, call, 1, intrinsic->is_signed);
	struct ir_value *less =
	    ir_binary(b, intrinsic->is_signed ? IR_SLT : IR_LT, x, y);
	bool least = strstr(intrinsic->name, "min") != NULL;

	list_add(im->arena, out,
	    demote(im,
		ir_ternary(b, IR_SELECT, less, least ? x : y, least ? y : x),
		width_of(call)));
}

IMPORTER(three_way)
{
	struct ir_builder *b = &im->b;
	enum ir_op op = intrinsic->is_signed ? IR_SLT : IR_LT;
	struct ir_value *x = promote(im, call, 0, intrinsic->is_signed);
	struct ir_value *y = promote(im, call, 1, intrinsic->is_signed);
	struct ir_value *below =
	    ir_resize(b, ir_binary(b, op, x, y), IR_I64, true);
	struct ir_value *above =
	    ir_resize(b, ir_binary(b, op, y, x), IR_I64, false);

	list_add(im->arena, out,
	    demote(im, ir_binary(b, IR_OR, below, above), width_of(call)));
}

IMPORTER(absolute)
{
	struct ir_builder *b = &im->b;
	struct ir_value *x = promote(im, call, 0, true);
	struct ir_value *negative = ir_with(b, IR_SLT, x, 0);
	struct ir_value *minus =
	    ir_binary(b, IR_SUB, ir_constant(b, x->type, 0), x);

	list_add(im->arena, out,
	    demote(im, ir_ternary(b, IR_SELECT, negative, minus, x),
		width_of(call)));
}

IMPORTER(count_bits)
{
	struct ir_builder *b = &im->b;
	struct ir_value *x = promote(im, call, 0, false);
	unsigned width = width_of(call);

	if (!strcmp(intrinsic->name, "cttz")) {
		struct ir_value *zeros = ir_not(b, x);

		x = ir_binary(b, IR_AND, zeros, ir_with(b, IR_SUB, x, 1));
		x = ir_with(b, IR_AND, x, UINT64_MAX >> (64 - width));
	}
	x = call_function(im, intrinsic->function, x->type, 1, &x);
	if (!strcmp(intrinsic->name, "ctlz"))
		x = ir_with(b, IR_SUB, x, 8 * ir_size(x->type) - width);
	list_add(im->arena, out, demote(im, x, width));
}

IMPORTER(reverse)
{
	struct ir_builder *b = &im->b;
	struct ir_value *x = promote(im, call, 0, false);
	unsigned bits = 8 * ir_size(x->type);
	unsigned group = strcmp(intrinsic->name, "bswap") ? 1 : 8;

	for (; group < bits && group < 64; group *= 2) {
		uint64_t low = UINT64_MAX / (((uint64_t)1 << group) + 1);
		struct ir_value *up =
		    ir_with(b, IR_SHL, ir_with(b, IR_AND, x, low), group);

		x = ir_binary(b, IR_OR, up,
		    ir_with(b, IR_AND, ir_with(b, IR_LSHR, x, group), low));
	}
	list_add(im->arena, out,
	    demote(im, ir_with(b, IR_LSHR, x, bits - width_of(call)),
		width_of(call)));
}

/* The far half shifts in two steps, since a count of zero must drop it. */
IMPORTER(funnel_shift)
{
	struct ir_builder *b = &im->b;
	unsigned width = width_of(call);
	bool left = intrinsic->op == IR_SHL;
	enum ir_op opposite = left ? IR_LSHR : IR_SHL;
	struct ir_value *near = promote(im, call, left ? 0 : 1, false);
	struct ir_value *far = promote(im, call, left ? 1 : 0, false);
	struct ir_value *count =
	    ir_with(b, IR_UREM, promote(im, call, 2, false), width);
	struct ir_value *rest =
	    ir_binary(b, IR_SUB, ir_constant(b, count->type, width - 1), count);

	near = ir_binary(b, intrinsic->op, near, count);
	far = ir_binary(b, opposite, ir_with(b, opposite, far, 1), rest);
	list_add(im->arena, out,
	    demote(im, ir_binary(b, IR_OR, near, far), width));
}

/* Whether x op y overflows, for operands that fill their type. */
static struct ir_value *
overflows(struct importer *im, const struct intrinsic *intrinsic,
    struct ir_value *x, struct ir_value *y, struct ir_value *result)
{
	struct ir_builder *b = &im->b;
	struct ir_value *both[] = {x, y}, *wrong;

	if (intrinsic->op == IR_MUL) {
		wrong = call_function(im,
		    intrinsic->is_signed ? "mul_hi" : "hd_unsigned_mul_hi",
		    x->type, 2, both);
		return ir_binary(b, IR_NE, wrong,
		    intrinsic->is_signed
			? ir_with(b, IR_ASHR, result, 8 * ir_size(x->type) - 1)
			: ir_constant(b, x->type, 0));
	}
	if (!intrinsic->is_signed)
		return intrinsic->op == IR_ADD ? ir_binary(b, IR_LT, result, x)
					       : ir_binary(b, IR_LT, x, y);
	wrong = ir_binary(b, IR_XOR, y, intrinsic->op == IR_ADD ? result : x);
	return ir_with(b, IR_SLT,
	    ir_binary(b, IR_AND, wrong, ir_binary(b, IR_XOR, x, result)), 0);
}

/* Narrow operands move to the top of their type, where overflow shows. */
IMPORTER(checked)
{
	struct ir_builder *b = &im->b;
	unsigned width = width_of(LLVMGetOperand(call, 0));
	struct ir_value *x = promote(im, call, 0, intrinsic->is_signed);
	struct ir_value *y = promote(im, call, 1, intrinsic->is_signed);
	unsigned bits = 8 * ir_size(x->type), spare = bits - width;
	bool saturates = strstr(intrinsic->name, ".sat") != NULL;

	x = ir_with(b, IR_SHL, x, spare);
	y = ir_with(b, IR_SHL, y, intrinsic->op == IR_MUL ? 0 : spare);

	struct ir_value *result = ir_binary(b, intrinsic->op, x, y);
	struct ir_value *overflow = overflows(im, intrinsic, x, y, result);

	if (saturates) {
		struct ir_value *limit = intrinsic->is_signed
		    ? ir_with(b, IR_XOR, ir_with(b, IR_ASHR, x, bits - 1),
			  UINT64_MAX >> (65 - bits))
		    : ir_constant(b, x->type,
			  intrinsic->op == IR_ADD ? UINT64_MAX : 0);

		result = ir_ternary(b, IR_SELECT, overflow, limit, result);
	}
	list_add(im->arena, out,
	    demote(im, ir_with(b, IR_LSHR, result, spare), width));
	if (!saturates)
		list_add(im->arena, out, overflow);
}

/*
 * Which signs of a class of floats llvm.is.fpclass is asked for: 1 for
 * positive, 2 for negative, 3 for both.  The ranks are in the order of the bit
 * patterns:
 *
 *	rank		0	1		2	3	  4	5
 *	class		zero	subnormal	normal	infinity  sNaN	qNaN
 *	bit for +	6	7		8	9	  0	1
 *	bit for -	5	4		3	2	  0	1
 */
static unsigned
signs_of_class(uint64_t classes, unsigned rank)
{
	if (rank >= 4)
		return classes >> (rank - 4) & 1 ? 3 : 0;
	return (classes >> (6 + rank) & 1) | (classes >> (5 - rank) & 1) << 1;
}

/* Neighbouring classes make one range of bit patterns. */
IMPORTER(classify)
{
	struct ir_builder *b = &im->b;
	struct ir_value *x = import_operand(im, call, 0);
	uint64_t classes = ir_bits(import_operand(im, call, 1));
	bool wide = x->type == IR_F64;
	uint64_t sign = (uint64_t)1 << (wide ? 63 : 31);
	uint64_t normal = (uint64_t)1 << (wide ? 52 : 23),
		 infinity = sign - normal;
	const uint64_t bounds[] = {0, 1, normal, infinity, infinity + 1,
	    infinity + normal / 2, sign};
	struct ir_value *bits = ir_reinterpret(b, x, wide ? IR_I64 : IR_I32);
	struct ir_value *size = ir_with(b, IR_AND, bits, sign - 1);
	struct ir_value *result = ir_constant(b, IR_BOOL, 0);

	for (unsigned i = 0, end; i < 6; i = end) {
		unsigned signs = signs_of_class(classes, i);

		for (end = i + 1;
		    end < 6 && signs_of_class(classes, end) == signs;)
			end++;
		if (!signs)
			continue;

		struct ir_value *past =
		    ir_with(b, IR_SUB, signs == 3 ? size : bits,
			bounds[i] + (signs == 2 ? sign : 0));

		result = ir_binary(b, IR_OR, result,
		    ir_with(b, IR_LT, past, bounds[end] - bounds[i]));
	}
	list_add(im->arena, out, result);
}

IMPORTER(mask_pointer)
{
	struct ir_builder *b = &im->b;
	struct ir_value *pointer = import_operand(im, call, 0);
	struct ir_value *address = ir_reinterpret(b, pointer, IR_I64);
	struct ir_value *masked =
	    ir_binary(b, IR_AND, address, import_operand(im, call, 1));

	list_add(im->arena, out,
	    ir_binary(b, IR_OFFSET, pointer,
		ir_binary(b, IR_SUB, masked, address)));
}

#define IGNORED(name) {name, NULL, NULL, IR_UNDEFINED, false}
#define SPECIAL(name, importer) {name, importer, NULL, IR_UNDEFINED, false}
#define OPENCL(name, function) {name, opencl_function, function, IR_FMA, false}
#define SIGNED_PAIR(name, importer, op) \
	{"u" name, importer, NULL, op, false}, \
	{ \
		"s" name, importer, NULL, op, true \
	}

static const struct intrinsic intrinsics[] = {
    IGNORED("lifetime"),
    IGNORED("assume"),
    IGNORED("dbg"),
    IGNORED("experimental.noalias"),
    IGNORED("prefetch"),
    IGNORED("donothing"),
    IGNORED("sideeffect"),
    IGNORED("var.annotation"),
    SPECIAL("expect", first_argument),
    SPECIAL("ptr.annotation", first_argument),
    SPECIAL("canonicalize", first_argument),
    SPECIAL("launder.invariant.group", first_argument),
    OPENCL("fma", "fma"),
    OPENCL("fmuladd", "fma"),
    OPENCL("fabs", "fabs"),
    OPENCL("sqrt", "sqrt"),
    OPENCL("minnum", "fmin"),
    OPENCL("maxnum", "fmax"),
    OPENCL("copysign", "copysign"),
    OPENCL("floor", "floor"),
    OPENCL("ceil", "ceil"),
    OPENCL("trunc", "trunc"),
    OPENCL("rint", "rint"),
    OPENCL("nearbyint", "rint"),
    OPENCL("roundeven", "rint"),
    OPENCL("round", "round"),
    OPENCL("sin", "sin"),
    OPENCL("cos", "cos"),
    OPENCL("tan", "tan"),
    OPENCL("exp", "exp"),
    OPENCL("exp2", "exp2"),
    OPENCL("exp10", "exp10"),
    OPENCL("log", "log"),
    OPENCL("log2", "log2"),
    OPENCL("log10", "log10"),
    OPENCL("pow", "pow"),
    OPENCL("powi", "pown"),
    OPENCL("ldexp", "ldexp"),
    SIGNED_PAIR("min", extremum, IR_UNDEFINED),
    SIGNED_PAIR("max", extremum, IR_UNDEFINED),
    SIGNED_PAIR("cmp", three_way, IR_UNDEFINED),
    SIGNED_PAIR("add.with.overflow", checked, IR_ADD),
    SIGNED_PAIR("sub.with.overflow", checked, IR_SUB),
    SIGNED_PAIR("mul.with.overflow", checked, IR_MUL),
    SIGNED_PAIR("add.sat", checked, IR_ADD),
    SIGNED_PAIR("sub.sat", checked, IR_SUB),
    {"fptosi.sat", to_integer, NULL, IR_TO_SIGNED, true},
    {"fptoui.sat", to_integer, NULL, IR_TO_UNSIGNED, false},
    SPECIAL("abs", absolute),
    {"ctpop", count_bits, "popcount", IR_UNDEFINED, false},
    {"cttz", count_bits, "popcount", IR_UNDEFINED, false},
    {"ctlz", count_bits, "clz", IR_UNDEFINED, false},
    SPECIAL("bswap", reverse),
    SPECIAL("bitreverse", reverse),
    {"fshl", funnel_shift, NULL, IR_SHL, false},
    {"fshr", funnel_shift, NULL, IR_LSHR, false},
    SPECIAL("is.fpclass", classify),
    SPECIAL("ptrmask", mask_pointer),
};

bool
import_intrinsic(struct importer *im, LLVMValueRef call, struct list *out)
{
	const char *name = llvm_callee(call);

	if (!has_prefix(name, "llvm."))
		return false;
	name += strlen("llvm.");
	for (size_t i = 0; i < COUNT_OF(intrinsics); i++) {
		const struct intrinsic *intrinsic = &intrinsics[i];
		size_t length = strlen(intrinsic->name);

		if (!has_prefix(name, intrinsic->name) ||
		    (name[length] && name[length] != '.'))
			continue;
		if (!intrinsic->import)
			return true;
		if (width_of(LLVMGetOperand(call, 0)) > 64)
			return false;
		intrinsic->import(im, call, intrinsic, out);
		return true;
	}
	return false;
}
