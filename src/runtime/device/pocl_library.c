/*
 * Having PoCL read only those functions of its library that a kernel calls.
 *
 * Before its first build in a process, PoCL parses all 9 MB of that bitcode,
 * which takes twice as long as the build.  LLVM can instead read each function
 * when it is wanted.  So we have the file opened that way, and read a function
 * and its callees when PoCL's linker looks it up by name.
 *
 * PoCL holds a lock of its own around both.  They are C++, and return objects
 * through a pointer that is their first argument on x86-64 alone.
 */
#include "config.h"

#include <dlfcn.h>
#include <string.h>

#include "runtime/device/device.h"

#define DRIVER "libpocl.so.2"
#define LIBRARY_PREFIX "kernel-x86_64-"

#define PARSE_FILE \
	"_ZN4llvm11parseIRFileENS_9StringRefERNS_12SMDiagnosticERNS_11LLVMContextE"
/* Its last parameter, up to LLVM 15 and since. */
#define OLD_PARSE_FILE \
	PARSE_FILE \
	"NS_12function_refIFNS_8OptionalINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEEEES0_EEE"
#define NEW_PARSE_FILE PARSE_FILE "NS_15ParserCallbacksE"
#define OPEN_FILE \
	"_ZN4llvm19getLazyIRFileModuleENS_9StringRefERNS_12SMDiagnosticERNS_11LLVMContextEb"
#define FIND_FUNCTION "_ZNK4llvm6Module11getFunctionENS_9StringRefE"
#define READ_FUNCTION "_ZN4llvm11GlobalValue11materializeEv"

/* Of LLVM's C interface.  Each goes from one object to another, or to null. */
#define LLVM_CALLS(X) \
	X(GetCalledValue) \
	X(GetFirstBasicBlock) \
	X(GetFirstInstruction) \
	X(GetNextBasicBlock) \
	X(GetNextInstruction) \
	X(IsACallInst) \
	X(IsAFunction)

/* Room for either kind of last parameter: one in a register, two on the stack. */
#define LAST_PARAMETER void *a, void *b, void *c

static struct {
	void *(*parse_file)(void *module, const char *path, size_t length,
	    void *message, void *context, LAST_PARAMETER);
	void *(*open_file)(void *module, const char *path, size_t length,
	    void *message, void *context, bool with_lazy_metadata);
	void *(*find_function)(void *module, const char *name, size_t length);
	void *(*read_function)(void **error, void *function);
#define X(name) void *(*name)(void *);
	LLVM_CALLS(X)
#undef X
} llvm;

static void *
open_file(void *module, const char *path, size_t length, void *message,
    void *context, LAST_PARAMETER)
{
	return memmem(path, length, LIBRARY_PREFIX, strlen(LIBRARY_PREFIX))
	    ? llvm.open_file(module, path, length, message, context, false)
	    : llvm.parse_file(module, path, length, message, context, a, b, c);
}

/* If it cannot be read it stays empty, and the build fails. */
static void
read_function(void *function)
{
	void *error;

	if (!function || llvm.GetFirstBasicBlock(function))
		return;
	llvm.read_function(&error, function);
	for (void *block = llvm.GetFirstBasicBlock(function); block;
	    block = llvm.GetNextBasicBlock(block))
		for (void *at = llvm.GetFirstInstruction(block); at;
		    at = llvm.GetNextInstruction(at))
			if (llvm.IsACallInst(at))
				read_function(
				    llvm.IsAFunction(llvm.GetCalledValue(at)));
}

static void *
find_function(void *module, const char *name, size_t length)
{
	void *function = llvm.find_function(module, name, length);

	read_function(function);
	return function;
}

static bool
find_llvm(void *driver, const char *parser)
{
	const struct {
		void **call;
		const char *name;
	} calls[] = {{(void **)&llvm.parse_file, parser},
	    {(void **)&llvm.open_file, OPEN_FILE},
	    {(void **)&llvm.find_function, FIND_FUNCTION},
	    {(void **)&llvm.read_function, READ_FUNCTION},
#define X(name) {(void **)&llvm.name, "LLVM" #name},
	    LLVM_CALLS(X)
#undef X
	};

	for (size_t i = 0; i < RT_COUNT(calls); i++)
		if (!(*calls[i].call = dlsym(driver, calls[i].name)))
			return false;
	return true;
}

void
rt_pocl_library_defer(void)
{
	static struct rt_import finder = {.name = FIND_FUNCTION,
	    .replacement = (void *)find_function};
#ifdef __x86_64__
	void *driver =
	    finder.redirected ? NULL : dlopen(DRIVER, RTLD_LAZY | RTLD_NOLOAD);
#else
	void *driver = NULL;
#endif

	if (!driver)
		return;

	struct rt_import parser = {.replacement = (void *)open_file,
	    .name = dlsym(driver, NEW_PARSE_FILE) ? NEW_PARSE_FILE
						  : OLD_PARSE_FILE};

	if (find_llvm(driver, parser.name))
		rt_imports_redirect("libpocl.so", &finder, 1);
	if (finder.redirected)
		rt_imports_redirect("libpocl.so", &parser, 1);
	(void)dlclose(driver);
}
