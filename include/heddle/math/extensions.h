/*
 * The public names of the math functions that C++ does not have.  Host code
 * gets those that the C library lacks too.  All are templates, which cost
 * nothing until they are used and yield to a C library that has caught up.
 */
#ifndef HEDDLE_MATH_EXTENSIONS_H
#define HEDDLE_MATH_EXTENSIONS_H

#define __HEDDLE_HOST inline __host__
#define __HEDDLE_IS(side, Result, name, parameters, ...) \
	__HEDDLE_YIELDING static side Result name parameters \
	{ \
		return __VA_ARGS__; \
	}
#define __HEDDLE_UNARY(side, name, single, result) \
	__HEDDLE_IS(side, float, name##f, (float x), single) \
	__HEDDLE_IS(side, float, name, (float x), single) \
	__HEDDLE_IS(side, double, name, (double x), result) \
	template <class T> \
	static side \
	    typename __heddle::enable_if<std::is_integral<T>::value, \
		double>::type \
	    name(T integer) \
	{ \
		double x = integer; \
		return result; \
	}
#define __HEDDLE_OURS_ON(side, name) \
	__HEDDLE_UNARY(side, name, __heddle::name(x), __heddle::name(x))
#define __HEDDLE_OURS(name) __HEDDLE_OURS_ON(__HEDDLE_BOTH, name)

/*
 * glibc has these from 2.41 or 2.42.  In a __host__ __device__ function, only one
 * that is for the device alone wins over the C library's.
 */
__HEDDLE_OURS_ON(__HEDDLE_HOST, sinpi)
__HEDDLE_OURS_ON(__HEDDLE_HOST, cospi)
__HEDDLE_OURS_ON(__HEDDLE_HOST, rsqrt)
#ifndef __HEDDLE_GCC_PASS
__HEDDLE_OURS_ON(__HEDDLE_DEVICE, sinpi)
__HEDDLE_OURS_ON(__HEDDLE_DEVICE, cospi)
__HEDDLE_UNARY(__HEDDLE_DEVICE, rsqrt, __heddle::chosen::rsqrt(x),
    __heddle::chosen::rsqrt(x))
#endif

__HEDDLE_OURS(rcbrt)
__HEDDLE_OURS(erfcx)
__HEDDLE_OURS(erfinv)
__HEDDLE_OURS(erfcinv)
__HEDDLE_OURS(normcdf)
__HEDDLE_OURS(normcdfinv)

#define __HEDDLE_BESSEL(name, function, n) \
	__HEDDLE_UNARY(__HEDDLE_DEVICE, name, \
	    (float)__heddle::function<double>(n, x), __heddle::function(n, x))
#define __HEDDLE_ANY_ORDER(name) \
	__HEDDLE_IS(__HEDDLE_DEVICE, float, name##f, (int n, float x), \
	    (float)__heddle::name<double>(n, x)) \
	__HEDDLE_IS(__HEDDLE_DEVICE, float, name, (int n, float x), \
	    (float)__heddle::name<double>(n, x)) \
	__HEDDLE_IS(__HEDDLE_DEVICE, double, name, (int n, double x), \
	    __heddle::name(n, x))
__HEDDLE_BESSEL(cyl_bessel_i0, bessel_i, 0)
__HEDDLE_BESSEL(cyl_bessel_i1, bessel_i, 1)
#ifndef __HEDDLE_GCC_PASS
__HEDDLE_BESSEL(j0, jn, 0)
__HEDDLE_BESSEL(j1, jn, 1)
__HEDDLE_BESSEL(y0, yn, 0)
__HEDDLE_BESSEL(y1, yn, 1)
__HEDDLE_ANY_ORDER(jn)
__HEDDLE_ANY_ORDER(yn)
#endif

#define __HEDDLE_LENGTHS(r, reciprocal, f, T) \
	__HEDDLE_IS(__HEDDLE_DEVICE, T, r##norm3d##f, (T x, T y, T z), \
	    __heddle::length_of(reciprocal, x, y, z)) \
	__HEDDLE_IS(__HEDDLE_DEVICE, T, r##norm4d##f, (T x, T y, T z, T w), \
	    __heddle::length_of(reciprocal, x, y, z, w)) \
	__HEDDLE_IS(__HEDDLE_DEVICE, T, r##norm##f, (int count, const T *v), \
	    __heddle::length(count, v, reciprocal))
#define __HEDDLE_PRECISION(f, T) \
	__HEDDLE_LENGTHS(, false, f, T) \
	__HEDDLE_LENGTHS(r, true, f, T) \
	__HEDDLE_IS(__HEDDLE_DEVICE, T, rhypot##f, (T x, T y), \
	    __heddle::length_of(true, x, y))
__HEDDLE_PRECISION(f, float)
__HEDDLE_PRECISION(, double)

#define __HEDDLE_SINCOS(side, name, T, function) \
	__HEDDLE_YIELDING static side void name(T x, T *sine, T *cosine) \
	{ \
		__heddle::angle<T> a = function; \
		*sine = a.sine; \
		*cosine = a.cosine; \
	}
#ifdef __USE_FAST_MATH__
#define __HEDDLE_SINCOSF (__heddle::angle<float>{__sinf(x), __cosf(x)})
__HEDDLE_IS(__HEDDLE_DEVICE, float, fdividef, (float x, float y),
    __fdividef(x, y))
#else
#define __HEDDLE_SINCOSF __heddle::chosen::sincos(x)
__HEDDLE_IS(__HEDDLE_DEVICE, float, fdividef, (float x, float y), x / y)
#endif
__HEDDLE_IS(__HEDDLE_DEVICE, double, fdivide, (double x, double y), x / y)
#ifndef __HEDDLE_GCC_PASS
__HEDDLE_SINCOS(__HEDDLE_DEVICE, sincosf, float, __HEDDLE_SINCOSF)
__HEDDLE_SINCOS(__HEDDLE_DEVICE, sincos, float, __HEDDLE_SINCOSF)
__HEDDLE_SINCOS(__HEDDLE_DEVICE, sincos, double, __heddle::chosen::sincos(x))
#endif
__HEDDLE_SINCOS(__HEDDLE_BOTH, sincospif, float, __heddle::sincospi(x))
__HEDDLE_SINCOS(__HEDDLE_BOTH, sincospi, float, __heddle::sincospi(x))
__HEDDLE_SINCOS(__HEDDLE_BOTH, sincospi, double, __heddle::sincospi(x))
__HEDDLE_IS(__HEDDLE_HOST, void, sincos, (float x, float *sine, float *cosine),
    sincosf(x, sine, cosine))

#undef __HEDDLE_SINCOSF
#undef __HEDDLE_SINCOS
#undef __HEDDLE_PRECISION
#undef __HEDDLE_LENGTHS
#undef __HEDDLE_ANY_ORDER
#undef __HEDDLE_BESSEL
#undef __HEDDLE_OURS
#undef __HEDDLE_OURS_ON
#undef __HEDDLE_UNARY
#undef __HEDDLE_IS
#undef __HEDDLE_HOST

#endif
