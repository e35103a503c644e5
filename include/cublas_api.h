/*
 * cuBLAS, under the names that cublas_v2.h and cublas.h build on.  Link
 * with -lcublas.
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
#include "cuda_bf16.h"
#include "cuda_fp16.h"
#define __HEDDLE_CUBLAS_HALF __half
#else
#define __HEDDLE_CUBLAS_HALF void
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

typedef enum {
	CUBLAS_FILL_MODE_LOWER = 0,
	CUBLAS_FILL_MODE_UPPER = 1,
	CUBLAS_FILL_MODE_FULL = 2
} cublasFillMode_t;

typedef enum {
	CUBLAS_DIAG_NON_UNIT = 0,
	CUBLAS_DIAG_UNIT = 1
} cublasDiagType_t;

typedef enum {
	CUBLAS_SIDE_LEFT = 0,
	CUBLAS_SIDE_RIGHT = 1
} cublasSideMode_t;

/* It permits atomics, and no routine uses them. */
typedef enum {
	CUBLAS_ATOMICS_NOT_ALLOWED = 0,
	CUBLAS_ATOMICS_ALLOWED = 1
} cublasAtomicsMode_t;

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

/* A hint. */
typedef enum {
	CUBLAS_GEMM_DFALT = -1,
	CUBLAS_GEMM_DEFAULT = -1,
	CUBLAS_GEMM_ALGO0, CUBLAS_GEMM_ALGO1, CUBLAS_GEMM_ALGO2,
	CUBLAS_GEMM_ALGO3, CUBLAS_GEMM_ALGO4, CUBLAS_GEMM_ALGO5,
	CUBLAS_GEMM_ALGO6, CUBLAS_GEMM_ALGO7, CUBLAS_GEMM_ALGO8,
	CUBLAS_GEMM_ALGO9, CUBLAS_GEMM_ALGO10, CUBLAS_GEMM_ALGO11,
	CUBLAS_GEMM_ALGO12, CUBLAS_GEMM_ALGO13, CUBLAS_GEMM_ALGO14,
	CUBLAS_GEMM_ALGO15, CUBLAS_GEMM_ALGO16, CUBLAS_GEMM_ALGO17,
	CUBLAS_GEMM_ALGO18, CUBLAS_GEMM_ALGO19, CUBLAS_GEMM_ALGO20,
	CUBLAS_GEMM_ALGO21, CUBLAS_GEMM_ALGO22, CUBLAS_GEMM_ALGO23,
	CUBLAS_GEMM_DFALT_TENSOR_OP = 99,
	CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99,
	CUBLAS_GEMM_ALGO0_TENSOR_OP, CUBLAS_GEMM_ALGO1_TENSOR_OP,
	CUBLAS_GEMM_ALGO2_TENSOR_OP, CUBLAS_GEMM_ALGO3_TENSOR_OP,
	CUBLAS_GEMM_ALGO4_TENSOR_OP, CUBLAS_GEMM_ALGO5_TENSOR_OP,
	CUBLAS_GEMM_ALGO6_TENSOR_OP, CUBLAS_GEMM_ALGO7_TENSOR_OP,
	CUBLAS_GEMM_ALGO8_TENSOR_OP, CUBLAS_GEMM_ALGO9_TENSOR_OP,
	CUBLAS_GEMM_ALGO10_TENSOR_OP, CUBLAS_GEMM_ALGO11_TENSOR_OP,
	CUBLAS_GEMM_ALGO12_TENSOR_OP, CUBLAS_GEMM_ALGO13_TENSOR_OP,
	CUBLAS_GEMM_ALGO14_TENSOR_OP, CUBLAS_GEMM_ALGO15_TENSOR_OP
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
cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle,
    cublasAtomicsMode_t mode);
cublasStatus_t cublasGetAtomicsMode(cublasHandle_t handle,
    cublasAtomicsMode_t *mode);
cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void *workspace,
    size_t size);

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

/* The first parameters of the products that take their types as arguments. */
#define __HEDDLE_CUBLAS_PRODUCT \
	cublasHandle_t handle, cublasOperation_t opA, cublasOperation_t opB, \
	    int m, int n, int k
#define __HEDDLE_CUBLAS_GEMM_EX \
	__HEDDLE_CUBLAS_PRODUCT, const void *alpha, const void *a, \
	    cudaDataType typeA, int lda, const void *b, cudaDataType typeB, \
	    int ldb, const void *beta, void *c, cudaDataType typeC, int ldc
#define __HEDDLE_CUBLAS_BATCHED_EX \
	__HEDDLE_CUBLAS_PRODUCT, const void *alpha, const void *const a[], \
	    cudaDataType typeA, int lda, const void *const b[], \
	    cudaDataType typeB, int ldb, const void *beta, void *const c[], \
	    cudaDataType typeC, int ldc, int count
#define __HEDDLE_CUBLAS_STRIDED_EX \
	__HEDDLE_CUBLAS_PRODUCT, const void *alpha, const void *a, \
	    cudaDataType typeA, int lda, long long strideA, const void *b, \
	    cudaDataType typeB, int ldb, long long strideB, const void *beta, \
	    void *c, cudaDataType typeC, int ldc, long long strideC, int count

#include "heddle/api/cublas_routines.h"

__HEDDLE_END_C

#ifdef __cplusplus
/* Before CUDA 11, a data type named the precision of the arithmetic. */
inline cublasComputeType_t
__heddle_compute_type(cudaDataType type)
{
	if (type == CUDA_R_32F || type == CUDA_C_32F)
		return CUBLAS_COMPUTE_32F;
	if (type == CUDA_R_64F || type == CUDA_C_64F)
		return CUBLAS_COMPUTE_64F;
	return type == CUDA_R_32I ? CUBLAS_COMPUTE_32I : CUBLAS_COMPUTE_16F;
}

#define __HEDDLE_CUBLAS_OLDER(name, parameters, ...) \
	inline cublasStatus_t name(parameters, cudaDataType compute, \
	    cublasGemmAlgo_t algorithm) \
	{ \
		return name(handle, opA, opB, m, n, k, alpha, __VA_ARGS__, \
		    __heddle_compute_type(compute), algorithm); \
	}
__HEDDLE_CUBLAS_OLDER(cublasGemmEx, __HEDDLE_CUBLAS_GEMM_EX, a, typeA, lda, b,
    typeB, ldb, beta, c, typeC, ldc)
__HEDDLE_CUBLAS_OLDER(cublasGemmBatchedEx, __HEDDLE_CUBLAS_BATCHED_EX, a, typeA,
    lda, b, typeB, ldb, beta, c, typeC, ldc, count)
__HEDDLE_CUBLAS_OLDER(cublasGemmStridedBatchedEx, __HEDDLE_CUBLAS_STRIDED_EX, a,
    typeA, lda, strideA, b, typeB, ldb, strideB, beta, c, typeC, ldc, strideC,
    count)
#endif

#endif
