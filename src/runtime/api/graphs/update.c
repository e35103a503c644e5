/* Changing an executable graph: from a graph of its shape, or by switches. */
#include "config.h"

#include "runtime/api/graphs/graphs.h"

static bool
same_dependencies(const struct rt_node *a, const struct rt_node *b)
{
	if (a->predecessors.count != b->predecessors.count)
		return false;
	for (size_t i = 0; i < a->predecessors.count; i++)
		if (rt_node_at(&a->predecessors, i)->index !=
		    rt_node_at(&b->predecessors, i)->index)
			return false;
	return true;
}

/* Nodes are paired in the order of their creation. */
static enum cudaGraphExecUpdateResult
compare(const struct rt_graph *old, const struct rt_graph *graph,
    cudaGraphNode_t *culprit)
{
	enum cudaGraphExecUpdateResult result = old->count == graph->count
	    ? cudaGraphExecUpdateSuccess
	    : cudaGraphExecUpdateErrorTopologyChanged;

	for (size_t i = 0; i < graph->count && !result; i++) {
		const struct rt_node *before = old->nodes[i],
				     *node = graph->nodes[i];

		if (!same_dependencies(before, node))
			result = cudaGraphExecUpdateErrorTopologyChanged;
		else if (before->operation.type != node->operation.type)
			result = cudaGraphExecUpdateErrorNodeTypeChanged;
		else if (before->child_count != node->child_count)
			result = cudaGraphExecUpdateErrorTopologyChanged;
		for (unsigned j = 0; j < node->child_count && !result; j++)
			result = compare(before->children[j], node->children[j],
			    culprit);
		if (result)
			*culprit = node->handle;
	}
	return result;
}

static void
swap_operations(struct rt_graph *a, struct rt_graph *b)
{
	struct rt_graph old = *a;

	a->belongings = b->belongings;
	a->belonging_count = b->belonging_count;
	b->belongings = old.belongings;
	b->belonging_count = old.belonging_count;
	for (size_t i = 0; i < a->count; i++) {
		struct rt_operation kept = a->nodes[i]->operation;

		a->nodes[i]->operation = b->nodes[i]->operation;
		b->nodes[i]->operation = kept;
		for (unsigned j = 0; j < a->nodes[i]->child_count; j++)
			swap_operations(a->nodes[i]->children[j],
			    b->nodes[i]->children[j]);
	}
}

static cudaError_t
update(struct rt_exec *exec, struct rt_graph *target, cudaGraph_t handle,
    cudaGraphExecUpdateResultInfo *info)
{
	struct rt_graph *graph, *clone;
	cudaError_t error = rt_graph_find(handle, &graph);

	if (error)
		return error;

	enum cudaGraphExecUpdateResult result =
	    compare(target, graph, &info->errorNode);
	if (result) {
		info->result = result;
		return rt_fail(cudaErrorGraphExecUpdateFailure,
		    "the graphs differ in shape");
	}
	error = rt_graph_clone(graph, &clone);
	if (error)
		return error;
	swap_operations(target, clone);
	exec->holds_things = rt_graph_holds_things(exec->graph);
	rt_exec_retire(clone, exec->launched);
	info->result = cudaGraphExecUpdateSuccess;
	return cudaSuccess;
}

cudaError_t
cudaGraphExecUpdate(cudaGraphExec_t handle, cudaGraph_t graph,
    cudaGraphExecUpdateResultInfo *info)
{
	RT_API_CALL;
	struct rt_exec *exec;

	if (!info)
		return rt_result(rt_null_argument());
	*info =
	    (cudaGraphExecUpdateResultInfo){.result = cudaGraphExecUpdateError};

	cudaError_t error = rt_exec_find_idle(handle, &exec);
	return rt_result(
	    error ? error : update(exec, exec->graph, graph, info));
}

cudaError_t
cudaGraphExecUpdateWithNode(cudaGraphExec_t exec, cudaGraph_t graph,
    cudaGraphNode_t *culprit, enum cudaGraphExecUpdateResult *result)
{
	cudaGraphExecUpdateResultInfo info;
	cudaError_t error = cudaGraphExecUpdate(exec, graph, &info);

	if (culprit)
		*culprit = info.errorNode;
	if (result)
		*result = info.result;
	return rt_result(error);
}

cudaError_t
cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t exec,
    cudaGraphNode_t original, cudaGraph_t child)
{
	RT_API_CALL;
	cudaGraphExecUpdateResultInfo info;
	struct rt_node *node;
	cudaError_t error = rt_exec_node(exec, original, &node);

	if (!error)
		error = rt_node_expect(node, cudaGraphNodeTypeGraph);
	if (error)
		return rt_result(error);
	return rt_result(update(rt_handle_object(RT_EXEC, exec),
	    node->children[0], child, &info));
}

static cudaError_t
find_switchable(cudaGraphExec_t exec, cudaGraphNode_t original,
    struct rt_node **node)
{
	cudaError_t error = rt_exec_node(exec, original, node);

	if (!error && (*node)->operation.type > cudaGraphNodeTypeMemset)
		error = rt_invalid(
		    "only kernels, copies and fills can be disabled");
	return error;
}

cudaError_t
cudaGraphNodeSetEnabled(cudaGraphExec_t exec, cudaGraphNode_t original,
    unsigned enabled)
{
	RT_API_CALL;
	struct rt_node *node;
	cudaError_t error = find_switchable(exec, original, &node);

	if (!error)
		node->disabled = !enabled;
	return rt_result(error);
}

cudaError_t
cudaGraphNodeGetEnabled(cudaGraphExec_t exec, cudaGraphNode_t original,
    unsigned *enabled)
{
	RT_API_CALL;
	struct rt_node *node;
	cudaError_t error = enabled ? find_switchable(exec, original, &node)
				    : rt_null_argument();

	if (!error)
		*enabled = !node->disabled;
	return rt_result(error);
}
