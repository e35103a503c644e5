/* c = alpha a b + beta c: in tiles for a GPU, and in panels for a CPU. */

template <class T> struct alignas(16) Four {
	T at[4];
};

/* Whether fours that start at multiples of a step can be moved at once. */
template <class T>
DEVICE bool
is_aligned(const T *start, long long step)
{
	return ((size_t)start | step * sizeof(T)) % alignof(Four<T>) == 0;
}

/*
 * Part of an operand in shared memory: Depth rows of Side elements.  Every fourth
 * row starts eight banks further on, so a warp that writes down the rows meets
 * each bank once.
 */
template <class T, int Side, int Depth> struct alignas(16) Slice {
	static constexpr int SKEW = 32 / sizeof(T);
	T at[Depth * Side + Depth / 4 * SKEW];

	DEVICE static int start_of(int row)
	{
		return row * Side + row / 4 * SKEW;
	}

	DEVICE T *operator[](int row)
	{
		return at + start_of(row);
	}
};

/*
 * One thread's share of moving an operand's slices, Side by Depth, into shared
 * memory.  It moves fours that lie along whichever way is contiguous.
 */
template <class T, int Side, int Depth, int Threads> struct Mover {
	static constexpr int COUNT = Side * Depth / 4 / Threads;
	static constexpr int SIDE_GAP = 4 * Threads / Depth;
	static constexpr int DEPTH_GAP = 4 * Threads / Side;
	static_assert(DEPTH_GAP % 4 == 0, "put() adds the starts of rows");
	const T *from;
	long long unit, gap, advance;
	int side, depth, sides;
	bool along_side, whole;
	Four<T> held[COUNT];

	DEVICE
	Mover(const T *corner, long long side_step, long long depth_step,
	    int sides_left)
	{
		int t = threadIdx.x;

		along_side = side_step == 1;
		side = along_side ? 4 * t % Side : 4 * t / Depth;
		depth = along_side ? 4 * t / Side : 4 * t % Depth;
		sides = sides_left;
		from = corner + side * side_step + depth * depth_step;
		unit = along_side ? 1 : depth_step;
		gap =
		    along_side ? DEPTH_GAP * depth_step : SIDE_GAP * side_step;
		advance = Depth * depth_step;
		whole = sides >= Side && unit == 1 &&
		    is_aligned(corner, along_side ? depth_step : side_step);
	}

	DEVICE bool is_inside(int i, int e, int depths) const
	{
		return along_side
		    ? side + e < sides && depth + i * DEPTH_GAP < depths
		    : side + i * SIDE_GAP < sides && depth + e < depths;
	}

	DEVICE void fetch(int depths)
	{
		if (whole && depths >= Depth) {
#pragma unroll
			for (int i = 0; i < COUNT; i++)
				held[i] = *(const Four<T> *)(from + i * gap);
		} else {
#pragma unroll
			for (int i = 0; i < 4 * COUNT; i++)
				held[i / 4].at[i % 4] =
				    is_inside(i / 4, i % 4, depths)
				    ? from[i / 4 * gap + i % 4 * unit]
				    : 0;
		}
		from += advance;
	}

	DEVICE void put(Slice<T, Side, Depth> &slice) const
	{
		T *to = slice[depth] + side;

		if (along_side) {
#pragma unroll
			for (int i = 0; i < COUNT; i++)
				*(Four<T> *)(to + slice.start_of(i * DEPTH_GAP)) =
				    held[i];
		} else {
#pragma unroll
			for (int i = 0; i < 4 * COUNT; i++)
				to[i / 4 * SIDE_GAP + i % 4 * Side] =
				    held[i / 4].at[i % 4];
		}
	}
};

/*
 * A thread's part of a tile of c, in registers.  A warp is 8 threads down and 4
 * across, and each has its rows and columns in fours, one warp's width apart.
 */
template <class T, int Rows, int Columns, int Down, int Across> struct Sums {
	static constexpr int THREADS = Rows / Down * Columns / Across;
	static constexpr int WARPS_DOWN = Rows / Down / 8;
	int row =
	    threadIdx.x / 32 % WARPS_DOWN * 8 * Down + threadIdx.x % 8 * 4;
	int column = threadIdx.x / 32 / WARPS_DOWN * 4 * Across +
	    threadIdx.x % 32 / 8 * 4;
	T at[Across][Down] = {};

	/* Its share of one column of a and one row of b. */
	struct Factors {
		Four<T> a[Down / 4], b[Across / 4];
	};

	DEVICE Factors read(const T *a, const T *b) const
	{
		Factors f;

#pragma unroll
		for (int i = 0; i < Down / 4; i++)
			f.a[i] = *(const Four<T> *)&a[row + 32 * i];
#pragma unroll
		for (int j = 0; j < Across / 4; j++)
			f.b[j] = *(const Four<T> *)&b[column + 16 * j];
		return f;
	}

	/* To and fro, so that each product shares a factor with the last. */
	DEVICE void add(const Factors &f)
	{
#pragma unroll
		for (int n = 0; n < Across * Down; n++) {
			int j = n / Down,
			    i = j % 2 ? Down - 1 - n % Down : n % Down;

			at[j][i] += f.a[i / 4].at[i % 4] * f.b[j / 4].at[j % 4];
		}
	}

	DEVICE void blend_into(T *c, long long across, int rows, int columns,
	    T alpha, T beta) const
	{
		bool whole = rows >= Rows && beta == 0 && is_aligned(c, across);

#pragma unroll
		for (int j = 0; j < Across; j++) {
			int y = column + j / 4 * 16 + j % 4;
			T *to = c + row + y * across;

			if (y < columns && whole) {
#pragma unroll
				for (int i = 0; i < Down; i += 4)
					*(Four<T> *)(to +
					    8 * i) = {alpha * at[j][i],
					    alpha * at[j][i + 1],
					    alpha * at[j][i + 2],
					    alpha * at[j][i + 3]};
			} else if (y < columns) {
#pragma unroll
				for (int i = 0; i < Down; i++)
					if (row + i / 4 * 32 + i % 4 < rows)
						blend(to[i / 4 * 32 + i % 4],
						    alpha * at[j][i], beta);
			}
		}
	}
};

/*
 * The next slices of a and b are on their way while the present ones are
 * multiplied, and go to the other half of shared memory.  The factors are read
 * one step ahead too, so there is work to do right after each barrier.
 */
template <class T, int Rows, int Columns, int Depth, int Down, int Across>
DEVICE void
gemm_tile(const blas_job &job, int member)
{
	__shared__ Slice<T, Rows, Depth> slices_a[2];
	__shared__ Slice<T, Columns, Depth> slices_b[2];
	View<T> a(job.a, member), b(job.b, member);
	Corner corner(job, Rows, Columns);
	int rows = job.m - corner.row, columns = job.n - corner.column;
	Sums<T, Rows, Columns, Down, Across> sums;
	Mover<T, Rows, Depth, sums.THREADS> move_a(&a(corner.row, 0), a.down,
	    a.across, rows);
	Mover<T, Columns, Depth, sums.THREADS> move_b(&b(0, corner.column),
	    b.across, b.down, columns);
	int left = value_of<T>(job.alpha) != 0 ? job.k : 0;

	move_a.fetch(left);
	move_b.fetch(left);
	move_a.put(slices_a[0]);
	move_b.put(slices_b[0]);
	__syncthreads();

	auto next = sums.read(slices_a[0][0], slices_b[0][0]);
	for (int half = 0; left > 0;) {
		left -= Depth;
		move_a.fetch(left);
		move_b.fetch(left);
#pragma unroll
		for (int d = 1; d < Depth; d++) {
			auto factors = next;

			next = sums.read(slices_a[half][d], slices_b[half][d]);
			sums.add(factors);
		}
		half ^= 1;
		move_a.put(slices_a[half]);
		move_b.put(slices_b[half]);
		__syncthreads();

		auto last = next;
		next = sums.read(slices_a[half][0], slices_b[half][0]);
		sums.add(last);
	}
	__syncthreads();

	View<T> c(job.c, member);
	sums.blend_into(&c(corner.row, corner.column), c.across, rows, columns,
	    value_of<T>(job.alpha), value_of<T>(job.beta));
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

KERNELS(gemm_small,
    each_member<gemm_tile<T, BLAS_SMALL_TILE, BLAS_SMALL_TILE, 16, 4, 4>>)
KERNEL_IN(float, __launch_bounds__(BLAS_BLOCK / 2) cublas_sgemm_medium,
    each_member<gemm_tile<T, BLAS_LARGE_TILE, BLAS_SMALL_TILE, 16, 8, 8>>)
KERNEL_IN(float, __launch_bounds__(BLAS_BLOCK, 2) cublas_sgemm_large,
    each_member<gemm_tile<T, BLAS_LARGE_TILE, BLAS_LARGE_TILE, 16, 8, 8>>)
/* The sums fill half the registers: of 16 with 32 bytes, or of 32 with 64. */
KERNELS(gemm_narrow, each_member<gemm_panel<T, 8 / sizeof(T)>>)
KERNELS(gemm_wide, each_member<gemm_panel<T, 32 / sizeof(T)>>)
