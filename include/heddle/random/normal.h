/* The normal and log-normal distributions of curand_kernel.h. */
#ifndef HEDDLE_RANDOM_NORMAL_H
#define HEDDLE_RANDOM_NORMAL_H

namespace __heddle
{

__HEDDLE_BOTH float2
normal_pair(unsigned first, unsigned second)
{
	unsigned words[2] = {first, second};
	float pair[2];

	__heddle_normal_pair(words, pair);
	return make_float2(pair[0], pair[1]);
}

__HEDDLE_BOTH uint4
four_words(curandStateXORWOW_t *state)
{
	unsigned a = curand(state), b = curand(state), c = curand(state);

	return make_uint4(a, b, c, curand(state));
}

__HEDDLE_BOTH uint4
four_words(curandStatePhilox4_32_10_t *state)
{
	return curand4(state);
}

enum spare_kind {
	no_spare,
	spare_normal,
	spare_log_normal
};

/* Give the waiting half of a pair, or make a pair and keep its second. */
#define __HEDDLE_HALF_OF_PAIR(Pair, kind, value, wanted, make) \
	if (state->kind == (wanted)) { \
		state->kind = __heddle::no_spare; \
		return state->value; \
	} \
	Pair pair = make; \
	state->kind = (wanted); \
	state->value = pair.y; \
	return pair.x

} // namespace __heddle

template <class State>
__HEDDLE_BOTH float2
curand_normal2(State *state)
{
	unsigned first = curand(state);

	return __heddle::normal_pair(first, curand(state));
}

template <class State>
__HEDDLE_BOTH double2
curand_normal2_double(State *state)
{
	uint4 w = __heddle::four_words(state);
	unsigned words[4] = {w.x, w.y, w.z, w.w};
	double pair[2];

	__heddle_normal_pair_double(words, pair);
	return make_double2(pair[0], pair[1]);
}

template <class State>
__HEDDLE_BOTH float2
curand_log_normal2(State *state, float mean, float deviation)
{
	float2 n = curand_normal2(state);

	return make_float2(expf(mean + deviation * n.x),
	    expf(mean + deviation * n.y));
}

template <class State>
__HEDDLE_BOTH double2
curand_log_normal2_double(State *state, double mean, double deviation)
{
	double2 n = curand_normal2_double(state);

	return make_double2(exp(mean + deviation * n.x),
	    exp(mean + deviation * n.y));
}

template <class State>
__HEDDLE_BOTH float
curand_normal(State *state)
{
	__HEDDLE_HALF_OF_PAIR(float2, spare_kind, spare, __heddle::spare_normal,
	    curand_normal2(state));
}

template <class State>
__HEDDLE_BOTH double
curand_normal_double(State *state)
{
	__HEDDLE_HALF_OF_PAIR(double2, spare_double_kind, spare_double,
	    __heddle::spare_normal, curand_normal2_double(state));
}

template <class State>
__HEDDLE_BOTH float
curand_log_normal(State *state, float mean, float deviation)
{
	__HEDDLE_HALF_OF_PAIR(float2, spare_kind, spare,
	    __heddle::spare_log_normal,
	    curand_log_normal2(state, mean, deviation));
}

template <class State>
__HEDDLE_BOTH double
curand_log_normal_double(State *state, double mean, double deviation)
{
	__HEDDLE_HALF_OF_PAIR(double2, spare_double_kind, spare_double,
	    __heddle::spare_log_normal,
	    curand_log_normal2_double(state, mean, deviation));
}

#undef __HEDDLE_HALF_OF_PAIR

__HEDDLE_BOTH float4
curand_normal4(curandStatePhilox4_32_10_t *state)
{
	uint4 w = curand4(state);
	float2 a = __heddle::normal_pair(w.x, w.y);
	float2 b = __heddle::normal_pair(w.z, w.w);

	return make_float4(a.x, a.y, b.x, b.y);
}

__HEDDLE_BOTH double4
curand_normal4_double(curandStatePhilox4_32_10_t *state)
{
	double2 a = curand_normal2_double(state);
	double2 b = curand_normal2_double(state);

	return make_double4(a.x, a.y, b.x, b.y);
}

__HEDDLE_BOTH float4
curand_log_normal4(curandStatePhilox4_32_10_t *state, float mean,
    float deviation)
{
	float4 n = curand_normal4(state);

	return make_float4(expf(mean + deviation * n.x),
	    expf(mean + deviation * n.y), expf(mean + deviation * n.z),
	    expf(mean + deviation * n.w));
}

__HEDDLE_BOTH double4
curand_log_normal4_double(curandStatePhilox4_32_10_t *state, double mean,
    double deviation)
{
	double2 a = curand_log_normal2_double(state, mean, deviation);
	double2 b = curand_log_normal2_double(state, mean, deviation);

	return make_double4(a.x, a.y, b.x, b.y);
}

#endif
