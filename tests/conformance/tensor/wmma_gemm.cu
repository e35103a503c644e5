// flags: -arch=sm_80
// variants: default thread warp-lanes
// Tensor-core fragments: half and int8 products with both layouts, a scaled accumulator, and tiles staged in shared memory.
#include <cstdio>
#include <cuda_fp16.h>
#include <mma.h>
using namespace nvcuda;
const int N = 64;

template <class In, class Out> __global__ void product(const In *a, const In *b, Out *c) {
    __shared__ __align__(32) In tile[4][16 * 16];
    int warp = threadIdx.x / 32, row = blockIdx.x * 16, col = warp * 16;
    wmma::fragment<wmma::matrix_a, 16, 16, 16, In, wmma::row_major> fa;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, In, wmma::col_major> fb;
    wmma::fragment<wmma::accumulator, 16, 16, 16, Out> sum, old;
    wmma::fill_fragment(sum, Out(0));
    for (int k = 0; k < N; k += 16) {
        for (int i = threadIdx.x % 32; i < 256; i += 32) tile[warp][i] = a[(row + i / 16) * N + k + i % 16];
        __syncwarp();
        wmma::load_matrix_sync(fa, tile[warp], 16);
        wmma::load_matrix_sync(fb, b + col * N + k, N);
        wmma::mma_sync(sum, fa, fb, sum);
        __syncwarp();
    }
    wmma::load_matrix_sync(old, c + row * N + col, N, wmma::mem_row_major);
    for (int i = 0; i < sum.num_elements; i++) sum.x[i] = 2 * sum.x[i] + old.x[i];
    wmma::store_matrix_sync(c + row * N + col, sum, N, wmma::mem_row_major);
}

template <class In, class Out> void attempt(const char *name) {
    In *a, *b; Out *c;
    cudaMallocManaged(&a, N * N * sizeof(In)); cudaMallocManaged(&b, N * N * sizeof(In)); cudaMallocManaged(&c, N * N * sizeof(Out));
    for (int i = 0; i < N * N; i++) a[i] = In(float(i * 7 % 9 - 4)), b[i] = In(float(i * 5 % 7 - 3)), c[i] = Out(i % 3);
    product<<<N / 16, 128>>>(a, b, c);
    cudaDeviceSynchronize();
    long digest = 0;
    for (int i = 0; i < N * N; i++) digest += long(c[i]) * (i % 13 + 1);
    printf("%s: %ld %ld %ld\n", name, long(c[1]), long(c[N * N - 2]), digest);
}

int main() {
    attempt<half, float>("half");
    attempt<signed char, int>("int8");
}
