/* The calls on nodes that signal external semaphores, or wait for them. */
#include "config.h"

#include "runtime/api/graphs/graphs.h"

struct rt_described
rt_describe_semaphores(enum cudaGraphNodeType type, struct rt_semaphores given)
{
	struct rt_described result = {.error = rt_semaphores_check(&given)};

	if (!result.error)
		result.error =
		    rt_semaphores_copy(&result.operation.semaphores, &given);
	result.operation.type = result.error ? cudaGraphNodeTypeEmpty : type;
	return result;
}

/* The structs for a signal and a wait have the same members. */
#define DESCRIBE(kind, given) \
	((given) ? RT_DESCRIBE_SEMAPHORES(kind, *(given)) \
		 : (struct rt_described){rt_null_argument(), \
		       .operation.type = cudaGraphNodeTypeEmpty})
#define SHOW(result, all) \
	(*(result) = (__typeof__(*(result))){(all).handles, (all).parameters, \
	     (all).count})

cudaError_t
cudaGraphAddExternalSemaphoresSignalNode(RT_NEW_NODE,
    const struct cudaExternalSemaphoreSignalNodeParams *given)
{
	RT_API_CALL;
	return rt_result(RT_ADD_NODE(DESCRIBE(Signal, given)));
}

cudaError_t
cudaGraphExternalSemaphoresSignalNodeSetParams(cudaGraphNode_t node,
    const struct cudaExternalSemaphoreSignalNodeParams *given)
{
	RT_API_CALL;
	return rt_result(rt_described_set(node, DESCRIBE(Signal, given)));
}

cudaError_t
cudaGraphExecExternalSemaphoresSignalNodeSetParams(cudaGraphExec_t exec,
    cudaGraphNode_t node,
    const struct cudaExternalSemaphoreSignalNodeParams *given)
{
	RT_API_CALL;
	return rt_result(
	    rt_described_set_in_exec(exec, node, DESCRIBE(Signal, given)));
}

cudaError_t
cudaGraphExternalSemaphoresSignalNodeGetParams(cudaGraphNode_t handle,
    struct cudaExternalSemaphoreSignalNodeParams *result)
{
	RT_API_CALL;
	struct rt_node *node;
	cudaError_t error = rt_node_to_read(handle,
	    cudaGraphNodeTypeExtSemaphoreSignal, result, &node);

	if (!error)
		SHOW(result, node->operation.semaphores);
	return rt_result(error);
}

cudaError_t
cudaGraphAddExternalSemaphoresWaitNode(RT_NEW_NODE,
    const struct cudaExternalSemaphoreWaitNodeParams *given)
{
	RT_API_CALL;
	return rt_result(RT_ADD_NODE(DESCRIBE(Wait, given)));
}

cudaError_t
cudaGraphExternalSemaphoresWaitNodeSetParams(cudaGraphNode_t node,
    const struct cudaExternalSemaphoreWaitNodeParams *given)
{
	RT_API_CALL;
	return rt_result(rt_described_set(node, DESCRIBE(Wait, given)));
}

cudaError_t
cudaGraphExecExternalSemaphoresWaitNodeSetParams(cudaGraphExec_t exec,
    cudaGraphNode_t node,
    const struct cudaExternalSemaphoreWaitNodeParams *given)
{
	RT_API_CALL;
	return rt_result(
	    rt_described_set_in_exec(exec, node, DESCRIBE(Wait, given)));
}

cudaError_t
cudaGraphExternalSemaphoresWaitNodeGetParams(cudaGraphNode_t handle,
    struct cudaExternalSemaphoreWaitNodeParams *result)
{
	RT_API_CALL;
	struct rt_node *node;
	cudaError_t error = rt_node_to_read(handle,
	    cudaGraphNodeTypeExtSemaphoreWait, result, &node);

	if (!error)
		SHOW(result, node->operation.semaphores);
	return rt_result(error);
}
