/*
 * c = alpha a b + beta c: in tiles for a GPU, and in panels for a CPU.  The
 * grid's second dimension walks over the batch.
 */

constexpr int DEPTH = 16; /* of a tile, along k */

/*
 * One thread's share of moving an operand's slices, Side by DEPTH, into shared
 * memory.  Neighbouring threads read along whichever way is contiguous.
 */
template <class T, int Side> struct Mover {
	static constexpr int COUNT = Side * DEPTH / BLAS_BLOCK;
	const T *from;
	long long gap, advance;
	int side, depth, side_gap, depth_gap, sides;
	T held[COUNT];

	DEVICE
	Mover(const T *corner, long long side_step, long long depth_step,
	    int sides_left)
	{
		bool along_side = side_step == 1;
		int t = threadIdx.x;

		side = along_side ? t % Side : t / DEPTH;
		depth = along_side ? t / Side : t % DEPTH;
		side_gap = along_side ? 0 : BLAS_BLOCK / DEPTH;
		depth_gap = along_side ? BLAS_BLOCK / Side : 0;
		sides = sides_left;
		from = corner + side * side_step + depth * depth_step;
		gap = side_gap * side_step + depth_gap * depth_step;
		advance = DEPTH * depth_step;
	}

	DEVICE void fetch(int depths)
	{
		if (sides >= Side && depths >= DEPTH) {
#pragma unroll
			for (int i = 0; i < COUNT; i++)
				held[i] = from[i * gap];
		} else {
#pragma unroll
			for (int i = 0; i < COUNT; i++)
				held[i] = side + i * side_gap < sides &&
					depth + i * depth_gap < depths
				    ? from[i * gap]
				    : 0;
		}
		from += advance;
	}

	DEVICE void put(T (*slice)[Side + 4]) const
	{
		T *to = &slice[depth][side];

#pragma unroll
		for (int i = 0; i < COUNT; i++)
			to[i * (depth_gap * (Side + 4) + side_gap)] = held[i];
	}
};

template <class T> struct alignas(16) Four {
	T at[4];
};

/* Where a thread's ith row or column lies: they come in fours, 64 apart. */
DEVICE int
spread(int thread, int i)
{
	return i / 4 * 64 + thread * 4 + i % 4;
}

template <class T, int Side, int Each>
DEVICE void
multiply_slices(T (*sums)[Each], const T (*a)[Side + 4], const T (*b)[Side + 4],
    int x, int y)
{
#pragma unroll
	for (int d = 0; d < DEPTH; d++) {
		Four<T> from_a[Each / 4], from_b[Each / 4];

#pragma unroll
		for (int i = 0; i < Each; i += 4) {
			from_a[i / 4] = *(const Four<T> *)&a[d][spread(x, i)];
			from_b[i / 4] = *(const Four<T> *)&b[d][spread(y, i)];
		}
#pragma unroll
		for (int j = 0; j < Each; j++)
#pragma unroll
			for (int i = 0; i < Each; i++)
				sums[j][i] += from_a[i / 4].at[i % 4] *
				    from_b[j / 4].at[j % 4];
	}
}

/*
 * 16 x 16 threads hold a tile of c in registers.  The next slices of a and b
 * are on their way while the present ones are multiplied.
 */
template <class T, int Side>
DEVICE void
gemm_tile(const blas_job &job, int member)
{
	constexpr int EACH = Side / 16;
	__shared__ __align__(16) T slices[2][DEPTH][Side + 4];
	View<T> a(job.a, member), b(job.b, member), c(job.c, member);
	Corner corner(job, Side, Side);
	int rows = job.m - corner.row, columns = job.n - corner.column;
	Mover<T, Side> move_a(&a(corner.row, 0), a.down, a.across, rows);
	Mover<T, Side> move_b(&b(0, corner.column), b.across, b.down, columns);
	T alpha = value_of<T>(job.alpha), sums[EACH][EACH] = {};
	int x = threadIdx.x % 16, y = threadIdx.x / 16;
	int left = alpha != 0 ? job.k : 0;

	move_a.fetch(left);
	move_b.fetch(left);
	while (left > 0) {
		move_a.put(slices[0]);
		move_b.put(slices[1]);
		__syncthreads();
		left -= DEPTH;
		move_a.fetch(left);
		move_b.fetch(left);
		multiply_slices<T, Side>(sums, slices[0], slices[1], x, y);
		__syncthreads();
	}

	T beta = value_of<T>(job.beta), *to = &c(corner.row, corner.column);
#pragma unroll
	for (int j = 0; j < EACH; j++)
#pragma unroll
		for (int i = 0; i < EACH; i++)
			if (spread(x, i) < rows && spread(y, j) < columns)
				blend(
				    to[spread(x, i) + spread(y, j) * c.across],
				    alpha * sums[j][i], beta);
}

/*
 * Multiply a panel of a by the columns J of b, and blend that into c.  Folds
 * keep the sums in registers, which a loop in the warp form would not.
 */
template <class T, int... J>
DEVICE void
multiply_panel(std::integer_sequence<int, J...>,
    const T (*panel)[BLAS_PANEL_ROWS], int depth, const T *from,
    const View<T> &b, T *to, const View<T> &c, bool inside, T alpha, T beta)
{
	T sums[sizeof...(J)] = {};

	for (int d = 0; d < depth; d++, from += b.down)
		((sums[J] += panel[d][threadIdx.x] * from[J * b.across]), ...);
	if (inside)
		(blend(to[threadIdx.x + J * c.across], alpha * sums[J], beta),
		    ...);
}

/*
 * A block is one warp, which a CPU runs as a few vectors: a thread has a row
 * of c.  It copies a panel of a that fits the first cache, and sweeps it over
 * the columns, as many at a time as there are registers for.  Each thread
 * reads only what it copied, so there are no barriers.
 */
template <class T, int Width>
DEVICE void
gemm_panel(const blas_job &job, int member)
{
	constexpr int MOST = 768 / sizeof(T);
	__shared__ T panel[MOST][BLAS_PANEL_ROWS];
	View<T> a(job.a, member), b(job.b, member), c(job.c, member);
	Corner corner(job, BLAS_PANEL_ROWS, BLAS_PANEL_COLUMNS);
	int columns = min(job.n - corner.column, BLAS_PANEL_COLUMNS);
	int x = threadIdx.x;
	bool inside = x < job.m - corner.row;
	T alpha = value_of<T>(job.alpha), beta = value_of<T>(job.beta);
	int k = alpha != 0 ? job.k : 0, done = 0;

	do {
		const T *from = &a(corner.row, done);
		int depth = min(k - done, MOST), j = 0;

		if (a.down == 1)
			for (int d = 0; d < depth; d++)
				panel[d][x] =
				    inside ? from[x + d * a.across] : 0;
		else
			for (int d = 0; d < depth; d++)
				panel[d][x] = inside ? from[x * a.down + d] : 0;
		for (; j + Width <= columns; j += Width)
			multiply_panel<T>(
			    std::make_integer_sequence<int, Width>(), panel,
			    depth, &b(done, corner.column + j), b,
			    &c(corner.row, corner.column + j), c, inside, alpha,
			    beta);
		for (; j < columns; j++)
			multiply_panel<T>(std::make_integer_sequence<int, 1>(),
			    panel, depth, &b(done, corner.column + j), b,
			    &c(corner.row, corner.column + j), c, inside, alpha,
			    beta);
		beta = 1;
		done += depth;
	} while (done < k);
}

template <void Multiply(const blas_job &, int)>
DEVICE void
each_member(const blas_job &job)
{
	for (unsigned member = blockIdx.y; member < job.count;
	    member += gridDim.y)
		Multiply(job, member);
}

KERNELS(gemm_small, each_member<gemm_tile<T, BLAS_SMALL_TILE>>)
KERNEL_IN(float, cublas_sgemm_large, each_member<gemm_tile<T, BLAS_LARGE_TILE>>)
/* The sums fill half the registers: of 16 with 32 bytes, or of 32 with 64. */
KERNELS(gemm_narrow, each_member<gemm_panel<T, 8 / sizeof(T)>>)
KERNELS(gemm_wide, each_member<gemm_panel<T, 32 / sizeof(T)>>)
