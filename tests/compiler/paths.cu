// variants: default thread
// Lanes of one warp on different paths, as on Volta and later.
#include <stdio.h>

constexpr int THREADS = 80;

// The two calls complete each other.
__global__ void
meet_across_branches(int *out)
{
	int t = threadIdx.x;
	unsigned present = t < 64 ? ~0u : 0xffff;

	if (t % 2)
		out[t] = __shfl_xor_sync(present, 3 * t, 1) / 3;
	else
		atomicAdd(&out[t], __shfl_xor_sync(present, 3 * t, 1) / 3);
}

// Threads that leave a loop for good finish their stores before its barrier.
__global__ void
leave_with_a_store(int *out)
{
	__shared__ int left[THREADS];
	int t = threadIdx.x;

	left[t] = -1;
	__syncthreads();
	for (int round = out[t];; round++) {
		if (t % 2 && round == t / 2 % 3) {
			left[t] = t;
			out[t] = t ^ 1;
			return;
		}
		__syncthreads();
		if (t % 2 == 0 && round == t / 2 % 3)
			out[t] = left[t + 1];
		if (round == 2)
			return;
	}
}

int
main()
{
	int *device, out[THREADS], failures = 0;

	cudaMalloc(&device, sizeof out);
	for (auto kernel : {meet_across_branches, leave_with_a_store}) {
		cudaMemset(device, 0, sizeof out);
		kernel<<<1, THREADS>>>(device);
		failures += cudaMemcpy(out, device, sizeof out, cudaMemcpyDefault) != 0;
		for (int t = 0; t < THREADS; t++)
			if (out[t] != (t ^ 1) && failures++ < 5)
				printf("thread %d has %d\n", t, out[t]);
	}
	return failures != 0;
}
