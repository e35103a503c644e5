/*
 * The host's copy of a module's __constant__ variables.
 *
 * NVIDIA's OpenCL reads only a kernel's arguments through the constant cache,
 * so a launch passes the variables by value while the host knows them.  It
 * stops knowing, for good, at any write whose bytes it has not seen.
 */
#include "config.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/kernel/kernel.h"

/* Without memory for a shadow, kernels read the variables where they are. */
void
rt_shadow_create(const struct rt_module *module, struct rt_device *device)
{
	struct rt_block *block = module->data[device->ordinal];
	size_t size = 0;

	for (uint32_t i = 0; i < module->image->kernel_count; i++) {
		const struct image_kernel *kernel = &module->image->kernels[i];

		size = rt_max(size,
		    (size_t)kernel->constant_start + kernel->constant_size);
	}
	if (!block || !size || !(device->quirks & RT_QUIRK_CONSTANT_ARGUMENTS))
		return;
	size += rt_segment_address(module, device, IMAGE_SEGMENT_DEVICE) -
	    block->address;
	block->shadow = calloc(1, size);
	block->shadow_size = block->shadow ? size : 0;
}

void
rt_shadow_write(struct rt_block *block, size_t offset, const void *bytes,
    size_t size)
{
	if (!block || offset >= block->shadow_size)
		return;
	if (bytes) {
		memcpy(block->shadow + offset, bytes,
		    rt_min(size, block->shadow_size - offset));
		return;
	}
	free(block->shadow);
	block->shadow = NULL;
	block->shadow_size = 0;
}

void
rt_shadow_write_at(const void *address, const void *bytes, size_t size)
{
	struct rt_block *block = rt_block_find(address, 1);

	if (block)
		rt_shadow_write(block, (const char *)address - block->address,
		    bytes, size);
}

/* Behind a host function, a kernel may be meant to see a later copy. */
const void *
rt_shadow_of(const struct rt_kernel *kernel, const struct rt_device *device)
{
	const struct rt_block *block = kernel->module->data[device->ordinal];

	if (!kernel->info->constant_size || !block || !block->shadow ||
	    device->context.gates)
		return NULL;
	return block->shadow + kernel->info->constant_start +
	    (rt_segment_address(kernel->module, device, IMAGE_SEGMENT_DEVICE) -
		block->address);
}
