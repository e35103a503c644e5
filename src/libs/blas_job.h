/*
 * What the host side of cuBLAS hands to its kernels.  One struct serves every
 * routine and both precisions.
 */
#ifndef HEDDLE_LIBS_BLAS_JOB_H
#define HEDDLE_LIBS_BLAS_JOB_H

/* At an address on the device, or else in the first bytes of bits. */
struct blas_scalar {
	const void *address;
	unsigned long long bits;
};

/*
 * Element (i, j) of member b is data[i * down + j * across + b * stride], so a
 * transpose only swaps two steps.  A vector is one column, and may step
 * backwards.  An indirect batch has an array of pointers for its data.
 */
struct blas_operand {
	void *data;
	long long stride;
	int down, across;
	int indirect, padding;
};

/* The result c is m by n, and k is the length of a product's sums. */
struct blas_job {
	struct blas_operand a, b, c;
	struct blas_scalar alpha, beta;
	void *partials; /* of a reduction: one for each block */
	int m, n, k, count;
};

/* Every block but a panel's has this many threads. */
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
#define BLAS_PANEL_ROWS 32
#define BLAS_PANEL_COLUMNS 192

#endif
