// flags: -DT=1 -Dreal=double -DF=2
// The C++ library and the device overloads together: one function gives the
// same answers on both sides.  The macros above must not disturb our headers.
#undef real
#include <algorithm>
#include <complex>
#include <iostream>
#include <new>
#include <vector>

#define size 3
#include <cooperative_groups.h>
#include <cuda_fp16.h>
static_assert(T + F == size, "the program's macros are restored");
#undef size
#undef T

#include <cuComplex.h>
#include <math_constants.h>
#include <nvtx3/nvtx3.hpp>

#include "harness.h"

using namespace std;

const int count_of_results = 12;

template <class T>
__host__ __device__ void
mixed(T x, int n, double *out)
{
	static_assert(is_same<decltype(std::sqrt(x)), T>::value, "");
	static_assert(is_same<decltype(pow(x, n)), double>::value, "");
	static_assert(is_same<decltype(::max(n, 1u)), unsigned>::value, "");
	complex<T> z(x, n);
	cuFloatComplex w = make_cuComplex(x, n);
	alignas(int) char room[sizeof(int)];

	*out++ = sqrt(x) + std::sqrt(n) + sqrtf(n);
	*out++ = std::pow(x, 2) + ldexp(n, 2) + fma(x, n, 2);
	*out++ = std::abs(-x) + abs(-n) + fabs(n) + std::floor(x);
	*out++ = min(x, (T)n) + std::max(n, 7) + fmax(x, n) + ::max(x, 1.0);
	*out++ = isnan(x) + std::isinf(x / (n - n)) + isfinite(x) + signbit(-x);
	*out++ = rsqrt(x) + rsqrt(n) + rsqrtf(x);
	*out++ = (z * z).imag() + norm(z);
	*out++ = (z / complex<T>(n, 1)).real();
	*out++ = cuCrealf(cuCdivf(cuCmulf(w, w), w)) - x + 1;
	*out++ = *new (room) int(n);
	*out++ = sinpif(x) + CUDART_PI_F;
	*out++ = (float)(half(x) * half(n));
}

__global__ void
on_device(float x, int n, double *out)
{
	mixed(x, n, out);
}

int
main()
{
	nvtx3::scoped_range range("main");
	Buffer<double> got(count_of_results);
	double expected[count_of_results];

	mixed(2.25f, 3, expected);
	on_device<<<1, 1>>>(2.25f, 3, got.device);
	got.receive();
	for (int i = 0; i < count_of_results; i++)
		EXPECT(fabs(got[i] / expected[i] - 1) < 1e-6,
		    "result %d is %g, not %g", i, got[i], expected[i]);
	EXPECT(fabs(expected[8] - 1) < 1e-6, "cuComplex");
	return failures != 0;
}
