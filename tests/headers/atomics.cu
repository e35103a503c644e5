// variants: warp thread
// The atomics that OpenCL lacks, under contention.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "harness.h"

const int threads = 256;

struct Counters {
	unsigned up, down;
	unsigned short shorts[2];
	half halves[2];
	half2 pair;
	__nv_bfloat162 brains;
	unsigned shared_up;
	half2 shared_pair;
	float2 floats;
	double own;
};

// A program's own version of a function that old GPUs lacked is accepted.
__device__ double
atomicAdd(double *address, double value)
{
	unsigned long long *word = (unsigned long long *)address, seen = 0, old;

	do {
		old = seen;
		seen = atomicCAS(word, old,
		    __double_as_longlong(__longlong_as_double(old) + 2 * value));
	} while (seen != old);
	return __longlong_as_double(old);
}

__global__ void
count(Counters *c)
{
	int side = threadIdx.x % 4 == 0;
	unsigned short seen = 0, old;

	atomicInc_block(&c->up, 99);
	atomicDec_system(&c->down, 99);
	do {
		old = seen;
		seen = atomicCAS(&c->shorts[side], old, old + 1);
	} while (seen != old);
	atomicAdd(&c->halves[side], 0.5f);
	atomicAdd(&c->pair, half2(1, -2));
	atomicAdd(&c->floats, make_float2(1, 3));
	atomicAdd(&c->own, 1.0);
	atomicAdd(&c->brains, __floats2bfloat162_rn(1, -0.5f));

	__shared__ unsigned up;
	__shared__ half2 pair;

	up = 0;
	pair = half2(0, 0);
	__syncthreads();
	atomicInc(&up, 9);
	atomicAdd(&pair, half2(2, 3));
	__syncthreads();
	c->shared_up = up;
	c->shared_pair = pair;
}

int
main()
{
	Buffer<Counters> all(1);
	const Counters &c = all[0];

	count<<<4, threads / 4>>>(all.send());
	all.receive();
	EXPECT(c.up == 56 && c.down == 44, "wrapped to %u %u", c.up, c.down);
	EXPECT(c.shorts[0] == 192 && c.shorts[1] == 64, "16-bit swaps");
	EXPECT((float)c.halves[0] == 96 && (float)c.halves[1] == 32, "halves");
	EXPECT(__hbeq2(c.pair, half2(256, -512)), "a pair of halves");
	EXPECT(__hbeq2(c.brains, __floats2bfloat162_rn(256, -128)), "bfloat16s");
	EXPECT(c.shared_up == 4 && __hbeq2(c.shared_pair, half2(128, 192)),
	    "in shared memory");
	EXPECT(c.floats.x == 256 && c.floats.y == 768, "a pair of floats");
	EXPECT(c.own == 512, "the program's own atomicAdd gives %g", c.own);
	return failures != 0;
}
