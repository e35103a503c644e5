/* cuBLAS's products with a symmetric or Hermitian factor or result. */
#include "config.h"

#include "libs/blas/blas.h"

static cublasStatus_t
symm(cublasHandle_t handle, cublasSideMode_t side, enum blas_shape shape,
    cublasFillMode_t fill, int m, int n, const void *alpha,
    struct blas_matrix a, struct blas_matrix b, const void *beta,
    struct blas_matrix c)
{
	struct blas_call call = heddle_blas_begin(handle, c.type);
	bool left = side == CUBLAS_SIDE_LEFT;
	int k = left ? m : n;

	if (!blas_require(&call,
		(unsigned)side <= CUBLAS_SIDE_RIGHT &&
		    (unsigned)fill <= CUBLAS_FILL_MODE_UPPER &&
		    blas_fits(a, k, k) && blas_fits(b, m, n) &&
		    blas_fits(c, m, n)) ||
	    m == 0 || n == 0)
		return call.status;

	struct blas_operand square = blas_shaped(a, shape, fill);
	struct blas_job job = {left ? square : blas_general(b),
	    left ? blas_general(b) : square, blas_general(c),
	    blas_scalar(&call, alpha), blas_scalar(&call, beta), m, n, k};
	blas_require(&call,
	    c.data && ((a.data && b.data) || !libs_is_nonzero(job.alpha)));
	heddle_blas_multiply(&call, job);
	return heddle_blas_end(&call);
}

/* One triangle of c = alpha a a' + beta c.  herk's scalars are real. */
static cublasStatus_t
syrk(cublasHandle_t handle, enum blas_shape shape, cublasFillMode_t fill, int n,
    int k, const void *alpha, struct blas_matrix a, const void *beta,
    struct blas_matrix c)
{
	bool hermitian = shape == BLAS_HERMITIAN;
	struct blas_call call = heddle_blas_begin(handle,
	    hermitian ? libs_real_of(c.type) : c.type);

	/* For complex numbers, each routine knows one kind of transpose. */
	if (libs_is_complex(c.type) && a.op != CUBLAS_OP_N)
		blas_require(&call, hermitian == (a.op == CUBLAS_OP_C));
	if (!blas_require(&call,
		(unsigned)fill <= CUBLAS_FILL_MODE_UPPER &&
		    blas_fits(a, n, k) && blas_fits(c, n, n)) ||
	    n == 0)
		return call.status;

	struct blas_job job = {blas_general(a),
	    blas_transposed(blas_general(a)), blas_shaped(c, shape, fill),
	    blas_scalar(&call, alpha), blas_scalar(&call, beta), n, n, k};
	job.b.conjugate ^= hermitian;
	blas_require(&call,
	    c.data && (a.data || k == 0 || !libs_is_nonzero(job.alpha)));
	heddle_blas_multiply(&call, job);
	return heddle_blas_end(&call);
}

#define ROUTINES(S, word, T, TYPE, Scalar, shape) \
	cublasStatus_t cublas##S##word##mm_v2(cublasHandle_t handle, \
	    cublasSideMode_t side, cublasFillMode_t fill, int m, int n, \
	    const T *alpha, const T *a, int lda, const T *b, int ldb, \
	    const T *beta, T *c, int ldc) \
	{ \
		return symm(handle, side, shape, fill, m, n, alpha, \
		    BLAS_MATRIX(a, TYPE, lda, CUBLAS_OP_N), \
		    BLAS_MATRIX(b, TYPE, ldb, CUBLAS_OP_N), beta, \
		    BLAS_MATRIX(c, TYPE, ldc, CUBLAS_OP_N)); \
	} \
	cublasStatus_t cublas##S##word##rk_v2(cublasHandle_t handle, \
	    cublasFillMode_t fill, cublasOperation_t op, int n, int k, \
	    const Scalar *alpha, const T *a, int lda, const Scalar *beta, \
	    T *c, int ldc) \
	{ \
		return syrk(handle, shape, fill, n, k, alpha, \
		    BLAS_MATRIX(a, TYPE, lda, op), beta, \
		    BLAS_MATRIX(c, TYPE, ldc, CUBLAS_OP_N)); \
	}
#define SYMMETRIC(S, s, T, TYPE) ROUTINES(S, sy, T, TYPE, T, BLAS_SYMMETRIC)
BLAS_TYPES(SYMMETRIC)
ROUTINES(C, he, cuComplex, CUDA_C_32F, float, BLAS_HERMITIAN)
ROUTINES(Z, he, cuDoubleComplex, CUDA_C_64F, double, BLAS_HERMITIAN)
