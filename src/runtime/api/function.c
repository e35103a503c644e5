/* What can be asked of a kernel and set on it: attributes and occupancy. */
#include "config.h"

#include "runtime/api/api.h"

/* The driver does not say; with this many, registers never limit occupancy. */
#define NOMINAL_REGISTERS 32
#define USUAL_ARCHITECTURE 80

static cudaError_t
find(const void *function, struct rt_device **device, struct rt_kernel **kernel)
{
	cudaError_t error = rt_device_current(device);

	return error ? error : rt_kernel_find(function, kernel);
}

static int
max_threads(const struct rt_kernel *kernel)
{
	uint32_t bound = kernel->info->max_threads;

	return bound && bound < RT_MAX_THREADS ? (int)bound : RT_MAX_THREADS;
}

cudaError_t
cudaFuncGetAttributes(struct cudaFuncAttributes *attributes,
    const void *function)
{
	RT_API_CALL;
	struct rt_device *device;
	struct rt_kernel *kernel;
	cudaError_t error =
	    attributes ? find(function, &device, &kernel) : rt_null_argument();

	if (!error)
		error = rt_launch_preload(device, kernel);
	if (error)
		return rt_result(error);

	const struct image *image = kernel->module->image;
	/* From this, CUB finds the tuning that the kernel was built with. */
	int architecture = kernel->info->architecture
	    ? (int)kernel->info->architecture
	    : USUAL_ARCHITECTURE;
	*attributes = (struct cudaFuncAttributes){
	    .sharedSizeBytes = kernel->info->shared_size,
	    .localSizeBytes = kernel->info->private_size,
	    .maxThreadsPerBlock = max_threads(kernel),
	    .numRegs = NOMINAL_REGISTERS,
	    .ptxVersion = architecture,
	    .binaryVersion = architecture,
	    .maxDynamicSharedSizeBytes = (int)kernel->max_dynamic_shared,
	    .preferredShmemCarveout = kernel->carveout,
	};
	for (uint32_t i = 0; i < image->variable_count; i++)
		if (image->variables[i].flags & IMAGE_VARIABLE_CONSTANT)
			attributes->constSizeBytes += image->variables[i].size;
	return cudaSuccess;
}

cudaError_t
cudaFuncGetName(const char **name, const void *function)
{
	RT_API_CALL;
	struct rt_device *device;
	struct rt_kernel *kernel;
	cudaError_t error =
	    name ? find(function, &device, &kernel) : rt_null_argument();

	if (!error)
		*name = kernel->info->name;
	return rt_result(error);
}

cudaError_t
cudaGetKernel(cudaKernel_t *handle, const void *function)
{
	RT_API_CALL;
	struct rt_device *device;
	struct rt_kernel *kernel;
	cudaError_t error =
	    handle ? find(function, &device, &kernel) : rt_null_argument();

	return rt_result(error ? error : rt_kernel_handle(kernel, handle));
}

cudaError_t
cudaGetFuncBySymbol(cudaFunction_t *handle, const void *function)
{
	return cudaGetKernel((cudaKernel_t *)handle, function);
}

cudaError_t
cudaFuncSetAttribute(const void *function, enum cudaFuncAttribute attribute,
    int value)
{
	RT_API_CALL;
	struct rt_device *device;
	struct rt_kernel *kernel;
	cudaError_t error = find(function, &device, &kernel);

	if (error)
		return rt_result(error);
	if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize &&
	    value >= 0 &&
	    (size_t)value + kernel->info->shared_size <= RT_SHARED_SIZE_OPT_IN)
		kernel->max_dynamic_shared = value;
	else if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout &&
	    value >= -1 && value <= 100)
		kernel->carveout = value;
	else
		return rt_result(
		    rt_invalid("attribute %d cannot be %d", attribute, value));
	return cudaSuccess;
}

/* These two are hints. */
cudaError_t
cudaFuncSetCacheConfig(const void *function, enum cudaFuncCache config)
{
	RT_API_CALL;
	struct rt_device *device;
	struct rt_kernel *kernel;

	return rt_result((unsigned)config <= cudaFuncCachePreferEqual
		? find(function, &device, &kernel)
		: rt_invalid("bad cache configuration"));
}

cudaError_t
cudaFuncSetSharedMemConfig(const void *function,
    enum cudaSharedMemConfig config)
{
	RT_API_CALL;
	struct rt_device *device;
	struct rt_kernel *kernel;

	return rt_result((unsigned)config <= cudaSharedMemBankSizeEightByte
		? find(function, &device, &kernel)
		: rt_invalid("bad bank size"));
}

cudaError_t
cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *function,
    int blockSize, size_t shared)
{
	RT_API_CALL;
	struct rt_device *device;
	struct rt_kernel *kernel;
	cudaError_t error = blocks && blockSize > 0
	    ? find(function, &device, &kernel)
	    : rt_invalid("null result, or an empty block");

	if (error)
		return rt_result(error);
	kernel->promised = true;
	*blocks = blockSize > max_threads(kernel) ||
		shared > kernel->max_dynamic_shared
	    ? 0
	    : (int)rt_resident_blocks(device, kernel, blockSize, shared);
	return cudaSuccess;
}

cudaError_t
cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks,
    const void *function, int blockSize, size_t shared, unsigned flags)
{
	RT_API_CALL;
	if (flags > cudaOccupancyDisableCachingOverride)
		return rt_result(rt_invalid("bad flags"));
	return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function,
	    blockSize, shared);
}

cudaError_t
cudaOccupancyAvailableDynamicSMemPerBlock(size_t *shared, const void *function,
    int blocks, int blockSize)
{
	RT_API_CALL;
	struct rt_device *device;
	struct rt_kernel *kernel;
	int most = 0;
	cudaError_t error =
	    shared ? find(function, &device, &kernel) : rt_null_argument();

	if (!error)
		error = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&most,
		    function, blockSize, 0);
	if (!error && (blocks <= 0 || blocks > most))
		error = rt_invalid("%d such blocks cannot be resident", blocks);
	if (!error)
		*shared = rt_min(kernel->max_dynamic_shared,
		    (blocks == 1 ? RT_SHARED_SIZE_OPT_IN
				 : rt_multiprocessor_for(device, kernel)
				       ->shared_size /
				blocks) -
			kernel->info->shared_size);
	return rt_result(error);
}
