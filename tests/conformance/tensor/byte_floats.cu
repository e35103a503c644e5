// The conversions of cuda_fp8.h and the DPX functions, as digests of many
// results, on the host and on the device.  And the __nv_atomic_ functions.
#include <cstdio>
#include <cstring>
#include <cuda_fp8.h>

#define BOTH __host__ __device__

struct Digest {
	unsigned sum = 0;

	template <class T>
	BOTH void
	add(T value)
	{
		unsigned words[(sizeof value + 3) / 4] = {};

		memcpy(words, &value, sizeof value);
		for (unsigned word : words)
			sum = (sum ^ sum >> 15 ^ word) * 0x9e3779b1;
	}
};

// Every upper half of a float, with a lower half that may break a tie.
BOTH float
number(unsigned i)
{
	unsigned bits = i << 16 | (i * 7 % 5 ? 0 : 1);
	float x;

	memcpy(&x, &bits, sizeof x);
	return x;
}

BOTH unsigned
narrowing(unsigned i)
{
	auto limit = __nv_saturation_t(i >> 16 & 1);
	auto format = __nv_fp8_interpretation_t(i >> 17);
	float x = number(i);
	Digest d;

	d.add(__nv_cvt_float_to_fp8(x, limit, format));
	if (x == x) {
		d.add(__nv_cvt_double_to_fp8(x * (1 + 1e-12), limit, format));
		d.add(__nv_cvt_float2_to_fp8x2({x, -3}, limit, format));
	}
	d.add(__nv_cvt_halfraw_to_fp8({(unsigned short)i}, limit, format));
	d.add(__nv_cvt_bfloat16raw_to_fp8({(unsigned short)i}, limit, format));
	return d.sum;
}

BOTH unsigned
powers(unsigned i)
{
	auto limit = __nv_saturation_t(i >> 16 & 1);
	cudaRoundMode mode = i >> 17 ? cudaRoundPosInf : cudaRoundZero;
	Digest d;

	d.add(__nv_cvt_float_to_e8m0(number(i), limit, mode));
	d.add(__nv_cvt_bfloat16raw_to_e8m0({(unsigned short)i}, limit, mode));
	d.add(__nv_cvt_e8m0_to_bf16raw(i & 255).x);
	d.add(__nv_fp8_e8m0(number(i)).__x);
	return d.sum;
}

template <class One, class Two, class Four>
BOTH unsigned
classes(unsigned i)
{
	One a;
	Digest d;

	a.__x = i & 255;
	d.add(float(a) == float(a) ? float(a) : 99);
	d.add(__half_raw(__half(a)).x);
	d.add(int(a));
	d.add((unsigned char)a);
	d.add((long long)a);
	d.add(bool(a));
	d.add(One(int(i >> 8) - 500).__x);
	d.add(float2(Two(make_float2(i / 256.0f, -1.0f / (i + 1)))));
	d.add(float4(Four(make_float4(1, -2.3f, i / 7.0f, 1e-3f))));
	return d.sum;
}

BOTH unsigned
contests(unsigned i)
{
	unsigned a = i * 0x9e3779b1, b = i % 7 ? a * a + i : a, c = b * 0x85ebca6b;
	bool high, low;
	Digest d;

#define EITHER(op) \
	d.add(__vi##op##3_s32(a, b, c)), d.add(__vi##op##3_u32(a, b, c)); \
	d.add(__vi##op##3_s16x2(a, b, c)), d.add(__vi##op##3_u16x2(a, b, c)); \
	d.add(__vi##op##_s32_relu(a, b)), d.add(__vi##op##_s16x2_relu(a, b)); \
	d.add(__vi##op##3_s32_relu(a, b, c)); \
	d.add(__vi##op##3_s16x2_relu(a, b, c)); \
	d.add(__viadd##op##_s32(int(a) / 2, int(b) / 2, c)); \
	d.add(__viadd##op##_u32(a, b, c)); \
	d.add(__viadd##op##_s16x2(a, b, c)), d.add(__viadd##op##_u16x2(a, b, c)); \
	d.add(__viadd##op##_s32_relu(int(a) / 2, int(b) / 2, c)); \
	d.add(__viadd##op##_s16x2_relu(a, b, c)); \
	d.add(__vib##op##_s32(a, b, &low)), d.add(low); \
	d.add(__vib##op##_u32(a, b, &low)), d.add(low); \
	d.add(__vib##op##_s16x2(a, b, &high, &low)), d.add(2 * high + low); \
	d.add(__vib##op##_u16x2(a, b, &high, &low)), d.add(2 * high + low)
	EITHER(max);
	EITHER(min);
	return d.sum;
}

const unsigned COUNT = 1 << 18;
__managed__ unsigned total;

#define TRY(...) \
	do { \
		unsigned sum = 0; \
\
		for (unsigned i = 0; i < COUNT; i++) \
			sum += __VA_ARGS__(i) * (2 * i + 1); \
		printf("%s: host %08x", #__VA_ARGS__, sum); \
		total = 0; \
		each<__VA_ARGS__><<<COUNT / 256, 256>>>(); \
		cudaDeviceSynchronize(); \
		printf(" device %08x\n", total); \
	} while (0)

template <unsigned function(unsigned)>
__global__ void
each()
{
	unsigned i = blockIdx.x * blockDim.x + threadIdx.x;

	atomicAdd(&total, function(i) * (2 * i + 1));
}

__device__ struct {
	int sum, least, lock, losers;
	unsigned bits;
	unsigned long long wide;
	float real;
} words;

__global__ void
order()
{
#define SCOPE __NV_THREAD_SCOPE_DEVICE
	int i = threadIdx.x, open = 0;

	__nv_atomic_fetch_add(&words.sum, 3, __NV_ATOMIC_RELAXED, SCOPE);
	__nv_atomic_sub(&words.sum, 1, __NV_ATOMIC_SEQ_CST, SCOPE);
	__nv_atomic_min(&words.least, -i, __NV_ATOMIC_RELAXED, SCOPE);
	__nv_atomic_fetch_xor(&words.bits, 1u << i % 31, __NV_ATOMIC_ACQ_REL, SCOPE);
	__nv_atomic_fetch_max(&words.wide, 1ull << i, __NV_ATOMIC_RELAXED, SCOPE);
	__nv_atomic_fetch_add(&words.real, 0.5f, __NV_ATOMIC_RELAXED, SCOPE);
	if (!__nv_atomic_compare_exchange_n(&words.lock, &open, 5, false,
		__NV_ATOMIC_ACQUIRE, __NV_ATOMIC_RELAXED, SCOPE))
		atomicAdd(&words.losers, open);
	__syncthreads();
	__nv_atomic_store_n(&words.lock, 7, __NV_ATOMIC_RELEASE, SCOPE);
	__syncthreads();
	if (!i)
		printf("%d %d %d %x %llx %g\n",
		    __nv_atomic_exchange_n(&words.sum, 0, __NV_ATOMIC_RELAXED, SCOPE),
		    __nv_atomic_load_n(&words.least, __NV_ATOMIC_ACQUIRE, SCOPE),
		    words.losers + words.lock, words.bits, words.wide, words.real);
}

int
main()
{
	TRY(narrowing);
	TRY(powers);
	TRY(classes<__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3>);
	TRY(classes<__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2>);
	TRY(contests);
	order<<<1, 40>>>();
	cudaDeviceSynchronize();
}
