/*
 * Distributions by their inverses, which take one uniform value for each of
 * theirs.  Sobol's sequences need that, to stay evenly spread.  A point is the
 * 64 bits of a fraction, of which "bits" count.
 */
#ifndef HEDDLE_RANDOM_INVERSE_H
#define HEDDLE_RANDOM_INVERSE_H

#include "core.h"

/* For p up to a half.  The host has no such function, so it refines a guess. */
__HEDDLE_RANDOM double
__heddle_normal_below(double p)
{
#ifdef __CUDA_ARCH__
	return normcdfinv(p);
#else
	double x = -sqrt(-2 * log(2 * p));

	for (int i = 0; i < 7; i++) {
		double below = erfc(x * -0.70710678118654752) / 2;

		x -= log(below / p) * below * 2.5066282746310002 *
		    exp(x * x / 2);
	}
	return x;
#endif
}

/* As in cuRAND, 32 bits give a step's end, and 64 the middle of 2^53 steps. */
__HEDDLE_RANDOM double
__heddle_point_uniform(unsigned long long point, int bits)
{
	if (bits == 32)
		return ((double)(point >> 32) + 1) / 4294967296.0;
	return ((double)(point >> 11) + 0.5) / 9007199254740992.0;
}

/* The upper half mirrors the lower, where small numbers are precise. */
__HEDDLE_RANDOM float
__heddle_point_normal(unsigned long long point)
{
	unsigned word = (unsigned)(point >> 32);
	float p = __heddle_uniform(word >> 31 ? ~word : word);
#ifdef __CUDA_ARCH__
	float x = normcdfinvf(p);
#else
	float x = (float)__heddle_normal_below(p);
#endif

	return word >> 31 ? 0 - x : x;
}

__HEDDLE_RANDOM double
__heddle_point_normal_double(unsigned long long point, int bits)
{
	unsigned long long low = point >> 63 ? ~point : point;
	double x = __heddle_normal_below(bits == 32
		? ((double)(low >> 32) + 0.5) / 4294967296.0
		: __heddle_point_uniform(low, bits));

	return point >> 63 ? 0 - x : x;
}

#define __HEDDLE_POISSON_SMALL 64

/*
 * A small mean adds up the probabilities.  A larger one corrects a normal value,
 * by the series in Giles, "Approximation of the inverse Poisson cumulative
 * distribution function" (2016).
 */
__HEDDLE_RANDOM unsigned
__heddle_point_poisson(unsigned long long point, int bits, double mean)
{
	if (mean < __HEDDLE_POISSON_SMALL) {
		double rest = __heddle_point_uniform(point, bits),
		       p = exp(-mean);
		unsigned k = 0;

		/* Rounding may leave a rest that the tail never covers. */
		while (rest > p && (k < mean || p > 1e-16)) {
			rest -= p;
			p *= mean / ++k;
		}
		return k;
	}

	double w = __heddle_point_normal_double(point, bits), s = sqrt(mean);
	double w2 = w * w;
	double x = mean + s * w + (2 + w2) / 6 - w * (2 + w2) / (72 * s) +
	    (w2 * (7 + 3 * w2) - 16) / (810 * mean);
	return x < 4294967295.0 ? (unsigned)x : ~0U;
}

#endif
