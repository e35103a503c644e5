/*
 * The host side of cuBLAS and cuBLASLt.
 *
 * The fast kernels take real, general matrices of float or double.  Any other
 * operand (half, complex, symmetric...) is first mixed into a temporary one of
 * those, and a result is mixed back.  So cublasHgemm is two mixes, the kernel
 * of cublasSgemm, and a third mix, unless the device has tensor cores.
 *
 * A routine begins a call, checks its arguments as cuBLAS does, takes some
 * steps, and ends the call.  Steps do nothing once the call has failed.
 *
 * The steps are in call.c, product.c and solve.c.  cuBLASLt is in the files lt_*,
 * and cuSOLVER in cusolver.c.
 */
#ifndef HEDDLE_LIBS_BLAS_H
#define HEDDLE_LIBS_BLAS_H

#include <cublas_api.h>

#include "libs/blas/job.h"
#include "libs/common/module.h"

struct blas_memory {
	struct blas_memory *next;
	void *device;
};

struct cublasContext {
	cudaStream_t stream;
	cublasPointerMode_t pointer_mode;
	cublasMath_t math_mode;
	cublasAtomicsMode_t atomics_mode;
	struct libs_device device;
	pthread_mutex_t lock;
	struct blas_memory *captured; /* lock; what graphs may still use */
};

#define BLAS_MOST_TEMPORARIES 8

struct blas_call {
	cublasHandle_t handle;
	cudaStream_t stream;
	bool scalars_on_device;
	cudaDataType type; /* of the scalars */
	cudaDataType real; /* what the kernels compute in */
	cublasStatus_t status;
	int count; /* the members of the batch */
	int held;
	void *temporaries[BLAS_MOST_TEMPORARIES];
};

/* X(letter, the same in lower case, type, its code) */
#define BLAS_REAL_TYPES(X) \
	X(S, s, float, CUDA_R_32F) X(D, d, double, CUDA_R_64F)
#define BLAS_COMPLEX_TYPES(X) \
	X(C, c, cuComplex, CUDA_C_32F) X(Z, z, cuDoubleComplex, CUDA_C_64F)
#define BLAS_TYPES(X) BLAS_REAL_TYPES(X) BLAS_COMPLEX_TYPES(X)

/* A matrix as the caller passed it. */
struct blas_matrix {
	const void *data;
	cudaDataType type;
	int ld;
	cublasOperation_t op;
	long long stride;
	bool indirect;
};

#define BLAS_MATRIX(data, type, ld, op) \
	((struct blas_matrix){(data), (type), (ld), (op), 0, false})
#define BLAS_STRIDED(data, type, ld, op, stride) \
	((struct blas_matrix){(data), (type), (ld), (op), (stride), false})
#define BLAS_INDIRECT(data, type, ld, op) \
	((struct blas_matrix){(data), (type), (ld), (op), 0, true})

#pragma GCC visibility push(hidden)

struct blas_call heddle_blas_begin(cublasHandle_t handle, cudaDataType type);
/* For vectors of a type.  It is refused unless the other types agree. */
struct blas_call heddle_blas_begin_vectors(cublasHandle_t handle,
    cudaDataType type, bool agree);
cublasStatus_t heddle_blas_end(struct blas_call *call);
void heddle_blas_refuse(struct blas_call *call, const char *reason);

/* These last until the call ends, or releases all but the first "held". */
void *heddle_blas_scratch(struct blas_call *call, size_t size);
struct blas_operand heddle_blas_temporary(struct blas_call *call,
    cudaDataType type, int m, int n);
void heddle_blas_release(struct blas_call *call, int held);

/* Launch cublas_sNAME or cublas_dNAME for each member. */
void heddle_blas_launch(struct blas_call *call, const char *name,
    unsigned long long blocks, dim3 block, struct blas_job job);
/* The same with a block for each part of c, of so many rows and columns. */
void heddle_blas_cover(struct blas_call *call, const char *name, unsigned rows,
    unsigned columns, dim3 block, struct blas_job job);

/* Does nothing to a null array. */
void heddle_blas_clear(struct blas_call *call, void *array, size_t size);
/* c = alpha a factor + beta b, element by element. */
void heddle_blas_mix(struct blas_call *call, struct blas_job job);
void heddle_blas_assign(struct blas_call *call, int m, int n,
    struct libs_scalar alpha, struct blas_operand from, struct blas_operand to);
/* To an m by n temporary of real numbers. */
void heddle_blas_apply(struct blas_call *call, enum blas_function function,
    int m, int n, struct blas_operand x);
/* c = alpha a b + beta c, for operands of any type and shape. */
void heddle_blas_multiply(struct blas_call *call, struct blas_job job);
/* Make c its LU factors.  singular must hold 0. */
void heddle_blas_factor(struct blas_call *call, struct blas_job job);
/* Solve with the factors in a, in place in c. */
void heddle_blas_solve_factored(struct blas_call *call, struct blas_job job);

/* The type of a product's scalars, or else the call is refused. */
cudaDataType heddle_blas_scale_type(struct blas_call *call,
    cublasComputeType_t compute, cudaDataType a, cudaDataType b,
    cudaDataType c);

#pragma GCC visibility pop

/* Fail the call unless the arguments are valid.  Returns whether it goes on. */
static inline bool
blas_require(struct blas_call *call, bool valid)
{
	if (!call->status && !valid)
		call->status = CUBLAS_STATUS_INVALID_VALUE;
	return !call->status;
}

static inline struct libs_scalar
blas_scalar(struct blas_call *call, const void *pointer)
{
	if (!blas_require(call, pointer))
		return (struct libs_scalar){.type = call->type};
	return libs_scalar(pointer, call->type, call->scalars_on_device);
}

static inline cudaDataType
blas_complex(const struct blas_call *call)
{
	return call->real == CUDA_R_32F ? CUDA_C_32F : CUDA_C_64F;
}

static inline struct libs_scalar
blas_constant(const struct blas_call *call, double x, double y)
{
	const void *parts = call->real == CUDA_R_32F
	    ? (void *)(float[]){(float)x, (float)y}
	    : (void *)(double[]){x, y};

	return libs_scalar(parts, y ? blas_complex(call) : call->real, false);
}

/* Can the matrix, after its operation, have this shape? */
static inline bool
blas_fits(struct blas_matrix matrix, int rows, int columns)
{
	return (unsigned)matrix.op <= CUBLAS_OP_C && rows >= 0 &&
	    columns >= 0 && matrix.ld >= 1 &&
	    matrix.ld >= (matrix.op == CUBLAS_OP_N ? rows : columns);
}

static inline struct blas_operand
blas_transposed(struct blas_operand x)
{
	long long down = x.down;

	x.down = x.across;
	x.across = down;
	x.lower = !x.lower;
	return x;
}

/* A matrix that is never read needs no array of pointers. */
static inline struct blas_operand
blas_shaped(struct blas_matrix matrix, enum blas_shape shape,
    cublasFillMode_t fill)
{
	struct blas_operand x = {(void *)matrix.data, 1, matrix.ld,
	    matrix.stride, .type = matrix.type, .shape = shape,
	    .indirect = matrix.indirect && matrix.data,
	    .conjugate = matrix.op == CUBLAS_OP_C,
	    .lower = fill == CUBLAS_FILL_MODE_LOWER};

	return matrix.op == CUBLAS_OP_N ? x : blas_transposed(x);
}

static inline struct blas_operand
blas_general(struct blas_matrix matrix)
{
	return blas_shaped(matrix, BLAS_GENERAL, CUBLAS_FILL_MODE_FULL);
}

/* With a negative step, BLAS starts from the far end. */
static inline struct blas_operand
blas_vector(const void *data, cudaDataType type, int n, int step)
{
	return (struct blas_operand){(void *)data, step,
	    .offset = step < 0 && n > 0 ? (n - 1) * -(long long)step : 0,
	    .type = type};
}

/* The part from row i and column j on. */
static inline struct blas_operand
blas_part(struct blas_operand x, int i, int j)
{
	x.offset += i * x.down + j * x.across;
	return x;
}

/* Contiguous complex columns, as real ones of twice the length. */
static inline struct blas_operand
blas_as_real(struct blas_operand x)
{
	x.type = libs_real_of(x.type);
	x.across *= 2;
	x.stride *= 2;
	x.offset *= 2;
	return x;
}

/* Whether the fast kernels can take it. */
static inline bool
blas_is_plain(const struct blas_call *call, struct blas_operand x)
{
	return x.type == (int)call->real && x.shape == BLAS_GENERAL;
}

static inline dim3
blas_tile_block(void)
{
	return libs_shape(BLAS_TILE, BLAS_BLOCK / BLAS_TILE);
}

#endif
