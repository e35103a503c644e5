/*
 * The queue in which kernels ask for launches, copies and fills, and carrying out
 * one such request.  include/heddle/device/grid_layout.h has the layout.
 */
#include "config.h"

#include <stdlib.h>
#include <string.h>

#include "heddle/device/grid_layout.h"
#include "runtime/kernel/kernel.h"

/* In bytes.  There is room for many more launches than CUDA lets be pending. */
#define ROOM_FOR_EACH 512
#define MIN_CAPACITY ((size_t)16 << 20)
#define MAX_CAPACITY ((size_t)1 << 30)

/* The part of a queue's header that kernels write. */
#define WRITTEN_SIZE offsetof(struct __heddle_queue, capacity)

_Static_assert(sizeof(struct __heddle_queue) % 16 == 0 &&
	sizeof(struct __heddle_request) % 16 == 0,
    "parameters must be aligned");
_Static_assert(RT_LIMIT_COUNT <= __HEDDLE_QUEUE_LIMITS &&
	cudaDevAttrMax <= __HEDDLE_QUEUE_ATTRIBUTES,
    "the queue must hold them all");

static size_t
pending_limit(const struct rt_device *device)
{
	return rt_min(
	    device->context.limits[cudaLimitDevRuntimePendingLaunchCount],
	    UINT32_MAX);
}

static cl_int
write_header(struct rt_block *queue)
{
	const struct rt_device *device = queue->device;
	struct __heddle_queue header = {
	    .capacity = (unsigned)(queue->size - sizeof header),
	    .device = device->ordinal,
	    .cache_config = device->context.cache_config,
	};

	(void)rt_device_count(&header.device_count); /* one has been found */
	for (int i = 0; i < RT_LIMIT_COUNT; i++)
		header.limits[i] = device->context.limits[i];
	for (int i = 0; i < __HEDDLE_QUEUE_ATTRIBUTES; i++)
		if (!rt_device_attribute(device, i, &header.attributes[i]))
			header.attributes[i] = -1;
	return rt_block_write(queue, 0, &header, sizeof header);
}

/* A stream's launches share one queue, until the device's settings change. */
static cudaError_t
open_queue(struct rt_stream *stream)
{
	struct rt_device *device = stream->device;
	size_t capacity = rt_min(MAX_CAPACITY,
	    rt_max(MIN_CAPACITY, ROOM_FOR_EACH * pending_limit(device)));
	struct rt_block *queue;

	if (stream->requests && stream->settings == device->context.settings)
		return cudaSuccess;

	cudaError_t error = rt_block_allocate_internal(device, RT_KIND_DEVICE,
	    sizeof(struct __heddle_queue) + capacity, 0, &queue);

	if (error)
		return error;
	error = rt_check(write_header(queue), "starting a queue of launches");
	if (!error && stream->requests)
		error = rt_stream_defer(stream, stream->requests, NULL);
	if (error) {
		rt_block_release(queue);
		return error;
	}
	stream->requests = queue;
	stream->settings = device->context.settings;
	return cudaSuccess;
}

static void
give_queue(const struct rt_kernel *kernel, const struct rt_launch *launch,
    const struct rt_child *child)
{
	const struct rt_module *module = kernel->module;
	size_t limit = pending_limit(child->queue->device);
	struct __heddle_children parameter = {
	    .queue = (struct __heddle_queue *)child->queue->address,
	    .grid = child->grid,
	    .room = (unsigned)(limit - rt_min(child->depth, limit)),
	};

	for (uint32_t i = 0; i < module->image->kernel_count; i++)
		parameter.max_shared = rt_max(parameter.max_shared,
		    module->kernels[i].max_dynamic_shared);
	memcpy(rt_launch_parameter(launch, kernel->info->children), &parameter,
	    sizeof parameter);
}

cudaError_t
rt_requests_open(struct rt_stream *stream, const struct rt_kernel *kernel,
    const struct rt_launch *launch)
{
	cudaError_t error = open_queue(stream);

	if (!error)
		give_queue(kernel, launch,
		    &(struct rt_child){.queue = stream->requests});
	return error;
}

/* False if a kernel has written over them. */
static bool
list_requests(struct rt_requests *requests, size_t size, unsigned grids)
{
	for (size_t at = 0; at < size;) {
		const struct __heddle_request *request =
		    (const void *)(requests->bytes + at);

		if (request->size == 0)
			break;
		if (request->size < sizeof *request || request->size % 16 ||
		    !rt_fits(at, request->size, size))
			return false;
		at += request->size;
		if (request->kind == __heddle_request_none)
			continue;
		if (request->grid >= grids)
			return false;
		requests->items[requests->count++] = request;
	}
	return true;
}

cudaError_t
rt_requests_take(struct rt_block *queue, unsigned grids,
    struct rt_requests *requests)
{
	static const struct __heddle_queue empty;
	size_t capacity = queue->size - sizeof empty;
	struct __heddle_queue header = {0};
	cl_int status = rt_block_read(queue, 0, &header, WRITTEN_SIZE);
	size_t size = rt_min(header.used, capacity);

	*requests = (struct rt_requests){0};
	if (status != CL_SUCCESS || (!header.used && !header.refused))
		return rt_check(status, "reading launches");
	if (header.refused || header.used > capacity)
		rt_warn(
		    "some launches from kernels failed, as too many were pending: raise cudaLimitDevRuntimePendingLaunchCount");
	requests->bytes = malloc(size + sizeof **requests->items);
	requests->items = (const struct __heddle_request **)calloc(
	    size / sizeof **requests->items + 1, sizeof *requests->items);
	if (!requests->bytes || !requests->items)
		return rt_no_memory();
	if (size)
		status =
		    rt_block_read(queue, sizeof empty, requests->bytes, size);
	if (status == CL_SUCCESS)
		status = rt_block_write(queue, 0, &empty, WRITTEN_SIZE);
	if (status == CL_SUCCESS && !list_requests(requests, size, grids))
		return rt_refuse(cudaErrorIllegalAddress,
		    "a kernel's launches are damaged: look for a write out of bounds");
	return rt_check(status, "reading launches");
}

void
rt_requests_free(struct rt_requests *requests)
{
	free(requests->bytes);
	free((void *)requests->items);
}

static struct rt_kernel *
kernel_at(const struct rt_module *module, uint64_t address)
{
	for (uint32_t i = 0; i < module->image->kernel_count; i++)
		if (module->kernels[i].info->address == address)
			return &module->kernels[i];
	return NULL;
}

/* Those of its parameters that the request lacks are zero. */
static cudaError_t
describe_launch(const struct __heddle_request *request,
    struct rt_kernel *kernel, struct rt_launch *launch)
{
	const unsigned *grid = request->shape.grid,
		       *block = request->shape.block;
	size_t size = kernel->info->parameter_size;
	cudaKernel_t handle;
	cudaError_t error = rt_kernel_handle(kernel, &handle);

	if (error)
		return error;
	*launch = (struct rt_launch){.function = handle,
	    .grid = {grid[0], grid[1], grid[2]},
	    .block = {block[0], block[1], block[2]},
	    .shared = request->shape.shared,
	    .size = sizeof(struct launch_header) + size,
	    .is_child = true};
	launch->arguments = calloc(1, launch->size);
	if (!launch->arguments)
		return rt_no_memory();
	memcpy(launch->arguments + sizeof(struct launch_header), request + 1,
	    rt_min(size, request->size - sizeof *request));
	return cudaSuccess;
}

static cudaError_t
enqueue_launch(struct rt_stream *stream, const struct __heddle_request *request,
    struct rt_child *child)
{
	struct rt_kernel *kernel = kernel_at(child->module, request->kernel);
	struct rt_launch launch;

	if (!kernel)
		return rt_refuse(cudaErrorInvalidDeviceFunction,
		    "a kernel has launched %#llx, which is no kernel's address in device code",
		    request->kernel);

	cudaError_t error = describe_launch(request, kernel, &launch);

	if (error)
		return error;
	/* In CUDA only the launching thread hears of it, which has now ended. */
	if (rt_launch_check(kernel, launch.grid, launch.block, launch.shared)) {
		rt_warn(
		    "%s: a launch of kernel %s from another was dropped: it is beyond the kernel's launch bounds or shared memory",
		    kernel->info->location, kernel->info->display_name);
	} else {
		child->is_parent = kernel->info->children.size != 0;
		if (child->is_parent)
			give_queue(kernel, &launch, child);
		error = rt_launch_enqueue(stream, &launch);
	}
	free(launch.arguments);
	return error;
}

static cudaError_t
enqueue_copy(struct rt_stream *stream, const struct __heddle_transfer *t)
{
	return rt_copy_enqueue(stream,
	    &(struct cudaMemcpy3DParms){.srcPtr = {(void *)t->from.address,
					    t->from.pitch, t->width,
					    t->from.rows},
		.dstPtr = {(void *)t->to.address, t->to.pitch, t->width,
		    t->to.rows},
		.extent = {t->width, t->height, t->depth},
		.kind = cudaMemcpyDefault});
}

static cudaError_t
enqueue_fill(struct rt_stream *stream, const struct __heddle_transfer *t)
{
	cudaError_t error = cudaSuccess;

	for (size_t z = 0; z < t->depth && !error; z++)
		error = rt_fill_enqueue(stream,
		    &(struct cudaMemsetParams){
			(void *)(t->to.address + z * t->to.rows * t->to.pitch),
			t->to.pitch, (unsigned)t->value, 1, t->width,
			t->height});
	return error;
}

/* The host must not take a stray address, as in shared memory, for its own. */
static cudaError_t
enqueue_transfer(struct rt_stream *stream,
    const struct __heddle_request *request)
{
	const struct __heddle_transfer *transfer = (const void *)(request + 1);
	bool copies = request->kind == __heddle_request_copy;

	if (request->size < sizeof *request + sizeof *transfer ||
	    !rt_block_find((void *)transfer->to.address, 1) ||
	    (copies && !rt_block_find((void *)transfer->from.address, 1)))
		return rt_refuse(cudaErrorIllegalAddress,
		    "a kernel has asked for a copy or fill that is not in global memory");
	return copies ? enqueue_copy(stream, transfer)
		      : enqueue_fill(stream, transfer);
}

cudaError_t
rt_request_enqueue(struct rt_stream *stream,
    const struct __heddle_request *request, struct rt_child *child)
{
	if (request->kind == __heddle_request_wait)
		return cudaSuccess; /* children.c has seen to the order */

	cudaError_t error = request->kind == __heddle_request_launch
	    ? enqueue_launch(stream, request, child)
	    : enqueue_transfer(stream, request);

	return error ? error : rt_stream_pace(stream);
}
