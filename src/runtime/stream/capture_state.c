/*
 * Which streams are capturing, and the calls that this forbids.  Such a call
 * fails, and spoils the capture.  graph/capture.c fills the captures' graphs.
 */
#include "config.h"

#include "runtime/stream/stream.h"

static LIST_HEAD(, rt_capture) captures;

void
rt_capture_register(struct rt_capture *capture)
{
	static unsigned long long last_id;

	capture->id = ++last_id;
	LIST_INSERT_HEAD(&captures, capture, link);
}

cudaError_t
rt_capture_spoil(struct rt_capture *capture, cudaError_t error)
{
	capture->spoiled = true;
	return rt_fail(error, "not allowed during capture");
}

struct rt_capture *
rt_capture_find(unsigned long long id)
{
	struct rt_capture *capture = LIST_FIRST(&captures);

	while (capture && capture->id != id)
		capture = LIST_NEXT(capture, link);
	return capture;
}

cudaError_t
rt_capture_forbid_in(const struct rt_stream *stream)
{
	return stream->capture ? rt_capture_spoil(stream->capture,
				     cudaErrorStreamCaptureUnsupported)
			       : cudaSuccess;
}

cudaError_t
rt_capture_forbid_on(const struct rt_device *device)
{
	struct rt_capture *capture;
	cudaError_t error = cudaSuccess;

	LIST_FOREACH(capture, &captures, link)
		if (capture->origin->device == device)
			error = rt_capture_spoil(capture,
			    cudaErrorStreamCaptureUnsupported);
	return error;
}

struct rt_capture *
rt_capture_blocking(const struct rt_device *device)
{
	struct rt_capture *capture;
	const struct rt_stream *stream;

	LIST_FOREACH(capture, &captures, link)
		LIST_FOREACH(stream, &capture->streams, capture_link)
			if (stream->device == device &&
			    !(stream->flags & cudaStreamNonBlocking))
				return capture;
	return NULL;
}

cudaError_t
rt_capture_forbid_legacy(const struct rt_device *device)
{
	struct rt_capture *capture = rt_capture_blocking(device);

	return capture
	    ? rt_capture_spoil(capture, cudaErrorStreamCaptureImplicit)
	    : cudaSuccess;
}

cudaError_t
rt_capture_forbid_event(const struct rt_event *event)
{
	if (!event->capture)
		return cudaSuccess;

	struct rt_capture *capture = rt_capture_find(event->capture);
	return capture
	    ? rt_capture_spoil(capture, cudaErrorCapturedEvent)
	    : rt_invalid(
		  "the event was last recorded in a capture that has ended");
}

cudaError_t
rt_capture_forbid_unsafe(enum cudaStreamCaptureMode mode)
{
	struct rt_capture *capture;
	cudaError_t error = cudaSuccess;

	if (mode == cudaStreamCaptureModeRelaxed)
		return cudaSuccess;
	LIST_FOREACH(capture, &captures, link)
		if (capture->thread == &rt_thread
			? capture->mode != cudaStreamCaptureModeRelaxed
			: capture->mode == cudaStreamCaptureModeGlobal &&
			    mode == cudaStreamCaptureModeGlobal)
			error = rt_capture_spoil(capture,
			    cudaErrorStreamCaptureUnsupported);
	return error;
}
