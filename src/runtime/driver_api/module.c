/* Modules and libraries, which are one thing here. */
#include "config.h"

#include "runtime/driver_api/driver_api.h"

#define LIBRARY(module) ((cudaLibrary_t)(module))

static cudaError_t
load(void *handle, const void *code, unsigned count, CUjit_option *options,
    void **values)
{
	return cudaLibraryLoadData(handle, code, (enum cudaJitOption *)options,
	    values, count, NULL, NULL, 0);
}

CUresult
cuModuleLoad(CUmodule *module, const char *path)
{
	return RT_IN_CONTEXT(cudaLibraryLoadFromFile((cudaLibrary_t *)module,
	    path, NULL, NULL, 0, NULL, NULL, 0));
}

CUresult
cuModuleLoadData(CUmodule *module, const void *code)
{
	return RT_IN_CONTEXT(load(module, code, 0, NULL, NULL));
}

CUresult
cuModuleLoadDataEx(CUmodule *module, const void *code, unsigned count,
    CUjit_option *options, void **values)
{
	return RT_IN_CONTEXT(load(module, code, count, options, values));
}

CUresult
cuModuleLoadFatBinary(CUmodule *module, const void *code)
{
	return RT_IN_CONTEXT(load(module, code, 0, NULL, NULL));
}

static cudaError_t
unload(CUmodule module)
{
	cudaError_t error = cudaLibraryUnload(LIBRARY(module));

	if (error)
		return error;
	rt_driver_references_forget(module);
	rt_old_launches_forget();
	return cudaSuccess;
}

CUresult
cuModuleUnload(CUmodule module)
{
	return RT_AFTER_INIT(unload(module));
}

/* A kernel is built at its first launch. */
CUresult
cuModuleGetLoadingMode(CUmoduleLoadingMode *mode)
{
	return RT_AFTER_INIT(RT_GIVE(mode, CU_MODULE_LAZY_LOADING));
}

CUresult
cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name)
{
	return RT_AFTER_INIT(cudaLibraryGetKernel((cudaKernel_t *)function,
	    LIBRARY(module), name));
}

CUresult
cuModuleGetFunctionCount(unsigned *count, CUmodule module)
{
	return RT_AFTER_INIT(cudaLibraryGetKernelCount(count, LIBRARY(module)));
}

CUresult
cuModuleEnumerateFunctions(CUfunction *functions, unsigned count,
    CUmodule module)
{
	return RT_AFTER_INIT(
	    cudaLibraryEnumerateKernels((cudaKernel_t *)functions, count,
		LIBRARY(module)));
}

CUresult
cuModuleGetGlobal(CUdeviceptr *pointer, size_t *size, CUmodule module,
    const char *name)
{
	return RT_IN_CONTEXT(cudaLibraryGetGlobal((void **)pointer, size,
	    LIBRARY(module), name));
}

CUresult
cuLibraryLoadData(CUlibrary *library, const void *code,
    CUjit_option *jitOptions, void **jitValues, unsigned jitCount,
    CUlibraryOption *options, void **values, unsigned count)
{
	return RT_AFTER_INIT(cudaLibraryLoadData(library, code,
	    (enum cudaJitOption *)jitOptions, jitValues, jitCount,
	    (enum cudaLibraryOption *)options, values, count));
}

CUresult
cuLibraryLoadFromFile(CUlibrary *library, const char *path,
    CUjit_option *jitOptions, void **jitValues, unsigned jitCount,
    CUlibraryOption *options, void **values, unsigned count)
{
	return RT_AFTER_INIT(cudaLibraryLoadFromFile(library, path,
	    (enum cudaJitOption *)jitOptions, jitValues, jitCount,
	    (enum cudaLibraryOption *)options, values, count));
}

CUresult
cuLibraryUnload(CUlibrary library)
{
	return RT_AFTER_INIT(unload((CUmodule)library));
}

static cudaError_t
get_module(CUmodule *result, CUlibrary library)
{
	struct rt_module *module;
	cudaError_t error = rt_library_find(library, &module);

	return error ? error : RT_GIVE(result, (CUmodule)library);
}

CUresult
cuLibraryGetModule(CUmodule *module, CUlibrary library)
{
	return RT_IN_CONTEXT(get_module(module, library));
}

CUresult
cuLibraryGetKernel(CUkernel *kernel, CUlibrary library, const char *name)
{
	return RT_AFTER_INIT(cudaLibraryGetKernel(kernel, library, name));
}

CUresult
cuLibraryGetKernelCount(unsigned *count, CUlibrary library)
{
	return RT_AFTER_INIT(cudaLibraryGetKernelCount(count, library));
}

CUresult
cuLibraryEnumerateKernels(CUkernel *kernels, unsigned count, CUlibrary library)
{
	return RT_AFTER_INIT(
	    cudaLibraryEnumerateKernels(kernels, count, library));
}

CUresult
cuLibraryGetGlobal(CUdeviceptr *pointer, size_t *size, CUlibrary library,
    const char *name)
{
	return RT_IN_CONTEXT(
	    cudaLibraryGetGlobal((void **)pointer, size, library, name));
}

CUresult
cuLibraryGetManaged(CUdeviceptr *pointer, size_t *size, CUlibrary library,
    const char *name)
{
	return RT_IN_CONTEXT(
	    cudaLibraryGetManaged((void **)pointer, size, library, name));
}
