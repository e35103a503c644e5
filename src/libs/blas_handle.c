/* cuBLAS's handles, statuses and transfers. */
#include "config.h"

#include <heddle.h>
#include <stdio.h>
#include <stdlib.h>

#include "libs/blas.h"

extern const unsigned char heddle_blas_image[];
static struct libs_module module = LIBS_MODULE(heddle_blas_image);

cublasStatus_t
heddle_blas_launch(struct blas_call call, const char *name, dim3 grid,
    dim3 block, const struct blas_job *job)
{
	bool single = call.size == sizeof(float);
	char kernel[64];

	if (!single && !call.handle->fp64)
		return CUBLAS_STATUS_ARCH_MISMATCH;
	snprintf(kernel, sizeof kernel, "cublas_%c%s", single ? 's' : 'd',
	    name);
	if (libs_launch(&module, kernel, grid, block, job,
		call.handle->stream) != cudaSuccess)
		return CUBLAS_STATUS_EXECUTION_FAILED;
	return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t
cublasCreate_v2(cublasHandle_t *out)
{
	struct heddleDeviceDescription description;
	int device;

	if (!out)
		return CUBLAS_STATUS_INVALID_VALUE;
	*out = NULL; /* for programs that ignore a failure */
	if (cudaGetDevice(&device) != cudaSuccess ||
	    heddleDeviceDescribe(&description, device) != cudaSuccess)
		return CUBLAS_STATUS_NOT_INITIALIZED;
	cublasHandle_t handle = malloc(sizeof *handle);
	if (!handle)
		return CUBLAS_STATUS_ALLOC_FAILED;
	*handle = (struct cublasContext){
	    .panels = strcmp(description.form, "warp") == 0,
	    .fp64 = description.fp64,
	    .compute_units = description.computeUnits,
	    .lock = PTHREAD_MUTEX_INITIALIZER,
	};
	*out = handle;
	return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t
cublasDestroy_v2(cublasHandle_t handle)
{
	if (!handle)
		return CUBLAS_STATUS_NOT_INITIALIZED;
	/* cuBLAS waits here.  A kernel's failure stays with the runtime. */
	(void)cudaDeviceSynchronize();
	while (handle->captured) {
		struct blas_memory *memory = handle->captured;

		handle->captured = memory->next;
		(void)cudaFree(memory->device);
		free(memory);
	}
	pthread_mutex_destroy(&handle->lock);
	free(handle);
	return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t
cublasGetVersion_v2(cublasHandle_t handle, int *version)
{
	(void)handle;
	if (!version)
		return CUBLAS_STATUS_INVALID_VALUE;
	*version = CUBLAS_VERSION;
	return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t
cublasGetProperty(libraryPropertyType property, int *value)
{
	int part = libs_version_part(property, CUBLAS_VER_MAJOR,
	    CUBLAS_VER_MINOR, CUBLAS_VER_PATCH);

	if (!value || part < 0)
		return CUBLAS_STATUS_INVALID_VALUE;
	*value = part;
	return CUBLAS_STATUS_SUCCESS;
}

const char *
cublasGetStatusName(cublasStatus_t status)
{
	switch (status) {
#define X(name, value, text) \
	case value: \
		return "CUBLAS_STATUS_" #name;
		__HEDDLE_CUBLAS_STATUSES(X)
#undef X
	}
	return "<unknown>";
}

const char *
cublasGetStatusString(cublasStatus_t status)
{
	switch (status) {
#define X(name, value, text) \
	case value: \
		return text;
		__HEDDLE_CUBLAS_STATUSES(X)
#undef X
	}
	return "<unknown>";
}

#define SETTING(set, get, Type, field, valid) \
	cublasStatus_t set(cublasHandle_t handle, Type value) \
	{ \
		if (!handle) \
			return CUBLAS_STATUS_NOT_INITIALIZED; \
		if (!(valid)) \
			return CUBLAS_STATUS_INVALID_VALUE; \
		handle->field = value; \
		return CUBLAS_STATUS_SUCCESS; \
	} \
	cublasStatus_t get(cublasHandle_t handle, Type *value) \
	{ \
		if (!handle) \
			return CUBLAS_STATUS_NOT_INITIALIZED; \
		if (!value) \
			return CUBLAS_STATUS_INVALID_VALUE; \
		*value = handle->field; \
		return CUBLAS_STATUS_SUCCESS; \
	}
SETTING(cublasSetStream_v2, cublasGetStream_v2, cudaStream_t, stream, true)
SETTING(cublasSetPointerMode_v2, cublasGetPointerMode_v2, cublasPointerMode_t,
    pointer_mode, (unsigned)value <= CUBLAS_POINTER_MODE_DEVICE)
SETTING(cublasSetMathMode, cublasGetMathMode, cublasMath_t, math_mode,
    ((unsigned)value & ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION) <=
	CUBLAS_TF32_TENSOR_OP_MATH)

/* A vector is a matrix of one row.  With no stream, the copy is waited for. */
static cublasStatus_t
transfer(int rows, int columns, int element_size, const void *from,
    int from_step, void *to, int to_step, const cudaStream_t *stream)
{
	if (rows < 0 || columns < 0 || element_size <= 0 || from_step <= 0 ||
	    to_step <= 0)
		return CUBLAS_STATUS_INVALID_VALUE;
	if (rows == 0 || columns == 0)
		return CUBLAS_STATUS_SUCCESS;

	size_t size = element_size;
	size_t width = rows * size;
	size_t from_pitch = from_step * size;
	size_t to_pitch = to_step * size;
	enum cudaMemcpyKind kind = cudaMemcpyDefault;
	cudaError_t err;
	if (columns == 1 || (from_step == rows && to_step == rows))
		err = stream
		    ? cudaMemcpyAsync(to, from, width * columns, kind, *stream)
		    : cudaMemcpy(to, from, width * columns, kind);
	else if (stream)
		err = cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width,
		    columns, kind, *stream);
	else
		err = cudaMemcpy2D(to, to_pitch, from, from_pitch, width,
		    columns, kind);
	return err == cudaSuccess ? CUBLAS_STATUS_SUCCESS
				  : CUBLAS_STATUS_MAPPING_ERROR;
}

#define TRANSFERS(Way) \
	cublasStatus_t cublas##Way##Vector(int n, int size, const void *from, \
	    int from_step, void *to, int to_step) \
	{ \
		return transfer(1, n, size, from, from_step, to, to_step, \
		    NULL); \
	} \
	cublasStatus_t cublas##Way##VectorAsync(int n, int size, \
	    const void *from, int from_step, void *to, int to_step, \
	    cudaStream_t stream) \
	{ \
		return transfer(1, n, size, from, from_step, to, to_step, \
		    &stream); \
	} \
	cublasStatus_t cublas##Way##Matrix(int rows, int columns, int size, \
	    const void *from, int from_step, void *to, int to_step) \
	{ \
		return transfer(rows, columns, size, from, from_step, to, \
		    to_step, NULL); \
	} \
	cublasStatus_t cublas##Way##MatrixAsync(int rows, int columns, \
	    int size, const void *from, int from_step, void *to, int to_step, \
	    cudaStream_t stream) \
	{ \
		return transfer(rows, columns, size, from, from_step, to, \
		    to_step, &stream); \
	}
TRANSFERS(Set)
TRANSFERS(Get)
