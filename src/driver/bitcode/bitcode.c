/*
 * Reading and changing a bitcode file, and the habits of clang's that call for it.
 */
#include "config.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <string.h>

#include "driver/bitcode/bitcode.h"

/* LLVM would exit, with no word of which file is damaged. */
static void
ignore_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *unused)
{
	(void)diagnostic, (void)unused;
}

/* Null after an error.  Disposing of its context frees it. */
static LLVMModuleRef
read_module(const char *path)
{
	struct strbuf bitcode;
	LLVMModuleRef module;

	if (!file_read(path, &bitcode)) {
		print_error("cannot read %s", path);
		return NULL;
	}

	LLVMContextRef context = LLVMContextCreate();
	LLVMMemoryBufferRef buffer =
	    LLVMCreateMemoryBufferWithMemoryRange(bitcode.data, bitcode.size,
		path, false);

	LLVMContextSetDiagnosticHandler(context, ignore_diagnostic, NULL);
	if (LLVMParseBitcodeInContext2(context, buffer, &module)) {
		print_error("%s is not sound bitcode", path);
		LLVMContextDispose(context);
		module = NULL;
	}
	LLVMDisposeMemoryBuffer(buffer);
	return module;
}

bool
bitcode_rewrite(const char *path, bool (*rewrite)(LLVMModuleRef module))
{
	LLVMModuleRef module = read_module(path);

	if (!module)
		return false;

	bool succeeded = rewrite(module) &&
	    (LLVMWriteBitcodeToFile(module, path) == 0 ||
		print_error("cannot write %s", path));

	LLVMContextDispose(LLVMGetModuleContext(module));
	return succeeded;
}

static void
add_symbol(struct strlist *list, LLVMValueRef value)
{
	size_t length;
	const char *name = LLVMGetValueName2(value, &length);

	if (!LLVMIsDeclaration(value))
		strlist_add(list, str_copy(name, length));
}

/*
 * clang exports a static variable if host code names it, but not a static texture
 * or surface.  Those are the only ones in global memory with no first value.
 */
static bool
host_may_name(LLVMValueRef global)
{
	const unsigned global_memory = 1;

	if (LLVMGetLinkage(global) != LLVMInternalLinkage)
		return LLVMGetLinkage(global) != LLVMPrivateLinkage;
	return LLVMGetPointerAddressSpace(LLVMTypeOf(global)) ==
	    global_memory &&
	    LLVMIsUndef(LLVMGetInitializer(global));
}

bool
bitcode_list_symbols(const char *path, struct device_symbols *symbols)
{
	LLVMModuleRef module = read_module(path);

	if (!module)
		return false;
	for (LLVMValueRef f = LLVMGetFirstFunction(module); f;
	    f = LLVMGetNextFunction(f))
		add_symbol(&symbols->functions, f);
	for (LLVMValueRef global = LLVMGetFirstGlobal(module); global;
	    global = LLVMGetNextGlobal(global))
		if (host_may_name(global))
			add_symbol(&symbols->variables, global);
	LLVMContextDispose(LLVMGetModuleContext(module));
	return true;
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

/*
 * A module's user may look a static __constant__ variable up and write to it.
 * Clang 19 leaves those writable.  Later ones mark them constant, whatever other
 * attributes they have.
 */
static bool
unmark_static_constants(LLVMModuleRef module)
{
	const unsigned constant_memory = 4;

	for (LLVMValueRef global = LLVMGetFirstGlobal(module); global;
	    global = LLVMGetNextGlobal(global)) {
		size_t length;

		if (has_prefix(LLVMGetValueName2(global, &length), "_ZL") &&
		    LLVMGetPointerAddressSpace(LLVMTypeOf(global)) ==
			constant_memory)
			LLVMSetGlobalConstant(global, false);
	}
	return true;
}

bool
bitcode_keep_static_constants(const char *path)
{
	unsigned major, minor, patch;

	LLVMGetVersion(&major, &minor, &patch);
	return major < 20 || bitcode_rewrite(path, unmark_static_constants);
}
