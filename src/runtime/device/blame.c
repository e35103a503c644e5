/*
 * Saying which kernel made the segmentation fault that ends the process, where
 * guard.c cannot catch it.  The process is about to die, so the handler takes
 * liberties.
 */
#include "config.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "runtime/device/device.h"

#define RECENT 64
#define MAX_FRAMES 16

static const struct image_kernel *volatile recent[RECENT];
static volatile unsigned launches;

void
rt_blame_note(const struct image_kernel *kernel)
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
rt_blame_kernel(const struct rt_fault *fault)
{
	if (launches && fault->unhandled && !rt_thread.call &&
	    rt_fault_is_first())
		blame_kernel(fault->info);
}
