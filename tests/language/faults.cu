// variants: default thread
// A stack that overflows, a wild function pointer and a second free are errors.
#include "../headers/harness.h"

__device__ unsigned
descend(unsigned depth)
{
	return depth ? (descend(depth - 1) ^ depth) * 3 + 1 : 0;
}

__device__ int
twice(int x)
{
	return 2 * x;
}

__device__ int (*doubler)(int) = twice;

enum Fault {
	DEEP,
	WILD,
	FREE
};

__global__ void
misbehave(Fault fault, unsigned amount, unsigned *result)
{
	if (fault == DEEP)
		*result = descend(amount);
	if (fault == WILD)
		*result = ((int (*)(int))((char *)doubler + amount))(4);
	if (fault == FREE) {
		void *volatile block = malloc(8);

		for (*result = 0; *result < amount; ++*result)
			free(block);
	}
}

static void
expect(Fault fault, unsigned amount, size_t stack, cudaError_t error,
    unsigned value = 0)
{
	unsigned *device, result;

	MUST(cudaDeviceSetLimit(cudaLimitStackSize, stack));
	MUST(cudaMalloc(&device, sizeof result));
	misbehave<<<1, 1>>>(fault, amount, device);

	cudaError_t status =
	    cudaMemcpy(&result, device, sizeof result, cudaMemcpyDeviceToHost);

	EXPECT(status == error && (error || result == value), "%d of %u: %s",
	    fault, amount, cudaGetErrorName(status));
	MUST(cudaDeviceReset());
}

int
main()
{
	unsigned deep = 0;

	for (unsigned depth = 1; depth <= 2000; depth++)
		deep = (deep ^ depth) * 3 + 1;
	expect(DEEP, 2000, 1024, cudaErrorIllegalAddress);
	expect(DEEP, 2000, 16 * 2000, cudaSuccess, deep);
	expect(WILD, 0, 1024, cudaSuccess, 8);
	expect(WILD, 16, 1024, cudaErrorInvalidPc);
	expect(FREE, 1, 1024, cudaSuccess, 1);
	expect(FREE, 2, 1024, cudaErrorLaunchFailure);
	return failures != 0;
}
