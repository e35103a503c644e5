/* The calls that make, launch and destroy executable graphs. */
#include "config.h"

#include <stdio.h>

#include "runtime/api/graphs/graphs.h"

/* CUDA defines four. */
#define INSTANTIATE_FLAGS 0xfULL

static cudaError_t
instantiate(cudaGraphExec_t *result, cudaGraph_t handle,
    unsigned long long flags, cudaGraphNode_t *culprit)
{
	struct rt_graph *graph;
	struct rt_device *device;
	cudaError_t error = result && !(flags & ~INSTANTIATE_FLAGS)
	    ? rt_graph_find(handle, &graph)
	    : rt_invalid("null result, or bad flags");

	if (!error && flags & cudaGraphInstantiateFlagDeviceLaunch)
		error = rt_refuse(cudaErrorNotSupported,
		    "launching graphs from the device is not supported");
	if (!error)
		error = rt_device_current(&device);
	return error ? error
		     : rt_exec_create(graph, device, flags, result, culprit);
}

cudaError_t
cudaGraphInstantiate(cudaGraphExec_t *exec, cudaGraph_t graph,
    unsigned long long flags)
{
	RT_API_CALL;
	cudaGraphNode_t culprit;

	return rt_result(instantiate(exec, graph, flags, &culprit));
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
	return rt_result(error);
}

cudaError_t
cudaGraphInstantiateWithParams(cudaGraphExec_t *exec, cudaGraph_t graph,
    cudaGraphInstantiateParams *given)
{
	RT_API_CALL;
	if (!given)
		return rt_result(rt_null_argument());
	given->errNode_out = NULL;

	cudaError_t error =
	    instantiate(exec, graph, given->flags, &given->errNode_out);

	given->result_out = !error ? cudaGraphInstantiateSuccess
	    : error == cudaErrorInvalidValue && given->errNode_out
	    ? cudaGraphInstantiateNodeOperationNotSupported
	    : cudaGraphInstantiateError;
	return rt_result(error);
}

cudaError_t
cudaGraphExecDestroy(cudaGraphExec_t handle)
{
	RT_API_CALL;
	struct rt_exec *exec;
	cudaError_t error = rt_exec_find_idle(handle, &exec);

	if (error)
		return rt_result(error);
	rt_handle_destroy(handle);
	rt_exec_destroy(exec);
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
	return rt_result(error);
}

/* Instantiation has already done all that can be done ahead. */
cudaError_t
cudaGraphUpload(cudaGraphExec_t handle, cudaStream_t stream_handle)
{
	RT_API_CALL;
	struct rt_exec *exec;
	struct rt_stream *stream;
	cudaError_t error = rt_exec_find(handle, &exec);

	return rt_result(
	    error ? error : rt_stream_find(stream_handle, &stream));
}

/* A node may have to be built again, and other threads run meanwhile. */
cudaError_t
cudaGraphLaunch(cudaGraphExec_t handle, cudaStream_t stream_handle)
{
	RT_API_CALL;
	struct rt_exec *exec;
	struct rt_stream *stream;
	cudaError_t error = rt_exec_find(handle, &exec);

	if (error)
		return rt_result(error);
	exec->holds++;
	error = rt_stream_find(stream_handle, &stream);
	if (!error && !stream->capture)
		error = rt_exec_enqueue(stream, exec);
	exec->holds--;
	if (error)
		return rt_result(error);
	if (stream->capture)
		return rt_result(rt_capture_add(stream,
		    &(struct rt_operation){.type = cudaGraphNodeTypeGraph},
		    exec->graph));
	return rt_result(rt_stream_pace(stream));
}
