// Products in which each thread keeps a tile of sums, and shared arrays that are
// read down their columns.  The compiler splits the first and transposes the second.
#include <assert.h>
#include <stdio.h>
#include <vector>

static int failures;

template <class T> static T *numbers(int count, int seed)
{
	T *values;

	cudaMallocManaged(&values, count * sizeof(T));
	for (int i = 0; i < count; i++)
		values[i] = (i * seed + i / 37) % 11 - 5;
	return values;
}

// C += A B, for one tile of C.  The sums start from C, and leave through a loop.
template <class T, int WIDE, int HIGH, int ROWS, int COLUMNS, int DEPTH>
__global__ void
multiply(const T *a, const T *b, T *c, int depth, int live)
{
	constexpr int M = HIGH * ROWS, N = WIDE * COLUMNS;
	__shared__ T left[M][DEPTH], right[DEPTH][N];
	// With doubles the block has two dimensions.
	bool flat = sizeof(T) == 4;
	unsigned across = flat ? threadIdx.x % WIDE : threadIdx.x;
	unsigned down = flat ? threadIdx.x / WIDE : threadIdx.y;
	int t = down * WIDE + across, x = across * COLUMNS, y = down * ROWS;
	T sums[ROWS * COLUMNS];

	assert(blockDim.x * blockDim.y == WIDE * HIGH);
	for (int i = 0; i < ROWS * COLUMNS; i++)
		sums[i] = c[(y + i / COLUMNS) * N + x + i % COLUMNS];
	for (int start = 0; start < depth; start += DEPTH) {
		for (int i = t; i < M * DEPTH; i += WIDE * HIGH)
			left[i / DEPTH][i % DEPTH] = a[i / DEPTH * depth + start + i % DEPTH];
		for (int i = t; i < N * DEPTH; i += WIDE * HIGH)
			right[i / N][i % N] = b[(start + i / N) * N + i % N];
		__syncthreads();
		if (t < live)
			for (int k = 0; k < DEPTH; k++)
				for (int i = 0; i < ROWS; i++)
					for (int j = 0; j < COLUMNS; j++)
						sums[i * COLUMNS + j] += left[y + i][k] * right[k][x + j];
		__syncthreads();
	}
	for (int i = 0; i < ROWS * COLUMNS; i++)
		c[(y + i / COLUMNS) * N + x + i % COLUMNS] = sums[i];
}

template <class T, int WIDE, int HIGH, int ROWS, int COLUMNS, int DEPTH>
static void
try_product(dim3 block, int live)
{
	constexpr int M = HIGH * ROWS, N = WIDE * COLUMNS, depth = 3 * DEPTH;
	T *a = numbers<T>(M * depth, 3), *b = numbers<T>(depth * N, 5), *c = numbers<T>(M * N, 7);
	std::vector<T> wanted(c, c + M * N);

	for (int i = 0; i < M * N; i++)
		for (int k = 0; k < depth && i / N / ROWS * WIDE + i % N / COLUMNS < live; k++)
			wanted[i] += a[i / N * depth + k] * b[k * N + i % N];
	multiply<T, WIDE, HIGH, ROWS, COLUMNS, DEPTH><<<1, block>>>(a, b, c, depth, live);
	if (cudaDeviceSynchronize() || wanted != std::vector<T>(c, c + M * N)) {
		printf("%d x %d sums of %zu bytes\n", ROWS, COLUMNS, sizeof(T));
		failures++;
	}
}

// Thread 0 would read before the array, and others read it backwards or all alike.
template <class T, int ROW>
__global__ void
add_rows(const T *in, int *out, int length)
{
	__shared__ T rows[64 * ROW];
	int t = threadIdx.x, sum = 0;

	for (int i = t; i < 64 * ROW; i += 64)
		rows[i] = in[i];
	__syncthreads();
	for (int trip = 0; trip < length; trip++)
		for (int k = 0; k < length && t > 0; k++)
			sum += rows[(t - 1) * ROW + k] * (k + 1) + rows[(63 - t) * ROW + trip];
	out[t] = sum + rows[length] + rows[t * 3 % ROW];
}

template <class T, int ROW>
static void
try_rows()
{
	T *in = numbers<T>(64 * ROW, 3);
	int *out = numbers<int>(64, 1);

	add_rows<T, ROW><<<1, 64>>>(in, out, ROW);
	cudaDeviceSynchronize();
	for (int t = 0; t < 64; t++) {
		int sum = in[ROW] + in[t * 3 % ROW];

		for (int i = 0; i < ROW * ROW && t > 0; i++)
			sum += in[(t - 1) * ROW + i % ROW] * (i % ROW + 1) + in[(63 - t) * ROW + i / ROW];
		if (out[t] != sum) {
			printf("rows of %d times %zu bytes, thread %d\n", ROW, sizeof(T), t);
			failures++;
		}
	}
}

int
main()
{
	try_product<float, 16, 4, 8, 8, 8>(64, 64);
	try_product<float, 8, 8, 4, 8, 32>(64, 45);
	try_product<double, 16, 4, 4, 4, 32>(dim3(16, 4), 64);
	try_rows<float, 16>();
	try_rows<short, 4>();
	try_rows<long, 2>();
	return failures != 0;
}
