/* cuSPARSE's csrilu02: the incomplete LU factors that have no new entries. */
#include "config.h"

#include <limits.h>
#include <stdlib.h>

#include "libs/sparse/triangle.h"

/* Programs share the buffer with other routines, so nothing is kept there. */
#define BUFFER_SIZE 4

struct csrilu02Info {
	struct sparse_analysis analysis;
	/* On the device: the first row whose pivot is 0, or a number past the rows. */
	unsigned *pivot;
	int base;
	bool boosts;
	struct libs_scalar tolerance, boost;
};

cusparseStatus_t
cusparseCreateCsrilu02Info(csrilu02Info_t *info)
{
	if (!info)
		return CUSPARSE_STATUS_INVALID_VALUE;
	*info = calloc(1, sizeof **info);
	return *info ? CUSPARSE_STATUS_SUCCESS : CUSPARSE_STATUS_ALLOC_FAILED;
}

cusparseStatus_t
cusparseDestroyCsrilu02Info(csrilu02Info_t info)
{
	if (info && info->pivot)
		(void)cudaFree(info->pivot); /* a fault is sticky */
	if (info)
		heddle_sparse_forget(&info->analysis);
	free(info);
	return CUSPARSE_STATUS_SUCCESS;
}

static cusparseStatus_t
describe(cusparseHandle_t handle, int m, int count,
    cusparseMatDescr_t descriptor, const void *values, const int *offsets,
    const int *columns, cudaDataType type, bool valid, struct sparse_entries *a)
{
	int base = cusparseGetMatIndexBase(descriptor);

	*a = (struct sparse_entries){{(void *)offsets, .base = base},
	    {(void *)columns, .base = base}, (void *)values, m, count, type,
	    .compressed = true};

	cusparseStatus_t status =
	    sparse_check(handle, valid && descriptor && m >= 0 && count >= 0);
	if (!status && descriptor->type != CUSPARSE_MATRIX_TYPE_GENERAL)
		return CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED;
	return status;
}

static cusparseStatus_t
analyse(cusparseHandle_t handle, const struct sparse_entries *a,
    csrilu02Info_t info)
{
	if (!sparse_has_entries(a))
		return CUSPARSE_STATUS_INVALID_VALUE;
	if (!info->pivot &&
	    libs_allocate((void **)&info->pivot, sizeof(int)) != cudaSuccess)
		return CUSPARSE_STATUS_ALLOC_FAILED;

	cusparseStatus_t status =
	    heddle_sparse_analyse(handle, a, false, true, &info->analysis);
	if (status)
		return status;
	if (!info->analysis.sorted) {
		heddle_sparse_forget(&info->analysis);
		libs_refuse("cuSPARSE",
		    "csrilu02 needs each row's columns in order");
		return CUSPARSE_STATUS_INVALID_VALUE;
	}
	info->base = a->minors.base;
	return sparse_copy(handle, info->pivot, &info->analysis.first_gap,
	    sizeof(int), true);
}

static cusparseStatus_t
factor(cusparseHandle_t handle, const struct sparse_entries *a,
    csrilu02Info_t info)
{
	if (!sparse_has_entries(a) || !info->analysis.memory ||
	    info->analysis.rows != a->lines ||
	    info->analysis.count != a->count ||
	    (info->boosts && info->boost.type != a->type))
		return CUSPARSE_STATUS_INVALID_VALUE;
	if (cudaMemsetAsync(info->pivot, UCHAR_MAX, sizeof(int),
		handle->stream) != cudaSuccess)
		return CUSPARSE_STATUS_EXECUTION_FAILED;
	return heddle_sparse_sweep(handle, &info->analysis, "factor",
	    (struct sparse_job){*a, .alpha = info->tolerance, info->boost,
		.pivot = info->pivot, .boosts = info->boosts});
}

/* Either pointer mode will do, since a copy knows where its ends are. */
static cusparseStatus_t
set_boost(cusparseHandle_t handle, csrilu02Info_t info, bool on,
    const double *tolerance, const void *boost, cudaDataType type)
{
	cusparseStatus_t status =
	    sparse_check(handle, info && (!on || (tolerance && boost)));
	double wide = 0;

	if (status)
		return status;
	info->boosts = false;
	if (!on)
		return CUSPARSE_STATUS_SUCCESS;
	info->boost = (struct libs_scalar){.type = type};
	status = sparse_copy(handle, &wide, tolerance, sizeof wide, true);
	if (!status)
		status = sparse_copy(handle, info->boost.bits, boost,
		    libs_size_of(type), true);
	info->tolerance = libs_real_of(type) == CUDA_R_64F
	    ? libs_scalar(&wide, CUDA_R_64F, false)
	    : libs_scalar(&(float){(float)wide}, CUDA_R_32F, false);
	info->boosts = !status;
	return status;
}

cusparseStatus_t
cusparseXcsrilu02_zeroPivot(cusparseHandle_t handle, csrilu02Info_t info,
    int *position)
{
	unsigned row = 0;
	cusparseStatus_t status =
	    sparse_check(handle, info && info->analysis.memory && position);

	if (!status)
		status =
		    sparse_copy(handle, &row, info->pivot, sizeof row, true);
	if (status)
		return status;

	int answer =
	    row < (unsigned)info->analysis.rows ? (int)row + info->base : -1;
	status = sparse_copy(handle, position, &answer, sizeof answer, true);
	return status || answer < 0 ? status : CUSPARSE_STATUS_ZERO_PIVOT;
}

#define DESCRIBE(type, valid) \
	struct sparse_entries a; \
	cusparseStatus_t status = describe(handle, m, count, descriptor, \
	    values, offsets, columns, type, info && (valid), &a)
/* The policy is a hint. */
#define CAN_START \
	(buffer && (unsigned)policy <= CUSPARSE_SOLVE_POLICY_USE_LEVEL)

/* NOLINTBEGIN(bugprone-macro-parentheses): some arguments are types */
#define SIZE(name, T, type, Size) \
	cusparseStatus_t name(__HEDDLE_CUSPARSE_ILU(T), Size *size) \
	{ \
		DESCRIBE(type, size); \
		if (!status) \
			*size = BUFFER_SIZE; \
		return status; \
	}
#define STEP(name, T, type, step) \
	cusparseStatus_t name(__HEDDLE_CUSPARSE_ILU(T), \
	    cusparseSolvePolicy_t policy, void *buffer) \
	{ \
		DESCRIBE(type, CAN_START); \
		return status ? status : step(handle, &a, info); \
	}
#define ROUTINES(X, T, type) \
	SIZE(cusparse##X##csrilu02_bufferSize, T, type, int) \
	SIZE(cusparse##X##csrilu02_bufferSizeExt, T, type, size_t) \
	STEP(cusparse##X##csrilu02_analysis, const T, type, analyse) \
	STEP(cusparse##X##csrilu02, T, type, factor) \
	cusparseStatus_t cusparse##X##csrilu02_numericBoost( \
	    cusparseHandle_t handle, csrilu02Info_t info, int on, \
	    double *tolerance, T *boost) \
	{ \
		return set_boost(handle, info, on, tolerance, boost, type); \
	}
/* NOLINTEND(bugprone-macro-parentheses) */
ROUTINES(S, float, CUDA_R_32F)
ROUTINES(D, double, CUDA_R_64F)
ROUTINES(C, cuComplex, CUDA_C_32F)
ROUTINES(Z, cuDoubleComplex, CUDA_C_64F)
