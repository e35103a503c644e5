/* The OpenCL loader, opened at run time so that programs need not link it. */
#include "config.h"

#include <dlfcn.h>
#include <link.h>

#include "runtime/base/base.h"

struct rt_opencl rt_cl;

/* A library that is already in the process wins: Oclgrind preloads its own. */
static void *
open_loader(void)
{
	static const char *const names[] = {NULL, "libOpenCL.so.1",
	    "libOpenCL.so"};

	for (size_t i = 0; i < RT_COUNT(names); i++) {
		void *library = dlopen(names[i], RTLD_NOW);

		if (library && dlsym(library, "clGetPlatformIDs"))
			return library;
		if (library)
			dlclose(library);
	}
	return NULL;
}

/* The first object is the program.  Returns 1 if it is static, else 2. */
static int
find_interpreter(struct dl_phdr_info *object, size_t size, void *data)
{
	(void)size, (void)data;
	for (int i = 0; i < object->dlpi_phnum; i++)
		if (object->dlpi_phdr[i].p_type == PT_INTERP)
			return 2;
	return 1;
}

bool
rt_opencl_load(void)
{
	if (dl_iterate_phdr(find_interpreter, NULL) == 1) {
		rt_warn(
		    "a program linked with -static cannot load an OpenCL driver");
		return false;
	}

	void *library = open_loader();
	int missing = 0;

	if (!library)
		return false;
#define X(name, required) \
	rt_cl.name = (__typeof__(rt_cl.name))dlsym(library, "cl" #name); \
	missing += (required) & !rt_cl.name;
	RT_OPENCL_CALLS(X)
#undef X
	return missing == 0;
}

cudaError_t
rt_check(cl_int status, const char *action)
{
	if (status == CL_SUCCESS)
		return cudaSuccess;
	if (status == RT_CL_FAULTED)
		return rt_fail(cudaErrorIllegalAddress,
		    "%s: an earlier kernel has faulted", action);

	bool exhausted = status == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
	    status == CL_OUT_OF_HOST_MEMORY || status == CL_OUT_OF_RESOURCES ||
	    status == CL_INVALID_BUFFER_SIZE;
	return rt_fail(exhausted ? cudaErrorMemoryAllocation : cudaErrorUnknown,
	    "%s: OpenCL error %d", action, status);
}

cl_event
rt_marker_retain(cl_event marker)
{
	if (marker)
		(void)rt_cl.RetainEvent(marker); /* a live event can be */
	return marker;
}

void
rt_marker_release(cl_event marker)
{
	if (marker)
		(void)rt_cl.ReleaseEvent(marker);
}

cl_int
rt_marker_state(cl_event marker)
{
	cl_int state = CL_COMPLETE;
	cl_int status = rt_cl.GetEventInfo(marker,
	    CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);

	return status == CL_SUCCESS ? state : status;
}
