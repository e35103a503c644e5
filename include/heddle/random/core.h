/*
 * random/ holds the generators and distributions behind cuRAND.  This file, its
 * table jumps.h, mrg.h and inverse.h serve both the device API (curand_kernel.h)
 * and the host API (src/libs/rand).  They are C that runs on either side, and
 * may use only math functions.  The others are parts of curand_kernel.h, and may
 * use what that defines.
 *
 * XORWOW is from Marsaglia, "Xorshift RNGs" (2003), and Philox4x32-10 from
 * Salmon and others, "Parallel random numbers: as easy as 1, 2, 3" (2011).
 * Seeding and the use of bits follow cuRAND, so that the streams are the same.
 */
#ifndef HEDDLE_RANDOM_CORE_H
#define HEDDLE_RANDOM_CORE_H

#include <math.h>

#ifdef __CUDACC__
#define __HEDDLE_RANDOM static inline __host__ __device__
#else
#define __HEDDLE_RANDOM static __inline__
#endif
#ifdef __CUDA_ARCH__
#define __HEDDLE_RANDOM_TABLE static __device__ const
#else
#define __HEDDLE_RANDOM_TABLE static const
#endif

#include "jumps.h"

struct __heddle_xorwow {
	unsigned d;    /* the Weyl sequence */
	unsigned v[5]; /* the xorshift register */
};

#define __HEDDLE_WEYL_STEP 362437U

__HEDDLE_RANDOM unsigned
__heddle_xorshift(unsigned v[5])
{
	unsigned oldest = v[0] ^ v[0] >> 2;

	v[0] = v[1];
	v[1] = v[2];
	v[2] = v[3];
	v[3] = v[4];
	v[4] ^= v[4] << 4 ^ oldest ^ oldest << 1;
	return v[4];
}

__HEDDLE_RANDOM unsigned
__heddle_xorwow_next(struct __heddle_xorwow *state)
{
	state->d += __HEDDLE_WEYL_STEP;
	return __heddle_xorshift(state->v) + state->d;
}

/*
 * Jump far ahead.  A step is linear in the register's 160 bits, so any later
 * register is the exclusive or of some of the next 160.  The polynomial, a row
 * of jumps.h, has a bit set for each one to take.
 */
__HEDDLE_RANDOM void
__heddle_xorshift_jump(unsigned v[5], const unsigned polynomial[5])
{
	unsigned sum[5] = {0, 0, 0, 0, 0};
	unsigned bits = 0;

	for (int i = 0; i < 160; i++, bits >>= 1) {
		if (i % 32 == 0)
			bits = polynomial[i / 32];
		for (int k = 0; k < 5; k++)
			sum[k] ^= v[k] & -(bits & 1);
		__heddle_xorshift(v);
	}
	for (int k = 0; k < 5; k++)
		v[k] = sum[k];
}

/*
 * Skip n values or n subsequences, with one jump for each hexadecimal digit of
 * n.  The table has 15 rows for each of 16 digits, first for values and then
 * for subsequences.  A subsequence is so long that the Weyl sequence comes full
 * circle.
 */
__HEDDLE_RANDOM void
__heddle_xorwow_skip(struct __heddle_xorwow *state, unsigned long long n,
    int subsequences)
{
	if (!subsequences)
		state->d += __HEDDLE_WEYL_STEP * (unsigned)n;
	for (int row = subsequences ? 16 * 15 : 0; n; row += 15, n /= 16)
		if (n % 16)
			__heddle_xorshift_jump(state->v,
			    __heddle_jumps[row + n % 16 - 1]);
}

__HEDDLE_RANDOM void
__heddle_xorwow_start(struct __heddle_xorwow *state, unsigned long long seed,
    unsigned long long subsequence, unsigned long long offset)
{
	unsigned low = ((unsigned)seed ^ 0xaad26b49U) * 1099087573U;
	unsigned high = ((unsigned)(seed >> 32) ^ 0xf7dcefddU) * 2591861531U;

	state->d = 6615241 + low + high;
	state->v[0] = 123456789 + low;
	state->v[1] = 362436069 ^ low;
	state->v[2] = 521288629 + high;
	state->v[3] = 88675123 ^ high;
	state->v[4] = 5783321 + low;
	__heddle_xorwow_skip(state, subsequence, 1);
	__heddle_xorwow_skip(state, offset, 0);
}

/* The four words at a counter whose halves are block and subsequence. */
__HEDDLE_RANDOM void
__heddle_philox(unsigned long long seed, unsigned long long subsequence,
    unsigned long long block, unsigned words[4])
{
	unsigned key[2] = {(unsigned)seed, (unsigned)(seed >> 32)};

	words[0] = (unsigned)block;
	words[1] = (unsigned)(block >> 32);
	words[2] = (unsigned)subsequence;
	words[3] = (unsigned)(subsequence >> 32);
	for (int pass = 0; pass < 10; pass++) {
		unsigned long long left = 0xd2511f53ULL * words[0];
		unsigned long long right = 0xcd9e8d57ULL * words[2];

		words[0] = (unsigned)(right >> 32) ^ words[1] ^ key[0];
		words[1] = (unsigned)right;
		words[2] = (unsigned)(left >> 32) ^ words[3] ^ key[1];
		words[3] = (unsigned)left;
		key[0] += 0x9e3779b9U;
		key[1] += 0xbb67ae85U;
	}
}

/* Uniform in (0, 1], from 32 random bits or from 53. */
__HEDDLE_RANDOM float
__heddle_uniform(unsigned word)
{
	return ((float)word + 0.5F) / 4294967296.0F;
}

__HEDDLE_RANDOM double
__heddle_uniform_double(unsigned low, unsigned high)
{
	unsigned long long bits = low ^ (unsigned long long)high << 21;

	return ((double)bits + 0.5) / 9007199254740992.0;
}

/* Box and Muller's pair of normal values, from two uniform ones. */
__HEDDLE_RANDOM void
__heddle_box_muller(float first, float second, float pair[2])
{
	float radius = sqrtf(-2 * logf(first));
	float angle = 6.2831853F * second;

#ifdef __CUDA_ARCH__
	__sincosf(angle, &pair[0], &pair[1]);
#else
	pair[0] = sinf(angle);
	pair[1] = cosf(angle);
#endif
	pair[0] *= radius;
	pair[1] *= radius;
}

__HEDDLE_RANDOM void
__heddle_box_muller_double(double first, double second, double pair[2])
{
	double radius = sqrt(-2 * log(first));
	double half_turns = 2 * second;

#ifdef __CUDA_ARCH__
	sincospi(half_turns, &pair[0], &pair[1]);
#else
	pair[0] = sin(3.14159265358979323846 * half_turns);
	pair[1] = cos(3.14159265358979323846 * half_turns);
#endif
	pair[0] *= radius;
	pair[1] *= radius;
}

/* The same from two words, or from four. */
__HEDDLE_RANDOM void
__heddle_normal_pair(const unsigned words[2], float pair[2])
{
	__heddle_box_muller(__heddle_uniform(words[0]), __heddle_uniform(words[1]),
	    pair);
}

__HEDDLE_RANDOM void
__heddle_normal_pair_double(const unsigned words[4], double pair[2])
{
	__heddle_box_muller_double(__heddle_uniform_double(words[0], words[1]),
	    __heddle_uniform_double(words[2], words[3]), pair);
}

#endif
