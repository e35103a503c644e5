/*
 * What PTX says about threads: special registers, shuffles, votes, barriers and
 * jumps.
 */
#include "config.h"

#include <string.h>

#include "compiler/ptx/ptx.h"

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
	LLVMValueRef index = ptx_word(p, dimension);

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
			    LLVMBuildShl(p->b, ptx_word(p, masks[i].pattern),
				lane_id(p), ""),
			    -(int64_t)masks[i].inverted);
	return NULL;
}

static LLVMValueRef
read_clock(const struct ptx *p)
{
	return llvm_builtin(p->b, "__heddle_clock", BUILTIN_EFFECT,
	    ptx_llvm_type(p, PTX_U64), NULL, 0);
}

/*
 * In nanoseconds.  Other devices have only their clock, which is taken to tick 12
 * times in 5 ns, as cl/amd.cl has it do.
 */
static LLVMValueRef
read_timer(struct ptx *p)
{
	struct ptx_operand now = {.kind = PTX_REGISTER,
	    .value = ptx_new_register(p, ptx_llvm_type(p, PTX_U64))};
	LLVMBasicBlockRef rest = ptx_begin_native(p,
	    &(struct ptx_native){.architecture = 30,
		.text = "mov.u64 %0, %%globaltimer;",
		.results = {(void *[]){&now}, 1, 1},
		.type = PTX_U64});

	ptx_write(p, &now, PTX_U64,
	    ptx_with(p, LLVMMul, ptx_with(p, LLVMUDiv, read_clock(p), 12), 5));
	ptx_end_native(p, rest);
	return ptx_read(p, &now, PTX_U64);
}

LLVMValueRef
ptx_special_register(struct ptx *p, const char *name)
{
	static const char *const indices[][2] = {{"%tid.", "threadIdx"},
	    {"%ntid.", "blockDim"}, {"%ctaid.", "blockIdx"},
	    {"%nctaid.", "gridDim"}, {"%clusterid.", "blockIdx"},
	    {"%nclusterid.", "gridDim"}};
	/* A cluster is one block. */
	static const char zeros[] =
	    "%cluster_ctarank %cluster_ctaid.x %cluster_ctaid.y %cluster_ctaid.z "
	    "%is_explicit_cluster";
	static const char ones[] =
	    "%cluster_nctarank %cluster_nctaid.x %cluster_nctaid.y %cluster_nctaid.z";
	int timer =
	    ptx_find_word("%globaltimer %globaltimer_lo %globaltimer_hi", name,
		strlen(name));
	int processor = ptx_find_word("%smid %nsmid", name, strlen(name));

	for (size_t i = 0; i < COUNT_OF(indices); i++) {
		if (!has_prefix(name, indices[i][0]))
			continue;
		name += strlen(indices[i][0]);
		return *name >= 'x' && *name <= 'z' && !name[1]
		    ? read_index(p, indices[i][1], (unsigned)(*name - 'x'))
		    : NULL;
	}
	if (ptx_find_word(zeros, name, strlen(name)) >= 0)
		return ptx_word(p, 0);
	if (ptx_find_word(ones, name, strlen(name)) >= 0)
		return ptx_word(p, 1);
	if (timer >= 0)
		return ptx_with(p, LLVMLShr, read_timer(p),
		    timer == 2 ? 32 : 0);
	if (processor >= 0)
		return llvm_builtin(p->b, "__heddle_cl_hd_processor_i32",
		    BUILTIN_PURE, ptx_llvm_type(p, PTX_U32),
		    (LLVMValueRef[]){ptx_word(p, (uint32_t)processor)}, 1);
	if (has_prefix(name, "%lanemask_"))
		return lane_mask(p, name + strlen("%lanemask_"));
	if (!strcmp(name, "%laneid"))
		return lane_id(p);
	if (!strcmp(name, "%warpid"))
		return warp_id(p);
	if (!strcmp(name, "WARP_SZ") || !strcmp(name, "%warpsize"))
		return ptx_word(p, 32);
	if (!strcmp(name, "%dynamic_smem_size"))
		return ask(p, "__heddle_dynamic_shared_size", BUILTIN_PURE);
	if (!strcmp(name, "%clock") || !strcmp(name, "%clock64"))
		return read_clock(p);
	return NULL;
}

/*
 * Before Volta there was no mask, and whoever was active took part.  This uses
 * up the modifier, so an instruction can ask only once.
 */
static LLVMValueRef
take_members(struct ptx *p, unsigned index)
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

/* The width of the __shfl_sync() that gives these bounds, or zero if none does. */
static unsigned
plain_width(LLVMValueRef bounds, unsigned last)
{
	for (unsigned width = 32; width; width /= 2)
		if (bounds == ptx_like(bounds, (32 - width) << 8 | last))
			return width;
	return 0;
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
	static const char *const builtins[] = {"__heddle_shuffle_up",
	    "__heddle_shuffle_down", "__heddle_shuffle_xor",
	    "__heddle_shuffle_index"};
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
	LLVMValueRef arguments[4] = {take_members(p, 4)};
	unsigned width = plain_width(bounds, mode == UP ? 0 : 31);

	arguments[1] = ptx_source_as(p, 1, PTX_U32);
	arguments[2] = width ? ptx_source_as(p, 2, PTX_U32)
			     : LLVMBuildSelect(b, valid, from, lane, "");
	arguments[3] = ptx_word(p, width ? width : 32);
	ptx_write(p, target, PTX_U32,
	    llvm_builtin(b, builtins[width ? mode : INDEX], BUILTIN_SYNC,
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
	LLVMValueRef mask = take_members(p, 2),
		     yes = ptx_source_as(p, 1, PTX_PRED);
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

/* An instruction on a value and a lane mask, for the GPUs that have it. */
static LLVMBasicBlockRef
begin_native_on_lanes(struct ptx *p, unsigned architecture, const char *opcode,
    LLVMValueRef mask, struct ptx_operand *result)
{
	void *inputs[] = {ptx_source(p, 1), mask};

	*result = (struct ptx_operand){.kind = PTX_REGISTER,
	    .value = ptx_new_register(p, ptx_llvm_type(p, PTX_U32))};
	return ptx_begin_native(p,
	    &(struct ptx_native){.architecture = architecture,
		.text = str_format("%s %%0, %%1, %%2;", opcode),
		.results = {(void *[]){result}, 1, 1},
		.type = PTX_U32,
		.inputs = {inputs, 2, 2}});
}

PTX_TRANSLATOR(match)
{
	int all = ptx_choose(p, "any all");
	unsigned width = p->instruction.types[0].width;
	const struct ptx_operand *target = ptx_operand(p, 0);
	LLVMValueRef mask = take_members(p, 2);
	struct ptx_operand found;

	if (all < 0 || width < 32) {
		ptx_unsupported(p);
		return;
	}

	LLVMBasicBlockRef rest = begin_native_on_lanes(p, 70,
	    str_format("match.any.sync.b%u", width), mask, &found);

	ptx_write(p, &found, PTX_U32,
	    PTX_CALL(p, "match", PTX_U32, mask,
		ptx_cast(p, ptx_source(p, 1), ptx_llvm_type(p, PTX_U64), false),
		ptx_word(p, width)));
	ptx_end_native(p, rest);

	LLVMValueRef same = ptx_read(p, &found, PTX_U32);
	LLVMValueRef agreed = all
	    ? LLVMBuildICmp(p->b, LLVMIntEQ, same,
		  ballot(p, mask, LLVMConstAllOnes(ptx_llvm_type(p, PTX_PRED))),
		  "")
	    : NULL;

	ptx_write(p, target, PTX_U32,
	    all ? LLVMBuildSelect(p->b, agreed, same, ptx_word(p, 0), "")
		: same);
	if (all && target->second)
		ptx_write(p, target->second, PTX_PRED, agreed);
}

PTX_TRANSLATOR(active_mask)
{
	ptx_result(p, ask(p, "__heddle_active_mask", BUILTIN_SYNC));
}

PTX_TRANSLATOR(reduce)
{
	static const char *const names[] = {"add", "min", "max", "and", "or",
	    "xor"};
	int operation = ptx_choose(p, "add min max and or xor");
	char kind = p->instruction.types[0].kind;
	LLVMValueRef mask = take_members(p, 2);
	struct ptx_operand result;

	if (operation < 0 || p->instruction.types[0].width != 32) {
		ptx_unsupported(p);
		return;
	}

	LLVMBasicBlockRef rest = begin_native_on_lanes(p, 80,
	    str_format("redux.sync.%s.%c32", names[operation], kind), mask,
	    &result);

	ptx_write(p, &result, PTX_U32,
	    PTX_CALL(p, "reduce", PTX_U32, ptx_word(p, (uint32_t)operation),
		ptx_word(p, kind == 's'), mask, ptx_source_as(p, 1, PTX_U32)));
	ptx_end_native(p, rest);
	ptx_result(p, ptx_read(p, &result, PTX_U32));
}

/* The first of the lanes is chosen. */
PTX_TRANSLATOR(elect)
{
	const struct ptx_operand *target = ptx_operand(p, 0);
	LLVMValueRef no = LLVMConstNull(ptx_llvm_type(p, PTX_PRED));
	LLVMValueRef first = llvm_intrinsic(p->b, "llvm.cttz",
	    (LLVMValueRef[]){ballot(p, take_members(p, 1), LLVMConstNot(no)),
		no},
	    2);

	ptx_write(p, target, PTX_U32, first);
	if (target->second)
		ptx_write(p, target->second, PTX_PRED,
		    LLVMBuildICmp(p->b, LLVMIntEQ, first, lane_id(p), ""));
}

/*
 * A barrier for so many threads, whose number and count are two operands from
 * index on.  Gives the number of votes, if it waits.
 */
static LLVMValueRef
named_barrier(struct ptx *p, unsigned index, LLVMValueRef vote, bool waits)
{
	LLVMValueRef state = llvm_builtin(p->b, PTX_BARRIERS_NAME, BUILTIN_PURE,
	    ptx_pointer_type(p), NULL, 0);
	LLVMValueRef number = ptx_source_as(p, index, PTX_U32);

	return PTX_CALL(p, "named_barrier", PTX_U32, state, number,
	    ptx_source_as(p, index + 1, PTX_U32),
	    ptx_cast(p, vote, LLVMTypeOf(number), false), ptx_word(p, waits));
}

/* With all threads of the block taking part, a barrier's number is moot. */
PTX_TRANSLATOR(barrier)
{
	int waits = ptx_choose(p, "arrive sync");

	ptx_take(p, "cta");
	ptx_take(p, "aligned");
	if (waits < 0 || ptx_take(p, "cluster"))
		ptx_unsupported(p);

	LLVMValueRef inputs[2] = {ptx_source_as(p, 0, PTX_U32)};

	if (waits && ptx_take(p, "warp")) {
		llvm_builtin(p->b, "__heddle_sync_warp", BUILTIN_SYNC,
		    ptx_llvm_type(p, PTX_VOID), inputs, 1);
		return;
	}
	if (waits && p->instruction.operands.count == 1) {
		llvm_builtin(p->b, "__heddle_barrier", BUILTIN_SYNC,
		    ptx_llvm_type(p, PTX_VOID), NULL, 0);
		return;
	}
	inputs[1] = ptx_source_as(p, 1, PTX_U32);

	LLVMBasicBlockRef rest = ptx_begin_native(p,
	    &(struct ptx_native){.architecture = 70,
		.text =
		    waits ? "barrier.sync %0, %1;" : "barrier.arrive %0, %1;",
		.inputs = {(void **)inputs, 2, 2}});

	named_barrier(p, 0, ptx_word(p, 0), waits);
	ptx_end_native(p, rest);
}

PTX_TRANSLATOR(counting_barrier)
{
	enum {
		COUNT,
		ALL,
		ANY
	};
	int mode = ptx_choose(p, "popc and or");
	bool is_named = p->instruction.operands.count > 3;

	if (!ptx_take(p, "red") || mode < 0)
		ptx_unsupported(p);
	ptx_take(p, "cta");
	ptx_take(p, "aligned");
	ptx_source_as(p, 1, PTX_U32);

	LLVMValueRef yes = ptx_source_as(p, 2 + is_named, PTX_PRED);

	if (mode == ALL)
		yes = LLVMBuildNot(p->b, yes, "");

	LLVMValueRef count = is_named
	    ? named_barrier(p, 1, yes, true)
	    : llvm_builtin(p->b, "__heddle_barrier_count", BUILTIN_SYNC,
		  ptx_llvm_type(p, PTX_U32), &yes, 1);

	ptx_result(p,
	    mode == COUNT
		? count
		: ptx_is(p, count, mode == ALL ? LLVMIntEQ : LLVMIntNE, 0));
}

PTX_TRANSLATOR(jump)
{
	const struct ptx_operand *label = ptx_operand(p, 0);

	ptx_take(p, "uni");
	if (!label->name) {
		ptx_unsupported(p);
		return;
	}
	LLVMBuildBr(p->b, ptx_label(p, label->name));
	LLVMPositionBuilderAtEnd(p->b, llvm_new_block(p->function));
}

/* ptx_parse.c has left the targets in a switch, with the first as its default. */
PTX_TRANSLATOR(jump_by_index)
{
	const struct ptx_operand *table = ptx_operand(p, 1);
	LLVMValueRef index = ptx_source_as(p, 0, PTX_U32);

	ptx_take(p, "uni");
	if (!ptx_take(p, "idx") || table->kind != PTX_NAME || !table->value) {
		ptx_unsupported(p);
		return;
	}

	LLVMValueRef copy = LLVMInstructionClone(table->value);

	LLVMSetOperand(copy, 0, index);
	LLVMInsertIntoBuilder(p->b, copy);
	LLVMPositionBuilderAtEnd(p->b, llvm_new_block(p->function));
}

PTX_TRANSLATOR(stop)
{
	llvm_end_thread(p->b, variant ? "llvm.trap" : "heddle.exit");
	LLVMPositionBuilderAtEnd(p->b, llvm_new_block(p->function));
}

/* PTX promises a pause between zero and twice the request. */
PTX_TRANSLATOR(doze)
{
	ptx_source(p, 0);
}

/* It lets two grids of a stream overlap, which here they never do. */
PTX_TRANSLATOR(order_grids)
{
	if (!ptx_take(p, "launch_dependents wait"))
		ptx_unsupported(p);
}

const struct ptx_opcode ptx_thread_opcodes[] = {
    {"shfl", shuffle, "b", 0},
    {"vote", vote, "bp", 0},
    {"match", match, "b", 0},
    {"activemask", active_mask, "b", 0},
    {"redux", reduce, "bsu", 0},
    {"elect", elect, "", 0},
    {"bar", barrier, "", 0},
    {"barrier", barrier, "", 0},
    {"bar", counting_barrier, "up", 0},
    {"barrier", counting_barrier, "up", 0},
    {"bra", jump, "", 0},
    {"brx", jump_by_index, "", 0},
    {"exit", stop, "", false},
    {"trap", stop, "", true},
    {"brkpt", stop, "", true},
    {"nanosleep", doze, "u", 0},
    {"griddepcontrol", order_grids, "", 0},
    {NULL, NULL, NULL, 0},
};
