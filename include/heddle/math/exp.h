/* Exponentials, logarithms and powers, with selects in place of branches. */
#ifndef HEDDLE_MATH_EXP_H
#define HEDDLE_MATH_EXP_H

namespace __heddle {

/* Bring x to between -limit and limit.  NaN stays NaN. */
__HEDDLE_REAL T
clamp_magnitude(T x, T limit)
{
	x = x > limit ? limit : x;
	return x < -limit ? -limit : x;
}

/*
 * The integer nearest to a small x * y, both as a T and in *n.  The shifter is
 * so large that its last bit is worth 1.  Adding it rounds the product to a
 * whole number, and leaves that number in the low bits of the sum.
 */
__HEDDLE_REAL T
nearest_integer(T x, T y, int *n)
{
	__HEDDLE_EXACT
	const T shifter = 3 * power_of_two<T>(format<T>::fraction - 1);
	T sum = fma(x, y, shifter);

	*n = (int)(bits_of(sum) - bits_of(shifter));
	return sum - shifter;
}

/* x 2^n for x near 1 and n within twice the exponent range. */
__HEDDLE_REAL T
scale(T x, int n)
{
	__HEDDLE_EXACT
	return x * power_of_two<T>(n >> 1) * power_of_two<T>(n - (n >> 1));
}

/* Past this, exp has overflowed or reached zero. */
__HEDDLE_REAL T
exp_limit()
{
	return sizeof(T) == 4 ? 110 : 760;
}

/*
 * exp(x) / 2^n, for x within the limit.  The sum before its rounding is within a
 * quarter ulp.
 */
__HEDDLE_REAL wide<T>
moderate_exp_fraction(wide<T> x, int *n)
{
	T k = nearest_integer(x.high, log2_e<T>().high, n);
	T exact = fma(-k, ln_2<T>().high, x.high);
	T low = fma(-k, ln_2<T>().low, x.low);
	T r = exact + low;
	wide<T> sum = ordered_sum((T)1, exact);

	return {sum.high, fma(r * r, fit_exp(r), sum.low + low)};
}

__HEDDLE_REAL wide<T>
exp_fraction(wide<T> x, int *n)
{
	T high = clamp_magnitude(x.high, exp_limit<T>());

	return moderate_exp_fraction(wide<T>{high, high == x.high ? x.low : 0}, n);
}

__HEDDLE_REAL T
exp_wide(wide<T> x)
{
	int n;
	T fraction = value_of(exp_fraction(x, &n));

	return scale(fraction, n);
}

/* exp(r) 2^n, for r within half of ln 2 of zero. */
__HEDDLE_REAL T
exp_reduced(T r, int n)
{
	return scale(fma(fma(fit_exp(r), r, (T)1), r, (T)1), n);
}

__HEDDLE_REAL T
exp(T x)
{
	int n;

	x = clamp_magnitude(x, exp_limit<T>());
	T k = nearest_integer(x, log2_e<T>().high, &n);
	return exp_reduced(fma(-k, ln_2<T>().low, fma(-k, ln_2<T>().high, x)),
	    n);
}

__HEDDLE_REAL T
exp2(T x)
{
	int n;

	x = clamp_magnitude(x, exp_limit<T>() * (T)1.5f);
	x -= nearest_integer(x, (T)1, &n);
	return exp_reduced(fma(x, ln_2<T>().high, x * ln_2<T>().low), n);
}

__HEDDLE_REAL T
exp10(T x)
{
	return exp_wide(ln_10<T>() * x);
}

/*
 * Write a positive x as m 2^e, with m between sqrt(1/2) and sqrt(2), and return
 * m - 1.  So 10 is 1.25 * 2^3, and gives 0.25.
 */
__HEDDLE_REAL T
log_reduce(T x, T *e)
{
	__HEDDLE_EXACT
	typedef format<T> F;
	typedef typename F::word word;
	const word least = bits_of((T)0.70710678f); /* sqrt(1/2) */
	bool tiny = x < power_of_two<T>(1 - F::bias);
	word bits = bits_of(tiny ? x * power_of_two<T>(F::fraction) : x) +
	    (bits_of((T)1) - least);

	*e = (T)((int)(bits >> F::fraction) -
	    (tiny ? F::bias + F::fraction : F::bias));
	return from_bits<T>((bits & (((word)1 << F::fraction) - 1)) + least) - 1;
}

/* log(1 + f) - f. */
__HEDDLE_YIELDING __HEDDLE_BOTH float
log_tail(float f)
{
	return f * f * fit_log(f);
}

/* With s = f / (2 + f), log(1 + f) is 2 atanh(s), and 2 s is f - h + s h. */
__HEDDLE_YIELDING __HEDDLE_BOTH double
log_tail(double f)
{
	double s = f / (2 + f), z = s * s, h = 0.5 * f * f;

	return fma(s, fma(z, fma(z, fit_atanh(z), 2.0 / 3), h), -h);
}

/* Replace the ordinary logarithm where x is zero, negative, infinite or NaN. */
__HEDDLE_REAL T
log_edges(T x, T ordinary)
{
	T result = pick(x < infinity<T>(), ordinary, x);

	result = pick(x < 0, not_a_number<T>(), result);
	return pick(x == 0, -infinity<T>(), result);
}

__HEDDLE_REAL T
log(T x)
{
	T e, f = log_reduce(x, &e);

	return log_edges(x,
	    fma(e, ln_2<T>().high, f + fma(e, ln_2<T>().low, log_tail(f))));
}

__HEDDLE_REAL T
log2(T x)
{
	__HEDDLE_EXACT
	T e, f = log_reduce(x, &e);
	wide<T> c = log2_e<T>();

	return log_edges(x,
	    e + fma(f, c.high, fma(log_tail(f), c.high, f * c.low)));
}

__HEDDLE_REAL T
log10(T x)
{
	T e, f = log_reduce(x, &e);
	wide<T> c = log10_e<T>(), d = log10_2<T>();
	T low = fma(log_tail(f), c.high, fma(f, c.low, e * d.low));

	return log_edges(x, fma(e, d.high, fma(f, c.high, low)));
}

/* log(2^e (1 + s) / (1 - s)).  Like a product, it is not normalised. */
__HEDDLE_REAL wide<T>
log_of_parts(T e, wide<T> s)
{
	__HEDDLE_EXACT
	wide<T> z = s * s;
	wide<T> factor = ordered_sum(two_thirds<T>().high,
	    fma(z.high, fit_atanh(z.high), two_thirds<T>().low));
	wide<T> cubic = s * z * factor, whole = ln_2<T>() * e;
	wide<T> part = ordered_sum(2 * s.high, cubic.high);
	wide<T> sum = ordered_sum(whole.high, part.high);

	return {sum.high,
	    sum.low + (whole.low + (part.low + fma((T)2, s.low, cubic.low)))};
}

/* log(x) to about twelve bits more than T holds, for a positive, finite x. */
__HEDDLE_REAL wide<T>
log_wide(T x)
{
	T e, f = log_reduce(x, &e);
	wide<T> sum = log_of_parts(e, widen(f) / ordered_sum((T)2, f));

	return ordered_sum(sum.high, sum.low);
}

/* The same, not normalised, from one reciprocal that need not be exact. */
template <class T>
__HEDDLE_DEVICE wide<T>
quick_log_wide(T x)
{
	__HEDDLE_EXACT
	T e, f = log_reduce(x, &e), sum = 2 + f;
	T over = nvidia::rough_reciprocal(1 / sum, sum);

	if (sizeof(T) == 8) {
		T miss = fma(-sum, over, (T)1);

		over = fma(fma(miss, miss, miss), over, over);
	}
	T s = f * over;
	return log_of_parts(e, wide<T>{s, fma(-s, f, fma((T)-2, s, f)) * over});
}

/* pow(x, y), given that of |x|. */
__HEDDLE_REAL T
signed_power(T x, T y, T magnitude)
{
	T half = y * (T)0.5f, result = pick(fabs(x) == 1, (T)1, magnitude);

	if (signbit(x) && trunc(y) != y)
		return isnan(y) || (x < 0 && isfinite(x)) ? not_a_number<T>()
							  : result;
	if (signbit(x) && trunc(half) != half)
		return -result;
	return pick(y == 0, (T)1, result);
}

template <class T>
__HEDDLE_DEVICE T
pow(T x, T y)
{
	__HEDDLE_EXACT
	typedef format<T> F;
	/* Up to this, the result is a normal number. */
	const T moderate = (T)(0.68 * F::bias);
	int n;
	wide<T> logarithm = quick_log_wide(fabs(x)), power = logarithm * y;
	T fraction = value_of(moderate_exp_fraction(power, &n));

	if (__builtin_expect(
		x > 0 && x < infinity<T>() && fabs(power.high) < moderate, 1))
		return from_bits<T>(
		    bits_of(fraction) + ((typename F::word)n << F::fraction));

	T rough = log_edges(fabs(x), logarithm.high) * y;
	T far = rough > 0 ? infinity<T>() : rough < 0 ? 0 : rough;

	return signed_power(x, y,
	    fabs(rough) < exp_limit<T>() ? scale(fraction, n) : far);
}

/* 1 - 2 / (exp(2 x) + 1), or below 0.6, where that would cancel, a fit. */
__HEDDLE_YIELDING __HEDDLE_BOTH float
tanh(float x)
{
	float a = fabs(x), z = a * a;
	float small = fma(a * z, fit_tanh(z), a);

	return copysign(a < 0.6f ? small : 1 - 2 / (exp(2 * a) + 1), x);
}

__HEDDLE_YIELDING __HEDDLE_BOTH double
tanh(double x)
{
	const double saturated = 20; /* from here on the result rounds to 1 */
	double a = clamp_magnitude(fabs(x), saturated), z = a * a;
	double small = fma(a * z, fit_tanh(z), a);
	int n;
	wide<double> sum = exp_fraction(widen(2 * a), &n);

	sum = sum * power_of_two<double>(n) + widen(1.0);
	double large = value_of(widen(1.0) - widen(2.0) / sum);
	return copysign(pick(a < 0.6, small, large), x);
}

} // namespace __heddle

#endif
