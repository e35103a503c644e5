/*
 * Arithmetic on a 16-bit floating type and its pair; a part of types.h.
 * A float has over twice their precision, so one operation in float, rounded
 * again, is correctly rounded.
 *
 * __HEDDLE_OPERATORS and __HEDDLE_OPERATORS2 say whether each gets operators.
 */

#define __HEDDLE_A __HEDDLE_WIDE(a)
#define __HEDDLE_B __HEDDLE_WIDE(b)
#define __HEDDLE_ONES (__HEDDLE_ONE a, __HEDDLE_ONE b)
#define __HEDDLE_TWOS (__HEDDLE_TWO a, __HEDDLE_TWO b)

#define __HEDDLE_UNARY(one, two, result) \
	__HEDDLE_IS(__HEDDLE_ONE, one, (__HEDDLE_ONE a), result) \
	__HEDDLE_IS(__HEDDLE_TWO, two, (__HEDDLE_TWO a), \
	    __HEDDLE_TWO(one(a.x), one(a.y)))
#define __HEDDLE_BINARY(one, two, result) \
	__HEDDLE_IS(__HEDDLE_ONE, one, __HEDDLE_ONES, result) \
	__HEDDLE_IS(__HEDDLE_TWO, two, __HEDDLE_TWOS, \
	    __HEDDLE_TWO(one(a.x, b.x), one(a.y, b.y)))
#define __HEDDLE_TERNARY(suffix, result) \
	__HEDDLE_IS(__HEDDLE_ONE, __hfma##suffix, \
	    (__HEDDLE_ONE a, __HEDDLE_ONE b, __HEDDLE_ONE c), result) \
	__HEDDLE_IS(__HEDDLE_TWO, __hfma2##suffix, \
	    (__HEDDLE_TWO a, __HEDDLE_TWO b, __HEDDLE_TWO c), \
	    __HEDDLE_TWO(__hfma##suffix(a.x, b.x, c.x), \
		__hfma##suffix(a.y, b.y, c.y)))

namespace __heddle {
__HEDDLE_IS(__HEDDLE_ONE, saturate, (__HEDDLE_ONE a),
    __HEDDLE_A > 1 ? __HEDDLE_SHORT(1.0f) : __HEDDLE_A > 0 ? a : __HEDDLE_ONE())
__HEDDLE_IS(__HEDDLE_ONE, rectify, (__HEDDLE_ONE a),
    __HEDDLE_A <= 0 ? __HEDDLE_ONE() : a)
} // namespace __heddle

#define __HEDDLE_ARITHMETIC(name, operation) \
	__HEDDLE_IS(__HEDDLE_ONE, name, __HEDDLE_ONES, \
	    __HEDDLE_RAW{__heddle::compute<__HEDDLE_FORMAT>(__heddle::operation, \
		a.__x, b.__x)}) \
	__HEDDLE_IS(__HEDDLE_TWO, name##2, __HEDDLE_TWOS, \
	    __heddle::compute2<__HEDDLE_FORMAT>(__heddle::operation, a, b, b)) \
	__HEDDLE_IS(__HEDDLE_ONE, name##_rn, __HEDDLE_ONES, name(a, b)) \
	__HEDDLE_IS(__HEDDLE_TWO, name##2_rn, __HEDDLE_TWOS, name##2(a, b)) \
	__HEDDLE_BINARY(name##_sat, name##2_sat, __heddle::saturate(name(a, b)))
#define __HEDDLE_EXTREME(name, greatest) \
	__HEDDLE_BINARY(name, name##2, \
	    __HEDDLE_SHORT(__heddle::extreme(__HEDDLE_A, __HEDDLE_B, greatest))) \
	__HEDDLE_BINARY(name##_nan, name##2_nan, \
	    __hisnan(a) || __hisnan(b) ? __HEDDLE_ONE(__HEDDLE_RAW{0x7fff}) \
				       : name(a, b))

__HEDDLE_IS(bool, __hisnan, (__HEDDLE_ONE a), __builtin_isnan(__HEDDLE_A))
__HEDDLE_IS(int, __hisinf, (__HEDDLE_ONE a),
    __builtin_isinf(__HEDDLE_A) ? (__HEDDLE_A > 0 ? 1 : -1) : 0)
__HEDDLE_IS(__HEDDLE_TWO, __hisnan2, (__HEDDLE_TWO a),
    __HEDDLE_TWO(__HEDDLE_SHORT((float)__hisnan(a.x)),
	__HEDDLE_SHORT((float)__hisnan(a.y))))

__HEDDLE_UNARY(__hneg, __hneg2, __HEDDLE_RAW{(unsigned short)(a.__x ^ 0x8000)})
__HEDDLE_UNARY(__habs, __habs2, __HEDDLE_RAW{(unsigned short)(a.__x & 0x7fff)})
__HEDDLE_ARITHMETIC(__hadd, short_add)
__HEDDLE_ARITHMETIC(__hsub, short_subtract)
__HEDDLE_ARITHMETIC(__hmul, short_multiply)
__HEDDLE_BINARY(__hdiv, __h2div, __HEDDLE_SHORT(__HEDDLE_A / __HEDDLE_B))
__HEDDLE_EXTREME(__hmin, false)
__HEDDLE_EXTREME(__hmax, true)
__HEDDLE_IS(__HEDDLE_ONE, __hfma,
    (__HEDDLE_ONE a, __HEDDLE_ONE b, __HEDDLE_ONE c),
    __HEDDLE_RAW{__heddle::compute<__HEDDLE_FORMAT>(__heddle::short_fma, a.__x,
	b.__x, c.__x)})
__HEDDLE_IS(__HEDDLE_TWO, __hfma2,
    (__HEDDLE_TWO a, __HEDDLE_TWO b, __HEDDLE_TWO c),
    __heddle::compute2<__HEDDLE_FORMAT>(__heddle::short_fma, a, b, c))
__HEDDLE_TERNARY(_sat, __heddle::saturate(__hfma(a, b, c)))
__HEDDLE_TERNARY(_relu, __heddle::rectify(__hfma(a, b, c)))

/* The pairs are complex numbers. */
__HEDDLE_IS(__HEDDLE_TWO, __hcmadd,
    (__HEDDLE_TWO a, __HEDDLE_TWO b, __HEDDLE_TWO c),
    __HEDDLE_TWO(__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)),
	__hfma(a.y, b.x, __hfma(a.x, b.y, c.y))))

/* Of single values, of both halves, as 1.0 or 0.0, and as a mask. */
#define __HEDDLE_TEST(name, result) \
	__HEDDLE_IS(bool, __h##name, __HEDDLE_ONES, result) \
	__HEDDLE_IS(bool, __hb##name##2, __HEDDLE_TWOS, \
	    __h##name(a.x, b.x) && __h##name(a.y, b.y)) \
	__HEDDLE_IS(__HEDDLE_TWO, __h##name##2, __HEDDLE_TWOS, \
	    __HEDDLE_TWO(__HEDDLE_SHORT((float)__h##name(a.x, b.x)), \
		__HEDDLE_SHORT((float)__h##name(a.y, b.y)))) \
	__HEDDLE_IS(unsigned, __h##name##2_mask, __HEDDLE_TWOS, \
	    __h##name(a.x, b.x) * 0xffffu | __h##name(a.y, b.y) * 0xffff0000u)
#define __HEDDLE_COMPARE(name, op) \
	__HEDDLE_TEST(name, \
	    !__hisnan(a) && !__hisnan(b) && __HEDDLE_A op __HEDDLE_B) \
	__HEDDLE_TEST(name##u, \
	    __hisnan(a) || __hisnan(b) || __HEDDLE_A op __HEDDLE_B)
__HEDDLE_COMPARE(eq, ==)
__HEDDLE_COMPARE(ne, !=)
__HEDDLE_COMPARE(lt, <)
__HEDDLE_COMPARE(le, <=)
__HEDDLE_COMPARE(gt, >)
__HEDDLE_COMPARE(ge, >=)

#define __HEDDLE_OPERATOR(T, op, function) \
	__HEDDLE_IS(T, operator op, (const T &a, const T &b), function(a, b)) \
	__HEDDLE_IS(T &, operator op##=, (T &a, const T &b), a = function(a, b))
#define __HEDDLE_RELATION(T, op, function) \
	__HEDDLE_IS(bool, operator op, (const T &a, const T &b), function(a, b))
#define __HEDDLE_STEP(T, op, unit) \
	__HEDDLE_IS(T &, operator op##op, (T &a), a op##= unit) \
	static __HEDDLE_BOTH T operator op##op(T &a, int) \
	{ \
		T before = a; \
		a op##= unit; \
		return before; \
	}
#define __HEDDLE_ALL_OPERATORS(T, both, two, unit) \
	__HEDDLE_OPERATOR(T, +, __hadd##two) \
	__HEDDLE_OPERATOR(T, -, __hsub##two) \
	__HEDDLE_OPERATOR(T, *, __hmul##two) \
	__HEDDLE_OPERATOR(T, /, __h##two##div) \
	__HEDDLE_IS(T, operator+, (const T &a), a) \
	__HEDDLE_IS(T, operator-, (const T &a), __hneg##two(a)) \
	__HEDDLE_STEP(T, +, unit) \
	__HEDDLE_STEP(T, -, unit) \
	__HEDDLE_RELATION(T, ==, __h##both##eq##two) \
	__HEDDLE_RELATION(T, !=, __h##both##neu##two) \
	__HEDDLE_RELATION(T, <, __h##both##lt##two) \
	__HEDDLE_RELATION(T, <=, __h##both##le##two) \
	__HEDDLE_RELATION(T, >, __h##both##gt##two) \
	__HEDDLE_RELATION(T, >=, __h##both##ge##two)
#if __HEDDLE_OPERATORS
__HEDDLE_ALL_OPERATORS(__HEDDLE_ONE, , , __HEDDLE_SHORT(1.0f))
#endif
#if __HEDDLE_OPERATORS2
__HEDDLE_ALL_OPERATORS(__HEDDLE_TWO, b, 2, __HEDDLE_NAME(__float2, 2_rn)(1))
#endif

#ifdef __CUDA__
#define __HEDDLE_MATH(name, result) \
	__HEDDLE_YIELDING static __HEDDLE_DEVICE __HEDDLE_ONE h##name( \
	    __HEDDLE_ONE a) \
	{ \
		return __HEDDLE_SHORT(result(__HEDDLE_A)); \
	} \
	__HEDDLE_YIELDING static __HEDDLE_DEVICE __HEDDLE_TWO h2##name( \
	    __HEDDLE_TWO a) \
	{ \
		return __HEDDLE_TWO(h##name(a.x), h##name(a.y)); \
	}
__HEDDLE_MATH(ceil, ceilf)
__HEDDLE_MATH(floor, floorf)
__HEDDLE_MATH(rint, rintf)
__HEDDLE_MATH(trunc, truncf)
__HEDDLE_MATH(sqrt, sqrtf)
__HEDDLE_MATH(rsqrt, rsqrtf)
__HEDDLE_MATH(rcp, __frcp_rn)
__HEDDLE_MATH(exp, expf)
__HEDDLE_MATH(exp2, exp2f)
__HEDDLE_MATH(exp10, exp10f)
__HEDDLE_MATH(log, logf)
__HEDDLE_MATH(log2, log2f)
__HEDDLE_MATH(log10, log10f)
__HEDDLE_MATH(sin, sinf)
__HEDDLE_MATH(cos, cosf)
__HEDDLE_MATH(tanh, tanhf)
__HEDDLE_MATH(tanh_approx, tanhf)
#undef __HEDDLE_MATH

__HEDDLE_SHUFFLES(__HEDDLE_ONE)
__HEDDLE_SHUFFLES(__HEDDLE_TWO)

__HEDDLE_YIELDING static __HEDDLE_DEVICE __HEDDLE_ONE
atomicAdd(__HEDDLE_ONE *address, __HEDDLE_ONE value)
{
	return __HEDDLE_RAW{__heddle::atomic_update(&address->__x,
	    [=](unsigned short old) {
		    return __hadd(__HEDDLE_ONE(__HEDDLE_RAW{old}), value).__x;
	    })};
}

__HEDDLE_YIELDING static __HEDDLE_DEVICE __HEDDLE_TWO
atomicAdd(__HEDDLE_TWO *address, __HEDDLE_TWO value)
{
	using __heddle::bit_cast;

	__HEDDLE_ON_GPU(bit_cast<__HEDDLE_TWO>(__HEDDLE_FORMAT::gpu::atomic_add2(
	    (unsigned *)address, bit_cast<unsigned>(value))));
	return bit_cast<__HEDDLE_TWO>(
	    __heddle::atomic_update((unsigned *)address, [=](unsigned old) {
		    return bit_cast<unsigned>(
			__hadd2(bit_cast<__HEDDLE_TWO>(old), value));
	    }));
}
#endif

#undef __HEDDLE_ALL_OPERATORS
#undef __HEDDLE_STEP
#undef __HEDDLE_RELATION
#undef __HEDDLE_OPERATOR
#undef __HEDDLE_COMPARE
#undef __HEDDLE_TEST
#undef __HEDDLE_EXTREME
#undef __HEDDLE_ARITHMETIC
#undef __HEDDLE_TERNARY
#undef __HEDDLE_BINARY
#undef __HEDDLE_UNARY
#undef __HEDDLE_TWOS
#undef __HEDDLE_ONES
#undef __HEDDLE_B
#undef __HEDDLE_A
