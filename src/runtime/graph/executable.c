/*
 * Making executable graphs.  One is a private clone with its nodes put in order
 * and dealt out to lanes, which graph_launch.c runs side by side.
 */
#include "config.h"

#include <stdio.h>
#include <stdlib.h>

#include "runtime/graph/graph.h"
#include "runtime/kernel/kernel.h"

/*
 * An edge between lanes costs as much as two small kernels, so a graph with
 * nothing else to overlap uses lanes only with this many nodes to each edge.
 */
#define NODES_PER_CROSSING 8

/*
 * Puts a node after all that it depends on, and otherwise in the order of
 * creation, except that a wait for an event goes as late as it can: it then
 * holds back nothing in its lane that does not depend on it.
 */
static cudaError_t
sort(struct rt_graph *graph)
{
	size_t *waiting = calloc(graph->count + 1, sizeof *waiting);
	struct rt_node **order =
	    (struct rt_node **)calloc(graph->count + 1, sizeof *order);
	size_t ready = 0, late = graph->count;
	cudaError_t error = waiting && order ? cudaSuccess : rt_no_memory();

#define MAKE_READY(node) \
	(order[(node)->operation.type == cudaGraphNodeTypeWaitEvent \
		 ? --late \
		 : ready++] = (node))
	for (size_t i = 0; !error && i < graph->count; i++) {
		waiting[i] = graph->nodes[i]->after.count;
		if (waiting[i] == 0)
			MAKE_READY(graph->nodes[i]);
	}
	for (size_t done = 0; !error && done < graph->count; done++) {
		if (done == ready && late < graph->count)
			order[ready++] = order[late++];
		if (done == ready) {
			error = rt_invalid("the graph has a cycle");
			break;
		}
		for (size_t i = 0; i < order[done]->before.count; i++) {
			struct rt_node *next =
			    rt_node_at(&order[done]->before, i);

			if (--waiting[next->index] == 0)
				MAKE_READY(next);
		}
	}
#undef MAKE_READY
	free(waiting);
	graph->order = order;
	return error;
}

/* Sorts the graph and its children, and builds their kernels. */
static cudaError_t
prepare(struct rt_graph *graph, struct rt_device *device,
    cudaGraphNode_t *culprit)
{
	cudaError_t error = sort(graph);

	for (size_t i = 0; i < graph->count && !error; i++) {
		const struct rt_node *node = graph->nodes[i];

		if (node->child)
			error = prepare(node->child, device, culprit);
		else if (node->operation.type == cudaGraphNodeTypeKernel)
			error =
			    rt_launch_prepare(device, &node->operation.launch);
		if (error)
			*culprit = node->original;
	}
	return error;
}

static bool
can_overlap_kernels(const struct rt_node *node)
{
	enum cudaGraphNodeType type = node->operation.type;

	return type == cudaGraphNodeTypeMemcpy ||
	    type == cudaGraphNodeTypeHost ||
	    type == cudaGraphNodeTypeWaitEvent ||
	    type == cudaGraphNodeTypeGraph;
}

/* A node goes on in a lane that a dependency ends.  Returns how many lanes. */
static unsigned
assign_lanes(const struct rt_graph *graph)
{
	const struct rt_node *ends[RT_LANES] = {0};
	size_t branches = 0, crossings = 0;
	bool worthwhile = false;

	for (size_t i = 0; i < graph->count; i++) {
		struct rt_node *node = graph->order[i];

		node->lane = RT_LANES;
		for (size_t j = 0; j < node->after.count; j++) {
			const struct rt_node *earlier =
			    rt_node_at(&node->after, j);

			if (ends[earlier->lane] == earlier &&
			    earlier->lane < node->lane)
				node->lane = earlier->lane;
		}
		if (node->lane == RT_LANES)
			node->lane = branches++ % RT_LANES;
		ends[node->lane] = node;
		for (size_t j = 0; j < node->after.count; j++) {
			struct rt_node *earlier = rt_node_at(&node->after, j);

			earlier->signals |= earlier->lane != node->lane;
			crossings += earlier->lane != node->lane;
		}
		worthwhile |= can_overlap_kernels(node);
	}

	unsigned lanes = rt_max(rt_min(branches, RT_LANES), 1);
	crossings += 2 * (lanes - 1); /* to start and to finish */
	return worthwhile || crossings * NODES_PER_CROSSING <= graph->count
	    ? lanes
	    : 1;
}

static cudaError_t
make_runnable(const struct rt_graph *graph, struct rt_graph **result,
    cudaGraphNode_t *culprit)
{
	struct rt_device *device;
	struct rt_graph *clone = NULL;
	cudaError_t error = rt_device_current(&device);

	if (!error)
		error = rt_graph_clone(graph, &clone);
	if (!error)
		error = prepare(clone, device, culprit);
	if (error)
		rt_graph_destroy(clone);
	else
		*result = clone;
	return error;
}

static cudaError_t
instantiate(cudaGraphExec_t *result, cudaGraph_t handle,
    unsigned long long flags, cudaGraphNode_t *culprit)
{
	struct rt_graph *graph, *clone;
	cudaError_t error = result && flags < 16
	    ? rt_graph_find(handle, &graph)
	    : rt_invalid("null result, or bad flags");

	if (!error && flags & cudaGraphInstantiateFlagDeviceLaunch)
		error = rt_refuse(cudaErrorNotSupported,
		    "launching graphs from the device is not supported");
	if (!error)
		error = make_runnable(graph, &clone, culprit);
	if (error)
		return error;

	struct rt_exec *exec = calloc(1, sizeof *exec);
	cudaGraphExec_t made = exec ? rt_handle_create(RT_EXEC, exec) : NULL;
	if (!made) {
		free(exec);
		rt_graph_destroy(clone);
		return rt_no_memory();
	}
	exec->graph = clone;
	exec->flags = flags;
	exec->lanes = assign_lanes(clone);
	*result = made;
	return cudaSuccess;
}

cudaError_t
cudaGraphInstantiate(cudaGraphExec_t *exec, cudaGraph_t graph,
    unsigned long long flags)
{
	RT_API_CALL;
	cudaGraphNode_t culprit;

	return instantiate(exec, graph, flags, &culprit);
}

cudaError_t
cudaGraphInstantiateWithFlags(cudaGraphExec_t *exec, cudaGraph_t graph,
    unsigned long long flags)
{
	return cudaGraphInstantiate(exec, graph, flags);
}

cudaError_t
cudaGraphInstantiateWithLog(cudaGraphExec_t *exec, cudaGraph_t graph,
    cudaGraphNode_t *culprit, char *log, size_t logSize)
{
	RT_API_CALL;
	cudaGraphNode_t node = NULL;
	cudaError_t error = instantiate(exec, graph, 0, &node);

	if (culprit)
		*culprit = node;
	if (log && logSize)
		snprintf(log, logSize, "%s",
		    error ? cudaGetErrorString(error) : "");
	return error;
}

cudaError_t
rt_exec_find(cudaGraphExec_t handle, struct rt_exec **exec)
{
	while ((*exec = rt_handle_object(RT_EXEC, handle)) && (*exec)->holds)
		rt_pause();
	return *exec ? cudaSuccess : rt_invalid("not a live executable graph");
}

cudaError_t
rt_exec_node(cudaGraphExec_t handle, cudaGraphNode_t original,
    struct rt_node **node)
{
	struct rt_exec *exec;
	cudaError_t error = rt_exec_find(handle, &exec);

	if (error)
		return error;
	*node = rt_table_get(&exec->graph->clones, original);
	return *node
	    ? cudaSuccess
	    : rt_invalid("the node was not instantiated in this graph");
}

static bool
allocates(const struct rt_graph *graph)
{
	for (size_t i = 0; i < graph->count; i++) {
		const struct rt_node *node = graph->nodes[i];

		if (node->operation.type == cudaGraphNodeTypeMemAlloc ||
		    (node->child && allocates(node->child)))
			return true;
	}
	return false;
}

void
rt_exec_retire(struct rt_graph *graph, cudaEvent_t launched)
{
	if (allocates(graph) && rt_handle_object(RT_EVENT, launched))
		(void)cudaEventSynchronize(launched); /* a failure is sticky */
	rt_graph_destroy(graph);
}

cudaError_t
cudaGraphExecDestroy(cudaGraphExec_t handle)
{
	RT_API_CALL;
	struct rt_exec *exec;
	cudaError_t error = rt_exec_find(handle, &exec);

	if (error)
		return error;
	rt_handle_destroy(handle);
	rt_exec_retire(exec->graph, exec->launched);
	rt_event_destroy(exec->launched);
	free(exec);
	return cudaSuccess;
}

cudaError_t
cudaGraphExecGetFlags(cudaGraphExec_t handle, unsigned long long *flags)
{
	RT_API_CALL;
	struct rt_exec *exec;
	cudaError_t error =
	    flags ? rt_exec_find(handle, &exec) : rt_null_argument();

	if (!error)
		*flags = exec->flags;
	return error;
}

/* Instantiation has already done all that can be done ahead. */
cudaError_t
cudaGraphUpload(cudaGraphExec_t handle, cudaStream_t stream_handle)
{
	RT_API_CALL;
	struct rt_exec *exec;
	struct rt_stream *stream;
	cudaError_t error = rt_exec_find(handle, &exec);

	return error ? error : rt_stream_find(stream_handle, &stream);
}
