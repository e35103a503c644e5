/*
 * The order of the passes on LLVM's IR, ours and LLVM's own, in two stages:
 *
 *	inline_program		once: lower PTX, inline everything, and choose
 *				what to fuse
 *	specialize_program	on a copy for each form: optimise, and expand
 *				what the importer lacks
 *
 * The driver optimises again, so LLVM's passes only expose what our analyses
 * need.  Those that would hide strides or reconvergence from them are left out:
 * induction variable widening, jump threading, unswitching and loop idioms.
 *
 * Guarantees: each kernel is one function on scalars, with no switch.  Its flow
 *             is reducible, and a value leaves its loop only through a phi.
 */
#include "config.h"

#include <stdlib.h>
#include <string.h>

#include "compiler/prepare/prepare.h"

/* How deep a nest of loops is unrolled. */
#define NESTED_LOOPS 3

#define LOOPS \
	"function(sccp,simplifycfg,early-cse<memssa>,correlated-propagation," COMBINE \
	",loop-mssa(loop-instsimplify,loop-simplifycfg,loop-rotate," \
	"licm),simplifycfg," COMBINE ")"
/*
 * An array can stay in registers only if the loops that index it are unrolled.
 * Drivers are slow to build vector code, so the warp form sets a limit.
 */
#define UNROLL(limit) \
	"function(loop-unroll<O2;no-partial;no-runtime;no-peeling" limit ">)"
/*
 * LLVM 19's fix-irreducible loses the phis' values on a block that jumps to
 * itself, if that is an entry of the cycle.  With a preheader it never is.
 */
#define CANONICAL \
	"always-inline,function(lower-constant-intrinsics,sroa,scalarizer," \
	"instsimplify,dce,simplifycfg,lower-switch,loop-simplify," \
	"fix-irreducible,loop-simplify,lcssa)"

/* Keep in registers what can be, as arrays can after unrolling. */
static bool
promote_memory(struct program *program, LLVMModuleRef module)
{
	return run_and_settle(program, module, "function(sroa)") &&
	    run_and_settle(program, module,
		"function(gvn<no-pre;no-load-pre>)") &&
	    llvm_run_passes(program, module,
		"function(memcpyopt,dse,adce,simplifycfg," COMBINE ")");
}

/*
 * Have passes skip the functions that are not wanted, by making them optnone.
 * With no test, all are wanted.
 */
static void
keep_to(struct program *program, LLVMModuleRef module,
    bool (*wanted)(struct program *, LLVMValueRef))
{
	EACH_FUNCTION(function, module) {
		if (LLVMIsDeclaration(function))
			continue;
		if (wanted && !wanted(program, function))
			llvm_mark(function, "optnone");
		else
			LLVMRemoveEnumAttributeAtIndex(function,
			    LLVMAttributeFunctionIndex,
			    llvm_attribute("optnone"));
	}
}

/* Put the hints of #pragma unroll where LLVM does not look, or back. */
static void
toggle_hints(struct program *program)
{
	unsigned shown = llvm_metadata_kind(program, "llvm.loop");
	unsigned hidden = llvm_metadata_kind(program, "heddle.loop");

	EACH_FUNCTION(function, program->module)
		for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function);
		    block; block = LLVMGetNextBasicBlock(block)) {
			LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
			LLVMValueRef hints = LLVMGetMetadata(end, shown);

			LLVMSetMetadata(end, shown,
			    LLVMGetMetadata(end, hidden));
			LLVMSetMetadata(end, hidden, hints);
		}
}

/*
 * Whether a product is used outside its block, as when the test and the body of
 * Mandelbrot's loop share x * x.  Rotating the loop then puts a phi between the
 * product and the sum, and nvcc does not fuse them.
 */
static bool
fuses_by_loop_shape(struct program *program, LLVMValueRef function)
{
	struct list all = llvm_instructions(program, function);

	for (unsigned i = 0; i < all.count; i++) {
		LLVMValueRef at = all.items[i];

		if (LLVMGetInstructionOpcode(at) != LLVMFMul)
			continue;
		for (LLVMUseRef use = LLVMGetFirstUse(at); use;
		    use = LLVMGetNextUse(use))
			if (LLVMGetInstructionParent(LLVMGetUser(use)) !=
			    LLVMGetInstructionParent(at))
				return true;
	}
	return fuses_once_unrolled(program, function);
}

/*
 * nvcc chooses what to fuse after it has rotated and unrolled loops.  For the
 * functions in which that changes the choice, we do those passes now, so that
 * both forms still share one choice.
 */
static bool
shape_loops_for_fusion(struct program *program)
{
	LLVMModuleRef module = program->module;

	if (!(program->options->flags & IMAGE_UNIT_OPTIMIZE))
		return true;
	keep_to(program, module, fuses_by_loop_shape);

	bool done = llvm_run_passes(program, module, LOOPS);

	keep_to(program, module, fuses_once_unrolled);
	toggle_hints(program);
	done = done &&
	    llvm_run_passes(program, module, UNROLL(";full-unroll-max=16"));
	toggle_hints(program);
	done = done && promote_memory(program, module);
	keep_to(program, module, NULL);
	return done;
}

bool
inline_program(struct program *program)
{
	LLVMModuleRef module = program->module;

	lower_launches(program);
	lower_assembly(program);
	drop_assumptions(program);
	store_shared_addresses(program);
	if (program->options->probes)
		prepare_probes(program);
	prepare_functions(program);
	if (!run_and_settle(program, module,
		"globaldce,function(lower-expect,sroa)"))
		return false;
	clear_small_locals(program);
	prepare_fusion(program);
	if (!llvm_run_passes(program, module, "function(simplifycfg)") ||
	    !inline_calls(program))
		return false;
	add_hidden_parameters(program);
	if (!shape_loops_for_fusion(program))
		return false;
	fuse_multiplies(program);
	return true;
}

/*
 * Tell LLVM the range of threadIdx and its kin, so it can drop sign extensions.
 */
static void
bound_index(struct program *program, LLVMValueRef load)
{
	LLVMTypeRef type = LLVMInt32TypeInContext(program->context);
	uint64_t offset = 0, low, high;
	const char *name = llvm_name(
	    llvm_strip_offsets(program, LLVMGetOperand(load, 0), &offset));

	if (LLVMTypeOf(load) != type)
		return;
	low = !strcmp(name, "blockDim") || !strcmp(name, "gridDim");
	if (!strcmp(name, "threadIdx") || !strcmp(name, "blockDim"))
		high = low + MAX_BLOCK_SIZE;
	else if (!strcmp(name, "blockIdx") || !strcmp(name, "gridDim"))
		high = low + (offset ? UINT16_MAX : INT32_MAX);
	else
		return;

	LLVMMetadataRef range[] = {
	    LLVMValueAsMetadata(LLVMConstInt(type, low, false)),
	    LLVMValueAsMetadata(LLVMConstInt(type, high, false)),
	};

	LLVMSetMetadata(load, llvm_metadata_kind(program, "range"),
	    LLVMMetadataAsValue(program->context,
		LLVMMDNodeInContext2(program->context, range, 2)));
}

static void
answer(LLVMValueRef question, bool yes)
{
	llvm_replace(question, LLVMConstInt(LLVMTypeOf(question), yes, false));
}

/* Tell the copy of the module what is true of its form. */
static void
state_facts(struct program *program, LLVMModuleRef module, enum image_form form)
{
	unsigned loop_hints = llvm_metadata_kind(program, "llvm.loop");

	if (form == IMAGE_FORM_WARP)
		drop_instructions(module);
	EACH_FUNCTION(function, module) {
		struct list all = llvm_instructions(program, function);

		for (unsigned i = 0; i < all.count; i++) {
			LLVMValueRef at = all.items[i];

			/* Unrolling hints are meant for a GPU. */
			if (form == IMAGE_FORM_WARP && LLVMIsABranchInst(at))
				LLVMSetMetadata(at, loop_hints, NULL);
			if (LLVMIsALoadInst(at))
				bound_index(program, at);
			if (strcmp(llvm_callee(at), "__heddle_vectorized") == 0)
				answer(at, form == IMAGE_FORM_WARP);
			else if (strcmp(llvm_callee(at),
				     "__heddle_has_library") == 0)
				answer(at, true);
		}
	}
}

static bool
has_arrays(struct program *program, LLVMValueRef function)
{
	(void)program;
	return LLVMIsAAllocaInst(LLVMGetFirstInstruction(
		   LLVMGetEntryBasicBlock(function))) != NULL;
}

/* As in sums[i][j] += a * b. */
static bool
has_array_of_sums(struct program *program, LLVMValueRef function)
{
	struct list all = llvm_instructions(program, function);

	for (unsigned i = 0; i < all.count; i++) {
		LLVMValueRef at = all.items[i];

		if (LLVMIsAStoreInst(at) && local_of(LLVMGetOperand(at, 1)) &&
		    has_prefix(llvm_callee(LLVMGetOperand(at, 0)), "llvm.fma."))
			return true;
	}
	return false;
}

static bool
optimize_threads(struct program *program, LLVMModuleRef module)
{
	bool done = llvm_run_passes(program, module, LOOPS "," UNROLL("")) &&
	    promote_memory(program, module);

	for (int i = 0;
	    done && i < NESTED_LOOPS && unroll_for_arrays(program, module);
	    i++) {
		keep_to(program, module, has_arrays);
		done = llvm_run_passes(program, module, UNROLL("") "," LOOPS) &&
		    promote_memory(program, module);
	}
	keep_to(program, module, NULL);
	return done && join_halves(program, module);
}

static bool
optimize_warps(struct program *program, LLVMModuleRef module)
{
	set_shared_apart(program, module);
	if (!llvm_run_passes(program, module,
		LOOPS "," UNROLL(";full-unroll-max=5")) ||
	    !promote_memory(program, module))
		return false;
	keep_to(program, module, has_arrays);

	bool done =
	    llvm_run_passes(program, module, UNROLL(";full-unroll-max=16")) &&
	    promote_memory(program, module);

	/* nvcc unrolls all the loops around a tile of sums, and profiles count so. */
	for (int i = 0; done && i < NESTED_LOOPS; i++) {
		keep_to(program, module,
		    program->options->probes == PROBES_METRICS
			? has_arrays
			: has_array_of_sums);
		done =
		    llvm_run_passes(program, module,
			LOOPS ",function(loop-unroll<O3;no-partial;no-runtime;"
			      "no-peeling;full-unroll-max=16>)") &&
		    promote_memory(program, module);
	}
	keep_to(program, module, NULL);
	/* Unrolled trips may share work, now that their branches have gone. */
	return done && llvm_run_passes(program, module, "function(early-cse)");
}

static bool
optimize(struct program *program, LLVMModuleRef module, enum image_form form)
{
	if (!(program->options->flags & IMAGE_UNIT_OPTIMIZE))
		return llvm_run_passes(program, module,
		    "function(sccp,simplifycfg)");
	return form == IMAGE_FORM_THREAD ? optimize_threads(program, module)
					 : optimize_warps(program, module);
}

LLVMModuleRef
specialize_program(struct program *program, enum image_form form)
{
	LLVMModuleRef module = LLVMCloneModule(program->module);

	state_facts(program, module, form);
	if (optimize(program, module, form) &&
	    check_assembly(program, module)) {
		expand_copies(program, module);
		expand_wide_integers(program, module);
		if (llvm_run_passes(program, module, CANONICAL))
			return module;
	}
	LLVMDisposeModule(module);
	return NULL;
}
