// Device code may call math functions by their __builtin_ names, as libcu++ does.
#include <cstdio>

namespace own {
__device__ float
cbrtf(float x)
{
	return ::__builtin_cbrtf(x);
}
} // namespace own

__global__ void
compare(int *wrong, float x)
{
	int exponent;

	*wrong = (fabsf(__builtin_hypotf(x, 4) - 5) > 1e-5f) + (own::cbrtf(x) != cbrtf(x)) +
	    (__builtin_sinf(x) != sinf(x)) + (__builtin_erf(x) != erf((double)x)) +
	    (__builtin_frexp(x, &exponent) != 0.75) + (exponent != 2) +
	    (__builtin_lroundf(x + 0.5f) != 4) + (__builtin_tgammaf(x) != tgammaf(x));
}

int
main()
{
	int *wrong;

	cudaMallocManaged(&wrong, sizeof *wrong);
	compare<<<1, 1>>>(wrong, 3);
	return cudaDeviceSynchronize() || *wrong;
}
