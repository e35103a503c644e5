/*
 * The calls that CUDA also names NAME_v2, since their first forms took sizes of
 * 32 bits or differed in small ways.  Both names mean the later form here.
 * Part of cuda.h.
 */
#ifndef HEDDLE_DRIVER_VERSIONS_H
#define HEDDLE_DRIVER_VERSIONS_H

#define __HEDDLE_DRIVER_V2(X) \
	X(cuDeviceGetUuid) \
	X(cuDeviceTotalMem) \
	X(cuDevicePrimaryCtxRelease) \
	X(cuDevicePrimaryCtxReset) \
	X(cuDevicePrimaryCtxSetFlags) \
	X(cuCtxCreate) \
	X(cuCtxDestroy) \
	X(cuCtxPushCurrent) \
	X(cuCtxPopCurrent) \
	X(cuMemGetInfo) \
	X(cuMemAlloc) \
	X(cuMemAllocPitch) \
	X(cuMemFree) \
	X(cuMemAllocHost) \
	X(cuMemHostRegister) \
	X(cuMemHostGetDevicePointer) \
	X(cuMemGetAddressRange) \
	X(cuMemcpyHtoD) \
	X(cuMemcpyDtoH) \
	X(cuMemcpyDtoD) \
	X(cuMemcpyHtoA) \
	X(cuMemcpyAtoH) \
	X(cuMemcpyDtoA) \
	X(cuMemcpyAtoD) \
	X(cuMemcpyAtoA) \
	X(cuMemcpy2D) \
	X(cuMemcpy2DUnaligned) \
	X(cuMemcpy3D) \
	X(cuMemcpyHtoDAsync) \
	X(cuMemcpyDtoHAsync) \
	X(cuMemcpyDtoDAsync) \
	X(cuMemcpyHtoAAsync) \
	X(cuMemcpyAtoHAsync) \
	X(cuMemcpy2DAsync) \
	X(cuMemcpy3DAsync) \
	X(cuMemsetD8) \
	X(cuMemsetD2D8) \
	X(cuMemsetD16) \
	X(cuMemsetD2D16) \
	X(cuMemsetD32) \
	X(cuMemsetD2D32) \
	X(cuArrayCreate) \
	X(cuArray3DCreate) \
	X(cuArrayGetDescriptor) \
	X(cuArray3DGetDescriptor) \
	X(cuTexRefSetAddress) \
	X(cuTexRefSetAddress2D) \
	X(cuTexRefGetAddress) \
	X(cuStreamDestroy) \
	X(cuEventDestroy) \
	X(cuEventElapsedTime) \
	X(cuModuleGetGlobal) \
	X(cuLinkCreate) \
	X(cuLinkAddData) \
	X(cuLinkAddFile) \
	X(cuIpcOpenMemHandle) \
	X(cuGraphicsResourceSetMapFlags) \
	X(cuGraphicsResourceGetMappedPointer)

/* The label would lose a call's meaning of stream 0. */
#ifndef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define __HEDDLE_SAME(name) __typeof__(name) name##_v2 __asm__(#name);
__HEDDLE_DRIVER_V2(__HEDDLE_SAME)
#undef __HEDDLE_SAME
#endif

#endif
