/* Memory of the program's own that it has registered, so that kernels can use it. */
#include "config.h"

#include <stdlib.h>

#include "runtime/memory/memory.h"

#define WORTH_PINNING ((size_t)64 << 10)

cudaError_t
rt_registered_create(struct rt_device *device, void *pointer, size_t size,
    unsigned flags)
{
	struct rt_block *block = malloc(sizeof *block);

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
	if (rt_storage_of(device, RT_POOL_PINNED)->is_pinned &&
	    size >= WORTH_PINNING)
		(void)rt_pin(device, &pointer, size, &block->pin);
	return cudaSuccess;
}

void
rt_registered_destroy(struct rt_block *block)
{
	LIST_REMOVE(block, link);
	rt_block_unindex(block);
	block->device->context.memory.alias_count -= block->alias != NULL;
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
		block->mirror =
		    rt_mirror_create(block->device, block->address, block->size,
			alias->slab, alias->address - alias->slab->base);
	if (!block->mirror) {
		rt_block_release(alias);
		return rt_no_memory();
	}
	rt_mirror_extend(block->mirror, block->size);
	alias->alias_of = block;
	block->alias = alias;
	block->device->context.memory.alias_count++;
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
	    !block->device->strict && !block->alias)
		error = create_alias(block);
	if (!error)
		*result = (block->alias ? block->alias : block)->address +
		    ((const char *)address - block->address);
	return error;
}
