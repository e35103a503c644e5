// Products of square matrices of halves, for tasks.cu: a plain tiled kernel, and
// three ways to use tensor cores.
#include <cuda_pipeline.h>
#include <mma.h>
#include <vector>

namespace wmma = nvcuda::wmma;
typedef wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> Left;
typedef wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> Right;
typedef wmma::fragment<wmma::accumulator, 16, 16, 16, float> Sums;

__global__ void product_plain(const half *a, const half *b, float *c, int n)
{
    __shared__ float left[32][32], right[32][32];
    int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 32 + y, column = blockIdx.x * 32 + x;
    float sum = 0;
    for (int k = 0; k < n; k += 32) {
        left[y][x] = __half2float(a[row * n + k + x]);
        right[y][x] = __half2float(b[(k + y) * n + column]);
        __syncthreads();
        for (int i = 0; i < 32; i++)
            sum += left[y][i] * right[i][x];
        __syncthreads();
    }
    c[row * n + column] = sum;
}

// A warp for each 16 by 16 of the result, straight from global memory.
__global__ void product_direct(const half *a, const half *b, float *c, int n)
{
    int row = (blockIdx.y * 4 + threadIdx.y) * 16, column = (blockIdx.x * 4 + threadIdx.x / 32) * 16;
    Left left;
    Right right;
    Sums sums;
    wmma::fill_fragment(sums, 0);
    for (int k = 0; k < n; k += 16) {
        wmma::load_matrix_sync(left, a + row * n + k, n);
        wmma::load_matrix_sync(right, b + k * n + column, n);
        wmma::mma_sync(sums, left, right, sums);
    }
    wmma::store_matrix_sync(c + row * n + column, sums, n, wmma::mem_row_major);
}

// Eight warps for each 128 by 128, through shared memory.  With two stages, the
// next one is copied while this one is used.
template <int STAGES> __global__ void product_staged(const half *a, const half *b, float *c, int n)
{
    __shared__ __align__(32) half lefts[STAGES][128][32 + 8], rights[STAGES][32][128 + 8];
    int warp = threadIdx.x / 32, row = warp / 2 * 32, column = warp % 2 * 64;
    auto copy = [](half *to, const half *from) {
        if (STAGES > 1)
            __pipeline_memcpy_async(to, from, 16);
        else
            *(uint4 *)to = *(const uint4 *)from;
    };
    auto fetch = [&](int stage, int k) {
        for (int trip = 0, i = threadIdx.x; trip < 2; trip++, i += 256) {
            copy(&lefts[stage][i / 4][i % 4 * 8], a + (blockIdx.y * 128 + i / 4) * n + k + i % 4 * 8);
            copy(&rights[stage][i / 16][i % 16 * 8], b + (k + i / 16) * n + blockIdx.x * 128 + i % 16 * 8);
        }
        if (STAGES > 1)
            __pipeline_commit();
    };
    Sums sums[2][4];
#pragma unroll
    for (int i = 0; i < 8; i++)
        wmma::fill_fragment(sums[i / 4][i % 4], 0);
    if (STAGES > 1)
        fetch(0, 0);
    for (int k = 0; k < n; k += 32) {
        int stage = k / 32 % STAGES;
        if (STAGES > 1)
            __pipeline_wait_prior(0);
        else
            fetch(0, k);
        __syncthreads();
        if (STAGES > 1 && k + 32 < n)
            fetch(stage ^ 1, k + 32);
#pragma unroll
        for (int step = 0; step < 32; step += 16) {
            Left left[2];
            Right right;
            wmma::load_matrix_sync(left[0], &lefts[stage][row][step], 32 + 8);
            wmma::load_matrix_sync(left[1], &lefts[stage][row + 16][step], 32 + 8);
#pragma unroll
            for (int j = 0; j < 4; j++) {
                wmma::load_matrix_sync(right, &rights[stage][step][column + 16 * j], 128 + 8);
                wmma::mma_sync(sums[0][j], left[0], right, sums[0][j]);
                wmma::mma_sync(sums[1][j], left[1], right, sums[1][j]);
            }
        }
        if (STAGES == 1)
            __syncthreads();
    }
    c += (blockIdx.y * 128 + row) * n + blockIdx.x * 128 + column;
#pragma unroll
    for (int i = 0; i < 8; i++)
        wmma::store_matrix_sync(c + i / 4 * 16 * n + i % 4 * 16, sums[i / 4][i % 4], n, wmma::mem_row_major);
}

// The entries are small integers, so every order of the sums gives the same.
static void products(int n)
{
    auto entry = [](int i) { return (i * 7u + i / 61) % 5; };
    std::vector<half> inputs(2 * n * n);
    std::vector<float> result(n * n);
    half *a;
    float *c;
    for (int i = 0; i < 2 * n * n; i++)
        inputs[i] = __float2half(entry(i));
    cudaMalloc(&a, inputs.size() * sizeof *a);
    cudaMalloc(&c, result.size() * sizeof *c);
    cudaMemcpy(a, inputs.data(), inputs.size() * sizeof *a, cudaMemcpyHostToDevice);

    auto attempt = [&](const char *name, auto kernel, int side, dim3 block) {
        measure(name, [&] { cudaMemset(c, 0, result.size() * sizeof *c); },
                [&] { kernel<<<dim3(n / side, n / side), block>>>(a, a + n * n, c, n); });
        cudaMemcpy(result.data(), c, result.size() * sizeof *c, cudaMemcpyDeviceToHost);
        for (int i = 0; i < n * n; i += n * n / 997) {
            unsigned sum = 0;
            for (int k = 0; k < n; k++)
                sum += entry(i / n * n + k) * entry(n * n + k * n + i % n);
            require(result[i] == sum, name);
        }
    };
    attempt("product of halves, tiled", product_plain, 32, dim3(32, 32));
    attempt("wmma from global memory", product_direct, 64, dim3(128, 4));
    attempt("wmma from shared memory", product_staged<1>, 128, 256);
    attempt("wmma with cp.async", product_staged<2>, 128, 256);
    cudaFree(a);
    cudaFree(c);
}
