/* The calls that make, clone and destroy graphs, and that edit their edges. */
#include "config.h"

#include "runtime/api/graphs/graphs.h"

cudaError_t
cudaGraphCreate(cudaGraph_t *handle, unsigned flags)
{
	RT_API_CALL;
	struct rt_graph *graph;
	cudaError_t error = handle && !flags
	    ? rt_graph_create(&graph)
	    : rt_invalid("null result, or flags that are not 0");

	if (!error)
		*handle = graph->handle;
	return rt_result(error);
}

cudaError_t
cudaGraphDestroy(cudaGraph_t handle)
{
	RT_API_CALL;
	struct rt_graph *graph;
	cudaError_t error = rt_graph_find(handle, &graph);

	if (!error && (graph->owned || graph->capture))
		error = rt_invalid("the graph belongs to a node or a capture");
	if (!error)
		rt_graph_destroy(graph);
	return rt_result(error);
}

cudaError_t
cudaGraphClone(cudaGraph_t *result, cudaGraph_t handle)
{
	RT_API_CALL;
	struct rt_graph *graph, *clone;
	cudaError_t error =
	    result ? rt_graph_find(handle, &graph) : rt_null_argument();

	if (!error && rt_graph_is_conditional(graph))
		error = rt_fail(cudaErrorNotSupported,
		    "a graph with a conditional node cannot be cloned");
	if (!error)
		error = rt_graph_clone(graph, &clone);
	if (error)
		return rt_result(error);
	clone->owned = false;
	*result = clone->handle;
	return cudaSuccess;
}

cudaError_t
cudaGraphNodeFindInClone(cudaGraphNode_t *result, cudaGraphNode_t original,
    cudaGraph_t handle)
{
	RT_API_CALL;
	struct rt_graph *clone;
	cudaError_t error =
	    result ? rt_graph_find(handle, &clone) : rt_null_argument();

	if (error)
		return rt_result(error);

	const struct rt_node *node = rt_table_get(&clone->clones, original);
	if (!node)
		return rt_result(
		    rt_invalid("the graph has no clone of that node"));
	*result = node->handle;
	return cudaSuccess;
}

cudaError_t
cudaGraphDestroyNode(cudaGraphNode_t handle)
{
	RT_API_CALL;
	struct rt_node *node;
	cudaError_t error = rt_node_find(handle, &node);

	if (!error)
		error = rt_allocations_check_edit(node->graph);
	if (!error)
		rt_node_remove(node);
	return rt_result(error);
}

static cudaError_t
find_to_edit(cudaGraph_t handle, const cudaGraphNode_t *from,
    const cudaGraphNode_t *to, size_t count, struct rt_graph **graph)
{
	return count && (!from || !to) ? rt_null_argument()
				       : rt_graph_find(handle, graph);
}

/* As in CUDA, a cycle is refused when the graph is instantiated. */
cudaError_t
cudaGraphAddDependencies(cudaGraph_t handle, const cudaGraphNode_t *from,
    const cudaGraphNode_t *to, size_t count)
{
	RT_API_CALL;
	struct rt_graph *graph;
	cudaError_t error = find_to_edit(handle, from, to, count, &graph);

	return rt_result(error ? error : rt_edges_add(graph, from, to, count));
}

cudaError_t
cudaGraphRemoveDependencies(cudaGraph_t handle, const cudaGraphNode_t *from,
    const cudaGraphNode_t *to, size_t count)
{
	RT_API_CALL;
	struct rt_graph *graph;
	cudaError_t error = find_to_edit(handle, from, to, count, &graph);

	if (!error)
		error = rt_allocations_check_edit(graph);
	return rt_result(
	    error ? error : rt_edges_remove(graph, from, to, count));
}

/* Edge data only lets a node start early, so a full dependency honours it. */
cudaError_t
cudaGraphAddDependencies_v2(cudaGraph_t graph, const cudaGraphNode_t *from,
    const cudaGraphNode_t *to, RT_UNUSED const cudaGraphEdgeData *data,
    size_t count)
{
	return cudaGraphAddDependencies(graph, from, to, count);
}

cudaError_t
cudaGraphRemoveDependencies_v2(cudaGraph_t graph, const cudaGraphNode_t *from,
    const cudaGraphNode_t *to, RT_UNUSED const cudaGraphEdgeData *data,
    size_t count)
{
	return cudaGraphRemoveDependencies(graph, from, to, count);
}
