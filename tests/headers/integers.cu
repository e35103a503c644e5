// variants: warp thread
// Integer and packed intrinsics, against wider arithmetic on the host.
#include <limits>

#include "harness.h"

typedef unsigned long long Wide;

template <class Element, class Function>
static unsigned
each(unsigned a, unsigned b, Function function)
{
	Element x[4 / sizeof(Element)], y[4 / sizeof(Element)];

	memcpy(x, &a, 4);
	memcpy(y, &b, 4);
	for (size_t i = 0; i < 4 / sizeof(Element); i++)
		x[i] = function(x[i], y[i]);
	memcpy(&a, x, 4);
	return a;
}

template <class A, class B>
static unsigned
dot(unsigned a, unsigned b, unsigned sum)
{
	for (size_t i = 0; i < 4 / sizeof(A); i++)
		sum += (A)(a >> 8 * sizeof(A) * i) * (B)(b >> 8 * i);
	return sum;
}

static unsigned
permuted(Wide bytes, unsigned selector)
{
	unsigned char out[4];

	for (int i = 0; i < 4; i++)
		out[i] = bytes >> 8 * (selector >> 4 * i & 7);
	return out[0] | out[1] << 8 | out[2] << 16 | (unsigned)out[3] << 24;
}

static unsigned
second_set_bit(unsigned mask, unsigned base)
{
	mask = mask >> base << base;
	mask &= mask - 1;
	return mask ? __builtin_ctz(mask) : ~0u;
}

template <class T>
static int
saturated(int x)
{
	return max(min(x, (int)std::numeric_limits<T>::max()),
	    (int)std::numeric_limits<T>::min());
}

static long long
low24(unsigned a)
{
	return (long long)(a & 0x7fffff) - (a & 0x800000);
}

#define EACH(Element, value) each<Element>(a, b, [](int x, int y) { return value; })
#define ORDER(X, name, T, op) \
	X(__vcmp##name(a, b), EACH(T, -(x op y))) \
	X(__vset##name(a, b), EACH(T, x op y))
/* The suffix is such as s4, for four signed elements of type T. */
#define EITHER_SIGN(X, suffix, T, Unsigned) \
	X(__vabsdiff##suffix(a, b), EACH(T, abs(x - y))) \
	X(__vsad##suffix(a, b), \
	    (dot<Unsigned, uint8_t>(EACH(T, abs(x - y)), 0x01010101, 0))) \
	X(__vavg##suffix(a, b), EACH(T, lround((x + y) / 2.0))) \
	X(__vmin##suffix(a, b), EACH(T, min(x, y))) \
	X(__vmax##suffix(a, b), EACH(T, max(x, y))) \
	ORDER(X, lt##suffix, T, <) ORDER(X, le##suffix, T, <=) \
	ORDER(X, gt##suffix, T, >) ORDER(X, ge##suffix, T, >=)
#define PACKED(X, n, S, U) \
	X(__vabs##n(a), EACH(S, abs(x))) \
	X(__vabsss##n(a), EACH(S, saturated<S>(abs(x)))) \
	X(__vneg##n(a), EACH(S, -x)) \
	X(__vnegss##n(a), EACH(S, saturated<S>(-x))) \
	X(__vadd##n(a, b), EACH(U, x + y)) \
	X(__vaddss##n(a, b), EACH(S, saturated<S>(x + y))) \
	X(__vaddus##n(a, b), EACH(U, saturated<U>(x + y))) \
	X(__vsub##n(a, b), EACH(U, x - y)) \
	X(__vsubss##n(a, b), EACH(S, saturated<S>(x - y))) \
	X(__vsubus##n(a, b), EACH(U, saturated<U>(x - y))) \
	X(__vhaddu##n(a, b), EACH(U, (x + y) / 2)) \
	ORDER(X, eq##n, U, ==) ORDER(X, ne##n, U, !=) \
	EITHER_SIGN(X, s##n, S, U) EITHER_SIGN(X, u##n, U, U)
#define CASES(X) \
	X(__umul64hi(ab, bc), (unsigned __int128)ab * bc >> 64) \
	X(__mul64hi(ab, bc), (__int128)(long long)ab * (long long)bc >> 64) \
	X(__mul24(a, b), (int)(low24(a) * low24(b))) \
	X(__hadd((int)a, (int)b), ((long long)(int)a + (int)b) >> 1) \
	X(__rhadd(a, b), ((long long)(int)a + (int)b + 1) >> 1) \
	X(__urhadd(a, b), ((Wide)a + b + 1) / 2) \
	X(__sad(a, b, c), (unsigned)(llabs((long long)(int)a - (int)b) + c)) \
	X(__funnelshift_l(b, a, c), ab << c % 32 >> 32) \
	X(__funnelshift_rc(b, a, c % 64), (unsigned)(ab >> min(c % 64, 32))) \
	X(__byte_perm(b, a, c), permuted(ab, c)) \
	X(__fns(a, c % 32, 2), second_set_bit(a, c % 32)) \
	X(__funnelshift_r(b, a, c), (unsigned)(ab >> c % 32)) \
	X(__funnelshift_lc(b, a, c % 64), ab << min(c % 64, 32) >> 32) \
	X(__usad(a, b, c), (unsigned)(llabs((long long)a - b) + c)) \
	PACKED(X, 2, int16_t, uint16_t) \
	PACKED(X, 4, int8_t, uint8_t) \
	X(__dp4a((int)a, (int)b, (int)c), (int)(dot<int8_t, int8_t>(a, b, c))) \
	X(__dp4a(a, b, c), (dot<uint8_t, uint8_t>(a, b, c))) \
	X(__dp2a_lo((int)a, (int)b, (int)c), (int)(dot<int16_t, int8_t>(a, b, c))) \
	X(__dp2a_hi(a, b, c), (dot<uint16_t, uint8_t>(a, b >> 16, c)))

struct Case {
	unsigned a, b, c;
	Wide results[128];
};

#define OPERANDS \
	unsigned a = k.a, b = k.b, c = k.c; \
	Wide ab = (Wide)a << 32 | b, bc = (Wide)b << 32 | c; \
	Wide *result = k.results

__global__ void
compute(Case *all)
{
	Case &k = all[blockIdx.x * blockDim.x + threadIdx.x];
	OPERANDS;

#define STORE(value, expected) *result++ = value;
	CASES(STORE)
}

static unsigned
operand()
{
	const unsigned edges[] = {0, 1, ~0u, 1u << 31, 0x7fffffff, 0x80808080};
	const unsigned char bytes[] = {0, 1, 0x7f, 0x80, 0x81, 0xff};
	unsigned word = 0;

	if (random_bits() % 2)
		return random_bits() % 3 ? random_bits() : edges[random_bits() % 6];
	for (int i = 0; i < 4; i++)
		word = word << 8 | bytes[random_bits() % 6];
	return word;
}

int
main()
{
	Buffer<Case> all(4096);

	for (Case &k : all)
		k = {operand(), operand(), operand(), {}};
	compute<<<64, 64>>>(all.send());
	all.receive();
	for (Case &k : all) {
		OPERANDS;

#define COMPARE(value, expected) \
	EXPECT(*result++ == (Wide)(expected), "%s of %x %x %x", #value, a, b, c);
		CASES(COMPARE)
	}
	return failures != 0;
}
