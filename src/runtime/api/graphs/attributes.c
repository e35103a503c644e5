/* The attributes of a kernel node.  All but the cooperative one are hints. */
#include "config.h"

#include "runtime/api/graphs/graphs.h"

cudaError_t
rt_cooperative_set(struct rt_launch *launch, bool cooperative)
{
	struct rt_device *device;

	if (!cooperative) {
		launch->cooperative = false;
		return cudaSuccess;
	}

	cudaError_t error = rt_device_current(&device);

	return error ? error : rt_launch_make_cooperative(device, launch);
}

cudaError_t
cudaGraphKernelNodeSetAttribute(cudaGraphNode_t handle,
    cudaKernelNodeAttrID attribute, const cudaKernelNodeAttrValue *value)
{
	RT_API_CALL;
	struct rt_node *node;
	cudaError_t error =
	    rt_node_to_read(handle, cudaGraphNodeTypeKernel, value, &node);

	if (error)
		return rt_result(error);
	if (attribute == cudaLaunchAttributeCooperative)
		error = rt_cooperative_set(&node->operation.launch,
		    value->cooperative != 0);
	else if (attribute == cudaLaunchAttributePriority)
		node->hints.priority = value->priority;
	else if (attribute == cudaLaunchAttributeAccessPolicyWindow)
		node->hints.window = value->accessPolicyWindow;
	else
		error = rt_invalid("a node has no attribute %d", attribute);
	return rt_result(error);
}

cudaError_t
cudaGraphKernelNodeGetAttribute(cudaGraphNode_t handle,
    cudaKernelNodeAttrID attribute, cudaKernelNodeAttrValue *value)
{
	RT_API_CALL;
	struct rt_node *node;
	cudaError_t error =
	    rt_node_to_read(handle, cudaGraphNodeTypeKernel, value, &node);

	if (error)
		return rt_result(error);
	if (attribute == cudaLaunchAttributeCooperative)
		value->cooperative = node->operation.launch.cooperative;
	else if (attribute == cudaLaunchAttributePriority)
		value->priority = node->hints.priority;
	else if (attribute == cudaLaunchAttributeAccessPolicyWindow)
		value->accessPolicyWindow = node->hints.window;
	else
		error = rt_invalid("a node has no attribute %d", attribute);
	return rt_result(error);
}

cudaError_t
cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t to_handle,
    cudaGraphNode_t from_handle)
{
	RT_API_CALL;
	struct rt_node *to, *from;
	cudaError_t error = rt_node_find(to_handle, &to);

	if (!error)
		error = rt_node_find(from_handle, &from);
	if (!error)
		error = rt_node_expect(to, cudaGraphNodeTypeKernel);
	if (!error)
		error = rt_node_expect(from, cudaGraphNodeTypeKernel);
	if (!error)
		error = rt_cooperative_set(&to->operation.launch,
		    from->operation.launch.cooperative);
	if (!error)
		to->hints = from->hints;
	return rt_result(error);
}
