/*
 * A unit in a device link whose units were compiled with different options.
 *
 * The translation has one set of options, so what is particular to this unit
 * goes into its instructions, where it outlasts inlining.  Fusing needs nothing
 * here: clang marks each operation that may be fused.
 */
#include "config.h"

#include <llvm-c/Comdat.h>
#include <llvm-c/Core.h>
#include <stddef.h>

#include "driver/bitcode/bitcode.h"

static bool
is_only_called(LLVMValueRef function)
{
	for (LLVMUseRef use = LLVMGetFirstUse(function); use;
	    use = LLVMGetNextUse(use)) {
		LLVMValueRef user = LLVMGetUser(use);

		if (!LLVMIsACallInst(user) ||
		    LLVMGetCalledValue(user) != function)
			return false;
	}
	return true;
}

bool
bitcode_keep_inline_functions(LLVMModuleRef module)
{
	for (LLVMValueRef f = LLVMGetFirstFunction(module); f;
	    f = LLVMGetNextFunction(f)) {
		/* A kernel has no caller, and an address must be the same in
		 * all. */
		if (LLVMGetLinkage(f) != LLVMLinkOnceODRLinkage ||
		    !LLVMGetFirstUse(f) || !is_only_called(f))
			continue;
		LLVMSetComdat(f, NULL);
		LLVMSetLinkage(f, LLVMInternalLinkage);
	}
	return true;
}

bool
bitcode_mark_fast_math(LLVMModuleRef module)
{
	for (LLVMValueRef f = LLVMGetFirstFunction(module); f;
	    f = LLVMGetNextFunction(f))
		for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(f); block;
		    block = LLVMGetNextBasicBlock(block))
			for (LLVMValueRef i = LLVMGetFirstInstruction(block); i;
			    i = LLVMGetNextInstruction(i))
				if (LLVMGetInstructionOpcode(i) == LLVMFDiv)
					LLVMSetFastMathFlags(i,
					    LLVMGetFastMathFlags(i) |
						LLVMFastMathApproxFunc);
	return true;
}
