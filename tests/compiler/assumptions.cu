// variants: default thread buffers
// Habits that C++ leaves undefined, that work under nvcc, and that clang would
// punish.  Each kernel gives every thread one number, which the host knows.
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>

constexpr int THREADS = 64, WORDS = 1024, VALID = 40;

static int *in, *out, failures; // in[i] is i

// zero is 0, which the compiler does not know.
#define TEST(name) \
	__global__ void name(const int *in, int *out, int zero)
#define CHECK(name, expected) \
	check(#name, name, [](int t) -> int { return expected; })

static void
check(const char *name, void (*kernel)(const int *, int *, int),
    int (*expected)(int))
{
	int wrong = 0;

	for (int t = 0; t <= THREADS; t++)
		out[t] = t < THREADS ? -1 : 0;
	kernel<<<1, THREADS>>>(in, out, 0);
	wrong += cudaDeviceSynchronize() != cudaSuccess;
	for (int t = 0; t < THREADS; t++)
		wrong += out[t] != expected(t);
	printf("%s: %d wrong\n", name, wrong);
	failures += wrong != 0;
}

struct Pair {
	int a, b;
	__device__ int a_if(bool valid) const { return valid ? a : 0; }
};

__device__ int twice(int x) { return 2 * x; }

__device__ void
fetch_if(bool valid, const int *from, Pair &to)
{
	if (valid)
		to = {from[0], from[1]};
}

TEST(unset_in_other_lanes)
{
	int t = threadIdx.x, base;
	Pair pair;

	if (t % 32 == 0)
		base = atomicAdd(&out[THREADS], 1);
	base = __shfl_sync(~0u, base, 0);
	fetch_if(t < VALID, in + t, pair);
	int sum = twice(pair.a) + pair.b;
	__syncthreads();
	if (t < VALID)
		out[t] = base < 2 && out[THREADS] == 2 ? sum : -2;
}

// On the first trip, the unset value decides a branch that does not matter.
TEST(unset_on_first_trip)
{
	int t = threadIdx.x, last, seen[4], rises = 0;

	for (int i = 0; i < 4; i++) {
		if (in[t + i] > last)
			rises += i > 0 ? in[1] : 0;
		if (in[t + i] > seen[(i + 3) % 4])
			rises += i > 0 ? in[10] : 0;
		seen[i] = last = in[t + i];
	}
	out[t] = rises;
}

struct Owner {
	int value;
	__device__ ~Owner() {}
};

#ifdef __clang__
#pragma clang diagnostic ignored "-Wreturn-type"
#pragma clang diagnostic ignored "-Wtautological-undefined-compare"
#endif

__device__ Owner
store_and_forget_to_return(int *to, int value)
{
	*to = value;
}

TEST(missing_return)
{
	store_and_forget_to_return(&out[threadIdx.x], 5);
}

TEST(constants_out_of_range)
{
	const int all[] = {(int)INFINITY == INT_MAX, (int)-FLT_MAX == INT_MIN,
	    (unsigned)-1.0f == 0, (long long)1e30 == LLONG_MAX};
	int least = INFINITY, t = threadIdx.x;
	float wide = 300 + zero;

	least = min(least, in[t]);
	out[t] = all[t % 4] && (unsigned char)wide == 44 ? least : -2;
}

__device__ int value_if(bool valid, const int &x) { return valid ? x : 0; }
__device__ const int &element(const int *p, long long i) { return p[i]; }
__device__ bool is_null(const int &x) { return &x == nullptr; }

TEST(references_to_nothing)
{
	int t = threadIdx.x;
	bool valid = in[t] % 2;
	long long i = in[t] + ((long long)(~in[t] & 1) << 40);
	const int &x = element(in, i);
	const int *null = (const int *)(intptr_t)zero;

	out[t] = value_if(valid, in[i]) + (valid ? x : 0) +
	    ((const Pair *)in)[i].a_if(valid) + is_null(*null);
}

TEST(bool_of_any_byte)
{
	out[threadIdx.x] = ((const bool *)in)[4 * threadIdx.x] ? 7 : 9;
}

TEST(pointer_outlives_scope)
{
	int t = threadIdx.x, *p;

	{
		int row[4] = {in[t], in[t + 1], in[t + 2], in[t + 3]};
		p = row;
	}
	out[t] = p[(t + zero) % 4];
}

struct Triple {
	int a, b, c;
};

TEST(biased_pointers)
{
	__shared__ Triple tile[THREADS];
	int t = threadIdx.x, first = 800000000 + zero, own[4];
	Triple *shared = tile - first;
	int *from_one = own - 1;

	shared[first + in[t]] = {0, t, 0};
	for (int i = 1; i <= 4; i++)
		from_one[i] = i;
	__syncthreads();
	out[t] = (((const Triple *)in) - first)[first + in[t ^ 3]].c +
	    shared[first + in[t ^ 1]].b + from_one[1 + in[t] % 4];
}

template <class T>
__device__ int
misalignment(T *pointer, unsigned alignment)
{
	volatile uintptr_t address = (uintptr_t)pointer;

	return address % alignment;
}

__device__ int
descend(int depth)
{
	alignas(64) char own[3];

	return misalignment(own, 64) + (depth ? 3 * descend(depth - 1) : 0) +
	    misalignment(own, 32);
}

TEST(aligned_locals)
{
	char before[5];
	alignas(32) int small[3];
	alignas(128) int large[33];
	int t = threadIdx.x;

	small[t % 3] = large[t % 33] = t;
	out[t] = misalignment(before, 1) + misalignment(small, 32) +
	    misalignment(large, 128) + descend(t % 3) + small[in[t] % 3] +
	    large[in[t] % 33];
}

// clang takes the addresses of shared arrays for constants.
TEST(table_of_shared_arrays)
{
	__shared__ int ping[THREADS], pong[THREADS + 1];
	int *buffers[] = {ping, pong + 1}, t = threadIdx.x;
	struct {
		int step, *to;
	} const plan = {2, pong + 1};

	buffers[zero][t] = t;
	plan.to[t] = plan.step * t;
	__syncthreads();
	out[t] = buffers[t % 2][t ^ 1];
}

// From 20, clang assumes that an unsigned index never moves a pointer back.
TEST(unsigned_steps_back)
{
	const int *here = in + threadIdx.x + 1;
	const int *before = here + ((size_t)zero - 1);

	out[threadIdx.x] = before < here ? *before : -2;
}

// It counts its destruction, unless it has been emptied, and points into itself.
struct Token {
	int *count, own = 0, *inner = &own;

	__device__ Token(int *counter) : count(counter) {}
	__device__ Token(const Token &other) : count(other.count) {}
	__device__ ~Token() { count && ++*count; }
};

__device__ __noinline__ int
consume(Token token, int2 plain, int depth)
{
	int deeper = depth ? consume(token, plain, depth - 1) : 0;

	token.count = nullptr;
	*token.inner = ++plain.x;
	return deeper + token.own;
}

TEST(objects_passed_by_value)
{
	int destroyed = 0;
	int2 plain = {zero + 4, 0};
	Token token(&destroyed);
	int sum = consume(token, plain, zero + 2);

	out[threadIdx.x] = sum + 100 * destroyed + 1000 * plain.x;
}

// These three race, but a GPU's warps all read before any is ready to write.
TEST(result_of_tree_overwritten)
{
	__shared__ int partial[THREADS];
	int t = threadIdx.x;

	partial[t] = in[t];
	__syncthreads();
	for (int half = blockDim.x / 2; half; half /= 2) {
		if (t < half)
			partial[t] = max(partial[t], partial[t + half]);
		__syncthreads();
	}

	int most = partial[0], sum = 0;

	for (int i = t; i < 2 * THREADS + zero; i += THREADS)
		sum += in[i] - most;
	partial[t] = sum;
	__syncthreads();
	out[t] = partial[t ^ 32];
}

TEST(sums_of_warps_overwritten)
{
	__shared__ int sums[32];
	int t = threadIdx.x, total = 0;

	for (int row = 0; row < 3 + zero; row++) {
		int sum = __reduce_add_sync(~0u, in[row * THREADS + t]);

		if (t % 32 == 0)
			sums[t / 32] = sum;
		__syncthreads();
		total += __reduce_add_sync(~0u,
		    t % 32 < THREADS / 32 ? sums[t % 32] : 0);
	}
	out[t] = total;
}

TEST(next_job_overwritten)
{
	__shared__ int job;
	int sum = 0;

	for (int i = 0; i < 4 + zero; i++) {
		if (threadIdx.x == 0)
			job = in[i + 1];
		__syncthreads();
		sum += in[job * THREADS + threadIdx.x];
	}
	out[threadIdx.x] = sum;
}

int
main()
{
	if (cudaMallocManaged(&in, WORDS * sizeof *in) ||
	    cudaMallocManaged(&out, (THREADS + 1) * sizeof *out))
		return 99;
	for (int i = 0; i < WORDS; i++)
		in[i] = i;
	CHECK(unset_in_other_lanes, t < VALID ? 3 * t + 1 : -1);
	CHECK(unset_on_first_trip, 33);
	CHECK(missing_return, 5);
	CHECK(constants_out_of_range, t);
	CHECK(references_to_nothing, 1 + (t % 2 ? 4 * t : 0));
	CHECK(bool_of_any_byte, t ? 7 : 9);
	CHECK(pointer_outlives_scope, t + t % 4);
	CHECK(biased_pointers, 3 * (t ^ 3) + 2 + (t ^ 1) + 1 + t % 4);
	CHECK(aligned_locals, 2 * t);
	CHECK(table_of_shared_arrays, (1 + t % 2) * (t ^ 1));
	CHECK(unsigned_steps_back, t);
	CHECK(objects_passed_by_value, 4015);

	// In the thread form, the driver chooses the order of warps.
	const char *form = getenv("HEDDLE_FORM");

	if (!form || strcmp(form, "thread") != 0) {
		CHECK(result_of_tree_overwritten, 2 * (t ^ 32) - 62);
		CHECK(sums_of_warps_overwritten, 191 * 192 / 2);
		CHECK(next_job_overwritten, 10 * THREADS + 4 * t);
	}
	return failures != 0;
}
