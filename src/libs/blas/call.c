/* A call of cuBLAS: its status, its temporary memory and its simple steps. */
#include "config.h"

#include <assert.h>
#include <limits.h>
#include <stdlib.h>

#include "libs/blas/blas.h"

#define MAX_GRID_Y 65535
#define MOST_LASTING 65536
#define MOST_BYTES 0x1p48

extern const unsigned char heddle_blas_image[];
static struct libs_module module = LIBS_MODULE(heddle_blas_image);

struct blas_call
heddle_blas_begin(cublasHandle_t handle, cudaDataType type)
{
	struct blas_call call = {handle, .type = type,
	    .real = libs_real_of(type), .count = 1};

	if (!handle) {
		call.status = CUBLAS_STATUS_NOT_INITIALIZED;
		return call;
	}
	call.stream = handle->stream;
	call.scalars_on_device =
	    handle->pointer_mode == CUBLAS_POINTER_MODE_DEVICE;
	return call;
}

cublasStatus_t
heddle_blas_end(struct blas_call *call)
{
	heddle_blas_release(call, 0);
	return call->status;
}

void
heddle_blas_refuse(struct blas_call *call, const char *reason)
{
	if (call->status)
		return;
	libs_refuse("cuBLAS", reason);
	call->status = CUBLAS_STATUS_NOT_SUPPORTED;
}

static void *
lasting_memory(cublasHandle_t handle, size_t size)
{
	struct blas_memory *memory = malloc(sizeof *memory);

	if (!memory)
		return NULL;
	if (libs_allocate(&memory->device, size) != cudaSuccess) {
		free(memory);
		return NULL;
	}
	pthread_mutex_lock(&handle->lock);
	memory->next = handle->captured;
	handle->captured = memory;
	pthread_mutex_unlock(&handle->lock);
	return memory->device;
}

/*
 * A graph with allocation nodes cannot be cloned or nested.  So a small array
 * that is captured, such as a dot product's, lasts as the handle does.
 */
void *
heddle_blas_scratch(struct blas_call *call, size_t size)
{
	enum cudaStreamCaptureStatus capturing;
	void *memory = NULL;

	if (call->status)
		return NULL;
	assert(call->held < BLAS_MOST_TEMPORARIES);
	if (cudaStreamIsCapturing(call->stream, &capturing) != cudaSuccess) {
		call->status = CUBLAS_STATUS_EXECUTION_FAILED;
		return NULL;
	}
	if (capturing && size <= MOST_LASTING)
		memory = lasting_memory(call->handle, size);
	else if (cudaMallocAsync(&memory, size, call->stream) == cudaSuccess)
		call->temporaries[call->held++] = memory;
	else
		memory = NULL;
	if (!memory)
		call->status = CUBLAS_STATUS_ALLOC_FAILED;
	return memory;
}

struct blas_operand
heddle_blas_temporary(struct blas_call *call, cudaDataType type, int m, int n)
{
	double size = (double)m * n * call->count * (double)libs_size_of(type);

	if (!call->status && size > MOST_BYTES)
		call->status = CUBLAS_STATUS_ALLOC_FAILED;
	return (struct blas_operand){call->status
		? NULL
		: heddle_blas_scratch(call, size ? size : 1),
	    1, m, (long long)m * n, .type = type};
}

void
heddle_blas_release(struct blas_call *call, int held)
{
	while (call->held > held)
		if (cudaFreeAsync(call->temporaries[--call->held],
			call->stream) != cudaSuccess &&
		    !call->status)
			call->status = CUBLAS_STATUS_EXECUTION_FAILED;
}

void
heddle_blas_launch(struct blas_call *call, const char *name,
    unsigned long long blocks, dim3 block, struct blas_job job)
{
	bool single = call->real == CUDA_R_32F;
	char kernel[64];

	if (blocks > INT_MAX)
		heddle_blas_refuse(call, "the matrices are too large");
	if (call->status || blocks == 0 || call->count == 0)
		return;
	job.count = call->count;
	snprintf(kernel, sizeof kernel, "cublas_%c%s", single ? 's' : 'd',
	    name);
	if (!single && !call->handle->device.fp64)
		call->status = CUBLAS_STATUS_ARCH_MISMATCH;
	else if (libs_launch(&module, kernel,
		     libs_shape(blocks,
			 job.count < MAX_GRID_Y ? job.count : MAX_GRID_Y),
		     block, &job, call->stream) != cudaSuccess)
		call->status = CUBLAS_STATUS_EXECUTION_FAILED;
}

void
heddle_blas_cover(struct blas_call *call, const char *name, unsigned rows,
    unsigned columns, dim3 block, struct blas_job job)
{
	heddle_blas_launch(call, name,
	    libs_pieces(job.m, rows) * libs_pieces(job.n, columns), block, job);
}

void
heddle_blas_clear(struct blas_call *call, void *array, size_t size)
{
	if (!call->status && array &&
	    cudaMemsetAsync(array, 0, size, call->stream) != cudaSuccess)
		call->status = CUBLAS_STATUS_EXECUTION_FAILED;
}

/* Threads go down c's columns, so those should be what is contiguous. */
void
heddle_blas_mix(struct blas_call *call, struct blas_job job)
{
	if (job.c.down != 1 && job.c.across == 1)
		job = (struct blas_job){blas_transposed(job.a),
		    blas_transposed(job.b), blas_transposed(job.c), job.alpha,
		    job.beta, job.n, job.m,
		    .factor = blas_transposed(job.factor)};
	heddle_blas_cover(call, "mix", job.n == 1 ? BLAS_CHUNK : BLAS_TILE,
	    BLAS_TILE, blas_tile_block(), job);
}

void
heddle_blas_assign(struct blas_call *call, int m, int n,
    struct libs_scalar alpha, struct blas_operand from, struct blas_operand to)
{
	heddle_blas_mix(call,
	    (struct blas_job){from, .c = to, alpha, blas_constant(call, 0, 0),
		m, n});
}

/* The kernel takes the members as one array. */
void
heddle_blas_apply(struct blas_call *call, enum blas_function function, int m,
    int n, struct blas_operand x)
{
	int count = call->count;

	call->count = 1;
	heddle_blas_launch(call, "apply",
	    libs_pieces((unsigned long long)m * n * count, BLAS_BLOCK),
	    libs_shape(BLAS_BLOCK, 1),
	    (struct blas_job){.c = x, .m = m, n, count, .function = function});
	call->count = count;
}
