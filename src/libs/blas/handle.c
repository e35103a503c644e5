/* cuBLAS's handles, statuses and transfers. */
#include "config.h"

#include <stdlib.h>

#include "libs/blas/blas.h"

cublasStatus_t
cublasCreate_v2(cublasHandle_t *out)
{
	struct libs_device device;

	if (!out)
		return CUBLAS_STATUS_INVALID_VALUE;
	*out = NULL; /* for programs that ignore a failure */
	if (!libs_describe(&device))
		return CUBLAS_STATUS_NOT_INITIALIZED;
	cublasHandle_t handle = malloc(sizeof *handle);
	if (!handle)
		return CUBLAS_STATUS_ALLOC_FAILED;
	*handle = (struct cublasContext){
	    .device = device,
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
SETTING(cublasSetAtomicsMode, cublasGetAtomicsMode, cublasAtomicsMode_t,
    atomics_mode, (unsigned)value <= CUBLAS_ATOMICS_ALLOWED)

/* A hint: temporary arrays come from the stream's pool. */
cublasStatus_t
cublasSetWorkspace_v2(cublasHandle_t handle, void *workspace, size_t size)
{
	(void)size;
	if (!handle)
		return CUBLAS_STATUS_NOT_INITIALIZED;
	return (size_t)workspace % 256 ? CUBLAS_STATUS_INVALID_VALUE
				       : CUBLAS_STATUS_SUCCESS;
}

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
