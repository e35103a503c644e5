/* cuRAND's device API: XORWOW, Philox, MRG32k3a and Sobol. */
#ifndef HEDDLE_CURAND_KERNEL_H
#define HEDDLE_CURAND_KERNEL_H

/* Programs test for CUDA's include guard. */
#define CURAND_KERNEL_H_

#include "curand.h"
#include "heddle/base.h"
#include "heddle/random/inverse.h"
#include "heddle/random/mrg.h"

/*
 * The states have NVIDIA's sizes, which programs sometimes assume.  A spare is
 * the second of a normal pair, waiting for a call of the kind that made it.
 */
typedef struct curandStateXORWOW {
	struct __heddle_xorwow generator;
	int spare_kind, spare_double_kind;
	float spare;
	double spare_double;
} curandStateXORWOW_t, curandState_t, curandState;

typedef struct __attribute__((aligned(16))) curandStatePhilox4_32_10 {
	unsigned long long seed, subsequence, block;
	unsigned words[4]; /* of the block */
	unsigned used;
	int spare_kind, spare_double_kind;
	float spare;
	double spare_double;
} curandStatePhilox4_32_10_t;

typedef struct curandStateMRG32k3a {
	struct __heddle_mrg generator;
	int spare_kind, spare_double_kind;
	float spare;
	double spare_double;
} curandStateMRG32k3a_t;

/* The next point is x, and its index i.  Point 0 is c. */
#define __HEDDLE_SOBOL_STATE(name, Word, bits) \
	typedef struct curandState##name##bits { \
		Word i, x, c, direction_vectors[bits]; \
	} curandState##name##bits##_t
__HEDDLE_SOBOL_STATE(Sobol, unsigned, 32);
__HEDDLE_SOBOL_STATE(Sobol, unsigned long long, 64);
__HEDDLE_SOBOL_STATE(ScrambledSobol, unsigned, 32);
__HEDDLE_SOBOL_STATE(ScrambledSobol, unsigned long long, 64);
#undef __HEDDLE_SOBOL_STATE

#define __HEDDLE_NO_MTGP32 \
	__attribute__((unavailable("MTGP32 is not supported by Heddle")))
struct __HEDDLE_NO_MTGP32 curandStateMtgp32;
typedef struct __heddle_no_state curandStateMtgp32_t __HEDDLE_NO_MTGP32;

#ifdef __cplusplus

__HEDDLE_BOTH void
curand_init(unsigned long long seed, unsigned long long subsequence,
    unsigned long long offset, curandStateXORWOW_t *state)
{
	/* A local copy stays in registers during the jumps. */
	curandStateXORWOW_t fresh = {};

	__heddle_xorwow_start(&fresh.generator, seed, subsequence, offset);
	*state = fresh;
}

__HEDDLE_BOTH void
skipahead(unsigned long long n, curandStateXORWOW_t *state)
{
	__heddle_xorwow_skip(&state->generator, n, 0);
}

__HEDDLE_BOTH void
skipahead_sequence(unsigned long long n, curandStateXORWOW_t *state)
{
	__heddle_xorwow_skip(&state->generator, n, 1);
}

__HEDDLE_BOTH unsigned
curand(curandStateXORWOW_t *state)
{
	return __heddle_xorwow_next(&state->generator);
}

namespace __heddle
{

__HEDDLE_BOTH void
advance_blocks(curandStatePhilox4_32_10_t *state, unsigned long long blocks)
{
	unsigned words[4];

	state->block += blocks;
	state->subsequence += state->block < blocks;
	__heddle_philox(state->seed, state->subsequence, state->block, words);
	for (int i = 0; i < 4; i++)
		state->words[i] = words[i];
}

/* words[i], without the indexing that would keep them out of registers. */
__HEDDLE_BOTH unsigned
pick(unsigned i, unsigned a, unsigned b, unsigned c, unsigned d)
{
	return i & 2 ? (i & 1 ? d : c) : (i & 1 ? b : a);
}

} // namespace __heddle

__HEDDLE_BOTH void
skipahead(unsigned long long n, curandStatePhilox4_32_10_t *state)
{
	unsigned used = state->used + (unsigned)(n % 4);

	state->used = used % 4;
	__heddle::advance_blocks(state, n / 4 + used / 4);
}

__HEDDLE_BOTH void
skipahead_sequence(unsigned long long n, curandStatePhilox4_32_10_t *state)
{
	state->subsequence += n;
	__heddle::advance_blocks(state, 0);
}

__HEDDLE_BOTH void
curand_init(unsigned long long seed, unsigned long long subsequence,
    unsigned long long offset, curandStatePhilox4_32_10_t *state)
{
	*state = curandStatePhilox4_32_10_t();
	state->seed = seed;
	state->subsequence = subsequence;
	skipahead(offset, state);
}

__HEDDLE_BOTH unsigned
curand(curandStatePhilox4_32_10_t *state)
{
	const unsigned *w = state->words;
	unsigned word = __heddle::pick(state->used, w[0], w[1], w[2], w[3]);

	state->used = (state->used + 1) % 4;
	if (state->used == 0)
		__heddle::advance_blocks(state, 1);
	return word;
}

__HEDDLE_BOTH uint4
curand4(curandStatePhilox4_32_10_t *state)
{
	const unsigned *w = state->words;
	unsigned a = w[0], b = w[1], c = w[2], d = w[3], used = state->used;

	__heddle::advance_blocks(state, 1);
	return make_uint4(__heddle::pick(used, a, b, c, d),
	    __heddle::pick(used, b, c, d, w[0]),
	    __heddle::pick(used, c, d, w[0], w[1]),
	    __heddle::pick(used, d, w[0], w[1], w[2]));
}

template <class State>
__HEDDLE_BOTH float
curand_uniform(State *state)
{
	return __heddle_uniform(curand(state));
}

__HEDDLE_BOTH float4
curand_uniform4(curandStatePhilox4_32_10_t *state)
{
	uint4 w = curand4(state);

	return make_float4(__heddle_uniform(w.x), __heddle_uniform(w.y),
	    __heddle_uniform(w.z), __heddle_uniform(w.w));
}

__HEDDLE_BOTH double
curand_uniform_double(curandStateXORWOW_t *state)
{
	unsigned low = curand(state);

	return __heddle_uniform_double(low, curand(state));
}

/* As in cuRAND, this one has only 32 random bits. */
__HEDDLE_BOTH double
curand_uniform_double(curandStatePhilox4_32_10_t *state)
{
	return (curand(state) + 1.0) / 4294967296.0;
}

__HEDDLE_BOTH double2
curand_uniform2_double(curandStatePhilox4_32_10_t *state)
{
	uint4 w = curand4(state);

	return make_double2(__heddle_uniform_double(w.x, w.y),
	    __heddle_uniform_double(w.z, w.w));
}

__HEDDLE_BOTH double4
curand_uniform4_double(curandStatePhilox4_32_10_t *state)
{
	double2 a = curand_uniform2_double(state);
	double2 b = curand_uniform2_double(state);

	return make_double4(a.x, a.y, b.x, b.y);
}

#include "heddle/random/states.h"

#include "heddle/random/normal.h"
#include "heddle/random/poisson.h"

#endif
#endif
