// Input for small_device.sh: kernels that ask for what a GPU may lack.  The
// argument names one, which runs twice; the result is the sum that it leaves.
#include <cstdio>
#include <cstring>

__global__ void
both_limits(int *sum)
{
	__shared__ int cells[12 * 1024];

	for (int i = threadIdx.x; i < 12 * 1024; i += 1024)
		cells[i] = i;
	__syncthreads();
	atomicAdd(sum, cells[12 * 1024 - 1 - 12 * threadIdx.x]);
}

__global__ void
large_block(int *sum)
{
	atomicAdd(sum, threadIdx.x);
}

__global__ void
much_shared(int *sum)
{
	extern __shared__ int cells[];

	for (int i = threadIdx.x; i < 12 * 1024; i += 64)
		cells[i] = i;
	__syncthreads();
	atomicAdd(sum, cells[12 * 1024 - 1 - threadIdx.x]);
}

__global__ void
early_return(int *sum)
{
	__shared__ int cells[40];

	if (threadIdx.x >= 40)
		return;
	cells[threadIdx.x] = threadIdx.x;
	__syncthreads(); // line of early_return
	atomicAdd(sum, cells[39 - threadIdx.x]);
}

__global__ void
one_warp(int *sum)
{
	if (threadIdx.x / 32 == 1)
		atomicAdd(sum, __shfl_sync(~0u, threadIdx.x, 3)); // line of one_warp
}

__global__ void
with_double(int *sum)
{
	int tenths = atomicAdd(sum, 1);

	atomicAdd(sum, tenths * 0.1); // line of with_double
}

// None of these may need double.
__global__ void
with_floats(int *sum)
{
	float x = threadIdx.x + 1;

	atomicAdd(sum, (sqrtf(x * x) == x) + (x * 3 / x == 3) +
		(fabsf(tgammaf(x / 16 + 1) / tgammaf(x / 16) - x / 16) < 1e-4f));
}

int
main(int, char **argv)
{
	const struct {
		const char *name;
		void (*kernel)(int *);
		unsigned threads, shared;
	} launches[] = {{"both_limits", both_limits, 1024},
	    {"large_block", large_block, 1000},
	    {"much_shared", much_shared, 64, 48 << 10},
	    {"more_shared", much_shared, 64, 100 << 10},
	    {"most_shared", much_shared, 64, 227 << 10},
	    {"early_return", early_return, 64}, {"one_warp", one_warp, 64},
	    {"with_double", with_double, 1}, {"with_floats", with_floats, 64}};
	int *device, sum = 0;

	cudaMalloc(&device, sizeof sum);
	cudaMemset(device, 0, sizeof sum);
	cudaFuncSetAttribute(much_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, 227 << 10);
	for (auto launch : launches)
		for (int blocks = 1; blocks <= 2; blocks++)
			if (!strcmp(launch.name, argv[1]))
				launch.kernel<<<blocks, launch.threads, launch.shared>>>(device);
	if (cudaError_t error = cudaGetLastError()) {
		fprintf(stderr, "%s\n", cudaGetErrorName(error));
		return 1;
	}
	cudaMemcpy(&sum, device, sizeof sum, cudaMemcpyDeviceToHost);
	printf("%d\n", sum);
}
