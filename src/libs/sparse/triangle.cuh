/* cuSPARSE's kernels that go through a triangle's levels, a thread to a row. */

/* A launch of several blocks has only one level. */
template <class Visit>
DEVICE void
each_row(const sparse_job &job, Visit visit)
{
	const sparse_triangle &t = job.triangle;

	for (int level = t.first; level < t.end; level++) {
		for (long long i = t.levels[level] + thread_index();
		    i < t.levels[level + 1]; i += gridDim.x * SPARSE_BLOCK)
			visit(t.order[i]);
		__syncthreads();
	}
}

/* The divisor is scaled first, so that its square cannot overflow. */
template <class T>
DEVICE Complex<T>
divided(Complex<T> a, Complex<T> b)
{
	if (b.y == 0)
		return {a.x / b.x, a.y / b.x};

	T size = fabs(b.x) + fabs(b.y);
	Complex<T> turn = {b.x / size, -b.y / size}, top = a * turn;
	T bottom = (b * turn).x;
	return {top.x / bottom, top.y / bottom};
}

/* Finds c from a c = alpha b.  The two vectors may be one. */
template <class T>
DEVICE void
solve(const sparse_job &job)
{
	const sparse_triangle &t = job.triangle;
	int type = job.a.type;
	auto value = [&](int entry) {
		return load<T>(job.a.values, entry, type)
		    .conjugate(job.a.conjugate ? -1 : 1);
	};

	each_row(job, [&](int row) {
		Complex<T> rest = scaled(number_of<T>(job.alpha),
		    load<T>(job.b.data, row, type));

		for (int i = t.starts[row]; i < t.starts[row + 1]; i++) {
			int entry = t.entries[i];

			rest = rest -
			    scaled(value(entry),
				load<T>(job.c.data, t.columns[entry], type));
		}
		store(job.c.data, row, type,
		    job.unit ? rest : divided(rest, value(t.diagonals[row])));
	});
}

template <class T>
DEVICE Complex<T>
pivot_of(const sparse_job &job, int row)
{
	int entry = job.triangle.diagonals[row];

	return entry < job.a.count ? load<T>(job.a.values, entry, job.a.type)
				   : Complex<T>{};
}

/* Clears an entry with the row that its column names, and keeps the factor there. */
template <class T>
DEVICE void
eliminate(const sparse_job &job, int entry, int end)
{
	const int *columns = job.triangle.columns;
	int type = job.a.type, above = columns[entry];
	int other = get(job.a.majors, above);
	int other_end = get(job.a.majors, above + 1);
	Complex<T> ratio = divided(load<T>(job.a.values, entry, type),
	    pivot_of<T>(job, above));

	store(job.a.values, entry, type, ratio);
	for (int i = entry + 1; i < end; i++) {
		while (other < other_end && columns[other] < columns[i])
			other++;
		if (other < other_end && columns[other] == columns[i])
			store(job.a.values, i, type,
			    load<T>(job.a.values, i, type) -
				scaled(ratio,
				    load<T>(job.a.values, other, type)));
	}
}

/* Turns a into its factors.  A boost makes beta of a pivot no larger than alpha. */
template <class T>
DEVICE void
factor(const sparse_job &job)
{
	const sparse_triangle &t = job.triangle;

	each_row(job, [&](int row) {
		for (int i = t.starts[row]; i < t.starts[row + 1]; i++)
			eliminate<T>(job, t.entries[i],
			    get(job.a.majors, row + 1));

		Complex<T> pivot = pivot_of<T>(job, row);
		if (job.boosts && t.diagonals[row] < job.a.count &&
		    hypot(pivot.x, pivot.y) <= value_of<T>(job.alpha)) {
			pivot = number_of<T>(job.beta);
			store(job.a.values, t.diagonals[row], job.a.type,
			    pivot);
		}
		if (pivot.is_zero())
			atomicMin(job.pivot, (unsigned)row);
	});
}

KERNELS(solve)
KERNELS(factor)
