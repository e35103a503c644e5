/* Making, freeing and asking about CUDA arrays. */
#include "config.h"

#include <stdlib.h>

#include "runtime/api/api.h"

#define ARRAY_FLAGS \
	(cudaArrayLayered | cudaArraySurfaceLoadStore | cudaArrayCubemap | \
	    cudaArrayTextureGather)
#define CUBE_FACES 6

static LIST_HEAD(, rt_array) arrays;

struct cudaChannelFormatDesc
cudaCreateChannelDesc(int x, int y, int z, int w,
    enum cudaChannelFormatKind kind)
{
	return (struct cudaChannelFormatDesc){x, y, z, w, kind};
}

cudaError_t
rt_private_allocate(size_t size, struct rt_block **block)
{
	void *address;
	cudaError_t error = rt_allocate(&address, size, RT_KIND_DEVICE, 0);

	if (error)
		return error;
	*block = rt_block_find(address, 1);
	(*block)->internal = true;
	return cudaSuccess;
}

cudaError_t
rt_private_free(struct rt_block *block)
{
	block->internal = false;
	return rt_free(block->address, false);
}

static bool
is_valid_shape(struct cudaExtent extent, unsigned flags)
{
	bool layered = flags & cudaArrayLayered;
	size_t most = extent.depth ? (layered ? 32768 : 16384) : 131072;

	if (extent.width == 0 || extent.width > most ||
	    extent.height > rt_min(most, 65536) || extent.depth > 16384)
		return false;
	if (flags & cudaArrayCubemap)
		return extent.width == extent.height && extent.depth > 0 &&
		    extent.depth % CUBE_FACES == 0 &&
		    (layered || extent.depth == CUBE_FACES);
	return layered ? extent.depth > 0
		       : extent.depth == 0 || extent.height > 0;
}

cudaError_t
cudaMalloc3DArray(cudaArray_t *result,
    const struct cudaChannelFormatDesc *format, struct cudaExtent extent,
    unsigned flags)
{
	RT_API_CALL;
	size_t texel_size;
	cudaError_t error = result && format
	    ? rt_texel_size(format, &texel_size)
	    : rt_null_argument();

	if (error)
		return rt_result(error);
	if (flags & ~(unsigned)ARRAY_FLAGS || !is_valid_shape(extent, flags))
		return rt_result(
		    rt_invalid("no array is %zu by %zu by %zu with flags %#x",
			extent.width, extent.height, extent.depth, flags));

	struct rt_array *array = malloc(sizeof *array);
	if (!array)
		return rt_result(rt_no_memory());
	*array = (struct rt_array){
	    .format = *format,
	    .extent = extent,
	    .flags = flags,
	    .texel_size = texel_size,
	    .pitch = extent.width * texel_size,
	    .rows = rt_max(extent.height, 1),
	    .planes = rt_max(extent.depth, 1),
	};
	array->handle = rt_handle_create(RT_ARRAY, array);
	if (!array->handle) {
		free(array);
		return rt_result(rt_no_memory());
	}
	error = rt_private_allocate(array->pitch * array->rows * array->planes,
	    &array->block);
	if (error) {
		rt_handle_destroy(array->handle);
		free(array);
		return rt_result(error);
	}
	LIST_INSERT_HEAD(&arrays, array, link);
	*result = array->handle;
	return cudaSuccess;
}

cudaError_t
cudaMallocArray(cudaArray_t *array, const struct cudaChannelFormatDesc *format,
    size_t width, size_t height, unsigned flags)
{
	RT_API_CALL;
	return cudaMalloc3DArray(array, format,
	    make_cudaExtent(width, height, 0), flags);
}

static void
forget(struct rt_array *array)
{
	LIST_REMOVE(array, link);
	rt_handle_destroy(array->handle);
	free(array);
}

cudaError_t
cudaFreeArray(cudaArray_t handle)
{
	RT_API_CALL;
	struct rt_array *array;

	if (!handle)
		return cudaSuccess;

	cudaError_t error = rt_array_find(handle, &array);
	if (error)
		return rt_result(error);

	struct rt_block *block = array->block;
	forget(array);
	return rt_result(rt_private_free(block));
}

void
rt_arrays_discard(const struct rt_device *device)
{
	struct rt_array *next;

	for (struct rt_array *array = LIST_FIRST(&arrays); array;
	    array = next) {
		next = LIST_NEXT(array, link);
		if (array->block->device == device)
			forget(array);
	}
}

cudaError_t
cudaArrayGetInfo(struct cudaChannelFormatDesc *format,
    struct cudaExtent *extent, unsigned *flags, cudaArray_t handle)
{
	RT_API_CALL;
	struct rt_array *array;
	cudaError_t error = rt_array_find(handle, &array);

	if (error)
		return rt_result(error);
	if (format)
		*format = array->format;
	if (extent)
		*extent = array->extent;
	if (flags)
		*flags = array->flags;
	return cudaSuccess;
}

cudaError_t
cudaGetChannelDesc(struct cudaChannelFormatDesc *format,
    cudaArray_const_t array)
{
	RT_API_CALL;
	return rt_result(format
		? cudaArrayGetInfo(format, NULL, NULL, (cudaArray_t)array)
		: rt_null_argument());
}
