/*
 * The OpenCL driver's math functions, and the choice between them and ours.
 *
 * On a GPU the driver's are built on the hardware's own approximations.  In the
 * warp form they are calls, and ours are inlined and vectorised.  Where some
 * driver misses CUDA's bound, only NVIDIA's is used.
 */
#ifndef HEDDLE_MATH_DRIVER_H
#define HEDDLE_MATH_DRIVER_H

#define __HEDDLE_CL1(name) \
	__HEDDLE_PURE float name(float) __asm__("__heddle_cl_" #name "_f32"); \
	__HEDDLE_PURE double name(double) __asm__("__heddle_cl_" #name "_f64");
#define __HEDDLE_CL2(name) \
	__HEDDLE_PURE float name(float, float) __asm__( \
	    "__heddle_cl_" #name "_f32"); \
	__HEDDLE_PURE double name(double, double) __asm__( \
	    "__heddle_cl_" #name "_f64");

#define __HEDDLE_DRIVER_ONLY(X1, X2) \
	X1(acos) X1(acosh) X1(asin) X1(asinh) X1(atan) X1(atanh) X1(cosh) \
	X1(expm1) X1(log1p) X1(sinh) X2(atan2) X2(hypot)
#define __HEDDLE_BY_FORM(X) \
	X(exp) X(exp2) X(exp10) X(log) X(log2) X(log10) X(rsqrt)

namespace __heddle {
namespace driver {

__HEDDLE_DRIVER_ONLY(__HEDDLE_CL1, __HEDDLE_CL2)
__HEDDLE_BY_FORM(__HEDDLE_CL1)
__HEDDLE_CL1(sin)
__HEDDLE_CL1(cos)
__HEDDLE_CL1(tan)
__HEDDLE_CL1(tanh)
__HEDDLE_CL1(erf)
__HEDDLE_CL1(erfc)
__HEDDLE_CL1(cbrt)
__HEDDLE_CL1(lgamma)
__HEDDLE_CL2(pow)
__HEDDLE_CL2(fmod)
__HEDDLE_CL2(remainder)
__HEDDLE_CL1(native_exp)
__HEDDLE_CL1(native_exp2)
__HEDDLE_CL1(native_exp10)
__HEDDLE_CL1(native_log)
__HEDDLE_CL1(native_log2)
__HEDDLE_CL1(native_log10)
__HEDDLE_CL1(native_sin)
__HEDDLE_CL1(native_cos)
__HEDDLE_CL2(native_divide)

/* A constant once the driver builds the kernel. */
__HEDDLE_PURE int has_cuda_math(float = 0) __asm__(
    "__heddle_cl_hd_has_cuda_math_f32");

} // namespace driver

namespace chosen {

#define __HEDDLE_CHOOSE(name) \
	template <class T> __HEDDLE_DEVICE T name(T x) \
	{ \
		return __heddle_vectorized() ? __heddle::name(x) \
					     : driver::name(x); \
	}
__HEDDLE_BY_FORM(__HEDDLE_CHOOSE)
__HEDDLE_CHOOSE(erf)
#undef __HEDDLE_CHOOSE

static __HEDDLE_DEVICE bool
on_nvidia()
{
	return !__heddle_vectorized() && driver::has_cuda_math();
}

/* Intel's CPU driver 2026 has tanh out by 3 ulps in float, and 2 in double. */
#define __HEDDLE_CHOOSE(name) \
	template <class T> __HEDDLE_DEVICE T name(T x) \
	{ \
		return on_nvidia() ? driver::name(x) : __heddle::name(x); \
	}
__HEDDLE_CHOOSE(tanh)
__HEDDLE_CHOOSE(erfc)
__HEDDLE_CHOOSE(cbrt)
#undef __HEDDLE_CHOOSE

/* NVIDIA's driver 580 is out by 6 ulps. */
__HEDDLE_YIELDING __HEDDLE_DEVICE float
erfc(float x)
{
	return __heddle::erfc(x);
}

__HEDDLE_YIELDING __HEDDLE_DEVICE double
erf(double x)
{
	return driver::erf(x);
}

template <class T>
__HEDDLE_DEVICE bool
driver_reduces(T x)
{
	return !__heddle_vectorized() || __builtin_expect(is_huge_angle(x), 0);
}

template <class T>
__HEDDLE_DEVICE angle<T>
sincos(T x)
{
	if (!driver_reduces(x))
		return moderate_sincos(x);
	return {driver::sin(x), driver::cos(x)};
}

__HEDDLE_YIELDING __HEDDLE_DEVICE angle<double>
sincos(double x)
{
	if (!__heddle_vectorized() && !driver::has_cuda_math())
		return any_sincos(x);
	return sincos<double>(x);
}

template <class T>
__HEDDLE_DEVICE T
sin(T x)
{
	return sincos(x).sine;
}

template <class T>
__HEDDLE_DEVICE T
cos(T x)
{
	return sincos(x).cosine;
}

__HEDDLE_YIELDING __HEDDLE_DEVICE float
tan(float x)
{
	if (driver_reduces(x))
		return driver::tan(x);
	angle<float> a = moderate_sincos(x);
	return a.sine / a.cosine;
}

__HEDDLE_YIELDING __HEDDLE_DEVICE double
tan(double x)
{
	return on_nvidia() ? driver::tan(x) : tangent(x);
}

template <class T>
__HEDDLE_DEVICE T
pow(T x, T y)
{
	__HEDDLE_EXACT
	if (__builtin_constant_p(y) && y == 2)
		return x * x;
	return __heddle_vectorized() ? __heddle::pow(x, y) : driver::pow(x, y);
}

/* PoCL 3.1 overflows too soon.  So far out, one term of Stirling's is all. */
template <class T>
__HEDDLE_DEVICE T
lgamma(T x)
{
	return x > (T)1e30f ? x * (driver::log(x) - 1) : driver::lgamma(x);
}

/* The warp form calls the driver's lane by lane, so it is the last resort. */
template <class T>
__HEDDLE_DEVICE bool
driver_divides(T x, T y)
{
	return !__heddle_vectorized() ||
	    __builtin_expect(!has_short_quotient(x, y), 0);
}

template <class T>
__HEDDLE_DEVICE T
fmod(T x, T y)
{
	return driver_divides(x, y) ? driver::fmod(x, y) : short_fmod(x, y);
}

template <class T>
__HEDDLE_DEVICE T
remainder(T x, T y)
{
	return driver_divides(x, y) ? driver::remainder(x, y)
				    : short_remainder(x, y);
}

/* OpenCL's remquo takes a pointer.  CUDA gives three bits of the quotient. */
template <class T>
__HEDDLE_DEVICE T
remquo(T x, T y, int *quotient)
{
	T a = fabs(x), b = fabs(y), rest = chosen::remainder(a, b);
	T count = rint(chosen::fmod(a, 8 * b) / b - rest / b);
	int low = isnan(count) ? 0 : (int)count & 7;

	*quotient = signbit(x) != signbit(y) ? -low : low;
	return signbit(x) ? -rest : rest;
}

} // namespace chosen
} // namespace __heddle

#undef __HEDDLE_BY_FORM
#undef __HEDDLE_CL2
#undef __HEDDLE_CL1

#endif
