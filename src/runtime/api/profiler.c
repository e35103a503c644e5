/* The calls by which a program steers a profiler, and NVTX's ranges. */
#include "config.h"

#include "runtime/api/api.h"

/* As in CUDA, these two have no effect while no profiler is attached. */
cudaError_t
cudaProfilerStart(void)
{
	RT_API_CALL;
	rt_timeline_record(true);
	return cudaSuccess;
}

cudaError_t
cudaProfilerStop(void)
{
	RT_API_CALL;
	rt_timeline_record(false);
	return cudaSuccess;
}

long long
__heddleAnnotate(enum __heddleAnnotation what, const char *text,
    unsigned long long range)
{
	rt_start_once();
	return rt_timeline_annotate(what, text, range);
}
