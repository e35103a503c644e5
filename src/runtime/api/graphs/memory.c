/* The calls on nodes that allocate and free, and on the memory that they hold. */
#include "config.h"

#include "runtime/api/graphs/graphs.h"

/* Memory stays open to every peer, so the accesses need only be possible. */
static cudaError_t
find_device(const struct cudaMemAllocNodeParams *given,
    struct rt_device **device)
{
	if (!given || !given->bytesize ||
	    (given->accessDescCount && !given->accessDescs))
		return rt_invalid("null pointer, or a size of 0");

	uint32_t open = 0;
	cudaError_t error = rt_pool_device(&given->poolProps, device);

	return error ? error
		     : rt_accesses_apply(*device, given->accessDescs,
			   given->accessDescCount, &open);
}

cudaError_t
cudaGraphAddMemAllocNode(RT_NEW_NODE, struct cudaMemAllocNodeParams *given)
{
	RT_API_CALL;
	struct rt_described what = {0};
	struct rt_graph *target;
	struct rt_device *device;
	cudaError_t error = after || !count ? rt_graph_find(graph, &target)
					    : rt_null_argument();

	if (!error)
		error = find_device(given, &device);
	if (!error)
		error = rt_allocation_describe(target, after, count, device,
		    given->bytesize, &what.operation);
	if (!error)
		error = RT_ADD_NODE(what);
	if (!error)
		given->dptr = what.operation.allocation.memory.address;
	return rt_result(error);
}

cudaError_t
cudaGraphAddMemFreeNode(RT_NEW_NODE, void *pointer)
{
	RT_API_CALL;
	struct rt_described what = {0};
	struct rt_graph *target;
	cudaError_t error = rt_graph_find(graph, &target);

	if (!error)
		error = rt_release_describe(target, pointer, &what.operation);
	return rt_result(error ? error : RT_ADD_NODE(what));
}

cudaError_t
cudaGraphMemAllocNodeGetParams(cudaGraphNode_t handle,
    struct cudaMemAllocNodeParams *result)
{
	RT_API_CALL;
	struct rt_node *node;
	cudaError_t error =
	    rt_node_to_read(handle, cudaGraphNodeTypeMemAlloc, result, &node);

	if (error)
		return rt_result(error);

	struct rt_held memory = node->operation.allocation.memory;

	*result = (struct cudaMemAllocNodeParams){
	    .poolProps = {.allocType = cudaMemAllocationTypePinned,
		.location = {cudaMemLocationTypeDevice,
		    memory.device->ordinal}},
	    .bytesize = node->operation.allocation.size,
	    .dptr = memory.address};
	return cudaSuccess;
}

cudaError_t
cudaGraphMemFreeNodeGetParams(cudaGraphNode_t handle, void *result)
{
	RT_API_CALL;
	struct rt_node *node;
	cudaError_t error =
	    rt_node_to_read(handle, cudaGraphNodeTypeMemFree, result, &node);

	if (!error)
		*(void **)result = node->operation.allocation.memory.address;
	return rt_result(error);
}

/* What graphs hold is in use for as long as they live, so none is spare. */
static cudaError_t
find_figure(int ordinal, enum cudaGraphMemAttributeType attribute,
    const void *value, struct rt_memory **memory)
{
	struct rt_device *device;
	cudaError_t error =
	    value && (unsigned)attribute <= cudaGraphMemAttrReservedMemHigh
	    ? rt_device_at(ordinal, &device)
	    : rt_invalid("bad attribute, or null value");

	if (!error)
		*memory = &device->context.memory;
	return error;
}

static bool
is_high(enum cudaGraphMemAttributeType attribute)
{
	return attribute == cudaGraphMemAttrUsedMemHigh ||
	    attribute == cudaGraphMemAttrReservedMemHigh;
}

cudaError_t
cudaDeviceGetGraphMemAttribute(int device,
    enum cudaGraphMemAttributeType attribute, void *value)
{
	RT_API_CALL;
	struct rt_memory *memory;
	cudaError_t error = find_figure(device, attribute, value, &memory);

	if (!error)
		*(uint64_t *)value = is_high(attribute) ? memory->graph_peak
							: memory->graph_bytes;
	return rt_result(error);
}

cudaError_t
cudaDeviceSetGraphMemAttribute(int device,
    enum cudaGraphMemAttributeType attribute, void *value)
{
	RT_API_CALL;
	struct rt_memory *memory;
	cudaError_t error = find_figure(device, attribute, value, &memory);

	if (!error && (!is_high(attribute) || *(uint64_t *)value))
		error =
		    rt_invalid("only a high mark can be set, and only to 0");
	if (!error)
		memory->graph_peak = memory->graph_bytes;
	return rt_result(error);
}

cudaError_t
cudaDeviceGraphMemTrim(int ordinal)
{
	RT_API_CALL;
	struct rt_device *device;
	cudaError_t error = rt_device_at(ordinal, &device);

	if (!error && device->context.id)
		rt_pool_trim(device);
	return rt_result(error);
}
