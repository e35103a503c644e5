// Indices that lay a warp out as a tile, and loads from a choice of arrays.
#include <stdio.h>
#include <vector>

constexpr int SIZE = 1 << 14, WAYS = 13;

static int failures;

// Ways 7 to 10 are near misses: a carry, a sum that wraps, a sign, and a carry again.
__host__ __device__ int
place(int way, unsigned t, int n)
{
	switch (way) {
	case 0: return t % 16 * 8;
	case 1: return t / 16 * n + 3;
	case 2: return t / 8 * n + t % 8;
	case 3: return 4000 - (int)(t % 4) * n - (int)(t / 4);
	case 4: return (t >> 1 | 7) + (t & 21) * 600 % SIZE / 2;
	case 5: return (unsigned char)(t * 4) + t * 33;
	case 6: return 9000 - 17 * (int)t;
	case 7: return (t + n) / 8 * 100 + (t + n) % 8;
	case 8: return (t % 2 * 0x80000000u + t / 2) * 2 + t % 2;
	case 9: return ((int)(t << 27) >> 27) + 16;
	case 10: return (4 * t + 5) % 8 * 200 + (4 * t + 5) / 8;
	case 11: return (4 * t + 3) % 8 * 200 + (4 * t + 3) / 8;
	default: return t % 32 * 4 + t / 32 * n;
	}
}

// Those threads run whose bit of `on` is set.
template <class T>
__global__ void
move(const T *in, T *read, T *written, int n, unsigned on)
{
	unsigned t = threadIdx.x;

	if (!(on >> t % 32 & 1))
		return;
	for (int trip = 0; trip < n % 2 + 1; trip++) {
#define WAY(way) \
	read[way * 256 + t] = in[place(way, t, n)]; \
	written[way * SIZE + place(way, t, n)] = 1 + way;
		WAY(0) WAY(1) WAY(2) WAY(3) WAY(4) WAY(5) WAY(6) WAY(7) WAY(8) WAY(9)
		WAY(10) WAY(11) WAY(12)
	}
}

template <class T>
static T *
managed(size_t count)
{
	T *memory;

	cudaMallocManaged(&memory, count * sizeof(T));
	memset(memory, 0, count * sizeof(T));
	return memory;
}

template <class T>
static void
test_move(unsigned threads, int n, unsigned on)
{
	T *in = managed<T>(SIZE), *read = managed<T>(WAYS * 256);
	T *written = managed<T>(WAYS * SIZE);
	std::vector<T> reads(WAYS * 256), writes(WAYS * SIZE);

	for (int i = 0; i < SIZE; i++)
		in[i] = i * 2654435761u >> 12;
	move<<<1, threads>>>(in, read, written, n, on);
	cudaDeviceSynchronize();
	for (int way = 0; way < WAYS; way++)
		for (unsigned t = 0; t < threads; t++)
			if (on >> t % 32 & 1) {
				reads[way * 256 + t] = in[place(way, t, n)];
				writes[way * SIZE + place(way, t, n)] = 1 + way;
			}
	if (memcmp(read, reads.data(), reads.size() * sizeof(T)) ||
	    memcmp(written, writes.data(), writes.size() * sizeof(T))) {
		printf("move is wrong: %zu bytes, %u threads, %d, %#x\n",
		    sizeof(T), threads, n, on);
		failures++;
	}
}

// An arm that is not taken has a pointer that must not be followed.
__global__ void
choose(const int2 *even, const int2 *odd, const int2 *never, int *out)
{
	int t = threadIdx.x;
	const int2 *pair = t > 99 ? never : t % 2 ? odd + t : even + t;
	const int *last;

	if (t % 3 == 0) {
		out[t + 64] = 1;
		last = &even[t].y;
	} else if (t % 3 == 1) {
		out[t + 128] = 2;
		last = &out[t + 128];
	} else {
		last = &odd[t].x;
	}
	out[t] = *last + 10 * pair->x + 1000 * pair->y;
}

static void
test_choose()
{
	int2 *even = managed<int2>(64), *odd = managed<int2>(64);
	int *out = managed<int>(192);

	for (int t = 0; t < 64; t++)
		even[t] = {t, 3}, odd[t] = {4, t + 1};
	choose<<<1, 64>>>(even, odd, nullptr, out);
	cudaDeviceSynchronize();
	for (int t = 0; t < 64; t++) {
		int2 pair = t % 2 ? odd[t] : even[t];
		int lasts[] = {3, 2, 4};

		if (out[t] != lasts[t % 3] + 10 * pair.x + 1000 * pair.y) {
			printf("choose is wrong for thread %d\n", t);
			failures++;
		}
	}
}

// Many sums get narrow vectors, whose first lanes are not those of warps.
__host__ __device__ float
many_sums(const float *in, unsigned t, unsigned flip)
{
	float sums[8] = {}, total = 0;

	for (unsigned k = 0; k < flip; k++)
		for (int i = 0; i < 8; i++)
			sums[i] += in[t ^ flip] * in[t / 16 * 8 + i + k];
	for (int i = 0; i < 8; i++)
		total += sums[i] * (t / 32 + i) + (t < 40) + t % 32;
	return total;
}

__global__ void
narrow(const float *in, float *out, unsigned flip)
{
	out[threadIdx.x ^ flip] = many_sums(in, threadIdx.x, flip);
}

static void
test_narrow(unsigned flip)
{
	float *in = managed<float>(256), *out = managed<float>(128);

	for (int i = 0; i < 256; i++)
		in[i] = i * 7 % 11;
	narrow<<<1, 128>>>(in, out, flip);
	cudaDeviceSynchronize();
	for (unsigned t = 0; t < 128; t++)
		if (out[t ^ flip] != many_sums(in, t, flip)) {
			printf("narrow is wrong for %u, %u\n", t, flip);
			failures++;
		}
}

int
main()
{
	for (unsigned on : {~0u, 0x80000001u, 0x00ff0f00u})
		for (int n : {37, 64}) {
			test_move<int>(256, n, on);
			test_move<int>(13, n, on);
			test_move<unsigned char>(256, n, on);
			test_move<double>(256, n, on);
		}
	test_choose();
	for (unsigned flip : {3, 8, 29, 53})
		test_narrow(flip);
	return failures || cudaGetLastError();
}
