/* cuSPARSE's handles, statuses and launches. */
#include "config.h"

#include <limits.h>
#include <stdlib.h>

#include "libs/sparse/sparse.h"

#define MOST_MEMBERS 65535

extern const unsigned char heddle_sparse_image[];
static struct libs_module module = LIBS_MODULE(heddle_sparse_image);

static const struct {
	const char *name, *text;
} statuses[] = {
#define X(name, text) {"CUSPARSE_STATUS_" #name, text},
    __HEDDLE_CUSPARSE_STATUSES(X)
#undef X
};

cusparseStatus_t
heddle_sparse_launch(cusparseHandle_t handle, const char *name,
    long long threads, int members, struct sparse_job job)
{
	unsigned long long blocks = libs_pieces(threads, SPARSE_BLOCK);
	char kernel[64];

	if (blocks > INT_MAX || members > MOST_MEMBERS)
		return sparse_refuse("the matrices are too large, or too many");
	if (blocks == 0)
		return CUSPARSE_STATUS_SUCCESS;
	job.threads = threads;
	snprintf(kernel, sizeof kernel, "cusparse_%s", name);
	if (libs_launch(&module, kernel, libs_shape(blocks, members),
		libs_shape(SPARSE_BLOCK, 1), &job,
		handle->stream) != cudaSuccess)
		return CUSPARSE_STATUS_EXECUTION_FAILED;
	return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t
heddle_sparse_compute(cusparseHandle_t handle, cudaDataType type,
    const char *name, long long threads, int members, struct sparse_job job)
{
	bool single = libs_real_of(type) == CUDA_R_32F;
	char kernel[32];

	if (!single && !handle->device.fp64)
		return CUSPARSE_STATUS_ARCH_MISMATCH;
	snprintf(kernel, sizeof kernel, "%c%s", single ? 's' : 'd', name);
	return heddle_sparse_launch(handle, kernel, threads, members, job);
}

cusparseStatus_t
cusparseCreate(cusparseHandle_t *handle)
{
	struct libs_device device;

	if (!handle)
		return CUSPARSE_STATUS_INVALID_VALUE;
	*handle = NULL; /* for programs that ignore a failure */
	if (!libs_describe(&device))
		return CUSPARSE_STATUS_NOT_INITIALIZED;
	if (!(*handle = calloc(1, sizeof **handle)))
		return CUSPARSE_STATUS_ALLOC_FAILED;
	(*handle)->device = device;
	return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t
cusparseDestroy(cusparseHandle_t handle)
{
	cusparseStatus_t status = sparse_check(handle, true);

	free(handle);
	return status;
}

cusparseStatus_t
cusparseGetVersion(cusparseHandle_t handle, int *version)
{
	(void)handle;
	if (!version)
		return CUSPARSE_STATUS_INVALID_VALUE;
	*version = CUSPARSE_VERSION;
	return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t
cusparseGetProperty(libraryPropertyType property, int *value)
{
	int part = libs_version_part(property, CUSPARSE_VER_MAJOR,
	    CUSPARSE_VER_MINOR, CUSPARSE_VER_PATCH);

	if (!value || part < 0)
		return CUSPARSE_STATUS_INVALID_VALUE;
	*value = part;
	return CUSPARSE_STATUS_SUCCESS;
}

static bool
is_status(cusparseStatus_t status)
{
	return (unsigned)status < sizeof statuses / sizeof *statuses;
}

const char *
cusparseGetErrorName(cusparseStatus_t status)
{
	return is_status(status) ? statuses[status].name
				 : "unrecognized error code";
}

const char *
cusparseGetErrorString(cusparseStatus_t status)
{
	return is_status(status) ? statuses[status].text
				 : "unrecognized error code";
}

#define SETTING(Name, Type, field, valid) \
	cusparseStatus_t cusparseSet##Name(cusparseHandle_t handle, \
	    Type value) \
	{ \
		cusparseStatus_t status = sparse_check(handle, valid); \
		if (!status) \
			handle->field = value; \
		return status; \
	} \
	cusparseStatus_t cusparseGet##Name(cusparseHandle_t handle, \
	    Type *value) \
	{ \
		cusparseStatus_t status = sparse_check(handle, value); \
		if (!status) \
			*value = handle->field; \
		return status; \
	}
SETTING(Stream, cudaStream_t, stream, true)
SETTING(PointerMode, cusparsePointerMode_t, pointer_mode,
    (unsigned)value <= CUSPARSE_POINTER_MODE_DEVICE)
