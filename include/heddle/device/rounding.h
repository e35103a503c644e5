/*
 * Arithmetic in a named rounding mode, which is never fused.
 *
 * OpenCL only rounds to nearest.  So take that result, find which side of it
 * the true value lies on, and step to the neighbour if the mode asks for it.
 * Operands are scaled to near 1 first, so that the residue cannot underflow.
 */
#ifndef HEDDLE_DEVICE_ROUNDING_H
#define HEDDLE_DEVICE_ROUNDING_H

namespace __heddle {

/*
 * Turn a result that was rounded to nearest into that of another mode.  excess
 * is the true value less the rounded one; only its sign matters.
 */
template <class T, class Excess>
__HEDDLE_BOTH T
redirect(T rounded, Excess excess, rounding mode)
{
	bool up = mode == upward || (mode == to_zero && rounded < 0);
	bool down = mode == downward || (mode == to_zero && rounded > 0);

	if ((up && excess > 0) || (down && excess < 0))
		return nextafter(rounded, up ? infinity<T>() : -infinity<T>());
	return rounded;
}

__HEDDLE_REAL T
rounded_add(rounding mode, T a, T b)
{
	__HEDDLE_EXACT
	T sum = a + b;

	if (mode == nearest || !isfinite(a) || !isfinite(b))
		return sum;
	if (sum == 0)
		return mode == downward && (signbit(a) || signbit(b)) ? -(T)0
								      : sum;
	return redirect(sum,
	    fabs(a) > fabs(b) ? b - (sum - a) : a - (sum - b), mode);
}

__HEDDLE_REAL T
rounded_sub(rounding mode, T a, T b)
{
	return rounded_add(mode, a, -b);
}

__HEDDLE_REAL T
rounded_mul(rounding mode, T a, T b)
{
	__HEDDLE_EXACT
	T product = a * b;
	int ea, eb;

	if (mode == nearest || !isfinite(a) || !isfinite(b))
		return product;
	a = frexp(a, &ea);
	b = frexp(b, &eb);
	return redirect(product, fma(a, b, -ldexp(product, -ea - eb)), mode);
}

__HEDDLE_REAL T
rounded_div(rounding mode, T a, T b)
{
	__HEDDLE_EXACT
	T quotient = a / b;
	int ea, eb;

	if (mode == nearest || !isfinite(a) || !isfinite(b) || b == 0)
		return quotient;
	a = frexp(a, &ea);
	b = frexp(b, &eb);
	return redirect(quotient, b * fma(-ldexp(quotient, eb - ea), b, a),
	    mode);
}

__HEDDLE_REAL T
rounded_rcp(rounding mode, T a)
{
	return rounded_div(mode, (T)1, a);
}

__HEDDLE_REAL T
rounded_sqrt(rounding mode, T a)
{
	T root = sqrt(a);
	int e;

	if (mode == nearest || !isfinite(root))
		return root;
	T m = frexp(root, &e);
	return redirect(root, fma(-m, m, ldexp(a, -2 * e)), mode);
}

/* A value with the sign of the exact sum of four terms. */
__HEDDLE_REAL T
sign_of_sum(wide<T> a, wide<T> b)
{
	wide<T> low = exact_sum(a.low, b.low);
	wide<T> middle = exact_sum(a.high, low.high);
	wide<T> next = exact_sum(middle.low, b.high);
	wide<T> top = exact_sum(middle.high, next.high);

	return top.high != 0 ? top.high : next.low != 0 ? next.low : low.low;
}

__HEDDLE_REAL T
rounded_fma(rounding mode, T a, T b, T c)
{
	const int far = 2 * format<T>::fraction + 8;
	T result = fma(a, b, c);
	int ea, eb, ec;

	if (mode == nearest || !isfinite(a) || !isfinite(b) || !isfinite(c))
		return result;
	if (isinf(result))
		return redirect(result, -result, mode);
	if (a == 0 || b == 0)
		return rounded_add(mode, a * b, c);
	a = frexp(a, &ea);
	b = frexp(b, &eb);
	c = frexp(c, &ec);
	ec -= ea + eb;
	if (c != 0 && ec > far)
		return redirect(result, a * b, mode);

	/* An addend far below the product only decides the side. */
	T excess = sign_of_sum(exact_product(a, b),
	    exact_sum(ldexp(c, ec < -far ? -far : ec),
		-ldexp(result, -ea - eb)));
	if (result == 0 && excess == 0)
		return mode == downward ? -(T)0 : 0;
	return redirect(result, excess, mode);
}

} // namespace __heddle

#define __HEDDLE_DIRECTED(suffix, mode, name, op, T, parameters, ...) \
	static __HEDDLE_DEVICE T name##_##suffix parameters \
	{ \
		return __heddle::nvidia::op##_##suffix( \
		    __heddle::rounded_##op(mode, __VA_ARGS__), __VA_ARGS__); \
	}
#define __HEDDLE_MODES(name, op, T, parameters, ...) \
	static __HEDDLE_DEVICE T name##_rn parameters \
	{ \
		return __heddle::rounded_##op(__heddle::nearest, __VA_ARGS__); \
	} \
	__HEDDLE_DIRECTIONS(__HEDDLE_DIRECTED, name, op, T, parameters, __VA_ARGS__)
#define __HEDDLE_OPERATIONS(prefix, T) \
	__HEDDLE_MODES(prefix##add, add, T, (T a, T b), a, b) \
	__HEDDLE_MODES(prefix##sub, sub, T, (T a, T b), a, b) \
	__HEDDLE_MODES(prefix##mul, mul, T, (T a, T b), a, b) \
	__HEDDLE_MODES(prefix##div, div, T, (T a, T b), a, b) \
	__HEDDLE_MODES(prefix##rcp, rcp, T, (T a), a) \
	__HEDDLE_MODES(prefix##sqrt, sqrt, T, (T a), a)

__HEDDLE_OPERATIONS(__f, float)
__HEDDLE_OPERATIONS(__d, double)
__HEDDLE_MODES(__fmaf, fma, float, (float a, float b, float c), a, b, c)
__HEDDLE_MODES(__fmaf_ieee, fma, float, (float a, float b, float c), a, b, c)
__HEDDLE_MODES(__fma, fma, double, (double a, double b, double c), a, b, c)

#undef __HEDDLE_OPERATIONS
#undef __HEDDLE_MODES
#undef __HEDDLE_DIRECTED

/*
 * The correctly rounded 1 / sqrt(x).  Start two ulps below an estimate R, and
 * step up while R + 1/2 is still less than the true root.  In integers that
 * test is (2 R + 1)^2 M < 2^73, or that the upper 64 bits are below 2^9.
 */
__HEDDLE_YIELDING static __HEDDLE_DEVICE float
__frsqrt_rn(float x)
{
	int e;

	if (!(x > 0) || __heddle::isinf(x))
		return 1 / __heddle::sqrt(x);
	float m = __heddle::frexp(x, &e);
	m *= e & 1 ? 0.5f : 1;
	e = (e + 1) >> 1;

	/* m is M / 2^25, and its reciprocal root R / 2^23, in (1, 2]. */
	unsigned long long M = (unsigned)(m * 0x1p25f);
	unsigned long long R = (unsigned)(0x1p23f / __heddle::sqrt(m)) - 2;
#pragma nounroll
	for (int i = 0; i < 4; i++)
		R += __umul64hi((2 * R + 1) * (2 * R + 1), M) < 1 << 9;
	return __heddle::ldexp((float)(unsigned)R, -23 - e);
}

#endif
