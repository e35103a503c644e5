/*
 * Linked into a program with --wrap=dlsym, this makes the OpenCL device pass
 * for a small GPU: work-groups of 256, 32 KB of local memory, no double and no
 * correctly rounded division.  DISGUISE, if set, is its platform's name; then
 * every build fails, since the code is meant for that vendor's device.
 */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_ext.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static __typeof__(clGetPlatformInfo) *real_platform_info;
static __typeof__(clGetDeviceInfo) *real_device_info;

static cl_int
platform_info(cl_platform_id platform, cl_platform_info what, size_t size,
    void *value, size_t *used)
{
	const char *name = getenv("DISGUISE");

	if (what != CL_PLATFORM_NAME || !name)
		return real_platform_info(platform, what, size, value, used);
	snprintf(value, size, "%s", name);
	return CL_SUCCESS;
}

static cl_int
device_info(cl_device_id device, cl_device_info what, size_t size, void *value,
    size_t *used)
{
	switch (what) {
	case CL_DEVICE_TYPE:
		*(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
		return CL_SUCCESS;
	case CL_DEVICE_MAX_WORK_GROUP_SIZE:
		*(size_t *)value = 256;
		return CL_SUCCESS;
	case CL_DEVICE_LOCAL_MEM_SIZE:
		*(cl_ulong *)value = 32 << 10;
		return CL_SUCCESS;
	case CL_DEVICE_SINGLE_FP_CONFIG:
		*(cl_device_fp_config *)value =
		    CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN;
		return CL_SUCCESS;
	case CL_DEVICE_DOUBLE_FP_CONFIG:
		*(cl_device_fp_config *)value = 0;
		return CL_SUCCESS;
	/* The runtime heeds these two only on Intel's platform. */
	case CL_DEVICE_EXTENSIONS:
		snprintf(value, size, "cl_intel_subgroups");
		return CL_SUCCESS;
	case CL_DEVICE_SUB_GROUP_SIZES_INTEL:
		*(size_t *)value = 32;
		return CL_SUCCESS;
	default:
		return real_device_info(device, what, size, value, used);
	}
}

static cl_int
refuse_build(void)
{
	return CL_BUILD_PROGRAM_FAILURE;
}

void *__real_dlsym(void *library, const char *name);

void *
__wrap_dlsym(void *library, const char *name)
{
	void *symbol = __real_dlsym(library, name);

	if (symbol && strcmp(name, "clGetPlatformInfo") == 0) {
		real_platform_info = symbol;
		return platform_info;
	}
	if (symbol && strcmp(name, "clGetDeviceInfo") == 0) {
		real_device_info = symbol;
		return device_info;
	}
	if (getenv("DISGUISE") && strcmp(name, "clBuildProgram") == 0)
		return refuse_build;
	return symbol;
}
