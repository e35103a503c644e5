/* cuSPARSE's kernels for c = alpha a b + beta c. */

template <class T>
DEVICE Complex<T>
term(const sparse_job &job, long long entry, long long row, long long column)
{
	Complex<T> value = load<T>(job.a.values,
	    entry + blockIdx.y * job.a.minors.stride, job.a.type);
	Complex<T> other =
	    load<T>(job.b.data, place(job.b, row, column), job.b.type);

	return value.conjugate(job.a.conjugate ? -1 : 1) *
	    other.conjugate(job.b.conjugate ? -1 : 1);
}

/* The usual case, without a choice of types for each entry. */
template <class T>
DEVICE T
plain_sum(const sparse_job &job, int entry, int end, int step, long long column)
{
	long long member = blockIdx.y * job.a.minors.stride;
	const T *values = (T *)job.a.values + member;
	const int *minors = (int *)job.a.minors.data + member;
	const T *b = (T *)job.b.data + place(job.b, -job.a.minors.base, column);
	T sum = 0;

	for (; entry < end; entry += step)
		sum += values[entry] * b[minors[entry] * job.b.down];
	return sum;
}

/* A group of threads makes an element of c from a line of a. */
template <class T>
DEVICE void
gather(const sparse_job &job)
{
	constexpr int real = is_single<T> ? CUDA_R_32F : CUDA_R_64F;
	Complex<T> alpha = number_of<T>(job.alpha), sum = {};
	int group = 1 << job.group_bits, lane = threadIdx.x & (group - 1);
	bool inside = thread_index() < job.threads;
	Cell cell(job.c, job.c.rows, thread_index() >> job.group_bits);

	if (inside && !alpha.is_zero()) {
		long long entry = start_of(job.a, cell.i) + lane;
		long long end = start_of(job.a, cell.i + 1);

		if (job.a.type == real && job.b.type == real &&
		    !job.a.minors.wide && job.a.count < 0x7fff0000)
			sum.x = plain_sum<T>(job, entry, end, group, cell.j);
		else
			for (; entry < end; entry += group)
				sum = sum +
				    term<T>(job, entry,
					get(job.a.minors, entry), cell.j);
	}
	for (int gap = group / 2; gap > 0; gap /= 2)
		sum = sum +
		    Complex<T>{__shfl_xor_sync(~0U, sum.x, gap),
			__shfl_xor_sync(~0U, sum.y, gap)};
	if (!inside || lane > 0)
		return;

	Complex<T> beta = number_of<T>(job.beta);
	long long at = place(job.c, cell.i, cell.j);
	sum = scaled(alpha, sum);
	if (!beta.is_zero())
		sum = sum + scaled(beta, load<T>(job.c.data, at, job.c.type));
	store(job.c.data, at, job.c.type, sum);
}

/* A thread adds one entry's share to one column of c, which is made of T. */
template <class T>
DEVICE void
scatter(const sparse_job &job)
{
	Complex<T> alpha = number_of<T>(job.alpha);

	if (thread_index() >= job.threads || alpha.is_zero())
		return;

	Cell cell(job.c, job.a.count, thread_index());
	long long major = line_of(job.a, cell.i),
		  minor = get(job.a.minors, cell.i);
	Complex<T> share = scaled(alpha,
	    term<T>(job, cell.i, job.transposed ? major : minor, cell.j));
	long long at = place(job.c, job.transposed ? minor : major, cell.j);
	int parts = job.c.type == complex_type<T> ? 2 : 1;
	for (int i = 0; i < parts; i++)
		atomicAdd((T *)job.c.data + at * parts + i,
		    i ? share.y : share.x);
}

/* c = beta b */
template <class T>
DEVICE void
scale(const sparse_job &job)
{
	Complex<T> beta = number_of<T>(job.beta), value = {};
	Cell cell(job.c, job.c.rows, thread_index());

	if (thread_index() >= job.threads)
		return;
	if (!beta.is_zero())
		value = scaled(beta,
		    load<T>(job.b.data, place(job.b, cell.i, cell.j),
			job.b.type));
	store(job.c.data, place(job.c, cell.i, cell.j), job.c.type, value);
}

KERNELS(gather)
KERNELS(scatter)
KERNELS(scale)
