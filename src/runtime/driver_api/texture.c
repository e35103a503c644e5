/* Arrays, and texture and surface objects. */
#include "config.h"

#include <string.h>

#include "runtime/driver_api/driver_api.h"

static const struct {
	CUarray_format format;
	enum cudaChannelFormatKind kind;
	int bits;
} formats[] = {
    {CU_AD_FORMAT_UNSIGNED_INT8, cudaChannelFormatKindUnsigned, 8},
    {CU_AD_FORMAT_UNSIGNED_INT16, cudaChannelFormatKindUnsigned, 16},
    {CU_AD_FORMAT_UNSIGNED_INT32, cudaChannelFormatKindUnsigned, 32},
    {CU_AD_FORMAT_SIGNED_INT8, cudaChannelFormatKindSigned, 8},
    {CU_AD_FORMAT_SIGNED_INT16, cudaChannelFormatKindSigned, 16},
    {CU_AD_FORMAT_SIGNED_INT32, cudaChannelFormatKindSigned, 32},
    {CU_AD_FORMAT_HALF, cudaChannelFormatKindFloat, 16},
    {CU_AD_FORMAT_FLOAT, cudaChannelFormatKindFloat, 32},
};

cudaError_t
rt_format_convert(CUarray_format format, unsigned channels,
    struct cudaChannelFormatDesc *result)
{
	if (channels != 1 && channels != 2 && channels != 4)
		return rt_invalid("a texel has 1, 2 or 4 channels");
	for (size_t i = 0; i < RT_COUNT(formats); i++) {
		int bits = formats[i].bits, last = channels > 2 ? bits : 0;

		if (formats[i].format != format)
			continue;
		*result = (struct cudaChannelFormatDesc){bits,
		    channels > 1 ? bits : 0, last, last, formats[i].kind};
		return cudaSuccess;
	}
	return rt_invalid("there is no array format %d", format);
}

void
rt_format_split(struct cudaChannelFormatDesc format, CUarray_format *result,
    unsigned *channels)
{
	*result = CU_AD_FORMAT_FLOAT;
	for (size_t i = 0; i < RT_COUNT(formats); i++)
		if (formats[i].kind == format.f && formats[i].bits == format.x)
			*result = formats[i].format;
	*channels = 1 + !!format.y + !!format.z + !!format.w;
}

enum cudaTextureReadMode
rt_read_mode(struct cudaChannelFormatDesc format, unsigned flags)
{
	return flags & CU_TRSF_READ_AS_INTEGER || format.x == 32 ||
		format.f == cudaChannelFormatKindFloat
	    ? cudaReadModeElementType
	    : cudaReadModeNormalizedFloat;
}

/* Arrays */

static cudaError_t
create_array(CUarray *array, const CUDA_ARRAY3D_DESCRIPTOR *shape)
{
	struct cudaChannelFormatDesc format;
	cudaError_t error = shape
	    ? rt_format_convert(shape->Format, shape->NumChannels, &format)
	    : rt_null_argument();

	return error
	    ? error
	    : cudaMalloc3DArray((cudaArray_t *)array, &format,
		  make_cudaExtent(shape->Width, shape->Height, shape->Depth),
		  shape->Flags);
}

CUresult
cuArray3DCreate(CUarray *array, const CUDA_ARRAY3D_DESCRIPTOR *shape)
{
	return RT_IN_CONTEXT(create_array(array, shape));
}

CUresult
cuArrayCreate(CUarray *array, const CUDA_ARRAY_DESCRIPTOR *shape)
{
	return RT_IN_CONTEXT(create_array(array,
	    shape ? &(CUDA_ARRAY3D_DESCRIPTOR){shape->Width, shape->Height, 0,
			shape->Format, shape->NumChannels, 0}
		  : NULL));
}

static cudaError_t
describe_array(CUDA_ARRAY3D_DESCRIPTOR *shape, CUarray handle)
{
	struct rt_array *array;
	cudaError_t error = shape ? rt_array_find((cudaArray_t)handle, &array)
				  : rt_null_argument();

	if (error)
		return error;
	*shape = (CUDA_ARRAY3D_DESCRIPTOR){.Width = array->extent.width,
	    .Height = array->extent.height,
	    .Depth = array->extent.depth,
	    .Flags = array->flags};
	rt_format_split(array->format, &shape->Format, &shape->NumChannels);
	return cudaSuccess;
}

CUresult
cuArray3DGetDescriptor(CUDA_ARRAY3D_DESCRIPTOR *shape, CUarray array)
{
	return RT_IN_CONTEXT(describe_array(shape, array));
}

CUresult
cuArrayGetDescriptor(CUDA_ARRAY_DESCRIPTOR *shape, CUarray array)
{
	CUDA_ARRAY3D_DESCRIPTOR whole;
	CUresult error =
	    RT_IN_CONTEXT(describe_array(shape ? &whole : NULL, array));

	if (!error)
		*shape = (CUDA_ARRAY_DESCRIPTOR){whole.Width, whole.Height,
		    whole.Format, whole.NumChannels};
	return error;
}

CUresult
cuArrayDestroy(CUarray array)
{
	return RT_IN_CONTEXT(cudaFreeArray((cudaArray_t)array));
}

/* Objects */

static cudaError_t
convert_resource(const CUDA_RESOURCE_DESC *given,
    struct cudaResourceDesc *resource, struct cudaChannelFormatDesc *format)
{
	if (!given)
		return rt_null_argument();
	*resource = (struct cudaResourceDesc){
	    .resType = (enum cudaResourceType)given->resType};
	*format = (struct cudaChannelFormatDesc){0};
	if (given->resType == CU_RESOURCE_TYPE_ARRAY) {
		resource->res.array.array =
		    (cudaArray_t)given->res.array.hArray;
		return cudaGetChannelDesc(format, resource->res.array.array);
	}
	if (given->resType == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY)
		return cudaSuccess; /* for the runtime API to refuse */

	/* The other two kinds begin alike, in both APIs. */
	cudaError_t error = rt_format_convert(given->res.pitch2D.format,
	    given->res.pitch2D.numChannels, format);
	resource->res.pitch2D.devPtr = rt_pointer(given->res.pitch2D.devPtr);
	resource->res.pitch2D.desc = *format;
	if (given->resType == CU_RESOURCE_TYPE_LINEAR) {
		resource->res.linear.sizeInBytes =
		    given->res.linear.sizeInBytes;
	} else {
		resource->res.pitch2D.width = given->res.pitch2D.width;
		resource->res.pitch2D.height = given->res.pitch2D.height;
		resource->res.pitch2D.pitchInBytes =
		    given->res.pitch2D.pitchInBytes;
	}
	return error;
}

static cudaError_t
create_texture(CUtexObject *object, const CUDA_RESOURCE_DESC *given,
    const CUDA_TEXTURE_DESC *modes, const CUDA_RESOURCE_VIEW_DESC *view)
{
	struct cudaResourceDesc resource;
	struct cudaChannelFormatDesc format;
	cudaError_t error = modes ? convert_resource(given, &resource, &format)
				  : rt_null_argument();

	if (error)
		return error;

	struct cudaTextureDesc sampling = {
	    .filterMode = (enum cudaTextureFilterMode)modes->filterMode,
	    .readMode = rt_read_mode(format, modes->flags),
	    .sRGB = !!(modes->flags & CU_TRSF_SRGB),
	    .normalizedCoords =
		!!(modes->flags & CU_TRSF_NORMALIZED_COORDINATES),
	    .seamlessCubemap = !!(modes->flags & CU_TRSF_SEAMLESS_CUBEMAP),
	};
	memcpy(sampling.addressMode, modes->addressMode,
	    sizeof sampling.addressMode);
	memcpy(sampling.borderColor, modes->borderColor,
	    sizeof sampling.borderColor);
	return cudaCreateTextureObject(object, &resource, &sampling,
	    (const struct cudaResourceViewDesc *)view);
}

CUresult
cuTexObjectCreate(CUtexObject *object, const CUDA_RESOURCE_DESC *resource,
    const CUDA_TEXTURE_DESC *sampling, const CUDA_RESOURCE_VIEW_DESC *view)
{
	return RT_IN_CONTEXT(create_texture(object, resource, sampling, view));
}

CUresult
cuTexObjectDestroy(CUtexObject object)
{
	return RT_IN_CONTEXT(cudaDestroyTextureObject(object));
}

static cudaError_t
create_surface(CUsurfObject *object, const CUDA_RESOURCE_DESC *given)
{
	struct cudaResourceDesc resource;
	struct cudaChannelFormatDesc format;
	cudaError_t error = convert_resource(given, &resource, &format);

	return error ? error : cudaCreateSurfaceObject(object, &resource);
}

CUresult
cuSurfObjectCreate(CUsurfObject *object, const CUDA_RESOURCE_DESC *resource)
{
	return RT_IN_CONTEXT(create_surface(object, resource));
}

CUresult
cuSurfObjectDestroy(CUsurfObject object)
{
	return RT_IN_CONTEXT(cudaDestroySurfaceObject(object));
}
