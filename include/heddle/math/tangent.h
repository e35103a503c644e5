/*
 * The tangent, sine and cosine of any double.  PoCL 3.1 is out by 3 ulps on the
 * first, and Intel's CPU driver 2026 on the others.
 */
#ifndef HEDDLE_MATH_TANGENT_H
#define HEDDLE_MATH_TANGENT_H

namespace __heddle {

/* 64 bits of 2 / pi.  Position 64 is the first bit after the point. */
__HEDDLE_YIELDING __HEDDLE_DEVICE unsigned long long
two_over_pi_bits(int position)
{
	static constexpr unsigned long long words[] = {
	    0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0,
	    0xdb6295993c439041, 0xfe5163abdebbc561, 0xb7246e3a424dd2e0,
	    0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
	    0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b,
	    0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7,
	    0x4f463f669e5fea2d, 0x7527bac7ebe5f17b, 0x3d0739f78a5292ea,
	    0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};
	const unsigned long long *word = &words[position / 64];

	return word[0] << position % 64 | word[1] >> 1 >> (63 - position % 64);
}

/*
 * Payne and Hanek's reduction of a huge double x to within pi / 4 of n right
 * angles.  x is a whole number m times a power of two, so most of x * 2 / pi
 * need not be computed: early bits of 2 / pi add only whole turns, and late
 * bits are too small to matter.  Three words from the middle are enough.  In
 * their product with m, the top two bits count right angles, and the rest is a
 * fraction of one.
 */
template <class T>
__HEDDLE_DEVICE wide<T>
reduce_huge_angle(T x, int *n)
{
	typedef unsigned long long word;
	typedef format<T> F;
	const int after_point = 64, quadrant_bits = 2;
	const int spare_bits = 64 - F::fraction;
	int first = (int)(bits_of(x) >> F::fraction) -
	    (F::bias + F::fraction - after_point + quadrant_bits);
	word m = (bits_of(x) << spare_bits >> spare_bits) |
	    (word)1 << F::fraction;
	word middle = two_over_pi_bits(first + 64);
	word carried = __umul64hi(m, two_over_pi_bits(first + 128));
	word low = m * middle + carried;
	word high = m * two_over_pi_bits(first) + __umul64hi(m, middle) +
	    (low < carried);

	*n = (int)((high + ((word)1 << 61)) >> 62);
	high = high << 2 | low >> 62;
	wide<T> turn = exact_sum((int)(high >> 32) * power_of_two<T>(-32),
			   (unsigned)high * power_of_two<T>(-64)) +
	    exact_sum((unsigned)(low >> 30) * power_of_two<T>(-96),
		(unsigned)(low << 2) * power_of_two<T>(-128));
	return turn * (pi<T>() * (T)0.5f);
}

/* The sine and cosine of what is left of a >= 0 after n right angles. */
template <class T>
__HEDDLE_DEVICE angle<wide<T>>
reduced_sincos(T a, int *n)
{
	T k = nearest_integer(a, two_over_pi<T>().high, n);
	wide<T> r = widen(fma(-k, pi<T>().high / 2, a)) -
	    wide<T>{pi<T>().low / 2, half_pi_rest<T>()} * k;

	if (__builtin_expect(is_huge_angle(a) && isfinite(a), 0))
		r = reduce_huge_angle(a, n);

	T z = r.high * r.high, fall = z * fit_cos(z);
	return {ordered_sum(r.high,
		    fma(r.high * z, fit_sin(z), fma(r.low, fall, r.low))),
	    ordered_sum((T)1, fma(-r.high, r.low, fall))};
}

template <class T>
__HEDDLE_DEVICE T
tangent(T x)
{
	int n;
	angle<wide<T>> a = reduced_sincos(fabs(x), &n);
	T result =
	    value_of((n & 1 ? -a.cosine : a.sine) / (n & 1 ? a.sine : a.cosine));

	return signbit(x) ? -result : result;
}

template <class T>
__HEDDLE_DEVICE angle<T>
any_sincos(T x)
{
	int n;
	angle<wide<T>> reduced = reduced_sincos(fabs(x), &n);
	angle<T> a = rotate(reduced.sine.high, reduced.cosine.high, n);

	return {signbit(x) ? -a.sine : a.sine, a.cosine};
}

} // namespace __heddle

#endif
