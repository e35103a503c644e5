/* The calls that only say that they are not supported. */
#include "config.h"

#include "runtime/driver_api/calls.h"
#include "runtime/driver_api/driver_api.h"

/* A call inside one of ours comes from NVIDIA's OpenCL, which does without. */
static cudaError_t
refuse(const char *message)
{
	return rt_thread.depth > 1
	    ? rt_fail(cudaErrorNotSupported, "%s", message)
	    : rt_refuse(cudaErrorNotSupported, "%s", message);
}

/* No argument is read, so each is defined with none, under a label. */
#define X(name, what) \
	CUresult refuse_##name(void) __asm__(#name); \
	CUresult refuse_##name(void) \
	{ \
		return RT_DRIVER_CALL(RT_NEED_NOTHING, \
		    refuse(#name ": " what " is not supported")); \
	}
RT_DRIVER_REFUSED_CALLS(X)
