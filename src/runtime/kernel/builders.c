/*
 * Building a module's kernels ahead and side by side, on a CPU.
 *
 * A driver builds one kernel at a time in a process.  So when a launch finds
 * nothing in the caches, we start a few builders for the module's other kernels.
 * Each is an errand: to launch that kernel dry, which fills the caches.  Its block
 * is a guess, the one that was just launched, so the builders get only idle cores.
 *
 * Nothing depends on them.  A launch builds what it does not find, as ever.
 */
#include "config.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "runtime/kernel/builders.h"

/* Each takes about 100 MB. */
#define MAX_BUILDERS 4
/* A launch waits for a builder that runs for a quarter of each such time. */
#define PATIENCE (RT_SECOND / 10)

struct rt_builders {
	struct rt_errands *errands; /* null if none were started */
	int lifeline;		    /* they are killed when this pipe closes */
};

static unsigned
count_wanted(const struct rt_device *device)
{
	const char *setting = rt_setting("HEDDLE_BUILDERS");

	if (!device->cpu || device->form != IMAGE_FORM_WARP || rt_observer)
		return 0;
	if (setting)
		return rt_min(strtoul(setting, NULL, 10), RT_MAX_ERRANDS);
	return device->compute_units > 1
	    ? rt_min(device->compute_units, MAX_BUILDERS)
	    : 0;
}

/* Launch bounds are mostly the very size that a kernel is launched with. */
static dim3
guess_block(const struct image_kernel *kernel, dim3 last)
{
	return kernel->max_threads && kernel->max_threads != rt_volume(last)
	    ? (dim3){kernel->max_threads, 1, 1}
	    : last;
}

/* From the kernel after this one, since programs tend to launch in that order. */
static void
list_errands(const struct rt_kernel *launched, dim3 block,
    struct rt_errands *errands)
{
	const struct rt_module *module = launched->module;
	uint32_t total = module->image->kernel_count;

	for (uint32_t i = 1; i < total && errands->count < RT_MAX_ERRANDS;
	    i++) {
		uint32_t index = (launched - module->kernels + i) % total;
		const struct image_kernel *info = module->kernels[index].info;

		if (!module->kernels[index].programs && !info->barrier.size &&
		    !info->children.size)
			errands->list[errands->count++] =
			    (struct rt_errand){.kernel = index,
				.block = guess_block(info, block)};
	}
}

/* Null on failure. */
static struct rt_errands *
share(int file, struct rt_errands *errands, const struct image *image)
{
	unsigned char *bytes;
	size_t size;

	if (image_write(image, &bytes, &size) != IMAGE_OK)
		return NULL;
	errands->image_size = size;

	void *shared =
	    write(file, errands, sizeof *errands) == sizeof *errands &&
		write(file, bytes, size) == (ssize_t)size
	    ? mmap(NULL, sizeof *errands, PROT_READ | PROT_WRITE, MAP_SHARED,
		  file, 0)
	    : MAP_FAILED;

	free(bytes);
	return shared == MAP_FAILED ? NULL : shared;
}

/* The command forks the builders and ends, so they are not the program's children. */
static void
run_command(const char *tool, unsigned count, int lifeline, int errands)
{
	int quiet = open("/dev/null", O_WRONLY | O_CLOEXEC);
	char number[16];
	pid_t child;

	if (quiet < 0)
		return;
	snprintf(number, sizeof number, "%u", count);
	if (!rt_tool_start(&child,
		(const char *const[]){tool, "builders", number, NULL},
		(const int[]){lifeline, errands, quiet})) {
		while (waitpid(child, NULL, 0) < 0 && errno == EINTR)
			continue;
		rt_log("started %u builders", count);
	}
	(void)close(quiet);
}

static void
start(const struct rt_device *device, const struct rt_kernel *kernel,
    const struct rt_launch *launch)
{
	struct rt_builders *builders = kernel->module->builders;
	struct rt_errands errands = {.version = PACKAGE_VERSION,
	    .device = device->ordinal,
	    .grid = launch->grid};
	char tool[PATH_MAX];
	int ends[2];

	list_errands(kernel, launch->block, &errands);
	if (!errands.count || !rt_tool_find("heddle", tool) ||
	    pipe2(ends, O_CLOEXEC) != 0)
		return;

	int file = memfd_create("errands", MFD_CLOEXEC);

	if (file >= 0) {
		builders->errands =
		    share(file, &errands, kernel->module->image);
		if (builders->errands)
			run_command(tool,
			    rt_min(count_wanted(device), errands.count),
			    ends[0], file);
		(void)close(file);
	}
	(void)close(ends[0]);
	builders->lifeline = ends[1];
}

/* Of the processor, so far.  0 once the process has ended. */
static uint64_t
time_used(pid_t process)
{
	struct timespec time;
	clockid_t clock;

	return clock_getcpuclockid(process, &clock) == 0 &&
		clock_gettime(clock, &time) == 0
	    ? (uint64_t)time.tv_sec * RT_SECOND + time.tv_nsec
	    : 0;
}

/* Takes the errand if it is free. */
static void
await(struct rt_errand *errand, dim3 block)
{
	pid_t builder = 0;

	if (atomic_compare_exchange_strong(&errand->builder, &builder,
		RT_ERRAND_DONE) ||
	    memcmp(&errand->block, &block, sizeof block) != 0)
		return;
	for (uint64_t used = 0, due = 0; errand->builder != RT_ERRAND_DONE;
	    rt_sleep(RT_SECOND / 1000)) {
		if (rt_now() < due)
			continue;
		if (time_used(builder) < used + PATIENCE / 4)
			return;
		used = time_used(builder);
		due = rt_now() + PATIENCE;
	}
}

void
rt_builders_meet(struct rt_device *device, struct rt_kernel *kernel,
    const struct rt_launch *launch, const struct rt_plan *plan)
{
	struct rt_module *module = kernel->module;

	/* A module without names is a library's, of which little is used. */
	if (!module->builders && module->names && count_wanted(device) &&
	    !rt_program_find(kernel, device, plan) &&
	    !rt_program_is_cached(kernel, device, plan) &&
	    (module->builders = malloc(sizeof *module->builders))) {
		*module->builders = (struct rt_builders){.lifeline = -1};
		start(device, kernel, launch);
	}

	struct rt_errands *errands =
	    module->builders ? module->builders->errands : NULL;

	device->context.holds++;
	module->holds++;
	for (unsigned i = 0; errands && i < errands->count; i++)
		if (&module->kernels[errands->list[i].kernel] == kernel)
			await(&errands->list[i], launch->block);
	module->holds--;
	device->context.holds--;
}

void
rt_builders_dismiss(struct rt_builders *builders)
{
	if (builders && builders->errands)
		(void)munmap(builders->errands, sizeof *builders->errands);
	if (builders && builders->lifeline >= 0)
		(void)close(builders->lifeline);
	free(builders);
}
