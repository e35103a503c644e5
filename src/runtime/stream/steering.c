/*
 * Steering: the host reads what a kernel has decided, and queues more work for
 * it, while the stream's later work waits.  Child grids and conditional nodes
 * run in this way.
 *
 * It is a task of the stream.  The new work cannot go in that stream's queue,
 * which is held, so it goes in helper streams that the context lends.
 */
#include "config.h"

#include <stdlib.h>

#include "runtime/stream/stream.h"

struct job {
	struct rt_steering steering;
	struct rt_steerer steerer;
	const char *call;
	struct rt_stack *origin;
};

cudaError_t
rt_steering_stream(struct rt_steering *steering, unsigned index,
    struct rt_stream **result)
{
	struct rt_context *context = &steering->device->context;
	struct rt_stream **helper = &steering->helpers[index % RT_HELPERS];
	cudaError_t error = cudaSuccess;

	if (!*helper && context->spare_helpers) {
		*helper = context->spare_helpers;
		context->spare_helpers = (*helper)->next_spare;
	} else if (!*helper) {
		error = rt_stream_create(steering->device,
		    cudaStreamNonBlocking, helper);
	}
	*result = *helper;
	return error;
}

cudaError_t
rt_steering_wait(struct rt_steering *steering)
{
	for (unsigned i = 0; i < RT_HELPERS; i++)
		if (steering->helpers[i] && steering->helpers[i]->busy)
			(void)rt_stream_wait(steering->helpers[i]);
	return steering->device->context.fault;
}

static cl_int
run(void *data)
{
	struct job *job = data;
	struct rt_steering *steering = &job->steering;
	struct rt_context *context = &steering->device->context;

	rt_thread.call = job->call;
	rt_thread.steering = true;
	if (rt_observer)
		rt_observer->resumed(job->origin);

	cudaError_t error = rt_device_waited(steering->device, CL_SUCCESS);

	if (!error)
		error = job->steerer.steer(steering, job->steerer.data);
	if (!rt_steering_wait(steering) && error)
		context->fault = rt_refuse(error,
		    "work that a kernel asked for has failed: %s",
		    rt_error_text(error));
	for (unsigned i = RT_HELPERS; i-- > 0;) {
		if (!steering->helpers[i])
			continue;
		steering->helpers[i]->next_spare = context->spare_helpers;
		context->spare_helpers = steering->helpers[i];
	}
	rt_thread.steering = false;
	return CL_SUCCESS;
}

static void
dispose(void *data)
{
	struct job *job = data;

	job->steering.device->context.steerings--;
	job->steerer.dispose(job->steerer.data);
	free(job);
}

/*
 * It counts as a gate, since a thread that holds the lock must not wait for it,
 * and since the kernels that it launches are queued out of their turn.
 */
cudaError_t
rt_steering_enqueue(struct rt_stream *stream, struct rt_steerer steerer)
{
	struct job *job = malloc(sizeof *job);

	if (!job) {
		steerer.dispose(steerer.data);
		return rt_no_memory();
	}
	*job = (struct job){{.device = stream->device}, steerer, rt_thread.call,
	    rt_observer ? rt_observer->origin() : NULL};
	stream->device->context.steerings++;
	return rt_task_enqueue_locked(stream,
	    (struct rt_task){run, dispose, job, true});
}
