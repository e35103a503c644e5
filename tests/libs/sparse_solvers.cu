// flags: -lcusparse
// variants: default thread
// What an iterative solver takes from cuSPARSE, against loops on the host:
// arithmetic on vectors, triangular systems and incomplete factors.
#include "sparse.hpp"

static const cusparseOperation_t PLAIN = CUSPARSE_OPERATION_NON_TRANSPOSE;
static const cusparseSpSVAlg_t USUAL = CUSPARSE_SPSV_ALG_DEFAULT;
static const cusparseSolvePolicy_t LEVELS = CUSPARSE_SOLVE_POLICY_USE_LEVEL;

// The sparse vector has every third element.  Sums are of type S.
template <class T, class S = T>
static void
vectors(int count)
{
	Twin<int> indices(count + 1);
	Grid<T> values(count, 1);
	Grid<S> on_device(1, 1);
	Dense<T> y(3 * count + 1, 1);
	Table x(y.rows, 1,
	    [&](int i, int) { return i % 3 == 1 ? values(i / 3, 0) : 0; });
	Scalar<S> alpha(2, 1), beta(-3, 0);
	cusparseSpVecDescr_t sparse;
	S result;

	for (int i = 0; i < count; i++)
		indices.host[i] = 3 * i + 2;
	indices.upload();
	OK(cusparseCreateSpVec(&sparse, y.rows, count, indices.device, values,
	    CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ONE, values.type));
	WITH_BUFFER(cusparseSpVV, , PLAIN, sparse, y.vector, &result,
	    type_of<S>);
	EXPECT(number(result) == (x.turned(false) * y)(0, 0));
	OK(cusparseSetPointerMode(handle, CUSPARSE_POINTER_MODE_DEVICE));
	WITH_BUFFER(cusparseSpVV, , CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE,
	    sparse, y.vector, on_device.device, type_of<S>);
	EXPECT(on_device.becomes(x.turned(true) * y));
	OK(cusparseSetPointerMode(handle, CUSPARSE_POINTER_MODE_HOST));
	if (sizeof(T) > 1) {
		OK(cusparseAxpby(handle, &alpha.value, sparse, &beta.value,
		    y.vector));
		EXPECT(y.becomes(sum(alpha, x, beta, y)));
	}

	Dense<T> longer(y.rows + 1, 1);
	INVALID(cusparseAxpby(handle, &alpha.value, sparse, &beta.value,
	    longer.vector));
	INVALID(cusparseSpVV(handle, PLAIN, sparse, y.vector, NULL, type_of<S>,
	    buffer));
	EXPECT_SAME(cusparseSpVV(handle, PLAIN, sparse, y.vector, &result,
			CUDA_R_16F, buffer),
	    CUSPARSE_STATUS_NOT_SUPPORTED);
	OK(cusparseDestroySpVec(sparse));
}

// The entries beside the diagonal are small, so that errors do not grow.
template <class T>
static Table
dominant(int n, int one_in)
{
	return Table(n, n, [&](int i, int j) {
		Number value(rand() % 2 ? 1 : -2, is_complex<T> * (rand() % 3));

		return i == j	      ? value * 4.0
		    : rand() % one_in ? 0
				      : value / 16.0;
	});
}

// What the analysis is to make of the whole matrix.
static Table
triangle(const Table &a, cusparseOperation_t op, int upper, int unit)
{
	Table t(a.rows, a.rows, [&](int i, int j) {
		return i == j && unit		? 1
		    : (upper ? j >= i : j <= i) ? a(i, j)
						: 0;
	});

	return op ? t.turned(op == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE) : t;
}

template <class T, class Index = int>
static void
systems(Table a, cusparseFormat_t format, int base, int first_case = 0)
{
	Sparse<T, Index> sparse(a, format, base);
	Dense<T> x(a.rows, 1), y(a.rows, 1);
	Scalar<T> alpha(2, -1);
	Table wanted = sum(alpha, x, 0, x);
	cusparseSpSVDescr_t solver;
	cusparseOperation_t op = PLAIN;
	int upper = 0, unit = 0, read;

#define SYSTEM(y) \
	op, &alpha.value, sparse.descriptor, x.vector, y.vector, x.type, \
	    USUAL, solver
	OK(cusparseSpSV_createDescr(&solver));
	INVALID(cusparseSpSV_solve(handle, SYSTEM(y)));
	for (int n = first_case; n < 12; n++) {
		op = cusparseOperation_t(n % 3), upper = n / 3 % 2,
		unit = n < 6;
		OK(cusparseSpMatSetAttribute(sparse.descriptor,
		    CUSPARSE_SPMAT_FILL_MODE, &upper, 4));
		OK(cusparseSpMatSetAttribute(sparse.descriptor,
		    CUSPARSE_SPMAT_DIAG_TYPE, &unit, 4));
		OK(cusparseSpMatGetAttribute(sparse.descriptor,
		    CUSPARSE_SPMAT_DIAG_TYPE, &read, 4));
		EXPECT(read == unit);
		WITH_BUFFER(cusparseSpSV, _analysis, SYSTEM(y));
		OK(cusparseSpSV_solve(handle, SYSTEM(y)));
		EXPECT((triangle(a, op, upper, unit) * y.download())
			.is_near(wanted, 1e-5));
	}

	// Another diagonal; then the first values again, with the answer in x.
	Grid<T> diagonal(a.rows, 1);
	Table other = a;
	for (int i = 0; i < a.rows; i++)
		diagonal(i, 0) = other(i, i) = 5 + i % 3;
	diagonal.upload();
	OK(cusparseSpSV_updateMatrix(handle, solver, diagonal,
	    CUSPARSE_SPSV_UPDATE_DIAGONAL));
	OK(cusparseSpSV_solve(handle, SYSTEM(y)));
	EXPECT((triangle(other, op, upper, unit) * y.download())
		.is_near(wanted, 1e-5));
	OK(cusparseSpSV_updateMatrix(handle, solver, sparse.values,
	    CUSPARSE_SPSV_UPDATE_GENERAL));
	OK(cusparseSpSV_solve(handle, SYSTEM(x)));
	EXPECT((triangle(a, op, upper, unit) * x.download())
		.is_near(wanted, 1e-5));

	op = PLAIN;
	INVALID(cusparseSpSV_solve(handle, SYSTEM(y)));
	INVALID(cusparseSpSV_analysis(handle, SYSTEM(y), NULL));
	INVALID(cusparseSpMatSetAttribute(sparse.descriptor,
	    CUSPARSE_SPMAT_FILL_MODE, &upper, 1));
	sparse.minors.host[0] = a.rows + base;
	sparse.minors.upload();
	INVALID(cusparseSpSV_analysis(handle, SYSTEM(y), buffer));
	OK(cusparseSpSV_destroyDescr(solver));
}

// Elimination that keeps to a's entries, which it gives in the order of CSR.
static Table
eliminated(const Table &a)
{
	Table lu = a;
	std::vector<Number> values;

	for (int i = 0; i < a.rows; i++)
		for (int k = 0; k < a.rows; k++) {
			if (a(i, k) == 0.0)
				continue;
			if (k < i)
				lu(i, k) /= lu(k, k);
			for (int j = k + 1; k < i && j < a.rows; j++)
				if (a(i, j) != 0.0)
					lu(i, j) -= lu(i, k) * lu(k, j);
			values.push_back(lu(i, k));
		}
	return Table(values.size(), 1, [&](int i, int) { return values[i]; });
}

template <class T> struct Factors : Sparse<T> {
	cusparseMatDescr_t general;
	csrilu02Info_t info;

	Factors(const Table &a, int base) : Sparse<T>(a, CSR, base)
	{
		OK(cusparseCreateMatDescr(&general));
		OK(cusparseSetMatIndexBase(general, cusparseIndexBase_t(base)));
		OK(cusparseCreateCsrilu02Info(&info));
	}

	~Factors()
	{
		OK(cusparseDestroyCsrilu02Info(info));
		OK(cusparseDestroyMatDescr(general));
	}

	int zero_pivot()
	{
		int row = -2;
		cusparseStatus_t status =
		    cusparseXcsrilu02_zeroPivot(handle, info, &row);

		EXPECT_SAME(status,
		    row == -1 ? CUSPARSE_STATUS_SUCCESS
			      : CUSPARSE_STATUS_ZERO_PIVOT);
		return row;
	}
};

#define MATRIX(f) \
	handle, f.lines, f.count, f.general, f.values, f.majors.device, \
	    f.minors.device, f.info
#define FACTORS(X, T, n, one_in, base) \
	do { \
		Table a = dominant<T>(n, one_in); \
		Factors<T> f(a, base); \
		int size = 0; \
		OK(cusparse##X##csrilu02_bufferSize(MATRIX(f), &size)); \
		EXPECT(size > 0 && size <= (int)BUFFER_SIZE); \
		OK(cusparse##X##csrilu02_analysis(MATRIX(f), LEVELS, buffer)); \
		OK(cusparse##X##csrilu02(MATRIX(f), LEVELS, buffer)); \
		EXPECT(f.zero_pivot() == -1 && \
		    f.values.becomes(eliminated(a), 1e-6)); \
	} while (0)

static void
bad_pivots()
{
	Factors<float> gap(Table(3, 3,
			       [](int i, int j) { return i != 2 || j != 2; }),
	    0);
	Factors<float> ones(Table(2, 2, [](int, int) { return 1; }), 1);
	double tolerance = 0.5;
	float boost = 9;

	INVALID(cusparseScsrilu02(MATRIX(gap), LEVELS, buffer));
	OK(cusparseScsrilu02_analysis(MATRIX(gap), LEVELS, buffer));
	EXPECT(gap.zero_pivot() == 2);
	OK(cusparseScsrilu02(MATRIX(gap), LEVELS, buffer));
	EXPECT(gap.zero_pivot() == 1);

	OK(cusparseScsrilu02_analysis(MATRIX(ones), LEVELS, buffer));
	EXPECT(ones.zero_pivot() == -1);
	OK(cusparseScsrilu02(MATRIX(ones), LEVELS, buffer));
	EXPECT(ones.zero_pivot() == 2);
	ones.values.upload();
	OK(cusparseScsrilu02_numericBoost(handle, ones.info, 1, &tolerance,
	    &boost));
	OK(cusparseScsrilu02(MATRIX(ones), LEVELS, buffer));
	EXPECT(ones.zero_pivot() == -1 && ones.values.download()(3, 0) == 9.0);

	std::swap(gap.minors.host[0], gap.minors.host[1]);
	gap.minors.upload();
	INVALID(cusparseScsrilu02_analysis(MATRIX(gap), LEVELS, buffer));
	OK(cusparseSetMatType(ones.general, CUSPARSE_MATRIX_TYPE_SYMMETRIC));
	EXPECT_SAME(cusparseScsrilu02(MATRIX(ones), LEVELS, buffer),
	    CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED);
}

int
main()
{
	OK(cusparseCreate(&handle));
	cudaMalloc(&buffer, BUFFER_SIZE);
	vectors<float>(0);
	vectors<float>(70000);
	vectors<cuComplex>(300);
	vectors<__half, float>(300);
	for (cusparseFormat_t format : {CSR, CSC, COO})
		systems<cuComplex>(dominant<cuComplex>(70, 5), format,
		    format == CSC);
	FACTORS(C, cuComplex, 70, 5, 1);
	// Most rows of these are in one level, which takes several blocks.
	systems<float>(dominant<float>(1800, 2000), CSR, 0, 11);
	FACTORS(S, float, 1800, 2000, 0);
	bad_pivots();
	// The rest is the same in both forms.
	if (!getenv("HEDDLE_FORM")) {
		vectors<double>(300);
		vectors<signed char, int>(300);
		systems<double, long long>(dominant<double>(70, 5), CSR, 1);
		FACTORS(D, double, 70, 5, 0);
		FACTORS(Z, cuDoubleComplex, 70, 5, 0);
	}
	OK(cusparseDestroy(handle));
	return finish();
}
