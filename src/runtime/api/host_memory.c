/* Pinned and registered host memory.  Kernels can use all of it. */
#include "config.h"

#include <stdlib.h>

#include "runtime/graph/graph.h"
#include "runtime/stream/stream.h"

#define WORTH_PINNING ((size_t)64 << 10)

cudaError_t
cudaHostAlloc(void **pointer, size_t size, unsigned flags)
{
	RT_API_CALL;
	if (flags &
	    ~(cudaHostAllocPortable | cudaHostAllocMapped |
		cudaHostAllocWriteCombined))
		return rt_invalid("bad flags for pinned memory");
	return rt_allocate(pointer, size, RT_KIND_PINNED, flags);
}

cudaError_t
cudaMallocHost(void **pointer, size_t size)
{
	RT_API_CALL;
	return cudaHostAlloc(pointer, size, cudaHostAllocDefault);
}

cudaError_t
cudaFreeHost(void *pointer)
{
	RT_API_CALL;
	return rt_free(pointer, true);
}

void
rt_registered_destroy(struct rt_block *block)
{
	LIST_REMOVE(block, link);
	rt_block_unindex(block);
	rt_mirror_destroy(block->mirror);
	rt_block_release(block->alias);
	if (block->pin)
		rt_unpin(block->device, block->address, block->pin);
	free(block);
}

static cudaError_t
create_alias(struct rt_block *block)
{
	struct rt_block *alias;
	cudaError_t error = rt_block_allocate_internal(block->device,
	    RT_KIND_DEVICE, block->size, 0, &alias);

	if (error)
		return error;
	/* A range that no buffer can hold cannot be mirrored. */
	if (alias->slab->buffer)
		block->mirror = rt_mirror_create(block->device, block->address,
		    block->size, alias->slab->buffer,
		    alias->address - alias->slab->base);
	if (!block->mirror) {
		rt_block_release(alias);
		return rt_no_memory();
	}
	rt_mirror_extend(block->mirror, block->size);
	alias->alias_of = block;
	block->alias = alias;
	return cudaSuccess;
}

/*
 * Only a CPU reaches registered memory where it is.  Any other device gets a
 * mirror of it at another address, though not until that address is wanted:
 * most memory is registered just to be copied, and a mirror slows every launch.
 */
cudaError_t
rt_block_device_address(struct rt_block *block, const void *address,
    void **result)
{
	cudaError_t error = cudaSuccess;

	if (block->kind == RT_KIND_REGISTERED && !block->device->host_shared &&
	    !block->alias)
		error = create_alias(block);
	if (!error)
		*result = (block->alias ? block->alias : block)->address +
		    ((const char *)address - block->address);
	return error;
}

cudaError_t
cudaHostRegister(void *pointer, size_t size, unsigned flags)
{
	RT_API_CALL;
	struct rt_device *device;
	cudaError_t error = rt_device_current(&device);

	if (error)
		return error;
	if (!pointer || size == 0 || size > PTRDIFF_MAX || flags > 0xf)
		return rt_invalid("bad range or flags");

	struct rt_block *block = rt_block_find(pointer, size);
	if (block || rt_slab_contains(pointer))
		return rt_fail(block && block->kind == RT_KIND_REGISTERED
			? cudaErrorHostMemoryAlreadyRegistered
			: cudaErrorInvalidValue,
		    "the runtime already knows this memory");
	block = malloc(sizeof *block);
	if (!block)
		return rt_no_memory();
	*block = (struct rt_block){.address = pointer,
	    .size = size,
	    .room = size,
	    .kind = RT_KIND_REGISTERED,
	    .flags = flags,
	    .device = device};
	LIST_INSERT_HEAD(&device->context.memory.registered, block, link);
	if (!rt_block_index(block)) {
		rt_registered_destroy(block);
		return rt_no_memory();
	}
	/* Pinning only makes copies faster, so it may fail. */
	if (device->storage[RT_POOL_HOST] == RT_STORAGE_PINNED &&
	    size >= WORTH_PINNING)
		(void)rt_pin(device, &pointer, size, &block->pin);
	return cudaSuccess;
}

static cudaError_t
find_registered(const void *pointer, struct rt_block **block)
{
	*block = rt_block_find(pointer, 1);
	if (!*block)
		return rt_fail(cudaErrorHostMemoryNotRegistered,
		    "%p is not registered", pointer);
	if ((*block)->kind != RT_KIND_REGISTERED ||
	    (*block)->address != pointer)
		return rt_invalid("%p does not start a registered range",
		    pointer);
	return cudaSuccess;
}

cudaError_t
cudaHostUnregister(void *pointer)
{
	RT_API_CALL;
	struct rt_device *device;
	struct rt_block *block;
	cudaError_t error = rt_device_current(&device);

	if (!error)
		error = find_registered(pointer, &block);
	if (!error)
		error = rt_streams_wait(block->device);
	if (!error) /* again, since other threads ran meanwhile */
		error = find_registered(pointer, &block);
	if (!error)
		rt_registered_destroy(block);
	return error;
}

static cudaError_t
find_host_block(const void *pointer, struct rt_block **block)
{
	struct rt_device *device;
	cudaError_t error = rt_device_current(&device);

	if (error)
		return error;
	*block = rt_block_find(pointer, 1);
	return *block && (*block)->kind != RT_KIND_DEVICE
	    ? cudaSuccess
	    : rt_invalid("%p is not pinned or registered", pointer);
}

cudaError_t
cudaHostGetDevicePointer(void **device, void *host, unsigned flags)
{
	RT_API_CALL;
	struct rt_block *block;
	cudaError_t error = device && !flags
	    ? find_host_block(host, &block)
	    : rt_invalid("null result, or flags that are not 0");

	return error ? error : rt_block_device_address(block, host, device);
}

cudaError_t
cudaHostGetFlags(unsigned *flags, void *host)
{
	RT_API_CALL;
	struct rt_block *block;
	cudaError_t error =
	    flags ? find_host_block(host, &block) : rt_null_argument();

	if (!error)
		*flags = block->flags | cudaHostAllocMapped;
	return error;
}
