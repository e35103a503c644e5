// flags: -lcublas -lcublasLt
// cuBLAS's Ex and half routines, a triangular system, and cuBLASLt's handle.
#include <cstdio>
#include <cublas_v2.h>
#include <cuda_fp16.h>
#include <cublasLt.h>

// A float dot product through cublasDotEx.
static void cublas_dot_ex()
{
	float v[6] = {1, 2, 3, 4, 5, 6}, *d, dot = 0;
	cudaMalloc(&d, sizeof v);
	cudaMemcpy(d, v, sizeof v, cudaMemcpyHostToDevice);
	cublasHandle_t handle;
	cublasCreate(&handle);
	cublasDotEx(handle, 3, d, CUDA_R_32F, 1, d + 3, CUDA_R_32F, 1, &dot, CUDA_R_32F, CUDA_R_32F);
	printf("%.0f\n", dot);
}

// cublasGemmStridedBatchedEx and cublasSgemmEx on float matrices.
static void cublas_gemm_strided_batched_ex()
{
    float *m, one = 1, zero = 0;
    cudaMallocManaged(&m, 20 * sizeof *m);
    for (int i = 0; i < 20; i++)
        m[i] = i;
    cublasHandle_t h;
    cublasCreate(&h);
    cublasGemmStridedBatchedEx(h, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 2, &one, m, CUDA_R_32F, 2, 4, m, CUDA_R_32F, 2, 4, &zero,
                               m + 8, CUDA_R_32F, 2, 4, 2, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
    cublasSgemmEx(h, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 2, &one, m, CUDA_R_32F, 2, m + 4, CUDA_R_32F, 2, &zero, m + 16, CUDA_R_32F, 2);
    cudaDeviceSynchronize();
    for (int i = 8; i < 20; i++)
        printf("%g%c", m[i], i < 19 ? ' ' : '\n');
    cublasDestroy(h);
    cudaFree(m);
}

// A 2 by 2 half-precision matrix product with cublasHgemm.
static void cublas_hgemm()
{
	__half m[12], *d, one = __float2half(1), zero = __float2half(0);
	for (int i = 0; i < 12; i++)
		m[i] = __float2half(i + 1);
	cudaMalloc(&d, sizeof m);
	cudaMemcpy(d, m, sizeof m, cudaMemcpyHostToDevice);
	cublasHandle_t handle;
	cublasCreate(&handle);
	cublasHgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 2, &one, d, 2, d + 4, 2, &zero, d + 8, 2);
	cudaMemcpy(m, d, sizeof m, cudaMemcpyDeviceToHost);
	for (int i = 8; i < 12; i++)
		printf("%.0f\n", __half2float(m[i]));
}

// CublasStrsm solves a triangular system.
static void cublas_triangular_solve() { float *a, one = 1; cudaMallocManaged(&a, 24); float h[6] = {2, 1, 0, 1, 4, 5}; for (int i = 0; i < 6; i++) a[i] = h[i]; cublasHandle_t c; cublasCreate(&c); cublasStrsm(c, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, 2, 1, &one, a, 2, a + 4, 2); cudaDeviceSynchronize(); printf("%.0f %.0f\n", a[4], a[5]); }

// A shared set-up header creates and destroys a cuBLASLt handle in a program that never multiplies with it.
static void cublaslt_handle_only()
{
	cublasLtHandle_t handle;
	int made = cublasLtCreate(&handle);
	printf("%d %d\n", made, (int)cublasLtDestroy(handle));
}

int main()
{
	cublas_dot_ex();
	cublas_gemm_strided_batched_ex();
	cublas_hgemm();
	cublas_triangular_solve();
	cublaslt_handle_only();
}
