/*
 * The entry points of code built with --default-stream per-thread: each makes
 * the ordinary call, with stream 0 standing for CU_STREAM_PER_THREAD.
 */
#include "config.h"

#include "runtime/driver_api/calls.h"
#include "runtime/driver_api/driver_api.h"

#define X(name, parameters, arguments) \
	__typeof__(name) name##_ptsz; \
	CUresult name##_ptsz parameters \
	{ \
		rt_caller.own_default_stream = true; \
		CUresult error = name arguments; \
		rt_caller.own_default_stream = false; \
		return error; \
	}
RT_DRIVER_STREAMED_CALLS(X)
