/*
 * cuBLAS's kernels for any type and shape.  They go element by element, and
 * turn such operands into real, general matrices for the other kernels.
 */

DEVICE bool
is_stored(const blas_operand &operand, int i, int j)
{
	return operand.shape == BLAS_GENERAL ||
	    (operand.lower ? i >= j : i <= j);
}

template <class T>
DEVICE Complex<T>
element(const blas_operand &operand, Member member, int i, int j)
{
	int shape = operand.shape;
	bool stored = is_stored(operand, i, j);

	if (shape >= BLAS_UNIT_TRIANGULAR && i == j)
		return {1, 0};
	if (shape == BLAS_IDENTITY || (shape >= BLAS_TRIANGULAR && !stored))
		return {};

	Complex<T> value = load<T>(member.data,
	    member.first + (stored ? i : j) * operand.down +
		(stored ? j : i) * operand.across,
	    operand.type);
	if (shape == BLAS_HERMITIAN)
		value.y = i == j ? 0 : stored ? value.y : -value.y;
	return value.conjugate(operand.conjugate ? -1 : 1);
}

/*
 * c = alpha a factor + beta b, in the part of c that is stored.  A term whose
 * scalar is 0 is not read.  A block makes a tile, or a chunk of one column.
 */
template <class T>
DEVICE void
mix(const blas_job &job, int member)
{
	bool tall = job.n == 1;
	Corner corner(job, tall ? BLAS_CHUNK : BLAS_TILE, BLAS_TILE);
	Complex<T> alpha = number_of<T>(job.alpha),
		   beta = number_of<T>(job.beta);
	Member a(job.a, member), b(job.b, member), c(job.c, member);

	for (unsigned y = threadIdx.y; y < BLAS_TILE; y += ROWS) {
		unsigned i =
		    corner.row + (tall ? y * BLAS_TILE : 0) + threadIdx.x;
		unsigned j = tall ? 0 : corner.column + y;
		Complex<T> sum = {};

		if (i >= job.m || j >= job.n || !is_stored(job.c, i, j))
			continue;
		if (!alpha.is_zero()) {
			sum = scaled(alpha, element<T>(job.a, a, i, j));
			if (job.factor.data)
				sum = sum *
				    element<T>(job.factor,
					Member(job.factor, member), i, j);
		}
		if (!beta.is_zero())
			sum = sum + scaled(beta, element<T>(job.b, b, i, j));
		if (job.c.shape == BLAS_HERMITIAN && i == j)
			sum.y = 0;
		store(c.data,
		    c.first + (int)i * job.c.down + (int)j * job.c.across,
		    job.c.type, sum);
	}
}

/* Apply a function to the m n k elements of c.  GELU is the one with tanh. */
template <class T>
DEVICE void
apply(const blas_job &job)
{
	constexpr T scale = 0.7978845608028654, cubic = 0.044715;
	size_t i = (size_t)blockIdx.x * BLAS_BLOCK + threadIdx.x;

	if (i >= (size_t)job.m * job.n * job.k)
		return;

	T &x = ((T *)job.c.data)[i];
	if (job.function < BLAS_GELU) {
		x = job.function == BLAS_MAGNITUDE ? fabs(x) : x < 0 ? 0 : x;
		return;
	}

	T t = tanh(scale * (x + cubic * x * x * x));
	T slope = scale * (1 + 3 * cubic * x * x) * (1 - t * t);
	x = job.function == BLAS_GELU ? x * (1 + t) / 2
				      : (1 + t + x * slope) / 2;
}

KERNELS(mix, each_member<mix<T>>)
KERNELS(apply, apply<T>)
