/*
 * What PTX says about threads: special registers, shuffles, votes, barriers and
 * jumps.
 */
#include "config.h"

#include <string.h>

#include "compiler/ptx/ptx.h"

static LLVMValueRef
word(const struct ptx *p, uint32_t number)
{
	return LLVMConstInt(ptx_llvm_type(p, PTX_U32), number, false);
}

static LLVMValueRef
ask(const struct ptx *p, const char *builtin, enum builtin_kind kind)
{
	return llvm_builtin(p->b, builtin, kind, ptx_llvm_type(p, PTX_U32),
	    NULL, 0);
}

static LLVMValueRef
lane_id(const struct ptx *p)
{
	return ask(p, "__heddle_lane", BUILTIN_PURE);
}

static LLVMValueRef
read_index(const struct ptx *p, const char *name, unsigned dimension)
{
	LLVMTypeRef type = ptx_llvm_type(p, PTX_U32);
	LLVMValueRef variable = LLVMGetNamedGlobal(p->program->module, name);
	LLVMValueRef index = word(p, dimension);

	if (!variable) {
		variable = LLVMAddGlobal(p->program->module,
		    LLVMArrayType2(type, 3), name);
		LLVMSetGlobalConstant(variable, true);
	}
	return LLVMBuildLoad2(p->b, type,
	    LLVMBuildGEP2(p->b, type, variable, &index, 1, ""), "");
}

static LLVMValueRef
warp_id(const struct ptx *p)
{
	LLVMValueRef thread = read_index(p, "threadIdx", 2);

	for (unsigned i = 2; i--;) {
		thread = LLVMBuildMul(p->b, thread,
		    read_index(p, "blockDim", i), "");
		thread = LLVMBuildAdd(p->b, thread,
		    read_index(p, "threadIdx", i), "");
	}
	return ptx_with(p, LLVMLShr, thread, 5);
}

static LLVMValueRef
lane_mask(const struct ptx *p, const char *relation)
{
	static const struct {
		const char *name;
		uint32_t pattern; /* at lane 0 */
		bool inverted;
	} masks[] = {{"eq", 1, false}, {"ge", ~0U, false}, {"gt", ~1U, false},
	    {"lt", ~0U, true}, {"le", ~1U, true}};

	for (size_t i = 0; i < COUNT_OF(masks); i++)
		if (!strcmp(relation, masks[i].name))
			return ptx_with(p, LLVMXor,
			    LLVMBuildShl(p->b, word(p, masks[i].pattern),
				lane_id(p), ""),
			    -(int64_t)masks[i].inverted);
	return NULL;
}

LLVMValueRef
ptx_special_register(struct ptx *p, const char *name)
{
	static const char *const indices[][2] = {{"%tid.", "threadIdx"},
	    {"%ntid.", "blockDim"}, {"%ctaid.", "blockIdx"},
	    {"%nctaid.", "gridDim"}};

	for (size_t i = 0; i < COUNT_OF(indices); i++) {
		if (!has_prefix(name, indices[i][0]))
			continue;
		name += strlen(indices[i][0]);
		return *name >= 'x' && *name <= 'z' && !name[1]
		    ? read_index(p, indices[i][1], (unsigned)(*name - 'x'))
		    : NULL;
	}
	if (has_prefix(name, "%lanemask_"))
		return lane_mask(p, name + strlen("%lanemask_"));
	if (!strcmp(name, "%laneid"))
		return lane_id(p);
	if (!strcmp(name, "%warpid"))
		return warp_id(p);
	if (!strcmp(name, "WARP_SZ") || !strcmp(name, "%warpsize"))
		return word(p, 32);
	if (!strcmp(name, "%dynamic_smem_size"))
		return ask(p, "__heddle_dynamic_shared_size", BUILTIN_PURE);
	if (!strcmp(name, "%clock") || !strcmp(name, "%clock64"))
		return llvm_builtin(p->b, "__heddle_clock", BUILTIN_EFFECT,
		    ptx_llvm_type(p, PTX_U64), NULL, 0);
	return NULL;
}

/* Before Volta there was no mask, and whoever was active took part. */
static LLVMValueRef
members(struct ptx *p, unsigned index)
{
	return ptx_take(p, "sync")
	    ? ptx_source_as(p, index, PTX_U32)
	    : ask(p, "__heddle_active_mask", BUILTIN_SYNC);
}

static LLVMValueRef
ballot(const struct ptx *p, LLVMValueRef mask, LLVMValueRef vote)
{
	return llvm_builtin(p->b, "__heddle_ballot", BUILTIN_SYNC,
	    ptx_llvm_type(p, PTX_U32), (LLVMValueRef[]){mask, vote}, 2);
}

/*
 * The last operand but the mask holds, in its second byte, the bits of a lane
 * that name its segment, and in its first the lane there not to go past.
 */
PTX_TRANSLATOR(shuffle)
{
	enum {
		UP,
		DOWN,
		BUTTERFLY,
		INDEX
	};
	static const LLVMOpcode steps[] = {LLVMSub, LLVMAdd, LLVMXor};
	LLVMBuilderRef b = p->b;
	int mode = ptx_choose(p, "up down bfly idx");
	const struct ptx_operand *target = ptx_operand(p, 0);
	LLVMValueRef lane = lane_id(p), bounds = ptx_source_as(p, 3, PTX_U32);
	LLVMValueRef from =
	    ptx_with(p, LLVMAnd, ptx_source_as(p, 2, PTX_U32), 31);
	LLVMValueRef segment =
	    ptx_with(p, LLVMAnd, ptx_with(p, LLVMLShr, bounds, 8), 31);
	LLVMValueRef inner = ptx_with(p, LLVMXor, segment, 31);
	LLVMValueRef first = LLVMBuildAnd(b, lane, segment, "");
	LLVMValueRef limit =
	    LLVMBuildOr(b, first, LLVMBuildAnd(b, bounds, inner, ""), "");

	if (mode < 0) {
		ptx_unsupported(p);
		return;
	}
	from = mode == INDEX
	    ? LLVMBuildOr(b, first, LLVMBuildAnd(b, from, inner, ""), "")
	    : LLVMBuildBinOp(b, steps[mode], lane, from, "");

	LLVMValueRef valid = LLVMBuildICmp(b,
	    mode == UP ? LLVMIntSGE : LLVMIntSLE, from, limit, "");
	LLVMValueRef arguments[4] = {members(p, 4)};

	arguments[1] = ptx_source_as(p, 1, PTX_U32);
	arguments[2] = LLVMBuildSelect(b, valid, from, lane, "");
	arguments[3] = word(p, 32);
	ptx_write(p, target, PTX_U32,
	    llvm_builtin(b, "__heddle_shuffle_index", BUILTIN_SYNC,
		ptx_llvm_type(p, PTX_U32), arguments, 4));
	if (target->second)
		ptx_write(p, target->second, PTX_PRED, valid);
}

/* Lanes that have exited have no vote, so "all" counts the dissenters. */
PTX_TRANSLATOR(vote)
{
	enum {
		BALLOT,
		ANY,
		ALL,
		UNIFORM
	};
	int mode = ptx_choose(p, "ballot any all uni");
	LLVMValueRef mask = members(p, 2), yes = ptx_source_as(p, 1, PTX_PRED);
	LLVMValueRef no = LLVMBuildNot(p->b, yes, "");
	LLVMValueRef result = ballot(p, mask, mode == ALL ? no : yes);

	if (mode < 0)
		ptx_unsupported(p);
	if (mode != BALLOT)
		result =
		    ptx_is(p, result, mode == ANY ? LLVMIntNE : LLVMIntEQ, 0);
	if (mode == UNIFORM)
		result = LLVMBuildOr(p->b, result,
		    ptx_is(p, ballot(p, mask, no), LLVMIntEQ, 0), "");
	ptx_result(p, result);
}

PTX_TRANSLATOR(match)
{
	int all = ptx_choose(p, "any all");
	const struct ptx_operand *target = ptx_operand(p, 0);
	LLVMValueRef mask = members(p, 2), value = ptx_source(p, 1);
	LLVMValueRef present =
	    ballot(p, mask, LLVMConstAllOnes(ptx_llvm_type(p, PTX_PRED)));
	LLVMValueRef same = present;

	if (all < 0)
		ptx_unsupported(p);
	for (unsigned i = 0; i < p->instruction.types[0].width; i++) {
		LLVMValueRef set = ptx_cast(p, ptx_with(p, LLVMLShr, value, i),
		    ptx_llvm_type(p, PTX_PRED), false);
		LLVMValueRef votes = ballot(p, mask, set);

		same = LLVMBuildAnd(p->b, same,
		    LLVMBuildSelect(p->b, set, votes,
			LLVMBuildNot(p->b, votes, ""), ""),
		    "");
	}

	LLVMValueRef agreed = LLVMBuildICmp(p->b, LLVMIntEQ, same, present, "");

	ptx_write(p, target, PTX_U32,
	    all ? LLVMBuildSelect(p->b, agreed, same, word(p, 0), "") : same);
	if (target->second)
		ptx_write(p, target->second, PTX_PRED, agreed);
}

PTX_TRANSLATOR(active_mask)
{
	ptx_result(p, ask(p, "__heddle_active_mask", BUILTIN_SYNC));
}

/* With all threads of the block taking part, a barrier's number is moot. */
static void
whole_barrier(struct ptx *p, unsigned number, unsigned operands)
{
	ptx_take(p, "cta");
	ptx_take(p, "aligned");
	ptx_source_as(p, number, PTX_U32);
	if (p->instruction.operands.count > operands)
		ptx_fail(p,
		    "a PTX barrier with a count of threads is not supported");
}

PTX_TRANSLATOR(barrier)
{
	if (!ptx_take(p, "sync"))
		ptx_unsupported(p);
	if (ptx_take(p, "warp")) {
		LLVMValueRef mask = ptx_source_as(p, 0, PTX_U32);

		llvm_builtin(p->b, "__heddle_sync_warp", BUILTIN_SYNC,
		    LLVMVoidTypeInContext(p->program->context), &mask, 1);
		return;
	}
	whole_barrier(p, 0, 1);
	llvm_builtin(p->b, "__heddle_barrier", BUILTIN_SYNC,
	    LLVMVoidTypeInContext(p->program->context), NULL, 0);
}

PTX_TRANSLATOR(counting_barrier)
{
	enum {
		COUNT,
		ALL,
		ANY
	};
	int mode = ptx_choose(p, "popc and or");

	if (!ptx_take(p, "red") || mode < 0)
		ptx_unsupported(p);
	whole_barrier(p, 1, 3);

	LLVMValueRef yes = ptx_source_as(p, 2, PTX_PRED);

	if (mode == ALL)
		yes = LLVMBuildNot(p->b, yes, "");

	LLVMValueRef count = llvm_builtin(p->b, "__heddle_barrier_count",
	    BUILTIN_SYNC, ptx_llvm_type(p, PTX_U32), &yes, 1);

	ptx_result(p,
	    mode == COUNT
		? count
		: ptx_is(p, count, mode == ALL ? LLVMIntEQ : LLVMIntNE, 0));
}

PTX_TRANSLATOR(jump)
{
	const struct ptx_operand *label = ptx_operand(p, 0);

	ptx_take(p, "uni");
	if (label->kind != PTX_NAME) {
		ptx_unsupported(p);
		return;
	}
	LLVMBuildBr(p->b, ptx_label(p, label->name));
	llvm_begin(p->b, llvm_new_block(p->function));
}

PTX_TRANSLATOR(stop)
{
	llvm_end_thread(p->b, variant ? "llvm.trap" : "heddle.exit");
	llvm_begin(p->b, llvm_new_block(p->function));
}

/* PTX promises a pause between zero and twice the request. */
PTX_TRANSLATOR(doze)
{
	ptx_source(p, 0);
}

const struct ptx_opcode ptx_thread_opcodes[] = {
    {"shfl", shuffle, "b", 0},
    {"vote", vote, "bp", 0},
    {"match", match, "b", 0},
    {"activemask", active_mask, "b", 0},
    {"bar", barrier, "", 0},
    {"barrier", barrier, "", 0},
    {"bar", counting_barrier, "up", 0},
    {"barrier", counting_barrier, "up", 0},
    {"bra", jump, "", 0},
    {"exit", stop, "", false},
    {"trap", stop, "", true},
    {"brkpt", stop, "", true},
    {"nanosleep", doze, "u", 0},
    {NULL, NULL, NULL, 0},
};
