/*
 * Telling the user of a wait that does not end.
 *
 * While kernels that may wait are in flight, a thread looks at them a few times
 * a second.  Where the host can read a launch's tickets, it calls the roll (see
 * image/launch.h) and so knows when every thread is waiting.  Elsewhere it knows
 * only how long the kernel has run.
 *
 * A launch is ended only if nothing is left that could end its wait.  Otherwise
 * the message is a warning, since the host or another stream may yet write.
 */
#include "config.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/kernel/kernel.h"

/* In nanoseconds. */
#define BETWEEN_LOOKS (RT_SECOND / 5)
#define WHILE_ALL_WAIT (5 * RT_SECOND)
#define WHILE_RUNNING (15 * RT_SECOND)

struct rt_watch {
	TAILQ_ENTRY(rt_watch) link;
	struct rt_stream *stream; /* these two live until the launch ends */
	struct rt_kernel *kernel;
	cl_event event;
	volatile struct launch_tickets *tickets; /* null if out of reach */
	uint32_t workers;
	uint32_t drawn;	       /* tickets, at the last look */
	uint32_t waiting;      /* workers, if all that are left wait; or 0 */
	uint64_t drawing_time; /* when it last started a block, or 0 */
	uint64_t moving_time;  /* when a thread last did more than wait */
	uint64_t calls;	       /* how many API calls had begun by then */
};

static TAILQ_HEAD(, rt_watch) watches = TAILQ_HEAD_INITIALIZER(watches);
static bool has_watcher;

static void
forget(struct rt_watch *watch)
{
	TAILQ_REMOVE(&watches, watch, link);
	rt_marker_release(watch->event);
	free(watch);
}

/* The wait on this line, or failing that the kernel's first. */
static const char *
find_location(const struct image_kernel *kernel, uint32_t line, int *length)
{
	const char *start = kernel->wait_locations;
	char ending[16];

	snprintf(ending, sizeof ending, ":%u\n", line);
	for (const char *at = strstr(start, ending); at && at > start; at--)
		if (at[-1] == '\n')
			start = at;
	*length = (int)strcspn(start, "\n");
	return start;
}

static void
call_roll(struct rt_watch *watch, uint64_t now)
{
	volatile struct launch_tickets *tickets = watch->tickets;
	uint32_t answers =
	    __atomic_exchange_n(&tickets->answers, 0, __ATOMIC_SEQ_CST);

	watch->waiting =
	    answers + tickets->retired == watch->workers ? answers : 0;
	if (tickets->drawn != watch->drawn)
		watch->drawing_time = now;
	watch->drawn = tickets->drawn;
	tickets->roll_call++;
}

/* Returns false once the launch has ended. */
static bool
look_at(struct rt_watch *watch, uint64_t now)
{
	cl_int state = rt_marker_state(watch->event);

	if (state <= CL_COMPLETE)
		return false;
	/* GPUs' drivers need not say which of a stream's launches is running. */
	if (watch->stream->looked_at == now ||
	    (watch->stream->device->cpu && state != CL_RUNNING))
		return true;
	watch->stream->looked_at = now;
	if (!watch->drawing_time)
		watch->drawing_time = now;
	if (watch->tickets)
		call_roll(watch, now);
	if (!watch->waiting) {
		watch->moving_time = now;
		watch->calls = rt_calls.begun;
	}
	return true;
}

static bool
is_stuck(const struct rt_watch *watch, uint64_t now)
{
	return watch->tickets && watch->waiting &&
	    now - watch->moving_time >= WHILE_ALL_WAIT;
}

/* Whether other work on the device can run, and so may end the wait. */
static bool
device_can_help(struct rt_device *device, uint64_t now)
{
	const struct rt_watch *watch;
	uint32_t streams = 0, workers = 0;

	TAILQ_FOREACH(watch, &watches, link) {
		if (watch->stream->device != device || !is_stuck(watch, now))
			continue;
		streams++;
		workers += watch->waiting;
	}
	return workers < device->compute_units &&
	    streams < rt_streams_count_working(device);
}

/* It cannot if it has only waited all along, and shares no memory. */
static bool
host_can_help(const struct rt_watch *watch)
{
	const struct rt_memory *memory = &watch->stream->device->context.memory;

	return rt_calls.begun != watch->calls ||
	    rt_calls.begun == rt_calls.ended || rt_memory_is_shared(memory);
}

/* Its module came too late for rt_modules_weigh_migration. */
static void
explain_migration(const struct rt_watch *watch)
{
	const struct rt_device *device = watch->stream->device;

	if (device->storage[RT_POOL_MANAGED] == RT_STORAGE_MIGRATING &&
	    device->context.memory.pools[RT_POOL_MANAGED].used_bytes)
		rt_warn(
		    "the host cannot use managed memory until that kernel ends; if it must, set HEDDLE_MANAGED=host");
}

static void
report_stuck(const struct rt_watch *watch, uint64_t now)
{
	struct rt_device *device = watch->stream->device;
	const struct image_kernel *info = watch->kernel->info;
	bool hopeless = !host_can_help(watch) && !device_can_help(device, now);
	int length;
	const char *where = find_location(info, watch->tickets->line, &length);

	if (!watch->kernel->warned_of_wait || hopeless)
		rt_warn(
		    "%.*s: kernel %s %s: every thread that is running waits for another",
		    length, where, info->display_name,
		    hopeless ? "was ended in a wait that can never end"
			     : "may hang in this wait");
	if (!watch->kernel->warned_of_wait)
		explain_migration(watch);
	watch->kernel->warned_of_wait = true;
	if (!hopeless)
		return;
	watch->tickets->give_up = 1;
	if (!device->context.fault)
		device->context.fault = cudaErrorLaunchTimeout;
}

static void
report_slow(const struct rt_watch *watch)
{
	const struct image_kernel *info = watch->kernel->info;
	int length;
	const char *where = find_location(info, 0, &length);

	rt_warn(
	    "%.*s: kernel %s may hang in this wait or a later one: it has not ended after %d seconds",
	    length, where, info->display_name,
	    (int)(WHILE_RUNNING / RT_SECOND));
	explain_migration(watch);
	watch->kernel->warned_of_wait = true;
}

static void
look_at_all(void)
{
	struct rt_watch *watch = TAILQ_FIRST(&watches);
	uint64_t now = rt_now();

	for (struct rt_watch *next; watch; watch = next) {
		next = TAILQ_NEXT(watch, link);
		if (!look_at(watch, now))
			forget(watch);
	}
	/* NOLINTNEXTLINE(*.Malloc): it cannot follow TAILQ_REMOVE */
	TAILQ_FOREACH(watch, &watches, link)
		if (watch->tickets && watch->stream->device->context.fault)
			watch->tickets->give_up = 1;
		else if (is_stuck(watch, now))
			report_stuck(watch, now);
		else if (watch->drawing_time &&
		    now - watch->drawing_time >= WHILE_RUNNING &&
		    !watch->kernel->warned_of_wait)
			report_slow(watch);
}

static void *
keep_watch(RT_UNUSED void *data)
{
	rt_lock();
	while (!TAILQ_EMPTY(&watches)) {
		rt_sleep(BETWEEN_LOOKS);
		/* The driver may be gone by now. */
		if (rt_process_exiting())
			break;
		look_at_all();
	}
	has_watcher = false;
	rt_unlock();
	return NULL;
}

/* For want of memory or a thread, the launch runs unwatched. */
void
rt_waits_watch(struct rt_stream *stream, struct rt_kernel *kernel,
    cl_event event, uint32_t workers)
{
	struct rt_watch *watch = TAILQ_FIRST(&watches);

	if (watch && rt_marker_state(watch->event) <= CL_COMPLETE)
		forget(watch);
	watch = malloc(sizeof *watch);
	if (!watch)
		return;
	*watch = (struct rt_watch){.stream = stream,
	    .kernel = kernel,
	    .event = rt_marker_retain(event),
	    .tickets = workers ? rt_block_on_host(stream->scratch) : NULL,
	    .workers = workers};
	TAILQ_INSERT_TAIL(&watches, watch, link);
	if (!has_watcher)
		has_watcher = rt_process_start_thread(keep_watch);
}

void
rt_waits_discard(void)
{
	for (struct rt_watch *watch = TAILQ_FIRST(&watches), *next; watch;
	    watch = next) {
		next = TAILQ_NEXT(watch, link);
		if (rt_marker_state(watch->event) <= CL_COMPLETE)
			forget(watch);
	}
}
