/* make_int2 and the other constructors of the vector types. */
#ifndef HEDDLE_VECTOR_FUNCTIONS_H
#define HEDDLE_VECTOR_FUNCTIONS_H

/* Programs test for CUDA's include guard. */
#define __VECTOR_FUNCTIONS_H__

#include "heddle/base.h"
#include "vector_types.h"

#define __HEDDLE_MAKE(name, parameters, ...) \
	static __HEDDLE_BOTH name make_##name parameters \
	{ \
		name __made = {__VA_ARGS__}; \
		return __made; \
	}
#define __HEDDLE_MAKE4(name, T) \
	__HEDDLE_MAKE(name, (T x, T y, T z, T w), x, y, z, w)
#define __HEDDLE_MAKERS(name, T) \
	__HEDDLE_MAKE(name##1, (T x), x) \
	__HEDDLE_MAKE(name##2, (T x, T y), x, y) \
	__HEDDLE_MAKE(name##3, (T x, T y, T z), x, y, z) \
	__HEDDLE_MAKE4(name##4, T)
#define __HEDDLE_WIDE_MAKERS(name, T) \
	__HEDDLE_MAKERS(name, T) \
	__HEDDLE_MAKE4(name##4_16a, T) \
	__HEDDLE_MAKE4(name##4_32a, T)

__HEDDLE_MAKERS(char, signed char)
__HEDDLE_MAKERS(uchar, unsigned char)
__HEDDLE_MAKERS(short, short)
__HEDDLE_MAKERS(ushort, unsigned short)
__HEDDLE_MAKERS(int, int)
__HEDDLE_MAKERS(uint, unsigned)
__HEDDLE_MAKERS(float, float)
__HEDDLE_WIDE_MAKERS(long, long)
__HEDDLE_WIDE_MAKERS(ulong, unsigned long)
__HEDDLE_WIDE_MAKERS(longlong, long long)
__HEDDLE_WIDE_MAKERS(ulonglong, unsigned long long)
__HEDDLE_WIDE_MAKERS(double, double)

#undef __HEDDLE_WIDE_MAKERS
#undef __HEDDLE_MAKERS
#undef __HEDDLE_MAKE4
#undef __HEDDLE_MAKE

#endif
