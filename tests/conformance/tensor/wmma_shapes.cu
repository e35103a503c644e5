// flags: -arch=sm_80
// wmma in each type, shape and layout, from global and from shared memory.  The
// digests show where the fragments have their elements.
#include <cstdio>
#include <mma.h>

using namespace nvcuda::wmma;

const int STEP = 48, SIZE = 32 * STEP;

__host__ __device__ int
entry(int matrix, int row, int column)
{
	return (row * (3 + 2 * matrix) + column * (7 - matrix) + row * column) % 6;
}

struct Result {
	int wrong, counts[3];
	unsigned places[3];
};

__managed__ Result results[8];
__device__ __align__(32) double spare[SIZE];

template <class Fragment>
__device__ void
note_places(Result *result, int which, const Fragment &f)
{
	unsigned digest = 0;

	for (int i = 0; i < f.num_elements; i++)
		digest = digest * 31 + int(float(f.x[i]));
	atomicAdd(&result->places[which], digest * (2 * threadIdx.x + 1));
	result->counts[which] = f.num_elements;
}

template <class T>
__device__ T *
fill(void *room, int matrix, bool by_rows)
{
#pragma unroll 1
	for (int i = threadIdx.x; i < SIZE; i += 32)
		((T *)room)[i] = T(float(by_rows ? entry(matrix, i / STEP, i % STEP)
						 : entry(matrix, i % STEP, i / STEP)));
	__syncwarp();
	return (T *)room;
}

template <class T, class U> constexpr bool same = false;
template <class T> constexpr bool same<T, T> = true;

template <int M, int N, int K, class T, class Stored, class Sum, class A, class B>
__device__ void
multiply(Result *result, char *room, layout_t layout)
{
	const bool by_rows = layout == mem_row_major;
	fragment<matrix_a, M, N, K, T, A> a;
	fragment<matrix_b, M, N, K, T, B> b;
	fragment<accumulator, M, N, K, Sum> c;

	load_matrix_sync(a, fill<Stored>(room, 0, same<A, row_major>), STEP);
	__syncwarp();
	load_matrix_sync(b, fill<Stored>(room, 1, same<B, row_major>), STEP);
	__syncwarp();
	load_matrix_sync(c, fill<Sum>(room, 2, by_rows), STEP, layout);
	note_places(result, 0, a);
	note_places(result, 1, b);
	note_places(result, 2, c);
	mma_sync(c, a, b, c);
	store_matrix_sync((Sum *)room, c, STEP, layout);
	__syncwarp();
#pragma unroll 1
	for (int i = threadIdx.x; i < M * N; i += 32) {
		int row = i / N, column = i % N, want = entry(2, row, column);

#pragma unroll 1
		for (int k = 0; k < K; k++)
			want += entry(0, row, k) * entry(1, k, column);
		if (float(((Sum *)room)[by_rows ? row * STEP + column
						: column * STEP + row]) != want)
			atomicAdd(&result->wrong, 1);
	}
	__syncwarp();
}

typedef row_major R;
typedef col_major C;
typedef unsigned char byte;

__global__ void
each()
{
	__shared__ __align__(32) char own[SIZE * 8];
	char *far = (char *)spare;

	multiply<16, 16, 16, half, half, float, R, R>(results, own, mem_row_major);
	multiply<32, 8, 16, half, half, half, C, C>(results + 1, own, mem_col_major);
	multiply<8, 32, 16, half, half, float, R, C>(results + 2, far, mem_row_major);
	multiply<8, 32, 16, nv_bfloat16, nv_bfloat16, float, C, R>(results + 3, own, mem_col_major);
	multiply<16, 16, 8, precision::tf32, float, float, R, R>(results + 4, own, mem_col_major);
	multiply<32, 8, 16, signed char, signed char, int, R, R>(results + 5, own, mem_row_major);
	multiply<16, 16, 16, byte, byte, int, C, C>(results + 6, far, mem_row_major);
	multiply<8, 8, 4, double, double, double, R, C>(results + 7, own, mem_row_major);
}

int
main()
{
	each<<<1, 32>>>();
	cudaDeviceSynchronize();
	for (const Result &r : results)
		printf("wrong %d, elements %d %d %d, places %08x %08x %08x\n", r.wrong,
		    r.counts[0], r.counts[1], r.counts[2], r.places[0], r.places[1],
		    r.places[2]);
}
