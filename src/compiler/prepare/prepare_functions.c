/*
 * Get the linked module ready for LLVM's inliner and optimiser.
 *
 * Before:	__noinline__ void f(int *__restrict__ p) { __syncthreads(); }
 *		__global__ void k(Box box) { ... }
 * After:	inline void f(int *p) { __syncthreads(); }
 *		__global__ void k(Box) { Box box = *(Box *)parameters; ... }
 *
 * Guarantees: only kernels and the variables that the host can name are
 *             external; all other functions are always inlined; a struct
 *             parameter is a copy from PARAMETERS_NAME; __restrict__ does
 *             not let accesses move across a barrier; and no pass gives the
 *             lanes of a warp different copies of one printf.
 */
#include "config.h"

#include <llvm-c/Comdat.h>
#include <string.h>

#include "compiler/prepare/prepare.h"

/* No less than any kernel has, or any parameter asks for. */
#define PARAMETERS_ALIGNMENT 256
#define PARAMETERS_SIZE 33024

void
resolve_aliases(struct program *program)
{
	for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(program->module);
	    alias; alias = LLVMGetNextGlobalAlias(alias)) {
		LLVMReplaceAllUsesWith(alias, LLVMAliasGetAliasee(alias));
		LLVMSetLinkage(alias, LLVMInternalLinkage);
	}
}

static void
prepare_variables(struct program *program)
{
	LLVMValueRef next;

	for (LLVMValueRef global = LLVMGetFirstGlobal(program->module); global;
	    global = next) {
		next = LLVMGetNextGlobal(global);
		if (has_prefix(llvm_name(global), "llvm.")) {
			LLVMDeleteGlobal(global);
			continue;
		}
		if (LLVMIsDeclaration(global))
			continue;
		if (!*llvm_name(global))
			LLVMSetValueName2(global, "unnamed", strlen("unnamed"));
		/* A texture reference, which the host fills in. */
		if (LLVMGetPointerAddressSpace(LLVMTypeOf(global)) ==
			GLOBAL_SPACE &&
		    LLVMIsUndef(LLVMGetInitializer(global)))
			LLVMSetExternallyInitialized(global, true);
		LLVMSetComdat(global, NULL);
		LLVMSetLinkage(global,
		    LLVMIsExternallyInitialized(global) ? LLVMExternalLinkage
							: LLVMInternalLinkage);
	}
}

LLVMValueRef
parameter_address(struct program *program, struct image_parameter parameter)
{
	LLVMTypeRef byte = LLVMInt8TypeInContext(program->context);
	LLVMValueRef all = LLVMGetNamedGlobal(program->module, PARAMETERS_NAME);
	LLVMValueRef offset =
	    LLVMConstInt(LLVMInt64TypeInContext(program->context),
		parameter.offset, false);

	if (!all) {
		all = LLVMAddGlobal(program->module,
		    LLVMArrayType2(byte, PARAMETERS_SIZE), PARAMETERS_NAME);
		LLVMSetGlobalConstant(all, true);
		LLVMSetAlignment(all, PARAMETERS_ALIGNMENT);
	}
	return LLVMConstInBoundsGEP2(byte, all, &offset, 1);
}

static void
copy_struct_parameters(struct program *program, const struct kernel *kernel)
{
	LLVMValueRef function =
	    LLVMGetNamedFunction(program->module, kernel->name);
	LLVMBuilderRef builder = LLVMCreateBuilderInContext(program->context);

	LLVMPositionBuilderBefore(builder,
	    LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
	for (unsigned i = 0; i < kernel->parameter_count; i++)
		if (llvm_parameter(program, function, i).is_struct)
			llvm_copy_parameter(program, builder, function, i,
			    parameter_address(program, kernel->parameters[i]));
	LLVMDisposeBuilder(builder);
}

bool
is_sync_builtin(const char *name)
{
	static const char *const prefixes[] = {"__heddle_barrier",
	    "__heddle_sync", "__heddle_fence", "__heddle_shuffle",
	    "__heddle_ballot", "__heddle_active", "heddle.end_phase",
	    "llvm.nvvm.bar", "llvm.nvvm.membar"};

	for (size_t i = 0; i < COUNT_OF(prefixes); i++)
		if (has_prefix(name, prefixes[i]))
			return true;
	return false;
}

struct unrestricted {
	struct table functions;
	bool indirect_callers; /* all of them have been done */
};

static void unrestrict_indirect_callers(struct program *program,
    struct unrestricted *done);

/*
 * Drop __restrict__ from all that may call a barrier or the like.  Across one,
 * another thread may write through the same pointer, which LLVM's noalias would
 * take for no write at all.
 */
static void
unrestrict_callers(struct program *program, struct unrestricted *done,
    LLVMValueRef function)
{
	if (table_get(&done->functions, function))
		return;
	table_put(&program->arena, &done->functions, function, function);
	for (unsigned i = 0; i < LLVMCountParams(function); i++)
		LLVMRemoveEnumAttributeAtIndex(function, i + 1,
		    llvm_attribute("noalias"));
	for (LLVMUseRef use = LLVMGetFirstUse(function); use;
	    use = LLVMGetNextUse(use)) {
		LLVMValueRef user = LLVMGetUser(use);

		if (LLVMIsACallInst(user) &&
		    LLVMGetCalledValue(user) == function)
			unrestrict_callers(program, done,
			    llvm_function_of(user));
		else if (!done->indirect_callers)
			unrestrict_indirect_callers(program, done);
	}
}

/* Once a function's address is taken, any indirect call may reach it. */
static void
unrestrict_indirect_callers(struct program *program, struct unrestricted *done)
{
	struct list calls = find_indirect_calls(program);

	done->indirect_callers = true;
	for (unsigned i = 0; i < calls.count; i++)
		unrestrict_callers(program, done,
		    llvm_function_of(calls.items[i]));
}

void
unrestrict_across_barriers(struct program *program)
{
	struct unrestricted done = {0};

	EACH_FUNCTION(function, program->module)
		if (is_sync_builtin(llvm_name(function)))
			unrestrict_callers(program, &done, function);
}

void
drop_instructions(LLVMModuleRef module)
{
	EACH_FUNCTION(function, module)
		while (has_prefix(llvm_name(function), INSTRUCTION_PREFIX) &&
		    LLVMGetFirstUse(function)) {
			LLVMValueRef call =
			    LLVMGetUser(LLVMGetFirstUse(function));

			llvm_replace(call, LLVMGetOperand(call, 0));
		}
}

static void
remove_everywhere(LLVMValueRef function, const char *attribute)
{
	unsigned kind = llvm_attribute(attribute);

	LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex,
	    kind);
	for (LLVMUseRef use = LLVMGetFirstUse(function); use;
	    use = LLVMGetNextUse(use))
		if (LLVMIsACallInst(LLVMGetUser(use)))
			LLVMRemoveCallSiteEnumAttribute(LLVMGetUser(use),
			    LLVMAttributeFunctionIndex, kind);
}

void
prepare_functions(struct program *program)
{
	resolve_aliases(program);
	prepare_variables(program);
	unrestrict_across_barriers(program);
	EACH_FUNCTION(function, program->module) {
		const char *name = llvm_name(function);

		remove_everywhere(function, "optnone");
		remove_everywhere(function, "noinline");
		if (!is_sync_builtin(name) && LLVMIsDeclaration(function) &&
		    (has_prefix(name, "__heddle_") ||
			has_prefix(name, INSTRUCTION_PREFIX)))
			remove_everywhere(function, "convergent");
		if (!strcmp(name, "vprintf"))
			llvm_mark(function, "convergent");
		if (!LLVMIsDeclaration(function) && !find_kernel(program, name))
			llvm_always_inline(function);
	}
	for (unsigned i = 0; i < program->kernels.count; i++)
		copy_struct_parameters(program, program->kernels.items[i]);
}
