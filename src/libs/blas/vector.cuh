/* cuBLAS's kernels on vectors of m elements: x is a, and y is b. */

/*
 * Visit count elements from first on, sharing them among the block.  The copy
 * of the loop with unit steps is there for a CPU, to which it gives vector
 * loads.
 */
template <class T, class Visit>
DEVICE void
each_element(const blas_job &job, long long first, unsigned count, Visit visit)
{
	T *x = (T *)job.a.data + job.a.offset + first * job.a.down;
	T *y = (T *)job.b.data + job.b.offset + first * job.b.down;

	if (first >= job.m)
		return;
	count = min(count, (unsigned)(job.m - first));
	if (job.a.down == 1 && job.b.down == 1)
		for (unsigned i = threadIdx.x; i < count; i += BLAS_BLOCK)
			visit(x[i], y[i], (int)first + i);
	else
		for (unsigned i = threadIdx.x; i < count; i += BLAS_BLOCK)
			visit(x[(long long)i * job.a.down],
			    y[(long long)i * job.b.down], (int)first + i);
}

template <class T, class Visit>
DEVICE void
update(const blas_job &job, Visit visit)
{
	each_element<T>(job, (long long)blockIdx.x * BLAS_CHUNK, BLAS_CHUNK,
	    visit);
}

template <class T>
DEVICE void
axpy(const blas_job &job)
{
	T alpha = value_of<T>(job.alpha);

	if (alpha != 0)
		update<T>(job, [=](T &x, T &y, int) { y += alpha * x; });
}

template <class T>
DEVICE void
scal(const blas_job &job)
{
	T alpha = value_of<T>(job.alpha);

	update<T>(job, [=](T &x, T &, int) { x *= alpha; });
}

template <class T>
DEVICE void
copy(const blas_job &job)
{
	update<T>(job, [](T &x, T &y, int) { y = x; });
}

template <class T>
DEVICE void
exchange(const blas_job &job)
{
	update<T>(job, [](T &x, T &y, int) {
		T old = x;

		x = y;
		y = old;
	});
}

KERNELS(axpy, axpy<T>)
KERNELS(scal, scal<T>)
KERNELS(copy, copy<T>)
KERNELS(swap, exchange<T>)

/*
 * A reduction starts from zeros, takes elements, merges with another, and has
 * a result.
 */
template <class T, bool Magnitudes> struct Sum {
	typedef T Element;
	T sum;

	DEVICE void take(T x, T y, int)
	{
		sum += Magnitudes ? fabs(x) : x * y;
	}

	DEVICE void merge(const Sum &other)
	{
		sum += other.sum;
	}

	DEVICE T result() const
	{
		return sum;
	}
};

/*
 * Squares that would overflow or underflow are scaled and summed apart, after
 * Blue, "A portable Fortran program to find the Euclidean norm of a vector".
 */
template <class T> struct Norm {
	typedef T Element;
	static constexpr bool single = sizeof(T) == sizeof(float);
	static constexpr T limit = single ? 0x1p45 : 0x1p480;
	static constexpr T scale = single ? 0x1p90 : 0x1p600;
	T tiny, medium, huge;

	DEVICE void take(T x, T, int)
	{
		bool is_huge = fabs(x) > limit, is_tiny = fabs(x) < 1 / limit;
		T scaled = x * (is_huge ? 1 / scale : is_tiny ? T(scale) : 1);
		T square = scaled * scaled;

		huge += is_huge ? square : 0;
		tiny += is_tiny ? square : 0;
		medium += is_huge || is_tiny ? 0 : square;
	}

	DEVICE void merge(const Norm &other)
	{
		tiny += other.tiny;
		medium += other.medium;
		huge += other.huge;
	}

	DEVICE T result() const
	{
		if (huge > 0)
			return sqrt(huge + medium / scale / scale) * scale;
		if (medium == 0)
			return sqrt(tiny) / scale;
		return sqrt(medium + tiny / scale / scale);
	}
};

/* The first element of the greatest or least magnitude, counting from 1. */
template <class T, bool Greatest> struct Extreme {
	typedef T Element;
	T magnitude;
	int place;

	DEVICE void take(T x, T, int index)
	{
		merge({fabs(x), index + 1});
	}

	DEVICE void merge(const Extreme &other)
	{
		bool better = Greatest ? other.magnitude > magnitude
				       : other.magnitude < magnitude;
		bool earlier =
		    other.magnitude == magnitude && other.place < place;
		/* A NaN gives way, or it would hide what follows it. */
		bool vacant = place == 0 ||
		    (isnan(magnitude) &&
			(!isnan(other.magnitude) || other.place < place));

		if (other.place != 0 && (vacant || better || earlier))
			*this = other;
	}

	DEVICE int result() const
	{
		return place;
	}
};

/*
 * With k of 0, each block reduces n elements; then a launch of one block
 * merges the k partial results.  A grid of one block stores the result in c.
 * The order is fixed, so results repeat exactly.
 */
template <class Reduction>
DEVICE void
reduce(const blas_job &job)
{
	static_assert(sizeof(Reduction) <= BLAS_PARTIAL_SIZE, "too large");
	typedef typename Reduction::Element T;
	__shared__ Reduction all[BLAS_BLOCK];
	Reduction *partials = (Reduction *)job.partials;
	Reduction mine = {};
	int t = threadIdx.x;

	if (job.k == 0)
		each_element<T>(job, (long long)blockIdx.x * job.n, job.n,
		    [&](T &x, T &y, int i) { mine.take(x, y, i); });
	for (int i = t; i < job.k; i += BLAS_BLOCK)
		mine.merge(partials[i]);
	for (int half = BLAS_BLOCK / 2; half > 0; half /= 2) {
		if (t >= half && t < 2 * half)
			all[t] = mine;
		__syncthreads();
		if (t < half)
			mine.merge(all[t + half]);
	}
	if (t == 0 && gridDim.x > 1)
		partials[blockIdx.x] = mine;
	else if (t == 0)
		((decltype(mine.result()) *)job.c.data)[job.c.offset] =
		    mine.result();
}

KERNELS(dot, reduce<Sum<T, false>>)
KERNELS(asum, reduce<Sum<T, true>>)
KERNELS(nrm2, reduce<Norm<T>>)
KERNELS(amax, reduce<Extreme<T, true>>)
KERNELS(amin, reduce<Extreme<T, false>>)
