/* cuSPARSE's arithmetic between a sparse vector and a dense one. */
#include "config.h"

#include "libs/sparse/sparse.h"

/* How many blocks may share a dot product.  One more adds up their sums. */
#define MOST_SUMS SPARSE_BLOCK

static cusparseStatus_t
prepare(cusparseHandle_t handle, cusparseConstSpVecDescr_t x,
    cusparseConstDnVecDescr_t y, bool valid, struct sparse_job *job)
{
	cusparseStatus_t status = sparse_check(handle,
	    valid && x && y && x->size == y->array.rows &&
		sparse_has_elements(&y->array) &&
		(!x->array.count || (x->array.minors.data && x->array.values)));

	if (status)
		return status;
	if (x->array.type != y->array.type)
		return sparse_refuse("the vectors' types differ");
	*job = (struct sparse_job){x->array, y->array, y->array};
	return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t
cusparseAxpby(cusparseHandle_t handle, const void *alpha,
    cusparseConstSpVecDescr_t x, const void *beta, cusparseDnVecDescr_t y)
{
	struct sparse_job job;
	cusparseStatus_t status = prepare(handle, x, y, alpha && beta, &job);

	if (status)
		return status;
	if (job.a.type == CUDA_R_8I || job.a.type == CUDA_R_32I)
		return sparse_refuse("Axpby takes no integers");

	cudaDataType type =
	    libs_size_of(job.a.type) == 2 ? CUDA_R_32F : job.a.type;
	job.alpha = sparse_scalar(handle, alpha, type);
	job.beta = sparse_scalar(handle, beta, type);
	status = heddle_sparse_compute(handle, type, "scale", x->size, 1, job);
	return status
	    ? status
	    : heddle_sparse_compute(handle, type, "add", job.a.count, 1, job);
}

static cusparseStatus_t
prepare_dot(cusparseHandle_t handle, cusparseOperation_t op,
    cusparseConstSpVecDescr_t x, cusparseConstDnVecDescr_t y,
    cudaDataType arithmetic, bool valid, struct sparse_job *job)
{
	cusparseStatus_t status = prepare(handle, x, y,
	    valid && (unsigned)op <= CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE,
	    job);

	if (status)
		return status;

	cudaDataType type = job->a.type;
	if (arithmetic == CUDA_R_32I
		? type != CUDA_R_8I
		: arithmetic != (libs_size_of(type) <= 2 ? CUDA_R_32F : type))
		return sparse_refuse(
		    "a product of these types is not supported");
	job->a.conjugate = op == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE;
	return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t
cusparseSpVV_bufferSize(cusparseHandle_t handle, cusparseOperation_t op,
    cusparseConstSpVecDescr_t x, cusparseConstDnVecDescr_t y,
    const void *result, cudaDataType arithmetic, size_t *size)
{
	struct sparse_job job;
	cusparseStatus_t status =
	    prepare_dot(handle, op, x, y, arithmetic, size, &job);

	(void)result;
	if (!status)
		*size = (1 + MOST_SUMS) * libs_size_of(arithmetic);
	return status;
}

/* The buffer has the result, and then each block's sum. */
cusparseStatus_t
cusparseSpVV(cusparseHandle_t handle, cusparseOperation_t op,
    cusparseConstSpVecDescr_t x, cusparseConstDnVecDescr_t y, void *result,
    cudaDataType arithmetic, void *buffer)
{
	struct sparse_job job;
	cusparseStatus_t status =
	    prepare_dot(handle, op, x, y, arithmetic, result && buffer, &job);

	if (status)
		return status;

	size_t size = libs_size_of(arithmetic);
	long long blocks = (long long)libs_pieces(job.a.count, SPARSE_BLOCK);
	blocks = blocks < MOST_SUMS ? blocks : MOST_SUMS;
	job.c =
	    (struct sparse_dense){(char *)buffer + size, .type = arithmetic};
	status = heddle_sparse_compute(handle, arithmetic, "dot",
	    blocks * SPARSE_BLOCK, 1, job);
	if (!status)
		status = heddle_sparse_compute(handle, arithmetic, "dot",
		    SPARSE_BLOCK, 1,
		    (struct sparse_job){
			{.values = job.c.data, .count = blocks, arithmetic},
			.c = {buffer, .type = arithmetic}});
	if (status)
		return status;
	return sparse_copy(handle, result, buffer, size,
	    handle->pointer_mode == CUSPARSE_POINTER_MODE_HOST);
}
