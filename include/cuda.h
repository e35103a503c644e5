/*
 * The CUDA driver API, for C99 and C++.  It shares one state with the runtime
 * API, so either may use the other's memory, streams, events and graphs.
 *
 * A call has its plain name here.  libcuda.so.1 also gives it the names under
 * which NVIDIA's headers know it, such as cuMemAlloc_v2.
 */
#ifndef HEDDLE_CUDA_H
#define HEDDLE_CUDA_H

/* NVIDIA's samples test for this before they define their error helpers. */
#define __cuda_cuda_h__
#define CUDA_VERSION 12080
#define CUDAAPI
#define CUDA_CB

#include "heddle/driver/types.h"

/* These had other arguments, under the plain name, before CUDA 12. */
#define cuGetProcAddress cuGetProcAddress_v2
#define cuGraphAddKernelNode cuGraphAddKernelNode_v2
#define cuGraphExecKernelNodeSetParams cuGraphExecKernelNodeSetParams_v2
#define cuGraphExecUpdate cuGraphExecUpdate_v2
#define cuGraphInstantiate cuGraphInstantiateWithFlags
#define cuGraphKernelNodeSetParams cuGraphKernelNodeSetParams_v2
#define cuStreamBeginCapture cuStreamBeginCapture_v2
#define cuStreamGetCaptureInfo cuStreamGetCaptureInfo_v2

/* Marks a call in which stream 0 is the default stream, as for the runtime. */
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define __HEDDLE_STREAMED(name) __asm__(#name "_ptsz")
#else
#define __HEDDLE_STREAMED(name)
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Starting, errors and versions */

CUresult cuInit(unsigned flags);
CUresult cuDriverGetVersion(int *version);
CUresult cuGetErrorName(CUresult error, const char **name);
CUresult cuGetErrorString(CUresult error, const char **text);
CUresult cuGetProcAddress_v2(const char *name, void **function, int version,
    cuuint64_t flags, CUdriverProcAddressQueryResult *status);
CUresult cuProfilerStart(void);
CUresult cuProfilerStop(void);

/* Devices */

CUresult cuDeviceGetCount(int *count);
CUresult cuDeviceGet(CUdevice *device, int ordinal);
CUresult cuDeviceGetName(char *name, int length, CUdevice device);
CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice device);
CUresult cuDeviceTotalMem(size_t *size, CUdevice device);
CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute,
    CUdevice device);
CUresult cuDeviceGetProperties(CUdevprop *properties, CUdevice device);
CUresult cuDeviceComputeCapability(int *major, int *minor, CUdevice device);
CUresult cuDeviceGetPCIBusId(char *text, int length, CUdevice device);
CUresult cuDeviceGetByPCIBusId(CUdevice *device, const char *text);
CUresult cuDeviceCanAccessPeer(int *answer, CUdevice device, CUdevice peer);

/* Contexts */

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device);
CUresult cuDevicePrimaryCtxRelease(CUdevice device);
CUresult cuDevicePrimaryCtxReset(CUdevice device);
CUresult cuDevicePrimaryCtxSetFlags(CUdevice device, unsigned flags);
CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned *flags,
    int *active);
CUresult cuCtxCreate(CUcontext *context, unsigned flags, CUdevice device);
CUresult cuCtxCreate_v3(CUcontext *context, CUexecAffinityParam *affinities,
    int count, unsigned flags, CUdevice device);
CUresult cuCtxCreate_v4(CUcontext *context, CUctxCreateParams *parameters,
    unsigned flags, CUdevice device);
CUresult cuCtxDestroy(CUcontext context);
CUresult cuCtxAttach(CUcontext *context, unsigned flags);
CUresult cuCtxDetach(CUcontext context);
CUresult cuCtxPushCurrent(CUcontext context);
CUresult cuCtxPopCurrent(CUcontext *context);
CUresult cuCtxSetCurrent(CUcontext context);
CUresult cuCtxGetCurrent(CUcontext *context);
CUresult cuCtxGetDevice(CUdevice *device);
CUresult cuCtxGetFlags(unsigned *flags);
CUresult cuCtxGetId(CUcontext context, unsigned long long *id);
CUresult cuCtxGetApiVersion(CUcontext context, unsigned *version);
CUresult cuCtxSynchronize(void);
CUresult cuCtxSetLimit(CUlimit limit, size_t value);
CUresult cuCtxGetLimit(size_t *value, CUlimit limit);
CUresult cuCtxSetCacheConfig(CUfunc_cache config);
CUresult cuCtxGetCacheConfig(CUfunc_cache *config);
CUresult cuCtxSetSharedMemConfig(CUsharedconfig config);
CUresult cuCtxGetSharedMemConfig(CUsharedconfig *config);
CUresult cuCtxGetStreamPriorityRange(int *least, int *greatest);
CUresult cuCtxResetPersistingL2Cache(void);
CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned flags);
CUresult cuCtxDisablePeerAccess(CUcontext peer);

/* Allocation */

CUresult cuMemGetInfo(size_t *available, size_t *total);
CUresult cuMemAlloc(CUdeviceptr *pointer, size_t size);
CUresult cuMemAllocPitch(CUdeviceptr *pointer, size_t *pitch, size_t width,
    size_t height, unsigned elementSize);
CUresult cuMemAllocManaged(CUdeviceptr *pointer, size_t size, unsigned flags);
CUresult cuMemFree(CUdeviceptr pointer);
CUresult cuMemAllocHost(void **pointer, size_t size);
CUresult cuMemHostAlloc(void **pointer, size_t size, unsigned flags);
CUresult cuMemFreeHost(void *pointer);
CUresult cuMemHostRegister(void *pointer, size_t size, unsigned flags);
CUresult cuMemHostUnregister(void *pointer);
CUresult cuMemHostGetDevicePointer(CUdeviceptr *device, void *host,
    unsigned flags);
CUresult cuMemHostGetFlags(unsigned *flags, void *host);
CUresult cuMemGetAddressRange(CUdeviceptr *start, size_t *size,
    CUdeviceptr pointer);
CUresult cuPointerGetAttribute(void *value, CUpointer_attribute attribute,
    CUdeviceptr pointer);
CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute *attributes,
    void **values, CUdeviceptr pointer);

CUresult cuMemAllocAsync(CUdeviceptr *pointer, size_t size, CUstream stream)
    __HEDDLE_STREAMED(cuMemAllocAsync);
CUresult cuMemAllocFromPoolAsync(CUdeviceptr *pointer, size_t size,
    CUmemoryPool pool, CUstream stream)
    __HEDDLE_STREAMED(cuMemAllocFromPoolAsync);
CUresult cuMemFreeAsync(CUdeviceptr pointer, CUstream stream)
    __HEDDLE_STREAMED(cuMemFreeAsync);
CUresult cuDeviceGetDefaultMemPool(CUmemoryPool *pool, CUdevice device);
CUresult cuDeviceGetMemPool(CUmemoryPool *pool, CUdevice device);
CUresult cuDeviceSetMemPool(CUdevice device, CUmemoryPool pool);
CUresult cuMemPoolCreate(CUmemoryPool *pool, const CUmemPoolProps *properties);
CUresult cuMemPoolDestroy(CUmemoryPool pool);
CUresult cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute,
    void *value);
CUresult cuMemPoolGetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute,
    void *value);
CUresult cuMemPoolSetAccess(CUmemoryPool pool, const CUmemAccessDesc *accesses,
    size_t count);
CUresult cuMemPoolTrimTo(CUmemoryPool pool, size_t keep);

CUresult cuMemPrefetchAsync(CUdeviceptr pointer, size_t size, CUdevice device,
    CUstream stream) __HEDDLE_STREAMED(cuMemPrefetchAsync);
CUresult cuMemPrefetchAsync_v2(CUdeviceptr pointer, size_t size,
    CUmemLocation location, unsigned flags, CUstream stream)
    __HEDDLE_STREAMED(cuMemPrefetchAsync_v2);
CUresult cuMemAdvise(CUdeviceptr pointer, size_t size, CUmem_advise advice,
    CUdevice device);
CUresult cuMemAdvise_v2(CUdeviceptr pointer, size_t size, CUmem_advise advice,
    CUmemLocation location);
CUresult cuMemRangeGetAttribute(void *result, size_t resultSize,
    CUmem_range_attribute attribute, CUdeviceptr pointer, size_t size);
CUresult cuStreamAttachMemAsync(CUstream stream, CUdeviceptr pointer,
    size_t size, unsigned flags) __HEDDLE_STREAMED(cuStreamAttachMemAsync);

/* Virtual memory */

CUresult cuMemGetAllocationGranularity(size_t *size,
    const CUmemAllocationProp *properties,
    CUmemAllocationGranularity_flags flags);
CUresult cuMemAddressReserve(CUdeviceptr *pointer, size_t size,
    size_t alignment, CUdeviceptr wanted, unsigned long long flags);
CUresult cuMemAddressFree(CUdeviceptr pointer, size_t size);
CUresult cuMemCreate(CUmemGenericAllocationHandle *memory, size_t size,
    const CUmemAllocationProp *properties, unsigned long long flags);
CUresult cuMemRelease(CUmemGenericAllocationHandle memory);
CUresult cuMemMap(CUdeviceptr pointer, size_t size, size_t offset,
    CUmemGenericAllocationHandle memory, unsigned long long flags);
CUresult cuMemUnmap(CUdeviceptr pointer, size_t size);
CUresult cuMemSetAccess(CUdeviceptr pointer, size_t size,
    const CUmemAccessDesc *accesses, size_t count);
CUresult cuMemGetAccess(unsigned long long *flags,
    const CUmemLocation *location, CUdeviceptr pointer);
CUresult cuMemRetainAllocationHandle(CUmemGenericAllocationHandle *memory,
    void *address);
CUresult cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp *properties,
    CUmemGenericAllocationHandle memory);

/* Copying.  H is the host, D the device, and A an array. */

CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t size)
    __HEDDLE_STREAMED(cuMemcpy);
CUresult cuMemcpyHtoD(CUdeviceptr to, const void *from, size_t size)
    __HEDDLE_STREAMED(cuMemcpyHtoD);
CUresult cuMemcpyDtoH(void *to, CUdeviceptr from, size_t size)
    __HEDDLE_STREAMED(cuMemcpyDtoH);
CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t size)
    __HEDDLE_STREAMED(cuMemcpyDtoD);
CUresult cuMemcpyPeer(CUdeviceptr to, CUcontext toContext, CUdeviceptr from,
    CUcontext fromContext, size_t size) __HEDDLE_STREAMED(cuMemcpyPeer);
CUresult cuMemcpyHtoA(CUarray to, size_t offset, const void *from, size_t size)
    __HEDDLE_STREAMED(cuMemcpyHtoA);
CUresult cuMemcpyAtoH(void *to, CUarray from, size_t offset, size_t size)
    __HEDDLE_STREAMED(cuMemcpyAtoH);
CUresult cuMemcpyDtoA(CUarray to, size_t offset, CUdeviceptr from, size_t size)
    __HEDDLE_STREAMED(cuMemcpyDtoA);
CUresult cuMemcpyAtoD(CUdeviceptr to, CUarray from, size_t offset, size_t size)
    __HEDDLE_STREAMED(cuMemcpyAtoD);
CUresult cuMemcpyAtoA(CUarray to, size_t toOffset, CUarray from,
    size_t fromOffset, size_t size) __HEDDLE_STREAMED(cuMemcpyAtoA);
CUresult cuMemcpy2D(const CUDA_MEMCPY2D *copy) __HEDDLE_STREAMED(cuMemcpy2D);
CUresult cuMemcpy2DUnaligned(const CUDA_MEMCPY2D *copy)
    __HEDDLE_STREAMED(cuMemcpy2DUnaligned);
CUresult cuMemcpy3D(const CUDA_MEMCPY3D *copy) __HEDDLE_STREAMED(cuMemcpy3D);
CUresult cuMemcpy3DPeer(const CUDA_MEMCPY3D_PEER *copy)
    __HEDDLE_STREAMED(cuMemcpy3DPeer);

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t size,
    CUstream stream) __HEDDLE_STREAMED(cuMemcpyAsync);
CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t size,
    CUstream stream) __HEDDLE_STREAMED(cuMemcpyHtoDAsync);
CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t size,
    CUstream stream) __HEDDLE_STREAMED(cuMemcpyDtoHAsync);
CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t size,
    CUstream stream) __HEDDLE_STREAMED(cuMemcpyDtoDAsync);
CUresult cuMemcpyPeerAsync(CUdeviceptr to, CUcontext toContext,
    CUdeviceptr from, CUcontext fromContext, size_t size, CUstream stream)
    __HEDDLE_STREAMED(cuMemcpyPeerAsync);
CUresult cuMemcpyHtoAAsync(CUarray to, size_t offset, const void *from,
    size_t size, CUstream stream) __HEDDLE_STREAMED(cuMemcpyHtoAAsync);
CUresult cuMemcpyAtoHAsync(void *to, CUarray from, size_t offset, size_t size,
    CUstream stream) __HEDDLE_STREAMED(cuMemcpyAtoHAsync);
CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D *copy, CUstream stream)
    __HEDDLE_STREAMED(cuMemcpy2DAsync);
CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D *copy, CUstream stream)
    __HEDDLE_STREAMED(cuMemcpy3DAsync);
CUresult cuMemcpy3DPeerAsync(const CUDA_MEMCPY3D_PEER *copy, CUstream stream)
    __HEDDLE_STREAMED(cuMemcpy3DPeerAsync);

/* Filling.  Counts and widths are in elements. */

CUresult cuMemsetD8(CUdeviceptr to, unsigned char value, size_t count)
    __HEDDLE_STREAMED(cuMemsetD8);
CUresult cuMemsetD2D8(CUdeviceptr to, size_t pitch, unsigned char value,
    size_t width, size_t height) __HEDDLE_STREAMED(cuMemsetD2D8);
CUresult cuMemsetD16(CUdeviceptr to, unsigned short value, size_t count)
    __HEDDLE_STREAMED(cuMemsetD16);
CUresult cuMemsetD2D16(CUdeviceptr to, size_t pitch, unsigned short value,
    size_t width, size_t height) __HEDDLE_STREAMED(cuMemsetD2D16);
CUresult cuMemsetD32(CUdeviceptr to, unsigned value, size_t count)
    __HEDDLE_STREAMED(cuMemsetD32);
CUresult cuMemsetD2D32(CUdeviceptr to, size_t pitch, unsigned value,
    size_t width, size_t height) __HEDDLE_STREAMED(cuMemsetD2D32);
CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t count,
    CUstream stream) __HEDDLE_STREAMED(cuMemsetD8Async);
CUresult cuMemsetD2D8Async(CUdeviceptr to, size_t pitch, unsigned char value,
    size_t width, size_t height, CUstream stream)
    __HEDDLE_STREAMED(cuMemsetD2D8Async);
CUresult cuMemsetD16Async(CUdeviceptr to, unsigned short value, size_t count,
    CUstream stream) __HEDDLE_STREAMED(cuMemsetD16Async);
CUresult cuMemsetD2D16Async(CUdeviceptr to, size_t pitch, unsigned short value,
    size_t width, size_t height, CUstream stream)
    __HEDDLE_STREAMED(cuMemsetD2D16Async);
CUresult cuMemsetD32Async(CUdeviceptr to, unsigned value, size_t count,
    CUstream stream) __HEDDLE_STREAMED(cuMemsetD32Async);
CUresult cuMemsetD2D32Async(CUdeviceptr to, size_t pitch, unsigned value,
    size_t width, size_t height, CUstream stream)
    __HEDDLE_STREAMED(cuMemsetD2D32Async);

/* Arrays, textures and surfaces */

CUresult cuArrayCreate(CUarray *array, const CUDA_ARRAY_DESCRIPTOR *shape);
CUresult cuArray3DCreate(CUarray *array, const CUDA_ARRAY3D_DESCRIPTOR *shape);
CUresult cuArrayGetDescriptor(CUDA_ARRAY_DESCRIPTOR *shape, CUarray array);
CUresult cuArray3DGetDescriptor(CUDA_ARRAY3D_DESCRIPTOR *shape, CUarray array);
CUresult cuArrayDestroy(CUarray array);
CUresult cuTexObjectCreate(CUtexObject *object,
    const CUDA_RESOURCE_DESC *resource, const CUDA_TEXTURE_DESC *sampling,
    const CUDA_RESOURCE_VIEW_DESC *view);
CUresult cuTexObjectDestroy(CUtexObject object);
CUresult cuSurfObjectCreate(CUsurfObject *object,
    const CUDA_RESOURCE_DESC *resource);
CUresult cuSurfObjectDestroy(CUsurfObject object);

CUresult cuModuleGetTexRef(CUtexref *texture, CUmodule module,
    const char *name);
CUresult cuTexRefSetArray(CUtexref texture, CUarray array, unsigned flags);
CUresult cuTexRefSetAddress(size_t *offset, CUtexref texture,
    CUdeviceptr memory, size_t size);
CUresult cuTexRefSetAddress2D(CUtexref texture,
    const CUDA_ARRAY_DESCRIPTOR *shape, CUdeviceptr memory, size_t pitch);
CUresult cuTexRefSetFormat(CUtexref texture, CUarray_format format,
    int channels);
CUresult cuTexRefSetAddressMode(CUtexref texture, int dimension,
    CUaddress_mode mode);
CUresult cuTexRefSetFilterMode(CUtexref texture, CUfilter_mode mode);
CUresult cuTexRefSetFlags(CUtexref texture, unsigned flags);
CUresult cuTexRefGetArray(CUarray *array, CUtexref texture);
CUresult cuTexRefGetAddress(CUdeviceptr *memory, CUtexref texture);
CUresult cuTexRefGetFormat(CUarray_format *format, int *channels,
    CUtexref texture);
CUresult cuTexRefGetAddressMode(CUaddress_mode *mode, CUtexref texture,
    int dimension);
CUresult cuTexRefGetFilterMode(CUfilter_mode *mode, CUtexref texture);
CUresult cuTexRefGetFlags(unsigned *flags, CUtexref texture);
CUresult cuModuleGetSurfRef(CUsurfref *surface, CUmodule module,
    const char *name);
CUresult cuSurfRefSetArray(CUsurfref surface, CUarray array, unsigned flags);
CUresult cuSurfRefGetArray(CUarray *array, CUsurfref surface);

/* Streams and events */

CUresult cuStreamCreate(CUstream *stream, unsigned flags);
CUresult cuStreamCreateWithPriority(CUstream *stream, unsigned flags,
    int priority);
CUresult cuStreamDestroy(CUstream stream);
CUresult cuStreamGetFlags(CUstream stream, unsigned *flags)
    __HEDDLE_STREAMED(cuStreamGetFlags);
CUresult cuStreamGetPriority(CUstream stream, int *priority)
    __HEDDLE_STREAMED(cuStreamGetPriority);
CUresult cuStreamGetId(CUstream stream, unsigned long long *id)
    __HEDDLE_STREAMED(cuStreamGetId);
CUresult cuStreamGetDevice(CUstream stream, CUdevice *device)
    __HEDDLE_STREAMED(cuStreamGetDevice);
CUresult cuStreamGetCtx(CUstream stream, CUcontext *context)
    __HEDDLE_STREAMED(cuStreamGetCtx);
CUresult cuStreamGetCtx_v2(CUstream stream, CUcontext *context,
    CUgreenCtx *green) __HEDDLE_STREAMED(cuStreamGetCtx_v2);
CUresult cuStreamQuery(CUstream stream) __HEDDLE_STREAMED(cuStreamQuery);
CUresult cuStreamSynchronize(CUstream stream)
    __HEDDLE_STREAMED(cuStreamSynchronize);
CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags)
    __HEDDLE_STREAMED(cuStreamWaitEvent);
CUresult cuStreamAddCallback(CUstream stream, CUstreamCallback callback,
    void *data, unsigned flags) __HEDDLE_STREAMED(cuStreamAddCallback);
CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void *data)
    __HEDDLE_STREAMED(cuLaunchHostFunc);

CUresult cuEventCreate(CUevent *event, unsigned flags);
CUresult cuEventDestroy(CUevent event);
CUresult cuEventRecord(CUevent event, CUstream stream)
    __HEDDLE_STREAMED(cuEventRecord);
CUresult cuEventRecordWithFlags(CUevent event, CUstream stream, unsigned flags)
    __HEDDLE_STREAMED(cuEventRecordWithFlags);
CUresult cuEventQuery(CUevent event);
CUresult cuEventSynchronize(CUevent event);
CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end);

/* Modules and libraries: heddlecc's -cubin output, PTX, or OpenCL C */

CUresult cuModuleLoad(CUmodule *module, const char *path);
CUresult cuModuleLoadData(CUmodule *module, const void *code);
CUresult cuModuleLoadDataEx(CUmodule *module, const void *code, unsigned count,
    CUjit_option *options, void **values);
CUresult cuModuleLoadFatBinary(CUmodule *module, const void *code);
CUresult cuModuleUnload(CUmodule module);
CUresult cuModuleGetLoadingMode(CUmoduleLoadingMode *mode);
CUresult cuModuleGetFunction(CUfunction *function, CUmodule module,
    const char *name);
CUresult cuModuleGetFunctionCount(unsigned *count, CUmodule module);
CUresult cuModuleEnumerateFunctions(CUfunction *functions, unsigned count,
    CUmodule module);
CUresult cuModuleGetGlobal(CUdeviceptr *pointer, size_t *size, CUmodule module,
    const char *name);

CUresult cuLibraryLoadData(CUlibrary *library, const void *code,
    CUjit_option *jitOptions, void **jitValues, unsigned jitCount,
    CUlibraryOption *options, void **values, unsigned count);
CUresult cuLibraryLoadFromFile(CUlibrary *library, const char *path,
    CUjit_option *jitOptions, void **jitValues, unsigned jitCount,
    CUlibraryOption *options, void **values, unsigned count);
CUresult cuLibraryUnload(CUlibrary library);
CUresult cuLibraryGetModule(CUmodule *module, CUlibrary library);
CUresult cuLibraryGetKernel(CUkernel *kernel, CUlibrary library,
    const char *name);
CUresult cuLibraryGetKernelCount(unsigned *count, CUlibrary library);
CUresult cuLibraryEnumerateKernels(CUkernel *kernels, unsigned count,
    CUlibrary library);
CUresult cuLibraryGetGlobal(CUdeviceptr *pointer, size_t *size,
    CUlibrary library, const char *name);
CUresult cuLibraryGetManaged(CUdeviceptr *pointer, size_t *size,
    CUlibrary library, const char *name);

CUresult cuLinkCreate(unsigned count, CUjit_option *options, void **values,
    CUlinkState *link);
CUresult cuLinkAddData(CUlinkState link, CUjitInputType type, void *code,
    size_t size, const char *name, unsigned count, CUjit_option *options,
    void **values);
CUresult cuLinkAddFile(CUlinkState link, CUjitInputType type, const char *path,
    unsigned count, CUjit_option *options, void **values);
CUresult cuLinkComplete(CUlinkState link, void **code, size_t *size);
CUresult cuLinkDestroy(CUlinkState link);

/* Kernels.  A CUkernel and a CUfunction may stand for each other. */

#define __HEDDLE_SHAPE \
	unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX, \
	    unsigned blockY, unsigned blockZ, unsigned shared

CUresult cuLaunchKernel(CUfunction function, __HEDDLE_SHAPE, CUstream stream,
    void **arguments, void **extra) __HEDDLE_STREAMED(cuLaunchKernel);
CUresult cuLaunchCooperativeKernel(CUfunction function, __HEDDLE_SHAPE,
    CUstream stream, void **arguments)
    __HEDDLE_STREAMED(cuLaunchCooperativeKernel);
CUresult cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction function,
    void **arguments, void **extra) __HEDDLE_STREAMED(cuLaunchKernelEx);
CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute,
    CUfunction function);
CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute,
    int value);
CUresult cuFuncSetCacheConfig(CUfunction function, CUfunc_cache config);
CUresult cuFuncSetSharedMemConfig(CUfunction function, CUsharedconfig config);
CUresult cuFuncGetName(const char **name, CUfunction function);
CUresult cuFuncGetParamInfo(CUfunction function, size_t index, size_t *offset,
    size_t *size);
CUresult cuKernelGetFunction(CUfunction *function, CUkernel kernel);
CUresult cuKernelGetAttribute(int *value, CUfunction_attribute attribute,
    CUkernel kernel, CUdevice device);
CUresult cuKernelSetAttribute(CUfunction_attribute attribute, int value,
    CUkernel kernel, CUdevice device);
CUresult cuKernelGetName(const char **name, CUkernel kernel);
CUresult cuKernelGetParamInfo(CUkernel kernel, size_t index, size_t *offset,
    size_t *size);

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks,
    CUfunction function, int blockSize, size_t shared);
CUresult cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks,
    CUfunction function, int blockSize, size_t shared, unsigned flags);
CUresult cuOccupancyMaxPotentialBlockSize(int *gridSize, int *blockSize,
    CUfunction function, CUoccupancyB2DSize sharedFor, size_t shared,
    int limit);
CUresult cuOccupancyMaxPotentialBlockSizeWithFlags(int *gridSize,
    int *blockSize, CUfunction function, CUoccupancyB2DSize sharedFor,
    size_t shared, int limit, unsigned flags);
CUresult cuOccupancyAvailableDynamicSMemPerBlock(size_t *shared,
    CUfunction function, int blocks, int blockSize);

/* The launch of CUDA 3, in which the function keeps its shape and arguments */

CUresult cuFuncSetBlockShape(CUfunction function, int x, int y, int z);
CUresult cuFuncSetSharedSize(CUfunction function, unsigned size);
CUresult cuParamSetSize(CUfunction function, unsigned size);
CUresult cuParamSetv(CUfunction function, int offset, void *bytes,
    unsigned size);
CUresult cuParamSeti(CUfunction function, int offset, unsigned value);
CUresult cuParamSetf(CUfunction function, int offset, float value);
CUresult cuParamSetTexRef(CUfunction function, int unit, CUtexref texture);
CUresult cuLaunch(CUfunction function);
CUresult cuLaunchGrid(CUfunction function, int width, int height);
CUresult cuLaunchGridAsync(CUfunction function, int width, int height,
    CUstream stream);

/* Graphs */

#define __HEDDLE_NEW_NODE \
	CUgraphNode *node, CUgraph graph, const CUgraphNode *after, size_t count

CUresult cuStreamBeginCapture_v2(CUstream stream, CUstreamCaptureMode mode)
    __HEDDLE_STREAMED(cuStreamBeginCapture_v2);
CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph)
    __HEDDLE_STREAMED(cuStreamEndCapture);
CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *status)
    __HEDDLE_STREAMED(cuStreamIsCapturing);
CUresult cuStreamGetCaptureInfo_v2(CUstream stream,
    CUstreamCaptureStatus *status, cuuint64_t *id, CUgraph *graph,
    const CUgraphNode **after, size_t *count)
    __HEDDLE_STREAMED(cuStreamGetCaptureInfo_v2);
CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode);

CUresult cuGraphCreate(CUgraph *graph, unsigned flags);
CUresult cuGraphClone(CUgraph *clone, CUgraph graph);
CUresult cuGraphDestroy(CUgraph graph);
CUresult cuGraphDestroyNode(CUgraphNode node);
CUresult cuGraphDebugDotPrint(CUgraph graph, const char *path, unsigned flags);
CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode *nodes, size_t *count);
CUresult cuGraphGetRootNodes(CUgraph graph, CUgraphNode *nodes, size_t *count);
CUresult cuGraphGetEdges(CUgraph graph, CUgraphNode *from, CUgraphNode *to,
    size_t *count);
CUresult cuGraphAddDependencies(CUgraph graph, const CUgraphNode *from,
    const CUgraphNode *to, size_t count);
CUresult cuGraphRemoveDependencies(CUgraph graph, const CUgraphNode *from,
    const CUgraphNode *to, size_t count);
CUresult cuGraphNodeGetType(CUgraphNode node, CUgraphNodeType *type);
CUresult cuGraphAddEmptyNode(__HEDDLE_NEW_NODE);
CUresult cuGraphAddKernelNode_v2(__HEDDLE_NEW_NODE,
    const CUDA_KERNEL_NODE_PARAMS *kernel);
CUresult cuGraphAddMemcpyNode(__HEDDLE_NEW_NODE, const CUDA_MEMCPY3D *copy,
    CUcontext context);
CUresult cuGraphAddMemsetNode(__HEDDLE_NEW_NODE,
    const CUDA_MEMSET_NODE_PARAMS *fill, CUcontext context);
CUresult cuGraphAddHostNode(__HEDDLE_NEW_NODE,
    const CUDA_HOST_NODE_PARAMS *call);
CUresult cuGraphAddChildGraphNode(__HEDDLE_NEW_NODE, CUgraph child);
CUresult cuGraphAddEventRecordNode(__HEDDLE_NEW_NODE, CUevent event);
CUresult cuGraphAddEventWaitNode(__HEDDLE_NEW_NODE, CUevent event);
CUresult cuGraphKernelNodeSetParams_v2(CUgraphNode node,
    const CUDA_KERNEL_NODE_PARAMS *kernel);
CUresult cuGraphInstantiateWithFlags(CUgraphExec *exec, CUgraph graph,
    unsigned long long flags);
CUresult cuGraphUpload(CUgraphExec exec, CUstream stream)
    __HEDDLE_STREAMED(cuGraphUpload);
CUresult cuGraphLaunch(CUgraphExec exec, CUstream stream)
    __HEDDLE_STREAMED(cuGraphLaunch);
CUresult cuGraphExecKernelNodeSetParams_v2(CUgraphExec exec, CUgraphNode node,
    const CUDA_KERNEL_NODE_PARAMS *kernel);
CUresult cuGraphExecUpdate_v2(CUgraphExec exec, CUgraph graph,
    CUgraphExecUpdateResultInfo *info);
CUresult cuGraphExecDestroy(CUgraphExec exec);

/* Not supported: each of these says so, and fails */

CUresult cuGetExportTable(const void **table, const CUuuid *id);
CUresult cuProfilerInitialize(const char *settings, const char *output,
    int mode);
CUresult cuCtxFromGreenCtx(CUcontext *context, CUgreenCtx green);
CUresult cuPointerSetAttribute(const void *value, CUpointer_attribute attribute,
    CUdeviceptr pointer);
CUresult cuTexRefCreate(CUtexref *texture);
CUresult cuTexRefDestroy(CUtexref texture);
CUresult cuMipmappedArrayCreate(CUmipmappedArray *mipmap,
    const CUDA_ARRAY3D_DESCRIPTOR *shape, unsigned levels);
CUresult cuMipmappedArrayGetLevel(CUarray *array, CUmipmappedArray mipmap,
    unsigned level);
CUresult cuMipmappedArrayDestroy(CUmipmappedArray mipmap);
CUresult cuIpcGetMemHandle(CUipcMemHandle *handle, CUdeviceptr pointer);
CUresult cuIpcOpenMemHandle(CUdeviceptr *pointer, CUipcMemHandle handle,
    unsigned flags);
CUresult cuIpcCloseMemHandle(CUdeviceptr pointer);
CUresult cuIpcGetEventHandle(CUipcEventHandle *handle, CUevent event);
CUresult cuIpcOpenEventHandle(CUevent *event, CUipcEventHandle handle);
CUresult cuMemExportToShareableHandle(void *shared,
    CUmemGenericAllocationHandle memory, CUmemAllocationHandleType type,
    unsigned long long flags);
CUresult cuMemImportFromShareableHandle(CUmemGenericAllocationHandle *memory,
    void *shared, CUmemAllocationHandleType type);
CUresult cuGraphicsUnregisterResource(CUgraphicsResource resource);
CUresult cuGraphicsMapResources(unsigned count, CUgraphicsResource *resources,
    CUstream stream);
CUresult cuGraphicsUnmapResources(unsigned count, CUgraphicsResource *resources,
    CUstream stream);
CUresult cuGraphicsResourceSetMapFlags(CUgraphicsResource resource,
    unsigned flags);
CUresult cuGraphicsResourceGetMappedPointer(CUdeviceptr *pointer, size_t *size,
    CUgraphicsResource resource);
CUresult cuGraphicsSubResourceGetMappedArray(CUarray *array,
    CUgraphicsResource resource, unsigned index, unsigned level);

#undef __HEDDLE_NEW_NODE
#undef __HEDDLE_SHAPE

#include "heddle/driver/absent.h"
#include "heddle/driver/versions.h"

#ifdef __cplusplus
}
#endif

/* Programs for CUDA 13 give these one more argument, under the plain name. */
#ifndef HEDDLE_NO_OVERLOADS
#define __HEDDLE_SIXTH(a, b, c, d, e, sixth, ...) sixth
#define cuCtxCreate(...) \
	__HEDDLE_SIXTH(0, __VA_ARGS__, cuCtxCreate_v4, cuCtxCreate, 0) \
	(__VA_ARGS__)
#define cuMemPrefetchAsync(...) \
	__HEDDLE_SIXTH(__VA_ARGS__, cuMemPrefetchAsync_v2, cuMemPrefetchAsync, \
	    0) \
	(__VA_ARGS__)
#endif

#endif
