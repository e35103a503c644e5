/* The stream calls of the API. */
#include "config.h"

#include <pthread.h>

#include "runtime/api/api.h"

static pthread_key_t thread_key;
static bool have_thread_key;

static cudaError_t
create(struct rt_device *device, unsigned flags, cudaStream_t *handle)
{
	struct rt_stream *stream;
	cudaError_t error = rt_stream_create(device, flags, &stream);

	if (error)
		return error;
	stream->handle = rt_handle_create(RT_STREAM, stream);
	if (!stream->handle) {
		rt_stream_destroy(stream);
		return rt_no_memory();
	}
	stream->owner = rt_caller.context;
	*handle = stream->handle;
	return cudaSuccess;
}

static void
destroy(struct rt_stream *stream)
{
	rt_capture_leave(stream);
	rt_stream_destroy(stream);
}

static void
end_thread(void *data)
{
	RT_API_CALL;
	const struct rt_caller *caller = data;

	for (int i = 0; i < RT_MAX_DEVICES; i++) {
		struct rt_stream *stream =
		    rt_handle_object(RT_STREAM, caller->streams[i]);

		/* Such a driver has lost this thread's variables by now. */
		if (stream && !(stream->device->quirks & RT_QUIRK_GONE_AT_EXIT))
			destroy(stream);
	}
}

static cudaError_t
find_own_stream(struct rt_device *device, struct rt_stream **stream)
{
	cudaStream_t *handle = &rt_caller.streams[device->ordinal];
	cudaError_t error = cudaSuccess;

	if (!rt_handle_object(RT_STREAM, *handle)) {
		if (!have_thread_key)
			have_thread_key =
			    pthread_key_create(&thread_key, end_thread) == 0;
		if (!have_thread_key ||
		    pthread_setspecific(thread_key, &rt_caller) != 0)
			return rt_no_memory();
		error = create(device, cudaStreamDefault, handle);
	}
	*stream = rt_handle_object(RT_STREAM, *handle);
	return error;
}

static cudaError_t
find(cudaStream_t handle, struct rt_stream **stream)
{
	struct rt_device *device;

	if (!handle)
		handle = rt_caller.own_default_stream ? cudaStreamPerThread
						      : cudaStreamLegacy;
	if (handle != cudaStreamLegacy && handle != cudaStreamPerThread) {
		*stream = rt_handle_object(RT_STREAM, handle);
		return *stream ? rt_device_use((*stream)->device)
			       : rt_fail(cudaErrorInvalidResourceHandle,
				     "not a live stream");
	}

	cudaError_t error = rt_device_current(&device);
	if (error)
		return error;
	if (handle == cudaStreamPerThread)
		return find_own_stream(device, stream);
	*stream = device->context.legacy;
	return cudaSuccess;
}

cudaError_t
rt_stream_find(cudaStream_t handle, struct rt_stream **stream)
{
	cudaError_t error;

	while (!(error = find(handle, stream)) && (*stream)->taking_graph)
		rt_pause();
	return error;
}

cudaError_t
cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags)
{
	RT_API_CALL;
	struct rt_device *device;

	if (!stream || flags & ~cudaStreamNonBlocking)
		return rt_result(rt_invalid("null result, or bad flags"));

	cudaError_t error = rt_device_current(&device);
	return rt_result(error ? error : create(device, flags, stream));
}

cudaError_t
cudaStreamCreate(cudaStream_t *stream)
{
	RT_API_CALL;
	return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

/* A priority is a hint to the scheduler; lower numbers are more urgent. */
cudaError_t
cudaDeviceGetStreamPriorityRange(int *least, int *greatest)
{
	RT_API_CALL;
	struct rt_device *device;
	cudaError_t error = rt_device_current(&device);

	if (!error && least)
		*least = 0;
	if (!error && greatest)
		*greatest = RT_TOP_PRIORITY;
	return rt_result(error);
}

static int
clamp_priority(int priority)
{
	return priority > 0		 ? 0
	    : priority < RT_TOP_PRIORITY ? RT_TOP_PRIORITY
					 : priority;
}

cudaError_t
cudaStreamCreateWithPriority(cudaStream_t *handle, unsigned flags, int priority)
{
	RT_API_CALL;
	struct rt_stream *stream;
	cudaError_t error = cudaStreamCreateWithFlags(handle, flags);

	if (!error)
		error = rt_stream_find(*handle, &stream);
	if (!error)
		stream->priority = clamp_priority(priority);
	return rt_result(error);
}

cudaError_t
cudaStreamDestroy(cudaStream_t handle)
{
	RT_API_CALL;
	struct rt_stream *stream;

	while ((stream = rt_handle_object(RT_STREAM, handle)) &&
	    stream->holds && !rt_thread.in_callback)
		rt_pause();

	cudaError_t error = stream
	    ? rt_device_use(stream->device)
	    : rt_fail(cudaErrorInvalidResourceHandle, "not a live stream");

	if (!error)
		destroy(stream);
	return rt_result(error);
}

static cudaError_t
find_to_ask(cudaStream_t handle, const void *result, struct rt_stream **stream)
{
	return result ? rt_stream_find(handle, stream) : rt_null_argument();
}

cudaError_t
cudaStreamGetFlags(cudaStream_t handle, unsigned *flags)
{
	RT_API_CALL;
	struct rt_stream *stream;
	cudaError_t error = find_to_ask(handle, flags, &stream);

	if (!error)
		*flags = stream->flags;
	return rt_result(error);
}

cudaError_t
cudaStreamGetPriority(cudaStream_t handle, int *priority)
{
	RT_API_CALL;
	struct rt_stream *stream;
	cudaError_t error = find_to_ask(handle, priority, &stream);

	if (!error)
		*priority = stream->priority;
	return rt_result(error);
}

cudaError_t
cudaStreamGetId(cudaStream_t handle, unsigned long long *id)
{
	RT_API_CALL;
	struct rt_stream *stream;
	cudaError_t error = find_to_ask(handle, id, &stream);

	if (!error)
		*id = stream->id;
	return rt_result(error);
}

cudaError_t
cudaStreamGetDevice(cudaStream_t handle, int *device)
{
	RT_API_CALL;
	struct rt_stream *stream;
	cudaError_t error = find_to_ask(handle, device, &stream);

	if (!error)
		*device = stream->device->ordinal;
	return rt_result(error);
}

static cudaError_t
find_with_attribute(cudaStream_t handle, cudaStreamAttrID attribute,
    const void *value, struct rt_stream **stream)
{
	if (attribute != cudaStreamAttributePriority &&
	    attribute != cudaStreamAttributeAccessPolicyWindow)
		return rt_invalid("a stream has no attribute %d", attribute);
	return find_to_ask(handle, value, stream);
}

cudaError_t
cudaStreamSetAttribute(cudaStream_t handle, cudaStreamAttrID attribute,
    const cudaStreamAttrValue *value)
{
	RT_API_CALL;
	struct rt_stream *stream;
	cudaError_t error =
	    find_with_attribute(handle, attribute, value, &stream);

	if (!error && attribute == cudaStreamAttributePriority)
		stream->priority = clamp_priority(value->priority);
	else if (!error)
		stream->window = value->accessPolicyWindow;
	return rt_result(error);
}

cudaError_t
cudaStreamGetAttribute(cudaStream_t handle, cudaStreamAttrID attribute,
    cudaStreamAttrValue *value)
{
	RT_API_CALL;
	struct rt_stream *stream;
	cudaError_t error =
	    find_with_attribute(handle, attribute, value, &stream);

	if (!error && attribute == cudaStreamAttributePriority)
		value->priority = stream->priority;
	else if (!error)
		value->accessPolicyWindow = stream->window;
	return rt_result(error);
}

static cudaError_t
find_to_wait(cudaStream_t handle, struct rt_stream **stream)
{
	cudaError_t error = rt_stream_find(handle, stream);

	if (!error)
		error = rt_capture_forbid_in(*stream);
	if (!error && *stream == (*stream)->device->context.legacy)
		error = rt_stream_begin(*stream);
	return error ? error : rt_capture_forbid_unsafe(rt_caller.capture_mode);
}

cudaError_t
cudaStreamQuery(cudaStream_t handle)
{
	RT_API_CALL;
	struct rt_stream *stream;
	cudaError_t error = find_to_wait(handle, &stream);

	return rt_result(error ? error : rt_stream_poll(stream));
}

cudaError_t
cudaStreamSynchronize(cudaStream_t handle)
{
	RT_API_CALL;
	struct rt_stream *stream;
	cudaError_t error = find_to_wait(handle, &stream);

	return rt_result(error ? error : rt_stream_wait(stream));
}

cudaError_t
cudaLaunchHostFunc(cudaStream_t handle, cudaHostFn_t function, void *data)
{
	RT_API_CALL;
	struct rt_operation operation = {.type = cudaGraphNodeTypeHost,
	    .call = {.function = function, .data = data}};
	struct rt_stream *stream;
	cudaError_t error =
	    function ? rt_stream_find(handle, &stream) : rt_null_argument();

	return rt_result(
	    error ? error : rt_operation_submit(stream, &operation));
}

cudaError_t
cudaStreamAddCallback(cudaStream_t handle, cudaStreamCallback_t callback,
    void *data, unsigned flags)
{
	RT_API_CALL;
	struct rt_operation operation = {.type = cudaGraphNodeTypeHost,
	    .call = {.callback = callback, .stream = handle, .data = data}};
	struct rt_stream *stream;
	cudaError_t error = callback && !flags
	    ? rt_stream_find(handle, &stream)
	    : rt_invalid("null callback, or flags that are not 0");

	if (!error)
		error = rt_capture_forbid_in(stream);
	return rt_result(
	    error ? error : rt_operation_submit(stream, &operation));
}
