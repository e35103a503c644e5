/*
 * The classes of cuda_fp8.h: one, two and four numbers of an 8-bit format.  They
 * only convert, always explicitly, and saturate on the way in.
 */
#ifndef HEDDLE_HALF_BYTE_TYPES_H
#define HEDDLE_HALF_BYTE_TYPES_H

namespace __heddle {

static __HEDDLE_BOTH float
odd_float(__half x)
{
	return __half2float(x);
}

static __HEDDLE_BOTH float
odd_float(__nv_bfloat16 x)
{
	return __bfloat162float(x);
}

/* The members x and y of any pair, with x in the low byte. */
template <class Format, class Pair>
__HEDDLE_BOTH unsigned short
two_bytes(Pair a, bool saturates = true)
{
	return (unsigned short)(Format::nearest(odd_float(a.x), saturates) |
	    Format::nearest(odd_float(a.y), saturates) << 8);
}

template <class Format, class Four>
__HEDDLE_BOTH unsigned
four_bytes(Four a)
{
	return two_bytes<Format>(a) |
	    (unsigned)two_bytes<Format>(
		make_float2(odd_float(a.z), odd_float(a.w))) << 16;
}

} // namespace __heddle

#define __HEDDLE_BYTE_NUMBERS(X, ...) \
	X(short, __VA_ARGS__) X(unsigned short, __VA_ARGS__) \
	X(int, __VA_ARGS__) X(unsigned, __VA_ARGS__) \
	X(long, __VA_ARGS__) X(unsigned long, __VA_ARGS__) \
	X(long long, __VA_ARGS__) X(unsigned long long, __VA_ARGS__)
#define __HEDDLE_BYTE_FROM(T, Class, format) \
	explicit __HEDDLE_BOTH Class(T x) \
	    : __x(__heddle::format::nearest(__heddle::odd_float(x), true)) {}
#define __HEDDLE_BYTE_TO(T, ...) \
	explicit __HEDDLE_BOTH operator T() const { return __VA_ARGS__; }
#define __HEDDLE_BYTE_TO_INTEGER(T, format) \
	__HEDDLE_BYTE_TO(T, __heddle::short_to_integer<T>( \
	    __heddle::format::widen(__x), __heddle::to_zero))
#define __HEDDLE_BYTE_AT(format, i) __heddle::format::widen(__x >> 8 * i)
#define __HEDDLE_BYTE_PAIR_FROM(T, format) \
	explicit __HEDDLE_BOTH __nv_fp8x2_##format(T a) \
	    : __x(__heddle::two_bytes<__heddle::format>(a)) {}
#define __HEDDLE_BYTE_PAIRS_FROM(T, format) \
	explicit __HEDDLE_BOTH __nv_fp8x4_##format(T low, T high) \
	    : __x(__heddle::two_bytes<__heddle::format>(low) | \
		  (unsigned)__heddle::two_bytes<__heddle::format>(high) << 16) {}
#define __HEDDLE_BYTE_FOUR_FROM(T, format) \
	explicit __HEDDLE_BOTH __nv_fp8x4_##format(T a) \
	    : __x(__heddle::four_bytes<__heddle::format>(a)) {}

#define __HEDDLE_BYTE_TYPES(format) \
	struct __nv_fp8_##format { \
		__nv_fp8_storage_t __x; \
\
		__nv_fp8_##format() = default; \
		__HEDDLE_BYTE_NUMBERS(__HEDDLE_BYTE_FROM, __nv_fp8_##format, format) \
		__HEDDLE_BYTE_FROM(__half, __nv_fp8_##format, format) \
		__HEDDLE_BYTE_FROM(__nv_bfloat16, __nv_fp8_##format, format) \
		__HEDDLE_BYTE_FROM(float, __nv_fp8_##format, format) \
		__HEDDLE_BYTE_FROM(double, __nv_fp8_##format, format) \
		__HEDDLE_BYTE_NUMBERS(__HEDDLE_BYTE_TO_INTEGER, format) \
		__HEDDLE_BYTE_TO_INTEGER(char, format) \
		__HEDDLE_BYTE_TO_INTEGER(signed char, format) \
		__HEDDLE_BYTE_TO_INTEGER(unsigned char, format) \
		__HEDDLE_BYTE_TO(float, __HEDDLE_BYTE_AT(format, 0)) \
		__HEDDLE_BYTE_TO(double, (double)(float)*this) \
		__HEDDLE_BYTE_TO(bool, (float)*this != 0) \
		__HEDDLE_BYTE_TO(__half, __float2half((float)*this)) \
		__HEDDLE_BYTE_TO(__nv_bfloat16, __float2bfloat16((float)*this)) \
	}; \
\
	struct __nv_fp8x2_##format { \
		__nv_fp8x2_storage_t __x; \
\
		__nv_fp8x2_##format() = default; \
		__HEDDLE_BYTE_PAIR_FROM(__half2, format) \
		__HEDDLE_BYTE_PAIR_FROM(__nv_bfloat162, format) \
		__HEDDLE_BYTE_PAIR_FROM(float2, format) \
		__HEDDLE_BYTE_PAIR_FROM(double2, format) \
		__HEDDLE_BYTE_TO(float2, make_float2(__HEDDLE_BYTE_AT(format, 0), \
		    __HEDDLE_BYTE_AT(format, 1))) \
		__HEDDLE_BYTE_TO(__half2, __float22half2_rn(operator float2())) \
		__HEDDLE_BYTE_TO(__nv_bfloat162, \
		    __float22bfloat162_rn(operator float2())) \
	}; \
\
	struct __nv_fp8x4_##format { \
		__nv_fp8x4_storage_t __x; \
\
		__nv_fp8x4_##format() = default; \
		__HEDDLE_BYTE_PAIRS_FROM(__half2, format) \
		__HEDDLE_BYTE_PAIRS_FROM(__nv_bfloat162, format) \
		__HEDDLE_BYTE_FOUR_FROM(float4, format) \
		__HEDDLE_BYTE_FOUR_FROM(double4, format) \
		__HEDDLE_BYTE_TO(float4, make_float4(__HEDDLE_BYTE_AT(format, 0), \
		    __HEDDLE_BYTE_AT(format, 1), __HEDDLE_BYTE_AT(format, 2), \
		    __HEDDLE_BYTE_AT(format, 3))) \
	};
__HEDDLE_BYTE_TYPES(e4m3)
__HEDDLE_BYTE_TYPES(e5m2)
__HEDDLE_BYTE_TYPES(e8m0)

#undef __HEDDLE_BYTE_TYPES
#undef __HEDDLE_BYTE_FOUR_FROM
#undef __HEDDLE_BYTE_PAIRS_FROM
#undef __HEDDLE_BYTE_PAIR_FROM
#undef __HEDDLE_BYTE_AT
#undef __HEDDLE_BYTE_TO_INTEGER
#undef __HEDDLE_BYTE_TO
#undef __HEDDLE_BYTE_FROM
#undef __HEDDLE_BYTE_NUMBERS

#endif
