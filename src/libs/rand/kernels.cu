/* The kernels of cuRAND's host API. */
#include "fill.h"

static __device__ unsigned
thread_index()
{
	return blockIdx.x * blockDim.x + threadIdx.x;
}

extern "C" __global__ void
curand_xorwow_start(rand_job job)
{
	rand_xorwow_start(&job, thread_index());
}

extern "C" __global__ void
curand_philox_start(rand_job job)
{
	rand_philox_start(&job, thread_index());
}

#define X(name) \
	extern "C" __global__ void curand_xorwow_##name(rand_job job) \
	{ \
		rand_xorwow_fill(&job, RAND_##name, thread_index()); \
	} \
	extern "C" __global__ void curand_philox_##name(rand_job job) \
	{ \
		rand_philox_fill(&job, RAND_##name, thread_index()); \
	}
RAND_KINDS(X)

extern "C" __global__ void
curand_mrg_start(rand_job job)
{
	rand_mrg_start(&job, thread_index());
}

#define PRECISION(name, fp64) \
	extern "C" __global__ void curand_mrg_##name(rand_job job) \
	{ \
		rand_mrg_fill(&job, fp64, thread_index()); \
	} \
	extern "C" __global__ void curand_sobol_##name(rand_job job) \
	{ \
		rand_sobol_fill(&job, fp64, blockIdx.y, \
		    (size_t)blockIdx.x *blockDim.x + threadIdx.x); \
	}
PRECISION(single, false)
PRECISION(double, true)
