/* Conversions in a named rounding mode, and reinterpretation of bits. */
#ifndef HEDDLE_DEVICE_CONVERT_H
#define HEDDLE_DEVICE_CONVERT_H

namespace __heddle {

template <class T, class Integer>
__HEDDLE_BOTH T
from_integer(Integer n, rounding mode)
{
	const bool is_signed = (Integer)-1 < 0;
	T rounded = (T)n;

	if (mode == nearest)
		return rounded;
	if (rounded == power_of_two<T>(8 * sizeof n - is_signed))
		return redirect(rounded, -1, mode);
	Integer back = (Integer)rounded;
	return redirect(rounded, (n > back) - (n < back), mode);
}

template <class T>
__HEDDLE_BOTH T
narrow(double x, rounding mode)
{
	T rounded = (T)x;

	return redirect(rounded, (x > rounded) - (x < rounded), mode);
}

} // namespace __heddle

#define __HEDDLE_CONVERT(suffix, mode, name, To, From, how) \
	static __HEDDLE_DEVICE To name##_##suffix(From x) \
	{ \
		return __heddle::how<To>(x, mode); \
	}
#define __HEDDLE_DIRECTED(suffix, mode, name, To, From, how) \
	static __HEDDLE_DEVICE To name##_##suffix(From x) \
	{ \
		return __heddle::nvidia::convert_##suffix( \
		    __heddle::how<To>(x, mode), x); \
	}
#define __HEDDLE_TO_REAL(...) \
	__HEDDLE_CONVERT(rn, __heddle::nearest, __VA_ARGS__) \
	__HEDDLE_DIRECTIONS(__HEDDLE_DIRECTED, __VA_ARGS__)
#define __HEDDLE_BOTH_WAYS(T, name, Integer) \
	__HEDDLE_ROUNDINGS(__HEDDLE_CONVERT, __##T##2##name, Integer, T, \
	    to_integer) \
	__HEDDLE_TO_REAL(__##name##2##T, T, Integer, from_integer)
#define __HEDDLE_CONVERSIONS(T) \
	__HEDDLE_BOTH_WAYS(T, int, int) \
	__HEDDLE_BOTH_WAYS(T, uint, unsigned) \
	__HEDDLE_BOTH_WAYS(T, ll, long long) \
	__HEDDLE_BOTH_WAYS(T, ull, unsigned long long)

__HEDDLE_CONVERSIONS(float)
__HEDDLE_CONVERSIONS(double)
__HEDDLE_TO_REAL(__double2float, float, double, narrow)

#undef __HEDDLE_CONVERSIONS
#undef __HEDDLE_BOTH_WAYS
#undef __HEDDLE_TO_REAL
#undef __HEDDLE_DIRECTED
#undef __HEDDLE_CONVERT

#define __HEDDLE_REINTERPRET(name, To, From) \
	static __HEDDLE_DEVICE To name(From x) \
	{ \
		return __builtin_bit_cast(To, x); \
	}
__HEDDLE_REINTERPRET(__float_as_int, int, float)
__HEDDLE_REINTERPRET(__float_as_uint, unsigned, float)
__HEDDLE_REINTERPRET(__int_as_float, float, int)
__HEDDLE_REINTERPRET(__uint_as_float, float, unsigned)
__HEDDLE_REINTERPRET(__double_as_longlong, long long, double)
__HEDDLE_REINTERPRET(__longlong_as_double, double, long long)
#undef __HEDDLE_REINTERPRET

static __HEDDLE_DEVICE int
__double2hiint(double x)
{
	return (int)(__double_as_longlong(x) >> 32);
}

static __HEDDLE_DEVICE int
__double2loint(double x)
{
	return (int)__double_as_longlong(x);
}

static __HEDDLE_DEVICE double
__hiloint2double(int high, int low)
{
	return __longlong_as_double(
	    (long long)((unsigned long long)high << 32 | (unsigned)low));
}

#endif
