// cuSPARSE's matrices and vectors, each beside its value on the host.
#ifndef TESTS_LIBS_SPARSE_HPP
#define TESTS_LIBS_SPARSE_HPP

#include <algorithm>
#include <cusparse.h>

#include "grid.hpp"

#define INVALID(...) EXPECT_SAME((__VA_ARGS__), CUSPARSE_STATUS_INVALID_VALUE)

static cusparseHandle_t handle;
static void *buffer;
static const size_t BUFFER_SIZE = 1 << 20;
static const cusparseFormat_t CSR = CUSPARSE_FORMAT_CSR,
			      CSC = CUSPARSE_FORMAT_CSC,
			      COO = CUSPARSE_FORMAT_COO;

// A call, after the one that gives its buffer's size.
#define WITH_BUFFER(name, suffix, ...) \
	do { \
		size_t size = -1; \
		OK(name##_bufferSize(handle, __VA_ARGS__, &size)); \
		EXPECT(size <= BUFFER_SIZE); \
		OK(name##suffix(handle, __VA_ARGS__, buffer)); \
	} while (0)

// Some rows and columns are empty, and one row is full.
template <class T>
static Table
holey(int m, int n)
{
	return Table(m, n, [&](int i, int j) {
		bool kept = j % 11 != 1 &&
		    (i == 3 || (i % 7 && i < m - 1 && rand() % 4 == 0));

		return kept
		    ? Number(rand() % 2 ? 1 : -2, is_complex<T> * (rand() % 3))
		    : 0;
	});
}

template <class T, class Index = int> struct Sparse {
	bool compressed;
	int lines, count;
	Twin<Index> majors, minors;
	Grid<T> values;
	cusparseSpMatDescr_t descriptor;

	Sparse(const Table &a, cusparseFormat_t format, int base)
	    : compressed(format != COO),
	      lines(format == CSC ? a.columns : a.rows),
	      count(a.cells.size() -
		  std::count(a.cells.begin(), a.cells.end(), 0.0)),
	      majors(compressed ? lines + 1 : count), minors(count),
	      values(count, 1)
	{
		Table by_lines = format == CSC ? a.turned(false) : a;
		auto type = sizeof(Index) == 8 ? CUSPARSE_INDEX_64I
					       : CUSPARSE_INDEX_32I;

		majors.host[0] = base;
		for (int i = 0, at = 0; i < lines; i++) {
			for (int j = 0; j < by_lines.columns; j++)
				if (by_lines(i, j) != 0.0) {
					if (!compressed)
						majors.host[at] = i + base;
					minors.host[at] = j + base;
					values.cells[at++] = by_lines(i, j);
				}
			if (compressed)
				majors.host[i + 1] = at + base;
		}
		majors.upload(), minors.upload(), values.upload();
		if (compressed)
			OK((format == CSR ? cusparseCreateCsr
					  : cusparseCreateCsc)(&descriptor,
			    a.rows, a.columns, count, majors.device,
			    minors.device, values, type, type,
			    cusparseIndexBase_t(base), values.type));
		else
			OK(cusparseCreateCoo(&descriptor, a.rows, a.columns,
			    count, majors.device, minors.device, values, type,
			    cusparseIndexBase_t(base), values.type));
	}

	~Sparse()
	{
		OK(cusparseDestroySpMat(descriptor));
	}

	void erase()
	{
		cudaMemset(majors.device, 0,
		    majors.host.size() * sizeof(Index));
		cudaMemset(minors.device, 0, count * sizeof(Index));
		cudaMemset(values.device, 0, count * sizeof(T));
	}

	bool agrees()
	{
		return majors.agrees() && minors.agrees() &&
		    values.becomes(values);
	}
};

// As a matrix in either order, and if it has one column, as a vector.
template <class T> struct Dense : Grid<T> {
	cusparseDnMatDescr_t matrix;
	cusparseDnVecDescr_t vector;

	Dense(int m, int n, bool by_rows = false)
	    : Grid<T>(m, n, cublasOperation_t(by_rows))
	{
		OK(cusparseCreateDnMat(&matrix, m, n, this->ld, this->device,
		    this->type,
		    by_rows ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL));
		OK(cusparseCreateDnVec(&vector, m, this->device, this->type));
	}

	~Dense()
	{
		OK(cusparseDestroyDnMat(matrix));
		OK(cusparseDestroyDnVec(vector));
	}
};

#endif
