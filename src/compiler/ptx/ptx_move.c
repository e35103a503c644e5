/*
 * PTX's moves, conversions, comparisons and selections.
 */
#include "config.h"

#include "compiler/ptx/ptx.h"

PTX_TRANSLATOR(move)
{
	ptx_result(p, ptx_source(p, 1));
}

/* The type of the sources, where the result has another. */
static struct ptx_type
second_type(struct ptx *p)
{
	if (p->instruction.type_count == 2 &&
	    p->instruction.types[1].kind != 'p')
		return p->instruction.types[1];
	ptx_unsupported(p);
	return PTX_U32;
}

static LLVMValueRef
convert_integer(struct ptx *p, LLVMValueRef value, struct ptx_type from,
    struct ptx_type to)
{
	LLVMTypeRef type = ptx_llvm_type(p, to);
	bool is_signed = from.kind == 's';

	if (to.kind == 'f') {
		if (!ptx_take(p, "rn"))
			ptx_unsupported(p);
		return LLVMBuildCast(p->b, is_signed ? LLVMSIToFP : LLVMUIToFP,
		    value, type, "");
	}
	if (ptx_take(p, "sat"))
		value = ptx_clamp(p,
		    ptx_cast(p, value, ptx_llvm_type(p, PTX_U64), is_signed),
		    is_signed, to);
	return ptx_cast(p, value, type, is_signed);
}

/* The casts to integers saturate, as all do once functions are prepared. */
static LLVMValueRef
convert_real(struct ptx *p, LLVMValueRef value, struct ptx_type to)
{
	static const char *const roundings[] = {"llvm.rint", "llvm.trunc",
	    "llvm.floor", "llvm.ceil"};
	int rounding = ptx_choose(p, "rni rzi rmi rpi");
	struct ptx_type wide = {to.kind, to.width < 32 ? 32 : to.width};

	if (rounding >= 0)
		value = llvm_intrinsic(p->b, roundings[rounding], &value, 1);
	if (to.kind == 'f') {
		ptx_take(p, "rn");
		return LLVMBuildFPCast(p->b, value, ptx_llvm_type(p, to), "");
	}
	if (rounding < 0)
		ptx_unsupported(p);
	ptx_take(p, "sat");
	value = LLVMBuildCast(p->b, to.kind == 's' ? LLVMFPToSI : LLVMFPToUI,
	    value, ptx_llvm_type(p, wide), "");
	return ptx_cast(p, ptx_clamp(p, value, to.kind == 's', to),
	    ptx_llvm_type(p, to), false);
}

PTX_TRANSLATOR(convert)
{
	struct ptx_type to = p->instruction.types[0], from = second_type(p);
	bool flushes = ptx_take(p, "ftz");
	LLVMValueRef value = ptx_flush(p, ptx_source_as(p, 1, from), flushes);

	value = from.kind == 'f' ? convert_real(p, value, to)
				 : convert_integer(p, value, from, to);
	value = ptx_flush(p, value, flushes);
	ptx_result(p, ptx_take(p, "sat") ? ptx_saturate(p, value) : value);
}

static LLVMValueRef
compare(struct ptx *p, struct ptx_type type)
{
	static const LLVMIntPredicate integer[] = {LLVMIntEQ, LLVMIntNE,
	    LLVMIntSLT, LLVMIntSLE, LLVMIntSGT, LLVMIntSGE, LLVMIntULT,
	    LLVMIntULE, LLVMIntUGT, LLVMIntUGE};
	bool flushes = ptx_take(p, "ftz");
	LLVMValueRef a = ptx_flush(p, ptx_source_as(p, 1, type), flushes);
	LLVMValueRef b = ptx_flush(p, ptx_source_as(p, 2, type), flushes);
	/* The second list is in the order of LLVM's predicates. */
	int test = ptx_choose(p,
	    type.kind != 'f'
		? "eq ne lt le gt ge lo ls hi hs"
		: "eq gt ge lt le ne num nan equ gtu geu ltu leu neu");

	if (test < 0) {
		ptx_unsupported(p);
		test = 0;
	}
	if (type.kind == 'f')
		return LLVMBuildFCmp(p->b,
		    (LLVMRealPredicate)(LLVMRealOEQ + test), a, b, "");
	if (type.kind != 's' && test >= 2 && test < 6)
		test += 4;
	return LLVMBuildICmp(p->b, integer[test], a, b, "");
}

/* Gives the comparison and its opposite, each joined with any last operand. */
static void
decide(struct ptx *p, struct ptx_type type, LLVMValueRef results[2])
{
	static const LLVMOpcode joins[] = {LLVMAnd, LLVMOr, LLVMXor};
	int join = ptx_choose(p, "and or xor");

	results[0] = compare(p, type);
	results[1] = LLVMBuildNot(p->b, results[0], "");
	for (unsigned i = 0; join >= 0 && i < 2; i++)
		results[i] = LLVMBuildBinOp(p->b, joins[join], results[i],
		    ptx_source_as(p, 3, PTX_PRED), "");
}

PTX_TRANSLATOR(set_predicate)
{
	const struct ptx_operand *target = ptx_operand(p, 0);
	LLVMValueRef results[2];

	decide(p, p->instruction.types[0], results);
	ptx_write(p, target, PTX_PRED, results[0]);
	if (target->second)
		ptx_write(p, target->second, PTX_PRED, results[1]);
}

PTX_TRANSLATOR(set)
{
	struct ptx_type type = p->instruction.types[0];
	LLVMValueRef results[2], zero = LLVMConstNull(ptx_llvm_type(p, type));

	decide(p, second_type(p), results);
	ptx_result(p,
	    LLVMBuildSelect(p->b, results[0],
		ptx_like(zero, type.kind == 'f' ? 1 : -1), zero, ""));
}

static void
select_by(struct ptx *p, LLVMValueRef condition)
{
	LLVMValueRef yes = ptx_source(p, 1);

	ptx_result(p,
	    LLVMBuildSelect(p->b, condition, yes, ptx_source(p, 2), ""));
}

PTX_TRANSLATOR(select_by_predicate)
{
	select_by(p, ptx_source_as(p, 3, PTX_PRED));
}

PTX_TRANSLATOR(select_by_sign)
{
	struct ptx_type type = second_type(p);
	LLVMValueRef c =
	    ptx_flush(p, ptx_source_as(p, 3, type), ptx_take(p, "ftz"));

	select_by(p,
	    type.kind == 'f'
		? LLVMBuildFCmp(p->b, LLVMRealOGE, c, ptx_like(c, 0), "")
		: ptx_is(p, c, LLVMIntSGE, 0));
}

const struct ptx_opcode ptx_move_opcodes[] = {
    {"mov", move, "bsufp", 0},
    {"cvt", convert, "suf", 0},
    {"setp", set_predicate, "bsuf", 0},
    {"set", set, "suf", 0},
    {"selp", select_by_predicate, "bsuf", 0},
    {"slct", select_by_sign, "bsuf", 0},
    {NULL, NULL, NULL, 0},
};
