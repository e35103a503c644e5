/*
 * Launching an executable graph.  Lane 0 is the stream that it is launched in,
 * the others are helper streams of that one, and an edge between lanes is a
 * marker.
 */
#include "config.h"

#include "runtime/graph/graph.h"

static cudaError_t
enqueue_node(struct rt_stream *stream, const struct rt_node *node)
{
	cudaError_t error = cudaSuccess;

	if (!node->child)
		return node->disabled
		    ? error
		    : rt_operation_enqueue(stream, &node->operation);
	for (size_t i = 0; i < node->child->count && !error; i++)
		error = enqueue_node(stream, node->child->order[i]);
	return error;
}

static cudaError_t
enqueue_in_lane(struct rt_stream *lane, struct rt_node *node)
{
	cudaError_t error = cudaSuccess;
	cl_event tail;

	for (size_t i = 0; i < node->after.count && !error; i++) {
		const struct rt_node *earlier = rt_node_at(&node->after, i);

		if (earlier->lane != node->lane && earlier->marker)
			error = rt_stream_follow(lane, earlier->marker);
	}
	if (!error)
		error = enqueue_node(lane, node);
	if (error || !node->signals || !lane->busy)
		return error;
	error = rt_stream_tail(lane, &tail);
	if (!error)
		node->marker = rt_marker_retain(tail);
	return error;
}

static cudaError_t
enqueue_in_lanes(struct rt_stream *stream, const struct rt_exec *exec)
{
	const struct rt_graph *graph = exec->graph;
	struct rt_stream **lanes = stream->lanes;
	cudaError_t error = cudaSuccess;

	for (unsigned i = 1; i < exec->lanes && !error; i++) {
		if (!lanes[i])
			error = rt_stream_create(stream->device,
			    cudaStreamNonBlocking, &lanes[i]);
		if (!error)
			error = rt_stream_follow_stream(lanes[i], stream);
	}
	for (size_t i = 0; i < graph->count && !error; i++) {
		struct rt_node *node = graph->order[i];

		error = enqueue_in_lane(node->lane ? lanes[node->lane] : stream,
		    node);
	}
	for (size_t i = 0; i < graph->count; i++) {
		rt_marker_release(graph->nodes[i]->marker);
		graph->nodes[i]->marker = NULL;
	}
	for (unsigned i = 1; i < exec->lanes && lanes[i]; i++) {
		cudaError_t joined = rt_stream_follow_stream(stream, lanes[i]);

		error = error ? error : joined;
	}
	return error;
}

static cudaError_t
enqueue(struct rt_stream *stream, struct rt_exec *exec)
{
	struct rt_event *launched = rt_handle_object(RT_EVENT, exec->launched);
	cudaError_t error = rt_stream_begin(stream);

	if (!error && launched && exec->stream_id != stream->id)
		error = rt_event_await(stream, exec->launched);
	if (!error && (!launched || launched->device != stream->device)) {
		rt_event_destroy(exec->launched);
		error = rt_event_create(stream->device, cudaEventDisableTiming,
		    &exec->launched);
	}
	if (!error && exec->lanes > 1)
		error = enqueue_in_lanes(stream, exec);
	for (size_t i = 0; !error && exec->lanes == 1 && i < exec->graph->count;
	    i++)
		error = enqueue_node(stream, exec->graph->order[i]);
	exec->stream_id = stream->id;
	return error ? error : rt_event_record(stream, exec->launched);
}

/* A node may have to be built again, and other threads run meanwhile. */
cudaError_t
cudaGraphLaunch(cudaGraphExec_t handle, cudaStream_t stream_handle)
{
	RT_API_CALL;
	struct rt_exec *exec;
	struct rt_stream *stream;
	cudaError_t error = rt_exec_find(handle, &exec);

	if (error)
		return error;
	exec->holds++;
	error = rt_stream_find(stream_handle, &stream);
	if (!error && !stream->capture) {
		stream->holds++;
		stream->taking_graph = true;
		error = enqueue(stream, exec);
		stream->taking_graph = false;
		stream->holds--;
	}
	exec->holds--;
	if (error)
		return error;
	if (stream->capture)
		return rt_capture_add(stream,
		    &(struct rt_operation){.type = cudaGraphNodeTypeGraph},
		    exec->graph);
	return rt_stream_pace(stream);
}
