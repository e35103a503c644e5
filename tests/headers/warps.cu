// variants: warp thread
// Every warp function, in blocks of several shapes, called by all threads, by
// some warps, by some lanes, and by teams of lanes that each name their own
// mask in one call.  Where warps differ, so do their trip counts.
#include "harness.h"

typedef unsigned long long Word;

enum Callers { all_threads, some_warps, some_lanes, teams };

const int max_threads = 96, max_trips = 3, widths = 6;

struct Answer {
	Word shuffled[widths][4];
	unsigned active, ballot, any, all, match_any, match_all, same;
	int sum, least, most, bits[3], passed;
};

__host__ __device__ bool
calls(Callers callers, int t)
{
	return callers == some_warps ? t / 32 != 1
	    : callers == some_lanes  ? t % 3 != 1
				     : true;
}

static bool
names(Callers callers, int t, int other)
{
	return other / 32 == t / 32 && calls(callers, other) &&
	    (callers != teams || other % 3 == t % 3);
}

__host__ __device__ int
trips(Callers callers, int t)
{
	return callers == all_threads ? 2 : max_trips - t / 32;
}

// In the last trip all lanes agree.
__host__ __device__ int
value_of(int t, int trip)
{
	return trip == max_trips - 1 ? 7 : (t * 37 + trip) % 11 - 4;
}

__host__ __device__ Word
label(int t, int trip)
{
	return (t + 1) * 0x100000003ull + 1000 * trip;
}

__host__ __device__ int
distance_of(int trip, int width)
{
	return (width / 2 + 3 * trip) % 32;
}

__device__ int
rank()
{
	return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

template <Callers callers>
__global__ void
ask(const unsigned *masks, Answer *answers)
{
	__shared__ int mail[max_threads];
	int t = rank();
	unsigned mask = masks[t];

	if (!calls(callers, t))
		return;
#pragma nounroll
	for (int trip = 0; trip < trips(callers, t); trip++) {
		Answer &a = answers[trip * max_threads + t];
		int value = value_of(t, trip);
		Word mine = label(t, trip);

#pragma nounroll
		for (int i = 0; i < widths; i++) {
			int width = 1 << i, by = distance_of(trip, width);

			a.shuffled[i][0] = __shfl_sync(mask, mine, 7 * t - 9, width);
			a.shuffled[i][1] = __shfl_up_sync(mask, mine, by, width);
			a.shuffled[i][2] = __shfl_down_sync(mask, mine, by, width);
			a.shuffled[i][3] = __shfl_xor_sync(mask, mine, by, width);
		}
		a.ballot = __ballot_sync(mask, value > 0);
		a.any = __any_sync(mask, value == 6);
		a.all = __all_sync(mask, value > 0);
		a.match_any = __match_any_sync(mask, value);
		a.match_all = __match_all_sync(mask, value, (int *)&a.same);
		// These branch by warp, which would rule out the portable thread form.
		if (callers != all_threads) {
			a.sum = __reduce_add_sync(mask, value);
			a.least = __reduce_min_sync(mask, value);
			a.most = __reduce_max_sync(mask, value);
			a.bits[0] = __reduce_and_sync(mask, (unsigned)value);
			a.bits[1] = __reduce_or_sync(mask, (unsigned)value);
			a.bits[2] = __reduce_xor_sync(mask, (unsigned)value);
		}

		mail[t] = value;
		__threadfence_block();
		__syncwarp(mask);
		a.active = __activemask() & (callers == teams ? mask : ~0u);
		a.passed = mail[t / 32 * 32 + 31 - __clz(mask)];
		__syncwarp(mask);
	}
}

// The thread that a shuffle reads, as the CUDA programming guide words it.
static int
source(int kind, int t, int trip, int width)
{
	int start = t / width * width, by = distance_of(trip, width);
	int sources[] = {start + ((7 * t - 9) & (width - 1)), t - by, t + by,
	    t ^ by};
	int from = sources[kind];

	return from >= start + width || (kind == 1 && from < start) ? t : from;
}

// What a shuffle reads from a lane that takes no part is undefined.
static Answer
predict(Callers callers, unsigned mask, int t, int trip, const Answer &got)
{
	Answer a = {{}, mask, 0, 0, 1, 0, 0, 0, 0, INT_MAX, INT_MIN, {-1}};

	for (int i = 0; i < 4 * widths; i++) {
		int from = source(i % 4, t, trip, 1 << i / 4);

		a.shuffled[i / 4][i % 4] = mask >> from % 32 & 1
		    ? label(from, trip)
		    : got.shuffled[i / 4][i % 4];
	}
	for (int lane = 0; lane < 32; lane++) {
		if (!(mask >> lane & 1))
			continue;
		int value = a.passed = value_of(t / 32 * 32 + lane, trip);

		a.ballot |= (unsigned)(value > 0) << lane;
		a.any |= value == 6;
		a.all &= value > 0;
		a.match_any |= (unsigned)(value == value_of(t, trip)) << lane;
		a.sum += value;
		a.least = min(a.least, value);
		a.most = max(a.most, value);
		a.bits[0] &= value, a.bits[1] |= value, a.bits[2] ^= value;
	}
	if (callers == all_threads)
		a.sum = a.least = a.most = a.bits[0] = a.bits[1] = a.bits[2] = 0;
	a.same = a.match_any == mask;
	a.match_all = a.same ? mask : 0;
	return a;
}

template <Callers callers>
static void
test_functions(dim3 block)
{
	int threads = block.x * block.y * block.z;
	Buffer<unsigned> masks(max_threads);
	Buffer<Answer> answers(max_trips * max_threads);

	for (int t = 0; t < threads; t++)
		for (int other = 0; other < threads; other++)
			masks[t] |= (unsigned)names(callers, t, other) << other % 32;
	ask<callers><<<1, block>>>(masks.send(), answers.send());
	answers.receive();
	for (int i = 0; i < max_trips * max_threads; i++) {
		int t = i % max_threads, trip = i / max_threads;
		Answer a = {};

		if (t < threads && calls(callers, t) && trip < trips(callers, t))
			a = predict(callers, masks[t], t, trip, answers[i]);
		for (size_t at = 0; at < sizeof a; at += 4)
			EXPECT(!memcmp((char *)&a + at, (char *)&answers[i] + at, 4),
			    "callers %d, block %ux%ux%u, thread %d, trip %d: byte %zu",
			    callers, block.x, block.y, block.z, t, trip, at);
	}
}

// A value that uses the sign and all the bits of its type.
template <class T>
__device__ T
wide(int t)
{
	return (T)((long long)label(t, 0) * -0x10001);
}

template <class... T>
__global__ void
shuffle_types(int *right)
{
	int t = rank();

	right[t] = (... +
	    ((__shfl_sync(~0u, wide<T>(t), 5) == wide<T>(5)) +
		(__shfl_up_sync(~0u, wide<T>(t), 1) == wide<T>(max(t - 1, 0))) +
		(__shfl_down_sync(~0u, wide<T>(t), 1) == wide<T>(min(t + 1, 31))) +
		(__shfl_xor_sync(~0u, wide<T>(t), 9) == wide<T>(t ^ 9))));
}

// Threads that have returned neither vote nor are waited for.
__global__ void
count_at_barriers(int stayers, int3 *counts)
{
	int t = rank();

	if (t >= stayers)
		return;
	counts[t].x = __syncthreads_count(t % 3 == 0);
	counts[t].y = !!__syncthreads_and(t >= 0) + 2 * !!__syncthreads_and(t != 9);
	counts[t].z = !!__syncthreads_or(t == 9) + 2 * !!__syncthreads_or(t < 0);
}

static void
test_barriers(dim3 block, int stayers)
{
	Buffer<int3> counts(stayers);

	count_at_barriers<<<1, block>>>(stayers, counts.send());
	counts.receive();
	for (int3 c : counts)
		EXPECT(c.x == (stayers + 2) / 3 && c.y == 1 && c.z == 1,
		    "%d threads count %d, %d, %d", stayers, c.x, c.y, c.z);
}

// The warps of a block go in turn, last first; then all blocks share a lock.
__global__ void
take_turns(int *lock, volatile int *log)
{
	__shared__ volatile int turn;
	int warp = threadIdx.x / 32;

	turn = blockDim.x / 32 - 1;
	__syncthreads();
	if (threadIdx.x % 32)
		return;
	while (turn != warp) {
	}
	while (atomicCAS(lock, 0, 1)) {
	}
	__threadfence();
	log[0] = log[0] + 1;
	log[1 + blockIdx.x] = 10 * log[1 + blockIdx.x] + warp;
	__threadfence_system();
	atomicExch(lock, 0);
	turn = warp - 1;
}

int
main()
{
	Buffer<int> right(32), lock(1), log(4);

	test_functions<all_threads>(dim3(96));
	test_functions<all_threads>(dim3(5, 3, 6));
	test_functions<some_warps>(dim3(77));
	test_functions<some_warps>(dim3(16, 6));
	test_functions<some_lanes>(dim3(77));
	test_functions<some_lanes>(dim3(12, 3, 2));
	test_functions<teams>(dim3(96));
	test_functions<teams>(dim3(77));
	test_barriers(dim3(5, 3, 6), 90);
	test_barriers(dim3(5, 3, 6), 45);

	shuffle_types<int, unsigned, long, unsigned long, long long, Word, float,
	    double><<<1, 32>>>(right.device);
	right.receive();
	for (int count : right)
		EXPECT(count == 8 * 4, "%d shuffles of 32 were right", count);

	take_turns<<<3, 128>>>(lock.send(), log.send());
	log.receive();
	EXPECT(log[0] == 12 && log[1] == 3210 && log[2] == 3210 && log[3] == 3210,
	    "turns: %d, %d, %d, %d", log[0], log[1], log[2], log[3]);
	return failures != 0;
}
