/* NVRTC.  A program is a request for heddlecc, and then its reply. */
#include "config.h"

#include <stdlib.h>
#include <string.h>

#include "nvrtc.h"
#include "runtime/jit/jit.h"

struct _nvrtcProgram {
	struct message inputs;
	struct message reply;
	bool compiled;
};

static const int architectures[] = {50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86,
    87, 89, 90, 100, 101, 120};

const char *
nvrtcGetErrorString(nvrtcResult result)
{
	switch (result) {
#define X(name, value) \
	case name: \
		return #name;
		X(NVRTC_SUCCESS, 0)
		__HEDDLE_NVRTC_ERRORS(X)
#undef X
	}
	return "NVRTC_ERROR unknown";
}

nvrtcResult
nvrtcVersion(int *major, int *minor)
{
	if (!major || !minor)
		return NVRTC_ERROR_INVALID_INPUT;
	*major = CUDART_VERSION / 1000;
	*minor = CUDART_VERSION % 1000 / 10;
	return NVRTC_SUCCESS;
}

nvrtcResult
nvrtcGetNumSupportedArchs(int *count)
{
	if (!count)
		return NVRTC_ERROR_INVALID_INPUT;
	*count = RT_COUNT(architectures);
	return NVRTC_SUCCESS;
}

nvrtcResult
nvrtcGetSupportedArchs(int *result)
{
	if (!result)
		return NVRTC_ERROR_INVALID_INPUT;
	memcpy(result, architectures, sizeof architectures);
	return NVRTC_SUCCESS;
}

nvrtcResult
nvrtcCreateProgram(nvrtcProgram *result, const char *source, const char *name,
    int headerCount, const char *const *headers, const char *const *headerNames)
{
	if (!result)
		return NVRTC_ERROR_INVALID_PROGRAM;
	if (!source || headerCount < 0 ||
	    (headerCount && (!headers || !headerNames)))
		return NVRTC_ERROR_INVALID_INPUT;
	for (int i = 0; i < headerCount; i++)
		if (!headers[i] || !headerNames[i])
			return NVRTC_ERROR_INVALID_INPUT;

	nvrtcProgram program = calloc(1, sizeof *program);
	if (!program)
		return NVRTC_ERROR_OUT_OF_MEMORY;
	message_add(&program->inputs, PART_SOURCE,
	    name && *name ? name : "default_program", source, strlen(source));
	for (int i = 0; i < headerCount; i++)
		message_add(&program->inputs, PART_HEADER, headerNames[i],
		    headers[i], strlen(headers[i]));
	if (program->inputs.failed) {
		nvrtcDestroyProgram(&program);
		return NVRTC_ERROR_OUT_OF_MEMORY;
	}
	*result = program;
	return NVRTC_SUCCESS;
}

nvrtcResult
nvrtcDestroyProgram(nvrtcProgram *program)
{
	if (!program || !*program)
		return NVRTC_ERROR_INVALID_PROGRAM;
	message_free(&(*program)->inputs);
	message_free(&(*program)->reply);
	free(*program);
	*program = NULL;
	return NVRTC_SUCCESS;
}

nvrtcResult
nvrtcAddNameExpression(nvrtcProgram program, const char *expression)
{
	if (!program)
		return NVRTC_ERROR_INVALID_PROGRAM;
	if (!expression)
		return NVRTC_ERROR_INVALID_INPUT;
	if (program->compiled)
		return NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION;
	message_add(&program->inputs, PART_NAME, expression, NULL, 0);
	return program->inputs.failed ? NVRTC_ERROR_OUT_OF_MEMORY
				      : NVRTC_SUCCESS;
}

nvrtcResult
nvrtcCompileProgram(nvrtcProgram program, int optionCount,
    const char *const *options)
{
	static const nvrtcResult results[] = {
	    [VERDICT_DONE] = NVRTC_SUCCESS,
	    [VERDICT_FAILED] = NVRTC_ERROR_COMPILATION,
	    [VERDICT_BAD_OPTION] = NVRTC_ERROR_INVALID_OPTION,
	    [VERDICT_NO_ANSWER] = NVRTC_ERROR_INTERNAL_ERROR,
	};

	if (!program)
		return NVRTC_ERROR_INVALID_PROGRAM;

	size_t size = program->inputs.size;
	if (!rt_jit_add_options(&program->inputs, optionCount, options))
		return NVRTC_ERROR_INVALID_INPUT;
	message_free(&program->reply);

	/* It may include files, so only heddlecc knows if its cache still holds. */
	enum verdict verdict =
	    rt_jit_ask("nvrtc", &program->inputs, &program->reply);
	program->inputs.size = size; /* without the options again */
	program->compiled = verdict == VERDICT_DONE;
	return results[verdict];
}

nvrtcResult
nvrtcGetLoweredName(nvrtcProgram program, const char *expression,
    const char **name)
{
	struct part part;

	if (!program)
		return NVRTC_ERROR_INVALID_PROGRAM;
	if (!expression || !name)
		return NVRTC_ERROR_INVALID_INPUT;
	if (!program->compiled)
		return NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION;
	for (size_t at = 0; message_next(&program->reply, &at, &part);)
		if (part.kind == PART_NAME && !strcmp(part.name, expression)) {
			*name = part.bytes;
			return NVRTC_SUCCESS;
		}
	return NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
}

#define GETTER(name, type, give, kind) \
	nvrtcResult name(nvrtcProgram program, type result) \
	{ \
		if (!program) \
			return NVRTC_ERROR_INVALID_PROGRAM; \
		return give(&program->reply, kind, result) \
		    ? NVRTC_SUCCESS \
		    : NVRTC_ERROR_INVALID_INPUT; \
	}

GETTER(nvrtcGetProgramLogSize, size_t *, rt_jit_give_size, PART_LOG)
GETTER(nvrtcGetProgramLog, char *, rt_jit_give, PART_LOG)
GETTER(nvrtcGetPTXSize, size_t *, rt_jit_give_size, PART_TEXT)
GETTER(nvrtcGetPTX, char *, rt_jit_give, PART_TEXT)
GETTER(nvrtcGetCUBINSize, size_t *, rt_jit_give_size, PART_IMAGE)
GETTER(nvrtcGetCUBIN, char *, rt_jit_give, PART_IMAGE)
