// Floats that are added atomically give what some order of single additions would.
#include <stdio.h>
#include <vector>

constexpr int THREADS = 50000;

// Each 1 is lost on a sum of 2^24 in float, but two of them together would not be.
template <class T>
__global__ void
add(T *sums, int *counts, int spread)
{
	int i = blockIdx.x * blockDim.x + threadIdx.x, place = i * 7 % spread;

	if (i >= THREADS)
		return;
	atomicAdd(&sums[place], 1);
	atomicAdd(&counts[place], 1);
	atomicAdd(&sums[blockIdx.x % spread], 1);
}

template <class T>
static int
count_wrong(int spread, T start)
{
	std::vector<T> wanted(spread, start);
	std::vector<int> counted(spread);
	T *sums;
	int *counts, wrong = 0;

	cudaMallocManaged(&sums, spread * sizeof *sums);
	cudaMallocManaged(&counts, spread * sizeof *counts);
	for (int i = 0; i < spread; i++)
		sums[i] = start, counts[i] = 0;
	add<<<THREADS / 128 + 1, 128>>>(sums, counts, spread);
	wrong += cudaDeviceSynchronize() != cudaSuccess;
	for (int i = 0; i < THREADS; i++) {
		wanted[i * 7 % spread] += 1;
		counted[i * 7 % spread]++;
		wanted[i / 128 % spread] += 1;
	}
	for (int i = 0; i < spread; i++)
		wrong += sums[i] != wanted[i] || counts[i] != counted[i];
	if (wrong)
		printf("%d of %d sums from %g are wrong\n", wrong, spread, (double)start);
	cudaFree(sums);
	cudaFree(counts);
	return wrong;
}

int
main()
{
	int wrong = 0;

	for (int spread : {1, 16, 1030, 20000})
		wrong += count_wrong(spread, 0.0f) + count_wrong(spread, 0x1p24f) +
		    count_wrong(spread, 0.0) + count_wrong(spread, 0x1p53);
	return wrong != 0;
}
