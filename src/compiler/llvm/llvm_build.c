/*
 * Small pieces of LLVM code that several lowerings build.
 */
#include "config.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Error.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <string.h>

#include "compiler/llvm/llvm.h"

void
llvm_mark(LLVMValueRef function, const char *attribute)
{
	LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));

	LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
	    LLVMCreateEnumAttribute(context, llvm_attribute(attribute), 0));
}

LLVMValueRef
llvm_new_function(LLVMModuleRef module, const char *name, LLVMTypeRef type)
{
	LLVMValueRef function = LLVMAddFunction(module, name, type);

	llvm_always_inline(function);
	llvm_mark(function, "convergent");
	llvm_mark(function, "nounwind");
	return function;
}

LLVMTypeRef
llvm_signature(LLVMTypeRef result, LLVMValueRef *arguments, unsigned count)
{
	struct arena arena = {0};
	LLVMTypeRef *types = ARENA_NEW(&arena, LLVMTypeRef, count);

	for (unsigned i = 0; i < count; i++)
		types[i] = LLVMTypeOf(arguments[i]);
	result = LLVMFunctionType(result, types, count, false);
	arena_release(&arena);
	return result;
}

LLVMValueRef *
llvm_arguments(struct program *program, LLVMValueRef call)
{
	unsigned count = LLVMGetNumArgOperands(call);
	LLVMValueRef *all = ARENA_NEW(&program->arena, LLVMValueRef, count + 1);

	for (unsigned i = 0; i <= count; i++)
		all[i] = LLVMGetOperand(call, i);
	return all;
}

LLVMValueRef
llvm_function_of(LLVMValueRef instruction)
{
	return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

LLVMBasicBlockRef
llvm_new_block(LLVMValueRef function)
{
	return LLVMAppendBasicBlockInContext(LLVMGetTypeContext(
						 LLVMTypeOf(function)),
	    function, "");
}

void
llvm_begin(LLVMBuilderRef builder, LLVMBasicBlockRef block)
{
	LLVMPositionBuilderAtEnd(builder, block);
	LLVMSetCurrentDebugLocation2(builder, NULL);
}

LLVMValueRef
llvm_call(LLVMBuilderRef builder, LLVMValueRef function,
    LLVMValueRef *arguments, unsigned count)
{
	return LLVMBuildCall2(builder, LLVMGlobalGetValueType(function),
	    function, arguments, count, "");
}

static LLVMModuleRef
module_of(LLVMBuilderRef builder)
{
	return LLVMGetGlobalParent(
	    LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
}

LLVMValueRef
llvm_builtin(LLVMBuilderRef builder, const char *name, enum builtin_kind kind,
    LLVMTypeRef result, LLVMValueRef *arguments, unsigned count)
{
	LLVMValueRef function = LLVMGetNamedFunction(module_of(builder), name);
	LLVMTypeRef type = llvm_signature(result, arguments, count);

	if (!function) {
		function = LLVMAddFunction(module_of(builder), name, type);
		llvm_mark(function, "nounwind");
		/* With no bits set, "memory" says that it touches none. */
		if (kind == BUILTIN_PURE || kind == BUILTIN_WARP) {
			llvm_mark(function, "memory");
			llvm_mark(function, "willreturn");
		}
		if (kind == BUILTIN_SYNC || kind == BUILTIN_WARP)
			llvm_mark(function, "convergent");
		if (kind == BUILTIN_END)
			llvm_mark(function, "noreturn");
	}
	return LLVMBuildCall2(builder, type, function, arguments, count, "");
}

void
llvm_end_thread(LLVMBuilderRef builder, const char *builtin)
{
	LLVMContextRef context = LLVMGetModuleContext(module_of(builder));

	llvm_builtin(builder, builtin, BUILTIN_END,
	    LLVMVoidTypeInContext(context), NULL, 0);
	LLVMBuildUnreachable(builder);
}

LLVMValueRef
llvm_intrinsic(LLVMBuilderRef builder, const char *name,
    LLVMValueRef *arguments, unsigned count)
{
	LLVMTypeRef type = count ? LLVMTypeOf(arguments[0]) : NULL;

	return llvm_call(builder,
	    LLVMGetIntrinsicDeclaration(module_of(builder),
		LLVMLookupIntrinsicID(name, strlen(name)), &type, count > 0),
	    arguments, count);
}

void
llvm_return(LLVMBuilderRef builder, LLVMValueRef value)
{
	if (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMVoidTypeKind)
		LLVMBuildRetVoid(builder);
	else
		LLVMBuildRet(builder, value);
}

void
llvm_replace(LLVMValueRef instruction, LLVMValueRef value)
{
	if (LLVMGetFirstUse(instruction))
		LLVMReplaceAllUsesWith(instruction, value);
	LLVMInstructionEraseFromParent(instruction);
}

void
llvm_move(LLVMBuilderRef builder, LLVMValueRef instruction)
{
	LLVMSetCurrentDebugLocation2(builder,
	    LLVMInstructionGetDebugLoc(instruction));
	LLVMInstructionRemoveFromParent(instruction);
	LLVMInsertIntoBuilder(builder, instruction);
}

struct list
llvm_users(struct program *program, LLVMValueRef value)
{
	struct list users = {0};

	for (LLVMUseRef use = LLVMGetFirstUse(value); use;
	    use = LLVMGetNextUse(use))
		list_add(&program->arena, &users, LLVMGetUser(use));
	return users;
}

bool
llvm_run_passes(struct program *program, LLVMModuleRef module,
    const char *passes)
{
	LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
	LLVMErrorRef error = LLVMRunPasses(module, passes, NULL, options);

	LLVMDisposePassBuilderOptions(options);
	if (error) {
		char *text = LLVMGetErrorMessage(error);

		report(program, (struct ir_location){0}, "LLVM: %s", text);
		LLVMDisposeErrorMessage(text);
	}
	return !program->errors;
}

void
llvm_copy_parameter(struct program *program, LLVMBuilderRef builder,
    LLVMValueRef function, unsigned index, LLVMValueRef source)
{
	struct llvm_parameter parameter =
	    llvm_parameter(program, function, index);
	LLVMValueRef copy = LLVMBuildAlloca(builder, parameter.type, "");

	LLVMSetAlignment(copy, parameter.alignment);
	LLVMReplaceAllUsesWith(LLVMGetParam(function, index), copy);
	LLVMBuildMemCpy(builder, copy, parameter.alignment, source,
	    parameter.alignment,
	    LLVMConstInt(LLVMInt64TypeInContext(program->context),
		LLVMABISizeOfType(program->layout, parameter.type), false));
}
