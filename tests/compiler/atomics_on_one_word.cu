// variants: warp warp-rows
// A warp's atomics on one word, with a last warp of one thread.  The vectoriser
// in PoCL 3.1 can read freed memory on such kernels, and crash.
#include <malloc.h>
#include <stdio.h>

constexpr int THREADS = 33;

__global__ void
gather(unsigned *sums, unsigned *own, const unsigned char *in, unsigned which)
{
	int g = blockIdx.x * blockDim.x + threadIdx.x;

	atomicMax(&own[g * 4], in[g]);
	atomicMin(&sums[which & 3], own[g * 4 + 3]);
	atomicOr(&sums[4 + (which & 3)], g + 0x60u);
	__syncthreads();
	own[g * 4 + 1] = atomicAdd(&sums[8], 1u);
}

int
main()
{
	unsigned *sums, *own, tickets = 0;
	unsigned char *in;

	mallopt(M_PERTURB, 0xa5);
	cudaMallocManaged(&sums, 9 * sizeof *sums);
	cudaMallocManaged(&own, THREADS * 4 * sizeof *own);
	cudaMallocManaged(&in, THREADS);
	for (int i = 0; i < THREADS * 4; i++)
		own[i] = in[i / 4] = 200 - i;
	sums[1] = 1000;
	sums[5] = sums[8] = 0;
	gather<<<1, THREADS>>>(sums, own, in, 1);
	cudaDeviceSynchronize();
	for (int i = 0; i < THREADS; i++)
		tickets += own[i * 4 + 1];
	printf("%u %#x %u %u\n", sums[1], sums[5], sums[8], tickets);
	return sums[1] != 69 || sums[5] != 0xff || sums[8] != 33 || tickets != 528;
}
