/*
 * libnvvm: compiling NVVM's IR, as text or bitcode, while a program runs.  What it
 * gives is for Heddle's cuModuleLoadData, cudaLibraryLoadData and cuLinkAddData.
 */
#ifndef HEDDLE_NVVM_H
#define HEDDLE_NVVM_H

#include <stdlib.h>

#define __HEDDLE_NVVM_ERRORS(X) \
	X(NVVM_ERROR_OUT_OF_MEMORY, 1) \
	X(NVVM_ERROR_PROGRAM_CREATION_FAILURE, 2) \
	X(NVVM_ERROR_IR_VERSION_MISMATCH, 3) \
	X(NVVM_ERROR_INVALID_INPUT, 4) \
	X(NVVM_ERROR_INVALID_PROGRAM, 5) \
	X(NVVM_ERROR_INVALID_IR, 6) \
	X(NVVM_ERROR_INVALID_OPTION, 7) \
	X(NVVM_ERROR_NO_MODULE_IN_PROGRAM, 8) \
	X(NVVM_ERROR_COMPILATION, 9)

#define __HEDDLE_ENUMERATOR(name, value) , name = value
typedef enum {
	NVVM_SUCCESS = 0 __HEDDLE_NVVM_ERRORS(__HEDDLE_ENUMERATOR)
} nvvmResult;
#undef __HEDDLE_ENUMERATOR

typedef struct _nvvmProgram *nvvmProgram;

#ifdef __cplusplus
extern "C" {
#endif

const char *nvvmGetErrorString(nvvmResult result);
nvvmResult nvvmVersion(int *major, int *minor);
nvvmResult nvvmIRVersion(int *major, int *minor, int *debugMajor,
    int *debugMinor);

nvvmResult nvvmCreateProgram(nvvmProgram *program);
nvvmResult nvvmDestroyProgram(nvvmProgram *program);
nvvmResult nvvmAddModuleToProgram(nvvmProgram program, const char *code,
    size_t size, const char *name);
/* Only what the other modules use is taken from it. */
nvvmResult nvvmLazyAddModuleToProgram(nvvmProgram program, const char *code,
    size_t size, const char *name);
nvvmResult nvvmVerifyProgram(nvvmProgram program, int optionCount,
    const char **options);
nvvmResult nvvmCompileProgram(nvvmProgram program, int optionCount,
    const char **options);

nvvmResult nvvmGetProgramLogSize(nvvmProgram program, size_t *size);
nvvmResult nvvmGetProgramLog(nvvmProgram program, char *log);
nvvmResult nvvmGetCompiledResultSize(nvvmProgram program, size_t *size);
nvvmResult nvvmGetCompiledResult(nvvmProgram program, char *text);

#ifdef __cplusplus
}
#endif

#endif
