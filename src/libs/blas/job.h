/*
 * What the host side of cuBLAS hands to its kernels.  One struct serves every
 * routine and every type.
 */
#ifndef HEDDLE_LIBS_BLAS_JOB_H
#define HEDDLE_LIBS_BLAS_JOB_H

#include "../common/number.h"

/* All but the first store one triangle, which implies the rest. */
enum blas_shape {
	BLAS_GENERAL,
	BLAS_SYMMETRIC,
	BLAS_HERMITIAN,
	BLAS_TRIANGULAR,
	BLAS_UNIT_TRIANGULAR,
	BLAS_IDENTITY /* which stores nothing */
};

/*
 * Element (i, j) of member b is data[offset + i * down + j * across + b *
 * stride], so a transpose only swaps two steps, and a step of 0 repeats.  A
 * vector is one column, and may step backwards.  An indirect batch has an array
 * of pointers for its data.
 */
struct blas_operand {
	void *data;
	long long down, across, stride, offset;
	int type, shape;
	int indirect, conjugate, lower, padding;
};

/* What the kernel "apply" does to each element. */
enum blas_function {
	BLAS_MAGNITUDE,
	BLAS_RELU,
	BLAS_GELU,
	BLAS_GELU_SLOPE
};

/* The result c is m by n, and k is the length of a product's sums. */
struct blas_job {
	struct blas_operand a, b, c;
	struct libs_scalar alpha, beta;
	int m, n, k, count;
	struct blas_operand factor; /* of a, element by element */
	void *partials;		    /* of a reduction: one for each block */
	int *pivots, *singular;	    /* of LU: m, and one, for each member */
	int function, backwards;
	int first; /* of LU: the first column, or pivot, to work on */
};

/* Most blocks have this many threads. */
#define BLAS_BLOCK 256
/* The elements of a vector that one block updates. */
#define BLAS_CHUNK (4 * BLAS_BLOCK)
#define BLAS_MAX_PARTIALS 1024
#define BLAS_PARTIAL_SIZE 24

/* The parts of c that a block makes.  Most routines use 32 x 8 threads. */
#define BLAS_TILE 32
#define BLAS_GEMV_OUTPUTS 8
#define BLAS_SMALL_TILE 64
#define BLAS_LARGE_TILE 128
/* The 16-bit numbers that the tensor cores' kernel reads at once. */
#define BLAS_TENSOR_RUN 8
#define BLAS_PANEL_ROWS 32
#define BLAS_PANEL_COLUMNS 192

#endif
