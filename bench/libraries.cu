// Time cuFFT and cuBLAS, and check their results.  Built once by heddlecc
// and once by nvcc, it compares Heddle's libraries with NVIDIA's.
//
// Usage: libraries [LOG2_POINTS]   the points of all a batch's transforms
// Each line of output is a case and its best time in milliseconds.
#include <chrono>
#include <complex>
#include <cstdio>
#include <cstdlib>
#include <cublas_v2.h>
#include <cufftXt.h>
#include <string>
#include <vector>

#define NEED(condition) \
	((condition) ? (void)0 \
		     : (fprintf(stderr, "failed: %s\n", #condition), exit(1)))

// Short calls are repeated, so that the wait does not count.
template <class Call>
static void
report(const std::string &name, Call call)
{
	double best = 1e30;

	for (int round = 0, repeats = 1; round < 5; round++) {
		auto start = std::chrono::steady_clock::now();

		for (int i = 0; i < repeats; i++)
			NEED(call() == 0);
		NEED(cudaDeviceSynchronize() == cudaSuccess);

		std::chrono::duration<double, std::milli> time =
		    std::chrono::steady_clock::now() - start;
		best = std::min(best, time.count() / repeats);
		repeats = best < 1 ? 10 : 1;
	}
	printf("%s\t%.4f\n", name.c_str(), best);
}

template <class T> struct Array {
	std::vector<T> host;
	T *device;

	explicit Array(size_t n) : host(n)
	{
		unsigned random = n;

		for (T &x : host)
			x = int((random = random * 1664525 + 1013904223) >>
				29) -
			    4;
		NEED(cudaMalloc(&device, n * sizeof(T)) == cudaSuccess);
		cudaMemcpy(device, host.data(), n * sizeof(T),
		    cudaMemcpyDefault);
	}

	~Array()
	{
		cudaFree(device);
	}

	T result(size_t i) const
	{
		T x;

		cudaMemcpy(&x, device + i, sizeof x, cudaMemcpyDefault);
		return x;
	}
};

// The check is one frequency of the last member: 1 along each axis.
template <class T>
static void
fft(const char *kind, cufftType type, std::vector<int> n, Array<T> &in,
    Array<T> &out)
{
	size_t points = 1, bin = 0, bins = 1;
	int parts = type == CUFFT_R2C ? 1 : 2;
	std::string name = kind;
	cufftHandle plan;

	for (size_t i = 0; i < n.size(); i++) {
		int length =
		    parts == 1 && i == n.size() - 1 ? n[i] / 2 + 1 : n[i];

		name += (i ? "x" : " ") + std::to_string(n[i]);
		points *= n[i];
		bin = bin * length + 1;
		bins *= length;
	}

	size_t batch = in.host.size() / 2 / points;
	if (batch == 0)
		return;
	NEED(!cufftPlanMany(&plan, n.size(), n.data(), 0, 1, 0, 0, 1, 0, type,
	    batch));
	report(name, [&] {
		return cufftXtExec(plan, in.device, out.device, CUFFT_FORWARD);
	});
	cufftDestroy(plan);

	std::vector<std::complex<double>> line(points);
	const T *x = &in.host[(batch - 1) * points * parts];
	for (size_t i = 0; i < points; i++)
		line[i] = {x[i * parts], parts == 2 ? x[2 * i + 1] : 0.0};
	for (int length : n) {
		std::complex<double> turn = std::polar(1.0, -2 * M_PI / length);

		points /= length;
		for (size_t i = (length - 1) * points; i-- > 0;)
			line[i] += line[i + points] * turn;
	}
	bin = 2 * ((batch - 1) * bins + bin);
	NEED(abs(line[0] -
		 std::complex<double>(out.result(bin), out.result(bin + 1))) <
	    1e-4 * sqrt(line.size()));
}

// The inputs are small integers, so the sums are exact.
template <class T>
static void
check_product(int n, cublasOperation_t op, const Array<T> &a, const Array<T> &b,
    const Array<float> &c)
{
	for (int i = n * n - 1; i >= 0; i -= n * n / 37) {
		float sum = 0;

		for (int k = 0; k < n; k++)
			sum += (float)a.host[op ? i % n * n + k : i % n + k * n] *
			    (float)b.host[i / n * n + k];
		NEED(c.result(i) == sum);
	}
}

static void
sgemm(cublasHandle_t handle, int n, cublasOperation_t op)
{
	Array<float> a(n * n), b(n * n + 1), c(n * n);
	float one = 1, zero = 0;

	report((op ? "sgemm TN " : "sgemm NN ") + std::to_string(n), [&] {
		return cublasSgemm(handle, op, CUBLAS_OP_N, n, n, n, &one,
		    a.device, n, b.device, n, &zero, c.device, n);
	});
	check_product(n, op, a, b, c);
}

static void
hgemm(cublasHandle_t handle, int n, cublasOperation_t op)
{
	Array<__half> a(n * n), b(n * n + 1);
	Array<float> c(n * n);
	float one = 1, zero = 0;

	report((op ? "halves TN " : "halves NN ") + std::to_string(n), [&] {
		return cublasGemmEx(handle, op, CUBLAS_OP_N, n, n, n, &one,
		    a.device, CUDA_R_16F, n, b.device, CUDA_R_16F, n, &zero,
		    c.device, CUDA_R_32F, n, CUBLAS_COMPUTE_32F,
		    CUBLAS_GEMM_DEFAULT);
	});
	check_product(n, op, a, b, c);
}

int
main(int argc, char **argv)
{
	int bits = argc > 1 ? atoi(argv[1]) : 24;
	cublasHandle_t handle;

	NEED(bits >= 8 && bits <= 28);

	Array<float> in(2 << bits), out(2 << bits);
	Array<double> wide_in(1 << bits), wide_out(1 << bits);
	for (int n = 16; n <= 1 << 24; n *= n < 16384 ? 2 : 4)
		fft("C2C", CUFFT_C2C, {n}, in, out);
	for (int n : {256, 1024, 4096})
		fft("C2C", CUFFT_C2C, {n, n}, in, out);
	for (int n : {64, 256})
		fft("C2C", CUFFT_C2C, {n, n, n}, in, out);
	for (int n : {256, 4096, 1 << 20}) {
		fft("R2C", CUFFT_R2C, {n}, in, out);
		fft("Z2Z", CUFFT_Z2Z, {n}, wide_in, wide_out);
	}
	fft("R2C", CUFFT_R2C, {1024, 1024}, in, out);
	for (int n : {1000, 1009, 100000})
		fft("odd", CUFFT_C2C, {n}, in, out);

	NEED(!cublasCreate(&handle));
	for (int n = 1024; n * n <= 1 << bits; n *= 2)
		for (cublasOperation_t op : {CUBLAS_OP_N, CUBLAS_OP_T}) {
			sgemm(handle, n, op);
			hgemm(handle, n, op);
		}
}
