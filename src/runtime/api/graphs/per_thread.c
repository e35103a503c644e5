/* This folder's entry points for --default-stream per-thread. */
#include "config.h"

#include "runtime/api/graphs/graphs.h"

PER_THREAD(cudaStreamBeginCapture,
    (cudaStream_t stream, enum cudaStreamCaptureMode mode), (stream, mode))
PER_THREAD(cudaStreamBeginCaptureToGraph,
    (cudaStream_t stream, cudaGraph_t graph, const cudaGraphNode_t *after,
	const cudaGraphEdgeData *data, size_t count,
	enum cudaStreamCaptureMode mode),
    (stream, graph, after, data, count, mode))
PER_THREAD(cudaStreamEndCapture, (cudaStream_t stream, cudaGraph_t *graph),
    (stream, graph))
PER_THREAD(cudaStreamIsCapturing,
    (cudaStream_t stream, enum cudaStreamCaptureStatus *status),
    (stream, status))
PER_THREAD(cudaStreamGetCaptureInfo,
    (cudaStream_t stream, enum cudaStreamCaptureStatus *status,
	unsigned long long *id, cudaGraph_t *graph,
	const cudaGraphNode_t **after, size_t *count),
    (stream, status, id, graph, after, count))
PER_THREAD(cudaStreamUpdateCaptureDependencies,
    (cudaStream_t stream, cudaGraphNode_t *after, size_t count, unsigned flags),
    (stream, after, count, flags))
PER_THREAD(cudaGraphUpload, (cudaGraphExec_t exec, cudaStream_t stream),
    (exec, stream))
PER_THREAD(cudaGraphLaunch, (cudaGraphExec_t exec, cudaStream_t stream),
    (exec, stream))
