/* The calls that begin, end and ask about stream capture. */
#include "config.h"

#include "runtime/api/graphs/graphs.h"

cudaError_t
cudaStreamBeginCapture(cudaStream_t handle, enum cudaStreamCaptureMode mode)
{
	RT_API_CALL;
	struct rt_stream *stream;
	cudaError_t error = (unsigned)mode <= cudaStreamCaptureModeRelaxed
	    ? rt_stream_find(handle, &stream)
	    : rt_invalid("bad mode");

	return rt_result(error ? error : rt_capture_begin(stream, NULL, mode));
}

static cudaError_t
check_nodes(const struct rt_graph *graph, const cudaGraphNode_t *nodes,
    size_t count)
{
	for (size_t i = 0; i < count; i++) {
		const struct rt_node *node =
		    rt_handle_object(RT_NODE, nodes[i]);

		if (!node || node->graph != graph)
			return rt_invalid("not a node of the captured graph");
	}
	return cudaSuccess;
}

/* Edge data only lets a node start early, so a full dependency honours it. */
cudaError_t
cudaStreamBeginCaptureToGraph(cudaStream_t handle, cudaGraph_t graph_handle,
    const cudaGraphNode_t *after, RT_UNUSED const cudaGraphEdgeData *data,
    size_t count, enum cudaStreamCaptureMode mode)
{
	RT_API_CALL;
	struct rt_stream *stream;
	struct rt_graph *graph;
	cudaError_t error =
	    (after || !count) && (unsigned)mode <= cudaStreamCaptureModeRelaxed
	    ? rt_stream_find(handle, &stream)
	    : rt_invalid("null nodes, or bad mode");

	if (!error)
		error = rt_graph_find(graph_handle, &graph);
	if (!error)
		error = check_nodes(graph, after, count);
	if (!error)
		error = rt_capture_begin(stream, graph, mode);
	return rt_result(error ? error
			       : rt_capture_extend(stream->capture,
				     &stream->frontier, after, count));
}

cudaError_t
cudaStreamEndCapture(cudaStream_t handle, cudaGraph_t *result)
{
	RT_API_CALL;
	struct rt_stream *stream;
	cudaError_t error = rt_stream_find(handle, &stream);

	return rt_result(error ? error : rt_capture_end(stream, result));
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
		return rt_result(error);
	if (stream == stream->device->context.legacy &&
	    rt_capture_blocking(stream->device))
		return rt_result(rt_fail(cudaErrorStreamCaptureImplicit,
		    "a blocking stream is capturing"));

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
		return rt_result(error);
	if (!stream->capture)
		return rt_result(rt_fail(cudaErrorIllegalState,
		    "the stream is not capturing"));
	error = check_nodes(stream->capture->graph, after, count);
	if (error)
		return rt_result(error);
	if (flags == cudaStreamSetCaptureDependencies)
		stream->frontier.count = 0;
	return rt_result(rt_capture_extend(stream->capture, &stream->frontier,
	    after, count));
}

cudaError_t
cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode *mode)
{
	RT_API_CALL;
	enum cudaStreamCaptureMode old = rt_caller.capture_mode;

	if (!mode || (unsigned)*mode > cudaStreamCaptureModeRelaxed)
		return rt_result(rt_invalid("null or bad mode"));
	rt_caller.capture_mode = *mode;
	*mode = old;
	return cudaSuccess;
}
