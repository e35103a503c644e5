/* Intrinsics that treat a word as two 16-bit or four 8-bit integers. */
#ifndef HEDDLE_DEVICE_SIMD_H
#define HEDDLE_DEVICE_SIMD_H

namespace __heddle {

enum packed_op {
	op_add, op_sub, op_distance, op_average, op_half_sum, op_min, op_max,
	op_eq, op_ne, op_lt, op_le, op_gt, op_ge
};

/* What becomes of each element's exact result. */
enum packed_result { wrapped, saturated, all_ones, summed };

static __HEDDLE_DEVICE int
packed_element(packed_op op, int a, int b)
{
	switch (op) {
	case op_add: return a + b;
	case op_sub: return a - b;
	case op_distance: return a > b ? a - b : b - a;
	case op_average: return (a + b + (a + b >= 0)) >> 1;
	case op_half_sum: return (a + b) >> 1;
	case op_min: return a < b ? a : b;
	case op_max: return a > b ? a : b;
	case op_eq: return a == b;
	case op_ne: return a != b;
	case op_lt: return a < b;
	case op_le: return a <= b;
	case op_gt: return a > b;
	default: return a >= b;
	}
}

static __HEDDLE_DEVICE int
unpack(unsigned word, int index, int bits, bool is_signed)
{
	unsigned top = word << (32 - bits * (index + 1));

	return is_signed ? (int)top >> (32 - bits) : (int)(top >> (32 - bits));
}

static __HEDDLE_DEVICE unsigned
packed(int bits, bool is_signed, packed_op op, packed_result kind, unsigned a,
    unsigned b)
{
	int ones = (1 << bits) - 1;
	int high = is_signed ? ones / 2 : ones, low = high - ones;
	unsigned result = 0;

#pragma unroll
	for (int i = 0; i < 32 / bits; i++) {
		int r = packed_element(op, unpack(a, i, bits, is_signed),
		    unpack(b, i, bits, is_signed));

		if (kind == saturated)
			r = r < low ? low : r > high ? high : r;
		if (kind == all_ones)
			r = -r;
		result += kind == summed ? r : (unsigned)(r & ones) << bits * i;
	}
	return result;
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

#define __HEDDLE_PACKED(name, parameters, is_signed, op, kind, a, b) \
	static __HEDDLE_DEVICE unsigned __v##name##2 parameters \
	{ \
		return __heddle::packed(16, is_signed, __heddle::op_##op, \
		    __heddle::kind, a, b); \
	} \
	static __HEDDLE_DEVICE unsigned __v##name##4 parameters \
	{ \
		return __heddle::packed(8, is_signed, __heddle::op_##op, \
		    __heddle::kind, a, b); \
	}
#define __HEDDLE_BINARY(name, is_signed, op, kind) \
	__HEDDLE_PACKED(name, (unsigned a, unsigned b), is_signed, op, kind, a, b)
#define __HEDDLE_EITHER_SIGN(name, op, kind) \
	__HEDDLE_BINARY(name##s, true, op, kind) \
	__HEDDLE_BINARY(name##u, false, op, kind)
#define __HEDDLE_ORDER(op) \
	__HEDDLE_EITHER_SIGN(cmp##op, op, all_ones) \
	__HEDDLE_EITHER_SIGN(set##op, op, wrapped)

__HEDDLE_PACKED(abs, (unsigned a), true, distance, wrapped, a, 0)
__HEDDLE_PACKED(absss, (unsigned a), true, distance, saturated, a, 0)
__HEDDLE_PACKED(neg, (unsigned a), true, sub, wrapped, 0, a)
__HEDDLE_PACKED(negss, (unsigned a), true, sub, saturated, 0, a)
__HEDDLE_BINARY(add, false, add, wrapped)
__HEDDLE_BINARY(addss, true, add, saturated)
__HEDDLE_BINARY(addus, false, add, saturated)
__HEDDLE_BINARY(sub, false, sub, wrapped)
__HEDDLE_BINARY(subss, true, sub, saturated)
__HEDDLE_BINARY(subus, false, sub, saturated)
__HEDDLE_BINARY(haddu, false, half_sum, wrapped)
__HEDDLE_BINARY(cmpeq, false, eq, all_ones)
__HEDDLE_BINARY(cmpne, false, ne, all_ones)
__HEDDLE_BINARY(seteq, false, eq, wrapped)
__HEDDLE_BINARY(setne, false, ne, wrapped)
__HEDDLE_EITHER_SIGN(absdiff, distance, wrapped)
__HEDDLE_EITHER_SIGN(sad, distance, summed)
__HEDDLE_EITHER_SIGN(avg, average, wrapped)
__HEDDLE_EITHER_SIGN(min, min, wrapped)
__HEDDLE_EITHER_SIGN(max, max, wrapped)
__HEDDLE_ORDER(lt)
__HEDDLE_ORDER(le)
__HEDDLE_ORDER(gt)
__HEDDLE_ORDER(ge)

#undef __HEDDLE_ORDER
#undef __HEDDLE_EITHER_SIGN
#undef __HEDDLE_BINARY
#undef __HEDDLE_PACKED

#define __HEDDLE_DOT(name, bits, first, is_signed, T, A, B) \
	__HEDDLE_YIELDING static __HEDDLE_DEVICE T name(A a, B b, T sum) \
	{ \
		return __heddle::packed_dot(bits, is_signed, first, \
		    __heddle::bit_cast<unsigned>(a), \
		    __heddle::bit_cast<unsigned>(b), sum); \
	}
#define __HEDDLE_DOTS(name, bits, first, Vector) \
	__HEDDLE_DOT(name, bits, first, true, int, int, int) \
	__HEDDLE_DOT(name, bits, first, true, int, Vector, char4) \
	__HEDDLE_DOT(name, bits, first, false, unsigned, unsigned, unsigned) \
	__HEDDLE_DOT(name, bits, first, false, unsigned, u##Vector, uchar4)
__HEDDLE_DOTS(__dp4a, 8, 0, char4)
__HEDDLE_DOTS(__dp2a_lo, 16, 0, short2)
__HEDDLE_DOTS(__dp2a_hi, 16, 2, short2)
#undef __HEDDLE_DOTS
#undef __HEDDLE_DOT

#endif
