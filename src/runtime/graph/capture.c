/*
 * Stream capture.  A capturing stream adds its operations to a graph, each
 * after the stream's frontier.  An event carries a frontier to other streams,
 * which join the capture by waiting for it.
 */
#include "config.h"

#include <stdlib.h>

#include "runtime/graph/graph.h"

static cudaError_t
check_unspoiled(const struct rt_capture *capture)
{
	return capture->spoiled ? rt_fail(cudaErrorStreamCaptureInvalidated,
				      "an earlier call spoiled the capture")
				: cudaSuccess;
}

static void
join(struct rt_capture *capture, struct rt_stream *stream)
{
	stream->capture = capture;
	stream->frontier.count = 0;
	LIST_INSERT_HEAD(&capture->streams, stream, capture_link);
}

/* A graph that the program gave it is left as far as it has got. */
static void
end(struct rt_capture *capture, bool failed)
{
	struct rt_graph *graph = capture->graph;
	struct rt_stream *stream;

	LIST_FOREACH(stream, &capture->streams, capture_link)
		stream->capture = NULL;
	LIST_REMOVE(capture, link);
	free(capture);
	if (graph->capture)
		graph->capture = NULL;
	else if (failed)
		rt_graph_destroy(graph);
	else
		graph->owned = false;
}

void
rt_capture_leave(struct rt_stream *stream)
{
	if (!stream->capture)
		return;
	if (stream->capture->origin == stream)
		end(stream->capture, true);
	else
		LIST_REMOVE(stream, capture_link);
	stream->capture = NULL;
}

cudaError_t
rt_capture_add(struct rt_stream *stream, const struct rt_operation *operation,
    struct rt_graph *child)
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

cudaError_t
rt_capture_extend(struct rt_capture *capture, struct rt_nodes *frontier,
    const cudaGraphNode_t *nodes, size_t count)
{
	return rt_nodes_merge(frontier, nodes, count)
	    ? cudaSuccess
	    : rt_capture_spoil(capture, cudaErrorMemoryAllocation);
}

cudaError_t
rt_capture_record(struct rt_stream *stream, struct rt_event *event)
{
	cudaError_t error = check_unspoiled(stream->capture);

	if (error)
		return error;
	event->capture = stream->capture->id;
	event->frontier.count = 0;
	return rt_capture_extend(stream->capture, &event->frontier,
	    stream->frontier.items, stream->frontier.count);
}

cudaError_t
rt_capture_await(struct rt_stream *stream, const struct rt_event *event)
{
	struct rt_capture *capture = rt_capture_find(event->capture);

	if (!event->capture)
		return event->marker ? rt_capture_spoil(stream->capture,
					   cudaErrorStreamCaptureIsolation)
				     : cudaSuccess;
	if (!capture)
		return rt_capture_forbid_event(event);
	if (stream == stream->device->context.legacy)
		return rt_capture_spoil(capture,
		    cudaErrorStreamCaptureImplicit);
	if (stream->device != capture->origin->device)
		return rt_capture_spoil(capture,
		    cudaErrorStreamCaptureUnsupported);
	if (stream->capture && stream->capture != capture) {
		stream->capture->spoiled = true;
		return rt_capture_spoil(capture, cudaErrorStreamCaptureMerge);
	}
	if (!stream->capture)
		join(capture, stream);
	return rt_capture_extend(capture, &stream->frontier,
	    event->frontier.items, event->frontier.count);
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

			if (node && node->successors.count == 0 &&
			    !rt_nodes_contain(&capture->origin->frontier,
				node->handle))
				return false;
		}
	}
	return true;
}

cudaError_t
rt_capture_begin(struct rt_stream *stream, struct rt_graph *given,
    enum cudaStreamCaptureMode mode)
{
	struct rt_graph *graph = given;

	if (stream == stream->device->context.legacy)
		return rt_fail(cudaErrorStreamCaptureUnsupported,
		    "the legacy stream cannot be captured");
	if (stream->capture)
		return rt_fail(cudaErrorIllegalState,
		    "the stream is already capturing");
	if (given && (given->capture || (given->owned && !given->parent)))
		return rt_fail(cudaErrorIllegalState,
		    "another stream is capturing into the graph");

	struct rt_capture *capture = malloc(sizeof *capture);
	cudaError_t error = !capture ? rt_no_memory()
	    : given		     ? cudaSuccess
				     : rt_graph_create(&graph);

	if (error) {
		free(capture);
		return error;
	}
	if (given)
		graph->capture = capture;
	else
		graph->owned = true;
	*capture = (struct rt_capture){.graph = graph,
	    .origin = stream,
	    .thread = &rt_thread,
	    .mode = mode};
	rt_capture_register(capture);
	join(capture, stream);
	return cudaSuccess;
}

cudaError_t
rt_capture_end(struct rt_stream *stream, cudaGraph_t *result)
{
	struct rt_capture *capture = stream->capture;

	if (result)
		*result = NULL;
	if (!capture)
		return rt_fail(cudaErrorIllegalState,
		    "the stream is not capturing");
	if (!result && !capture->graph->capture && !capture->spoiled)
		return rt_null_argument();
	if (capture->origin != stream)
		return rt_capture_spoil(capture,
		    cudaErrorStreamCaptureUnmatched);
	if (capture->thread != &rt_thread &&
	    capture->mode != cudaStreamCaptureModeRelaxed)
		return rt_fail(cudaErrorStreamCaptureWrongThread,
		    "another thread began the capture");

	cudaError_t error = check_unspoiled(capture);
	if (!error && !is_joined(capture))
		error = rt_fail(cudaErrorStreamCaptureUnjoined,
		    "a stream has not joined the origin");
	if (!error && result)
		*result = capture->graph->handle;
	end(capture, error != cudaSuccess);
	return error;
}

void
rt_captures_discard(const struct rt_device *device)
{
	struct rt_stream *stream;

	LIST_FOREACH(stream, &device->context.streams, link)
		rt_capture_leave(stream);
}
