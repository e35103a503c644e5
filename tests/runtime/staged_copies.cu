// variants: default buffers
// Small copies from pageable memory keep their bytes while the stream is busy,
// and the host does not hold them all at once.
#include <algorithm>
#include <cassert>
#include <iterator>
#include <sys/resource.h>
#include <unistd.h>

static int from[50000];

static long
peak_megabytes()
{
	rusage usage;

	getrusage(RUSAGE_SELF, &usage);
	return usage.ru_maxrss / 1024;
}

int
main()
{
	const int count = 1000;
	int *to, firsts[count];

	assert(cudaMalloc(&to, sizeof from + sizeof firsts) == cudaSuccess);
	cudaMemcpy(to, from, sizeof from, cudaMemcpyHostToDevice);
	cudaLaunchHostFunc(0, [](void *) { usleep(500000); }, nullptr);

	long before = peak_megabytes();

	// Each copy leaves the first element of the one before.
	for (int i = 0; i < count; i++) {
		std::fill(std::begin(from), std::end(from), i);
		cudaMemcpyAsync(to + i, from, sizeof from, cudaMemcpyHostToDevice);
	}
	assert(cudaMemcpy(firsts, to, sizeof firsts, cudaMemcpyDeviceToHost) ==
	    cudaSuccess);
	for (int i = 0; i < count; i++)
		assert(firsts[i] == i);
	assert(peak_megabytes() - before < 50);
}
