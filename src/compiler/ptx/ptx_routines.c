/*
 * Call the routines of routines/, and link those that a program needs.  Their
 * bitcode is made when Heddle is built.
 */
#include "config.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Comdat.h>
#include <llvm-c/Linker.h>
#include <string.h>

#include "compiler/ptx/ptx.h"

#define BUILTIN_PREFIX "__heddle_"
#define OPENCL_PREFIX BUILTIN_PREFIX "cl_"
#define ROUTINE_PREFIX BUILTIN_PREFIX "ptx_"
#define REAL_PREFIX ROUTINE_PREFIX "real_"

static const unsigned char bitcode[] = {
#include "compiler/ptx/routines.inc"
};

LLVMValueRef
ptx_call(const struct ptx *p, const char *name, struct ptx_type result,
    LLVMValueRef *arguments)
{
	unsigned count = 0;

	while (arguments[count])
		count++;
	return llvm_builtin(p->b, str_format(ROUTINE_PREFIX "%s", name),
	    BUILTIN_SYNC, ptx_llvm_type(p, result), arguments, count);
}

static bool
calls_routines(const struct program *program)
{
	EACH_FUNCTION(function, program->module)
		if (LLVMIsDeclaration(function) &&
		    has_prefix(llvm_name(function), ROUTINE_PREFIX))
			return true;
	return false;
}

void
ptx_link_routines(struct program *program)
{
	LLVMModuleRef routines;

	if (!calls_routines(program))
		return;
	/* The module takes the buffer, and reads a function when it is needed. */
	if (LLVMGetBitcodeModuleInContext2(program->context,
		LLVMCreateMemoryBufferWithMemoryRange((const char *)bitcode,
		    sizeof bitcode, "routines", false),
		&routines))
		return;
	/* With these linkages, the linker takes only what is used. */
	EACH_FUNCTION(function, routines) {
		if (LLVMIsDeclaration(function))
			continue;
		LLVMSetComdat(function, NULL);
		LLVMSetLinkage(function,
		    has_prefix(llvm_name(function), ROUTINE_PREFIX)
			? LLVMLinkOnceODRLinkage
			: LLVMInternalLinkage);
	}
	LLVMLinkModules2(program->module, routines);
}

static void
rename_function(LLVMValueRef function, const char *name)
{
	LLVMValueRef same =
	    LLVMGetNamedFunction(LLVMGetGlobalParent(function), name);

	if (same)
		LLVMReplaceAllUsesWith(function, same);
	else
		LLVMSetValueName2(function, name, strlen(name));
}

/* A builtin that has no routine stays a call, under its own name. */
void
ptx_use_real_builtins(struct program *program)
{
	EACH_FUNCTION(function, program->module) {
		const char *name = llvm_name(function);
		const char *library = has_prefix(name, OPENCL_PREFIX)
		    ? ptx_library_name(name + strlen(OPENCL_PREFIX))
		    : NULL;

		if (LLVMIsDeclaration(function) &&
		    has_prefix(name, BUILTIN_PREFIX))
			rename_function(function,
			    library ? library
				    : str_format(REAL_PREFIX "%s",
					  name + strlen(BUILTIN_PREFIX)));
	}
	ptx_link_routines(program);
	EACH_FUNCTION(function, program->module) {
		const char *name = llvm_name(function);

		if (has_prefix(name, REAL_PREFIX) &&
		    LLVMIsDeclaration(function))
			rename_function(function,
			    str_format(BUILTIN_PREFIX "%s",
				name + strlen(REAL_PREFIX)));
		else if (has_prefix(name, REAL_PREFIX))
			llvm_always_inline(function);
	}
}
