/*
 * Conversions between float and the 8-bit floating formats, on their bits.
 * cuda_fp8.h and PTX's cvt are written on these.
 */
#ifndef HEDDLE_HALF_BYTES_H
#define HEDDLE_HALF_BYTES_H

#include "formats.h"

namespace __heddle {

/*
 * A sign, and seven bits of exponent and fraction.  E5M2 is the upper byte of a
 * half.  E4M3 has no infinity, so only the bits 0x7f are not a number.
 */
template <int Fraction, int Bias, unsigned Greatest> struct byte_format {
	static __HEDDLE_BOTH float
	widen_by_bits(unsigned bits)
	{
		unsigned rest = bits & 0x7f;
		float tiny = (float)(int)rest / (1 << (Bias - 1 + Fraction));
		unsigned wide = rest >> Fraction
		    ? (rest << (23 - Fraction)) + ((127 - Bias) << 23)
		    : bit_cast<unsigned>(tiny);
		bool infinite = Fraction == 2 && rest == Greatest + 1;

		wide = infinite ? 0x7f800000 : wide;
		return bit_cast<float>(rest > Greatest && !infinite
			? 0x7fffffff
			: (bits & 0x80) << 24 | wide);
	}

	/*
	 * To nearest, with ties to even.  The last bit of the float coarse is
	 * worth one subnormal step, so adding it rounds a subnormal result.
	 */
	static __HEDDLE_BOTH unsigned char
	nearest_by_bits(float x, bool saturates)
	{
		const int extra = 23 - Fraction;
		const float coarse = 1 << (extra + 1 - Bias);
		unsigned magnitude = bit_cast<unsigned>(x) & 0x7fffffff;
		unsigned tiny =
		    bit_cast<unsigned>(bit_cast<float>(magnitude) + coarse) & 0xff;
		unsigned bits = (magnitude - ((127 - Bias) << 23) +
		    (1 << (extra - 1)) - 1 + (magnitude >> extra & 1)) >> extra;

		bits = magnitude < (128 - Bias) << 23 ? tiny : bits;
		bits = bits > Greatest ? Greatest + !saturates : bits;
		return (unsigned char)(magnitude > 0x7f800000
			? 0x7f
			: (bit_cast<unsigned>(x) >> 24 & 0x80) | bits);
	}

	static __HEDDLE_BOTH float
	widen(unsigned bits)
	{
#ifdef __CUDA_ARCH__
		unsigned short low = (unsigned short)bits;

		return nvidia::widen_half(widen_by_bits(bits),
		    (unsigned short)(Fraction == 3 ? nvidia::from_e4m3(0, low)
						   : nvidia::from_e5m2(0, low)));
#else
		return widen_by_bits(bits);
#endif
	}

	static __HEDDLE_BOTH unsigned char
	nearest(float x, bool saturates)
	{
		unsigned short bits = nearest_by_bits(x, saturates);

#ifdef __CUDA_ARCH__
		if (saturates)
			bits = Fraction == 3 ? nvidia::to_e4m3(bits, 0, x)
					     : nvidia::to_e5m2(bits, 0, x);
#endif
		return (unsigned char)bits;
	}
};

typedef byte_format<3, 7, 0x7e> e4m3;
typedef byte_format<2, 15, 0x7b> e5m2;

/* A power of two with no sign: a float's exponent alone.  0xff is NaN. */
struct e8m0 {
	static const unsigned least = 0x400000; /* 2^-127, as a float */

	static __HEDDLE_BOTH float
	widen(unsigned bits)
	{
		bits &= 0xff;
		return bit_cast<float>(bits == 0xff ? 0x7fffffff
			: bits			    ? bits << 23
						    : +least);
	}

	static __HEDDLE_BOTH unsigned char
	round(float x, bool saturates, bool up)
	{
		unsigned magnitude = bit_cast<unsigned>(x) & 0x7fffffff;
		unsigned bits =
		    (magnitude + (up && magnitude > least ? 0x7fffff : 0)) >> 23;

		return (unsigned char)(magnitude > 0x7f800000 ? 0xff
			: bits > 0xfe			      ? 0xff - saturates
							      : bits);
	}

	/* What the types' constructors do. */
	static __HEDDLE_BOTH unsigned char
	nearest(float x, bool saturates)
	{
		return round(x, saturates, true);
	}
};

} // namespace __heddle

#endif
