/* cuRAND's generators and their settings. */
#include "config.h"

#include <stdlib.h>

#include "libs/rand/rand.h"

static const struct {
	curandRngType_t type;
	enum rand_family family;
	unsigned streams;
	int bits;
	bool scrambled;
} types[] = {
    {CURAND_RNG_PSEUDO_DEFAULT, RAND_XORWOW, RAND_XORWOW_STREAMS, 32},
    {CURAND_RNG_PSEUDO_XORWOW, RAND_XORWOW, RAND_XORWOW_STREAMS, 32},
    {CURAND_RNG_PSEUDO_PHILOX4_32_10, RAND_PHILOX, RAND_PHILOX_STREAMS, 32},
    {CURAND_RNG_PSEUDO_MRG32K3A, RAND_MRG, RAND_MRG_STREAMS, 32},
    {CURAND_RNG_QUASI_DEFAULT, RAND_SOBOL, 1, 32},
    {CURAND_RNG_QUASI_SOBOL32, RAND_SOBOL, 1, 32},
    {CURAND_RNG_QUASI_SOBOL64, RAND_SOBOL, 1, 64},
    {CURAND_RNG_QUASI_SCRAMBLED_SOBOL32, RAND_SOBOL, 1, 32, true},
    {CURAND_RNG_QUASI_SCRAMBLED_SOBOL64, RAND_SOBOL, 1, 64, true},
};

static void
free_states(curandGenerator_t generator)
{
	if (generator->on_host)
		free(generator->states);
	else if (generator->states) /* It fails only if the context has gone. */
		(void)cudaFree(generator->states);
}

/* Give the generator room for so many streams, which are still to be started. */
static curandStatus_t
set_streams(curandGenerator_t generator, unsigned streams)
{
	size_t size = rand_states_size(generator->family, streams);
	void *states = NULL;

	if (streams == generator->streams)
		return CURAND_STATUS_SUCCESS;
	if (generator->on_host)
		states = malloc(size);
	else if (libs_allocate(&states, size) != cudaSuccess)
		states = NULL;
	if (!states)
		return CURAND_STATUS_ALLOCATION_FAILED;
	free_states(generator);
	generator->states = states;
	generator->streams = streams;
	generator->started = false;
	return CURAND_STATUS_SUCCESS;
}

static curandStatus_t
create(curandGenerator_t *out, curandRngType_t type, bool on_host)
{
	struct libs_device device = {.fp64 = true};
	size_t i = 0;

	if (!out)
		return CURAND_STATUS_NOT_INITIALIZED;
	*out = NULL; /* for programs that ignore a failure */
	while (i < sizeof types / sizeof *types && types[i].type != type)
		i++;
	if (i == sizeof types / sizeof *types) {
		libs_refuse("cuRAND",
		    "this type of generator is not supported");
		return CURAND_STATUS_TYPE_ERROR;
	}
	if (!on_host && !libs_describe(&device))
		return CURAND_STATUS_INITIALIZATION_FAILED;

	curandGenerator_t generator = malloc(sizeof *generator);
	if (!generator)
		return CURAND_STATUS_ALLOCATION_FAILED;
	*generator = (struct curandGenerator_st){types[i].family, on_host,
	    device.fp64, types[i].scrambled, types[i].bits};

	curandStatus_t status = set_streams(generator, types[i].streams);
	if (status)
		free(generator);
	else
		*out = generator;
	return status;
}

curandStatus_t
curandCreateGenerator(curandGenerator_t *generator, curandRngType_t type)
{
	return create(generator, type, false);
}

curandStatus_t
curandCreateGeneratorHost(curandGenerator_t *generator, curandRngType_t type)
{
	return create(generator, type, true);
}

curandStatus_t
curandDestroyGenerator(curandGenerator_t generator)
{
	if (!generator)
		return CURAND_STATUS_NOT_INITIALIZED;
	free_states(generator);
	free(generator);
	return CURAND_STATUS_SUCCESS;
}

curandStatus_t
curandGetVersion(int *version)
{
	if (!version)
		return CURAND_STATUS_OUT_OF_RANGE;
	*version = CURAND_VERSION;
	return CURAND_STATUS_SUCCESS;
}

curandStatus_t
curandGetProperty(libraryPropertyType property, int *value)
{
	int part = libs_version_part(property, CURAND_VER_MAJOR,
	    CURAND_VER_MINOR, CURAND_VER_PATCH);

	if (!value || part < 0)
		return CURAND_STATUS_OUT_OF_RANGE;
	*value = part;
	return CURAND_STATUS_SUCCESS;
}

curandStatus_t
curandSetStream(curandGenerator_t generator, cudaStream_t stream)
{
	if (!generator)
		return CURAND_STATUS_NOT_INITIALIZED;
	generator->stream = stream;
	return CURAND_STATUS_SUCCESS;
}

curandStatus_t
curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator,
    unsigned long long seed)
{
	if (!generator)
		return CURAND_STATUS_NOT_INITIALIZED;
	if (generator->family == RAND_SOBOL)
		return CURAND_STATUS_TYPE_ERROR;
	if (seed != generator->seed)
		generator->started = false;
	generator->seed = seed;
	return CURAND_STATUS_SUCCESS;
}

curandStatus_t
curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset)
{
	if (!generator)
		return CURAND_STATUS_NOT_INITIALIZED;
	generator->offset = offset;
	generator->started = false;
	return CURAND_STATUS_SUCCESS;
}

curandStatus_t
curandSetGeneratorOrdering(curandGenerator_t generator,
    curandOrdering_t ordering)
{
	if (!generator)
		return CURAND_STATUS_NOT_INITIALIZED;
	if (generator->family == RAND_SOBOL)
		return ordering == CURAND_ORDERING_QUASI_DEFAULT
		    ? CURAND_STATUS_SUCCESS
		    : CURAND_STATUS_OUT_OF_RANGE;
	if (ordering == CURAND_ORDERING_PSEUDO_SEEDED)
		libs_refuse("cuRAND", "the seeded ordering is not supported");
	/* The dynamic one is any order, on a device only. */
	if (ordering != CURAND_ORDERING_PSEUDO_BEST &&
	    ordering != CURAND_ORDERING_PSEUDO_DEFAULT &&
	    ordering != CURAND_ORDERING_PSEUDO_LEGACY &&
	    (ordering != CURAND_ORDERING_PSEUDO_DYNAMIC || generator->on_host))
		return CURAND_STATUS_OUT_OF_RANGE;
	if (generator->family != RAND_MRG)
		return CURAND_STATUS_SUCCESS;
	return set_streams(generator,
	    ordering == CURAND_ORDERING_PSEUDO_LEGACY ? RAND_MRG_LEGACY_STREAMS
						      : RAND_MRG_STREAMS);
}

curandStatus_t
curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator,
    unsigned dimensions)
{
	if (!generator)
		return CURAND_STATUS_NOT_INITIALIZED;
	if (generator->family != RAND_SOBOL)
		return CURAND_STATUS_TYPE_ERROR;
	if (dimensions < 1 || dimensions > RAND_MOST_DIMENSIONS)
		return CURAND_STATUS_OUT_OF_RANGE;
	return set_streams(generator, dimensions);
}
