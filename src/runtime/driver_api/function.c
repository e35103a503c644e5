/* What can be asked of a kernel and set on it: attributes and occupancy. */
#include "config.h"

#include "runtime/driver_api/driver_api.h"

#define WARP_SIZE 32

static cudaError_t
get_attribute(int *value, CUfunction_attribute attribute, const void *function)
{
	struct cudaFuncAttributes all;
	cudaError_t error = (unsigned)attribute < CU_FUNC_ATTRIBUTE_MAX
	    ? cudaFuncGetAttributes(&all, function)
	    : rt_invalid("there is no attribute %d", attribute);

	if (error)
		return error;

	/* Those of clusters are 0. */
	const int values[CU_FUNC_ATTRIBUTE_MAX] = {
	    [CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK] = all.maxThreadsPerBlock,
	    [CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES] = (int)all.sharedSizeBytes,
	    [CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES] = (int)all.constSizeBytes,
	    [CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES] = (int)all.localSizeBytes,
	    [CU_FUNC_ATTRIBUTE_NUM_REGS] = all.numRegs,
	    [CU_FUNC_ATTRIBUTE_PTX_VERSION] = all.ptxVersion,
	    [CU_FUNC_ATTRIBUTE_BINARY_VERSION] = all.binaryVersion,
	    [CU_FUNC_ATTRIBUTE_CACHE_MODE_CA] = all.cacheModeCA,
	    [CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES] =
		all.maxDynamicSharedSizeBytes,
	    [CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT] =
		all.preferredShmemCarveout,
	};
	return RT_GIVE(value, values[attribute]);
}

CUresult
cuFuncGetAttribute(int *value, CUfunction_attribute attribute,
    CUfunction function)
{
	return RT_IN_CONTEXT(get_attribute(value, attribute, function));
}

CUresult
cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute,
    int value)
{
	return RT_IN_CONTEXT(cudaFuncSetAttribute(function,
	    (enum cudaFuncAttribute)attribute, value));
}

CUresult
cuFuncSetCacheConfig(CUfunction function, CUfunc_cache config)
{
	return RT_IN_CONTEXT(
	    cudaFuncSetCacheConfig(function, (enum cudaFuncCache)config));
}

CUresult
cuFuncSetSharedMemConfig(CUfunction function, CUsharedconfig config)
{
	return RT_IN_CONTEXT(cudaFuncSetSharedMemConfig(function,
	    (enum cudaSharedMemConfig)config));
}

static cudaError_t
get_name(const char **name, const void *function)
{
	struct rt_kernel *kernel;
	cudaError_t error = rt_kernel_find(function, &kernel);

	return error ? error : RT_GIVE(name, kernel->info->name);
}

CUresult
cuFuncGetName(const char **name, CUfunction function)
{
	return RT_AFTER_INIT(get_name(name, function));
}

CUresult
cuKernelGetName(const char **name, CUkernel kernel)
{
	return RT_AFTER_INIT(get_name(name, kernel));
}

static cudaError_t
get_parameter(const void *function, size_t index, size_t *offset, size_t *size)
{
	struct rt_kernel *kernel;
	cudaError_t error = rt_kernel_find(function, &kernel);

	if (error)
		return error;
	if (index >= kernel->info->parameter_count)
		return rt_invalid("there is no parameter %zu", index);
	if (size)
		*size = kernel->info->parameters[index].size;
	return RT_GIVE(offset, kernel->info->parameters[index].offset);
}

CUresult
cuFuncGetParamInfo(CUfunction function, size_t index, size_t *offset,
    size_t *size)
{
	return RT_AFTER_INIT(get_parameter(function, index, offset, size));
}

CUresult
cuKernelGetParamInfo(CUkernel kernel, size_t index, size_t *offset,
    size_t *size)
{
	return RT_AFTER_INIT(get_parameter(kernel, index, offset, size));
}

CUresult
cuKernelGetFunction(CUfunction *function, CUkernel kernel)
{
	return RT_IN_CONTEXT(cudaGetKernel((cudaKernel_t *)function, kernel));
}

/* A kernel has one set of attributes for all devices. */
static cudaError_t
use_attribute(int *value, bool set, CUfunction_attribute attribute,
    CUkernel kernel, CUdevice device)
{
	const int current = rt_caller.device;

	rt_caller.device = device;

	cudaError_t error = set ? cudaFuncSetAttribute(kernel,
				      (enum cudaFuncAttribute)attribute, *value)
				: get_attribute(value, attribute, kernel);
	rt_caller.device = current;
	return error;
}

CUresult
cuKernelGetAttribute(int *value, CUfunction_attribute attribute,
    CUkernel kernel, CUdevice device)
{
	return RT_AFTER_INIT(
	    use_attribute(value, false, attribute, kernel, device));
}

CUresult
cuKernelSetAttribute(CUfunction_attribute attribute, int value, CUkernel kernel,
    CUdevice device)
{
	return RT_AFTER_INIT(
	    use_attribute(&value, true, attribute, kernel, device));
}

CUresult
cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction function,
    int blockSize, size_t shared)
{
	return RT_IN_CONTEXT(
	    cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function,
		blockSize, shared));
}

CUresult
cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks,
    CUfunction function, int blockSize, size_t shared, unsigned flags)
{
	return RT_IN_CONTEXT(
	    cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks,
		function, blockSize, shared, flags));
}

CUresult
cuOccupancyAvailableDynamicSMemPerBlock(size_t *shared, CUfunction function,
    int blocks, int blockSize)
{
	return RT_IN_CONTEXT(cudaOccupancyAvailableDynamicSMemPerBlock(shared,
	    function, blocks, blockSize));
}

/* No lock is held around sharedFor, which is the program's own function. */
CUresult
cuOccupancyMaxPotentialBlockSizeWithFlags(int *gridSize, int *blockSize,
    CUfunction function, CUoccupancyB2DSize sharedFor, size_t shared, int limit,
    unsigned flags)
{
	int most, processors, best = 0;
	CUresult error = gridSize && blockSize && limit >= 0
	    ? cuFuncGetAttribute(&most, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
		  function)
	    : CUDA_ERROR_INVALID_VALUE;

	if (!error)
		error = cuDeviceGetAttribute(&processors,
		    CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, rt_caller.device);
	if (error)
		return error;
	*gridSize = *blockSize = 0;
	for (int size = limit && limit < most ? limit : most; size > 0;
	    size = (size - 1) / WARP_SIZE * WARP_SIZE) {
		int blocks;

		error = cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
		    &blocks, function, size,
		    sharedFor ? sharedFor(size) : shared, flags);
		if (error)
			return error;
		if (blocks * size > best) {
			best = blocks * size;
			*gridSize = blocks * processors;
			*blockSize = size;
		}
	}
	return CUDA_SUCCESS;
}

CUresult
cuOccupancyMaxPotentialBlockSize(int *gridSize, int *blockSize,
    CUfunction function, CUoccupancyB2DSize sharedFor, size_t shared, int limit)
{
	return cuOccupancyMaxPotentialBlockSizeWithFlags(gridSize, blockSize,
	    function, sharedFor, shared, limit, CU_OCCUPANCY_DEFAULT);
}
