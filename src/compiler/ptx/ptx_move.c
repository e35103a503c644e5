/*
 * PTX's moves, comparisons and selections.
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

/* How setp and set are to compare, from their modifiers. */
struct comparison {
	struct ptx_type type;
	bool flushes;
	int test;
	int join;
};

static struct comparison
take_comparison(struct ptx *p, struct ptx_type type)
{
	struct comparison c = {.type = type, .flushes = ptx_take(p, "ftz")};

	/* The first list is in the order of LLVM's predicates. */
	c.test = ptx_choose(p,
	    type.kind == 'f' || ptx_is_short(type)
		? "eq gt ge lt le ne num nan equ gtu geu ltu leu neu"
		: "eq ne lt le gt ge lo ls hi hs");
	c.join = ptx_choose(p, "and or xor");
	if (c.test < 0) {
		ptx_unsupported(p);
		c.test = 0;
	}
	return c;
}

static LLVMValueRef
compare(struct ptx *p, const struct comparison *c, unsigned element)
{
	static const LLVMIntPredicate integer[] = {LLVMIntEQ, LLVMIntNE,
	    LLVMIntSLT, LLVMIntSLE, LLVMIntSGT, LLVMIntSGE, LLVMIntULT,
	    LLVMIntULE, LLVMIntUGT, LLVMIntUGE};
	LLVMValueRef a = ptx_element(p, 1, c->type, element, c->flushes);
	LLVMValueRef b = ptx_element(p, 2, c->type, element, c->flushes);
	bool is_unsigned = c->type.kind != 's' && c->test >= 2 && c->test < 6;

	if (LLVMGetTypeKind(LLVMTypeOf(a)) != LLVMIntegerTypeKind)
		return LLVMBuildFCmp(p->b,
		    (LLVMRealPredicate)(LLVMRealOEQ + c->test), a, b, "");
	return LLVMBuildICmp(p->b, integer[c->test + 4 * is_unsigned], a, b,
	    "");
}

/* With any last operand. */
static LLVMValueRef
joined(struct ptx *p, const struct comparison *c, LLVMValueRef result)
{
	static const LLVMOpcode joins[] = {LLVMAnd, LLVMOr, LLVMXor};

	return c->join < 0 ? result
			   : LLVMBuildBinOp(p->b, joins[c->join], result,
				 ptx_source_as(p, 3, PTX_PRED), "");
}

/* The second result is the opposite, or for a pair that of the high half. */
PTX_TRANSLATOR(set_predicate)
{
	const struct ptx_operand *target = ptx_operand(p, 0);
	struct comparison c = take_comparison(p, p->instruction.types[0]);
	LLVMValueRef first = compare(p, &c, 0);
	LLVMValueRef second = joined(p, &c,
	    ptx_element_count(c.type) == 2 ? compare(p, &c, 1)
					   : LLVMBuildNot(p->b, first, ""));

	ptx_write(p, target, PTX_PRED, joined(p, &c, first));
	if (target->second)
		ptx_write(p, target->second, PTX_PRED, second);
}

/* True is one in a floating type, and all ones in any other. */
PTX_TRANSLATOR(set)
{
	struct ptx_type type = p->instruction.types[0];
	struct comparison c = take_comparison(p, second_type(p));
	LLVMValueRef zero = LLVMConstNull(ptx_llvm_type(p, type));
	LLVMValueRef yes = ptx_is_short(type)
	    ? ptx_like(zero, type.kind == 'h' ? 0x3c00 : 0x3f80)
	    : ptx_like(zero, type.kind == 'f' ? 1 : -1);
	LLVMValueRef result = NULL;

	for (unsigned i = 0; i < ptx_element_count(c.type); i++) {
		LLVMValueRef one = LLVMBuildSelect(p->b,
		    joined(p, &c, compare(p, &c, i)), yes, zero, "");

		result = ptx_element_count(c.type) == 1
		    ? one
		    : ptx_pack(p, result, one, c.type, i);
	}
	ptx_result(p, result);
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
    {"setp", set_predicate, "bsufhg", 0},
    {"set", set, "sufhg", 0},
    {"selp", select_by_predicate, "bsuf", 0},
    {"slct", select_by_sign, "bsuf", 0},
    {NULL, NULL, NULL, 0},
};
