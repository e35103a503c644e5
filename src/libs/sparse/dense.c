/* cuSPARSE's conversions between sparse and dense vectors and matrices. */
#include "config.h"

#include "libs/sparse/sparse.h"

static cusparseStatus_t
move_vector(cusparseHandle_t handle, const char *kernel,
    cusparseConstSpVecDescr_t sparse, cusparseConstDnVecDescr_t dense)
{
	cusparseStatus_t status = sparse_check(handle,
	    sparse && dense && sparse->size == dense->array.rows &&
		(sparse->array.count == 0 ||
		    (sparse->array.minors.data && sparse->array.values &&
			dense->array.data)));

	if (status)
		return status;
	if (sparse->array.type != dense->array.type)
		return sparse_refuse("the vectors' types differ");
	return heddle_sparse_launch(handle, kernel, sparse->array.count, 1,
	    (struct sparse_job){sparse->array,
		.c = sparse_transposed(dense->array),
		.size = (int)libs_size_of(dense->array.type)});
}

cusparseStatus_t
cusparseGather(cusparseHandle_t handle, cusparseConstDnVecDescr_t from,
    cusparseSpVecDescr_t to)
{
	return move_vector(handle, "pick", to, from);
}

cusparseStatus_t
cusparseScatter(cusparseHandle_t handle, cusparseConstSpVecDescr_t from,
    cusparseDnVecDescr_t to)
{
	return move_vector(handle, "to_dense", from, to);
}

/* Each conversion has one algorithm.  The job's dense rows are a's lines. */
static cusparseStatus_t
prepare(cusparseHandle_t handle, cusparseConstSpMatDescr_t sparse,
    cusparseConstDnMatDescr_t dense, int algorithm, bool valid,
    struct sparse_job *job)
{
	cusparseStatus_t status = sparse_check(handle,
	    valid && algorithm == 0 && sparse && dense &&
		sparse->rows == dense->array.rows &&
		sparse->columns == dense->array.columns &&
		sparse_has_elements(&dense->array));

	if (status)
		return status;
	if (sparse->array.type != dense->array.type || sparse->members > 1 ||
	    dense->members > 1)
		return sparse_refuse(
		    "a conversion takes two matrices of one type");
	*job = (struct sparse_job){sparse->array,
	    .c = sparse->format == CUSPARSE_FORMAT_CSC
		? sparse_transposed(dense->array)
		: dense->array,
	    .signs = libs_sign_bits(dense->array.type),
	    .size = (int)libs_size_of(dense->array.type)};
	return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t
cusparseSparseToDense_bufferSize(__HEDDLE_CUSPARSE_TO_DENSE, size_t *size)
{
	struct sparse_job job;
	cusparseStatus_t status =
	    prepare(handle, from, to, algorithm, size, &job);

	if (!status)
		*size = 0;
	return status;
}

cusparseStatus_t
cusparseSparseToDense(__HEDDLE_CUSPARSE_TO_DENSE, void *buffer)
{
	struct sparse_job job;
	cusparseStatus_t status = prepare(handle, from, to, algorithm,
	    from && sparse_has_entries(&from->array), &job);

	(void)buffer;
	if (!status)
		status = heddle_sparse_launch(handle, "clear",
		    job.c.rows * job.c.columns, 1, job);
	return status
	    ? status
	    : heddle_sparse_launch(handle, "to_dense", job.a.count, 1, job);
}

/* The buffer holds each line's start, from the analysis to the conversion. */
cusparseStatus_t
cusparseDenseToSparse_bufferSize(__HEDDLE_CUSPARSE_TO_SPARSE, size_t *size)
{
	struct sparse_job job;
	cusparseStatus_t status =
	    prepare(handle, to, from, algorithm, size, &job);

	if (!status)
		*size = (job.a.lines + 1) * sizeof *job.starts;
	return status;
}

static cusparseStatus_t
set_starts(cusparseHandle_t handle, struct sparse_job job)
{
	bool wanted = job.a.compressed && job.a.majors.data;

	return heddle_sparse_launch(handle, "set_starts",
	    wanted ? job.a.lines + 1 : 0, 1, job);
}

cusparseStatus_t
cusparseDenseToSparse_analysis(__HEDDLE_CUSPARSE_TO_SPARSE, void *buffer)
{
	struct sparse_job job;
	long long count;
	cusparseStatus_t status =
	    prepare(handle, to, from, algorithm, buffer, &job);

	if (status)
		return status;
	job.starts = buffer;
	job.a.values = NULL; /* only count */
	status =
	    heddle_sparse_launch(handle, "from_dense", job.a.lines, 1, job);
	if (!status)
		status = heddle_sparse_launch(handle, "add_up", 1, 1, job);
	if (!status)
		status = sparse_copy(handle, &count, job.starts + job.a.lines,
		    sizeof count, true);
	if (status)
		return status;
	if (!job.a.majors.wide && count >= INT32_MAX)
		return CUSPARSE_STATUS_INSUFFICIENT_RESOURCES;
	to->array.count = count;
	return set_starts(handle, job);
}

cusparseStatus_t
cusparseDenseToSparse_convert(__HEDDLE_CUSPARSE_TO_SPARSE, void *buffer)
{
	struct sparse_job job;
	cusparseStatus_t status = prepare(handle, to, from, algorithm,
	    buffer && to && sparse_has_entries(&to->array), &job);

	if (status)
		return status;
	job.starts = buffer;
	status = heddle_sparse_launch(handle, "from_dense",
	    job.a.count ? job.a.lines : 0, 1, job);
	return status ? status : set_starts(handle, job);
}
