/* cuBLAS's routines on vectors. */
#include "config.h"

#include <stdlib.h>

#include "libs/blas.h"

/* A block of a reduction takes at least this many elements. */
#define LEAST_SHARE (16 * BLAS_BLOCK)
/* The partial results, and then the final one on its way to the host. */
#define PARTIALS_SIZE (BLAS_MAX_PARTIALS * BLAS_PARTIAL_SIZE)
#define WORKSPACE_SIZE (PARTIALS_SIZE + sizeof(double))

static struct blas_job
vector_job(struct blas_call call, int n, const void *x, int incx, const void *y,
    int incy)
{
	return (struct blas_job){.a = blas_vector(call, x, n, incx),
	    .b = blas_vector(call, y, n, incy),
	    .m = n};
}

/* alpha is null for a routine that has none. */
static cublasStatus_t
update(struct blas_call call, const char *name, int n, const void *const *alpha,
    const void *x, int incx, const void *y, int incy)
{
	if (!call.handle)
		return CUBLAS_STATUS_NOT_INITIALIZED;
	if (n <= 0)
		return CUBLAS_STATUS_SUCCESS;
	if (!x || !y || (alpha && !*alpha))
		return CUBLAS_STATUS_INVALID_VALUE;

	struct blas_job job = vector_job(call, n, x, incx, y, incy);
	if (alpha)
		job.alpha = blas_scalar(call, *alpha);
	return heddle_blas_launch(call, name,
	    libs_shape(libs_pieces(n, BLAS_CHUNK), 1),
	    libs_shape(BLAS_BLOCK, 1), &job);
}

/* A captured graph can run again, so its workspace lasts as the handle does. */
static void *
lasting_workspace(cublasHandle_t handle)
{
	struct blas_memory *memory = malloc(sizeof *memory);

	if (!memory)
		return NULL;
	if (libs_allocate(&memory->device, WORKSPACE_SIZE) != cudaSuccess) {
		free(memory);
		return NULL;
	}
	pthread_mutex_lock(&handle->lock);
	memory->next = handle->captured;
	handle->captured = memory;
	pthread_mutex_unlock(&handle->lock);
	return memory->device;
}

static cublasStatus_t
launch_reduction(struct blas_call call, const char *name, struct blas_job *job)
{
	dim3 block = libs_shape(BLAS_BLOCK, 1);

	job->n = LEAST_SHARE *
	    libs_pieces(job->m ? job->m : 1, LEAST_SHARE * BLAS_MAX_PARTIALS);
	unsigned blocks = libs_pieces(job->m, job->n);
	if (blocks > 1) {
		cublasStatus_t status = heddle_blas_launch(call, name,
		    libs_shape(blocks, 1), block, job);
		if (status != CUBLAS_STATUS_SUCCESS)
			return status;
		job->k = blocks;
	}
	return heddle_blas_launch(call, name, libs_shape(1, 1), block, job);
}

static cublasStatus_t
reduce(struct blas_call call, const char *name, int n, const void *x, int incx,
    const void *y, int incy, void *result, size_t result_size)
{
	cublasHandle_t handle = call.handle;
	enum cudaStreamCaptureStatus capturing;

	if (!handle)
		return CUBLAS_STATUS_NOT_INITIALIZED;
	if (!result || (n > 0 && (!x || !y)))
		return CUBLAS_STATUS_INVALID_VALUE;
	if (cudaStreamIsCapturing(handle->stream, &capturing) != cudaSuccess)
		return CUBLAS_STATUS_EXECUTION_FAILED;

	struct blas_job job = vector_job(call, n > 0 ? n : 0, x, incx, y, incy);
	if (capturing)
		job.partials = lasting_workspace(handle);
	else if (cudaMallocAsync(&job.partials, WORKSPACE_SIZE,
		     handle->stream) != cudaSuccess)
		job.partials = NULL;
	if (!job.partials)
		return CUBLAS_STATUS_ALLOC_FAILED;

	bool to_host = handle->pointer_mode == CUBLAS_POINTER_MODE_HOST;
	job.c.data = to_host ? (char *)job.partials + PARTIALS_SIZE : result;
	cublasStatus_t status = launch_reduction(call, name, &job);
	bool failed = status == CUBLAS_STATUS_SUCCESS && to_host &&
	    (cudaMemcpyAsync(result, job.c.data, result_size, cudaMemcpyDefault,
		 handle->stream) != cudaSuccess ||
		cudaStreamSynchronize(handle->stream) != cudaSuccess);
	if (!capturing &&
	    cudaFreeAsync(job.partials, handle->stream) != cudaSuccess)
		failed = true;
	return failed ? CUBLAS_STATUS_EXECUTION_FAILED : status;
}

/* To a routine on one vector, a step that is not positive makes it empty. */
#define REDUCE_ONE(function, name, T, Result) \
	cublasStatus_t function(cublasHandle_t handle, int n, const T *x, \
	    int incx, Result *result) \
	{ \
		return reduce(BLAS_CALL(T), name, incx > 0 ? n : 0, x, incx, \
		    x, incx, result, sizeof *result); \
	}

#define ROUTINES(S, s, T) \
	cublasStatus_t cublas##S##axpy_v2(cublasHandle_t handle, int n, \
	    const T *alpha, const T *x, int incx, T *y, int incy) \
	{ \
		const void *scalar = alpha; \
		return update(BLAS_CALL(T), "axpy", n, &scalar, x, incx, y, \
		    incy); \
	} \
	cublasStatus_t cublas##S##scal_v2(cublasHandle_t handle, int n, \
	    const T *alpha, T *x, int incx) \
	{ \
		const void *scalar = alpha; \
		return update(BLAS_CALL(T), "scal", incx > 0 ? n : 0, &scalar, \
		    x, incx, x, incx); \
	} \
	cublasStatus_t cublas##S##copy_v2(cublasHandle_t handle, int n, \
	    const T *x, int incx, T *y, int incy) \
	{ \
		return update(BLAS_CALL(T), "copy", n, NULL, x, incx, y, \
		    incy); \
	} \
	cublasStatus_t cublas##S##swap_v2(cublasHandle_t handle, int n, T *x, \
	    int incx, T *y, int incy) \
	{ \
		return update(BLAS_CALL(T), "swap", n, NULL, x, incx, y, \
		    incy); \
	} \
	cublasStatus_t cublas##S##dot_v2(cublasHandle_t handle, int n, \
	    const T *x, int incx, const T *y, int incy, T *result) \
	{ \
		return reduce(BLAS_CALL(T), "dot", n, x, incx, y, incy, \
		    result, sizeof *result); \
	} \
	REDUCE_ONE(cublas##S##nrm2_v2, "nrm2", T, T) \
	REDUCE_ONE(cublas##S##asum_v2, "asum", T, T) \
	REDUCE_ONE(cublasI##s##amax_v2, "amax", T, int) \
	REDUCE_ONE(cublasI##s##amin_v2, "amin", T, int)
BLAS_PRECISIONS(ROUTINES)
