/*
 * Under check, the host faults on device memory, as it would with a GPU, and that
 * is a finding.  The process is then about to die, so the handler takes liberties.
 */
#include "config.h"

#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime/observe/observe.h"

/* Protecting memory may take this many nanoseconds, and a tenth of the run. */
#define ALLOWANCE 200000000

static volatile bool protected;

bool
rt_protection_faulted(const struct rt_fault *fault)
{
	const void *address = fault->info->si_addr;

	if (!protected || !rt_slab_contains(address))
		return false;
	if (!rt_fault_is_first())
		return true;
	rt_lock();
	rt_journal_host_finding("invalid-pointer", "host", address,
	    rt_stack_above(fault->frame, true));
	rt_journal_end();
	rt_unlock();
	if (ftrylockfile(stdout) == 0)
		fflush(stdout);
	return true;
}

static void
protect_slab(const struct rt_slab *slab, bool on)
{
	size_t page = sysconf(_SC_PAGESIZE);
	size_t skip = -(uintptr_t)slab->base % page;

	if (slab->pool == RT_POOL_DEVICE && slab->device->host_shared &&
	    mprotect(slab->base + skip, (slab->size - skip) / page * page,
		on ? PROT_NONE : PROT_READ | PROT_WRITE) != 0)
		rt_journal_failure("cannot protect device memory");
}

void
rt_protection_set(bool on)
{
	static uint64_t first, spent;
	uint64_t start = rt_now();
	struct rt_device *const *devices = rt_tool_devices();

	first = first ? first : start;
	if (on == protected || (on && spent > ALLOWANCE + (start - first) / 10))
		return;
	protected = on;
	for (; *devices; devices++) {
		const struct rt_slab *slab;

		LIST_FOREACH(slab, &(*devices)->context.memory.slabs, link)
			protect_slab(slab, on);
	}
	rt_host_access_watch(on);
	spent += rt_now() - start;
}
