/*
 * Keeping builds out of the time between two events.
 *
 * A kernel is built by its first launch.  The device stands idle from the end
 * of the work that it had before that launch until the kernel starts, and a
 * program that times the kernel does not mean to measure that.
 */
#include "config.h"

#include <stdlib.h>

#include "runtime/stream/stream.h"

#define MAX_MARKERS 16
/* An idle queue passes a new marker within this many nanoseconds. */
#define MARKER_PATIENCE 5000000

struct rt_stall {
	struct rt_stall *earlier;
	struct rt_device *device;
	/* The launch's own stream first.  All are null once the times are
	 * known. */
	cl_event markers[MAX_MARKERS];
	cl_event launch;
	cl_ulong start, end;
	unsigned long long stream; /* its id */
	uint64_t begun;		   /* by the host's clock */
	uint64_t launches;	   /* the context's count by then */
	bool shared; /* other streams were given kernels, or had no marker */
	bool late;   /* counted in the context's late_compiles */
};

/* Null if it cannot be measured, which costs only accuracy. */
struct rt_stall *
rt_stall_begin(struct rt_stream *stream)
{
	struct rt_stall *stall = calloc(1, sizeof *stall);
	struct rt_stream *other;
	cl_event marker;
	int count = 0;

	if (!stall || rt_stream_mark(stream, &marker)) {
		free(stall);
		return NULL;
	}
	stall->device = stream->device;
	stall->stream = stream->id;
	stall->begun = rt_now();
	stall->launches = stream->device->context.launches;
	stall->markers[count++] = rt_marker_retain(marker);
	TAILQ_FOREACH(other, &stream->device->context.busy, busy_link) {
		if (other == stream)
			continue;
		if (count < MAX_MARKERS &&
		    !rt_stream_timed_tail(other, &marker))
			stall->markers[count++] = rt_marker_retain(marker);
		else
			stall->shared = true;
	}
	return stall;
}

static void
release_markers(struct rt_stall *stall)
{
	for (int i = 0; i < MAX_MARKERS; i++) {
		rt_marker_release(stall->markers[i]);
		stall->markers[i] = NULL;
	}
	rt_marker_release(stall->launch);
	stall->launch = NULL;
}

static bool
has_started(const struct rt_stall *stall)
{
	return !stall->launch || rt_marker_state(stall->launch) <= CL_RUNNING;
}

static bool
is_alone(const struct rt_stall *stall)
{
	const struct rt_context *context = &stall->device->context;

	return !stall->shared && context->launches == stall->launches + 1;
}

/* Whether only its own compilation can be keeping the kernel from starting. */
static bool
is_next(const struct rt_stall *stall)
{
	if (!is_alone(stall) || stall->device->context.gates > 0)
		return false;
	for (int i = 0; i < MAX_MARKERS && stall->markers[i]; i++)
		if (rt_marker_state(stall->markers[i]) > CL_COMPLETE)
			return rt_now() - stall->begun < MARKER_PATIENCE;
	return true;
}

/*
 * Until the kernel starts, the driver may be compiling on one of its threads,
 * and the process must neither exit nor ignore its children.  It is simplest to
 * see that through now, but a launch never waits for other work.
 */
static void
await_start(struct rt_stall *stall)
{
	stall->late = true;
	stall->device->context.late_compiles++;
	rt_process_expect_children();
	while (!has_started(stall) && is_next(stall))
		rt_pause();
	rt_stalls_settle(stall->device);
}

static void
end_late_compile(struct rt_stall *stall)
{
	stall->late = false;
	stall->device->context.late_compiles--;
	rt_process_forget_children();
	rt_process_watch_exit();
}

void
rt_stalls_settle(struct rt_device *device)
{
	for (struct rt_stall *stall = device->context.stalls;
	    stall && device->context.late_compiles; stall = stall->earlier)
		if (stall->late && has_started(stall))
			end_late_compile(stall);
}

bool
rt_stalls_compiling(const struct rt_device *device)
{
	for (const struct rt_stall *stall = device->context.stalls; stall;
	    stall = stall->earlier)
		if (stall->late && !has_started(stall) &&
		    rt_marker_state(stall->markers[0]) == CL_COMPLETE)
			return true;
	return false;
}

void
rt_stall_end(struct rt_stall *stall, cl_event launch)
{
	if (!stall)
		return;
	if (!launch) {
		release_markers(stall);
		free(stall);
		return;
	}
	stall->launch = launch;
	stall->earlier = stall->device->context.stalls;
	stall->device->context.stalls = stall;
	if (stall->device->quirks & RT_QUIRK_LATE_COMPILE)
		await_start(stall);
	stall->shared = !is_alone(stall);
}

static bool
read_time(const struct rt_stall *stall, cl_event event, cl_profiling_info which,
    cl_ulong *time)
{
	return event &&
	    rt_clock_read(stall->device, event, which, time) == CL_SUCCESS;
}

/* Does nothing until the launch has finished. */
static void
measure(struct rt_stall *stall)
{
	if (!read_time(stall, stall->launch, CL_PROFILING_COMMAND_START,
		&stall->end))
		return;
	if (!read_time(stall, stall->markers[0], CL_PROFILING_COMMAND_END,
		&stall->start))
		stall->start = stall->end;
	for (int i = 1; i < MAX_MARKERS; i++) {
		cl_ulong time;

		if (read_time(stall, stall->markers[i],
			CL_PROFILING_COMMAND_END, &time) &&
		    time < stall->end)
			stall->start = rt_max(stall->start, time);
	}
	release_markers(stall);
}

uint64_t
rt_stalls_within(const struct rt_event *first, const struct rt_event *last,
    cl_ulong start, cl_ulong end)
{
	uint64_t total = 0;

	for (struct rt_stall *stall = last->stall;
	    stall && stall != first->stall; stall = stall->earlier) {
		if (stall->shared && stall->stream != last->stream)
			continue;
		measure(stall);

		cl_ulong from = rt_max(stall->start, start),
			 to = rt_min(stall->end, end);
		if (from < to) {
			total += to - from;
			end = from; /* so that no time is counted twice */
		}
	}
	return total;
}

void
rt_stalls_discard(struct rt_device *device)
{
	for (struct rt_stall *stall = device->context.stalls, *next; stall;
	    stall = next) {
		next = stall->earlier;
		if (stall->late)
			end_late_compile(stall);
		release_markers(stall);
		free(stall);
	}
}
