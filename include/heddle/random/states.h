/* The MRG32k3a and Sobol generators of curand_kernel.h. */
#ifndef HEDDLE_RANDOM_STATES_H
#define HEDDLE_RANDOM_STATES_H

__HEDDLE_BOTH void
curand_init(unsigned long long seed, unsigned long long subsequence,
    unsigned long long offset, curandStateMRG32k3a_t *state)
{
	curandStateMRG32k3a_t fresh = {};

	__heddle_mrg_start(&fresh.generator, seed, subsequence, offset);
	*state = fresh;
}

#define __HEDDLE_MRG_SKIP(name, unit) \
	__HEDDLE_BOTH void name(unsigned long long n, \
	    curandStateMRG32k3a_t *state) \
	{ \
		__heddle_mrg_skip(&state->generator, n, __HEDDLE_MRG_##unit); \
	}
__HEDDLE_MRG_SKIP(skipahead, VALUES)
__HEDDLE_MRG_SKIP(skipahead_subsequence, SUBSEQUENCES)
__HEDDLE_MRG_SKIP(skipahead_sequence, SEQUENCES)
#undef __HEDDLE_MRG_SKIP

__HEDDLE_BOTH unsigned
curand(curandStateMRG32k3a_t *state)
{
	return __heddle_mrg_bits(__heddle_mrg_next(&state->generator));
}

__HEDDLE_BOTH float
curand_uniform(curandStateMRG32k3a_t *state)
{
	return __heddle_mrg_uniform(__heddle_mrg_next(&state->generator));
}

__HEDDLE_BOTH double
curand_uniform_double(curandStateMRG32k3a_t *state)
{
	return __heddle_mrg_uniform_double(__heddle_mrg_next(&state->generator));
}

__HEDDLE_BOTH float2
curand_normal2(curandStateMRG32k3a_t *state)
{
	float first = curand_uniform(state), pair[2];

	__heddle_box_muller(first, curand_uniform(state), pair);
	return make_float2(pair[0], pair[1]);
}

__HEDDLE_BOTH double2
curand_normal2_double(curandStateMRG32k3a_t *state)
{
	double first = curand_uniform_double(state), pair[2];

	__heddle_box_muller_double(first, curand_uniform_double(state), pair);
	return make_double2(pair[0], pair[1]);
}

/*
 * Point i of a Sobol sequence is the exclusive or of the direction vectors that
 * the bits of i's Gray code choose.  So a step takes one vector, and a jump those
 * of the bits that change.
 */
#define __HEDDLE_SOBOL(State, Word, bits) \
	__HEDDLE_BOTH void skipahead(Word n, State *state) \
	{ \
		Word changed = state->i ^ (state->i + n); \
		state->i += n; \
		for (int k = 0; changed; k++, changed /= 2) \
			if ((changed ^ changed / 2) % 2) \
				state->x ^= state->direction_vectors[k]; \
	} \
	__HEDDLE_BOTH Word curand(State *state) \
	{ \
		Word x = state->x; \
		state->x ^= state->direction_vectors[__builtin_ctzll( \
		    ~state->i++ | 1ULL << (bits - 1))]; \
		return x; \
	} \
	__HEDDLE_BOTH unsigned long long __heddle_point(State *state) \
	{ \
		return (unsigned long long)curand(state) << (64 - bits); \
	} \
	__HEDDLE_BOTH float curand_uniform(State *state) \
	{ \
		return __heddle_uniform((unsigned)(__heddle_point(state) >> 32)); \
	} \
	__HEDDLE_BOTH double curand_uniform_double(State *state) \
	{ \
		return __heddle_point_uniform(__heddle_point(state), bits); \
	} \
	__HEDDLE_BOTH float curand_normal(State *state) \
	{ \
		return __heddle_point_normal(__heddle_point(state)); \
	} \
	__HEDDLE_BOTH double curand_normal_double(State *state) \
	{ \
		return __heddle_point_normal_double(__heddle_point(state), bits); \
	} \
	__HEDDLE_BOTH float curand_log_normal(State *state, float mean, \
	    float deviation) \
	{ \
		return expf(mean + deviation * curand_normal(state)); \
	} \
	__HEDDLE_BOTH double curand_log_normal_double(State *state, double mean, \
	    double deviation) \
	{ \
		return exp(mean + deviation * curand_normal_double(state)); \
	} \
	__HEDDLE_BOTH unsigned curand_poisson(State *state, double mean) \
	{ \
		return __heddle_point_poisson(__heddle_point(state), bits, mean); \
	}

#define __HEDDLE_SOBOL_START(Word, bits, scramble) \
	{ \
		for (int k = 0; k < bits; k++) \
			state->direction_vectors[k] = vectors[k]; \
		state->i = 0; \
		state->x = state->c = (scramble); \
		skipahead(offset, state); \
	}

#define __HEDDLE_SOBOLS(Word, bits) \
	__HEDDLE_SOBOL(curandStateSobol##bits, Word, bits) \
	__HEDDLE_SOBOL(curandStateScrambledSobol##bits, Word, bits) \
	__HEDDLE_BOTH void curand_init(const Word *vectors, Word offset, \
	    curandStateSobol##bits *state) __HEDDLE_SOBOL_START(Word, bits, 0) \
	__HEDDLE_BOTH void curand_init(const Word *vectors, Word scramble, \
	    Word offset, curandStateScrambledSobol##bits *state) \
	    __HEDDLE_SOBOL_START(Word, bits, scramble)
__HEDDLE_SOBOLS(unsigned, 32)
__HEDDLE_SOBOLS(unsigned long long, 64)

#undef __HEDDLE_SOBOLS
#undef __HEDDLE_SOBOL_START
#undef __HEDDLE_SOBOL

#endif
