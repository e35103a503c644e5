/* cuSPARSE's kernels between the sparse vector a and a dense one. */

/* c += alpha a */
template <class T>
DEVICE void
add(const sparse_job &job)
{
	if (thread_index() >= job.threads)
		return;

	long long at = get(job.a.minors, thread_index());
	store(job.c.data, at, job.c.type,
	    load<T>(job.c.data, at, job.c.type) +
		scaled(number_of<T>(job.alpha),
		    load<T>(job.a.values, thread_index(), job.a.type)));
}

/* Each block's share of a times b goes to c.  With no b, a is only added up. */
template <class T>
DEVICE void
dot(const sparse_job &job)
{
	__shared__ Complex<T> sums[SPARSE_BLOCK];
	Complex<T> sum = {};

	for (long long i = thread_index(); i < job.a.count; i += job.threads)
		sum = sum +
		    (job.b.data ? term<T>(job, i, get(job.a.minors, i), 0)
				: load<T>(job.a.values, i, job.a.type));
	sums[threadIdx.x] = sum;
	for (unsigned gap = SPARSE_BLOCK / 2; gap > 0; gap /= 2) {
		__syncthreads();
		if (threadIdx.x < gap)
			sums[threadIdx.x] =
			    sums[threadIdx.x] + sums[threadIdx.x + gap];
	}
	if (threadIdx.x == 0)
		store(job.c.data, blockIdx.x, job.c.type, sums[0]);
}

KERNELS(add)
KERNELS(dot)
