/*
 * Launching an executable graph.  Queue 0 is the stream that it is launched in,
 * the others are helper streams of that one, and an edge between queues is a
 * marker.  Each queue gathers its small launches into a series.
 */
#include "config.h"

#include "runtime/graph/graph.h"

static cudaError_t
enqueue_node(struct rt_stream *stream, struct rt_exec *exec,
    const struct rt_node *node)
{
	if (node->operation.type == cudaGraphNodeTypeConditional)
		return rt_conditional_enqueue(stream, exec, node);
	if (node->child_count)
		return rt_graph_enqueue(stream, exec, node->children[0]);
	return node->disabled ? cudaSuccess
			      : rt_operation_enqueue(stream, &node->operation);
}

static struct rt_series
begin_series(struct rt_stream *stream, const struct rt_exec *exec)
{
	return (struct rt_series){.stream = stream,
	    .program = rt_series_find(stream->device, exec->series)};
}

static cudaError_t
add_node(struct rt_series *series, struct rt_exec *exec,
    const struct rt_node *node)
{
	bool added = false;
	cudaError_t error =
	    node->operation.type == cudaGraphNodeTypeKernel && !node->disabled
	    ? rt_series_add(series, &node->operation.launch, &added)
	    : cudaSuccess;

	if (error || added)
		return error;
	error = rt_series_end(series);
	return error ? error : enqueue_node(series->stream, exec, node);
}

cudaError_t
rt_graph_enqueue(struct rt_stream *stream, struct rt_exec *exec,
    const struct rt_graph *graph)
{
	struct rt_series series = begin_series(stream, exec);
	cudaError_t error = cudaSuccess;

	for (size_t i = 0; i < graph->count && !error; i++)
		error = add_node(&series, exec, graph->order[i]);
	return error ? error : rt_series_end(&series);
}

static cudaError_t
enqueue_in_queue(struct rt_stream *queue, struct rt_series *series,
    struct rt_exec *exec, struct rt_node *node)
{
	cudaError_t error = cudaSuccess;
	cl_event tail;

	for (size_t i = 0; i < node->predecessors.count && !error; i++) {
		const struct rt_node *earlier =
		    rt_node_at(&node->predecessors, i);

		if (earlier->queue == node->queue || !earlier->marker)
			continue;
		error = rt_series_end(series);
		if (!error)
			error = rt_stream_follow(queue, earlier->marker);
	}
	if (!error)
		error = add_node(series, exec, node);
	if (!error && node->signals)
		error = rt_series_end(series);
	if (error || !node->signals || !queue->busy)
		return error;
	error = rt_stream_tail(queue, &tail);
	if (!error)
		node->marker = rt_marker_retain(tail);
	return error;
}

static cudaError_t
enqueue_in_queues(struct rt_stream *stream, struct rt_exec *exec)
{
	const struct rt_graph *graph = exec->graph;
	struct rt_stream **queues = stream->graph_queues;
	struct rt_series series[RT_GRAPH_QUEUES] = {begin_series(stream, exec)};
	cudaError_t error = cudaSuccess;

	for (unsigned i = 1; i < exec->queues && !error; i++) {
		if (!queues[i])
			error = rt_stream_create(stream->device,
			    cudaStreamNonBlocking, &queues[i]);
		if (!error)
			error = rt_stream_follow_stream(queues[i], stream);
		if (!error)
			series[i] = begin_series(queues[i], exec);
	}
	for (size_t i = 0; i < graph->count && !error; i++) {
		struct rt_node *node = graph->order[i];

		error =
		    enqueue_in_queue(node->queue ? queues[node->queue] : stream,
			&series[node->queue], exec, node);
	}
	for (unsigned i = 0; i < exec->queues && !error; i++)
		error = rt_series_end(&series[i]);
	for (size_t i = 0; i < graph->count; i++) {
		rt_marker_release(graph->nodes[i]->marker);
		graph->nodes[i]->marker = NULL;
	}
	for (unsigned i = 1; i < exec->queues && queues[i]; i++) {
		cudaError_t joined = rt_stream_follow_stream(stream, queues[i]);

		error = error ? error : joined;
	}
	return error;
}

static cudaError_t
enqueue(struct rt_stream *stream, struct rt_exec *exec)
{
	struct rt_event *launched = rt_handle_object(RT_EVENT, exec->launched);
	cudaError_t error = exec->holds_things
	    ? rt_allocations_check_launch(exec)
	    : cudaSuccess;

	if (!error)
		error = rt_stream_begin(stream);
	if (!error && launched && exec->stream_id != stream->id)
		error = rt_event_await(stream, exec->launched);
	if (!error && (!launched || launched->device != stream->device)) {
		rt_event_destroy(exec->launched);
		error = rt_event_create(stream->device, cudaEventDisableTiming,
		    &exec->launched);
	}
	if (!error && exec->holds_things)
		error = rt_conditions_reset(stream, exec->graph);
	if (!error)
		error = exec->queues > 1
		    ? enqueue_in_queues(stream, exec)
		    : rt_graph_enqueue(stream, exec, exec->graph);
	exec->stream_id = stream->id;
	return error ? error : rt_event_record(stream, exec->launched);
}

cudaError_t
rt_exec_enqueue(struct rt_stream *stream, struct rt_exec *exec)
{
	stream->holds++;
	stream->taking_graph = true;

	cudaError_t error = enqueue(stream, exec);

	stream->taking_graph = false;
	stream->holds--;
	return error;
}
