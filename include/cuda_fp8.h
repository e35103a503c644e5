/* Floating-point numbers of 8 bits, which are stored and converted. */
#ifndef HEDDLE_CUDA_FP8_H
#define HEDDLE_CUDA_FP8_H

/* Programs test for CUDA's include guard. */
#define __CUDA_FP8_H__

#include "cuda_bf16.h"
#include "cuda_fp16.h"

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;

typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t {
	__NV_E4M3,
	__NV_E5M2
} __nv_fp8_interpretation_t;

#ifdef __cplusplus
#define __CUDA_FP8_TYPES_EXIST__

extern "C++" {
#include "heddle/names_hide.h"

#include "heddle/half/bytes.h"
#include "heddle/half/byte_types.h"

/* From one type and its pair, whose members are a One. */
#define __HEDDLE_TO_BYTES(name, name2, T, T2, One, Two) \
	static __HEDDLE_BOTH __nv_fp8_storage_t __nv_cvt_##name##_to_fp8(T __a, \
	    __nv_saturation_t __limit, __nv_fp8_interpretation_t __format) \
	{ \
		float __x = __heddle::odd_float(One(__a)); \
\
		return __format == __NV_E4M3 \
		    ? __heddle::e4m3::nearest(__x, __limit == __NV_SATFINITE) \
		    : __heddle::e5m2::nearest(__x, __limit == __NV_SATFINITE); \
	} \
	static __HEDDLE_BOTH __nv_fp8x2_storage_t __nv_cvt_##name##2_to_fp8x2( \
	    T2 __a, __nv_saturation_t __limit, \
	    __nv_fp8_interpretation_t __format) \
	{ \
		return __format == __NV_E4M3 \
		    ? __heddle::two_bytes<__heddle::e4m3>(Two(__a), \
			  __limit == __NV_SATFINITE) \
		    : __heddle::two_bytes<__heddle::e5m2>(Two(__a), \
			  __limit == __NV_SATFINITE); \
	}
#define __HEDDLE_TO_POWERS(name, name2, T, T2, One, Two) \
	static __HEDDLE_BOTH __nv_fp8_storage_t __nv_cvt_##name##_to_e8m0(T __a, \
	    __nv_saturation_t __limit, enum cudaRoundMode __mode) \
	{ \
		return __heddle::e8m0::round(__heddle::odd_float(One(__a)), \
		    __limit == __NV_SATFINITE, __mode == cudaRoundPosInf); \
	} \
	static __HEDDLE_BOTH __nv_fp8x2_storage_t __nv_cvt_##name2##_to_e8m0x2( \
	    T2 __a, __nv_saturation_t __limit, enum cudaRoundMode __mode) \
	{ \
		return (__nv_fp8x2_storage_t)( \
		    __nv_cvt_##name##_to_e8m0(Two(__a).x, __limit, __mode) | \
		    __nv_cvt_##name##_to_e8m0(Two(__a).y, __limit, __mode) << 8); \
	}
#define __HEDDLE_WIDE_TYPES(X) \
	X(float, float2, float, float2, float, float2) \
	X(double, double2, double, double2, double, double2) \
	X(bfloat16raw, bfloat162raw, __nv_bfloat16_raw, __nv_bfloat162_raw, \
	    __nv_bfloat16, __nv_bfloat162)
__HEDDLE_WIDE_TYPES(__HEDDLE_TO_BYTES)
__HEDDLE_WIDE_TYPES(__HEDDLE_TO_POWERS)
__HEDDLE_TO_BYTES(halfraw, halfraw2, __half_raw, __half2_raw, __half, __half2)
#undef __HEDDLE_WIDE_TYPES
#undef __HEDDLE_TO_POWERS
#undef __HEDDLE_TO_BYTES

#include "heddle/names_restore.h"

static __HEDDLE_BOTH __half_raw
__nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t __a,
    __nv_fp8_interpretation_t __format)
{
	return __float2half(__format == __NV_E4M3 ? __heddle::e4m3::widen(__a)
						  : __heddle::e5m2::widen(__a));
}

static __HEDDLE_BOTH __half2_raw
__nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t __a,
    __nv_fp8_interpretation_t __format)
{
	return {__nv_cvt_fp8_to_halfraw((__nv_fp8_storage_t)__a, __format).x,
	    __nv_cvt_fp8_to_halfraw((__nv_fp8_storage_t)(__a >> 8), __format).x};
}

static __HEDDLE_BOTH __nv_bfloat16_raw
__nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t __a)
{
	return __float2bfloat16(__heddle::e8m0::widen(__a));
}

static __HEDDLE_BOTH __nv_bfloat162_raw
__nv_cvt_e8m0x2_to_bf162raw(__nv_fp8x2_storage_t __a)
{
	return {__nv_cvt_e8m0_to_bf16raw((__nv_fp8_storage_t)__a).x,
	    __nv_cvt_e8m0_to_bf16raw((__nv_fp8_storage_t)(__a >> 8)).x};
}
}
#endif

#endif
