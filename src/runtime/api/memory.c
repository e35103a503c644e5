/* Allocating and freeing device and managed memory. */
#include "config.h"

#include "runtime/api/api.h"

#define PITCH_UNIT 512

cudaError_t
rt_allocate(void **pointer, size_t size, enum rt_kind kind, unsigned flags)
{
	struct rt_device *device;
	struct rt_block *block;
	cudaError_t error =
	    pointer ? rt_device_current(&device) : rt_null_argument();

	if (!error)
		error = rt_capture_forbid_unsafe(rt_caller.capture_mode);
	if (error)
		return error;
	*pointer = NULL;
	if (size == 0)
		return cudaSuccess;
	if (kind != RT_KIND_DEVICE)
		rt_modules_weigh_migration(device);
	error = rt_block_allocate_patiently(device, kind, size, &block);
	if (error)
		return error;
	block->flags = flags;
	block->owner = rt_caller.context;
	*pointer = block->address;
	return cudaSuccess;
}

cudaError_t
rt_find_freeable(const void *pointer, bool pinned, struct rt_block **result)
{
	struct rt_block *block = rt_block_find(pointer, 1);
	bool refused = !block || block->address != pointer || block->internal ||
	    block->kind == RT_KIND_REGISTERED ||
	    (block->kind == RT_KIND_PINNED) != pinned;

	if (rt_observer)
		rt_observer->freeing(pointer, refused ? NULL : block);
	if (refused)
		return rt_invalid(
		    "%p is not an allocation that this call frees", pointer);
	*result = block;
	return cudaSuccess;
}

cudaError_t
rt_free(void *pointer, bool pinned)
{
	struct rt_device *device;
	struct rt_block *block;
	cudaError_t error = rt_device_current(&device);

	if (error || !pointer || (!pinned && rt_external_memory_unmap(pointer)))
		return error;
	error = rt_find_freeable(pointer, pinned, &block);
	if (!error)
		error = rt_capture_forbid_unsafe(rt_caller.capture_mode);
	/* Work on this device may be copying another device's memory. */
	if (!error && block->device != device) {
		error = rt_streams_wait(device);
		if (!error)
			error = rt_find_freeable(pointer, pinned, &block);
	}
	if (!error)
		error = rt_streams_wait(block->device);
	if (!error) /* again, since other threads ran meanwhile */
		error = rt_find_freeable(pointer, pinned, &block);
	if (!error && !block->freed) {
		block->freed = true;
		rt_account_credit(block);
		rt_block_release(block);
	}
	return error;
}

cudaError_t
cudaMalloc(void **pointer, size_t size)
{
	RT_API_CALL;
	return rt_result(rt_allocate(pointer, size, RT_KIND_DEVICE, 0));
}

cudaError_t
cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height)
{
	RT_API_CALL;
	size_t size, rounded = rt_round_up(width, PITCH_UNIT);

	if (!pitch)
		return rt_result(rt_null_argument());
	if (rounded < width || __builtin_mul_overflow(rounded, height, &size))
		size = SIZE_MAX;

	cudaError_t error = cudaMalloc(pointer, size);
	if (!error)
		*pitch = rounded;
	return rt_result(error);
}

cudaError_t
cudaMalloc3D(struct cudaPitchedPtr *pointer, struct cudaExtent extent)
{
	RT_API_CALL;
	struct cudaPitchedPtr result = {.xsize = extent.width,
	    .ysize = extent.height};
	size_t rows;

	if (!pointer)
		return rt_result(rt_null_argument());
	if (__builtin_mul_overflow(extent.height, extent.depth, &rows))
		rows = SIZE_MAX;

	cudaError_t error =
	    cudaMallocPitch(&result.ptr, &result.pitch, extent.width, rows);
	if (!error)
		*pointer = result;
	return rt_result(error);
}

cudaError_t
cudaMallocManaged(void **pointer, size_t size, unsigned flags)
{
	RT_API_CALL;
	if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost)
		return rt_result(rt_invalid("bad flags for managed memory"));
	return rt_result(rt_allocate(pointer, size, RT_KIND_MANAGED, flags));
}

cudaError_t
cudaFree(void *pointer)
{
	RT_API_CALL;
	return rt_result(rt_free(pointer, false));
}

cudaError_t
cudaMemGetInfo(size_t *available, size_t *total)
{
	RT_API_CALL;
	struct rt_device *device;
	cudaError_t error = rt_device_current(&device);

	if (!error && available)
		*available = rt_pool_available(device, RT_POOL_DEVICE);
	if (!error && total)
		*total = device->memory_size;
	return rt_result(error);
}

cudaError_t
cudaPointerGetAttributes(struct cudaPointerAttributes *attributes,
    const void *pointer)
{
	RT_API_CALL;
	struct rt_device *device;
	cudaError_t error =
	    attributes ? rt_device_current(&device) : rt_null_argument();

	if (error)
		return rt_result(error);

	struct rt_block *block = rt_block_find(pointer, 1);
	*attributes =
	    (struct cudaPointerAttributes){.type = cudaMemoryTypeUnregistered,
		.device = cudaInvalidDeviceId,
		.hostPointer = (void *)pointer};
	if (!block)
		return cudaSuccess;
	attributes->device = block->device->ordinal;
	attributes->type = block->kind == RT_KIND_MANAGED
	    ? cudaMemoryTypeManaged
	    : cudaMemoryTypeHost;
	if (block->alias_of) {
		attributes->hostPointer = block->alias_of->address +
		    ((const char *)pointer - block->address);
	} else if (block->kind == RT_KIND_DEVICE) {
		attributes->type = cudaMemoryTypeDevice;
		attributes->hostPointer = NULL;
	}
	return rt_result(rt_block_device_address(block, pointer,
	    &attributes->devicePointer));
}
