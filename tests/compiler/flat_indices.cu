// Rows and columns worked out from a flat index, once for each thread or in a loop
// that strides through the grid, against the same code on the host.
#include <limits.h>
#include <stdio.h>
#include <string.h>

constexpr int COUNT = 3000;

struct Data {
	unsigned in[COUNT], out[4][COUNT];
};

// The index is place + start, so that it may be negative or about to wrap.
template <class Index>
__host__ __device__ unsigned
visit(Data *d, int place, Index start, Index width)
{
	Index i = place + start, row = i / width, column = i % width;

	d->out[0][place] += row * 5 + column + i / (width * 3) + i % 100;
	if (column > 0 && column < COUNT)
		d->out[1][place] = d->in[column - 1] + d->in[COUNT - 1 - place];
	d->out[2][COUNT - 1 - place] = row;
	return column;
}

template <class Index>
__global__ void
visit_all(Data *d, Index start, Index width)
{
	size_t first = blockIdx.x * blockDim.x + threadIdx.x;
	unsigned hash = 0;

	for (size_t i = first; i < COUNT; i += blockDim.x * gridDim.x)
		hash = hash * 3 + visit(d, (int)i, start, width);
	if (first < COUNT)
		d->out[3][first] = hash;
}

template <class Index>
static int
count_failures(Data *device, Index start)
{
	static Data wanted, got;
	int failures = 0;

	for (Index width : {1, 5, 32, 100, 1024, 1 << 29})
		for (int block : {96, 40})
			for (int grid : {3, 100}) {
				memset(&wanted, 0, sizeof wanted);
				for (int i = 0; i < COUNT; i++)
					wanted.in[i] = i * 2654435761u;
				cudaMemcpy(device, &wanted, sizeof wanted, cudaMemcpyDefault);
				for (int i = 0; i < COUNT; i++) {
					unsigned &hash = wanted.out[3][i % (grid * block)];

					hash = hash * 3 + visit(&wanted, i, start, width);
				}
				visit_all<<<grid, block>>>(device, start, width);
				if (cudaMemcpy(&got, device, sizeof got, cudaMemcpyDefault) ||
				    memcmp(&got, &wanted, sizeof got)) {
					printf("wrong from %lld in rows of %lld, for %d blocks of %d\n",
					    (long long)start, (long long)width, grid, block);
					failures++;
				}
			}
	return failures;
}

int
main()
{
	Data *device;
	int failures = 0;

	cudaMalloc(&device, sizeof *device);
	for (int start : {0, -1000, (1 << 28) - 1000})
		failures += count_failures(device, start);
	for (unsigned start : {7u, (1u << 30) - 1000, -1000u})
		failures += count_failures(device, start);
	for (long long start : {-1000ll, 1ll << 40})
		failures += count_failures(device, start);
	return failures != 0;
}
