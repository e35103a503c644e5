/* cuBLAS's routines on matrices. */
#include "config.h"

#include <limits.h>
#include <stdio.h>

#include "libs/blas.h"

#define MAX_GRID_Y 65535

/* A matrix as the caller passed it. */
struct matrix {
	const void *data;
	int ld;
	cublasOperation_t op;
	long long stride;
	bool indirect;
};

#define MATRIX(data, ld, op) ((struct matrix){(data), (ld), (op), 0, false})
#define STRIDED(data, ld, op, stride) \
	((struct matrix){(data), (ld), (op), (stride), false})
#define INDIRECT(data, ld, op) ((struct matrix){(data), (ld), (op), 0, true})

/* Can the matrix, after its operation, have this shape? */
static bool
fits(struct matrix matrix, int rows, int columns)
{
	return (unsigned)matrix.op <= CUBLAS_OP_C && rows >= 0 &&
	    columns >= 0 && matrix.ld >= 1 &&
	    matrix.ld >= (matrix.op == CUBLAS_OP_N ? rows : columns);
}

static struct blas_operand
operand(struct matrix matrix)
{
	bool plain = matrix.op == CUBLAS_OP_N;

	return (struct blas_operand){(void *)matrix.data, matrix.stride,
	    plain ? 1 : matrix.ld, plain ? matrix.ld : 1, matrix.indirect, 0};
}

/* A scalar on the device cannot be seen, and so may be zero. */
static bool
known_nonzero(struct blas_call call, const void *scalar)
{
	if (call.handle->pointer_mode == CUBLAS_POINTER_MODE_DEVICE)
		return false;
	return call.size == sizeof(float) ? *(const float *)scalar != 0
					  : *(const double *)scalar != 0;
}

/* Launch a block for each part of c, of so many rows and columns. */
static cublasStatus_t
cover(struct blas_call call, const char *name, const struct blas_job *job,
    unsigned rows, unsigned columns, dim3 block)
{
	unsigned long long blocks =
	    libs_pieces(job->m, rows) * libs_pieces(job->n, columns);

	if (blocks > INT_MAX)
		return CUBLAS_STATUS_NOT_SUPPORTED;
	return heddle_blas_launch(call, name,
	    libs_shape(blocks,
		job->count < MAX_GRID_Y ? job->count : MAX_GRID_Y),
	    block, job);
}

static dim3
tile_block(void)
{
	return libs_shape(BLAS_TILE, BLAS_BLOCK / BLAS_TILE);
}

static cublasStatus_t
gemv(struct blas_call call, int m, int n, const void *alpha, struct matrix a,
    const void *x, int incx, const void *beta, void *y, int incy)
{
	bool plain = a.op == CUBLAS_OP_N;
	int rows = plain ? m : n;
	int columns = plain ? n : m;

	if (!call.handle)
		return CUBLAS_STATUS_NOT_INITIALIZED;
	if (!fits(a, rows, columns) || incx == 0 || incy == 0)
		return CUBLAS_STATUS_INVALID_VALUE;
	if (m == 0 || n == 0)
		return CUBLAS_STATUS_SUCCESS;
	if (!alpha || !beta || !y ||
	    ((!a.data || !x) && known_nonzero(call, alpha)))
		return CUBLAS_STATUS_INVALID_VALUE;

	struct blas_job job = {operand(a), blas_vector(call, x, columns, incx),
	    blas_vector(call, y, rows, incy), blas_scalar(call, alpha),
	    blas_scalar(call, beta), NULL, rows, 1, columns, 1};
	return cover(call, plain ? "gemv_by_columns" : "gemv_by_rows", &job,
	    plain ? BLAS_TILE : BLAS_GEMV_OUTPUTS, 1, tile_block());
}

static cublasStatus_t
ger(struct blas_call call, int m, int n, const void *alpha, const void *x,
    int incx, const void *y, int incy, struct matrix a)
{
	if (!call.handle)
		return CUBLAS_STATUS_NOT_INITIALIZED;
	if (!fits(a, m, n) || incx == 0 || incy == 0)
		return CUBLAS_STATUS_INVALID_VALUE;
	if (m == 0 || n == 0)
		return CUBLAS_STATUS_SUCCESS;
	if (!alpha || ((!a.data || !x || !y) && known_nonzero(call, alpha)))
		return CUBLAS_STATUS_INVALID_VALUE;

	struct blas_job job = {blas_vector(call, x, m, incx),
	    blas_vector(call, y, n, incy), operand(a), blas_scalar(call, alpha),
	    {NULL, 0}, NULL, m, n, 0, 1};
	return cover(call, "ger", &job, BLAS_TILE, BLAS_TILE, tile_block());
}

/* A term may be the result itself, but only element for element. */
static bool
clashes(struct matrix term, struct matrix c)
{
	return term.data == c.data && (term.ld != c.ld || term.op != c.op);
}

static cublasStatus_t
geam(struct blas_call call, int m, int n, const void *alpha, struct matrix a,
    const void *beta, struct matrix b, struct matrix c)
{
	if (!call.handle)
		return CUBLAS_STATUS_NOT_INITIALIZED;
	if (!fits(a, m, n) || !fits(b, m, n) || !fits(c, m, n))
		return CUBLAS_STATUS_INVALID_VALUE;
	if (m == 0 || n == 0)
		return CUBLAS_STATUS_SUCCESS;
	if (!alpha || !beta || !c.data || clashes(a, c) || clashes(b, c) ||
	    (!a.data && known_nonzero(call, alpha)) ||
	    (!b.data && known_nonzero(call, beta)))
		return CUBLAS_STATUS_INVALID_VALUE;

	struct blas_job job = {operand(a), operand(b), operand(c),
	    blas_scalar(call, alpha), blas_scalar(call, beta), NULL, m, n, 0,
	    1};
	return cover(call, "geam", &job, BLAS_TILE, BLAS_TILE, tile_block());
}

static bool
has_wide_vectors(void)
{
#ifdef __x86_64__
	return __builtin_cpu_supports("avx512f");
#else
	return false;
#endif
}

static cublasStatus_t
launch_gemm(struct blas_call call, const struct blas_job *job)
{
	if (call.handle->panels)
		return cover(call,
		    has_wide_vectors() ? "gemm_wide" : "gemm_narrow", job,
		    BLAS_PANEL_ROWS, BLAS_PANEL_COLUMNS,
		    libs_shape(BLAS_PANEL_ROWS, 1));

	/* Large tiles are faster once there is one for each compute unit. */
	long long tiles =
	    (long long)(job->m / BLAS_LARGE_TILE) * (job->n / BLAS_LARGE_TILE);
	bool large = call.size == sizeof(float) &&
	    (double)tiles * job->count >= call.handle->compute_units;
	unsigned side = large ? BLAS_LARGE_TILE : BLAS_SMALL_TILE;
	return cover(call, large ? "gemm_large" : "gemm_small", job, side, side,
	    libs_shape(BLAS_BLOCK, 1));
}

static cublasStatus_t
gemm(struct blas_call call, int m, int n, int k, const void *alpha,
    struct matrix a, struct matrix b, const void *beta, struct matrix c,
    int count)
{
	if (!call.handle)
		return CUBLAS_STATUS_NOT_INITIALIZED;
	if (!fits(a, m, k) || !fits(b, k, n) || !fits(c, m, n) || count < 0)
		return CUBLAS_STATUS_INVALID_VALUE;
	if (m == 0 || n == 0 || count == 0)
		return CUBLAS_STATUS_SUCCESS;
	if (!alpha || !beta || !c.data ||
	    ((!a.data || !b.data) && k > 0 && known_nonzero(call, alpha)))
		return CUBLAS_STATUS_INVALID_VALUE;

	/* A factor that is never read needs no array of pointers. */
	a.indirect &= a.data != NULL;
	b.indirect &= b.data != NULL;
	struct blas_job job = {operand(a), operand(b), operand(c),
	    blas_scalar(call, alpha), blas_scalar(call, beta), NULL, m, n, k,
	    count};
	return launch_gemm(call, &job);
}

cublasStatus_t
cublasGemmEx(cublasHandle_t handle, cublasOperation_t opA,
    cublasOperation_t opB, int m, int n, int k, const void *alpha,
    const void *a, cudaDataType typeA, int lda, const void *b,
    cudaDataType typeB, int ldb, const void *beta, void *c, cudaDataType typeC,
    int ldc, cublasComputeType_t compute, cublasGemmAlgo_t algorithm)
{
	bool wide = compute == CUBLAS_COMPUTE_64F ||
	    compute == CUBLAS_COMPUTE_64F_PEDANTIC;
	bool single = compute == CUBLAS_COMPUTE_32F ||
	    compute == CUBLAS_COMPUTE_32F_PEDANTIC ||
	    compute >= CUBLAS_COMPUTE_32F_FAST_16F;
	cudaDataType type = wide ? CUDA_R_64F : CUDA_R_32F;

	(void)algorithm; /* a hint */
	if (!handle)
		return CUBLAS_STATUS_NOT_INITIALIZED;
	if (!(wide || single) || typeA != type || typeB != type ||
	    typeC != type) {
		fputs("heddle: cublasGemmEx: types other than all float or all "
		      "double are not supported\n",
		    stderr);
		return CUBLAS_STATUS_NOT_SUPPORTED;
	}
	return gemm(wide ? BLAS_CALL(double) : BLAS_CALL(float), m, n, k, alpha,
	    MATRIX(a, lda, opA), MATRIX(b, ldb, opB), beta,
	    MATRIX(c, ldc, CUBLAS_OP_N), 1);
}

#define ROUTINES(S, s, T) \
	cublasStatus_t cublas##S##gemv_v2(cublasHandle_t handle, \
	    cublasOperation_t op, int m, int n, const T *alpha, const T *a, \
	    int lda, const T *x, int incx, const T *beta, T *y, int incy) \
	{ \
		return gemv(BLAS_CALL(T), m, n, alpha, MATRIX(a, lda, op), x, \
		    incx, beta, y, incy); \
	} \
	cublasStatus_t cublas##S##ger_v2(cublasHandle_t handle, int m, int n, \
	    const T *alpha, const T *x, int incx, const T *y, int incy, T *a, \
	    int lda) \
	{ \
		return ger(BLAS_CALL(T), m, n, alpha, x, incx, y, incy, \
		    MATRIX(a, lda, CUBLAS_OP_N)); \
	} \
	cublasStatus_t cublas##S##geam(cublasHandle_t handle, \
	    cublasOperation_t opA, cublasOperation_t opB, int m, int n, \
	    const T *alpha, const T *a, int lda, const T *beta, const T *b, \
	    int ldb, T *c, int ldc) \
	{ \
		return geam(BLAS_CALL(T), m, n, alpha, MATRIX(a, lda, opA), \
		    beta, MATRIX(b, ldb, opB), MATRIX(c, ldc, CUBLAS_OP_N)); \
	} \
	cublasStatus_t cublas##S##gemm_v2(cublasHandle_t handle, \
	    cublasOperation_t opA, cublasOperation_t opB, int m, int n, int k, \
	    const T *alpha, const T *a, int lda, const T *b, int ldb, \
	    const T *beta, T *c, int ldc) \
	{ \
		return gemm(BLAS_CALL(T), m, n, k, alpha, MATRIX(a, lda, opA), \
		    MATRIX(b, ldb, opB), beta, MATRIX(c, ldc, CUBLAS_OP_N), \
		    1); \
	} \
	cublasStatus_t cublas##S##gemmBatched(cublasHandle_t handle, \
	    cublasOperation_t opA, cublasOperation_t opB, int m, int n, int k, \
	    const T *alpha, const T *const a[], int lda, const T *const b[], \
	    int ldb, const T *beta, T *const c[], int ldc, int count) \
	{ \
		return gemm(BLAS_CALL(T), m, n, k, alpha, \
		    INDIRECT(a, lda, opA), INDIRECT(b, ldb, opB), beta, \
		    INDIRECT(c, ldc, CUBLAS_OP_N), count); \
	} \
	cublasStatus_t cublas##S##gemmStridedBatched(cublasHandle_t handle, \
	    cublasOperation_t opA, cublasOperation_t opB, int m, int n, int k, \
	    const T *alpha, const T *a, int lda, long long strideA, \
	    const T *b, int ldb, long long strideB, const T *beta, T *c, \
	    int ldc, long long strideC, int count) \
	{ \
		return gemm(BLAS_CALL(T), m, n, k, alpha, \
		    STRIDED(a, lda, opA, strideA), \
		    STRIDED(b, ldb, opB, strideB), beta, \
		    STRIDED(c, ldc, CUBLAS_OP_N, strideC), count); \
	}
BLAS_PRECISIONS(ROUTINES)
