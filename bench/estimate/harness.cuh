// What the estimate's test programs share.  Built by NVIDIA's nvcc, RUN prints a
// kernel's name and its time in microseconds.  Built by Heddle, it launches once.
#include <algorithm>
#include <cstdio>
#include <vector>

constexpr int N = 1 << 25;
static float *a, *b, *c; // N of each; a and b are random, from 0 to 1
static unsigned *keys;   // N random words

template <class Launch>
static void
measure(const char *name, Launch launch)
{
	launch();
#ifndef __HEDDLE__
	cudaEvent_t start, end;
	float best = 1e9f, time;

	cudaEventCreate(&start);
	cudaEventCreate(&end);
	for (int i = 0; i < 3; i++) {
		cudaEventRecord(start);
		for (int j = 0; j < 5; j++)
			launch();
		cudaEventRecord(end);
		cudaEventSynchronize(end);
		cudaEventElapsedTime(&time, start, end);
		best = std::min(best, time * 1000 / 5);
	}
	printf("%s\t%.2f\n", name, best);
#endif
	if (cudaError_t error = cudaDeviceSynchronize())
		printf("%s: %s\n", name, cudaGetErrorName(error));
}

#define RUN(kernel, grid, block, ...) \
	measure(#kernel, [] { kernel<<<grid, block>>>(__VA_ARGS__); })

static void
prepare()
{
	std::vector<unsigned> words(N);
	std::vector<float> reals(N);
	unsigned long long state = 1;

	for (int i = 0; i < N; i++) {
		state = state * 6364136223846793005 + 1442695040888963407;
		words[i] = state >> 32;
		reals[i] = (words[i] >> 8) * 0x1p-24f;
	}
	for (float **array : {&a, &b, &c}) {
		cudaMalloc(array, 4 * N);
		cudaMemcpy(*array, reals.data(), 4 * N, cudaMemcpyHostToDevice);
	}
	cudaMalloc(&keys, 4 * N);
	cudaMemcpy(keys, words.data(), 4 * N, cudaMemcpyHostToDevice);
}

static __device__ int
thread()
{
	return blockIdx.x * blockDim.x + threadIdx.x;
}
