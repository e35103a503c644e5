// variants: default thread
// What LLVM's releases spell differently: see src/compiler/llvm/releases.c.
#include <stdio.h>

static int failures;

#define EXPECT(actual, expected) \
	do { \
		long got = (actual); \
		if (got != (expected)) { \
			printf("line %d: %ld\n", __LINE__, got); \
			failures++; \
		} \
	} while (0)

template <int Most>
__global__ void __launch_bounds__(Most, 2) bounded(int *out)
{
	*out = blockDim.x;
}

__global__ void
unbounded(int *out)
{
	*out = blockDim.x;
}

__global__ void
barriers(int *out)
{
	__shared__ int ring[64];
	int t = threadIdx.x, next = (t + 33) % 64, value = t;

	ring[t] = value;
	__syncthreads();
	value = ring[next];
	__nvvm_bar_sync(0);
	ring[t] = value;
	__nvvm_barrier_sync(0);
	out[t] = ring[next] + 100 * __nvvm_bar0_popc(t & 6);
	out[t] += 10000 * (__nvvm_bar0_and(t + 1) + 2 * __nvvm_bar0_and(t));
	out[t] += 100000 * (__nvvm_bar0_or(t & 32) + 2 * __nvvm_bar0_or(t & 64));
}

__global__ void
others(int *out)
{
	out[0] = (int)(__nvvm_ex2_approx_f(__nvvm_ldg_i(out + 1)) + 0.5f);
	__nvvm_atom_inc_gen_ui((unsigned *)out + 2, 7);
	__nvvm_atom_dec_gen_ui((unsigned *)out + 3, 7);
	out[4] = (char)200;
}

static int
most_threads(void (*kernel)(int *))
{
	cudaFuncAttributes attributes;

	return cudaFuncGetAttributes(&attributes, kernel)
	    ? -1
	    : attributes.maxThreadsPerBlock;
}

int
main()
{
	int *out;

	if (cudaMallocManaged(&out, 64 * sizeof *out))
		return 99;
	EXPECT(most_threads(bounded<64>), 64);
	EXPECT(most_threads(bounded<96>), 96);
	EXPECT(most_threads(unbounded), 1024);
	bounded<64><<<1, 64>>>(out);
	EXPECT(cudaGetLastError(), cudaSuccess);
	bounded<64><<<1, 65>>>(out);
	EXPECT(cudaGetLastError() != cudaSuccess, true);
	EXPECT(cudaDeviceSynchronize(), cudaSuccess);
	EXPECT(*out, 64);

	barriers<<<1, 64>>>(out);
	EXPECT(cudaDeviceSynchronize(), cudaSuccess);
	for (int t = 0; t < 64; t++)
		EXPECT(out[t], 114800 + (t + 2) % 64);

	out[1] = 5, out[2] = 7, out[3] = 0;
	others<<<1, 1>>>(out);
	EXPECT(cudaDeviceSynchronize(), cudaSuccess);
	EXPECT(out[0], 32);
	EXPECT(out[2], 0);
	EXPECT(out[3], 7);
	EXPECT(out[4], (char)200);
	return failures != 0;
}
