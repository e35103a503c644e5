// variants: default warp-lanes
// Lanes, warps and blocks that wait for each other, in loops of many shapes.
// Each kernel gets zeroed words, and leaves its answer in the first.
#include <cstdio>
#include <cstdlib>

constexpr unsigned ALL = 0xffffffff;

static __device__ int
thread_number()
{
	return blockIdx.x * blockDim.x + threadIdx.x;
}

static __device__ int
thread_count()
{
	return gridDim.x * blockDim.x;
}

// A ticket lock serves the threads in the order in which they came.
__global__ void
ticket_lock(int *words)
{
	volatile int *sum = words, *serving = words + 2;
	int ticket = atomicAdd(words + 1, 1);

	while (*serving != ticket)
		;
	*sum = *sum + 1;
	__threadfence();
	*serving = ticket + 1;
}

// The last thread of the last block goes first.
__global__ void
backward_chain(int *words)
{
	int turn = thread_count() - 1 - thread_number();

again:
	if (atomicMax(words, 0) != turn)
		goto again;
	atomicAdd(words, 1);
}

// The loop counts its trips and backs off, so no two trips are alike.
__global__ void
lock_with_backoff(int *words)
{
	for (unsigned pause = 1; atomicCAS(words + 1, 0, 1); pause += pause < 64)
		__nanosleep(pause);
	*(volatile int *)words += 1;
	__threadfence();
	atomicExch(words + 1, 0);
}

static __device__ __noinline__ bool
try_lock(int *lock)
{
	return !(atomicOr(lock, 4) & 4);
}

// The wait is the outer loop, and an inner one has a bound.
__global__ void
bounded_tries(int *words)
{
	for (bool held = false; !held;)
		for (int tries = 0; tries < 3 && !held; tries++)
			held = try_lock(words + 1);
	*(volatile int *)words += 1;
	__threadfence();
	atomicAnd(words + 1, ~4);
}

// One thread watches, and the block learns of it at a barrier.
__global__ void
block_waits_together(int *words)
{
	__shared__ int turn;

	do {
		__syncthreads();
		if (threadIdx.x == 0)
			turn = atomicAdd(words + 1, 0);
		__syncthreads();
	} while (turn != gridDim.x - 1 - blockIdx.x);
	atomicAdd(words, 1);
	__syncthreads();
	if (threadIdx.x == 0)
		atomicAdd(words + 1, 1);
}

// Each warp hands over to the one before it, through shared memory.
__global__ void
warps_in_reverse(int *words)
{
	__shared__ volatile int done;
	int turn = (blockDim.x - 1 - threadIdx.x) / 32;

	done = 0;
	__syncthreads();
	while (!__all_sync(ALL, done == turn))
		;
	atomicAdd(words, 1);
	if (threadIdx.x % 32 == 0)
		done = turn + 1;
}

// Odd lanes produce, and even lanes consume, through one slot for each pair.
__global__ void
pairs_trade(int *words)
{
	volatile int *slot = words + 1 + thread_number() / 2;
	int sum = 0;

	for (int item = 1; item <= 5; item++) {
		if (threadIdx.x % 2) {
			while (*slot)
				;
			*slot = item;
		} else {
			while (!*slot)
				;
			sum += *slot;
			*slot = 0;
		}
	}
	atomicAdd(words, sum == 15 ? 2 : 0);
}

// Shared memory and locals must survive while other blocks have their turn.
__global__ void
grid_barriers(int *words)
{
	__shared__ int kept[1024];
	int own[8];

	for (int i = 0; i < 8; i++)
		own[(i + words[2]) % 8] = thread_number() + i;
	kept[threadIdx.x] = thread_number();
	for (int round = 1; round <= 4; round++) {
		__syncthreads();
		if (threadIdx.x == 0) {
			atomicAdd(words + 1, 1);
			while (*(volatile int *)(words + 1) < round * gridDim.x)
				;
		}
		__syncthreads();
	}
	atomicAdd(words, own[3 + words[2]] == kept[threadIdx.x] + 3);
}

// It needs many registers, which lets fewer blocks share a multiprocessor.
__global__ void
heavy_grid_barrier(int *words)
{
	volatile int *zero = words + 2;
	int values[96], sum = 0;

#pragma unroll
	for (int i = 0; i < 96; i++)
		values[i] = *zero + i;
	if (threadIdx.x == 0) {
		atomicAdd(words + 1, 1);
		while (atomicAdd(words + 1, 0) < gridDim.x)
			;
	}
	__syncthreads();
#pragma unroll
	for (int i = 0; i < 96; i++)
		sum += values[i] * (*zero + 1);
	atomicAdd(words, sum == 95 * 96 / 2);
}

// With no __syncwarp, a warp's stores land before its one lane unlocks.
__global__ void
stores_before_unlock(int *words)
{
	unsigned lane = threadIdx.x, busy = 1;

	while (busy) {
		if (lane == 1)
			busy = atomicOr(words, 1) & 1;
		busy = __shfl_sync(ALL, busy, 1);
	}
	__threadfence();
	words[31 - lane] = lane + 2;
	__threadfence();
	if (lane == 1)
		atomicAnd(words, ~1);
}

static int failures;

// With no blocks given, as many as the occupancy API promises.
static void
run(const char *name, void (*kernel)(int *), int blocks, int threads)
{
	int *words, answer = -1, each = 0, multiprocessors = 0;

	if (!blocks) {
		cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel,
		    threads, 0);
		cudaDeviceGetAttribute(&multiprocessors,
		    cudaDevAttrMultiProcessorCount, 0);
		blocks = each * multiprocessors;
	}
	cudaMalloc(&words, 4096);
	cudaMemset(words, 0, 4096);
	kernel<<<blocks, threads>>>(words);

	cudaError_t error =
	    cudaMemcpy(&answer, words, sizeof answer, cudaMemcpyDeviceToHost);

	if (error || answer != blocks * threads) {
		printf("%s<<<%d, %d>>>: %d, %s\n", name, blocks, threads, answer,
		    cudaGetErrorName(error));
		failures++;
	}
	cudaFree(words);
}

#define RUN(kernel, blocks, threads) run(#kernel, kernel, blocks, threads)

int
main()
{
	RUN(ticket_lock, 5, 70);
	RUN(backward_chain, 6, 45);
	RUN(lock_with_backoff, 5, 64);
	RUN(bounded_tries, 3, 96);
	RUN(block_waits_together, 12, 64);
	RUN(warps_in_reverse, 3, 256);
	RUN(pairs_trade, 4, 96);
	RUN(grid_barriers, 0, 1024);
	RUN(grid_barriers, 0, 40);
	RUN(heavy_grid_barrier, 0, 128);
	// Only where a warp runs in lock step.
	if (!getenv("HEDDLE_FORM"))
		RUN(stores_before_unlock, 1, 32);
	return failures != 0;
}
