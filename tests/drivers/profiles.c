/*
 * What the drivers answer.  The figures are from their source: ROCm 5.7 to 6.4,
 * Intel's 22.43 and 26.27, and Mesa 22.3 and 25.0.
 */
#include "config.h"

#include <stdlib.h>
#include <string.h>

#include "layer.h"

#define COARSE CL_DEVICE_SVM_COARSE_GRAIN_BUFFER
#define FINE (COARSE | CL_DEVICE_SVM_FINE_GRAIN_BUFFER)
#define ATOMICS_64 "cl_khr_int64_base_atomics cl_khr_int64_extended_atomics"
#define OF_INTEL \
	ATOMICS_64 " cl_intel_subgroups cl_intel_required_subgroup_size " \
		   "cl_khr_subgroups cl_khr_subgroup_shuffle " \
		   "cl_khr_subgroup_ballot"
#define GIB ((cl_ulong)1 << 30)
#define AMD 0x1002
#define INTEL 0x8086
#define NVIDIA 0x10de

static const struct driver rocm = {"AMD Accelerated Parallel Processing",
    "OpenCL 2.0 ", "OpenCL C 2.0 ", ATOMICS_64 " cl_amd_device_attribute_query",
    FINE, 1024, true, true,
    ANNOUNCED_GROUPS | LIVE_SVM_LIST | SILENT_FINISH | LARGE_ARGUMENTS};
static const struct driver neo = {"Intel(R) OpenCL Graphics", "OpenCL 3.0 NEO ",
    "OpenCL C 1.2 ", OF_INTEL, COARSE, 2048, true, true, LAZY};
static const struct driver neo_22 = {"Intel(R) OpenCL HD Graphics",
    "OpenCL 3.0 NEO ", "OpenCL C 1.2 ", OF_INTEL, FINE | CL_DEVICE_SVM_ATOMICS,
    2048, true, true, LAZY};
static const struct driver rusticl = {"rusticl", "OpenCL 3.0 ", "OpenCL C 1.2 ",
    "", 0, 4096, false, true, SILENT_FINISH | LAZY | SHY};
static const struct driver rusticl_22 = {"rusticl", "OpenCL 3.0",
    "OpenCL C 1.2 ", "", 0, 4096, false, false,
    SILENT_FINISH | LAZY | SHY | NO_TIMER};
static const struct driver clover = {"Clover", "OpenCL 1.1 Mesa 25.0.7",
    "OpenCL C 1.1 ", "", 0, 1024, false, true, 0};
static const struct driver cuda = {"NVIDIA CUDA", "OpenCL 3.0 CUDA",
    "OpenCL C 1.2 ", ATOMICS_64, COARSE, 4352, true, true, TIMING_SWITCH};
/* No real one: the least that OpenCL 1.2 allows a driver. */
static const struct driver plain = {"Plain", "OpenCL 1.2 ", "OpenCL C 1.2 ", "",
    0, 1024, false, false, SILENT_FINISH | LAZY};

#define MESA_7900 \
	"AMD Radeon RX 7900 XTX (radeonsi, navi31, LLVM 19.1.7, DRM 3.49, 6.12)"

static const struct profile profiles[] = {
    {"rx7900", &rocm, "gfx1100", .board = "Radeon RX 7900 XTX", .vendor = AMD,
	.bus = 0x83, .units = 48, .group = 1024, .allocation = 20 * GIB},
    {"mi210", &rocm, "gfx90a:sramecc+:xnack-", .board = "AMD Instinct MI210",
	.vendor = AMD, .bus = 0xc3, .units = 104, .group = 1024,
	.allocation = 54 * GIB},
    {"apu", &rocm, "gfx1103", .board = "AMD Radeon 780M", .vendor = AMD,
	.bus = 0xc4, .units = 6, .group = 1024, .allocation = 3 * GIB / 8,
	.integrated = true},
    {"arc", &neo, "Intel(R) Arc(TM) A770 Graphics", .vendor = INTEL, .bus = 3,
	.units = 512, .units_in_sub_slice = 16, .group = 1024,
	.allocation = 4 * GIB - 8192},
    {"xe", &neo, "Intel(R) Iris(R) Xe Graphics", .vendor = INTEL, .bus = 1,
	.units = 96, .units_in_sub_slice = 16, .group = 512,
	.allocation = 4 * GIB - 8192, .integrated = true},
    {"uhd", &neo_22, "Intel(R) UHD Graphics 630", .vendor = INTEL, .bus = 1,
	.units = 24, .units_in_sub_slice = 8, .group = 256,
	.allocation = 4 * GIB - 8192, .integrated = true},
    {"radeonsi", &rusticl, MESA_7900, .mesa = "radeonsi", .vendor = AMD,
	.bus = 0x83, .units = 96, .group = 1024, .allocation = 2 * GIB},
    {"iris", &rusticl, "Mesa Intel(R) Xe Graphics (TGL GT2)", .mesa = "iris",
	.vendor = INTEL, .bus = 1, .units = 6, .group = 1024, .allocation = GIB,
	.integrated = true},
    {"iris22", &rusticl_22, "Mesa Intel(R) Xe Graphics (TGL GT2)",
	.mesa = "iris", .vendor = INTEL, .units = 6, .group = 1024,
	.allocation = GIB, .integrated = true},
    {"clover", &clover, MESA_7900, .vendor = AMD, .units = 96, .group = 256,
	.allocation = 2 * GIB},
    {"h200", &cuda, "NVIDIA H200", .vendor = NVIDIA, .bus = 0x19, .units = 132,
	.group = 1024, .local_size = 48 << 10, .array_size = (227 << 10) - 4,
	.allocation = 34 * GIB},
    {"small", &plain, "Small GPU", .units = 2, .group = 256,
	.local_size = 32 << 10, .allocation = GIB},
};

const struct profile *
profile_find(const char *key, size_t length)
{
	for (size_t i = 0; i < COUNT(profiles); i++)
		if (strlen(profiles[i].key) == length &&
		    strncmp(profiles[i].key, key, length) == 0)
			return &profiles[i];
	return NULL;
}

static bool
variable_has(const char *name, const char *word)
{
	const char *value = getenv(name);

	return value && strstr(value, word);
}

bool
profile_is_listed(const struct profile *profile)
{
	return !(profile->driver->habits & SHY) ||
	    variable_has("RUSTICL_ENABLE", profile->mesa);
}

static bool
has_double(const struct driver *driver)
{
	return driver->fp64 &&
	    (!(driver->habits & SHY) ||
		variable_has("RUSTICL_FEATURES", "fp64"));
}

static cl_device_fp_config
float_config(const struct driver *driver)
{
	return CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN |
	    (driver->exact_division ? CL_FP_DENORM | CL_FP_FMA |
			CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT
				    : 0);
}

#define TEXT(text) answer(text, strlen(text) + 1, room, to, needed)
#define VALUES(type, ...) \
	answer((type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}), room, to, \
	    needed)

static cl_int
answer_extension(const struct profile *profile, cl_device_info what,
    size_t room, void *to, size_t *needed)
{
	bool amd = profile->board, intel = profile->units_in_sub_slice;

	if (profile->vendor == NVIDIA &&
	    what == CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV)
		return VALUES(cl_uint, 9);
	if (what == CL_DEVICE_PCI_BUS_INFO_KHR && profile->bus && !amd)
		return VALUES(cl_device_pci_bus_info_khr,
		    {.pci_bus = profile->bus});
	if (what == CL_DEVICE_TOPOLOGY_AMD && amd)
		return VALUES(cl_device_topology_amd,
		    {.pcie = {.type = CL_DEVICE_TOPOLOGY_TYPE_PCIE_AMD,
			 .bus = (cl_char)profile->bus}});
	if (what == CL_DEVICE_BOARD_NAME_AMD && amd)
		return TEXT(profile->board);
	if (what == CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD && amd)
		return VALUES(size_t, profile->group);
	if (what == CL_DEVICE_WAVEFRONT_WIDTH_AMD && amd)
		return VALUES(cl_uint, strstr(profile->name, "gfx9") ? 64 : 32);
	if (what == CL_DEVICE_SUB_GROUP_SIZES_INTEL && intel)
		return VALUES(size_t, 8, 16, 32);
	if (what == CL_DEVICE_NUM_SLICES_INTEL && intel)
		return VALUES(cl_uint, 1);
	if (what == CL_DEVICE_NUM_SUB_SLICES_PER_SLICE_INTEL && intel)
		return VALUES(cl_uint,
		    profile->units / profile->units_in_sub_slice);
	if (what == CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL && intel)
		return VALUES(cl_uint, profile->units_in_sub_slice);
	return CL_INVALID_VALUE;
}

cl_int
profile_answer(const struct profile *profile, cl_device_id device,
    cl_device_info what, size_t room, void *to, size_t *needed)
{
	const struct driver *driver = profile->driver;

	switch (what) {
	case CL_DEVICE_NAME:
		return TEXT(profile->name);
	case CL_DEVICE_VERSION:
		return TEXT(driver->version);
	case CL_DEVICE_OPENCL_C_VERSION:
		return TEXT(driver->language);
	case CL_DEVICE_EXTENSIONS:
		return TEXT(driver->extensions);
	case CL_DEVICE_TYPE:
		return VALUES(cl_device_type, CL_DEVICE_TYPE_GPU);
	case CL_DEVICE_VENDOR_ID:
		return VALUES(cl_uint, profile->vendor);
	case CL_DEVICE_MAX_COMPUTE_UNITS:
		return VALUES(cl_uint, profile->units);
	case CL_DEVICE_HOST_UNIFIED_MEMORY:
		return VALUES(cl_bool, profile->integrated);
	case CL_DEVICE_SVM_CAPABILITIES:
		return VALUES(cl_device_svm_capabilities, driver->svm);
	case CL_DEVICE_MAX_WORK_GROUP_SIZE:
		return VALUES(size_t,
		    driver->habits &ANNOUNCED_GROUPS ? 256 : profile->group);
	case CL_DEVICE_MAX_WORK_ITEM_SIZES:
		return VALUES(size_t, profile->group, profile->group,
		    profile->group);
	case CL_DEVICE_LOCAL_MEM_SIZE:
		return VALUES(cl_ulong,
		    profile->local_size ? profile->local_size : 64 << 10);
	case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE:
		return VALUES(cl_ulong, 32 << 10);
	case CL_DEVICE_MAX_PARAMETER_SIZE:
		return VALUES(size_t, driver->argument_size);
	case CL_DEVICE_PROFILING_TIMER_RESOLUTION:
		return VALUES(size_t, !(driver->habits & NO_TIMER));
	case CL_DEVICE_SINGLE_FP_CONFIG:
		return VALUES(cl_device_fp_config, float_config(driver));
	case CL_DEVICE_DOUBLE_FP_CONFIG:
		if (!has_double(driver))
			return VALUES(cl_device_fp_config, 0);
		break;
	case CL_DEVICE_MAX_MEM_ALLOC_SIZE: {
		cl_ulong real = 0;

		(void)below.clGetDeviceInfo(device, what, sizeof real, &real,
		    NULL);
		return VALUES(cl_ulong,
		    real < profile->allocation ? real : profile->allocation);
	}
	default:
		/* Extensions have the numbers from here on. */
		if (what >= 0x2000)
			return answer_extension(profile, what, room, to,
			    needed);
	}
	return below.clGetDeviceInfo(device, what, room, to, needed);
}
