/*
 * Heddle has no 8-bit floating point.  CUB includes this header whether or not a
 * program wants it, so it is the use of a type that is refused.
 */
#ifndef HEDDLE_CUDA_FP8_H
#define HEDDLE_CUDA_FP8_H

#include "cuda_bf16.h"
#include "cuda_fp16.h"

#define __HEDDLE_FP8(name) \
	struct __attribute__((unavailable( \
	    "8-bit floating point is not supported by Heddle"))) name

__HEDDLE_FP8(__nv_fp8_e4m3);
__HEDDLE_FP8(__nv_fp8_e5m2);
__HEDDLE_FP8(__nv_fp8x2_e4m3);
__HEDDLE_FP8(__nv_fp8x2_e5m2);
__HEDDLE_FP8(__nv_fp8x4_e4m3);
__HEDDLE_FP8(__nv_fp8x4_e5m2);
__HEDDLE_FP8(__nv_fp8_storage_t);
__HEDDLE_FP8(__nv_fp8x2_storage_t);
__HEDDLE_FP8(__nv_fp8x4_storage_t);

#endif
