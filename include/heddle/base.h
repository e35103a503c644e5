/* What every device header shares: function qualifiers and bit casts. */
#ifndef HEDDLE_BASE_H
#define HEDDLE_BASE_H

#include "../host_defines.h"

/* With nodebug, a message about such a function names the line that calls it. */
#ifdef __CUDA__
#define __HEDDLE_DEVICE inline __device__ __attribute__((always_inline, nodebug))
#endif
#if defined(__CUDA__) && defined(__clang__)
#define __HEDDLE_BOTH __host__ __HEDDLE_DEVICE
#else
#define __HEDDLE_BOTH __inline__
#endif

/*
 * Programs written for older GPUs define what those lacked, such as atomicAdd
 * on double.  C++ prefers a function to a template, so as a template ours gives
 * way to theirs instead of clashing with it.
 */
#define __HEDDLE_YIELDING template <int = 0>

/* First in a body whose products and sums must each be rounded. */
#define __HEDDLE_EXACT _Pragma("clang fp contract(off) reassociate(off)")

#if defined(__cplusplus) && __cplusplus >= 201103L
namespace __heddle {

template <class To, class From>
__HEDDLE_BOTH To
bit_cast(From from)
{
	static_assert(sizeof(To) == sizeof(From), "sizes differ");
#ifdef __clang__
	return __builtin_bit_cast(To, from);
#else
	To to;
	__builtin_memcpy(&to, &from, sizeof to);
	return to;
#endif
}

template <bool Condition, class T> struct enable_if {};
template <class T> struct enable_if<true, T> {
	typedef T type;
};

/* Keeps a parameter out of template argument deduction. */
template <class T> struct identity {
	typedef T type;
};

enum rounding { nearest, to_zero, upward, downward };

} // namespace __heddle
#endif

/* X(suffix, mode, ...) for each of CUDA's rounding suffixes. */
#define __HEDDLE_ROUNDINGS(X, ...) \
	X(rn, __heddle::nearest, __VA_ARGS__) __HEDDLE_DIRECTIONS(X, __VA_ARGS__)
#define __HEDDLE_DIRECTIONS(X, ...) \
	X(rz, __heddle::to_zero, __VA_ARGS__) \
	X(ru, __heddle::upward, __VA_ARGS__) \
	X(rd, __heddle::downward, __VA_ARGS__)

#endif
