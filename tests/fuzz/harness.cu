// Run the generated kernels of "kernels.inc" on the device and as host code,
// and compare all the memory that they can write.
//
// Usage: PROGRAM [SHAPES [FIRST_SEED]]
//
// Each kernel from FIRST_SEED on runs with SHAPES block shapes, by default one.
// With 0, only the reference runs.
#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef signed char i8;
typedef unsigned char u8;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned u32;
typedef long long i64;
typedef unsigned long long u64;
typedef unsigned __int128 u128;

#define MAX_THREADS 256
#define MAX_BLOCKS 70
#define MAX_TOTAL 16384 // threads in a grid
#define DYNAMIC_BYTES (MAX_THREADS * 4 * 8)
#define REACH 4096 // elements of input, on either side of the pointer

struct Record {
	u16 half;
	u8 bytes[2];
	u32 words[2];
};

struct alignas(16) Quad {
	u32 a, b, c, d;
};

struct __attribute__((packed)) Packed {
	u8 a;
	u32 b;
	u64 c;
	i16 d;
};

struct Arguments {
	i8 narrow;
	u16 count;
	u32 words[4];
	float real;
	u64 wide, zero;
	int few;
};

// What the threads of a block wait on.  All start as zero.
struct Post {
	u32 lock, sum;
	u32 tickets, serving, served;
	u32 arrived, started;
};

struct Memory {
	u32 result[MAX_TOTAL];
	u32 a0[5 * MAX_TOTAL];
	u64 a1[4 * MAX_TOTAL];
	Record records[MAX_TOTAL];
	Quad quads[MAX_TOTAL];
	u32 sums[64];
	Post posts[MAX_BLOCKS];
};

#define PARAMETERS \
	const u8 *__restrict__ in, u32 *result, u32 *a0, void *any, \
	    Record *records, Quad *quads, u32 *sums, Post *posts, Arguments args
#define ARGUMENTS(in, m) \
	(in) + sizeof input / 2, (m)->result, (m)->a0, (m)->a1, (m)->records, \
	    (m)->quads, (m)->sums, (m)->posts, arguments

#define THREAD_3D \
	((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x)
#define INDICES_1D \
	const u32 t = threadIdx.x, n = blockDim.x, total = gridDim.x * n; \
	const u32 g = blockIdx.x * blockDim.x + threadIdx.x
#define INDICES_3D \
	const u32 t = THREAD_3D, n = blockDim.x * blockDim.y * blockDim.z; \
	const u32 total = gridDim.x * gridDim.y * n; \
	const u32 g = (blockIdx.y * gridDim.x + blockIdx.x) * n + t

struct Case {
	unsigned long seed;
	int dimensions;
	void (*device)(PARAMETERS);
	void (*host)(PARAMETERS);
};

static Case cases[1000];
static int case_count;

extern __shared__ u64 dynamic_shared[];

namespace device {
#define KERNEL(seed) __global__ void k##seed(PARAMETERS)
#define CASE(seed, dimensions)
#define FUNCTION static __device__
#define METHOD __device__
#define CONSTANT __constant__
#define SHARED __shared__
#define DYNAMIC(T, name) T *name = (T *)dynamic_shared
// Habits that C++ leaves undefined.  The reference has other words for them.
#define UNSET(T, name) T name
#define OUT_OF_RANGE(T, name, number) T name = number
#define VALUE_IF(valid, element) value_if(valid, element)
#define BIASED(pointer, first) ((pointer) - (first))
// The reference must be told of a wait, and runs its blocks one by one.
#define POLL() (void)0
#define HAS_STARTED(post) peek(&(post)->started)

template <class T>
FUNCTION T
value_if(bool valid, const T &element)
{
	return valid ? element : T();
}

#include "support.inc"
#include "kernels.inc"
#undef KERNEL
#undef CASE
#undef FUNCTION
#undef METHOD
#undef CONSTANT
#undef SHARED
#undef UNSET
#undef OUT_OF_RANGE
#undef VALUE_IF
#undef BIASED
#undef POLL
#undef HAS_STARTED
} // namespace device

#ifndef __CUDA_ARCH__
#include "reference.hpp"

namespace reference {
#define KERNEL(seed) static void k##seed(PARAMETERS)
#define CASE(seed, dimensions) \
	static Case &case##seed = \
	    cases[case_count++] = {seed, dimensions, device::k##seed, k##seed};
#define FUNCTION static
#define METHOD
#define CONSTANT static const
#define SHARED static
#define UNSET(T, name) T name = junk<T>()
#define OUT_OF_RANGE(T, name, number) T name = saturate<T>(number)
#define VALUE_IF(valid, element) ((valid) ? (element) : 0)
#define BIASED(pointer, first) move_back(pointer, first)
#define POLL() meet(Thread::READY, 0, 0)
#define HAS_STARTED(post) true
#include "support.inc"
#include "kernels.inc"
} // namespace reference

alignas(16) static u8 input[2 * (4 * MAX_TOTAL + 1) * sizeof(u64) + 16];
static const Arguments arguments = {-77, 100, {13, 0xfffffff5, 70000, 2}, 2.75f,
    0xfedcba9876543210, 0, 3};
static Memory initial, expected, actual;
static const Case *current;

static void
check(cudaError_t error)
{
	if (error == cudaSuccess)
		return;
	printf("FAIL %s\n", cudaGetErrorString(error));
	exit(2);
}

static void
fill(void *memory, size_t size)
{
	static u64 state = 1;

	for (size_t i = 0; i < size; i++) {
		state = state * 6364136223846793005ull + 1442695040888963407ull;
		((u8 *)memory)[i] = (u8)(state >> 56);
	}
}

static bool
matches(const char *who)
{
	const u32 *want = (const u32 *)&expected, *got = (const u32 *)&actual;
	size_t wrong = 0, first = 0;

	if (!memcmp(want, got, sizeof expected))
		return true;
	for (size_t i = sizeof expected / 4; i--;)
		if (want[i] != got[i]) {
			wrong++;
			first = i;
		}
	printf("FAIL %s: %zu words differ; word %zu is %#x, not %#x\n", who, wrong,
	    first, got[first], want[first]);
	return false;
}

// A race, or a use of an unset value, would show as a difference between the
// two orders.
static bool
run_reference(dim3 grid, dim3 block)
{
	for (int backwards = 0; backwards < 2; backwards++) {
		expected = actual;
		actual = initial;
		reference::run_grid(
		    [] { current->host(ARGUMENTS(input, &actual)); }, grid, block,
		    backwards);
	}
	return matches("the reference, backwards");
}

static bool
run_device(dim3 grid, dim3 block)
{
	static u8 *in;
	static Memory *memory;

	if (!in) {
		check(cudaMalloc(&in, sizeof input));
		check(cudaMalloc(&memory, sizeof *memory));
		check(cudaMemcpy(in, input, sizeof input, cudaMemcpyHostToDevice));
	}
	check(cudaMemcpy(memory, &initial, sizeof initial, cudaMemcpyHostToDevice));
	current->device<<<grid, block, DYNAMIC_BYTES>>>(ARGUMENTS(in, memory));
	check(cudaGetLastError());
	check(cudaMemcpy(&actual, memory, sizeof actual, cudaMemcpyDeviceToHost));
	return matches("the device");
}

static bool
run(unsigned round, bool on_device)
{
	static const dim3 lines[] = {64, 45, 96, 32, 100, 256, 7, 128, 33, 64, 1};
	static const dim3 boxes[] = {{8, 8}, {32, 3}, {12, 5}, {16, 16}, {4, 4, 4},
	    {3, 7, 2}, {64, 2}, {40, 3}, {16, 2, 3}, {1, 37}, {32, 2, 2}};
	unsigned which = (current->seed + 4 * round) % 11;
	dim3 block = (current->dimensions == 1 ? lines : boxes)[which];
	dim3 grid = current->dimensions == 1 ? dim3(3) : dim3(2, 2);

	// With enough blocks, a CPU's worker takes several at a time.
	if (current->seed % 4 == 3 &&
	    MAX_BLOCKS * block.x * block.y * block.z <= MAX_TOTAL)
		grid = current->dimensions == 1 ? dim3(MAX_BLOCKS)
						: dim3(10, MAX_BLOCKS / 10);
	printf("seed %lu block %ux%ux%u: ", current->seed, block.x, block.y,
	    block.z);
	fflush(stdout);
	if (!run_reference(grid, block) || (on_device && !run_device(grid, block)))
		return false;
	puts("ok");
	return true;
}

int
main(int argc, char **argv)
{
	int shapes = argc > 1 ? atoi(argv[1]) : 1;
	unsigned long first = argc > 2 ? strtoul(argv[2], NULL, 10) : 0;
	bool passed = true;

	fill(input, sizeof input);
	fill(&initial, sizeof initial);
	initial.sums[30] = 0;
	memset(initial.posts, 0, sizeof initial.posts);
	initial.sums[26] = initial.sums[27] = 5;
	for (current = cases; current < cases + case_count; current++)
		for (int i = 0; current->seed >= first && (i < shapes || !i); i++)
			passed &= run(i, shapes != 0);
	return !passed;
}
#endif
