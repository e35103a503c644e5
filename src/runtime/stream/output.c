/*
 * The buffer that kernels print, assert and trap into.  There is one for each
 * device, so its records are in the order in which they happened.  It is
 * emptied at a wait and before a host function, provided that no kernel that
 * writes to it is in flight.
 */
#include "config.h"

#include <stdio.h>
#include <stdlib.h>

#include "runtime/stream/stream.h"

/* A record carries its format's text, which CUDA's records do not. */
#define ROOM_FACTOR 4
#define MIN_CAPACITY ((size_t)256 << 10)
#define MAX_CAPACITY ((size_t)1 << 30)

static struct launch_log
empty_header(const struct rt_block *buffer)
{
	return (struct launch_log){
	    .capacity = (uint32_t)(buffer->size - sizeof(struct launch_log))};
}

static cudaError_t
allocate(struct rt_device *device, struct rt_block **buffer)
{
	size_t capacity = rt_round_up(ROOM_FACTOR *
		device->context.limits[cudaLimitPrintfFifoSize],
	    8);
	/*
	 * Where the host can look without a copy, it saves 9 us at every wait.
	 */
	enum rt_kind kind = rt_storage_of(device, RT_POOL_PINNED)->is_pinned
	    ? RT_KIND_PINNED
	    : RT_KIND_DEVICE;

	capacity = rt_min(rt_max(capacity, MIN_CAPACITY), MAX_CAPACITY);
	return rt_block_allocate_internal(device, kind,
	    sizeof(struct launch_log) + capacity, 0, buffer);
}

/* The pool keeps the memory.  The program may yet set another size. */
void
rt_output_foresee(struct rt_device *device)
{
	struct rt_block *buffer;

	if (!device->context.output && !allocate(device, &buffer))
		rt_block_release(buffer);
}

cudaError_t
rt_output_open(struct rt_device *device)
{
	struct rt_context *context = &device->context;
	struct rt_block *buffer;

	if (context->output)
		return cudaSuccess;

	cudaError_t error = allocate(device, &buffer);
	if (error)
		return error;

	struct launch_log header = empty_header(buffer);
	error = rt_check(rt_block_write(buffer, 0, &header, sizeof header),
	    "starting the output");
	if (error)
		rt_block_release(buffer);
	else
		context->output = buffer;
	return error;
}

static bool
is_in_use(const struct rt_context *context, const struct rt_stream *held)
{
	const struct rt_stream *stream;

	TAILQ_FOREACH(stream, &context->busy, busy_link)
		if (stream != held && stream->output_serial &&
		    (!stream->output_marker ||
			rt_marker_state(stream->output_marker) > CL_COMPLETE))
			return true;
	return false;
}

static cl_int
print(struct rt_block *buffer, const struct launch_log *header)
{
	struct launch_log empty = empty_header(buffer);
	size_t size = rt_min(header->used, empty.capacity);
	unsigned char *records = malloc(size + 1);
	cl_int status = records
	    ? rt_block_read(buffer, sizeof empty, records, size)
	    : CL_OUT_OF_HOST_MEMORY;

	if (status == CL_SUCCESS) {
		if (!rt_format_records(records, size, stdout, stderr))
			rt_warn(
			    "some of what kernels printed is damaged: look for a write out of bounds");
		if (header->lost)
			rt_warn(
			    "the output of %u printf calls did not fit: synchronise more often, or raise cudaLimitPrintfFifoSize",
			    header->lost);
		status = rt_block_write(buffer, 0, &empty, sizeof empty);
	}
	free(records);
	return status;
}

cl_int
rt_output_collect(struct rt_device *device, const struct rt_stream *held)
{
	struct rt_context *context = &device->context;
	bool in_use = is_in_use(context, held);
	struct launch_log header = {0};
	cl_int status =
	    rt_block_read(context->output, 0, &header, sizeof header);

	if (status != CL_SUCCESS)
		return status;
	if (header.fault && !context->fault)
		context->fault = (cudaError_t)header.fault;
	/* After a fault, there may be no later chance.  Steering is no wait. */
	if ((in_use || rt_thread.steering) && !header.fault)
		return CL_SUCCESS;
	context->output_unread = in_use || held;
	return header.used || header.lost ? print(context->output, &header)
					  : CL_SUCCESS;
}
