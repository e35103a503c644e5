/* cuSPARSE's SpSV: solving a triangular system. */
#include "config.h"

#include <stdlib.h>

#include "libs/sparse/triangle.h"

#define INVALID CUSPARSE_STATUS_INVALID_VALUE

struct cusparseSpSVDescr {
	struct sparse_analysis analysis;
	/*
	 * As in cuSPARSE, the analysis copies the values into the buffer.  A zero
	 * for each row follows them, which stands for a missing diagonal entry.
	 */
	void *values;
	cudaDataType type;
	cusparseOperation_t op;
};

cusparseStatus_t
cusparseSpSV_createDescr(cusparseSpSVDescr_t *solver)
{
	if (!solver)
		return INVALID;
	*solver = calloc(1, sizeof **solver);
	return *solver ? CUSPARSE_STATUS_SUCCESS : CUSPARSE_STATUS_ALLOC_FAILED;
}

cusparseStatus_t
cusparseSpSV_destroyDescr(cusparseSpSVDescr_t solver)
{
	if (solver)
		heddle_sparse_forget(&solver->analysis);
	free(solver);
	return CUSPARSE_STATUS_SUCCESS;
}

static bool
suits(cusparseConstDnVecDescr_t vector, cusparseConstSpMatDescr_t a)
{
	return !vector || vector->array.rows == a->rows;
}

/* Only the solution needs the vectors. */
static cusparseStatus_t
check(__HEDDLE_CUSPARSE_SPSV, bool valid)
{
	cusparseStatus_t status = sparse_check(handle,
	    valid && alpha && a && solver && algorithm == 0 &&
		(unsigned)op <= CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE &&
		a->rows == a->columns && suits(x, a) && suits(y, a));
	int type = (int)arithmetic;

	if (status)
		return status;
	if (libs_size_of(arithmetic) < 4 || arithmetic == CUDA_R_32I ||
	    a->array.type != type || (x && x->array.type != type) ||
	    (y && y->array.type != type) || a->members > 1)
		return sparse_refuse(
		    "SpSV takes one matrix, and one type of float or double");
	return CUSPARSE_STATUS_SUCCESS;
}

#define CHECK(valid) \
	check(handle, op, alpha, a, x, y, arithmetic, algorithm, solver, valid)

cusparseStatus_t
cusparseSpSV_bufferSize(__HEDDLE_CUSPARSE_SPSV, size_t *size)
{
	cusparseStatus_t status = CHECK(size);

	if (!status)
		*size =
		    (a->array.count + a->rows + 1) * libs_size_of(arithmetic);
	return status;
}

static cusparseStatus_t
copy_values(cusparseHandle_t handle, cusparseSpSVDescr_t solver,
    const void *values)
{
	size_t size = libs_size_of(solver->type);
	size_t all = solver->analysis.count * size;

	if (cudaMemsetAsync((char *)solver->values + all, 0,
		solver->analysis.rows * size, handle->stream) != cudaSuccess)
		return CUSPARSE_STATUS_EXECUTION_FAILED;
	return sparse_copy(handle, solver->values, values, all, false);
}

cusparseStatus_t
cusparseSpSV_analysis(__HEDDLE_CUSPARSE_SPSV, void *buffer)
{
	cusparseStatus_t status =
	    CHECK(buffer && a && sparse_has_entries(&a->array));

	if (status)
		return status;

	bool plain = op == CUSPARSE_OPERATION_NON_TRANSPOSE;
	solver->values = buffer;
	solver->type = arithmetic;
	solver->op = op;
	status = heddle_sparse_analyse(handle, &a->array,
	    plain == (a->format == CUSPARSE_FORMAT_CSC),
	    plain == (a->fill == CUSPARSE_FILL_MODE_LOWER), &solver->analysis);
	return status ? status : copy_values(handle, solver, a->array.values);
}

cusparseStatus_t
cusparseSpSV_updateMatrix(cusparseHandle_t handle, cusparseSpSVDescr_t solver,
    void *values, cusparseSpSVUpdate_t part)
{
	cusparseStatus_t status = sparse_check(handle,
	    solver && solver->analysis.memory && values &&
		(unsigned)part <= CUSPARSE_SPSV_UPDATE_DIAGONAL);

	if (status)
		return status;
	if (part == CUSPARSE_SPSV_UPDATE_GENERAL)
		return copy_values(handle, solver, values);
	return heddle_sparse_launch(handle, "to_dense", solver->analysis.rows,
	    1,
	    (struct sparse_job){
		{.minors = {solver->analysis.on_device.diagonals}, values},
		.c = {solver->values, .across = 1},
		.size = (int)libs_size_of(solver->type)});
}

cusparseStatus_t
cusparseSpSV_solve(__HEDDLE_CUSPARSE_SPSV)
{
	cusparseStatus_t status = CHECK(x && y &&
	    sparse_has_elements(&x->array) && sparse_has_elements(&y->array));

	if (status)
		return status;
	if (!solver->analysis.memory || solver->analysis.rows != a->rows ||
	    solver->analysis.count != a->array.count ||
	    solver->type != arithmetic || solver->op != op)
		return INVALID;
	return heddle_sparse_sweep(handle, &solver->analysis, "solve",
	    (struct sparse_job){{.values = solver->values,
				    .type = arithmetic,
				    .conjugate = op ==
					CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE},
		x->array, y->array, sparse_scalar(handle, alpha, arithmetic),
		.unit = a->diagonal == CUSPARSE_DIAG_TYPE_UNIT});
}
