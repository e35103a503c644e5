/*
 * CUDA arrays: device memory with a shape and a texel format.  A copy to or from
 * one is a copy of the memory behind it.
 */
#include "config.h"

#include "runtime/memory/memory.h"

cudaError_t
rt_texel_size(const struct cudaChannelFormatDesc *format, size_t *size)
{
	int bits = format->x;
	bool whole = format->f == cudaChannelFormatKindSigned ||
	    format->f == cudaChannelFormatKindUnsigned;
	bool known = whole || format->f == cudaChannelFormatKindFloat;
	bool sized = bits == 32 || bits == 16 || (bits == 8 && whole);
	bool even = (format->y == 0 || format->y == bits) &&
	    (format->z == 0 || format->z == format->y) &&
	    format->w == format->z;

	if (!known || !sized || !even)
		return rt_fail(cudaErrorInvalidChannelDescriptor,
		    "a texel is 1, 2 or 4 equal channels of 8, 16 or 32 bits");
	*size = (size_t)(bits + format->y + format->z + format->w) / 8;
	return cudaSuccess;
}

cudaError_t
rt_array_find(cudaArray_const_t handle, struct rt_array **array)
{
	*array = rt_handle_object(RT_ARRAY, handle);
	return *array
	    ? cudaSuccess
	    : rt_fail(cudaErrorInvalidResourceHandle, "not a live array");
}

static cudaError_t
resolve_side(cudaArray_t *handle, struct cudaPos *position,
    struct cudaPitchedPtr *pointer, struct cudaExtent extent,
    size_t *texel_size)
{
	struct rt_array *array;

	if (!*handle)
		return cudaSuccess;

	cudaError_t error = rt_array_find(*handle, &array);
	if (error)
		return error;
	if (pointer->ptr)
		return rt_invalid(
		    "one side of a copy is both an array and a pointer");
	if (*texel_size && *texel_size != array->texel_size)
		return rt_invalid("the arrays' texels differ in size");
	if (!rt_fits(position->x, extent.width, array->extent.width) ||
	    !rt_fits(position->y, extent.height, array->rows) ||
	    !rt_fits(position->z, extent.depth, array->planes))
		return rt_invalid("the copy goes outside the array");
	*texel_size = array->texel_size;
	*handle = NULL;
	position->x *= array->texel_size;
	*pointer = make_cudaPitchedPtr(array->block->address, array->pitch,
	    array->pitch, array->rows);
	return cudaSuccess;
}

cudaError_t
rt_arrays_resolve(struct cudaMemcpy3DParms *copy)
{
	size_t texel_size = 0;
	cudaError_t error = resolve_side(&copy->srcArray, &copy->srcPos,
	    &copy->srcPtr, copy->extent, &texel_size);

	if (!error)
		error = resolve_side(&copy->dstArray, &copy->dstPos,
		    &copy->dstPtr, copy->extent, &texel_size);
	if (texel_size)
		copy->extent.width *= texel_size;
	return error;
}
