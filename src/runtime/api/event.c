/* The event calls of the API. */
#include "config.h"

#include "runtime/api/api.h"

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
		return rt_result(rt_invalid("null result, or bad flags"));

	cudaError_t error = rt_device_current(&device);
	return rt_result(
	    error ? error : rt_event_create(device, flags, handle));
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
		rt_event_destroy(handle);
	return rt_result(error);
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
	return rt_result(
	    submit(cudaGraphNodeTypeEventRecord, stream, event, flags));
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
	return rt_result(
	    submit(cudaGraphNodeTypeWaitEvent, stream, event, flags));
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
		return rt_result(error);

	cl_int state = rt_event_poll(event);
	return rt_result(state > CL_COMPLETE
		? cudaErrorNotReady
		: rt_device_waited(event->device, state));
}

cudaError_t
cudaEventSynchronize(cudaEvent_t handle)
{
	RT_API_CALL;
	struct rt_event *event;
	cudaError_t error = find_to_ask(handle, &event);

	return rt_result(error ? error : rt_event_wait(event));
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
	cl_int state = rt_event_poll(event);

	if (state != CL_COMPLETE)
		return state > CL_COMPLETE
		    ? cudaErrorNotReady
		    : rt_device_waited(event->device, state);
	*time = event->time;
	if (*time)
		return cudaSuccess;
	return rt_check(rt_clock_read(event->device, event->marker,
			    CL_PROFILING_COMMAND_END, time),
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
		return rt_result(error);

	double elapsed = from <= to
	    ? (double)(to - from - rt_stalls_within(first, last, from, to))
	    : -(double)(from - to - rt_stalls_within(last, first, to, from));
	*milliseconds = (float)(elapsed / 1e6);
	return cudaSuccess;
}
