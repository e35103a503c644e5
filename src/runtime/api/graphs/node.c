/*
 * Setting what nodes do.  Each type has a function that checks its parameters
 * and describes them as an operation, which is then added to a graph, or put in
 * a node of a graph or of an executable graph.
 */
#include "config.h"

#include <stdlib.h>

#include "runtime/api/graphs/graphs.h"

#define DESCRIBED(node_type) {.operation.type = cudaGraphNodeType##node_type}

static struct rt_described
describe_kernel(const struct cudaKernelNodeParams *kernel)
{
	struct rt_described result = DESCRIBED(Kernel);

	if (!kernel)
		result.error = rt_null_argument();
	else if (kernel->extra)
		result.error = rt_refuse(cudaErrorNotSupported,
		    "a kernel node's arguments must be in kernelParams, not in extra");
	else
		result.error = rt_launch_describe(&result.operation.launch,
		    kernel->func, kernel->gridDim, kernel->blockDim,
		    kernel->kernelParams, kernel->sharedMemBytes);
	return result;
}

static struct rt_described
describe_copy(const struct cudaMemcpy3DParms *copy)
{
	struct rt_described result = DESCRIBED(Memcpy);

	result.error = copy ? rt_copy_check(copy) : rt_null_argument();
	if (!result.error)
		result.operation.copy = *copy;
	return result;
}

static struct rt_described
describe_linear(void *to, const void *from, size_t size,
    enum cudaMemcpyKind kind)
{
	struct cudaMemcpy3DParms copy = rt_copy_linear(to, from, size, kind);

	return describe_copy(&copy);
}

static struct rt_described
describe_symbol(const void *symbol, void *other, size_t size, size_t offset,
    enum cudaMemcpyKind kind, bool to_symbol)
{
	struct cudaMemcpy3DParms copy;
	struct rt_described failure = DESCRIBED(Empty);

	failure.error =
	    rt_symbol_copy(symbol, other, size, offset, kind, to_symbol, &copy);
	return failure.error ? failure : describe_copy(&copy);
}

static struct rt_described
describe_fill(const struct cudaMemsetParams *fill)
{
	struct rt_described result = DESCRIBED(Memset);

	result.error = fill ? rt_fill_check(fill) : rt_null_argument();
	if (!result.error)
		result.operation.fill = *fill;
	return result;
}

static struct rt_described
describe_call(const struct cudaHostNodeParams *call)
{
	struct rt_described result = DESCRIBED(Host);

	if (call && call->fn)
		result.operation.call = (struct rt_call){.function = call->fn,
		    .data = call->userData};
	else
		result.error = rt_null_argument();
	return result;
}

static struct rt_described
describe_event(enum cudaGraphNodeType type, cudaEvent_t handle)
{
	struct rt_event *event;

	return (struct rt_described){.error = rt_event_find(handle, &event),
	    .operation = {.type = type, .event = handle}};
}

static struct rt_described
describe_child(cudaGraph_t handle)
{
	struct rt_described result = DESCRIBED(Graph);

	result.error = rt_graph_find(handle, &result.child);
	return result;
}

struct rt_described
rt_describe_node(const struct cudaGraphNodeParams *given)
{
	const struct cudaKernelNodeParamsV2 *kernel = &given->kernel;
	const struct cudaMemsetParamsV2 *fill = &given->memset;
	struct rt_described result = DESCRIBED(Empty);

	switch (given->type) {
	case cudaGraphNodeTypeKernel:
		return describe_kernel(&(
		    struct cudaKernelNodeParams){kernel->func, kernel->gridDim,
		    kernel->blockDim, kernel->sharedMemBytes,
		    kernel->kernelParams, kernel->extra});
	case cudaGraphNodeTypeMemcpy:
		return describe_copy(&given->memcpy.copyParams);
	case cudaGraphNodeTypeMemset:
		return describe_fill(&(struct cudaMemsetParams){fill->dst,
		    fill->pitch, fill->value, fill->elementSize, fill->width,
		    fill->height});
	case cudaGraphNodeTypeHost:
		return describe_call(
		    &(struct cudaHostNodeParams){given->host.fn,
			given->host.userData});
	case cudaGraphNodeTypeGraph:
		return describe_child(given->graph.graph);
	case cudaGraphNodeTypeWaitEvent:
		return describe_event(given->type, given->eventWait.event);
	case cudaGraphNodeTypeEventRecord:
		return describe_event(given->type, given->eventRecord.event);
	case cudaGraphNodeTypeExtSemaphoreSignal:
		return RT_DESCRIBE_SEMAPHORES(Signal, given->extSemSignal);
	case cudaGraphNodeTypeExtSemaphoreWait:
		return RT_DESCRIBE_SEMAPHORES(Wait, given->extSemWait);
	case cudaGraphNodeTypeEmpty:
		return result;
	default:
		result.error = rt_invalid("this call takes no node of type %d",
		    given->type);
		return result;
	}
}

cudaError_t
rt_described_add(RT_NEW_NODE, struct rt_described what)
{
	struct rt_graph *target;
	struct rt_node *added;
	cudaError_t error = what.error;

	if (!error)
		error = node && (after || !count)
		    ? rt_graph_find(graph, &target)
		    : rt_null_argument();
	if (!error)
		error = rt_node_add(target, &what.operation, what.child, after,
		    count, &added);
	if (!error)
		*node = added->handle;
	rt_operation_free(&what.operation);
	return error;
}

static cudaError_t
replace_child(struct rt_node *node, const struct rt_graph *model)
{
	struct rt_graph *clone;
	cudaError_t error = rt_graph_is_conditional(model)
	    ? rt_fail(cudaErrorNotSupported,
		  "a graph with a conditional node cannot be a child")
	    : rt_graph_clone(model, &clone);

	if (error)
		return error;
	rt_graph_destroy(node->children[0]);
	clone->parent = node->graph;
	node->children[0] = clone;
	return cudaSuccess;
}

/* Takes the operation.  The node is null if the error is not 0. */
static cudaError_t
replace(struct rt_node *node, cudaError_t error, struct rt_described *what)
{
	if (!error)
		error = rt_node_expect(node, what->operation.type);
	if (!error && what->child)
		error = replace_child(node, what->child);
	if (!error && what->operation.type == cudaGraphNodeTypeKernel &&
	    node->operation.launch.cooperative)
		error = rt_cooperative_set(&what->operation.launch, true);
	if (error) {
		rt_operation_free(&what->operation);
		return error;
	}
	rt_operation_free(&node->operation);
	node->operation = what->operation;
	free(node->shown);
	node->shown = NULL;
	return cudaSuccess;
}

cudaError_t
rt_described_set(cudaGraphNode_t handle, struct rt_described what)
{
	struct rt_node *node = NULL;
	cudaError_t error =
	    what.error ? what.error : rt_node_find(handle, &node);

	return replace(node, error, &what);
}

cudaError_t
rt_described_set_in_exec(cudaGraphExec_t exec, cudaGraphNode_t handle,
    struct rt_described what)
{
	struct rt_node *node = NULL;
	cudaError_t error =
	    what.error ? what.error : rt_exec_node(exec, handle, &node);

	return replace(node, error, &what);
}

/* Adding */

cudaError_t
cudaGraphAddEmptyNode(RT_NEW_NODE)
{
	RT_API_CALL;
	return rt_result(RT_ADD_NODE((struct rt_described)DESCRIBED(Empty)));
}

cudaError_t
cudaGraphAddKernelNode(RT_NEW_NODE, const struct cudaKernelNodeParams *kernel)
{
	RT_API_CALL;
	return rt_result(RT_ADD_NODE(describe_kernel(kernel)));
}

cudaError_t
cudaGraphAddMemcpyNode(RT_NEW_NODE, const struct cudaMemcpy3DParms *copy)
{
	RT_API_CALL;
	return rt_result(RT_ADD_NODE(describe_copy(copy)));
}

cudaError_t
cudaGraphAddMemcpyNode1D(RT_NEW_NODE, void *to, const void *from, size_t size,
    enum cudaMemcpyKind kind)
{
	RT_API_CALL;
	return rt_result(RT_ADD_NODE(describe_linear(to, from, size, kind)));
}

cudaError_t
cudaGraphAddMemcpyNodeToSymbol(RT_NEW_NODE, const void *symbol,
    const void *from, size_t size, size_t offset, enum cudaMemcpyKind kind)
{
	RT_API_CALL;
	return rt_result(RT_ADD_NODE(
	    describe_symbol(symbol, (void *)from, size, offset, kind, true)));
}

cudaError_t
cudaGraphAddMemcpyNodeFromSymbol(RT_NEW_NODE, void *to, const void *symbol,
    size_t size, size_t offset, enum cudaMemcpyKind kind)
{
	RT_API_CALL;
	return rt_result(RT_ADD_NODE(
	    describe_symbol(symbol, to, size, offset, kind, false)));
}

cudaError_t
cudaGraphAddMemsetNode(RT_NEW_NODE, const struct cudaMemsetParams *fill)
{
	RT_API_CALL;
	return rt_result(RT_ADD_NODE(describe_fill(fill)));
}

cudaError_t
cudaGraphAddHostNode(RT_NEW_NODE, const struct cudaHostNodeParams *call)
{
	RT_API_CALL;
	return rt_result(RT_ADD_NODE(describe_call(call)));
}

cudaError_t
cudaGraphAddChildGraphNode(RT_NEW_NODE, cudaGraph_t child)
{
	RT_API_CALL;
	return rt_result(RT_ADD_NODE(describe_child(child)));
}

cudaError_t
cudaGraphAddEventRecordNode(RT_NEW_NODE, cudaEvent_t event)
{
	RT_API_CALL;
	return rt_result(
	    RT_ADD_NODE(describe_event(cudaGraphNodeTypeEventRecord, event)));
}

cudaError_t
cudaGraphAddEventWaitNode(RT_NEW_NODE, cudaEvent_t event)
{
	RT_API_CALL;
	return rt_result(
	    RT_ADD_NODE(describe_event(cudaGraphNodeTypeWaitEvent, event)));
}

/* Changing a graph */

cudaError_t
cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
    const struct cudaKernelNodeParams *kernel)
{
	RT_API_CALL;
	return rt_result(rt_described_set(node, describe_kernel(kernel)));
}

cudaError_t
cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node,
    const struct cudaMemcpy3DParms *copy)
{
	RT_API_CALL;
	return rt_result(rt_described_set(node, describe_copy(copy)));
}

cudaError_t
cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void *to, const void *from,
    size_t size, enum cudaMemcpyKind kind)
{
	RT_API_CALL;
	return rt_result(
	    rt_described_set(node, describe_linear(to, from, size, kind)));
}

cudaError_t
cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const void *symbol,
    const void *from, size_t size, size_t offset, enum cudaMemcpyKind kind)
{
	RT_API_CALL;
	return rt_result(rt_described_set(node,
	    describe_symbol(symbol, (void *)from, size, offset, kind, true)));
}

cudaError_t
cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void *to,
    const void *symbol, size_t size, size_t offset, enum cudaMemcpyKind kind)
{
	RT_API_CALL;
	return rt_result(rt_described_set(node,
	    describe_symbol(symbol, to, size, offset, kind, false)));
}

cudaError_t
cudaGraphMemsetNodeSetParams(cudaGraphNode_t node,
    const struct cudaMemsetParams *fill)
{
	RT_API_CALL;
	return rt_result(rt_described_set(node, describe_fill(fill)));
}

cudaError_t
cudaGraphHostNodeSetParams(cudaGraphNode_t node,
    const struct cudaHostNodeParams *call)
{
	RT_API_CALL;
	return rt_result(rt_described_set(node, describe_call(call)));
}

cudaError_t
cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event)
{
	RT_API_CALL;
	return rt_result(rt_described_set(node,
	    describe_event(cudaGraphNodeTypeEventRecord, event)));
}

cudaError_t
cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event)
{
	RT_API_CALL;
	return rt_result(rt_described_set(node,
	    describe_event(cudaGraphNodeTypeWaitEvent, event)));
}

/* Changing an executable graph */

cudaError_t
cudaGraphExecKernelNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
    const struct cudaKernelNodeParams *kernel)
{
	RT_API_CALL;
	return rt_result(
	    rt_described_set_in_exec(exec, node, describe_kernel(kernel)));
}

cudaError_t
cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
    const struct cudaMemcpy3DParms *copy)
{
	RT_API_CALL;
	return rt_result(
	    rt_described_set_in_exec(exec, node, describe_copy(copy)));
}

cudaError_t
cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t exec, cudaGraphNode_t node,
    void *to, const void *from, size_t size, enum cudaMemcpyKind kind)
{
	RT_API_CALL;
	return rt_result(rt_described_set_in_exec(exec, node,
	    describe_linear(to, from, size, kind)));
}

cudaError_t
cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t exec,
    cudaGraphNode_t node, const void *symbol, const void *from, size_t size,
    size_t offset, enum cudaMemcpyKind kind)
{
	RT_API_CALL;
	return rt_result(rt_described_set_in_exec(exec, node,
	    describe_symbol(symbol, (void *)from, size, offset, kind, true)));
}

cudaError_t
cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t exec,
    cudaGraphNode_t node, void *to, const void *symbol, size_t size,
    size_t offset, enum cudaMemcpyKind kind)
{
	RT_API_CALL;
	return rt_result(rt_described_set_in_exec(exec, node,
	    describe_symbol(symbol, to, size, offset, kind, false)));
}

cudaError_t
cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
    const struct cudaMemsetParams *fill)
{
	RT_API_CALL;
	return rt_result(
	    rt_described_set_in_exec(exec, node, describe_fill(fill)));
}

cudaError_t
cudaGraphExecHostNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
    const struct cudaHostNodeParams *call)
{
	RT_API_CALL;
	return rt_result(
	    rt_described_set_in_exec(exec, node, describe_call(call)));
}

cudaError_t
cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t exec, cudaGraphNode_t node,
    cudaEvent_t event)
{
	RT_API_CALL;
	return rt_result(rt_described_set_in_exec(exec, node,
	    describe_event(cudaGraphNodeTypeEventRecord, event)));
}

cudaError_t
cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t exec, cudaGraphNode_t node,
    cudaEvent_t event)
{
	RT_API_CALL;
	return rt_result(rt_described_set_in_exec(exec, node,
	    describe_event(cudaGraphNodeTypeWaitEvent, event)));
}
