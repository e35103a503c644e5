/*
 * Numbers whose type is known only at run time.  With them a few kernels serve
 * every type that cuBLAS and cuSPARSE take; number.cuh is their half.
 */
#ifndef HEDDLE_LIBS_NUMBER_H
#define HEDDLE_LIBS_NUMBER_H

#include <library_types.h>
#include <stdbool.h>
#include <string.h>

/* At an address on the device, or else in the first bytes of bits. */
struct libs_scalar {
	const void *address;
	unsigned long long bits[2];
	int type, padding;
};

#ifndef __CUDACC__

/* 0 for a type that the kernels cannot read. */
static inline size_t
libs_size_of(cudaDataType type)
{
	switch (type) {
	case CUDA_R_8I:
		return 1;
	case CUDA_R_16F:
	case CUDA_R_16BF:
		return 2;
	case CUDA_R_32F:
	case CUDA_R_32I:
		return 4;
	case CUDA_R_64F:
	case CUDA_C_32F:
		return 8;
	case CUDA_C_64F:
		return 16;
	default:
		return 0;
	}
}

static inline bool
libs_is_complex(cudaDataType type)
{
	return type == CUDA_C_32F || type == CUDA_C_64F;
}

/* What kernels compute a type in.  Sums of integers are exact in double. */
static inline cudaDataType
libs_real_of(cudaDataType type)
{
	return type == CUDA_R_64F || type == CUDA_C_64F || type == CUDA_R_32I
	    ? CUDA_R_64F
	    : CUDA_R_32F;
}

static inline struct libs_scalar
libs_scalar(const void *pointer, cudaDataType type, bool on_device)
{
	struct libs_scalar scalar = {.type = type};

	if (on_device)
		scalar.address = pointer;
	else
		memcpy(scalar.bits, pointer, libs_size_of(type));
	return scalar;
}

/* The bits that -0 has, in each 64 of a value. */
static inline unsigned long long
libs_sign_bits(cudaDataType type)
{
	if (type == CUDA_R_32I || type == CUDA_R_8I)
		return 0;
	if (libs_size_of(type) == 2)
		return 1U << 15;
	return 1ULL << 63 | (libs_real_of(type) == CUDA_R_32F ? 1U << 31 : 0);
}

/* A scalar on the device cannot be seen, and so may be zero. */
static inline bool
libs_is_nonzero(struct libs_scalar scalar)
{
	return (scalar.bits[0] | scalar.bits[1]) & ~libs_sign_bits(scalar.type);
}

#endif
#endif
