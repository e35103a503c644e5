/* When the profile's driver starts commands, and how it lets them fail. */
#include "config.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "layer.h"

#define MAX_NOTES 8192

/* Notes on OpenCL's objects.  Each holds a reference to its event. */
struct notes {
	struct note {
		void *object;
		cl_event event;
	} items[MAX_NOTES];
	size_t count;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
/* These are guarded by the lock. */
static struct notes gates;    /* a queue, and what holds it until a flush */
static struct notes launches; /* a kernel, and its launch since the last wait */
static struct notes failures; /* a queue, and a command of its that failed */
static struct notes timed;    /* a command that has times */
static cl_command_queue timing; /* the queue whose timing is switched on */

static bool
has_habit(enum habit habit)
{
	return acting->driver->habits & habit;
}

static void
trace(const char *what)
{
	if (getenv("LAYER_TRACE"))
		fprintf(stderr, "layer: %s\n", what);
}

static void
add_note(struct notes *notes, void *object, cl_event event)
{
	if (notes->count == MAX_NOTES)
		abort();
	(void)below.clRetainEvent(event);
	notes->items[notes->count++] = (struct note){object, event};
}

static bool
has_note(const struct notes *notes, const void *object, cl_event event)
{
	for (size_t i = 0; i < notes->count; i++)
		if ((object && notes->items[i].object == object) ||
		    notes->items[i].event == event)
			return true;
	return false;
}

/* Null takes the notes on every object.  The action may be null too. */
static void
take_notes(struct notes *notes, const void *object, void (*action)(cl_event))
{
	pthread_mutex_lock(&lock);
	for (size_t i = notes->count; i-- > 0;) {
		struct note note = notes->items[i];

		if (object && note.object != object)
			continue;
		notes->items[i] = notes->items[--notes->count];
		if (action)
			action(note.event);
		(void)below.clReleaseEvent(note.event);
	}
	pthread_mutex_unlock(&lock);
}

static void
close_gate(cl_command_queue queue)
{
	cl_context context;

	pthread_mutex_lock(&lock);
	if (!has_note(&gates, queue, NULL) &&
	    below.clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT,
		sizeof(cl_context), (void *)&context, NULL) == CL_SUCCESS) {
		cl_event gate = below.clCreateUserEvent(context, NULL);

		(void)below.clEnqueueBarrierWithWaitList(queue, 1, &gate, NULL);
		add_note(&gates, queue, gate);
		(void)below.clReleaseEvent(gate);
	}
	pthread_mutex_unlock(&lock);
}

static void
open_gate(cl_event gate)
{
	(void)below.clSetUserEventStatus(gate, CL_COMPLETE);
}

static void
start(cl_command_queue queue)
{
	take_notes(&gates, queue, open_gate);
}

static bool
should_fail(const char *kind)
{
	static atomic_long seen;
	const char *wanted = getenv("LAYER_FAIL");
	size_t length = strlen(kind);

	return wanted && strncmp(wanted, kind, length) == 0 &&
	    ++seen == strtol(wanted + length + 1, NULL, 10);
}

/* The call succeeds, the command does nothing, and its event says so. */
static cl_int
fail_later(cl_command_queue queue, cl_event *event)
{
	cl_event own;
	cl_int status = below.clEnqueueMarkerWithWaitList(queue, 0, NULL, &own);

	if (status != CL_SUCCESS)
		return status;
	pthread_mutex_lock(&lock);
	add_note(&failures, queue, own);
	pthread_mutex_unlock(&lock);
	if (event)
		*event = own;
	return event ? CL_SUCCESS : below.clReleaseEvent(own);
}

static cl_int
launch(cl_command_queue queue, cl_kernel kernel, cl_uint rank,
    const size_t *offset, const size_t *global, const size_t *local,
    cl_uint count, const cl_event *after, cl_event *event)
{
	cl_int status = limits_check_launch(kernel, rank, local);
	cl_event own;

	if (status != CL_SUCCESS)
		return status;
	trace("launch");
	if (should_fail("launch"))
		return fail_later(queue, event);
	if (should_fail("lose"))
		return below.clEnqueueMarkerWithWaitList(queue, 0, NULL, event);
	if (should_fail("hang"))
		(void)raise(SIGSTOP);
	if (should_fail("crash"))
		(void)raise(SIGKILL);
	if (has_habit(LAZY))
		close_gate(queue);
	status = below.clEnqueueNDRangeKernel(queue, kernel, rank, offset,
	    global, local, count, after, &own);
	if (status != CL_SUCCESS)
		return status;
	pthread_mutex_lock(&lock);
	if (has_habit(LIVE_SVM_LIST))
		add_note(&launches, kernel, own);
	if (queue == timing)
		add_note(&timed, NULL, own);
	pthread_mutex_unlock(&lock);
	if (event)
		*event = own;
	return event ? CL_SUCCESS : below.clReleaseEvent(own);
}

static void
drop(cl_event launched)
{
	fputs("layer: a launch is dropped\n", stderr);
	add_note(&failures, NULL, launched);
}

/* We take the worst case: no launch has left its queue until a wait ends. */
static cl_int
set_exec_info(cl_kernel kernel, cl_kernel_exec_info what, size_t size,
    const void *value)
{
	take_notes(&launches, kernel, drop);
	return below.clSetKernelExecInfo(kernel, what, size, value);
}

/* A later kernel may get its address. */
static cl_int
release_kernel(cl_kernel kernel)
{
	take_notes(&launches, kernel, NULL);
	return below.clReleaseKernel(kernel);
}

static cl_int
write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
    size_t offset, size_t size, const void *from, cl_uint count,
    const cl_event *after, cl_event *event)
{
	trace("write");
	if (should_fail("write"))
		return fail_later(queue, event);
	if (blocking)
		start(queue);
	return below.clEnqueueWriteBuffer(queue, buffer, blocking, offset, size,
	    from, count, after, event);
}

static cl_int
read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
    size_t offset, size_t size, void *to, cl_uint count, const cl_event *after,
    cl_event *event)
{
	trace("read");
	if (blocking)
		start(queue);
	return below.clEnqueueReadBuffer(queue, buffer, blocking, offset, size,
	    to, count, after, event);
}

static cl_int
fill_buffer(cl_command_queue queue, cl_mem buffer, const void *pattern,
    size_t pattern_size, size_t offset, size_t size, cl_uint count,
    const cl_event *after, cl_event *event)
{
	if (should_fail("fill"))
		return fail_later(queue, event);
	return below.clEnqueueFillBuffer(queue, buffer, pattern, pattern_size,
	    offset, size, count, after, event);
}

static cl_int
flush(cl_command_queue queue)
{
	trace("flush");
	start(queue);
	return below.clFlush(queue);
}

static cl_int
finish(cl_command_queue queue)
{
	start(queue);

	cl_int status = below.clFinish(queue);
	take_notes(&launches, NULL, NULL);
	pthread_mutex_lock(&lock);
	if (!has_habit(SILENT_FINISH) && has_note(&failures, queue, NULL))
		status = CL_OUT_OF_RESOURCES;
	pthread_mutex_unlock(&lock);
	return status;
}

static cl_int
wait_for_events(cl_uint count, const cl_event *events)
{
	start(NULL);

	cl_int status = below.clWaitForEvents(count, events);
	take_notes(&launches, NULL, NULL);
	return status;
}

static cl_int
get_event_info(cl_event event, cl_event_info what, size_t room, void *to,
    size_t *needed)
{
	cl_int status = below.clGetEventInfo(event, what, room, to, needed);

	if (status != CL_SUCCESS || what != CL_EVENT_COMMAND_EXECUTION_STATUS ||
	    !to || *(cl_int *)to != CL_COMPLETE)
		return status;
	pthread_mutex_lock(&lock);
	if (has_note(&failures, NULL, event))
		*(cl_int *)to = CL_INVALID_OPERATION;
	pthread_mutex_unlock(&lock);
	return CL_SUCCESS;
}

static cl_int
get_constant_time(cl_event event, cl_profiling_info what, size_t room, void *to,
    size_t *needed)
{
	const cl_ulong time = what - CL_PROFILING_COMMAND_QUEUED;

	(void)event;
	return answer(&time, sizeof time, room, to, needed);
}

static cl_int
switch_timing(cl_command_queue queue, cl_command_queue_properties which,
    cl_bool on, cl_command_queue_properties *old)
{
	if (which != CL_QUEUE_PROFILING_ENABLE || old)
		return CL_INVALID_VALUE;
	pthread_mutex_lock(&lock);
	timing = on ? queue : NULL;
	pthread_mutex_unlock(&lock);
	return CL_SUCCESS;
}

static cl_int
mark(cl_command_queue queue, cl_uint count, const cl_event *after,
    cl_event *event)
{
	cl_int status =
	    below.clEnqueueMarkerWithWaitList(queue, count, after, event);

	pthread_mutex_lock(&lock);
	if (status == CL_SUCCESS && queue == timing)
		add_note(&timed, NULL, *event);
	pthread_mutex_unlock(&lock);
	return status;
}

static cl_int
get_switched_time(cl_event event, cl_profiling_info what, size_t room, void *to,
    size_t *needed)
{
	pthread_mutex_lock(&lock);
	bool has_times = has_note(&timed, NULL, event);
	pthread_mutex_unlock(&lock);
	if (has_times)
		return below.clGetEventProfilingInfo(event, what, room, to,
		    needed);
	fputs("layer: a command has no times\n", stderr);
	return CL_PROFILING_INFO_NOT_AVAILABLE;
}

void
habits_install(struct _cl_icd_dispatch *calls)
{
	calls->clEnqueueNDRangeKernel = launch;
	calls->clSetKernelExecInfo = set_exec_info;
	calls->clReleaseKernel = release_kernel;
	calls->clEnqueueWriteBuffer = write_buffer;
	calls->clEnqueueReadBuffer = read_buffer;
	calls->clEnqueueFillBuffer = fill_buffer;
	calls->clFlush = flush;
	calls->clFinish = finish;
	calls->clWaitForEvents = wait_for_events;
	calls->clGetEventInfo = get_event_info;
	if (has_habit(NO_TIMER))
		calls->clGetEventProfilingInfo = get_constant_time;
	if (has_habit(TIMING_SWITCH)) {
		calls->clSetCommandQueueProperty = switch_timing;
		calls->clEnqueueMarkerWithWaitList = mark;
		calls->clGetEventProfilingInfo = get_switched_time;
	}
}
