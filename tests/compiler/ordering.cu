// variants: default thread
// Two blocks each set a flag and then read the other's.  With sequentially
// consistent accesses, at least one of them sees that the other's is set.
#include <stdio.h>

constexpr int ROUNDS = 200000, PATIENCE = 2000;

struct Side {
	int flags[ROUNDS], seen[ROUNDS], reached;
};

__device__ void
store(int *at, int value)
{
#ifdef __clang__
	__atomic_store_n(at, value, __ATOMIC_SEQ_CST);
#else
	__nv_atomic_store_n(at, value, __NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_DEVICE);
#endif
}

__device__ int
load(int *at)
{
#ifdef __clang__
	return __atomic_load_n(at, __ATOMIC_SEQ_CST);
#else
	return __nv_atomic_load_n(at, __NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_DEVICE);
#endif
}

__global__ void
race(Side *sides)
{
	Side *own = &sides[blockIdx.x], *other = &sides[!blockIdx.x];

	for (int i = 0; i < ROUNDS; i++) {
		// Keep in step if the other block is running, but never count on it.
		*(volatile int *)&own->reached = i;
		for (int k = 0; k < PATIENCE && *(volatile int *)&other->reached < i;)
			k++;
		store(&own->flags[i], 1);
		own->seen[i] = load(&other->flags[i]);
	}
}

int
main()
{
	static Side results[2];
	Side *sides;
	int unordered = 0;

	if (cudaMalloc(&sides, sizeof results) || cudaMemset(sides, 0, sizeof results))
		return 99;
	race<<<2, 1>>>(sides);
	if (cudaMemcpy(results, sides, sizeof results, cudaMemcpyDeviceToHost))
		return 1;
	for (int i = 0; i < ROUNDS; i++)
		unordered += !results[0].seen[i] && !results[1].seen[i];
	printf("%d rounds unordered\n", unordered);
	return unordered != 0;
}
