/*
 * The tools' start and end, and what they do around each API call.
 *
 * Under check, a call does not return until the devices are idle, so that the
 * host can then be shut out of their memory.  Work that may be waiting for the
 * host is left to run.
 */
#include "config.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "runtime/observe/observe.h"

/* Work that takes longer may be waiting for the host, or may never end. */
#define PATIENCE_WITH_WAITS (3 * RT_SECOND)
#define PATIENCE (30 * RT_SECOND)

enum rt_tool rt_tool;

static struct rt_device *devices[RT_MAX_DEVICES + 1];
static int device_count;
static unsigned active_calls;
static bool impatient; /* until the devices are next idle */
static pid_t process;

/* Later than atexit's functions and C++'s destructors, which may free. */
__attribute__((destructor(101))) static void
finish(void)
{
	if (!rt_tool || process != getpid() || rt_thread.depth > 0)
		return;
	rt_lock();
	rt_allocations_report_leaks(NULL);
	rt_journal_begin("exit");
	rt_journal_number("unfinished", rt_launches_pending());
	rt_journal_end();
	rt_journal_flush();
	rt_unlock();
}

static cudaError_t
pick_devices(struct rt_device **offered, int *count)
{
	for (int i = 0; i < *count; i++)
		if (rt_tool == RT_TOOL_PROFILE || offered[i]->cpu)
			devices[device_count++] = offered[i];
	if (*count > 0 && device_count == 0) {
		rt_journal_failure("this needs a CPU device, such as PoCL's; "
				   "see heddle devices and HEDDLE_DEVICE");
		return rt_fail(cudaErrorNoDevice, "no device is a CPU");
	}
	*count = device_count;
	for (int i = 0; i < device_count; i++) {
		offered[i] = devices[i];
		rt_journal_begin("device");
		rt_journal_text("name", devices[i]->name);
		rt_journal_end();
	}
	return cudaSuccess;
}

struct rt_device *const *
rt_tool_devices(void)
{
	return devices;
}

static bool
settle_stream(struct rt_stream *stream, uint64_t start)
{
	cl_event tail;

	if (rt_stream_tail(stream, &tail))
		return false;
	while (rt_marker_state(tail) > CL_COMPLETE) {
		uint64_t waited = rt_now() - start;

		if (impatient || stream->device->context.gates > 0 ||
		    rt_deadline_has_passed())
			return false;
		impatient = waited >
		    (rt_launches_may_wait() ? PATIENCE_WITH_WAITS : PATIENCE);
		nanosleep(&(struct timespec){.tv_nsec = (long)rt_min(waited,
							    RT_SECOND) /
				  32},
		    NULL);
	}
	return true;
}

bool
rt_tool_settle(void)
{
	uint64_t start = rt_now();
	bool idle = !rt_thread.in_callback;

	for (int i = 0; i < device_count; i++) {
		struct rt_stream *stream;

		if (devices[i]->context.id)
			TAILQ_FOREACH(stream, &devices[i]->context.busy,
			    busy_link)
				idle = idle && settle_stream(stream, start);
	}
	impatient &= !idle;
	return idle;
}

static void
enter(void *caller)
{
	active_calls++;
	if (rt_tool == RT_TOOL_CHECK || rt_observer->has_deadline)
		rt_stack_note_call(caller);
	if (rt_observer->has_deadline)
		rt_deadline_note_call();
	if (rt_tool == RT_TOOL_CHECK)
		rt_protection_set(false);
	rt_timeline_call_begin();
}

static void
leave(void)
{
	rt_timeline_call_end();
	active_calls--;
	rt_thread.bracketed = false;

	bool idle = rt_tool == RT_TOOL_CHECK && rt_tool_settle();

	rt_launches_collect();
	rt_timeline_collect();
	if (idle && !active_calls && !rt_process_exiting())
		rt_protection_set(true);
}

/* Then every call fails, so the program will hear of it. */
static bool
has_sticky_error(void)
{
	for (int i = 0; i < device_count; i++)
		if (devices[i]->context.fault)
			return true;
	return false;
}

/* A launch with <<< >>> returns nothing, so only the last error tells of it. */
static void
note_asking(void)
{
	rt_journal_begin("asked");
	rt_journal_name("asker", gettid());
	rt_journal_end();
}

static void
note_error(cudaError_t error, const char *format, va_list arguments)
{
	char reason[512];

	if (error == cudaErrorInvalidKernelImage && rt_tool != RT_TOOL_PROFILE)
		rt_journal_failure("a kernel could not be built");
	/* In Python, a failure that matters becomes an exception. */
	if (rt_tool != RT_TOOL_CHECK || rt_thread.depth == 0 ||
	    strncmp(rt_thread.call, "cu", strlen("cu")) != 0 ||
	    rt_stack_is_pythons(rt_stack_of_call()))
		return;
	vsnprintf(reason, sizeof reason, format, arguments);
	rt_journal_begin("finding");
	rt_journal_text("kind", "api-error");
	rt_journal_text("call", rt_thread.call);
	rt_journal_text("error", rt_error_name(error));
	rt_journal_text("reason", reason);
	if (rt_thread.bracketed && !has_sticky_error())
		rt_journal_name("asker", gettid());
	rt_journal_stack("stack", rt_stack_of_call());
	rt_journal_end();
}

static struct rt_observer observer = {
    .entered = enter,
    .leaving = leave,
    .origin = rt_stack_of_call,
    .resumed = rt_stack_resume,
    .failed = note_error,
    .noticed = note_asking,
    .faulted = rt_protection_faulted,
    .pick_devices = pick_devices,
    .discarding = rt_allocations_discard,
    .building = rt_timeline_build_begin,
    .built = rt_timeline_build_end,
    .margin = rt_allocation_margin,
    .allocated = rt_allocation_made,
    .segment = rt_allocation_is_segment,
    .freeing = rt_allocation_freeing,
    .keeps = rt_allocation_keep,
    .transferring = rt_transfers_begin,
    .transferred = rt_transfers_end,
    .marked = rt_clocks_mark,
    .follows = rt_clocks_follow,
    .awaited = rt_clocks_await,
    .moves = rt_clocks_move,
    .instrument = rt_instrument,
    .launching = rt_launches_prepare,
    .launched = rt_launches_add,
};

void
rt_observers_start(void)
{
	static const char *const names[] = {NULL, "profile", "metrics",
	    "check"};
	const char *name = secure_getenv("HEDDLE_TOOL");
	const char *journal = rt_setting("HEDDLE_TOOL_JOURNAL");

	if (!name || !journal)
		return;
	for (unsigned i = 1; i < RT_COUNT(names); i++)
		if (strcmp(name, names[i]) == 0 && rt_journal_open(journal))
			rt_tool = i;
	if (!rt_tool)
		return;
	observer.checks = rt_tool == RT_TOOL_CHECK;
	observer.has_deadline = rt_deadline_start();
	rt_observer = &observer;
	process = getpid();
	rt_timeline_record(!rt_setting("HEDDLE_TOOL_PAUSED"));
	rt_journal_begin("process");
	rt_journal_number("process", process);
	rt_journal_end();
	rt_journal_flush();
}
