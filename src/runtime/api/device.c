/* The thread's current device: choosing it, waiting for it and resetting it. */
#include "config.h"

#include "runtime/api/api.h"

cudaError_t
rt_device_current(struct rt_device **device)
{
	cudaError_t error = rt_device_at(rt_caller.device, device);

	if (error)
		return error;

	bool was_open = (*device)->context.id;

	error = rt_device_use(*device);
	if (!error && !was_open)
		rt_modules_foresee(*device);
	if (error || rt_caller.driver_calls)
		return error;
	if (!rt_caller.context)
		rt_caller.context = rt_primary_context(*device);
	if (rt_caller.context == rt_primary_context(*device))
		(*device)->context.used_by_runtime_api = true;
	return cudaSuccess;
}

cudaError_t
rt_devices_wait(void)
{
	struct rt_device *device;
	cudaError_t first = cudaSuccess;
	int count;

	(void)rt_device_count(&count); /* 0 on failure */
	for (int i = 0; i < count && !rt_device_at(i, &device); i++) {
		cudaError_t error =
		    device->context.id ? rt_streams_wait(device) : cudaSuccess;

		first = first ? first : error;
	}
	return first;
}

cudaError_t
cudaGetDeviceCount(int *count)
{
	RT_API_CALL;
	return rt_result(count ? rt_device_count(count) : rt_null_argument());
}

cudaError_t
cudaGetDevice(int *device)
{
	RT_API_CALL;
	int count;
	cudaError_t error =
	    device ? rt_device_count(&count) : rt_null_argument();

	if (!error)
		*device = rt_caller.device;
	return rt_result(error);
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
	return rt_result(
	    error || device->context.id ? error : rt_device_use(device));
}

cudaError_t
cudaSetDevice(int ordinal)
{
	RT_API_CALL;
	struct rt_device *device;
	cudaError_t error = cudaInitDevice(ordinal, 0, 0);

	if (error || (error = rt_device_at(ordinal, &device)))
		return rt_result(error);
	rt_caller.device = ordinal;
	rt_caller.context = rt_primary_context(device);
	device->context.used_by_runtime_api = true;
	return cudaSuccess;
}

cudaError_t
cudaSetDeviceFlags(unsigned flags)
{
	RT_API_CALL;
	return cudaInitDevice(rt_caller.device, flags,
	    cudaInitDeviceFlagsAreValid);
}

cudaError_t
cudaGetDeviceFlags(unsigned *flags)
{
	RT_API_CALL;
	struct rt_device *device;
	cudaError_t error = flags ? rt_device_at(rt_caller.device, &device)
				  : rt_null_argument();

	if (!error)
		*flags = device->flags | cudaDeviceMapHost;
	return rt_result(error);
}

cudaError_t
cudaDeviceSynchronize(void)
{
	RT_API_CALL;
	struct rt_device *device;
	cudaError_t error = rt_device_current(&device);

	if (!error)
		error = rt_capture_forbid_on(device);
	return rt_result(error ? error : rt_streams_wait(device));
}

/* From the top layer down, so that nothing outlives what it stands on. */
static void
discard_context(struct rt_device *device)
{
	if (rt_observer)
		rt_observer->discarding(device);
	rt_graphics_discard(device);
	rt_textures_discard(device);
	rt_accounts_discard(device);
	rt_external_memory_discard(device);
	rt_captures_discard(device);
	rt_waits_discard();
	rt_series_discard(device);
	rt_modules_discard(device);
	rt_events_discard(device);
	rt_stalls_discard(device);
	rt_streams_discard(device);
	rt_context_close(device);
}

cudaError_t
cudaDeviceReset(void)
{
	RT_API_CALL;
	struct rt_device *device;
	cudaError_t error = rt_device_at(rt_caller.device, &device);

	if (error || !device->context.id)
		return rt_result(error);
	if (rt_thread.in_callback || rt_thread.left_work ||
	    rt_driver_is_gone(device))
		return rt_result(rt_device_use(device));

	do {
		while (device->context.holds)
			rt_pause();
		(void)rt_streams_wait(device); /* a reset clears the fault */
	} while (device->context.holds);
	if (rt_caller.last_error == device->context.fault)
		rt_caller.last_error = cudaSuccess;
	discard_context(device);
	device->flags = 0;
	return cudaSuccess;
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
