/*
 * Cutting slabs into allocations, and finding the allocation at an address.
 *
 * Free blocks wait in bins, four to each power of two, and merge with their
 * neighbours.  Each slab starts and ends with some bytes in no block.
 */
#include "config.h"

#include <search.h>
#include <stdlib.h>
#include <unistd.h>

#include "runtime/memory/memory.h"

#define SLAB_UNIT ((size_t)2 << 20)
#define SLAB_OVERHEAD (2 * (LEAD + LAUNCH_SLACK) + RT_ALIGNMENT)
/* Empty slabs are kept for reuse: an eighth of memory, within these bounds. */
#define IDLE_FLOOR ((size_t)64 << 20)
#define IDLE_LIMIT ((size_t)1 << 30)
/* How many blocks to try in the bin that holds both smaller and larger ones. */
#define FIT_ATTEMPTS 8
/*
 * Unused at each end of a slab.  Stencils often load a row too many and discard
 * it, which a GPU's large pages forgive.  Under check, it also covers the pages
 * that are not whole.
 */
#define LEAD ((size_t)256 << 10)

static void *index_root;

static int
compare(const void *left, const void *right)
{
	const struct rt_block *a = left, *b = right;
	uintptr_t first = (uintptr_t)a->address, second = (uintptr_t)b->address;

	if (first < second)
		return second - first < a->size ? 0 : -1;
	return first - second < b->size ? 0 : 1;
}

struct rt_block *
rt_block_find(const void *address, size_t size)
{
	struct rt_block key;

	key.address = (char *)address;
	key.size = size;
	struct rt_block **found = tfind(&key, &index_root, compare);
	return found ? *found : NULL;
}

void *
rt_block_on_host(const struct rt_block *block)
{
	const struct rt_slab *slab = block->slab;

	if (slab->backing)
		return slab->backing + (block->address - slab->base);
	return block->device->host_shared || slab->storage->is_native
	    ? block->address
	    : NULL;
}

bool
rt_block_index(struct rt_block *block)
{
	block->indexed = tsearch(block, &index_root, compare) != NULL;
	return block->indexed;
}

void
rt_block_unindex(struct rt_block *block)
{
	if (block->indexed)
		tdelete(block, &index_root, compare);
	block->indexed = false;
}

static unsigned
magnitude(size_t size)
{
	return 63 - __builtin_clzll(size);
}

static unsigned
bin_of(size_t room)
{
	return 4 * magnitude(room) + (room >> (magnitude(room) - 2) & 3);
}

static struct rt_pool *
pool_of(const struct rt_slab *slab)
{
	return &slab->device->context.memory.pools[slab->pool];
}

static bool
fills_slab(const struct rt_block *block)
{
	return !block->lower && !block->higher;
}

/* One allocation has it to itself, so that all others get the pool's storage. */
static bool
is_outsize(const struct rt_slab *slab)
{
	return slab->storage != rt_storage_of(slab->device, slab->pool);
}

static void
put_in_bin(struct rt_block *block)
{
	struct rt_pool *pool = pool_of(block->slab);

	LIST_INSERT_HEAD(&pool->bins[bin_of(block->room)], block, link);
	if (fills_slab(block))
		pool->idle_bytes += block->slab->size;
}

static void
take_from_bin(struct rt_block *block)
{
	LIST_REMOVE(block, link);
	if (fills_slab(block))
		pool_of(block->slab)->idle_bytes -= block->slab->size;
}

static struct rt_block *
find_free(const struct rt_pool *pool, size_t room)
{
	for (unsigned bin = bin_of(room); bin < RT_BIN_COUNT; bin++) {
		struct rt_block *block = LIST_FIRST(&pool->bins[bin]);

		for (int i = 0; block && i < FIT_ATTEMPTS;
		    i++, block = LIST_NEXT(block, link))
			if (block->room >= room)
				return block;
	}
	return NULL;
}

static void
destroy_empty_slab(struct rt_slab *slab)
{
	take_from_bin(slab->first);
	free(slab->first);
	rt_slab_destroy(slab);
}

void
rt_pool_trim(struct rt_device *device)
{
	struct rt_slab *slab = LIST_FIRST(&device->context.memory.slabs);

	for (struct rt_slab *next; slab; slab = next) {
		next = LIST_NEXT(slab, link);
		if (slab->first->kind == RT_KIND_FREE &&
		    fills_slab(slab->first))
			destroy_empty_slab(slab);
	}
}

/*
 * Slabs grow with the pool, so that there are few.  Arenas are so few that they
 * must grow faster, and pinning is so slow that pinned slabs start small.
 */
static size_t
generous_size(const struct rt_device *device, enum rt_pool_id id, size_t least)
{
	size_t total = device->context.memory.pools[id].slab_bytes;
	size_t size = rt_min(rt_max(total / 4, 32 << 20), 1 << 30);

	if (rt_storage_of(device, RT_POOL_DEVICE)->is_arena)
		size = rt_max(2 * total,
		    rt_max(4 * rt_min(least, 1 << 30), 64 << 20));
	else if (rt_storage_of(device, id)->is_arena)
		size = rt_max(total, 64 << 20);
	else if (rt_storage_of(device, id)->is_pinned)
		size = rt_min(rt_max(total / 4, SLAB_UNIT), 64 << 20);
	size = rt_min(size,
	    rt_min(device->max_allocation, device->memory_size / 4));
	return rt_max(size / SLAB_UNIT * SLAB_UNIT, least);
}

/* A free block that fills a new slab. */
static struct rt_block *
grow(struct rt_device *device, enum rt_pool_id id, size_t room)
{
	size_t least = rt_round_up(room + SLAB_OVERHEAD, SLAB_UNIT);
	struct rt_block *block = calloc(1, sizeof *block);
	struct rt_slab *slab = block
	    ? rt_slab_create(device, id, device->storage[id],
		  generous_size(device, id, least))
	    : NULL;

	if (block && !slab) {
		rt_pool_trim(device);
		slab = rt_slab_create(device, id, device->storage[id], least);
	}
	/* What the device has no room for can still stay on the host. */
	if (block && !slab && device->storage[id] == RT_STORAGE_MIGRATING)
		slab = rt_slab_create(device, id, device->sedentary, least);
	if (!slab) {
		free(block);
		return NULL;
	}
	block->device = device;
	block->slab = slab;
	block->address = slab->base + LEAD + LAUNCH_SLACK +
	    -(uintptr_t)slab->base % RT_ALIGNMENT;
	block->room = slab->size - SLAB_OVERHEAD;
	slab->first = block;
	put_in_bin(block);
	return block;
}

/* Without memory to describe the rest, the block just keeps it. */
static void
split(struct rt_block *block, size_t room)
{
	struct rt_block *rest =
	    block->room > room ? calloc(1, sizeof *rest) : NULL;

	if (!rest)
		return;
	rest->device = block->device;
	rest->slab = block->slab;
	rest->address = block->address + room;
	rest->room = block->room - room;
	rest->lower = block;
	rest->higher = block->higher;
	if (rest->higher)
		rest->higher->lower = rest;
	block->higher = rest;
	block->room = room;
	put_in_bin(rest);
}

static void
absorb_higher(struct rt_block *block)
{
	struct rt_block *higher = block->higher;

	block->room += higher->room;
	block->higher = higher->higher;
	if (block->higher)
		block->higher->lower = block;
	free(higher);
}

static void
account(const struct rt_block *block, int change)
{
	struct rt_memory *memory = &block->device->context.memory;
	unsigned bit = magnitude(block->size);

	pool_of(block->slab)->used_bytes += change * block->room;
	memory->magnitudes[bit] += change;
	memory->magnitude_mask &= ~((uint64_t)1 << bit);
	memory->magnitude_mask |= (uint64_t)(memory->magnitudes[bit] > 0)
	    << bit;
}

static enum rt_pool_id
pool_for(enum rt_kind kind)
{
	if (kind == RT_KIND_MANAGED)
		return RT_POOL_MANAGED;
	return kind == RT_KIND_DEVICE ? RT_POOL_DEVICE : RT_POOL_PINNED;
}

/* An integrated GPU may call only a small part of the host's memory its own. */
size_t
rt_pool_available(const struct rt_device *device, enum rt_pool_id id)
{
	static size_t host_size;
	const struct rt_pool *pools = device->context.memory.pools;
	size_t size = device->memory_size, used = pools[id].used_bytes;

	if (id != RT_POOL_DEVICE) {
		if (!host_size)
			host_size = (size_t)sysconf(_SC_PHYS_PAGES) *
			    sysconf(_SC_PAGESIZE);
		size = device->cpu ? size : host_size;
		used = pools[RT_POOL_PINNED].used_bytes +
		    pools[RT_POOL_MANAGED].used_bytes;
	} else if (device->native) {
		/* The host gives out a page only when it is touched. */
		used -= device->context.memory.unmapped_bytes;
	}
	return size - rt_min(used, size);
}

bool
rt_memory_is_shared(const struct rt_memory *memory)
{
	return memory->pools[RT_POOL_PINNED].used_bytes ||
	    memory->pools[RT_POOL_MANAGED].used_bytes ||
	    !LIST_EMPTY(&memory->registered);
}

static cudaError_t
allocate(struct rt_device *device, enum rt_kind kind, size_t size, size_t limit,
    struct rt_block **result)
{
	enum rt_pool_id id = pool_for(kind);
	struct rt_pool *pool = &device->context.memory.pools[id];
	/* For HD_APART and HD_INPUTS, an end pointer must not lie in the next block. */
	size_t room = rt_round_up(size + 1, RT_ALIGNMENT);
	struct rt_block *block = NULL;

	if (rt_observer)
		room += rt_observer->margin(device, size, id != RT_POOL_DEVICE);
	if (size <= limit) {
		block = find_free(pool, room);
		block = block ? block : grow(device, id, room);
	}
	if (!block)
		return rt_fail(cudaErrorMemoryAllocation,
		    "no room for %zu bytes on %s", size, device->name);
	take_from_bin(block);
	if (!is_outsize(block->slab))
		split(block, room);
	block->size = rt_max(size, 1);
	block->kind = kind;
	block->references = 1;
	account(block, 1);
	if (!rt_block_index(block)) {
		rt_block_release(block);
		return rt_no_memory();
	}
	if (block->slab->mirror)
		rt_mirror_extend(block->slab->mirror,
		    block->address + room - block->slab->base);
	if (block->slab->migration)
		rt_migration_extend(block->slab->migration,
		    block->address + room - block->slab->base);
	if (device->strict)
		rt_block_fill_pattern(block);
	if (rt_observer)
		rt_observer->allocated(block);
	*result = block;
	return cudaSuccess;
}

cudaError_t
rt_block_allocate(struct rt_device *device, enum rt_kind kind, size_t size,
    struct rt_block **result)
{
	return allocate(device, kind, size,
	    rt_pool_available(device, pool_for(kind)), result);
}

/* A launch must work even when the program has taken all that was free. */
cudaError_t
rt_block_allocate_internal(struct rt_device *device, enum rt_kind kind,
    size_t size, size_t zeroed, struct rt_block **result)
{
	struct rt_block *block;
	cudaError_t error =
	    allocate(device, kind, size, device->memory_size, &block);

	if (error)
		return error;
	block->internal = true;
	error = rt_check(rt_block_clear(block, zeroed), "clearing memory");
	if (error)
		rt_block_release(block);
	else
		*result = block;
	return error;
}

void
rt_block_give_to_graphs(struct rt_block *block)
{
	struct rt_memory *memory = &block->device->context.memory;

	block->of_graphs = true;
	memory->graph_bytes += block->size;
	memory->graph_peak = rt_max(memory->graph_peak, memory->graph_bytes);
}

void
rt_block_release(struct rt_block *block)
{
	if (!block || --block->references > 0)
		return;
	if (block->of_graphs)
		block->device->context.memory.graph_bytes -= block->size;
	block->of_graphs = false;
	if (rt_observer && rt_observer->keeps(block))
		return;

	struct rt_slab *slab = block->slab;
	rt_block_unindex(block);
	account(block, -1);
	free(block->advice);
	*block = (struct rt_block){
	    .address = block->address,
	    .room = block->room,
	    .device = block->device,
	    .slab = slab,
	    .lower = block->lower,
	    .higher = block->higher,
	};
	if (block->higher && block->higher->kind == RT_KIND_FREE) {
		take_from_bin(block->higher);
		absorb_higher(block);
	}
	if (block->lower && block->lower->kind == RT_KIND_FREE) {
		block = block->lower;
		take_from_bin(block);
		absorb_higher(block);
	}
	put_in_bin(block);
	if (fills_slab(block) &&
	    (is_outsize(slab) ||
		pool_of(slab)->idle_bytes >
		    rt_min(IDLE_LIMIT,
			rt_max(IDLE_FLOOR, slab->device->memory_size / 8))))
		destroy_empty_slab(slab);
}

void
rt_memory_discard(struct rt_device *device)
{
	struct rt_memory *memory = &device->context.memory;
	struct rt_block *block = LIST_FIRST(&memory->registered), *next;

	rt_reservations_discard(device);
	for (; block; block = next) {
		next = LIST_NEXT(block, link);
		rt_registered_destroy(block);
	}
	for (struct rt_slab *slab = LIST_FIRST(&memory->slabs), *after; slab;
	    slab = after) {
		after = LIST_NEXT(slab, link);
		for (block = slab->first; block; block = next) {
			next = block->higher;
			rt_block_unindex(block);
			free(block->advice);
			free(block);
		}
		rt_slab_destroy(slab);
	}
	if (memory->locator)
		(void)rt_cl.ReleaseKernel(memory->locator);
}
