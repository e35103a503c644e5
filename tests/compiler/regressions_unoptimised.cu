// flags: -G
// variants: default thread
// Kernels that once went wrong only under -G.
#include <stdio.h>

// In the thread form, PoCL 3.1 aborted on the branch that follows the barriers.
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

// A loop with two entries, of which one is a loop of a single block.
__host__ __device__ unsigned
two_entries(unsigned t)
{
	unsigned sum = t;
	int fuel = 5;

	if (t % 2)
		goto second;
first:
	sum = sum * 3 + 1;
	if (--fuel > 2)
		goto first;
second:
	sum += 7;
	if (--fuel > 0)
		goto first;
	return sum;
}

__global__ void
enter_twice(unsigned *out)
{
	out[threadIdx.x] = two_entries(threadIdx.x);
}

// In the thread form, PoCL 3.1 gave all threads one `odd` after these loops.
__global__ void
keep_test_of_loops(unsigned *words)
{
	unsigned t = threadIdx.x;
	bool odd = words[t] & 1;
	int fuel = 5;

	if (t % 3 == words[t] % 5 && fuel-- > 0)
		goto second;
first:
	if (odd && fuel-- > 0)
		goto first;
second:
	if (!odd && fuel-- > 0)
		goto first;
	unsigned count = __syncthreads_count(t < 9);

	words[t] = count + (odd ? 100 : 200);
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
	enter_twice<<<1, 64>>>(out);
	if (cudaMemcpy(got, out, sizeof got, cudaMemcpyDefault))
		return 1;
	for (unsigned t = 0; t < 64; t++)
		wrong += got[t] != two_entries(t);
	for (unsigned t = 0; t < 64; t++)
		got[t] = t * t / 3;
	if (cudaMemcpy(out, got, sizeof got, cudaMemcpyDefault))
		return 1;
	keep_test_of_loops<<<1, 64>>>(out);
	if (cudaMemcpy(got, out, sizeof got, cudaMemcpyDefault))
		return 1;
	for (unsigned t = 0; t < 64; t++)
		wrong += got[t] != (t * t / 3 % 2 ? 109 : 209);
	printf("%u wrong\n", wrong);
	return wrong != 0;
}
