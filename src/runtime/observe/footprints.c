/*
 * The memory that a launch or a transfer used, and whether two of them clash.
 *
 * A footprint has only bytes that really were used, so that work on interleaved
 * parts of one array never clashes.  It has all of a transfer's.  Of a kernel it
 * has samples of each site's accesses, and through their stamps all its writes.
 */
#include "config.h"

#include <stdlib.h>

#include "runtime/observe/observe.h"

/* How many stamps are looked at along a transfer. */
#define LOOKS 256

/* Two accesses to one byte. */
struct clash {
	uint64_t address;
	struct rt_touch sides[2];
};

static int
compare_touches(const void *left, const void *right)
{
	const struct rt_touch *a = left, *b = right;

	return (a->start > b->start) - (a->start < b->start);
}

static bool
make_room(struct rt_footprint *footprint, size_t touches, size_t areas)
{
	footprint->touches = calloc(touches + 1, sizeof *footprint->touches);
	footprint->areas = calloc(areas + 1, sizeof *footprint->areas);
	if (footprint->touches && footprint->areas)
		return true;
	rt_journal_failure("the host is out of memory");
	return false;
}

/* Such as the heap, which streams share with no order. */
static bool
is_runtimes_own(uint64_t address)
{
	const struct rt_allocation *allocation =
	    rt_allocation_at((void *)address);

	return allocation && allocation->block->internal && !allocation->image;
}

static void
add_touch(struct rt_footprint *footprint, struct rt_touch touch)
{
	if (is_runtimes_own(touch.start))
		return;
	footprint->touches[footprint->touch_count++] = touch;
	footprint->longest =
	    rt_max(footprint->longest, touch.end - touch.start);
}

static void
sort_touches(struct rt_footprint *footprint)
{
	qsort(footprint->touches, footprint->touch_count,
	    sizeof *footprint->touches, compare_touches);
}

static bool
is_hosted(uint64_t address)
{
	const struct rt_block *block = rt_block_find((void *)address, 1);

	return block && block->slab && block->kind != RT_KIND_DEVICE;
}

/* Whether it has raised a flag that the host may have been watching. */
static bool
has_told_host(const struct probe_order *order)
{
	size_t count = rt_min(order->sample_count, PROBE_MAX_SAMPLES);

	for (size_t i = 0; i < count && order->fenced; i++) {
		const struct rt_block *block =
		    rt_block_find((void *)order->samples[i].address, 1);

		if (order->samples[i].kind & PROBE_WRITES && block &&
		    block->kind != RT_KIND_DEVICE)
			return true;
	}
	return order->flagged;
}

void
rt_footprint_of_launch(struct rt_footprint *footprint, const struct rt_map *map,
    const struct probe_order *order)
{
	const struct probe_history *histories = (void *)order->histories;
	size_t count = rt_min(order->sample_count, PROBE_MAX_SAMPLES), used = 0;

	for (size_t i = 0; i < map->count; i++)
		used += histories[i].grain != 0;
	if (has_told_host(order) || !make_room(footprint, count, used))
		return;
	footprint->first_number = order->first_number;
	footprint->numbers = order->numbers;
	for (size_t i = 0; i < count; i++) {
		const struct probe_sample *sample = &order->samples[i];

		add_touch(footprint,
		    (struct rt_touch){sample->address,
			sample->address + sample->size, sample->size, 0,
			sample->site, sample->kind});
	}
	sort_touches(footprint);
	for (size_t i = 0; i < map->count; i++) {
		const struct probe_range *range = &map->places[i].range;
		bool written = histories[i].grain <= sizeof(uint64_t);

		if (histories[i].grain)
			footprint->areas[footprint->area_count++] =
			    (struct rt_area){range->start, range->size,
				written ? histories[i].stamps : 0,
				histories[i].grain, written,
				is_hosted(range->start)};
	}
}

/* Of planes that have gaps between them, only the first. */
static void
add_end(struct rt_footprint *footprint, const struct rt_end *end,
    struct cudaExtent extent, unsigned kind)
{
	uint64_t start = (uintptr_t)end->host, span = end->span;

	if (!start || end->pageable)
		return;
	if (extent.depth > 1 && end->slice != end->pitch * extent.height)
		span = end->pitch * (extent.height - 1) + extent.width;
	add_touch(footprint,
	    (struct rt_touch){start, start + span, extent.width,
		span > extent.width ? end->pitch : 0, 0, kind});
	footprint->areas[footprint->area_count++] = (struct rt_area){start,
	    span, .written = kind & PROBE_WRITES, .hosted = is_hosted(start)};
}

void
rt_footprint_of_transfer(struct rt_footprint *footprint,
    const struct rt_transfer *transfer)
{
	if (!make_room(footprint, 2, 2))
		return;
	add_end(footprint, &transfer->to, transfer->extent, PROBE_WRITES);
	if (!transfer->pattern_size)
		add_end(footprint, &transfer->from, transfer->extent, 0);
	sort_touches(footprint);
}

void
rt_footprint_free(struct rt_footprint *footprint)
{
	free(footprint->touches);
	free(footprint->areas);
}

static bool
kinds_clash(unsigned one, unsigned other)
{
	return (one | other) & PROBE_WRITES &&
	    !(one & other & PROBE_SYNCHRONIZES);
}

/* The first byte that it touches from start up to end, or 0. */
static uint64_t
first_within(const struct rt_touch *touch, uint64_t start, uint64_t end)
{
	uint64_t at = rt_max(start, touch->start);
	uint64_t column = touch->pitch ? (at - touch->start) % touch->pitch : 0;

	if (column >= touch->width)
		at += touch->pitch - column;
	return at < rt_min(end, touch->end) ? at : 0;
}

/* The first of its touches that may end after an address. */
static const struct rt_touch *
seek(const struct rt_footprint *footprint, uint64_t address)
{
	size_t low = 0, high = footprint->touch_count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (footprint->touches[middle].start + footprint->longest <=
		    address)
			low = middle + 1;
		else
			high = middle;
	}
	return footprint->touches + low;
}

static bool
find_in_touches(const struct rt_footprint *footprint,
    const struct rt_touch *touch, uint64_t *address, struct rt_touch *found)
{
	const struct rt_touch *end =
	    footprint->touches + footprint->touch_count;

	for (const struct rt_touch *at = seek(footprint, touch->start);
	    at < end && at->start < touch->end; at++) {
		*found = *at;
		*address =
		    first_within(at, touch->start, touch->start + touch->width);
		if (*address && kinds_clash(at->kind, touch->kind))
			return true;
	}
	return false;
}

static bool
find_in_stamps(const struct rt_footprint *footprint, const struct rt_area *area,
    const struct rt_touch *touch, uint64_t *address, struct rt_touch *found)
{
	const uint64_t *stamps = (const uint64_t *)area->stamps;
	uint64_t end = rt_min(area->start + area->size, touch->end);
	uint64_t step =
	    rt_max((touch->end - touch->start) / LOOKS, area->grain);

	*address = first_within(touch, area->start, end);
	/* The allocation may have been freed since. */
	if (!*address || !stamps ||
	    rt_stamps_of(rt_allocation_at((void *)area->start), area->start) !=
		area->stamps)
		return false;
	for (; *address; *address = first_within(touch, *address + step, end))
		for (size_t half = 0; half < 2; half++) {
			uint64_t stamp = stamps[half * area->size +
			    (*address - area->start) / area->grain];

			*found = (struct rt_touch){.site = PROBE_SITE_OF(stamp),
			    .kind = PROBE_KIND_OF(stamp)};
			if ((stamp >> PROBE_BLOCK_SHIFT) -
				    footprint->first_number <
				footprint->numbers &&
			    kinds_clash(found->kind, touch->kind))
				return true;
		}
	return false;
}

/* Looks in one footprint for each touch of the other, whose side is given. */
static bool
find_clash(const struct rt_footprint *const sides[2], int side,
    struct clash *clash)
{
	const struct rt_footprint *other = sides[!side];
	struct rt_touch *found = &clash->sides[!side];

	for (size_t i = 0; i < sides[side]->touch_count; i++) {
		const struct rt_touch *touch = &sides[side]->touches[i];

		clash->sides[side] = *touch;
		if (find_in_touches(other, touch, &clash->address, found))
			return true;
		for (size_t j = 0; j < other->area_count; j++)
			if (find_in_stamps(other, &other->areas[j], touch,
				&clash->address, found))
				return true;
	}
	return false;
}

static void
write_side(const struct rt_footprint *footprint, const struct rt_touch *touch,
    bool is_other)
{
	rt_journal_stack(is_other ? "other_stack" : "stack", footprint->stack);
	rt_journal_text(is_other ? "other_access" : "access",
	    touch->kind & PROBE_WRITES ? "write" : "read");
	if (footprint->call)
		rt_journal_text(is_other ? "other_call" : "call",
		    footprint->call);
	if (!footprint->variant)
		return;
	rt_journal_name(is_other ? "other_variant" : "variant",
	    footprint->variant);
	rt_journal_number(is_other ? "other_site" : "site", touch->site);
}

bool
rt_footprints_clash(const struct rt_footprint *earlier,
    const struct rt_footprint *later)
{
	const struct rt_footprint *const sides[] = {earlier, later};
	struct clash clash;
	struct rt_map map;

	if (!find_clash(sides, 1, &clash) && !find_clash(sides, 0, &clash))
		return false;
	(void)rt_map_take(&map); /* it is empty on failure */
	rt_journal_begin("finding");
	rt_journal_text("kind", "unordered");
	write_side(later, &clash.sides[1], false);
	write_side(earlier, &clash.sides[0], true);
	rt_journal_place(rt_map_find(&map, clash.address, false),
	    clash.address);
	rt_journal_end();
	free(map.places);
	return true;
}
