// What tests/tools/debugger.sh debugs.  It finds lines by their comments.
#include <cassert>
#include <cstdio>

struct Pair {
	int count;
	float weight;
};

__device__ int launches;
__constant__ float scale[2] = {0.5f, 2.0f};

__device__ float
weigh(Pair pair, int i)
{
	float result = pair.weight * i; // weigh
	return result;
}

__global__ void
reverse(const int *in, float *out, Pair pair)
{
	__shared__ int tile[64];
	extern __shared__ float extra[];
	int i = blockIdx.x * blockDim.x + threadIdx.x;

	tile[threadIdx.x] = in[i]; // fill
	extra[threadIdx.x] = i * scale[0];
	__syncthreads(); // barrier
	int mirrored = tile[63 - threadIdx.x]; // read
	out[i] = weigh(pair, mirrored); // call
	atomicAdd(&launches, i == 0); // count
}

__global__ void
fail(int *data, char how)
{
	int local[4] = {};

	if (how == 'g')
		data[threadIdx.x + 250] = 1; // global
	if (how == 'l')
		data[0] = local[threadIdx.x]; // local
	if (how == 'm')
		*(int4 *)(data + 1) = {}; // misaligned
	assert(threadIdx.x != 9); // assert
}

int
main(int argc, char **argv)
{
	int in[256], *d_in, count;
	float out[256], *d_out;

	for (int i = 0; i < 256; i++)
		in[i] = 1000 + i;
	cudaMalloc(&d_in, sizeof in);
	cudaMalloc(&d_out, sizeof out);
	cudaMemcpy(d_in, in, sizeof in, cudaMemcpyHostToDevice);
	if (argc > 1)
		fail<<<1, 16>>>(d_in, argv[1][0]);
	else
		reverse<<<4, 64, 64 * sizeof(float)>>>(d_in, d_out, {7, 2});
	printf("status %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
	cudaMemcpy(out, d_out, sizeof out, cudaMemcpyDeviceToHost);
	cudaMemcpyFromSymbol(&count, launches, sizeof count);
	if (argc == 1)
		printf("result %g %g %d\n", out[0], out[255], count);
}
