// The argument names a case.  A line that check must report says so, as
// "// CASE: SEVERITY KIND"; a case with no such line must come out clean.
#include <cstdio>
#include <cstring>

#include <cuda_runtime.h>

__constant__ int table[4] = {1, 2, 3, 4};
__constant__ int next_table[4];
__device__ int counters[8];

__global__ void objects(int *out, int local, int constant, int variable, int shared)
{
	extern __shared__ int tile[];
	int own[6];

	for (int i = 0; i < 6; i++)
		own[i] = i;
	own[local] = 7; // local: error out-of-bounds
	tile[threadIdx.x + shared] = own[threadIdx.x % 6]; // dynamic: error out-of-bounds
	counters[variable] = 1; // variable: error out-of-bounds
	out[threadIdx.x] = table[constant]; // constant: error out-of-bounds
}

__global__ void poke(int *data, long index)
{
	data[index + threadIdx.x] = 1; // far: error out-of-bounds // before: error out-of-bounds // null: error invalid-pointer // async: error use-after-free
}

__global__ void follow(int **rows, int index)
{
	atomicAdd(&rows[threadIdx.x % 2][index], 1); // stored: error out-of-bounds // atomic: error uninitialized
}

// Each of these is right only if its flag is.
__global__ void share(int *out, bool clear, bool settle, bool warp_settle, bool agree)
{
	__shared__ int cells[64], bins[2], flag;
	int t = threadIdx.x;

	if (clear && t < 2)
		bins[t] = 0;
	flag = agree ? 1 : t; // writers: error race
	cells[t] = t;
	__syncthreads();
	atomicAdd(&bins[t % 2], flag); // bins: error uninitialized
	int sum = cells[t] + cells[(t + 32) % 64];
	if (settle)
		__syncthreads();
	cells[t] = sum; // overwrite: error race
	if (warp_settle)
		__syncwarp();
	out[t] = cells[t ^ 1]; // neighbour: error race
}

// More barriers than the checker's clock has ticks.
__global__ void rotate(int *out, int rounds, int careless)
{
	__shared__ char cells[64];
	int t = threadIdx.x;

	cells[t] = t;
	for (int i = 0; i < rounds; i++) {
		__syncthreads();
		char next = cells[(t + 32) % 64];
		if (i != careless)
			__syncthreads();
		cells[t] = next; // late: error race
	}
	out[t] = cells[t];
}

__global__ void last_warp(int *out)
{
	__shared__ int cells[64];
	volatile int *sums = cells;
	int t = threadIdx.x;

	cells[t] = t;
	__syncthreads();
	for (int step = 32; step && t < 32; step /= 2)
		sums[t] += sums[t + step]; // volatile: warning race
	if (t == 0)
		*out = sums[0];
}

__global__ void skip(int *out, int early, int leave)
{
	if (threadIdx.x >= leave)
		return;
	if (threadIdx.x < early)
		__syncthreads();
	out[threadIdx.x] = 1;
	__syncthreads(); // split: error divergent-barrier
}

// Its threads wait for each other, so it runs one lane at a time.
__global__ void in_turn(int *out, int offset)
{
	__shared__ int turn;

	if (threadIdx.x == 0)
		turn = 0;
	__syncthreads();
	while (atomicCAS(&turn, threadIdx.x, threadIdx.x + 1) != threadIdx.x)
		continue;
	out[threadIdx.x + offset] = 1; // lanes: error out-of-bounds
}

// Passing an unset value around does no harm; using it does.
__global__ void unset(int *out, const int *in, int setter, int cleared, int active)
{
	int first, counts[4];

	if (threadIdx.x == setter)
		first = in[-1];
	if (threadIdx.x == 0)
		out[0] = first; // scalar: error uninitialized
	for (int i = 0; i < cleared; i++)
		counts[i] = 0;
	counts[threadIdx.x % 4]++; // array: error uninitialized
	first = __shfl_sync(0xffffffff, first, setter);
	if (threadIdx.x < active)
		first += __shfl_xor_sync(0xffffffff, first, 16); // absent: error warp-mask
	out[32 + threadIdx.x] = in[0]; // managed: error uninitialized
	out[threadIdx.x] = first;
}

__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__global__ void recurse(int *out) { out[threadIdx.x] = fibonacci(threadIdx.x % 8); }

int main(int argc, char **argv)
{
	int host[64], *data, *other, **rows;
	auto is = [&](const char *name) { return !strcmp(argv[argc - 1], name); };

	cudaMalloc(&data, sizeof host);
	cudaMalloc(&other, sizeof host);
	cudaMalloc(&rows, 2 * sizeof *rows);
	cudaMemset(other, 0, sizeof host);

	int *pointers[] = {other, is("atomic") ? data : other};
	cudaMemcpy(rows, pointers, sizeof pointers, cudaMemcpyHostToDevice);
	follow<<<1, 32>>>(rows, is("stored") ? 64 : 63);
	if (is("copy-back"))
		cudaMemcpy(host, data, sizeof host, cudaMemcpyDeviceToHost); // copy-back: warning uninitialized
	objects<<<1, 64, sizeof host>>>(data, is("local") ? 6 : 5, is("constant") ? 4 : 3, is("variable") ? -1 : 0, is("dynamic"));
	poke<<<1, 32>>>(is("null") ? NULL : data, is("far") ? other - data : is("before") ? -1 : 0);
	poke<<<1, 32>>>(data - 1000, 1000);
	share<<<3, 64>>>(data, !is("bins"), !is("overwrite"), !is("neighbour"), !is("writers"));
	rotate<<<2, 64>>>(data, 400, is("late") ? 399 : -1);
	skip<<<1, 64>>>(data, is("split") ? 8 : 64, 40);
	in_turn<<<1, 64>>>(data, is("lanes"));

	int *managed;
	cudaMallocManaged(&managed, sizeof host);
	managed[3] = 1;
	if (!is("managed"))
		managed[4] = 1;
	unset<<<1, 32>>>(data, managed + 4, is("scalar"), is("array") ? 3 : 4, is("absent") ? 20 : 32);
	cudaFree(managed);
	if (is("status"))
		recurse<<<1, 64>>>(data);
	if (is("volatile"))
		last_warp<<<1, 64>>>(data);
	if (is("async")) {
		int *brief;

		cudaMallocAsync(&brief, sizeof host, 0);
		cudaFreeAsync(brief, 0);
		poke<<<1, 32>>>(brief, 0);
	}
	if (is("host"))
		printf("%d\n", data[1]); // host: error invalid-pointer
	if (is("copy"))
		cudaMemcpy(data + 1, host, sizeof host, cudaMemcpyHostToDevice); // copy: error out-of-bounds
	if (is("shape"))
		poke<<<1, 2048>>>(data, 0); // shape: warning api-error
	if (is("shape"))
		cudaGetLastError();
	if (is("unread"))
		poke<<<0, 32>>>(data, 0); // unread: error api-error
	if (is("direction"))
		cudaMemcpy(data, host, sizeof host, cudaMemcpyDeviceToHost); // direction: error invalid-pointer

	// No bad write may have reached it.
	cudaMemcpy(host, other, sizeof host, cudaMemcpyDeviceToHost);
	printf("%d\n", host[0]);
	cudaFree(data);
	cudaFree(other);
	cudaFree(rows);
	if (is("twice"))
		cudaFree(data); // twice: error use-after-free
	return is("status") ? 42 : 0;
}
