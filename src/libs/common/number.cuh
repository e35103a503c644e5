/*
 * Reading and writing numbers of a type that is known only at run time, as
 * complex numbers of T.  Float kernels never touch a double, so that they run
 * on any device.
 */
#ifndef HEDDLE_LIBS_NUMBER_CUH
#define HEDDLE_LIBS_NUMBER_CUH

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "complex.cuh"
#include "number.h"

template <class T> constexpr bool is_single = sizeof(T) == sizeof(float);
template <class T>
constexpr int complex_type = is_single<T> ? CUDA_C_32F : CUDA_C_64F;

/* Call visit with a null pointer to the type. */
template <class T, class Visit>
DEVICE void
with_type(int type, Visit visit)
{
	if (type == (is_single<T> ? CUDA_R_32F : CUDA_R_64F))
		visit((T *)0);
	else if (type == complex_type<T>)
		visit((Complex<T> *)0);
	else if (type == CUDA_R_8I)
		visit((signed char *)0);
	else if constexpr (!is_single<T>)
		visit((int *)0);
	else if (type == CUDA_R_16F)
		visit((__half *)0);
	else
		visit((__nv_bfloat16 *)0);
}

template <class T, class From>
DEVICE Complex<T>
widened(From x)
{
	if constexpr (std::is_same_v<From, Complex<T>>)
		return x;
	else
		return {(T)x, 0};
}

template <class T>
DEVICE Complex<T>
load(const void *data, long long i, int type)
{
	Complex<T> value;

	with_type<T>(type,
	    [&](auto *p) { value = widened<T>(((decltype(p))data)[i]); });
	return value;
}

/* Integers wrap. */
template <class T>
DEVICE void
store(void *data, long long i, int type, Complex<T> value)
{
	with_type<T>(type, [&](auto *p) {
		typedef std::remove_pointer_t<decltype(p)> To;

		if constexpr (std::is_same_v<To, Complex<T>>)
			((To *)data)[i] = value;
		else if constexpr (std::is_same_v<To, int>)
			((To *)data)[i] = (long long)value.x;
		else if constexpr (sizeof(To) > 1)
			((To *)data)[i] = To(value.x);
	});
}

/* Where the type is known. */
template <class T>
DEVICE T
value_of(const libs_scalar &scalar)
{
	T value;

	if (scalar.address)
		return *(const T *)scalar.address;
	__builtin_memcpy(&value, scalar.bits, sizeof value);
	return value;
}

template <class T>
DEVICE Complex<T>
number_of(const libs_scalar &scalar)
{
	Complex<T> value;

	with_type<T>(scalar.type, [&](auto *p) {
		value = widened<T>(
		    value_of<std::remove_pointer_t<decltype(p)>>(scalar));
	});
	return value;
}

/* A real factor leaves an infinity in one part out of the other. */
template <class T>
DEVICE Complex<T>
scaled(Complex<T> factor, Complex<T> x)
{
	return factor.y == 0 ? x * factor.x : factor * x;
}

#endif
