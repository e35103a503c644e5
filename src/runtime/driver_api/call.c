/* The way into and out of every driver API call, and its errors. */
#include "config.h"

#include "runtime/driver_api/driver_api.h"

static const char *
name_of(CUresult error)
{
	switch (error) {
#define X(name, value) \
	case name: \
		return #name;
		__HEDDLE_DRIVER_ERRORS(X)
		X(CUDA_ERROR_UNKNOWN, 999)
#undef X
	}
	return NULL;
}

cudaError_t
rt_driver_begin(enum rt_driver_need need)
{
	struct rt_device *device;

	rt_caller.driver_calls++;
	if (need == RT_NEED_NOTHING)
		return cudaSuccess;
	if (!rt_devices_started())
		return rt_fail(cudaErrorInitializationError,
		    "cuInit has not been called");
	return need == RT_NEED_CONTEXT
	    ? rt_context_device(rt_caller.context, &device)
	    : cudaSuccess;
}

CUresult
rt_driver_end(cudaError_t error, cudaError_t last_error)
{
	rt_caller.driver_calls--;
	rt_caller.last_error = last_error;
	if (error == cudaErrorInvalidDeviceFunction)
		return CUDA_ERROR_INVALID_HANDLE;
	if (error == cudaErrorInsufficientDriver)
		return CUDA_ERROR_NO_DEVICE;
	/* The runtime API's own errors are finer kinds of a bad argument. */
	return name_of((CUresult)error) ? (CUresult)error
					: CUDA_ERROR_INVALID_VALUE;
}

static cudaError_t
start(unsigned flags)
{
	struct rt_device *device;

	return flags ? rt_invalid("flags must be 0") : rt_device_at(0, &device);
}

CUresult
cuInit(unsigned flags)
{
	/* An OpenCL driver that we are loading has taken us for NVIDIA's. */
	if (rt_thread.depth > 0)
		return CUDA_ERROR_NO_DEVICE;
	return RT_DRIVER_CALL(RT_NEED_NOTHING, start(flags));
}

CUresult
cuDriverGetVersion(int *version)
{
	return RT_DRIVER_CALL(RT_NEED_NOTHING, RT_GIVE(version, CUDA_VERSION));
}

CUresult
cuGetErrorName(CUresult error, const char **name)
{
	if (name)
		*name = name_of(error);
	return name && *name ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult
cuGetErrorString(CUresult error, const char **text)
{
	CUresult result = cuGetErrorName(error, text);

	if (result == CUDA_SUCCESS && rt_error_is_known((cudaError_t)error))
		*text = rt_error_text((cudaError_t)error);
	return result;
}

CUresult
cuProfilerStart(void)
{
	return RT_IN_CONTEXT(cudaProfilerStart());
}

CUresult
cuProfilerStop(void)
{
	return RT_IN_CONTEXT(cudaProfilerStop());
}
