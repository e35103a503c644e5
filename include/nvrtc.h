/*
 * NVRTC: compiling CUDA C++ while a program runs.  What it gives is for Heddle's
 * cuModuleLoadData, cudaLibraryLoadData and cuLinkAddData.
 */
#ifndef HEDDLE_NVRTC_H
#define HEDDLE_NVRTC_H

#include <stdlib.h>

#define __HEDDLE_NVRTC_ERRORS(X) \
	X(NVRTC_ERROR_OUT_OF_MEMORY, 1) \
	X(NVRTC_ERROR_PROGRAM_CREATION_FAILURE, 2) \
	X(NVRTC_ERROR_INVALID_INPUT, 3) \
	X(NVRTC_ERROR_INVALID_PROGRAM, 4) \
	X(NVRTC_ERROR_INVALID_OPTION, 5) \
	X(NVRTC_ERROR_COMPILATION, 6) \
	X(NVRTC_ERROR_BUILTIN_OPERATION_FAILURE, 7) \
	X(NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION, 8) \
	X(NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION, 9) \
	X(NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID, 10) \
	X(NVRTC_ERROR_INTERNAL_ERROR, 11)

#define __HEDDLE_ENUMERATOR(name, value) , name = value
typedef enum {
	NVRTC_SUCCESS = 0 __HEDDLE_NVRTC_ERRORS(__HEDDLE_ENUMERATOR)
} nvrtcResult;
#undef __HEDDLE_ENUMERATOR

typedef struct _nvrtcProgram *nvrtcProgram;

#ifdef __cplusplus
extern "C" {
#endif

const char *nvrtcGetErrorString(nvrtcResult result);
nvrtcResult nvrtcVersion(int *major, int *minor);
nvrtcResult nvrtcGetNumSupportedArchs(int *count);
nvrtcResult nvrtcGetSupportedArchs(int *architectures);

/* The source may include each of the headers by its name. */
nvrtcResult nvrtcCreateProgram(nvrtcProgram *program, const char *source,
    const char *name, int headerCount, const char *const *headers,
    const char *const *headerNames);
nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program);
/* An expression is a kernel, such as "f<int>", or the address of a variable. */
nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char *expression);
nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int optionCount,
    const char *const *options);

/* The name lasts as long as the program. */
nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char *expression,
    const char **name);
nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char *log);
nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetPTX(nvrtcProgram program, char *text);
/* It is empty unless -arch names a real GPU, as sm_80 does. */
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char *code);

#ifdef __cplusplus
}

#ifdef NVRTC_GET_TYPE_NAME
#include <cxxabi.h>
#include <string>
#include <typeinfo>

/* A type's name, as a name expression would have it. */
inline nvrtcResult
nvrtcGetTypeName(const std::type_info &type, std::string *name)
{
	char *text = abi::__cxa_demangle(type.name(), 0, 0, 0);

	if (!text)
		return NVRTC_ERROR_INTERNAL_ERROR;
	*name = text;
	free(text);
	return NVRTC_SUCCESS;
}

template <class T>
nvrtcResult
nvrtcGetTypeName(std::string *name)
{
	return nvrtcGetTypeName(typeid(T), name);
}
#endif
#endif

#endif
