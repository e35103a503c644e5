/* Libraries: modules that a program loads while it runs. */
#include "config.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cache/cache.h"
#include "runtime/api/api.h"

/* An image starts with this, and no text does. */
#define IMAGE_FIRST_BYTE 0x7f

static cudaError_t
load_text(struct rt_module *module, struct rt_device *device, const char *text,
    size_t size, const char *name)
{
	static const char bom[] = "\xef\xbb\xbf";

	if (size != IMAGE_SIZE_UNKNOWN && strlen(text) != size)
		return rt_refuse(cudaErrorInvalidKernelImage,
		    "%s is neither the output of heddlecc -fatbin nor OpenCL C",
		    name);

	char *source = strdup(text + (strncmp(text, bom, 3) == 0 ? 3 : 0));
	return source ? rt_plain_load(module, device, source, name)
		      : rt_no_memory();
}

static cudaError_t
load(cudaLibrary_t *library, const char *code, size_t size, const char *name)
{
	struct rt_device *device;
	cudaError_t error = rt_device_current(&device);

	if (error)
		return error;

	struct rt_module *module = rt_module_create();
	if (!module)
		return rt_no_memory();
	error = code[0] == IMAGE_FIRST_BYTE
	    ? rt_module_read(module, code, size)
	    : load_text(module, device, code, size, name);

	cudaLibrary_t handle =
	    error ? NULL : rt_handle_create(RT_LIBRARY, module);
	if (!handle) {
		rt_module_destroy(module);
		return error ? error : rt_no_memory();
	}
	*library = handle;
	return cudaSuccess;
}

/* The options that the headers define are hints to a PTX compiler. */
cudaError_t
cudaLibraryLoadData(cudaLibrary_t *library, const void *code,
    RT_UNUSED enum cudaJitOption *jitOptions, RT_UNUSED void **jitValues,
    RT_UNUSED unsigned jitCount, RT_UNUSED enum cudaLibraryOption *options,
    RT_UNUSED void **values, RT_UNUSED unsigned count)
{
	RT_API_CALL;
	return rt_result(library && code
		? load(library, code, IMAGE_SIZE_UNKNOWN, "a library")
		: rt_null_argument());
}

cudaError_t
cudaLibraryLoadFromFile(cudaLibrary_t *library, const char *path,
    RT_UNUSED enum cudaJitOption *jitOptions, RT_UNUSED void **jitValues,
    RT_UNUSED unsigned jitCount, RT_UNUSED enum cudaLibraryOption *options,
    RT_UNUSED void **values, RT_UNUSED unsigned count)
{
	RT_API_CALL;
	size_t size;

	if (!library || !path)
		return rt_result(rt_null_argument());

	char *code = cache_read_file(path, &size);
	if (!code)
		return rt_result(errno == ENOMEM
			? rt_no_memory()
			: rt_fail(cudaErrorFileNotFound, "%s: %s", path,
			      strerror(errno)));

	cudaError_t error = load(library, code, size, path);
	free(code);
	return rt_result(error);
}

static cudaError_t
find(cudaLibrary_t library, struct rt_module **module)
{
	*module = rt_handle_object(RT_LIBRARY, library);
	return *module
	    ? cudaSuccess
	    : rt_fail(cudaErrorInvalidResourceHandle, "not a loaded library");
}

cudaError_t
cudaLibraryUnload(cudaLibrary_t library)
{
	RT_API_CALL;
	struct rt_module *module;
	cudaError_t error = find(library, &module);

	if (error)
		return rt_result(error);
	if (rt_thread.in_callback)
		return rt_result(rt_fail(cudaErrorNotPermitted,
		    "called from a host function"));
	rt_handle_destroy(library);
	rt_module_destroy(module);
	return cudaSuccess;
}

cudaError_t
cudaLibraryGetKernel(cudaKernel_t *handle, cudaLibrary_t library,
    const char *name)
{
	RT_API_CALL;
	struct rt_module *module;
	cudaError_t error =
	    handle && name ? find(library, &module) : rt_null_argument();

	if (error)
		return rt_result(error);

	struct rt_kernel *kernel = rt_module_kernel(module, name);
	return rt_result(kernel
		? rt_kernel_handle(kernel, handle)
		: rt_fail(cudaErrorSymbolNotFound,
		      "no kernel is named %s; a C++ kernel needs extern \"C\" or its mangled name",
		      name));
}

cudaError_t
cudaLibraryGetKernelCount(unsigned *count, cudaLibrary_t library)
{
	RT_API_CALL;
	struct rt_module *module;
	cudaError_t error = count ? find(library, &module) : rt_null_argument();

	if (!error)
		*count = module->image->kernel_count;
	return rt_result(error);
}

cudaError_t
cudaLibraryEnumerateKernels(cudaKernel_t *kernels, unsigned count,
    cudaLibrary_t library)
{
	RT_API_CALL;
	struct rt_module *module;
	cudaError_t error =
	    kernels ? find(library, &module) : rt_null_argument();

	for (unsigned i = 0;
	    !error && i < count && i < module->image->kernel_count; i++)
		error = rt_kernel_handle(&module->kernels[i], &kernels[i]);
	return rt_result(error);
}

static cudaError_t
get_variable(void **pointer, size_t *size, cudaLibrary_t library,
    const char *name, bool only_managed)
{
	struct rt_module *module;
	cudaError_t error = name && (pointer || size) ? find(library, &module)
						      : rt_null_argument();

	if (error)
		return error;

	const struct image_variable *variable =
	    rt_module_variable(module, name);
	if (!variable ||
	    (only_managed && variable->segment != IMAGE_SEGMENT_MANAGED))
		return rt_fail(cudaErrorSymbolNotFound,
		    "no such variable is named %s", name);
	if (pointer)
		error = rt_variable_address(module, variable, pointer);
	if (!error && pointer)
		rt_constant_copy_write_at(*pointer, NULL, 0);
	if (!error && size)
		*size = variable->size;
	return error;
}

cudaError_t
cudaLibraryGetGlobal(void **pointer, size_t *size, cudaLibrary_t library,
    const char *name)
{
	RT_API_CALL;
	return rt_result(get_variable(pointer, size, library, name, false));
}

cudaError_t
cudaLibraryGetManaged(void **pointer, size_t *size, cudaLibrary_t library,
    const char *name)
{
	RT_API_CALL;
	return rt_result(get_variable(pointer, size, library, name, true));
}
