// flags: -G
// Threads of a block that wait for each other.  Unoptimised, the address that
// a loop polls is worked out again on every trip.
#include <stdio.h>

constexpr int THREADS = 64;

struct Lock {
	int *word;
};

__device__ int global_lock;

static __device__ void
add_locked(int *lock, volatile int *sum)
{
	while (atomicCAS(lock, 0, 1) != 0) {
	}
	*sum = *sum + 1;
	__threadfence();
	atomicExch(lock, 0);
}

__global__ void
lock_in_parameter(int *words)
{
	add_locked(words, words + 1);
}

__global__ void
lock_in_variable(int *words)
{
	add_locked(&global_lock, words + 1);
}

__global__ void
lock_behind_pointer(int *words)
{
	Lock *locks = (Lock *)(words + 2);

	locks[threadIdx.x].word = words;
	while (atomicExch(locks[threadIdx.x].word, 1) != 0) {
	}
	((volatile int *)words)[1] += 1;
	atomicExch(words, 0);
}

// The loop tests a copy in local memory, which hangs under nvcc.
__global__ void
lock_through_memory(int *words)
{
	int seen[4] = {1, 1, 1, 1}, three = 3 + words[9];

	while (seen[3])
		seen[three] = atomicExch(words, 1);
	((volatile int *)words)[1] += 1;
	__threadfence();
	atomicExch(words, 0);
}

// The slot moves on only some trips.
__global__ void
lock_while_probing(int *words)
{
	for (int slot = 2;;) {
		if (atomicCAS(&words[slot], 0, 1) != 0)
			continue;
		if (slot == 3) {
			atomicAdd(&words[1], 1);
			break;
		}
		atomicExch(&words[slot++], 0);
	}
	atomicExch(&words[3], 0);
}

// The last thread goes first, and a fence stands in for volatile.
__global__ void
wait_with_fence(int *words)
{
	while (words[1] != THREADS - 1 - (int)threadIdx.x)
		__threadfence();
	atomicAdd(&words[1], 1);
}

int
main()
{
	void (*const kernels[])(int *) = {lock_in_parameter, lock_in_variable,
	    lock_behind_pointer, lock_through_memory, lock_while_probing,
	    wait_with_fence};
	int *words, failures = 0;

	if (cudaMalloc(&words, 1024))
		return 99;
	for (auto kernel : kernels) {
		int sum = 0;

		cudaMemset(words, 0, 1024);
		kernel<<<1, THREADS>>>(words);
		cudaMemcpy(&sum, words + 1, sizeof sum, cudaMemcpyDeviceToHost);
		printf("%d\n", sum);
		failures += sum != THREADS;
	}
	return failures != 0;
}
