/*
 * Tell LLVM that a pointer which the kernel was given never leads to shared memory.
 * It can then keep this sum in a register, as nvcc does:
 *
 *	for (int k = 0; k < 16; k++)
 *		out[i] += tile[k];
 *
 * Needs: everything inlined.
 */
#include "config.h"

#include <string.h>

#include "compiler/prepare/prepare.h"

static LLVMValueRef
root_of(LLVMValueRef pointer)
{
	for (;; pointer = LLVMGetOperand(pointer, 0)) {
		LLVMOpcode opcode = LLVMIsAConstantExpr(pointer)
		    ? LLVMGetConstOpcode(pointer)
		    : LLVMGetInstructionOpcode(pointer);

		if (opcode != LLVMGetElementPtr && opcode != LLVMAddrSpaceCast)
			return pointer;
	}
}

static bool
is_shared(LLVMValueRef root)
{
	return LLVMIsAGlobalVariable(root) &&
	    LLVMGetPointerAddressSpace(LLVMTypeOf(root)) == SHARED_SPACE;
}

static bool
is_given(LLVMValueRef root)
{
	return LLVMIsAArgument(root) ||
	    (LLVMIsALoadInst(root) &&
		strcmp(llvm_name(root_of(LLVMGetOperand(root, 0))),
		    PARAMETERS_NAME) == 0);
}

/* LLVM knows a scope by its name, and wants it in a domain. */
static LLVMMetadataRef
shared_scope(LLVMContextRef context)
{
	static const char name[] = "heddle.shared";
	LLVMMetadataRef parts[2] = {
	    LLVMMDStringInContext2(context, name, strlen(name))};

	parts[1] = LLVMMDNodeInContext2(context, parts, 1);
	return LLVMMDNodeInContext2(context, parts, 2);
}

/* The access may have scopes already, from __restrict__. */
static void
add_scope(struct program *program, LLVMValueRef access, const char *list)
{
	unsigned kind = llvm_metadata_kind(program, list);
	LLVMValueRef old = LLVMGetMetadata(access, kind);
	unsigned count = old ? LLVMGetMDNodeNumOperands(old) : 0;
	LLVMValueRef *scopes =
	    ARENA_NEW(&program->arena, LLVMValueRef, count + 1);

	if (old)
		LLVMGetMDNodeOperands(old, scopes);
	scopes[count] = LLVMMetadataAsValue(program->context,
	    shared_scope(program->context));
	LLVMSetMetadata(access, kind,
	    LLVMMDNodeInContext(program->context, scopes, count + 1));
}

void
set_shared_apart(struct program *program, LLVMModuleRef module)
{
	EACH_FUNCTION(function, module) {
		if (!find_kernel(program, llvm_name(function)))
			continue;

		struct list all = llvm_instructions(program, function);

		for (unsigned i = 0; i < all.count; i++) {
			LLVMValueRef at = all.items[i];

			if (!LLVMIsALoadInst(at) && !LLVMIsAStoreInst(at))
				continue;

			LLVMValueRef root = root_of(
			    LLVMGetOperand(at, LLVMIsAStoreInst(at) != NULL));

			if (is_shared(root))
				add_scope(program, at, "alias.scope");
			else if (is_given(root))
				add_scope(program, at, "noalias");
		}
	}
}
