/* The OpenCL entry points, found when the runtime starts. */
#ifndef HEDDLE_RUNTIME_OPENCL_H
#define HEDDLE_RUNTIME_OPENCL_H

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <stdbool.h>

#include "driver_types.h"

/* Each call, and whether a loader must have it: SVM came after 1.2. */
#define RT_OPENCL_CALLS(X) \
	X(BuildProgram, true) \
	X(CreateBuffer, true) \
	X(CreateCommandQueue, true) \
	X(CreateContext, true) \
	X(CreateKernel, true) \
	X(CreateProgramWithBinary, true) \
	X(CreateProgramWithSource, true) \
	X(CreateSubBuffer, true) \
	X(CreateUserEvent, true) \
	X(EnqueueBarrierWithWaitList, true) \
	X(EnqueueCopyBuffer, true) \
	X(EnqueueCopyBufferRect, true) \
	X(EnqueueFillBuffer, true) \
	X(EnqueueMapBuffer, true) \
	X(EnqueueMarkerWithWaitList, true) \
	X(EnqueueNDRangeKernel, true) \
	X(EnqueueReadBuffer, true) \
	X(EnqueueReadBufferRect, true) \
	X(EnqueueUnmapMemObject, true) \
	X(EnqueueWriteBuffer, true) \
	X(EnqueueWriteBufferRect, true) \
	X(Finish, true) \
	X(Flush, true) \
	X(GetDeviceIDs, true) \
	X(GetDeviceInfo, true) \
	X(GetEventInfo, true) \
	X(GetEventProfilingInfo, true) \
	X(GetKernelArgInfo, true) \
	X(GetKernelInfo, true) \
	X(GetKernelWorkGroupInfo, true) \
	X(GetPlatformIDs, true) \
	X(GetPlatformInfo, true) \
	X(GetProgramBuildInfo, true) \
	X(GetProgramInfo, true) \
	X(ReleaseCommandQueue, true) \
	X(ReleaseContext, true) \
	X(ReleaseEvent, true) \
	X(ReleaseKernel, true) \
	X(ReleaseMemObject, true) \
	X(ReleaseProgram, true) \
	X(RetainEvent, true) \
	X(SetKernelArg, true) \
	X(SetUserEventStatus, true) \
	X(WaitForEvents, true) \
	X(SVMAlloc, false) \
	X(SVMFree, false) \
	X(SetKernelArgSVMPointer, false) \
	X(SetKernelExecInfo, false)

struct rt_opencl {
#define X(name, required) __typeof__(cl##name) *name;
	RT_OPENCL_CALLS(X)
#undef X
};

/* Constant once rt_opencl_load has succeeded. */
extern struct rt_opencl rt_cl;

bool rt_opencl_load(void);
/* As rt_fail, unless the status is CL_SUCCESS. */
cudaError_t rt_check(cl_int status, const char *action);

/* These two take null. */
cl_event rt_marker_retain(cl_event marker);
void rt_marker_release(cl_event marker);
/* CL_COMPLETE, a positive state on the way there, or a negative error. */
cl_int rt_marker_state(cl_event marker);

#endif
