/*
 * A device as CUDA programs see it: a compute capability 8.0 GPU, with the real
 * device's figures wherever OpenCL gives them.
 */
#include "config.h"

#include <stdio.h>
#include <string.h>

#include "heddle.h"
#include "runtime/api/api.h"

static const struct cudaDeviceProp common = {
    .major = 8,
    .totalConstMem = 64 << 10,
    .sharedMemPerBlock = RT_SHARED_SIZE,
    .sharedMemPerMultiprocessor = RT_SHARED_SIZE_OPT_IN,
    .memPitch = INT_MAX,
    .textureAlignment = RT_ALIGNMENT,
    .texturePitchAlignment = 32,
    .surfaceAlignment = RT_ALIGNMENT,
    .warpSize = 32,
    .maxThreadsPerBlock = RT_MAX_THREADS,
    .maxThreadsDim = {RT_MAX_THREADS, RT_MAX_THREADS, RT_MAX_BLOCK_Z},
    .maxGridSize = {INT_MAX, RT_MAX_GRID_YZ, RT_MAX_GRID_YZ},
    .maxThreadsPerMultiProcessor = RT_RESIDENT_THREADS,
    .maxBlocksPerMultiProcessor = RT_RESIDENT_BLOCKS,
    .regsPerBlock = 65536,
    .regsPerMultiprocessor = 65536,
    /* Where these two are unknown: programs divide by them. */
    .memoryClockRate = 1000000,
    .memoryBusWidth = 128,
    .globalL1CacheSupported = 1,
    .localL1CacheSupported = 1,
    .singleToDoublePrecisionPerfRatio = 2,
    .deviceOverlap = 1,
    .asyncEngineCount = 2,
    .concurrentKernels = 1,
    .streamPrioritiesSupported = 1,
    .unifiedAddressing = 1,
    .canMapHostMemory = 1,
    .hostRegisterSupported = 1,
    .managedMemory = 1,
    .memoryPoolsSupported = 1,
    .maxTexture1D = 131072,
    .maxTexture1DLinear = 1 << 28,
    .maxTexture1DLayered = {32768, 2048},
    .maxTexture2D = {131072, 65536},
    .maxTexture2DLinear = {131072, 65000, 2097120},
    .maxTexture2DLayered = {32768, 32768, 2048},
    .maxTexture3D = {16384, 16384, 16384},
};

static bool
knows_bandwidth(const struct rt_figures *figures)
{
	return figures->bus_width && figures->memory_megahertz;
}

/* Without SVM's atomics, as on ROCm, a running kernel may miss a host's write. */
static bool
is_coherent(const struct rt_device *device)
{
	return device->sedentary != RT_STORAGE_FINE_SVM || device->cpu ||
	    device->svm & CL_DEVICE_SVM_ATOMICS;
}

static void
read_properties(const struct rt_device *device, struct cudaDeviceProp *result)
{
	const struct rt_figures *figures = &device->figures;
	bool mirrored = rt_storages[device->sedentary].is_mirrored;

	*result = common;
	memcpy(result->name, device->name, sizeof result->name);
	if (figures->has_uuid)
		memcpy(&result->uuid, figures->uuid, sizeof result->uuid);
	else
		result->uuid.bytes[15] = (char)(device->ordinal + 1);
	if (device->sm) {
		result->major = (int)device->sm / 10;
		result->minor = (int)device->sm % 10;
	}
	result->totalGlobalMem = device->memory_size;
	/* A GPU can do more, but only in the warp form. */
	result->sharedMemPerBlockOptin = device->cpu
	    ? RT_SHARED_SIZE_OPT_IN
	    : rt_max(RT_SHARED_SIZE,
		  rt_min(device->local_size, RT_SHARED_SIZE_OPT_IN));
	result->multiProcessorCount = (int)device->compute_units;
	result->clockRate =
	    (int)(figures->megahertz ? figures->megahertz : 1000) * 1000;
	if (knows_bandwidth(figures)) {
		result->memoryClockRate = (int)figures->memory_megahertz * 1000;
		result->memoryBusWidth = (int)figures->bus_width;
	}
	result->l2CacheSize = (int)rt_min(figures->cache_size, INT_MAX);
	result->ECCEnabled = figures->corrects_errors != CL_FALSE;
	result->integrated = figures->integrated != CL_FALSE;
	result->pciDomainID = (int)figures->bus.pci_domain;
	result->pciBusID = (int)figures->bus.pci_bus;
	result->pciDeviceID = (int)figures->bus.pci_device;
	result->concurrentManagedAccess = !mirrored && is_coherent(device);
	result->directManagedMemAccessFromHost =
	    !rt_storage_of(device, RT_POOL_MANAGED)->is_arena;
	result->hostNativeAtomicSupported = device->host_shared;
	result->canUseHostPointerForRegisteredMem = device->host_shared;
}

cudaError_t
cudaGetDeviceProperties(struct cudaDeviceProp *properties, int ordinal)
{
	RT_API_CALL;
	struct rt_device *device;
	cudaError_t error =
	    properties ? rt_device_at(ordinal, &device) : rt_null_argument();

	if (error)
		return rt_result(error);
	rt_figures_read_bandwidth(device);
	read_properties(device, properties);
	return cudaSuccess;
}

cudaError_t
cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int ordinal)
{
	RT_API_CALL;
	struct cudaDeviceProp properties;
	struct rt_device *device;
	cudaError_t error =
	    value ? rt_device_at(ordinal, &device) : rt_null_argument();

	if (error)
		return rt_result(error);
	if (attribute == cudaDevAttrMemoryClockRate ||
	    attribute == cudaDevAttrGlobalMemoryBusWidth)
		rt_figures_read_bandwidth(device);
	read_properties(device, &properties);
	switch (attribute) {
#define X(name, number, field) \
	case name: \
		*value = (int)properties.field; \
		return cudaSuccess;
		__HEDDLE_DEVICE_ATTRIBUTES(X)
#undef X
	default:
		return rt_result(
		    rt_invalid("there is no attribute %d", attribute));
	}
}

cudaError_t
cudaDeviceGetPCIBusId(char *text, int length, int device)
{
	RT_API_CALL;
	struct cudaDeviceProp properties;
	cudaError_t error = text && length > 0
	    ? cudaGetDeviceProperties(&properties, device)
	    : rt_null_argument();

	if (!error)
		snprintf(text, length, "%04X:%02X:%02X.0",
		    properties.pciDomainID, properties.pciBusID,
		    properties.pciDeviceID);
	return rt_result(error);
}

static int
count_matches(const struct cudaDeviceProp *have,
    const struct cudaDeviceProp *want)
{
	return (strncmp(have->name, want->name, sizeof have->name) == 0) +
	    (have->major > want->major ||
		(have->major == want->major && have->minor >= want->minor)) +
	    (have->totalGlobalMem >= want->totalGlobalMem) +
	    (have->multiProcessorCount >= want->multiProcessorCount);
}

cudaError_t
cudaChooseDevice(int *device, const struct cudaDeviceProp *wanted)
{
	RT_API_CALL;
	int count = 0, best = -1;
	cudaError_t error =
	    device && wanted ? rt_device_count(&count) : rt_null_argument();

	for (int i = 0; !error && i < count; i++) {
		struct cudaDeviceProp properties;

		error = cudaGetDeviceProperties(&properties, i);
		if (!error && count_matches(&properties, wanted) > best) {
			best = count_matches(&properties, wanted);
			*device = i;
		}
	}
	return rt_result(error);
}

#define SET_TEXT(field, text) snprintf(field, sizeof(field), "%s", text)

cudaError_t
heddleDeviceDescribe(struct heddleDeviceDescription *description, int ordinal)
{
	RT_API_CALL;
	struct rt_device *device;
	cudaError_t error =
	    description ? rt_device_at(ordinal, &device) : rt_null_argument();

	if (error)
		return rt_result(error);

	*description = (struct heddleDeviceDescription){
	    .memorySize = device->memory_size,
	    .computeUnits = (int)device->compute_units,
	    .fp64 = device->fp64,
	    .nativeWarps = (device->offers & IMAGE_NEED_NATIVE_WARPS) != 0,
	    .knowsBandwidth = knows_bandwidth(&device->figures),
	};
	if (device->spare)
		snprintf(description->otherPlatform,
		    sizeof description->otherPlatform, "%.63s",
		    device->spare->platform_name);
	SET_TEXT(description->name, device->name);
	SET_TEXT(description->platform, device->platform_name);
	SET_TEXT(description->driver, device->driver_version);
	SET_TEXT(description->type,
	    device->cpu				    ? "CPU"
		: device->type & CL_DEVICE_TYPE_GPU ? "GPU"
						    : "other");
	SET_TEXT(description->form,
	    device->form == IMAGE_FORM_WARP ? "warp" : "thread");
	SET_TEXT(description->memory,
	    rt_storage_of(device, RT_POOL_DEVICE)->name);
	SET_TEXT(description->managed,
	    rt_storage_of(device, RT_POOL_MANAGED)->name);
	return cudaSuccess;
}
