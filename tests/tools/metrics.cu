// Kernels whose costs on an NVIDIA GPU are in metrics.expected.
#include <cstdio>

const int SIDE = 256, COUNT = SIDE * SIDE, TILE = 32, ROWS = 8, BLOCK = 256;

__global__ void copy_strided(const float *in, float *out, int stride, int offset)
{
	int i = blockIdx.x * blockDim.x + threadIdx.x;

	out[i * stride + offset] = in[i * stride + offset];
}

__global__ void copy_float4(const float4 *in, float4 *out)
{
	int i = blockIdx.x * blockDim.x + threadIdx.x;

	out[i] = in[i];
}

__global__ void copy_float3(const float3 *in, float3 *out)
{
	int i = blockIdx.x * blockDim.x + threadIdx.x;

	out[i] = in[i];
}

__global__ void transpose_naive(const float *in, float *out)
{
	int x = blockIdx.x * blockDim.x + threadIdx.x;
	int y = blockIdx.y * blockDim.y + threadIdx.y;

	out[x * SIDE + y] = in[y * SIDE + x];
}

template <class T, int PAD> __global__ void transpose_tiled(const T *in, T *out)
{
	__shared__ T tile[TILE][TILE + PAD];
	int x = threadIdx.x, left = blockIdx.x * TILE, top = blockIdx.y * TILE;

	for (int y = threadIdx.y; y < TILE; y += ROWS)
		tile[y][x] = in[(top + y) * SIDE + left + x];
	__syncthreads();
	for (int y = threadIdx.y; y < TILE; y += ROWS)
		out[(left + y) * SIDE + top + x] = tile[x][y];
}

// The first three steps of Harris's "Optimizing Parallel Reduction in CUDA".
template <int STEP> __global__ void reduce(const float *in, float *out)
{
	extern __shared__ float sums[];
	unsigned t = threadIdx.x;

	sums[t] = in[blockIdx.x * blockDim.x + t];
	__syncthreads();
	for (unsigned s = 1; s < blockDim.x; s *= 2) {
		unsigned half = blockDim.x / (2 * s);

		if (STEP == 1 && t % (2 * s) == 0)
			sums[t] += sums[t + s];
		if (STEP == 2 && 2 * s * t < blockDim.x)
			sums[2 * s * t] += sums[2 * s * t + s];
		if (STEP == 3 && t < half)
			sums[t] += sums[t + half];
		__syncthreads();
	}
	if (t == 0)
		out[blockIdx.x] = sums[0];
}

// Each thread reads element (t / group * stride) of a shared table.
template <class T> __global__ void look_up(const T *in, T *out, int group, int stride)
{
	__shared__ T table[BLOCK];
	int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;

	table[t] = in[i];
	__syncthreads();
	out[i] = table[t / group * stride % BLOCK];
}

__constant__ float weights[3] = {1, 2, 1};

__global__ void smooth(const float *in, float *out, int width)
{
	int i = blockIdx.x * blockDim.x + threadIdx.x;
	float sum = 0;

	for (int j = 0; j < width; j++)
		sum += weights[j] * in[i + j];
	out[i] = sum;
}

// With a name, only that case runs.
static bool wanted(const char *name, int argc, char **argv)
{
	return argc < 2 || !strcmp(name, argv[1]);
}

#define CASE(name, ...) \
	if (wanted(name, argc, argv)) { \
		puts(name); \
		__VA_ARGS__; \
	}

int main(int argc, char **argv)
{
	const size_t size = 40 * COUNT * sizeof(float);
	const int blocks = COUNT / BLOCK;
	const dim3 tiles(SIDE / TILE, SIDE / TILE), rows(TILE, ROWS);
	float *in, *out;

	cudaMalloc(&in, size);
	cudaMalloc(&out, size);
	cudaMemset(in, 0, size);
	CASE("copy", copy_strided<<<blocks, BLOCK>>>(in, out, 1, 0))
	CASE("copy-offset-1", copy_strided<<<blocks, BLOCK>>>(in, out, 1, 1))
	CASE("copy-stride-2", copy_strided<<<blocks, BLOCK>>>(in, out, 2, 0))
	CASE("copy-stride-5", copy_strided<<<blocks, BLOCK>>>(in, out, 5, 0))
	CASE("copy-stride-32", copy_strided<<<blocks, BLOCK>>>(in, out, 32, 0))
	CASE("copy-float4", copy_float4<<<blocks, BLOCK>>>((float4 *)in, (float4 *)out))
	CASE("copy-float3", copy_float3<<<blocks, BLOCK>>>((float3 *)in, (float3 *)out))
	CASE("transpose-naive-16", transpose_naive<<<dim3(SIDE / 16, SIDE / 16), dim3(16, 16)>>>(in, out))
	CASE("transpose-tiled", transpose_tiled<float, 0><<<tiles, rows>>>(in, out))
	CASE("transpose-padded", transpose_tiled<float, 1><<<tiles, rows>>>(in, out))
	CASE("transpose-double", transpose_tiled<double, 0><<<tiles, rows>>>((double *)in, (double *)out))
	CASE("reduce-divergent", reduce<1><<<blocks, BLOCK, BLOCK * sizeof(float)>>>(in, out))
	CASE("reduce-strided", reduce<2><<<blocks, BLOCK, BLOCK * sizeof(float)>>>(in, out))
	CASE("reduce-sequential", reduce<3><<<blocks, BLOCK, BLOCK * sizeof(float)>>>(in, out))
	CASE("table-char-8", look_up<<<blocks, BLOCK>>>((char *)in, (char *)out, 1, 8))
	CASE("table-double-2", look_up<<<blocks, BLOCK>>>((double *)in, (double *)out, 1, 2))
	CASE("table-double-pairs", look_up<<<blocks, BLOCK>>>((double *)in, (double *)out, 2, 4))
	CASE("table-float4-2", look_up<<<blocks, BLOCK>>>((float4 *)in, (float4 *)out, 1, 2))
	CASE("table-float4-pairs", look_up<<<blocks, BLOCK>>>((float4 *)in, (float4 *)out, 2, 4))
	CASE("smooth", smooth<<<blocks, BLOCK>>>(in, out, 3))
	cudaFree(in);
	cudaFree(out);
	return cudaGetLastError();
}
