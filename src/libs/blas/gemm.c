/* cuBLAS's products of general matrices, in all their spellings. */
#include "config.h"

#include "libs/blas/blas.h"

cudaDataType
heddle_blas_scale_type(struct blas_call *call, cublasComputeType_t compute,
    cudaDataType a, cudaDataType b, cudaDataType c)
{
	bool narrow = a == CUDA_R_16F || a == CUDA_R_16BF;
	cudaDataType scale = c;
	bool known = false;

	switch (compute) {
	case CUBLAS_COMPUTE_16F:
	case CUBLAS_COMPUTE_16F_PEDANTIC:
		known = a == CUDA_R_16F && c == a;
		break;
	case CUBLAS_COMPUTE_32I:
	case CUBLAS_COMPUTE_32I_PEDANTIC:
		known = a == CUDA_R_8I && c == CUDA_R_32I;
		break;
	case CUBLAS_COMPUTE_64F:
	case CUBLAS_COMPUTE_64F_PEDANTIC:
		known = (a == CUDA_R_64F || a == CUDA_C_64F) && c == a;
		break;
	case CUBLAS_COMPUTE_32F:
	case CUBLAS_COMPUTE_32F_PEDANTIC:
	case CUBLAS_COMPUTE_32F_FAST_16F:
	case CUBLAS_COMPUTE_32F_FAST_16BF:
	case CUBLAS_COMPUTE_32F_FAST_TF32:
		scale = c == CUDA_C_32F ? c : CUDA_R_32F;
		known = c == CUDA_R_32F ? narrow || a == c || a == CUDA_R_8I
					: c == a && (narrow || a == scale);
		break;
	}
	if (!known || a != b)
		heddle_blas_refuse(call,
		    "a product of these types is not supported");
	return scale;
}

static cublasStatus_t
gemm(struct blas_call call, int m, int n, int k, const void *alpha,
    struct blas_matrix a, struct blas_matrix b, const void *beta,
    struct blas_matrix c, int count)
{
	if (!blas_require(&call,
		blas_fits(a, m, k) && blas_fits(b, k, n) &&
		    blas_fits(c, m, n) && count >= 0) ||
	    m == 0 || n == 0 || count == 0)
		return call.status;

	struct blas_job job = {blas_general(a), blas_general(b),
	    blas_general(c), blas_scalar(&call, alpha),
	    blas_scalar(&call, beta), m, n, k};
	blas_require(&call,
	    c.data &&
		((a.data && b.data) || k == 0 || !libs_is_nonzero(job.alpha)));
	call.count = count;
	heddle_blas_multiply(&call, job);
	return heddle_blas_end(&call);
}

/* The choice of algorithm is a hint. */
static struct blas_call
begin_typed(cublasHandle_t handle, cublasComputeType_t compute, cudaDataType a,
    cudaDataType b, cudaDataType c, cublasGemmAlgo_t algorithm)
{
	struct blas_call call = heddle_blas_begin(handle, c);

	(void)algorithm;
	call.type = heddle_blas_scale_type(&call, compute, a, b, c);
	return call;
}

cublasStatus_t
cublasGemmEx(__HEDDLE_CUBLAS_GEMM_EX, cublasComputeType_t compute,
    cublasGemmAlgo_t algorithm)
{
	return gemm(begin_typed(handle, compute, typeA, typeB, typeC,
			algorithm),
	    m, n, k, alpha, BLAS_MATRIX(a, typeA, lda, opA),
	    BLAS_MATRIX(b, typeB, ldb, opB), beta,
	    BLAS_MATRIX(c, typeC, ldc, CUBLAS_OP_N), 1);
}

cublasStatus_t
cublasGemmBatchedEx(__HEDDLE_CUBLAS_BATCHED_EX, cublasComputeType_t compute,
    cublasGemmAlgo_t algorithm)
{
	return gemm(begin_typed(handle, compute, typeA, typeB, typeC,
			algorithm),
	    m, n, k, alpha, BLAS_INDIRECT(a, typeA, lda, opA),
	    BLAS_INDIRECT(b, typeB, ldb, opB), beta,
	    BLAS_INDIRECT(c, typeC, ldc, CUBLAS_OP_N), count);
}

cublasStatus_t
cublasGemmStridedBatchedEx(__HEDDLE_CUBLAS_STRIDED_EX,
    cublasComputeType_t compute, cublasGemmAlgo_t algorithm)
{
	return gemm(begin_typed(handle, compute, typeA, typeB, typeC,
			algorithm),
	    m, n, k, alpha, BLAS_STRIDED(a, typeA, lda, opA, strideA),
	    BLAS_STRIDED(b, typeB, ldb, opB, strideB), beta,
	    BLAS_STRIDED(c, typeC, ldc, CUBLAS_OP_N, strideC), count);
}

/* The scalars' type must be the one that the name gives. */
#define SINGLE_EX(S, T, TYPE) \
	cublasStatus_t cublas##S##gemmEx(cublasHandle_t handle, \
	    cublasOperation_t opA, cublasOperation_t opB, int m, int n, int k, \
	    const T *alpha, const void *a, cudaDataType typeA, int lda, \
	    const void *b, cudaDataType typeB, int ldb, const T *beta, \
	    void *c, cudaDataType typeC, int ldc) \
	{ \
		if (handle && libs_is_complex(typeC) != libs_is_complex(TYPE)) \
			return CUBLAS_STATUS_NOT_SUPPORTED; \
		return cublasGemmEx(handle, opA, opB, m, n, k, alpha, a, \
		    typeA, lda, b, typeB, ldb, beta, c, typeC, ldc, \
		    CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT); \
	}
SINGLE_EX(S, float, CUDA_R_32F)
SINGLE_EX(C, cuComplex, CUDA_C_32F)

#define PRODUCT(name, T, TYPE) \
	cublasStatus_t name(cublasHandle_t handle, cublasOperation_t opA, \
	    cublasOperation_t opB, int m, int n, int k, const T *alpha, \
	    const T *a, int lda, const T *b, int ldb, const T *beta, T *c, \
	    int ldc) \
	{ \
		return gemm(heddle_blas_begin(handle, TYPE), m, n, k, alpha, \
		    BLAS_MATRIX(a, TYPE, lda, opA), \
		    BLAS_MATRIX(b, TYPE, ldb, opB), beta, \
		    BLAS_MATRIX(c, TYPE, ldc, CUBLAS_OP_N), 1); \
	}
#define BATCHES(S, T, TYPE) \
	cublasStatus_t cublas##S##gemmBatched(cublasHandle_t handle, \
	    cublasOperation_t opA, cublasOperation_t opB, int m, int n, int k, \
	    const T *alpha, const T *const a[], int lda, const T *const b[], \
	    int ldb, const T *beta, T *const c[], int ldc, int count) \
	{ \
		return gemm(heddle_blas_begin(handle, TYPE), m, n, k, alpha, \
		    BLAS_INDIRECT(a, TYPE, lda, opA), \
		    BLAS_INDIRECT(b, TYPE, ldb, opB), beta, \
		    BLAS_INDIRECT(c, TYPE, ldc, CUBLAS_OP_N), count); \
	} \
	cublasStatus_t cublas##S##gemmStridedBatched(cublasHandle_t handle, \
	    cublasOperation_t opA, cublasOperation_t opB, int m, int n, int k, \
	    const T *alpha, const T *a, int lda, long long strideA, \
	    const T *b, int ldb, long long strideB, const T *beta, T *c, \
	    int ldc, long long strideC, int count) \
	{ \
		return gemm(heddle_blas_begin(handle, TYPE), m, n, k, alpha, \
		    BLAS_STRIDED(a, TYPE, lda, opA, strideA), \
		    BLAS_STRIDED(b, TYPE, ldb, opB, strideB), beta, \
		    BLAS_STRIDED(c, TYPE, ldc, CUBLAS_OP_N, strideC), count); \
	}
#define ROUTINES(S, s, T, TYPE) \
	PRODUCT(cublas##S##gemm_v2, T, TYPE) \
	BATCHES(S, T, TYPE)
BLAS_TYPES(ROUTINES)
PRODUCT(cublasCgemm3m, cuComplex, CUDA_C_32F)
PRODUCT(cublasZgemm3m, cuDoubleComplex, CUDA_C_64F)
PRODUCT(cublasHgemm, __HEDDLE_CUBLAS_HALF, CUDA_R_16F)
BATCHES(H, __HEDDLE_CUBLAS_HALF, CUDA_R_16F)
