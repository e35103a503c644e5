/* cuFFT's calls.  A handle is a number, from 1, for a slot in one table. */
#include "config.h"

#include <cufftXt.h>
#include <stdint.h>
#include <stdlib.h>

#include "libs/fft/fft.h"

struct slot {
	struct fft_plan plan; /* its type is 0 until it is made */
	cudaStream_t stream;
	bool manual; /* the user provides the work area */
	void *work, *own_work;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct slot **slots; /* lock; null where free */
static int slot_count;	    /* lock */

static struct slot *
find(cufftHandle handle, bool remove)
{
	struct slot *slot = NULL;

	pthread_mutex_lock(&lock);
	if (handle >= 1 && handle <= slot_count)
		slot = slots[handle - 1];
	if (slot && remove)
		slots[handle - 1] = NULL;
	pthread_mutex_unlock(&lock);
	return slot;
}

/* Returns 0 if there is no memory. */
static cufftHandle
insert(struct slot *slot)
{
	int i = 0;

	while (i < slot_count && slots[i])
		i++;
	if (i == slot_count) {
		struct slot **more = realloc(slots, (i + 1) * sizeof *more);

		if (!more)
			return 0;
		slots = more;
		slot_count++;
	}
	slots[i] = slot;
	return i + 1;
}

cufftResult
cufftCreate(cufftHandle *handle)
{
	if (!handle)
		return CUFFT_INVALID_VALUE;

	struct slot *slot = calloc(1, sizeof *slot);
	pthread_mutex_lock(&lock);
	*handle = slot ? insert(slot) : 0;
	pthread_mutex_unlock(&lock);
	if (*handle)
		return CUFFT_SUCCESS;
	free(slot);
	return CUFFT_ALLOC_FAILED;
}

/* cudaFree waits for the work in flight, and a failure stays in the runtime. */
static void
free_own_work(struct slot *slot)
{
	if (slot->own_work)
		(void)cudaFree(slot->own_work);
	slot->own_work = NULL;
}

cufftResult
cufftDestroy(cufftHandle handle)
{
	struct slot *slot = find(handle, true);

	if (!slot)
		return CUFFT_INVALID_PLAN;
	free_own_work(slot);
	heddle_fft_forget(&slot->plan);
	free(slot);
	return CUFFT_SUCCESS;
}

static cufftResult
make(cufftHandle handle, const struct fft_problem *problem, size_t *work_size)
{
	struct slot *slot = find(handle, false);

	if (!slot || slot->plan.type)
		return CUFFT_INVALID_PLAN;

	struct fft_plan *plan = &slot->plan;
	cufftResult result = heddle_fft_plan(problem, plan);
	if (!result && !slot->manual && plan->work_size &&
	    libs_allocate(&slot->own_work, plan->work_size) != cudaSuccess)
		result = CUFFT_ALLOC_FAILED;
	if (!result)
		result = heddle_fft_upload(&plan->tables, &plan->constants);
	if (result) {
		free_own_work(slot);
		heddle_fft_forget(plan);
		return result;
	}
	if (slot->own_work)
		slot->work = slot->own_work;
	if (work_size)
		*work_size = plan->work_size;
	return CUFFT_SUCCESS;
}

static cufftResult
create(cufftHandle *handle, const struct fft_problem *problem)
{
	cufftResult result = cufftCreate(handle);

	if (!result && (result = make(*handle, problem, NULL))) {
		(void)cufftDestroy(*handle); /* it was just made */
		*handle = 0;
	}
	return result;
}

static cufftResult
estimate(const struct fft_problem *problem, size_t *work_size)
{
	struct fft_plan plan;

	if (!work_size)
		return CUFFT_INVALID_VALUE;

	cufftResult result = heddle_fft_plan(problem, &plan);
	if (!result)
		*work_size = plan.work_size;
	heddle_fft_forget(&plan);
	return result;
}

static cufftResult
measure(cufftHandle handle, const struct fft_problem *problem,
    size_t *work_size)
{
	return find(handle, false) ? estimate(problem, work_size)
				   : CUFFT_INVALID_PLAN;
}

static const long long *
widen(int rank, const int *narrow, long long wide[FFT_AXES])
{
	for (int i = 0; narrow && i < rank && i < FFT_AXES; i++)
		wide[i] = narrow[i];
	return narrow ? wide : NULL;
}

#define WIDE(array) widen(rank, array, (long long[FFT_AXES]){0})
#define SIMPLE(dimensions, count, ...) \
	(&(struct fft_problem){.type = type, \
	    .rank = (dimensions), \
	    .n = (long long[]){__VA_ARGS__}, \
	    .batch = (count)})
#define MANY(type, ARRAY) \
	(&(struct fft_problem){type, rank, ARRAY(n), batch, \
	    {{ARRAY(inEmbed), inStride, inDistance}, \
		{ARRAY(outEmbed), outStride, outDistance}}})

/* The four calls that take a problem in one way. */
#define PLANNERS(suffix, problem, ...) \
	cufftResult cufftPlan##suffix(cufftHandle *plan, __VA_ARGS__) \
	{ \
		return create(plan, problem); \
	} \
	cufftResult cufftMakePlan##suffix(cufftHandle plan, __VA_ARGS__, \
	    size_t *workSize) \
	{ \
		return make(plan, problem, workSize); \
	} \
	cufftResult cufftEstimate##suffix(__VA_ARGS__, size_t *workSize) \
	{ \
		return estimate(problem, workSize); \
	} \
	cufftResult cufftGetSize##suffix(cufftHandle plan, __VA_ARGS__, \
	    size_t *workSize) \
	{ \
		return measure(plan, problem, workSize); \
	}
PLANNERS(1d, SIMPLE(1, batch, nx), int nx, cufftType type, int batch)
PLANNERS(2d, SIMPLE(2, 1, nx, ny), int nx, int ny, cufftType type)
PLANNERS(3d, SIMPLE(3, 1, nx, ny, nz), int nx, int ny, int nz, cufftType type)
PLANNERS(Many, MANY(type, WIDE), __HEDDLE_CUFFT_MANY(int))

/* 0 for any other three types. */
static cufftType
type_between(cudaDataType in, cudaDataType out, cudaDataType arithmetic)
{
	bool wide = arithmetic == CUDA_C_64F;
	cudaDataType real = wide ? CUDA_R_64F : CUDA_R_32F;

	if (!wide && arithmetic != CUDA_C_32F)
		libs_refuse("cuFFT", "only float and double are supported");
	else if (in == arithmetic && out == arithmetic)
		return wide ? CUFFT_Z2Z : CUFFT_C2C;
	else if (in == real && out == arithmetic)
		return wide ? CUFFT_D2Z : CUFFT_R2C;
	else if (in == arithmetic && out == real)
		return wide ? CUFFT_Z2D : CUFFT_C2R;
	return 0;
}

#define LONG_PLANNERS(Verb, verb) \
	cufftResult cufft##Verb##Many64(cufftHandle plan, \
	    __HEDDLE_CUFFT_MANY(long long), size_t *workSize) \
	{ \
		return verb(plan, MANY(type, ), workSize); \
	} \
	cufftResult cufftXt##Verb##Many(cufftHandle plan, \
	    __HEDDLE_CUFFT_TYPED) \
	{ \
		return verb(plan, \
		    MANY(type_between(inType, outType, arithmetic), ), \
		    workSize); \
	}
LONG_PLANNERS(MakePlan, make)
LONG_PLANNERS(GetSize, measure)

cufftResult
cufftGetSize(cufftHandle handle, size_t *workSize)
{
	const struct slot *slot = find(handle, false);

	if (!slot)
		return CUFFT_INVALID_PLAN;
	if (!workSize)
		return CUFFT_INVALID_VALUE;
	*workSize = slot->plan.work_size;
	return CUFFT_SUCCESS;
}

cufftResult
cufftSetAutoAllocation(cufftHandle handle, int automatic)
{
	struct slot *slot = find(handle, false);

	if (!slot)
		return CUFFT_INVALID_PLAN;
	slot->manual = !automatic;
	return CUFFT_SUCCESS;
}

cufftResult
cufftSetWorkArea(cufftHandle handle, void *work)
{
	struct slot *slot = find(handle, false);

	if (!slot)
		return CUFFT_INVALID_PLAN;
	free_own_work(slot);
	slot->work = work;
	return CUFFT_SUCCESS;
}

cufftResult
cufftSetStream(cufftHandle handle, cudaStream_t stream)
{
	struct slot *slot = find(handle, false);

	if (!slot)
		return CUFFT_INVALID_PLAN;
	slot->stream = stream;
	return CUFFT_SUCCESS;
}

static cufftResult
execute(cufftHandle handle, cufftType type, void *in, void *out, int direction)
{
	const struct slot *slot = find(handle, false);

	if (!slot || !slot->plan.type)
		return CUFFT_INVALID_PLAN;
	if (type != slot->plan.type)
		return CUFFT_EXEC_FAILED;
	/* As in cuFFT, even real data is aligned as complex numbers are. */
	if (!in || !out ||
	    ((uintptr_t)in | (uintptr_t)out) % slot->plan.tables.element)
		return CUFFT_INVALID_VALUE;
	if (direction != CUFFT_FORWARD && direction != CUFFT_INVERSE)
		return CUFFT_INVALID_VALUE;
	return heddle_fft_run(&slot->plan, (void *[]){in, out, slot->work},
	    -direction, slot->stream);
}

#define EXECUTORS(C, R, Complex, Real) \
	cufftResult cufftExec##C##2##C(cufftHandle plan, Complex *in, \
	    Complex *out, int direction) \
	{ \
		return execute(plan, CUFFT_##C##2##C, in, out, direction); \
	} \
	cufftResult cufftExec##R##2##C(cufftHandle plan, Real *in, \
	    Complex *out) \
	{ \
		return execute(plan, CUFFT_##R##2##C, in, out, CUFFT_FORWARD); \
	} \
	cufftResult cufftExec##C##2##R(cufftHandle plan, Complex *in, \
	    Real *out) \
	{ \
		return execute(plan, CUFFT_##C##2##R, in, out, CUFFT_INVERSE); \
	}
EXECUTORS(C, R, cufftComplex, cufftReal)
EXECUTORS(Z, D, cufftDoubleComplex, cufftDoubleReal)

cufftResult
cufftXtExec(cufftHandle handle, void *in, void *out, int direction)
{
	const struct slot *slot = find(handle, false);
	cufftType type = slot ? slot->plan.type : 0;

	if (fft_from_real(type) || fft_to_real(type))
		direction = fft_from_real(type) ? CUFFT_FORWARD : CUFFT_INVERSE;
	return execute(handle, type, in, out, direction);
}

cufftResult
cufftGetVersion(int *version)
{
	if (!version)
		return CUFFT_INVALID_VALUE;
	*version = CUFFT_VERSION;
	return CUFFT_SUCCESS;
}

cufftResult
cufftGetProperty(libraryPropertyType property, int *value)
{
	int part = libs_version_part(property, CUFFT_VER_MAJOR, CUFFT_VER_MINOR,
	    CUFFT_VER_PATCH);

	if (!value)
		return CUFFT_INVALID_VALUE;
	if (part < 0)
		return CUFFT_INVALID_TYPE;
	*value = part;
	return CUFFT_SUCCESS;
}
