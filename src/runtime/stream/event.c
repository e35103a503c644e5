/* Events.  A recorded event is a marker in its stream's queue. */
#include "config.h"

#include <stdlib.h>
#include <time.h>

#include "runtime/stream/stream.h"

cudaError_t
rt_event_find(cudaEvent_t handle, struct rt_event **event)
{
	*event = rt_handle_object(RT_EVENT, handle);
	return *event
	    ? rt_device_use((*event)->device)
	    : rt_fail(cudaErrorInvalidResourceHandle, "not a live event");
}

static void
destroy(struct rt_event *event)
{
	LIST_REMOVE(event, link);
	rt_handle_destroy(event->handle);
	rt_marker_release(event->marker);
	free(event->frontier.items);
	free(event);
}

void
rt_events_discard(struct rt_device *device)
{
	struct rt_event *event = LIST_FIRST(&device->context.events);

	for (struct rt_event *next; event; event = next) {
		next = LIST_NEXT(event, link);
		destroy(event);
	}
}

cudaError_t
rt_event_create(struct rt_device *device, unsigned flags, cudaEvent_t *handle)
{
	struct rt_event *event = calloc(1, sizeof *event);

	if (!event || !(event->handle = rt_handle_create(RT_EVENT, event))) {
		free(event);
		return rt_no_memory();
	}
	event->device = device;
	event->flags = flags;
	LIST_INSERT_HEAD(&device->context.events, event, link);
	*handle = event->handle;
	return cudaSuccess;
}

void
rt_event_destroy(cudaEvent_t handle)
{
	struct rt_event *event = rt_handle_object(RT_EVENT, handle);

	if (event)
		destroy(event);
}

/*
 * Where a marker is costly and the device's clock is the host's, a record adds
 * nothing to the queue.  It ends with the stream's last command, or else now.
 */
static cudaError_t
find_place(struct rt_stream *stream, bool timed, cl_event *marker,
    cl_ulong *time)
{
	struct timespec now;

	*time = 0;
	*marker = stream->busy ? stream->tail : stream->device->context.passed;
	if (!*marker || !(stream->device->quirks & RT_QUIRK_HOST_CLOCK)) {
		rt_stream_added(stream);
		return timed ? rt_stream_timed_tail(stream, marker)
			     : rt_stream_tail(stream, marker);
	}
	if (rt_marker_state(*marker) == CL_COMPLETE &&
	    clock_gettime(CLOCK_MONOTONIC_RAW, &now) == 0)
		*time = now.tv_sec * (cl_ulong)1000000000 + now.tv_nsec;
	return cudaSuccess;
}

cudaError_t
rt_event_record(struct rt_stream *stream, cudaEvent_t handle)
{
	struct rt_event *event;
	cl_event marker;
	cl_ulong time;
	cudaError_t error = rt_event_find(handle, &event);

	if (!error && event->device != stream->device)
		error = rt_fail(cudaErrorInvalidResourceHandle,
		    "the event is another device's");
	if (!error)
		error = find_place(stream,
		    !(event->flags & cudaEventDisableTiming), &marker, &time);
	if (error)
		return error;
	marker = rt_marker_retain(marker);
	rt_marker_release(event->marker);
	event->marker = marker;
	event->time = time;
	event->stall = stream->device->context.stalls;
	event->stream = stream->id;
	event->capture = 0;
	return cudaSuccess;
}

static cl_int
wait_for_marker(void *data)
{
	cl_event marker = data;

	return rt_cl.WaitForEvents(1, &marker);
}

static void
release_marker(void *marker)
{
	rt_marker_release(marker);
}

cudaError_t
rt_event_await(struct rt_stream *stream, cudaEvent_t handle)
{
	struct rt_event *event;
	cudaError_t error = rt_event_find(handle, &event);

	if (error || !event->marker)
		return error;
	if (event->stream != stream->id)
		rt_latch_open_for(event);
	if (event->device == stream->device)
		return rt_stream_follow(stream, event->marker);
	if (rt_is_checked())
		rt_observer->follows(stream, event->marker);
	/* A queue cannot wait for an event of another context. */
	return rt_task_enqueue(stream,
	    (struct rt_task){wait_for_marker, release_marker,
		rt_marker_retain(event->marker), true});
}

cl_int
rt_event_poll(const struct rt_event *event)
{
	cl_int state = rt_marker_state(event->marker);

	if (state > CL_COMPLETE)
		rt_latch_open_for(event);
	if (rt_is_checked() && state == CL_COMPLETE)
		rt_observer->follows(NULL, event->marker);
	return state;
}

cudaError_t
rt_event_wait(const struct rt_event *event)
{
	if (!event->marker)
		return cudaSuccess;

	struct rt_device *device = event->device;
	cl_event marker = rt_marker_retain(event->marker);
	rt_latch_open_for(event);
	rt_unlock();
	cl_int status = wait_for_marker(marker);
	rt_lock();
	if (rt_is_checked())
		rt_observer->follows(NULL, marker);
	rt_marker_release(marker);
	return rt_device_waited(device, status);
}
