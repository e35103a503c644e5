/* Sines and cosines, with selects in place of branches. */
#ifndef HEDDLE_MATH_TRIG_H
#define HEDDLE_MATH_TRIG_H

namespace __heddle {

template <class T> struct angle {
	T sine, cosine;
};

/* x, negated if bit 1 of n is set. */
__HEDDLE_REAL T
turn_half(T x, int n)
{
	typedef typename format<T>::word word;

	return from_bits<T>(bits_of(x) ^ (word)(n & 2) << (8 * sizeof x - 2));
}

/* From the sine and cosine of an angle, those of n right angles more. */
__HEDDLE_REAL angle<T>
rotate(T sine, T cosine, int n)
{
	T s = n & 1 ? cosine : sine, c = n & 1 ? sine : cosine;

	return {turn_half(s, n), turn_half(c, n + 1)};
}

/* Past this, three pieces of pi / 2 are too few for moderate_sincos. */
__HEDDLE_REAL bool
is_huge_angle(T x)
{
	return fabs(x) > (sizeof(T) == 4 ? (T)1e5f : (T)1e9f);
}

/* What is left of pi / 2 after the two pieces of pi(). */
__HEDDLE_REAL T
half_pi_rest()
{
	return sizeof(T) == 4 ? (T)-1.7151245e-15f : (T)-1.4973849048591698e-33;
}

/* Take n right angles from |x|, which leaves it within pi / 4 of zero. */
__HEDDLE_REAL T
reduce_moderate(T x, int *n)
{
	T k = nearest_integer(fabs(x), two_over_pi<T>().high, n);
	T r = fma(-k, pi<T>().high / 2, fabs(x));

	return fma(-k, half_pi_rest<T>(), fma(-k, pi<T>().low / 2, r));
}

__HEDDLE_REAL T
times_sign(T x, T sign)
{
	return from_bits<T>(bits_of(x) ^ (bits_of(sign) & bits_of((T)-0.0f)));
}

__HEDDLE_REAL angle<T>
moderate_sincos(T x)
{
	int n;
	T r = reduce_moderate(x, &n), z = r * r;
	angle<T> a =
	    rotate(fma(r * z, fit_sin(z), r), fma(z, fit_cos(z), (T)1), n);

	return {times_sign(a.sine, x), a.cosine};
}

/*
 * The sine of |x| and so many right angles.  It has the same value as the above,
 * but works out only one polynomial, which suits a GPU's few double units.
 */
__HEDDLE_YIELDING __HEDDLE_DEVICE double
tabled_sine(double x, int right_angles)
{
	struct alignas(16) fit {
		double c[8];
	};
	static constexpr fit fits[] = {{{__HEDDLE_SIN_FIT}}, {{__HEDDLE_COS_FIT}}};
	int n;
	double r = reduce_moderate(x, &n), z = r * r;
	fit f = fits[(n += right_angles) & 1];
	double first = n & 1 ? 1 : r;

	return turn_half(fma(first * z,
			     polynomial(z, f.c[0], f.c[1], f.c[2], f.c[3], f.c[4],
				 f.c[5], f.c[6]),
			     first),
	    n);
}

/*
 * For the fast intrinsics, which promise nothing about large angles.  An angle
 * too large for nearest_integer counts as zero, so that the results stay within
 * 1.  x - x is that zero, and is NaN if x is infinite or NaN.
 */
__HEDDLE_REAL angle<T>
rough_sincos(T x)
{
	const T too_large = (T)4e6f;

	return moderate_sincos(fabs(x) < too_large ? x : x - x);
}

__HEDDLE_REAL angle<T>
sincospi(T x)
{
	int n;
	T turn = x - 2 * trunc(x * (T)0.5f);
	T r = fma(nearest_integer(turn, (T)2, &n), (T)-0.5f, turn);
	wide<T> t = pi<T>() * r;
	T z = t.high * t.high, fall = fit_cos(z);
	T sine = fma(pi<T>().high, r,
	    fma(t.high * z, fit_sin(z),
		fma(t.low * z, fall, pi<T>().low * r)));
	T low = fma(-t.high, t.low, fma(t.high, t.high, -z) * fall);
	wide<T> drop = exact_product(z, fall);
	wide<T> cosine = ordered_sum((T)1, drop.high);
	angle<T> a =
	    rotate(sine, cosine.high + (cosine.low + (drop.low + low)), n);

	return {a.sine == 0 ? copysign((T)0, x) : a.sine,
	    a.cosine == 0 ? 0 : a.cosine};
}

__HEDDLE_REAL T
sinpi(T x)
{
	return sincospi(x).sine;
}

__HEDDLE_REAL T
cospi(T x)
{
	return sincospi(x).cosine;
}

} // namespace __heddle

#endif
