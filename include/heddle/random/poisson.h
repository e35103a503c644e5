/* The Poisson distribution of curand_kernel.h, for pseudo-random generators. */
#ifndef HEDDLE_RANDOM_POISSON_H
#define HEDDLE_RANDOM_POISSON_H

/*
 * As in cuRAND, a small mean counts the uniform values that it takes for their
 * product to fall below exp(-mean), and a very large one rounds a normal value.
 */
template <class State>
__HEDDLE_BOTH unsigned
curand_poisson(State *state, double mean)
{
	if (mean > 4000)
		return (unsigned)(sqrt(mean) * curand_normal_double(state) +
		    mean + 0.5);
	if (mean >= __HEDDLE_POISSON_SMALL)
		return __heddle_point_poisson((unsigned long long)curand(state)
			<< 32,
		    32, mean);

	float product = expf((float)mean);
	unsigned count = 0;
	while ((product *= curand_uniform(state)) > 1)
		count++;
	return count;
}

template <class State>
__HEDDLE_BOTH unsigned
curand_discrete(State *state, curandDiscreteDistribution_t distribution)
{
	const int bits = 8 * sizeof curand(state);

	return __heddle_point_poisson((unsigned long long)curand(state)
		<< (64 - bits),
	    bits, distribution->mean);
}

#define __HEDDLE_FOUR(name, Parameter) \
	__HEDDLE_BOTH uint4 name##4(curandStatePhilox4_32_10_t * state, \
	    Parameter parameter) \
	{ \
		unsigned a = name(state, parameter), \
			 b = name(state, parameter); \
		unsigned c = name(state, parameter); \
		return make_uint4(a, b, c, name(state, parameter)); \
	}
__HEDDLE_FOUR(curand_poisson, double)
__HEDDLE_FOUR(curand_discrete, curandDiscreteDistribution_t)
#undef __HEDDLE_FOUR

#endif
