/*
 * The PTX instructions that take more than a few lines, written on the headers
 * that programs use.  ptx_routines.c links the ones that a program needs.  They
 * are inlined, and an argument that says which format or operation is always a
 * constant.  They are linked after inline PTX is
 * lowered, so they may not use it.
 */
#include <stddef.h>

/* clang-format off */
#include "heddle/base.h"
#include "heddle/builtins.h"
#include "heddle/instructions.h"
#include "vector_functions.h"
#include "heddle/math/math.h"
#include "heddle/device/rounding.h"
#include "heddle/device/convert.h"
#include "heddle/device/atomics.h"
#include "heddle/device/lanes.h"
#include "heddle/half/bytes.h"
/* clang-format on */

#define DEVICE static __attribute__((device))
#define ROUTINE(Result, name) \
	extern "C" __attribute__((device)) Result __heddle_ptx_##name

using namespace __heddle;

typedef unsigned long long wide_word;

#include "numbers.cuh"
#include "barriers.cuh"
#include "warps.cuh"
#include "builtins.cuh"
#include "../libdevice.h"

/* math/extensions.h has this one, but needs the C library. */
template <class T>
DEVICE T
rsqrt(T x)
{
	return chosen::rsqrt(x);
}

#define LIBRARY_1(name, T, type) \
	ROUTINE(T, library_##name##_##type)(T x) \
	{ \
		return ::name(x); \
	}
#define LIBRARY_2(name, T, type) \
	ROUTINE(T, library_##name##_##type)(T x, T y) \
	{ \
		return ::name(x, y); \
	}
#define LIBRARY(name, count) \
	LIBRARY_##count(name, float, f32) LIBRARY_##count(name, double, f64)
LIBDEVICE(LIBRARY)

ROUTINE(unsigned, is_native)(int architecture)
{
	return !__heddle_vectorized() && __heddle_has_ptx(architecture);
}
