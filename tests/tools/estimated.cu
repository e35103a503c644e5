// A transpose whose tile is padded by as many words as the argument says, and a
// sum by atomics.  It prints how many results are wrong.
#include <cstdio>
#include <cstdlib>

constexpr int N = 2048;

__global__ void
transpose(const float *in, float *out, int pitch)
{
	__shared__ float tile[32 * 33];
	int x = threadIdx.x;

	for (int y = threadIdx.y; y < 32; y += 8)
		tile[y * pitch + x] = in[(blockIdx.y * 32 + y) * N + blockIdx.x * 32 + x];
	__syncthreads();
	for (int y = threadIdx.y; y < 32; y += 8)
		out[(blockIdx.x * 32 + y) * N + blockIdx.y * 32 + x] = tile[x * pitch + y];
}

__global__ void
sum(const float *in, float *total)
{
	atomicAdd(total, in[blockIdx.x * 256 + threadIdx.x] * 2);
}

__global__ void nothing() {}

int
main(int, char **argv)
{
	float *in, *out;
	int wrong = 0;

	cudaMallocManaged(&in, 4 * N * N);
	cudaMallocManaged(&out, 4 * N * N);
	for (int i = 0; i < N * N; i++)
		in[i] = i, out[i] = -1;
	transpose<<<dim3(N / 32, N / 32), dim3(32, 8)>>>(in, out, 32 + atoi(argv[1]));
	cudaDeviceSynchronize();
	for (int i = 0; i < N * N; i++)
		wrong += out[i] != in[i % N * N + i / N];
	cudaMemset(out, 0, 4000);
	sum<<<400, 256>>>(in, out);
	nothing<<<1, 1>>>();
	cudaDeviceSynchronize();
	printf("%s\n", wrong ? "wrong" : "right");
}
