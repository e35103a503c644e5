/*
 * Exact conversions between float and the two 16-bit formats, for any C++
 * compiler.  A wider value is first rounded to odd: the float's last bit then
 * says whether anything was lost, so that rounding again does no harm.
 */
#ifndef HEDDLE_HALF_FORMATS_H
#define HEDDLE_HALF_FORMATS_H

#include "../base.h"

namespace __heddle {

/*
 * In the thread form a format's functions are cl/half.cl's, which use the GPU's
 * instructions.  __HEDDLE_ON_GPU returns from the function if so.  A CPU has
 * instructions too, for converting halves.
 */
#ifdef __CUDA_ARCH__
#define __HEDDLE_ON_GPU(...) \
	if (!__heddle_vectorized()) \
	return __VA_ARGS__
#define __HEDDLE_CONVERTED(Format, ...) \
	if (!__heddle_vectorized() || \
	    (Format::is_converted_by_cpu && __heddle_has_library())) \
	return __VA_ARGS__
#define __HEDDLE_GPU_FORMAT(name, pairs) \
	struct gpu_##name { \
		__HEDDLE_PURE static float widen(unsigned) __asm__( \
		    "__heddle_cl_hd_" #name "_widen_i32"); \
		__HEDDLE_PURE static unsigned nearest(float) __asm__( \
		    "__heddle_cl_hd_" #name "_nearest_f32"); \
		__HEDDLE_PURE static unsigned fma(unsigned, unsigned, \
		    unsigned) __asm__("__heddle_cl_hd_" #name "_fma_i32"); \
		__HEDDLE_PURE static unsigned fma2(unsigned, unsigned, \
		    unsigned) __asm__("__heddle_cl_hd_" #name "_fma2_i32"); \
		__HEDDLE_EFFECT static unsigned atomic_add2(unsigned *, \
		    unsigned) __asm__("__heddle_atomic_add_" #pairs); \
	};
#else
#define __HEDDLE_ON_GPU(...) (void)0
#define __HEDDLE_CONVERTED(...) (void)0
#define __HEDDLE_GPU_FORMAT(name, pairs) struct gpu_##name;
#endif
__HEDDLE_GPU_FORMAT(half, halves)
__HEDDLE_GPU_FORMAT(brain, brains)
#undef __HEDDLE_GPU_FORMAT

/* A sign, 5 bits of exponent and 10 of fraction; float has 8 and 23. */
struct binary16 {
	typedef gpu_half gpu;
	static const bool is_converted_by_cpu = true;
	static const unsigned one = 0x3c00;
	static const unsigned least_normal = 0x400, infinity_bits = 0x7c00;
	static const int extra_fraction = 23 - 10, extra_bias = 127 - 15;

	/* A subnormal counts steps of 2^-24.  Infinity and NaN keep all ones. */
	static __HEDDLE_BOTH float
	widen(unsigned bits)
	{
		__HEDDLE_CONVERTED(binary16, gpu::widen(bits));

		unsigned rest = bits & 0x7fff;
		unsigned tiny = bit_cast<unsigned>((float)(int)rest / 16777216);
		unsigned moved = (rest << extra_fraction) +
		    ((rest < infinity_bits ? extra_bias : 2 * extra_bias) << 23);

		return bit_cast<float>(
		    (bits & 0x8000) << 16 | (rest < least_normal ? tiny : moved));
	}

	/*
	 * Round the bits of a positive float, with ties to even.  The last bit of
	 * 0.5f is worth 2^-24, so adding it rounds a subnormal result.
	 */
	static __HEDDLE_BOTH unsigned
	nearest(unsigned bits)
	{
		unsigned tiny =
		    bit_cast<unsigned>(bit_cast<float>(bits) + 0.5f) & 0x7ff;
		const unsigned below_tie = (1 << (extra_fraction - 1)) - 1;
		unsigned normal = (bits - (extra_bias << 23) + below_tie +
		    (bits >> extra_fraction & 1)) >> extra_fraction;

		normal = normal < infinity_bits ? normal : infinity_bits;
		return bits < (extra_bias + 1) << 23 ? tiny : normal;
	}
};

/* bfloat16, which is the upper half of a float. */
struct brain16 {
	typedef gpu_brain gpu;
	static const bool is_converted_by_cpu = false;
	static const unsigned one = 0x3f80;

	static __HEDDLE_BOTH float
	widen(unsigned bits)
	{
		return bit_cast<float>(bits << 16);
	}

	static __HEDDLE_BOTH unsigned
	nearest(unsigned bits)
	{
		return (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
	}
};

template <class Format>
__HEDDLE_BOTH unsigned short
shorten(float x, rounding mode)
{
	if (mode == nearest) {
		__HEDDLE_CONVERTED(Format,
		    (unsigned short)Format::gpu::nearest(x));
	}

	unsigned sign = bit_cast<unsigned>(x) >> 31;
	unsigned magnitude = bit_cast<unsigned>(x) & 0x7fffffff;
	unsigned bits = Format::nearest(magnitude);

	if (mode != nearest) {
		unsigned back = bit_cast<unsigned>(Format::widen(bits));

		if (mode == (sign ? downward : upward))
			bits += back < magnitude;
		else
			bits -= back > magnitude;
	}
	return (unsigned short)(magnitude > 0x7f800000 ? 0x7fff
							: sign << 15 | bits);
}

/* Round to odd, given the nearest float and the side that the value is on. */
static __HEDDLE_BOTH float
to_odd(float x, bool above, bool below)
{
	unsigned bits = bit_cast<unsigned>(x);

	bits -= bits >> 31 ? above : below;
	return bit_cast<float>(bits | (above || below));
}

static __HEDDLE_BOTH float
odd_float(float x)
{
	return x;
}

static __HEDDLE_BOTH float
odd_float(double x)
{
	return to_odd((float)x, x > (double)(float)x, x < (double)(float)x);
}

template <class Integer>
__HEDDLE_BOTH float
odd_float(Integer n)
{
	bool negative = (Integer)-1 < 1 && (long long)n < 0;
	unsigned long long a = negative ? 0 - (unsigned long long)n : n;
	int extra = a >> 24 ? 40 - __builtin_clzll(a) : 0;
	unsigned kept = (unsigned)(a >> extra) | (a >> extra << extra != a);
	float x = (float)kept * bit_cast<float>((127 + extra) << 23);

	return negative ? -x : x;
}

/* a * b + c rounded to odd.  A float holds the product of 16-bit values. */
static __HEDDLE_BOTH float
odd_fma(float a, float b, float c)
{
#ifdef __clang__
	__HEDDLE_EXACT
#endif
	float product = a * b, sum = __builtin_fmaf(a, b, c);
	float part = sum - product;
	float excess = (product - (sum - part)) + (c - part);

	return to_odd(sum, excess > 0, excess < 0);
}

/*
 * On the values' bits.  A GPU's one instruction does all four, exactly: a - b is
 * b * -1 + a, and a * b is a * b + -0.
 */
enum short_operation { short_add, short_subtract, short_multiply, short_fma };

template <unsigned fma(unsigned, unsigned, unsigned)>
__HEDDLE_BOTH unsigned
by_fma(unsigned one, unsigned sign, short_operation operation, unsigned a,
    unsigned b, unsigned c)
{
	return operation == short_add	  ? fma(a, one, b)
	    : operation == short_subtract ? fma(b, one | sign, a)
	    : operation == short_multiply ? fma(a, b, sign)
					  : fma(a, b, c);
}

template <class Format>
__HEDDLE_BOTH unsigned short
compute(short_operation operation, unsigned a, unsigned b, unsigned c = 0)
{
	__HEDDLE_ON_GPU((unsigned short)by_fma<Format::gpu::fma>(Format::one,
	    0x8000, operation, a, b, c));

	float x = Format::widen(a), y = Format::widen(b);

	return shorten<Format>(operation == short_add ? x + y
		: operation == short_subtract	      ? x - y
		: operation == short_multiply	      ? x * y
					      : odd_fma(x, y, Format::widen(c)),
	    nearest);
}

/* The same for two pairs, or three. */
template <class Format, class Pair>
__HEDDLE_BOTH Pair
compute2(short_operation operation, Pair a, Pair b, Pair c)
{
	__HEDDLE_ON_GPU(bit_cast<Pair>(by_fma<Format::gpu::fma2>(
	    Format::one * 0x10001, 0x80008000, operation, bit_cast<unsigned>(a),
	    bit_cast<unsigned>(b), bit_cast<unsigned>(c))));
	a.x.__x = compute<Format>(operation, a.x.__x, b.x.__x, c.x.__x);
	a.y.__x = compute<Format>(operation, a.y.__x, b.y.__x, c.y.__x);
	return a;
}

/* Saturating; NaN gives zero, or the top bit of a 64-bit integer. */
template <class Integer>
__HEDDLE_BOTH Integer
short_to_integer(float x, rounding mode)
{
	const bool is_signed = (Integer)-1 < 1;
	const int bits = 8 * sizeof(Integer) - is_signed;
	const Integer most = (Integer)(~0ull >> (64 - bits));
	const float limit = bit_cast<float>((127 + bits) << 23);

	x = mode == nearest   ? __builtin_rintf(x)
	    : mode == upward   ? __builtin_ceilf(x)
	    : mode == downward ? __builtin_floorf(x)
			       : __builtin_truncf(x);
	if (x != x)
		return (Integer)(1ull << 63);
	return x >= limit		   ? most
	    : x < (is_signed ? -limit : 0) ? (Integer)~most
					   : (Integer)x;
}

/* The least or the greatest.  A NaN is passed over, and -0 is less than +0. */
static __HEDDLE_BOTH float
extreme(float a, float b, bool greatest)
{
	bool less = a < b || (a == b && bit_cast<int>(a) < 0);

	return a != a ? b : b != b ? a : less != greatest ? a : b;
}

} // namespace __heddle

#endif
