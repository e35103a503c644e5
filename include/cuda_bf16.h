/* bfloat16 numbers, stored as integers and computed in float. */
#ifndef HEDDLE_CUDA_BF16_H
#define HEDDLE_CUDA_BF16_H

/* Programs test for CUDA's include guard. */
#define __CUDA_BF16_H__

#include "cuda_fp16.h"

typedef struct __align__(2) {
	unsigned short x;
} __nv_bfloat16_raw;

typedef struct __align__(4) {
	unsigned short x, y;
} __nv_bfloat162_raw;

#ifdef __cplusplus
#define __CUDA_BF16_TYPES_EXIST__

#define __HEDDLE_ONE __nv_bfloat16
#define __HEDDLE_TWO __nv_bfloat162
#define __HEDDLE_RAW __nv_bfloat16_raw
#define __HEDDLE_RAW2 __nv_bfloat162_raw
#define __HEDDLE_NAME(before, after) before##bfloat16##after
#define __HEDDLE_FORMAT __heddle::brain16
#ifdef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define __HEDDLE_CONVERTS 0
#else
#define __HEDDLE_CONVERTS 1
#endif
#ifdef __CUDA_NO_BFLOAT16_OPERATORS__
#define __HEDDLE_OPERATORS 0
#else
#define __HEDDLE_OPERATORS 1
#endif
#ifdef __CUDA_NO_BFLOAT162_OPERATORS__
#define __HEDDLE_OPERATORS2 0
#else
#define __HEDDLE_OPERATORS2 1
#endif

extern "C++" {
#include "heddle/names_hide.h"

#include "heddle/half/formats.h"
#include "heddle/half/types.h"

#include "heddle/names_restore.h"

static __HEDDLE_BOTH __nv_bfloat162
__bfloat162bfloat162(__nv_bfloat16 __a)
{
	return __nv_bfloat162(__a, __a);
}
}

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(1)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#endif

#endif
