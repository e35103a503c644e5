/* cuSOLVER's dense LU.  It is made of cuBLAS's steps, and shares its handle. */
#include "config.h"

#include <cusolverDn.h>

#include "libs/blas/blas.h"

static cusolverStatus_t
status_of(cublasStatus_t status)
{
	switch (status) {
	case CUBLAS_STATUS_SUCCESS:
		return CUSOLVER_STATUS_SUCCESS;
	case CUBLAS_STATUS_NOT_INITIALIZED:
		return CUSOLVER_STATUS_NOT_INITIALIZED;
	case CUBLAS_STATUS_ALLOC_FAILED:
		return CUSOLVER_STATUS_ALLOC_FAILED;
	case CUBLAS_STATUS_INVALID_VALUE:
		return CUSOLVER_STATUS_INVALID_VALUE;
	case CUBLAS_STATUS_ARCH_MISMATCH:
		return CUSOLVER_STATUS_ARCH_MISMATCH;
	case CUBLAS_STATUS_NOT_SUPPORTED:
		return CUSOLVER_STATUS_NOT_SUPPORTED;
	default:
		return CUSOLVER_STATUS_EXECUTION_FAILED;
	}
}

cusolverStatus_t
cusolverDnCreate(cusolverDnHandle_t *handle)
{
	cublasHandle_t made;

	if (!handle)
		return CUSOLVER_STATUS_INVALID_VALUE;

	cublasStatus_t status = cublasCreate(&made);
	*handle = (cusolverDnHandle_t)made;
	return status_of(status);
}

cusolverStatus_t
cusolverDnDestroy(cusolverDnHandle_t handle)
{
	return status_of(cublasDestroy((cublasHandle_t)handle));
}

cusolverStatus_t
cusolverDnSetStream(cusolverDnHandle_t handle, cudaStream_t stream)
{
	return status_of(cublasSetStream((cublasHandle_t)handle, stream));
}

cusolverStatus_t
cusolverDnGetStream(cusolverDnHandle_t handle, cudaStream_t *stream)
{
	return status_of(cublasGetStream((cublasHandle_t)handle, stream));
}

/* No workspace is used, but programs do not expect to allocate nothing. */
static cusolverStatus_t
workspace_size(cusolverDnHandle_t handle, int m, int n, struct blas_matrix a,
    int *size)
{
	struct blas_call call =
	    heddle_blas_begin((cublasHandle_t)handle, a.type);

	if (blas_require(&call, blas_fits(a, m, n) && size))
		*size = 1;
	return status_of(call.status);
}

static cusolverStatus_t
getrf(cusolverDnHandle_t handle, int m, int n, struct blas_matrix a,
    int *pivots, int *info)
{
	struct blas_call call =
	    heddle_blas_begin((cublasHandle_t)handle, a.type);

	blas_require(&call, blas_fits(a, m, n) && (a.data || !m || !n));
	heddle_blas_clear(&call, info, sizeof *info);
	heddle_blas_factor(&call,
	    (struct blas_job){.c = blas_general(a),
		.m = m,
		n,
		.pivots = pivots,
		info});
	return status_of(heddle_blas_end(&call));
}

static cusolverStatus_t
getrs(cusolverDnHandle_t handle, int n, int columns, struct blas_matrix a,
    const int *pivots, struct blas_matrix b, int *info)
{
	struct blas_call call =
	    heddle_blas_begin((cublasHandle_t)handle, a.type);

	blas_require(&call,
	    blas_fits(a, n, n) && blas_fits(b, n, columns) &&
		((a.data && b.data) || !n || !columns));
	heddle_blas_clear(&call, info, sizeof *info);
	if (!call.status && n && columns)
		heddle_blas_solve_factored(&call,
		    (struct blas_job){blas_general(a), .c = blas_general(b),
			.m = n, columns, .pivots = (int *)pivots,
			.backwards = a.op != CUBLAS_OP_N});
	return status_of(heddle_blas_end(&call));
}

#define ROUTINES(S, s, T, TYPE) \
	cusolverStatus_t cusolverDn##S##getrf_bufferSize( \
	    cusolverDnHandle_t handle, int m, int n, T *a, int lda, int *size) \
	{ \
		return workspace_size(handle, m, n, \
		    BLAS_MATRIX(a, TYPE, lda, CUBLAS_OP_N), size); \
	} \
	cusolverStatus_t cusolverDn##S##getrf(cusolverDnHandle_t handle, \
	    int m, int n, T *a, int lda, T *workspace, int *pivots, int *info) \
	{ \
		(void)workspace; \
		return getrf(handle, m, n, \
		    BLAS_MATRIX(a, TYPE, lda, CUBLAS_OP_N), pivots, info); \
	} \
	cusolverStatus_t cusolverDn##S##getrs(cusolverDnHandle_t handle, \
	    cublasOperation_t op, int n, int columns, const T *a, int lda, \
	    const int *pivots, T *b, int ldb, int *info) \
	{ \
		return getrs(handle, n, columns, \
		    BLAS_MATRIX(a, TYPE, lda, op), pivots, \
		    BLAS_MATRIX(b, TYPE, ldb, CUBLAS_OP_N), info); \
	}
BLAS_TYPES(ROUTINES)
