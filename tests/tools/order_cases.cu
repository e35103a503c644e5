// As bugs.cu, for what is or is not in order: races in global memory and missing
// waits.  Each kernel is right unless a case breaks it.
#include <cstdio>
#include <cstring>

#include <cooperative_groups.h>

#define N 256

__device__ unsigned arrived;
__device__ int changed, least = N;

// The last block to arrive adds up the others' parts.
__global__ void gather(int *parts, int *total, bool fence, bool agree, bool clear)
{
	if (clear && threadIdx.x + blockIdx.x == 0)
		*total = 0;
	atomicAdd(total, 1); // cleared: error race
	changed = agree ? 1 : blockIdx.x; // writers: error race
	if ((int)threadIdx.x < least)
		atomicMin(&least, threadIdx.x);
	if (threadIdx.x)
		return;
	parts[blockIdx.x] = 1;
	if (fence)
		__threadfence();
	if (atomicInc(&arrived, gridDim.x) != gridDim.x - 1)
		return;
	for (int i = 0; i < gridDim.x; i++)
		total[1] += parts[i]; // last-block: error race
	arrived = 0;
}

// Bytes next to each other do not race, but a barrier joins only one block.
__global__ void shift(char *cells, int *out, int span, bool settle)
{
	int i = blockIdx.x * blockDim.x + threadIdx.x;

	cells[i] = i;
	if (settle)
		__syncthreads();
	out[i] = cells[i ^ span]; // barrier: error race // blocks: error race
}

__global__ void locked(int *lock, int *count, bool fence)
{
	while (atomicCAS(lock, 0, 1))
		continue;
	++*count; // unfenced: warning race
	if (fence)
		__threadfence();
	atomicExch(lock, 0);
}

__global__ void relax(int *from, int *to, int careless)
{
	int i = blockIdx.x * blockDim.x + threadIdx.x;

	for (int step = 0; step < 4; step++) {
		to[i] = from[(i + 64) % N] + 1; // grid: error race
		if (step != careless)
			cooperative_groups::this_grid().sync();

		int *old = from;
		from = to, to = old;
	}
}

// One of two interleaved halves.
__global__ void copy_half(int *to, const int *from, int half)
{
	to[2 * threadIdx.x + half] = from ? from[2 * threadIdx.x + half] : 1;
}

static const char *wanted;

static bool is(const char *name) { return !strcmp(wanted, name); }

static void in_kernels(int *a, int *b)
{
	int careless = is("grid") ? 1 : -1;
	void *arguments[] = {&a, &b, &careless};

	gather<<<4, 64>>>(a, b, !is("last-block"), !is("writers"), is("cleared"));
	shift<<<4, 64>>>((char *)a, b, is("blocks") ? 64 : 33, !is("barrier"));
	cudaMemset(a, 0, N * sizeof *a);
	locked<<<4, 2>>>(a, b, !is("unfenced"));
	cudaLaunchCooperativeKernel((void *)relax, 4, 64, arguments);
}

static void in_streams(int *a, int *b)
{
	const size_t size = N * sizeof(int);
	cudaStream_t one, two;
	cudaEvent_t done;
	int *pinned;

	cudaStreamCreateWithFlags(&one, cudaStreamNonBlocking);
	cudaStreamCreate(&two);
	cudaEventCreate(&done);
	cudaMallocHost(&pinned, 2 * size);
	memset(pinned, 0, 2 * size);

	cudaMemsetAsync(a, 0, size);
	if (!is("legacy"))
		cudaStreamSynchronize(0);
	copy_half<<<1, N / 2, 0, one>>>(a, nullptr, 0); // legacy: error unordered
	copy_half<<<1, N / 2, 0, two>>>(a, nullptr, 1);
	cudaEventRecord(done, one);
	if (!is("event"))
		cudaStreamWaitEvent(two, done);
	copy_half<<<1, N / 2, 0, two>>>(b, a, 0); // event: error unordered
	if (!is("overwrite"))
		cudaDeviceSynchronize();
	cudaMemcpyAsync(a, pinned, 4, cudaMemcpyDefault, one); // overwrite: error unordered
	if (is("reuse"))
		pinned[0] = 5; // reuse: error unordered
	printf("%d\n", pinned[0]);

	cudaMemcpyAsync(pinned + N, b, size, cudaMemcpyDefault, two);
	// A system call, on a part that no copy is using.
	if (fwrite(pinned + 1, 0, 1, stdout) || pinned[1])
		puts("changed");
	cudaEventRecord(done, two);
	if (!is("early"))
		while (cudaEventQuery(done))
			continue;
	printf("%d\n", pinned[2 * N - 2]); // early: error unordered
	cudaFreeHost(pinned);
}

int main(int argc, char **argv)
{
	int *a, *b;

	wanted = argv[argc - 1];
	cudaMalloc(&a, N * sizeof *a);
	cudaMalloc(&b, N * sizeof *b);
	cudaMemset(b, 0, N * sizeof *b);
	in_kernels(a, b);
	in_streams(a, b);
	cudaFree(a);
	cudaFree(b);
}
