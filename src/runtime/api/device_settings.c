/* A context's limits and preferences. */
#include "config.h"

#include "runtime/api/api.h"

static cudaError_t
find_limit(enum cudaLimit limit, struct rt_device **device)
{
	if ((unsigned)limit >= RT_LIMIT_COUNT)
		return rt_fail(cudaErrorUnsupportedLimit,
		    "there is no limit %d", limit);
	return rt_device_current(device);
}

cudaError_t
cudaDeviceSetLimit(enum cudaLimit limit, size_t value)
{
	RT_API_CALL;
	struct rt_device *device;
	cudaError_t error = find_limit(limit, &device);

	if (error)
		return rt_result(error);
	if ((limit == cudaLimitPrintfFifoSize && device->context.output) ||
	    (limit == cudaLimitMallocHeapSize && device->context.heap))
		return rt_result(
		    rt_invalid("a kernel has already used this limit"));
	if (limit == cudaLimitStackSize && value > 512 << 10)
		return rt_result(rt_invalid("a stack can be 512 KB at most"));
	if (value > device->memory_size)
		return rt_result(rt_fail(cudaErrorMemoryAllocation,
		    "the limit exceeds the device's memory"));
	device->context.limits[limit] = value;
	device->context.settings++;
	return cudaSuccess;
}

cudaError_t
cudaDeviceGetLimit(size_t *value, enum cudaLimit limit)
{
	RT_API_CALL;
	struct rt_device *device;
	cudaError_t error =
	    value ? find_limit(limit, &device) : rt_null_argument();

	if (!error)
		*value = device->context.limits[limit];
	return rt_result(error);
}

cudaError_t
cudaDeviceSetCacheConfig(enum cudaFuncCache config)
{
	RT_API_CALL;
	struct rt_device *device;
	cudaError_t error = (unsigned)config <= cudaFuncCachePreferEqual
	    ? rt_device_current(&device)
	    : rt_invalid("bad cache configuration");

	if (error)
		return rt_result(error);
	device->context.cache_config = config;
	device->context.settings++;
	return cudaSuccess;
}

cudaError_t
cudaDeviceGetCacheConfig(enum cudaFuncCache *config)
{
	RT_API_CALL;
	struct rt_device *device;
	cudaError_t error =
	    config ? rt_device_current(&device) : rt_null_argument();

	if (!error)
		*config = device->context.cache_config;
	return rt_result(error);
}

/* Banks have one size, and then CUDA defines this call to do nothing. */
cudaError_t
cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig config)
{
	RT_API_CALL;
	struct rt_device *device;

	return rt_result((unsigned)config <= cudaSharedMemBankSizeEightByte
		? rt_device_current(&device)
		: rt_invalid("bad bank size"));
}

cudaError_t
cudaDeviceGetSharedMemConfig(enum cudaSharedMemConfig *config)
{
	RT_API_CALL;
	struct rt_device *device;
	cudaError_t error =
	    config ? rt_device_current(&device) : rt_null_argument();

	if (!error)
		*config = cudaSharedMemBankSizeFourByte;
	return rt_result(error);
}

/* Nothing ever persists in a cache, so all is already as this asks. */
cudaError_t
cudaCtxResetPersistingL2Cache(void)
{
	RT_API_CALL;
	struct rt_device *device;

	return rt_result(rt_device_current(&device));
}

/* The names that CUDA 13 dropped. */

cudaError_t
cudaThreadSetLimit(enum cudaLimit limit, size_t value)
{
	return cudaDeviceSetLimit(limit, value);
}

cudaError_t
cudaThreadGetLimit(size_t *value, enum cudaLimit limit)
{
	return cudaDeviceGetLimit(value, limit);
}

cudaError_t
cudaThreadSetCacheConfig(enum cudaFuncCache config)
{
	return cudaDeviceSetCacheConfig(config);
}

cudaError_t
cudaThreadGetCacheConfig(enum cudaFuncCache *config)
{
	return cudaDeviceGetCacheConfig(config);
}
