/*
 * Sobol's direction vectors, from the numbers of Joe and Kuo, "Constructing
 * Sobol sequences with better two-dimensional projections" (2008).  LICENSE has
 * their terms.
 *
 * joe_kuo.bin holds dimensions 2 to 20,000 of their file new-joe-kuo-6.21201,
 * as SciPy 1.10 has it, in a stream of bits, lowest first.  A dimension is its
 * polynomial's degree s in 5 bits, the s - 1 inner coefficients, and the odd
 * numbers m[1] to m[s], with m[i] / 2 in i - 1 bits.
 */
#include "config.h"

#include <curand.h>
#include <heddle/random/core.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>

#include "libs/rand/sobol.h"

#define SCRAMBLE_SEED 1

extern const unsigned char heddle_joe_kuo[];

static unsigned
take(size_t *place, int count)
{
	unsigned value = 0;

	for (int i = 0; i < count; i++, ++*place)
		value |= (heddle_joe_kuo[*place / 8] >> *place % 8 & 1U) << i;
	return value;
}

static void
read_vectors(size_t *place, unsigned long long v[64])
{
	int degree = (int)take(place, 5);
	unsigned inner = take(place, degree - 1);

	for (int i = 0; i < degree; i++)
		v[i] = (2ULL * take(place, i) + 1) << (63 - i);
	for (int i = degree; i < 64; i++) {
		v[i] = v[i - degree] ^ v[i - degree] >> degree;
		for (int k = 1; k < degree; k++)
			v[i] ^= inner >> (degree - 1 - k) & 1 ? v[i - k] : 0;
	}
}

static unsigned long long
random_bits(unsigned dimension, unsigned i)
{
	unsigned words[4];

	__heddle_philox(SCRAMBLE_SEED, dimension, i, words);
	return (unsigned long long)words[0] << 32 | words[1];
}

/*
 * Matousek's linear scrambling: each bit of a point also flips a random choice
 * of the bits below it, and then a constant flips some.  The points stay as
 * evenly spread.  cuRAND's own choices are not published.
 */
static void
scramble(struct rand_dimension *d, unsigned dimension)
{
	for (unsigned bit = 1; bit < 64; bit++) {
		unsigned long long flips =
		    random_bits(dimension, bit) >> (64 - bit);

		for (int i = 0; i < 64; i++)
			d->vectors[i] ^= -(d->vectors[i] >> bit & 1) & flips;
	}
	d->scramble = random_bits(dimension, 0);
}

struct rand_dimension *
heddle_rand_dimensions(unsigned count, int scrambled)
{
	struct rand_dimension *all = calloc(count, sizeof *all);
	size_t place = 0;

	for (int i = 0; all && i < 64; i++)
		all->vectors[i] = 1ULL << (63 - i);
	for (unsigned d = 0; all && d < count; d++) {
		if (d > 0)
			read_vectors(&place, all[d].vectors);
		if (scrambled)
			scramble(&all[d], d);
	}
	return all;
}

/* All dimensions as programs get them: made when first asked for, and kept. */
struct tables {
	curandDirectionVectors32_t vectors32[RAND_MOST_DIMENSIONS];
	curandDirectionVectors64_t vectors64[RAND_MOST_DIMENSIONS];
	unsigned scrambles32[RAND_MOST_DIMENSIONS];
	unsigned long long scrambles64[RAND_MOST_DIMENSIONS];
};

static struct tables *
make_tables(bool scrambled)
{
	struct rand_dimension *all =
	    heddle_rand_dimensions(RAND_MOST_DIMENSIONS, scrambled);
	struct tables *t = all ? malloc(sizeof *t) : NULL;

	for (int d = 0; t && d < RAND_MOST_DIMENSIONS; d++) {
		for (int i = 0; i < 64; i++)
			t->vectors64[d][i] = all[d].vectors[i];
		for (int i = 0; i < 32; i++)
			t->vectors32[d][i] = all[d].vectors[i] >> 32;
		t->scrambles64[d] = all[d].scramble;
		t->scrambles32[d] = all[d].scramble >> 32;
	}
	free(all);
	return t;
}

static struct tables *
find_tables(bool scrambled)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	static struct tables *made[2]; /* lock */

	pthread_mutex_lock(&lock);
	if (!made[scrambled])
		made[scrambled] = make_tables(scrambled);

	struct tables *t = made[scrambled];
	pthread_mutex_unlock(&lock);
	return t;
}

#define GIVE(valid, scrambled, field) \
	if (!out || !(valid)) \
		return CURAND_STATUS_OUT_OF_RANGE; \
	struct tables *t = find_tables(scrambled); \
	if (t) \
		*out = t->field; \
	return t ? CURAND_STATUS_SUCCESS : CURAND_STATUS_ALLOCATION_FAILED

#define GETTERS(bits, Word) \
	curandStatus_t curandGetDirectionVectors##bits( \
	    curandDirectionVectors##bits##_t **out, \
	    curandDirectionVectorSet_t set) \
	{ \
		bool plain = set == CURAND_DIRECTION_VECTORS_##bits##_JOEKUO6; \
		GIVE(plain || \
			set == \
			    CURAND_SCRAMBLED_DIRECTION_VECTORS_##bits##_JOEKUO6, \
		    !plain, vectors##bits); \
	} \
	curandStatus_t curandGetScrambleConstants##bits(Word **out) \
	{ \
		GIVE(true, true, scrambles##bits); \
	}
GETTERS(32, unsigned)
GETTERS(64, unsigned long long)
