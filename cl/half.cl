/*
 * The 16-bit floating types, by the device's own instructions where it has them.
 * A value is passed as its bits, and a pair fills a word, with the first in the
 * low half.  The warp form uses only the conversions of halves; the rest of its
 * arithmetic is in include/heddle/half/.
 */
#if HD_NVIDIA >= 53
HD_INLINE float
hd_half_widen(uint bits)
{
	float x;

	asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"((ushort)bits));
	return x;
}

#define HD_PTX_FORMAT(name, ptx) \
	HD_INLINE uint hd_##name##_nearest(float x) \
	{ \
		ushort bits; \
		asm("cvt.rn." ptx ".f32 %0, %1;" : "=h"(bits) : "f"(x)); \
		return bits; \
	} \
	HD_INLINE uint hd_##name##_fma(uint a, uint b, uint c) \
	{ \
		ushort bits; \
		asm("fma.rn." ptx " %0, %1, %2, %3;" \
		    : "=h"(bits) \
		    : "h"((ushort)a), "h"((ushort)b), "h"((ushort)c)); \
		return bits; \
	} \
	HD_INLINE uint hd_##name##_fma2(uint a, uint b, uint c) \
	{ \
		asm("fma.rn." ptx "x2 %0, %1, %2, %3;" \
		    : "=r"(a) \
		    : "r"(a), "r"(b), "r"(c)); \
		return a; \
	}
HD_PTX_FORMAT(half, "f16")
#else
HD_OVERLOAD float
hd_half_widen(uint bits)
{
	ushort copy = bits;

	return vload_half(0, (const half *)&copy);
}

HD_OVERLOAD uint
hd_half_nearest(float x)
{
	ushort bits;

	vstore_half_rte(x, 0, (half *)&bits);
	return x != x ? 0x7fff : bits;
}
#endif

#if HD_VECTOR
HD_OVERLOAD float8
hd_half_widen(int8 bits)
{
	short8 copy = __builtin_convertvector(bits, short8);

	return vload_half8(0, (const half *)&copy);
}

HD_OVERLOAD int8
hd_half_nearest(float8 x)
{
	ushort8 bits;

	vstore_half8_rte(x, 0, (half *)&bits);
	return x != x ? 0x7fff : __builtin_convertvector(bits, int8);
}
#endif

#if !HD_WARP_FORM
/*
 * Without an instruction, a * b + c is rounded to odd in float, so that rounding
 * it again does no harm.  A float holds the product exactly.
 */
HD_INLINE float
hd_odd_fma(float a, float b, float c)
{
	float product = a * b, sum = fma(a, b, c), part = sum - product;
	float excess = (product - (sum - part)) + (c - part);
	uint bits = as_uint(sum);

	bits -= bits >> 31 ? excess > 0 : excess < 0;
	return as_float(bits | (excess > 0 || excess < 0));
}

#define HD_FMA_IN_FLOAT(name) \
	HD_INLINE uint hd_##name##_fma(uint a, uint b, uint c) \
	{ \
		return hd_##name##_nearest(hd_odd_fma(hd_##name##_widen(a), \
		    hd_##name##_widen(b), hd_##name##_widen(c))); \
	} \
	HD_INLINE uint hd_##name##_fma2(uint a, uint b, uint c) \
	{ \
		return hd_##name##_fma(a, b, c) | \
		    hd_##name##_fma(a >> 16, b >> 16, c >> 16) << 16; \
	}

/* These two vendors keep subnormals, which the extension does not promise. */
#if (defined(HD_AMD) || defined(HD_INTEL)) && defined(cl_khr_fp16)
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
HD_INLINE uint
hd_half_fma(uint a, uint b, uint c)
{
	return as_ushort(
	    fma(as_half((ushort)a), as_half((ushort)b), as_half((ushort)c)));
}

HD_INLINE uint
hd_half_fma2(uint a, uint b, uint c)
{
	return as_uint(fma(as_half2(a), as_half2(b), as_half2(c)));
}
#elif HD_NVIDIA < 53
HD_FMA_IN_FLOAT(half)
#endif

#define hd_brain_widen(bits) as_float((bits) << 16)

#if HD_NVIDIA >= 80
HD_PTX_FORMAT(brain, "bf16")
#else
HD_INLINE uint
hd_brain_nearest(float x)
{
	uint bits = as_uint(x);

	return x != x ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

HD_FMA_IN_FLOAT(brain)
#endif
#endif
