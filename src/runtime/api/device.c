/* A device's context: starting it, its settings, its faults, and reset. */
#include "config.h"

#include "runtime/api/api.h"
#include "runtime/device/guard.h"
#include "runtime/graph/graph.h"
#include "runtime/kernel/kernel.h"
#include "runtime/observe/hooks.h"
#include "runtime/stream/stream.h"

static const size_t default_limits[RT_LIMIT_COUNT] = {
    [cudaLimitStackSize] = 1024,
    [cudaLimitPrintfFifoSize] = 4 << 20,
    [cudaLimitMallocHeapSize] = 8 << 20,
    [cudaLimitDevRuntimeSyncDepth] = 2,
    [cudaLimitDevRuntimePendingLaunchCount] = 2048,
    [cudaLimitMaxL2FetchGranularity] = 64,
};

static void
close_context(struct rt_device *device)
{
	struct rt_context *context = &device->context;

	if (rt_tool)
		rt_tool_discard(device);
	rt_waits_discard();
	rt_events_discard(device);
	rt_stalls_discard(device);
	rt_streams_discard(device);
	rt_modules_discard(device);
	rt_textures_discard(device);
	rt_memory_discard(device);
	if (device->cpu)
		rt_guard_discard(device);
	if (context->queue)
		(void)rt_cl.ReleaseCommandQueue(context->queue);
	if (context->id)
		(void)rt_cl.ReleaseContext(context->id);
	*context = (struct rt_context){0};
}

static cudaError_t
open_context(struct rt_device *device)
{
	struct rt_context *context = &device->context;
	const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
	    (cl_context_properties)device->platform, 0};
	cl_int status;

	TAILQ_INIT(&context->busy);
	TAILQ_INIT(&context->draining);
	for (int i = 0; i < RT_LIMIT_COUNT; i++)
		context->limits[i] = default_limits[i];

	rt_process_save();
	context->id = rt_cl.CreateContext(properties, 1, &device->id, NULL,
	    NULL, &status);
	if (status == CL_SUCCESS)
		context->queue = rt_cl.CreateCommandQueue(context->id,
		    device->id, 0, &status);
	rt_process_restore();
	rt_process_watch_exit();
	if (device->cpu)
		rt_guard_start(device);

	cudaError_t error = rt_check(status, "creating a context");
	if (!error)
		error = rt_stream_create(device, cudaStreamDefault,
		    &context->legacy);
	if (error)
		close_context(device);
	else
		rt_log("device %d is %s (%s %s)", device->ordinal, device->name,
		    device->platform_name, device->driver_version);
	return error;
}

static cudaError_t
check_fault(const struct rt_device *device)
{
	return device->context.fault
	    ? rt_fail(device->context.fault, "a kernel has failed")
	    : cudaSuccess;
}

cudaError_t
rt_device_use(struct rt_device *device)
{
	cudaError_t error = rt_process_check_fork();

	if (error)
		return error;
	if (rt_thread.in_callback)
		return rt_fail(cudaErrorNotPermitted,
		    "called from a host function");
	if (rt_thread.left_work || rt_driver_is_gone(device))
		return rt_fail(cudaErrorCudartUnloading,
		    "the process is exiting");
	return device->context.id ? check_fault(device) : open_context(device);
}

cudaError_t
rt_device_current(struct rt_device **device)
{
	cudaError_t error = rt_device_at(rt_thread.device, device);

	return error ? error : rt_device_use(*device);
}

cudaError_t
rt_device_waited(struct rt_device *device, cl_int status)
{
	struct rt_context *context = &device->context;

	if (status == CL_SUCCESS)
		status = context->task_status;
	if (status == CL_SUCCESS && context->log_unread)
		status = rt_output_collect(device, NULL);
	if (context->late_compiles)
		rt_stalls_settle(device);
	if (device->cpu)
		rt_guard_waited(device);
	if (!context->fault && rt_guard_faulted(device))
		context->fault = cudaErrorIllegalAddress;
	if (status != CL_SUCCESS && !context->fault) {
		/* Drivers do not say more, and it is what usually happened. */
		context->fault = device->cpu ? cudaErrorLaunchFailure
					     : cudaErrorIllegalAddress;
		rt_log("work on device %d failed: OpenCL error %d",
		    device->ordinal, status);
	}
	return check_fault(device);
}

cudaError_t
cudaGetDeviceCount(int *count)
{
	RT_API_CALL;
	return count ? rt_device_count(count) : rt_null_argument();
}

cudaError_t
cudaGetDevice(int *device)
{
	RT_API_CALL;
	int count;
	cudaError_t error =
	    device ? rt_device_count(&count) : rt_null_argument();

	if (!error)
		*device = rt_thread.device;
	return error;
}

static cudaError_t
set_flags(struct rt_device *device, unsigned flags)
{
	unsigned schedule = flags & cudaDeviceScheduleMask;

	if (flags & ~cudaDeviceMask || schedule & (schedule - 1))
		return rt_invalid("bad device flags");
	device->flags = flags;
	return cudaSuccess;
}

cudaError_t
cudaInitDevice(int ordinal, unsigned deviceFlags, unsigned flags)
{
	RT_API_CALL;
	struct rt_device *device;
	cudaError_t error = rt_device_at(ordinal, &device);

	if (!error && flags & cudaInitDeviceFlagsAreValid)
		error = set_flags(device, deviceFlags);
	return error || device->context.id ? error : rt_device_use(device);
}

cudaError_t
cudaSetDevice(int device)
{
	RT_API_CALL;
	cudaError_t error = cudaInitDevice(device, 0, 0);

	if (!error)
		rt_thread.device = device;
	return error;
}

cudaError_t
cudaSetDeviceFlags(unsigned flags)
{
	RT_API_CALL;
	return cudaInitDevice(rt_thread.device, flags,
	    cudaInitDeviceFlagsAreValid);
}

cudaError_t
cudaGetDeviceFlags(unsigned *flags)
{
	RT_API_CALL;
	struct rt_device *device;
	cudaError_t error = flags ? rt_device_at(rt_thread.device, &device)
				  : rt_null_argument();

	if (!error)
		*flags = device->flags | cudaDeviceMapHost;
	return error;
}

cudaError_t
cudaDeviceSynchronize(void)
{
	RT_API_CALL;
	struct rt_device *device;
	cudaError_t error = rt_device_current(&device);

	if (!error)
		error = rt_capture_forbid_on(device);
	return error ? error : rt_streams_wait(device);
}

cudaError_t
cudaDeviceReset(void)
{
	RT_API_CALL;
	struct rt_device *device;
	cudaError_t error = rt_device_at(rt_thread.device, &device);

	if (error || !device->context.id)
		return error;
	if (rt_thread.in_callback || rt_thread.left_work ||
	    rt_driver_is_gone(device))
		return rt_device_use(device);

	cudaError_t last_error = rt_thread.last_error;
	do {
		while (device->context.holds)
			rt_pause();
		(void)rt_streams_wait(device); /* a reset clears the fault */
	} while (device->context.holds);
	rt_thread.last_error =
	    last_error == device->context.fault ? cudaSuccess : last_error;
	close_context(device);
	device->flags = 0;
	return cudaSuccess;
}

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
		return error;
	if ((limit == cudaLimitPrintfFifoSize && device->context.log) ||
	    (limit == cudaLimitMallocHeapSize && device->context.heap))
		return rt_invalid("a kernel has already used this limit");
	if (limit == cudaLimitStackSize && value > 512 << 10)
		return rt_invalid("a stack can be 512 KB at most");
	if (value > device->memory_size)
		return rt_fail(cudaErrorMemoryAllocation,
		    "the limit exceeds the device's memory");
	device->context.limits[limit] = value;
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
	return error;
}

cudaError_t
cudaDeviceSetCacheConfig(enum cudaFuncCache config)
{
	RT_API_CALL;
	struct rt_device *device;
	cudaError_t error = (unsigned)config <= cudaFuncCachePreferEqual
	    ? rt_device_current(&device)
	    : rt_invalid("bad cache configuration");

	if (!error)
		device->context.cache_config = config;
	return error;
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
	return error;
}

/* Banks have one size, and then CUDA defines this call to do nothing. */
cudaError_t
cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig config)
{
	RT_API_CALL;
	struct rt_device *device;

	return (unsigned)config <= cudaSharedMemBankSizeEightByte
	    ? rt_device_current(&device)
	    : rt_invalid("bad bank size");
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
	return error;
}

/* Nothing ever persists in a cache, so all is already as this asks. */
cudaError_t
cudaCtxResetPersistingL2Cache(void)
{
	RT_API_CALL;
	struct rt_device *device;

	return rt_device_current(&device);
}

/* Each device has a context of its own, so none is another's peer. */
cudaError_t
cudaDeviceCanAccessPeer(int *answer, int ordinal, int peer)
{
	RT_API_CALL;
	struct rt_device *device;
	cudaError_t error =
	    answer ? rt_device_at(ordinal, &device) : rt_null_argument();

	if (!error)
		error = rt_device_at(peer, &device);
	if (!error)
		*answer = 0;
	return error;
}

cudaError_t
cudaDeviceEnablePeerAccess(int peer, unsigned flags)
{
	RT_API_CALL;
	struct rt_device *device;
	cudaError_t error =
	    flags ? rt_invalid("flags must be 0") : rt_device_at(peer, &device);

	return error
	    ? error
	    : rt_fail(cudaErrorPeerAccessUnsupported, "devices are not peers");
}

cudaError_t
cudaDeviceDisablePeerAccess(int peer)
{
	RT_API_CALL;
	struct rt_device *device;
	cudaError_t error = rt_device_at(peer, &device);

	return error
	    ? error
	    : rt_fail(cudaErrorPeerAccessNotEnabled, "devices are not peers");
}

/* The names that CUDA 13 dropped. */

cudaError_t
cudaThreadSynchronize(void)
{
	return cudaDeviceSynchronize();
}

cudaError_t
cudaThreadExit(void)
{
	return cudaDeviceReset();
}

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
