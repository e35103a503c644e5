/*
 * What the tools know of each allocation: who made it, who freed it, and which
 * of its bytes have been written.  Under check there is a gap after each, and
 * freed memory is not used again for a while, so that mistakes land nowhere.
 */
#include "config.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime/observe/observe.h"

#define MAX_MARGIN (64 << 10)
#define QUARANTINE_SIZE ((size_t)256 << 20)
#define QUARANTINE_COUNT 1024

TAILQ_HEAD(allocations, rt_allocation);

static struct allocations live = TAILQ_HEAD_INITIALIZER(live);
static struct allocations dead = TAILQ_HEAD_INITIALIZER(dead);
static struct rt_table by_block;
static size_t dead_size, dead_count;

static void
forget(struct rt_allocation *allocation)
{
	struct allocations *list = allocation->released ? &dead : &live;

	TAILQ_REMOVE(list, allocation, link);
	if (allocation->released) {
		dead_size -= allocation->block->room;
		dead_count--;
	}
	rt_table_remove(&by_block, allocation->block);
	rt_stamps_destroy(allocation->stamps, allocation->block->size);
	free(allocation->shadow);
	free(allocation);
}

static void
release_oldest(void)
{
	struct rt_block *block = TAILQ_FIRST(&dead)->block;

	forget(TAILQ_FIRST(&dead));
	rt_block_release(block);
}

size_t
rt_allocation_margin(struct rt_device *device, size_t size, bool hosted)
{
	const struct rt_pool *pools = device->context.memory.pools;
	size_t used = rt_max(pools[RT_POOL_DEVICE].used_bytes,
	    pools[RT_POOL_PINNED].used_bytes +
		pools[RT_POOL_MANAGED].used_bytes);

	if (rt_tool != RT_TOOL_CHECK || size > device->memory_size)
		return 0;
	while (dead_count && used + size + 2 * MAX_MARGIN > device->memory_size)
		release_oldest();
	/* host_access.c wants no two of these on one page. */
	if (hosted)
		size = rt_max(size, sysconf(_SC_PAGESIZE));
	return rt_round_up(rt_min(size + 1, MAX_MARGIN), RT_ALIGNMENT);
}

void
rt_allocation_made(struct rt_block *block)
{
	if (rt_tool == RT_TOOL_PROFILE)
		return;

	struct rt_allocation *allocation = calloc(1, sizeof *allocation);
	if (!allocation || !rt_table_put(&by_block, block, allocation)) {
		free(allocation);
		rt_journal_failure("the host is out of memory");
		return;
	}
	allocation->block = block;
	allocation->made = rt_stack_of_call();
	TAILQ_INSERT_TAIL(&live, allocation, link);
	if (rt_tool != RT_TOOL_CHECK)
		return;
	/* The host's writes are not seen, but they take the pattern away. */
	if (block->kind != RT_KIND_DEVICE)
		rt_block_fill_pattern(block);
	allocation->shadow = calloc(block->size, 1);
	allocation->stamps = rt_stamps_create(block->size);
	if (!allocation->shadow || !allocation->stamps)
		rt_journal_failure("the host is out of memory");
}

void
rt_allocation_is_segment(const struct rt_block *block,
    const struct image *image, uint32_t id, const char *base)
{
	struct rt_allocation *allocation = rt_table_get(&by_block, block);

	if (!allocation)
		return;
	allocation->image = image;
	allocation->segment = id;
	allocation->base = base;
}

struct rt_allocation *
rt_allocation_at(const void *address)
{
	const struct rt_block *block = rt_block_find(address, 1);

	return block ? rt_table_get(&by_block, block) : NULL;
}

bool
rt_allocation_was_freed(const void *address)
{
	const struct rt_allocation *allocation;

	TAILQ_FOREACH(allocation, &dead, link)
		if ((uintptr_t)address - (uintptr_t)allocation->block->address <
		    allocation->block->size)
			return true;
	return false;
}

void
rt_allocation_freeing(const void *pointer, const struct rt_block *block)
{
	struct rt_allocation *allocation =
	    block ? rt_table_get(&by_block, block) : NULL;

	if (allocation) {
		allocation->freed = rt_stack_of_call();
		allocation->doomed = block->references == 1 &&
		    strncmp(rt_thread.call, "cudaFreeAsync",
			strlen("cudaFreeAsync")) == 0;
	} else if (!block && rt_tool == RT_TOOL_CHECK) {
		rt_journal_host_finding(rt_allocation_was_freed(pointer)
			? "use-after-free"
			: "invalid-pointer",
		    "free", pointer, rt_stack_of_call());
		rt_journal_end();
	}
}

bool
rt_allocation_keep(struct rt_block *block)
{
	/* Their reports may name the variables of a module that is going. */
	rt_launches_collect();

	struct rt_allocation *allocation = rt_table_get(&by_block, block);
	if (!allocation)
		return false;
	if (rt_tool != RT_TOOL_CHECK || block->internal) {
		forget(allocation);
		return false;
	}
	while (dead_count && !rt_launches_pending() &&
	    (dead_size > QUARANTINE_SIZE || dead_count == QUARANTINE_COUNT))
		release_oldest();
	if (!rt_launches_pending()) {
		rt_stamps_destroy(allocation->stamps, block->size);
		free(allocation->shadow);
		allocation->stamps = NULL;
		allocation->shadow = NULL;
	}
	TAILQ_REMOVE(&live, allocation, link);
	TAILQ_INSERT_TAIL(&dead, allocation, link);
	allocation->released = true;
	dead_size += block->room;
	dead_count++;
	block->references = 1;
	rt_block_unindex(block);
	return true;
}

static struct rt_place
place_of(const struct rt_allocation *allocation)
{
	const struct rt_block *block = allocation->block;
	bool freed = allocation->released || allocation->doomed;

	return (struct rt_place){
	    .range = {(uintptr_t)block->address, block->size,
		block->internal ? 0 : (uintptr_t)allocation->shadow, freed},
	    .kind = block->kind,
	    /* The heap gives one thread's memory to another, with no race. */
	    .stamps = block->internal
		? 0
		: rt_stamps_of(allocation, (uintptr_t)block->address),
	    .made = allocation->made,
	    .freed = freed ? allocation->freed : NULL,
	};
}

void
rt_allocations_report_leaks(const struct rt_device *device)
{
	const struct rt_allocation *allocation;

	TAILQ_FOREACH(allocation, &live, link) {
		const struct rt_block *block = allocation->block;
		struct rt_place place = place_of(allocation);

		/* Python frees what it collects, and leaves the rest at exit. */
		if (rt_tool != RT_TOOL_CHECK || block->internal ||
		    block->freed || allocation->doomed ||
		    rt_stack_is_pythons(allocation->made) ||
		    (device && block->device != device))
			continue;
		rt_journal_begin("finding");
		rt_journal_text("kind", "leak");
		rt_journal_stack("stack", allocation->made);
		rt_journal_place(&place, place.range.start);
		rt_journal_end();
	}
}

void
rt_allocations_discard(const struct rt_device *device)
{
	rt_launches_collect();
	rt_timeline_collect();
	rt_allocations_report_leaks(device);
	for (int i = 0; i < 2; i++) {
		struct rt_allocation *allocation =
		    i ? TAILQ_FIRST(&dead) : TAILQ_FIRST(&live);

		for (struct rt_allocation *next; allocation;
		    allocation = next) {
			next = TAILQ_NEXT(allocation, link);
			if (allocation->block->device == device)
				forget(allocation);
		}
	}
}

void
rt_allocations_assume_written(void)
{
	struct rt_allocation *allocation;

	TAILQ_FOREACH(allocation, &live, link)
		if (allocation->shadow)
			memset(allocation->shadow, 1, allocation->block->size);
}

/* Notes how far from the start the host has written. */
static void
follow_host(struct rt_allocation *allocation)
{
	const uint64_t *words = (const uint64_t *)allocation->block->address;
	size_t size = allocation->block->size, start = allocation->written;
	size_t i = start / sizeof *words;

	while (i * sizeof *words < size && words[i] != PROBE_PATTERN)
		i++;
	if (i * sizeof *words > start)
		memset(allocation->shadow + start, 1,
		    rt_min(i * sizeof *words, size) - start);
}

/* A kernel runs faster on memory that needs no shadow. */
static void
drop_full_shadow(struct rt_allocation *allocation)
{
	size_t size = allocation->block->size;

	if (!allocation->shadow || rt_launches_pending())
		return;
	if (allocation->block->kind != RT_KIND_DEVICE)
		follow_host(allocation);

	unsigned char *gap = memchr(allocation->shadow + allocation->written, 0,
	    size - allocation->written);
	allocation->written = gap ? (size_t)(gap - allocation->shadow) : size;
	if (!gap) {
		free(allocation->shadow);
		allocation->shadow = NULL;
	}
}

void
rt_allocations_drop_shadows(void)
{
	struct rt_allocation *allocation;

	TAILQ_FOREACH(allocation, &live, link)
		drop_full_shadow(allocation);
}

/* With no places yet, only counts. */
static void
add_place(struct rt_map *map, struct rt_place place)
{
	if (map->places)
		map->places[map->count] = place;
	map->count++;
}

static void
add_allocation(struct rt_map *map, const struct rt_allocation *allocation)
{
	const struct image *image = allocation->image;

	if (!image)
		add_place(map, place_of(allocation));
	for (uint32_t i = 0; image && i < image->variable_count; i++) {
		const struct image_variable *variable = &image->variables[i];
		bool constant = variable->flags & IMAGE_VARIABLE_CONSTANT;
		uint64_t start = (uintptr_t)allocation->base + variable->offset;

		if (variable->segment == allocation->segment && variable->size)
			add_place(map,
			    (struct rt_place){.range = {start, variable->size,
						  0, false, 1 + constant},
				.stamps = constant
				    ? 0
				    : rt_stamps_of(allocation, start),
				.kind = allocation->block->kind,
				.name = variable->name});
	}
}

static void
add_places(struct rt_map *map)
{
	struct rt_allocation *allocation;
	const struct rt_block *block;

	TAILQ_FOREACH(allocation, &live, link)
		add_allocation(map, allocation);
	TAILQ_FOREACH(allocation, &dead, link)
		add_allocation(map, allocation);
	for (struct rt_device *const *at = rt_tool_devices(); *at; at++)
		LIST_FOREACH(block, &(*at)->context.memory.registered, link)
			add_place(map,
			    (struct rt_place){.kind = block->kind,
				.range = {(uintptr_t)block->address,
				    block->size}});
}

static int
compare_places(const void *left, const void *right)
{
	const struct rt_place *a = left, *b = right;

	return (a->range.start > b->range.start) -
	    (a->range.start < b->range.start);
}

bool
rt_map_take(struct rt_map *map)
{
	*map = (struct rt_map){0};
	add_places(map);
	map->places = calloc(map->count + 1, sizeof *map->places);
	map->count = 0;
	if (!map->places)
		return false;
	add_places(map);
	qsort(map->places, map->count, sizeof *map->places, compare_places);
	return true;
}

const struct rt_place *
rt_map_find(const struct rt_map *map, uint64_t address, bool near)
{
	const struct rt_place *best = NULL;
	uint64_t least =
	    near && rt_slab_contains((void *)address) ? UINT64_MAX : 1;

	for (size_t i = 0; i < map->count; i++) {
		const struct probe_range *range = &map->places[i].range;
		uint64_t distance = address < range->start
		    ? range->start - address
		    : rt_max(address - range->start + 1, range->size) -
			range->size;

		if (distance < least) {
			least = distance;
			best = &map->places[i];
		}
	}
	return best;
}

void
rt_journal_place(const struct rt_place *place, uint64_t address)
{
	static const char *const kinds[] = {"", "device", "pinned", "managed",
	    "registered"};

	rt_journal_number("address", address);
	if (!place)
		return;
	rt_journal_text("memory",
	    place->range.variable == 2 ? "constant" : kinds[place->kind]);
	rt_journal_number("offset", address - place->range.start);
	rt_journal_number("size", place->range.size);
	if (place->name)
		rt_journal_text("name", place->name);
	rt_journal_stack("made", place->made);
	rt_journal_stack("freed", place->freed);
}

void
rt_journal_host_finding(const char *kind, const char *access,
    const void *address, struct rt_stack *stack)
{
	struct rt_map map;

	(void)rt_map_take(&map); /* it is empty on failure */
	rt_journal_begin("finding");
	rt_journal_text("kind", kind);
	rt_journal_text("access", access);
	if (rt_thread.depth > 0)
		rt_journal_text("call", rt_thread.call);
	rt_journal_stack("stack", stack);
	rt_journal_place(rt_map_find(&map, (uintptr_t)address, true),
	    (uintptr_t)address);
	free(map.places);
}
