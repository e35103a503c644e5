/*
 * Setting what nodes do.  Each type has a function that checks its parameters
 * and describes them as an operation, which is then added to a graph, or put in
 * a node of a graph or of an executable graph.
 */
#include "config.h"

#include <stdlib.h>

#include "runtime/api/api.h"

/* An operation that its user frees, or the reason why there is none. */
struct described {
	cudaError_t error;
	struct rt_operation operation;
	const struct rt_graph *child;
};

#define DESCRIBED(node_type) {.operation.type = cudaGraphNodeType##node_type}

static struct described
describe_kernel(const struct cudaKernelNodeParams *kernel)
{
	struct described result = DESCRIBED(Kernel);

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

static struct described
describe_copy(const struct cudaMemcpy3DParms *copy)
{
	struct described result = DESCRIBED(Memcpy);

	result.error = copy ? rt_copy_check(copy) : rt_null_argument();
	if (!result.error)
		result.operation.copy = *copy;
	return result;
}

static struct described
describe_linear(void *to, const void *from, size_t size,
    enum cudaMemcpyKind kind)
{
	struct cudaMemcpy3DParms copy = rt_copy_linear(to, from, size, kind);

	return describe_copy(&copy);
}

static struct described
describe_symbol(const void *symbol, void *other, size_t size, size_t offset,
    enum cudaMemcpyKind kind, bool to_symbol)
{
	struct cudaMemcpy3DParms copy;
	struct described failure = DESCRIBED(Empty);

	failure.error =
	    rt_symbol_copy(symbol, other, size, offset, kind, to_symbol, &copy);
	return failure.error ? failure : describe_copy(&copy);
}

static struct described
describe_fill(const struct cudaMemsetParams *fill)
{
	struct described result = DESCRIBED(Memset);

	result.error = fill ? rt_fill_check(fill) : rt_null_argument();
	if (!result.error)
		result.operation.fill = *fill;
	return result;
}

static struct described
describe_call(const struct cudaHostNodeParams *call)
{
	struct described result = DESCRIBED(Host);

	if (call && call->fn)
		result.operation.call = (struct rt_call){.function = call->fn,
		    .data = call->userData};
	else
		result.error = rt_null_argument();
	return result;
}

static struct described
describe_event(enum cudaGraphNodeType type, cudaEvent_t handle)
{
	struct rt_event *event;

	return (struct described){.error = rt_event_find(handle, &event),
	    .operation = {.type = type, .event = handle}};
}

static struct described
describe_child(cudaGraph_t handle)
{
	struct described result = DESCRIBED(Graph);
	struct rt_graph *child;

	result.error = rt_graph_find(handle, &child);
	result.child = child;
	return result;
}

static cudaError_t
add(cudaGraphNode_t *result, cudaGraph_t handle, const cudaGraphNode_t *after,
    size_t count, struct described what)
{
	struct rt_graph *graph;
	struct rt_node *node;
	cudaError_t error = what.error;

	if (!error)
		error = result && (after || !count)
		    ? rt_graph_find(handle, &graph)
		    : rt_null_argument();
	if (!error)
		error = rt_node_add(graph, &what.operation, what.child, after,
		    count, &node);
	if (!error)
		*result = node->handle;
	rt_operation_free(&what.operation);
	return error;
}

/* Takes the operation.  The node is null if the error is not 0. */
static cudaError_t
replace(struct rt_node *node, cudaError_t error, struct described *what)
{
	if (!error)
		error = rt_node_expect(node, what->operation.type);
	if (error) {
		rt_operation_free(&what->operation);
		return error;
	}
	rt_operation_free(&node->operation);
	node->operation = what->operation;
	free((void *)node->arguments);
	node->arguments = NULL;
	return cudaSuccess;
}

static cudaError_t
set(cudaGraphNode_t handle, struct described what)
{
	struct rt_node *node = NULL;
	cudaError_t error =
	    what.error ? what.error : rt_node_find(handle, &node);

	return replace(node, error, &what);
}

static cudaError_t
set_in_exec(cudaGraphExec_t exec, cudaGraphNode_t handle, struct described what)
{
	struct rt_node *node = NULL;
	cudaError_t error =
	    what.error ? what.error : rt_exec_node(exec, handle, &node);

	return replace(node, error, &what);
}

#define NEW_NODE \
	cudaGraphNode_t *node, cudaGraph_t graph, \
	    const cudaGraphNode_t *after, size_t count
#define ADD(what) add(node, graph, after, count, what)

/* Adding */

cudaError_t
cudaGraphAddEmptyNode(NEW_NODE)
{
	RT_API_CALL;
	return rt_result(ADD((struct described)DESCRIBED(Empty)));
}

cudaError_t
cudaGraphAddKernelNode(NEW_NODE, const struct cudaKernelNodeParams *kernel)
{
	RT_API_CALL;
	return rt_result(ADD(describe_kernel(kernel)));
}

cudaError_t
cudaGraphAddMemcpyNode(NEW_NODE, const struct cudaMemcpy3DParms *copy)
{
	RT_API_CALL;
	return rt_result(ADD(describe_copy(copy)));
}

cudaError_t
cudaGraphAddMemcpyNode1D(NEW_NODE, void *to, const void *from, size_t size,
    enum cudaMemcpyKind kind)
{
	RT_API_CALL;
	return rt_result(ADD(describe_linear(to, from, size, kind)));
}

cudaError_t
cudaGraphAddMemcpyNodeToSymbol(NEW_NODE, const void *symbol, const void *from,
    size_t size, size_t offset, enum cudaMemcpyKind kind)
{
	RT_API_CALL;
	return rt_result(ADD(
	    describe_symbol(symbol, (void *)from, size, offset, kind, true)));
}

cudaError_t
cudaGraphAddMemcpyNodeFromSymbol(NEW_NODE, void *to, const void *symbol,
    size_t size, size_t offset, enum cudaMemcpyKind kind)
{
	RT_API_CALL;
	return rt_result(
	    ADD(describe_symbol(symbol, to, size, offset, kind, false)));
}

cudaError_t
cudaGraphAddMemsetNode(NEW_NODE, const struct cudaMemsetParams *fill)
{
	RT_API_CALL;
	return rt_result(ADD(describe_fill(fill)));
}

cudaError_t
cudaGraphAddHostNode(NEW_NODE, const struct cudaHostNodeParams *call)
{
	RT_API_CALL;
	return rt_result(ADD(describe_call(call)));
}

cudaError_t
cudaGraphAddChildGraphNode(NEW_NODE, cudaGraph_t child)
{
	RT_API_CALL;
	return rt_result(ADD(describe_child(child)));
}

cudaError_t
cudaGraphAddEventRecordNode(NEW_NODE, cudaEvent_t event)
{
	RT_API_CALL;
	return rt_result(
	    ADD(describe_event(cudaGraphNodeTypeEventRecord, event)));
}

cudaError_t
cudaGraphAddEventWaitNode(NEW_NODE, cudaEvent_t event)
{
	RT_API_CALL;
	return rt_result(
	    ADD(describe_event(cudaGraphNodeTypeWaitEvent, event)));
}

/* Changing a graph */

cudaError_t
cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
    const struct cudaKernelNodeParams *kernel)
{
	RT_API_CALL;
	return rt_result(set(node, describe_kernel(kernel)));
}

cudaError_t
cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node,
    const struct cudaMemcpy3DParms *copy)
{
	RT_API_CALL;
	return rt_result(set(node, describe_copy(copy)));
}

cudaError_t
cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void *to, const void *from,
    size_t size, enum cudaMemcpyKind kind)
{
	RT_API_CALL;
	return rt_result(set(node, describe_linear(to, from, size, kind)));
}

cudaError_t
cudaGraphMemsetNodeSetParams(cudaGraphNode_t node,
    const struct cudaMemsetParams *fill)
{
	RT_API_CALL;
	return rt_result(set(node, describe_fill(fill)));
}

cudaError_t
cudaGraphHostNodeSetParams(cudaGraphNode_t node,
    const struct cudaHostNodeParams *call)
{
	RT_API_CALL;
	return rt_result(set(node, describe_call(call)));
}

cudaError_t
cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event)
{
	RT_API_CALL;
	return rt_result(
	    set(node, describe_event(cudaGraphNodeTypeEventRecord, event)));
}

cudaError_t
cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event)
{
	RT_API_CALL;
	return rt_result(
	    set(node, describe_event(cudaGraphNodeTypeWaitEvent, event)));
}

/* Changing an executable graph */

cudaError_t
cudaGraphExecKernelNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
    const struct cudaKernelNodeParams *kernel)
{
	RT_API_CALL;
	return rt_result(set_in_exec(exec, node, describe_kernel(kernel)));
}

cudaError_t
cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
    const struct cudaMemcpy3DParms *copy)
{
	RT_API_CALL;
	return rt_result(set_in_exec(exec, node, describe_copy(copy)));
}

cudaError_t
cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t exec, cudaGraphNode_t node,
    void *to, const void *from, size_t size, enum cudaMemcpyKind kind)
{
	RT_API_CALL;
	return rt_result(
	    set_in_exec(exec, node, describe_linear(to, from, size, kind)));
}

cudaError_t
cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
    const struct cudaMemsetParams *fill)
{
	RT_API_CALL;
	return rt_result(set_in_exec(exec, node, describe_fill(fill)));
}

cudaError_t
cudaGraphExecHostNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
    const struct cudaHostNodeParams *call)
{
	RT_API_CALL;
	return rt_result(set_in_exec(exec, node, describe_call(call)));
}

cudaError_t
cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t exec, cudaGraphNode_t node,
    cudaEvent_t event)
{
	RT_API_CALL;
	return rt_result(set_in_exec(exec, node,
	    describe_event(cudaGraphNodeTypeEventRecord, event)));
}

cudaError_t
cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t exec, cudaGraphNode_t node,
    cudaEvent_t event)
{
	RT_API_CALL;
	return rt_result(set_in_exec(exec, node,
	    describe_event(cudaGraphNodeTypeWaitEvent, event)));
}
