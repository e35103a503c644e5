/*
 * cuBLASLt's product.  An epilogue is a few more steps on a temporary result,
 * which is rounded to the output's type only at the end.
 */
#include "config.h"

#include <limits.h>

#include "libs/blas/lt.h"

/* The parts of an epilogue's value that have no name of their own. */
#define RESULT_GRADIENT 16
#define GELU_GRADIENT 64
#define AUXILIARY 128

#define ANY_GRADIENT \
	(RESULT_GRADIENT | CUBLASLT_EPILOGUE_BGRADA | CUBLASLT_EPILOGUE_BGRADB)

/* An operand, and its shape after its operation. */
struct sized {
	struct blas_operand operand;
	int rows, columns;
};

struct product {
	const struct lt_matmul *options;
	struct sized a, b, c, d;
	struct blas_operand bias, auxiliary;
};

static struct sized
read_layout(struct blas_call *call, cublasLtMatrixLayout_t descriptor, int op)
{
	const struct lt_layout *layout = (struct lt_layout *)descriptor;

	if (!blas_require(call, layout && (unsigned)op <= CUBLAS_OP_C))
		return (struct sized){0};

	bool by_rows = layout->ORDER == CUBLASLT_ORDER_ROW;
	struct blas_operand x = {NULL, by_rows ? layout->LD : 1,
	    by_rows ? 1 : layout->LD, layout->STRIDED_BATCH_OFFSET,
	    .type = (int)layout->TYPE, .conjugate = op == CUBLAS_OP_C};
	if (layout->ROWS > INT_MAX || layout->COLS > INT_MAX ||
	    (!by_rows && layout->ORDER != CUBLASLT_ORDER_COL))
		heddle_blas_refuse(call, "this layout is not supported");
	blas_require(call,
	    layout->LD >= (int64_t)(by_rows ? layout->COLS : layout->ROWS) &&
		(layout->BATCH_COUNT == call->count ||
		    layout->BATCH_COUNT == 1));
	if (layout->BATCH_COUNT == 1)
		x.stride = 0;
	if (op == CUBLAS_OP_N)
		return (struct sized){x, layout->ROWS, layout->COLS};
	return (struct sized){blas_transposed(x), layout->COLS, layout->ROWS};
}

static bool
is_known(cublasLtEpilogue_t epilogue)
{
	switch (epilogue) {
	case CUBLASLT_EPILOGUE_DEFAULT:
	case CUBLASLT_EPILOGUE_RELU:
	case CUBLASLT_EPILOGUE_BIAS:
	case CUBLASLT_EPILOGUE_RELU_BIAS:
	case CUBLASLT_EPILOGUE_GELU:
	case CUBLASLT_EPILOGUE_GELU_BIAS:
	case CUBLASLT_EPILOGUE_GELU_AUX:
	case CUBLASLT_EPILOGUE_GELU_AUX_BIAS:
	case CUBLASLT_EPILOGUE_DGELU:
	case CUBLASLT_EPILOGUE_DGELU_BGRAD:
	case CUBLASLT_EPILOGUE_BGRADA:
	case CUBLASLT_EPILOGUE_BGRADB:
		return true;
	}
	return false;
}

static bool
is_floating(const struct blas_call *call, cudaDataType type)
{
	return type == call->real ||
	    (call->real == CUDA_R_32F && libs_size_of(type) == 2);
}

static void
read_epilogue(struct blas_call *call, struct product *p)
{
	const struct lt_matmul *o = p->options;
	int type = p->d.operand.type;

	p->bias =
	    (struct blas_operand){o->BIAS_POINTER, 1, 0, o->BIAS_BATCH_STRIDE,
		.type = o->BIAS_DATA_TYPE == LT_SAME_TYPE ? type
							  : o->BIAS_DATA_TYPE};
	p->auxiliary = (struct blas_operand){o->EPILOGUE_AUX_POINTER, 1,
	    o->EPILOGUE_AUX_LD, o->EPILOGUE_AUX_BATCH_STRIDE,
	    .type = o->EPILOGUE_AUX_DATA_TYPE == LT_SAME_TYPE
		? type
		: o->EPILOGUE_AUX_DATA_TYPE};
	if (o->EPILOGUE != CUBLASLT_EPILOGUE_DEFAULT &&
	    !(is_known(o->EPILOGUE) && is_floating(call, type) &&
		is_floating(call, p->bias.type) &&
		is_floating(call, p->auxiliary.type)))
		heddle_blas_refuse(call,
		    "this epilogue is not supported, or not for these types");
	if (o->EPILOGUE & AUXILIARY)
		blas_require(call, o->EPILOGUE_AUX_LD >= p->d.rows);
}

/* Check all that the descriptors say.  The product gets no data yet. */
static struct blas_call
begin(cublasLtHandle_t handle, cublasLtMatmulDesc_t operation,
    const cublasLtMatrixLayout_t layouts[4], struct product *p)
{
	const struct lt_matmul *o = (struct lt_matmul *)operation;
	const struct lt_layout *out = (struct lt_layout *)layouts[3];
	struct blas_call call = heddle_blas_begin((cublasHandle_t)handle,
	    out ? out->TYPE : CUDA_R_32F);

	if (!blas_require(&call, o && out && out->BATCH_COUNT >= 1))
		return call;
	call.count = out->BATCH_COUNT;
	call.scalars_on_device =
	    o->POINTER_MODE == CUBLASLT_POINTER_MODE_DEVICE;
	*p = (struct product){o, read_layout(&call, layouts[0], o->TRANSA),
	    read_layout(&call, layouts[1], o->TRANSB),
	    read_layout(&call, layouts[2], o->TRANSC),
	    read_layout(&call, layouts[3], CUBLAS_OP_N)};
	blas_require(&call,
	    p->a.rows == p->d.rows && p->b.columns == p->d.columns &&
		p->a.columns == p->b.rows && p->c.rows == p->d.rows &&
		p->c.columns == p->d.columns);
	call.type = heddle_blas_scale_type(&call, o->COMPUTE_TYPE,
	    p->a.operand.type, p->b.operand.type, p->d.operand.type);
	if (call.type != (cudaDataType)o->SCALE_TYPE ||
	    p->c.operand.type != p->d.operand.type)
		heddle_blas_refuse(&call,
		    "the scale's or c's type does not suit the product");
	if ((unsigned)o->POINTER_MODE > CUBLASLT_POINTER_MODE_DEVICE)
		heddle_blas_refuse(&call,
		    "vectors of scalars are not supported");
	read_epilogue(&call, p);
	return call;
}

cublasStatus_t
cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle,
    cublasLtMatmulDesc_t operation, cublasLtMatrixLayout_t layoutA,
    cublasLtMatrixLayout_t layoutB, cublasLtMatrixLayout_t layoutC,
    cublasLtMatrixLayout_t layoutD, cublasLtMatmulPreference_t preference,
    int wanted, cublasLtMatmulHeuristicResult_t results[], int *count)
{
	struct product product;
	struct blas_call call = begin(handle, operation,
	    (cublasLtMatrixLayout_t[]){layoutA, layoutB, layoutC, layoutD},
	    &product);

	if (blas_require(&call, preference && wanted > 0 && results && count))
		results[0] = (cublasLtMatmulHeuristicResult_t){.wavesCount = 1};
	if (count)
		*count = !call.status;
	return call.status;
}

/* A bias's gradient: x times a column of ones. */
static void
sum_rows(struct blas_call *call, int m, int n, struct blas_operand x,
    struct blas_operand sums)
{
	struct libs_scalar one = blas_constant(call, 1, 0);
	struct blas_operand ones =
	    heddle_blas_temporary(call, call->real, 1, 1);

	heddle_blas_assign(call, 1, 1, one,
	    (struct blas_operand){.shape = BLAS_IDENTITY}, ones);
	ones.down = 0;
	heddle_blas_multiply(call,
	    (struct blas_job){x, ones, sums, one, blas_constant(call, 0, 0), m,
		1, n});
}

static void
run_epilogue(struct blas_call *call, const struct product *p,
    struct blas_operand x)
{
	unsigned parts = p->options->EPILOGUE;
	int m = p->d.rows, n = p->d.columns, k = p->a.columns;
	struct libs_scalar one = blas_constant(call, 1, 0);

	if (parts & CUBLASLT_EPILOGUE_BIAS)
		heddle_blas_mix(call,
		    (struct blas_job){p->bias, x, x, one, one, m, n});
	if (parts & GELU_GRADIENT) {
		struct blas_operand slope =
		    heddle_blas_temporary(call, call->real, m, n);

		heddle_blas_assign(call, m, n, one, p->auxiliary, slope);
		heddle_blas_apply(call, BLAS_GELU_SLOPE, m, n, slope);
		heddle_blas_mix(call,
		    (struct blas_job){x, .c = x, one, blas_constant(call, 0, 0),
			m, n, .factor = slope});
	} else if (parts & AUXILIARY) {
		heddle_blas_assign(call, m, n, one, x, p->auxiliary);
	}
	if (parts & CUBLASLT_EPILOGUE_GELU)
		heddle_blas_apply(call, BLAS_GELU, m, n, x);
	if (parts & CUBLASLT_EPILOGUE_RELU)
		heddle_blas_apply(call, BLAS_RELU, m, n, x);
	if (parts & RESULT_GRADIENT)
		sum_rows(call, m, n, x, p->bias);
	if (parts & CUBLASLT_EPILOGUE_BGRADA)
		sum_rows(call, m, k, p->a.operand, p->bias);
	if (parts & CUBLASLT_EPILOGUE_BGRADB)
		sum_rows(call, n, k, blas_transposed(p->b.operand), p->bias);
	heddle_blas_assign(call, m, n, one, x, p->d.operand);
}

static bool
is_same(struct blas_operand a, struct blas_operand b)
{
	return a.data == b.data && a.down == b.down && a.across == b.across &&
	    a.stride == b.stride && a.conjugate == b.conjugate;
}

static void
matmul(struct blas_call *call, const struct product *p,
    struct libs_scalar alpha, struct libs_scalar beta)
{
	unsigned parts = p->options->EPILOGUE;
	struct blas_operand c = p->c.operand;
	struct blas_job job = {p->a.operand, p->b.operand, p->d.operand, alpha,
	    beta, p->d.rows, p->d.columns, p->a.columns};

	blas_require(call,
	    job.c.data && ((job.a.data && job.b.data) || job.k == 0) &&
		(c.data || !libs_is_nonzero(beta)) &&
		(c.data != job.c.data || is_same(c, job.c)) &&
		(p->bias.data ||
		    !(parts & (CUBLASLT_EPILOGUE_BIAS | ANY_GRADIENT))) &&
		(p->auxiliary.data || !(parts & AUXILIARY)));
	if (parts != CUBLASLT_EPILOGUE_DEFAULT)
		job.c = heddle_blas_temporary(call, call->real, job.m, job.n);
	if (!c.data)
		job.beta = blas_constant(call, 0, 0);
	else if (!is_same(c, job.c) && (beta.address || libs_is_nonzero(beta)))
		heddle_blas_assign(call, job.m, job.n,
		    blas_constant(call, 1, 0), c, job.c);
	heddle_blas_multiply(call, job);
	if (parts != CUBLASLT_EPILOGUE_DEFAULT)
		run_epilogue(call, p, job.c);
}

cublasStatus_t
cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t operation,
    const void *alpha, const void *a, cublasLtMatrixLayout_t layoutA,
    const void *b, cublasLtMatrixLayout_t layoutB, const void *beta,
    const void *c, cublasLtMatrixLayout_t layoutC, void *d,
    cublasLtMatrixLayout_t layoutD, const cublasLtMatmulAlgo_t *algorithm,
    void *workspace, size_t workspaceSize, cudaStream_t stream)
{
	struct product p = {0};
	struct blas_call call = begin(handle, operation,
	    (cublasLtMatrixLayout_t[]){layoutA, layoutB, layoutC, layoutD}, &p);

	(void)algorithm; /* there is one, which has its own temporaries */
	(void)workspace;
	(void)workspaceSize;
	if (call.status || p.d.rows == 0 || p.d.columns == 0)
		return call.status;
	call.stream = stream;
	p.a.operand.data = (void *)a;
	p.b.operand.data = (void *)b;
	p.c.operand.data = (void *)c;
	p.d.operand.data = d;
	matmul(&call, &p, blas_scalar(&call, alpha), blas_scalar(&call, beta));
	return heddle_blas_end(&call);
}
