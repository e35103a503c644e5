/*
 * Errors in the user's terms: their file and line, and their names.
 */
#include "config.h"

#include <llvm-c/DebugInfo.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/llvm/llvm.h"

#define MAX_REPORTS 20

/* The Itanium C++ ABI's, in the C++ library that LLVM brings. */
char *__cxa_demangle(const char *name, char *buffer, size_t *length,
    int *status);

/* Names in LLVM's metadata end in a NUL and live as long as the context. */
static const char *
file_of(LLVMMetadataRef scope)
{
	LLVMMetadataRef file = LLVMDIScopeGetFile(scope);
	unsigned length = 0;
	const char *name = file ? LLVMDIFileGetFilename(file, &length) : NULL;

	return length ? name : "";
}

static struct ir_location
locate_function(LLVMValueRef function)
{
	LLVMMetadataRef subprogram = LLVMGetSubprogram(function);

	if (!subprogram)
		return (struct ir_location){NULL, 0, 0};
	return (struct ir_location){file_of(subprogram),
	    LLVMDISubprogramGetLine(subprogram), 0};
}

/* The innermost place that is the user's own, among the inlined calls. */
struct ir_location
locate(LLVMValueRef value)
{
	struct ir_location found = {NULL, 0, 0};

	if (LLVMIsAFunction(value))
		return locate_function(value);
	if (!LLVMIsAInstruction(value))
		return found;
	for (LLVMMetadataRef at = LLVMInstructionGetDebugLoc(value); at;
	    at = LLVMDILocationGetInlinedAt(at)) {
		if (!LLVMDILocationGetLine(at))
			continue;
		found =
		    (struct ir_location){file_of(LLVMDILocationGetScope(at)),
			LLVMDILocationGetLine(at), LLVMDILocationGetColumn(at)};
		if (!path_is_library_header(found.file))
			break;
	}
	return found.line ? found
			  : locate_function(LLVMGetBasicBlockParent(
				LLVMGetInstructionParent(value)));
}

/* Numba's names are as cudapy::__main__::f[abi:v1][abi:cw51cXTL...](...). */
static void
tidy(char *name)
{
	static const char *const scopes[] = {"cudapy::", "__main__::"};
	char *tag, *end;

	for (size_t i = 0; i < COUNT_OF(scopes); i++)
		if (has_prefix(name, scopes[i]))
			memmove(name, name + strlen(scopes[i]),
			    strlen(name) - strlen(scopes[i]) + 1);
	while ((tag = strstr(name, "[abi:")) && (end = strchr(tag, ']')))
		memmove(tag, end + 1, strlen(end + 1) + 1);
}

const char *
demangle(struct program *program, const char *name)
{
	int status;
	char *plain = has_prefix(name, "_Z")
	    ? __cxa_demangle(name, NULL, NULL, &status)
	    : NULL;

	if (!plain)
		return name;
	tidy(plain);
	name = arena_copy(&program->arena, plain, strlen(plain));
	free(plain);
	return name;
}

/* One fault tends to show in several instructions, so a line speaks once. */
void
report(struct program *program, struct ir_location location, const char *format,
    ...)
{
	va_list arguments;
	struct strbuf message = {0};

	if (program->errors++ >= MAX_REPORTS ||
	    (location.file && location.file == program->last_error.file &&
		location.line == program->last_error.line))
		return;
	program->last_error = location;
	if (!location.file)
		strbuf_printf(&message, "heddlecc");
	else
		strbuf_printf(&message, "%s:%u", location.file, location.line);
	if (location.column)
		strbuf_printf(&message, ":%u", location.column);
	strbuf_printf(&message, ": error: ");
	va_start(arguments, format);
	strbuf_vprintf(&message, format, arguments);
	va_end(arguments);
	fprintf(stderr, "%s\n", message.data);
}

struct ir_location
locate_kernel(const struct program *program, const char *name)
{
	return locate(LLVMGetNamedFunction(program->module, name));
}
