/* The launch of CUDA 3: a function keeps its block's shape and its arguments. */
#include "config.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/driver_api/driver_api.h"

#define MAX_ARGUMENT_SIZE 4096

struct setting {
	LIST_ENTRY(setting) link;
	CUfunction function;
	CUlaunchConfig config;
	size_t size;
	char arguments[MAX_ARGUMENT_SIZE];
};

static LIST_HEAD(, setting) settings;

static cudaError_t
find(CUfunction function, struct setting **result)
{
	struct rt_kernel *kernel;
	cudaError_t error = rt_kernel_find(function, &kernel);

	if (error)
		return error;
	LIST_FOREACH(*result, &settings, link)
		if ((*result)->function == function)
			return cudaSuccess;
	*result = calloc(1, sizeof **result);
	if (!*result)
		return rt_no_memory();
	(*result)->function = function;
	LIST_INSERT_HEAD(&settings, *result, link);
	return cudaSuccess;
}

void
rt_old_launches_forget(void)
{
	for (struct setting *s = LIST_FIRST(&settings), *next; s; s = next) {
		next = LIST_NEXT(s, link);
		if (rt_handle_object(RT_KERNEL, s->function))
			continue;
		LIST_REMOVE(s, link);
		free(s);
	}
}

static cudaError_t
set_block(CUfunction function, int x, int y, int z)
{
	struct setting *setting;
	cudaError_t error = x > 0 && y > 0 && z > 0
	    ? find(function, &setting)
	    : rt_invalid("a block cannot be %dx%dx%d", x, y, z);

	if (error)
		return error;
	setting->config.blockDimX = x;
	setting->config.blockDimY = y;
	setting->config.blockDimZ = z;
	return cudaSuccess;
}

CUresult
cuFuncSetBlockShape(CUfunction function, int x, int y, int z)
{
	return RT_IN_CONTEXT(set_block(function, x, y, z));
}

static cudaError_t
set_shared(CUfunction function, unsigned size)
{
	struct setting *setting;
	cudaError_t error = find(function, &setting);

	if (!error)
		setting->config.sharedMemBytes = size;
	return error;
}

CUresult
cuFuncSetSharedSize(CUfunction function, unsigned size)
{
	return RT_IN_CONTEXT(set_shared(function, size));
}

static cudaError_t
set_size(CUfunction function, unsigned size)
{
	struct setting *setting;
	cudaError_t error = size <= MAX_ARGUMENT_SIZE
	    ? find(function, &setting)
	    : rt_invalid("the arguments can take %d bytes", MAX_ARGUMENT_SIZE);

	if (!error)
		setting->size = size;
	return error;
}

CUresult
cuParamSetSize(CUfunction function, unsigned size)
{
	return RT_IN_CONTEXT(set_size(function, size));
}

static cudaError_t
set_bytes(CUfunction function, int offset, const void *bytes, size_t size)
{
	struct setting *setting;
	cudaError_t error = bytes && rt_fits(offset, size, MAX_ARGUMENT_SIZE)
	    ? find(function, &setting)
	    : rt_invalid("no bytes, or a bad offset");

	if (!error)
		memcpy(setting->arguments + offset, bytes, size);
	return error;
}

CUresult
cuParamSetv(CUfunction function, int offset, void *bytes, unsigned size)
{
	return RT_IN_CONTEXT(set_bytes(function, offset, bytes, size));
}

CUresult
cuParamSeti(CUfunction function, int offset, unsigned value)
{
	return RT_IN_CONTEXT(set_bytes(function, offset, &value, sizeof value));
}

CUresult
cuParamSetf(CUfunction function, int offset, float value)
{
	return RT_IN_CONTEXT(set_bytes(function, offset, &value, sizeof value));
}

static cudaError_t
launch(CUfunction function, int width, int height, CUstream stream)
{
	struct setting *setting;
	cudaError_t error = find(function, &setting);

	if (error)
		return error;

	void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, setting->arguments,
	    CU_LAUNCH_PARAM_BUFFER_SIZE, &setting->size, CU_LAUNCH_PARAM_END};
	setting->config.gridDimX = width;
	setting->config.gridDimY = height;
	setting->config.gridDimZ = 1;
	setting->config.hStream = stream;
	return rt_driver_launch(function, &setting->config, NULL, extra);
}

CUresult
cuLaunch(CUfunction function)
{
	return RT_IN_CONTEXT(launch(function, 1, 1, NULL));
}

CUresult
cuLaunchGrid(CUfunction function, int width, int height)
{
	return RT_IN_CONTEXT(launch(function, width, height, NULL));
}

CUresult
cuLaunchGridAsync(CUfunction function, int width, int height, CUstream stream)
{
	return RT_IN_CONTEXT(launch(function, width, height, stream));
}
