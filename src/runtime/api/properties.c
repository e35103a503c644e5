/* The calls that describe a device. */
#include "config.h"

#include <stdio.h>
#include <string.h>

#include "heddle.h"
#include "runtime/api/api.h"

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
	rt_properties_read(device, properties);
	return cudaSuccess;
}

cudaError_t
cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int ordinal)
{
	RT_API_CALL;
	struct rt_device *device;
	cudaError_t error =
	    value ? rt_device_at(ordinal, &device) : rt_null_argument();

	if (error)
		return rt_result(error);
	if (attribute == cudaDevAttrMemoryClockRate ||
	    attribute == cudaDevAttrGlobalMemoryBusWidth)
		rt_figures_read_bandwidth(device);
	return rt_result(rt_device_attribute(device, attribute, value)
		? cudaSuccess
		: rt_invalid("there is no attribute %d", attribute));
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

/* The text may lack the domain or the function, as "3b:00.0" and "0000:3b:00". */
cudaError_t
cudaDeviceGetByPCIBusId(int *device, const char *text)
{
	RT_API_CALL;
	const size_t domain = strlen("0000:"), shortest = strlen("3b:00.0");
	char own[32];
	int count = 0;
	cudaError_t error =
	    device && text ? cudaGetDeviceCount(&count) : rt_null_argument();

	if (error)
		return rt_result(error);

	size_t length = strlen(text);

	for (int i = 0; i < count && length >= shortest; i++) {
		if (cudaDeviceGetPCIBusId(own, sizeof own, i) == cudaSuccess &&
		    strncasecmp(own + (length == shortest ? domain : 0), text,
			length) == 0) {
			*device = i;
			return cudaSuccess;
		}
	}
	return rt_result(
	    rt_fail(cudaErrorInvalidDevice, "no device is at %s", text));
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
	    .tensorCores = device->form == IMAGE_FORM_THREAD &&
		device->offers & IMAGE_NEED_NATIVE_WARPS &&
		device->quirks & RT_QUIRK_NV_EXTENSIONS && device->sm >= 80,
	    .knowsBandwidth = rt_figures_have_bandwidth(&device->figures),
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
