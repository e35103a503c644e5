/*
 * Every call that cuda.h declares, in one of three lists.  They make the table of
 * cuGetProcAddress, and the names in libcuda.so.1.
 */
#ifndef HEDDLE_RUNTIME_DRIVER_API_CALLS_H
#define HEDDLE_RUNTIME_DRIVER_API_CALLS_H

/* The ELF note by which libcuda.so.1 finds rt_driver_symbol; see lookup.c. */
#define RT_NOTE_NAME "Heddle"

/* clang-format off */
/* X(name) */
#define RT_DRIVER_CALLS(X) \
	X(cuInit) \
	X(cuDriverGetVersion) \
	X(cuGetErrorName) \
	X(cuGetErrorString) \
	X(cuGetProcAddress_v2) \
	X(cuProfilerStart) \
	X(cuProfilerStop) \
	X(cuDeviceGetCount) \
	X(cuDeviceGet) \
	X(cuDeviceGetName) \
	X(cuDeviceGetUuid) \
	X(cuDeviceTotalMem) \
	X(cuDeviceGetAttribute) \
	X(cuDeviceGetProperties) \
	X(cuDeviceComputeCapability) \
	X(cuDeviceGetPCIBusId) \
	X(cuDeviceGetByPCIBusId) \
	X(cuDeviceCanAccessPeer) \
	X(cuDevicePrimaryCtxRetain) \
	X(cuDevicePrimaryCtxRelease) \
	X(cuDevicePrimaryCtxReset) \
	X(cuDevicePrimaryCtxSetFlags) \
	X(cuDevicePrimaryCtxGetState) \
	X(cuCtxCreate) \
	X(cuCtxCreate_v3) \
	X(cuCtxCreate_v4) \
	X(cuCtxDestroy) \
	X(cuCtxAttach) \
	X(cuCtxDetach) \
	X(cuCtxPushCurrent) \
	X(cuCtxPopCurrent) \
	X(cuCtxSetCurrent) \
	X(cuCtxGetCurrent) \
	X(cuCtxGetDevice) \
	X(cuCtxGetFlags) \
	X(cuCtxGetId) \
	X(cuCtxGetApiVersion) \
	X(cuCtxSynchronize) \
	X(cuCtxSetLimit) \
	X(cuCtxGetLimit) \
	X(cuCtxSetCacheConfig) \
	X(cuCtxGetCacheConfig) \
	X(cuCtxSetSharedMemConfig) \
	X(cuCtxGetSharedMemConfig) \
	X(cuCtxGetStreamPriorityRange) \
	X(cuCtxResetPersistingL2Cache) \
	X(cuCtxEnablePeerAccess) \
	X(cuCtxDisablePeerAccess) \
	X(cuMemGetInfo) \
	X(cuMemAlloc) \
	X(cuMemAllocPitch) \
	X(cuMemAllocManaged) \
	X(cuMemFree) \
	X(cuMemAllocHost) \
	X(cuMemHostAlloc) \
	X(cuMemFreeHost) \
	X(cuMemHostRegister) \
	X(cuMemHostUnregister) \
	X(cuMemHostGetDevicePointer) \
	X(cuMemHostGetFlags) \
	X(cuMemGetAddressRange) \
	X(cuPointerGetAttribute) \
	X(cuPointerGetAttributes) \
	X(cuDeviceGetDefaultMemPool) \
	X(cuDeviceGetMemPool) \
	X(cuDeviceSetMemPool) \
	X(cuMemPoolCreate) \
	X(cuMemPoolDestroy) \
	X(cuMemPoolSetAttribute) \
	X(cuMemPoolGetAttribute) \
	X(cuMemPoolSetAccess) \
	X(cuMemPoolTrimTo) \
	X(cuMemGetAllocationGranularity) \
	X(cuMemAddressReserve) \
	X(cuMemAddressFree) \
	X(cuMemCreate) \
	X(cuMemRelease) \
	X(cuMemMap) \
	X(cuMemUnmap) \
	X(cuMemSetAccess) \
	X(cuMemGetAccess) \
	X(cuMemRetainAllocationHandle) \
	X(cuMemGetAllocationPropertiesFromHandle) \
	X(cuMemAdvise) \
	X(cuMemAdvise_v2) \
	X(cuMemRangeGetAttribute) \
	X(cuArrayCreate) \
	X(cuArray3DCreate) \
	X(cuArrayGetDescriptor) \
	X(cuArray3DGetDescriptor) \
	X(cuArrayDestroy) \
	X(cuTexObjectCreate) \
	X(cuTexObjectDestroy) \
	X(cuSurfObjectCreate) \
	X(cuSurfObjectDestroy) \
	X(cuModuleGetTexRef) \
	X(cuTexRefSetArray) \
	X(cuTexRefSetAddress) \
	X(cuTexRefSetAddress2D) \
	X(cuTexRefSetFormat) \
	X(cuTexRefSetAddressMode) \
	X(cuTexRefSetFilterMode) \
	X(cuTexRefSetFlags) \
	X(cuTexRefGetArray) \
	X(cuTexRefGetAddress) \
	X(cuTexRefGetFormat) \
	X(cuTexRefGetAddressMode) \
	X(cuTexRefGetFilterMode) \
	X(cuTexRefGetFlags) \
	X(cuModuleGetSurfRef) \
	X(cuSurfRefSetArray) \
	X(cuSurfRefGetArray) \
	X(cuStreamCreate) \
	X(cuStreamCreateWithPriority) \
	X(cuStreamDestroy) \
	X(cuEventCreate) \
	X(cuEventDestroy) \
	X(cuEventQuery) \
	X(cuEventSynchronize) \
	X(cuEventElapsedTime) \
	X(cuModuleLoad) \
	X(cuModuleLoadData) \
	X(cuModuleLoadDataEx) \
	X(cuModuleLoadFatBinary) \
	X(cuModuleUnload) \
	X(cuModuleGetLoadingMode) \
	X(cuModuleGetFunction) \
	X(cuModuleGetFunctionCount) \
	X(cuModuleEnumerateFunctions) \
	X(cuModuleGetGlobal) \
	X(cuLibraryLoadData) \
	X(cuLibraryLoadFromFile) \
	X(cuLibraryUnload) \
	X(cuLibraryGetModule) \
	X(cuLibraryGetKernel) \
	X(cuLibraryGetKernelCount) \
	X(cuLibraryEnumerateKernels) \
	X(cuLibraryGetGlobal) \
	X(cuLibraryGetManaged) \
	X(cuLinkCreate) \
	X(cuLinkAddData) \
	X(cuLinkAddFile) \
	X(cuLinkComplete) \
	X(cuLinkDestroy) \
	X(cuFuncGetAttribute) \
	X(cuFuncSetAttribute) \
	X(cuFuncSetCacheConfig) \
	X(cuFuncSetSharedMemConfig) \
	X(cuFuncGetName) \
	X(cuFuncGetParamInfo) \
	X(cuKernelGetFunction) \
	X(cuKernelGetAttribute) \
	X(cuKernelSetAttribute) \
	X(cuKernelGetName) \
	X(cuKernelGetParamInfo) \
	X(cuOccupancyMaxActiveBlocksPerMultiprocessor) \
	X(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags) \
	X(cuOccupancyMaxPotentialBlockSize) \
	X(cuOccupancyMaxPotentialBlockSizeWithFlags) \
	X(cuOccupancyAvailableDynamicSMemPerBlock) \
	X(cuFuncSetBlockShape) \
	X(cuFuncSetSharedSize) \
	X(cuParamSetSize) \
	X(cuParamSetv) \
	X(cuParamSeti) \
	X(cuParamSetf) \
	X(cuParamSetTexRef) \
	X(cuLaunch) \
	X(cuLaunchGrid) \
	X(cuLaunchGridAsync) \
	X(cuThreadExchangeStreamCaptureMode) \
	X(cuGraphCreate) \
	X(cuGraphClone) \
	X(cuGraphDestroy) \
	X(cuGraphDestroyNode) \
	X(cuGraphDebugDotPrint) \
	X(cuGraphGetNodes) \
	X(cuGraphGetRootNodes) \
	X(cuGraphGetEdges) \
	X(cuGraphAddDependencies) \
	X(cuGraphRemoveDependencies) \
	X(cuGraphNodeGetType) \
	X(cuGraphAddEmptyNode) \
	X(cuGraphAddKernelNode_v2) \
	X(cuGraphAddMemcpyNode) \
	X(cuGraphAddMemsetNode) \
	X(cuGraphAddHostNode) \
	X(cuGraphAddChildGraphNode) \
	X(cuGraphAddEventRecordNode) \
	X(cuGraphAddEventWaitNode) \
	X(cuGraphKernelNodeSetParams_v2) \
	X(cuGraphInstantiateWithFlags) \
	X(cuGraphExecKernelNodeSetParams_v2) \
	X(cuGraphExecUpdate_v2) \
	X(cuGraphExecDestroy)

/* X(name, parameters, arguments), for those in which stream 0 has a meaning */
#define RT_DRIVER_STREAMED_CALLS(X) \
	X(cuMemAllocAsync, (CUdeviceptr *pointer, size_t size, CUstream \
	    stream), (pointer, size, stream)) \
	X(cuMemAllocFromPoolAsync, (CUdeviceptr *pointer, size_t size, \
	    CUmemoryPool pool, CUstream stream), (pointer, size, pool, \
	    stream)) \
	X(cuMemFreeAsync, (CUdeviceptr pointer, CUstream stream), \
	    (pointer, stream)) \
	X(cuMemPrefetchAsync, (CUdeviceptr pointer, size_t size, CUdevice \
	    device, CUstream stream), (pointer, size, device, stream)) \
	X(cuMemPrefetchAsync_v2, (CUdeviceptr pointer, size_t size, \
	    CUmemLocation location, unsigned flags, CUstream stream), \
	    (pointer, size, location, flags, stream)) \
	X(cuStreamAttachMemAsync, (CUstream stream, CUdeviceptr pointer, \
	    size_t size, unsigned flags), (stream, pointer, size, flags)) \
	X(cuMemcpy, (CUdeviceptr to, CUdeviceptr from, size_t size), (to, \
	    from, size)) \
	X(cuMemcpyHtoD, (CUdeviceptr to, const void *from, size_t size), \
	    (to, from, size)) \
	X(cuMemcpyDtoH, (void *to, CUdeviceptr from, size_t size), (to, \
	    from, size)) \
	X(cuMemcpyDtoD, (CUdeviceptr to, CUdeviceptr from, size_t size), \
	    (to, from, size)) \
	X(cuMemcpyPeer, (CUdeviceptr to, CUcontext toContext, CUdeviceptr \
	    from, CUcontext fromContext, size_t size), (to, toContext, from, \
	    fromContext, size)) \
	X(cuMemcpyHtoA, (CUarray to, size_t offset, const void *from, \
	    size_t size), (to, offset, from, size)) \
	X(cuMemcpyAtoH, (void *to, CUarray from, size_t offset, size_t \
	    size), (to, from, offset, size)) \
	X(cuMemcpyDtoA, (CUarray to, size_t offset, CUdeviceptr from, \
	    size_t size), (to, offset, from, size)) \
	X(cuMemcpyAtoD, (CUdeviceptr to, CUarray from, size_t offset, \
	    size_t size), (to, from, offset, size)) \
	X(cuMemcpyAtoA, (CUarray to, size_t toOffset, CUarray from, size_t \
	    fromOffset, size_t size), (to, toOffset, from, fromOffset, size)) \
	X(cuMemcpy2D, (const CUDA_MEMCPY2D *copy), (copy)) \
	X(cuMemcpy2DUnaligned, (const CUDA_MEMCPY2D *copy), (copy)) \
	X(cuMemcpy3D, (const CUDA_MEMCPY3D *copy), (copy)) \
	X(cuMemcpy3DPeer, (const CUDA_MEMCPY3D_PEER *copy), (copy)) \
	X(cuMemcpyAsync, (CUdeviceptr to, CUdeviceptr from, size_t size, \
	    CUstream stream), (to, from, size, stream)) \
	X(cuMemcpyHtoDAsync, (CUdeviceptr to, const void *from, size_t \
	    size, CUstream stream), (to, from, size, stream)) \
	X(cuMemcpyDtoHAsync, (void *to, CUdeviceptr from, size_t size, \
	    CUstream stream), (to, from, size, stream)) \
	X(cuMemcpyDtoDAsync, (CUdeviceptr to, CUdeviceptr from, size_t \
	    size, CUstream stream), (to, from, size, stream)) \
	X(cuMemcpyPeerAsync, (CUdeviceptr to, CUcontext toContext, \
	    CUdeviceptr from, CUcontext fromContext, size_t size, CUstream \
	    stream), (to, toContext, from, fromContext, size, stream)) \
	X(cuMemcpyHtoAAsync, (CUarray to, size_t offset, const void *from, \
	    size_t size, CUstream stream), (to, offset, from, size, stream)) \
	X(cuMemcpyAtoHAsync, (void *to, CUarray from, size_t offset, \
	    size_t size, CUstream stream), (to, from, offset, size, stream)) \
	X(cuMemcpy2DAsync, (const CUDA_MEMCPY2D *copy, CUstream stream), \
	    (copy, stream)) \
	X(cuMemcpy3DAsync, (const CUDA_MEMCPY3D *copy, CUstream stream), \
	    (copy, stream)) \
	X(cuMemcpy3DPeerAsync, (const CUDA_MEMCPY3D_PEER *copy, CUstream \
	    stream), (copy, stream)) \
	X(cuMemsetD8, (CUdeviceptr to, unsigned char value, size_t count), \
	    (to, value, count)) \
	X(cuMemsetD2D8, (CUdeviceptr to, size_t pitch, unsigned char \
	    value, size_t width, size_t height), (to, pitch, value, width, \
	    height)) \
	X(cuMemsetD16, (CUdeviceptr to, unsigned short value, size_t \
	    count), (to, value, count)) \
	X(cuMemsetD2D16, (CUdeviceptr to, size_t pitch, unsigned short \
	    value, size_t width, size_t height), (to, pitch, value, width, \
	    height)) \
	X(cuMemsetD32, (CUdeviceptr to, unsigned value, size_t count), \
	    (to, value, count)) \
	X(cuMemsetD2D32, (CUdeviceptr to, size_t pitch, unsigned value, \
	    size_t width, size_t height), (to, pitch, value, width, height)) \
	X(cuMemsetD8Async, (CUdeviceptr to, unsigned char value, size_t \
	    count, CUstream stream), (to, value, count, stream)) \
	X(cuMemsetD2D8Async, (CUdeviceptr to, size_t pitch, unsigned char \
	    value, size_t width, size_t height, CUstream stream), (to, pitch, \
	    value, width, height, stream)) \
	X(cuMemsetD16Async, (CUdeviceptr to, unsigned short value, size_t \
	    count, CUstream stream), (to, value, count, stream)) \
	X(cuMemsetD2D16Async, (CUdeviceptr to, size_t pitch, unsigned \
	    short value, size_t width, size_t height, CUstream stream), (to, \
	    pitch, value, width, height, stream)) \
	X(cuMemsetD32Async, (CUdeviceptr to, unsigned value, size_t count, \
	    CUstream stream), (to, value, count, stream)) \
	X(cuMemsetD2D32Async, (CUdeviceptr to, size_t pitch, unsigned \
	    value, size_t width, size_t height, CUstream stream), (to, pitch, \
	    value, width, height, stream)) \
	X(cuStreamGetFlags, (CUstream stream, unsigned *flags), (stream, \
	    flags)) \
	X(cuStreamGetPriority, (CUstream stream, int *priority), (stream, \
	    priority)) \
	X(cuStreamGetId, (CUstream stream, unsigned long long *id), \
	    (stream, id)) \
	X(cuStreamGetDevice, (CUstream stream, CUdevice *device), (stream, \
	    device)) \
	X(cuStreamGetCtx, (CUstream stream, CUcontext *context), (stream, \
	    context)) \
	X(cuStreamGetCtx_v2, (CUstream stream, CUcontext *context, \
	    CUgreenCtx *green), (stream, context, green)) \
	X(cuStreamQuery, (CUstream stream), (stream)) \
	X(cuStreamSynchronize, (CUstream stream), (stream)) \
	X(cuStreamWaitEvent, (CUstream stream, CUevent event, unsigned \
	    flags), (stream, event, flags)) \
	X(cuStreamAddCallback, (CUstream stream, CUstreamCallback \
	    callback, void *data, unsigned flags), (stream, callback, data, \
	    flags)) \
	X(cuLaunchHostFunc, (CUstream stream, CUhostFn function, void \
	    *data), (stream, function, data)) \
	X(cuEventRecord, (CUevent event, CUstream stream), (event, \
	    stream)) \
	X(cuEventRecordWithFlags, (CUevent event, CUstream stream, \
	    unsigned flags), (event, stream, flags)) \
	X(cuLaunchKernel, (CUfunction function, unsigned gridX, unsigned \
	    gridY, unsigned gridZ, unsigned blockX, unsigned blockY, unsigned \
	    blockZ, unsigned shared, CUstream stream, void **arguments, void \
	    **extra), (function, gridX, gridY, gridZ, blockX, blockY, blockZ, \
	    shared, stream, arguments, extra)) \
	X(cuLaunchCooperativeKernel, (CUfunction function, unsigned gridX, \
	    unsigned gridY, unsigned gridZ, unsigned blockX, unsigned blockY, \
	    unsigned blockZ, unsigned shared, CUstream stream, void \
	    **arguments), (function, gridX, gridY, gridZ, blockX, blockY, \
	    blockZ, shared, stream, arguments)) \
	X(cuLaunchKernelEx, (const CUlaunchConfig *config, CUfunction \
	    function, void **arguments, void **extra), (config, function, \
	    arguments, extra)) \
	X(cuStreamBeginCapture_v2, (CUstream stream, CUstreamCaptureMode \
	    mode), (stream, mode)) \
	X(cuStreamEndCapture, (CUstream stream, CUgraph *graph), (stream, \
	    graph)) \
	X(cuStreamIsCapturing, (CUstream stream, CUstreamCaptureStatus \
	    *status), (stream, status)) \
	X(cuStreamGetCaptureInfo_v2, (CUstream stream, \
	    CUstreamCaptureStatus *status, cuuint64_t *id, CUgraph *graph, \
	    const CUgraphNode **after, size_t *count), (stream, status, id, \
	    graph, after, count)) \
	X(cuGraphUpload, (CUgraphExec exec, CUstream stream), (exec, \
	    stream)) \
	X(cuGraphLaunch, (CUgraphExec exec, CUstream stream), (exec, \
	    stream))

#define RT_PRIVATE_TABLES \
	"a library with NVIDIA's own runtime in it, such as PyTorch or CuPy,"
#define RT_SHARING "sharing with another process"
#define RT_GRAPHICS "graphics interop through the driver API"

/* X(name, what is not supported) */
#define RT_DRIVER_REFUSED_CALLS(X) \
	X(cuGetExportTable, RT_PRIVATE_TABLES) \
	X(cuProfilerInitialize, "the old profiler") \
	X(cuCtxFromGreenCtx, "a green context") \
	X(cuPointerSetAttribute, "setting a pointer's attribute") \
	X(cuTexRefCreate, "a texture reference outside a module") \
	X(cuTexRefDestroy, "a texture reference outside a module") \
	X(cuMipmappedArrayCreate, "a mipmap") \
	X(cuMipmappedArrayGetLevel, "a mipmap") \
	X(cuMipmappedArrayDestroy, "a mipmap") \
	X(cuIpcGetMemHandle, RT_SHARING) \
	X(cuIpcOpenMemHandle, RT_SHARING) \
	X(cuIpcCloseMemHandle, RT_SHARING) \
	X(cuIpcGetEventHandle, RT_SHARING) \
	X(cuIpcOpenEventHandle, RT_SHARING) \
	X(cuMemExportToShareableHandle, RT_SHARING) \
	X(cuMemImportFromShareableHandle, RT_SHARING) \
	X(cuGraphicsUnregisterResource, RT_GRAPHICS) \
	X(cuGraphicsMapResources, RT_GRAPHICS) \
	X(cuGraphicsUnmapResources, RT_GRAPHICS) \
	X(cuGraphicsResourceSetMapFlags, RT_GRAPHICS) \
	X(cuGraphicsResourceGetMappedPointer, RT_GRAPHICS) \
	X(cuGraphicsSubResourceGetMappedArray, RT_GRAPHICS)
/* clang-format on */

#endif
