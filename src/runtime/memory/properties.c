/*
 * A device as CUDA programs see it: a compute capability 8.0 GPU, with the real
 * device's figures wherever OpenCL gives them.
 */
#include "config.h"

#include <string.h>

#include "runtime/memory/memory.h"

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
    .cooperativeLaunch = 1,
    .maxTexture1D = 131072,
    .maxTexture1DLinear = 1 << 28,
    .maxTexture1DLayered = {32768, 2048},
    .maxTexture2D = {131072, 65536},
    .maxTexture2DLinear = {131072, 65000, 2097120},
    .maxTexture2DLayered = {32768, 32768, 2048},
    .maxTexture3D = {16384, 16384, 16384},
    .maxTexture3DAlt = {8192, 8192, 16384},
    .maxTexture2DGather = {32768, 32768},
    .maxTextureCubemap = 16384,
    .maxTextureCubemapLayered = {32768, 2046},
    .maxSurface1D = 32768,
    .maxSurface1DLayered = {32768, 2048},
    .maxSurface2D = {131072, 65536},
    .maxSurface2DLayered = {32768, 32768, 2048},
    .maxSurface3D = {16384, 16384, 16384},
    .deviceNumaId = -1,
    .hostNumaId = -1,
};

bool
rt_figures_have_bandwidth(const struct rt_figures *figures)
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

void
rt_properties_read(const struct rt_device *device,
    struct cudaDeviceProp *result)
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
	if (rt_figures_have_bandwidth(figures)) {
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
	result->hostNativeAtomicSupported =
	    device->host_shared || device->strict;
	result->canUseHostPointerForRegisteredMem =
	    device->host_shared || device->strict;
}

bool
rt_device_attribute(const struct rt_device *device, int attribute, int *value)
{
	struct cudaDeviceProp properties;

	rt_properties_read(device, &properties);
	switch (attribute) {
#define X(name, number, field) \
	case name: \
		*value = (int)properties.field; \
		return true;
		__HEDDLE_DEVICE_ATTRIBUTES(X)
#undef X
	default:
		return false;
	}
}
