/* The fast float intrinsics, which --use_fast_math also selects. */
#ifndef HEDDLE_MATH_FAST_H
#define HEDDLE_MATH_FAST_H

/* glibc declares these names too, and to gcc they are the same functions. */
#ifdef __HEDDLE_GCC_PASS
#define __HEDDLE_INTRINSIC __HEDDLE_YIELDING static __HEDDLE_DEVICE
#else
#define __HEDDLE_INTRINSIC static __HEDDLE_DEVICE
#endif

#define __HEDDLE_FAST(name, vectorized) \
	__HEDDLE_INTRINSIC float __##name##f(float x) \
	{ \
		return __heddle_vectorized() \
		    ? __heddle::vectorized \
		    : __heddle::driver::native_##name(x); \
	}
__HEDDLE_FAST(exp, exp(x))
__HEDDLE_FAST(exp10, exp(x * 2.3025851f))
__HEDDLE_FAST(log, log(x))
__HEDDLE_FAST(log2, log2(x))
__HEDDLE_FAST(log10, log10(x))
__HEDDLE_FAST(sin, rough_sincos(x).sine)
__HEDDLE_FAST(cos, rough_sincos(x).cosine)
#undef __HEDDLE_FAST

__HEDDLE_INTRINSIC void
__sincosf(float x, float *sine, float *cosine)
{
	*sine = __sinf(x);
	*cosine = __cosf(x);
}

__HEDDLE_INTRINSIC float
__fdividef(float x, float y)
{
	return __heddle_vectorized() ? x / y
				     : __heddle::driver::native_divide(x, y);
}

__HEDDLE_INTRINSIC float
__tanf(float x)
{
	return __fdividef(__sinf(x), __cosf(x));
}

__HEDDLE_INTRINSIC float
__tanhf(float x)
{
	return __heddle::chosen::tanh(x);
}

__HEDDLE_INTRINSIC float
__powf(float x, float y)
{
	float power = y * __log2f(x);

	return __heddle_vectorized() ? __heddle::exp2(power)
				     : __heddle::driver::native_exp2(power);
}

/* NaN becomes zero. */
__HEDDLE_INTRINSIC float
__saturatef(float x)
{
	return __heddle::nvidia::saturate(x > 1 ? 1 : x > 0 ? x : 0, x);
}

#undef __HEDDLE_INTRINSIC

#endif
