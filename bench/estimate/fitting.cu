// The kernels that the estimate's constants were fitted to.  Each leans on one
// part of the GPU.
#include "harness.cuh"

template <int> __global__ void empty() {}
template <int> __global__ void copy(const float *a, float *c) { c[thread()] = a[thread()]; }
__global__ void copy4(const float4 *a, float4 *c) { c[thread()] = a[thread()]; }
__global__ void fill(float *c) { c[thread()] = 1; }
template <int S> __global__ void read_strided(const float *a, float *c) { c[thread()] = a[thread() * S]; }
template <int S> __global__ void write_strided(const float *a, float *c) { c[thread() * S] = a[thread()]; }

template <int BITS> __global__ void
gather(const float *a, const unsigned *keys, float *c)
{
	c[thread()] = a[keys[thread()] >> (32 - BITS)];
}

template <int BITS> __global__ void
scatter(const unsigned *keys, float *c)
{
	c[keys[thread()] >> (32 - BITS)] = 1;
}

// Each lane is S floats from the next, within a window of 2^BITS floats.
template <int S, int BITS> __global__ void
reread(const float *a, float *c, int count)
{
	float sum = 0;

	for (int i = 0; i < count; i++)
		sum += a[(threadIdx.x % 32 * S + (blockIdx.x * 977 + i) * 256 + threadIdx.x / 32 * 32) & ((1 << BITS) - 1)];
	c[thread()] = sum;
}

template <int> __global__ void
walk(const float *a, float *c, int n)
{
	float sum = 0;

	for (int i = thread(); i < n; i += gridDim.x * blockDim.x)
		sum += a[i];
	c[thread()] = sum;
}

template <class T, int BLOCKS> __global__ void
multiply(const float *a, float *c, int count)
{
	T x = a[thread()], y = x + 1, z = x + 2, w = x + 3;

	for (int i = 0; i < count; i++)
		x = x * y + z, y = y * z + w, z = z * w + x, w = w * x + y;
	c[thread()] = x + y + z + w;
}

template <int KIND> __global__ void
compute(const float *a, float *c, int count, int odd)
{
	float x = a[thread()];
	unsigned k = thread();

	for (int i = 0; i < count; i++) {
		if (KIND == 0) x = __expf(-x);
		if (KIND == 1) x = expf(-x);
		if (KIND == 2) x = sinf(x + 1);
		if (KIND == 3) x = sqrtf(x + 1);
		if (KIND == 4) x = (x + 2) / (x + 1);
		if (KIND == 5) k = (k ^ k >> 7) * 2654435761u + i;
		if (KIND == 6) k += 1000000 / (k % odd + 1);
		if (KIND == 7) x += __shfl_xor_sync(~0u, x, 1);
	}
	c[thread()] = x + k;
}

template <int S, bool BARRIERS> __global__ void
use_shared(float *c, int count)
{
	__shared__ float tile[2048];
	float sum = 0;

	for (int i = threadIdx.x; i < 2048; i += blockDim.x)
		tile[i] = i;
	__syncthreads();
	for (int i = 0; i < count; i++) {
		sum += tile[(threadIdx.x * S + i * 33) % 2048];
		if (BARRIERS)
			__syncthreads();
	}
	c[thread()] = sum;
}

template <class T, int BITS> __global__ void
add_global(const unsigned *keys, T *c)
{
	atomicAdd(&c[BITS ? keys[thread()] & ((1 << BITS) - 1) : 0], (T)(keys[thread()] >> 31));
}

template <class T, int BITS> __global__ void
add_shared(const unsigned *keys, float *c, int count)
{
	__shared__ T bins[1024];
	unsigned key = keys[thread()];

	for (int i = threadIdx.x; i < 1024; i += blockDim.x)
		bins[i] = 0;
	__syncthreads();
	for (int i = 0; i < count; i++)
		atomicAdd(&bins[(key + i) & ((1 << BITS) - 1)], (T)(key >> 31));
	__syncthreads();
	c[thread()] = bins[threadIdx.x];
}

int
main()
{
	prepare();
	RUN(empty<0>, 1, 32);
	RUN(empty<1>, 1 << 17, 32);
	RUN(empty<2>, 1 << 15, 1024);
	RUN(copy<0>, N / 256, 256, a, c);
	RUN(copy<1>, N / 32, 32, a, c);
	RUN(copy<2>, N / 1024, 1024, a, c);
	RUN(copy<3>, 1 << 13, 256, a, c);
	RUN(copy4, N / 1024, 256, (float4 *)a, (float4 *)c);
	RUN(fill, N / 256, 256, c);
	RUN(read_strided<2>, N / 512, 256, a, c);
	RUN(read_strided<32>, N / 8192, 256, a, c);
	RUN(write_strided<2>, N / 512, 256, a, c);
	RUN(write_strided<32>, N / 8192, 256, a, c);
	RUN(gather<10>, N / 1024, 256, a, keys, c);
	RUN(gather<20>, N / 1024, 256, a, keys, c);
	RUN(gather<25>, N / 1024, 256, a, keys, c);
	RUN(scatter<20>, N / 1024, 256, keys, c);
	RUN(scatter<25>, N / 1024, 256, keys, c);
	RUN((reread<1, 12>), 4096, 256, a, c, 512);
	RUN((reread<32, 12>), 4096, 256, a, c, 512);
	RUN((reread<33, 12>), 4096, 256, a, c, 512);
	RUN((reread<1, 21>), 4096, 256, a, c, 512);
	RUN(walk<0>, 1, 256, a, c, 1 << 20);
	RUN(walk<1>, 128, 256, a, c, N);
	RUN(walk<2>, 2048, 256, a, c, N);
	RUN((multiply<float, 1>), 1, 32, a, c, 20000);
	RUN((multiply<float, 4096>), 4096, 256, a, c, 512);
	RUN((multiply<double, 4096>), 4096, 256, a, c, 512);
	RUN(compute<0>, 4096, 256, a, c, 256, 1001);
	RUN(compute<1>, 4096, 256, a, c, 256, 1001);
	RUN(compute<2>, 4096, 256, a, c, 256, 1001);
	RUN(compute<3>, 4096, 256, a, c, 256, 1001);
	RUN(compute<4>, 4096, 256, a, c, 256, 1001);
	RUN(compute<5>, 4096, 256, a, c, 256, 1001);
	RUN(compute<6>, 4096, 256, a, c, 256, 1001);
	RUN(compute<7>, 4096, 256, a, c, 256, 1001);
	RUN((use_shared<1, false>), 4096, 256, c, 512);
	RUN((use_shared<8, false>), 4096, 256, c, 512);
	RUN((use_shared<1, true>), 4096, 256, c, 512);
	RUN((use_shared<2, true>), 128, 1024, c, 512);
	RUN((add_global<int, 0>), 1 << 14, 256, keys, (int *)c);
	RUN((add_global<int, 4>), 1 << 14, 256, keys, (int *)c);
	RUN((add_global<int, 10>), 1 << 14, 256, keys, (int *)c);
	RUN((add_global<int, 20>), 1 << 14, 256, keys, (int *)c);
	RUN((add_global<float, 0>), 1 << 14, 256, keys, c);
	RUN((add_global<float, 6>), 1 << 14, 256, keys, c);
	RUN((add_shared<int, 1>), 2048, 256, keys, c, 64);
	RUN((add_shared<int, 10>), 2048, 256, keys, c, 64);
	RUN((add_shared<float, 3>), 2048, 256, keys, c, 64);
	RUN((add_shared<float, 10>), 2048, 256, keys, c, 64);
}
