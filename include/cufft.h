/* cuFFT.  Link with -lcufft. */
#ifndef HEDDLE_CUFFT_H
#define HEDDLE_CUFFT_H

/* Helper headers test for this name. */
#define _CUFFT_H_

#include "cuComplex.h"
#include "driver_types.h"
#include "library_types.h"

#define CUFFTAPI
#define CUFFT_VER_MAJOR 11
#define CUFFT_VER_MINOR 3
#define CUFFT_VER_PATCH 3
#define CUFFT_VERSION 11303

#define CUFFT_FORWARD (-1)
#define CUFFT_INVERSE 1

typedef enum cufftResult_t {
	CUFFT_SUCCESS,
	CUFFT_INVALID_PLAN,
	CUFFT_ALLOC_FAILED,
	CUFFT_INVALID_TYPE,
	CUFFT_INVALID_VALUE,
	CUFFT_INTERNAL_ERROR,
	CUFFT_EXEC_FAILED,
	CUFFT_SETUP_FAILED,
	CUFFT_INVALID_SIZE,
	CUFFT_UNALIGNED_DATA,
	CUFFT_INCOMPLETE_PARAMETER_LIST,
	CUFFT_INVALID_DEVICE,
	CUFFT_PARSE_ERROR,
	CUFFT_NO_WORKSPACE,
	CUFFT_NOT_IMPLEMENTED,
	CUFFT_LICENSE_ERROR,
	CUFFT_NOT_SUPPORTED,
	/* CUDA 13's, which its helper_cuda.h lists. */
	CUFFT_MISSING_DEPENDENCY,
	CUFFT_NVRTC_FAILURE,
	CUFFT_NVJITLINK_FAILURE,
	CUFFT_NVSHMEM_FAILURE
} cufftResult;

/* R and C are float, real and complex.  D and Z are the same in double. */
typedef enum cufftType_t {
	CUFFT_C2C = 0x29,
	CUFFT_R2C = 0x2a,
	CUFFT_C2R = 0x2c,
	CUFFT_Z2Z = 0x69,
	CUFFT_D2Z = 0x6a,
	CUFFT_Z2D = 0x6c
} cufftType;

typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;
typedef int cufftHandle;
#define CUFFT_PLAN_NULL -1

__HEDDLE_BEGIN_C

cufftResult cufftCreate(cufftHandle *plan);
cufftResult cufftDestroy(cufftHandle plan);
cufftResult cufftGetVersion(int *version);
cufftResult cufftGetProperty(libraryPropertyType property, int *value);
cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream);
cufftResult cufftSetAutoAllocation(cufftHandle plan, int automatic);
cufftResult cufftSetWorkArea(cufftHandle plan, void *work);
cufftResult cufftGetSize(cufftHandle plan, size_t *workSize);

/*
 * Element (x, y) of member b is at b * distance + (x * embed[1] + y) * stride.
 * If an embed is null, both arrays are packed.
 */
#define __HEDDLE_CUFFT_MANY(Int) \
	int rank, Int *n, Int *inEmbed, Int inStride, Int inDistance, \
	    Int *outEmbed, Int outStride, Int outDistance, cufftType type, \
	    Int batch

/* Plan is Create and then MakePlan.  The other two only give the work size. */
#define __HEDDLE_CUFFT_PLANNERS(suffix, ...) \
	cufftResult cufftPlan##suffix(cufftHandle *plan, __VA_ARGS__); \
	cufftResult cufftMakePlan##suffix(cufftHandle plan, __VA_ARGS__, \
	    size_t *workSize); \
	cufftResult cufftEstimate##suffix(__VA_ARGS__, size_t *workSize); \
	cufftResult cufftGetSize##suffix(cufftHandle plan, __VA_ARGS__, \
	    size_t *workSize);
__HEDDLE_CUFFT_PLANNERS(1d, int nx, cufftType type, int batch)
__HEDDLE_CUFFT_PLANNERS(2d, int nx, int ny, cufftType type)
__HEDDLE_CUFFT_PLANNERS(3d, int nx, int ny, int nz, cufftType type)
__HEDDLE_CUFFT_PLANNERS(Many, __HEDDLE_CUFFT_MANY(int))
cufftResult cufftMakePlanMany64(cufftHandle plan,
    __HEDDLE_CUFFT_MANY(long long), size_t *workSize);
cufftResult cufftGetSizeMany64(cufftHandle plan, __HEDDLE_CUFFT_MANY(long long),
    size_t *workSize);

cufftResult cufftExecC2C(cufftHandle plan, cufftComplex *in, cufftComplex *out,
    int direction);
cufftResult cufftExecR2C(cufftHandle plan, cufftReal *in, cufftComplex *out);
cufftResult cufftExecC2R(cufftHandle plan, cufftComplex *in, cufftReal *out);
cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex *in,
    cufftDoubleComplex *out, int direction);
cufftResult cufftExecD2Z(cufftHandle plan, cufftDoubleReal *in,
    cufftDoubleComplex *out);
cufftResult cufftExecZ2D(cufftHandle plan, cufftDoubleComplex *in,
    cufftDoubleReal *out);

__HEDDLE_END_C

#endif
