/*
 * CUDA's qualifiers.  Those that say where code runs or data lives mean
 * nothing to a host compiler, so that one header can serve both.
 */
#ifndef HEDDLE_HOST_DEFINES_H
#define HEDDLE_HOST_DEFINES_H

/* Unless it sees this name, Thrust undefines __host__ and __device__. */
#define __HOST_DEFINES_H__

#ifdef __HEDDLE_EXPANDING
/* heddlecc looks for these words in the preprocessor's output. */
#define __host__ __host__
#define __device__ __device__
#define __global__ __global__
#define __shared__ __shared__
#define __constant__ __constant__
#define __managed__ __managed__
#elif defined(__CUDA__)
/* __noinline__ is one of clang's keywords. */
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ \
	__attribute__((device, annotate("heddle.managed"), \
	    section("heddle.managed")))
#else
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#endif

#if defined(__CUDA__) && defined(__clang__)
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __cluster_dims__(...) \
	_Pragma("GCC error \"thread block clusters are not supported by Heddle\"")
#else
#define __launch_bounds__(...)
#define __cluster_dims__(...)
#endif

#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)

/* Hints with no meaning here. */
#define __cudart_builtin__
#define __device_builtin__
#define __grid_constant__
#define __inline_hint__
#define __maxnreg__(count)
#define __nv_pure__

#define CUDARTAPI
#define CUDART_CB

#ifdef __cplusplus
#define __HEDDLE_DEFAULT(value) = value
#define __HEDDLE_BEGIN_C extern "C" {
#define __HEDDLE_END_C }
#else
#define __HEDDLE_DEFAULT(value)
#define __HEDDLE_BEGIN_C
#define __HEDDLE_END_C
#endif

#if defined(__cplusplus) && __cplusplus >= 201103L
#define __HEDDLE_CONSTEXPR constexpr
#else
#define __HEDDLE_CONSTEXPR
#endif

#endif
