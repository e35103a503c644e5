// The ladders that courses teach.  A kernel's name begins with its ladder's.
#include "harness.cuh"

constexpr int M = 2048; // of the products
constexpr int W = 4096; // of the transposes and the stencils

template <bool COALESCED> __global__ void
sgemm_naive(const float *a, const float *b, float *c, int n)
{
	int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
	int row = COALESCED ? y : x, column = COALESCED ? x : y;
	float sum = 0;

	for (int k = 0; k < n; k++)
		sum += a[row * n + k] * b[k * n + column];
	c[row * n + column] = sum;
}

template <int T> __global__ void
sgemm_tiled(const float *a, const float *b, float *c, int n)
{
	__shared__ float as[T][T], bs[T][T];
	int x = threadIdx.x, y = threadIdx.y;
	int row = blockIdx.y * T + y, column = blockIdx.x * T + x;
	float sum = 0;

	for (int start = 0; start < n; start += T) {
		as[y][x] = a[row * n + start + x];
		bs[y][x] = b[(start + y) * n + column];
		__syncthreads();
		for (int k = 0; k < T; k++)
			sum += as[y][k] * bs[k][x];
		__syncthreads();
	}
	c[row * n + column] = sum;
}

// A block makes a square of side B, and a thread R rows by C columns of that.
template <int B, int R, int C> __global__ void
sgemm_registers(const float *a, const float *b, float *c, int n)
{
	__shared__ float as[B][8], bs[8][B];
	int x = threadIdx.x % (B / C) * C, y = threadIdx.x / (B / C) * R;
	float sums[R][C] = {};

	a += blockIdx.y * B * n;
	b += blockIdx.x * B;
	for (int start = 0; start < n; start += 8) {
		for (int i = threadIdx.x; i < 8 * B; i += B * B / R / C) {
			as[i / 8][i % 8] = a[i / 8 * n + start + i % 8];
			bs[i / B][i % B] = b[(start + i / B) * n + i % B];
		}
		__syncthreads();
		for (int k = 0; k < 8; k++)
			for (int i = 0; i < R; i++)
				for (int j = 0; j < C; j++)
					sums[i][j] += as[y + i][k] * bs[k][x + j];
		__syncthreads();
	}
	for (int i = 0; i < R; i++)
		for (int j = 0; j < C; j++)
			c[(blockIdx.y * B + y + i) * n + blockIdx.x * B + x + j] = sums[i][j];
}

__global__ void reduce_atomic(const float *a, float *c) { atomicAdd(c, a[thread()]); }

// Divergent, with bank conflicts, with neither, and with an add on loading.
template <int STEP> __global__ void
reduce_tree(const float *a, float *c)
{
	__shared__ float s[256];
	unsigned t = threadIdx.x;

	s[t] = STEP < 3 ? a[thread()] : a[blockIdx.x * 512 + t] + a[blockIdx.x * 512 + t + 256];
	__syncthreads();
	for (unsigned d = 1, h = blockDim.x / 2; d < blockDim.x; d *= 2, h /= 2) {
		if (STEP == 0 && t % (2 * d) == 0)
			s[t] += s[t + d];
		if (STEP == 1 && 2 * d * t < blockDim.x)
			s[2 * d * t] += s[2 * d * t + d];
		if (STEP >= 2 && t < h)
			s[t] += s[t + h];
		__syncthreads();
	}
	if (t == 0)
		c[blockIdx.x] = s[0];
}

__global__ void
reduce_shuffle(const float *a, float *c, int n)
{
	float sum = 0;

	for (int i = thread(); i < n; i += gridDim.x * blockDim.x)
		sum += a[i];
	for (int d = 16; d; d /= 2)
		sum += __shfl_down_sync(~0u, sum, d);
	if (threadIdx.x % 32 == 0)
		atomicAdd(c, sum);
}

template <bool BY_ROWS> __global__ void
transpose_naive(const float *a, float *c)
{
	int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;

	if (BY_ROWS)
		c[x * W + y] = a[y * W + x];
	else
		c[y * W + x] = a[x * W + y];
}

template <int PADDING> __global__ void
transpose_tiled(const float *a, float *c)
{
	__shared__ float tile[32][32 + PADDING];
	int x = threadIdx.x;

	for (int y = threadIdx.y; y < 32; y += 8)
		tile[y][x] = a[(blockIdx.y * 32 + y) * W + blockIdx.x * 32 + x];
	__syncthreads();
	for (int y = threadIdx.y; y < 32; y += 8)
		c[(blockIdx.x * 32 + y) * W + blockIdx.y * 32 + x] = tile[x][y];
}

__global__ void
histogram_global(const unsigned char *data, int *bins)
{
	atomicAdd(&bins[data[thread()]], 1);
}

// A byte for each thread, a piece for each thread, and interleaved pieces.
template <int STEP> __global__ void
histogram_private(const unsigned char *data, int *bins, int n)
{
	__shared__ int own[256];
	int threads = gridDim.x * blockDim.x, each = n / threads;

	own[threadIdx.x] = 0;
	__syncthreads();
	for (int i = 0; i < each; i++)
		atomicAdd(&own[data[STEP == 1 ? thread() * each + i : i * threads + thread()]], 1);
	__syncthreads();
	if (own[threadIdx.x])
		atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

template <bool COALESCED> __global__ void
stencil_naive(const float *a, float *c)
{
	int u = blockIdx.x * 32 + threadIdx.x, v = blockIdx.y * 8 + threadIdx.y;
	int x = COALESCED ? u : v, y = COALESCED ? v : u, i = y * W + x;

	if (x > 0 && y > 0 && x < W - 1 && y < W - 1)
		c[i] = 0.2f * (a[i] + a[i - 1] + a[i + 1] + a[i - W] + a[i + W]);
}

__global__ void
stencil_tiled(const float *a, float *c)
{
	__shared__ float s[16][16];
	int u = threadIdx.x, v = threadIdx.y;
	int x = blockIdx.x * 14 + u, y = blockIdx.y * 14 + v;

	if (x < W && y < W)
		s[v][u] = a[y * W + x];
	__syncthreads();
	if (u > 0 && v > 0 && u < 15 && v < 15 && x < W - 1 && y < W - 1)
		c[y * W + x] = 0.2f * (s[v][u] + s[v][u - 1] + s[v][u + 1] + s[v - 1][u] + s[v + 1][u]);
}

__global__ void
stencil_registers(const float *a, float *c)
{
	int x = thread(), first = blockIdx.y * 16 + 1;

	if (x == 0 || x == W - 1)
		return;

	float above = a[(first - 1) * W + x], here = a[first * W + x];

	for (int y = first; y < min(first + 16, W - 1); y++) {
		float below = a[(y + 1) * W + x];

		c[y * W + x] = 0.2f * (above + here + below + a[y * W + x - 1] + a[y * W + x + 1]);
		above = here, here = below;
	}
}

int
main()
{
	prepare();
	RUN(sgemm_naive<false>, dim3(M / 32, M / 32), dim3(32, 32), a, b, c, M);
	RUN(sgemm_naive<true>, dim3(M / 32, M / 32), dim3(32, 32), a, b, c, M);
	RUN(sgemm_tiled<16>, dim3(M / 16, M / 16), dim3(16, 16), a, b, c, M);
	RUN(sgemm_tiled<32>, dim3(M / 32, M / 32), dim3(32, 32), a, b, c, M);
	RUN((sgemm_registers<64, 8, 1>), dim3(M / 64, M / 64), 512, a, b, c, M);
	RUN((sgemm_registers<64, 4, 4>), dim3(M / 64, M / 64), 256, a, b, c, M);
	RUN((sgemm_registers<128, 8, 8>), dim3(M / 128, M / 128), 256, a, b, c, M);
	RUN(reduce_atomic, N / 256, 256, a, c);
	RUN(reduce_tree<0>, N / 256, 256, a, c);
	RUN(reduce_tree<1>, N / 256, 256, a, c);
	RUN(reduce_tree<2>, N / 256, 256, a, c);
	RUN(reduce_tree<3>, N / 512, 256, a, c);
	RUN(reduce_shuffle, 1024, 256, a, c, N);
	RUN(transpose_naive<true>, dim3(W / 32, W / 8), dim3(32, 8), a, c);
	RUN(transpose_naive<false>, dim3(W / 32, W / 8), dim3(32, 8), a, c);
	RUN(transpose_tiled<0>, dim3(W / 32, W / 32), dim3(32, 8), a, c);
	RUN(transpose_tiled<1>, dim3(W / 32, W / 32), dim3(32, 8), a, c);
	RUN(histogram_global, N / 256, 256, (unsigned char *)keys, (int *)c);
	RUN(histogram_private<0>, N / 256, 256, (unsigned char *)keys, (int *)c, N);
	RUN(histogram_private<1>, 1024, 256, (unsigned char *)keys, (int *)c, N);
	RUN(histogram_private<2>, 1024, 256, (unsigned char *)keys, (int *)c, N);
	RUN(stencil_naive<false>, dim3(W / 32, W / 8), dim3(32, 8), a, c);
	RUN(stencil_naive<true>, dim3(W / 32, W / 8), dim3(32, 8), a, c);
	RUN(stencil_tiled, dim3(W / 14 + 1, W / 14 + 1), dim3(16, 16), a, c);
	RUN(stencil_registers, dim3(W / 256, W / 16), 256, a, c);
}
