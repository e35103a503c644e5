/* A thread's place in the grid, and the barriers of its block. */
#ifndef HEDDLE_DEVICE_THREAD_H
#define HEDDLE_DEVICE_THREAD_H

/* The compiler knows these by their symbols. */
extern const __device__ uint3 threadIdx;
extern const __device__ uint3 blockIdx;
extern const __device__ dim3 blockDim;
extern const __device__ dim3 gridDim;

constexpr int warpSize = 32;

static __HEDDLE_DEVICE int
__syncthreads_count(int predicate)
{
	return (int)__heddle_barrier_count(predicate != 0);
}

/* Count the threads that pass false, since those that exited must not count. */
static __HEDDLE_DEVICE int
__syncthreads_and(int predicate)
{
	return __heddle_barrier_count(predicate == 0) == 0;
}

static __HEDDLE_DEVICE int
__syncthreads_or(int predicate)
{
	return __heddle_barrier_count(predicate != 0) != 0;
}

/* A named barrier: for the whole block, or for so many of its threads. */
static __HEDDLE_DEVICE void
__barrier_sync(unsigned number)
{
	asm volatile("barrier.sync %0;" ::"r"(number) : "memory");
}

static __HEDDLE_DEVICE void
__barrier_sync_count(unsigned number, unsigned threads)
{
	asm volatile("barrier.sync %0, %1;" ::"r"(number), "r"(threads) : "memory");
}

/* CUDA promises a pause between zero and twice the request, so zero will do. */
static __HEDDLE_DEVICE void
__nanosleep(unsigned)
{
}

static __HEDDLE_DEVICE __attribute__((noreturn)) void
__trap()
{
	__builtin_trap();
}

/* With no debugger attached, a breakpoint ends the kernel. */
static __HEDDLE_DEVICE void
__brkpt()
{
	__builtin_trap();
}

/* A hint to a hardware profiler. */
static __HEDDLE_DEVICE void
__prof_trigger(int)
{
}

#endif
