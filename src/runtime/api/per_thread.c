/*
 * The entry points of code built with --default-stream per-thread: each makes
 * the ordinary call, with stream 0 standing for cudaStreamPerThread.
 */
#include "config.h"

#include "runtime/api/api.h"

PER_THREAD(cudaMallocAsync, (void **pointer, size_t size, cudaStream_t stream),
    (pointer, size, stream))
PER_THREAD(cudaMallocFromPoolAsync,
    (void **pointer, size_t size, cudaMemPool_t pool, cudaStream_t stream),
    (pointer, size, pool, stream))
PER_THREAD(cudaFreeAsync, (void *pointer, cudaStream_t stream),
    (pointer, stream))
PER_THREAD(cudaMemPrefetchAsync,
    (const void *pointer, size_t size, int device, cudaStream_t stream),
    (pointer, size, device, stream))
PER_THREAD(cudaMemPrefetchAsync_v2,
    (const void *pointer, size_t size, struct cudaMemLocation location,
	unsigned flags, cudaStream_t stream),
    (pointer, size, location, flags, stream))
PER_THREAD(cudaStreamAttachMemAsync,
    (cudaStream_t stream, void *pointer, size_t size, unsigned flags),
    (stream, pointer, size, flags))
PER_THREAD(cudaMemcpy,
    (void *to, const void *from, size_t size, enum cudaMemcpyKind kind),
    (to, from, size, kind))
PER_THREAD(cudaMemcpyAsync,
    (void *to, const void *from, size_t size, enum cudaMemcpyKind kind,
	cudaStream_t stream),
    (to, from, size, kind, stream))
PER_THREAD(cudaMemcpyPeer,
    (void *to, int toDevice, const void *from, int fromDevice, size_t size),
    (to, toDevice, from, fromDevice, size))
PER_THREAD(cudaMemcpyPeerAsync,
    (void *to, int toDevice, const void *from, int fromDevice, size_t size,
	cudaStream_t stream),
    (to, toDevice, from, fromDevice, size, stream))
PER_THREAD(cudaMemcpy2D,
    (void *to, size_t toPitch, const void *from, size_t fromPitch, size_t width,
	size_t height, enum cudaMemcpyKind kind),
    (to, toPitch, from, fromPitch, width, height, kind))
PER_THREAD(cudaMemcpy2DAsync,
    (void *to, size_t toPitch, const void *from, size_t fromPitch, size_t width,
	size_t height, enum cudaMemcpyKind kind, cudaStream_t stream),
    (to, toPitch, from, fromPitch, width, height, kind, stream))
PER_THREAD(cudaMemcpy3D, (const struct cudaMemcpy3DParms *copy), (copy))
PER_THREAD(cudaMemcpy3DAsync,
    (const struct cudaMemcpy3DParms *copy, cudaStream_t stream), (copy, stream))
PER_THREAD(cudaMemcpy3DPeer, (const struct cudaMemcpy3DPeerParms *copy), (copy))
PER_THREAD(cudaMemcpy3DPeerAsync,
    (const struct cudaMemcpy3DPeerParms *copy, cudaStream_t stream),
    (copy, stream))
PER_THREAD(cudaMemcpyToArray,
    (cudaArray_t array, size_t x, size_t y, const void *from, size_t size,
	enum cudaMemcpyKind kind),
    (array, x, y, from, size, kind))
PER_THREAD(cudaMemcpyFromArray,
    (void *to, cudaArray_const_t array, size_t x, size_t y, size_t size,
	enum cudaMemcpyKind kind),
    (to, array, x, y, size, kind))
PER_THREAD(cudaMemcpy2DToArray,
    (cudaArray_t array, size_t x, size_t y, const void *from, size_t pitch,
	size_t width, size_t height, enum cudaMemcpyKind kind),
    (array, x, y, from, pitch, width, height, kind))
PER_THREAD(cudaMemcpy2DFromArray,
    (void *to, size_t pitch, cudaArray_const_t array, size_t x, size_t y,
	size_t width, size_t height, enum cudaMemcpyKind kind),
    (to, pitch, array, x, y, width, height, kind))
PER_THREAD(cudaMemcpyToArrayAsync,
    (cudaArray_t array, size_t x, size_t y, const void *from, size_t size,
	enum cudaMemcpyKind kind, cudaStream_t stream),
    (array, x, y, from, size, kind, stream))
PER_THREAD(cudaMemcpyFromArrayAsync,
    (void *to, cudaArray_const_t array, size_t x, size_t y, size_t size,
	enum cudaMemcpyKind kind, cudaStream_t stream),
    (to, array, x, y, size, kind, stream))
PER_THREAD(cudaMemcpy2DToArrayAsync,
    (cudaArray_t array, size_t x, size_t y, const void *from, size_t pitch,
	size_t width, size_t height, enum cudaMemcpyKind kind,
	cudaStream_t stream),
    (array, x, y, from, pitch, width, height, kind, stream))
PER_THREAD(cudaMemcpy2DFromArrayAsync,
    (void *to, size_t pitch, cudaArray_const_t array, size_t x, size_t y,
	size_t width, size_t height, enum cudaMemcpyKind kind,
	cudaStream_t stream),
    (to, pitch, array, x, y, width, height, kind, stream))
PER_THREAD(cudaMemcpyArrayToArray,
    (cudaArray_t to, size_t toX, size_t toY, cudaArray_const_t array,
	size_t fromX, size_t fromY, size_t size, enum cudaMemcpyKind kind),
    (to, toX, toY, array, fromX, fromY, size, kind))
PER_THREAD(cudaMemcpy2DArrayToArray,
    (cudaArray_t to, size_t toX, size_t toY, cudaArray_const_t array,
	size_t fromX, size_t fromY, size_t width, size_t height,
	enum cudaMemcpyKind kind),
    (to, toX, toY, array, fromX, fromY, width, height, kind))
PER_THREAD(cudaMemset, (void *to, int value, size_t size), (to, value, size))
PER_THREAD(cudaMemsetAsync,
    (void *to, int value, size_t size, cudaStream_t stream),
    (to, value, size, stream))
PER_THREAD(cudaMemset2D,
    (void *to, size_t pitch, int value, size_t width, size_t height),
    (to, pitch, value, width, height))
PER_THREAD(cudaMemset2DAsync,
    (void *to, size_t pitch, int value, size_t width, size_t height,
	cudaStream_t stream),
    (to, pitch, value, width, height, stream))
PER_THREAD(cudaMemset3D,
    (struct cudaPitchedPtr to, int value, struct cudaExtent extent),
    (to, value, extent))
PER_THREAD(cudaMemset3DAsync,
    (struct cudaPitchedPtr to, int value, struct cudaExtent extent,
	cudaStream_t stream),
    (to, value, extent, stream))
PER_THREAD(cudaMemcpyToSymbol,
    (const void *symbol, const void *from, size_t size, size_t offset,
	enum cudaMemcpyKind kind),
    (symbol, from, size, offset, kind))
PER_THREAD(cudaMemcpyFromSymbol,
    (void *to, const void *symbol, size_t size, size_t offset,
	enum cudaMemcpyKind kind),
    (to, symbol, size, offset, kind))
PER_THREAD(cudaMemcpyToSymbolAsync,
    (const void *symbol, const void *from, size_t size, size_t offset,
	enum cudaMemcpyKind kind, cudaStream_t stream),
    (symbol, from, size, offset, kind, stream))
PER_THREAD(cudaMemcpyFromSymbolAsync,
    (void *to, const void *symbol, size_t size, size_t offset,
	enum cudaMemcpyKind kind, cudaStream_t stream),
    (to, symbol, size, offset, kind, stream))
PER_THREAD(cudaStreamGetFlags, (cudaStream_t stream, unsigned *flags),
    (stream, flags))
PER_THREAD(cudaStreamGetPriority, (cudaStream_t stream, int *priority),
    (stream, priority))
PER_THREAD(cudaStreamGetId, (cudaStream_t stream, unsigned long long *id),
    (stream, id))
PER_THREAD(cudaStreamGetDevice, (cudaStream_t stream, int *device),
    (stream, device))
PER_THREAD(cudaStreamSetAttribute,
    (cudaStream_t stream, cudaStreamAttrID attribute,
	const cudaStreamAttrValue *value),
    (stream, attribute, value))
PER_THREAD(cudaStreamGetAttribute,
    (cudaStream_t stream, cudaStreamAttrID attribute,
	cudaStreamAttrValue *value),
    (stream, attribute, value))
PER_THREAD(cudaStreamQuery, (cudaStream_t stream), (stream))
PER_THREAD(cudaStreamSynchronize, (cudaStream_t stream), (stream))
PER_THREAD(cudaStreamWaitEvent,
    (cudaStream_t stream, cudaEvent_t event, unsigned flags),
    (stream, event, flags))
PER_THREAD(cudaStreamAddCallback,
    (cudaStream_t stream, cudaStreamCallback_t callback, void *data,
	unsigned flags),
    (stream, callback, data, flags))
PER_THREAD(cudaLaunchHostFunc,
    (cudaStream_t stream, cudaHostFn_t function, void *data),
    (stream, function, data))
PER_THREAD(cudaEventRecord, (cudaEvent_t event, cudaStream_t stream),
    (event, stream))
PER_THREAD(cudaEventRecordWithFlags,
    (cudaEvent_t event, cudaStream_t stream, unsigned flags),
    (event, stream, flags))
PER_THREAD(cudaSignalExternalSemaphoresAsync,
    (const cudaExternalSemaphore_t *semaphores,
	const struct cudaExternalSemaphoreSignalParams *parameters,
	unsigned count, cudaStream_t stream),
    (semaphores, parameters, count, stream))
PER_THREAD(cudaWaitExternalSemaphoresAsync,
    (const cudaExternalSemaphore_t *semaphores,
	const struct cudaExternalSemaphoreWaitParams *parameters,
	unsigned count, cudaStream_t stream),
    (semaphores, parameters, count, stream))
PER_THREAD(cudaLaunchKernel,
    (const void *function, dim3 grid, dim3 block, void **arguments,
	size_t shared, cudaStream_t stream),
    (function, grid, block, arguments, shared, stream))
PER_THREAD(cudaLaunchCooperativeKernel,
    (const void *function, dim3 grid, dim3 block, void **arguments,
	size_t shared, cudaStream_t stream),
    (function, grid, block, arguments, shared, stream))
PER_THREAD(cudaLaunchKernelExC,
    (const cudaLaunchConfig_t *config, const void *function, void **arguments),
    (config, function, arguments))

__typeof__(__cudaPushCallConfiguration) __cudaPushCallConfiguration_ptsz;

unsigned
__cudaPushCallConfiguration_ptsz(dim3 grid, dim3 block, size_t shared,
    cudaStream_t stream)
{
	return __cudaPushCallConfiguration(grid, block, shared,
	    stream ? stream : cudaStreamPerThread);
}
