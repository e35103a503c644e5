// flags: -lcublasLt
// cuBLASLt's layouts and epilogues against loops on the host.
#include <cublasLt.h>

#include "grid.hpp"

static cublasLtHandle_t handle;
static const int M = 40, N = 24, K = 16;

// A grid that is stored transposed can be described either way.
template <class T>
static cublasLtMatrixLayout_t
describe(const Grid<T> &x, bool by_rows, int members = 1)
{
	bool turned = x.op && !by_rows;
	int columns = x.columns / members, order = by_rows;
	int64_t stride = columns * x.ld;
	cublasLtMatrixLayout_t layout;

	OK(cublasLtMatrixLayoutCreate(&layout, x.type,
	    turned ? columns : x.rows, turned ? x.rows : columns, x.ld));
	OK(cublasLtMatrixLayoutSetAttribute(layout,
	    CUBLASLT_MATRIX_LAYOUT_ORDER, &order, sizeof order));
	OK(cublasLtMatrixLayoutSetAttribute(layout,
	    CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &members, sizeof members));
	OK(cublasLtMatrixLayoutSetAttribute(layout,
	    CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, &stride,
	    sizeof stride));
	return layout;
}

struct Operation {
	cublasLtMatmulDesc_t descriptor;

	Operation()
	{
		OK(cublasLtMatmulDescCreate(&descriptor, CUBLAS_COMPUTE_32F,
		    CUDA_R_32F));
	}

	~Operation()
	{
		OK(cublasLtMatmulDescDestroy(descriptor));
	}

	template <class T>
	void set(cublasLtMatmulDescAttributes_t attribute, T value)
	{
		OK(cublasLtMatmulDescSetAttribute(descriptor, attribute, &value,
		    sizeof value));
	}

	// The layouts are destroyed.
	cublasStatus_t run(float alpha, void *a, void *b, float beta, void *c,
	    void *d, std::vector<cublasLtMatrixLayout_t> layouts)
	{
		cublasLtMatmulPreference_t preference;
		cublasLtMatmulHeuristicResult_t best;
		int found;

		OK(cublasLtMatmulPreferenceCreate(&preference));
		cublasStatus_t status = cublasLtMatmulAlgoGetHeuristic(handle,
		    descriptor, layouts[0], layouts[1], layouts[2], layouts[3],
		    preference, 1, &best, &found);
		if (!status && EXPECT(found == 1))
			status = cublasLtMatmul(handle, descriptor, &alpha, a,
			    layouts[0], b, layouts[1], &beta, c, layouts[2], d,
			    layouts[3], &best.algo, nullptr, 0, 0);
		OK(cublasLtMatmulPreferenceDestroy(preference));
		for (cublasLtMatrixLayout_t layout : layouts)
			OK(cublasLtMatrixLayoutDestroy(layout));
		return status;
	}
};

static double
gelu(double x)
{
	return x / 2 * (1 + tanh(sqrt(2 / M_PI) * (x + 0.044715 * x * x * x)));
}

static Table
row_sums(const Table &x)
{
	return x * Table(x.columns, 1, [](int, int) { return 1; });
}

template <class T>
static void
epilogue(cublasLtEpilogue_t kind)
{
	double tolerance = sizeof(T) == 2 ? 0.02 : 1e-4;
	bool of_b = kind == CUBLASLT_EPILOGUE_BGRADB;
	bool backward =
	    (kind & CUBLASLT_EPILOGUE_DGELU) == CUBLASLT_EPILOGUE_DGELU;
	Grid<T> a(M, K), b(K, N, CUBLAS_OP_T), c(M, N), d(M, N);
	Grid<T> bias(of_b ? N : M, 1), auxiliary(M, N);
	Operation operation;

	operation.set(CUBLASLT_MATMUL_DESC_TRANSB, b.op);
	operation.set(CUBLASLT_MATMUL_DESC_EPILOGUE, kind);
	if (kind &
	    ~(CUBLASLT_EPILOGUE_DEFAULT | CUBLASLT_EPILOGUE_GELU_AUX |
		CUBLASLT_EPILOGUE_DGELU))
		operation.set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias.device);
	operation.set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER,
	    auxiliary.device);
	operation.set(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD,
	    (int64_t)auxiliary.ld);
	OK(operation.run(0.125, a, b, 0.5, c, d,
	    {describe(a, false), describe(b, false), describe(c, false),
		describe(d, false)}));

	Table x = sum(0.125, a * b, 0.5, c);
	for (int i = 0; i < M * N && kind & CUBLASLT_EPILOGUE_BIAS; i++)
		x.cells[i] += bias.cells[i % M];

	Table y(M, N, [&](int i, int j) {
		double value = x(i, j).real(), input = auxiliary(i, j).real();

		if (backward)
			return value *
			    (gelu(input + 1e-5) - gelu(input - 1e-5)) / 2e-5;
		if (kind & CUBLASLT_EPILOGUE_GELU)
			return gelu(value);
		return kind & CUBLASLT_EPILOGUE_RELU ? fmax(value, 0) : value;
	});
	bool keeps =
	    (kind & CUBLASLT_EPILOGUE_GELU_AUX) == CUBLASLT_EPILOGUE_GELU_AUX;
	Table new_bias = of_b			    ? row_sums(b.turned(false))
	    : kind == CUBLASLT_EPILOGUE_BGRADA	    ? row_sums(a)
	    : kind == CUBLASLT_EPILOGUE_DGELU_BGRAD ? row_sums(y)
						    : (Table &)bias;
	if (!EXPECT(d.becomes(y, tolerance) && c.becomes(c) &&
		auxiliary.becomes(keeps ? x : (Table &)auxiliary, tolerance) &&
		bias.becomes(new_bias, tolerance)))
		printf("epilogue %d, of %zu bytes\n", kind, sizeof(T));
}

static void
layouts()
{
	Grid<float> a(M, K, CUBLAS_OP_T), b(K, N, CUBLAS_OP_T),
	    c(M, N, CUBLAS_OP_T);
	Grid<float> as(M, 2 * K), bs(K, 2 * N), cs(M, 2 * N);
	Operation operation;
	int32_t value;
	size_t size;

	OK(operation.run(2, a, b, -1, c, c,
	    {describe(a, true), describe(b, true), describe(c, true),
		describe(c, true)}));
	EXPECT(c.becomes(sum(2, a * b, -1, c)));
	OK(operation.run(1, as, bs, 0, nullptr, cs,
	    {describe(as, false, 2), describe(bs, false, 2),
		describe(cs, false, 2), describe(cs, false, 2)}));
	EXPECT(cs.becomes(as * Table(2 * K, 2 * N, [&](int i, int j) {
		return i / K == j / N ? bs(i % K, j) : 0;
	})));

	EXPECT_SAME(operation.run(1, b, a, 0, c, c,
			{describe(b, true), describe(a, true),
			    describe(c, true), describe(c, true)}),
	    CUBLAS_STATUS_INVALID_VALUE);
	EXPECT(c.becomes(c));
	EXPECT_SAME(cublasLtMatmulDescSetAttribute(operation.descriptor,
			CUBLASLT_MATMUL_DESC_BIAS_POINTER, &value,
			sizeof value),
	    CUBLAS_STATUS_INVALID_VALUE);
	OK(cublasLtMatmulDescGetAttribute(operation.descriptor,
	    CUBLASLT_MATMUL_DESC_EPILOGUE, &value, sizeof value, &size));
	EXPECT(value == CUBLASLT_EPILOGUE_DEFAULT && size == sizeof value);
}

int
main()
{
	OK(cublasLtCreate(&handle));
	for (cublasLtEpilogue_t kind : {CUBLASLT_EPILOGUE_DEFAULT,
		 CUBLASLT_EPILOGUE_BIAS, CUBLASLT_EPILOGUE_RELU_BIAS,
		 CUBLASLT_EPILOGUE_GELU, CUBLASLT_EPILOGUE_GELU_AUX_BIAS,
		 CUBLASLT_EPILOGUE_DGELU, CUBLASLT_EPILOGUE_DGELU_BGRAD,
		 CUBLASLT_EPILOGUE_BGRADA, CUBLASLT_EPILOGUE_BGRADB}) {
		epilogue<float>(kind);
		epilogue<__nv_bfloat16>(kind);
	}
	layouts();
	OK(cublasLtDestroy(handle));
	return finish();
}
