/* Operations: what streams and graphs have in common. */
#include "config.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/graph/graph.h"

static bool
launches_block(void)
{
	static int answer = -1;

	if (answer < 0) {
		const char *value = rt_setting("CUDA_LAUNCH_BLOCKING");

		answer = value && strcmp(value, "0") != 0;
	}
	return answer;
}

cudaError_t
rt_operation_enqueue(struct rt_stream *stream,
    const struct rt_operation *operation)
{
	switch (operation->type) {
	case cudaGraphNodeTypeKernel:
		return rt_launch_enqueue(stream, &operation->launch);
	case cudaGraphNodeTypeMemcpy:
		return rt_copy_enqueue(stream, &operation->copy);
	case cudaGraphNodeTypeMemset:
		return rt_fill_enqueue(stream, &operation->fill);
	case cudaGraphNodeTypeHost:
		return rt_call_enqueue(stream, &operation->call);
	case cudaGraphNodeTypeEventRecord:
		return rt_event_record(stream, operation->event);
	case cudaGraphNodeTypeWaitEvent:
		return rt_event_await(stream, operation->event);
	case cudaGraphNodeTypeExtSemaphoreSignal:
		return rt_semaphores_enqueue(stream, &operation->semaphores,
		    true);
	case cudaGraphNodeTypeExtSemaphoreWait:
		return rt_semaphores_enqueue(stream, &operation->semaphores,
		    false);
	case cudaGraphNodeTypeMemAlloc:
	case cudaGraphNodeTypeMemFree:
		rt_allocation_enqueue(operation);
		return cudaSuccess;
	default:
		/* The other nodes only order their neighbours. */
		return cudaSuccess;
	}
}

cudaError_t
rt_operation_submit(struct rt_stream *stream,
    const struct rt_operation *operation)
{
	if (stream->capture)
		return rt_capture_add(stream, operation, NULL);

	cudaError_t error = rt_stream_begin(stream);
	if (!error)
		error = rt_operation_enqueue(stream, operation);
	/* A signal may have waited, after which the stream may be gone. */
	if (error || operation->type == cudaGraphNodeTypeExtSemaphoreSignal)
		return error;
	return operation->type == cudaGraphNodeTypeKernel && launches_block()
	    ? rt_stream_wait(stream)
	    : rt_stream_pace(stream);
}

static struct rt_block *
held_block(const struct rt_operation *operation)
{
	return operation->type == cudaGraphNodeTypeMemAlloc ||
		operation->type == cudaGraphNodeTypeMemFree
	    ? rt_held_block(operation->allocation.memory)
	    : NULL;
}

static bool
has_semaphores(const struct rt_operation *operation)
{
	return operation->type == cudaGraphNodeTypeExtSemaphoreSignal ||
	    operation->type == cudaGraphNodeTypeExtSemaphoreWait;
}

cudaError_t
rt_operation_copy(struct rt_operation *to, const struct rt_operation *from)
{
	struct rt_operation copy = *from;
	struct rt_block *block = held_block(from);

	if (from->type == cudaGraphNodeTypeKernel) {
		copy.launch.arguments = malloc(from->launch.size);
		if (!copy.launch.arguments)
			return rt_no_memory();
		memcpy(copy.launch.arguments, from->launch.arguments,
		    from->launch.size);
	}
	if (has_semaphores(from) &&
	    rt_semaphores_copy(&copy.semaphores, &from->semaphores))
		return cudaErrorMemoryAllocation;
	if (block)
		block->references++;
	*to = copy;
	return cudaSuccess;
}

void
rt_operation_free(struct rt_operation *operation)
{
	if (operation->type == cudaGraphNodeTypeKernel)
		free(operation->launch.arguments);
	if (has_semaphores(operation))
		rt_semaphores_free(&operation->semaphores);
	rt_block_release(held_block(operation));
	operation->type = cudaGraphNodeTypeEmpty;
}
