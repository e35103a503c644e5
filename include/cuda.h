/*
 * The version and types of the driver API.  Most programs that include this
 * call none of its functions; one that does is told so at the call.
 */
#ifndef HEDDLE_CUDA_H
#define HEDDLE_CUDA_H

#include <stdint.h>
#include <stdlib.h>

#define CUDA_VERSION 12080
#define CUDAAPI

typedef uint32_t cuuint32_t;
typedef uint64_t cuuint64_t;
typedef int CUdevice;
typedef unsigned long long CUdeviceptr;
typedef unsigned long long CUtexObject;
typedef unsigned long long CUsurfObject;
typedef struct CUctx_st *CUcontext;
typedef struct CUmod_st *CUmodule;
typedef struct CUfunc_st *CUfunction;
typedef struct CUarray_st *CUarray;
typedef struct CUevent_st *CUevent;
typedef struct CUstream_st *CUstream;
typedef struct CUgraph_st *CUgraph;
typedef struct CUlinkState_st *CUlinkState;

typedef enum cudaError_enum {
	CUDA_SUCCESS = 0,
	CUDA_ERROR_INVALID_VALUE = 1,
	CUDA_ERROR_OUT_OF_MEMORY = 2,
	CUDA_ERROR_NOT_INITIALIZED = 3,
	CUDA_ERROR_DEINITIALIZED = 4,
	CUDA_ERROR_NO_DEVICE = 100,
	CUDA_ERROR_INVALID_DEVICE = 101,
	CUDA_ERROR_INVALID_IMAGE = 200,
	CUDA_ERROR_INVALID_CONTEXT = 201,
	CUDA_ERROR_FILE_NOT_FOUND = 301,
	CUDA_ERROR_INVALID_HANDLE = 400,
	CUDA_ERROR_NOT_FOUND = 500,
	CUDA_ERROR_NOT_READY = 600,
	CUDA_ERROR_ILLEGAL_ADDRESS = 700,
	CUDA_ERROR_LAUNCH_FAILED = 719,
	CUDA_ERROR_NOT_SUPPORTED = 801,
	CUDA_ERROR_UNKNOWN = 999
} CUresult;

#define __HEDDLE_NO_DRIVER_API \
	"the CUDA driver API is not supported by Heddle; use the runtime API"
#if defined(__clang__) || __GNUC__ >= 12
#define __HEDDLE_REFUSED __attribute__((unavailable(__HEDDLE_NO_DRIVER_API)))
#else
#define __HEDDLE_REFUSED __attribute__((error(__HEDDLE_NO_DRIVER_API)))
#endif
#if defined(__cplusplus) || __STDC_VERSION__ > 201710L
#define __HEDDLE_REFUSE(name) CUresult name(...) __HEDDLE_REFUSED
#else
#define __HEDDLE_REFUSE(name) CUresult name() __HEDDLE_REFUSED
#endif

__HEDDLE_REFUSE(cuInit);
__HEDDLE_REFUSE(cuDriverGetVersion);
__HEDDLE_REFUSE(cuGetErrorName);
__HEDDLE_REFUSE(cuGetErrorString);
__HEDDLE_REFUSE(cuGetProcAddress);
__HEDDLE_REFUSE(cuDeviceGet);
__HEDDLE_REFUSE(cuDeviceGetCount);
__HEDDLE_REFUSE(cuDeviceGetName);
__HEDDLE_REFUSE(cuDeviceGetAttribute);
__HEDDLE_REFUSE(cuDeviceGetProperties);
__HEDDLE_REFUSE(cuDeviceTotalMem);
__HEDDLE_REFUSE(cuDeviceComputeCapability);
__HEDDLE_REFUSE(cuDeviceCanAccessPeer);
__HEDDLE_REFUSE(cuDevicePrimaryCtxRetain);
__HEDDLE_REFUSE(cuDevicePrimaryCtxRelease);
__HEDDLE_REFUSE(cuCtxCreate);
__HEDDLE_REFUSE(cuCtxDestroy);
__HEDDLE_REFUSE(cuCtxDetach);
__HEDDLE_REFUSE(cuCtxGetCurrent);
__HEDDLE_REFUSE(cuCtxSetCurrent);
__HEDDLE_REFUSE(cuCtxPushCurrent);
__HEDDLE_REFUSE(cuCtxPopCurrent);
__HEDDLE_REFUSE(cuCtxGetDevice);
__HEDDLE_REFUSE(cuCtxSynchronize);
__HEDDLE_REFUSE(cuModuleLoad);
__HEDDLE_REFUSE(cuModuleLoadData);
__HEDDLE_REFUSE(cuModuleLoadDataEx);
__HEDDLE_REFUSE(cuModuleUnload);
__HEDDLE_REFUSE(cuModuleGetFunction);
__HEDDLE_REFUSE(cuModuleGetGlobal);
__HEDDLE_REFUSE(cuLinkCreate);
__HEDDLE_REFUSE(cuLinkAddData);
__HEDDLE_REFUSE(cuLinkAddFile);
__HEDDLE_REFUSE(cuLinkComplete);
__HEDDLE_REFUSE(cuLinkDestroy);
__HEDDLE_REFUSE(cuMemAlloc);
__HEDDLE_REFUSE(cuMemAllocHost);
__HEDDLE_REFUSE(cuMemAllocManaged);
__HEDDLE_REFUSE(cuMemAllocPitch);
__HEDDLE_REFUSE(cuMemFree);
__HEDDLE_REFUSE(cuMemFreeHost);
__HEDDLE_REFUSE(cuMemGetInfo);
__HEDDLE_REFUSE(cuMemHostAlloc);
__HEDDLE_REFUSE(cuMemCreate);
__HEDDLE_REFUSE(cuMemMap);
__HEDDLE_REFUSE(cuMemAddressReserve);
__HEDDLE_REFUSE(cuMemcpy);
__HEDDLE_REFUSE(cuMemcpyHtoD);
__HEDDLE_REFUSE(cuMemcpyDtoH);
__HEDDLE_REFUSE(cuMemcpyDtoD);
__HEDDLE_REFUSE(cuMemcpyHtoDAsync);
__HEDDLE_REFUSE(cuMemcpyDtoHAsync);
__HEDDLE_REFUSE(cuMemcpy2D);
__HEDDLE_REFUSE(cuMemcpy3D);
__HEDDLE_REFUSE(cuMemsetD8);
__HEDDLE_REFUSE(cuMemsetD16);
__HEDDLE_REFUSE(cuMemsetD32);
__HEDDLE_REFUSE(cuLaunchKernel);
__HEDDLE_REFUSE(cuFuncGetAttribute);
__HEDDLE_REFUSE(cuFuncSetAttribute);
__HEDDLE_REFUSE(cuPointerGetAttribute);
__HEDDLE_REFUSE(cuStreamCreate);
__HEDDLE_REFUSE(cuStreamDestroy);
__HEDDLE_REFUSE(cuStreamSynchronize);
__HEDDLE_REFUSE(cuEventCreate);
__HEDDLE_REFUSE(cuEventDestroy);
__HEDDLE_REFUSE(cuEventRecord);
__HEDDLE_REFUSE(cuEventSynchronize);
__HEDDLE_REFUSE(cuEventElapsedTime);

#undef __HEDDLE_REFUSE
#undef __HEDDLE_REFUSED
#undef __HEDDLE_NO_DRIVER_API

#endif
