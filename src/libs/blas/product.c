/* The product of any two operands, by way of the real kernels. */
#include "config.h"

#include <limits.h>
#include <stdint.h>

#include "libs/blas/blas.h"

static bool
has_wide_vectors(void)
{
#ifdef __x86_64__
	return __builtin_cpu_supports("avx512f");
#else
	return false;
#endif
}

static bool
suits_gemv(const struct blas_call *call, const struct blas_job *job)
{
	return job->n == 1 && call->count == 1 &&
	    (job->a.down == 1 || job->a.across == 1);
}

/* A larger tile is faster once each compute unit has about so many of them. */
static bool
suits_tiles(const struct blas_call *call, const struct blas_job *job, int rows,
    int columns, int each)
{
	long long tiles = (long long)(job->m / rows) * (job->n / columns);

	return call->real == CUDA_R_32F &&
	    (double)tiles * call->count >=
	    0.9 * each * call->handle->device.compute_units;
}

static void
multiply_plain(struct blas_call *call, struct blas_job job)
{
	const int large = BLAS_LARGE_TILE, small = BLAS_SMALL_TILE;
	dim3 block = libs_shape(BLAS_BLOCK, 1);
	bool by_columns = job.a.down == 1;

	if (suits_gemv(call, &job))
		heddle_blas_cover(call,
		    by_columns ? "gemv_by_columns" : "gemv_by_rows",
		    by_columns ? BLAS_TILE : BLAS_GEMV_OUTPUTS, 1,
		    blas_tile_block(), job);
	else if (call->handle->device.vectors)
		heddle_blas_cover(call,
		    has_wide_vectors() ? "gemm_wide" : "gemm_narrow",
		    BLAS_PANEL_ROWS, BLAS_PANEL_COLUMNS,
		    libs_shape(BLAS_PANEL_ROWS, 1), job);
	else if (suits_tiles(call, &job, large, large, 2))
		heddle_blas_cover(call, "gemm_large", large, large, block, job);
	else if (suits_tiles(call, &job, large, small, 1))
		heddle_blas_cover(call, "gemm_medium", large, small,
		    libs_shape(BLAS_BLOCK / 2, 1), job);
	else
		heddle_blas_cover(call, "gemm_small", small, small, block, job);
}

static struct blas_operand
copied(struct blas_call *call, cudaDataType type, int m, int n,
    struct blas_operand x)
{
	struct blas_operand copy = heddle_blas_temporary(call, type, m, n);

	heddle_blas_assign(call, m, n, blas_constant(call, 1, 0), x, copy);
	return copy;
}

/* A copy keeps the order that the elements have in memory. */
static struct blas_operand
made_plain(struct blas_call *call, int m, int n, struct blas_operand x)
{
	if (blas_is_plain(call, x))
		return x;
	if (x.down != 1 && x.across == 1)
		return blas_transposed(
		    copied(call, call->real, n, m, blas_transposed(x)));
	return copied(call, call->real, m, n, x);
}

static bool
suits_tensor_cores(const struct blas_call *call, const struct blas_job *job)
{
	unsigned mode = call->handle->math_mode &
	    ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION;

	return call->handle->device.tensor_cores && job->n > 1 && job->k > 0 &&
	    job->k <= INT_MAX / 2 && mode != CUBLAS_PEDANTIC_MATH &&
	    job->a.type == job->b.type &&
	    (job->a.type == CUDA_R_16F || job->a.type == CUDA_R_16BF);
}

/* A matrix whose columns are whole, aligned runs.  A copy pads them with 0. */
static struct blas_operand
made_of_runs(struct blas_call *call, int m, int n, struct blas_operand x)
{
	const int run = BLAS_TENSOR_RUN, size = sizeof(uint16_t);
	int padded = (int)libs_pieces(m, run) * run;

	if (x.down == 1 && !x.indirect &&
	    (uintptr_t)x.data % (run * size) == 0 &&
	    (m | x.across | x.stride | x.offset) % run == 0)
		return x;

	struct blas_operand copy =
	    heddle_blas_temporary(call, x.type, padded, n);
	if (padded != m)
		heddle_blas_clear(call, copy.data,
		    copy.stride * call->count * size);
	heddle_blas_assign(call, m, n, blas_constant(call, 1, 0), x, copy);
	return copy;
}

static void
multiply_on_tensor_cores(struct blas_call *call, struct blas_job job)
{
	job.a = blas_transposed(
	    made_of_runs(call, job.k, job.m, blas_transposed(job.a)));
	job.b = made_of_runs(call, job.k, job.n, job.b);
	heddle_blas_cover(call,
	    job.a.type == CUDA_R_16F ? "gemm_halves" : "gemm_brains",
	    BLAS_LARGE_TILE, BLAS_LARGE_TILE, libs_shape(BLAS_BLOCK, 1), job);
}

/*
 * A complex product is a real one of twice the height and depth, with no more
 * arithmetic.  For one element of each, a b = c is
 *
 *   | re a  -im a | | re b |   | re c |
 *   | im a   re a | | im b | = | im c |
 *
 * so b and c stay as they are, and each column of a is followed by i times it.
 */
static void
make_real(struct blas_call *call, struct blas_job *job)
{
	cudaDataType type = blas_complex(call);

	if (job->m > INT_MAX / 2 || job->k > INT_MAX / 2) {
		heddle_blas_refuse(call, "the matrices are too large");
		return;
	}

	struct blas_operand twice =
	    heddle_blas_temporary(call, type, job->m, 2 * job->k);
	for (int i = 0; i < 2; i++) {
		struct blas_operand half = blas_part(twice, 0, i);

		half.across *= 2;
		heddle_blas_assign(call, job->m, job->k,
		    blas_constant(call, 1 - i, i), job->a, half);
	}
	if (job->b.down != 1 || job->b.conjugate ||
	    job->b.shape != BLAS_GENERAL)
		job->b = copied(call, type, job->k, job->n, job->b);
	job->a = blas_as_real(twice);
	job->b = blas_as_real(job->b);
	job->c = blas_as_real(job->c);
	job->m *= 2;
	job->k *= 2;
}

void
heddle_blas_multiply(struct blas_call *call, struct blas_job job)
{
	int held = call->held;
	bool complex = libs_is_complex(job.c.type);

	if (call->status || job.m == 0 || job.n == 0 || call->count == 0)
		return;
	if (job.c.down != 1 && job.c.across == 1)
		job = (struct blas_job){blas_transposed(job.b),
		    blas_transposed(job.a), blas_transposed(job.c), job.alpha,
		    job.beta, job.n, job.m, job.k};
	/* With an alpha of 0, the factors need not be there. */
	if (!job.a.data || !job.b.data ||
	    !(job.alpha.address || libs_is_nonzero(job.alpha)))
		job.k = 0;

	struct blas_job real = job;
	bool direct = blas_is_plain(call, job.c) &&
	    job.alpha.type == job.c.type && job.beta.type == job.c.type &&
	    (job.c.down == 1 || suits_gemv(call, &job));
	if (!direct) {
		job.a = real.c = heddle_blas_temporary(call,
		    complex ? blas_complex(call) : call->real, job.m, job.n);
		job.b = job.c;
		real.alpha = blas_constant(call, 1, 0);
		real.beta = blas_constant(call, 0, 0);
	}
	if (complex)
		make_real(call, &real);
	if (suits_tensor_cores(call, &real)) {
		multiply_on_tensor_cores(call, real);
	} else {
		real.a = made_plain(call, real.m, real.k, real.a);
		real.b = made_plain(call, real.k, real.n, real.b);
		multiply_plain(call, real);
	}
	if (!direct)
		heddle_blas_mix(call, job);
	heddle_blas_release(call, held);
}
