/* A device's context: starting and ending it, and its sticky fault. */
#include "config.h"

#include "runtime/stream/stream.h"

static const size_t default_limits[RT_LIMIT_COUNT] = {
    [cudaLimitStackSize] = 1024,
    [cudaLimitPrintfFifoSize] = 4 << 20,
    [cudaLimitMallocHeapSize] = 8 << 20,
    [cudaLimitDevRuntimeSyncDepth] = 2,
    [cudaLimitDevRuntimePendingLaunchCount] = 2048,
    [cudaLimitMaxL2FetchGranularity] = 64,
};

void
rt_context_close(struct rt_device *device)
{
	struct rt_context *context = &device->context;

	rt_memory_discard(device);
	if (device->cpu)
		rt_guard_discard(device);
	rt_marker_release(context->cooperation);
	rt_marker_release(context->passed);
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
	if (status == CL_SUCCESS && device->quirks & RT_QUIRK_HOST_CLOCK)
		context->passed = rt_cl.CreateUserEvent(context->id, &status);
	if (context->passed)
		status = rt_cl.SetUserEventStatus(context->passed, CL_COMPLETE);
	rt_process_restore();
	rt_process_watch_exit();
	if (device->cpu)
		rt_guard_start(device);

	cudaError_t error = rt_check(status, "creating a context");
	if (!error)
		error = rt_stream_create(device, cudaStreamDefault,
		    &context->legacy);
	if (error)
		rt_context_close(device);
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
rt_device_waited(struct rt_device *device, cl_int status)
{
	struct rt_context *context = &device->context;

	rt_streams_check(device);
	if (status == CL_SUCCESS)
		status = context->late_status;
	if (status == CL_SUCCESS && context->output_unread)
		status = rt_output_collect(device, NULL);
	rt_migration_watch();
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
