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
		    "%s is not PTX, OpenCL C or the output of heddlecc -fatbin",
		    name);

	char *source = strdup(text + (strncmp(text, bom, 3) == 0 ? 3 : 0));
	return source ? rt_plain_load(module, device, source, name)
		      : rt_no_memory();
}

static cudaError_t
load_ptx(struct rt_module *module, const char *text, const char *name,
    const struct rt_jit_logs *logs)
{
	struct message request = {0}, reply;
	struct part image;

	message_add(&request, PART_CODE, name, text, strlen(text));

	cudaError_t error = rt_jit_link(&request, logs, &reply, &image);
	if (!error)
		error = rt_module_read(module, image.bytes, image.size);
	message_free(&request);
	message_free(&reply);
	return error;
}

static cudaError_t
load(cudaLibrary_t *library, const char *code, size_t size, const char *name,
    const struct rt_jit_logs *logs)
{
	struct rt_device *device;
	cudaError_t error = rt_device_current(&device);

	if (error || (error = rt_jit_refuse_foreign(code, size, name, logs)))
		return error;

	struct rt_module *module = rt_module_create();
	if (!module)
		return rt_no_memory();
	if (code[0] == IMAGE_FIRST_BYTE)
		error = rt_module_read(module, code, size);
	else if (rt_jit_is_ptx(code))
		error = load_ptx(module, code, name, logs);
	else
		error = load_text(module, device, code, size, name);

	cudaLibrary_t handle =
	    error ? NULL : rt_handle_create(RT_LIBRARY, module);
	if (!handle) {
		rt_module_destroy(module);
		return error ? error : rt_no_memory();
	}
	*library = handle;
	return cudaSuccess;
}

/* The library options that the headers define are hints. */
cudaError_t
cudaLibraryLoadData(cudaLibrary_t *library, const void *code,
    enum cudaJitOption *jitOptions, void **jitValues, unsigned jitCount,
    RT_UNUSED enum cudaLibraryOption *options, RT_UNUSED void **values,
    RT_UNUSED unsigned count)
{
	RT_API_CALL;
	struct rt_jit_logs logs;
	cudaError_t error = library && code
	    ? rt_jit_read_options(jitCount, jitOptions, jitValues, &logs)
	    : rt_null_argument();

	return rt_result(error
		? error
		: load(library, code, IMAGE_SIZE_UNKNOWN, "the module", &logs));
}

cudaError_t
cudaLibraryLoadFromFile(cudaLibrary_t *library, const char *path,
    enum cudaJitOption *jitOptions, void **jitValues, unsigned jitCount,
    RT_UNUSED enum cudaLibraryOption *options, RT_UNUSED void **values,
    RT_UNUSED unsigned count)
{
	RT_API_CALL;
	struct rt_jit_logs logs;
	size_t size;
	cudaError_t error = library && path
	    ? rt_jit_read_options(jitCount, jitOptions, jitValues, &logs)
	    : rt_null_argument();

	if (error)
		return rt_result(error);

	char *code = cache_read_file(path, &size);
	if (!code)
		return rt_result(errno == ENOMEM
			? rt_no_memory()
			: rt_fail(cudaErrorFileNotFound, "%s: %s", path,
			      strerror(errno)));

	error = load(library, code, size, path, &logs);
	free(code);
	return rt_result(error);
}

cudaError_t
rt_library_find(cudaLibrary_t library, struct rt_module **module)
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
	cudaError_t error = rt_library_find(library, &module);

	if (error)
		return rt_result(error);
	if (rt_thread.in_callback)
		return rt_result(rt_fail(cudaErrorNotPermitted,
		    "called from a host function"));
	rt_handle_destroy(library);
	/* Its kernels may still launch each other.  A fault is sticky. */
	(void)rt_devices_wait();
	rt_references_forget(module);
	rt_module_destroy(module);
	return cudaSuccess;
}

cudaError_t
cudaLibraryGetKernel(cudaKernel_t *handle, cudaLibrary_t library,
    const char *name)
{
	RT_API_CALL;
	struct rt_module *module;
	cudaError_t error = handle && name ? rt_library_find(library, &module)
					   : rt_null_argument();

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
	cudaError_t error =
	    count ? rt_library_find(library, &module) : rt_null_argument();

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
	    kernels ? rt_library_find(library, &module) : rt_null_argument();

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
	cudaError_t error = name && (pointer || size)
	    ? rt_library_find(library, &module)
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
