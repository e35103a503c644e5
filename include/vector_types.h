/* CUDA's short vectors, with its sizes and alignments, and dim3. */
#ifndef HEDDLE_VECTOR_TYPES_H
#define HEDDLE_VECTOR_TYPES_H

/* Programs test for CUDA's include guard. */
#define __VECTOR_TYPES_H__

#include "host_defines.h"

#define __HEDDLE_VECTOR(name, alignment, ...) \
	typedef struct __align__(alignment) name { \
		__VA_ARGS__; \
	} name;

/* Two or four elements are aligned to their size, up to 16 bytes. */
#define __HEDDLE_VECTORS(name, type) \
	__HEDDLE_VECTOR(name##1, sizeof(type), type x) \
	__HEDDLE_VECTOR(name##2, 2 * sizeof(type), type x, y) \
	__HEDDLE_VECTOR(name##3, sizeof(type), type x, y, z) \
	__HEDDLE_VECTOR(name##4, sizeof(type) < 4 ? 4 * sizeof(type) : 16, \
	    type x, y, z, w)

#define __HEDDLE_WIDE_VECTORS(name, type) \
	__HEDDLE_VECTORS(name, type) \
	__HEDDLE_VECTOR(name##4_16a, 16, type x, y, z, w) \
	__HEDDLE_VECTOR(name##4_32a, 32, type x, y, z, w)

__HEDDLE_VECTORS(char, signed char)
__HEDDLE_VECTORS(uchar, unsigned char)
__HEDDLE_VECTORS(short, short)
__HEDDLE_VECTORS(ushort, unsigned short)
__HEDDLE_VECTORS(int, int)
__HEDDLE_VECTORS(uint, unsigned int)
__HEDDLE_VECTORS(float, float)
__HEDDLE_WIDE_VECTORS(long, long)
__HEDDLE_WIDE_VECTORS(ulong, unsigned long)
__HEDDLE_WIDE_VECTORS(longlong, long long)
__HEDDLE_WIDE_VECTORS(ulonglong, unsigned long long)
__HEDDLE_WIDE_VECTORS(double, double)

#undef __HEDDLE_WIDE_VECTORS
#undef __HEDDLE_VECTORS
#undef __HEDDLE_VECTOR

typedef struct dim3 {
	unsigned int x, y, z;
#ifdef __cplusplus
	__host__ __device__ __HEDDLE_CONSTEXPR dim3(unsigned int __x = 1,
	    unsigned int __y = 1, unsigned int __z = 1)
	    : x(__x), y(__y), z(__z)
	{
	}
	__host__ __device__ __HEDDLE_CONSTEXPR dim3(uint3 __v)
	    : x(__v.x), y(__v.y), z(__v.z)
	{
	}
#if __cplusplus >= 201103L
	__host__ __device__ constexpr operator uint3() const
	{
		return uint3{x, y, z};
	}
#endif
#endif
} dim3;

#endif
