/*
 * cuBLAS in float and double, under the names that cublas_v2.h and cublas.h
 * build on.  Link with -lcublas.
 */
#ifndef HEDDLE_CUBLAS_API_H
#define HEDDLE_CUBLAS_API_H

/* Helper headers test for this name. */
#define CUBLAS_API_H_

#include <stdint.h>

#include "cuComplex.h"
#include "cuda_bf16.h"
#include "cuda_fp16.h"
#include "cuda_runtime.h"
#include "library_types.h"
#ifdef __cplusplus
#include "cuda_fp16.h"
#endif

#define CUBLAS_VER_MAJOR 12
#define CUBLAS_VER_MINOR 4
#define CUBLAS_VER_PATCH 2
#define CUBLAS_VERSION 120402

/* X(name after CUBLAS_STATUS_, value, text) */
#define __HEDDLE_CUBLAS_STATUSES(X) \
	X(SUCCESS, 0, "success") \
	X(NOT_INITIALIZED, 1, "the library was not initialized") \
	X(ALLOC_FAILED, 3, "the resource allocation failed") \
	X(INVALID_VALUE, 7, \
	    "an unsupported value or parameter was passed to the function") \
	X(ARCH_MISMATCH, 8, \
	    "the function requires an architectural feature absent from the device") \
	X(MAPPING_ERROR, 11, "an access to GPU memory space failed") \
	X(EXECUTION_FAILED, 13, "the function failed to launch on the GPU") \
	X(INTERNAL_ERROR, 14, "an internal operation failed") \
	X(NOT_SUPPORTED, 15, "the requested functionality is not supported") \
	X(LICENSE_ERROR, 16, "the license check failed")

typedef enum {
#define __HEDDLE_STATUS(name, value, text) CUBLAS_STATUS_##name = (value),
	__HEDDLE_CUBLAS_STATUSES(__HEDDLE_STATUS)
#undef __HEDDLE_STATUS
} cublasStatus_t;

typedef enum {
	CUBLAS_OP_N = 0,
	CUBLAS_OP_T = 1,
	CUBLAS_OP_C = 2,
	CUBLAS_OP_HERMITAN = 2
} cublasOperation_t;

typedef enum {
	CUBLAS_POINTER_MODE_HOST = 0,
	CUBLAS_POINTER_MODE_DEVICE = 1
} cublasPointerMode_t;

/* Each permits less precision, and none requires it. */
typedef enum {
	CUBLAS_DEFAULT_MATH = 0,
	CUBLAS_TENSOR_OP_MATH = 1,
	CUBLAS_PEDANTIC_MATH = 2,
	CUBLAS_TF32_TENSOR_OP_MATH = 3,
	CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16
} cublasMath_t;

typedef enum {
	CUBLAS_COMPUTE_16F = 64,
	CUBLAS_COMPUTE_16F_PEDANTIC = 65,
	CUBLAS_COMPUTE_32F = 68,
	CUBLAS_COMPUTE_32F_PEDANTIC = 69,
	CUBLAS_COMPUTE_64F = 70,
	CUBLAS_COMPUTE_64F_PEDANTIC = 71,
	CUBLAS_COMPUTE_32I = 72,
	CUBLAS_COMPUTE_32I_PEDANTIC = 73,
	CUBLAS_COMPUTE_32F_FAST_16F = 74,
	CUBLAS_COMPUTE_32F_FAST_16BF = 75,
	CUBLAS_COMPUTE_32F_FAST_TF32 = 77
} cublasComputeType_t;

typedef enum {
	CUBLAS_GEMM_DFALT = -1,
	CUBLAS_GEMM_DEFAULT = -1,
	CUBLAS_GEMM_DFALT_TENSOR_OP = 99,
	CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99
} cublasGemmAlgo_t;

typedef cudaDataType cublasDataType_t;
typedef struct cublasContext *cublasHandle_t;

__HEDDLE_BEGIN_C

cublasStatus_t cublasCreate_v2(cublasHandle_t *handle);
cublasStatus_t cublasDestroy_v2(cublasHandle_t handle);
cublasStatus_t cublasGetVersion_v2(cublasHandle_t handle, int *version);
cublasStatus_t cublasGetProperty(libraryPropertyType property, int *value);
const char *cublasGetStatusName(cublasStatus_t status);
const char *cublasGetStatusString(cublasStatus_t status);

cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t stream);
cublasStatus_t cublasGetStream_v2(cublasHandle_t handle, cudaStream_t *stream);
cublasStatus_t cublasSetPointerMode_v2(cublasHandle_t handle,
    cublasPointerMode_t mode);
cublasStatus_t cublasGetPointerMode_v2(cublasHandle_t handle,
    cublasPointerMode_t *mode);
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode);
cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t *mode);

/* Set copies to the device and Get from it.  Steps are in elements. */
#define __HEDDLE_CUBLAS_TRANSFERS(Way) \
	cublasStatus_t cublas##Way##Vector(int n, int elementSize, \
	    const void *from, int fromStep, void *to, int toStep); \
	cublasStatus_t cublas##Way##VectorAsync(int n, int elementSize, \
	    const void *from, int fromStep, void *to, int toStep, \
	    cudaStream_t stream); \
	cublasStatus_t cublas##Way##Matrix(int rows, int columns, \
	    int elementSize, const void *from, int fromStep, void *to, \
	    int toStep); \
	cublasStatus_t cublas##Way##MatrixAsync(int rows, int columns, \
	    int elementSize, const void *from, int fromStep, void *to, \
	    int toStep, cudaStream_t stream);
__HEDDLE_CUBLAS_TRANSFERS(Set)
__HEDDLE_CUBLAS_TRANSFERS(Get)

#define __HEDDLE_CUBLAS_ROUTINES(S, s, T) \
	cublasStatus_t cublas##S##axpy_v2(cublasHandle_t handle, int n, \
	    const T *alpha, const T *x, int incx, T *y, int incy); \
	cublasStatus_t cublas##S##scal_v2(cublasHandle_t handle, int n, \
	    const T *alpha, T *x, int incx); \
	cublasStatus_t cublas##S##copy_v2(cublasHandle_t handle, int n, \
	    const T *x, int incx, T *y, int incy); \
	cublasStatus_t cublas##S##swap_v2(cublasHandle_t handle, int n, T *x, \
	    int incx, T *y, int incy); \
	cublasStatus_t cublas##S##dot_v2(cublasHandle_t handle, int n, \
	    const T *x, int incx, const T *y, int incy, T *result); \
	cublasStatus_t cublas##S##nrm2_v2(cublasHandle_t handle, int n, \
	    const T *x, int incx, T *result); \
	cublasStatus_t cublas##S##asum_v2(cublasHandle_t handle, int n, \
	    const T *x, int incx, T *result); \
	cublasStatus_t cublasI##s##amax_v2(cublasHandle_t handle, int n, \
	    const T *x, int incx, int *result); \
	cublasStatus_t cublasI##s##amin_v2(cublasHandle_t handle, int n, \
	    const T *x, int incx, int *result); \
	cublasStatus_t cublas##S##gemv_v2(cublasHandle_t handle, \
	    cublasOperation_t op, int m, int n, const T *alpha, const T *a, \
	    int lda, const T *x, int incx, const T *beta, T *y, int incy); \
	cublasStatus_t cublas##S##ger_v2(cublasHandle_t handle, int m, int n, \
	    const T *alpha, const T *x, int incx, const T *y, int incy, T *a, \
	    int lda); \
	cublasStatus_t cublas##S##geam(cublasHandle_t handle, \
	    cublasOperation_t opA, cublasOperation_t opB, int m, int n, \
	    const T *alpha, const T *a, int lda, const T *beta, const T *b, \
	    int ldb, T *c, int ldc); \
	cublasStatus_t cublas##S##gemm_v2(cublasHandle_t handle, \
	    cublasOperation_t opA, cublasOperation_t opB, int m, int n, int k, \
	    const T *alpha, const T *a, int lda, const T *b, int ldb, \
	    const T *beta, T *c, int ldc); \
	cublasStatus_t cublas##S##gemmBatched(cublasHandle_t handle, \
	    cublasOperation_t opA, cublasOperation_t opB, int m, int n, int k, \
	    const T *alpha, const T *const a[], int lda, const T *const b[], \
	    int ldb, const T *beta, T *const c[], int ldc, int count); \
	cublasStatus_t cublas##S##gemmStridedBatched(cublasHandle_t handle, \
	    cublasOperation_t opA, cublasOperation_t opB, int m, int n, int k, \
	    const T *alpha, const T *a, int lda, long long strideA, \
	    const T *b, int ldb, long long strideB, const T *beta, T *c, \
	    int ldc, long long strideC, int count);
__HEDDLE_CUBLAS_ROUTINES(S, s, float)
__HEDDLE_CUBLAS_ROUTINES(D, d, double)

/* The matrices must be all CUDA_R_32F or all CUDA_R_64F. */
cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t opA,
    cublasOperation_t opB, int m, int n, int k, const void *alpha,
    const void *a, cudaDataType typeA, int lda, const void *b,
    cudaDataType typeB, int ldb, const void *beta, void *c, cudaDataType typeC,
    int ldc, cublasComputeType_t compute, cublasGemmAlgo_t algorithm);

__HEDDLE_END_C

#ifdef __cplusplus
/* Before CUDA 11, a data type named the precision of the arithmetic. */
inline cublasStatus_t
cublasGemmEx(cublasHandle_t handle, cublasOperation_t opA,
    cublasOperation_t opB, int m, int n, int k, const void *alpha,
    const void *a, cudaDataType typeA, int lda, const void *b,
    cudaDataType typeB, int ldb, const void *beta, void *c, cudaDataType typeC,
    int ldc, cudaDataType compute, cublasGemmAlgo_t algorithm)
{
	return cublasGemmEx(handle, opA, opB, m, n, k, alpha, a, typeA, lda, b,
	    typeB, ldb, beta, c, typeC, ldc,
	    compute == CUDA_R_32F	? CUBLAS_COMPUTE_32F
		: compute == CUDA_R_64F ? CUBLAS_COMPUTE_64F
					: CUBLAS_COMPUTE_16F,
	    algorithm);
}
#endif

#endif
