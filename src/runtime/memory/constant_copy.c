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

#include "runtime/memory/memory.h"

void
rt_constant_copy_write(struct rt_block *block, size_t offset, const void *bytes,
    size_t size)
{
	if (!block || offset >= block->constant_copy_size)
		return;
	if (bytes) {
		memcpy(block->constant_copy + offset, bytes,
		    rt_min(size, block->constant_copy_size - offset));
		return;
	}
	free(block->constant_copy);
	block->constant_copy = NULL;
	block->constant_copy_size = 0;
}

void
rt_constant_copy_write_at(const void *address, const void *bytes, size_t size)
{
	struct rt_block *block = rt_block_find(address, 1);

	if (block)
		rt_constant_copy_write(block,
		    (const char *)address - block->address, bytes, size);
}
