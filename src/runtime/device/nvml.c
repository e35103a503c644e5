/*
 * The clock and width of an NVIDIA GPU's memory.  Neither OpenCL nor Linux has
 * them, but NVML does: the management library that comes with the driver.
 * Without it they stay unknown, and nothing else changes.
 */
#include "config.h"

#include <dlfcn.h>
#include <stdio.h>

#include "runtime/device/device.h"

#define MEMORY_CLOCK 2

/* Each returns 0 for success. */
struct nvml {
	int (*start)(void);
	int (*stop)(void);
	int (*find)(const char *address, void **gpu);
	int (*width)(void *gpu, unsigned *bits);
	int (*clock)(void *gpu, int which, unsigned *megahertz);
};

static bool
find_calls(void *library, struct nvml *nvml)
{
#define FIND(call, name) \
	(nvml->call = (__typeof__(nvml->call))dlsym(library, name))
	return FIND(start, "nvmlInit_v2") && FIND(stop, "nvmlShutdown") &&
	    FIND(find, "nvmlDeviceGetHandleByPciBusId_v2") &&
	    FIND(width, "nvmlDeviceGetMemoryBusWidth") &&
	    FIND(clock, "nvmlDeviceGetMaxClockInfo");
#undef FIND
}

void
rt_nvml_read(struct rt_figures *figures)
{
	/* It is never closed, since it may leave threads behind. */
	void *library = dlopen("libnvidia-ml.so.1", RTLD_LAZY), *gpu;
	const cl_device_pci_bus_info_khr *bus = &figures->bus;
	unsigned width, megahertz;
	struct nvml nvml;
	char address[48];

	if (!library || !find_calls(library, &nvml) || nvml.start() != 0)
		return;
	snprintf(address, sizeof address, "%08x:%02x:%02x.%x", bus->pci_domain,
	    bus->pci_bus, bus->pci_device, bus->pci_function);
	if (nvml.find(address, &gpu) == 0 && nvml.width(gpu, &width) == 0 &&
	    nvml.clock(gpu, MEMORY_CLOCK, &megahertz) == 0) {
		figures->bus_width = width;
		figures->memory_megahertz = megahertz;
	}
	(void)nvml.stop();
}
