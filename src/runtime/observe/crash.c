/*
 * Explaining segmentation faults that end the process.  Where guard.c cannot
 * catch a kernel's wild access, say which kernel it was.  Under check the host
 * faults on device memory, as it would with a GPU, and that is a finding.
 *
 * The process is about to die, so the handler takes liberties.
 */
#include "config.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime/observe/observe.h"

#define RECENT 64
#define MAX_FRAMES 16
/* Protecting memory may take this many nanoseconds, and a tenth of the run. */
#define ALLOWANCE 200000000

static const struct image_kernel *volatile recent[RECENT];
static volatile unsigned launches;
static volatile bool protected;

void
rt_crash_note(const struct image_kernel *kernel)
{
	if (recent[launches % RECENT] != kernel)
		recent[++launches % RECENT] = kernel;
}

/* PoCL loads a kernel from a file that it names after the entry. */
static const struct image_kernel *
kernel_in(const char *path)
{
	const char *name = strrchr(path, '/');

	for (unsigned i = 0; name && i < RECENT; i++) {
		const struct image_kernel *kernel =
		    recent[(launches - i) % RECENT];
		size_t length = kernel ? strlen(kernel->entry) : 0;

		if (kernel && strncmp(name + 1, kernel->entry, length) == 0 &&
		    strcmp(name + 1 + length, ".so") == 0)
			return kernel;
	}
	return NULL;
}

static void
blame_kernel(const siginfo_t *fault)
{
	void *frames[MAX_FRAMES];
	int count = backtrace(frames, MAX_FRAMES);
	const struct image_kernel *kernel = NULL;
	const char *certainty = "";
	char place[48] = "far outside any memory";

	for (int i = 0; i < count && !kernel; i++) {
		Dl_info info;

		if (dladdr(frames[i], &info)) {
			kernel = kernel_in(info.dli_fname);
		} else {
			/* Other drivers run code that is in no file. */
			kernel = recent[launches % RECENT];
			certainty = ", or one launched before it,";
		}
	}
	if (!kernel)
		return;
	/* x86-64 does not give an address that is beyond its address space. */
	if (fault->si_code != SI_KERNEL)
		snprintf(place, sizeof place, "at address %#zx",
		    (size_t)fault->si_addr);
	if (ftrylockfile(stdout) == 0)
		fflush(stdout);
	dprintf(STDERR_FILENO,
	    "heddle: kernel %s at %s%s made an illegal memory access, %s\n"
	    "heddle: to find the line and the thread, run the program under `heddle check`\n",
	    kernel->display_name, kernel->location, certainty, place);
}

void
rt_crash_explain(const struct rt_fault *fault)
{
	static atomic_flag taken = ATOMIC_FLAG_INIT;
	const siginfo_t *info = fault->info;
	bool finding = protected && rt_slab_contains(info->si_addr);

	if (info->si_code <= 0 ||
	    !(finding || (launches && fault->unhandled && !rt_thread.call)))
		return;
	/* Every worker may fault at once; one speaks, and ends them all. */
	if (atomic_flag_test_and_set(&taken)) {
		sleep(2);
	} else if (finding) {
		rt_lock();
		rt_journal_host_finding("invalid-pointer", "host",
		    info->si_addr, rt_stack_above(fault->frame, true));
		rt_journal_end();
		rt_unlock();
		if (ftrylockfile(stdout) == 0)
			fflush(stdout);
	} else {
		blame_kernel(info);
	}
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
rt_crash_protect(bool on)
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
	spent += rt_now() - start;
}
