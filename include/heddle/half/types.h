/*
 * half/ holds the 16-bit floating types, __half and __nv_bfloat16.  Host
 * compilers read it too, so it may use only ../base.h and CUDA's vector types,
 * except in functions that are for the device alone.  formats.h converts to and
 * from float, and arithmetic.h computes.
 *
 * This file is one such type, its pair, and their conversions.
 * cuda_fp16.h and cuda_bf16.h each include it once, having defined:
 *
 *   __HEDDLE_ONE, __HEDDLE_TWO    the two types
 *   __HEDDLE_NAME(before, after)  a name with the format's word in the middle
 *   __HEDDLE_RAW, __HEDDLE_RAW2   the types' plain twins
 *   __HEDDLE_FORMAT               the format in formats.h
 *   __HEDDLE_CONVERTS             whether conversions are implicit
 */

struct __align__(2) __HEDDLE_ONE {
	unsigned short __x;

	__HEDDLE_ONE() = default;
	__HEDDLE_BOTH constexpr __HEDDLE_ONE(const __HEDDLE_RAW &raw) : __x(raw.x) {}
	__HEDDLE_BOTH operator __HEDDLE_RAW() const { return {__x}; }
	__HEDDLE_BOTH operator __HEDDLE_RAW() const volatile { return {__x}; }

	template <int = 0>
	__HEDDLE_BOTH void
	operator=(const __HEDDLE_ONE &other) volatile
	{
		__x = other.__x;
	}

#if __HEDDLE_CONVERTS
#define __HEDDLE_FROM(T) \
	__HEDDLE_BOTH __HEDDLE_ONE(T x) \
	    : __x(__heddle::shorten<__HEDDLE_FORMAT>(__heddle::odd_float(x), \
		  __heddle::nearest)) \
	{ \
	}
	__HEDDLE_FROM(float)
	__HEDDLE_FROM(double)
	__HEDDLE_FROM(int)
	__HEDDLE_FROM(unsigned)
	__HEDDLE_FROM(long)
	__HEDDLE_FROM(unsigned long)
	__HEDDLE_FROM(long long)
	__HEDDLE_FROM(unsigned long long)
#undef __HEDDLE_FROM

	__HEDDLE_BOTH operator float() const { return __HEDDLE_FORMAT::widen(__x); }
#endif
};

struct __align__(4) __HEDDLE_TWO {
	__HEDDLE_ONE x, y;

	__HEDDLE_TWO() = default;

	__HEDDLE_BOTH constexpr
	__HEDDLE_TWO(const __HEDDLE_ONE &low, const __HEDDLE_ONE &high)
	    : x(low), y(high)
	{
	}

	__HEDDLE_BOTH
	__HEDDLE_TWO(const __HEDDLE_RAW2 &raw)
	    : x(__HEDDLE_RAW{raw.x}), y(__HEDDLE_RAW{raw.y})
	{
	}

	__HEDDLE_BOTH operator __HEDDLE_RAW2() const { return {x.__x, y.__x}; }
};

#define __HEDDLE_IS(Result, name, parameters, ...) \
	static __HEDDLE_BOTH Result name parameters \
	{ \
		return __VA_ARGS__; \
	}
#define __HEDDLE_WIDE(a) __HEDDLE_FORMAT::widen((a).__x)
#define __HEDDLE_ROUND(value, mode) \
	__HEDDLE_ONE(__HEDDLE_RAW{__heddle::shorten<__HEDDLE_FORMAT>( \
	    __heddle::odd_float(value), mode)})
#define __HEDDLE_SHORT(value) __HEDDLE_ROUND(value, __heddle::nearest)

#define __HEDDLE_INWARD(suffix, mode, name, T) \
	__HEDDLE_IS(__HEDDLE_ONE, __HEDDLE_NAME(__##name##2, _##suffix), (T x), \
	    __HEDDLE_ROUND(x, mode))
#define __HEDDLE_OUTWARD(suffix, mode, name, T) \
	__HEDDLE_IS(T, __HEDDLE_NAME(__, 2##name##_##suffix), (__HEDDLE_ONE a), \
	    __heddle::short_to_integer<T>(__HEDDLE_WIDE(a), mode))
#define __HEDDLE_INTEGER(name, T) \
	__HEDDLE_ROUNDINGS(__HEDDLE_INWARD, name, T) \
	__HEDDLE_ROUNDINGS(__HEDDLE_OUTWARD, name, T)

__HEDDLE_ROUNDINGS(__HEDDLE_INWARD, float, float)
__HEDDLE_INTEGER(short, short)
__HEDDLE_INTEGER(ushort, unsigned short)
__HEDDLE_INTEGER(int, int)
__HEDDLE_INTEGER(uint, unsigned)
__HEDDLE_INTEGER(ll, long long)
__HEDDLE_INTEGER(ull, unsigned long long)
__HEDDLE_OUTWARD(rz, __heddle::to_zero, char, signed char)
__HEDDLE_OUTWARD(rz, __heddle::to_zero, uchar, unsigned char)

#undef __HEDDLE_INTEGER
#undef __HEDDLE_OUTWARD
#undef __HEDDLE_INWARD

#define __HEDDLE_MAKES_ONE(before, parameters, ...) \
	__HEDDLE_IS(__HEDDLE_ONE, __HEDDLE_NAME(before, ), parameters, __VA_ARGS__)
#define __HEDDLE_MAKES_TWO(before, after, parameters, ...) \
	__HEDDLE_IS(__HEDDLE_TWO, __HEDDLE_NAME(before, after), parameters, \
	    __HEDDLE_TWO(__VA_ARGS__))

__HEDDLE_MAKES_ONE(__float2, (float x), __HEDDLE_SHORT(x))
__HEDDLE_MAKES_ONE(__double2, (double x), __HEDDLE_SHORT(x))
__HEDDLE_MAKES_ONE(__short_as_, (short x), __HEDDLE_RAW{(unsigned short)x})
__HEDDLE_MAKES_ONE(__ushort_as_, (unsigned short x), __HEDDLE_RAW{x})
__HEDDLE_MAKES_ONE(__low2, (__HEDDLE_TWO a), a.x)
__HEDDLE_MAKES_ONE(__high2, (__HEDDLE_TWO a), a.y)

__HEDDLE_MAKES_TWO(make_, 2, (__HEDDLE_ONE a, __HEDDLE_ONE b), a, b)
__HEDDLE_MAKES_TWO(__halves2, 2, (__HEDDLE_ONE a, __HEDDLE_ONE b), a, b)
__HEDDLE_MAKES_TWO(__low2, 2, (__HEDDLE_TWO a), a.x, a.x)
__HEDDLE_MAKES_TWO(__high2, 2, (__HEDDLE_TWO a), a.y, a.y)
__HEDDLE_MAKES_TWO(__lows2, 2, (__HEDDLE_TWO a, __HEDDLE_TWO b), a.x, b.x)
__HEDDLE_MAKES_TWO(__highs2, 2, (__HEDDLE_TWO a, __HEDDLE_TWO b), a.y, b.y)
__HEDDLE_MAKES_TWO(__float2, 2_rn, (float x), __HEDDLE_SHORT(x),
    __HEDDLE_SHORT(x))
__HEDDLE_MAKES_TWO(__floats2, 2_rn, (float x, float y), __HEDDLE_SHORT(x),
    __HEDDLE_SHORT(y))
__HEDDLE_MAKES_TWO(__float22, 2_rn, (float2 a), __HEDDLE_SHORT(a.x),
    __HEDDLE_SHORT(a.y))

#undef __HEDDLE_MAKES_TWO
#undef __HEDDLE_MAKES_ONE

__HEDDLE_IS(float, __HEDDLE_NAME(__, 2float), (__HEDDLE_ONE a), __HEDDLE_WIDE(a))
__HEDDLE_IS(float2, __HEDDLE_NAME(__, 22float2), (__HEDDLE_TWO a),
    make_float2(__HEDDLE_WIDE(a.x), __HEDDLE_WIDE(a.y)))
__HEDDLE_IS(short, __HEDDLE_NAME(__, _as_short), (__HEDDLE_ONE a), (short)a.__x)
__HEDDLE_IS(unsigned short, __HEDDLE_NAME(__, _as_ushort), (__HEDDLE_ONE a),
    a.__x)
__HEDDLE_IS(float, __low2float, (__HEDDLE_TWO a), __HEDDLE_WIDE(a.x))
__HEDDLE_IS(float, __high2float, (__HEDDLE_TWO a), __HEDDLE_WIDE(a.y))
__HEDDLE_IS(__HEDDLE_TWO, __lowhigh2highlow, (__HEDDLE_TWO a),
    __HEDDLE_TWO(a.y, a.x))

#include "arithmetic.h"

#undef __HEDDLE_SHORT
#undef __HEDDLE_ROUND
#undef __HEDDLE_WIDE
#undef __HEDDLE_IS
#undef __HEDDLE_OPERATORS2
#undef __HEDDLE_OPERATORS
#undef __HEDDLE_CONVERTS
#undef __HEDDLE_FORMAT
#undef __HEDDLE_RAW2
#undef __HEDDLE_RAW
#undef __HEDDLE_NAME
#undef __HEDDLE_TWO
#undef __HEDDLE_ONE
