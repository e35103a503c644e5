// flags: -lcublas
// cuBLAS on complex, 16-bit and integer numbers, and on symmetric and
// triangular matrices, against loops on the host.
#include <cublas_v2.h>
#include <tuple>

#include "grid.hpp"

#define INVALID(...) EXPECT_SAME((__VA_ARGS__), CUBLAS_STATUS_INVALID_VALUE)

static cublasHandle_t handle;
static const cublasOperation_t N = CUBLAS_OP_N,
			       OPS[] = {N, CUBLAS_OP_T, CUBLAS_OP_C};
static const cublasFillMode_t FILLS[] = {CUBLAS_FILL_MODE_LOWER,
    CUBLAS_FILL_MODE_UPPER};
static const cublasSideMode_t SIDES[] = {CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT};

// The routine for T, of those for float, double and their complex forms.
#define PICK(...) \
	std::get<sizeof(T) / 8 + is_complex<T>>(std::make_tuple(__VA_ARGS__))
#define BLAS(name) \
	PICK(cublasS##name, cublasD##name, cublasC##name, cublasZ##name)
#define COMPLEX(name) PICK(0, 0, cublasC##name, cublasZ##name)

template <class T>
static void
products(int m, int n, int k)
{
	Scalar<T> alpha(2, -1), beta(-1, 3);

	for (cublasOperation_t op_a : OPS)
		for (cublasOperation_t op_b : OPS) {
			Grid<T> a(m, k, op_a), b(k, n, op_b), c(m, n),
			    d(m, n, op_b);

			OK(BLAS(gemm)(handle, op_a, op_b, m, n, k, alpha, a,
			    a.ld, b, b.ld, beta, c, c.ld));
			EXPECT(c.becomes(sum(alpha, a * b, beta, c)));
			OK(BLAS(geam)(handle, N, op_b, m, n, alpha, c, c.ld,
			    beta, d, d.ld, c, c.ld));
			EXPECT(c.becomes(sum(alpha, c, beta, d)));
		}
	for (cublasOperation_t op : OPS) {
		Grid<T> a(m, k, op), x(k, 1, CUBLAS_OP_T), y(m, 1);

		OK(BLAS(gemv)(handle, op, op == N ? m : k, op == N ? k : m,
		    alpha, a, a.ld, x, x.ld, beta, y, 1));
		EXPECT(y.becomes(sum(alpha, a * x, beta, y)));
	}
}

template <class T, class Real>
static void
complex_vectors(int n)
{
	Grid<T> x(n, 1, CUBLAS_OP_T), y(n, 1), dot(1, 1), outer(n % 50, 7);
	Scalar<T> alpha(2, -1), one(1, 0), zero(0, 0);
	Scalar<Real> half(0.5, 0);
	double squares = 0, sizes = 0;
	Real size;
	T result;
	int place;

	OK(COMPLEX(axpy)(handle, n, alpha, x, x.ld, y, 1));
	EXPECT(y.becomes(sum(alpha, x, one, y)));
	OK(COMPLEX(scal)(handle, n, alpha, x, x.ld));
	OK(PICK(0, 0, cublasCsscal, cublasZdscal)(handle, n, half, x, x.ld));
	EXPECT(x.becomes(sum(alpha.number / 2.0, x, zero, x)));

	Table old_x = x, old_y = y;
	OK(COMPLEX(swap)(handle, n, x, x.ld, y, 1));
	EXPECT(x.becomes(old_y) && y.becomes(old_x));
	OK(COMPLEX(dotu)(handle, n, x, x.ld, y, 1, &result));
	EXPECT(number(result) == (x.turned(false) * y)(0, 0));
	OK(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
	OK(COMPLEX(dotc)(handle, n, x, x.ld, y, 1, dot));
	OK(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST));
	EXPECT(dot.becomes(x.turned(true) * y));

	OK(COMPLEX(gerc)(handle, outer.rows, 7, alpha, x, x.ld, y, 1, outer,
	    outer.ld));
	EXPECT(outer.becomes(Table(outer.rows, 7, [&](int i, int j) {
		return outer(i, j) + alpha.number * x(i, 0) * conj(y(j, 0));
	})));

	x(n / 2, 0) = Number(-30, 30); // the largest by |re| + |im| alone
	x(n / 3, 0) = 50;
	x.upload();
	OK(COMPLEX(copy)(handle, n, x, x.ld, y, 1));
	EXPECT(y.becomes(x));
	for (Number value : x.cells)
		squares += norm(value),
		    sizes += fabs(value.real()) + fabs(value.imag());
	OK(PICK(0, 0, cublasScnrm2, cublasDznrm2)(handle, n, x, x.ld, &size));
	EXPECT(fabs(size / sqrt(squares) - 1) < 1e-6);
	OK(PICK(0, 0, cublasScasum, cublasDzasum)(handle, n, y, 1, &size));
	EXPECT(size == sizes);
	OK(PICK(0, 0, cublasIcamax, cublasIzamax)(handle, n, x, x.ld, &place));
	EXPECT(place == n / 2 + 1);
}

static bool
is_stored(cublasFillMode_t fill, int i, int j)
{
	return fill == CUBLAS_FILL_MODE_LOWER ? i >= j : i <= j;
}

static Table
mirrored(const Table &a, cublasFillMode_t fill, bool hermitian)
{
	return Table(a.rows, a.rows, [&](int i, int j) {
		if (hermitian && i == j)
			return Number(a(i, i).real());
		return is_stored(fill, i, j) ? a(i, j)
		    : hermitian		     ? conj(a(j, i))
					     : a(j, i);
	});
}

template <class T, class Real, class MV, class MM, class RK>
static void
symmetric(bool hermitian, MV mv, MM mm, RK rk)
{
	const int m = 37, n = 21;
	Scalar<T> alpha(2, -1), beta(-1, 3);
	Scalar<Real> rank_alpha(2, -1), rank_beta(-1, 3);

	for (cublasFillMode_t fill : FILLS)
		for (cublasSideMode_t side : SIDES) {
			bool left = side == CUBLAS_SIDE_LEFT;
			int k = left ? m : n;
			Grid<T> a(k, k), b(m, n), c(m, n), x(k, 1), y(k, 1);
			Table whole = mirrored(a, fill, hermitian);

			OK(mm(handle, side, fill, m, n, alpha, a, a.ld, b, b.ld,
			    beta, c, c.ld));
			EXPECT(c.becomes(
			    sum(alpha, left ? whole * b : b * whole, beta, c)));
			OK(mv(handle, fill, k, alpha, a, a.ld, x, 1, beta, y,
			    1));
			EXPECT(y.becomes(sum(alpha, whole * x, beta, y)));

			Grid<T> f(k, 9, left ? N : OPS[1 + hermitian]);
			Table all = sum(rank_alpha, f * f.turned(hermitian),
			    rank_beta, whole);
			OK(rk(handle, fill, f.op, k, 9, rank_alpha, f, f.ld,
			    rank_beta, a, a.ld));
			EXPECT(a.becomes(Table(k, k, [&](int i, int j) {
				return is_stored(fill, i, j) ? all(i, j)
							     : a(i, j);
			})));
		}
}

// Small elements off the diagonal keep a system well conditioned.
template <class T>
static void
triangular(int m, int n, cublasSideMode_t side, cublasFillMode_t fill,
    cublasOperation_t op, cublasDiagType_t diagonal)
{
	bool left = side == CUBLAS_SIDE_LEFT;
	int k = left ? m : n;
	Grid<T> a(k, k, op), b(m, n), x(k, 1, CUBLAS_OP_T);
	Scalar<T> alpha(2, -1), zero(0, 0);

	for (int i = 0; i < k * k; i++)
		a.cells[i] =
		    i % (k + 1) ? a.cells[i] / 256.0 : a.cells[i] + 8.0;
	a.upload();

	Table t(k, k, [&](int i, int j) {
		if (i == j && diagonal == CUBLAS_DIAG_UNIT)
			return Number(1);
		return (op == N ? is_stored(fill, i, j) : is_stored(fill, j, i))
		    ? a(i, j)
		    : 0;
	});
	Table first = b, vector = x;
	OK(BLAS(trmm)(handle, side, fill, op, diagonal, m, n, alpha, a, a.ld, b,
	    b.ld, b, b.ld));
	EXPECT(b.becomes(sum(alpha, left ? t * b : b * t, zero, b)));
	OK(BLAS(trsm)(handle, side, fill, op, diagonal, m, n, alpha, a, a.ld, b,
	    b.ld));
	EXPECT(
	    b.becomes(sum(alpha.number * alpha.number, first, zero, b), 1e-4));
	OK(BLAS(trmv)(handle, fill, op, diagonal, k, a, a.ld, x, x.ld));
	EXPECT(x.becomes(t * x));
	OK(BLAS(trsv)(handle, fill, op, diagonal, k, a, a.ld, x, x.ld));
	EXPECT(x.becomes(vector, 1e-4));
}

template <class T>
static void
diagonal_products()
{
	Grid<T> a(35, 35), x(35, 1, CUBLAS_OP_T), c(35, 35);

	for (cublasSideMode_t side : SIDES) {
		OK(BLAS(dgmm)(handle, side, 35, 35, a, a.ld, x, x.ld, c, c.ld));
		EXPECT(c.becomes(Table(35, 35, [&](int i, int j) {
			return a(i, j) * x(side == CUBLAS_SIDE_LEFT ? i : j, 0);
		})));
	}
}

// Member 1 has a column of zeros.  Member 0 needs its rows swapped.
template <class T>
static void
factors(int n)
{
	Grid<T> a[] = {{n, n}, {n, n}}, inverse[] = {{n, n}, {n, n}};
	Table identity(n, n, [](int i, int j) { return Number(i == j); });
	Twin<int> pivots(2 * n), info(2);
	int bad;

	for (int i = 0; i < n; i++)
		a[0](i, (i + 1) % n) += 3 * n, a[1](i, n / 2) = 0;
	a[0].upload(), a[1].upload();
	info.host = {0, n / 2 + 1};

	Pointers<T> all{a[0], a[1]}, inverses{inverse[0], inverse[1]};
	if (n <= 32) {
		OK(BLAS(matinvBatched)(handle, n, all, a->ld, inverses, a->ld,
		    info.device, 2));
		EXPECT(info.agrees() && a->becomes(*a));
		EXPECT((*a * inverse->download()).is_near(identity, 1e-4));
	}
	OK(BLAS(getrfBatched)(handle, n, all, a->ld, pivots.device, info.device,
	    2));
	EXPECT(info.agrees() && pivots.download()[0] == n);
	OK(BLAS(getriBatched)(handle, n, all, a->ld, pivots.device, inverses,
	    a->ld, info.device, 2));
	EXPECT(info.agrees());
	EXPECT((*a * inverse->download()).is_near(identity, 1e-4));
	for (cublasOperation_t op : OPS) {
		Grid<T> b(n, 3);
		Pointers<T> sides{b};

		OK(BLAS(getrsBatched)(handle, op, n, 3, all, a->ld,
		    pivots.device, sides, b.ld, &bad, 1));
		EXPECT(bad == 0);
		EXPECT(((op == N ? (Table &)*a : a->turned(op == CUBLAS_OP_C)) *
		    b.download())
			.is_near(b, 1e-4));
	}
}

template <class T>
static void
all()
{
	int turn = 0;

	products<T>(35, 18, 21);
	symmetric<T, T>(false, BLAS(symv), BLAS(symm), BLAS(syrk));
	for (cublasSideMode_t side : SIDES)
		for (cublasFillMode_t fill : FILLS)
			for (cublasOperation_t op : OPS)
				triangular<T>(70, 33, side, fill, op,
				    cublasDiagType_t(turn++ % 4 == 0));
	diagonal_products<T>();
	factors<T>(5);
	factors<T>(41);
	if constexpr (is_complex<T>) {
		typedef decltype(T::x) Real;

		symmetric<T, Real>(true, COMPLEX(hemv), COMPLEX(hemm),
		    COMPLEX(herk));
		complex_vectors<T, Real>(4507);
	}
}

// Each product is twice in a batch, with one factor shared.
template <class In, class Out, class Scale>
static void
typed_products(cublasComputeType_t compute)
{
	const int m = 36, n = 20, k = 8;
	Grid<In> a(m, k, CUBLAS_OP_T), b(k, 2 * n);
	Grid<Out> c(m, 2 * n);
	Scalar<Scale> alpha(2, 0), beta(-1, 0), zero(0, 0);
	Pointers<void> as{a, a}, bs{b, b.device + n * b.ld},
	    cs{c, c.device + n * c.ld};

	OK(cublasGemmEx(handle, a.op, N, m, 2 * n, k, alpha, a, a.type, a.ld, b,
	    b.type, b.ld, beta, c, c.type, c.ld, compute, CUBLAS_GEMM_DEFAULT));
	EXPECT(c.becomes(sum(alpha, a * b, beta, c)));
	OK(cublasGemmStridedBatchedEx(handle, a.op, N, m, n, k, alpha, a,
	    a.type, a.ld, 0, b, b.type, b.ld, n * b.ld, beta, c, c.type, c.ld,
	    n * c.ld, 2, compute, CUBLAS_GEMM_DEFAULT));
	EXPECT(c.becomes(sum(alpha, a * b, beta, c)));
	OK(cublasGemmBatchedEx(handle, a.op, N, m, n, k, beta, as, a.type, a.ld,
	    bs, b.type, b.ld, zero, cs, c.type, c.ld, 2, compute,
	    CUBLAS_GEMM_DEFAULT));
	EXPECT(c.becomes(sum(beta, a * b, zero, c)));
}

template <class T>
static void
short_vectors()
{
	Grid<T> x(9, 1), y(9, 1, CUBLAS_OP_T);
	Scalar<float> alpha(2, 0), one(1, 0);
	T result;

	OK(cublasDotEx(handle, 9, x, x.type, 1, y, y.type, y.ld, &result,
	    x.type, CUDA_R_32F));
	EXPECT(number(result) == (x.turned(false) * y)(0, 0));
	OK(cublasNrm2Ex(handle, 9, x, x.type, 1, &result, x.type, CUDA_R_32F));
	EXPECT(abs(number(result) / sqrt((x.turned(false) * x)(0, 0)) - 1.0) <
	    0.01);
	OK(cublasScalEx(handle, 9, alpha, CUDA_R_32F, y, y.type, y.ld,
	    CUDA_R_32F));
	OK(cublasAxpyEx(handle, 9, one, CUDA_R_32F, x, x.type, 1, y, y.type,
	    y.ld, CUDA_R_32F));
	EXPECT(y.becomes(sum(one, x, alpha, y)));
}

// Temporaries of both sizes, and scalars that change between replays.
static void
in_a_graph()
{
	Grid<__half> a(200, 8), b(8, 100), c(200, 100), scalars(2, 1);
	cudaStream_t stream;
	cudaGraph_t graph;
	cudaGraphExec_t replay;

	cudaStreamCreate(&stream);
	OK(cublasSetStream(handle, stream));
	OK(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
	cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
	OK(cublasHgemm(handle, N, N, 200, 100, 8, scalars, a, a.ld, b, b.ld,
	    scalars.device + 1, c, c.ld));
	EXPECT(cudaStreamEndCapture(stream, &graph) == cudaSuccess);
	cudaGraphInstantiate(&replay, graph, 0);
	for (double beta : {0, -1}) {
		scalars.cells = {2 + beta, beta};
		scalars.upload();
		EXPECT(cudaGraphLaunch(replay, stream) == cudaSuccess);
		EXPECT(c.becomes(sum(2 + beta, a * b, beta, c)));
	}
	OK(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST));
}

static void
bad_arguments()
{
	Grid<cuComplex> a(4, 4);
	Scalar<cuComplex> one(1, 0);
	Pointers<cuComplex> all{a};
	int info;

	INVALID(cublasCtrsm(handle, SIDES[1], FILLS[0], N, CUBLAS_DIAG_UNIT, 2,
	    4, one, a, 3, a, 4));
	INVALID(cublasCsymm(handle, SIDES[0], CUBLAS_FILL_MODE_FULL, 2, 2, one,
	    a, 4, a, 4, one, a, 4));
	INVALID(cublasCsyrk(handle, FILLS[0], N, 4, 2, one, a, 3, one, a, 4));
	INVALID(
	    cublasCtrsv(handle, FILLS[0], N, CUBLAS_DIAG_UNIT, 2, a, 4, a, 0));
	INVALID(cublasCgetrfBatched(handle, 4, all, 3, nullptr, nullptr, 1));
	INVALID(cublasCgetrsBatched(handle, N, 4, 1, all, 4, nullptr, all, 3,
	    &info, 1));
	EXPECT_SAME(info, -8);
	INVALID(cublasCmatinvBatched(handle, 33, all, 33, all, 33, nullptr, 1));
	EXPECT_SAME(cublasGemmEx(handle, N, N, 2, 2, 2, one, a, CUDA_R_16BF, 4,
			a, CUDA_R_16BF, 4, one, a, CUDA_R_16BF, 4,
			CUBLAS_COMPUTE_16F, CUBLAS_GEMM_DEFAULT),
	    CUBLAS_STATUS_NOT_SUPPORTED);
	EXPECT(a.becomes(a));
}

int
main()
{
	OK(cublasCreate(&handle));
	all<float>();
	all<double>();
	all<cuComplex>();
	all<cuDoubleComplex>();
	typed_products<__half, __half, __half>(CUBLAS_COMPUTE_16F);
	typed_products<__half, float, float>(CUBLAS_COMPUTE_32F);
	typed_products<__nv_bfloat16, __nv_bfloat16, float>(CUBLAS_COMPUTE_32F);
	typed_products<signed char, int, int>(CUBLAS_COMPUTE_32I);
	typed_products<cuComplex, cuComplex, cuComplex>(CUBLAS_COMPUTE_32F);
	short_vectors<__half>();
	short_vectors<__nv_bfloat16>();
	in_a_graph();
	bad_arguments();
	OK(cublasDestroy(handle));
	return finish();
}
