/*
 * Allocation in stream order.  An allocation is made at once, which is early
 * enough; a free takes effect when its stream gets there.  Memory that is
 * allocated during capture keeps its address for as long as the graph lives.
 */
#include "config.h"

#include <string.h>

#include "runtime/api/api.h"

/* With this much waiting to be freed, the host stops running ahead. */
#define DEFERRED_LIMIT ((size_t)512 << 20)

static cudaError_t
allocate_in_graph(void **pointer, size_t size, struct rt_stream *stream)
{
	struct rt_block *block;
	cudaError_t error =
	    rt_block_allocate(stream->device, RT_KIND_DEVICE, size, &block);

	if (error)
		return error;

	struct rt_operation operation = {.type = cudaGraphNodeTypeMemAlloc,
	    .allocation = {block->address, stream->device,
		stream->device->context.legacy->id}};
	error = rt_operation_submit(stream, &operation);
	if (error)
		rt_block_release(block);
	else
		*pointer = block->address;
	return error;
}

cudaError_t
cudaMallocAsync(void **pointer, size_t size, cudaStream_t handle)
{
	RT_API_CALL;
	struct rt_stream *stream;
	cudaError_t error =
	    pointer ? rt_stream_find(handle, &stream) : rt_null_argument();

	if (error)
		return rt_result(error);
	if (stream->capture && size > 0)
		return rt_result(allocate_in_graph(pointer, size, stream));

	struct rt_device *device = stream->device;
	struct rt_block *block =
	    rt_is_checked() ? NULL : rt_stream_reclaim(stream, size);
	if (block) {
		*pointer = block->address;
		return cudaSuccess;
	}
	if (device->context.memory.deferred_bytes > DEFERRED_LIMIT &&
	    device->context.gates == 0)
		error = rt_streams_wait(device);
	if (!error && size > 0)
		error = rt_block_allocate_patiently(device, RT_KIND_DEVICE,
		    size, &block);
	if (!error)
		*pointer = block ? block->address : NULL;
	return rt_result(error);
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
	error = rt_find_freeable(pointer, false, &block);
	if (error)
		return rt_result(error);
	if (stream->capture) {
		if (block->references == 1)
			return rt_result(rt_invalid(
			    "a graph can free only what a graph allocated"));
		error = rt_operation_submit(stream,
		    &(struct rt_operation){.type = cudaGraphNodeTypeMemFree});
		if (!error && !block->freed) {
			block->freed = true;
			rt_block_release(block);
		}
		return rt_result(error);
	}
	if (block->device != stream->device || block->references > 1 ||
	    block->freed) {
		error = rt_stream_synchronize(stream);
		return rt_result(error ? error : cudaFree(pointer));
	}
	error = rt_stream_begin(stream);
	return rt_result(error ? error : rt_stream_defer(stream, block, NULL));
}

/* A device's one pool is named by the device's own address. */
cudaError_t
cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int ordinal)
{
	RT_API_CALL;
	struct rt_device *device;
	cudaError_t error =
	    pool ? rt_device_at(ordinal, &device) : rt_null_argument();

	if (!error)
		*pool = (cudaMemPool_t)device;
	return rt_result(error);
}

cudaError_t
cudaDeviceGetMemPool(cudaMemPool_t *pool, int device)
{
	return cudaDeviceGetDefaultMemPool(pool, device);
}

static cudaError_t
find_pool(cudaMemPool_t pool, struct rt_device **device)
{
	int count;
	cudaError_t error = rt_device_count(&count);

	for (int i = 0; !error && i < count; i++) {
		error = rt_device_at(i, device);
		if (!error && (cudaMemPool_t)*device == pool)
			return rt_device_use(*device);
	}
	return error ? error : rt_invalid("not a memory pool");
}

cudaError_t
cudaMallocFromPoolAsync(void **pointer, size_t size, cudaMemPool_t pool,
    cudaStream_t handle)
{
	RT_API_CALL;
	struct rt_device *device;
	struct rt_stream *stream;
	cudaError_t error = find_pool(pool, &device);

	if (!error)
		error = rt_stream_find(handle, &stream);
	if (!error && stream->device != device)
		error = rt_fail(cudaErrorNotSupported,
		    "the pool is another device's");
	return rt_result(
	    error ? error : cudaMallocAsync(pointer, size, handle));
}

/* The settings only permit reuse and release, so they are just remembered. */
static cudaError_t
find_setting(cudaMemPool_t pool, enum cudaMemPoolAttr attribute,
    const void *value, uint64_t **setting)
{
	struct rt_device *device;

	if (!value || attribute < cudaMemPoolReuseFollowEventDependencies ||
	    attribute > cudaMemPoolAttrReleaseThreshold)
		return rt_invalid("bad attribute, or null value");

	cudaError_t error = find_pool(pool, &device);
	if (!error)
		*setting = &device->pool_settings[attribute];
	return error;
}

cudaError_t
cudaMemPoolSetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute,
    void *value)
{
	RT_API_CALL;
	uint64_t *setting;
	cudaError_t error = find_setting(pool, attribute, value, &setting);

	if (!error && attribute == cudaMemPoolAttrReleaseThreshold)
		memcpy(setting, value, sizeof *setting);
	else if (!error)
		*setting =
		    !*(int *)value; /* inverted, as these start as true */
	return rt_result(error);
}

cudaError_t
cudaMemPoolGetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute,
    void *value)
{
	RT_API_CALL;
	uint64_t *setting;
	cudaError_t error = find_setting(pool, attribute, value, &setting);

	if (!error && attribute == cudaMemPoolAttrReleaseThreshold)
		memcpy(value, setting, sizeof *setting);
	else if (!error)
		*(int *)value = !*setting;
	return rt_result(error);
}

cudaError_t
cudaMemPoolTrimTo(cudaMemPool_t pool, size_t keep)
{
	RT_API_CALL;
	struct rt_device *device;
	cudaError_t error = find_pool(pool, &device);

	if (!error &&
	    device->context.memory.pools[RT_POOL_DEVICE].slab_bytes > keep)
		rt_pool_trim(device);
	return rt_result(error);
}

/* A pool is open to its own device and closed to the rest, for good. */
cudaError_t
cudaMemPoolSetAccess(cudaMemPool_t pool,
    const struct cudaMemAccessDesc *accesses, size_t count)
{
	RT_API_CALL;
	struct rt_device *device;
	cudaError_t error =
	    accesses ? find_pool(pool, &device) : rt_null_argument();

	for (size_t i = 0; i < count && !error; i++) {
		bool own =
		    accesses[i].location.type == cudaMemLocationTypeDevice &&
		    accesses[i].location.id == device->ordinal;

		if (accesses[i].flags !=
		    (own ? cudaMemAccessFlagsProtReadWrite
			 : cudaMemAccessFlagsProtNone))
			error = rt_fail(cudaErrorInvalidDevice,
			    "devices are not peers");
	}
	return rt_result(error);
}
