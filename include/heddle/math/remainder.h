/*
 * fmod and remainder without a loop, for the usual case: a quotient so small
 * that T holds its whole part exactly.  The results are exact.
 */
#ifndef HEDDLE_MATH_REMAINDER_H
#define HEDDLE_MATH_REMAINDER_H

namespace __heddle {

/* A power of two below which a few ulps are less than a half. */
__HEDDLE_REAL T
quotient_limit()
{
	return power_of_two<T>(format<T>::fraction - 4);
}

/* False too where the result is NaN: x is infinite, y is zero, or either NaN. */
__HEDDLE_REAL bool
has_short_quotient(T x, T y)
{
	return fabs(x) < fabs(y) * quotient_limit<T>();
}

template <class T> struct division {
	T quotient, rest;
};

/*
 * a = quotient * b + rest, with 0 <= rest < b, for a and b without signs.
 * The whole number nearest to a / b is the quotient or one more, even if
 * --use_fast_math makes the division rough.  If it is one more, the rest, which
 * fma gives exactly, is negative, and one step back mends both.
 */
__HEDDLE_REAL division<T>
divide_whole(T a, T b)
{
	__HEDDLE_EXACT
	T quotient = pick(a < b, (T)0, rint(a / b));
	/* An infinite b would make the product NaN. */
	T rest = pick(a < b, a, fma(-quotient, b, a));

	return {pick(rest < 0, quotient - 1, quotient),
	    pick(rest < 0, rest + b, rest)};
}

__HEDDLE_REAL T
short_fmod(T x, T y)
{
	return copysign(divide_whole(fabs(x), fabs(y)).rest, x);
}

/* What is left after the nearest multiple of y; in a tie, the even one. */
__HEDDLE_REAL T
short_remainder(T x, T y)
{
	__HEDDLE_EXACT
	division<T> d = divide_whole(fabs(x), fabs(y));
	T to_next = fabs(y) - d.rest, half = d.quotient * (T)0.5f;
	bool next_is_nearer =
	    (to_next < d.rest) | ((to_next == d.rest) & (half != trunc(half)));
	T rest = pick(next_is_nearer, -to_next, d.rest);

	return pick(signbit(x), -rest, rest);
}

} // namespace __heddle

#endif
