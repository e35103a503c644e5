/*
 * The CUDA runtime API, for C99 and C++.
 *
 * Where CUDA changed a call's arguments, the plain name is the older form and
 * NAME_v2 the newer.  Programs may use either under the plain name: through
 * overloads in C++, and through macros in C.
 */
#ifndef HEDDLE_CUDA_RUNTIME_API_H
#define HEDDLE_CUDA_RUNTIME_API_H

#define __CUDA_RUNTIME_API_H__
#define CUDART_VERSION 12080

#include "driver_functions.h"
#include "driver_types.h"

/*
 * Marks a call in which stream 0 is the default stream.  Under nvcc's
 * --default-stream per-thread it binds to an entry point in which 0 means
 * cudaStreamPerThread.
 */
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define __HEDDLE_STREAMED(name) __asm__(#name "_ptsz")
#else
#define __HEDDLE_STREAMED(name)
#endif

#define __HEDDLE_STREAM cudaStream_t stream __HEDDLE_DEFAULT(0)

/* Device code may make this call too: see heddle/device/runtime.h. */
#define __HEDDLE_ANYWHERE __host__ __device__

__HEDDLE_BEGIN_C

/* Errors and versions */

__HEDDLE_ANYWHERE cudaError_t cudaGetLastError(void);
__HEDDLE_ANYWHERE cudaError_t cudaPeekAtLastError(void);
__HEDDLE_ANYWHERE const char *cudaGetErrorName(cudaError_t error);
__HEDDLE_ANYWHERE const char *cudaGetErrorString(cudaError_t error);
cudaError_t cudaDriverGetVersion(int *version);
__HEDDLE_ANYWHERE cudaError_t cudaRuntimeGetVersion(int *version);
cudaError_t cudaProfilerStart(void);
cudaError_t cudaProfilerStop(void);

/* Devices */

__HEDDLE_ANYWHERE cudaError_t cudaGetDeviceCount(int *count);
__HEDDLE_ANYWHERE cudaError_t cudaGetDevice(int *device);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaInitDevice(int device, unsigned deviceFlags, unsigned flags);
cudaError_t cudaChooseDevice(int *device, const struct cudaDeviceProp *wanted);
cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties,
    int device);
__HEDDLE_ANYWHERE cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute,
    int device);
cudaError_t cudaDeviceGetPCIBusId(char *text, int length, int device);
cudaError_t cudaDeviceGetByPCIBusId(int *device, const char *text);
cudaError_t cudaSetDeviceFlags(unsigned flags);
cudaError_t cudaGetDeviceFlags(unsigned *flags);
cudaError_t cudaDeviceSynchronize(void);
cudaError_t cudaDeviceReset(void);
cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value);
__HEDDLE_ANYWHERE cudaError_t cudaDeviceGetLimit(size_t *value, enum cudaLimit limit);
cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache config);
__HEDDLE_ANYWHERE cudaError_t cudaDeviceGetCacheConfig(enum cudaFuncCache *config);
cudaError_t cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig config);
__HEDDLE_ANYWHERE cudaError_t cudaDeviceGetSharedMemConfig(enum cudaSharedMemConfig *config);
cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest);
cudaError_t cudaCtxResetPersistingL2Cache(void);
cudaError_t cudaDeviceCanAccessPeer(int *answer, int device, int peer);
cudaError_t cudaDeviceGetP2PAttribute(int *value,
    enum cudaDeviceP2PAttr attribute, int device, int peer);
cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags);
cudaError_t cudaDeviceDisablePeerAccess(int peer);

cudaError_t cudaThreadSynchronize(void);
cudaError_t cudaThreadExit(void);
cudaError_t cudaThreadSetLimit(enum cudaLimit limit, size_t value);
cudaError_t cudaThreadGetLimit(size_t *value, enum cudaLimit limit);
cudaError_t cudaThreadSetCacheConfig(enum cudaFuncCache config);
cudaError_t cudaThreadGetCacheConfig(enum cudaFuncCache *config);

/* Allocation */

__HEDDLE_ANYWHERE cudaError_t cudaMalloc(void **pointer, size_t size);
cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t width,
    size_t height);
cudaError_t cudaMalloc3D(struct cudaPitchedPtr *pointer,
    struct cudaExtent extent);
cudaError_t cudaMallocManaged(void **pointer, size_t size,
    unsigned flags __HEDDLE_DEFAULT(cudaMemAttachGlobal));
__HEDDLE_ANYWHERE cudaError_t cudaFree(void *pointer);
cudaError_t cudaMallocHost(void **pointer, size_t size);
cudaError_t cudaHostAlloc(void **pointer, size_t size, unsigned flags);
cudaError_t cudaFreeHost(void *pointer);
cudaError_t cudaHostRegister(void *pointer, size_t size, unsigned flags);
cudaError_t cudaHostUnregister(void *pointer);
cudaError_t cudaHostGetDevicePointer(void **device, void *host, unsigned flags);
cudaError_t cudaHostGetFlags(unsigned *flags, void *host);
cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes,
    const void *pointer);
cudaError_t cudaMemGetInfo(size_t *available, size_t *total);

cudaError_t cudaMallocAsync(void **pointer, size_t size, cudaStream_t stream)
    __HEDDLE_STREAMED(cudaMallocAsync);
cudaError_t cudaMallocFromPoolAsync(void **pointer, size_t size,
    cudaMemPool_t pool, cudaStream_t stream)
    __HEDDLE_STREAMED(cudaMallocFromPoolAsync);
cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream)
    __HEDDLE_STREAMED(cudaFreeAsync);
cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device);
cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device);
cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool);
cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool,
    const struct cudaMemPoolProps *properties);
cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool);
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool,
    enum cudaMemPoolAttr attribute, void *value);
cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool,
    enum cudaMemPoolAttr attribute, void *value);
cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool,
    const struct cudaMemAccessDesc *accesses, size_t count);
cudaError_t cudaMemPoolGetAccess(enum cudaMemAccessFlags *flags,
    cudaMemPool_t pool, struct cudaMemLocation *location);
cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t keep);

cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t size, int device,
    __HEDDLE_STREAM) __HEDDLE_STREAMED(cudaMemPrefetchAsync);
cudaError_t cudaMemPrefetchAsync_v2(const void *pointer, size_t size,
    struct cudaMemLocation location, unsigned flags, __HEDDLE_STREAM)
    __HEDDLE_STREAMED(cudaMemPrefetchAsync_v2);
cudaError_t cudaMemAdvise(const void *pointer, size_t size,
    enum cudaMemoryAdvise advice, int device);
cudaError_t cudaMemAdvise_v2(const void *pointer, size_t size,
    enum cudaMemoryAdvise advice, struct cudaMemLocation location);
cudaError_t cudaMemRangeGetAttribute(void *result, size_t result_size,
    enum cudaMemRangeAttribute attribute, const void *pointer, size_t size);
cudaError_t cudaMemRangeGetAttributes(void **results, size_t *sizes,
    enum cudaMemRangeAttribute *attributes, size_t count, const void *pointer,
    size_t size);
cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *pointer,
    size_t size __HEDDLE_DEFAULT(0),
    unsigned flags __HEDDLE_DEFAULT(cudaMemAttachSingle))
    __HEDDLE_STREAMED(cudaStreamAttachMemAsync);

/* Copying and filling */

cudaError_t cudaMemcpy(void *to, const void *from, size_t size,
    enum cudaMemcpyKind kind) __HEDDLE_STREAMED(cudaMemcpy);
__HEDDLE_ANYWHERE cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size,
    enum cudaMemcpyKind kind, __HEDDLE_STREAM)
    __HEDDLE_STREAMED(cudaMemcpyAsync);
cudaError_t cudaMemcpyPeer(void *to, int toDevice, const void *from,
    int fromDevice, size_t size) __HEDDLE_STREAMED(cudaMemcpyPeer);
cudaError_t cudaMemcpyPeerAsync(void *to, int toDevice, const void *from,
    int fromDevice, size_t size, __HEDDLE_STREAM)
    __HEDDLE_STREAMED(cudaMemcpyPeerAsync);
cudaError_t cudaMemcpy2D(void *to, size_t toPitch, const void *from,
    size_t fromPitch, size_t width, size_t height, enum cudaMemcpyKind kind)
    __HEDDLE_STREAMED(cudaMemcpy2D);
__HEDDLE_ANYWHERE cudaError_t cudaMemcpy2DAsync(void *to, size_t toPitch, const void *from,
    size_t fromPitch, size_t width, size_t height, enum cudaMemcpyKind kind,
    __HEDDLE_STREAM) __HEDDLE_STREAMED(cudaMemcpy2DAsync);
cudaError_t cudaMemcpy3D(const struct cudaMemcpy3DParms *copy)
    __HEDDLE_STREAMED(cudaMemcpy3D);
__HEDDLE_ANYWHERE cudaError_t cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *copy,
    __HEDDLE_STREAM) __HEDDLE_STREAMED(cudaMemcpy3DAsync);
cudaError_t cudaMemcpy3DPeer(const struct cudaMemcpy3DPeerParms *copy)
    __HEDDLE_STREAMED(cudaMemcpy3DPeer);
cudaError_t cudaMemcpy3DPeerAsync(const struct cudaMemcpy3DPeerParms *copy,
    __HEDDLE_STREAM) __HEDDLE_STREAMED(cudaMemcpy3DPeerAsync);

cudaError_t cudaMemset(void *to, int value, size_t size)
    __HEDDLE_STREAMED(cudaMemset);
__HEDDLE_ANYWHERE cudaError_t cudaMemsetAsync(void *to, int value, size_t size, __HEDDLE_STREAM)
    __HEDDLE_STREAMED(cudaMemsetAsync);
cudaError_t cudaMemset2D(void *to, size_t pitch, int value, size_t width,
    size_t height) __HEDDLE_STREAMED(cudaMemset2D);
__HEDDLE_ANYWHERE cudaError_t cudaMemset2DAsync(void *to, size_t pitch, int value, size_t width,
    size_t height, __HEDDLE_STREAM) __HEDDLE_STREAMED(cudaMemset2DAsync);
cudaError_t cudaMemset3D(struct cudaPitchedPtr to, int value,
    struct cudaExtent extent) __HEDDLE_STREAMED(cudaMemset3D);
__HEDDLE_ANYWHERE cudaError_t cudaMemset3DAsync(struct cudaPitchedPtr to, int value,
    struct cudaExtent extent, __HEDDLE_STREAM)
    __HEDDLE_STREAMED(cudaMemset3DAsync);

/* Symbols */

cudaError_t cudaGetSymbolAddress(void **pointer, const void *symbol);
cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol);
cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from,
    size_t size, size_t offset __HEDDLE_DEFAULT(0),
    enum cudaMemcpyKind kind __HEDDLE_DEFAULT(cudaMemcpyHostToDevice))
    __HEDDLE_STREAMED(cudaMemcpyToSymbol);
cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t size,
    size_t offset __HEDDLE_DEFAULT(0),
    enum cudaMemcpyKind kind __HEDDLE_DEFAULT(cudaMemcpyDeviceToHost))
    __HEDDLE_STREAMED(cudaMemcpyFromSymbol);
cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from,
    size_t size, size_t offset, enum cudaMemcpyKind kind, __HEDDLE_STREAM)
    __HEDDLE_STREAMED(cudaMemcpyToSymbolAsync);
cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t size,
    size_t offset, enum cudaMemcpyKind kind, __HEDDLE_STREAM)
    __HEDDLE_STREAMED(cudaMemcpyFromSymbolAsync);

/* Streams */

cudaError_t cudaStreamCreate(cudaStream_t *stream);
__HEDDLE_ANYWHERE cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags);
cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags,
    int priority);
__HEDDLE_ANYWHERE cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags)
    __HEDDLE_STREAMED(cudaStreamGetFlags);
cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority)
    __HEDDLE_STREAMED(cudaStreamGetPriority);
cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long *id)
    __HEDDLE_STREAMED(cudaStreamGetId);
cudaError_t cudaStreamGetDevice(cudaStream_t stream, int *device)
    __HEDDLE_STREAMED(cudaStreamGetDevice);
cudaError_t cudaStreamSetAttribute(cudaStream_t stream,
    cudaStreamAttrID attribute, const cudaStreamAttrValue *value)
    __HEDDLE_STREAMED(cudaStreamSetAttribute);
cudaError_t cudaStreamGetAttribute(cudaStream_t stream,
    cudaStreamAttrID attribute, cudaStreamAttrValue *value)
    __HEDDLE_STREAMED(cudaStreamGetAttribute);
cudaError_t cudaStreamQuery(cudaStream_t stream)
    __HEDDLE_STREAMED(cudaStreamQuery);
cudaError_t cudaStreamSynchronize(cudaStream_t stream)
    __HEDDLE_STREAMED(cudaStreamSynchronize);
__HEDDLE_ANYWHERE cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event,
    unsigned flags __HEDDLE_DEFAULT(0)) __HEDDLE_STREAMED(cudaStreamWaitEvent);
cudaError_t cudaStreamAddCallback(cudaStream_t stream,
    cudaStreamCallback_t callback, void *data, unsigned flags)
    __HEDDLE_STREAMED(cudaStreamAddCallback);
cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function,
    void *data) __HEDDLE_STREAMED(cudaLaunchHostFunc);

/* Events */

cudaError_t cudaEventCreate(cudaEvent_t *event);
__HEDDLE_ANYWHERE cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags);
__HEDDLE_ANYWHERE cudaError_t cudaEventDestroy(cudaEvent_t event);
__HEDDLE_ANYWHERE cudaError_t cudaEventRecord(cudaEvent_t event, __HEDDLE_STREAM)
    __HEDDLE_STREAMED(cudaEventRecord);
__HEDDLE_ANYWHERE cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, __HEDDLE_STREAM,
    unsigned flags __HEDDLE_DEFAULT(0))
    __HEDDLE_STREAMED(cudaEventRecordWithFlags);
cudaError_t cudaEventQuery(cudaEvent_t event);
cudaError_t cudaEventSynchronize(cudaEvent_t event);
cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start,
    cudaEvent_t end);

/* External memory and semaphores */

cudaError_t cudaImportExternalMemory(cudaExternalMemory_t *memory,
    const struct cudaExternalMemoryHandleDesc *description);
cudaError_t cudaExternalMemoryGetMappedBuffer(void **pointer,
    cudaExternalMemory_t memory,
    const struct cudaExternalMemoryBufferDesc *range);
cudaError_t cudaDestroyExternalMemory(cudaExternalMemory_t memory);
cudaError_t cudaImportExternalSemaphore(cudaExternalSemaphore_t *semaphore,
    const struct cudaExternalSemaphoreHandleDesc *description);
cudaError_t cudaSignalExternalSemaphoresAsync(
    const cudaExternalSemaphore_t *semaphores,
    const struct cudaExternalSemaphoreSignalParams *parameters, unsigned count,
    __HEDDLE_STREAM) __HEDDLE_STREAMED(cudaSignalExternalSemaphoresAsync);
cudaError_t cudaWaitExternalSemaphoresAsync(
    const cudaExternalSemaphore_t *semaphores,
    const struct cudaExternalSemaphoreWaitParams *parameters, unsigned count,
    __HEDDLE_STREAM) __HEDDLE_STREAMED(cudaWaitExternalSemaphoresAsync);
cudaError_t cudaDestroyExternalSemaphore(cudaExternalSemaphore_t semaphore);

/* Kernels */

cudaError_t cudaLaunchKernel(const void *function, dim3 grid, dim3 block,
    void **arguments, size_t shared, cudaStream_t stream)
    __HEDDLE_STREAMED(cudaLaunchKernel);
cudaError_t cudaLaunchCooperativeKernel(const void *function, dim3 grid,
    dim3 block, void **arguments, size_t shared __HEDDLE_DEFAULT(0),
    __HEDDLE_STREAM) __HEDDLE_STREAMED(cudaLaunchCooperativeKernel);
cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config,
    const void *function, void **arguments)
    __HEDDLE_STREAMED(cudaLaunchKernelExC);
cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes,
    const void *function);
cudaError_t cudaFuncGetName(const char **name, const void *function);
cudaError_t cudaFuncSetAttribute(const void *function,
    enum cudaFuncAttribute attribute, int value);
cudaError_t cudaFuncSetCacheConfig(const void *function,
    enum cudaFuncCache config);
cudaError_t cudaFuncSetSharedMemConfig(const void *function,
    enum cudaSharedMemConfig config);
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks,
    const void *function, int blockSize, size_t shared);
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks,
    const void *function, int blockSize, size_t shared, unsigned flags);
cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *shared,
    const void *function, int blocks, int blockSize);

/* Libraries: heddlecc's -fatbin output, PTX, or OpenCL C */

cudaError_t cudaLibraryLoadFromFile(cudaLibrary_t *library, const char *path,
    enum cudaJitOption *jitOptions, void **jitValues, unsigned jitCount,
    enum cudaLibraryOption *options, void **values, unsigned count);
cudaError_t cudaLibraryLoadData(cudaLibrary_t *library, const void *code,
    enum cudaJitOption *jitOptions, void **jitValues, unsigned jitCount,
    enum cudaLibraryOption *options, void **values, unsigned count);
cudaError_t cudaLibraryUnload(cudaLibrary_t library);
cudaError_t cudaLibraryGetKernel(cudaKernel_t *kernel, cudaLibrary_t library,
    const char *name);
cudaError_t cudaLibraryGetKernelCount(unsigned *count, cudaLibrary_t library);
cudaError_t cudaLibraryEnumerateKernels(cudaKernel_t *kernels, unsigned count,
    cudaLibrary_t library);
cudaError_t cudaLibraryGetGlobal(void **pointer, size_t *size,
    cudaLibrary_t library, const char *name);
cudaError_t cudaLibraryGetManaged(void **pointer, size_t *size,
    cudaLibrary_t library, const char *name);
cudaError_t cudaGetKernel(cudaKernel_t *kernel, const void *function);

/* Ways into the driver API */

cudaError_t cudaGetFuncBySymbol(cudaFunction_t *handle, const void *function);
cudaError_t cudaGetDriverEntryPoint(const char *name, void **function,
    unsigned long long flags,
    enum cudaDriverEntryPointQueryResult *status __HEDDLE_DEFAULT(0));
cudaError_t cudaGetDriverEntryPointByVersion(const char *name, void **function,
    unsigned version, unsigned long long flags,
    enum cudaDriverEntryPointQueryResult *status __HEDDLE_DEFAULT(0));

/* Not supported: each of these says so, and fails */

cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t *handle, void *pointer);
cudaError_t cudaIpcOpenMemHandle(void **pointer, cudaIpcMemHandle_t handle,
    unsigned flags);
cudaError_t cudaIpcCloseMemHandle(void *pointer);
cudaError_t cudaIpcGetEventHandle(cudaIpcEventHandle_t *handle,
    cudaEvent_t event);
cudaError_t cudaIpcOpenEventHandle(cudaEvent_t *event,
    cudaIpcEventHandle_t handle);

/* What the compiler's own code calls */

void **__cudaRegisterFatBinary(void *wrapper);
void __cudaRegisterFatBinaryEnd(void **module);
void __cudaUnregisterFatBinary(void **module);
unsigned long long __heddleDebug(unsigned long long request, unsigned long long,
    unsigned long long, unsigned long long, unsigned long long);
int __cudaRegisterFunction(void **module, const char *stub,
    char *deviceFunction, const char *name, int threadLimit, uint3 *thread,
    uint3 *block, dim3 *blockSize, dim3 *gridSize, int *warpSize_);
void __cudaRegisterVar(void **module, char *shadow, char *deviceAddress,
    const char *name, int external, size_t size, int constant, int global);
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block,
    size_t shared __HEDDLE_DEFAULT(0), __HEDDLE_STREAM)
    __HEDDLE_STREAMED(__cudaPushCallConfiguration);
cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared,
    void *stream);
/* Where the __managed__ variable that was registered as shadow lives. */
void *__heddleManagedAddress(void *shadow);

__HEDDLE_END_C

#include "heddle/api/graph_api.h"
#include "heddle/api/graphics_api.h"
#include "heddle/api/texture_api.h"

#undef __HEDDLE_ANYWHERE
#undef __HEDDLE_STREAM

#if !defined(__cplusplus) && !defined(HEDDLE_NO_OVERLOADS)
#include "heddle/api/runtime_c.h"
#endif

#endif
