// flags: -lcublas -Xlinker --wrap=heddleDeviceDescribe
// cuBLAS's kernels for tensor cores, on a device that is said to have them.
#include <heddle.h>

#include "grid.hpp"

static cublasHandle_t handle;

extern "C" decltype(heddleDeviceDescribe) __real_heddleDeviceDescribe;

extern "C" cudaError_t
__wrap_heddleDeviceDescribe(heddleDeviceDescription *description, int device)
{
	cudaError_t error = __real_heddleDeviceDescribe(description, device);

	description->tensorCores = 1;
	return error;
}

template <class In, class Out>
static void
products(int m, int n, int k)
{
	Scalar<float> alpha(2, 0), beta(-1, 0), zero(0, 0);

	for (cublasOperation_t op_a : {CUBLAS_OP_N, CUBLAS_OP_T})
		for (cublasOperation_t op_b : {CUBLAS_OP_N, CUBLAS_OP_T}) {
			Grid<In> a(m, k, op_a), b(k, 2 * n, op_b);
			Grid<Out> c(m, 2 * n);
			size_t half = b.place(0, n);
			Pointers<void> as{a, a}, bs{b, b.device + half},
			    cs{c, c.device + n * c.ld};

			OK(cublasGemmStridedBatchedEx(handle, op_a, op_b, m, n, k,
			    alpha, a, a.type, a.ld, 0, b, b.type, b.ld, half, beta,
			    c, c.type, c.ld, n * c.ld, 2, CUBLAS_COMPUTE_32F,
			    CUBLAS_GEMM_DEFAULT));
			EXPECT(c.becomes(sum(alpha, a * b, beta, c)));
			OK(cublasGemmBatchedEx(handle, op_a, op_b, m, n, k, beta, as,
			    a.type, a.ld, bs, b.type, b.ld, zero, cs, c.type, c.ld,
			    2, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
			EXPECT(c.becomes(sum(beta, a * b, zero, c)));
		}
}

int
main()
{
	OK(cublasCreate(&handle));
	products<__half, float>(136, 144, 72);
	products<__half, float>(37, 70, 45);
	products<__nv_bfloat16, __nv_bfloat16>(20, 3, 8);
	OK(cublasDestroy(handle));
	return finish();
}
