/*
 * The host side of cuBLAS.  A routine checks its arguments as cuBLAS does,
 * describes them in a job, and launches a kernel of the right precision.
 */
#ifndef HEDDLE_LIBS_BLAS_H
#define HEDDLE_LIBS_BLAS_H

#include <cublas_api.h>
#include <stdbool.h>
#include <string.h>

#include "libs/blas_job.h"
#include "libs/module.h"

struct blas_memory {
	struct blas_memory *next;
	void *device;
};

struct cublasContext {
	cudaStream_t stream;
	cublasPointerMode_t pointer_mode;
	cublasMath_t math_mode;
	bool panels; /* the device prefers the warp form */
	bool fp64;
	int compute_units;
	pthread_mutex_t lock;
	struct blas_memory *captured; /* lock; what graphs may still use */
};

/* A call's handle and the size of its elements. */
struct blas_call {
	cublasHandle_t handle;
	size_t size;
};

#define BLAS_CALL(T) ((struct blas_call){handle, sizeof(T)})
#define BLAS_PRECISIONS(X) X(S, s, float) X(D, d, double)

/* Launch cublas_sNAME or cublas_dNAME in the handle's stream. */
__attribute__((visibility("hidden"))) cublasStatus_t
heddle_blas_launch(struct blas_call call, const char *name, dim3 grid,
    dim3 block, const struct blas_job *job);

static inline struct blas_scalar
blas_scalar(struct blas_call call, const void *pointer)
{
	struct blas_scalar scalar = {NULL, 0};

	if (call.handle->pointer_mode == CUBLAS_POINTER_MODE_DEVICE)
		scalar.address = pointer;
	else
		memcpy(&scalar.bits, pointer, call.size);
	return scalar;
}

/* With a negative step, BLAS starts from the far end. */
static inline struct blas_operand
blas_vector(struct blas_call call, const void *data, int n, int step)
{
	size_t skip = step < 0 && n > 0 ? (n - 1) * -(long long)step : 0;

	return (struct blas_operand){.data = (char *)data + skip * call.size,
	    .down = step};
}

#endif
