/* The calls that launch a kernel. */
#include "config.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/driver_api/driver_api.h"

#define WRONG_SIZE "%s takes %zu bytes of arguments, but was given %zu"

_Static_assert(sizeof(CUlaunchAttribute) == sizeof(cudaLaunchAttribute) &&
	offsetof(CUlaunchAttribute, value) ==
	    offsetof(cudaLaunchAttribute, val),
    "the two are one structure");

static cudaError_t
read_extra(void **extra, char **buffer, size_t *size)
{
	*buffer = NULL;
	*size = 0;
	for (; *extra != CU_LAUNCH_PARAM_END; extra += 2)
		if (*extra == CU_LAUNCH_PARAM_BUFFER_POINTER)
			*buffer = extra[1];
		else if (*extra == CU_LAUNCH_PARAM_BUFFER_SIZE && extra[1])
			*size = *(const size_t *)extra[1];
		else
			return rt_invalid("extra has an unknown key");
	return *buffer || !*size ? cudaSuccess : rt_null_argument();
}

cudaError_t
rt_arguments_unpack(CUfunction function, void **arguments, void **extra,
    void ***list)
{
	static CUfunction warned;
	struct rt_kernel *kernel;
	char *buffer;
	size_t size;

	*list = NULL;
	if (!extra)
		return cudaSuccess;
	if (arguments)
		return rt_invalid("the arguments are given twice");

	cudaError_t error = rt_kernel_find(function, &kernel);
	if (error || (error = read_extra(extra, &buffer, &size)))
		return error;

	const struct image_kernel *info = kernel->info;
	const struct image_parameter *parameters = info->parameters;
	uint32_t count = info->parameter_count;
	size_t needed = count
	    ? (size_t)parameters[count - 1].offset + parameters[count - 1].size
	    : 0;

	/* This is how PyCUDA's users learn of an int64 that should be an int32. */
	if (size > rt_round_up(needed, 8) || (needed && !size))
		return rt_refuse(size ? cudaErrorLaunchOutOfResources
				      : cudaErrorInvalidValue,
		    WRONG_SIZE, info->display_name, needed, size);
	/* CUDA launches it all the same. */
	if (size < needed && warned != function) {
		rt_warn(WRONG_SIZE "; the rest are zeros", info->display_name,
		    needed, size);
		warned = function;
	}
	*list = (void **)calloc(1, (count + 1) * sizeof **list + needed);
	if (!*list)
		return rt_no_memory();

	char *copy = (char *)(*list + count);
	if (size)
		memcpy(copy, buffer, rt_min(size, needed));
	for (uint32_t i = 0; i < count; i++)
		(*list)[i] = copy + parameters[i].offset;
	return cudaSuccess;
}

cudaError_t
rt_driver_launch(CUfunction function, const CUlaunchConfig *config,
    void **arguments, void **extra)
{
	void **unpacked;
	cudaError_t error =
	    config ? rt_driver_references_bind() : rt_null_argument();

	if (!error)
		error =
		    rt_arguments_unpack(function, arguments, extra, &unpacked);
	if (error)
		return error;
	error = cudaLaunchKernelExC(
	    &(cudaLaunchConfig_t){
		.gridDim = {config->gridDimX, config->gridDimY,
		    config->gridDimZ},
		.blockDim = {config->blockDimX, config->blockDimY,
		    config->blockDimZ},
		.dynamicSmemBytes = config->sharedMemBytes,
		.stream = config->hStream,
		.attrs = (cudaLaunchAttribute *)config->attrs,
		.numAttrs = config->numAttrs,
	    },
	    function, unpacked ? unpacked : arguments);
	free((void *)unpacked);
	return error;
}

CUresult
cuLaunchKernel(CUfunction function, unsigned gridX, unsigned gridY,
    unsigned gridZ, unsigned blockX, unsigned blockY, unsigned blockZ,
    unsigned shared, CUstream stream, void **arguments, void **extra)
{
	const CUlaunchConfig config = {gridX, gridY, gridZ, blockX, blockY,
	    blockZ, shared, stream, NULL, 0};

	return RT_IN_CONTEXT(
	    rt_driver_launch(function, &config, arguments, extra));
}

CUresult
cuLaunchCooperativeKernel(CUfunction function, unsigned gridX, unsigned gridY,
    unsigned gridZ, unsigned blockX, unsigned blockY, unsigned blockZ,
    unsigned shared, CUstream stream, void **arguments)
{
	CUlaunchAttribute cooperative = {.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE,
	    .value.cooperative = true};
	const CUlaunchConfig config = {gridX, gridY, gridZ, blockX, blockY,
	    blockZ, shared, stream, &cooperative, 1};

	return RT_IN_CONTEXT(
	    rt_driver_launch(function, &config, arguments, NULL));
}

CUresult
cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction function,
    void **arguments, void **extra)
{
	return RT_IN_CONTEXT(
	    rt_driver_launch(function, config, arguments, extra));
}
