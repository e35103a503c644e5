/* The values of cuRAND's generators, on the device or on the host. */
#include "config.h"

#include <limits.h>
#include <stdlib.h>

#include "libs/rand/rand.h"

#define BLOCK 64
/* cuRAND's limit. */
#define MOST_POISSON_MEAN 400000

extern const unsigned char heddle_rand_image[];
static struct libs_module module = LIBS_MODULE(heddle_rand_image);

static struct rand_job
job_of(curandGenerator_t generator)
{
	return (struct rand_job){.states = generator->states,
	    .seed = generator->seed,
	    .position = generator->position,
	    .streams = generator->streams,
	    .bits = generator->bits};
}

/* Launch curand_FAMILY_NAME.  Sobol has so many threads for each dimension. */
static curandStatus_t
launch(curandGenerator_t generator, const char *name,
    unsigned long long threads, const struct rand_job *job)
{
	static const char *const families[] = {"xorwow", "philox", "mrg",
	    "sobol"};
	unsigned long long blocks = libs_pieces(threads, BLOCK);
	unsigned rows = generator->family == RAND_SOBOL ? job->streams : 1;
	char kernel[64];

	snprintf(kernel, sizeof kernel, "curand_%s_%s",
	    families[generator->family], name);
	if (blocks > INT_MAX ||
	    libs_launch(&module, kernel, libs_shape(blocks, rows),
		libs_shape(BLOCK, 1), job, generator->stream) != cudaSuccess)
		return CURAND_STATUS_LAUNCH_FAILURE;
	return CURAND_STATUS_SUCCESS;
}

/* The vectors never change, so work in flight does not mind a second copy. */
static curandStatus_t
start_sobol(curandGenerator_t generator)
{
	size_t size = rand_states_size(RAND_SOBOL, generator->streams);
	struct rand_dimension *all =
	    heddle_rand_dimensions(generator->streams, generator->scrambled);
	curandStatus_t status = CURAND_STATUS_SUCCESS;

	if (!all)
		return CURAND_STATUS_ALLOCATION_FAILED;
	if (generator->on_host)
		memcpy(generator->states, all, size);
	else if (libs_upload(generator->states, all, size) != cudaSuccess)
		status = CURAND_STATUS_INITIALIZATION_FAILED;
	free(all);
	return status;
}

static curandStatus_t
start(curandGenerator_t generator)
{
	struct rand_job job = job_of(generator);

	if (generator->family == RAND_SOBOL)
		return start_sobol(generator);
	if (!generator->on_host)
		return launch(generator, "start", job.streams, &job);
	for (unsigned i = 0; i < job.streams; i++)
		if (generator->family == RAND_XORWOW)
			rand_xorwow_start(&job, i);
		else if (generator->family == RAND_PHILOX)
			rand_philox_start(&job, i);
		else
			rand_mrg_start(&job, i);
	return CURAND_STATUS_SUCCESS;
}

curandStatus_t
curandGenerateSeeds(curandGenerator_t generator)
{
	if (!generator)
		return CURAND_STATUS_NOT_INITIALIZED;
	generator->position = generator->offset;

	curandStatus_t status = start(generator);
	generator->started = !status;
	return status;
}

static curandStatus_t
fill(curandGenerator_t generator, const struct rand_job *job)
{
	static const char *const kinds[] = {
#define X(name) #name,
	    RAND_KINDS(X)
#undef X
	};
	enum rand_family family = generator->family;
	bool fp64 = job->kind >= RAND_poisson;
	unsigned long long turns = family == RAND_PHILOX
	    ? libs_pieces(job->position % 4 + job->count, 4)
	    : job->count / rand_together(job->kind);

	if (family == RAND_SOBOL)
		turns = job->count;
	else if (turns > job->streams)
		turns = job->streams;
	if (!generator->on_host)
		return launch(generator,
		    family < RAND_MRG ? kinds[job->kind]
			: fp64	      ? "double"
				      : "single",
		    turns, job);
	for (unsigned long long i = 0; i < turns; i++)
		if (family == RAND_XORWOW)
			rand_xorwow_fill(job, job->kind, i);
		else if (family == RAND_PHILOX)
			rand_philox_fill(job, job->kind, i);
		else if (family == RAND_MRG)
			rand_mrg_fill(job, fp64, i);
		else
			for (unsigned d = 0; d < job->streams; d++)
				rand_sobol_fill(job, fp64, d, i);
	return CURAND_STATUS_SUCCESS;
}

static curandStatus_t
generate(curandGenerator_t generator, enum rand_kind kind, void *out, size_t n,
    double mean, double deviation)
{
	if (!generator)
		return CURAND_STATUS_NOT_INITIALIZED;

	bool philox = generator->family == RAND_PHILOX;
	bool sobol = generator->family == RAND_SOBOL;
	unsigned unit = philox ? 1
	    : sobol	       ? generator->streams
			       : (unsigned)rand_together(kind);
	if (n % unit)
		return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
	if (kind >= RAND_poisson && !generator->fp64)
		return CURAND_STATUS_DOUBLE_PRECISION_REQUIRED;
	if (n == 0)
		return CURAND_STATUS_SUCCESS;
	if (!out)
		return CURAND_STATUS_LAUNCH_FAILURE;

	curandStatus_t status = generator->started
	    ? CURAND_STATUS_SUCCESS
	    : curandGenerateSeeds(generator);
	struct rand_job job = job_of(generator);
	job.out = out;
	job.count = sobol ? n / unit : n;
	job.kind = kind;
	job.mean = (float)mean;
	job.deviation = (float)deviation;
	memcpy(&job.mean_bits, &mean, sizeof mean);
	memcpy(&job.deviation_bits, &deviation, sizeof deviation);
	if (status || (status = fill(generator, &job)))
		return status;
	generator->offset +=
	    philox ? (generator->position % 4 + n) / 4 : n / unit;
	generator->position += n / unit;
	return status;
}

curandStatus_t
curandGenerate(curandGenerator_t generator, unsigned *out, size_t n)
{
	if (generator && generator->bits != 32)
		return CURAND_STATUS_TYPE_ERROR;
	return generate(generator, RAND_bits, out, n, 0, 0);
}

curandStatus_t
curandGenerateLongLong(curandGenerator_t generator, unsigned long long *out,
    size_t n)
{
	if (generator && generator->bits != 64)
		return CURAND_STATUS_TYPE_ERROR;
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

static bool
is_poisson_mean(double mean)
{
	return mean > 0 && mean <= MOST_POISSON_MEAN;
}

curandStatus_t
curandGeneratePoisson(curandGenerator_t generator, unsigned *out, size_t n,
    double mean)
{
	if (generator && !is_poisson_mean(mean))
		return CURAND_STATUS_OUT_OF_RANGE;
	return generate(generator, RAND_poisson, out, n, mean, 0);
}

curandStatus_t
curandCreatePoissonDistribution(double mean,
    curandDiscreteDistribution_t *distribution)
{
	struct curandDiscreteDistribution_st contents = {mean};
	void *memory;

	if (!distribution)
		return CURAND_STATUS_NOT_INITIALIZED;
	if (!is_poisson_mean(mean))
		return CURAND_STATUS_OUT_OF_RANGE;
	if (libs_allocate(&memory, sizeof contents) != cudaSuccess)
		return CURAND_STATUS_ALLOCATION_FAILED;
	if (libs_upload(memory, &contents, sizeof contents) != cudaSuccess) {
		(void)cudaFree(memory); /* the first error wins */
		return CURAND_STATUS_INITIALIZATION_FAILED;
	}
	*distribution = memory;
	return CURAND_STATUS_SUCCESS;
}

curandStatus_t
curandDestroyDistribution(curandDiscreteDistribution_t distribution)
{
	if (!distribution)
		return CURAND_STATUS_NOT_INITIALIZED;
	return cudaFree(distribution) == cudaSuccess
	    ? CURAND_STATUS_SUCCESS
	    : CURAND_STATUS_PREEXISTING_FAILURE;
}
