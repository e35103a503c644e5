/*
 * The host side of cuSPARSE.  A descriptor holds its array as the kernels take
 * it, and temporary arrays lie in the buffer that the program provides.
 */
#ifndef HEDDLE_LIBS_SPARSE_H
#define HEDDLE_LIBS_SPARSE_H

#include <cusparse.h>

#include "libs/common/module.h"
#include "libs/sparse/job.h"

struct cusparseContext {
	cudaStream_t stream;
	cusparsePointerMode_t pointer_mode;
	struct libs_device device;
};

struct cusparseMatDescr {
	cusparseMatrixType_t type;
	cusparseFillMode_t fill;
	cusparseDiagType_t diagonal;
	cusparseIndexBase_t base;
};

struct cusparseSpMatDescr {
	struct sparse_entries array;
	cusparseFormat_t format;
	int64_t rows, columns;
	int members;
	cusparseFillMode_t fill;
	cusparseDiagType_t diagonal;
};

struct cusparseSpVecDescr {
	struct sparse_entries array;
	int64_t size;
};

struct cusparseDnMatDescr {
	struct sparse_dense array;
	cusparseOrder_t order;
	int members;
};

/* One column. */
struct cusparseDnVecDescr {
	struct sparse_dense array;
};

#define SPARSE_HIDDEN __attribute__((visibility("hidden")))

/* Launch cusparse_NAME with so many threads for each member, if there are any. */
SPARSE_HIDDEN cusparseStatus_t heddle_sparse_launch(cusparseHandle_t handle,
    const char *name, long long threads, int members, struct sparse_job job);
/* The same for the kernel of that name which computes with this type. */
SPARSE_HIDDEN cusparseStatus_t heddle_sparse_compute(cusparseHandle_t handle,
    cudaDataType type, const char *name, long long threads, int members,
    struct sparse_job job);

/* In the handle's stream, between any two kinds of memory. */
static inline cusparseStatus_t
sparse_copy(cusparseHandle_t handle, void *to, const void *from, size_t size,
    bool wait)
{
	if (cudaMemcpyAsync(to, from, size, cudaMemcpyDefault,
		handle->stream) ||
	    (wait && cudaStreamSynchronize(handle->stream)))
		return CUSPARSE_STATUS_EXECUTION_FAILED;
	return CUSPARSE_STATUS_SUCCESS;
}

static inline struct libs_scalar
sparse_scalar(cusparseHandle_t handle, const void *pointer, cudaDataType type)
{
	return libs_scalar(pointer, type,
	    handle->pointer_mode == CUSPARSE_POINTER_MODE_DEVICE);
}

/* What a routine answers to its handle and its other arguments. */
static inline cusparseStatus_t
sparse_check(cusparseHandle_t handle, bool valid)
{
	if (!handle)
		return CUSPARSE_STATUS_NOT_INITIALIZED;
	return valid ? CUSPARSE_STATUS_SUCCESS : CUSPARSE_STATUS_INVALID_VALUE;
}

static inline cusparseStatus_t
sparse_refuse(const char *reason)
{
	libs_refuse("cuSPARSE", reason);
	return CUSPARSE_STATUS_NOT_SUPPORTED;
}

static inline struct sparse_dense
sparse_transposed(struct sparse_dense x)
{
	return (struct sparse_dense){x.data, x.columns, x.rows, x.across,
	    x.down, x.stride, x.type, x.conjugate};
}

/* Whether each array that has elements is there. */
static inline bool
sparse_has_entries(const struct sparse_entries *a)
{
	return (a->majors.data || !(a->compressed ? a->lines : a->count)) &&
	    ((a->minors.data && a->values) || !a->count);
}

static inline bool
sparse_has_elements(const struct sparse_dense *x)
{
	return x->data || !x->rows || !x->columns;
}

#endif
