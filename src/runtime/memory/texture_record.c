/* From CUDA's descriptions of a texture to the record that kernels sample. */
#include "config.h"

#include <string.h>

#include "heddle/device/texture_layout.h"
#include "runtime/memory/memory.h"

#define MAX_LINEAR_TEXELS (1 << 28)
#define MAX_PITCHED_SIDE 131072

static cudaError_t
set_format(struct __heddle_texture *record,
    const struct cudaChannelFormatDesc *format, size_t *texel_size)
{
	cudaError_t error = rt_texel_size(format, texel_size);

	if (error)
		return error;
	record->channel_size = format->x / 8;
	record->channels = (int)*texel_size / record->channel_size;
	record->kind = format->f;
	return cudaSuccess;
}

/* Also gives the bytes from there to the end of the allocation. */
static cudaError_t
set_memory(struct __heddle_texture *record, void *pointer, size_t *room)
{
	struct rt_block *block = rt_block_find(pointer, 1);
	size_t offset = block ? (size_t)((char *)pointer - block->address) : 0;

	if (!block || offset > block->size)
		return rt_invalid("%p is not memory that a kernel can read",
		    pointer);
	if ((uintptr_t)pointer % (size_t)record->channel_size)
		return rt_invalid("%p is not aligned to a channel", pointer);
	*room = block->size - offset;
	return rt_block_device_address(block, pointer, (void **)&record->data);
}

static cudaError_t
set_array(struct __heddle_texture *record, cudaArray_const_t handle)
{
	struct rt_array *array;
	size_t texel_size;
	cudaError_t error = rt_array_find(handle, &array);

	if (error)
		return error;
	record->data = array->block->address;
	record->pitch = array->pitch;
	record->slice = array->pitch * array->rows;
	record->size[0] = (int)array->extent.width;
	record->size[1] = (int)array->rows;
	record->size[2] = (int)array->planes;
	if (array->flags & cudaArrayCubemap) {
		record->normalized = true;
		record->address[0] = record->address[1] = cudaAddressModeClamp;
	}
	return set_format(record, &array->format, &texel_size);
}

/* A size past the allocation is cut, as cudaBindTexture's default is. */
static cudaError_t
set_linear(struct __heddle_texture *record,
    const struct cudaResourceDesc *resource)
{
	size_t texel_size, room;
	cudaError_t error =
	    set_format(record, &resource->res.linear.desc, &texel_size);

	if (!error)
		error = set_memory(record, resource->res.linear.devPtr, &room);
	if (error)
		return error;

	size_t width =
	    rt_min(resource->res.linear.sizeInBytes, room) / texel_size;
	if (width == 0 || width > MAX_LINEAR_TEXELS)
		return rt_invalid("a texture cannot be %zu texels long", width);
	record->size[0] = (int)width;
	record->filtered = false;
	return cudaSuccess;
}

static cudaError_t
set_pitched(struct __heddle_texture *record,
    const struct cudaResourceDesc *resource)
{
	size_t width = resource->res.pitch2D.width;
	size_t height = resource->res.pitch2D.height;
	size_t pitch = resource->res.pitch2D.pitchInBytes;
	size_t texel_size, room;
	cudaError_t error =
	    set_format(record, &resource->res.pitch2D.desc, &texel_size);

	if (!error)
		error = set_memory(record, resource->res.pitch2D.devPtr, &room);
	if (error)
		return error;
	if (width == 0 || height == 0 ||
	    rt_max(width, height) > MAX_PITCHED_SIDE)
		return rt_invalid("a texture cannot be %zu by %zu", width,
		    height);
	if (pitch < width * texel_size || pitch % texel_size)
		return rt_invalid("a pitch of %zu does not suit the rows",
		    pitch);
	if (room < width * texel_size ||
	    (room - width * texel_size) / pitch < height - 1)
		return rt_invalid("the texture is larger than its allocation");
	record->pitch = pitch;
	record->size[0] = (int)width;
	record->size[1] = (int)height;
	return cudaSuccess;
}

static cudaError_t
set_resource(struct __heddle_texture *record,
    const struct cudaResourceDesc *resource)
{
	switch (resource->resType) {
	case cudaResourceTypeArray:
		return set_array(record, resource->res.array.array);
	case cudaResourceTypeLinear:
		return set_linear(record, resource);
	case cudaResourceTypePitch2D:
		return set_pitched(record, resource);
	case cudaResourceTypeMipmappedArray:
		return rt_refuse(cudaErrorNotSupported,
		    "mipmaps are not supported");
	default:
		return rt_invalid("there is no resource type %d",
		    resource->resType);
	}
}

static cudaError_t
set_modes(struct __heddle_texture *record,
    const struct cudaTextureDesc *sampling)
{
	if (sampling->sRGB)
		return rt_refuse(cudaErrorNotSupported,
		    "sRGB textures are not supported");
	if (sampling->seamlessCubemap)
		return rt_refuse(cudaErrorNotSupported,
		    "seamless cubemaps are not supported");
	if ((unsigned)sampling->filterMode > cudaFilterModeLinear ||
	    (unsigned)sampling->readMode > cudaReadModeNormalizedFloat)
		return rt_invalid("there is no such filter or read mode");
	record->normalized = sampling->normalizedCoords != 0;
	record->filtered = sampling->filterMode == cudaFilterModeLinear;
	record->fractional = sampling->readMode == cudaReadModeNormalizedFloat;
	for (size_t axis = 0; axis < RT_COUNT(record->address); axis++) {
		enum cudaTextureAddressMode mode = sampling->addressMode[axis];

		if ((unsigned)mode > cudaAddressModeBorder)
			return rt_invalid("there is no address mode %d", mode);
		/* Only normalised coordinates wrap or mirror. */
		if (!record->normalized && mode != cudaAddressModeBorder)
			mode = cudaAddressModeClamp;
		record->address[axis] = mode;
	}
	memcpy(record->border, sampling->borderColor, sizeof record->border);
	return cudaSuccess;
}

static bool
is_plain(const struct __heddle_texture *record)
{
	size_t texel_size = (size_t)record->channels * record->channel_size;

	for (size_t axis = 0; axis < RT_COUNT(record->address); axis++)
		if (record->address[axis] == cudaAddressModeBorder)
			return false;
	return record->slice * (record->size[2] - 1) +
		record->pitch * (record->size[1] - 1) +
		texel_size * record->size[0] <=
	    INT_MAX &&
	    ((uintptr_t)record->data | record->pitch) % texel_size == 0;
}

cudaError_t
rt_texture_record(const struct cudaResourceDesc *resource,
    const struct cudaTextureDesc *sampling, struct __heddle_texture *record)
{
	*record = (struct __heddle_texture){.size = {1, 1, 1}};

	cudaError_t error = set_modes(record, sampling);
	if (!error)
		error = set_resource(record, resource);
	if (!error && is_plain(record))
		record->plain = __HEDDLE_PLAIN_TEXELS(record->channels,
		    record->channel_size);
	if (error || record->kind == cudaChannelFormatKindFloat)
		return error;
	if (record->fractional && record->channel_size == 4)
		return rt_fail(cudaErrorInvalidNormSetting,
		    "32-bit integers cannot be read as fractions");
	if (record->filtered && !record->fractional)
		return rt_fail(cudaErrorInvalidFilterSetting,
		    "only floats can be filtered");
	return cudaSuccess;
}
