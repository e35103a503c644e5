/* The calls that take a node of any type, which alone can add a conditional one. */
#include "config.h"

#include <stdlib.h>

#include "runtime/api/graphs/graphs.h"

cudaError_t
cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle *result,
    cudaGraph_t handle, unsigned initial, unsigned flags)
{
	RT_API_CALL;
	struct rt_graph *graph;
	struct rt_device *device;
	cudaError_t error = result && flags <= cudaGraphCondAssignDefault
	    ? rt_graph_find(handle, &graph)
	    : rt_invalid("null result, or bad flags");

	if (!error)
		error = rt_device_current(&device);
	return rt_result(error ? error
			       : rt_condition_create(graph, device,
				     flags ? &initial : NULL, result));
}

static cudaError_t
add_conditional(RT_NEW_NODE, struct cudaConditionalNodeParams *given)
{
	struct rt_described what = {0};
	struct rt_graph *target;
	cudaError_t error = rt_graph_find(graph, &target);

	if (!error)
		error = rt_conditional_describe(target, given, &what.operation);
	if (error)
		return error;

	cudaGraph_t *bodies =
	    (cudaGraph_t *)calloc(given->size, sizeof *bodies);

	error = bodies ? RT_ADD_NODE(what) : rt_no_memory();
	if (error) {
		free((void *)bodies);
		return error;
	}

	struct rt_node *added = rt_handle_object(RT_NODE, *node);

	for (unsigned i = 0; i < given->size; i++)
		bodies[i] = added->children[i]->handle;
	added->shown = given->phGraph_out = bodies;
	return cudaSuccess;
}

static cudaError_t
add_allocation(RT_NEW_NODE, struct cudaMemAllocNodeParamsV2 *given)
{
	struct cudaMemAllocNodeParams same = {given->poolProps,
	    given->accessDescs, given->accessDescCount, given->bytesize, NULL};
	cudaError_t error =
	    cudaGraphAddMemAllocNode(node, graph, after, count, &same);

	if (!error)
		given->dptr = same.dptr;
	return error;
}

cudaError_t
cudaGraphAddNode(RT_NEW_NODE, struct cudaGraphNodeParams *given)
{
	RT_API_CALL;
	if (!given)
		return rt_result(rt_null_argument());
	switch (given->type) {
	case cudaGraphNodeTypeConditional:
		return rt_result(add_conditional(node, graph, after, count,
		    &given->conditional));
	case cudaGraphNodeTypeMemAlloc:
		return rt_result(
		    add_allocation(node, graph, after, count, &given->alloc));
	case cudaGraphNodeTypeMemFree:
		return cudaGraphAddMemFreeNode(node, graph, after, count,
		    given->free.dptr);
	default:
		return rt_result(RT_ADD_NODE(rt_describe_node(given)));
	}
}

/* Edge data only lets a node start early, so a full dependency honours it. */
cudaError_t
cudaGraphAddNode_v2(cudaGraphNode_t *node, cudaGraph_t graph,
    const cudaGraphNode_t *after, RT_UNUSED const cudaGraphEdgeData *data,
    size_t count, struct cudaGraphNodeParams *given)
{
	return cudaGraphAddNode(node, graph, after, count, given);
}

cudaError_t
cudaGraphNodeSetParams(cudaGraphNode_t node, struct cudaGraphNodeParams *given)
{
	RT_API_CALL;
	return rt_result(given ? rt_described_set(node, rt_describe_node(given))
			       : rt_null_argument());
}

cudaError_t
cudaGraphExecNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
    struct cudaGraphNodeParams *given)
{
	RT_API_CALL;
	if (given && given->type == cudaGraphNodeTypeGraph)
		return cudaGraphExecChildGraphNodeSetParams(exec, node,
		    given->graph.graph);
	return rt_result(given
		? rt_described_set_in_exec(exec, node, rt_describe_node(given))
		: rt_null_argument());
}
