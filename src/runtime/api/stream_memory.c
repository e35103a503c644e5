/*
 * Allocation in stream order.  An allocation is made at once, which is early
 * enough; a free takes effect when its stream gets there.  Under capture they
 * become nodes: see graph/allocation.c.
 */
#include "config.h"

#include "runtime/api/api.h"

/* With this much waiting to be freed, the host stops running ahead. */
#define DEFERRED_LIMIT ((size_t)512 << 20)

static cudaError_t
allocate_in_graph(void **pointer, size_t size, struct rt_device *device,
    struct rt_stream *stream)
{
	struct rt_operation operation;
	cudaError_t error = rt_allocation_describe(stream->capture->graph,
	    stream->frontier.items, stream->frontier.count, device, size,
	    &operation);

	if (error)
		return error;
	error = rt_operation_submit(stream, &operation);
	if (!error)
		*pointer = operation.allocation.memory.address;
	rt_operation_free(&operation);
	return error;
}

static cudaError_t
allocate_now(size_t size, struct rt_device *device, struct rt_stream *stream,
    struct rt_block **block)
{
	cudaError_t error = cudaSuccess;

	*block = rt_is_checked() || device != stream->device
	    ? NULL
	    : rt_stream_reclaim(stream, size);
	if (*block)
		return cudaSuccess;
	if (device->context.memory.deferred_bytes > DEFERRED_LIMIT &&
	    device->context.gates == device->context.steerings)
		error = rt_streams_wait(device);
	return error
	    ? error
	    : rt_block_allocate_patiently(device, RT_KIND_DEVICE, size, block);
}

cudaError_t
cudaMallocFromPoolAsync(void **pointer, size_t size, cudaMemPool_t pool,
    cudaStream_t handle)
{
	RT_API_CALL;
	struct rt_device *device;
	struct rt_stream *stream;
	struct rt_block *block;
	cudaError_t error =
	    pointer ? rt_stream_find(handle, &stream) : rt_null_argument();

	if (!error)
		error = rt_account_admit(pool, size, &device);
	if (error)
		return rt_result(error);
	if (size == 0) {
		*pointer = NULL;
		return cudaSuccess;
	}
	if (stream->capture)
		return rt_result(
		    allocate_in_graph(pointer, size, device, stream));
	error = allocate_now(size, device, stream, &block);
	if (error)
		return rt_result(error);
	rt_account_charge(pool, block);
	*pointer = block->address;
	return cudaSuccess;
}

cudaError_t
cudaMallocAsync(void **pointer, size_t size, cudaStream_t handle)
{
	RT_API_CALL;
	struct rt_stream *stream;
	cudaMemPool_t pool;
	cudaError_t error = rt_stream_find(handle, &stream);

	if (!error)
		error = cudaDeviceGetMemPool(&pool, stream->device->ordinal);
	return rt_result(error
		? error
		: cudaMallocFromPoolAsync(pointer, size, pool, handle));
}

static cudaError_t
free_in_graph(void *pointer, struct rt_stream *stream)
{
	struct rt_operation operation;
	cudaError_t error =
	    rt_release_describe(stream->capture->graph, pointer, &operation);

	if (error)
		return error;
	error = rt_operation_submit(stream, &operation);
	rt_operation_free(&operation);
	return error;
}

cudaError_t
cudaFreeAsync(void *pointer, cudaStream_t handle)
{
	RT_API_CALL;
	struct rt_stream *stream;
	struct rt_block *block;
	cudaError_t error = rt_stream_find(handle, &stream);

	if (error || !pointer)
		return rt_result(error);
	if (stream->capture)
		return rt_result(free_in_graph(pointer, stream));
	error = rt_find_freeable(pointer, false, &block);
	if (error)
		return rt_result(error);
	if (block->device != stream->device || block->of_graphs) {
		error = rt_stream_synchronize(stream);
		return rt_result(error ? error : cudaFree(pointer));
	}
	error = rt_stream_begin(stream);
	if (error)
		return rt_result(error);
	rt_account_credit(block);
	return rt_result(rt_stream_defer(stream, block, NULL));
}
