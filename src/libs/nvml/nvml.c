/* NVML's queries, from what the runtime knows.  A handle is a device's index + 1. */
#include "config.h"

#include <cuda_runtime_api.h>
#include <heddle.h>
#include <nvml.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define UUID_SIZE sizeof "GPU-00000000-0000-0000-0000-000000000000"

struct facts {
	int index;
	struct cudaDeviceProp properties;
	struct heddleDeviceDescription description;
};

static atomic_int users;

nvmlReturn_t
nvmlInit_v2(void)
{
	int count;

	if (cudaGetDeviceCount(&count) != cudaSuccess)
		return NVML_ERROR_DRIVER_NOT_LOADED;
	users++;
	return NVML_SUCCESS;
}

nvmlReturn_t
nvmlShutdown(void)
{
	for (int seen = users; seen > 0;)
		if (atomic_compare_exchange_weak(&users, &seen, seen - 1))
			return NVML_SUCCESS;
	return NVML_ERROR_UNINITIALIZED;
}

const char *
nvmlErrorString(nvmlReturn_t result)
{
#define X(name, value, text) \
	if (result == (value)) \
		return text;
	__HEDDLE_NVML_RESULTS(X)
#undef X
	return "Unknown Error";
}

static nvmlReturn_t
check(bool valid)
{
	if (users == 0)
		return NVML_ERROR_UNINITIALIZED;
	return valid ? NVML_SUCCESS : NVML_ERROR_INVALID_ARGUMENT;
}

nvmlReturn_t
nvmlDeviceGetCount_v2(unsigned *count)
{
	nvmlReturn_t result = check(count);

	if (!result && cudaGetDeviceCount((int *)count) != cudaSuccess)
		return NVML_ERROR_UNKNOWN;
	return result;
}

static nvmlDevice_t
handle_of(unsigned index)
{
	return (nvmlDevice_t)((uintptr_t)index + 1);
}

static nvmlReturn_t
ask(nvmlDevice_t device, bool valid, struct facts *facts)
{
	unsigned count;
	nvmlReturn_t result = nvmlDeviceGetCount_v2(&count);

	if (result)
		return result;
	if (!valid || (uintptr_t)device - 1 >= count)
		return NVML_ERROR_INVALID_ARGUMENT;
	facts->index = (int)((uintptr_t)device - 1);
	if (cudaGetDeviceProperties(&facts->properties, facts->index) ||
	    heddleDeviceDescribe(&facts->description, facts->index))
		return NVML_ERROR_UNKNOWN;
	return NVML_SUCCESS;
}

static nvmlReturn_t
copy_text(char *to, unsigned size, const char *text)
{
	if (strlen(text) >= size)
		return NVML_ERROR_INSUFFICIENT_SIZE;
	memcpy(to, text, strlen(text) + 1);
	return NVML_SUCCESS;
}

/* That of the first device's OpenCL driver. */
nvmlReturn_t
nvmlSystemGetDriverVersion(char *version, unsigned size)
{
	struct facts facts;
	nvmlReturn_t result = ask(handle_of(0), version, &facts);

	return result ? result
		      : copy_text(version, size, facts.description.driver);
}

nvmlReturn_t
nvmlSystemGetNVMLVersion(char *version, unsigned size)
{
	return version ? copy_text(version, size, PACKAGE_STRING)
		       : NVML_ERROR_INVALID_ARGUMENT;
}

nvmlReturn_t
nvmlSystemGetCudaDriverVersion(int *version)
{
	if (!version)
		return NVML_ERROR_INVALID_ARGUMENT;
	return cudaDriverGetVersion(version) ? NVML_ERROR_UNKNOWN
					     : NVML_SUCCESS;
}

nvmlReturn_t
nvmlSystemGetCudaDriverVersion_v2(int *version)
{
	return nvmlSystemGetCudaDriverVersion(version);
}

nvmlReturn_t
nvmlDeviceGetHandleByIndex_v2(unsigned index, nvmlDevice_t *device)
{
	struct facts facts;
	nvmlReturn_t result = ask(handle_of(index), device, &facts);

	if (!result)
		*device = handle_of(index);
	return result;
}

nvmlReturn_t
nvmlDeviceGetHandleByUUID(const char *uuid, nvmlDevice_t *device)
{
	nvmlReturn_t result = check(uuid && device);
	char own[UUID_SIZE];

	if (result)
		return result;
	for (unsigned i = 0; !nvmlDeviceGetUUID(handle_of(i), own, sizeof own);
	    i++)
		if (strcasecmp(own, uuid) == 0)
			return nvmlDeviceGetHandleByIndex_v2(i, device);
	return NVML_ERROR_NOT_FOUND;
}

nvmlReturn_t
nvmlDeviceGetHandleByPciBusId_v2(const char *address, nvmlDevice_t *device)
{
	nvmlReturn_t result = check(address && device);
	unsigned count = 0;
	nvmlPciInfo_t pci;

	if (!result)
		result = nvmlDeviceGetCount_v2(&count);
	for (unsigned i = 0; i < count; i++)
		if (!nvmlDeviceGetPciInfo_v3(handle_of(i), &pci) &&
		    (strcasecmp(pci.busId, address) == 0 ||
			strcasecmp(pci.busIdLegacy, address) == 0))
			return nvmlDeviceGetHandleByIndex_v2(i, device);
	return result ? result : NVML_ERROR_NOT_FOUND;
}

nvmlReturn_t
nvmlDeviceGetIndex(nvmlDevice_t device, unsigned *index)
{
	struct facts facts;
	nvmlReturn_t result = ask(device, index, &facts);

	if (!result)
		*index = facts.index;
	return result;
}

/* Programs size their buffers for NVIDIA's names, so longer ones are cut. */
nvmlReturn_t
nvmlDeviceGetName(nvmlDevice_t device, char *name, unsigned size)
{
	struct facts facts;
	nvmlReturn_t result = ask(device, name, &facts);

	if (result)
		return result;
	facts.properties.name[NVML_DEVICE_NAME_BUFFER_SIZE - 1] = '\0';
	return copy_text(name, size, facts.properties.name);
}

nvmlReturn_t
nvmlDeviceGetUUID(nvmlDevice_t device, char *uuid, unsigned size)
{
	struct facts facts;
	nvmlReturn_t result = ask(device, uuid, &facts);
	char text[UUID_SIZE] = "GPU";

	if (result)
		return result;
	for (size_t i = 0, at = strlen(text); i < sizeof(cudaUUID_t); i++)
		at += snprintf(text + at, sizeof text - at, "%s%02x",
		    i == 0 || (i >= 4 && i <= 10 && i % 2 == 0) ? "-" : "",
		    (unsigned char)facts.properties.uuid.bytes[i]);
	return copy_text(uuid, size, text);
}

/* OpenCL gives at most the address, so the two identifiers are 0. */
nvmlReturn_t
nvmlDeviceGetPciInfo_v3(nvmlDevice_t device, nvmlPciInfo_t *pci)
{
	struct facts facts;
	nvmlReturn_t result = ask(device, pci, &facts);
	const struct cudaDeviceProp *p = &facts.properties;

	if (result)
		return result;
	if (!(p->pciDomainID | p->pciBusID | p->pciDeviceID))
		return NVML_ERROR_NOT_SUPPORTED;
	*pci = (nvmlPciInfo_t){.domain = p->pciDomainID,
	    p->pciBusID,
	    p->pciDeviceID};
	snprintf(pci->busId, sizeof pci->busId, "%08X:%02X:%02X.0", pci->domain,
	    pci->bus, pci->device);
	snprintf(pci->busIdLegacy, sizeof pci->busIdLegacy, "%.15s",
	    pci->busId + 4);
	return NVML_SUCCESS;
}

nvmlReturn_t
nvmlDeviceGetMemoryInfo(nvmlDevice_t device, nvmlMemory_t *memory)
{
	struct facts facts;
	nvmlReturn_t result = ask(device, memory, &facts);
	size_t unused, total;
	int current;

	if (result)
		return result;
	if (cudaGetDevice(&current) || cudaSetDevice(facts.index))
		return NVML_ERROR_UNKNOWN;
	bool failed = cudaMemGetInfo(&unused, &total);
	if (cudaSetDevice(current) || failed)
		return NVML_ERROR_UNKNOWN;
	*memory = (nvmlMemory_t){total, unused, total - unused};
	return NVML_SUCCESS;
}

nvmlReturn_t
nvmlDeviceGetMemoryBusWidth(nvmlDevice_t device, unsigned *bits)
{
	struct facts facts;
	nvmlReturn_t result = ask(device, bits, &facts);

	if (!result && !facts.description.knowsBandwidth)
		return NVML_ERROR_NOT_SUPPORTED;
	if (!result)
		*bits = facts.properties.memoryBusWidth;
	return result;
}

nvmlReturn_t
nvmlDeviceGetMaxClockInfo(nvmlDevice_t device, nvmlClockType_t type,
    unsigned *megahertz)
{
	struct facts facts;
	nvmlReturn_t result = ask(device,
	    megahertz && (unsigned)type <= NVML_CLOCK_VIDEO, &facts);

	if (result)
		return result;
	if (type == NVML_CLOCK_MEM && facts.description.knowsBandwidth)
		*megahertz = facts.properties.memoryClockRate / 1000;
	else if (type <= NVML_CLOCK_SM)
		*megahertz = facts.properties.clockRate / 1000;
	else
		return NVML_ERROR_NOT_SUPPORTED;
	return NVML_SUCCESS;
}

nvmlReturn_t
nvmlDeviceGetCudaComputeCapability(nvmlDevice_t device, int *major, int *minor)
{
	struct facts facts;
	nvmlReturn_t result = ask(device, major && minor, &facts);

	if (!result) {
		*major = facts.properties.major;
		*minor = facts.properties.minor;
	}
	return result;
}

nvmlReturn_t
nvmlDeviceGetComputeMode(nvmlDevice_t device, nvmlComputeMode_t *mode)
{
	struct facts facts;
	nvmlReturn_t result = ask(device, mode, &facts);

	if (!result)
		*mode = (nvmlComputeMode_t)facts.properties.computeMode;
	return result;
}

nvmlReturn_t
nvmlDeviceResetApplicationsClocks(nvmlDevice_t device)
{
	return nvmlDeviceSetApplicationsClocks(device, 0, 0);
}

#pragma GCC diagnostic ignored "-Wunused-parameter"
#define X(name, ...) \
	nvmlReturn_t nvmlDevice##name(nvmlDevice_t device, __VA_ARGS__) \
	{ \
		struct facts facts; \
		nvmlReturn_t result = ask(device, true, &facts); \
		return result ? result : NVML_ERROR_NOT_SUPPORTED; \
	}
__HEDDLE_NVML_UNKNOWN(X)
