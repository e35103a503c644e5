// flags: -lcusparse
// variants: default thread
// cuSPARSE against dense matrices on the host.  In the thread form, several
// threads share a row.
#include <numeric>

#include "sparse.hpp"

template <class T, class Index, class Scale = T>
static void
products(cusparseFormat_t format, int base)
{
	Table table = holey<T>(45, 70);
	Sparse<T, Index> a(table, format, base);
	Scalar<Scale> alpha(2, -1), beta(-1, 1), zero(0, 0);

	for (int i = 0; i < 2 + is_complex<T>; i++) {
		auto op = cusparseOperation_t(i),
		     op_b = cusparseOperation_t(i % 2);
		Table used = op ? table.turned(i == 2) : table;
		Dense<T> x(used.columns, 1), y(used.rows, 1),
		    c(used.rows, 5, base);
		Dense<T> b(op_b ? 5 : used.columns, op_b ? used.columns : 5,
		    base);

		WITH_BUFFER(cusparseSpMV, , op, alpha, a.descriptor, x.vector,
		    beta, y.vector, type_of<Scale>, CUSPARSE_SPMV_ALG_DEFAULT);
		EXPECT(y.becomes(sum(alpha, used * x, beta, y)));
		// With a beta of 0, the result may hold anything.
		cudaMemset(y.device, 0xff, y.rows * sizeof(T));
		WITH_BUFFER(cusparseSpMV, , op, alpha, a.descriptor, x.vector,
		    zero, y.vector, type_of<Scale>,
		    format == COO && !op ? CUSPARSE_SPMV_COO_ALG2
					 : CUSPARSE_SPMV_ALG_DEFAULT);
		EXPECT(y.becomes(sum(alpha, used * x, zero, y)));
		WITH_BUFFER(cusparseSpMM, , op, op_b, alpha, a.descriptor,
		    b.matrix, beta, c.matrix, type_of<Scale>,
		    CUSPARSE_SPMM_ALG_DEFAULT);
		EXPECT(c.becomes(sum(alpha,
		    used * (op_b ? b.turned(false) : (Table &)b), beta, c)));
	}
}

// One matrix times each half of b's columns.
static void
batch()
{
	Table table = holey<float>(20, 30);
	Sparse<float> a(table, CSR, 0);
	Grid<float> b(30, 6), c(20, 6);
	cusparseDnMatDescr_t halves[2];
	float one = 1;

	OK(cusparseCsrSetStridedBatch(a.descriptor, 2, 0, 0));
	for (Grid<float> *x : {&b, &c}) {
		OK(cusparseCreateDnMat(&halves[x == &c], x->rows, 3, x->ld, *x,
		    x->type, CUSPARSE_ORDER_COL));
		OK(cusparseDnMatSetStridedBatch(halves[x == &c], 2, 3 * x->ld));
	}
	WITH_BUFFER(cusparseSpMM, , cusparseOperation_t(0),
	    cusparseOperation_t(0), &one, a.descriptor, halves[0], &one,
	    halves[1], CUDA_R_32F, CUSPARSE_SPMM_ALG_DEFAULT);
	EXPECT(c.becomes(sum(1, table * b, 1, c)));
}

template <class T>
static void
through_dense(cusparseFormat_t format, int base)
{
	Table table = holey<T>(300, 19);
	Sparse<T> a(table, format, base);
	Dense<T> dense(300, 19, base);
	int64_t rows, columns, count;

	WITH_BUFFER(cusparseSparseToDense, , a.descriptor, dense.matrix,
	    CUSPARSE_SPARSETODENSE_ALG_DEFAULT);
	EXPECT(dense.becomes(table));
	a.erase();
	WITH_BUFFER(cusparseDenseToSparse, _analysis, dense.matrix,
	    a.descriptor, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT);
	OK(cusparseSpMatGetSize(a.descriptor, &rows, &columns, &count));
	EXPECT(count == a.count);
	OK(cusparseDenseToSparse_convert(handle, dense.matrix, a.descriptor,
	    CUSPARSE_DENSETOSPARSE_ALG_DEFAULT, buffer));
	if (!EXPECT(a.agrees()))
		printf("format %d, base %d\n", format, base);
}

static void
between_formats(cusparseIndexBase_t base)
{
	const int m = 53, n = 41;
	Table table = holey<double>(m, n);
	Sparse<double> csr(table, CSR, base), csc(table, CSC, base),
	    coo(table, COO, base);

	csc.erase();
	WITH_BUFFER(cusparseCsr2cscEx2, , m, n, csr.count, csr.values,
	    csr.majors.device, csr.minors.device, csc.values, csc.majors.device,
	    csc.minors.device, CUDA_R_64F, CUSPARSE_ACTION_NUMERIC, base,
	    CUSPARSE_CSR2CSC_ALG1);
	EXPECT(csc.agrees());
	coo.erase();
	OK(cusparseXcsr2coo(handle, csr.majors.device, csr.count, m,
	    coo.majors.device, base));
	EXPECT(coo.majors.agrees());
	csr.erase();
	OK(cusparseXcoo2csr(handle, coo.majors.device, csr.count, m,
	    csr.majors.device, base));
	EXPECT(csr.majors.agrees());
}

// Shuffle the entries, within their rows for CSR, and sort them back.
static void
sorting(cusparseFormat_t format)
{
	const int m = 53, n = 41;
	Table table = holey<float>(m, n);
	Sparse<float> a(table, format, 0);
	Twin<int> rows(a.count), columns(a.count), order(a.count);
	Dense<float> values(a.count, 1);
	std::vector<int> from(a.count);
	cusparseSpVecDescr_t sorted;
	cusparseMatDescr_t general;
	size_t size;

	std::iota(from.begin(), from.end(), 0);
	for (int i = 0; i < a.count; i++) {
		int first = format == COO
		    ? 0
		    : std::upper_bound(a.majors.host.begin(),
			  a.majors.host.end(), i)[-1];

		std::swap(from[i], from[first + rand() % (i - first + 1)]);
	}
	for (int i = 0; i < a.count; i++) {
		rows.host[i] = format == COO ? a.majors.host[from[i]] : 0;
		columns.host[i] = a.minors.host[from[i]];
		values.cells[i] = a.values.cells[from[i]];
	}
	rows.upload(), columns.upload(), values.upload();
	OK(cusparseCreateMatDescr(&general));
	OK(cusparseCreateIdentityPermutation(handle, a.count, order.device));
	OK(cusparseXcoosort_bufferSizeExt(handle, m, n, a.count, rows.device,
	    columns.device, &size));
	EXPECT(size <= BUFFER_SIZE);
	if (format == COO) {
		OK(cusparseXcoosortByColumn(handle, m, n, a.count, rows.device,
		    columns.device, order.device, buffer));
		std::vector<int> got = columns.download();
		EXPECT(std::is_sorted(got.begin(), got.end()));
		OK(cusparseXcoosortByRow(handle, m, n, a.count, rows.device,
		    columns.device, order.device, buffer));
		EXPECT(rows.download() == a.majors.host);
	} else {
		OK((format == CSR ? cusparseXcsrsort : cusparseXcscsort)(handle,
		    m, n, a.count, general, a.majors.device, columns.device,
		    order.device, buffer));
	}
	EXPECT(columns.download() == a.minors.host);

	a.erase();
	OK(cusparseCreateSpVec(&sorted, a.count, a.count, order.device,
	    a.values, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
	    CUDA_R_32F));
	OK(cusparseGather(handle, values.vector, sorted));
	EXPECT(a.values.becomes(a.values));
	cudaMemset(values.device, 0, a.count * sizeof(float));
	OK(cusparseScatter(handle, sorted, values.vector));
	EXPECT(values.becomes(values));
	OK(cusparseDestroySpVec(sorted));
	OK(cusparseDestroyMatDescr(general));
}

static void
bad_arguments()
{
	Sparse<float> a(holey<float>(8, 6), CSR, 0);
	Dense<float> x(6, 1), y(8, 1);
	cusparseSpMatDescr_t matrix;
	cusparseDnMatDescr_t dense;
	float one = 1;

	INVALID(cusparseSpMV(handle, CUSPARSE_OPERATION_TRANSPOSE, &one,
	    a.descriptor, x.vector, &one, y.vector, CUDA_R_32F,
	    CUSPARSE_SPMV_ALG_DEFAULT, buffer));
	EXPECT_SAME(cusparseSpMV(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one,
			a.descriptor, x.vector, &one, y.vector, CUDA_R_64F,
			CUSPARSE_SPMV_ALG_DEFAULT, buffer),
	    CUSPARSE_STATUS_NOT_SUPPORTED);
	INVALID(cusparseCreateCoo(&matrix, -1, 2, 0, x, x, x,
	    CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
	INVALID(cusparseCreateDnMat(&dense, 4, 2, 3, x, CUDA_R_32F,
	    CUSPARSE_ORDER_COL));
	INVALID(cusparseSparseToDense(handle, a.descriptor, y.matrix,
	    CUSPARSE_SPARSETODENSE_ALG_DEFAULT, buffer));
	INVALID(cusparseXcoo2csr(handle, a.minors.device, -1, 8,
	    a.majors.device, CUSPARSE_INDEX_BASE_ZERO));
	EXPECT(y.becomes(y) && a.agrees());
}

int
main()
{
	OK(cusparseCreate(&handle));
	cudaMalloc(&buffer, BUFFER_SIZE);
	for (cusparseFormat_t format : {CSR, CSC, COO}) {
		products<float, int>(format, 1);
		products<cuComplex, int>(format, 0);
		// The rest is the same in both forms.
		if (getenv("HEDDLE_FORM"))
			continue;
		products<double, long long>(format, 0);
		products<__half, int, float>(format, 0);
		through_dense<float>(format, 0);
		through_dense<cuDoubleComplex>(format, 1);
		between_formats(cusparseIndexBase_t(format == CSC));
		sorting(format);
	}
	batch();
	bad_arguments();
	OK(cusparseDestroy(handle));
	return finish();
}
