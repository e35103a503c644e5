/* Graphs and stream capture.  Part of cuda_runtime_api.h. */
#ifndef HEDDLE_API_GRAPH_API_H
#define HEDDLE_API_GRAPH_API_H

/* How every call that adds a node begins. */
#define __HEDDLE_NEW_NODE \
	cudaGraphNode_t *node, cudaGraph_t graph, \
	    const cudaGraphNode_t *after, size_t count

__HEDDLE_BEGIN_C

/* Capture */

cudaError_t cudaStreamBeginCapture(cudaStream_t stream,
    enum cudaStreamCaptureMode mode __HEDDLE_DEFAULT(
	cudaStreamCaptureModeGlobal)) __HEDDLE_STREAMED(cudaStreamBeginCapture);
cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream,
    cudaGraph_t graph, const cudaGraphNode_t *after,
    const cudaGraphEdgeData *data, size_t count,
    enum cudaStreamCaptureMode mode)
    __HEDDLE_STREAMED(cudaStreamBeginCaptureToGraph);
cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph)
    __HEDDLE_STREAMED(cudaStreamEndCapture);
cudaError_t cudaStreamIsCapturing(cudaStream_t stream,
    enum cudaStreamCaptureStatus *status)
    __HEDDLE_STREAMED(cudaStreamIsCapturing);
cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream,
    enum cudaStreamCaptureStatus *status,
    unsigned long long *id __HEDDLE_DEFAULT(0),
    cudaGraph_t *graph __HEDDLE_DEFAULT(0),
    const cudaGraphNode_t **after __HEDDLE_DEFAULT(0),
    size_t *count __HEDDLE_DEFAULT(0))
    __HEDDLE_STREAMED(cudaStreamGetCaptureInfo);
cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream,
    cudaGraphNode_t *after, size_t count, unsigned flags __HEDDLE_DEFAULT(0))
    __HEDDLE_STREAMED(cudaStreamUpdateCaptureDependencies);
cudaError_t cudaThreadExchangeStreamCaptureMode(
    enum cudaStreamCaptureMode *mode);

/* Graphs and their edges */

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned flags);
cudaError_t cudaGraphDestroy(cudaGraph_t graph);
cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t graph);
cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t *node,
    cudaGraphNode_t original, cudaGraph_t clone);
cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node);
cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char *path,
    unsigned flags);
cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes,
    size_t *count);
cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *nodes,
    size_t *count);
cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from,
    cudaGraphNode_t *to, size_t *count);
cudaError_t cudaGraphGetEdges_v2(cudaGraph_t graph, cudaGraphNode_t *from,
    cudaGraphNode_t *to, cudaGraphEdgeData *data, size_t *count);
cudaError_t cudaGraphAddDependencies(cudaGraph_t graph,
    const cudaGraphNode_t *from, const cudaGraphNode_t *to, size_t count);
cudaError_t cudaGraphAddDependencies_v2(cudaGraph_t graph,
    const cudaGraphNode_t *from, const cudaGraphNode_t *to,
    const cudaGraphEdgeData *data, size_t count);
cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph,
    const cudaGraphNode_t *from, const cudaGraphNode_t *to, size_t count);
cudaError_t cudaGraphRemoveDependencies_v2(cudaGraph_t graph,
    const cudaGraphNode_t *from, const cudaGraphNode_t *to,
    const cudaGraphEdgeData *data, size_t count);
cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node,
    cudaGraphNode_t *nodes, size_t *count);
cudaError_t cudaGraphNodeGetDependencies_v2(cudaGraphNode_t node,
    cudaGraphNode_t *nodes, cudaGraphEdgeData *data, size_t *count);
cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node,
    cudaGraphNode_t *nodes, size_t *count);
cudaError_t cudaGraphNodeGetDependentNodes_v2(cudaGraphNode_t node,
    cudaGraphNode_t *nodes, cudaGraphEdgeData *data, size_t *count);

/* Nodes */

cudaError_t cudaGraphAddEmptyNode(__HEDDLE_NEW_NODE);
cudaError_t cudaGraphAddKernelNode(__HEDDLE_NEW_NODE,
    const struct cudaKernelNodeParams *kernel);
cudaError_t cudaGraphAddMemcpyNode(__HEDDLE_NEW_NODE,
    const struct cudaMemcpy3DParms *copy);
cudaError_t cudaGraphAddMemcpyNode1D(__HEDDLE_NEW_NODE, void *to,
    const void *from, size_t size, enum cudaMemcpyKind kind);
cudaError_t cudaGraphAddMemcpyNodeToSymbol(__HEDDLE_NEW_NODE,
    const void *symbol, const void *from, size_t size, size_t offset,
    enum cudaMemcpyKind kind);
cudaError_t cudaGraphAddMemcpyNodeFromSymbol(__HEDDLE_NEW_NODE, void *to,
    const void *symbol, size_t size, size_t offset, enum cudaMemcpyKind kind);
cudaError_t cudaGraphAddMemsetNode(__HEDDLE_NEW_NODE,
    const struct cudaMemsetParams *fill);
cudaError_t cudaGraphAddHostNode(__HEDDLE_NEW_NODE,
    const struct cudaHostNodeParams *call);
cudaError_t cudaGraphAddChildGraphNode(__HEDDLE_NEW_NODE, cudaGraph_t child);
cudaError_t cudaGraphAddEventRecordNode(__HEDDLE_NEW_NODE, cudaEvent_t event);
cudaError_t cudaGraphAddEventWaitNode(__HEDDLE_NEW_NODE, cudaEvent_t event);

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node,
    enum cudaGraphNodeType *type);
cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node,
    struct cudaKernelNodeParams *kernel);
cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
    const struct cudaKernelNodeParams *kernel);
cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node,
    struct cudaMemcpy3DParms *copy);
cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node,
    const struct cudaMemcpy3DParms *copy);
cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void *to,
    const void *from, size_t size, enum cudaMemcpyKind kind);
cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node,
    struct cudaMemsetParams *fill);
cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node,
    const void *symbol, const void *from, size_t size, size_t offset,
    enum cudaMemcpyKind kind);
cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node,
    void *to, const void *symbol, size_t size, size_t offset,
    enum cudaMemcpyKind kind);
cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node,
    const struct cudaMemsetParams *fill);
cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node,
    struct cudaHostNodeParams *call);
cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node,
    const struct cudaHostNodeParams *call);
cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node,
    cudaGraph_t *child);
cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node,
    cudaEvent_t *event);
cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node,
    cudaEvent_t event);
cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node,
    cudaEvent_t *event);
cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node,
    cudaEvent_t event);
cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node,
    cudaKernelNodeAttrID attribute, cudaKernelNodeAttrValue *value);
cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node,
    cudaKernelNodeAttrID attribute, const cudaKernelNodeAttrValue *value);
cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t to,
    cudaGraphNode_t from);

/* Nodes of any type, and conditions */

cudaError_t cudaGraphAddNode(__HEDDLE_NEW_NODE,
    struct cudaGraphNodeParams *parameters);
cudaError_t cudaGraphAddNode_v2(cudaGraphNode_t *node, cudaGraph_t graph,
    const cudaGraphNode_t *after, const cudaGraphEdgeData *data, size_t count,
    struct cudaGraphNodeParams *parameters);
cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node,
    struct cudaGraphNodeParams *parameters);
cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t exec,
    cudaGraphNode_t node, struct cudaGraphNodeParams *parameters);
cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle *handle,
    cudaGraph_t graph, unsigned initial __HEDDLE_DEFAULT(0),
    unsigned flags __HEDDLE_DEFAULT(0));

/* External semaphores */

cudaError_t cudaGraphAddExternalSemaphoresSignalNode(__HEDDLE_NEW_NODE,
    const struct cudaExternalSemaphoreSignalNodeParams *semaphores);
cudaError_t cudaGraphExternalSemaphoresSignalNodeGetParams(cudaGraphNode_t node,
    struct cudaExternalSemaphoreSignalNodeParams *semaphores);
cudaError_t cudaGraphExternalSemaphoresSignalNodeSetParams(cudaGraphNode_t node,
    const struct cudaExternalSemaphoreSignalNodeParams *semaphores);
cudaError_t cudaGraphExecExternalSemaphoresSignalNodeSetParams(
    cudaGraphExec_t exec, cudaGraphNode_t node,
    const struct cudaExternalSemaphoreSignalNodeParams *semaphores);
cudaError_t cudaGraphAddExternalSemaphoresWaitNode(__HEDDLE_NEW_NODE,
    const struct cudaExternalSemaphoreWaitNodeParams *semaphores);
cudaError_t cudaGraphExternalSemaphoresWaitNodeGetParams(cudaGraphNode_t node,
    struct cudaExternalSemaphoreWaitNodeParams *semaphores);
cudaError_t cudaGraphExternalSemaphoresWaitNodeSetParams(cudaGraphNode_t node,
    const struct cudaExternalSemaphoreWaitNodeParams *semaphores);
cudaError_t cudaGraphExecExternalSemaphoresWaitNodeSetParams(
    cudaGraphExec_t exec, cudaGraphNode_t node,
    const struct cudaExternalSemaphoreWaitNodeParams *semaphores);

/* Memory and user objects */

cudaError_t cudaGraphAddMemAllocNode(__HEDDLE_NEW_NODE,
    struct cudaMemAllocNodeParams *allocation);
cudaError_t cudaGraphAddMemFreeNode(__HEDDLE_NEW_NODE, void *pointer);
cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node,
    struct cudaMemAllocNodeParams *allocation);
cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void *pointer);
cudaError_t cudaDeviceGetGraphMemAttribute(int device,
    enum cudaGraphMemAttributeType attribute, void *value);
cudaError_t cudaDeviceSetGraphMemAttribute(int device,
    enum cudaGraphMemAttributeType attribute, void *value);
cudaError_t cudaDeviceGraphMemTrim(int device);

cudaError_t cudaUserObjectCreate(cudaUserObject_t *object, void *data,
    cudaHostFn_t destroy, unsigned references, unsigned flags);
cudaError_t cudaUserObjectRetain(cudaUserObject_t object,
    unsigned count __HEDDLE_DEFAULT(1));
cudaError_t cudaUserObjectRelease(cudaUserObject_t object,
    unsigned count __HEDDLE_DEFAULT(1));
cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph,
    cudaUserObject_t object, unsigned count __HEDDLE_DEFAULT(1),
    unsigned flags __HEDDLE_DEFAULT(0));
cudaError_t cudaGraphReleaseUserObject(cudaGraph_t graph,
    cudaUserObject_t object, unsigned count __HEDDLE_DEFAULT(1));

/* Executable graphs */

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *exec, cudaGraph_t graph,
    unsigned long long flags __HEDDLE_DEFAULT(0));
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *exec,
    cudaGraph_t graph, unsigned long long flags __HEDDLE_DEFAULT(0));
cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t *exec,
    cudaGraph_t graph, cudaGraphInstantiateParams *parameters);
/* cudaGraphInstantiate as it was before CUDA 12. */
cudaError_t cudaGraphInstantiateWithLog(cudaGraphExec_t *exec,
    cudaGraph_t graph, cudaGraphNode_t *culprit, char *log, size_t logSize);
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t exec);
cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t exec,
    unsigned long long *flags);
cudaError_t cudaGraphUpload(cudaGraphExec_t exec, cudaStream_t stream)
    __HEDDLE_STREAMED(cudaGraphUpload);
cudaError_t cudaGraphLaunch(cudaGraphExec_t exec, cudaStream_t stream)
    __HEDDLE_STREAMED(cudaGraphLaunch);
cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph,
    cudaGraphExecUpdateResultInfo *info);
/* cudaGraphExecUpdate as it was before CUDA 12. */
cudaError_t cudaGraphExecUpdateWithNode(cudaGraphExec_t exec, cudaGraph_t graph,
    cudaGraphNode_t *culprit, enum cudaGraphExecUpdateResult *result);
cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t exec,
    cudaGraphNode_t node, const struct cudaKernelNodeParams *kernel);
cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t exec,
    cudaGraphNode_t node, const struct cudaMemcpy3DParms *copy);
cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t exec,
    cudaGraphNode_t node, void *to, const void *from, size_t size,
    enum cudaMemcpyKind kind);
cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t exec,
    cudaGraphNode_t node, const void *symbol, const void *from, size_t size,
    size_t offset, enum cudaMemcpyKind kind);
cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t exec,
    cudaGraphNode_t node, void *to, const void *symbol, size_t size,
    size_t offset, enum cudaMemcpyKind kind);
cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t exec,
    cudaGraphNode_t node, const struct cudaMemsetParams *fill);
cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t exec,
    cudaGraphNode_t node, const struct cudaHostNodeParams *call);
cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t exec,
    cudaGraphNode_t node, cudaGraph_t child);
cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t exec,
    cudaGraphNode_t node, cudaEvent_t event);
cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t exec,
    cudaGraphNode_t node, cudaEvent_t event);
cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node,
    unsigned enabled);
cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node,
    unsigned *enabled);

__HEDDLE_END_C

#undef __HEDDLE_NEW_NODE

#endif
