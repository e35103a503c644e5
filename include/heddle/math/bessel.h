/*
 * Bessel functions, in double.  Below 25 their power series, summed at twice
 * the precision, survive the cancellation; from there Hankel's expansion has
 * converged.  They are written for accuracy and size, not for speed.
 */
#ifndef HEDDLE_MATH_BESSEL_H
#define HEDDLE_MATH_BESSEL_H

namespace __heddle {

/* The argument from which Hankel's expansion replaces the power series. */
constexpr int hankel_start = 25;

template <class T> struct bessel_series {
	wide<T> sum;	  /* J or I */
	wide<T> weighted; /* each term times its two harmonic numbers */
};

/* The terms (sign x^2 / 4)^k (x / 2)^n / (k! (k + n)!). */
__HEDDLE_REAL bessel_series<T>
bessel_sum(int n, T x, T sign)
{
	const wide<T> one = {1, 0}, step = exact_product(x / 2, sign * x / 2);
	const T negligible = (T)1e-34; /* beside 1, in a pair of doubles */
	wide<T> term = one, harmonic = {0, 0};

	for (int k = 0; k < n && term.high != 0; k++) {
		term = term * (widen(x / 2) / widen((T)k + 1));
		harmonic = harmonic + one / widen((T)k + 1);
	}
	bessel_series<T> s = {term, term * harmonic};
	for (T k = 1; fabs(term.high) > fabs(s.sum.high) * negligible; k++) {
		term = term * (step / widen(k * (k + n)));
		harmonic = harmonic + widen(2 * k + n) / widen(k * (k + n));
		s.sum = s.sum + term;
		s.weighted = s.weighted + term * harmonic;
	}
	return s;
}

/* log(x / 2), to the full precision of a pair. */
__HEDDLE_REAL wide<T>
log_of_half(T x)
{
	T e, f = log_reduce(x, &e);
	wide<T> power = widen(f) / ordered_sum((T)2, f), z = power * power;
	wide<T> sum = ln_2<T>() * (e - 1);

#pragma nounroll
	for (int k = 0; k < 22; k++) {
		sum = sum + power / widen(k + (T)0.5f);
		power = power * z;
	}
	return sum;
}

/* J or Y of order 0 or 1, for x >= hankel_start. */
template <class T>
__HEDDLE_DEVICE T
hankel(int n, T x, bool second_kind)
{
	T p = 1, q = 0, term = 1;
	angle<T> a = chosen::sincos(x);

#pragma nounroll
	for (int k = 1; k < 24; k += 2) {
		term *= (4 * n - (2 * k - 1) * (2 * k - 1)) / (8 * k * x);
		q += term;
		term *= ((2 * k + 1) * (2 * k + 1) - 4 * n) / (8 * (k + 1) * x);
		p += term;
	}
	a = rotate(a.sine - a.cosine, a.sine + a.cosine, -n - second_kind);
	return isinf(x) ? 0
			: (p * a.cosine - q * a.sine) / sqrt(x) *
		(two_over_root_pi<T>().high / 2);
}

/* Miller's method: the ratios of successive orders are stable downward. */
template <class T>
__HEDDLE_DEVICE T
bessel_j_downward(int n, T x, T j0, T j1)
{
	T ratio = 0, product = 1;

	for (T k = n + 20 + rint(8 * sqrt((T)n)); k > 1; k--) {
		ratio = x / (2 * k - x * ratio);
		product *= k <= n ? ratio : 1;
	}
	return product * (fabs(j1) > fabs(j0) ? j1 : j0 * x / (2 - x * ratio));
}

template <class T>
__HEDDLE_DEVICE T
bessel_upward(int n, T x, T previous, T current)
{
	for (int k = 1; k < n && isfinite(current); k++) {
		T next = 2 * (T)k / x * current - previous;

		previous = current;
		current = next;
	}
	return n == 0 ? previous : current;
}

template <class T>
__HEDDLE_DEVICE T
jn(int n, T x)
{
	T a = fabs(x), result;

	if (n < 0 || isnan(x))
		return not_a_number<T>();
	if (a < hankel_start) {
		result = value_of(bessel_sum(n, a, (T)-1).sum);
	} else {
		T j0 = hankel(0, a, false), j1 = hankel(1, a, false);

		result = n < a ? bessel_upward(n, a, j0, j1)
			       : bessel_j_downward(n, a, j0, j1);
	}
	return n & 1 && signbit(x) ? -result : result;
}

/* Y of order 0 or 1, for a positive x. */
template <class T>
__HEDDLE_DEVICE T
bessel_y(int n, T x)
{
	if (x >= hankel_start)
		return hankel(n, x, true);
	if (n == 1 && x < (T)1e-30)
		return -two_over_pi<T>().high / x;

	bessel_series<T> s = bessel_sum(n, x, (T)-1);
	wide<T> y = (log_of_half(x) + euler_gamma<T>()) * s.sum -
	    s.weighted * (T)0.5f;
	if (n == 1)
		y = y - widen((T)1) / widen(x);
	return value_of(y * two_over_pi<T>());
}

template <class T>
__HEDDLE_DEVICE T
yn(int n, T x)
{
	if (n < 0 || !(x >= 0))
		return not_a_number<T>();
	if (x == 0)
		return -infinity<T>();
	return bessel_upward(n, x, bessel_y(0, x), bessel_y(1, x));
}

/* I of order 0 or 1. */
__HEDDLE_REAL T
bessel_i(int n, T x)
{
	const T overflowed = 715; /* from here on the result is infinite */
	T a = fmin(fabs(x), overflowed);
	T sum = value_of(bessel_sum(n, a, (T)1).sum);

	sum = isnan(x) ? x : isfinite(sum) ? sum : infinity<T>();
	return n ? copysign(sum, x) : sum;
}

} // namespace __heddle

#endif
