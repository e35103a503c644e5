/* libnvvm.  A program is a request for heddlecc, and then its reply. */
#include "config.h"

#include <stdlib.h>
#include <string.h>

#include "nvvm.h"
#include "runtime/jit/jit.h"

struct _nvvmProgram {
	struct message modules;
	size_t count;
	struct message reply;
};

const char *
nvvmGetErrorString(nvvmResult result)
{
	switch (result) {
#define X(name, value) \
	case name: \
		return #name;
		X(NVVM_SUCCESS, 0)
		__HEDDLE_NVVM_ERRORS(X)
#undef X
	}
	return "NVVM_ERROR unknown";
}

/* The versions are those of CUDA 12. */
nvvmResult
nvvmVersion(int *major, int *minor)
{
	if (major)
		*major = 2;
	if (minor)
		*minor = 0;
	return NVVM_SUCCESS;
}

nvvmResult
nvvmIRVersion(int *major, int *minor, int *debugMajor, int *debugMinor)
{
	if (debugMajor)
		*debugMajor = 3;
	if (debugMinor)
		*debugMinor = 1;
	return nvvmVersion(major, minor);
}

nvvmResult
nvvmCreateProgram(nvvmProgram *program)
{
	if (!program)
		return NVVM_ERROR_INVALID_PROGRAM;
	*program = calloc(1, sizeof **program);
	return *program ? NVVM_SUCCESS : NVVM_ERROR_OUT_OF_MEMORY;
}

nvvmResult
nvvmDestroyProgram(nvvmProgram *program)
{
	if (!program || !*program)
		return NVVM_ERROR_INVALID_PROGRAM;
	message_free(&(*program)->modules);
	message_free(&(*program)->reply);
	free(*program);
	*program = NULL;
	return NVVM_SUCCESS;
}

static nvvmResult
add(nvvmProgram program, enum part_kind kind, const char *code, size_t size,
    const char *name)
{
	if (!program)
		return NVVM_ERROR_INVALID_PROGRAM;
	if (!code)
		return NVVM_ERROR_INVALID_INPUT;
	message_add(&program->modules, kind, name ? name : "<unnamed>", code,
	    size);
	if (program->modules.failed)
		return NVVM_ERROR_OUT_OF_MEMORY;
	program->count++;
	return NVVM_SUCCESS;
}

nvvmResult
nvvmAddModuleToProgram(nvvmProgram program, const char *code, size_t size,
    const char *name)
{
	return add(program, PART_CODE, code, size, name);
}

nvvmResult
nvvmLazyAddModuleToProgram(nvvmProgram program, const char *code, size_t size,
    const char *name)
{
	return add(program, PART_LIBRARY, code, size, name);
}

static int
compare_parts(const void *left, const void *right)
{
	const struct part *a = left, *b = right;

	if (a->size != b->size)
		return a->size < b->size ? -1 : 1;
	return memcmp(a->bytes, b->bytes, a->size);
}

/* Numba adds its modules in an order that changes from run to run. */
static struct message
sorted_modules(nvvmProgram program)
{
	struct part *parts = calloc(program->count, sizeof *parts);
	struct message sorted = {.failed = !parts};
	size_t at = 0;

	if (!parts)
		return sorted;
	for (size_t i = 0; i < program->count; i++)
		message_next(&program->modules, &at, &parts[i]);
	qsort(parts, program->count, sizeof *parts, compare_parts);
	for (size_t i = 0; i < program->count; i++)
		message_add(&sorted, parts[i].kind, parts[i].name,
		    parts[i].bytes, parts[i].size);
	free(parts);
	return sorted;
}

nvvmResult
nvvmCompileProgram(nvvmProgram program, int optionCount, const char **options)
{
	static const nvvmResult results[] = {
	    [VERDICT_DONE] = NVVM_SUCCESS,
	    [VERDICT_FAILED] = NVVM_ERROR_COMPILATION,
	    [VERDICT_BAD_OPTION] = NVVM_ERROR_INVALID_OPTION,
	    [VERDICT_NO_ANSWER] = NVVM_ERROR_COMPILATION,
	};
	nvvmResult result = NVVM_ERROR_INVALID_INPUT;

	if (!program)
		return NVVM_ERROR_INVALID_PROGRAM;
	if (!program->count)
		return NVVM_ERROR_NO_MODULE_IN_PROGRAM;

	struct message request = sorted_modules(program);
	message_free(&program->reply);
	if (rt_jit_add_options(&request, optionCount, options))
		result =
		    results[rt_jit_ask_once("nvvm", &request, &program->reply)];
	message_free(&request);
	return result;
}

/* The compile that follows finds its answer in the cache. */
nvvmResult
nvvmVerifyProgram(nvvmProgram program, int optionCount, const char **options)
{
	nvvmResult result = nvvmCompileProgram(program, optionCount, options);

	return result == NVVM_ERROR_COMPILATION ? NVVM_ERROR_INVALID_IR
						: result;
}

#define GETTER(name, type, give, kind) \
	nvvmResult name(nvvmProgram program, type result) \
	{ \
		if (!program) \
			return NVVM_ERROR_INVALID_PROGRAM; \
		return give(&program->reply, kind, result) \
		    ? NVVM_SUCCESS \
		    : NVVM_ERROR_INVALID_INPUT; \
	}

GETTER(nvvmGetProgramLogSize, size_t *, rt_jit_give_size, PART_LOG)
GETTER(nvvmGetProgramLog, char *, rt_jit_give, PART_LOG)
GETTER(nvvmGetCompiledResultSize, size_t *, rt_jit_give_size, PART_TEXT)
GETTER(nvvmGetCompiledResult, char *, rt_jit_give, PART_TEXT)
