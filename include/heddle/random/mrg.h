/*
 * MRG32k3a, from L'Ecuyer, "Good parameters and implementations for combined
 * multiple recursive random number generators" (1999).  It has two parts, each
 * of which makes a word from its last three.  Only doubles need fp64 here.
 */
#ifndef HEDDLE_RANDOM_MRG_H
#define HEDDLE_RANDOM_MRG_H

#include "core.h"

struct __heddle_mrg {
	unsigned last[2][3]; /* the oldest first */
};

enum __heddle_mrg_unit {
	__HEDDLE_MRG_VALUES,
	__HEDDLE_MRG_SUBSEQUENCES, /* of 2^76 values */
	__HEDDLE_MRG_SEQUENCES	   /* of 2^127 */
};

/* A part's modulus is 2^32 less this. */
#define __HEDDLE_MRG_GAP(part) ((part) ? 22853U : 209U)

/* (a b + c) modulo the part's modulus. */
__HEDDLE_RANDOM unsigned
__heddle_mrg_fma(int part, unsigned a, unsigned b, unsigned c)
{
	unsigned gap = __HEDDLE_MRG_GAP(part);
	unsigned long long x = (unsigned long long)a * b + c;

	x = (x >> 32) * gap + (unsigned)x;
	x = (x >> 32) * gap + (unsigned)x;
	return (unsigned)(x >= 0U - gap ? x + gap : x);
}

/* The weight of one of the last three words in the next. */
__HEDDLE_RANDOM unsigned
__heddle_mrg_weight(int part, int i)
{
	if (i == 0)
		return 0U - __HEDDLE_MRG_GAP(part) - (part ? 1370589 : 810728);
	return i != 1 + part ? 0 : part ? 527612 : 1403580;
}

__HEDDLE_RANDOM unsigned
__heddle_mrg_step(int part, unsigned last[3])
{
	unsigned next =
	    __heddle_mrg_fma(part, last[0], __heddle_mrg_weight(part, 0),
		__heddle_mrg_fma(part, last[1 + part],
		    __heddle_mrg_weight(part, 1 + part), 0));

	last[0] = last[1];
	last[1] = last[2];
	return last[2] = next;
}

/* From 1 to the first modulus. */
__HEDDLE_RANDOM unsigned
__heddle_mrg_next(struct __heddle_mrg *state)
{
	unsigned a = __heddle_mrg_step(0, state->last[0]);
	unsigned b = __heddle_mrg_step(1, state->last[1]);

	return a - b - (a > b ? 0 : __HEDDLE_MRG_GAP(0));
}

/*
 * A jump of n steps is a polynomial: x^n, where x^3 stands for the weighted sum
 * of 1, x and x^2.  This squares one, which doubles the jump.
 */
__HEDDLE_RANDOM void
__heddle_mrg_double(int part, unsigned jump[3])
{
	unsigned sum[3] = {0, 0, 0};

	for (int i = 2; i >= 0; i--) {
		unsigned top = sum[2];

		for (int k = 2; k >= 0; k--)
			sum[k] = __heddle_mrg_fma(part, jump[k], jump[i],
			    __heddle_mrg_fma(part, top,
				__heddle_mrg_weight(part, k),
				k ? sum[k - 1] : 0));
	}
	for (int k = 0; k < 3; k++)
		jump[k] = sum[k];
}

/* The jump's terms weigh the present state and the next two. */
__HEDDLE_RANDOM void
__heddle_mrg_jump(int part, unsigned last[3], const unsigned jump[3])
{
	unsigned sum[3] = {0, 0, 0};

	for (int i = 0; i < 3; i++) {
		for (int k = 0; k < 3; k++)
			sum[k] =
			    __heddle_mrg_fma(part, jump[i], last[k], sum[k]);
		__heddle_mrg_step(part, last);
	}
	for (int k = 0; k < 3; k++)
		last[k] = sum[k];
}

__HEDDLE_RANDOM void
__heddle_mrg_skip(struct __heddle_mrg *state, unsigned long long n,
    enum __heddle_mrg_unit unit)
{
	/* x, squared 0, 76 and 127 times. */
	unsigned jumps[3][2][3] = {
	    {{0U, 1U, 0U}, {0U, 1U, 0U}},
	    {{82758667U, 1871391091U, 4127413238U},
		{1511326704U, 3759209742U, 1610795712U}},
	    {{2427906178U, 3580155704U, 949770784U},
		{1464411153U, 277697599U, 1610723613U}},
	};

	for (; n; n /= 2)
		for (int part = 0; part < 2; part++) {
			if (n % 2)
				__heddle_mrg_jump(part, state->last[part],
				    jumps[unit][part]);
			__heddle_mrg_double(part, jumps[unit][part]);
		}
}

__HEDDLE_RANDOM void
__heddle_mrg_start(struct __heddle_mrg *state, unsigned long long seed,
    unsigned long long subsequence, unsigned long long offset)
{
	unsigned low = seed ? (unsigned)seed ^ 0x55555555U : 1;
	unsigned high = seed ? (unsigned)(seed >> 32) ^ 0xaaaaaaaaU : 1;

	for (int part = 0; part < 2; part++)
		for (int i = 0; i < 3; i++)
			state->last[part][i] = __heddle_mrg_fma(part,
			    (part + i) % 2 ? high : low, 12345, 0);
	__heddle_mrg_skip(state, subsequence, __HEDDLE_MRG_SUBSEQUENCES);
	__heddle_mrg_skip(state, offset, __HEDDLE_MRG_VALUES);
}

/*
 * cuRAND stretches a value to 32 bits: it multiplies by 1.000000048662 in
 * double, and truncates.  Half the product's last place does the rounding.
 */
__HEDDLE_RANDOM unsigned
__heddle_mrg_bits(unsigned value)
{
	unsigned long long excess =
	    value * 219154165ULL + (0x40000000U >> __builtin_clz(value));
	unsigned long long bits = value + (excess >> 52);

	return bits >> 32 ? ~0U : (unsigned)bits;
}

/* Both are the value over the first modulus, in (0, 1]. */
__HEDDLE_RANDOM float
__heddle_mrg_uniform(unsigned value)
{
	return (float)(value * (0x100000000ULL + __HEDDLE_MRG_GAP(0))) /
	    18446744073709551616.0F;
}

__HEDDLE_RANDOM double
__heddle_mrg_uniform_double(unsigned value)
{
	return value * (1 / 4294967087.0);
}

#endif
