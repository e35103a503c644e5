/* Refusing what the profile's driver refuses, and building for PoCL. */
#include "config.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "layer.h"

#define UNANNOUNCED_GROUP 256
#define OPTIONS_SIZE 1024

/* These select code that only the real device can run. */
static const char *const vendors_options[] = {"-DHD_AMD", "-DHD_INTEL",
    "-DHD_NVIDIA", "-cl-nv-"};

static bool
is_vendors(const char *option)
{
	for (size_t i = 0; i < COUNT(vendors_options); i++)
		if (strncmp(option, vendors_options[i],
			strlen(vendors_options[i])) == 0)
			return true;
	return false;
}

static void
make_portable(cl_device_id device, const char *options,
    char portable[OPTIONS_SIZE])
{
	char version[64] = "";

	(void)below.clGetDeviceInfo(device, CL_DRIVER_VERSION, sizeof version,
	    version, NULL);
	snprintf(portable, OPTIONS_SIZE, "%s -DHD_SIMPLE_BARRIERS%s", options,
	    *version >= '4' && *version <= '6' ? " -DHD_NO_ASSEMBLY" : "");
	for (char *option = portable; *option; option += strspn(option, " ")) {
		size_t length = strcspn(option, " ");

		if (is_vendors(option))
			memset(option, ' ', length);
		option += length;
	}
}

static cl_int
build(cl_program program, cl_uint count, const cl_device_id *devices,
    const char *options, void(CL_CALLBACK *notify)(cl_program, void *),
    void *data)
{
	char portable[OPTIONS_SIZE];
	const char *array = strstr(options, "HD_FIXED_SHARED=");

	if (getenv("LAYER_BUILDS") ||
	    (array &&
		strtoul(strchr(array, '=') + 1, NULL, 10) >
		    acting->array_size) ||
	    (strstr(options, "-cl-std=") &&
		strstr(acting->driver->language, "1.1")))
		return CL_BUILD_PROGRAM_FAILURE;
	make_portable(*devices, options, portable);
	return below.clBuildProgram(program, count, devices, portable, notify,
	    data);
}

static cl_int
compile(cl_program program, cl_uint count, const cl_device_id *devices,
    const char *options, cl_uint header_count, const cl_program *headers,
    const char **names, void(CL_CALLBACK *notify)(cl_program, void *),
    void *data)
{
	char portable[OPTIONS_SIZE];

	make_portable(*devices, options, portable);
	return below.clCompileProgram(program, count, devices, portable,
	    header_count, headers, names, notify, data);
}

static cl_int
get_build_info(cl_program program, cl_device_id device,
    cl_program_build_info what, size_t room, void *to, size_t *needed)
{
	const char *log = getenv("LAYER_BUILDS");

	return log && what == CL_PROGRAM_BUILD_LOG
	    ? answer(log, strlen(log) + 1, room, to, needed)
	    : below.clGetProgramBuildInfo(program, device, what, room, to,
		  needed);
}

/* PoCL would compile again to make a binary, and has a cache of its own. */
static cl_int
get_program_info(cl_program program, cl_program_info what, size_t room,
    void *to, size_t *needed)
{
	return what == CL_PROGRAM_BINARY_SIZES
	    ? answer(&(size_t){0}, sizeof(size_t), room, to, needed)
	    : below.clGetProgramInfo(program, what, room, to, needed);
}

static cl_mem
create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
    cl_int *status)
{
	if (size <= acting->allocation)
		return below.clCreateBuffer(context, flags, size, host, status);
	if (status)
		*status = CL_INVALID_BUFFER_SIZE;
	return NULL;
}

static void *
allocate_svm(cl_context context, cl_svm_mem_flags flags, size_t size,
    cl_uint alignment)
{
	cl_device_svm_capabilities has = acting->driver->svm;

	if (!has || size > acting->allocation ||
	    (flags & CL_MEM_SVM_FINE_GRAIN_BUFFER &&
		!(has & CL_DEVICE_SVM_FINE_GRAIN_BUFFER)) ||
	    (flags & CL_MEM_SVM_ATOMICS && !(has & CL_DEVICE_SVM_ATOMICS)))
		return NULL;
	return below.clSVMAlloc(context, flags, size, alignment);
}

static cl_int
set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
	if (value && size > acting->driver->argument_size &&
	    !(acting->driver->habits & LARGE_ARGUMENTS))
		return CL_INVALID_ARG_SIZE;
	return below.clSetKernelArg(kernel, index, size, value);
}

cl_int
limits_check_launch(cl_kernel kernel, cl_uint rank, const size_t *local)
{
	size_t items = 1, announced[3] = {0};
	cl_ulong shared = 0;

	for (cl_uint i = 0; local && i < rank; i++)
		items *= local[i];
	(void)below.clGetKernelWorkGroupInfo(kernel, NULL,
	    CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof announced, announced,
	    NULL);
	(void)below.clGetKernelWorkGroupInfo(kernel, NULL,
	    CL_KERNEL_LOCAL_MEM_SIZE, sizeof shared, &shared, NULL);
	if (items > acting->group ||
	    (acting->driver->habits & ANNOUNCED_GROUPS &&
		items > UNANNOUNCED_GROUP && !announced[0]))
		return CL_INVALID_WORK_GROUP_SIZE;
	return shared > (acting->local_size ? acting->local_size : 64 << 10) &&
		shared > acting->array_size
	    ? CL_OUT_OF_RESOURCES
	    : CL_SUCCESS;
}

void
limits_install(struct _cl_icd_dispatch *calls)
{
	calls->clBuildProgram = build;
	calls->clCompileProgram = compile;
	calls->clGetProgramBuildInfo = get_build_info;
	calls->clGetProgramInfo = get_program_info;
	calls->clCreateBuffer = create_buffer;
	calls->clSVMAlloc = allocate_svm;
	calls->clSetKernelArg = set_argument;
}
