// flags: -lnvidia-ml
// NVML agrees with the runtime, and does not invent what it cannot know.
#include <cstring>
#include <nvml.h>

#include "expect.hpp"

#define OK(call) EXPECT_SAME(call, NVML_SUCCESS)

int
main()
{
	char text[NVML_DEVICE_UUID_BUFFER_SIZE];
	cudaDeviceProp properties;
	nvmlDevice_t device, same;
	nvmlMemory_t before, after;
	unsigned count, value = 77;
	int devices, major, minor;

	EXPECT_SAME(nvmlDeviceGetCount(&count), NVML_ERROR_UNINITIALIZED);
	OK(nvmlInit());
	cudaGetDeviceCount(&devices);
	cudaGetDeviceProperties(&properties, 0);
	OK(nvmlDeviceGetCount(&count));
	EXPECT_SAME(count, devices);
	EXPECT_SAME(nvmlDeviceGetHandleByIndex(count, &device),
	    NVML_ERROR_INVALID_ARGUMENT);
	OK(nvmlDeviceGetHandleByIndex(0, &device));

	OK(nvmlDeviceGetName(device, text, NVML_DEVICE_NAME_BUFFER_SIZE));
	EXPECT(strncmp(text, properties.name,
		   NVML_DEVICE_NAME_BUFFER_SIZE - 1) == 0);
	EXPECT_SAME(nvmlDeviceGetName(device, text, 2),
	    NVML_ERROR_INSUFFICIENT_SIZE);
	OK(nvmlDeviceGetUUID(device, text, sizeof text));
	OK(nvmlDeviceGetHandleByUUID(text, &same));
	EXPECT(same == device);
	EXPECT_SAME(nvmlDeviceGetHandleByPciBusId("0000:FF:1F.0", &same),
	    NVML_ERROR_NOT_FOUND);
	OK(nvmlDeviceGetCudaComputeCapability(device, &major, &minor));
	EXPECT(major == properties.major && minor == properties.minor);

	OK(nvmlDeviceGetMemoryInfo(device, &before));
	Twin<char> megabyte(1 << 20);
	OK(nvmlDeviceGetMemoryInfo(device, &after));
	EXPECT(after.total == properties.totalGlobalMem);
	EXPECT(after.used >= before.used + (1 << 20) &&
	    after.used + after.free == after.total);

	EXPECT_SAME(nvmlDeviceGetPowerUsage(device, &value),
	    NVML_ERROR_NOT_SUPPORTED);
	EXPECT(value == 77 &&
	    !strcmp(nvmlErrorString(NVML_ERROR_NOT_SUPPORTED),
		"Not Supported"));
	OK(nvmlShutdown());
	EXPECT_SAME(nvmlShutdown(), NVML_ERROR_UNINITIALIZED);
	return finish();
}
