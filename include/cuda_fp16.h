/* IEEE half precision numbers, stored as integers. */
#ifndef HEDDLE_CUDA_FP16_H
#define HEDDLE_CUDA_FP16_H

/* Programs test for CUDA's include guard. */
#define __CUDA_FP16_H__

#include "cuda_runtime.h"

typedef struct __align__(2) {
	unsigned short x;
} __half_raw;

typedef struct __align__(4) {
	unsigned short x, y;
} __half2_raw;

#ifdef __cplusplus
#define __CUDA_FP16_TYPES_EXIST__

#define __HEDDLE_ONE __half
#define __HEDDLE_TWO __half2
#define __HEDDLE_RAW __half_raw
#define __HEDDLE_RAW2 __half2_raw
#define __HEDDLE_NAME(before, after) before##half##after
#define __HEDDLE_FORMAT __heddle::binary16
#ifdef __CUDA_NO_HALF_CONVERSIONS__
#define __HEDDLE_CONVERTS 0
#else
#define __HEDDLE_CONVERTS 1
#endif
#ifdef __CUDA_NO_HALF_OPERATORS__
#define __HEDDLE_OPERATORS 0
#else
#define __HEDDLE_OPERATORS 1
#endif
#ifdef __CUDA_NO_HALF2_OPERATORS__
#define __HEDDLE_OPERATORS2 0
#else
#define __HEDDLE_OPERATORS2 1
#endif

extern "C++" {
#include "heddle/names_hide.h"

#include "heddle/half/formats.h"
#include "heddle/half/types.h"

#include "heddle/names_restore.h"

static __HEDDLE_BOTH __half2
__half2half2(__half __a)
{
	return __half2(__a, __a);
}
}

typedef __half half;
typedef __half2 half2;
typedef __half nv_half;
typedef __half2 nv_half2;
typedef __half __nv_half;
typedef __half2 __nv_half2;

#define CUDART_ZERO_FP16 __ushort_as_half(0)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(1)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#endif

#endif
