/*
 * Changing a bitcode file, and one fault of clang's that calls for it.
 */
#include "config.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <string.h>

#include "common/common.h"
#include "driver/bitcode/bitcode.h"

/* LLVM would exit, with no word of which file is damaged. */
static void
ignore_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *unused)
{
	(void)diagnostic, (void)unused;
}

bool
bitcode_rewrite(const char *path, bool (*rewrite)(LLVMModuleRef module))
{
	struct strbuf bitcode;
	LLVMModuleRef module;

	if (!file_read(path, &bitcode))
		return print_error("cannot read %s", path);

	LLVMContextRef context = LLVMContextCreate();
	LLVMMemoryBufferRef buffer =
	    LLVMCreateMemoryBufferWithMemoryRange(bitcode.data, bitcode.size,
		path, false);

	LLVMContextSetDiagnosticHandler(context, ignore_diagnostic, NULL);

	bool succeeded =
	    (!LLVMParseBitcodeInContext2(context, buffer, &module) ||
		print_error("%s is not sound bitcode", path)) &&
	    rewrite(module) &&
	    (LLVMWriteBitcodeToFile(module, path) == 0 ||
		print_error("cannot write %s", path));

	LLVMDisposeMemoryBuffer(buffer);
	LLVMContextDispose(context);
	return succeeded;
}

/*
 * Under -fgpu-rdc, clang 19 renames a static variable when it sees the host
 * use it.  Device code that it has emitted by then keeps the old name.
 */
bool
bitcode_join_statics(LLVMModuleRef module)
{
	for (LLVMValueRef global = LLVMGetFirstGlobal(module); global;
	    global = LLVMGetNextGlobal(global)) {
		size_t length;
		const char *name = LLVMGetValueName2(global, &length);
		const char *suffix = strstr(name, "__static__");
		LLVMValueRef old = suffix && suffix != name
		    ? LLVMGetNamedGlobal(module,
			  str_copy(name, (size_t)(suffix - name)))
		    : NULL;

		if (old && LLVMTypeOf(old) == LLVMTypeOf(global)) {
			LLVMReplaceAllUsesWith(old, global);
			LLVMDeleteGlobal(old);
		}
	}
	return true;
}
