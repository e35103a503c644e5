// flags: -G
// variants: default thread
// In the thread form, PoCL 3.1 aborted on the branch that follows the barriers.
#include <stdio.h>

__global__ void
branch_after_barrier(unsigned *out, const float *in)
{
	__shared__ unsigned tile[256];
	unsigned t = (threadIdx.z * 8 + threadIdx.y) * 8 + threadIdx.x;
	float x = (signed char)((const unsigned char *)in)[t];

	for (int i = 0; i < 4; i++)
		tile[i * 64 + t] = t;
	__syncthreads();
	__syncthreads();
	for (int i = 0; i < ((int)threadIdx.z & 3); i++)
		for (int j = 0; j < ((i + ((int)threadIdx.y - 8) * 4) & 3); j++)
			if (!(sqrt((double)x) <= x))
				goto done;
done:
	out[t] = tile[63 - t];
}

int
main()
{
	unsigned *out, got[64], wrong = 0;
	float *in;

	if (cudaMalloc(&out, sizeof got) || cudaMalloc(&in, sizeof got) ||
	    cudaMemset(in, 0, sizeof got))
		return 99;
	branch_after_barrier<<<1, dim3(8, 8)>>>(out, in);
	if (cudaMemcpy(got, out, sizeof got, cudaMemcpyDefault))
		return 1;
	for (unsigned t = 0; t < 64; t++)
		wrong += got[t] != 63 - t;
	printf("%u wrong\n", wrong);
	return wrong != 0;
}
