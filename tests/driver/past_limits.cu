// For limits.sh: goes past the runtime's limits, under a cap on memory and time.
#include <cassert>
#include <cstdio>
#include <sys/resource.h>
#include <unistd.h>

__managed__ unsigned granted;

__global__ void
chatter()
{
	printf("line %d\n", blockIdx.x * blockDim.x + threadIdx.x);
}

__global__ void
hoard()
{
	while (char *volatile block = (char *)malloc(1 << 16))
		atomicAdd(&granted, 1);
}

__global__ void
sign_off()
{
	printf("still working\n");
}

// Beyond what the process has now, since that depends on the driver.
static void
cap(size_t bytes, unsigned seconds)
{
	FILE *status = fopen("/proc/self/statm", "r");
	size_t pages = 0;
	rusage used;

	assert(status && fscanf(status, "%zu", &pages) == 1);
	fclose(status);
	getrusage(RUSAGE_SELF, &used);

	rlimit space = {pages * getpagesize() + bytes, RLIM_INFINITY};
	rlimit time = {(rlim_t)used.ru_utime.tv_sec + used.ru_stime.tv_sec +
		seconds,
	    RLIM_INFINITY};
	assert(!setrlimit(RLIMIT_AS, &space) && !setrlimit(RLIMIT_CPU, &time));
}

// Returns how many nodes there was room for.
static size_t
grow_graph()
{
	cudaGraph_t graph;
	cudaGraphExec_t exec;
	cudaGraphNode_t last = nullptr, next;
	cudaError_t error = cudaGraphCreate(&graph, 0);
	size_t count = 0, listed = 0;

	while (!(error = cudaGraphAddEmptyNode(&next, graph, &last, !!last)))
		last = next, count++;
	assert(error == cudaErrorMemoryAllocation);
	assert(!cudaGraphGetNodes(graph, nullptr, &listed) && listed == count);
	assert(cudaGraphInstantiate(&exec, graph) == cudaErrorMemoryAllocation);
	assert(!cudaGraphDestroy(graph));
	return count;
}

int
main()
{
	void *memory;

	// The driver builds the kernels before the cap.
	sign_off<<<1, 1>>>();
	hoard<<<1, 32>>>();
	assert(!cudaDeviceSynchronize());
	assert(granted >= 120 && granted <= 128); // of the 8 MiB heap
	chatter<<<4096, 256>>>();
	assert(!cudaDeviceSynchronize());

	cap(256 << 20, 20);
	hoard<<<1, 32>>>();
	assert(!cudaDeviceSynchronize() && granted <= 128);
	assert(cudaMalloc(&memory, 1UL << 50) == cudaErrorMemoryAllocation);
	assert(cudaDeviceSetLimit(cudaLimitStackSize, 1 << 20) ==
	    cudaErrorInvalidValue);
	assert(grow_graph() > 100000);
	sign_off<<<1, 1>>>();
	assert(!cudaDeviceSynchronize());
}
