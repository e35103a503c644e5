// Input for analyses.sh.  "// KERNEL.VARIANT has|lacks TEXT" is about the code
// that --keep leaves for it, and "is missing" says that there is none.

// saxpy.warp has hv_load_i32_by_1
// saxpy.warp has hv_ramp_lt
// saxpy.warp has hv_fma_f32
// saxpy.warp lacks gather
// saxpy.thread lacks HD_LOAD(
__global__ void
saxpy(int n, float a, const float *x, float *y)
{
	int i = blockIdx.x * blockDim.x + threadIdx.x;

	if (i < n)
		y[i] += a * x[i];
}

// rows.warp-rows has *(__global hd_float_4 *)
// rows.warp-rows has hv_load_i32_by_1
// rows.warp-rows lacks gather
__global__ void
rows(const float *a, const float *b, float *c, unsigned n)
{
	unsigned x = blockIdx.x * 16 + threadIdx.x, y = threadIdx.y;
	float sum = 0;

	for (unsigned k = 0; k < n; k++)
		sum += a[y * n + k] * b[k * n + x];
	c[y * n + x] = sum;
}

// walking.warp-rows has hv_load_i32_by_1
// walking.warp-rows lacks _each_
__global__ void
walking(const int *in, int *out, int step, int count)
{
	const int *at = in + blockIdx.x * blockDim.x + threadIdx.x;
	int sum = 0;

	for (int i = 0; i < count; i++, at += step)
		sum += *at;
	out[threadIdx.x] = sum;
}

// after_fence.thread has HD_FENCED
// after_fence.thread-folded has HD_EACH_THREAD
// after_fence.thread-folded lacks HD_ARRIVE
__global__ void
after_fence(int *out)
{
	__threadfence();
	out[1] = out[0];
}

// first_warp.warp lacks edge =
// first_warp.thread-machine is missing
__global__ void
first_warp(int *out)
{
	int warp = (int)(blockIdx.x * blockDim.x + threadIdx.x) / 32;

	__syncthreads();
	if (warp % 2 && threadIdx.x >= 64)
		out[warp] = __shfl_sync(~0u, threadIdx.x, 3);
}

// table.warp has hv_store_i32_own
// table.warp lacks scatter
__global__ void
table(int *out, int n)
{
	int squares[100];

	for (int i = 0; i < n; i++)
		squares[i] = i * threadIdx.x;
	out[threadIdx.x] = squares[n / 2];
}

// columns.warp has hv_gather_i32_strided
__global__ void
columns(const int *in, int *out, int width)
{
	out[threadIdx.x] = in[threadIdx.x * width];
}

// row_sums.warp has hv_gather_i32_spaced_walk
// row_sums.warp has hv_gather_i32_strided_walk
__global__ void
row_sums(const int *in, int *out, int width, size_t pitch)
{
	int row = blockIdx.x * blockDim.x + threadIdx.x, sum = 0;

	for (int i = 0; i < width; i++)
		sum += in[row * width + i] * in[row * pitch + i];
	out[row] = sum;
}

// butterfly.warp has hv_gather_i32_crossed
// butterfly.warp has hv_scatter_i32_crossed_own
// butterfly.warp has HV_END_PHASE
__global__ void
butterfly(int *words, int flip)
{
	__shared__ int tile[64];

	tile[threadIdx.x ^ flip] = words[threadIdx.x ^ flip];
	__syncthreads();
	words[threadIdx.x] = tile[63 - threadIdx.x];
}

// counting.warp has HD_DEFER(
__global__ void
counting(const unsigned char *in, int *bins, int n)
{
	for (int i = threadIdx.x; i < n; i += blockDim.x)
		atomicAdd(&bins[in[i]], 1);
}

// signalling.warp lacks HD_DEFER(
__global__ void
signalling(int *sum, int *done)
{
	atomicAdd(sum, 1);
	__threadfence();
	atomicAdd(done, 1);
}

// chasing.warp is missing
// chasing.warp-lanes has HD_EACH_THREAD
__global__ void
chasing(const int *next, int *out)
{
	int at = threadIdx.x;

	while (next[at] >= 0)
		at = next[at];
	out[threadIdx.x] = at;
}

__constant__ int weights[8];

// spaces.thread has HD_LOAD(
// spaces.thread has HD_LOAD_CONSTANT(
// spaces.thread-machine has HD_ARRIVE
__global__ void
spaces(int *out, int n)
{
	__shared__ int tile[64];

	if (threadIdx.x >= n)
		return;
	tile[threadIdx.x] = weights[n % 8];
	__syncthreads();
	out[threadIdx.x] = (n % 3 ? tile : out + 64)[63 - threadIdx.x];
}
