/* Events.  A recorded event is a marker in its stream's queue. */
#include "config.h"

#include <stdlib.h>

#include "runtime/graph/graph.h"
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

cudaError_t
cudaEventCreateWithFlags(cudaEvent_t *handle, unsigned flags)
{
	RT_API_CALL;
	struct rt_device *device;

	if (!handle ||
	    flags &
		~(cudaEventBlockingSync | cudaEventDisableTiming |
		    cudaEventInterprocess) ||
	    (flags & cudaEventInterprocess &&
		!(flags & cudaEventDisableTiming)))
		return rt_invalid("null result, or bad flags");

	cudaError_t error = rt_device_current(&device);
	return error ? error : rt_event_create(device, flags, handle);
}

cudaError_t
cudaEventCreate(cudaEvent_t *event)
{
	RT_API_CALL;
	return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t
cudaEventDestroy(cudaEvent_t handle)
{
	RT_API_CALL;
	struct rt_event *event;
	cudaError_t error = rt_event_find(handle, &event);

	if (!error)
		destroy(event);
	return error;
}

cudaError_t
rt_event_record(struct rt_stream *stream, cudaEvent_t handle)
{
	struct rt_event *event;
	cl_event marker;
	cudaError_t error = rt_event_find(handle, &event);

	if (!error && event->device != stream->device)
		error = rt_fail(cudaErrorInvalidResourceHandle,
		    "the event is another device's");
	if (!error)
		error = rt_stream_mark(stream, &marker);
	if (error)
		return error;
	rt_marker_release(event->marker);
	event->marker = rt_marker_retain(marker);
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
	if (event->device == stream->device)
		return rt_stream_follow(stream, event->marker);
	/* A queue cannot wait for an event of another context. */
	return rt_task_enqueue(stream,
	    (struct rt_task){wait_for_marker, release_marker,
		rt_marker_retain(event->marker), true});
}

/* A record or a wait.  Under capture it is an edge, or if flagged a node. */
static cudaError_t
submit(enum cudaGraphNodeType type, cudaStream_t stream_handle,
    cudaEvent_t handle, unsigned flags)
{
	bool records = type == cudaGraphNodeTypeEventRecord;
	struct rt_stream *stream;
	struct rt_event *event;
	cudaError_t error = rt_stream_find(stream_handle, &stream);

	if (!error)
		error = rt_event_find(handle, &event);
	if (error)
		return error;
	if (flags > cudaEventRecordExternal)
		return rt_invalid("bad flags");
	if (flags && !stream->capture)
		return rt_fail(cudaErrorIllegalState,
		    "only a capturing stream takes the external flag");
	if (!flags && records && stream->capture)
		return rt_capture_record(stream, event);
	if (!flags && !records && (stream->capture || event->capture))
		return rt_capture_await(stream, event);
	return rt_operation_submit(stream,
	    &(struct rt_operation){.type = type, .event = handle});
}

cudaError_t
cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags)
{
	RT_API_CALL;
	return submit(cudaGraphNodeTypeEventRecord, stream, event, flags);
}

cudaError_t
cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
	RT_API_CALL;
	return cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

cudaError_t
cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags)
{
	RT_API_CALL;
	return submit(cudaGraphNodeTypeWaitEvent, stream, event, flags);
}

static cudaError_t
find_to_ask(cudaEvent_t handle, struct rt_event **event)
{
	cudaError_t error = rt_event_find(handle, event);

	return error ? error : rt_capture_forbid_event(*event);
}

cudaError_t
cudaEventQuery(cudaEvent_t handle)
{
	RT_API_CALL;
	struct rt_event *event;
	cudaError_t error = find_to_ask(handle, &event);

	if (error || !event->marker)
		return error;

	cl_int state = rt_marker_state(event->marker);
	return state > CL_COMPLETE ? cudaErrorNotReady
				   : rt_device_waited(event->device, state);
}

cudaError_t
cudaEventSynchronize(cudaEvent_t handle)
{
	RT_API_CALL;
	struct rt_event *event;
	cudaError_t error = find_to_ask(handle, &event);

	if (error || !event->marker)
		return error;

	struct rt_device *device = event->device;
	cl_event marker = rt_marker_retain(event->marker);
	rt_unlock();
	cl_int status = wait_for_marker(marker);
	rt_lock();
	rt_marker_release(marker);
	return rt_device_waited(device, status);
}

static cudaError_t
find_timed(cudaEvent_t handle, struct rt_event **event)
{
	cudaError_t error = find_to_ask(handle, event);

	if (!error &&
	    (!(*event)->marker || (*event)->flags & cudaEventDisableTiming))
		error = rt_fail(cudaErrorInvalidResourceHandle,
		    "the event is unrecorded, or keeps no time");
	return error;
}

static cudaError_t
read_time(const struct rt_event *event, cl_ulong *time)
{
	cl_int state = rt_marker_state(event->marker);

	if (state != CL_COMPLETE)
		return state > CL_COMPLETE
		    ? cudaErrorNotReady
		    : rt_device_waited(event->device, state);
	return rt_check(rt_cl.GetEventProfilingInfo(event->marker,
			    CL_PROFILING_COMMAND_END, sizeof *time, time, NULL),
	    "reading an event's time");
}

cudaError_t
cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end)
{
	RT_API_CALL;
	struct rt_event *first, *last;
	cl_ulong from = 0, to = 0;
	cudaError_t error =
	    milliseconds ? find_timed(start, &first) : rt_null_argument();

	if (!error)
		error = find_timed(end, &last);
	if (!error && first->device != last->device)
		error = rt_fail(cudaErrorInvalidResourceHandle,
		    "the events are on different devices");
	if (!error)
		error = read_time(first, &from);
	if (!error)
		error = read_time(last, &to);
	if (error)
		return error;

	double elapsed = from <= to
	    ? (double)(to - from - rt_stalls_within(first, last, from, to))
	    : -(double)(from - to - rt_stalls_within(last, first, to, from));
	*milliseconds = (float)(elapsed / 1e6);
	return cudaSuccess;
}
