/*
 * Seeing the host touch managed or pinned memory that work in a stream uses,
 * before it has waited for that work.
 *
 * Under check the work has really ended by the time that its call returns.  The
 * pages that it used are then closed.  A fault is compared with the footprints,
 * and opens its page: for reading the first time, and for writing if it faults
 * again.  So only the first read and the first write of each page are seen.
 */
#include "config.h"

#include <sys/mman.h>
#include <unistd.h>

#include "runtime/observe/observe.h"

#define MAX_CLOSED 256

static struct rt_area closed[MAX_CLOSED];
static volatile size_t closed_count;
static uint64_t closings;

static void
set_pages(uint64_t start, uint64_t size, int protection)
{
	uint64_t page = sysconf(_SC_PAGESIZE), first = start / page * page;

	if (mprotect((void *)first, rt_round_up(start + size, page) - first,
		protection) != 0)
		rt_journal_failure("cannot protect managed or pinned memory");
}

static void
open_all(void)
{
	for (; closed_count; closed_count--)
		set_pages(closed[closed_count - 1].start,
		    closed[closed_count - 1].size, PROT_READ | PROT_WRITE);
}

static bool
is_in_hosted_slab(const void *address)
{
	const struct rt_slab *slab;

	for (struct rt_device *const *at = rt_tool_devices(); *at; at++)
		LIST_FOREACH(slab, &(*at)->context.memory.slabs, link)
			if ((uintptr_t)address - (uintptr_t)slab->base <
			    slab->size)
				return slab->pool != RT_POOL_DEVICE;
	return false;
}

static bool
may_be_closed(const void *address)
{
	return closed_count && is_in_hosted_slab(address);
}

static bool
clashes(const struct rt_footprint *work, void *access)
{
	return rt_footprints_clash(work, access);
}

static bool
filter_fault(const struct rt_fault *fault)
{
	static _Thread_local struct {
		uint64_t address, closing;
	} last;
	uint64_t address = (uintptr_t)fault->info->si_addr;

	if (fault->info->si_code != SEGV_ACCERR || rt_thread.depth > 0 ||
	    !is_in_hosted_slab(fault->info->si_addr))
		return false;
	rt_lock();

	bool writes = last.address == address && last.closing == closings;
	struct rt_touch touch = {address, address + 1, 1,
	    .kind = writes ? PROBE_WRITES : 0};
	struct rt_footprint access = {.touches = &touch,
	    .touch_count = 1,
	    .longest = 1,
	    .stack = rt_stack_above(fault->frame, true)};

	last.address = address;
	last.closing = closings;
	/* One finding is enough, until the program's next call. */
	if (closed_count && rt_work_each_unawaited(clashes, &access))
		open_all();
	set_pages(address, 1,
	    writes || !closed_count ? PROT_READ | PROT_WRITE : PROT_READ);
	rt_unlock();
	return true;
}

static bool
note_areas(const struct rt_footprint *work, RT_UNUSED void *data)
{
	for (size_t i = 0; i < work->area_count; i++) {
		const struct rt_area *area = &work->areas[i];
		size_t at = 0;

		if (!area->hosted)
			continue;
		while (at < closed_count &&
		    (closed[at].start != area->start ||
			closed[at].size != area->size))
			at++;
		if (at == MAX_CLOSED)
			return true;
		if (at < closed_count)
			closed[at].written |= area->written;
		else if (rt_allocation_at((void *)area->start))
			closed[closed_count++] = *area;
	}
	return false;
}

void
rt_host_access_watch(bool on)
{
	open_all();
	if (on)
		(void)rt_work_each_unawaited(note_areas, NULL);
	if (!closed_count)
		return;
	closings++;
	rt_fault_signals_keep(filter_fault);
	rt_system_calls_bounce(may_be_closed);
	/* What is written goes last, since two areas may share a page. */
	for (int written = 0; written < 2; written++)
		for (size_t i = 0; i < closed_count; i++)
			if (closed[i].written == written)
				set_pages(closed[i].start, closed[i].size,
				    written ? PROT_NONE : PROT_READ);
}
