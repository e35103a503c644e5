/*
 * c = alpha a b + beta c on tensor cores, for 16-bit a and b and a float c.
 * Rows of a and columns of b are contiguous, and can be read 16 bytes at a time.
 */
#include <cuda_pipeline.h>
#include <mma.h>

namespace wmma = nvcuda::wmma;

constexpr int TENSOR_DEPTH = 32;
/* The padding puts the rows of a fragment in different banks. */
constexpr int TENSOR_PITCH = TENSOR_DEPTH + BLAS_TENSOR_RUN;

/* Start copying a slice from column k on.  Rows past the last repeat it. */
template <class T>
DEVICE void
fetch_slice(T (*slice)[TENSOR_PITCH], const T *corner, long long step, int rows,
    int k, int depth)
{
	constexpr int RUNS = TENSOR_DEPTH / BLAS_TENSOR_RUN;

#pragma unroll
	for (int i = 0; i < BLAS_LARGE_TILE * RUNS; i += BLAS_BLOCK) {
		int row = (i + threadIdx.x) / RUNS;
		int column = threadIdx.x % RUNS * BLAS_TENSOR_RUN;

		if (column < depth - k)
			__pipeline_memcpy_async(&slice[row][column],
			    corner + min(row, rows - 1) * step + k + column, 16);
		else
			*(uint4 *)&slice[row][column] = {};
	}
}

/* Eight warps each make 32 rows and 64 columns, while the next slices arrive. */
template <class T>
DEVICE void
gemm_tensor(const blas_job &job, int member)
{
	constexpr int SIDE = BLAS_LARGE_TILE;
	__shared__ __align__(32) T slices[2][2][SIDE][TENSOR_PITCH];
	View<T> a(job.a, member), b(job.b, member);
	View<float> c(job.c, member);
	Corner corner(job, SIDE, SIDE);
	int rows = job.m - corner.row, columns = job.n - corner.column;
	int warp = threadIdx.x / 32, row = warp / 2 * 32, column = warp % 2 * 64;
	float alpha = value_of<float>(job.alpha), beta = value_of<float>(job.beta);
	int depth = alpha != 0 ? job.k : 0;
	wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums[2][4];
	auto fetch = [&](int half, int k) {
		fetch_slice(slices[half][0], &a(corner.row, 0), a.down, rows, k,
		    depth);
		fetch_slice(slices[half][1], &b(0, corner.column), b.across,
		    columns, k, depth);
		__pipeline_commit();
	};

#pragma unroll
	for (int i = 0; i < 8; i++)
		wmma::fill_fragment(sums[i / 4][i % 4], 0);
	fetch(0, 0);
	for (int k = 0, half = 0; k < depth; k += TENSOR_DEPTH, half ^= 1) {
		__pipeline_wait_prior(0);
		__syncthreads();
		fetch(half ^ 1, k + TENSOR_DEPTH);
#pragma unroll
		for (int d = 0; d < TENSOR_DEPTH; d += 16) {
			wmma::fragment<wmma::matrix_a, 16, 16, 16, T, wmma::row_major>
			    left[2];
			wmma::fragment<wmma::matrix_b, 16, 16, 16, T, wmma::col_major>
			    right;

#pragma unroll
			for (int i = 0; i < 2; i++)
				wmma::load_matrix_sync(left[i],
				    &slices[half][0][row + 16 * i][d], TENSOR_PITCH);
#pragma unroll
			for (int j = 0; j < 4; j++) {
				wmma::load_matrix_sync(right,
				    &slices[half][1][column + 16 * j][d],
				    TENSOR_PITCH);
				wmma::mma_sync(sums[0][j], left[0], right, sums[0][j]);
				wmma::mma_sync(sums[1][j], left[1], right, sums[1][j]);
			}
		}
	}
	__syncthreads();

	/* Through shared memory, 16 columns at a time, so that a lane has a row. */
	float(*staged)[32] = (float(*)[32])slices + 16 * warp;
	int lane = threadIdx.x % 32;

#pragma unroll
	for (int j = 0; j < 4; j++, column += 16) {
		wmma::store_matrix_sync(staged[0], sums[0][j], 32, wmma::mem_col_major);
		wmma::store_matrix_sync(staged[0] + 16, sums[1][j], 32,
		    wmma::mem_col_major);
		__syncwarp();
		for (int y = 0; y < min(16, columns - column) && row + lane < rows; y++)
			blend(c(corner.row + row + lane, corner.column + column + y),
			    alpha * staged[y][lane], beta);
		__syncwarp();
	}
	__syncthreads();
}

KERNEL_IN(__half, __launch_bounds__(BLAS_BLOCK, 2) cublas_sgemm_halves,
    each_member<gemm_tensor<T>>)
KERNEL_IN(__nv_bfloat16, __launch_bounds__(BLAS_BLOCK, 2) cublas_sgemm_brains,
    each_member<gemm_tensor<T>>)
