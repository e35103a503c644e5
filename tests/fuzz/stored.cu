// The source of stored-1.o.gz.  Its kernels use each part of the launch
// protocol, so that a runtime which drops one fails stored_code.sh.
#include <stdio.h>

constexpr int THREADS = 96, BLOCKS = 3;

struct Large {
	int numbers[900];
};

__constant__ int factors[4];
__device__ int total = 5;
__device__ int *total_address = &total;
__managed__ int lock, guarded;

__global__ void
reverse(int *out, int count)
{
	extern __shared__ int dynamic[];
	__shared__ int first;
	int t = threadIdx.y * blockDim.x + threadIdx.x;

	if (t >= count)
		return;
	dynamic[t] = t * factors[t % 4];
	if (t == 0)
		first = blockIdx.x;
	__syncthreads();
	out[blockIdx.x * count + t] = dynamic[count - 1 - t] + first;
}

__global__ void
sum(Large large)
{
	int value = large.numbers[threadIdx.x * 9];

	for (int gap = 16; gap; gap /= 2)
		value += __shfl_down_sync(~0u, value, gap);
	if (threadIdx.x % 32 == 0)
		atomicAdd(total_address, value);
}

static __device__ int
fibonacci(int n)
{
	return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

__global__ void
take_turns(int n)
{
	while (atomicCAS(&lock, 0, 1) != 0) {
	}
	*(volatile int *)&guarded += fibonacci(n);
	__threadfence();
	atomicExch(&lock, 0);
}

__global__ void
report(cudaTextureObject_t texture, double *volatile *slot)
{
	*slot = (double *)malloc(sizeof(double));
	**slot = tex1Dfetch<int>(texture, 1) / 8.0;
	printf("%s %d %d %.3f\n", "stored", total, guarded, **slot);
	free(*slot);
}

static void
check(cudaError_t error)
{
	if (error == cudaSuccess)
		return;
	printf("%s\n", cudaGetErrorName(error));
	exit(1);
}

int
main()
{
	const int values[] = {3, 5, 7, 11}, count = 50;
	int *out, results[BLOCKS * count];
	static Large large;

	check(cudaMalloc(&out, 1024));
	check(cudaMemcpyToSymbol(factors, values, sizeof values));
	for (dim3 block : {dim3(THREADS), dim3(16, 4), dim3(3, 20)}) {
		check(cudaMemset(out, 0, sizeof results));
		reverse<<<BLOCKS, block, count * sizeof(int)>>>(out, count);
		check(cudaMemcpy(results, out, sizeof results, cudaMemcpyDeviceToHost));
		for (int i = 0; i < BLOCKS * count; i++) {
			int t = count - 1 - i % count;

			if (results[i] != t * values[t % 4] + i / count)
				return 1;
		}
	}

	cudaResourceDesc resource = {cudaResourceTypeLinear};
	cudaTextureDesc sampling = {};
	cudaTextureObject_t texture;

	resource.res.linear = {out, cudaCreateChannelDesc<int>(), 64};
	check(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
	for (int i = 0; i < 900; i++)
		large.numbers[i] = i;
	sum<<<BLOCKS, THREADS>>>(large);
	take_turns<<<BLOCKS, THREADS>>>(7);
	report<<<1, 1>>>(texture, (double **)out + 100);
	check(cudaGetLastError());
	check(cudaDeviceSynchronize());
}
