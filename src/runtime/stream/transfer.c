/*
 * Copies and fills in a stream's order.
 *
 * The stream's queue does whatever touches only the host and its own device's
 * buffers.  The host does the rest, as a task in the stream.  A call that CUDA
 * makes synchronous waits instead, and then does the work itself.
 */
#include "config.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/stream/stream.h"

/* Tells the observer of a transfer, which lasts to the end of the function. */
#define OBSERVE(stream, copy, fill, error) \
	__attribute__((cleanup(end_span), unused)) struct rt_span *span = \
	    rt_observer ? rt_observer->transferring(stream, copy, fill, error) \
			: NULL

static void
end_span(struct rt_span **span)
{
	if (*span)
		rt_observer->transferred(*span);
}

static void
note_order(struct rt_stream *stream, const struct rt_transfer *transfer)
{
	if (rt_is_checked() && !rt_extent_is_empty(transfer->extent))
		rt_observer->moves(stream, transfer);
}

static bool
is_all_host(const struct rt_transfer *transfer)
{
	return transfer->to.host &&
	    (transfer->pattern_size || transfer->from.host);
}

static bool
suits_queue(const struct rt_transfer *transfer, const struct rt_device *device)
{
	const struct rt_end *to = &transfer->to, *from = &transfer->from;

	if ((to->device && to->device != device) ||
	    (from->device && from->device != device))
		return false;
	if (to->buffer != from->buffer)
		return true;
	return to->buffer &&
	    (to->offset + to->span <= from->offset ||
		from->offset + from->span <= to->offset);
}

/* Settled: the source holds the bytes that the copy reads, or has read. */
static void
note_write(const struct rt_transfer *transfer, bool settled)
{
	bool known = settled && transfer->from.pageable &&
	    transfer->extent.width == rt_transfer_size(transfer);

	if (transfer->to.constants)
		rt_constant_copy_write_at(transfer->to.constants,
		    known ? transfer->from.host : NULL, transfer->extent.width);
}

static bool
migrates(const struct rt_transfer *transfer)
{
	return transfer->to.migrating || transfer->from.migrating;
}

static cudaError_t
enqueue_in_queue(struct rt_stream *stream, const struct rt_transfer *transfer)
{
	const struct rt_end *to = &transfer->to, *from = &transfer->from;
	struct rt_loan *loan = NULL;

	if (!rt_loan_add(&loan, to->migrating, to->offset, to->span, false) ||
	    !rt_loan_add(&loan, from->migrating, from->offset, from->span,
		true))
		return rt_no_memory();

	cudaError_t error = rt_stream_lend(stream, loan);

	if (!error) {
		cl_int status = rt_transfer_run_in_queue(&stream->commands,
		    transfer, CL_FALSE);

		rt_stream_added(stream);
		error = rt_check(status ? status : rt_stream_flush(stream),
		    "copying");
	}

	cudaError_t marked = rt_stream_end_loan(stream, loan);

	return error ? error : marked;
}

/* Drivers refuse such a copy, and the way through the host is slow. */
static bool
is_onto_itself(const struct rt_transfer *transfer)
{
	const struct rt_end *to = &transfer->to, *from = &transfer->from;

	return to->buffer && to->buffer == from->buffer &&
	    to->offset == from->offset && to->pitch == from->pitch &&
	    to->slice == from->slice;
}

static cudaError_t
enqueue(struct rt_stream *stream, const struct rt_transfer *transfer)
{
	if (rt_extent_is_empty(transfer->extent) || is_onto_itself(transfer))
		return cudaSuccess;
	note_write(transfer, transfer->staged);
	if (!stream->busy && is_all_host(transfer) && !migrates(transfer) &&
	    rt_transfer_size(transfer) <= RT_SMALL_TRANSFER)
		return rt_check(rt_transfer_run_on_host((void *)transfer),
		    "copying");
	if (suits_queue(transfer, stream->device))
		return enqueue_in_queue(stream, transfer);

	struct rt_transfer *copy = malloc(sizeof *copy);
	if (!copy)
		return rt_no_memory();
	*copy = *transfer;
	/* Like a host function, it may fault and wait for kernels. */
	return rt_task_enqueue(stream,
	    (struct rt_task){rt_transfer_run_on_host, free, copy,
		migrates(transfer)});
}

static bool
is_pageable_row(const struct rt_transfer *transfer)
{
	return (transfer->to.pageable || transfer->from.pageable) &&
	    transfer->extent.width == rt_transfer_size(transfer);
}

/* Null if the driver should do the copy, which it can without this memory. */
static struct rt_block *
acquire_staging(struct rt_device *device, const struct rt_transfer *transfer)
{
	size_t size = rt_staging_size(device, transfer->extent.width);
	struct rt_block *pinned = NULL;

	if (size && is_pageable_row(transfer))
		(void)rt_block_allocate_internal(device, RT_KIND_PINNED, size,
		    0, &pinned);
	return pinned;
}

static cl_int
run_in_pieces(cl_command_queue queue, const struct rt_transfer *transfer,
    struct rt_block *pinned)
{
	bool upload = transfer->from.pageable;
	const struct rt_end *far = upload ? &transfer->to : &transfer->from;

	return rt_staging_run(&(struct rt_staged_copy){queue, far->buffer,
	    far->offset, upload ? transfer->from.host : transfer->to.host,
	    transfer->extent.width, upload, pinned->address, pinned->size});
}

static cudaError_t
run_and_wait(struct rt_stream *stream, struct rt_transfer *transfer)
{
	struct rt_device *device = stream->device;
	bool queued = !is_all_host(transfer) && suits_queue(transfer, device);
	struct rt_block *pinned =
	    queued ? acquire_staging(device, transfer) : NULL;
	/* Not the stream's own, which the lock guards. */
	struct rt_commands commands = rt_commands_for(device, stream->queue);
	uint64_t serial = stream->serial;
	/*
	 * One wait is quicker than two.  A small write leaves it to the stream, and a
	 * blocking read of a row comes after all earlier work.
	 */
	bool blocking = transfer->to.pageable ||
	    rt_transfer_size(transfer) > RT_SMALL_TRANSFER;
	bool is_wait = queued && !pinned && transfer->to.pageable &&
	    transfer->extent.height == 1;
	cl_int status = CL_SUCCESS;

	stream->references++;
	rt_latch_open(stream);

	cudaError_t error =
	    queued && !pinned ? cudaSuccess : rt_stream_wait(stream);
	if (!error) {
		rt_unlock();
		if (pinned)
			status = run_in_pieces(stream->queue, transfer, pinned);
		else if (queued)
			status = rt_transfer_run_in_queue(&commands, transfer,
			    blocking);
		else
			status = rt_transfer_run_on_host(transfer);
		rt_lock();
	}
	if (!error && !status && is_wait) {
		error = rt_stream_passed(stream, serial);
	} else if (!error && queued) {
		rt_stream_added(stream);
		error = rt_stream_wait(stream);
	}

	cl_int failure = rt_commands_end(&commands);
	status = status ? status : failure;
	note_write(transfer, !error && !status);
	rt_block_release(pinned);
	rt_stream_release(stream);
	return error ? error : rt_check(status, "copying");
}

/* The caller may change pageable memory as soon as the call returns. */
static cudaError_t
enqueue_staged(struct rt_stream *stream, struct rt_transfer *transfer)
{
	char *staged = malloc(transfer->from.span);

	if (!staged)
		return rt_no_memory();
	memcpy(staged, transfer->from.host, transfer->from.span);
	transfer->from.host = staged;
	transfer->staged = true;
	stream->staged_bytes += transfer->from.span;

	cudaError_t error = enqueue(stream, transfer);
	if (rt_stream_defer(stream, NULL, staged) != cudaSuccess) {
		(void)rt_stream_wait(stream); /* the first error wins */
		free(staged);
		return cudaErrorMemoryAllocation;
	}
	return error ? error : rt_stream_pace(stream);
}

/* A copy between devices also comes after what the other has been given. */
static cudaError_t
wait_for_other(const struct rt_end *end, const struct rt_device *device)
{
	return end->device && end->device != device
	    ? rt_stream_synchronize(end->device->context.legacy)
	    : cudaSuccess;
}

static cudaError_t
issue(struct rt_stream *stream, struct rt_transfer *transfer, bool async)
{
	const struct rt_end *to = &transfer->to, *from = &transfer->from;
	cudaError_t error =
	    async ? cudaSuccess : wait_for_other(to, stream->device);

	if (!error && !async)
		error = wait_for_other(from, stream->device);
	if (!error)
		error = rt_stream_begin(stream);
	if (error || rt_extent_is_empty(transfer->extent))
		return error;
	note_order(stream, transfer);
	if (to->pageable || (from->pageable && from->span > RT_SMALL_TRANSFER))
		return run_and_wait(stream, transfer);
	/*
	 * Of the synchronous calls, CUDA queues those that stay on the device.
	 */
	if (!async &&
	    (to->device != stream->device ||
		(!transfer->pattern_size && from->device != stream->device)))
		return run_and_wait(stream, transfer);
	if (from->pageable)
		return enqueue_staged(stream, transfer);
	error = enqueue(stream, transfer);
	if (!error && !async && migrates(transfer))
		return rt_stream_wait(stream);
	return error ? error : rt_stream_pace(stream);
}

cudaError_t
rt_copy_enqueue(struct rt_stream *stream, const struct cudaMemcpy3DParms *copy)
{
	struct rt_transfer transfer;
	cudaError_t error = rt_copy_describe(copy, &transfer);
	OBSERVE(stream, copy, NULL, error);

	if (!error)
		note_order(stream, &transfer);
	return error ? error : enqueue(stream, &transfer);
}

cudaError_t
rt_fill_enqueue(struct rt_stream *stream, const struct cudaMemsetParams *fill)
{
	struct rt_transfer transfer;
	cudaError_t error = rt_fill_describe(fill, &transfer);
	OBSERVE(stream, NULL, fill, error);

	if (!error)
		note_order(stream, &transfer);
	return error ? error : enqueue(stream, &transfer);
}

cudaError_t
rt_copy_issue(struct rt_stream *stream, const struct cudaMemcpy3DParms *copy,
    bool async)
{
	struct rt_transfer transfer;
	cudaError_t error = rt_copy_describe(copy, &transfer);
	OBSERVE(stream, copy, NULL, error);

	return error ? error : issue(stream, &transfer, async);
}

cudaError_t
rt_fill_issue(struct rt_stream *stream, const struct cudaMemsetParams *fill,
    bool async)
{
	struct rt_transfer transfer;
	cudaError_t error = rt_fill_describe(fill, &transfer);
	OBSERVE(stream, NULL, fill, error);

	return error ? error : issue(stream, &transfer, async);
}
