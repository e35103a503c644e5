/* Integer intrinsics.  Signed results wrap, so the arithmetic is unsigned. */
#ifndef HEDDLE_MATH_INTEGER_H
#define HEDDLE_MATH_INTEGER_H

#define __HEDDLE_IS(signature, result) \
	static __HEDDLE_DEVICE signature \
	{ \
		return result; \
	}

__HEDDLE_IS(int __popc(unsigned x), __builtin_popcount(x))
__HEDDLE_IS(int __popcll(unsigned long long x), __builtin_popcountll(x))
__HEDDLE_IS(int __clz(int x), x ? __builtin_clz(x) : 32)
__HEDDLE_IS(int __clzll(long long x), x ? __builtin_clzll(x) : 64)
__HEDDLE_IS(int __ffs(int x), __builtin_ffs(x))
__HEDDLE_IS(int __ffsll(long long x), __builtin_ffsll(x))
__HEDDLE_IS(unsigned __brev(unsigned x), __builtin_bitreverse32(x))
__HEDDLE_IS(unsigned long long __brevll(unsigned long long x),
    __builtin_bitreverse64(x))

__HEDDLE_IS(int __mulhi(int a, int b), (int)((long long)a * b >> 32))
__HEDDLE_IS(unsigned __umulhi(unsigned a, unsigned b),
    (unsigned)((unsigned long long)a * b >> 32))
__HEDDLE_IS(unsigned __umul24(unsigned a, unsigned b),
    (a & 0xffffff) * (b & 0xffffff))
__HEDDLE_IS(int __mul24(int a, int b),
    (int)((unsigned)((int)((unsigned)a << 8) >> 8) *
	(unsigned)((int)((unsigned)b << 8) >> 8)))

static __HEDDLE_DEVICE unsigned long long
__umul64hi(unsigned long long a, unsigned long long b)
{
	unsigned long long a0 = (unsigned)a, a1 = a >> 32;
	unsigned long long b0 = (unsigned)b, b1 = b >> 32;
	unsigned long long left = a1 * b0 + (a0 * b0 >> 32);
	unsigned long long right = a0 * b1 + (unsigned)left;

	return __heddle::nvidia::high_product(
	    a1 * b1 + (left >> 32) + (right >> 32), a, b);
}

__HEDDLE_IS(long long __mul64hi(long long a, long long b),
    __heddle::nvidia::high_product(
	(long long)(__umul64hi(a, b) - (a < 0 ? b : 0) - (b < 0 ? a : 0)), a, b))

__HEDDLE_IS(int __hadd(int a, int b), (a & b) + ((a ^ b) >> 1))
__HEDDLE_IS(int __rhadd(int a, int b), (a | b) - ((a ^ b) >> 1))
__HEDDLE_IS(unsigned __uhadd(unsigned a, unsigned b), (a & b) + ((a ^ b) >> 1))
__HEDDLE_IS(unsigned __urhadd(unsigned a, unsigned b), (a | b) - ((a ^ b) >> 1))
__HEDDLE_IS(unsigned __sad(int a, int b, unsigned sum),
    __heddle::nvidia::add_distance(
	(int)(sum + (a > b ? (unsigned)a - b : (unsigned)b - a)), a, b, (int)sum))
__HEDDLE_IS(unsigned __usad(unsigned a, unsigned b, unsigned sum),
    __heddle::nvidia::add_distance(sum + (a > b ? a - b : b - a), a, b, sum))

/* The two-step shifts keep every count below 32. */
#define __HEDDLE_FUNNEL(name, instruction, result) \
	__HEDDLE_IS( \
	    unsigned __funnelshift_##name(unsigned low, unsigned high, unsigned n), \
	    __heddle::nvidia::instruction(result, low, high, n))
__HEDDLE_FUNNEL(l, shift_left, high << (n & 31) | low >> 1 >> (~n & 31))
__HEDDLE_FUNNEL(r, shift_right, low >> (n & 31) | high << 1 << (~n & 31))
__HEDDLE_FUNNEL(lc, clamped_left, n < 32 ? __funnelshift_l(low, high, n) : low)
__HEDDLE_FUNNEL(rc, clamped_right, n < 32 ? __funnelshift_r(low, high, n) : high)

#undef __HEDDLE_FUNNEL
#undef __HEDDLE_IS

static __HEDDLE_DEVICE unsigned
__byte_perm(unsigned low, unsigned high, unsigned selector)
{
	unsigned result = 0;

#pragma unroll
	for (int i = 0; i < 4; i++) {
		unsigned which = selector >> 4 * i;
		unsigned word = which & 4 ? high : low;

		result |= (word >> 8 * (which & 3) & 0xff) << 8 * i;
	}
	return __heddle::nvidia::permute(result, low, high, selector & 0x7777);
}

/* The position of the offset'th set bit, counting up or down from base. */
static __HEDDLE_DEVICE unsigned
__fns(unsigned mask, unsigned base, int offset)
{
	if (offset == 0)
		return mask >> (base & 31) & 1 ? base : 0xffffffffu;

	unsigned step = offset > 0 ? 1 : 0xffffffffu;
	unsigned left = offset * step;

	for (; base < 32; base += step)
		if (mask >> base & 1 && --left == 0)
			return base;
	return 0xffffffffu;
}

#endif
