/*
 * What Linux knows of an AMD GPU, whichever OpenCL driver runs it.
 *
 * The amdgpu module describes each GPU as a node of its "KFD topology".  A node
 * has files of lines such as "simd_count 192", which anyone may read.
 */
#include "config.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/device/device.h"

#define NODES "/sys/class/kfd/kfd/topology/nodes/*"
/*
 * A work-group may need four SIMDs.  They make one compute unit of GCN and
 * CDNA, and a "work-group processor" of two compute units on RDNA.
 */
#define SIMDS_FOR_A_GROUP 4
#define NARROWEST_HBM 1024

/* The number after the key in directory/properties, or 0. */
static unsigned long
property(const char *directory, const char *key)
{
	char path[PATH_MAX], line[128];
	size_t length = strlen(key);
	unsigned long value = 0;

	snprintf(path, sizeof path, "%s/properties", directory);

	FILE *file = fopen(path, "re");
	if (!file)
		return 0;
	while (!value && fgets(line, sizeof line, file))
		if (strncmp(line, key, length) == 0 && line[length] == ' ')
			value = strtoul(line + length, NULL, 10);
	(void)fclose(file);
	return value;
}

/* A chip's version is 110003 for gfx1103, and 90012 for gfx90c. */
static bool
is_apu(unsigned long chip)
{
	static const unsigned long apus[] = {70000, 80001, 90002, 90009, 90012,
	    100303, 100305, 100306, 100307, 110003};

	for (size_t i = 0; i < RT_COUNT(apus); i++)
		if (chip == apus[i])
			return true;
	return chip / 100 == 1105;
}

/* Linux gives the memory's clock and not its kind, which the chip implies. */
static unsigned
transfers_per_clock(unsigned long chip, unsigned width)
{
	if (width >= NARROWEST_HBM)
		return chip >= 90400 && chip < 100000 ? 4 : 2; /* HBM3, HBM2 */
	if (is_apu(chip))
		return 2;		/* DDR; LPDDR5 makes more */
	return chip >= 100000 ? 16 : 4; /* GDDR6, GDDR5 */
}

static void
read_memory(const char *node, struct rt_figures *figures)
{
	unsigned long chip = property(node, "gfx_target_version");
	char bank[PATH_MAX];

	if (!chip)
		return;
	snprintf(bank, sizeof bank, "%s/mem_banks/0", node);
	figures->bus_width = (unsigned)property(bank, "width");
	figures->memory_megahertz = (unsigned)property(bank, "mem_clk_max") *
	    transfers_per_clock(chip, figures->bus_width) / 2;
	figures->integrated |= is_apu(chip);
}

/* There is an entry for each L1 cache first, and the shared ones come last. */
static void
read_cache(const char *node, struct rt_figures *figures)
{
	char cache[PATH_MAX];

	for (unsigned long i = property(node, "caches_count"); i-- > 0;) {
		snprintf(cache, sizeof cache, "%s/caches/%lu", node, i);
		if (property(cache, "level") == 2) {
			figures->cache_size = property(cache, "size") << 10;
			return;
		}
	}
}

static bool
read_node(const char *node, struct rt_device *device)
{
	cl_device_pci_bus_info_khr *bus = &device->figures.bus;
	unsigned long units = property(node, "simd_count") / SIMDS_FOR_A_GROUP;
	unsigned long domain = property(node, "domain");

	/* A CPU is a node with no SIMDs.  ROCm does not give the domain. */
	if (!units || (bus->pci_domain && bus->pci_domain != domain) ||
	    property(node, "location_id") !=
		(bus->pci_bus << 8 | bus->pci_device << 3 | bus->pci_function))
		return false;
	bus->pci_domain = (cl_uint)domain;
	device->compute_units = (cl_uint)rt_min(device->compute_units, units);
	read_memory(node, &device->figures);
	read_cache(node, &device->figures);
	return true;
}

void
rt_kfd_read(struct rt_device *device)
{
	char pattern[PATH_MAX];
	glob_t nodes = {0};

	if (glob(rt_system_path(NODES, pattern), 0, NULL, &nodes) == 0)
		for (size_t i = 0; i < nodes.gl_pathc; i++)
			if (read_node(nodes.gl_pathv[i], device))
				break;
	globfree(&nodes);
}
