/*
 * The math functions whose results are exact or correctly rounded, for float
 * and double alike, and the helpers that the other files of math/ share.
 */
#ifndef HEDDLE_MATH_BASIC_H
#define HEDDLE_MATH_BASIC_H

/* Starts a function on T, float or double, for the host and the device. */
#define __HEDDLE_REAL template <class T> __HEDDLE_BOTH

namespace __heddle {

/* An integer of T's size, the bits of its fraction, and its exponent's bias. */
template <class T> struct format;
template <> struct format<float> {
	typedef unsigned word;
	enum { fraction = 23, bias = 127 };
};
template <> struct format<double> {
	typedef unsigned long long word;
	enum { fraction = 52, bias = 1023 };
};

#define __HEDDLE_IS(signature, ...) \
	__HEDDLE_REAL signature \
	{ \
		return __VA_ARGS__; \
	}

__HEDDLE_IS(typename format<T>::word bits_of(T x),
    __builtin_bit_cast(typename format<T>::word, x))
__HEDDLE_IS(T from_bits(typename format<T>::word bits),
    __builtin_bit_cast(T, bits))
/* With both values computed first, LLVM makes a select and not a branch. */
__HEDDLE_IS(T pick(bool condition, T yes, typename identity<T>::type no),
    condition ? yes : no)
__HEDDLE_IS(T infinity(), (T)__builtin_inff())
__HEDDLE_IS(T not_a_number(), (T)__builtin_nanf(""))
/* 2 to the n, for n in the normal range. */
__HEDDLE_IS(T power_of_two(int n),
    from_bits<T>((typename format<T>::word)(n + format<T>::bias)
	<< format<T>::fraction))

/* gcc compiles these for the host, and has a builtin for each precision. */
#ifdef __clang__
#define __HEDDLE_BUILTIN(name, c_name, ...) __builtin_elementwise_##name(__VA_ARGS__)
#else
#define __HEDDLE_BUILTIN(name, c_name, ...) \
	(T)(sizeof(T) == 4 ? __builtin_##c_name##f(__VA_ARGS__) \
			   : __builtin_##c_name(__VA_ARGS__))
#endif
__HEDDLE_IS(T fabs(T x), __HEDDLE_BUILTIN(abs, fabs, x))
__HEDDLE_IS(T floor(T x), __HEDDLE_BUILTIN(floor, floor, x))
__HEDDLE_IS(T ceil(T x), __HEDDLE_BUILTIN(ceil, ceil, x))
__HEDDLE_IS(T trunc(T x), __HEDDLE_BUILTIN(trunc, trunc, x))
__HEDDLE_IS(T rint(T x), __HEDDLE_BUILTIN(rint, rint, x))
__HEDDLE_IS(T nearbyint(T x), __HEDDLE_BUILTIN(rint, rint, x))
__HEDDLE_IS(T sqrt(T x), __HEDDLE_BUILTIN(sqrt, sqrt, x))
__HEDDLE_IS(T fmin(T x, T y), __HEDDLE_BUILTIN(min, fmin, x, y))
__HEDDLE_IS(T fmax(T x, T y), __HEDDLE_BUILTIN(max, fmax, x, y))
__HEDDLE_IS(T copysign(T x, T y), __HEDDLE_BUILTIN(copysign, copysign, x, y))
__HEDDLE_IS(T fma(T x, T y, T z), __HEDDLE_BUILTIN(fma, fma, x, y, z))
#undef __HEDDLE_BUILTIN
__HEDDLE_IS(T fdim(T x, T y), x <= y ? 0 : x - y)
/* Adding exactly 0.5 would round 0.49999997f up to 1, so add an ulp less. */
__HEDDLE_IS(T round(T x),
    trunc(x + copysign(from_bits<T>(bits_of((T)0.5f) - 1), x)))

__HEDDLE_IS(bool isnan(T x), x != x)
__HEDDLE_IS(bool isinf(T x), fabs(x) == infinity<T>())
__HEDDLE_IS(bool isfinite(T x), fabs(x) < infinity<T>())
__HEDDLE_IS(bool signbit(T x), bits_of(x) >> (8 * sizeof x - 1))

#undef __HEDDLE_IS

/* c0 + c1 x + c2 x^2 + ... */
__HEDDLE_REAL T
polynomial(T, typename identity<T>::type c0)
{
	return c0;
}

template <class T, class... Rest>
__HEDDLE_BOTH T
polynomial(T x, typename identity<T>::type c0, Rest... rest)
{
	return fma(polynomial(x, rest...), x, c0);
}

__HEDDLE_REAL T
frexp(T x, int *exponent)
{
	typedef format<T> F;
	typedef typename F::word word;
	const word field = (word)(2 * F::bias + 1) << F::fraction;
	bool tiny = (bits_of(x) & field) == 0, ordinary = x != 0 && isfinite(x);
	word bits = bits_of(tiny ? x * power_of_two<T>(F::fraction) : x);
	int e = (int)((bits & field) >> F::fraction) - (F::bias - 1);

	*exponent = ordinary ? e - (tiny ? F::fraction : 0) : 0;
	return ordinary ? from_bits<T>((bits & ~field) | bits_of((T)0.5f)) : x;
}

/* Scaling by more than this overflows, or gives zero, whatever the number. */
constexpr int widest_scaling = 4096;

/* The power of two comes in two halves, so that only the last product rounds. */
__HEDDLE_REAL T
ldexp(T x, int n)
{
	__HEDDLE_EXACT
	const int limit = format<T>::bias + format<T>::fraction + 3;
	int e;
	T m = frexp(x, &e);

	e += n < -widest_scaling ? -widest_scaling
	    : n > widest_scaling ? widest_scaling : n;
	e = e < -limit ? -limit : e > limit ? limit : e;
	return m * power_of_two<T>(e >> 1) * power_of_two<T>(e - (e >> 1));
}

__HEDDLE_REAL T
scalbln(T x, long n)
{
	return ldexp(x, (int)(n < -widest_scaling ? -widest_scaling
	    : n > widest_scaling ? widest_scaling : n));
}

__HEDDLE_REAL int
ilogb(T x)
{
	int e;

	frexp(x, &e);
	return isinf(x) ? __INT_MAX__
	    : x == 0 || isnan(x) ? -__INT_MAX__ - 1 : e - 1;
}

__HEDDLE_REAL T
logb(T x)
{
	return x == 0 ? -infinity<T>() : isfinite(x) ? (T)ilogb(x) : fabs(x);
}

__HEDDLE_REAL T
modf(T x, T *whole)
{
	*whole = trunc(x);
	return copysign(isinf(x) ? 0 : x - trunc(x), x);
}

__HEDDLE_REAL T
nextafter(T x, T y)
{
	T next = x == 0 ? copysign(from_bits<T>(1), y)
	    : from_bits<T>(bits_of(x) + ((x < y) == (x > 0) ? 1 : -1));

	return isnan(x) || isnan(y) ? x + y : x == y ? y : next;
}

/*
 * The cast saturates.  NVIDIA's GPUs turn NaN into zero between 32-bit types,
 * and otherwise into the integer with only its top bit set.
 */
template <class Integer, class T>
__HEDDLE_BOTH Integer
to_integer(T x, rounding mode)
{
	T whole = mode == nearest ? rint(x)
	    : mode == upward ? ceil(x) : mode == downward ? floor(x) : x;

	if (sizeof(Integer) == 4 && sizeof x == 4)
		return (Integer)whole;
	return isnan(x) ? (Integer)(1ull << (8 * sizeof(Integer) - 1))
			: (Integer)whole;
}

} // namespace __heddle

#endif
