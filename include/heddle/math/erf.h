/* The error function, its relatives and their inverses. */
#ifndef HEDDLE_MATH_ERF_H
#define HEDDLE_MATH_ERF_H

namespace __heddle {

/* For |x| <= 1. */
__HEDDLE_REAL wide<T>
small_erf(T x)
{
	wide<T> line = two_over_root_pi<T>() * x;
	T z = x * x;

	return {line.high, fma(x * z, fit_erf(z), line.low)};
}

/*
 * For x >= 0.  The fit is of (1 + 2 x) erfcx(x), which stays near 1, in terms
 * of q = (x - 3) / (x + 3), which stays between -1 and 1.
 */
__HEDDLE_REAL wide<T>
positive_erfcx(T x)
{
	T near = clamp_magnitude(x, (T)1e18f);
	T q = value_of(exact_sum(near, (T)-3) / exact_sum(near, (T)3));

	return ordered_sum((T)1, fit_erfcx(q)) * (T)0.5f /
	    exact_sum(x, (T)0.5f);
}

/* exp(power) times a factor near 1, with one rounding. */
__HEDDLE_REAL T
exp_times(wide<T> power, wide<T> factor)
{
	int n;
	wide<T> fraction = exp_fraction(power, &n);

	fraction = ordered_sum(fraction.high, fraction.low);
	return scale(value_of(fraction * factor), n);
}

__HEDDLE_YIELDING __HEDDLE_BOTH float
erf(float x)
{
	const float saturated = 4; /* from here on the result rounds to 1 */
	float a = clamp_magnitude(fabs(x), saturated), z = a * a;
	wide<float> c = two_over_root_pi<float>();
	float small = fma(a, c.high, a * fma(z, fit_erf(z), c.low));

	return copysign(a < 1 ? small : 1 - exp(fit_log_erfc(a - 1)), x);
}

/* From here on, erfc rounds to 0. */
constexpr float vanished_erfc = 30;

__HEDDLE_REAL T
erfc(T x)
{
	T a = clamp_magnitude(fabs(x), (T)vanished_erfc);
	T tail = exp_times(exact_product(a, -a), positive_erfcx(a));

	return x < 0 ? 2 - tail : tail;
}

/*
 * Float has the ulps to spare for a GPU's own exp and reciprocals, which Near
 * gives.  Each quotient is corrected once.
 */
template <class Near>
__HEDDLE_DEVICE float
quick_erfc(float x)
{
	__HEDDLE_EXACT
	float a = clamp_magnitude(fabs(x), vanished_erfc);
	wide<float> power = exact_product(a, -a);
	float over_sum = Near::reciprocal(a + 3);
	float over_line = Near::reciprocal(fma(2.0f, a, 1.0f));
	float q = (a - 3) * over_sum;
	float fit = fit_erfcx(
	    fma(fma(-q, a, fma(-3.0f, q + 1, a)), over_sum, q));
	float ratio = fma(fit, over_line, over_line);
	float miss = fma(-2 * a, ratio, 1.0f) + (fit - ratio);
	float fall = Near::exp(power.high);
	float tail =
	    fma(ratio, fall, fma(ratio, power.low, miss * over_line) * fall);

	return x < 0 ? 2 - tail : tail;
}

__HEDDLE_REAL T
erfcx(T x)
{
	T mirror = isinf(x) ? 0 : value_of(positive_erfcx(fabs(x)));

	return x < 0 ? fma((T)2, exp_wide(exact_product(x, x)), -mirror)
		     : mirror;
}

__HEDDLE_REAL T
normcdf(T x)
{
	const T vanished = 40; /* from here on the tail rounds to 0 */
	T a = clamp_magnitude(fabs(x), vanished);
	T tail = exp_times(exact_product(a, a * (T)-0.5f),
	    positive_erfcx(value_of(root_2<T>() * (a * (T)0.5f))) * (T)0.5f);

	return x > 0 ? 1 - tail : tail;
}

/* Up to this, the inverses use central_erfinv, and beyond it tail_erfcinv. */
constexpr float central_erf = 0.8f;

/* Newton's method, from the first terms of the series. */
__HEDDLE_REAL T
central_erfinv(wide<T> x)
{
	const T slope = two_over_root_pi<T>().high;
	T y = x.high / slope;

	y *= polynomial(y * y, (T)1, (T)0.3333f, (T)0.2333f, (T)0.3f);
#pragma nounroll
	for (int i = 0; i < (sizeof(T) == 4 ? 3 : 4); i++) {
		wide<T> got = small_erf(y);

		y = fma((x.high - got.high) + (x.low - got.low),
		    exp(y * y) / slope, y);
	}
	return copysign(y, x.high);
}

/* Newton's method on log(erfc), from Winitzki's estimate, for c <= 0.2. */
__HEDDLE_REAL T
tail_erfcinv(T c)
{
	wide<T> goal = log_wide(c);
	/* His constant a is 0.147. */
	const T two_over_pi_a = (T)4.3307f, one_over_a = (T)6.8027f;
	T l = log(c * (2 - c)), b = two_over_pi_a + l / 2;
	T y = sqrt(sqrt(b * b - l * one_over_a) - b);

#pragma nounroll
	for (int i = 0; i < (sizeof(T) == 4 ? 2 : 4); i++) {
		wide<T> x = positive_erfcx(y);
		T miss = value_of(log_wide(x.high) - exact_product(y, y) - goal);

		y = fma(miss + x.low / x.high,
		    x.high / two_over_root_pi<T>().high, y);
	}
	return c > 0 ? y : c == 0 ? infinity<T>() : not_a_number<T>();
}

__HEDDLE_REAL T
erfinv(T x)
{
	if (fabs(x) <= (T)central_erf)
		return central_erfinv(widen(x));
	return copysign(tail_erfcinv(1 - fabs(x)), x);
}

__HEDDLE_REAL T
erfcinv(T c)
{
	wide<T> x = exact_sum((T)1, -c);

	if (fabs(x.high) <= (T)central_erf)
		return central_erfinv(x);
	return copysign(tail_erfcinv(c > 1 ? 2 - c : c), x.high);
}

__HEDDLE_REAL T
normcdfinv(T p)
{
	T y = -erfcinv(2 * p);

	return isinf(y) ? y : value_of(root_2<T>() * y);
}

} // namespace __heddle

#endif
