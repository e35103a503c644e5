// Lanes meet in warp functions from the two arms of a branch, and from branches that follow each other.
#include <cstdio>

__global__ void meet(int *out)
{
	int lane = threadIdx.x % 32, x = threadIdx.x;

	if (lane < 16) {
		x = __shfl_sync(~0u, x, 20);
		atomicAdd(out + 64, x);
	} else {
		x = 2 * __shfl_sync(~0u, 3 * x, 3);
	}
#pragma unroll
	for (int k = 0; k < 4; k++)
		if ((k + lane) % 2)
			x += __shfl_xor_sync(~0u, x + k + lane, 1) + __popc(__ballot_sync(~0u, lane < 5 + k / 2));
	out[threadIdx.x] = x;
}

int main()
{
	int *out, h[65], want[64], wrong = 0;

	cudaMalloc(&out, sizeof h);
	cudaMemset(out, 0, sizeof h);
	meet<<<1, 64>>>(out);
	cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
	for (int t = 0; t < 64; t++)
		want[t] = t % 32 < 16 ? 3 * (t / 32 * 32 + 20) : 2 * (t / 32 * 32 + 3);
	for (int k = 0; k < 4; k += 2)
		for (int t = 0; t < 64; t += 2) {
			int even = want[t] + k + 1 + t % 32, odd = want[t + 1] + k + t % 32 + 1;

			want[t] += odd + 5 + k / 2;
			want[t + 1] += even + 5 + k / 2;
		}
	for (int t = 0; t < 64; t++)
		wrong += h[t] != want[t];
	printf("%d wrong, sum %d\n", wrong, h[64]);
}
