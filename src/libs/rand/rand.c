/* cuRAND's host API.  fill.h has the order of the values. */
#include "config.h"

#include <curand.h>
#include <heddle.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "libs/common/module.h"
#include "libs/rand/fill.h"

#define BLOCK 64

extern const unsigned char heddle_rand_image[];
static struct libs_module module = LIBS_MODULE(heddle_rand_image);

static const struct {
	const char *xorwow, *philox;
} kernels[] = {
#define X(name) {"curand_xorwow_" #name, "curand_philox_" #name},
    RAND_KINDS(X)
#undef X
};

struct curandGenerator_st {
	bool philox, on_host, fp64;
	bool started; /* the states follow from the seed and the position */
	unsigned long long seed, position;
	/*
	 * Where a new seed starts.  As in cuRAND, it moves on by the turns
	 * taken, even for Philox, whose position counts values.
	 */
	unsigned long long offset;
	void *states;
	cudaStream_t stream;
};

static unsigned
stream_count(curandGenerator_t generator)
{
	return generator->philox ? RAND_PHILOX_STREAMS : RAND_XORWOW_STREAMS;
}

static curandStatus_t
unsupported(const char *what, curandStatus_t status)
{
	fprintf(stderr, "heddle: cuRAND: %s not supported\n", what);
	return status;
}

static curandStatus_t
acquire(curandGenerator_t generator)
{
	struct heddleDeviceDescription description;
	size_t size = stream_count(generator) *
	    (generator->philox ? sizeof(unsigned long long)
			       : sizeof(struct __heddle_xorwow));
	int device;

	if (generator->on_host) {
		generator->fp64 = true;
		if (!(generator->states = malloc(size)))
			return CURAND_STATUS_ALLOCATION_FAILED;
		return CURAND_STATUS_SUCCESS;
	}
	if (cudaGetDevice(&device) != cudaSuccess ||
	    heddleDeviceDescribe(&description, device) != cudaSuccess)
		return CURAND_STATUS_INITIALIZATION_FAILED;
	generator->fp64 = description.fp64;
	if (libs_allocate(&generator->states, size) != cudaSuccess)
		return CURAND_STATUS_ALLOCATION_FAILED;
	return CURAND_STATUS_SUCCESS;
}

static curandStatus_t
create(curandGenerator_t *out, curandRngType_t type, bool on_host)
{
	if (!out)
		return CURAND_STATUS_NOT_INITIALIZED;
	*out = NULL; /* for programs that ignore a failure */
	if (type != CURAND_RNG_PSEUDO_DEFAULT &&
	    type != CURAND_RNG_PSEUDO_XORWOW &&
	    type != CURAND_RNG_PSEUDO_PHILOX4_32_10)
		return unsupported(
		    "generators other than XORWOW and Philox are",
		    CURAND_STATUS_TYPE_ERROR);

	curandGenerator_t generator = calloc(1, sizeof *generator);
	if (!generator)
		return CURAND_STATUS_ALLOCATION_FAILED;
	generator->philox = type == CURAND_RNG_PSEUDO_PHILOX4_32_10;
	generator->on_host = on_host;
	curandStatus_t status = acquire(generator);
	if (status == CURAND_STATUS_SUCCESS)
		*out = generator;
	else
		free(generator);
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
	if (generator->on_host)
		free(generator->states);
	else /* This fails only if the memory went with the context. */
		(void)cudaFree(generator->states);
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
	switch (ordering) {
	case CURAND_ORDERING_PSEUDO_BEST:
	case CURAND_ORDERING_PSEUDO_DEFAULT:
	case CURAND_ORDERING_PSEUDO_LEGACY:
		return CURAND_STATUS_SUCCESS;
	case CURAND_ORDERING_PSEUDO_DYNAMIC: /* any order, on a device only */
		return generator->on_host ? CURAND_STATUS_OUT_OF_RANGE
					  : CURAND_STATUS_SUCCESS;
	case CURAND_ORDERING_PSEUDO_SEEDED:
		return unsupported("the seeded ordering is",
		    CURAND_STATUS_OUT_OF_RANGE);
	default:
		return CURAND_STATUS_OUT_OF_RANGE;
	}
}

static curandStatus_t
launch(curandGenerator_t generator, const char *kernel, unsigned threads,
    const struct rand_job *job)
{
	unsigned blocks = libs_pieces(threads, BLOCK);

	if (libs_launch(&module, kernel, libs_shape(blocks, 1),
		libs_shape(BLOCK, 1), job, generator->stream) != cudaSuccess)
		return CURAND_STATUS_LAUNCH_FAILURE;
	return CURAND_STATUS_SUCCESS;
}

curandStatus_t
curandGenerateSeeds(curandGenerator_t generator)
{
	if (!generator)
		return CURAND_STATUS_NOT_INITIALIZED;
	generator->position = generator->offset;

	struct rand_job job = {.states = generator->states,
	    .seed = generator->seed,
	    .position = generator->position};
	curandStatus_t status = CURAND_STATUS_SUCCESS;
	if (!generator->on_host)
		status = launch(generator,
		    generator->philox ? "curand_philox_start"
				      : "curand_xorwow_start",
		    stream_count(generator), &job);
	else if (generator->philox)
		for (unsigned i = 0; i < RAND_PHILOX_STREAMS; i++)
			rand_philox_start(&job, i);
	else
		for (unsigned i = 0; i < RAND_XORWOW_STREAMS; i++)
			rand_xorwow_start(&job, i);
	generator->started = status == CURAND_STATUS_SUCCESS;
	return status;
}

static curandStatus_t
fill(curandGenerator_t generator, enum rand_kind kind,
    const struct rand_job *job)
{
	bool philox = generator->philox;
	unsigned long long turns = philox
	    ? libs_pieces(job->position % 4 + job->count, 4)
	    : job->count / rand_together(kind);

	if (turns > stream_count(generator))
		turns = stream_count(generator);
	if (!generator->on_host)
		return launch(generator,
		    philox ? kernels[kind].philox : kernels[kind].xorwow, turns,
		    job);
	for (unsigned i = 0; i < turns; i++)
		if (philox)
			rand_philox_fill(job, kind, i);
		else
			rand_xorwow_fill(job, kind, i);
	return CURAND_STATUS_SUCCESS;
}

static curandStatus_t
generate(curandGenerator_t generator, enum rand_kind kind, void *out, size_t n,
    double mean, double deviation)
{
	if (!generator)
		return CURAND_STATUS_NOT_INITIALIZED;
	if (!generator->philox && n % rand_together(kind))
		return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
	if (rand_words(kind) == 2 && !generator->fp64)
		return CURAND_STATUS_DOUBLE_PRECISION_REQUIRED;
	if (n == 0)
		return CURAND_STATUS_SUCCESS;
	if (!out)
		return CURAND_STATUS_LAUNCH_FAILURE;
	curandStatus_t status = generator->started
	    ? CURAND_STATUS_SUCCESS
	    : curandGenerateSeeds(generator);
	if (status != CURAND_STATUS_SUCCESS)
		return status;

	struct rand_job job = {out, generator->states, n, generator->seed,
	    generator->position, 0, 0, (float)mean, (float)deviation};
	memcpy(&job.mean_bits, &mean, sizeof mean);
	memcpy(&job.deviation_bits, &deviation, sizeof deviation);
	status = fill(generator, kind, &job);
	if (status != CURAND_STATUS_SUCCESS)
		return status;
	unsigned long long turns = generator->philox
	    ? (generator->position % 4 + n) / 4
	    : n / rand_together(kind);
	generator->offset += turns;
	generator->position += generator->philox ? n : turns;
	return status;
}

curandStatus_t
curandGenerate(curandGenerator_t generator, unsigned *out, size_t n)
{
	return generate(generator, RAND_bits, out, n, 0, 0);
}

curandStatus_t
curandGenerateUniform(curandGenerator_t generator, float *out, size_t n)
{
	return generate(generator, RAND_uniform, out, n, 0, 0);
}

curandStatus_t
curandGenerateUniformDouble(curandGenerator_t generator, double *out, size_t n)
{
	return generate(generator, RAND_uniform_double, out, n, 0, 0);
}

curandStatus_t
curandGenerateNormal(curandGenerator_t generator, float *out, size_t n,
    float mean, float deviation)
{
	return generate(generator, RAND_normal, out, n, mean, deviation);
}

curandStatus_t
curandGenerateNormalDouble(curandGenerator_t generator, double *out, size_t n,
    double mean, double deviation)
{
	return generate(generator, RAND_normal_double, out, n, mean, deviation);
}

curandStatus_t
curandGenerateLogNormal(curandGenerator_t generator, float *out, size_t n,
    float mean, float deviation)
{
	return generate(generator, RAND_log_normal, out, n, mean, deviation);
}

curandStatus_t
curandGenerateLogNormalDouble(curandGenerator_t generator, double *out,
    size_t n, double mean, double deviation)
{
	return generate(generator, RAND_log_normal_double, out, n, mean,
	    deviation);
}

curandStatus_t
curandGenerateLongLong(curandGenerator_t generator, unsigned long long *out,
    size_t n)
{
	(void)out;
	(void)n;
	return generator ? CURAND_STATUS_TYPE_ERROR
			 : CURAND_STATUS_NOT_INITIALIZED;
}

curandStatus_t
curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator,
    unsigned dimensions)
{
	(void)dimensions;
	return generator ? CURAND_STATUS_TYPE_ERROR
			 : CURAND_STATUS_NOT_INITIALIZED;
}
