// flags: -arch=sm_90
// Warps that hand work to each other through named barriers and mbarriers, with
// asynchronous copies.
#include <cstdio>
#include <cuda_pipeline.h>

const int ROUNDS = 9;
__managed__ __align__(16) int input[ROUNDS * 64];
__managed__ int sums[8];

// Warps 0 and 1 fill a buffer that warps 2 and 3 read.  Warp 4 has no part.
__global__ void
named()
{
	__shared__ int buffer[64];
	int t = threadIdx.x, sum = 0, odd;

	if (t >= 128)
		return;
	for (int round = 0; round < ROUNDS; round++) {
		if (t < 64) {
			if (round)
				asm volatile("bar.sync 2, 128;" ::: "memory");
			buffer[t] = input[round * 64 + t];
			asm volatile("bar.arrive 1, 128;" ::: "memory");
		} else {
			asm volatile("barrier.sync %0, %1;" ::"r"(1), "r"(128) : "memory");
			sum = sum * 3 + buffer[127 - t];
			if (round + 1 < ROUNDS)
				asm volatile("bar.arrive 2, 128;" ::: "memory");
		}
	}
	if (t < 64)
		return;
	asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; bar.red.popc.u32 %0, 3, 64, p; }"
	    : "=r"(odd)
	    : "r"(t % 3));
	atomicAdd(&sums[0], sum * t);
	atomicAdd(&sums[1], odd);
}

__device__ void
await(__mbarrier_t *barrier, int parity)
{
	asm volatile("{ .reg .pred p; again: mbarrier.try_wait.parity.shared::cta.b64 p, [%0], %1;"
		     "@!p bra again; }" ::"r"((unsigned)__cvta_generic_to_shared(barrier)),
	    "r"(parity)
	    : "memory");
}

// Thread 0 copies in bulk to two buffers in turn, and the second warp reads them.
__global__ void
staged()
{
	__shared__ __align__(16) int buffers[2][64];
	__shared__ __mbarrier_t full[2], empty[2];
	int t = threadIdx.x, sum = 0;

	if (t < 2) {
		__mbarrier_init(&full[t], 1);
		__mbarrier_init(&empty[t], 32);
		asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
	}
	__syncthreads();
	for (int round = 0; round < ROUNDS; round++) {
		int stage = round % 2;

		if (!t) {
			await(&empty[stage], round / 2 % 2 ^ 1);
			asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], 256;"
				     "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes"
				     " [%1], [%2], 256, [%0];" ::"r"(
					 (unsigned)__cvta_generic_to_shared(&full[stage])),
			    "r"((unsigned)__cvta_generic_to_shared(buffers[stage])),
			    "l"(input + round * 64)
			    : "memory");
		} else if (t >= 32) {
			await(&full[stage], round / 2 % 2);
			sum = sum * 3 + buffers[stage][t] - buffers[stage][63 - t];
			__mbarrier_arrive(&empty[stage]);
		}
	}
	atomicAdd(&sums[2], sum * t);
}

// Each copy is waited for in another way.  The upper half drops out after one phase.
__global__ void
copied()
{
	__shared__ __align__(16) int near[64][8];
	__shared__ __mbarrier_t barrier;
	int t = threadIdx.x, other = 63 - t;

	if (!t)
		__mbarrier_init(&barrier, 64);
	__pipeline_memcpy_async(near[t], input + 4 * t, 16, t % 5 * 4);
	__pipeline_commit();
	__pipeline_memcpy_async(near[t] + 4, input + 2 * t, 8);
	__pipeline_commit();
	__pipeline_wait_prior(1);
	__syncthreads();
	atomicAdd(&sums[3], t * (near[other][0] + near[other][2] + near[other][3]));
	__pipeline_memcpy_async(near[t] + 6, input + t, 4);
	__pipeline_arrive_on(&barrier);
	if (t >= 32) {
		__mbarrier_arrive_and_drop(&barrier);
		return;
	}
	for (int phase = 0; phase < 2; phase++) {
		__mbarrier_token_t token = __mbarrier_arrive(&barrier);

		while (!__mbarrier_test_wait(&barrier, token))
			continue;
	}
	atomicAdd(&sums[4], t * (near[other][5] + near[other][6]));
}

__global__ void
registers()
{
	unsigned long long before, after;
	unsigned own, all, mask;

	asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(before));
	asm volatile("mov.u32 %0, %%smid; mov.u32 %1, %%nsmid;" : "=r"(own), "=r"(all));
	do
		asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(after));
	while (after - before < 1000);
	asm("bmsk.clamp.b32 %0, %1, 4;" : "=r"(mask) : "r"(blockDim.x));
	atomicAdd(&sums[5], own < all ? mask : 0);
}

int
main()
{
	for (int i = 0; i < ROUNDS * 64; i++)
		input[i] = i * i % 101;
	named<<<3, 160>>>();
	staged<<<3, 64>>>();
	copied<<<3, 64>>>();
	registers<<<5, 3>>>();
	printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
	for (int i = 0; i < 6; i++)
		printf("%d\n", sums[i]);
}
