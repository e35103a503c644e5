/* Constructors for the structures that describe 2D and 3D memory. */
#ifndef HEDDLE_DRIVER_FUNCTIONS_H
#define HEDDLE_DRIVER_FUNCTIONS_H

/* Programs test for CUDA's include guard. */
#define __DRIVER_FUNCTIONS_H__

#include "driver_types.h"

static __inline__ struct cudaPitchedPtr
make_cudaPitchedPtr(void *ptr, size_t pitch, size_t xsize, size_t ysize)
{
	struct cudaPitchedPtr result = {ptr, pitch, xsize, ysize};

	return result;
}

static __inline__ struct cudaPos
make_cudaPos(size_t x, size_t y, size_t z)
{
	struct cudaPos result = {x, y, z};

	return result;
}

static __inline__ struct cudaExtent
make_cudaExtent(size_t width, size_t height, size_t depth)
{
	struct cudaExtent result = {width, height, depth};

	return result;
}

#endif
