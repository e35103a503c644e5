// flags: -Xcompiler -fno-strict-aliasing
// variants: default thread warp+buffers
// The patterns that the warp form has shortcuts for, and their near misses.
#include <stdio.h>
#include <vector>

constexpr int WORDS = 1 << 15;

typedef std::vector<int> Words;

static int *memory, failures;
static Words wanted;

static void
begin()
{
	wanted.resize(WORDS);
	for (int i = 0; i < WORDS; i++)
		wanted[i] = i * 2654435761u >> 20;
	cudaMemcpy(memory, wanted.data(), 4 * WORDS, cudaMemcpyDefault);
}

static void
compare(const char *what, int size)
{
	Words got(WORDS);

	if (cudaGetLastError() ||
	    cudaMemcpy(got.data(), memory, 4 * WORDS, cudaMemcpyDefault) ||
	    got != wanted) {
		printf("%s is wrong for %d\n", what, size);
		failures++;
	}
}

// Without a guard, so that a lane too many shows.
template <int MISS>
__global__ void
across_blocks(int *out)
{
	size_t x = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
	int y = blockIdx.y * blockDim.y + threadIdx.y;
	int start = blockIdx.x * blockDim.x;

	out[y * gridDim.x * blockDim.x + x] += y +
	    (MISS == 1 ? threadIdx.x : MISS == 2 ? blockIdx.x :
	     MISS == 3 ? start : start + threadIdx.x);
}

template <int MISS>
static void
test_across_blocks(int width)
{
	begin();
	across_blocks<MISS><<<dim3(37, 2), dim3(width, 3)>>>(memory);
	for (int y = 0; y < 6; y++)
		for (int x = 0; x < 37 * width; x++) {
			int terms[] = {x, x % width, x / width, x - x % width};

			wanted[y * 37 * width + x] += y + terms[MISS];
		}
	compare("across_blocks", 1000 * MISS + width);
}

// Each pass reads the row again, and between passes the row changes.
template <class Index>
__host__ __device__ void
walk(int *words, Index row, Index width, int passes)
{
	for (int pass = 0; pass < passes; pass++) {
		unsigned hash = 0;

		for (int again = 0; again < passes; again++) {
			for (Index i = 0; i < width; i++)
				hash = hash * 3 + words[row * width + i];
			for (Index i = width; i > 0; i--)
				hash = hash * 5 + words[row * width + i - 1];
		}
		words[row * width + pass % width] = hash >> 8;
	}
	for (Index i = 1; i < width; i++)
		words[row * width + i] ^= words[row * width + i - 1] >> 1;
}

template <class Index>
__global__ void
walks(int *words, int rows, Index width, int passes)
{
	Index row = blockIdx.x * blockDim.x + threadIdx.x;

	if (row < rows)
		walk(words, row, width, passes);
}

template <class Index>
static void
test_walks(Index width)
{
	begin();
	walks<<<3, 64>>>(memory, 170, width, 3);
	for (Index row = 0; row < 170; row++)
		walk(wanted.data(), row, width, 3);
	compare("walks", width);
}

__global__ void
butterflies(int *words, int flip)
{
	__shared__ int tile[128];
	int t = threadIdx.x, i = blockIdx.x * 128 + t;

	tile[t] = -t;
	__syncthreads();
	if (words[i] % 3)
		tile[t ^ flip] = words[i ^ flip];
	__syncthreads();
	words[1024 + (i ^ flip)] = tile[t];
	if (t % 7)
		(words + 4096)[i ^ flip] = tile[t ^ flip];
	(words + 8192)[i ^ flip] = t;
}

static void
test_butterflies(int flip)
{
	begin();
	butterflies<<<1, 128>>>(memory, flip);
	for (int t = 0; t < 128; t++) {
		int value = wanted[t] % 3 ? wanted[t ^ flip] : -(t ^ flip);

		wanted[1024 + t] = value;
		if (t % 7)
			wanted[4096 + (t ^ flip)] = value;
		wanted[8192 + (t ^ flip)] = t;
	}
	compare("butterflies", flip);
}

// Values that cross barriers: the same for the block, for a warp, or for none.
__global__ void
phases(int *words, int rounds)
{
	int a = 1, b = blockIdx.x, of_warp = 0, array[40] = {};
	int &own = array[rounds + 3];

	for (int round = 0; round < rounds + blockIdx.x; round++) {
		int sum = a + b;

		for (int i = 0; i < threadIdx.x / 32 + round; i++)
			of_warp += i;
		if (round % 3)
			b += __syncthreads_count(threadIdx.x % 4 == round % 8);
		own += a * threadIdx.x;
		__syncthreads();
		a = b;
		b = sum;
	}
	words[blockIdx.x * blockDim.x + threadIdx.x] = own + of_warp + b + array[rounds];
}

static void
test_phases(int rounds)
{
	begin();
	phases<<<3, 96>>>(memory, rounds);
	for (int i = 0; i < 3 * 96; i++) {
		int a = 1, b = i / 96, total = 0;

		for (int round = 0; round < rounds + i / 96; round++) {
			int sum = a + b, trips = i % 96 / 32 + round;

			total += trips * (trips - 1) / 2 + a * (i % 96);
			a = b + (round % 3 && round % 8 < 4 ? 24 : 0);
			b = sum;
		}
		wanted[i] = total + b;
	}
	compare("phases", rounds);
}

// Counters that collide in the table, and that the kernel may also be reading.
template <class T>
__global__ void
count(T *counters, T *total, const T *view, int *seen, int spread)
{
	int t = blockIdx.x * blockDim.x + threadIdx.x;

	for (int i = 0; i < t % 5; i++) {
		atomicAdd(&counters[t * spread + (i & 1) * 2048], i + 1);
		atomicAdd(total, t);
	}
	seen[t] = view[t * spread];
}

template <class T>
static void
test_counters(int spread, bool aliased)
{
	T *counters = (T *)memory, *total, *zeros, sum = 0, got_sum;
	int *seen, got[200], wrong = 0;

	begin();
	cudaMalloc(&seen, sizeof got);
	cudaMalloc(&total, sizeof *total);
	cudaMalloc(&zeros, 4 * WORDS);
	cudaMemset(total, 0, sizeof *total);
	cudaMemset(zeros, 0, 4 * WORDS);
	count<<<5, 40>>>(counters, total, aliased ? counters : zeros, seen, spread);
	cudaMemcpy(got, seen, sizeof got, cudaMemcpyDefault);
	cudaMemcpy(&got_sum, total, sizeof sum, cudaMemcpyDefault);
	for (int t = 0; t < 200; t++) {
		T *own = (T *)wanted.data() + t * spread;

		for (int i = 0; i < t % 5; i++, sum += t)
			own[(i & 1) * 2048] += i + 1;
		wrong += got[t] != (aliased ? (int)*own : 0);
	}
	wanted[0] += wrong || got_sum != sum;
	compare("counters", spread);
}

// Each warp stores the lanes of its own number, and of that moved up.
__global__ void
store_some(int *out, int shift)
{
	unsigned i = blockIdx.x * blockDim.x + threadIdx.x;

	if (i / 32 << shift >> i % 32 & 1)
		out[i] = -i;
}

static void
test_partial_stores(int shift)
{
	begin();
	store_some<<<WORDS / 256, 256>>>(memory, shift);
	for (unsigned i = 0; i < WORDS; i++)
		if (i / 32 << shift >> i % 32 & 1)
			wanted[i] = -i;
	compare("a partial store", shift);
}

int
main()
{
	if (cudaMalloc(&memory, 4 * WORDS))
		return 99;
	for (int width : {1, 8, 100})
		test_across_blocks<0>(width);
	test_across_blocks<1>(8);
	test_across_blocks<2>(8);
	test_across_blocks<3>(8);
	for (int width : {1, 5, 8, 21, 64, 150}) {
		test_walks<int>(width);
		test_walks<size_t>(width);
	}
	for (int flip : {0, 1, 7, 8, 24, 31, 32, 77})
		test_butterflies(flip);
	for (int shift : {0, 7, 14, 22})
		test_partial_stores(shift);
	for (int rounds : {0, 1, 10})
		test_phases(rounds);
	test_counters<unsigned long long>(64, false);
	test_counters<unsigned>(0, false);
	test_counters<unsigned>(7, false);
	test_counters<unsigned>(7, true);
	return failures != 0;
}
