// flags: --use_fast_math -arch=sm_35 -DHEDDLE_NO_TEXTURE_REFERENCES
// A program's own helpers live beside the built-in functions of the same names,
// and constant arguments give the same answers as any others.
#include <algorithm>

#include "harness.h"

template <class T>
__host__ __device__ T
max(T a, T b)
{
	return a > b ? a : b;
}

inline int
min(int a, int b)
{
	return a < b ? a : b;
}

template <class T>
__device__ T
__ldg(const T *address)
{
	return *address + 1;
}

__device__ double
__shfl_down(double value, unsigned delta, int width = 32)
{
	return __hiloint2double(__shfl_down(__double2hiint(value), delta, width),
	    __shfl_down(__double2loint(value), delta, width));
}

__host__ __device__ float2
fabs(float2 v)
{
	return make_float2(fabs(v.x), fabs(v.y));
}

__device__ float
norm(float2 v)
{
	return hypotf(v.x, v.y);
}

class texture {};

__global__ void
compute(const float *in, double *out)
{
	float x = in[0], sine, cosine;
	double next = __shfl_down((double)threadIdx.x, 1);

	if (threadIdx.x != 0)
		return;
	sincosf(x, &sine, &cosine);
	*out++ = max(x, 1.0f) + max((short)x, (short)4) + min((int)x, 2);
	*out++ = __ldg(in) + next;
	*out++ = norm(fabs(make_float2(-x, 4)));
	*out++ = sine * sine + cosine * cosine + powf(-x, 2) + logf(expf(x));
	*out++ = __float2int_rz(1e30f);
	*out++ = __float2uint_rn(-1.5f) + __float2int_rn(NAN) + 1;
	*out++ = __ldcg((const float2 *)in).y + __ldcv(in);
}

int
main()
{
	const double expected[] = {9, 5, 5, 13, INT_MAX, 1, 10};
	Buffer<float> in(2);
	Buffer<double> out(7);
	[[maybe_unused]] texture mine;

	in.assign({3, 7});
	compute<<<1, 32>>>(in.send(), out.device);
	out.receive();
	for (int i = 0; i < 7; i++)
		EXPECT(fabs(out[i] / expected[i] - 1) < 1e-5, "%d: %g", i, out[i]);
	EXPECT(min(max(1, 5), 4) == 4, "on the host");
	return failures != 0;
}
