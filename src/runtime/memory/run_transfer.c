/*
 * Copying and filling, in up to three dimensions.
 *
 * Each end is host memory, which includes pinned and managed memory, or part of
 * a buffer.  The stream's queue does whatever touches only the host and its own
 * device's buffers; the host does the rest, as a task in the stream.
 */
#include "config.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/api/api.h"
#include "runtime/observe/hooks.h"
#include "runtime/stream/stream.h"

/* Up to this size, a copy is not worth handing to another thread. */
#define SMALL ((size_t)256 << 10)
#define BOUNCE_SIZE ((size_t)16 << 20)
#define MAX_PATTERN 16

struct end {
	char *host;		  /* null if the host cannot reach it */
	struct rt_device *device; /* with the buffer; null in host memory */
	const char *shadowed;	  /* the address, if its block has a shadow */
	cl_mem buffer;
	size_t offset;
	size_t pitch;
	size_t slice;
	size_t span;
	bool pageable;
};

struct transfer {
	struct end to, from;
	struct cudaExtent extent;
	bool staged;	     /* the source is our own copy of the user's */
	size_t pattern_size; /* 0 in a copy */
	unsigned char pattern[MAX_PATTERN];
};

static struct end
end_in(const struct rt_block *block, size_t offset)
{
	struct end end = {.host = block->address + offset};

	if (block->alias_of) {
		end.host = block->alias_of->address + offset;
	} else if (block->kind == RT_KIND_DEVICE) {
		end.device = block->device;
		end.buffer = block->slab->buffer;
		end.offset = end.host - block->slab->base;
		end.host = block->device->host_shared ||
			block->slab->storage == RT_STORAGE_NATIVE
		    ? end.host
		    : NULL;
	}
	return end;
}

/* z * slice + y * pitch + x, or false if that overflows. */
static bool
offset_of(size_t x, size_t y, size_t z, size_t pitch, size_t slice,
    size_t *offset)
{
	return !__builtin_mul_overflow(z, slice, &z) &&
	    !__builtin_mul_overflow(y, pitch, &y) &&
	    !__builtin_add_overflow(z, y, offset) &&
	    !__builtin_add_overflow(*offset, x, offset) &&
	    *offset <= PTRDIFF_MAX;
}

static cudaError_t
resolve(struct cudaPitchedPtr pointer, struct cudaPos at,
    struct cudaExtent extent, bool must_be_known, struct end *end)
{
	size_t slice = 0, start, span;

	if (extent.width > pointer.pitch)
		return rt_fail(cudaErrorInvalidPitchValue,
		    "the width exceeds the pitch");
	if (!pointer.ptr || at.x > pointer.pitch - extent.width ||
	    ((extent.depth > 1 || at.z > 0) &&
		(extent.height > pointer.ysize ||
		    at.y > pointer.ysize - extent.height ||
		    __builtin_mul_overflow(pointer.pitch, pointer.ysize,
			&slice))) ||
	    !offset_of(at.x, at.y, at.z, pointer.pitch, slice, &start) ||
	    !offset_of(extent.width, extent.height - 1, extent.depth - 1,
		pointer.pitch, slice, &span))
		return rt_invalid(
		    "null pointer, or a region that does not fit");

	char *address = (char *)pointer.ptr + start;
	const struct rt_block *block = rt_block_find(address, 1);
	if (block) {
		size_t offset = address - block->address;

		if (span > block->size - offset)
			return rt_invalid(
			    "%zu bytes at %p overrun an allocation of %zu",
			    span, (void *)address, block->size);
		*end = end_in(block, offset);
		end->shadowed = block->shadow ? address : NULL;
	} else if (must_be_known || rt_slab_contains(address)) {
		return rt_invalid("%p is in no allocation", (void *)address);
	} else {
		*end = (struct end){.host = address, .pageable = true};
	}
	end->pitch = pointer.pitch;
	end->slice = slice;
	end->span = span;
	return cudaSuccess;
}

static bool
is_empty(struct cudaExtent extent)
{
	return !extent.width || !extent.height || !extent.depth;
}

static size_t
volume(const struct transfer *transfer)
{
	return transfer->extent.width * transfer->extent.height *
	    transfer->extent.depth;
}

/* Joins rows that follow each other at both ends into one. */
static void
simplify(struct transfer *transfer)
{
	size_t size = volume(transfer);

	if (transfer->to.span == size &&
	    (transfer->pattern_size || transfer->from.span == size))
		transfer->extent = make_cudaExtent(size, 1, 1);
}

static cudaError_t
describe_copy(const struct cudaMemcpy3DParms *given, struct transfer *transfer)
{
	struct cudaMemcpy3DParms plain = *given, *copy = &plain;
	enum cudaMemcpyKind kind = copy->kind;
	cudaError_t error = rt_arrays_resolve(copy);

	*transfer = (struct transfer){.extent = copy->extent};
	if ((unsigned)kind > cudaMemcpyDefault)
		return rt_fail(cudaErrorInvalidMemcpyDirection,
		    "there is no direction %d", kind);
	if (error || is_empty(copy->extent))
		return error;

	/* As in CUDA, the direction only rules out pageable memory. */
	error = resolve(copy->dstPtr, copy->dstPos, copy->extent,
	    kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice,
	    &transfer->to);
	if (!error)
		error = resolve(copy->srcPtr, copy->srcPos, copy->extent,
		    kind == cudaMemcpyDeviceToHost ||
			kind == cudaMemcpyDeviceToDevice,
		    &transfer->from);
	if (!error)
		simplify(transfer);
	return error;
}

static cudaError_t
describe_fill(const struct cudaMemsetParams *fill, struct transfer *transfer)
{
	size_t unit = fill->elementSize;

	*transfer = (struct transfer){.extent = {0, fill->height, 1},
	    .pattern_size = unit};
	if ((unit != 1 && unit != 2 && unit != 4) ||
	    (uintptr_t)fill->dst % unit ||
	    __builtin_mul_overflow(fill->width, unit, &transfer->extent.width))
		return rt_invalid("bad element size");
	if (is_empty(transfer->extent))
		return cudaSuccess;

	size_t pitch = fill->height > 1 ? fill->pitch : transfer->extent.width;
	if (pitch < transfer->extent.width || pitch % unit)
		return rt_invalid("bad pitch");
	for (size_t i = 0; i < MAX_PATTERN; i++)
		transfer->pattern[i] =
		    (unsigned char)(fill->value >> 8 * (i % unit));

	cudaError_t error = resolve(make_cudaPitchedPtr(fill->dst, pitch, 0, 0),
	    make_cudaPos(0, 0, 0), transfer->extent, true, &transfer->to);
	if (!error)
		simplify(transfer);
	return error;
}

static struct end
advanced(struct end end, size_t x, size_t y, size_t z)
{
	size_t distance = z * end.slice + y * end.pitch + x;

	end.host = end.host ? end.host + distance : NULL;
	end.offset += distance;
	return end;
}

/* Drivers fill several times faster with a wide pattern. */
static cl_int
fill_row(cl_command_queue queue, const struct transfer *transfer, struct end to)
{
	size_t size = transfer->extent.width;
	size_t head = rt_min(-to.offset % MAX_PATTERN, size);
	size_t body = (size - head) / MAX_PATTERN * MAX_PATTERN;
	size_t parts[3] = {head, body, size - head - body};
	cl_int status = CL_SUCCESS;

	if (body < SMALL && body != size) {
		parts[0] = size;
		parts[1] = parts[2] = 0;
	}
	for (int i = 0; i < 3 && !status; to.offset += parts[i++])
		if (parts[i])
			status = rt_cl.EnqueueFillBuffer(queue, to.buffer,
			    transfer->pattern,
			    i == 1 ? MAX_PATTERN : transfer->pattern_size,
			    to.offset, parts[i], 0, NULL, NULL);
	return status;
}

static cl_int
copy_row(cl_command_queue queue, struct end to, struct end from, size_t size,
    cl_bool blocking)
{
	if (!from.buffer)
		return rt_cl.EnqueueWriteBuffer(queue, to.buffer, blocking,
		    to.offset, size, from.host, 0, NULL, NULL);
	if (!to.buffer)
		return rt_cl.EnqueueReadBuffer(queue, from.buffer, blocking,
		    from.offset, size, to.host, 0, NULL, NULL);
	return rt_cl.EnqueueCopyBuffer(queue, from.buffer, to.buffer,
	    from.offset, to.offset, size, 0, NULL, NULL);
}

static cl_int
copy_plane(cl_command_queue queue, struct end to, struct end from,
    struct cudaExtent extent)
{
	const size_t region[3] = {extent.width, extent.height, 1};
	const size_t target[3] = {to.buffer ? to.offset : 0, 0, 0};
	const size_t source[3] = {from.buffer ? from.offset : 0, 0, 0};

	if (!from.buffer)
		return rt_cl.EnqueueWriteBufferRect(queue, to.buffer, CL_FALSE,
		    target, source, region, to.pitch, 0, from.pitch, 0,
		    from.host, 0, NULL, NULL);
	if (!to.buffer)
		return rt_cl.EnqueueReadBufferRect(queue, from.buffer, CL_FALSE,
		    source, target, region, from.pitch, 0, to.pitch, 0, to.host,
		    0, NULL, NULL);
	return rt_cl.EnqueueCopyBufferRect(queue, from.buffer, to.buffer,
	    source, target, region, from.pitch, 0, to.pitch, 0, 0, NULL, NULL);
}

static cl_int
run_in_queue(cl_command_queue queue, const struct transfer *transfer,
    cl_bool blocking)
{
	struct cudaExtent extent = transfer->extent;
	cl_int status = CL_SUCCESS;

	for (size_t z = 0; z < extent.depth && !status; z++) {
		struct end to = advanced(transfer->to, 0, 0, z),
			   from = advanced(transfer->from, 0, 0, z);

		if (extent.height > 1 && !transfer->pattern_size) {
			status = copy_plane(queue, to, from, extent);
			/* Within one buffer, drivers refuse unequal pitches. */
			if (status != CL_INVALID_VALUE &&
			    status != CL_MEM_COPY_OVERLAP)
				continue;
			status = CL_SUCCESS;
		}
		for (size_t y = 0; y < extent.height && !status; y++)
			status = transfer->pattern_size
			    ? fill_row(queue, transfer, advanced(to, 0, y, 0))
			    : copy_row(queue, advanced(to, 0, y, 0),
				  advanced(from, 0, y, 0), extent.width,
				  blocking);
	}
	return status ? status : rt_cl.Flush(queue);
}

static cl_command_queue
queue_of(const struct end *end)
{
	assert(end->device); /* since the host cannot reach it */
	return end->device->context.queue;
}

/* A row with at least one end in host memory, finished on return. */
static cl_int
move_now(struct end to, struct end from, size_t size)
{
	if (to.host && from.host) {
		memmove(to.host, from.host, size);
		return CL_SUCCESS;
	}

	cl_command_queue queue = queue_of(to.host ? &from : &to);
	to.buffer = to.host ? NULL : to.buffer;
	from.buffer = from.host ? NULL : from.buffer;

	cl_int status = copy_row(queue, to, from, size, CL_TRUE);
	return status ? status : rt_cl.Finish(queue);
}

static cl_int
bounce(struct end to, struct end from, size_t size)
{
	struct end middle = {.host = malloc(rt_min(size, BOUNCE_SIZE))};
	cl_int status = middle.host ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;

	for (size_t done = 0; done < size && !status; done += BOUNCE_SIZE) {
		size_t part = rt_min(size - done, BOUNCE_SIZE);
		/* In the order that is right for ends that overlap. */
		size_t x = to.offset > from.offset ? size - done - part : done;

		status = move_now(middle, advanced(from, x, 0, 0), part);
		if (!status)
			status = move_now(advanced(to, x, 0, 0), middle, part);
	}
	free(middle.host);
	return status;
}

static cl_int
run_row_on_host(const struct transfer *transfer, struct end to, struct end from)
{
	size_t size = transfer->extent.width;

	if (!transfer->pattern_size)
		return to.host || from.host ? move_now(to, from, size)
					    : bounce(to, from, size);
	if (!to.host) {
		cl_int status = fill_row(queue_of(&to), transfer, to);

		return status ? status : rt_cl.Finish(queue_of(&to));
	}
	if (memcmp(transfer->pattern, transfer->pattern + 1, 3) == 0)
		memset(to.host, transfer->pattern[0], size);
	else
		for (size_t x = 0; x < size; x += MAX_PATTERN)
			memcpy(to.host + x, transfer->pattern,
			    rt_min(size - x, MAX_PATTERN));
	return CL_SUCCESS;
}

static cl_int
run_on_host(void *data)
{
	const struct transfer *transfer = data;
	cl_int status = CL_SUCCESS;

	for (size_t z = 0; z < transfer->extent.depth && !status; z++)
		for (size_t y = 0; y < transfer->extent.height && !status; y++)
			status = run_row_on_host(transfer,
			    advanced(transfer->to, 0, y, z),
			    advanced(transfer->from, 0, y, z));
	return status;
}

static bool
is_all_host(const struct transfer *transfer)
{
	return transfer->to.host &&
	    (transfer->pattern_size || transfer->from.host);
}

static bool
suits_queue(const struct transfer *transfer, const struct rt_device *device)
{
	const struct end *to = &transfer->to, *from = &transfer->from;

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
note_write(const struct transfer *transfer, bool settled)
{
	bool known = settled && transfer->from.pageable &&
	    transfer->extent.width == volume(transfer);

	if (transfer->to.shadowed)
		rt_shadow_write_at(transfer->to.shadowed,
		    known ? transfer->from.host : NULL, transfer->extent.width);
}

static cudaError_t
enqueue(struct rt_stream *stream, const struct transfer *transfer)
{
	if (is_empty(transfer->extent))
		return cudaSuccess;
	note_write(transfer, transfer->staged);
	if (!stream->busy && is_all_host(transfer) && volume(transfer) <= SMALL)
		return rt_check(run_on_host((void *)transfer), "copying");
	if (suits_queue(transfer, stream->device)) {
		rt_stream_added(stream);
		return rt_check(run_in_queue(stream->queue, transfer, CL_FALSE),
		    "copying");
	}

	struct transfer *copy = malloc(sizeof *copy);
	if (!copy)
		return rt_no_memory();
	*copy = *transfer;
	return rt_task_enqueue(stream,
	    (struct rt_task){run_on_host, free, copy, false});
}

static bool
is_pageable_row(const struct transfer *transfer)
{
	return (transfer->to.pageable || transfer->from.pageable) &&
	    transfer->extent.width == volume(transfer);
}

static cl_int
run_in_pieces(cl_command_queue queue, const struct transfer *transfer,
    struct rt_block *pinned)
{
	bool upload = transfer->from.pageable;
	const struct end *far = upload ? &transfer->to : &transfer->from;

	return rt_staging_run(&(struct rt_staged_copy){queue, far->buffer,
	    far->offset, upload ? transfer->from.host : transfer->to.host,
	    transfer->extent.width, upload, pinned});
}

static cudaError_t
run_and_wait(struct rt_stream *stream, struct transfer *transfer)
{
	struct rt_device *device = stream->device;
	bool queued = !is_all_host(transfer) && suits_queue(transfer, device);
	struct rt_block *pinned = queued && is_pageable_row(transfer)
	    ? rt_staging_acquire(device, transfer->extent.width)
	    : NULL;
	cl_int status = CL_SUCCESS;

	stream->references++;

	cudaError_t error =
	    queued && !pinned ? cudaSuccess : rt_stream_wait(stream);
	if (!error) {
		rt_unlock();
		if (pinned)
			status = run_in_pieces(stream->queue, transfer, pinned);
		else if (queued)
			status = run_in_queue(stream->queue, transfer, CL_TRUE);
		else
			status = run_on_host(transfer);
		rt_lock();
	}
	if (!error && queued) {
		rt_stream_added(stream);
		error = rt_stream_wait(stream);
	}
	note_write(transfer, !error && !status);
	rt_block_release(pinned);
	rt_stream_release(stream);
	return error ? error : rt_check(status, "copying");
}

/* The caller may change pageable memory as soon as the call returns. */
static cudaError_t
enqueue_staged(struct rt_stream *stream, struct transfer *transfer)
{
	char *staged = malloc(transfer->from.span);

	if (!staged)
		return rt_no_memory();
	memcpy(staged, transfer->from.host, transfer->from.span);
	transfer->from.host = staged;
	transfer->staged = true;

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
wait_for_other(const struct end *end, const struct rt_device *device)
{
	return end->device && end->device != device
	    ? rt_stream_synchronize(end->device->context.legacy)
	    : cudaSuccess;
}

static cudaError_t
issue(struct rt_stream *stream, struct transfer *transfer, bool async)
{
	const struct end *to = &transfer->to, *from = &transfer->from;
	cudaError_t error =
	    async ? cudaSuccess : wait_for_other(to, stream->device);

	if (!error && !async)
		error = wait_for_other(from, stream->device);
	if (!error)
		error = rt_stream_begin(stream);
	if (error || is_empty(transfer->extent))
		return error;
	if (to->pageable || (from->pageable && from->span > SMALL))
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
	return error ? error : rt_stream_pace(stream);
}

cudaError_t
rt_copy_check(const struct cudaMemcpy3DParms *copy)
{
	struct transfer transfer;

	return describe_copy(copy, &transfer);
}

cudaError_t
rt_fill_check(const struct cudaMemsetParams *fill)
{
	struct transfer transfer;

	return describe_fill(fill, &transfer);
}

cudaError_t
rt_copy_enqueue(struct rt_stream *stream, const struct cudaMemcpy3DParms *copy)
{
	struct transfer transfer;
	cudaError_t error = describe_copy(copy, &transfer);
	RT_TOOL_TRANSFER(stream, copy, NULL, error);

	return error ? error : enqueue(stream, &transfer);
}

cudaError_t
rt_fill_enqueue(struct rt_stream *stream, const struct cudaMemsetParams *fill)
{
	struct transfer transfer;
	cudaError_t error = describe_fill(fill, &transfer);
	RT_TOOL_TRANSFER(stream, NULL, fill, error);

	return error ? error : enqueue(stream, &transfer);
}

cudaError_t
rt_copy_issue(struct rt_stream *stream, const struct cudaMemcpy3DParms *copy,
    bool async)
{
	struct transfer transfer;
	cudaError_t error = describe_copy(copy, &transfer);
	RT_TOOL_TRANSFER(stream, copy, NULL, error);

	return error ? error : issue(stream, &transfer, async);
}

cudaError_t
rt_fill_issue(struct rt_stream *stream, const struct cudaMemsetParams *fill,
    bool async)
{
	struct transfer transfer;
	cudaError_t error = describe_fill(fill, &transfer);
	RT_TOOL_TRANSFER(stream, NULL, fill, error);

	return error ? error : issue(stream, &transfer, async);
}

/*
 * The runtime's own transfers keep the lock, so they avoid a queue if they can.
 */
static struct end
own_end_in(const struct rt_block *block, size_t offset)
{
	struct end end = end_in(block, offset);

	if (!end.host && block->slab->backing)
		end.host = block->slab->backing + end.offset;
	return end;
}

cl_int
rt_block_read(const struct rt_block *block, size_t offset, void *to,
    size_t size)
{
	return size ? move_now((struct end){.host = to},
			  own_end_in(block, offset), size)
		    : CL_SUCCESS;
}

cl_int
rt_block_write(struct rt_block *block, size_t offset, const void *from,
    size_t size)
{
	rt_shadow_write(block, offset, from, size);
	return size ? move_now(own_end_in(block, offset),
			  (struct end){.host = (char *)from}, size)
		    : CL_SUCCESS;
}

cl_int
rt_block_clear(const struct rt_block *block, size_t size)
{
	struct transfer transfer = {.to = own_end_in(block, 0),
	    .extent = {size, 1, 1},
	    .pattern_size = 1};

	return run_on_host(&transfer);
}
