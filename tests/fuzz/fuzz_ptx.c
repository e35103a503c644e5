/*
 * libFuzzer's way into PTX.  An input that starts with .version is a module, and
 * any other the text of an asm statement with operands of every type.  Whatever
 * it says, an error or valid LLVM IR must result.
 */
#include "config.h"

#include <llvm-c/Analysis.h>
#include <string.h>

#include "compiler/ptx/ptx.h"

static void
add_statement(struct program *program, const char *text, size_t size)
{
	static const char constraints[] = "=r,r,r,r,l,l,f,d,h,l,n";
	LLVMContextRef context = program->context;
	LLVMTypeRef word = LLVMInt32TypeInContext(context);
	LLVMTypeRef wide = LLVMInt64TypeInContext(context);
	LLVMTypeRef types[] = {word, word, word, wide, wide,
	    LLVMFloatTypeInContext(context), LLVMDoubleTypeInContext(context),
	    LLVMInt16TypeInContext(context),
	    LLVMPointerTypeInContext(context, 0), word};
	enum {
		COUNT = sizeof types / sizeof *types
	};
	LLVMTypeRef type = LLVMFunctionType(word, types, COUNT, false);
	LLVMValueRef function = LLVMAddFunction(program->module, "f", type);
	LLVMBuilderRef b = LLVMCreateBuilderInContext(context);
	LLVMValueRef arguments[COUNT];

	LLVMGetParams(function, arguments);
	LLVMPositionBuilderAtEnd(b,
	    LLVMAppendBasicBlockInContext(context, function, ""));
	LLVMBuildRet(b,
	    LLVMBuildCall2(b, type,
		LLVMGetInlineAsm(type, text, size, constraints,
		    strlen(constraints), true, false, LLVMInlineAsmDialectATT,
		    false),
		arguments, COUNT, ""));
	LLVMDisposeBuilder(b);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct compiler_options options = {0};
	struct program program = {.options = &options,
	    .context = LLVMContextCreate()};
	bool is_valid = true;

	if (size > strlen(".version") &&
	    !memcmp(data, ".version", strlen(".version"))) {
		is_valid = ptx_read_module(&program, "input.ptx",
		    (const char *)data, size);
	} else {
		program.module = llvm_new_module(program.context, "");
		program.layout = LLVMGetModuleDataLayout(program.module);
		add_statement(&program, (const char *)data, size);
		lower_assembly(&program);
	}
	if (is_valid)
		LLVMVerifyModule(program.module, LLVMAbortProcessAction, NULL);
	LLVMDisposeModule(program.module);
	LLVMContextDispose(program.context);
	arena_release(&program.arena);
	pool_release();
	return 0;
}
