/*
 * The DPX functions, for the host too: the greatest or least of two or three
 * integers, on words or on each half of a word.  In a name, "add" sums the first
 * two operands beforehand, "b" also tells which one won, and "relu" turns a
 * negative result into zero.
 */
#ifndef HEDDLE_DEVICE_DYNAMIC_PROGRAMMING_H
#define HEDDLE_DEVICE_DYNAMIC_PROGRAMMING_H

namespace __heddle {

/* The words are split into elements of type T. */
template <class T, bool Greatest> struct contest {
	static __HEDDLE_BOTH bool
	first_wins(unsigned a, unsigned b)
	{
		return Greatest ? (T)a >= (T)b : (T)a <= (T)b;
	}

	static __HEDDLE_BOTH unsigned
	of(unsigned a, unsigned b)
	{
		unsigned low = first_wins(a, b) ? a : b;
		unsigned high = first_wins(a >> 16, b >> 16) ? a : b;

		return sizeof(T) == 4 ? low : (high & 0xffff0000) | (low & 0xffff);
	}

	static __HEDDLE_BOTH unsigned
	of_sum(unsigned a, unsigned b, unsigned c)
	{
		unsigned halves =
		    ((a & 0xffff0000) + (b & 0xffff0000)) | ((a + b) & 0xffff);

		return of(sizeof(T) == 4 ? a + b : halves, c);
	}
};

} // namespace __heddle

#define __HEDDLE_DPX(name, Word, parameters, ...) \
	__HEDDLE_YIELDING static __HEDDLE_BOTH Word name parameters \
	{ \
		return (Word)(__VA_ARGS__); \
	}
#define __HEDDLE_CONTEST(op, greatest, type, T, Word) \
	__HEDDLE_DPX(__vi##op##3_##type, Word, (Word a, Word b, Word c), \
	    __heddle::contest<T, greatest>::of( \
		__heddle::contest<T, greatest>::of(a, b), c)) \
	__HEDDLE_DPX(__viadd##op##_##type, Word, (Word a, Word b, Word c), \
	    __heddle::contest<T, greatest>::of_sum(a, b, c))
#define __HEDDLE_RECTIFIED(op, greatest, type, T, Word) \
	__HEDDLE_CONTEST(op, greatest, type, T, Word) \
	__HEDDLE_DPX(__vi##op##_##type##_relu, Word, (Word a, Word b), \
	    __heddle::contest<T, true>::of( \
		__heddle::contest<T, greatest>::of(a, b), 0)) \
	__HEDDLE_DPX(__vi##op##3_##type##_relu, Word, (Word a, Word b, Word c), \
	    __heddle::contest<T, true>::of(__vi##op##3_##type(a, b, c), 0)) \
	__HEDDLE_DPX(__viadd##op##_##type##_relu, Word, (Word a, Word b, Word c), \
	    __heddle::contest<T, true>::of(__viadd##op##_##type(a, b, c), 0))
#define __HEDDLE_TELLING(op, greatest, sign, T, Half) \
	__HEDDLE_DPX(__vib##op##_##sign##32, T, (T a, T b, bool *won), \
	    *won = __heddle::contest<T, greatest>::first_wins(a, b), \
	    __heddle::contest<T, greatest>::of(a, b)) \
	__HEDDLE_DPX(__vib##op##_##sign##16x2, unsigned, \
	    (unsigned a, unsigned b, bool *high, bool *low), \
	    *high = __heddle::contest<Half, greatest>::first_wins(a >> 16, b >> 16), \
	    *low = __heddle::contest<Half, greatest>::first_wins(a, b), \
	    __heddle::contest<Half, greatest>::of(a, b))
#define __HEDDLE_ALL_CONTESTS(op, greatest) \
	__HEDDLE_RECTIFIED(op, greatest, s32, int, int) \
	__HEDDLE_RECTIFIED(op, greatest, s16x2, short, unsigned) \
	__HEDDLE_CONTEST(op, greatest, u32, unsigned, unsigned) \
	__HEDDLE_CONTEST(op, greatest, u16x2, unsigned short, unsigned) \
	__HEDDLE_TELLING(op, greatest, s, int, short) \
	__HEDDLE_TELLING(op, greatest, u, unsigned, unsigned short)
__HEDDLE_ALL_CONTESTS(max, true)
__HEDDLE_ALL_CONTESTS(min, false)

#undef __HEDDLE_ALL_CONTESTS
#undef __HEDDLE_TELLING
#undef __HEDDLE_RECTIFIED
#undef __HEDDLE_CONTEST
#undef __HEDDLE_DPX

#endif
