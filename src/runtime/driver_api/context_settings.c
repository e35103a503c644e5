/* Waiting for the current context, and its limits, preferences and peers. */
#include "config.h"

#include "runtime/driver_api/driver_api.h"

CUresult
cuCtxGetDevice(CUdevice *device)
{
	return RT_IN_CONTEXT(cudaGetDevice(device));
}

CUresult
cuCtxSynchronize(void)
{
	return RT_IN_CONTEXT(cudaDeviceSynchronize());
}

CUresult
cuCtxSetLimit(CUlimit limit, size_t value)
{
	return RT_IN_CONTEXT(cudaDeviceSetLimit((enum cudaLimit)limit, value));
}

CUresult
cuCtxGetLimit(size_t *value, CUlimit limit)
{
	return RT_IN_CONTEXT(cudaDeviceGetLimit(value, (enum cudaLimit)limit));
}

CUresult
cuCtxSetCacheConfig(CUfunc_cache config)
{
	return RT_IN_CONTEXT(
	    cudaDeviceSetCacheConfig((enum cudaFuncCache)config));
}

CUresult
cuCtxGetCacheConfig(CUfunc_cache *config)
{
	return RT_IN_CONTEXT(
	    cudaDeviceGetCacheConfig((enum cudaFuncCache *)config));
}

CUresult
cuCtxSetSharedMemConfig(CUsharedconfig config)
{
	return RT_IN_CONTEXT(
	    cudaDeviceSetSharedMemConfig((enum cudaSharedMemConfig)config));
}

CUresult
cuCtxGetSharedMemConfig(CUsharedconfig *config)
{
	return RT_IN_CONTEXT(
	    cudaDeviceGetSharedMemConfig((enum cudaSharedMemConfig *)config));
}

CUresult
cuCtxGetStreamPriorityRange(int *least, int *greatest)
{
	return RT_IN_CONTEXT(cudaDeviceGetStreamPriorityRange(least, greatest));
}

CUresult
cuCtxResetPersistingL2Cache(void)
{
	return RT_IN_CONTEXT(cudaCtxResetPersistingL2Cache());
}

static cudaError_t
set_peer_access(CUcontext peer, bool enable, unsigned flags)
{
	struct rt_device *device;
	cudaError_t error = rt_context_device(peer, &device);

	if (error)
		return error;
	return enable ? cudaDeviceEnablePeerAccess(device->ordinal, flags)
		      : cudaDeviceDisablePeerAccess(device->ordinal);
}

CUresult
cuCtxEnablePeerAccess(CUcontext peer, unsigned flags)
{
	return RT_IN_CONTEXT(set_peer_access(peer, true, flags));
}

CUresult
cuCtxDisablePeerAccess(CUcontext peer)
{
	return RT_IN_CONTEXT(set_peer_access(peer, false, 0));
}
