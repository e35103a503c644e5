/*
 * The public names of the math functions: NAMEf, and NAME on float, double and
 * integers, at global scope and in std.
 */
#ifndef HEDDLE_MATH_OVERLOADS_H
#define HEDDLE_MATH_OVERLOADS_H

namespace __heddle {

/* What <cmath> computes in: float if all are float, otherwise double. */
template <class T, bool = __is_arithmetic(T) || __is_enum(T)> struct real {};
template <class T> struct real<T, true> {
	typedef double type;
};
template <> struct real<float, true> {
	typedef float type;
};

} // namespace __heddle

#define __HEDDLE_REAL_OF(T) typename __heddle::real<T>::type()
#define __HEDDLE_IS(Result, name, parameters, ...) \
	static __HEDDLE_DEVICE Result name parameters \
	{ \
		return __VA_ARGS__; \
	}
/* Shaped like <cmath>'s templates, so that only the side tells them apart. */
#define __HEDDLE_PROMOTE1(name, ...) \
	template <class T> \
	static __HEDDLE_DEVICE \
	    typename __heddle::enable_if<__is_integral(T), __VA_ARGS__>::type \
	    name(T x) \
	{ \
		return ::name((double)x); \
	}
#define __HEDDLE_PROMOTE2(name) \
	template <class T, class U> \
	static __HEDDLE_DEVICE decltype(__HEDDLE_REAL_OF(T) + \
	    __HEDDLE_REAL_OF(U)) name(T x, U y) \
	{ \
		typedef decltype(__HEDDLE_REAL_OF(T) + __HEDDLE_REAL_OF(U)) R; \
		return ::name((R)x, (R)y); \
	}
#define __HEDDLE_IN_STD(name) \
	namespace std { \
	using ::name; \
	using ::name##f; \
	}

/* single is the value for floats, and result for doubles. */
#define __HEDDLE_UNARY_AS(name, Float, Double, single, result) \
	__HEDDLE_IS(Float, name##f, (float x), single) \
	__HEDDLE_IS(Float, name, (float x), name##f(x)) \
	__HEDDLE_IS(Double, name, (double x), result) \
	__HEDDLE_PROMOTE1(name, Double) \
	__HEDDLE_IN_STD(name)
#define __HEDDLE_UNARY(name, from) \
	__HEDDLE_UNARY_AS(name, float, double, from::name(x), from::name(x))
#define __HEDDLE_BINARY_AS(name, single, result) \
	__HEDDLE_IS(float, name##f, (float x, float y), single) \
	__HEDDLE_IS(float, name, (float x, float y), name##f(x, y)) \
	__HEDDLE_IS(double, name, (double x, double y), result) \
	__HEDDLE_PROMOTE2(name) \
	__HEDDLE_IN_STD(name)
#define __HEDDLE_BINARY(name, from) \
	__HEDDLE_BINARY_AS(name, from::name(x, y), from::name(x, y))
#define __HEDDLE_TO_INTEGER(name, Integer, result) \
	__HEDDLE_UNARY_AS(name, Integer, Integer, result, result)
#define __HEDDLE_WITH(name, Float, Double, result) \
	__HEDDLE_IS(float, name##f, (float x, Float y), result) \
	__HEDDLE_IS(float, name, (float x, Float y), result) \
	__HEDDLE_IS(double, name, (double x, Double y), result) \
	__HEDDLE_IN_STD(name)
#define __HEDDLE_WITH_PROMOTED(name, Other, result) \
	template <class T> \
	static __HEDDLE_DEVICE \
	    typename __heddle::enable_if<__is_integral(T), double>::type \
	    name(T integer, Other y) \
	{ \
		double x = integer; \
		return result; \
	} \
	__HEDDLE_WITH(name, Other, Other, result)

#ifdef __USE_FAST_MATH__
#define __HEDDLE_FLOAT(name) __##name##f
#else
#define __HEDDLE_FLOAT(name) __heddle::chosen::name
#endif
#define __HEDDLE_HAS_FAST(name) \
	__HEDDLE_UNARY_AS(name, float, double, __HEDDLE_FLOAT(name)(x), \
	    __heddle::chosen::name(x))

#define __HEDDLE_DRIVER1(name) __HEDDLE_UNARY(name, __heddle::driver)
#define __HEDDLE_DRIVER2(name) __HEDDLE_BINARY(name, __heddle::driver)
__HEDDLE_DRIVER_ONLY(__HEDDLE_DRIVER1, __HEDDLE_DRIVER2)

__HEDDLE_HAS_FAST(sin)
__HEDDLE_HAS_FAST(cos)
__HEDDLE_HAS_FAST(tan)
__HEDDLE_HAS_FAST(exp)
__HEDDLE_HAS_FAST(exp10)
__HEDDLE_HAS_FAST(log)
__HEDDLE_HAS_FAST(log2)
__HEDDLE_HAS_FAST(log10)
#ifdef __USE_FAST_MATH__
__HEDDLE_BINARY_AS(pow,
    __builtin_constant_p(y) && y == 2 ? x * x : __powf(x, y),
    __heddle::chosen::pow(x, y))
#else
__HEDDLE_BINARY(pow, __heddle::chosen)
#endif
__HEDDLE_BINARY(fmod, __heddle::chosen)
__HEDDLE_BINARY(remainder, __heddle::chosen)
__HEDDLE_UNARY(exp2, __heddle::chosen)
__HEDDLE_UNARY(tanh, __heddle::chosen)
__HEDDLE_UNARY(erf, __heddle::chosen)
__HEDDLE_UNARY(lgamma, __heddle::chosen)
__HEDDLE_UNARY(tgamma, __heddle)
__HEDDLE_UNARY(erfc, __heddle::chosen)
__HEDDLE_UNARY(cbrt, __heddle::chosen)
__HEDDLE_UNARY(sqrt, __heddle)
__HEDDLE_UNARY(fabs, __heddle)
__HEDDLE_UNARY(floor, __heddle)
__HEDDLE_UNARY(ceil, __heddle)
__HEDDLE_UNARY(trunc, __heddle)
__HEDDLE_UNARY(round, __heddle)
__HEDDLE_UNARY(rint, __heddle)
__HEDDLE_UNARY(nearbyint, __heddle)
__HEDDLE_UNARY(logb, __heddle)
__HEDDLE_BINARY(fmin, __heddle)
__HEDDLE_BINARY(fmax, __heddle)
__HEDDLE_BINARY(fdim, __heddle)
__HEDDLE_BINARY(copysign, __heddle)
__HEDDLE_BINARY(nextafter, __heddle)
__HEDDLE_TO_INTEGER(ilogb, int, __heddle::ilogb(x))
__HEDDLE_TO_INTEGER(lrint, long,
    __heddle::to_integer<long>(x, __heddle::nearest))
__HEDDLE_TO_INTEGER(llrint, long long,
    __heddle::to_integer<long long>(x, __heddle::nearest))
__HEDDLE_TO_INTEGER(lround, long,
    __heddle::to_integer<long>(__heddle::round(x), __heddle::to_zero))
__HEDDLE_TO_INTEGER(llround, long long,
    __heddle::to_integer<long long>(__heddle::round(x), __heddle::to_zero))
__HEDDLE_WITH_PROMOTED(frexp, int *, __heddle::frexp(x, y))
__HEDDLE_WITH_PROMOTED(ldexp, int, __heddle::ldexp(x, y))
__HEDDLE_WITH_PROMOTED(scalbn, int, __heddle::ldexp(x, y))
__HEDDLE_WITH_PROMOTED(scalbln, long, __heddle::scalbln(x, y))
__HEDDLE_WITH(modf, float *, double *, __heddle::modf(x, y))

#define __HEDDLE_TERNARY(name, Float, Double, from) \
	__HEDDLE_IS(float, name##f, (float x, float y, Float z), \
	    from::name(x, y, z)) \
	__HEDDLE_IS(float, name, (float x, float y, Float z), \
	    from::name(x, y, z)) \
	__HEDDLE_IS(double, name, (double x, double y, Double z), \
	    from::name(x, y, z))
__HEDDLE_TERNARY(fma, float, double, __heddle)
__HEDDLE_TERNARY(remquo, int *, int *, __heddle::chosen)

template <class T, class U, class V>
static __HEDDLE_DEVICE decltype(__HEDDLE_REAL_OF(T) + __HEDDLE_REAL_OF(U) +
    __HEDDLE_REAL_OF(V))
fma(T x, U y, V z)
{
	return __heddle::fma<decltype(fma(x, y, z))>(x, y, z);
}

template <class T, class U>
static __HEDDLE_DEVICE decltype(__HEDDLE_REAL_OF(T) + __HEDDLE_REAL_OF(U))
remquo(T x, U y, int *z)
{
	return __heddle::chosen::remquo<decltype(remquo(x, y, z))>(x, y, z);
}

__HEDDLE_IN_STD(fma)
__HEDDLE_IN_STD(remquo)

/* Unlike the C library's, these use no payload. */
__HEDDLE_IS(float, nanf, (const char *), __builtin_nanf(""))
__HEDDLE_IS(double, nan, (const char *), __builtin_nan(""))
__HEDDLE_IN_STD(nan)

__HEDDLE_IS(float, abs, (float x), __heddle::fabs(x))
__HEDDLE_IS(double, abs, (double x), __heddle::fabs(x))

/* <cmath>'s own isnan and the like are constexpr, and so serve the device. */
#define __HEDDLE_CLASSIFY(name, function) \
	__HEDDLE_IS(int, name, (double x), __heddle::function(x)) \
	__HEDDLE_IS(int, name##f, (float x), __heddle::function(x))
__HEDDLE_CLASSIFY(__isnan, isnan)
__HEDDLE_CLASSIFY(__isinf, isinf)
__HEDDLE_CLASSIFY(__finite, isfinite)
__HEDDLE_CLASSIFY(__signbit, signbit)

#undef __HEDDLE_CLASSIFY
#undef __HEDDLE_TERNARY
#undef __HEDDLE_DRIVER2
#undef __HEDDLE_DRIVER1
#undef __HEDDLE_DRIVER_ONLY
#undef __HEDDLE_HAS_FAST
#undef __HEDDLE_FLOAT
#undef __HEDDLE_WITH_PROMOTED
#undef __HEDDLE_WITH
#undef __HEDDLE_TO_INTEGER
#undef __HEDDLE_BINARY
#undef __HEDDLE_BINARY_AS
#undef __HEDDLE_UNARY
#undef __HEDDLE_UNARY_AS
#undef __HEDDLE_IN_STD
#undef __HEDDLE_PROMOTE2
#undef __HEDDLE_PROMOTE1
#undef __HEDDLE_IS
#undef __HEDDLE_REAL_OF

#endif
