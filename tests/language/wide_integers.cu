// variants: default thread
// Arithmetic on __int128, against the host's.
#include "compare.cuh"

typedef unsigned __int128 Unsigned;

// Of any length and either sign, and often all zeros or ones at the bottom.
BOTH Unsigned
operand(uint64_t seed)
{
	uint64_t shape = mix(seed, 1);
	Unsigned bits = (Unsigned)mix(seed, 2) << 64 | mix(seed, 3);

	bits >>= shape % 128;
	if (shape & 256)
		bits <<= (shape >> 16) % 128;
	return shape & 512 ? ~bits : bits;
}

BOTH uint64_t
arithmetic(int thread)
{
	Unsigned a = operand(thread), b = operand(thread + 9999) | 2, product;
	__int128 x = a, y = b;
	int count = mix(thread, 4) % 128;
	bool overflows = __builtin_mul_overflow(a, b, &product);
	const Unsigned results[] = {a + b, a - b, a * b, a / b, a % b,
	    (Unsigned)(x / y), (Unsigned)(x % y), a << count, a >> count,
	    (Unsigned)(x >> count), (Unsigned)(x >> 70), a << 13 | a >> 115,
	    (a & b) ^ (a | 5), a < b, x <= y, a == (b ^ 2), x > y ? a : b,
	    a > b ? a - b : 0, product + overflows,
	    (Unsigned)((__int128)(long)a * (int)b),
	    reinterpret<uint64_t>((double)x),
	    reinterpret<uint32_t>((float)(a >> 1)), (Unsigned)(double)(a >> 1),
	    (Unsigned)(__int128)(float)(x >> 1)};
	uint64_t hash = 0;

	for (Unsigned result : results)
		hash = mix(mix(hash, result), result >> 64);
	return hash;
}

// Bit fields and the optimiser make integers of other widths.
template <int Width>
BOTH uint64_t
odd_width(int thread)
{
	_BitInt(Width) x = operand(thread), y = operand(thread + 9999) | 2;
	unsigned _BitInt(Width) a = x, b = y;
	int count = mix(thread, 4) % Width;
	const Unsigned results[] = {(Unsigned)(a * b - a), (Unsigned)(x >> count),
	    (Unsigned)(a << count), (Unsigned)(x / y), x < y, a > b};
	uint64_t hash = 0;

	for (Unsigned result : results)
		hash = mix(mix(hash, result), result >> 64);
	return hash;
}

BOTH uint64_t
odd_widths(int thread)
{
	return odd_width<65>(thread) + odd_width<104>(thread);
}

int
main()
{
	SAME(odd_widths, 8, 64);
	SAME(arithmetic, 32, 64);
	return failures != 0;
}
