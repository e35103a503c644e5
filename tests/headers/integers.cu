// variants: warp thread
// Integer and packed intrinsics, against wider arithmetic on the host.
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

static long long
low24(unsigned a)
{
	return (long long)(a & 0x7fffff) - (a & 0x800000);
}

#define EACH(Element, value) each<Element>(a, b, [](int x, int y) { return value; })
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
	X(__vadd4(a, b), EACH(uint8_t, x + y)) \
	X(__vaddss2(a, b), EACH(int16_t, max(min(x + y, 32767), -32768))) \
	X(__vsubus4(a, b), EACH(uint8_t, max(x - y, 0))) \
	X(__vabsss4(a), EACH(int8_t, min(abs(x), 127))) \
	X(__vnegss2(a), EACH(int16_t, min(-x, 32767))) \
	X(__vabsdiffs4(a, b), EACH(int8_t, abs(x - y))) \
	X(__vavgs4(a, b), EACH(int8_t, lround((x + y) / 2.0))) \
	X(__vhaddu2(a, b), EACH(uint16_t, (x + y) / 2)) \
	X(__vcmplts4(a, b), EACH(int8_t, x < y ? 255 : 0)) \
	X(__vsetgeu2(a, b), EACH(uint16_t, x >= y)) \
	X(__vmaxs2(a, b), EACH(int16_t, max(x, y))) \
	X(__vsadu4(a, b), \
	    (dot<uint8_t, uint8_t>(EACH(uint8_t, abs(x - y)), 0x01010101, 0))) \
	X(__dp4a((int)a, (int)b, (int)c), (int)(dot<int8_t, int8_t>(a, b, c))) \
	X(__dp2a_hi(a, b, c), (dot<uint16_t, uint8_t>(a, b >> 16, c)))

struct Case {
	unsigned a, b, c;
	Wide results[32];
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

	return random_bits() % 3 ? random_bits() : edges[random_bits() % 6];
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
