/* Slabs: a context's allocations from the driver. */
#include "config.h"

#include <stdlib.h>
#include <unistd.h>

#include "runtime/memory/memory.h"

static uint64_t generation;

/* The process is about to die, so this takes liberties. */
static bool
explain_fault(const struct rt_fault *fault)
{
	if (fault->info->si_code == SEGV_ACCERR && fault->unhandled &&
	    rt_slab_contains(fault->info->si_addr) && rt_fault_is_first()) {
		if (ftrylockfile(stdout) == 0)
			fflush(stdout);
		rt_warn(
		    "the host touched device memory at %p; copy it with cudaMemcpy",
		    fault->info->si_addr);
		rt_warn(
		    "to find the line, run the program under `heddle check`");
	}
	return false;
}

struct rt_slab *
rt_slab_create(struct rt_device *device, enum rt_pool_id pool,
    enum rt_storage_id storage, size_t size)
{
	struct rt_memory *memory = &device->context.memory;
	struct rt_slab *slab = calloc(1, sizeof *slab);

	if (!slab)
		return NULL;
	slab->device = device;
	slab->pool = pool;
	/* PoCL before 7 gives a quarter of memory at most. */
	slab->storage = device->native && size > device->max_allocation
	    ? &rt_storages[RT_STORAGE_NATIVE]
	    : &rt_storages[storage];
	slab->size = size;
	if (!slab->storage->acquire(slab)) {
		slab->storage->release(slab);
		free(slab);
		return NULL;
	}
	if (device->strict &&
	    device->storage[RT_POOL_MANAGED] == RT_STORAGE_NATIVE)
		rt_fault_signals_keep(explain_fault);
	LIST_INSERT_HEAD(&memory->slabs, slab, link);
	memory->slab_count++;
	memory->arena_count += slab->storage->is_arena;
	memory->pools[pool].slab_bytes += size;
	memory->generation = ++generation;
	return slab;
}

void
rt_slab_destroy(struct rt_slab *slab)
{
	struct rt_memory *memory = &slab->device->context.memory;

	LIST_REMOVE(slab, link);
	memory->slab_count--;
	memory->arena_count -= slab->storage->is_arena;
	memory->pools[slab->pool].slab_bytes -= slab->size;
	memory->generation = ++generation;
	slab->storage->release(slab);
	free(slab);
}

bool
rt_slab_contains(const void *address)
{
	int count;

	(void)rt_device_count(&count); /* 0 on failure */
	for (int i = 0; i < count; i++) {
		struct rt_device *device;
		struct rt_slab *slab;

		if (rt_device_at(i, &device))
			break;
		LIST_FOREACH(slab, &device->context.memory.slabs, link)
			if ((uintptr_t)address - (uintptr_t)slab->base <
			    slab->size)
				return true;
	}
	return false;
}
