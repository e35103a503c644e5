/*
 * cuSPARSE's SpMV and SpMM, of which the first is the second with one column.
 *
 * Where a's lines are the result's rows, each is summed in a fixed order.
 * Otherwise, as in cuSPARSE, entries are added to the result atomically.
 */
#include "config.h"

#include "libs/sparse/sparse.h"

#define WARP_BITS 5

struct product {
	struct sparse_job job;
	int members;
	bool gathers;
	size_t buffer_size;
};

/* A call's arguments, once the dense operands are read. */
struct request {
	cusparseHandle_t handle;
	cusparseOperation_t op;
	const void *alpha, *beta;
	cusparseConstSpMatDescr_t a;
	cudaDataType arithmetic;
	bool sorted; /* the algorithm promises sorted rows */
};

static bool
types_suit(const struct sparse_job *job, cudaDataType arithmetic)
{
	cudaDataType a = job->a.type, b = job->b.type, c = job->c.type;

	if (arithmetic == CUDA_R_32F && libs_size_of(a) <= 2)
		return b == a &&
		    (c == arithmetic || (c == a && a != CUDA_R_8I));
	/* A real matrix may multiply complex vectors. */
	return libs_size_of(arithmetic) >= 4 && arithmetic != CUDA_R_32I &&
	    b == arithmetic && c == arithmetic &&
	    (a == arithmetic || a == libs_real_of(arithmetic));
}

/* The product has its b, c and members. */
static cusparseStatus_t
prepare(const struct request *r, struct product *p)
{
	struct sparse_job *job = &p->job;
	bool plain = r->op == CUSPARSE_OPERATION_NON_TRANSPOSE;

	if (!r->a || !r->alpha || !r->beta ||
	    (unsigned)r->op > CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE ||
	    job->c.rows != (plain ? r->a->rows : r->a->columns) ||
	    job->b.rows != (plain ? r->a->columns : r->a->rows) ||
	    job->b.columns != job->c.columns ||
	    (r->a->members != p->members && r->a->members != 1))
		return CUSPARSE_STATUS_INVALID_VALUE;
	job->a = r->a->array;
	job->a.conjugate = r->op == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE;
	job->transposed = plain == (r->a->format == CUSPARSE_FORMAT_CSC);
	if (!types_suit(job, r->arithmetic))
		return sparse_refuse(
		    "a product of these types is not supported");
	if (libs_real_of(r->arithmetic) == CUDA_R_64F &&
	    !r->handle->device.fp64)
		return CUSPARSE_STATUS_ARCH_MISMATCH;

	/* 16-bit results are added up in float.  Programs take 0 for an error. */
	p->gathers = !job->transposed && (job->a.compressed || r->sorted);
	p->buffer_size = sizeof(float);
	if (!p->gathers && job->c.type != (int)r->arithmetic)
		p->buffer_size *= job->c.rows * job->c.columns * p->members + 1;
	return CUSPARSE_STATUS_SUCCESS;
}

static cusparseStatus_t
launch(const struct request *r, const struct product *p, const char *name,
    long long rows, struct sparse_job job)
{
	return heddle_sparse_compute(r->handle, r->arithmetic, name,
	    rows * job.c.columns, p->members, job);
}

/* On a GPU, neighbouring threads read along a line, or else along b's rows. */
static cusparseStatus_t
gather(const struct request *r, const struct product *p)
{
	struct sparse_job job = p->job;
	bool along_line = !r->handle->device.vectors &&
	    (job.c.columns == 1 || job.b.across != 1);

	while (along_line && job.group_bits < WARP_BITS &&
	    job.c.rows << (job.group_bits + 1) < job.a.count)
		job.group_bits++;
	return launch(r, p, "gather", job.c.rows << job.group_bits, job);
}

static cusparseStatus_t
scatter(const struct request *r, const struct product *p, void *buffer)
{
	struct sparse_job job = p->job, scale = p->job;
	struct sparse_dense c = job.c;
	bool narrow = c.type != (int)r->arithmetic;

	if (narrow && !buffer)
		return CUSPARSE_STATUS_INVALID_VALUE;
	if (narrow)
		job.c = (struct sparse_dense){buffer, c.rows, c.columns, 1,
		    c.rows, c.rows * c.columns, .type = CUDA_R_32F};
	scale.b = c;
	scale.c = job.c;

	cusparseStatus_t status = launch(r, p, "scale", c.rows, scale);
	if (!status)
		status = launch(r, p, "scatter", job.a.count, job);
	if (status || !narrow)
		return status;
	return launch(r, p, "scale", c.rows,
	    (struct sparse_job){.b = job.c,
		c,
		.beta = libs_scalar(&(float){1}, CUDA_R_32F, false)});
}

static cusparseStatus_t
multiply(const struct request *r, struct product *p, void *buffer)
{
	struct sparse_job *job = &p->job;

	if (!sparse_has_entries(&job->a) || !sparse_has_elements(&job->b) ||
	    !sparse_has_elements(&job->c))
		return CUSPARSE_STATUS_INVALID_VALUE;
	job->alpha = sparse_scalar(r->handle, r->alpha, r->arithmetic);
	job->beta = sparse_scalar(r->handle, r->beta, r->arithmetic);
	return p->gathers ? gather(r, p) : scatter(r, p, buffer);
}

static cusparseStatus_t
prepare_vectors(const struct request *r, cusparseConstDnVecDescr_t x,
    cusparseConstDnVecDescr_t y, struct product *p)
{
	cusparseStatus_t status = sparse_check(r->handle, x && y);

	if (status)
		return status;
	*p = (struct product){{.b = x->array, y->array}, .members = 1};
	return prepare(r, p);
}

static cusparseStatus_t
prepare_matrices(const struct request *r, cusparseOperation_t op,
    cusparseConstDnMatDescr_t b, cusparseConstDnMatDescr_t c, struct product *p)
{
	cusparseStatus_t status = sparse_check(r->handle,
	    b && c && (b->members == c->members || b->members == 1) &&
		(unsigned)op <= CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE);

	if (status)
		return status;
	*p = (struct product){{.b = op ? sparse_transposed(b->array) : b->array,
				  c->array},
	    .members = c->members};
	p->job.b.conjugate = op == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE;
	return prepare(r, p);
}

/* Preprocessing is a hint, so it only checks the arguments. */
#define ROUTINES(Name, PARAMETERS, op, is_sorted, prepared) \
	cusparseStatus_t cusparse##Name##_bufferSize(PARAMETERS, size_t *size) \
	{ \
		struct request r = {handle, op, alpha, beta, a, arithmetic, \
		    is_sorted}; \
		struct product p; \
		cusparseStatus_t status = \
		    size ? (prepared) : CUSPARSE_STATUS_INVALID_VALUE; \
		if (!status) \
			*size = p.buffer_size; \
		return status; \
	} \
	cusparseStatus_t cusparse##Name##_preprocess(PARAMETERS, void *buffer) \
	{ \
		struct request r = {handle, op, alpha, beta, a, arithmetic, \
		    is_sorted}; \
		struct product p; \
		(void)buffer; \
		return prepared; \
	} \
	cusparseStatus_t cusparse##Name(PARAMETERS, void *buffer) \
	{ \
		struct request r = {handle, op, alpha, beta, a, arithmetic, \
		    is_sorted}; \
		struct product p; \
		cusparseStatus_t status = prepared; \
		return status ? status : multiply(&r, &p, buffer); \
	}
ROUTINES(SpMV, __HEDDLE_CUSPARSE_SPMV, op, algorithm == CUSPARSE_SPMV_COO_ALG2,
    prepare_vectors(&r, x, y, &p))
ROUTINES(SpMM, __HEDDLE_CUSPARSE_SPMM, opA, algorithm == CUSPARSE_SPMM_COO_ALG2,
    prepare_matrices(&r, opB, b, c, &p))
