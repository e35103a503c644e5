/*
 * What a device can do.  It is read once, into struct rt_device, and the rest of
 * the runtime asks that record and never the driver or its name.
 */
#include "config.h"

#include <string.h>
#include <unistd.h>

#include "runtime/device/query.h"

/* Without an answer to any of these, the device is of no use. */
static bool
read_essentials(struct rt_device *device)
{
	cl_bool available = CL_FALSE, compiles = CL_FALSE;
	cl_uint address_bits = 0;
	char language[256] = "";

	return QUERY(device, CL_DEVICE_NAME, device->name) &&
	    QUERY(device, CL_DRIVER_VERSION, device->driver_version) &&
	    QUERY(device, CL_DEVICE_TYPE, device->type) &&
	    QUERY(device, CL_DEVICE_AVAILABLE, available) &&
	    QUERY(device, CL_DEVICE_COMPILER_AVAILABLE, compiles) &&
	    QUERY(device, CL_DEVICE_ADDRESS_BITS, address_bits) &&
	    QUERY(device, CL_DEVICE_MAX_COMPUTE_UNITS, device->compute_units) &&
	    QUERY(device, CL_DEVICE_MEM_BASE_ADDR_ALIGN,
		device->buffer_alignment) &&
	    QUERY(device, CL_DEVICE_GLOBAL_MEM_SIZE, device->memory_size) &&
	    QUERY(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE,
		device->max_allocation) &&
	    QUERY(device, CL_DEVICE_LOCAL_MEM_SIZE, device->local_size) &&
	    QUERY(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, device->max_group) &&
	    QUERY(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, device->max_items) &&
	    QUERY(device, CL_DEVICE_MAX_PARAMETER_SIZE,
		device->max_parameter_size) &&
	    QUERY(device, CL_DEVICE_OPENCL_C_VERSION, language) &&
	    strverscmp(language, "OpenCL C 1.2") >= 0 && available &&
	    compiles && address_bits == 64 && device->max_group > 0;
}

static bool
has_extension(const struct rt_device *device, const char *name)
{
	static char extensions[16384];

	return QUERY(device, CL_DEVICE_EXTENSIONS, extensions) &&
	    strstr(extensions, name);
}

static enum rt_subgroups
find_subgroups(const struct rt_device *device)
{
	size_t sizes[16] = {0}, widest = 0;

	/* Real warps are better, and PoCL makes its sub-groups of barriers. */
	if (device->quirks &
	    (RT_QUIRK_HARDWARE_WARPS | RT_QUIRK_SIMPLE_BARRIERS))
		return RT_SUBGROUPS_NONE;
	if (has_extension(device, "cl_intel_subgroups"))
		(void)QUERY(device, CL_DEVICE_SUB_GROUP_SIZES_INTEL, sizes);
	for (size_t i = 0; i < RT_COUNT(sizes); i++)
		if (sizes[i] == 32)
			return RT_SUBGROUPS_OF_32;
	return device->version_3 && rt_cl.GetKernelSubGroupInfo &&
		has_extension(device, "cl_khr_subgroup_shuffle") &&
		QUERY(device, CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE,
		    widest) &&
		widest >= 32
	    ? RT_SUBGROUPS_CHOSEN
	    : RT_SUBGROUPS_NONE;
}

/* ROCm 5.7 to 6.4 give the size of work-group that they prefer as the largest. */
static void
read_amd_limits(struct rt_device *device)
{
	size_t group = 0;

	if (!has_extension(device, "cl_amd_device_attribute_query") ||
	    !QUERY(device, CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD, group))
		return;
	(void)QUERY(device, CL_DEVICE_WAVEFRONT_WIDTH_AMD, device->wave_width);
	device->max_group = rt_max(device->max_group, group);
	device->max_range = UINT32_MAX;
}

/* Mesa's CPU device, which can be told to call itself a GPU. */
static bool
is_llvmpipe(const struct rt_device *device)
{
	return device->quirks & RT_QUIRK_NIR &&
	    strstr(device->name, "llvmpipe");
}

/* Under Mesa, only those that are known to compile them in local memory too. */
static bool
has_wide_atomics(const struct rt_device *device)
{
	cl_uint vendor = 0;

	(void)QUERY(device, CL_DEVICE_VENDOR_ID, vendor);
	return has_extension(device, "cl_khr_int64_base_atomics") ||
	    is_llvmpipe(device) ||
	    (device->quirks & RT_QUIRK_NIR && vendor == RT_VENDOR_AMD);
}

/* What the driver does not answer stays zero. */
static void
read_features(struct rt_device *device)
{
	cl_device_fp_config single = 0, twice = 0;
	cl_uint major = 0, minor = 0;
	size_t tick = 0;
	char version[256] = "";

	(void)QUERY(device, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT,
	    device->vector_width);
	(void)QUERY(device, CL_DEVICE_SINGLE_FP_CONFIG, single);
	(void)QUERY(device, CL_DEVICE_DOUBLE_FP_CONFIG, twice);
	(void)QUERY(device, CL_DEVICE_VERSION, version);
	(void)QUERY(device, CL_DEVICE_PROFILING_TIMER_RESOLUTION, tick);
	if (rt_cl.SVMAlloc)
		(void)QUERY(device, CL_DEVICE_SVM_CAPABILITIES, device->svm);
	if (device->quirks & RT_QUIRK_NV_EXTENSIONS) {
		(void)QUERY(device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV,
		    major);
		(void)QUERY(device, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV,
		    minor);
	}
	device->sm = 10 * major + minor;
	device->version_3 = strncmp(version, "OpenCL 3.", 9) == 0;
	device->fp64 = twice != 0;
	device->has_timer = tick != 0;
	device->exact_division = single & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
	/* PoCL keeps them on ARM too, though it does not promise to. */
	device->subnormals = single & CL_FP_DENORM ||
	    (device->cpu && !(device->quirks & RT_QUIRK_NIR));
	device->wide_atomics = has_wide_atomics(device);
	device->subgroups = find_subgroups(device);
	if (device->subgroups == RT_SUBGROUPS_OF_32)
		device->fast_paths = "HD_INTEL";
	read_amd_limits(device);
	/* llvmpipe claims 8, and has a thread for each core. */
	if (is_llvmpipe(device))
		device->compute_units = rt_min(device->compute_units,
		    rt_max(sysconf(_SC_NPROCESSORS_ONLN), 1));
}

static uint32_t
find_offers(const struct rt_device *device)
{
	uint32_t offers = IMAGE_NEED_FOLDING;

	if (device->cpu && !(device->quirks & RT_QUIRK_NIR))
		offers |= IMAGE_NEED_CPU;
	if (device->quirks & RT_QUIRK_HARDWARE_WARPS && !device->cpu)
		offers |= IMAGE_NEED_NATIVE_WARPS | IMAGE_NEED_LOOSE_BARRIERS;
	if (device->subgroups)
		offers |= IMAGE_NEED_NATIVE_WARPS;
	/* Since Volta, each lane has a program counter of its own. */
	if (device->sm >= 70)
		offers |= IMAGE_NEED_LANE_PROGRESS | IMAGE_NEED_WARP_PROGRESS;
	/* A GPU schedules each wave or sub-group, so it must be just one warp. */
	if (!device->cpu &&
	    (device->wave_width == 32 ||
		device->subgroups == RT_SUBGROUPS_OF_32))
		offers |= IMAGE_NEED_WARP_PROGRESS;
	if (!(device->quirks & RT_QUIRK_SIMPLE_BARRIERS))
		offers |=
		    IMAGE_NEED_BARRIER_MACHINE | IMAGE_NEED_BRANCHED_BARRIERS;
	return offers;
}

void
rt_capabilities_assess(struct rt_device *device)
{
	const char *form = rt_setting("HEDDLE_FORM");

	device->offers = find_offers(device);
	/* Every NVIDIA GPU since Maxwell has this, less 1 KB for each block. */
	device->least_multiprocessor = device->sm
	    ? (struct rt_multiprocessor){1024, 16, 48 << 10}
	    : (struct rt_multiprocessor){RT_MAX_THREADS, 1, RT_SHARED_SIZE};
	/* A variant's name starts with its form's. */
	device->wanted_variant = form && strchr(form, '-') ? form : NULL;
	device->form = (form ? form[0] == 'w' : device->offers & IMAGE_NEED_CPU)
	    ? IMAGE_FORM_WARP
	    : IMAGE_FORM_THREAD;
	/* On a CPU, the thread form is there to try out the GPUs' paths. */
	if (device->offers & IMAGE_NEED_CPU &&
	    device->form == IMAGE_FORM_THREAD)
		device->quirks |=
		    RT_QUIRK_CONSTANT_ARGUMENTS | RT_QUIRK_NULL_BASE;
}

bool
rt_capabilities_read(struct rt_device *device)
{
	(void)rt_cl.GetPlatformInfo(device->platform, CL_PLATFORM_NAME,
	    sizeof device->platform_name, device->platform_name, NULL);
	(void)rt_cl.GetPlatformInfo(device->platform, CL_PLATFORM_VERSION,
	    sizeof device->platform_version, device->platform_version, NULL);
	rt_quirks_identify(device);
	if (!read_essentials(device))
		return false;
	device->buffer_alignment /= 8;
	if (device->quirks & RT_QUIRK_LARGE_ARGUMENTS)
		device->max_parameter_size =
		    rt_max(device->max_parameter_size, 4 << 10);
	if (device->quirks & RT_QUIRK_SIMULATOR)
		device->type = CL_DEVICE_TYPE_GPU;
	device->cpu = device->type & CL_DEVICE_TYPE_CPU;
	/* PoCL's GPUs have clocks of their own. */
	if (!device->cpu)
		device->quirks &= ~RT_QUIRK_HOST_CLOCK;
	read_features(device);
	rt_figures_read(device);
	rt_capabilities_assess(device);
	return true;
}
