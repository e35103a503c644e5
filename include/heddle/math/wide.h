/*
 * Arithmetic at twice the precision of float or double.  A value is a pair: the
 * rounded result, and what the rounding lost.  In float, exact_sum(1, 1e-10) is
 * {1, 1e-10}.
 */
#ifndef HEDDLE_MATH_WIDE_H
#define HEDDLE_MATH_WIDE_H

namespace __heddle {

/* An unevaluated sum that carries about twice the precision of T. */
template <class T> struct wide {
	T high, low;
};

__HEDDLE_REAL wide<T>
exact_sum(T a, T b)
{
	__HEDDLE_EXACT
	T sum = a + b, part = sum - a;

	return {sum, (a - (sum - part)) + (b - part)};
}

/* Cheaper, if a is zero or has at least the exponent of b. */
__HEDDLE_REAL wide<T>
ordered_sum(T a, T b)
{
	__HEDDLE_EXACT
	T sum = a + b;

	return {sum, b - (sum - a)};
}

__HEDDLE_REAL wide<T>
exact_product(T a, T b)
{
	__HEDDLE_EXACT
	T product = a * b;

	return {product, fma(a, b, -product)};
}

__HEDDLE_REAL wide<T>
widen(T a)
{
	return {a, 0};
}

__HEDDLE_REAL wide<T>
operator-(wide<T> a)
{
	return {-a.high, -a.low};
}

__HEDDLE_REAL wide<T>
operator+(wide<T> a, wide<T> b)
{
	wide<T> sum = exact_sum(a.high, b.high);

	return ordered_sum(sum.high, sum.low + (a.low + b.low));
}

__HEDDLE_REAL wide<T>
operator-(wide<T> a, wide<T> b)
{
	return a + -b;
}

/* Products and quotients are not normalised: high + low is their value. */
__HEDDLE_REAL wide<T>
operator*(wide<T> a, T b)
{
	wide<T> p = exact_product(a.high, b);

	return {p.high, fma(a.low, b, p.low)};
}

__HEDDLE_REAL wide<T>
operator*(wide<T> a, wide<T> b)
{
	wide<T> p = a * b.high;

	return {p.high, fma(a.high, b.low, p.low)};
}

__HEDDLE_REAL wide<T>
operator/(wide<T> a, wide<T> b)
{
	__HEDDLE_EXACT
	T q = a.high / b.high;

	return {q, fma(-q, b.low, fma(-q, b.high, a.high) + a.low) / b.high};
}

__HEDDLE_REAL T
value_of(wide<T> a)
{
	__HEDDLE_EXACT
	return a.high + a.low;
}

/*
 * Constants, given as pairs of doubles.  The pair of floats is worked out at
 * compile time, so that float code runs on a device without doubles.
 */
#define __HEDDLE_CONSTANT(name, high, low) \
	__HEDDLE_REAL wide<T> name() \
	{ \
		constexpr T first = (T)high; \
		constexpr T second = (T)(high - (double)first + low); \
		return {first, second}; \
	}
__HEDDLE_CONSTANT(ln_2, 0.6931471805599453, 2.3190468138462996e-17)
__HEDDLE_CONSTANT(ln_10, 2.302585092994046, -2.1707562233822494e-16)
__HEDDLE_CONSTANT(log2_e, 1.4426950408889634, 2.0355273740931033e-17)
__HEDDLE_CONSTANT(log10_e, 0.4342944819032518, 1.098319650216765e-17)
__HEDDLE_CONSTANT(log10_2, 0.3010299956639812, -2.8037281277851704e-18)
__HEDDLE_CONSTANT(pi, 3.141592653589793, 1.2246467991473532e-16)
__HEDDLE_CONSTANT(two_over_pi, 0.6366197723675814, -3.935735335036497e-17)
__HEDDLE_CONSTANT(two_over_root_pi, 1.1283791670955126, 1.533545961316588e-17)
__HEDDLE_CONSTANT(root_2, 1.4142135623730951, -9.667293313452913e-17)
__HEDDLE_CONSTANT(two_thirds, 0.6666666666666666, 3.700743415417188e-17)
__HEDDLE_CONSTANT(euler_gamma, 0.5772156649015329, -4.942915152430645e-18)
__HEDDLE_CONSTANT(log_pi, 1.1447298858494002, 1.0265951162707826e-17)
__HEDDLE_CONSTANT(log_root_two_pi, 0.9189385332046728, -3.8782941580672414e-17)
#undef __HEDDLE_CONSTANT

} // namespace __heddle

#endif
