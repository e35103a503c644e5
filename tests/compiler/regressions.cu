// variants: default thread
// Kernels that were once translated wrongly, each against the same function
// on the host.
#include <stdio.h>

typedef long long i64;

constexpr int THREADS = 64, WORDS = 4096;

struct Triple {
	unsigned a, b, c;
};

#define TEST(name) \
	struct name { \
		static __host__ __device__ unsigned run(const unsigned *in, unsigned t); \
	}; \
	static const bool name##_passed = check<name>(#name); \
	__host__ __device__ unsigned name::run(const unsigned *in, unsigned t)

static int failures;

template <class Test>
__global__ void
each_thread(const unsigned *in, unsigned *out)
{
	out[threadIdx.x] = Test::run(in, threadIdx.x);
}

template <class Test>
static bool
check(const char *name)
{
	unsigned *in, *out;
	int wrong = 0;

	if (cudaMallocManaged(&in, WORDS * sizeof *in) ||
	    cudaMallocManaged(&out, THREADS * sizeof *out))
		exit(99);
	for (unsigned i = 0; i < WORDS; i++)
		in[i] = i * 2654435761u >> 7;
	each_thread<Test><<<1, THREADS>>>(in, out);
	wrong += cudaDeviceSynchronize() != cudaSuccess;
	for (unsigned t = 0; t < THREADS; t++)
		wrong += out[t] != Test::run(in, t);
	printf("%s: %d wrong\n", name, wrong);
	failures += wrong != 0;
	return !wrong;
}

// The pointer ends below the start of a private array.
TEST(walk_backwards)
{
	unsigned array[8], sum = 0, trips = 0;

	for (unsigned i = 0; i < 8; i++)
		array[i] = in[t + i];
	for (unsigned *p = array + in[t] % 8; p >= array && trips < 9;
	    p -= 1 + (sum & 1), trips++)
		sum = sum * 3 + *p;
	return sum + trips;
}

// What is loaded from a private array is no pointer, and compares unsigned.
TEST(compare_private_words)
{
	unsigned array[4] = {t, 2, 0x90000000u, in[t]};

	return array[in[t] % 4] < in[t + 1] * 128;
}

// In the thread form, PoCL had every thread follow the first.
TEST(barrier_in_branch)
{
	unsigned result = t;

	if (in[1]) {
#ifdef __CUDA_ARCH__
		__syncthreads();
#endif
		if (in[t] & 1)
			for (unsigned i = 0; i < in[2] % 8; i++)
				result = result * 3 + in[t + i];
	}
	return result;
}

// In the thread form, PoCL 3.1 aborted on a kernel of this shape.
TEST(barrier_in_some_trips)
{
	unsigned result = t;

	for (unsigned j = in[1] % 4 + 1; j > 0; j--) {
		for (unsigned i = 0; i < in[2] % 64; i++)
			result = result * 3 + in[t + i];
		if (in[3] > in[4] / 128) {
#ifdef __CUDA_ARCH__
			result ^= __syncthreads_count(t < 5);
#else
			result ^= 5;
#endif
		}
	}
	return result;
}

// A uniform loop in one that is not: see HD_LOOP_TEST in cl/thread.cl.
TEST(uniform_inner_loop)
{
	unsigned result = t, count = in[1] % 64;
	bool repeats = in[t] & 1;

#ifdef __CUDA_ARCH__
	__syncthreads();
#endif
	for (unsigned j = 0; j < count; j += 32) {
		int fuel = 5 - ((t + j) % 4 != 0);

		do
			for (size_t i = 0; i < count; i++)
				result = result * 3 + in[t * 9 + i];
		while (repeats && fuel-- > 0);
	}
	return result;
}

// Odd and even lanes meet on different trips, between a test and its use.
TEST(test_before_meeting)
{
	unsigned result = 0;

	for (unsigned trip = 0, start = 1; trip < 2 + in[0]; trip++, start *= 7) {
		if (trip != t % 2)
			continue;

		bool small = in[start + t] < 1 << 24;
#ifdef __CUDA_ARCH__
		unsigned other = __shfl_xor_sync(~0u, t, 1);
#else
		unsigned other = t ^ 1;
#endif

		result = small ? other : 99;
	}
	return result;
}

// The index times the element's size does not fit 32 bits by itself.
TEST(large_biased_index)
{
	unsigned index = in[t] % 100 + 0x60000000u + in[0];

	return ((const Triple *)in)[(i64)index - 0x60000000].b;
}

// The load after the loop was moved onto its exits, where every lane then got
// the pointer and the count of the last to leave.
TEST(load_after_search)
{
	const unsigned *before = in + 100, count = 40 + in[0];
	unsigned i;

	for (i = 0; i < count; i++) {
		if (in[i] == in[t])
			break;
		before = in + i;
	}
	return *before + i;
}

int
main()
{
	return failures != 0;
}
