/*
 * A device's name and figures, as CUDA means them.  OpenCL's own queries leave
 * some out and mean something else by others, so vendors' extensions and the
 * system fill them in.  A driver refuses the queries that are not its own.
 */
#include "config.h"

#include <string.h>

#include "runtime/device/query.h"

/* NVIDIA's driver has long answered these, though no header has them. */
#define PCI_BUS_NV 0x4008
#define PCI_SLOT_NV 0x4009
#define PCI_DOMAIN_NV 0x400A

/*
 * ROCm's name is the chip's, as in "gfx1100".  Mesa adds its versions to the
 * product's, as in "AMD Radeon RX 6800 (radeonsi, navi21, DRM 3.49, 6.1.0)".
 */
static void
read_name(struct rt_device *device)
{
	char board[sizeof device->name] = "";

	memcpy(device->model, device->name, sizeof device->model);
	if (QUERY(device, CL_DEVICE_BOARD_NAME_AMD, board) && *board)
		memcpy(device->name, board, sizeof board);

	char *versions = strrchr(device->name, '(');
	if (versions && versions > device->name && strstr(versions, ", DRM "))
		versions[-1] = '\0';
}

static bool
read_address(const struct rt_device *device, cl_device_pci_bus_info_khr *bus)
{
	cl_device_topology_amd topology = {0};
	cl_uint slot = 0;

	if (QUERY(device, CL_DEVICE_PCI_BUS_INFO_KHR, *bus))
		return true;
	if (QUERY(device, CL_DEVICE_TOPOLOGY_AMD, topology) &&
	    topology.raw.type == CL_DEVICE_TOPOLOGY_TYPE_PCIE_AMD) {
		bus->pci_bus = (cl_uchar)topology.pcie.bus;
		bus->pci_device = (cl_uchar)topology.pcie.device;
		bus->pci_function = (cl_uchar)topology.pcie.function;
		return true;
	}
	if (!(device->quirks & RT_QUIRK_NV_EXTENSIONS) ||
	    !QUERY(device, PCI_BUS_NV, bus->pci_bus))
		return false;
	(void)QUERY(device, PCI_DOMAIN_NV, bus->pci_domain);
	(void)QUERY(device, PCI_SLOT_NV, slot);
	bus->pci_device = slot >> 3;
	bus->pci_function = slot & 7;
	return true;
}

/*
 * Intel's compute unit is an EU, which holds only 7 or 8 sub-groups.  A
 * work-group runs on a sub-slice of 8 or 16 of them, so that is what we count.
 */
static void
count_sub_slices(struct rt_device *device)
{
	cl_uint slices = 0, in_slice = 0, units = 0;

	(void)QUERY(device, CL_DEVICE_NUM_SLICES_INTEL, slices);
	(void)QUERY(device, CL_DEVICE_NUM_SUB_SLICES_PER_SLICE_INTEL, in_slice);
	(void)QUERY(device, CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL, units);
	if (slices && in_slice && units)
		device->compute_units =
		    (cl_uint)rt_min((size_t)slices * in_slice,
			rt_round_up(device->compute_units, units) / units);
}

void
rt_figures_read(struct rt_device *device)
{
	struct rt_figures *figures = &device->figures;

	read_name(device);
	figures->has_address = read_address(device, &figures->bus);
	figures->has_uuid = QUERY(device, CL_DEVICE_UUID_KHR, figures->uuid);
	(void)QUERY(device, CL_DEVICE_VENDOR_ID, figures->vendor);
	(void)QUERY(device, CL_DEVICE_MAX_CLOCK_FREQUENCY, figures->megahertz);
	(void)QUERY(device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE,
	    figures->cache_size);
	(void)QUERY(device, CL_DEVICE_ERROR_CORRECTION_SUPPORT,
	    figures->corrects_errors);
	(void)QUERY(device, CL_DEVICE_HOST_UNIFIED_MEMORY, figures->integrated);
	if (device->cpu)
		return;
	count_sub_slices(device);
	if (figures->vendor == RT_VENDOR_AMD && figures->has_address)
		rt_kfd_read(device);
}

void
rt_figures_read_bandwidth(struct rt_device *device)
{
	struct rt_figures *figures = &device->figures;

	if (figures->vendor == RT_VENDOR_NVIDIA && figures->has_address &&
	    !figures->asked_nvml)
		rt_nvml_read(figures);
	figures->asked_nvml = true;
}
