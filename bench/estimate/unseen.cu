// Kernels that the estimate was not fitted to.  Those whose names begin alike
// form a ladder.
#include "harness.cuh"

__constant__ float weights[49];

template <bool BY_WARP> __global__ void
gemv_rows(const float *a, const float *x, float *y, int n)
{
	int row = BY_WARP ? thread() / 32 : thread();
	float sum = 0;

	for (int k = BY_WARP ? threadIdx.x % 32 : 0; k < n; k += BY_WARP ? 32 : 1)
		sum += a[row * n + k] * x[k];
	for (int d = 16; BY_WARP && d; d /= 2)
		sum += __shfl_down_sync(~0u, sum, d);
	if (!BY_WARP || threadIdx.x % 32 == 0)
		y[row] = sum;
}

template <bool BY_WARP> __global__ void
softmax_rows(const float *a, float *c, int n)
{
	int row = BY_WARP ? thread() / 32 : thread();
	int first = BY_WARP ? threadIdx.x % 32 : 0, step = BY_WARP ? 32 : 1;
	float most = -1e30f, sum = 0;

	a += row * n, c += row * n;
	for (int k = first; k < n; k += step)
		most = fmaxf(most, a[k]);
	for (int d = 16; BY_WARP && d; d /= 2)
		most = fmaxf(most, __shfl_xor_sync(~0u, most, d));
	for (int k = first; k < n; k += step)
		sum += expf(a[k] - most);
	for (int d = 16; BY_WARP && d; d /= 2)
		sum += __shfl_xor_sync(~0u, sum, d);
	for (int k = first; k < n; k += step)
		c[k] = expf(a[k] - most) / sum;
}

template <bool CONSTANT> __global__ void
convolve_image(const float *a, const float *filter, float *c, int n)
{
	int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
	float sum = 0;

	for (int v = -3; v <= 3; v++)
		for (int u = -3; u <= 3; u++)
			if (x + u >= 0 && x + u < n && y + v >= 0 && y + v < n)
				sum += a[(y + v) * n + x + u] * (CONSTANT ? weights : filter)[v * 7 + u + 24];
	c[y * n + x] = sum;
}

template <bool FAST> __global__ void
nbody_forces(const float4 *bodies, float4 *forces, int n)
{
	float4 own = bodies[thread()], sum = {};

	for (int i = 0; i < n; i++) {
		float4 other = bodies[i];
		float x = other.x - own.x, y = other.y - own.y, z = other.z - own.z;
		float square = x * x + y * y + z * z + 0.01f;
		float inverse = FAST ? rsqrtf(square) : 1 / sqrtf(square);
		float pull = other.w * inverse * inverse * inverse;

		sum.x += x * pull, sum.y += y * pull, sum.z += z * pull;
	}
	forces[thread()] = sum;
}

template <class T> __global__ void
mandelbrot_set(int *c, int n)
{
	int u = blockIdx.x * 16 + threadIdx.x, v = blockIdx.y * 16 + threadIdx.y, i = 0;
	T re = T(3) * u / n - 2, im = T(3) * v / n - T(1.5), x = 0, y = 0;

	for (; i < 256 && x * x + y * y < 4; i++) {
		T next = x * x - y * y + re;

		y = 2 * x * y + im, x = next;
	}
	c[v * n + u] = i;
}

// Eight floats for each particle: as structs, or as arrays.
template <bool STRUCTS> __global__ void
particles_move(float *p, int n)
{
	for (int i = 0; i < 3; i++)
		p[STRUCTS ? thread() * 8 + i : i * n + thread()] +=
		    0.001f * p[STRUCTS ? thread() * 8 + 4 + i : (4 + i) * n + thread()];
}

__global__ void
scan_steps(const float *a, float *c)
{
	__shared__ float s[512];
	int t = threadIdx.x;

	s[t] = a[thread()];
	for (int d = 1; d < blockDim.x; d *= 2) {
		__syncthreads();
		float before = t >= d ? s[t - d] : 0;
		__syncthreads();
		s[t] += before;
	}
	c[thread()] = s[t];
}

__global__ void
scan_warps(const float *a, float *c)
{
	__shared__ float totals[16];
	int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
	float x = a[thread()];

	for (int d = 1; d < 32; d *= 2) {
		float before = __shfl_up_sync(~0u, x, d);

		x += lane >= d ? before : 0;
	}
	if (lane == 31)
		totals[warp] = x;
	__syncthreads();
	for (int i = 0; i < warp; i++)
		x += totals[i];
	c[thread()] = x;
}

__global__ void
gelu(const float *a, float *c)
{
	float x = a[thread()];

	c[thread()] = 0.5f * x * (1 + tanhf(0.7978846f * (x + 0.044715f * x * x * x)));
}

__global__ void
adam(float *p, const float *g, float *m, float *v)
{
	int i = thread();

	m[i] = 0.9f * m[i] + 0.1f * g[i];
	v[i] = 0.999f * v[i] + 0.001f * g[i] * g[i];
	p[i] -= 1e-6f * m[i] / (sqrtf(v[i]) + 1e-8f);
}

__global__ void
spmv(const float *values, const unsigned *columns, const float *x, float *y, int each)
{
	float sum = 0;

	for (int k = thread() * each; k < (thread() + 1) * each; k++)
		sum += values[k] * x[columns[k] >> 12];
	y[thread()] = sum;
}

__global__ void
kmeans(const float *points, const float *centres, int *nearest, int n, int k, int dimensions)
{
	float least = 1e30f;
	int best = 0;

	for (int i = 0; i < k; i++) {
		float sum = 0;

		for (int d = 0; d < dimensions; d++) {
			float gap = points[d * n + thread()] - centres[i * dimensions + d];

			sum += gap * gap;
		}
		if (sum < least)
			least = sum, best = i;
	}
	nearest[thread()] = best;
}

__global__ void
darts(int *hits, int count)
{
	unsigned state = thread() * 2654435761u + 1;
	int inside = 0;

	for (int i = 0; i < count; i++) {
		state ^= state << 13, state ^= state >> 17, state ^= state << 5;
		float x = (state & 0xffff) / 65536.0f, y = (state >> 16) / 65536.0f;

		inside += x * x + y * y < 1;
	}
	atomicAdd(hits, inside);
}

__global__ void
grey(const unsigned char *rgb, unsigned char *out)
{
	const unsigned char *p = rgb + 3 * thread();

	out[thread()] = 0.21f * p[0] + 0.72f * p[1] + 0.07f * p[2];
}

__global__ void
heat(const double *a, double *c, int n)
{
	int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 4 + threadIdx.y;
	int z = blockIdx.z * 2 + threadIdx.z, i = (z * n + y) * n + x;

	if (min(x, min(y, z)) > 0 && max(x, max(y, z)) < n - 1)
		c[i] = (a[i - 1] + a[i + 1] + a[i - n] + a[i + n] + a[i - n * n] + a[i + n * n]) / 6;
}

__global__ void
search(const float *table, const float *wanted, int *found, int n)
{
	int low = 0, high = n;

	while (low < high) {
		int middle = (low + high) / 2;

		if (table[middle] < wanted[thread()])
			low = middle + 1;
		else
			high = middle;
	}
	found[thread()] = low;
}

int
main()
{
	prepare();
	RUN(gemv_rows<false>, 4096 / 128, 128, a, b, c, 4096);
	RUN(gemv_rows<true>, 4096 / 4, 128, a, b, c, 4096);
	RUN(softmax_rows<false>, 16384 / 128, 128, a, c, 1024);
	RUN(softmax_rows<true>, 16384 / 4, 128, a, c, 1024);
	RUN(convolve_image<false>, dim3(256, 256), dim3(16, 16), a, b, c, 4096);
	RUN(convolve_image<true>, dim3(256, 256), dim3(16, 16), a, b, c, 4096);
	RUN(nbody_forces<false>, 1024, 128, (float4 *)a, (float4 *)c, 4096);
	RUN(nbody_forces<true>, 1024, 128, (float4 *)a, (float4 *)c, 4096);
	RUN(mandelbrot_set<float>, dim3(256, 256), dim3(16, 16), (int *)c, 4096);
	RUN(mandelbrot_set<double>, dim3(256, 256), dim3(16, 16), (int *)c, 4096);
	RUN(particles_move<true>, N / 8 / 256, 256, c, N / 8);
	RUN(particles_move<false>, N / 8 / 256, 256, c, N / 8);
	RUN(scan_steps, N / 512, 512, a, c);
	RUN(scan_warps, N / 512, 512, a, c);
	RUN(gelu, N / 256, 256, a, c);
	RUN(spmv, 4096, 256, a, keys, b, c, 16);
	RUN(kmeans, 4096, 256, a, b, (int *)c, 1 << 20, 32, 16);
	RUN(darts, 4096, 256, (int *)c, 1024);
	RUN(grey, N / 256, 256, (unsigned char *)keys, (unsigned char *)c);
	RUN(heat, dim3(8, 64, 128), dim3(32, 4, 2), (double *)a, (double *)c, 256);
	RUN(search, N / 1024, 256, a, b, (int *)c, 1 << 20);
	RUN(adam, N / 512, 256, c, a, c + N / 2, b);
}
