/* Streams and events. */
#include "config.h"

#include "runtime/driver_api/driver_api.h"

/* The whole of a call on a stream, which needs a context only to be a default. */
#define ON(stream, work) \
	RT_DRIVER_CALL((uintptr_t)(stream) > (uintptr_t)CU_STREAM_PER_THREAD \
		? RT_NEED_INIT \
		: RT_NEED_CONTEXT, \
	    work)

CUresult
cuStreamCreate(CUstream *stream, unsigned flags)
{
	return RT_IN_CONTEXT(cudaStreamCreateWithFlags(stream, flags));
}

CUresult
cuStreamCreateWithPriority(CUstream *stream, unsigned flags, int priority)
{
	return RT_IN_CONTEXT(
	    cudaStreamCreateWithPriority(stream, flags, priority));
}

CUresult
cuStreamDestroy(CUstream stream)
{
	return RT_AFTER_INIT(cudaStreamDestroy(stream));
}

CUresult
cuStreamGetFlags(CUstream stream, unsigned *flags)
{
	return ON(stream, cudaStreamGetFlags(stream, flags));
}

CUresult
cuStreamGetPriority(CUstream stream, int *priority)
{
	return ON(stream, cudaStreamGetPriority(stream, priority));
}

CUresult
cuStreamGetId(CUstream stream, unsigned long long *id)
{
	return ON(stream, cudaStreamGetId(stream, id));
}

CUresult
cuStreamGetDevice(CUstream stream, CUdevice *device)
{
	return ON(stream, cudaStreamGetDevice(stream, device));
}

static cudaError_t
get_context(CUstream handle, CUcontext *context)
{
	struct rt_stream *stream;
	cudaError_t error = rt_stream_find(handle, &stream);

	if (error)
		return error;
	return RT_GIVE(context,
	    handle == stream->handle && handle ? stream->owner
					       : rt_caller.context);
}

CUresult
cuStreamGetCtx(CUstream stream, CUcontext *context)
{
	return ON(stream, get_context(stream, context));
}

CUresult
cuStreamGetCtx_v2(CUstream stream, CUcontext *context, CUgreenCtx *green)
{
	if (green)
		*green = NULL;
	return cuStreamGetCtx(stream, context);
}

CUresult
cuStreamQuery(CUstream stream)
{
	return ON(stream, cudaStreamQuery(stream));
}

CUresult
cuStreamSynchronize(CUstream stream)
{
	return ON(stream, cudaStreamSynchronize(stream));
}

CUresult
cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags)
{
	return ON(stream, cudaStreamWaitEvent(stream, event, flags));
}

/* A callback sees only faults, which the two APIs number alike. */
CUresult
cuStreamAddCallback(CUstream stream, CUstreamCallback callback, void *data,
    unsigned flags)
{
	return ON(stream,
	    cudaStreamAddCallback(stream,
		(cudaStreamCallback_t)(void (*)(void))callback, data, flags));
}

CUresult
cuLaunchHostFunc(CUstream stream, CUhostFn function, void *data)
{
	return ON(stream, cudaLaunchHostFunc(stream, function, data));
}

CUresult
cuEventCreate(CUevent *event, unsigned flags)
{
	return RT_IN_CONTEXT(cudaEventCreateWithFlags(event, flags));
}

CUresult
cuEventDestroy(CUevent event)
{
	return RT_AFTER_INIT(cudaEventDestroy(event));
}

CUresult
cuEventRecord(CUevent event, CUstream stream)
{
	return ON(stream, cudaEventRecord(event, stream));
}

CUresult
cuEventRecordWithFlags(CUevent event, CUstream stream, unsigned flags)
{
	return ON(stream, cudaEventRecordWithFlags(event, stream, flags));
}

CUresult
cuEventQuery(CUevent event)
{
	return RT_AFTER_INIT(cudaEventQuery(event));
}

CUresult
cuEventSynchronize(CUevent event)
{
	return RT_AFTER_INIT(cudaEventSynchronize(event));
}

CUresult
cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end)
{
	return RT_AFTER_INIT(cudaEventElapsedTime(milliseconds, start, end));
}
