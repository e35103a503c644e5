/* cuBLAS's routines on triangular matrices, and LU. */
#include "config.h"

#include "libs/blas/blas.h"

/* A triangle of more rows than this is split. */
#define MOST_ROWS 32
/* cuBLAS's limit for matinvBatched. */
#define MOST_INVERTED 32

struct triangle {
	struct blas_matrix matrix;
	cublasFillMode_t fill;
	cublasDiagType_t diagonal;
};

static bool
is_valid(struct triangle a, int n)
{
	return (unsigned)a.fill <= CUBLAS_FILL_MODE_UPPER &&
	    (unsigned)a.diagonal <= CUBLAS_DIAG_UNIT &&
	    blas_fits(a.matrix, n, n);
}

static struct blas_operand
operand(struct triangle a)
{
	return blas_shaped(a.matrix,
	    a.diagonal == CUBLAS_DIAG_UNIT ? BLAS_UNIT_TRIANGULAR
					   : BLAS_TRIANGULAR,
	    a.fill);
}

/*
 * Solve a x = b in place.  One half of x is found, its share is taken from the
 * other half of b, and then that is solved, so most of the work is products.
 */
static void
solve(struct blas_call *call, int m, int n, struct blas_operand a,
    struct blas_operand b)
{
	if (m <= MOST_ROWS) {
		heddle_blas_cover(call, "substitute", MOST_ROWS, BLAS_TILE,
		    libs_shape(BLAS_TILE, 1),
		    (struct blas_job){a, .c = b, .m = m, n});
		return;
	}

	int top = (int)libs_pieces(m / 2, MOST_ROWS) * MOST_ROWS;
	int first = a.lower ? 0 : top, second = a.lower ? top : 0;
	int first_rows = a.lower ? top : m - top;
	struct blas_operand corner = blas_part(a, second, first);

	corner.shape = BLAS_GENERAL;
	solve(call, first_rows, n, blas_part(a, first, first),
	    blas_part(b, first, 0));
	heddle_blas_multiply(call,
	    (struct blas_job){corner, blas_part(b, first, 0),
		blas_part(b, second, 0), blas_constant(call, -1, 0),
		blas_constant(call, 1, 0), m - first_rows, n, first_rows});
	solve(call, m - first_rows, n, blas_part(a, second, second),
	    blas_part(b, second, 0));
}

static cublasStatus_t
trsm(cublasHandle_t handle, cublasSideMode_t side, int m, int n,
    const void *alpha, struct triangle a, struct blas_matrix b, int count)
{
	struct blas_call call = heddle_blas_begin(handle, b.type);
	bool left = side == CUBLAS_SIDE_LEFT;

	if (!blas_require(&call,
		(unsigned)side <= CUBLAS_SIDE_RIGHT &&
		    is_valid(a, left ? m : n) && blas_fits(b, m, n) &&
		    count >= 0) ||
	    m == 0 || n == 0 || count == 0)
		return call.status;

	struct libs_scalar scale = blas_scalar(&call, alpha);
	struct blas_operand x = blas_general(b);
	bool zero = !scale.address && !libs_is_nonzero(scale);
	blas_require(&call, b.data && (a.matrix.data || zero));
	call.count = count;
	heddle_blas_assign(&call, m, n, scale, x, x);
	if (!zero && left)
		solve(&call, m, n, operand(a), x);
	else if (!zero)
		solve(&call, n, m, blas_transposed(operand(a)),
		    blas_transposed(x));
	return heddle_blas_end(&call);
}

/* The product is complete before c is written, so c may be b. */
static void
multiply_apart(struct blas_call *call, struct blas_job job)
{
	struct blas_operand out = job.c;

	job.c = heddle_blas_temporary(call, out.type, job.m, job.n);
	job.beta = blas_constant(call, 0, 0);
	heddle_blas_multiply(call, job);
	heddle_blas_assign(call, job.m, job.n, blas_constant(call, 1, 0), job.c,
	    out);
}

static cublasStatus_t
trmm(cublasHandle_t handle, cublasSideMode_t side, int m, int n,
    const void *alpha, struct triangle a, struct blas_matrix b,
    struct blas_matrix c)
{
	struct blas_call call = heddle_blas_begin(handle, c.type);
	bool left = side == CUBLAS_SIDE_LEFT;

	if (!blas_require(&call,
		(unsigned)side <= CUBLAS_SIDE_RIGHT &&
		    is_valid(a, left ? m : n) && blas_fits(b, m, n) &&
		    blas_fits(c, m, n)) ||
	    m == 0 || n == 0)
		return call.status;

	struct blas_job job = {left ? operand(a) : blas_general(b),
	    left ? blas_general(b) : operand(a), blas_general(c),
	    blas_scalar(&call, alpha), .m = m, n, left ? m : n};
	blas_require(&call,
	    c.data &&
		((a.matrix.data && b.data) || !libs_is_nonzero(job.alpha)));
	multiply_apart(&call, job);
	return heddle_blas_end(&call);
}

/* trsv, or else trmv. */
static cublasStatus_t
with_vector(cublasHandle_t handle, bool inverse, int n, struct triangle a,
    void *x, int incx)
{
	struct blas_call call = heddle_blas_begin(handle, a.matrix.type);
	struct blas_operand vector = blas_vector(x, a.matrix.type, n, incx);

	if (!blas_require(&call, is_valid(a, n) && incx != 0) || n == 0)
		return call.status;
	blas_require(&call, a.matrix.data && x);
	if (inverse)
		solve(&call, n, 1, operand(a), vector);
	else
		multiply_apart(&call,
		    (struct blas_job){operand(a), vector, vector,
			blas_constant(&call, 1, 0), .m = n, 1, n});
	return heddle_blas_end(&call);
}

/* Swap the rows of some columns of c, as the pivots from first to end say. */
static void
permute_part(struct blas_call *call, struct blas_job job, int first, int end,
    int column, int columns)
{
	job.c = blas_part(job.c, 0, column);
	job.n = columns;
	job.first = first;
	job.k = end;
	job.singular = NULL;
	heddle_blas_cover(call, "permute", job.m, BLAS_TILE,
	    libs_shape(BLAS_TILE, 1), job);
}

/*
 * Factor the columns from job.first to job.n.  The left half is factored, its
 * share is taken from the right half, and then that is, as in solve.
 */
void
heddle_blas_factor(struct blas_call *call, struct blas_job job)
{
	int first = job.first, end = job.m < job.n ? job.m : job.n;

	if (call->status || first >= end)
		return;
	if (job.n - first <= MOST_ROWS) {
		heddle_blas_launch(call, "factor", 1, blas_tile_block(), job);
		return;
	}

	int width =
	    (int)libs_pieces((job.n - first) / 2, MOST_ROWS) * MOST_ROWS;
	int middle = width < end - first ? first + width : end;
	struct blas_job left = job, right = job;
	struct blas_operand lower = blas_part(job.c, first, first);
	struct blas_operand upper = blas_part(job.c, first, middle);

	left.n = right.first = middle;
	lower.shape = BLAS_UNIT_TRIANGULAR;
	lower.lower = true;
	heddle_blas_factor(call, left);
	permute_part(call, job, first, middle, middle, job.n - middle);
	solve(call, middle - first, job.n - middle, lower, upper);
	heddle_blas_multiply(call,
	    (struct blas_job){blas_part(job.c, middle, first), upper,
		blas_part(job.c, middle, middle), blas_constant(call, -1, 0),
		blas_constant(call, 1, 0), job.m - middle, job.n - middle,
		middle - first});
	heddle_blas_factor(call, right);
	permute_part(call, job, middle, end, first, middle - first);
}

static cublasStatus_t
getrf(cublasHandle_t handle, int n, struct blas_matrix a, int *pivots,
    int *info, int count)
{
	struct blas_call call = heddle_blas_begin(handle, a.type);

	if (!blas_require(&call, blas_fits(a, n, n) && count >= 0) || n == 0 ||
	    count == 0)
		return call.status;
	blas_require(&call, a.data);
	call.count = count;
	heddle_blas_clear(&call, info, count * sizeof *info);
	heddle_blas_factor(&call,
	    (struct blas_job){.c = blas_general(a),
		.m = n,
		n,
		.pivots = pivots,
		info});
	return heddle_blas_end(&call);
}

void
heddle_blas_solve_factored(struct blas_call *call, struct blas_job job)
{
	struct blas_operand lower = job.a, upper = job.a;
	dim3 block = libs_shape(BLAS_TILE, 1);

	job.k = job.m;
	/* A transpose has its ones in the upper factor, and its pivots last. */
	lower.lower = true;
	lower.shape = job.backwards ? BLAS_TRIANGULAR : BLAS_UNIT_TRIANGULAR;
	upper.lower = false;
	upper.shape = job.backwards ? BLAS_UNIT_TRIANGULAR : BLAS_TRIANGULAR;
	if (!job.backwards)
		heddle_blas_cover(call, "permute", job.m, BLAS_TILE, block,
		    job);
	solve(call, job.m, job.n, lower, job.c);
	solve(call, job.m, job.n, upper, job.c);
	if (job.backwards)
		heddle_blas_cover(call, "permute", job.m, BLAS_TILE, block,
		    job);
}

/* info is on the host, and gives a bad argument's place, as in LAPACK. */
static cublasStatus_t
getrs(cublasHandle_t handle, int n, int columns, struct blas_matrix a,
    const int *pivots, struct blas_matrix b, int *info, int count)
{
	struct blas_call call = heddle_blas_begin(handle, a.type);

	if (!blas_require(&call, info))
		return call.status;
	*info = (unsigned)a.op > CUBLAS_OP_C ? -1
	    : n < 0			     ? -2
	    : columns < 0		     ? -3
	    : !blas_fits(a, n, n)	     ? -5
	    : !blas_fits(b, n, columns)	     ? -8
					     : 0;
	if (!blas_require(&call, *info == 0 && count >= 0) || n == 0 ||
	    columns == 0 || count == 0)
		return call.status;
	blas_require(&call, a.data && b.data);
	call.count = count;
	heddle_blas_solve_factored(&call,
	    (struct blas_job){blas_general(a), .c = blas_general(b), .m = n,
		columns, .pivots = (int *)pivots,
		.backwards = a.op != CUBLAS_OP_N});
	return heddle_blas_end(&call);
}

/* getri, or matinv if a is not factored yet. */
static cublasStatus_t
invert(cublasHandle_t handle, int n, struct blas_matrix a, bool factored,
    const int *pivots, struct blas_matrix c, int *info, int count)
{
	struct blas_call call = heddle_blas_begin(handle, a.type);
	struct libs_scalar one = blas_constant(&call, 1, 0);
	struct blas_job job = {blas_general(a), .c = blas_general(c), .m = n, n,
	    .pivots = (int *)pivots, info};

	if (!blas_require(&call,
		blas_fits(a, n, n) && blas_fits(c, n, n) && count >= 0 &&
		    (factored || n <= MOST_INVERTED)) ||
	    n == 0 || count == 0)
		return call.status;
	blas_require(&call, a.data && c.data);
	call.count = count;
	if (!factored) {
		job.a = heddle_blas_temporary(&call, a.type, n, n);
		job.pivots =
		    heddle_blas_temporary(&call, CUDA_R_32I, n, 1).data;
		heddle_blas_assign(&call, n, n, one, blas_general(a), job.a);
		heddle_blas_factor(&call,
		    (struct blas_job){.c = job.a,
			.m = n,
			n,
			.pivots = job.pivots});
	}
	heddle_blas_assign(&call, n, n, one,
	    (struct blas_operand){.shape = BLAS_IDENTITY}, job.c);
	heddle_blas_solve_factored(&call, job);
	return heddle_blas_end(&call);
}

#define TRIANGLE(KIND, TYPE) \
	((struct triangle){KIND(a, TYPE, lda, op), fill, diagonal})

#define ROUTINES(S, s, T, TYPE) \
	cublasStatus_t cublas##S##trsm_v2(cublasHandle_t handle, \
	    cublasSideMode_t side, __HEDDLE_CUBLAS_TRIANGLE, int m, int n, \
	    const T *alpha, const T *a, int lda, T *b, int ldb) \
	{ \
		return trsm(handle, side, m, n, alpha, \
		    TRIANGLE(BLAS_MATRIX, TYPE), \
		    BLAS_MATRIX(b, TYPE, ldb, CUBLAS_OP_N), 1); \
	} \
	cublasStatus_t cublas##S##trsmBatched(cublasHandle_t handle, \
	    cublasSideMode_t side, __HEDDLE_CUBLAS_TRIANGLE, int m, int n, \
	    const T *alpha, const T *const a[], int lda, T *const b[], \
	    int ldb, int count) \
	{ \
		return trsm(handle, side, m, n, alpha, \
		    TRIANGLE(BLAS_INDIRECT, TYPE), \
		    BLAS_INDIRECT(b, TYPE, ldb, CUBLAS_OP_N), count); \
	} \
	cublasStatus_t cublas##S##trmm_v2(cublasHandle_t handle, \
	    cublasSideMode_t side, __HEDDLE_CUBLAS_TRIANGLE, int m, int n, \
	    const T *alpha, const T *a, int lda, const T *b, int ldb, T *c, \
	    int ldc) \
	{ \
		return trmm(handle, side, m, n, alpha, \
		    TRIANGLE(BLAS_MATRIX, TYPE), \
		    BLAS_MATRIX(b, TYPE, ldb, CUBLAS_OP_N), \
		    BLAS_MATRIX(c, TYPE, ldc, CUBLAS_OP_N)); \
	} \
	cublasStatus_t cublas##S##trsv_v2(cublasHandle_t handle, \
	    __HEDDLE_CUBLAS_TRIANGLE, int n, const T *a, int lda, T *x, \
	    int incx) \
	{ \
		return with_vector(handle, true, n, \
		    TRIANGLE(BLAS_MATRIX, TYPE), x, incx); \
	} \
	cublasStatus_t cublas##S##trmv_v2(cublasHandle_t handle, \
	    __HEDDLE_CUBLAS_TRIANGLE, int n, const T *a, int lda, T *x, \
	    int incx) \
	{ \
		return with_vector(handle, false, n, \
		    TRIANGLE(BLAS_MATRIX, TYPE), x, incx); \
	} \
	cublasStatus_t cublas##S##getrfBatched(cublasHandle_t handle, int n, \
	    T *const a[], int lda, int *pivots, int *info, int count) \
	{ \
		return getrf(handle, n, \
		    BLAS_INDIRECT(a, TYPE, lda, CUBLAS_OP_N), pivots, info, \
		    count); \
	} \
	cublasStatus_t cublas##S##getrsBatched(cublasHandle_t handle, \
	    cublasOperation_t op, int n, int columns, const T *const a[], \
	    int lda, const int *pivots, T *const b[], int ldb, int *info, \
	    int count) \
	{ \
		return getrs(handle, n, columns, \
		    BLAS_INDIRECT(a, TYPE, lda, op), pivots, \
		    BLAS_INDIRECT(b, TYPE, ldb, CUBLAS_OP_N), info, count); \
	} \
	cublasStatus_t cublas##S##getriBatched(cublasHandle_t handle, int n, \
	    const T *const a[], int lda, const int *pivots, T *const c[], \
	    int ldc, int *info, int count) \
	{ \
		return invert(handle, n, \
		    BLAS_INDIRECT(a, TYPE, lda, CUBLAS_OP_N), true, pivots, \
		    BLAS_INDIRECT(c, TYPE, ldc, CUBLAS_OP_N), info, count); \
	} \
	cublasStatus_t cublas##S##matinvBatched(cublasHandle_t handle, int n, \
	    const T *const a[], int lda, T *const c[], int ldc, int *info, \
	    int count) \
	{ \
		return invert(handle, n, \
		    BLAS_INDIRECT(a, TYPE, lda, CUBLAS_OP_N), false, NULL, \
		    BLAS_INDIRECT(c, TYPE, ldc, CUBLAS_OP_N), info, count); \
	}
BLAS_TYPES(ROUTINES)
