/* Intrinsics that treat a word as two 16-bit or four 8-bit integers. */
#ifndef HEDDLE_DEVICE_SIMD_H
#define HEDDLE_DEVICE_SIMD_H

namespace __heddle {

/*
 * All the elements of a word at once.  Carries stop at each one's top bit, which is
 * worked out apart.  A test gives only top bits: with bytes, 0x80008000 says that
 * the second and the fourth passed.  Adding the top bit to a signed element makes
 * an unsigned one in the same order.
 */
template <int Bits, bool Signed> struct packed {
	static constexpr unsigned tops = Bits == 8 ? 0x80808080 : 0x80008000;
	static constexpr unsigned bias = Signed ? tops : 0;

#define __HEDDLE_IS(signature, ...) \
	static __HEDDLE_DEVICE unsigned signature \
	{ \
		return __VA_ARGS__; \
	}
#define __HEDDLE_OF_TWO(name, ...) \
	__HEDDLE_IS(name(unsigned a, unsigned b), __VA_ARGS__)

	/* From a test: 1 in each element that passed, or all its bits. */
	__HEDDLE_IS(ones(unsigned test), test >> (Bits - 1))
	__HEDDLE_IS(filled(unsigned test), (test << 1) - ones(test))
	__HEDDLE_IS(choose(unsigned test, unsigned yes, unsigned no),
	    no ^ ((yes ^ no) & filled(test)))

	__HEDDLE_OF_TWO(low_difference, (a | tops) - (b & ~tops))
	__HEDDLE_OF_TWO(add, ((a & ~tops) + (b & ~tops)) ^ ((a ^ b) & tops))
	__HEDDLE_OF_TWO(sub, low_difference(a, b) ^ (~(a ^ b) & tops))

	__HEDDLE_OF_TWO(ne, ((((a ^ b) & ~tops) + ~tops) | (a ^ b)) & tops)
	__HEDDLE_OF_TWO(eq, ne(a, b) ^ tops)
	__HEDDLE_OF_TWO(ge,
	    (((a ^ b) & (a ^ bias)) | (~(a ^ b) & low_difference(a, b))) & tops)
	__HEDDLE_OF_TWO(lt, ge(a, b) ^ tops)
	__HEDDLE_OF_TWO(le, ge(b, a))
	__HEDDLE_OF_TWO(gt, lt(b, a))

	__HEDDLE_OF_TWO(lesser, choose(ge(a, b), b, a))
	__HEDDLE_OF_TWO(greater, choose(ge(a, b), a, b))
	__HEDDLE_OF_TWO(excess, (greater(a, b) ^ bias) - (lesser(a, b) ^ bias))
	__HEDDLE_OF_TWO(distance,
	    Bits == 8 ? nvidia::byte_distances(excess(a, b), a ^ bias, b ^ bias, 0)
		      : excess(a, b))
	/* Only the least element's magnitude needs its top bit. */
	__HEDDLE_IS(saturated_magnitude(unsigned a),
	    distance(a, 0) - ones(distance(a, 0) & tops))
	__HEDDLE_IS(sum_of_pairs(unsigned a), (a & 0xffff) + (a >> 16))
	__HEDDLE_IS(sum_of_bytes(unsigned a),
	    sum_of_pairs((a & 0xff00ff) + (a >> 8 & 0xff00ff)))
	__HEDDLE_OF_TWO(sum_of_distances,
	    Bits == 8 ? nvidia::add_byte_distances(sum_of_bytes(excess(a, b)),
			    a ^ bias, b ^ bias, 0)
		      : sum_of_pairs(excess(a, b)))

	/* Rounded down; and to nearest, with halves away from zero. */
	__HEDDLE_OF_TWO(half_sum,
	    (((a ^ bias) & (b ^ bias)) + ((a ^ b) >> 1 & ~tops)) ^ bias)
	__HEDDLE_OF_TWO(average,
	    half_sum(a, b) + ((a ^ b) & ones(~(half_sum(a, b) & bias) & tops)))

	/* The limit on the side of a's sign. */
	__HEDDLE_IS(limit(unsigned a), ~tops + ones(a & tops))
	__HEDDLE_OF_TWO(saturated_add,
	    Signed ? choose(~(a ^ b) & (a ^ add(a, b)) & tops, limit(a), add(a, b))
		   : add(a, b) | filled(((a & b) | ((a | b) & ~add(a, b))) & tops))
	__HEDDLE_OF_TWO(saturated_sub,
	    Signed ? choose((a ^ b) & (a ^ sub(a, b)) & tops, limit(a), sub(a, b))
		   : sub(a, b) & filled(ge(a, b)))

#undef __HEDDLE_OF_TWO
#undef __HEDDLE_IS
};

static __HEDDLE_DEVICE int
unpack(unsigned word, int index, int bits, bool is_signed)
{
	unsigned top = word << (32 - bits * (index + 1));

	return is_signed ? (int)top >> (32 - bits) : (int)(top >> (32 - bits));
}

/* The elements of a, times as many bytes of b from the first'th on. */
static __HEDDLE_DEVICE unsigned
packed_dot(int bits, bool is_signed, int first, unsigned a, unsigned b,
    unsigned sum)
{
#pragma unroll
	for (int i = 0; i < 32 / bits; i++)
		sum += unpack(a, i, bits, is_signed) *
		    unpack(b, first + i, 8, is_signed);
	return sum;
}

} // namespace __heddle

#define __HEDDLE_PACKED_IN(bits, name, parameters, is_signed, ...) \
	static __HEDDLE_DEVICE unsigned name parameters \
	{ \
		typedef __heddle::packed<bits, is_signed> P; \
\
		return __VA_ARGS__; \
	}
#define __HEDDLE_PACKED(name, ...) \
	__HEDDLE_PACKED_IN(16, __v##name##2, __VA_ARGS__) \
	__HEDDLE_PACKED_IN(8, __v##name##4, __VA_ARGS__)
#define __HEDDLE_BINARY(name, ...) \
	__HEDDLE_PACKED(name, (unsigned a, unsigned b), __VA_ARGS__)
#define __HEDDLE_EITHER_SIGN(name, ...) \
	__HEDDLE_BINARY(name##s, true, __VA_ARGS__) \
	__HEDDLE_BINARY(name##u, false, __VA_ARGS__)
#define __HEDDLE_ORDER(op) \
	__HEDDLE_EITHER_SIGN(cmp##op, P::filled(P::op(a, b))) \
	__HEDDLE_EITHER_SIGN(set##op, P::ones(P::op(a, b)))

__HEDDLE_PACKED(abs, (unsigned a), true, P::distance(a, 0))
__HEDDLE_PACKED(absss, (unsigned a), true, P::saturated_magnitude(a))
__HEDDLE_PACKED(neg, (unsigned a), true, P::sub(0, a))
__HEDDLE_PACKED(negss, (unsigned a), true, P::saturated_sub(0, a))
__HEDDLE_BINARY(add, false, P::add(a, b))
__HEDDLE_BINARY(addss, true, P::saturated_add(a, b))
__HEDDLE_BINARY(addus, false, P::saturated_add(a, b))
__HEDDLE_BINARY(sub, false, P::sub(a, b))
__HEDDLE_BINARY(subss, true, P::saturated_sub(a, b))
__HEDDLE_BINARY(subus, false, P::saturated_sub(a, b))
__HEDDLE_BINARY(haddu, false, P::half_sum(a, b))
__HEDDLE_BINARY(cmpeq, false, P::filled(P::eq(a, b)))
__HEDDLE_BINARY(cmpne, false, P::filled(P::ne(a, b)))
__HEDDLE_BINARY(seteq, false, P::ones(P::eq(a, b)))
__HEDDLE_BINARY(setne, false, P::ones(P::ne(a, b)))
__HEDDLE_EITHER_SIGN(absdiff, P::distance(a, b))
__HEDDLE_EITHER_SIGN(sad, P::sum_of_distances(a, b))
__HEDDLE_EITHER_SIGN(avg, P::average(a, b))
__HEDDLE_EITHER_SIGN(min, P::lesser(a, b))
__HEDDLE_EITHER_SIGN(max, P::greater(a, b))
__HEDDLE_ORDER(lt)
__HEDDLE_ORDER(le)
__HEDDLE_ORDER(gt)
__HEDDLE_ORDER(ge)

#undef __HEDDLE_ORDER
#undef __HEDDLE_EITHER_SIGN
#undef __HEDDLE_BINARY
#undef __HEDDLE_PACKED
#undef __HEDDLE_PACKED_IN

#define __HEDDLE_DOT(name, bits, first, is_signed, T, A, B) \
	__HEDDLE_YIELDING static __HEDDLE_DEVICE T __##name(A a, B b, T sum) \
	{ \
		T x = __heddle::bit_cast<T>(a), y = __heddle::bit_cast<T>(b); \
\
		return __heddle::nvidia::name( \
		    (T)__heddle::packed_dot(bits, is_signed, first, x, y, sum), x, \
		    y, sum); \
	}
#define __HEDDLE_DOTS(name, bits, first, Vector) \
	__HEDDLE_DOT(name, bits, first, true, int, int, int) \
	__HEDDLE_DOT(name, bits, first, true, int, Vector, char4) \
	__HEDDLE_DOT(name, bits, first, false, unsigned, unsigned, unsigned) \
	__HEDDLE_DOT(name, bits, first, false, unsigned, u##Vector, uchar4)
__HEDDLE_DOTS(dp4a, 8, 0, char4)
__HEDDLE_DOTS(dp2a_lo, 16, 0, short2)
__HEDDLE_DOTS(dp2a_hi, 16, 2, short2)
#undef __HEDDLE_DOTS
#undef __HEDDLE_DOT

#endif
