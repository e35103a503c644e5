// variants: default thread buffers
// Recursion of each kind, against the same code on the host.
#include "compare.cuh"

BOTH void
quicksort(short *data, int low, int high)
{
	if (low >= high)
		return;

	int split = low;

	for (int i = low; i <= high; i++)
		if (data[i] <= data[high]) {
			short moved = data[i];

			data[i] = data[split];
			data[split++] = moved;
		}
	quicksort(data, low, split - 2);
	quicksort(data, split, high);
}

// A call in a loop, with an array in each frame that the next one reads.
BOTH int
queens(int size, int row, const char *above)
{
	char columns[8];
	int count = row == size;

	for (int column = 0; row < size && column < size; column++) {
		bool safe = true;

		for (int i = 0; i < row; i++) {
			columns[i] = above[i];
			safe &= above[i] != column &&
			    abs(above[i] - column) != row - i;
		}
		columns[row] = column;
		if (safe)
			count += queens(size, row + 1, columns);
	}
	return count;
}

struct Span {
	double low, high;
	bool odd;
	char marks[3];
};

// Each activation changes its own copy.
BOTH Span
halve(Span span, int depth)
{
	if (!depth)
		return span;

	Span upper = span;

	span.marks[depth % 3] += depth;
	span.high = upper.low = (span.low + span.high) / 2;
	upper.odd = !upper.odd;

	Span a = halve(span, depth - 1), b = halve(upper, depth / 2);

	return {a.high + span.low, b.low - upper.high, a.odd != b.odd,
	    {a.marks[1], b.marks[2], span.marks[0]}};
}

// Two functions that each call themselves and the other, and call a third
// cycle.
BOTH float term(int n);

BOTH long
sum(int n)
{
	return n < 2 ? n : sum(n - 2) * 3 - (long)term(n - 1);
}

BOTH float
term(int n)
{
	if (n < 2)
		return 1;
	return 2 * term(n / 2) - sum(n - 1) % 7 +
	    queens(n % 3 + 2, 0, nullptr) + term(n / 3);
}

// Far deeper than the stack, if it took any.
BOTH unsigned
count_down(unsigned n, unsigned hash)
{
#ifdef __CUDA_ARCH__
	return n ? count_down(n - 1, hash * 31 + n) : hash;
#else
	for (; n; n--)
		hash = hash * 31 + n;
	return hash;
#endif
}

// A saved pointer that is shared at first, and then private.
BOTH int
relay(int *cell, int depth)
{
	int own = *cell + depth;

	if (depth)
		*cell = relay(&own, depth - 1) * 3 - own;
	return *cell;
}

BOTH uint64_t
cycles(int thread)
{
	short data[24];
	uint64_t hash = thread;

	for (short &item : data)
		item = hash = mix(hash, 1);
	quicksort(data, 0, thread % 24);
	for (short item : data)
		hash = mix(hash, item);

	Span span = halve({1.0 * thread, 4096, false, {1, 2, 3}}, thread % 7);

	hash = mix(hash, (long)(span.low * 128 + span.high * 1024) + span.odd);
	hash = mix(hash,
	    span.marks[0] + 50 * span.marks[1] + 2500 * span.marks[2]);
	hash = mix(hash, queens(thread % 7, 0, nullptr));
	hash = mix(hash, sum(thread % 11));
	return mix(hash, count_down(5000 + thread, 1));
}

// Threads recurse to different depths, and then meet at the same barrier.
__device__ int
meet(int *cells, int depth, bool together)
{
	int thread = threadIdx.x, own = 0;

	if (!depth)
		return 1;
	if (!together)
		return (meet(cells, depth - 1, false) ^ depth) + 2;
	own = meet(cells, thread % 4, false);
	cells[thread] = own;
	__syncthreads();
	own = cells[63 - thread] + __shfl_xor_sync(~0u, own, 1);
	__syncthreads();
	return own - 3 * meet(cells, depth - 1, true);
}

static int
alone(int depth)
{
	return depth ? (alone(depth - 1) ^ depth) + 2 : 1;
}

int
main()
{
	SAME(cycles);
	compare(
	    "meet",
	    [] __device__(int) {
		    __shared__ int cells[64];

		    return meet(cells, 2, true);
	    },
	    [](int t) {
		    return 9 - 2 * (alone((63 - t) % 4) + alone((t ^ 1) % 4));
	    },
	    1, 64);
	compare(
	    "relay",
	    [] __device__(int thread) {
		    __shared__ int cells[48];

		    cells[threadIdx.x] = thread;
		    return relay(&cells[threadIdx.x], thread % 5);
	    },
	    [](int thread) { return relay(&thread, thread % 5); });
	return failures != 0;
}
