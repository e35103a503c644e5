/*
 * The memory in which kernels under check leave stamps of their accesses, as
 * image/probe.h lays it out.  Each allocation has address space for the most
 * that it could need, and only the pages that get stamps take memory.
 *
 * Stamps are not cleared between launches.  Each launch's blocks get new numbers
 * instead, by which old stamps are known.
 */
#include "config.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "runtime/observe/observe.h"

/* Each grid.sync() gives the blocks new numbers, up to this many in all. */
#define COOPERATIVE_NUMBERS (1 << 16)
/* Below this, large pages would be mostly waste. */
#define LARGE_ALLOCATION (1 << 20)

static size_t
room_for(size_t size)
{
	return PROBE_STAMP_ROOM * size + 2 * (size_t)PROBE_STAMP_MARGIN;
}

char *
rt_stamps_create(size_t size)
{
	char *stamps = mmap(NULL, room_for(size), PROT_READ | PROT_WRITE,
	    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

	if (stamps == MAP_FAILED)
		return NULL;
	if (size >= LARGE_ALLOCATION)
		(void)madvise(stamps, room_for(size), MADV_HUGEPAGE);
	return stamps;
}

void
rt_stamps_destroy(char *stamps, size_t size)
{
	if (stamps)
		munmap(stamps, room_for(size));
}

uint64_t
rt_stamps_of(const struct rt_allocation *allocation, uint64_t start)
{
	if (!allocation || !allocation->stamps)
		return 0;
	return (uintptr_t)allocation->stamps + PROBE_STAMP_MARGIN +
	    PROBE_STAMP_ROOM * (start - (uintptr_t)allocation->block->address);
}

static void
clear_stamps(const struct rt_map *map)
{
	for (size_t i = 0; i < map->count; i++) {
		const struct rt_allocation *allocation = map->places[i].stamps
		    ? rt_allocation_at((void *)map->places[i].range.start)
		    : NULL;

		if (allocation)
			(void)madvise(allocation->stamps,
			    room_for(allocation->block->size), MADV_DONTNEED);
	}
}

static void
take_numbers(struct probe_order *order, const struct rt_map *map,
    uint64_t count)
{
	/* A stamp of 0 is none. */
	static uint32_t next = 1;

	if (count >= PROBE_BLOCK_NUMBERS - 1)
		return;
	if (next + count >= PROBE_BLOCK_NUMBERS) {
		clear_stamps(map);
		next = 1;
	}
	order->first_number = next;
	order->numbers = count;
	next += count;
}

struct probe_order *
rt_order_create(const struct rt_map *map, const struct launch_header *header,
    bool cooperative)
{
	const uint32_t *grid = header->grid;
	uint64_t blocks = (uint64_t)grid[0] * grid[1] * grid[2];
	struct probe_order *order = calloc(1, sizeof *order);
	struct probe_history *histories =
	    calloc(map->count + 1, sizeof *histories);

	if (order && histories) {
		take_numbers(order, map,
		    cooperative ? rt_max(blocks, COOPERATIVE_NUMBERS) : blocks);
		order->signals =
		    (uintptr_t)calloc(rt_min(blocks, order->numbers) + 1, 4);
	}
	if (!order || !order->signals) {
		free(histories);
		free(order);
		return NULL;
	}
	order->histories = (uintptr_t)histories;
	order->width = grid[0];
	order->height = grid[1];
	order->blocks = rt_min(blocks, UINT32_MAX);
	for (size_t i = 0; i < map->count; i++)
		histories[i] =
		    (struct probe_history){.stamps = map->places[i].stamps,
			.hosted = map->places[i].kind != RT_KIND_DEVICE};
	return order;
}

void
rt_order_destroy(struct probe_order *order)
{
	if (!order)
		return;
	free((void *)order->histories);
	free((void *)order->signals);
	free(order);
}
