/* cuBLAS's kernels that pass over a matrix once, in blocks of 32 x 8. */

constexpr int ROWS = BLAS_BLOCK / BLAS_TILE;

/* c = alpha a b + beta c for vectors b and c, with a's columns contiguous. */
template <class T>
DEVICE void
gemv_by_columns(const blas_job &job)
{
	__shared__ T sums[ROWS][BLAS_TILE];
	View<T> a(job.a), b(job.b), c(job.c);
	T alpha = value_of<T>(job.alpha), sum = 0;
	unsigned x = threadIdx.x, y = threadIdx.y;
	unsigned i = blockIdx.x * BLAS_TILE + x;

	if (alpha != 0 && i < job.m)
#pragma unroll 4
		for (unsigned j = y; j < job.k; j += ROWS)
			sum += a.data[i + j * a.across] * b(j);
	sums[y][x] = sum;
	__syncthreads();
	if (y > 0 || i >= job.m)
		return;
	for (int other = 1; other < ROWS; other++)
		sum += sums[other][x];
	blend(c(i), alpha * sum, value_of<T>(job.beta));
}

/* The same with a's rows contiguous: a row of threads makes each element. */
template <class T>
DEVICE void
gemv_by_rows(const blas_job &job)
{
	__shared__ T sums[BLAS_GEMV_OUTPUTS][BLAS_TILE];
	View<T> a(job.a), b(job.b), c(job.c);
	T alpha = value_of<T>(job.alpha), sum = 0;
	unsigned x = threadIdx.x, y = threadIdx.y;
	unsigned i = blockIdx.x * BLAS_GEMV_OUTPUTS + y;
	unsigned k = alpha != 0 && i < job.m ? job.k : 0;
	const T *row = a.data + i * a.down;

	if (b.down == 1)
#pragma unroll 4
		for (unsigned j = x; j < k; j += BLAS_TILE)
			sum += row[j] * b.data[j];
	else
		for (unsigned j = x; j < k; j += BLAS_TILE)
			sum += row[j] * b(j);
	sums[y][x] = sum;
	__syncthreads();
	if (x > 0 || i >= job.m)
		return;
	for (int other = 1; other < BLAS_TILE; other++)
		sum += sums[y][other];
	blend(c(i), alpha * sum, value_of<T>(job.beta));
}

/* c += alpha a b' for vectors a and b. */
template <class T>
DEVICE void
ger(const blas_job &job)
{
	View<T> a(job.a), b(job.b), c(job.c);
	Corner corner(job, BLAS_TILE, BLAS_TILE);
	T alpha = value_of<T>(job.alpha);
	unsigned i = corner.row + threadIdx.x;

	if (alpha == 0 || i >= job.m)
		return;
	T factor = alpha * a(i);
	for (int y = threadIdx.y; y < BLAS_TILE; y += ROWS)
		if (y < job.n - corner.column)
			c.data[i + (corner.column + y) * c.across] +=
			    factor * b(corner.column + y);
}

/* tile[j][i] = factor op(i, j), read in the order of memory, or not at all. */
template <class T>
DEVICE void
stage_tile(T (*tile)[BLAS_TILE + 1], const blas_job &job, View<T> op, T factor,
    Corner corner)
{
	const T *from = &op(corner.row, corner.column);
	int rows = factor != 0 ? job.m - corner.row : 0;
	int columns = job.n - corner.column, x = threadIdx.x;

	for (int y = threadIdx.y; y < BLAS_TILE; y += ROWS)
		if (op.down == 1)
			tile[y][x] = x < rows && y < columns
			    ? factor * from[x + y * op.across]
			    : 0;
		else
			tile[x][y] = y < rows && x < columns
			    ? factor * from[x + y * op.down]
			    : 0;
}

/* c = alpha a + beta b. */
template <class T>
DEVICE void
geam(const blas_job &job)
{
	__shared__ T tiles[2][BLAS_TILE][BLAS_TILE + 1];
	View<T> c(job.c);
	Corner corner(job, BLAS_TILE, BLAS_TILE);
	T *to = &c(corner.row, corner.column);
	int x = threadIdx.x;

	stage_tile<T>(tiles[0], job, job.a, value_of<T>(job.alpha), corner);
	stage_tile<T>(tiles[1], job, job.b, value_of<T>(job.beta), corner);
	__syncthreads();
	for (int y = threadIdx.y; y < BLAS_TILE; y += ROWS)
		if (x < job.m - corner.row && y < job.n - corner.column)
			to[x + y * c.across] = tiles[0][y][x] + tiles[1][y][x];
}

KERNELS(gemv_by_columns, gemv_by_columns<T>)
KERNELS(gemv_by_rows, gemv_by_rows<T>)
KERNELS(ger, ger<T>)
KERNELS(geam, geam<T>)
