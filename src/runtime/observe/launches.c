/*
 * Launches of instrumented kernels: giving each the memory of image/probe.h,
 * and copying what it found or counted to the journal when it has finished.
 */
#include "config.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/observe/observe.h"

struct probed {
	LIST_ENTRY(probed) link;
	cl_event event;
	struct probe_launch probe;
	struct launch_header header;
	struct rt_map map;
	struct rt_stack *stack;
	const struct variant *variant;
	bool recorded;
	/* Only under metrics. */
	struct probe_sampling sampling;
	uint64_t serial, shared_size;
	/* Only under check. */
	struct probe_order *order;
	struct rt_work *work;
	bool waits;
};

/* One that the journal has described. */
struct variant {
	uint64_t site_count;
	uint64_t serial;
};

static LIST_HEAD(, probed) pending;
static struct probed *prepared;
static struct rt_table variants;
static uint64_t launch_count;

static void
destroy(struct probed *probed)
{
	if (!probed)
		return;
	rt_marker_release(probed->event);
	free((void *)probed->probe.arguments);
	free((void *)probed->probe.ranges);
	free((void *)probed->probe.workers);
	free((void *)probed->sampling.traces);
	rt_order_destroy(probed->order);
	free(probed->map.places);
	free(probed);
}

/* A later module's variant may have the address of one that has gone. */
static const struct variant *
describe(const struct image_kernel *kernel, struct image_variant *variant)
{
	static uint64_t serial;
	struct variant *known = rt_table_get(&variants, variant);

	if (!variant->sites || !*variant->sites)
		return known;
	known = calloc(1, sizeof *known);
	if (!known || !rt_table_put(&variants, variant, known)) {
		free(known);
		return NULL;
	}
	known->serial = ++serial;
	for (const char *at = variant->sites; *at; at++)
		known->site_count += *at == '\n';
	rt_journal_begin("variant");
	rt_journal_name("id", known->serial);
	rt_journal_text("kernel", kernel->display_name);
	rt_journal_text("location", kernel->location);
	rt_journal_number("vector", (variant->needs & IMAGE_NEED_CPU) != 0);
	rt_journal_text("sites", variant->sites);
	rt_journal_end();
	*variant->sites = '\0';
	return known;
}

static bool
prepare(struct probed *probed, const struct image_kernel *kernel,
    const struct rt_launch *launch)
{
	struct probe_launch *probe = &probed->probe;

	memcpy(&probed->header, launch->arguments, sizeof probed->header);
	probed->stack = rt_stack_of_call();
	probed->recorded = rt_timeline_is_on();
	probed->waits = kernel->flags & IMAGE_KERNEL_WAITS;
	rt_allocations_drop_shadows();
	if (!probed->variant || !rt_map_take(&probed->map))
		return false;
	if (rt_tool == RT_TOOL_CHECK &&
	    !(probed->order = rt_order_create(&probed->map, &probed->header,
		  kernel->barrier.size > 0)))
		return false;
	if (rt_tool == RT_TOOL_METRICS &&
	    !rt_sampling_create(&probed->header, probed->variant->site_count,
		&probed->sampling))
		return false;
	probed->serial = ++launch_count;
	probed->shared_size = kernel->shared_size + launch->shared;
	probe->range_count = probed->map.count;
	probe->worker_size =
	    probe_worker_size(probed->variant->site_count, probed->shared_size);

	struct probe_range *ranges =
	    calloc(probe->range_count + 1, sizeof *ranges);
	void *arguments = malloc(launch->size);

	probe->ranges = (uintptr_t)ranges;
	probe->arguments = (uintptr_t)arguments;
	probe->workers =
	    (uintptr_t)calloc(probed->header.slots, probe->worker_size);
	if (!ranges || !arguments || !probe->workers)
		return false;
	for (size_t i = 0; i < probe->range_count; i++)
		ranges[i] = probed->map.places[i].range;
	ranges[probe->range_count].start = probed->sampling.traces
	    ? (uintptr_t)&probed->sampling
	    : (uintptr_t)probed->order;
	memcpy(arguments, launch->arguments, launch->size);
	memcpy(launch->arguments + launch->size - sizeof probe, (void *)&probe,
	    sizeof probe);
	return true;
}

cudaError_t
rt_launches_prepare(struct rt_stream *stream, const struct rt_kernel *kernel,
    const struct image_variant *variant, const struct rt_launch *launch)
{
	destroy(prepared);
	prepared = NULL;
	if (rt_tool == RT_TOOL_PROFILE)
		return cudaSuccess;
	if (!variant) {
		rt_journal_begin("unprobed");
		rt_journal_text("kernel", kernel->info->display_name);
		rt_journal_end();
		rt_allocations_assume_written();
		return cudaSuccess;
	}
	if (variant->form != IMAGE_FORM_WARP || !stream->device->host_shared) {
		rt_journal_failure("%s does not share the host's memory",
		    stream->device->name);
		return rt_fail(cudaErrorNotSupported,
		    "the tool cannot run here");
	}
	prepared = calloc(1, sizeof *prepared);
	if (prepared) {
		prepared->variant =
		    describe(kernel->info, (struct image_variant *)variant);
		if (prepare(prepared, kernel->info, launch))
			return cudaSuccess;
	}
	rt_journal_failure("the host is out of memory");
	return rt_no_memory();
}

void
rt_launches_add(struct rt_stream *stream, const struct rt_kernel *kernel,
    const struct rt_launch *launch, cl_event event)
{
	struct rt_span *span =
	    rt_span_create(stream, kernel->info->display_name);

	if (rt_observer->has_deadline)
		rt_deadline_note_launch(stream, kernel, launch, event);
	if (span) {
		span->grid = launch->grid;
		span->block = launch->block;
		rt_span_add(span, event);
	}
	if (prepared) {
		prepared->event = rt_marker_retain(event);
		prepared->work = prepared->order ? rt_work_begin(stream) : NULL;
		LIST_INSERT_HEAD(&pending, prepared, link);
		prepared = NULL;
	}
}

static void
write_thread(const char *key, const uint32_t *block, uint32_t thread)
{
	rt_journal_triple(key, thread % block[0], thread / block[0] % block[1],
	    thread / block[0] / block[1]);
}

/* The memory that an access was meant for. */
static const struct rt_place *
find_target(const struct probed *probed, const struct probe_finding *found)
{
	const struct rt_map *map = &probed->map;
	const struct rt_place *origin = rt_map_find(map, found->origin, false);

	if (origin &&
	    (origin->range.start == found->origin || origin->range.variable))
		return origin;

	const struct rt_place *hit = rt_map_find(map, found->address, false);
	if (hit || origin)
		return hit ? hit : origin;
	return rt_map_find(map, found->address, true);
}

/* What else was involved: another access, thread or variable, or a mask. */
static void
write_other(const struct probed *probed, const struct probe_finding *found)
{
	enum probe_kind kind = found->kind;

	if (kind < PROBE_RACE)
		return;
	if (kind == PROBE_UNNAMED || kind == PROBE_ABSENT)
		rt_journal_number("mask", found->address);
	else
		rt_journal_number("other_site", found->other_site);
	if (kind != PROBE_UNNAMED && kind != PROBE_UNSET)
		write_thread("other_thread", probed->header.block,
		    found->other_thread);
	if (found->space == PROBE_GLOBAL)
		write_thread("other_block", probed->header.grid,
		    found->other_block);
	rt_journal_number("lock_step", kind == PROBE_LOCK_STEP);
	rt_journal_number("unfenced", kind == PROBE_UNFENCED);
}

static void
write_finding(const struct probed *probed, const struct probe_finding *found)
{
	static const char *const kinds[] = {"out-of-bounds", "use-after-free",
	    "misaligned", "uninitialized", "race", "race", "divergent-barrier",
	    "race", "uninitialized", "warp-mask", "warp-mask"};
	const struct rt_place *place =
	    found->space == PROBE_GLOBAL ? find_target(probed, found) : NULL;

	rt_journal_begin("finding");
	rt_journal_text("kind",
	    found->space == PROBE_GLOBAL && !place ? "invalid-pointer"
						   : kinds[found->kind]);
	rt_journal_name("variant", probed->variant->serial);
	rt_journal_number("site", found->site);
	rt_journal_number("count", found->count);
	rt_journal_triple("block", found->block[0], found->block[1],
	    found->block[2]);
	write_thread("thread", probed->header.block, found->thread);
	rt_journal_stack("stack", probed->stack);
	write_other(probed, found);
	if (found->space == PROBE_GLOBAL) {
		rt_journal_place(place, found->address);
	} else if (found->space) {
		rt_journal_text("memory",
		    found->space == PROBE_SHARED ? "shared" : "local");
		rt_journal_number("offset", found->address);
		rt_journal_number("dynamic",
		    probed->header.dynamic_shared_size);
	}
	rt_journal_end();
}

static void *
worker_at(const struct probed *probed, uint32_t index)
{
	return (char *)probed->probe.workers +
	    index * probed->probe.worker_size;
}

static void
write_findings(const struct probed *probed)
{
	for (uint32_t i = 0; i < probed->header.slots; i++) {
		const struct probe_findings *findings = worker_at(probed, i);

		for (uint64_t j = 0; j < findings->count; j++)
			write_finding(probed, &findings->items[j]);
	}
}

/* A kernel that may wait can have an order that no stream gives it. */
static void
end_work(const struct probed *probed)
{
	struct rt_footprint footprint = {.stack = probed->stack,
	    .variant = probed->variant->serial};

	if (!probed->waits)
		rt_footprint_of_launch(&footprint, &probed->map, probed->order);
	rt_work_end(probed->work, &footprint);
}

static void
write_counts(const struct probed *probed)
{
	const uint32_t *grid = probed->header.grid,
		       *block = probed->header.block;

	rt_journal_begin("counts");
	rt_journal_name("variant", probed->variant->serial);
	rt_journal_number("serial", probed->serial);
	rt_journal_triple("grid", grid[0], grid[1], grid[2]);
	rt_journal_triple("block", block[0], block[1], block[2]);
	rt_journal_number("shared_size", probed->shared_size);
	for (uint64_t i = 0; i < 2 * probed->variant->site_count; i++) {
		struct probe_counts sum = {0};
		char text[160];

		for (uint32_t j = 0; j < probed->header.slots; j++) {
			const struct probe_counts *counts =
			    worker_at(probed, j);

			sum.requests += counts[i].requests;
			sum.lanes += counts[i].lanes;
			sum.cost += counts[i].cost;
			sum.least += counts[i].least;
			sum.collisions += counts[i].collisions;
		}
		snprintf(text, sizeof text,
		    "%" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64
		    " %" PRIu64,
		    i / 2, sum.requests, sum.lanes, sum.cost, sum.least,
		    sum.collisions);
		if (sum.requests)
			rt_journal_text(i % 2 ? "shared" : "other", text);
	}
	if (probed->sampling.traces)
		rt_sampling_write(&probed->sampling, probed->header.slots,
		    probed->variant->site_count);
	rt_journal_end();
}

void
rt_launches_collect(void)
{
	for (struct probed *probed = LIST_FIRST(&pending), *next; probed;
	    probed = next) {
		next = LIST_NEXT(probed, link);
		if (rt_marker_state(probed->event) > CL_COMPLETE)
			continue;
		if (rt_tool == RT_TOOL_CHECK) {
			write_findings(probed);
			end_work(probed);
		} else if (probed->recorded) {
			write_counts(probed);
		}
		LIST_REMOVE(probed, link);
		destroy(probed);
	}
}

void
rt_launches_abandon(void)
{
	const struct probed *probed;

	LIST_FOREACH(probed, &pending, link)
		if (rt_tool == RT_TOOL_CHECK)
			write_findings(probed);
}

bool
rt_launches_pending(void)
{
	return !LIST_EMPTY(&pending);
}

bool
rt_launches_may_wait(void)
{
	const struct probed *probed;

	LIST_FOREACH(probed, &pending, link)
		if (probed->waits)
			return true;
	return false;
}
