/*
 * Print device code as PTX, by LLVM's optimiser and its back end for NVIDIA.  The
 * translation to OpenCL C has no part in it.
 *
 * The headers are written on Heddle's builtins, so those are first replaced by
 * NVIDIA's.  A math function that nvcc would take from libdevice stays a call of
 * that library's.
 */
#include "config.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/ErrorHandling.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/prepare/prepare.h"

#define DEFAULT_ARCHITECTURE 80
#define INLINE "cgscc(inline,function(sroa,early-cse," COMBINE "))"
/*
 * Only short loops are unrolled, and those with a #pragma.  The rest are easier to
 * read as they are, and faster on a CPU once read back.
 */
#define OPTIMIZE \
	"default<O2>,function(loop-unroll<O2;no-partial;no-runtime;no-peeling;" \
	"full-unroll-max=8>),default<O2>"
/* Stands for llvm.sqrt, which LLVM would take out of the branch that guards it. */
#define KEPT_ROOT "heddle.sqrt"
#define TIDY "function(sroa,sccp,simplifycfg,dce),globaldce"

static void
each_instruction(struct program *program, LLVMBuilderRef b,
    void (*change)(struct program *, LLVMBuilderRef, LLVMValueRef))
{
	EACH_FUNCTION(function, program->module) {
		struct list all = llvm_instructions(program, function);

		for (unsigned i = 0; i < all.count; i++)
			change(program, b, all.items[i]);
	}
}

static void
fence(struct program *program, LLVMBuilderRef b, LLVMValueRef before)
{
	llvm_position(b, before);
	llvm_builtin(b, "__heddle_fence_device", BUILTIN_SYNC,
	    LLVMVoidTypeInContext(program->context), NULL, 0);
}

/* LLVM 19's back end refuses some memory orders, and ignores the rest. */
static void
relax(struct program *program, LLVMBuilderRef b, LLVMValueRef at)
{
	const LLVMAtomicOrdering relaxed = LLVMAtomicOrderingMonotonic;

	if (LLVMIsAFenceInst(at)) {
		fence(program, b, at);
		LLVMInstructionEraseFromParent(at);
		return;
	}
	if (LLVMIsAAtomicCmpXchgInst(at) &&
	    (LLVMGetCmpXchgSuccessOrdering(at) > relaxed ||
		LLVMGetCmpXchgFailureOrdering(at) > relaxed)) {
		LLVMSetCmpXchgSuccessOrdering(at, relaxed);
		LLVMSetCmpXchgFailureOrdering(at, relaxed);
	} else if ((LLVMIsALoadInst(at) || LLVMIsAStoreInst(at) ||
		       LLVMIsAAtomicRMWInst(at)) &&
	    LLVMGetOrdering(at) > relaxed) {
		LLVMSetOrdering(at, relaxed);
	} else {
		return;
	}
	fence(program, b, at);
	fence(program, b, LLVMGetNextInstruction(at));
}

/* A copy of threadIdx or one of its kin, made as the function starts. */
static LLVMValueRef
copy_index(struct program *program, LLVMBuilderRef b, LLVMValueRef variable)
{
	static const char *const registers[IR_OP_COUNT] = {
	    [IR_THREAD_INDEX] = "tid",
	    [IR_BLOCK_INDEX] = "ctaid",
	    [IR_BLOCK_SIZE] = "ntid",
	    [IR_GRID_SIZE] = "nctaid",
	};
	LLVMTypeRef type =
	    LLVMArrayType2(LLVMInt32TypeInContext(program->context), 3);
	LLVMValueRef copy = LLVMBuildAlloca(b, type, "");
	LLVMValueRef all = LLVMGetPoison(type);

	for (unsigned i = 0; i < 3; i++)
		all = LLVMBuildInsertValue(b, all,
		    llvm_intrinsic(b,
			str_format("llvm.nvvm.read.ptx.sreg.%s.%c",
			    registers[llvm_index_variable(variable)], "xyz"[i]),
			NULL, 0),
		    i, "");
	LLVMBuildStore(b, all, copy);
	return copy;
}

static void
read_indices(struct program *program, LLVMBuilderRef b, LLVMValueRef at)
{
	for (int i = 0; i < LLVMGetNumOperands(at); i++) {
		LLVMValueRef operand = LLVMGetOperand(at, i);
		uint64_t offset = 0;

		if (!LLVMIsAConstant(operand))
			continue;

		LLVMValueRef variable =
		    llvm_strip_offsets(program, operand, &offset);
		LLVMValueRef bytes =
		    LLVMConstInt(LLVMInt64TypeInContext(program->context),
			offset, false);

		if (llvm_index_variable(variable) == IR_UNDEFINED)
			continue;
		llvm_position(b,
		    LLVMGetFirstInstruction(
			LLVMGetEntryBasicBlock(llvm_function_of(at))));
		LLVMSetOperand(at, i,
		    LLVMBuildPointerCast(b,
			LLVMBuildGEP2(b,
			    LLVMInt8TypeInContext(program->context),
			    copy_index(program, b, variable), &bytes, 1, ""),
			LLVMTypeOf(operand), ""));
	}
}

/*
 * Once nothing can fold it, a plain cast saturates as it is.  And the back end has
 * no math library.
 */
static void
simplify_call(struct program *program, LLVMBuilderRef b, LLVMValueRef at)
{
	const char *callee = llvm_callee(at);
	bool is_signed = has_prefix(callee, "llvm.fptosi.sat");
	const char *library = has_prefix(callee, "llvm.")
	    ? ptx_library_name(callee + strlen("llvm."))
	    : NULL;

	llvm_position(b, at);
	if (has_prefix(callee, KEPT_ROOT))
		llvm_replace(at,
		    llvm_intrinsic(b, "llvm.sqrt", llvm_arguments(program, at),
			1));
	else if (is_signed || has_prefix(callee, "llvm.fptoui.sat"))
		llvm_replace(at,
		    LLVMBuildCast(b, is_signed ? LLVMFPToSI : LLVMFPToUI,
			LLVMGetOperand(at, 0), LLVMTypeOf(at), ""));
	else if (library)
		llvm_replace(at,
		    llvm_builtin(b, library, BUILTIN_PURE, LLVMTypeOf(at),
			llvm_arguments(program, at),
			LLVMGetNumArgOperands(at)));
}

static void
mark_managed(struct program *program)
{
	LLVMContextRef context = program->context;
	LLVMValueRef one =
	    LLVMConstInt(LLVMInt32TypeInContext(context), 1, false);

	for (unsigned i = 0; i < program->managed.count; i++) {
		LLVMValueRef variable = LLVMGetNamedGlobal(program->module,
		    program->managed.items[i]);
		LLVMMetadataRef note[] = {LLVMValueAsMetadata(variable),
		    LLVMMDStringInContext2(context, "managed",
			strlen("managed")),
		    LLVMValueAsMetadata(one)};

		LLVMAddNamedMetadataOperand(program->module, "nvvm.annotations",
		    LLVMMetadataAsValue(context,
			LLVMMDNodeInContext2(context, note, COUNT_OF(note))));
	}
}

static bool
optimize(struct program *program, LLVMTargetMachineRef machine,
    const char *passes)
{
	LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();

	LLVMPassBuilderOptionsSetLoopUnrolling(options, false);
	LLVMConsumeError(
	    LLVMRunPasses(program->module, passes, machine, options));
	LLVMDisposePassBuilderOptions(options);
	return !program->errors;
}

/* What is to be fused has been.  And a warp's lanes share each printf. */
static void
restrain(struct program *program, LLVMBuilderRef b, LLVMValueRef at)
{
	const char *callee = llvm_callee(at);

	if (LLVMCanValueUseFastMathFlags(at))
		LLVMSetFastMathFlags(at, LLVMFastMathNone);
	if (!strcmp(callee, "vprintf"))
		llvm_mark(LLVMGetCalledValue(at), "convergent");
	if (!has_prefix(callee, "llvm.sqrt."))
		return;
	llvm_position(b, at);
	llvm_replace(at,
	    llvm_builtin(b, str_format(KEPT_ROOT "%s", strrchr(callee, '.')),
		BUILTIN_PURE, LLVMTypeOf(at), llvm_arguments(program, at), 1));
}

static bool
prepare(struct program *program, LLVMTargetMachineRef machine)
{
	LLVMBuilderRef b = LLVMCreateBuilderInContext(program->context);
	bool optimizes = program->options->flags & IMAGE_UNIT_OPTIMIZE;

	lower_launches(program);
	LLVMStripModuleDebugInfo(program->module);
	mark_managed(program);
	drop_assumptions(program);
	store_shared_addresses(program);
	unrestrict_across_barriers(program);
	each_instruction(program, b, relax);
	ptx_use_real_builtins(program);
	drop_instructions(program->module);

	bool done = run_and_settle(program, program->module,
	    "always-inline,function(sroa)");

	clear_small_locals(program);
	prepare_fusion(program);
	if (done && optimizes)
		done = optimize(program, machine, INLINE);
	fuse_multiplies(program);
	each_instruction(program, b, restrain);
	each_instruction(program, b, read_indices);
	done = done && optimize(program, machine, optimizes ? OPTIMIZE : TIDY);
	each_instruction(program, b, simplify_call);
	LLVMDisposeBuilder(b);
	return done;
}

static void
give_up(const char *reason)
{
	print_error("LLVM cannot print this code as PTX: %s", reason);
	exit(EXIT_FAILURE);
}

bool
write_ptx(struct program *program, struct strbuf *text)
{
	const struct kernel *first =
	    program->kernels.count ? program->kernels.items[0] : NULL;
	LLVMTargetMachineRef machine = llvm_ptx_machine(
	    first && first->architecture ? first->architecture
					 : DEFAULT_ARCHITECTURE);
	LLVMMemoryBufferRef buffer;
	char *reason;

	LLVMInstallFatalErrorHandler(give_up);
	if (prepare(program, machine)) {
		if (LLVMTargetMachineEmitToMemoryBuffer(machine,
			program->module, LLVMAssemblyFile, &reason, &buffer))
			give_up(reason);
		strbuf_add(text, LLVMGetBufferStart(buffer),
		    LLVMGetBufferSize(buffer));
		LLVMDisposeMemoryBuffer(buffer);
	}
	LLVMResetFatalErrorHandler();
	LLVMDisposeTargetMachine(machine);
	return !program->errors;
}
