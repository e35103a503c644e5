/* cuBLAS's routines on a matrix and vectors, and its sums of matrices. */
#include "config.h"

#include "libs/blas/blas.h"

/* y = alpha a x + beta y, where a has the shape. */
static cublasStatus_t
gemv(cublasHandle_t handle, int m, int n, const void *alpha,
    struct blas_matrix a, enum blas_shape shape, cublasFillMode_t fill,
    const void *x, int incx, const void *beta, void *y, int incy)
{
	struct blas_call call = heddle_blas_begin(handle, a.type);
	int rows = a.op == CUBLAS_OP_N ? m : n;
	int columns = a.op == CUBLAS_OP_N ? n : m;

	if (!blas_require(&call,
		blas_fits(a, rows, columns) && incx != 0 && incy != 0 &&
		    (unsigned)fill <= CUBLAS_FILL_MODE_UPPER) ||
	    m == 0 || n == 0)
		return call.status;

	struct blas_job job = {blas_shaped(a, shape, fill),
	    blas_vector(x, a.type, columns, incx),
	    blas_vector(y, a.type, rows, incy), blas_scalar(&call, alpha),
	    blas_scalar(&call, beta), rows, 1, columns};
	blas_require(&call,
	    y && ((a.data && x) || !libs_is_nonzero(job.alpha)));
	heddle_blas_multiply(&call, job);
	return heddle_blas_end(&call);
}

static cublasStatus_t
ger(cublasHandle_t handle, int m, int n, const void *alpha, const void *x,
    int incx, const void *y, int incy, struct blas_matrix a, bool conjugate)
{
	struct blas_call call = heddle_blas_begin(handle, a.type);

	if (!blas_require(&call,
		blas_fits(a, m, n) && incx != 0 && incy != 0) ||
	    m == 0 || n == 0)
		return call.status;

	struct blas_job job = {blas_vector(x, a.type, m, incx),
	    blas_vector(y, a.type, n, incy), blas_general(a),
	    blas_scalar(&call, alpha), blas_constant(&call, 1, 0), m, n};
	if (!a.data || !x || !y) {
		blas_require(&call, !libs_is_nonzero(job.alpha));
	} else if (blas_is_plain(&call, job.c)) {
		heddle_blas_cover(&call, "ger", BLAS_TILE, BLAS_TILE,
		    blas_tile_block(), job);
	} else {
		job.factor = blas_transposed(job.b);
		job.factor.conjugate = conjugate;
		job.b = job.c;
		heddle_blas_mix(&call, job);
	}
	return heddle_blas_end(&call);
}

/* A term may be the result itself, but only element for element. */
static bool
clashes(struct blas_matrix term, struct blas_matrix c)
{
	return term.data == c.data && (term.ld != c.ld || term.op != c.op);
}

static cublasStatus_t
geam(cublasHandle_t handle, int m, int n, const void *alpha,
    struct blas_matrix a, const void *beta, struct blas_matrix b,
    struct blas_matrix c)
{
	struct blas_call call = heddle_blas_begin(handle, c.type);

	if (!blas_require(&call,
		blas_fits(a, m, n) && blas_fits(b, m, n) &&
		    blas_fits(c, m, n)) ||
	    m == 0 || n == 0)
		return call.status;

	struct blas_job job = {blas_general(a), blas_general(b),
	    blas_general(c), blas_scalar(&call, alpha),
	    blas_scalar(&call, beta), m, n};
	blas_require(&call,
	    c.data && !clashes(a, c) && !clashes(b, c) &&
		(a.data || !libs_is_nonzero(job.alpha)) &&
		(b.data || !libs_is_nonzero(job.beta)));
	if (blas_is_plain(&call, job.c))
		heddle_blas_cover(&call, "geam", BLAS_TILE, BLAS_TILE,
		    blas_tile_block(), job);
	else
		heddle_blas_mix(&call, job);
	return heddle_blas_end(&call);
}

/* c = diag(x) a, or a diag(x). */
static cublasStatus_t
dgmm(cublasHandle_t handle, cublasSideMode_t side, int m, int n,
    struct blas_matrix a, const void *x, int incx, struct blas_matrix c)
{
	struct blas_call call = heddle_blas_begin(handle, c.type);

	if (!blas_require(&call,
		blas_fits(a, m, n) && blas_fits(c, m, n) &&
		    (unsigned)side <= CUBLAS_SIDE_RIGHT) ||
	    m == 0 || n == 0)
		return call.status;
	blas_require(&call, a.data && x && c.data && !clashes(a, c));
	heddle_blas_mix(&call,
	    (struct blas_job){blas_general(a), .c = blas_general(c),
		blas_constant(&call, 1, 0), blas_constant(&call, 0, 0), m, n,
		.factor = side == CUBLAS_SIDE_LEFT
		    ? blas_vector(x, c.type, m, incx)
		    : blas_transposed(blas_vector(x, c.type, n, incx))});
	return heddle_blas_end(&call);
}

#define GER(name, T, TYPE, conjugate) \
	cublasStatus_t name(cublasHandle_t handle, int m, int n, \
	    const T *alpha, const T *x, int incx, const T *y, int incy, T *a, \
	    int lda) \
	{ \
		return ger(handle, m, n, alpha, x, incx, y, incy, \
		    BLAS_MATRIX(a, TYPE, lda, CUBLAS_OP_N), conjugate); \
	}

#define SYMV(name, T, TYPE, shape) \
	cublasStatus_t name(cublasHandle_t handle, cublasFillMode_t fill, \
	    int n, const T *alpha, const T *a, int lda, const T *x, int incx, \
	    const T *beta, T *y, int incy) \
	{ \
		return gemv(handle, n, n, alpha, \
		    BLAS_MATRIX(a, TYPE, lda, CUBLAS_OP_N), shape, fill, x, \
		    incx, beta, y, incy); \
	}

#define ROUTINES(S, s, T, TYPE) \
	cublasStatus_t cublas##S##gemv_v2(cublasHandle_t handle, \
	    cublasOperation_t op, int m, int n, const T *alpha, const T *a, \
	    int lda, const T *x, int incx, const T *beta, T *y, int incy) \
	{ \
		return gemv(handle, m, n, alpha, \
		    BLAS_MATRIX(a, TYPE, lda, op), BLAS_GENERAL, \
		    CUBLAS_FILL_MODE_LOWER, x, incx, beta, y, incy); \
	} \
	cublasStatus_t cublas##S##geam(cublasHandle_t handle, \
	    cublasOperation_t opA, cublasOperation_t opB, int m, int n, \
	    const T *alpha, const T *a, int lda, const T *beta, const T *b, \
	    int ldb, T *c, int ldc) \
	{ \
		return geam(handle, m, n, alpha, \
		    BLAS_MATRIX(a, TYPE, lda, opA), beta, \
		    BLAS_MATRIX(b, TYPE, ldb, opB), \
		    BLAS_MATRIX(c, TYPE, ldc, CUBLAS_OP_N)); \
	} \
	cublasStatus_t cublas##S##dgmm(cublasHandle_t handle, \
	    cublasSideMode_t side, int m, int n, const T *a, int lda, \
	    const T *x, int incx, T *c, int ldc) \
	{ \
		return dgmm(handle, side, m, n, \
		    BLAS_MATRIX(a, TYPE, lda, CUBLAS_OP_N), x, incx, \
		    BLAS_MATRIX(c, TYPE, ldc, CUBLAS_OP_N)); \
	} \
	SYMV(cublas##S##symv_v2, T, TYPE, BLAS_SYMMETRIC)
BLAS_TYPES(ROUTINES)

#define REAL_ROUTINES(S, s, T, TYPE) GER(cublas##S##ger_v2, T, TYPE, false)
BLAS_REAL_TYPES(REAL_ROUTINES)

#define COMPLEX_ROUTINES(S, s, T, TYPE) \
	GER(cublas##S##geru_v2, T, TYPE, false) \
	GER(cublas##S##gerc_v2, T, TYPE, true) \
	SYMV(cublas##S##hemv_v2, T, TYPE, BLAS_HERMITIAN)
BLAS_COMPLEX_TYPES(COMPLEX_ROUTINES)
