// flags: -lcublas
// variants: default thread
// cuBLAS's matrix routines against loops on the host.  Each form has gemm
// kernels of its own.
#include <cmath>
#include <cublas_v2.h>

#include "blas_names.hpp"
#include "expect.hpp"

#define INVALID(...) EXPECT((__VA_ARGS__) == CUBLAS_STATUS_INVALID_VALUE)

static cublasHandle_t handle;
static const cublasOperation_t N = CUBLAS_OP_N, OPS[] = {N, CUBLAS_OP_T};

// A batch of padded matrices that have this shape after the operation.
template <class T> struct Matrix : Twin<T> {
	cublasOperation_t op;
	int ld, stride;

	Matrix(int rows, int columns, cublasOperation_t op = N, int count = 1)
	    : Twin<T>((rows + 3) * (columns + 3) * count), op(op),
	      ld((op == N ? rows : columns) + 3),
	      stride((rows + 3) * (columns + 3))
	{
	}

	T &operator()(int i, int j, int member = 0)
	{
		return this->host[member * stride +
		    (op == N ? i + j * ld : j + i * ld)];
	}

	// For an operand that must not be read.
	void poison()
	{
		cudaMemset(this->device, 0xff, this->host.size() * sizeof(T));
	}
};

template <class T>
static void
multiply(int m, int n, int k, T alpha, Matrix<T> &a, Matrix<T> &b, T beta,
    Matrix<T> &c, int count = 1)
{
	for (int member = 0; member < count; member++)
		for (int j = 0; j < n; j++)
			for (int i = 0; i < m; i++) {
				T sum = 0, &out = c(i, j, member);

				for (int d = 0; d < k; d++)
					sum +=
					    a(i, d, member) * b(d, j, member);
				out = alpha * sum + (beta ? beta * out : 0);
			}
}

template <class T>
static void
gemm(int m, int n, int k, cublasOperation_t op_a, cublasOperation_t op_b,
    T alpha, T beta)
{
	Matrix<T> a(m, k, op_a), b(k, n, op_b), c(m, n);

	if (alpha == 0)
		a.poison();
	for (int j = 0; j < n && m > 0 && beta == 0; j++)
		c(j % m, j) = NAN;
	c.upload();
	OK(BLAS(gemm)(handle, op_a, op_b, m, n, k, &alpha, a.device, a.ld,
	    b.device, b.ld, &beta, c.device, c.ld));
	multiply(m, n, k, alpha, a, b, beta, c);
	EXPECT(c.agrees());
}

template <class T>
static void
batches(int m, int n, int k, int count)
{
	Matrix<T> a(m, k, CUBLAS_OP_T, count), b(k, n, N, count),
	    c(m, n, N, count);
	T alpha = 2, beta = 1, **pointers;

	OK(BLAS(gemmStridedBatched)(handle, a.op, N, m, n, k, &alpha, a.device,
	    a.ld, a.stride, b.device, b.ld, b.stride, &beta, c.device, c.ld,
	    c.stride, count));
	cudaMallocManaged(&pointers, 3 * count * sizeof *pointers);
	for (int i = 0; i < count; i++) {
		pointers[i] = a.device + i * a.stride;
		pointers[count + i] = b.device + i * b.stride;
		pointers[2 * count + i] = c.device + i * c.stride;
	}
	OK(BLAS(gemmBatched)(handle, a.op, N, m, n, k, &alpha, pointers, a.ld,
	    pointers + count, b.ld, &beta, pointers + 2 * count, c.ld, count));
	multiply(m, n, k, 2 * alpha, a, b, beta, c, count);
	EXPECT(c.agrees());
	cudaFree(pointers);
}

template <class T>
static void
gemv_and_ger(int m, int n, cublasOperation_t op, int step)
{
	Matrix<T> a(m, n, op);
	Twin<T> x(n * step), y(2 * m);
	T alpha = 2, beta = -1;

	OK(BLAS(gemv)(handle, op, op == N ? m : n, op == N ? n : m, &alpha,
	    a.device, a.ld, x.device, step, &beta, y.device, -2));
	for (int i = 0; i < m; i++) {
		T &out = y.host[2 * (m - 1 - i)];

		out *= beta;
		for (int j = 0; j < n; j++)
			out += alpha * a(i, j) * x.host[j * step];
	}
	EXPECT(y.agrees());
	if (op != N)
		return;
	OK(BLAS(ger)(handle, m, n, &alpha, y.device, 2, x.device, step,
	    a.device, a.ld));
	for (int i = 0; i < m; i++)
		for (int j = 0; j < n; j++)
			a(i, j) += alpha * y.host[2 * i] * x.host[j * step];
	EXPECT(a.agrees());
}

template <class T>
static void
geam(int m, int n, cublasOperation_t op_a, cublasOperation_t op_b)
{
	Matrix<T> a(m, n, op_a), b(m, n, op_b), c(m, n);
	T alpha = 2, beta = -3, zero = 0;

	OK(BLAS(geam)(handle, op_a, op_b, m, n, &alpha, a.device, a.ld, &beta,
	    b.device, b.ld, c.device, c.ld));
	// In place, with a second term that is not there.
	OK(BLAS(geam)(handle, N, op_b, m, n, &alpha, c.device, c.ld, &zero,
	    nullptr, b.ld, c.device, c.ld));
	for (int i = 0; i < m; i++)
		for (int j = 0; j < n; j++)
			c(i, j) = alpha * (alpha * a(i, j) + beta * b(i, j));
	EXPECT(c.agrees());
}

template <class T>
static void
all()
{
	for (cublasOperation_t op_a : OPS) {
		for (cublasOperation_t op_b : OPS) {
			gemm<T>(1, 1, 1, op_a, op_b, 1, 0);
			gemm<T>(70, 35, 19, op_a, op_b, 2, -1);
			gemm<T>(259, 263, 201, op_a, op_b, -1, 0);
		}
	}
	gemm<T>(40, 9, 0, N, N, 1, 2);
	gemm<T>(40, 9, 50, N, N, 0, 2);
	gemm<T>(0, 9, 5, N, N, 1, 2);
	batches<T>(33, 7, 18, 5);

	// The other routines have the same kernels in both forms.
	if (getenv("HEDDLE_FORM"))
		return;
	for (cublasOperation_t op : OPS) {
		gemv_and_ger<T>(77, 131, op, 1);
		gemv_and_ger<T>(3, 40, op, 2);
		for (cublasOperation_t op_b : OPS)
			geam<T>(67, 45, op, op_b);
	}
}

// A refused call changes nothing.
static void
bad_arguments()
{
	Twin<float> v(64);
	float one = 1, *p = v.device;

	INVALID(
	    cublasSgemm(handle, N, N, -1, 2, 2, &one, p, 2, p, 2, &one, p, 2));
	INVALID(
	    cublasSgemm(handle, N, N, 4, 2, 2, &one, p, 3, p, 2, &one, p, 4));
	INVALID(cublasSgemm(handle, N, OPS[1], 2, 4, 2, &one, p, 2, p, 3, &one,
	    p, 2));
	INVALID(
	    cublasSgemm(handle, N, N, 4, 2, 2, &one, p, 4, p, 2, &one, p, 3));
	INVALID(cublasSgemm(handle, N, N, 2, 2, 2, nullptr, p, 2, p, 2, &one, p,
	    2));
	INVALID(cublasSgemm(handle, cublasOperation_t(3), N, 2, 2, 2, &one, p,
	    2, p, 2, &one, p, 2));
	INVALID(cublasSgemv(handle, N, 2, 2, &one, p, 2, p, 0, &one, p, 1));
	INVALID(cublasSger(handle, 4, 2, &one, p, 1, p, 1, p, 3));
	INVALID(cublasSgeam(handle, OPS[1], N, 2, 2, &one, p, 2, &one, p + 8, 2,
	    p, 2));
	EXPECT(cublasGemmEx(handle, N, N, 2, 2, 2, &one, p, CUDA_R_16F, 2, p,
		   CUDA_R_32F, 2, &one, p, CUDA_R_32F, 2, CUBLAS_COMPUTE_32F,
		   CUBLAS_GEMM_DEFAULT) == CUBLAS_STATUS_NOT_SUPPORTED);
	EXPECT(v.agrees());
}

int
main()
{
	OK(cublasCreate(&handle));
	all<float>();
	all<double>();
	bad_arguments();
	OK(cublasDestroy(handle));
	return finish();
}
