/*
 * Modules of plain OpenCL C.  The driver tells us each kernel's signature, from
 * which we make an image that describes its parameters and holds no code.
 */
#include "config.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/kernel/kernel.h"

#define NAME_SIZE 256

static const struct scalar {
	const char *name;
	uint32_t size;
} scalars[] = {
    {"char", 1},
    {"uchar", 1},
    {"short", 2},
    {"ushort", 2},
    {"half", 2},
    {"int", 4},
    {"uint", 4},
    {"float", 4},
    {"long", 8},
    {"ulong", 8},
    {"double", 8},
};

cudaError_t
rt_plain_program(struct rt_module *module, struct rt_device *device,
    const char *name, cl_program *program)
{
	/*
	 * A binary forgets the signatures, and the cache cannot see #include.
	 */
	const char *source = module->source;
	struct rt_build build = {.name = name,
	    .sources = &source,
	    .source_count = 1,
	    .options = "-w -cl-kernel-arg-info",
	    .from_source = true};
	cl_program *slot = &module->programs[device->ordinal];
	cl_program built = NULL;
	cudaError_t error =
	    *slot ? cudaSuccess : rt_build(device, &build, &built);

	if (!*slot)
		*slot = built;
	else if (built) /* another thread was quicker */
		(void)rt_cl.ReleaseProgram(built);
	*program = *slot;
	return error;
}

/* 0 if it is not one of OpenCL's scalars or vectors. */
static uint32_t
builtin_size(const char *type)
{
	for (size_t i = 0; i < RT_COUNT(scalars); i++) {
		size_t length = strlen(scalars[i].name);
		char *end;

		if (strncmp(type, scalars[i].name, length) != 0)
			continue;

		unsigned long width = strtoul(type + length, &end, 10);
		if (*end == '\0' && width <= 16 &&
		    (end == type + length || width == 3 ||
			(width > 1 && !(width & (width - 1)))))
			return scalars[i].size *
			    (width == 3 ? 4 : rt_max(width, 1));
	}
	return 0;
}

static cl_int
run_measure(const struct rt_context *context, cl_program program,
    uint32_t *size)
{
	const size_t one = 1;
	cl_int status;
	cl_kernel kernel =
	    rt_cl.CreateKernel(program, "heddle_measure", &status);
	cl_mem result = kernel
	    ? rt_cl.CreateBuffer(context->id, 0, sizeof *size, NULL, &status)
	    : NULL;

	if (!status)
		status = rt_cl.SetKernelArg(kernel, 0, sizeof result, &result);
	if (!status)
		status = rt_cl.EnqueueNDRangeKernel(context->queue, kernel, 1,
		    NULL, &one, &one, 0, NULL, NULL);
	if (!status)
		status = rt_cl.EnqueueReadBuffer(context->queue, result,
		    CL_TRUE, 0, sizeof *size, size, 0, NULL, NULL);
	if (result)
		(void)rt_cl.ReleaseMemObject(result);
	if (kernel)
		(void)rt_cl.ReleaseKernel(kernel);
	return status;
}

/* OpenCL cannot be asked for the size of a user's type, but a kernel can. */
static cudaError_t
measure(const struct rt_module *module, struct rt_device *device,
    const char *type, uint32_t *size)
{
	const char *sources[] = {module->source,
	    "\n__kernel void heddle_measure(__global uint *heddle_size)\n{ *heddle_size = sizeof(",
	    type, "); }\n"};
	struct rt_build build = {.name = type,
	    .sources = sources,
	    .source_count = RT_COUNT(sources),
	    .options = "-w",
	    .from_source = true};
	cl_program program;
	cudaError_t error = rt_build(device, &build, &program);

	if (error)
		return error;
	device->context.holds++;
	rt_process_save();
	rt_unlock();

	cl_int status = run_measure(&device->context, program, size);
	(void)rt_cl.ReleaseProgram(program);
	rt_lock();
	rt_process_restore();
	device->context.holds--;
	error = rt_check(status, "measuring a type");
	return error;
}

static cudaError_t
read_parameter(const struct rt_kernel *kernel, struct rt_device *device,
    cl_kernel built, cl_uint index)
{
	uint32_t *size = &kernel->info->parameters[index].size;
	cl_kernel_arg_address_qualifier space;
	char type[NAME_SIZE];
	cl_int status = rt_cl.GetKernelArgInfo(built, index,
	    CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, NULL);

	if (!status)
		status = rt_cl.GetKernelArgInfo(built, index,
		    CL_KERNEL_ARG_TYPE_NAME, sizeof type, type, NULL);
	if (status)
		return rt_check(status, "reading a kernel's signature");
	if (strcmp(type, "sampler_t") == 0 ||
	    (space != CL_KERNEL_ARG_ADDRESS_PRIVATE && !strchr(type, '*')))
		return rt_refuse(cudaErrorNotSupported,
		    "%s: kernel %s has a parameter of type %s, which CUDA cannot pass",
		    kernel->info->location, kernel->info->name, type);
	if (space == CL_KERNEL_ARG_ADDRESS_LOCAL) {
		kernel->passing[index] = RT_PASS_LOCAL;
		return cudaSuccess;
	}
	if (space != CL_KERNEL_ARG_ADDRESS_PRIVATE) {
		kernel->passing[index] = RT_PASS_POINTER;
		*size = sizeof(void *);
		return cudaSuccess;
	}
	*size = builtin_size(type);
	return *size ? cudaSuccess
		     : measure(kernel->module, device, type, size);
}

static cudaError_t
read_signature(struct rt_kernel *kernel, struct image_kernel *info,
    struct rt_device *device, cl_program program)
{
	cl_uint count = 0;
	cl_int status;
	cl_kernel built = rt_cl.CreateKernel(program, info->name, &status);

	if (!status)
		status = rt_cl.GetKernelInfo(built, CL_KERNEL_NUM_ARGS,
		    sizeof count, &count, NULL);

	cudaError_t error = rt_check(status, "reading a kernel's signature");
	info->parameters = calloc(count + 1, sizeof *info->parameters);
	kernel->passing = calloc(count + 1, sizeof *kernel->passing);
	info->pointers = calloc(count + 1, sizeof *info->pointers);
	if (!error &&
	    (!info->parameters || !info->pointers || !kernel->passing))
		error = rt_no_memory();
	for (cl_uint i = 0; i < count && !error; i++) {
		error = read_parameter(kernel, device, built, i);
		info->parameters[i].offset = info->parameter_size;
		info->parameter_size +=
		    rt_round_up(info->parameters[i].size, 16);
		info->parameter_count++;
		if (kernel->passing[i] == RT_PASS_POINTER)
			info->pointers[info->pointer_count++] =
			    info->parameters[i].offset;
	}
	if (built)
		(void)rt_cl.ReleaseKernel(built);
	return error;
}

/* An image with a kernel for each of the names, which semicolons separate. */
static struct image *
make_image(char *names, const char *location)
{
	struct image *image = calloc(1, sizeof *image);
	size_t most = 1;
	char *state;

	for (const char *next = names; (next = strchr(next, ';')); next++)
		most++;
	if (image)
		image->kernels = calloc(most, sizeof *image->kernels);

	bool whole = image && image->kernels;
	for (char *name = strtok_r(names, ";", &state); whole && name;
	    name = strtok_r(NULL, ";", &state)) {
		struct image_kernel *info =
		    &image->kernels[image->kernel_count++];

		info->name = strdup(name);
		info->display_name = strdup(name);
		info->entry = strdup(name);
		info->location = strdup(location);
		whole = info->name && info->display_name && info->entry &&
		    info->location;
	}
	if (whole)
		return image;
	image_free(image);
	return NULL;
}

static cudaError_t
list_kernels(struct rt_module *module, cl_program program, const char *location)
{
	size_t size = 0;
	cl_int status = rt_cl.GetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES,
	    0, NULL, &size);
	char *names = calloc(size + 1, 1);

	if (!names)
		return rt_no_memory();
	if (!status && size > 1)
		status = rt_cl.GetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES,
		    size, names, NULL);

	struct image *image = status ? NULL : make_image(names, location);
	free(names);
	if (status)
		return rt_check(status, "listing kernels");
	return image ? rt_module_adopt(module, image) : rt_no_memory();
}

cudaError_t
rt_plain_load(struct rt_module *module, struct rt_device *device, char *source,
    const char *name)
{
	cl_program program;

	module->source = source;

	cudaError_t error = rt_plain_program(module, device, name, &program);
	if (!error)
		error = list_kernels(module, program, name);
	for (uint32_t i = 0; !error && i < module->image->kernel_count; i++)
		error = read_signature(&module->kernels[i],
		    &module->image->kernels[i], device, program);
	return error;
}
