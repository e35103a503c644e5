/* The program's host functions and callbacks, as tasks of a stream. */
#include "config.h"

#include <stdlib.h>

#include "runtime/stream/stream.h"

struct queued_call {
	struct rt_call call;
	const struct rt_stream *stream;
	bool after_output; /* kernels before it may have printed or failed */
};

static cl_int
run_call(void *data)
{
	const struct queued_call *queued = data;
	const struct rt_call *call = &queued->call;
	struct rt_device *device = queued->stream->device;
	cudaError_t fault = cudaSuccess;
	cl_int status = CL_SUCCESS;

	/* This is safe, since no thread holds the lock while it waits for a gate. */
	if (queued->after_output) {
		rt_lock();
		status = rt_output_collect(device, queued->stream);
		fault = device->context.fault;
		rt_unlock();
	}
	if (!fault && rt_guard_faulted(device))
		fault = cudaErrorIllegalAddress;
	if (call->callback)
		call->callback(call->stream, fault, call->data);
	else if (!fault)
		call->function(call->data);
	return status;
}

cudaError_t
rt_call_enqueue(struct rt_stream *stream, const struct rt_call *call)
{
	struct queued_call *queued = malloc(sizeof *queued);

	if (!queued)
		return rt_no_memory();
	/* The function is the host's, and may tell its other threads. */
	if (rt_is_checked())
		rt_observer->awaited(stream);
	*queued = (struct queued_call){*call, stream,
	    stream->device->context.output_unread};
	return rt_task_enqueue(stream,
	    (struct rt_task){run_call, free, queued, true});
}
