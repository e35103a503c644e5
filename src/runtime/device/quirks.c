/* What is known about particular drivers, beyond what OpenCL lets us ask. */
#include "config.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime/device/device.h"

static const struct driver {
	const char *platform; /* part of CL_PLATFORM_NAME */
	const char
	    *fast_paths; /* the macro that selects them in cl/, or null */
	uint64_t quirks;
} drivers[] = {
    /*
     * 3.1 aborts on a barrier in a switch in a loop, or that some trips of
     * a loop skip.  After a barrier in a branch, 3.1 and 7.1 may send all
     * work-items the first one's way: see tests/compiler/regressions.cu.
     * Both finish a build on the worker thread that runs the first launch.  On
     * 3.1 a binary doubles a cold build, and saves 25 ms on a warm one.
     * On 3.1 clFinish never returns while another thread keeps the queue fed.
     */
    {"Portable Computing Language", NULL,
	RT_QUIRK_SIMPLE_BARRIERS | RT_QUIRK_LATE_COMPILE |
	    RT_QUIRK_COSTLY_BINARIES | RT_QUIRK_KERNEL_LIBRARIES |
	    RT_QUIRK_HOST_CLOCK | RT_QUIRK_FINISH_DRAINS},
    /*
     * Measured on driver 580.  clFlush adds 1 us to a 4.4 us launch, and
     * naming SVM as much again.  SVM has a second copy on the host, and a
     * small read of it takes 55 us where a buffer's takes 9.  A __constant
     * pointer is read with global loads.  That loads wait is assumed from
     * CUDA, whose lazy loading does.  An H200 reports 48 KB of local memory, and
     * holds an argument to that, but builds and runs an array of 224 KB.  A fill
     * goes astray from 2 GiB on, and a rectangle from 4.  Timing adds 6 to
     * 9 us to a copy or a marker.  A fill takes 7 us, and a small write 3.
     */
    {"NVIDIA CUDA", "HD_NVIDIA",
	RT_QUIRK_EAGER | RT_QUIRK_RESIDENT_SVM | RT_QUIRK_FLAT_ADDRESSES |
	    RT_QUIRK_SELF_SELECTING | RT_QUIRK_CONSTANT_ARGUMENTS |
	    RT_QUIRK_LOADS_WAIT | RT_QUIRK_NV_EXTENSIONS |
	    RT_QUIRK_HARDWARE_WARPS | RT_QUIRK_FINISH_REPORTS |
	    RT_QUIRK_HIDDEN_LOCAL_MEMORY | RT_QUIRK_NARROW_OFFSETS |
	    RT_QUIRK_NULL_BASE | RT_QUIRK_TIMING_SWITCH | RT_QUIRK_SLOW_FILLS},
    /*
     * From the source of 5.7 to 6.4.  A launch copies its list of SVM, but reads
     * the length from the kernel later, and is dropped if that has grown.  Only
     * launches from the device heed its limit on arguments.
     */
    {"AMD Accelerated Parallel Processing", "HD_AMD",
	RT_QUIRK_HARDWARE_WARPS | RT_QUIRK_NO_BUS_ATOMICS | RT_QUIRK_EAGER |
	    RT_QUIRK_FLUSH_DRAINS | RT_QUIRK_LIVE_EXEC_INFO |
	    RT_QUIRK_LARGE_ARGUMENTS},
    /* From the source of 22.3 and 25.0. */
    {"rusticl", NULL,
	RT_QUIRK_SECOND_CHOICE | RT_QUIRK_FLUSH_DRAINS | RT_QUIRK_NIR},
    /*
     * Its reports need the source, which a binary has lost.  21.10 gets an
     * optimised switch on a bit field wrong, and corrupts the heap when it is
     * called after its thread-local variables have been destroyed.
     */
    {"Oclgrind", NULL,
	RT_QUIRK_SIMULATOR | RT_QUIRK_NO_BINARIES | RT_QUIRK_NO_OPTIMIZER |
	    RT_QUIRK_GONE_AT_EXIT},
};

/* Its two kernel modules, and the file through which WSL 2 reaches any GPU. */
static bool
may_have_intel_gpu(void)
{
	static const char *const signs[] = {"/sys/module/i915",
	    "/sys/module/xe", "/dev/dxg"};
	char path[PATH_MAX];

	for (size_t i = 0; i < RT_COUNT(signs); i++)
		if (access(rt_system_path(signs[i], path), F_OK) == 0)
			return true;
	return false;
}

void
rt_quirks_before_loading(void)
{
	const char *form = rt_setting("HEDDLE_FORM");

	/*
	 * PoCL 7.1 gives wrong results across barriers when it recomputes
	 * values rather than saving them
	 * (conformance/core/shared_in_device_function).
	 */
	if (form && strncmp(form, "thread", strlen("thread")) == 0)
		(void)setenv("POCL_PREGION_VALUE_REMAT", "0", 0);
	/* Unasked, rusticl lists no device, and has no double. */
	(void)setenv("RUSTICL_ENABLE", "radeonsi,iris,asahi", 0);
	(void)setenv("RUSTICL_FEATURES", "fp64", 0);
	/* Intel's GPU driver emulates double only if its environment asks. */
	if (may_have_intel_gpu()) {
		(void)setenv("OverrideDefaultFP64Settings", "1", 0);
		(void)setenv("IGC_EnableDPEmulation", "1", 0);
	}
}

/* Those that depend on which release of PoCL it is, if any. */
static uint64_t
quirks_of_release(const struct rt_device *device)
{
	const char *name = strstr(device->platform_version, "PoCL ");
	long major = name ? strtol(name + strlen("PoCL "), NULL, 10) : 0;
	/* From the source of each. */
	uint64_t quirks = major >= 3 && major <= 7 ? RT_QUIRK_WHOLE_LIBRARY : 0;

	/*
	 * Where these make a loop over work-items, they abort on inline assembly,
	 * and Debian's 6.0 also on a few kernels without it.  The warp form has one
	 * work-item and no such loop, but a binary always has one.
	 */
	if (major >= 4 && major <= 6)
		quirks |= RT_QUIRK_NO_ASSEMBLY | RT_QUIRK_NO_BINARIES;
	return major == 3 ? quirks | RT_QUIRK_SLOW_HEADER : quirks;
}

void
rt_quirks_identify(struct rt_device *device)
{
	for (size_t i = 0; i < RT_COUNT(drivers); i++) {
		if (strstr(device->platform_name, drivers[i].platform)) {
			device->fast_paths = drivers[i].fast_paths;
			device->quirks =
			    drivers[i].quirks | quirks_of_release(device);
			/* Its compilers are loaded by the first build. */
			if (device->quirks & RT_QUIRK_NV_EXTENSIONS)
				rt_process_follow_libraries("libnvidia-");
			return;
		}
	}
}

bool
rt_driver_is_gone(const struct rt_device *device)
{
	return device->quirks & RT_QUIRK_GONE_AT_EXIT && rt_process_exiting();
}

const char *
rt_quirks_advise(const char *log)
{
	/* Debian 13's ROCm 5.7 starts without them, and fails every build. */
	return strstr(log, "could not find file") &&
		strstr(log, "opencl-c-base.h")
	    ? "The driver lacks clang's headers.  On Debian 13: sudo apt install libclang-common-17-dev"
	    : "";
}
