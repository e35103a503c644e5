/*
 * PTX's asynchronous copies, and the mbarrier objects that wait for them.
 *
 * NVIDIA's GPUs run cp.async itself.  Any other copy is done at once, which
 * leaves nothing to wait for.  An mbarrier is always that of routines/.
 */
#include "config.h"

#include "compiler/ptx/ptx.h"

#define FIRST_ARCHITECTURE 80

static void
pass_on(struct ptx *p, const char *text, LLVMValueRef input)
{
	ptx_end_native(p,
	    ptx_begin_native(p,
		&(struct ptx_native){.architecture = FIRST_ARCHITECTURE,
		    .text = text,
		    .inputs = {(void **)&input, input != NULL, 1}}));
}

/* Changes the counts of an mbarrier, and gives its state from before. */
static LLVMValueRef
notify(const struct ptx *p, LLVMValueRef barrier, LLVMValueRef arrivals,
    bool drops, LLVMValueRef bytes)
{
	return PTX_CALL(p, "notify", PTX_U64, barrier, arrivals,
	    drops ? arrivals : ptx_word(p, 0), bytes);
}

/* A last operand is how many bytes to read, or a predicate that says none. */
static LLVMValueRef
bytes_read(struct ptx *p, LLVMValueRef size)
{
	const struct ptx_operand *last = ptx_operand(p, 3);

	if (last->kind == PTX_REGISTER &&
	    LLVMGetAllocatedType(last->value) == ptx_llvm_type(p, PTX_PRED))
		return LLVMBuildSelect(p->b, ptx_read(p, last, PTX_PRED),
		    ptx_word(p, 0), size, "");
	return ptx_read(p, last, PTX_U32);
}

static void
copy_one(struct ptx *p, int is_global_only)
{
	if (is_global_only < 0 || ptx_take_space(p) != PTX_SHARED ||
	    !ptx_take(p, "global"))
		ptx_unsupported(p);

	bool is_partial = p->instruction.operands.count > 3;
	LLVMValueRef size = ptx_source_as(p, 2, PTX_U32), inputs[4];

	inputs[0] = ptx_pointer(p, 0, PTX_SHARED);
	inputs[1] = ptx_pointer(p, 1, PTX_GENERIC);
	inputs[2] = ptx_source_as(p, 2, PTX_U8);
	inputs[3] = is_partial ? bytes_read(p, size) : size;

	LLVMBasicBlockRef rest = ptx_begin_native(p,
	    &(struct ptx_native){.architecture = FIRST_ARCHITECTURE,
		.text =
		    str_format("cp.async.%s.shared.global [%%0], [%%1], %%2%s;",
			is_global_only ? "cg" : "ca", is_partial ? ", %3" : ""),
		.inputs = {(void **)inputs, 3 + is_partial, 4}});

	PTX_CALL(p, "copy", PTX_VOID, inputs[0], inputs[1], size, inputs[3]);
	ptx_end_native(p, rest);
}

static void
copy_bulk(struct ptx *p)
{
	if (ptx_take(p, "commit_group"))
		return;
	if (ptx_take(p, "wait_group")) {
		ptx_take(p, "read");
		ptx_source_as(p, 0, PTX_U32);
		return;
	}

	int signals = ptx_choose(p, "bulk_group mbarrier::complete_tx::bytes");

	/* A tensor's operands could not have been parsed as these. */
	if (signals < 0 || ptx_take(p, "tensor")) {
		ptx_unsupported(p);
		return;
	}

	LLVMValueRef to = ptx_pointer(p, 0, ptx_take_space(p));
	LLVMValueRef from = ptx_pointer(p, 1, ptx_take_space(p));
	LLVMValueRef size = ptx_source_as(p, 2, PTX_U32);

	PTX_CALL(p, "copy_bulk", PTX_VOID, to, from, size);
	if (signals)
		notify(p, ptx_pointer(p, 3, PTX_SHARED), ptx_word(p, 0), false,
		    LLVMBuildNeg(p->b, size, ""));
}

PTX_TRANSLATOR(copy)
{
	int cache = ptx_choose(p, "ca cg");

	ptx_take_hints(p);
	if (!ptx_take(p, "async"))
		ptx_unsupported(p);
	else if (ptx_take(p, "bulk"))
		copy_bulk(p);
	else if (ptx_take(p, "commit_group"))
		pass_on(p, "cp.async.commit_group;", NULL);
	else if (ptx_take(p, "wait_group"))
		pass_on(p, "cp.async.wait_group %0;",
		    ptx_source_as(p, 0, PTX_U8));
	else if (ptx_take(p, "wait_all"))
		pass_on(p, "cp.async.wait_all;", NULL);
	else
		copy_one(p, cache);
}

/*
 * The mbarrier is to count an arrival once this thread's copies are done.  Without
 * .noinc it first expects one more, so the two cancel.
 */
PTX_TRANSLATOR(arrive_after_copies)
{
	LLVMValueRef barrier = ptx_pointer(p, 0, ptx_take_space(p));

	if (!ptx_take(p, "async") || !ptx_take(p, "mbarrier") ||
	    !ptx_take(p, "arrive"))
		ptx_unsupported(p);
	pass_on(p, "cp.async.wait_all;", NULL);
	if (ptx_take(p, "noinc"))
		notify(p, barrier, ptx_word(p, 1), false, ptx_word(p, 0));
}

/* A last operand is the number of arrivals, or with .expect_tx that of bytes. */
static void
arrive(struct ptx *p, LLVMValueRef barrier, bool drops)
{
	LLVMValueRef counts[] = {ptx_word(p, 1), ptx_word(p, 0)};
	bool expects = ptx_take(p, "expect_tx");

	ptx_take(p, "noComplete");
	if (expects || p->instruction.operands.count > 2)
		counts[expects] = ptx_source_as(p, 2, PTX_U32);
	ptx_result(p, notify(p, barrier, counts[0], drops, counts[1]));
}

/* try_wait may give up at any time, so it too only looks. */
static void
test(struct ptx *p, LLVMValueRef barrier)
{
	LLVMValueRef phase = ptx_take(p, "parity")
	    ? ptx_with(p, LLVMShl, ptx_source_as(p, 2, PTX_U64), 63)
	    : ptx_source_as(p, 2, PTX_U64);

	if (p->instruction.operands.count > 3)
		ptx_source_as(p, 3, PTX_U32);
	ptx_result_as(p, PTX_PRED,
	    PTX_CALL(p, "has_ended", PTX_U32, barrier, phase));
}

PTX_TRANSLATOR(memory_barrier)
{
	enum ptx_address_space space = ptx_take_space(p);
	LLVMValueRef zero = ptx_word(p, 0);
	int way;

	ptx_choose(p, "release acquire relaxed");
	ptx_choose(p, "cta cluster");
	if ((way = ptx_choose(p, "arrive arrive_drop")) >= 0) {
		arrive(p, ptx_pointer(p, 1, space), way);
	} else if (ptx_take(p, "test_wait try_wait")) {
		test(p, ptx_pointer(p, 1, space));
	} else if (ptx_take(p, "pending_count")) {
		ptx_result(p,
		    PTX_CALL(p, "pending", PTX_U32,
			ptx_source_as(p, 1, PTX_U64)));
	} else if (ptx_take(p, "inval")) {
		ptx_pointer(p, 0, space);
	} else if ((way = ptx_choose(p, "expect_tx complete_tx init")) >= 0) {
		LLVMValueRef barrier = ptx_pointer(p, 0, space);
		LLVMValueRef count = ptx_source_as(p, 1, PTX_U32);

		if (way == 2)
			PTX_CALL(p, "start_barrier", PTX_VOID, barrier, count);
		else
			notify(p, barrier, zero, false,
			    way ? LLVMBuildNeg(p->b, count, "") : count);
	} else {
		ptx_unsupported(p);
	}
}

const struct ptx_opcode ptx_async_opcodes[] = {
    {"cp", copy, "", 0},
    {"cp", arrive_after_copies, "b", 0},
    {"mbarrier", memory_barrier, "b", 0},
    {NULL, NULL, NULL, 0},
};
