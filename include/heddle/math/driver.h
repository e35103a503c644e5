/*
 * The OpenCL driver's math functions, and the choice between them and ours.
 *
 * On a GPU the driver's are faster, being built on the hardware's own
 * approximations.  In the warp form ours are, since they are inlined and
 * vectorised.  Where some driver misses CUDA's error bound, we use ours on
 * every device but NVIDIA's.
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

/* Functions of one and of two arguments that we have no code for. */
#define __HEDDLE_DRIVER_ONLY(X1, X2) \
	X1(acos) X1(acosh) X1(asin) X1(asinh) X1(atan) X1(atanh) X1(cosh) \
	X1(expm1) X1(log1p) X1(sinh) X2(atan2) X2(hypot)
/* Functions that are ours in the warp form, and otherwise the driver's. */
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

/* Whether this is NVIDIA's driver: a constant, from cl/driver_math.cl. */
__HEDDLE_PURE int has_cuda_math(float = 0) __asm__(
    "__heddle_cl_hd_has_cuda_math_f32");

} // namespace driver

namespace chosen {

#define __HEDDLE_OURS_IN_VECTORS(name) \
	template <class T> __HEDDLE_DEVICE T name(T x) \
	{ \
		return __heddle_vectorized() ? __heddle::name(x) \
					     : driver::name(x); \
	}
__HEDDLE_BY_FORM(__HEDDLE_OURS_IN_VECTORS)
__HEDDLE_OURS_IN_VECTORS(erf)
#undef __HEDDLE_OURS_IN_VECTORS

static __HEDDLE_DEVICE bool
on_nvidia()
{
	return !__heddle_vectorized() && driver::has_cuda_math();
}

/* Intel's CPU driver 2026 has tanh out by 3 ulps in float, and 2 in double. */
#define __HEDDLE_OURS_UNLESS_NVIDIA(name) \
	template <class T> __HEDDLE_DEVICE T name(T x) \
	{ \
		return on_nvidia() ? driver::name(x) : __heddle::name(x); \
	}
__HEDDLE_OURS_UNLESS_NVIDIA(tanh)
__HEDDLE_OURS_UNLESS_NVIDIA(erfc)
__HEDDLE_OURS_UNLESS_NVIDIA(cbrt)
#undef __HEDDLE_OURS_UNLESS_NVIDIA

struct near_math {
	static __HEDDLE_DEVICE float
	reciprocal(float x)
	{
		return driver::native_divide(1.0f, x);
	}

	static __HEDDLE_DEVICE float
	exp(float x)
	{
		return on_nvidia() ? driver::exp(x) : __heddle::exp(x);
	}
};

/* In float even NVIDIA's driver 580 is out, by 6 ulps. */
__HEDDLE_YIELDING __HEDDLE_DEVICE float
erfc(float x)
{
	return quick_erfc<near_math>(x);
}

/* A CPU may have a quick estimate too: see cl/driver_math.cl. */
__HEDDLE_YIELDING __HEDDLE_DEVICE float
rsqrt(float x)
{
	return driver::rsqrt(x);
}

/* We have erf only for float. */
__HEDDLE_YIELDING __HEDDLE_DEVICE double
erf(double x)
{
	return driver::erf(x);
}

/* Whether to leave an angle to the driver.  The warp form keeps all but huge. */
template <class T>
__HEDDLE_DEVICE bool
driver_reduces(T x)
{
	return !__heddle_vectorized() || __builtin_expect(is_huge_angle(x), 0);
}

/* NVIDIA's driver would reduce the angle twice. */
template <class T>
__HEDDLE_DEVICE angle<T>
shared_sincos(T x)
{
	bool ours = __heddle_vectorized() || on_nvidia();

	if (ours && __builtin_expect(!is_huge_angle(x), 1))
		return moderate_sincos(x);
	return {driver::sin(x), driver::cos(x)};
}

__HEDDLE_YIELDING __HEDDLE_DEVICE angle<float>
sincos(float x)
{
	return shared_sincos(x);
}

/* Intel's CPU driver 2026 is out by 3 ulps. */
__HEDDLE_YIELDING __HEDDLE_DEVICE angle<double>
sincos(double x)
{
	return __heddle_vectorized() || on_nvidia() ? shared_sincos(x)
						    : any_sincos(x);
}

__HEDDLE_YIELDING __HEDDLE_DEVICE float
sin(float x)
{
	return driver_reduces(x) ? driver::sin(x) : moderate_sincos(x).sine;
}

__HEDDLE_YIELDING __HEDDLE_DEVICE float
cos(float x)
{
	return driver_reduces(x) ? driver::cos(x) : moderate_sincos(x).cosine;
}

/* NVIDIA's driver is slower than we are. */
__HEDDLE_YIELDING __HEDDLE_DEVICE double
sin(double x)
{
	if (!on_nvidia())
		return sincos(x).sine;
	return is_huge_angle(x) ? driver::sin(x)
				: times_sign(tabled_sine(x, 0), x);
}

__HEDDLE_YIELDING __HEDDLE_DEVICE double
cos(double x)
{
	if (!on_nvidia())
		return sincos(x).cosine;
	return is_huge_angle(x) ? driver::cos(x) : tabled_sine(x, 1);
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
	return __heddle::pow(x, y);
}

/*
 * PoCL 3.1's lgamma overflows too soon.  For such large x, the first term of
 * Stirling's series is accurate to the last bit.
 */
template <class T>
__HEDDLE_DEVICE T
lgamma(T x)
{
	const T large = (T)1e30f;

	return x > large ? x * (driver::log(x) - 1) : driver::lgamma(x);
}

/*
 * Take an even multiple of y from x, which changes neither remainder, so that
 * the quotient is short.  A quotient of up to twice the length takes one step of
 * ours.  The rest are for the driver, which the warp form calls lane by lane.
 */
template <class T>
__HEDDLE_DEVICE T
shorten_quotient(T x, T y)
{
	if (__builtin_expect(has_short_quotient(x, y), 1))
		return x;

	T multiple = y * quotient_limit<T>();
	return has_short_quotient(x, multiple) ? short_fmod(x, multiple)
					       : driver::fmod(x, multiple);
}

template <class T>
__HEDDLE_DEVICE T
fmod(T x, T y)
{
	return __heddle_vectorized() ? short_fmod(shorten_quotient(x, y), y)
				     : driver::fmod(x, y);
}

template <class T>
__HEDDLE_DEVICE T
remainder(T x, T y)
{
	return __heddle_vectorized()
	    ? short_remainder(shorten_quotient(x, y), y)
	    : driver::remainder(x, y);
}

/*
 * OpenCL's remquo takes a pointer, which builtins.h has no way to pass.  CUDA
 * gives only the low three bits of the quotient, and a modulo 8 b has the same.
 */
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
