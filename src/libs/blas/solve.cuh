/* cuBLAS's kernels for triangular systems and LU, real or complex. */

template <class T> struct Cells {
	Member member;
	long long down, across;
	bool complex;

	DEVICE
	Cells(const blas_operand &operand, int index)
	    : member(operand, index), down(operand.down),
	      across(operand.across), complex(operand.type == complex_type<T>)
	{
	}

	DEVICE Complex<T> operator()(int i, int j) const
	{
		long long at = member.first + i * down + j * across;

		if (complex)
			return ((Complex<T> *)member.data)[at];
		return {((T *)member.data)[at], 0};
	}

	DEVICE void set(int i, int j, Complex<T> value) const
	{
		long long at = member.first + i * down + j * across;

		if (complex)
			((Complex<T> *)member.data)[at] = value;
		else
			((T *)member.data)[at] = value.x;
	}

	DEVICE void swap_rows(int i, int other, int j) const
	{
		Complex<T> old = (*this)(i, j);

		set(i, j, (*this)(other, j));
		set(other, j, old);
	}
};

/* Scaling the divisor first keeps its square finite. */
template <class T>
DEVICE Complex<T>
divided(Complex<T> a, Complex<T> b)
{
	if (b.y != 0) {
		T size = fmax(fabs(b.x), fabs(b.y));
		Complex<T> unit = {b.x / size, -b.y / size};

		a = a * unit;
		b = b * unit;
	}
	return {a.x / b.x, a.y / b.x};
}

/* Solve a x = c in place for a small triangle.  A thread has a column. */
template <class T>
DEVICE void
substitute(const blas_job &job, int member)
{
	Cells<T> a(job.a, member), c(job.c, member);
	unsigned j = blockIdx.x * BLAS_TILE + threadIdx.x;
	int first = job.a.lower ? 0 : job.m - 1, step = job.a.lower ? 1 : -1;
	T sign = job.a.conjugate ? -1 : 1;

	if (j >= job.n)
		return;
	for (int i = first; i >= 0 && i < job.m; i += step) {
		Complex<T> rest = c(i, j);

		for (int p = first; p != i; p += step)
			rest = rest - scaled(a(i, p).conjugate(sign), c(p, j));
		if (job.a.shape == BLAS_TRIANGULAR)
			rest = divided(rest, a(i, i).conjugate(sign));
		c.set(i, j, rest);
	}
}

/* The row of column k's largest element, from the diagonal down. */
template <class T>
DEVICE int
find_pivot(const Cells<T> &c, int k, int m)
{
	T largest = -1;
	int pivot = k;

	for (int i = k; i < m; i++) {
		T size = fabs(c(i, k).x) + fabs(c(i, k).y);

		if (size > largest)
			largest = size, pivot = i;
	}
	return pivot;
}

/* A block factors some columns of c, with partial pivoting if there are pivots. */
template <class T>
DEVICE void
factor(const blas_job &job, int member)
{
	Cells<T> c(job.c, member);
	int m = job.m, n = job.n, singular = 0;
	int t = threadIdx.y * BLAS_TILE + threadIdx.x;

	for (int k = job.first; k < min(m, n); k++) {
		int pivot = job.pivots ? find_pivot(c, k, m) : k;
		Complex<T> divisor = c(pivot, k);

		if (t == 0 && job.pivots)
			job.pivots[(size_t)member * m + k] = pivot + 1;
		if (divisor.is_zero() && !singular)
			singular = k + 1;
		__syncthreads();
		for (int j = job.first + t; j < n && pivot != k; j += BLAS_BLOCK)
			c.swap_rows(k, pivot, j);
		__syncthreads();
		for (int i = k + 1 + t; i < m && !divisor.is_zero();
		    i += BLAS_BLOCK)
			c.set(i, k, divided(c(i, k), divisor));
		__syncthreads();
		for (int j = k + 1 + threadIdx.y; j < n; j += ROWS)
			for (int i = k + 1 + threadIdx.x; i < m; i += BLAS_TILE)
				c.set(i, j, c(i, j) - scaled(c(k, j), c(i, k)));
		__syncthreads();
	}
	if (t == 0 && job.singular && !job.singular[member])
		job.singular[member] = singular;
}

/* Swap c's rows as the pivots up to k say, and note the first 0 on a's diagonal. */
template <class T>
DEVICE void
permute(const blas_job &job, int member)
{
	Cells<T> a(job.a, member), c(job.c, member);
	unsigned j = blockIdx.x * BLAS_TILE + threadIdx.x;

	for (int turn = job.first; turn < job.k && j < job.n && job.pivots;
	    turn++) {
		int i = job.backwards ? job.k - 1 - turn : turn;

		c.swap_rows(i, job.pivots[(size_t)member * job.m + i] - 1, j);
	}
	if (j == 0 && job.singular) {
		int i = 0;

		while (i < job.m && !a(i, i).is_zero())
			i++;
		job.singular[member] = i < job.m ? i + 1 : 0;
	}
}

KERNELS(substitute, each_member<substitute<T>>)
KERNELS(factor, each_member<factor<T>>)
KERNELS(permute, each_member<permute<T>>)
