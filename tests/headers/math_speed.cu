// Time Heddle's math functions beside the driver's, and check that they agree.
#include "harness.h"

// The headers have no use for the driver's pow, so they do not declare it.
namespace __heddle::driver {
__HEDDLE_PURE float pow(float, float) __asm__("__heddle_cl_pow_f32");
__HEDDLE_PURE double pow(double, double) __asm__("__heddle_cl_pow_f64");
}

const int threads = 1 << 18, terms = 16;

template <class T, class Function>
__global__ void
sum(const T *in, T *out, Function function)
{
	int i = blockIdx.x * blockDim.x + threadIdx.x;
	T x = in[i], total = 0;

	for (int j = 0; j < terms; j++)
		total += function(x += (T)0.01f);
	out[i] = total;
}

// Nanoseconds of CPU time for one result; the first launch builds the kernel.
template <class T, class Function>
static double
measure(Buffer<T> &in, Buffer<T> &out, Function function)
{
	double best = INFINITY;

	for (int run = 0; run < 6; run++) {
		clock_t start = clock();

		sum<<<threads / 256, 256>>>(in.device, out.device, function);
		MUST(cudaDeviceSynchronize());
		best = min(best, (double)(clock() - start));
	}
	out.receive();
	return best * 1e9 / CLOCKS_PER_SEC / threads / terms;
}

template <class T, class Ours, class Theirs>
static void
compare(const char *name, Ours ours, Theirs theirs)
{
	Buffer<T> in(threads), a(threads), b(threads);

	for (int i = 0; i < threads; i++)
		in[i] = 0.1 + i % 1000 * 0.001;
	in.send();

	double mine = measure(in, a, ours), driver = measure(in, b, theirs);
	for (int i = 0; i < threads; i++)
		EXPECT(fabs(a[i] - b[i]) < 1e-4, "%s differs at %d", name, i);
	printf("%-10s %.2f ns, %.1f times the driver's speed\n", name, mine,
	    driver / mine);
}

#define COMPARE(T, name, ...) \
	compare<T>(#T " " #name, \
	    [] __device__(T x) { return name(__VA_ARGS__); }, \
	    [] __device__(T x) { return __heddle::driver::name(__VA_ARGS__); })

int
main()
{
	cudaDeviceProp device;

	MUST(cudaGetDeviceProperties(&device, 0));
	printf("%s\n", device.name);
	COMPARE(float, exp, x);
	COMPARE(float, log, x);
	COMPARE(float, sin, x);
	COMPARE(float, pow, x, x);
	COMPARE(float, tanh, x);
	COMPARE(float, erf, x);
	COMPARE(double, exp, x);
	COMPARE(double, log, x);
	COMPARE(double, sin, x);
	COMPARE(double, pow, x, x);
	return failures != 0;
}
