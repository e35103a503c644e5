/* Graphs and stream capture. */
#include "config.h"

#include <stdlib.h>

#include "runtime/driver_api/driver_api.h"

CUresult
cuStreamBeginCapture_v2(CUstream stream, CUstreamCaptureMode mode)
{
	return RT_IN_CONTEXT(
	    cudaStreamBeginCapture(stream, (enum cudaStreamCaptureMode)mode));
}

CUresult
cuStreamEndCapture(CUstream stream, CUgraph *graph)
{
	return RT_IN_CONTEXT(cudaStreamEndCapture(stream, graph));
}

CUresult
cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *status)
{
	return RT_IN_CONTEXT(cudaStreamIsCapturing(stream,
	    (enum cudaStreamCaptureStatus *)status));
}

CUresult
cuStreamGetCaptureInfo_v2(CUstream stream, CUstreamCaptureStatus *status,
    cuuint64_t *id, CUgraph *graph, const CUgraphNode **after, size_t *count)
{
	return RT_IN_CONTEXT(cudaStreamGetCaptureInfo(stream,
	    (enum cudaStreamCaptureStatus *)status, (unsigned long long *)id,
	    graph, after, count));
}

CUresult
cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode)
{
	return RT_AFTER_INIT(cudaThreadExchangeStreamCaptureMode(
	    (enum cudaStreamCaptureMode *)mode));
}

/* Graphs and their edges */

CUresult
cuGraphCreate(CUgraph *graph, unsigned flags)
{
	return RT_AFTER_INIT(cudaGraphCreate(graph, flags));
}

CUresult
cuGraphClone(CUgraph *clone, CUgraph graph)
{
	return RT_AFTER_INIT(cudaGraphClone(clone, graph));
}

CUresult
cuGraphDestroy(CUgraph graph)
{
	return RT_AFTER_INIT(cudaGraphDestroy(graph));
}

CUresult
cuGraphDestroyNode(CUgraphNode node)
{
	return RT_AFTER_INIT(cudaGraphDestroyNode(node));
}

CUresult
cuGraphDebugDotPrint(CUgraph graph, const char *path, unsigned flags)
{
	return RT_AFTER_INIT(cudaGraphDebugDotPrint(graph, path, flags));
}

CUresult
cuGraphGetNodes(CUgraph graph, CUgraphNode *nodes, size_t *count)
{
	return RT_AFTER_INIT(cudaGraphGetNodes(graph, nodes, count));
}

CUresult
cuGraphGetRootNodes(CUgraph graph, CUgraphNode *nodes, size_t *count)
{
	return RT_AFTER_INIT(cudaGraphGetRootNodes(graph, nodes, count));
}

CUresult
cuGraphGetEdges(CUgraph graph, CUgraphNode *from, CUgraphNode *to,
    size_t *count)
{
	return RT_AFTER_INIT(cudaGraphGetEdges(graph, from, to, count));
}

CUresult
cuGraphAddDependencies(CUgraph graph, const CUgraphNode *from,
    const CUgraphNode *to, size_t count)
{
	return RT_AFTER_INIT(cudaGraphAddDependencies(graph, from, to, count));
}

CUresult
cuGraphRemoveDependencies(CUgraph graph, const CUgraphNode *from,
    const CUgraphNode *to, size_t count)
{
	return RT_AFTER_INIT(
	    cudaGraphRemoveDependencies(graph, from, to, count));
}

/* Nodes */

CUresult
cuGraphNodeGetType(CUgraphNode node, CUgraphNodeType *type)
{
	return RT_AFTER_INIT(
	    cudaGraphNodeGetType(node, (enum cudaGraphNodeType *)type));
}

CUresult
cuGraphAddEmptyNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *after,
    size_t count)
{
	return RT_AFTER_INIT(cudaGraphAddEmptyNode(node, graph, after, count));
}

/* The caller frees *unpacked, which is null on failure. */
static cudaError_t
convert_kernel(const CUDA_KERNEL_NODE_PARAMS *given,
    struct cudaKernelNodeParams *kernel, void ***unpacked)
{
	*unpacked = NULL;
	if (!given)
		return rt_null_argument();

	CUfunction function =
	    given->func ? given->func : (CUfunction)given->kern;
	cudaError_t error = rt_driver_references_bind();

	if (!error)
		error = rt_arguments_unpack(function, given->kernelParams,
		    given->extra, unpacked);
	*kernel = (struct cudaKernelNodeParams){
	    .func = function,
	    .gridDim = {given->gridDimX, given->gridDimY, given->gridDimZ},
	    .blockDim = {given->blockDimX, given->blockDimY, given->blockDimZ},
	    .sharedMemBytes = given->sharedMemBytes,
	    .kernelParams = *unpacked ? *unpacked : given->kernelParams,
	};
	return error;
}

/* Evaluates work, in which "converted" is the runtime API's form of a kernel. */
#define WITH_KERNEL(given, work) \
	__extension__({ \
		struct cudaKernelNodeParams converted; \
		void **unpacked; \
		cudaError_t error = \
		    convert_kernel(given, &converted, &unpacked); \
		if (!error) \
			error = (work); \
		free((void *)unpacked); \
		error; \
	})

CUresult
cuGraphAddKernelNode_v2(CUgraphNode *node, CUgraph graph,
    const CUgraphNode *after, size_t count,
    const CUDA_KERNEL_NODE_PARAMS *kernel)
{
	return RT_IN_CONTEXT(WITH_KERNEL(kernel,
	    cudaGraphAddKernelNode(node, graph, after, count, &converted)));
}

CUresult
cuGraphKernelNodeSetParams_v2(CUgraphNode node,
    const CUDA_KERNEL_NODE_PARAMS *kernel)
{
	return RT_IN_CONTEXT(WITH_KERNEL(kernel,
	    cudaGraphKernelNodeSetParams(node, &converted)));
}

CUresult
cuGraphExecKernelNodeSetParams_v2(CUgraphExec exec, CUgraphNode node,
    const CUDA_KERNEL_NODE_PARAMS *kernel)
{
	return RT_IN_CONTEXT(WITH_KERNEL(kernel,
	    cudaGraphExecKernelNodeSetParams(exec, node, &converted)));
}

static cudaError_t
add_copy(CUgraphNode *node, CUgraph graph, const CUgraphNode *after,
    size_t count, const CUDA_MEMCPY3D *given)
{
	struct cudaMemcpy3DParms copy;
	cudaError_t error = rt_copy_convert(given, &copy);

	return error ? error
		     : cudaGraphAddMemcpyNode(node, graph, after, count, &copy);
}

/* An address is enough to tell its device, so the context is not needed. */
CUresult
cuGraphAddMemcpyNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *after,
    size_t count, const CUDA_MEMCPY3D *copy, RT_UNUSED CUcontext context)
{
	return RT_AFTER_INIT(add_copy(node, graph, after, count, copy));
}

CUresult
cuGraphAddMemsetNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *after,
    size_t count, const CUDA_MEMSET_NODE_PARAMS *fill,
    RT_UNUSED CUcontext context)
{
	return RT_AFTER_INIT(cudaGraphAddMemsetNode(node, graph, after, count,
	    fill
		? &(struct cudaMemsetParams){rt_pointer(fill->dst), fill->pitch,
		      fill->value, fill->elementSize, fill->width, fill->height}
		: NULL));
}

CUresult
cuGraphAddHostNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *after,
    size_t count, const CUDA_HOST_NODE_PARAMS *call)
{
	return RT_AFTER_INIT(cudaGraphAddHostNode(node, graph, after, count,
	    call ? &(struct cudaHostNodeParams){call->fn, call->userData}
		 : NULL));
}

CUresult
cuGraphAddChildGraphNode(CUgraphNode *node, CUgraph graph,
    const CUgraphNode *after, size_t count, CUgraph child)
{
	return RT_AFTER_INIT(
	    cudaGraphAddChildGraphNode(node, graph, after, count, child));
}

CUresult
cuGraphAddEventRecordNode(CUgraphNode *node, CUgraph graph,
    const CUgraphNode *after, size_t count, CUevent event)
{
	return RT_AFTER_INIT(
	    cudaGraphAddEventRecordNode(node, graph, after, count, event));
}

CUresult
cuGraphAddEventWaitNode(CUgraphNode *node, CUgraph graph,
    const CUgraphNode *after, size_t count, CUevent event)
{
	return RT_AFTER_INIT(
	    cudaGraphAddEventWaitNode(node, graph, after, count, event));
}

/* Executable graphs */

CUresult
cuGraphInstantiateWithFlags(CUgraphExec *exec, CUgraph graph,
    unsigned long long flags)
{
	return RT_IN_CONTEXT(cudaGraphInstantiateWithFlags(exec, graph, flags));
}

CUresult
cuGraphUpload(CUgraphExec exec, CUstream stream)
{
	return RT_IN_CONTEXT(cudaGraphUpload(exec, stream));
}

CUresult
cuGraphLaunch(CUgraphExec exec, CUstream stream)
{
	return RT_IN_CONTEXT(cudaGraphLaunch(exec, stream));
}

_Static_assert(sizeof(CUgraphExecUpdateResultInfo) ==
	sizeof(cudaGraphExecUpdateResultInfo),
    "the two are one structure");

CUresult
cuGraphExecUpdate_v2(CUgraphExec exec, CUgraph graph,
    CUgraphExecUpdateResultInfo *info)
{
	return RT_IN_CONTEXT(cudaGraphExecUpdate(exec, graph,
	    (cudaGraphExecUpdateResultInfo *)info));
}

CUresult
cuGraphExecDestroy(CUgraphExec exec)
{
	return RT_AFTER_INIT(cudaGraphExecDestroy(exec));
}
