/*
 * Stream capture.  A capturing stream adds its operations to a graph, each
 * after the stream's frontier.  An event carries a frontier to other streams,
 * which join the capture by waiting for it.
 */
#include "config.h"

#include <stdlib.h>

#include "runtime/graph/graph.h"

struct rt_capture {
	LIST_ENTRY(rt_capture) link;
	unsigned long long id;
	struct rt_graph *graph;
	struct rt_stream *origin;
	LIST_HEAD(, rt_stream) streams; /* the origin among them */
	const struct rt_thread *thread;
	enum cudaStreamCaptureMode mode;
	bool spoiled;
};

static LIST_HEAD(, rt_capture) captures;

static cudaError_t
spoil(struct rt_capture *capture, cudaError_t error)
{
	capture->spoiled = true;
	return rt_fail(error, "not allowed during capture");
}

static cudaError_t
check_unspoiled(const struct rt_capture *capture)
{
	return capture->spoiled ? rt_fail(cudaErrorStreamCaptureInvalidated,
				      "an earlier call spoiled the capture")
				: cudaSuccess;
}

static struct rt_capture *
find(unsigned long long id)
{
	struct rt_capture *capture = LIST_FIRST(&captures);

	while (capture && capture->id != id)
		capture = LIST_NEXT(capture, link);
	return capture;
}

static void
join(struct rt_capture *capture, struct rt_stream *stream)
{
	stream->capture = capture;
	stream->frontier.count = 0;
	LIST_INSERT_HEAD(&capture->streams, stream, capture_link);
}

/* Returns the graph. */
static struct rt_graph *
end(struct rt_capture *capture)
{
	struct rt_graph *graph = capture->graph;
	struct rt_stream *stream;

	LIST_FOREACH(stream, &capture->streams, capture_link)
		stream->capture = NULL;
	LIST_REMOVE(capture, link);
	free(capture);
	graph->owned = false;
	return graph;
}

void
rt_capture_leave(struct rt_stream *stream)
{
	if (!stream->capture)
		return;
	if (stream->capture->origin == stream)
		rt_graph_destroy(end(stream->capture));
	else
		LIST_REMOVE(stream, capture_link);
	stream->capture = NULL;
}

cudaError_t
rt_capture_forbid_in(const struct rt_stream *stream)
{
	return stream->capture
	    ? spoil(stream->capture, cudaErrorStreamCaptureUnsupported)
	    : cudaSuccess;
}

cudaError_t
rt_capture_forbid_on(const struct rt_device *device)
{
	struct rt_capture *capture;
	cudaError_t error = cudaSuccess;

	LIST_FOREACH(capture, &captures, link)
		if (capture->origin->device == device)
			error =
			    spoil(capture, cudaErrorStreamCaptureUnsupported);
	return error;
}

/* A capture that the legacy stream would have to wait for, or null. */
static struct rt_capture *
find_blocking(const struct rt_device *device)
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
	struct rt_capture *capture = find_blocking(device);

	return capture ? spoil(capture, cudaErrorStreamCaptureImplicit)
		       : cudaSuccess;
}

cudaError_t
rt_capture_forbid_event(const struct rt_event *event)
{
	if (!event->capture)
		return cudaSuccess;

	struct rt_capture *capture = find(event->capture);
	return capture
	    ? spoil(capture, cudaErrorCapturedEvent)
	    : rt_invalid(
		  "the event was last recorded in a capture that has ended");
}

cudaError_t
rt_capture_forbid_unsafe(void)
{
	enum cudaStreamCaptureMode mode = rt_thread.capture_mode;
	struct rt_capture *capture;
	cudaError_t error = cudaSuccess;

	if (mode == cudaStreamCaptureModeRelaxed)
		return cudaSuccess;
	LIST_FOREACH(capture, &captures, link)
		if (capture->thread == &rt_thread
			? capture->mode != cudaStreamCaptureModeRelaxed
			: capture->mode == cudaStreamCaptureModeGlobal &&
			    mode == cudaStreamCaptureModeGlobal)
			error =
			    spoil(capture, cudaErrorStreamCaptureUnsupported);
	return error;
}

cudaError_t
rt_capture_add(struct rt_stream *stream, const struct rt_operation *operation,
    const struct rt_graph *child)
{
	struct rt_capture *capture = stream->capture;
	struct rt_node *node;
	cudaError_t error = check_unspoiled(capture);

	if (!error)
		error = rt_node_add(capture->graph, operation, child,
		    stream->frontier.items, stream->frontier.count, &node);
	if (!error) {
		stream->frontier.count = 0;
		if (!rt_nodes_add(&stream->frontier, node->handle))
			error = rt_no_memory();
	}
	capture->spoiled = error != cudaSuccess;
	return error;
}

static cudaError_t
extend(struct rt_capture *capture, struct rt_nodes *frontier,
    const cudaGraphNode_t *nodes, size_t count)
{
	return rt_nodes_merge(frontier, nodes, count)
	    ? cudaSuccess
	    : spoil(capture, cudaErrorMemoryAllocation);
}

cudaError_t
rt_capture_record(struct rt_stream *stream, struct rt_event *event)
{
	cudaError_t error = check_unspoiled(stream->capture);

	if (error)
		return error;
	event->capture = stream->capture->id;
	event->frontier.count = 0;
	return extend(stream->capture, &event->frontier, stream->frontier.items,
	    stream->frontier.count);
}

cudaError_t
rt_capture_await(struct rt_stream *stream, const struct rt_event *event)
{
	struct rt_capture *capture = find(event->capture);

	if (!event->capture)
		return event->marker
		    ? spoil(stream->capture, cudaErrorStreamCaptureIsolation)
		    : cudaSuccess;
	if (!capture)
		return rt_capture_forbid_event(event);
	if (stream == stream->device->context.legacy)
		return spoil(capture, cudaErrorStreamCaptureImplicit);
	if (stream->device != capture->origin->device)
		return spoil(capture, cudaErrorStreamCaptureUnsupported);
	if (stream->capture && stream->capture != capture) {
		stream->capture->spoiled = true;
		return spoil(capture, cudaErrorStreamCaptureMerge);
	}
	if (!stream->capture)
		join(capture, stream);
	return extend(capture, &stream->frontier, event->frontier.items,
	    event->frontier.count);
}

cudaError_t
cudaStreamBeginCapture(cudaStream_t handle, enum cudaStreamCaptureMode mode)
{
	RT_API_CALL;
	static unsigned long long last_id;
	struct rt_stream *stream;
	struct rt_graph *graph;
	cudaError_t error = (unsigned)mode <= cudaStreamCaptureModeRelaxed
	    ? rt_stream_find(handle, &stream)
	    : rt_invalid("bad mode");

	if (error)
		return error;
	if (stream == stream->device->context.legacy)
		return rt_fail(cudaErrorStreamCaptureUnsupported,
		    "the legacy stream cannot be captured");
	if (stream->capture)
		return rt_fail(cudaErrorIllegalState,
		    "the stream is already capturing");
	error = rt_graph_create(&graph);
	if (error)
		return error;

	struct rt_capture *capture = malloc(sizeof *capture);
	if (!capture) {
		rt_graph_destroy(graph);
		return rt_no_memory();
	}
	graph->owned = true;
	*capture = (struct rt_capture){.id = ++last_id,
	    .graph = graph,
	    .origin = stream,
	    .thread = &rt_thread,
	    .mode = mode};
	LIST_INSERT_HEAD(&captures, capture, link);
	join(capture, stream);
	return cudaSuccess;
}

/* Whether every stream's work leads on to the origin. */
static bool
is_joined(const struct rt_capture *capture)
{
	const struct rt_stream *stream;

	LIST_FOREACH(stream, &capture->streams, capture_link) {
		for (size_t i = 0; i < stream->frontier.count; i++) {
			const struct rt_node *node =
			    rt_node_at(&stream->frontier, i);

			if (node && node->before.count == 0 &&
			    !rt_nodes_contain(&capture->origin->frontier,
				node->handle))
				return false;
		}
	}
	return true;
}

cudaError_t
cudaStreamEndCapture(cudaStream_t handle, cudaGraph_t *result)
{
	RT_API_CALL;
	struct rt_stream *stream;
	cudaError_t error =
	    result ? rt_stream_find(handle, &stream) : rt_null_argument();

	if (error)
		return error;

	struct rt_capture *capture = stream->capture;
	*result = NULL;
	if (!capture)
		return rt_fail(cudaErrorIllegalState,
		    "the stream is not capturing");
	if (capture->origin != stream)
		return spoil(capture, cudaErrorStreamCaptureUnmatched);
	if (capture->thread != &rt_thread &&
	    capture->mode != cudaStreamCaptureModeRelaxed)
		return rt_fail(cudaErrorStreamCaptureWrongThread,
		    "another thread began the capture");
	error = check_unspoiled(capture);
	if (!error && !is_joined(capture))
		error = rt_fail(cudaErrorStreamCaptureUnjoined,
		    "a stream has not joined the origin");

	struct rt_graph *graph = end(capture);
	if (error)
		rt_graph_destroy(graph);
	else
		*result = graph->handle;
	return error;
}

cudaError_t
cudaStreamGetCaptureInfo(cudaStream_t handle,
    enum cudaStreamCaptureStatus *status, unsigned long long *id,
    cudaGraph_t *graph, const cudaGraphNode_t **after, size_t *count)
{
	RT_API_CALL;
	struct rt_stream *stream;
	cudaError_t error =
	    status ? rt_stream_find(handle, &stream) : rt_null_argument();

	if (error)
		return error;
	if (stream == stream->device->context.legacy &&
	    find_blocking(stream->device))
		return rt_fail(cudaErrorStreamCaptureImplicit,
		    "a blocking stream is capturing");

	const struct rt_capture *capture = stream->capture;
	*status = !capture     ? cudaStreamCaptureStatusNone
	    : capture->spoiled ? cudaStreamCaptureStatusInvalidated
			       : cudaStreamCaptureStatusActive;
	if (id)
		*id = capture ? capture->id : 0;
	if (graph)
		*graph = capture ? capture->graph->handle : NULL;
	if (after)
		*after = capture ? stream->frontier.items : NULL;
	if (count)
		*count = capture ? stream->frontier.count : 0;
	return cudaSuccess;
}

cudaError_t
cudaStreamIsCapturing(cudaStream_t stream, enum cudaStreamCaptureStatus *status)
{
	RT_API_CALL;
	return cudaStreamGetCaptureInfo(stream, status, NULL, NULL, NULL, NULL);
}

cudaError_t
cudaStreamUpdateCaptureDependencies(cudaStream_t handle, cudaGraphNode_t *after,
    size_t count, unsigned flags)
{
	RT_API_CALL;
	struct rt_stream *stream;
	cudaError_t error =
	    (after || !count) && flags <= cudaStreamSetCaptureDependencies
	    ? rt_stream_find(handle, &stream)
	    : rt_invalid("null nodes, or bad flags");

	if (error)
		return error;
	if (!stream->capture)
		return rt_fail(cudaErrorIllegalState,
		    "the stream is not capturing");
	for (size_t i = 0; i < count; i++) {
		const struct rt_node *node =
		    rt_handle_object(RT_NODE, after[i]);

		if (!node || node->graph != stream->capture->graph)
			return rt_invalid("not a node of the captured graph");
	}
	if (flags == cudaStreamSetCaptureDependencies)
		stream->frontier.count = 0;
	return extend(stream->capture, &stream->frontier, after, count);
}

cudaError_t
cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode *mode)
{
	RT_API_CALL;
	enum cudaStreamCaptureMode old = rt_thread.capture_mode;

	if (!mode || (unsigned)*mode > cudaStreamCaptureModeRelaxed)
		return rt_invalid("null or bad mode");
	rt_thread.capture_mode = *mode;
	*mode = old;
	return cudaSuccess;
}
