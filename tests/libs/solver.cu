// flags: -lcusolver
// cuSOLVER's LU: the factors multiply to the matrix, and solve its equations.
#include <algorithm>
#include <cusolverDn.h>

#include "grid.hpp"

static cusolverDnHandle_t handle;

static Table
product_of_factors(const Table &lu, const std::vector<int> &pivots)
{
	int least = std::min(lu.rows, lu.columns);
	Table product = Table(lu.rows, least, [&](int i, int j) {
		return i > j ? lu(i, j) : Number(i == j);
	}) * Table(least, lu.columns, [&](int i, int j) {
		return i <= j ? lu(i, j) : 0;
	});

	for (int i = least - 1; i >= 0; i--)
		for (int j = 0; j < lu.columns; j++)
			std::swap(product(i, j), product(pivots[i] - 1, j));
	return product;
}

template <class T, class Factor, class Solve>
static void
factors(Factor getrf, Solve getrs, int m, int n, double tolerance)
{
	Grid<T> a(m, n);
	Twin<int> pivots(std::min(m, n)), info(1);

	OK(getrf(handle, m, n, a, a.ld, nullptr, pivots.device, info.device));
	EXPECT_SAME(info.download()[0], 0);
	EXPECT(product_of_factors(a.download(), pivots.download())
		.is_near(a, tolerance));
	for (cublasOperation_t op : {CUBLAS_OP_N, CUBLAS_OP_C}) {
		Grid<T> b(n, 3);

		if (m != n)
			return;
		OK(getrs(handle, op, n, 3, a, a.ld, pivots.device, b, b.ld,
		    info.device));
		EXPECT(((op ? a.turned(true) : a) * b.download())
			.is_near(b, 10 * tolerance));
	}
}

// The first zero on the diagonal is named, though a later panel has another.
static void
singular()
{
	Grid<float> a(80, 80);
	Twin<int> pivots(80), info(1);

	for (int i = 0; i < 80; i++)
		a(i, 40) = a(i, 70) = 0;
	a.upload();
	OK(cusolverDnSgetrf(handle, 80, 80, a, a.ld, nullptr, pivots.device,
	    info.device));
	EXPECT_SAME(info.download()[0], 41);
}

static void
bad_arguments()
{
	Grid<float> a(4, 4);
	Twin<int> info(1);
	int size = 0;

	OK(cusolverDnSgetrf_bufferSize(handle, 4, 4, a, a.ld, &size));
	EXPECT(size > 0);
	EXPECT_SAME(cusolverDnSgetrf(handle, 4, 4, a, 3, nullptr, nullptr,
			info.device),
	    CUSOLVER_STATUS_INVALID_VALUE);
	EXPECT_SAME(cusolverDnSgetrs(handle, CUBLAS_OP_N, 4, -1, a, a.ld,
			nullptr, a, a.ld, info.device),
	    CUSOLVER_STATUS_INVALID_VALUE);
	EXPECT_SAME(cusolverDnSgetrf(nullptr, 4, 4, a, a.ld, nullptr, nullptr,
			info.device),
	    CUSOLVER_STATUS_NOT_INITIALIZED);
	EXPECT(a.becomes(a) && info.agrees());
}

int
main()
{
	OK(cusolverDnCreate(&handle));
	for (int m : {4, 33, 130})
		for (int n : {4, 33, 130})
			factors<float>(cusolverDnSgetrf, cusolverDnSgetrs, m, n, 1e-3);
	factors<cuDoubleComplex>(cusolverDnZgetrf, cusolverDnZgetrs, 70, 70, 1e-11);
	singular();
	bad_arguments();
	OK(cusolverDnDestroy(handle));
	return finish();
}
