/* The header of a launch, and the memory that it names. */
#include "config.h"

#include "runtime/kernel/kernel.h"

struct launch_header
rt_header_of(const struct rt_launch *launch)
{
	return (struct launch_header){.grid = {launch->grid.x, launch->grid.y,
					  launch->is_dry ? 0 : launch->grid.z},
	    .block = {launch->block.x, launch->block.y, launch->block.z},
	    .dynamic_shared_size = (uint32_t)launch->shared};
}

static cudaError_t
open_heap(struct rt_device *device)
{
	struct rt_context *context = &device->context;
	uint64_t size =
	    launch_heap_size(context->limits[cudaLimitMallocHeapSize]);
	struct rt_block *heap;

	if (context->heap)
		return cudaSuccess;

	cudaError_t error = rt_block_allocate_internal(device, RT_KIND_DEVICE,
	    size, size, &heap);
	if (error)
		return error;
	error = rt_check(rt_block_write(heap, 0, &size, sizeof size),
	    "starting the heap");
	if (error)
		rt_block_release(heap);
	else
		context->heap = heap;
	return error;
}

cudaError_t
rt_header_provide(struct rt_device *device, const struct rt_kernel *kernel,
    uint32_t flags, struct launch_header *header)
{
	const struct rt_context *context = &device->context;
	cudaError_t error = cudaSuccess;

	if (flags & IMAGE_KERNEL_DATA) {
		error = rt_module_instantiate(kernel->module, device);
		for (uint32_t i = 0; i < IMAGE_SEGMENT_COUNT; i++)
			header->segments[i] =
			    (uintptr_t)rt_segment_address(kernel->module,
				device, i);
	}
	if (!error && flags & IMAGE_KERNEL_LOG)
		error = rt_output_open(device);
	if (!error && flags & IMAGE_KERNEL_HEAP)
		error = open_heap(device);
	header->log = context->output ? (uintptr_t)context->output->address : 0;
	header->heap = context->heap ? (uintptr_t)context->heap->address : 0;
	return error;
}

/* A stream runs one kernel at a time, so its launches share one scratch. */
cudaError_t
rt_scratch_provide(struct rt_stream *stream, size_t size)
{
	if (stream->scratch && stream->scratch->size < size) {
		size = rt_max(size, 2 * stream->scratch->size);

		cudaError_t error =
		    rt_stream_defer(stream, stream->scratch, NULL);
		if (error)
			return error;
		stream->scratch = NULL;
	}
	return stream->scratch
	    ? cudaSuccess
	    : rt_block_allocate_internal(stream->device, RT_KIND_DEVICE, size,
		  LAUNCH_TICKET_SIZE, &stream->scratch);
}
