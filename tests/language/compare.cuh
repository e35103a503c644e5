// Run a function of a thread's number on the device and on the host.
#include "../headers/harness.h"

template <class F>
__global__ void
evaluate(F function, uint64_t *results)
{
	int thread = blockIdx.x * blockDim.x + threadIdx.x;

	results[thread] = function(thread);
}

template <class Device, class Host>
static void
compare(const char *what, Device device, Host host, int blocks = 2,
    int threads = 48)
{
	Buffer<uint64_t> results(blocks * threads);

	evaluate<<<blocks, threads>>>(device, results.device);
	results.receive();
	for (int i = 0; i < blocks * threads; i++)
		EXPECT(results[i] == (uint64_t)host(i),
		    "%s: thread %d has %llx, not %llx", what, i,
		    (unsigned long long)results[i],
		    (unsigned long long)host(i));
}

#define BOTH __host__ __device__
#define SAME(function, ...) \
	compare( \
	    #function, [] __device__(int thread) { return function(thread); }, \
	    function, ##__VA_ARGS__)

BOTH inline uint64_t
mix(uint64_t hash, uint64_t value)
{
	hash = (hash ^ value) * 0x9e3779b97f4a7c15;
	return hash ^ hash >> 29;
}
