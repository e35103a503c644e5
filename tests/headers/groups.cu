// variants: warp thread
// Cooperative groups of scattered lanes, of one warp and of several, against
// the same questions asked of a list of each thread's fellow members.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/scan.h>
#include <functional>

#include "harness.h"

namespace cg = cooperative_groups;

const int threads = 128;

struct Answer {
	int rank, size, least, inclusive, exclusive, last, any;
	unsigned ballot;
};

__host__ __device__ int
value_of(int thread)
{
	return thread * 37 % 101 - 20;
}

template <bool Votes = true, class Group>
__device__ void
ask(const Group &group, int value, Answer *answer)
{
	answer->rank = group.thread_rank();
	answer->size = group.size();
	answer->least = cg::reduce(group, value, cg::less<int>());
	answer->inclusive = cg::inclusive_scan(group, value);
	answer->exclusive = cg::exclusive_scan(group, value);
	answer->last = group.shfl(value, group.size() - 1);
	answer->any = group.any(value > 78);
	if constexpr (Votes)
		answer->ballot = group.ballot(value & 1);
}

__global__ void
lanes(Answer (*answers)[threads])
{
	int t = cg::this_thread_block().thread_rank(), value = value_of(t);
	auto warp = cg::tiled_partition<32>(cg::this_thread_block());

	ask(cg::tiled_partition<4>(warp), value, &answers[0][t]);
#pragma nounroll
	for (int kind = 1; kind < 4; kind++) {
		cg::coalesced_group group = cg::binary_partition(warp, t % 3 == 0);

		if (kind == 2)
			group = cg::labeled_partition(warp, (char)(t % 5));
		if (kind == 3)
			group = cg::tiled_partition(group, 8);
		ask(group, value, &answers[kind][t]);
	}
	if (t % 7 < 3)
		answers[4][t].size = cg::coalesced_threads().size();
}

__global__ void
warps(const int *values, Answer *answers)
{
	__shared__ int copy[threads];
	cg::thread_block block = cg::this_thread_block();
	int t = block.thread_rank();

	cg::memcpy_async(block, copy, values, sizeof copy);
	cg::wait(block);
	ask<false>(cg::tiled_partition<64>(block), copy[threads - 1 - t], &answers[t]);
}

static void
check(const char *name, const Answer *answers, std::function<int(int)> group)
{
	for (int t = 0; t < threads; t++) {
		Answer a = {0, 0, INT_MAX, 0, 0, 0, 0, 0};

		for (int other = 0; other < threads; other++) {
			if (group(other) != group(t))
				continue;
			a.last = value_of(other);
			a.rank += other < t;
			a.least = min(a.least, a.last);
			a.inclusive += other <= t ? a.last : 0;
			a.exclusive += other < t ? a.last : 0;
			a.any |= a.last > 78;
			a.ballot |= (a.last & 1u) << a.size++ % 32;
		}
		a.ballot = a.size > 32 ? 0 : a.ballot;
		EXPECT(!memcmp(&a, &answers[t], sizeof a), "%s, thread %d", name, t);
	}
}

static int
side(int t)
{
	return t / 32 * 2 + (t % 3 == 0);
}

int
main()
{
	Buffer<Answer> answers(5 * threads), large(threads);
	Buffer<int> values(threads);

	lanes<<<1, dim3(16, 4, 2)>>>((Answer(*)[threads])answers.send());
	answers.receive();
	check("tile", &answers[0], [](int t) { return t / 4; });
	check("binary", &answers[threads], side);
	check("labeled", &answers[2 * threads],
	    [](int t) { return t / 32 * 5 + t % 5; });
	check("scattered tile", &answers[3 * threads], [](int t) {
		int rank = 0;

		for (int other = 0; other < t; other++)
			rank += side(other) == side(t);
		return side(t) * 4 + rank / 8;
	});
	for (int t = 0; t < threads; t++) {
		int size = 0;

		for (int lane = 0; lane < 32; lane++)
			size += t % 7 < 3 && (t / 32 * 32 + lane) % 7 < 3;
		EXPECT(answers[4 * threads + t].size == size, "coalesced %d", t);
		values[t] = value_of(threads - 1 - t);
	}
	warps<<<1, threads>>>(values.send(), large.send());
	large.receive();
	check("two warps", &large[0], [](int t) { return t / 64; });
	return failures != 0;
}
