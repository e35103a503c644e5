/* What can be asked of a device. */
#include "config.h"

#include <string.h>
#include <strings.h>

#include "runtime/driver_api/driver_api.h"

#define ATTRIBUTE(name) CU_DEVICE_ATTRIBUTE_MAXIMUM_##name

/* Surfaces, gathers and cubemaps have the limits of the textures like them. */
static const CUdevice_attribute same_as[CU_DEVICE_ATTRIBUTE_MAX] = {
    [ATTRIBUTE(TEXTURE2D_GATHER_WIDTH)] = ATTRIBUTE(TEXTURE2D_WIDTH),
    [ATTRIBUTE(TEXTURE2D_GATHER_HEIGHT)] = ATTRIBUTE(TEXTURE2D_HEIGHT),
    [ATTRIBUTE(TEXTURECUBEMAP_WIDTH)] = ATTRIBUTE(TEXTURE3D_WIDTH),
    [ATTRIBUTE(TEXTURECUBEMAP_LAYERED_WIDTH)] = ATTRIBUTE(TEXTURE3D_WIDTH),
    [ATTRIBUTE(TEXTURECUBEMAP_LAYERED_LAYERS)] =
	ATTRIBUTE(TEXTURE2D_LAYERED_LAYERS),
    [ATTRIBUTE(SURFACE1D_WIDTH)] = ATTRIBUTE(TEXTURE1D_WIDTH),
    [ATTRIBUTE(SURFACE2D_WIDTH)] = ATTRIBUTE(TEXTURE2D_WIDTH),
    [ATTRIBUTE(SURFACE2D_HEIGHT)] = ATTRIBUTE(TEXTURE2D_HEIGHT),
    [ATTRIBUTE(SURFACE3D_WIDTH)] = ATTRIBUTE(TEXTURE3D_WIDTH),
    [ATTRIBUTE(SURFACE3D_HEIGHT)] = ATTRIBUTE(TEXTURE3D_HEIGHT),
    [ATTRIBUTE(SURFACE3D_DEPTH)] = ATTRIBUTE(TEXTURE3D_DEPTH),
    [ATTRIBUTE(SURFACE1D_LAYERED_WIDTH)] = ATTRIBUTE(TEXTURE1D_LAYERED_WIDTH),
    [ATTRIBUTE(SURFACE1D_LAYERED_LAYERS)] = ATTRIBUTE(TEXTURE1D_LAYERED_LAYERS),
    [ATTRIBUTE(SURFACE2D_LAYERED_WIDTH)] = ATTRIBUTE(TEXTURE2D_LAYERED_WIDTH),
    [ATTRIBUTE(SURFACE2D_LAYERED_HEIGHT)] = ATTRIBUTE(TEXTURE2D_LAYERED_HEIGHT),
    [ATTRIBUTE(SURFACE2D_LAYERED_LAYERS)] = ATTRIBUTE(TEXTURE2D_LAYERED_LAYERS),
};

/* The two APIs number the attributes alike. */
static const bool runtime_knows[CU_DEVICE_ATTRIBUTE_MAX + 1] = {
#define X(name, number, field) [number] = true,
    __HEDDLE_DEVICE_ATTRIBUTES(X)
#undef X
};

CUresult
cuDeviceGetCount(int *count)
{
	return RT_AFTER_INIT(cudaGetDeviceCount(count));
}

static cudaError_t
get(CUdevice *result, int ordinal)
{
	struct rt_device *device;
	cudaError_t error = rt_device_at(ordinal, &device);

	return error ? error : RT_GIVE(result, ordinal);
}

CUresult
cuDeviceGet(CUdevice *device, int ordinal)
{
	return RT_AFTER_INIT(get(device, ordinal));
}

/* Of the features whose attributes the runtime API lacks, we have one. */
static cudaError_t
get_attribute(int *value, CUdevice_attribute attribute, CUdevice ordinal)
{
	struct rt_device *device;

	if (attribute <= 0 || attribute >= CU_DEVICE_ATTRIBUTE_MAX)
		return rt_invalid("there is no attribute %d", attribute);
	if (same_as[attribute])
		attribute = same_as[attribute];
	if (runtime_knows[attribute])
		return cudaDeviceGetAttribute(value,
		    (enum cudaDeviceAttr)attribute, ordinal);

	cudaError_t error = rt_device_at(ordinal, &device);
	bool has = attribute ==
	    CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED;
	return error ? error : RT_GIVE(value, has);
}

CUresult
cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device)
{
	return RT_AFTER_INIT(get_attribute(value, attribute, device));
}

/* The first step of the calls below, which then pick from the properties. */
static cudaError_t
describe(struct cudaDeviceProp *all, CUdevice device, bool has_results)
{
	return has_results ? cudaGetDeviceProperties(all, device)
			   : rt_null_argument();
}

CUresult
cuDeviceGetName(char *name, int length, CUdevice device)
{
	struct cudaDeviceProp all;
	CUresult error =
	    RT_AFTER_INIT(describe(&all, device, name && length > 0));

	if (!error)
		snprintf(name, length, "%s", all.name);
	return error;
}

CUresult
cuDeviceGetUuid(CUuuid *uuid, CUdevice device)
{
	struct cudaDeviceProp all;
	CUresult error = RT_AFTER_INIT(describe(&all, device, uuid));

	if (!error)
		*uuid = all.uuid;
	return error;
}

CUresult
cuDeviceTotalMem(size_t *size, CUdevice device)
{
	struct cudaDeviceProp all;
	CUresult error = RT_AFTER_INIT(describe(&all, device, size));

	if (!error)
		*size = all.totalGlobalMem;
	return error;
}

CUresult
cuDeviceComputeCapability(int *major, int *minor, CUdevice device)
{
	struct cudaDeviceProp all;
	CUresult error = RT_AFTER_INIT(describe(&all, device, major && minor));

	if (error)
		return error;
	*major = all.major;
	*minor = all.minor;
	return CUDA_SUCCESS;
}

CUresult
cuDeviceGetProperties(CUdevprop *properties, CUdevice device)
{
	struct cudaDeviceProp all;
	CUresult error = RT_AFTER_INIT(describe(&all, device, properties));

	if (error)
		return error;
	*properties = (CUdevprop){
	    .maxThreadsPerBlock = all.maxThreadsPerBlock,
	    .sharedMemPerBlock = (int)all.sharedMemPerBlock,
	    .totalConstantMemory = (int)all.totalConstMem,
	    .SIMDWidth = all.warpSize,
	    .memPitch = (int)all.memPitch,
	    .regsPerBlock = all.regsPerBlock,
	    .clockRate = all.clockRate,
	    .textureAlign = (int)all.textureAlignment,
	};
	memcpy(properties->maxThreadsDim, all.maxThreadsDim,
	    sizeof all.maxThreadsDim);
	memcpy(properties->maxGridSize, all.maxGridSize,
	    sizeof all.maxGridSize);
	return CUDA_SUCCESS;
}

CUresult
cuDeviceGetPCIBusId(char *text, int length, CUdevice device)
{
	return RT_AFTER_INIT(cudaDeviceGetPCIBusId(text, length, device));
}

CUresult
cuDeviceGetByPCIBusId(CUdevice *device, const char *text)
{
	return RT_AFTER_INIT(cudaDeviceGetByPCIBusId(device, text));
}

CUresult
cuDeviceCanAccessPeer(int *answer, CUdevice device, CUdevice peer)
{
	return RT_AFTER_INIT(cudaDeviceCanAccessPeer(answer, device, peer));
}
