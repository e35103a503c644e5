/*
 * api/ holds the parts of the runtime API that would make CUDA's own headers
 * too long.  Host compilers read them too, so they may use only the headers at
 * the top of include/.  No one header includes them all:
 *
 *   driver_types.h      includes errors.h, device_attributes.h, graph_types.h,
 *                       node_types.h, external_types.h
 *   cuda_runtime_api.h  includes graph_api.h, texture_api.h, runtime_c.h
 *   cuda_runtime.h      includes runtime_cxx.h, texture_cxx.h
 *   nvtx3/nvToolsExt.h  includes annotate.h
 *
 * This file is the runtime API's overloads for C++: typed pointers, symbols by
 * reference, kernels by name, and both forms of the calls whose arguments CUDA
 * changed.  Everything is static, since stream 0 may differ from one source
 * file to the next.
 */
#ifndef HEDDLE_API_RUNTIME_CXX_H
#define HEDDLE_API_RUNTIME_CXX_H

#include "../../cuda_runtime_api.h"

#ifdef __cplusplus
extern "C++" {

#define __HEDDLE_CALL static inline cudaError_t
#define __HEDDLE_TYPED template <class T> static inline cudaError_t
#define __HEDDLE_ADDRESS(symbol) \
	((const void *)&(const volatile char &)(symbol))

/* Allocation */

template <class T>
static inline __host__ __device__ cudaError_t
cudaMalloc(T **pointer, size_t size)
{
	return ::cudaMalloc((void **)(void *)pointer, size);
}

__HEDDLE_TYPED
cudaMallocPitch(T **pointer, size_t *pitch, size_t width, size_t height)
{
	return ::cudaMallocPitch((void **)(void *)pointer, pitch, width,
	    height);
}

__HEDDLE_TYPED
cudaMallocManaged(T **pointer, size_t size,
    unsigned flags = cudaMemAttachGlobal)
{
	return ::cudaMallocManaged((void **)(void *)pointer, size, flags);
}

__HEDDLE_CALL
cudaMallocHost(void **pointer, size_t size, unsigned flags)
{
	return ::cudaHostAlloc(pointer, size, flags);
}

__HEDDLE_TYPED
cudaMallocHost(T **pointer, size_t size, unsigned flags = 0)
{
	return ::cudaHostAlloc((void **)(void *)pointer, size, flags);
}

__HEDDLE_TYPED
cudaHostAlloc(T **pointer, size_t size, unsigned flags)
{
	return ::cudaHostAlloc((void **)(void *)pointer, size, flags);
}

__HEDDLE_TYPED
cudaHostGetDevicePointer(T **device, void *host, unsigned flags)
{
	return ::cudaHostGetDevicePointer((void **)(void *)device, host, flags);
}

__HEDDLE_TYPED
cudaMallocAsync(T **pointer, size_t size, cudaStream_t stream)
{
	return ::cudaMallocAsync((void **)(void *)pointer, size, stream);
}

__HEDDLE_TYPED
cudaMallocFromPoolAsync(T **pointer, size_t size, cudaMemPool_t pool,
    cudaStream_t stream)
{
	return ::cudaMallocFromPoolAsync((void **)(void *)pointer, size, pool,
	    stream);
}

__HEDDLE_TYPED
cudaMallocAsync(T **pointer, size_t size, cudaMemPool_t pool,
    cudaStream_t stream)
{
	return cudaMallocFromPoolAsync(pointer, size, pool, stream);
}

__HEDDLE_CALL
cudaMemPrefetchAsync(const void *pointer, size_t size, cudaMemLocation location,
    unsigned flags, cudaStream_t stream = 0)
{
	return ::cudaMemPrefetchAsync_v2(pointer, size, location, flags,
	    stream);
}

__HEDDLE_CALL
cudaMemAdvise(const void *pointer, size_t size, cudaMemoryAdvise advice,
    cudaMemLocation location)
{
	return ::cudaMemAdvise_v2(pointer, size, advice, location);
}

/* Symbols */

__HEDDLE_TYPED
cudaGetSymbolAddress(void **pointer, const T &symbol)
{
	return ::cudaGetSymbolAddress(pointer, __HEDDLE_ADDRESS(symbol));
}

__HEDDLE_TYPED
cudaGetSymbolSize(size_t *size, const T &symbol)
{
	return ::cudaGetSymbolSize(size, __HEDDLE_ADDRESS(symbol));
}

__HEDDLE_TYPED
cudaMemcpyToSymbol(const T &symbol, const void *from, size_t size,
    size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice)
{
	return ::cudaMemcpyToSymbol(__HEDDLE_ADDRESS(symbol), from, size,
	    offset, kind);
}

__HEDDLE_TYPED
cudaMemcpyFromSymbol(void *to, const T &symbol, size_t size, size_t offset = 0,
    cudaMemcpyKind kind = cudaMemcpyDeviceToHost)
{
	return ::cudaMemcpyFromSymbol(to, __HEDDLE_ADDRESS(symbol), size,
	    offset, kind);
}

__HEDDLE_TYPED
cudaMemcpyToSymbolAsync(const T &symbol, const void *from, size_t size,
    size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice,
    cudaStream_t stream = 0)
{
	return ::cudaMemcpyToSymbolAsync(__HEDDLE_ADDRESS(symbol), from, size,
	    offset, kind, stream);
}

__HEDDLE_TYPED
cudaMemcpyFromSymbolAsync(void *to, const T &symbol, size_t size,
    size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
    cudaStream_t stream = 0)
{
	return ::cudaMemcpyFromSymbolAsync(to, __HEDDLE_ADDRESS(symbol), size,
	    offset, kind, stream);
}

/* Events */

__HEDDLE_CALL
cudaEventCreate(cudaEvent_t *event, unsigned flags)
{
	return ::cudaEventCreateWithFlags(event, flags);
}

/* Kernels */

__HEDDLE_TYPED
cudaLaunchKernel(T *function, dim3 grid, dim3 block, void **arguments,
    size_t shared = 0, cudaStream_t stream = 0)
{
	return ::cudaLaunchKernel((const void *)function, grid, block,
	    arguments, shared, stream);
}

__HEDDLE_TYPED
cudaLaunchCooperativeKernel(T *function, dim3 grid, dim3 block,
    void **arguments, size_t shared = 0, cudaStream_t stream = 0)
{
	return ::cudaLaunchCooperativeKernel((const void *)function, grid,
	    block, arguments, shared, stream);
}

#if __cplusplus >= 201103L
/* The lambda converts each argument to its parameter's type. */
template <class... Parameters, class... Arguments>
static inline cudaError_t
cudaLaunchKernelEx(const cudaLaunchConfig_t *config,
    void (*function)(Parameters...), Arguments &&...arguments)
{
	return [&](Parameters... values) {
		void *addresses[] = {(void *)__HEDDLE_ADDRESS(values)...,
		    nullptr};

		return ::cudaLaunchKernelExC(config, (const void *)function,
		    addresses);
	}(static_cast<Arguments &&>(arguments)...);
}
#endif

__HEDDLE_TYPED
cudaGetKernel(cudaKernel_t *kernel, T *function)
{
	return ::cudaGetKernel(kernel, (const void *)function);
}

__HEDDLE_TYPED
cudaFuncGetAttributes(cudaFuncAttributes *attributes, T *function)
{
	return ::cudaFuncGetAttributes(attributes, (const void *)function);
}

__HEDDLE_TYPED
cudaFuncGetName(const char **name, T *function)
{
	return ::cudaFuncGetName(name, (const void *)function);
}

__HEDDLE_TYPED
cudaFuncSetAttribute(T *function, cudaFuncAttribute attribute, int value)
{
	return ::cudaFuncSetAttribute((const void *)function, attribute, value);
}

__HEDDLE_TYPED
cudaFuncSetCacheConfig(T *function, cudaFuncCache config)
{
	return ::cudaFuncSetCacheConfig((const void *)function, config);
}

__HEDDLE_TYPED
cudaFuncSetSharedMemConfig(T *function, cudaSharedMemConfig config)
{
	return ::cudaFuncSetSharedMemConfig((const void *)function, config);
}

/* Occupancy */

__HEDDLE_TYPED
cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, T function,
    int blockSize, size_t shared)
{
	return ::cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks,
	    (const void *)function, blockSize, shared);
}

__HEDDLE_TYPED
cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, T function,
    int blockSize, size_t shared, unsigned flags)
{
	return ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks,
	    (const void *)function, blockSize, shared, flags);
}

__HEDDLE_TYPED
cudaOccupancyAvailableDynamicSMemPerBlock(size_t *shared, T *function,
    int blocks, int blockSize)
{
	return ::cudaOccupancyAvailableDynamicSMemPerBlock(shared,
	    (const void *)function, blocks, blockSize);
}

/* The largest block among those that keep the most threads resident. */
template <class SharedSize, class T>
static inline cudaError_t
cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(int *gridSize,
    int *blockSize, T function, SharedSize sharedSize, int limit = 0,
    unsigned flags = 0)
{
	cudaFuncAttributes attributes;
	int device = 0, processors = 0, best = 0;

	if (!gridSize || !blockSize)
		return cudaErrorInvalidValue;
	cudaError_t error =
	    ::cudaFuncGetAttributes(&attributes, (const void *)function);
	if (error == cudaSuccess)
		error = ::cudaGetDevice(&device);
	if (error == cudaSuccess)
		error = ::cudaDeviceGetAttribute(&processors,
		    cudaDevAttrMultiProcessorCount, device);
	if (error != cudaSuccess)
		return error;
	if (limit <= 0 || limit > attributes.maxThreadsPerBlock)
		limit = attributes.maxThreadsPerBlock;
	*gridSize = *blockSize = 0;
	for (int size = limit; size > 0; size = (size - 1) / 32 * 32) {
		int blocks;

		error =
		    ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
			&blocks, (const void *)function, size, sharedSize(size),
			flags);
		if (error != cudaSuccess)
			return error;
		if (blocks * size > best) {
			best = blocks * size;
			*gridSize = blocks * processors;
			*blockSize = size;
		}
	}
	return cudaSuccess;
}

template <class SharedSize, class T>
static inline cudaError_t
cudaOccupancyMaxPotentialBlockSizeVariableSMem(int *gridSize, int *blockSize,
    T function, SharedSize sharedSize, int limit = 0)
{
	return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(gridSize,
	    blockSize, function, sharedSize, limit);
}

struct __heddle_fixed_size {
	size_t size;

	size_t operator()(int) const
	{
		return size;
	}
};

__HEDDLE_TYPED
cudaOccupancyMaxPotentialBlockSizeWithFlags(int *gridSize, int *blockSize,
    T function, size_t shared = 0, int limit = 0, unsigned flags = 0)
{
	__heddle_fixed_size sharedSize = {shared};

	return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(gridSize,
	    blockSize, function, sharedSize, limit, flags);
}

__HEDDLE_TYPED
cudaOccupancyMaxPotentialBlockSize(int *gridSize, int *blockSize, T function,
    size_t shared = 0, int limit = 0)
{
	return cudaOccupancyMaxPotentialBlockSizeWithFlags(gridSize, blockSize,
	    function, shared, limit);
}

/* Graphs */

__HEDDLE_TYPED
cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
    const cudaGraphNode_t *after, size_t count, const T &symbol,
    const void *from, size_t size, size_t offset, cudaMemcpyKind kind)
{
	return ::cudaGraphAddMemcpyNodeToSymbol(node, graph, after, count,
	    __HEDDLE_ADDRESS(symbol), from, size, offset, kind);
}

__HEDDLE_TYPED
cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t *node, cudaGraph_t graph,
    const cudaGraphNode_t *after, size_t count, void *to, const T &symbol,
    size_t size, size_t offset, cudaMemcpyKind kind)
{
	return ::cudaGraphAddMemcpyNodeFromSymbol(node, graph, after, count, to,
	    __HEDDLE_ADDRESS(symbol), size, offset, kind);
}

__HEDDLE_TYPED
cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const T &symbol,
    const void *from, size_t size, size_t offset, cudaMemcpyKind kind)
{
	return ::cudaGraphMemcpyNodeSetParamsToSymbol(node,
	    __HEDDLE_ADDRESS(symbol), from, size, offset, kind);
}

__HEDDLE_TYPED
cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void *to,
    const T &symbol, size_t size, size_t offset, cudaMemcpyKind kind)
{
	return ::cudaGraphMemcpyNodeSetParamsFromSymbol(node, to,
	    __HEDDLE_ADDRESS(symbol), size, offset, kind);
}

__HEDDLE_TYPED
cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t exec,
    cudaGraphNode_t node, const T &symbol, const void *from, size_t size,
    size_t offset, cudaMemcpyKind kind)
{
	return ::cudaGraphExecMemcpyNodeSetParamsToSymbol(exec, node,
	    __HEDDLE_ADDRESS(symbol), from, size, offset, kind);
}

__HEDDLE_TYPED
cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t exec,
    cudaGraphNode_t node, void *to, const T &symbol, size_t size, size_t offset,
    cudaMemcpyKind kind)
{
	return ::cudaGraphExecMemcpyNodeSetParamsFromSymbol(exec, node, to,
	    __HEDDLE_ADDRESS(symbol), size, offset, kind);
}

__HEDDLE_CALL
cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph,
    const cudaGraphNode_t *after, const cudaGraphEdgeData *data, size_t count,
    cudaGraphNodeParams *parameters)
{
	return ::cudaGraphAddNode_v2(node, graph, after, data, count,
	    parameters);
}

template <class T> struct __heddle_deleter {
	static void destroy(void *object) { delete (T *)object; }
};

__HEDDLE_TYPED
cudaUserObjectCreate(cudaUserObject_t *object, T *owned, unsigned references,
    unsigned flags)
{
	return ::cudaUserObjectCreate(object, owned,
	    __heddle_deleter<T>::destroy, references, flags);
}

__HEDDLE_CALL
cudaGraphInstantiate(cudaGraphExec_t *exec, cudaGraph_t graph,
    cudaGraphNode_t *culprit, char *log, size_t logSize)
{
	return ::cudaGraphInstantiateWithLog(exec, graph, culprit, log,
	    logSize);
}

__HEDDLE_CALL
cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph,
    cudaGraphNode_t *culprit, cudaGraphExecUpdateResult *result)
{
	return ::cudaGraphExecUpdateWithNode(exec, graph, culprit, result);
}

__HEDDLE_CALL
cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
    cudaGraphEdgeData *data, size_t *count)
{
	return ::cudaGraphGetEdges_v2(graph, from, to, data, count);
}

__HEDDLE_CALL
cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
    const cudaGraphNode_t *to, const cudaGraphEdgeData *data, size_t count)
{
	return ::cudaGraphAddDependencies_v2(graph, from, to, data, count);
}

__HEDDLE_CALL
cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
    const cudaGraphNode_t *to, const cudaGraphEdgeData *data, size_t count)
{
	return ::cudaGraphRemoveDependencies_v2(graph, from, to, data, count);
}

__HEDDLE_CALL
cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *nodes,
    cudaGraphEdgeData *data, size_t *count)
{
	return ::cudaGraphNodeGetDependencies_v2(node, nodes, data, count);
}

__HEDDLE_CALL
cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t *nodes,
    cudaGraphEdgeData *data, size_t *count)
{
	return ::cudaGraphNodeGetDependentNodes_v2(node, nodes, data, count);
}

__HEDDLE_CALL
cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus *status,
    unsigned long long *id, cudaGraph_t *graph, const cudaGraphNode_t **after,
    const cudaGraphEdgeData **data, size_t *count)
{
	if (data)
		*data = 0; /* which stands for full dependencies */
	return ::cudaStreamGetCaptureInfo(stream, status, id, graph, after,
	    count);
}

__HEDDLE_CALL
cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t *after,
    const cudaGraphEdgeData *, size_t count, unsigned flags)
{
	return ::cudaStreamUpdateCaptureDependencies(stream, after, count,
	    flags);
}

#undef __HEDDLE_ADDRESS
#undef __HEDDLE_TYPED
#undef __HEDDLE_CALL
}
#endif

#endif
