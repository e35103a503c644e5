// flags: -lcublas
// cuBLAS's vector routines, in both precisions, against loops on the host.
#include <cmath>
#include <cublas_v2.h>
#include <limits>

#include "blas_names.hpp"
#include "expect.hpp"

static cublasHandle_t handle;

// Where element i of n lies: a negative step starts from the far end.
static int
at(int i, int n, int step)
{
	return (step < 0 ? i - n + 1 : i) * step;
}

template <class T>
static void
two_vectors(int n, int incx, int incy)
{
	Twin<T> x(3 * n + 1), y(3 * n + 1);
	T alpha = 3, got = -1, sum = 0;

	for (int i = 0; i < n; i++)
		sum += x.host[at(i, n, incx)] * y.host[at(i, n, incy)];
	OK(BLAS(dot)(handle, n, x.device, incx, y.device, incy, &got));
	EXPECT(got == sum);

	OK(BLAS(axpy)(handle, n, &alpha, x.device, incx, y.device, incy));
	OK(BLAS(swap)(handle, n, x.device, incx, y.device, incy));
	for (int i = 0; i < n; i++) {
		T &a = x.host[at(i, n, incx)], &b = y.host[at(i, n, incy)];

		b += alpha * a;
		std::swap(a, b);
	}
	EXPECT(x.agrees() && y.agrees());

	OK(BLAS(copy)(handle, n, x.device, incx, y.device, incy));
	OK(BLAS(scal)(handle, n, &alpha, x.device, incx));
	for (int i = 0; i < n; i++) {
		y.host[at(i, n, incy)] = x.host[at(i, n, incx)];
		x.host[at(i, n, incx)] *= incx > 0 ? alpha : 1;
	}
	EXPECT(x.agrees() && y.agrees());
}

template <class T>
static void
one_vector(int n, int step)
{
	Twin<T> x(n * step);
	T got, sum = 0;
	int place;

	// Each extreme comes twice, and the first counts.
	for (T &value : x.host)
		value = value == 0 ? 2 : value;
	x.host[(n - 1) * step] = 9;
	x.host[n / 2 * step] = -9;
	x.host[(n - 2) * step] = x.host[n / 3 * step] = 0;
	x.upload();
	for (int i = 0; i < n; i++)
		sum += std::abs(x.host[i * step]);
	OK(BLAS(asum)(handle, n, x.device, step, &got));
	EXPECT(got == sum);
	OK(pick<T>(cublasIsamax, cublasIdamax)(handle, n, x.device, step,
	    &place));
	EXPECT(place == n / 2 + 1);
	OK(pick<T>(cublasIsamin, cublasIdamin)(handle, n, x.device, step,
	    &place));
	EXPECT(place == n / 3 + 1);
	OK(pick<T>(cublasIsamax, cublasIdamax)(handle, n, x.device, -1,
	    &place));
	EXPECT(place == 0);
}

// Norms at every scale, including those whose squares are out of range.
template <class T>
static void
norms()
{
	typedef std::numeric_limits<T> limits;
	const int n = 5003;
	Twin<T> x(n);

	for (int exponent = limits::min_exponent;
	    exponent < limits::max_exponent - 16; exponent += 7) {
		double squares = 0;
		T got;

		for (int i = 0; i < n; i++) {
			double value = (i % 2 ? 1 : -3) << i % 8;

			x.host[i] = std::ldexp(value, exponent);
			squares += value * value;
		}
		x.upload();
		OK(BLAS(nrm2)(handle, n, x.device, 1, &got));
		EXPECT(std::abs(std::ldexp(got, -exponent) / sqrt(squares) -
			   1) < 16 * limits::epsilon());
	}
}

template <class T>
static void
all()
{
	for (int n : {0, 1, 33, 1025, 70001}) {
		two_vectors<T>(n, 1, 1);
		two_vectors<T>(n, 2, -3);
		two_vectors<T>(n, -1, 1);
	}
	one_vector<T>(10, 1);
	one_vector<T>(70001, 1);
	one_vector<T>(9001, 3);
	norms<T>();
}

// Scalars that stay on the device, in a graph that runs twice.
static void
in_a_graph()
{
	const int n = 20001;
	Twin<float> x(n), y(n), dot(1);
	cudaStream_t stream;
	cudaGraph_t graph;
	cudaGraphExec_t executable;

	for (int i = 0; i < n; i++)
		x.host[i] = i % 5000 == 0;
	x.upload();
	cudaStreamCreate(&stream);
	OK(cublasSetStream(handle, stream));
	OK(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
	cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
	OK(cublasSdot(handle, n, x.device, 1, y.device, 1, dot.device));
	OK(cublasSaxpy(handle, n, dot.device, x.device, 1, y.device, 1));
	cudaStreamEndCapture(stream, &graph);
	cudaGraphInstantiateWithFlags(&executable, graph, 0);
	for (int run = 0; run < 2; run++) {
		cudaGraphLaunch(executable, stream);
		dot.host[0] = 0;
		for (int i = 0; i < n; i += 5000)
			dot.host[0] += y.host[i];
		for (int i = 0; i < n; i += 5000)
			y.host[i] += dot.host[0];
	}
	EXPECT(dot.agrees() && y.agrees());
	cudaGraphExecDestroy(executable);
	cudaGraphDestroy(graph);
	cudaStreamDestroy(stream);
}

static void
transfers()
{
	Twin<float> v(12);
	float from[] = {1, 2, 3, 4, 5, 6}, back[4] = {};

	OK(cublasSetVector(3, sizeof(float), from, 2, v.device, 5));
	v.host[0] = 1, v.host[5] = 3, v.host[10] = 5;
	EXPECT(v.agrees());
	OK(cublasGetMatrixAsync(2, 2, sizeof(float), v.device, 10, back, 2, 0));
	cudaDeviceSynchronize();
	EXPECT(back[0] == 1 && back[2] == 5 && back[3] == v.host[11]);
	EXPECT(cublasSetVector(3, sizeof(float), from, 0, v.device, 1) ==
	    CUBLAS_STATUS_INVALID_VALUE);
	EXPECT(cublasSscal(nullptr, 1, from, v.device, 1) ==
	    CUBLAS_STATUS_NOT_INITIALIZED);
}

int
main()
{
	OK(cublasCreate(&handle));
	all<float>();
	all<double>();
	transfers();
	in_a_graph();
	OK(cublasDestroy(handle));
	return finish();
}
