// variants: default thread buffers warp-lanes
// The heap holds what its limit says, keeps blocks apart and reuses them.
#include "../headers/harness.h"

const int LIMIT = 1 << 20, THREADS = 512, KEPT = 4;

struct Block {
	unsigned *words;
	unsigned count, mark;
};

struct Tally {
	unsigned refused, damaged, granted;
};

// Each round replaces one of a thread's blocks; a size of 0 only frees.
__global__ void
churn(Block *blocks, int rounds, unsigned least, unsigned spread, Tally *tally)
{
	unsigned thread = blockIdx.x * blockDim.x + threadIdx.x,
		 random = thread;

	for (int round = 0; round < rounds; round++) {
		Block &block = blocks[KEPT * thread + round % KEPT];

		for (unsigned i = 0; block.words && i < block.count; i++)
			if (block.words[i] != block.mark + i)
				atomicAdd(&tally->damaged, 1);
		free(block.words);
		random = random * 1664525 + 1013904223;
		block = {nullptr, least + (random >> 16) % spread, random};
		if (!block.count)
			continue;
		block.words = (unsigned *)malloc(4 * block.count);
		atomicAdd(block.words ? &tally->granted : &tally->refused, 1);
		if ((size_t)block.words % 16)
			atomicAdd(&tally->damaged, 1);
		for (unsigned i = 0; block.words && i < block.count; i++)
			block.words[i] = block.mark + i;
	}
}

struct alignas(128) Line {
	int first = 7;
};

__global__ void
align(int *good)
{
	Line *volatile one = new Line,
		       *volatile many = new Line[threadIdx.x + 1];

	good[threadIdx.x] = ((size_t)one | (size_t)many) % alignof(Line) == 0 &&
	    many[threadIdx.x].first == one->first;
	delete one;
	delete[] many;
}

int
main()
{
	MUST(cudaDeviceSetLimit(cudaLimitMallocHeapSize, LIMIT));

	Buffer<Block> blocks(KEPT * THREADS);
	auto run = [&](int grid, int rounds, unsigned least, unsigned spread) {
		Buffer<Tally> tally(1);

		churn<<<grid, THREADS / 8>>>(blocks.device, rounds, least,
		    spread, tally.send());
		tally.receive();
		EXPECT(!tally[0].damaged, "%u words are damaged",
		    tally[0].damaged);
		return tally[0];
	};

	Buffer<int> good(5);

	align<<<1, 5>>>(good.device);
	good.receive();
	for (int flag : good)
		EXPECT(flag, "new ignored an alignment");
	blocks.send();
	// Ten times the heap in all, and a quarter of it at once.
	EXPECT(!run(8, 160, 1, 64).refused, "freed memory was not reused");
	run(8, KEPT, 0, 1);

	// Blocks of 1 KiB with their headers, twice as many as fit.
	unsigned granted = run(8, KEPT, 252, 1).granted;

	EXPECT(granted >= 900 && granted <= 1032, "%u blocks fit", granted);
	run(8, KEPT, 0, 1);
	granted = run(1, 1, LIMIT / 4, 1).granted;
	EXPECT(granted == 1, "the whole heap went to %u threads", granted);
	run(8, KEPT, 0, 1);
	EXPECT(!run(1, 1, 1u << 29, 1).granted,
	    "too large a block was granted");
	return failures != 0;
}
