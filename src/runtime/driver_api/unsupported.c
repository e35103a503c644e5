/* The calls that only say that they are not supported. */
#include "config.h"

#include "runtime/driver_api/calls.h"
#include "runtime/driver_api/driver_api.h"

/* No argument is read, so each is defined with none, under a label. */
#define X(name, what) \
	CUresult refuse_##name(void) __asm__(#name); \
	CUresult refuse_##name(void) \
	{ \
		return RT_DRIVER_CALL(RT_NEED_NOTHING, \
		    rt_refuse(cudaErrorNotSupported, \
			#name ": " what " is not supported")); \
	}
RT_DRIVER_REFUSED_CALLS(X)
