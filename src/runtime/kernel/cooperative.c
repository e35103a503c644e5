/*
 * Cooperative launches, whose blocks are all resident and may meet at the
 * barrier of include/heddle/groups/.  residency.c says how many can be.
 */
#include "config.h"

#include <string.h>

#include "heddle/device/grid_layout.h"
#include "runtime/kernel/kernel.h"

cudaError_t
rt_launch_make_cooperative(const struct rt_device *device,
    struct rt_launch *launch)
{
	struct rt_kernel *kernel;
	cudaError_t error = rt_kernel_find(launch->function, &kernel);

	if (error)
		return error;

	uint64_t most = rt_cooperative_limit(device, kernel, launch);

	if (rt_volume(launch->grid) > most)
		return rt_fail(cudaErrorCooperativeLaunchTooLarge,
		    "at most %llu such blocks of kernel %s can be resident",
		    (unsigned long long)most, kernel->info->display_name);
	launch->cooperative = true;
	return cudaSuccess;
}

/* A stream runs one kernel at a time, so its launches share one barrier. */
cudaError_t
rt_cooperation_begin(struct rt_stream *stream, const struct rt_kernel *kernel,
    const struct rt_launch *launch)
{
	const size_t size = sizeof(struct __heddle_grid_barrier);
	cl_event earlier = stream->device->context.cooperation;
	cudaError_t error = cudaSuccess;

	if (launch->cooperative && !stream->barrier)
		error = rt_block_allocate_internal(stream->device,
		    RT_KIND_DEVICE, size, size, &stream->barrier);
	/* Two grids that were each half resident would wait for ever. */
	if (!error && launch->cooperative && earlier)
		error = rt_stream_follow(stream, earlier);
	if (error)
		return error;

	const char *address =
	    launch->cooperative ? stream->barrier->address : NULL;

	memcpy(rt_launch_parameter(launch, kernel->info->barrier),
	    (const void *)&address, sizeof address);
	return cudaSuccess;
}

/* Behind a gate it may be waiting for a later launch, which must not follow. */
cudaError_t
rt_cooperation_end(struct rt_stream *stream, const struct rt_launch *launch)
{
	struct rt_context *context = &stream->device->context;
	cl_event tail;

	if (!launch->cooperative || context->gates)
		return cudaSuccess;

	cudaError_t error = rt_stream_tail(stream, &tail);

	if (error)
		return error;
	rt_marker_release(context->cooperation);
	context->cooperation = rt_marker_retain(tail);
	return cudaSuccess;
}
