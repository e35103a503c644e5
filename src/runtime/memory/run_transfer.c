/*
 * Moving the bytes of a transfer: by a queue, or on the host.  Neither way knows
 * of streams.
 */
#include "config.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "image/probe.h"
#include "runtime/memory/memory.h"

/* A program may ask for nearly all memory, and then use little of it. */
#define MAX_PATTERN_FILL ((size_t)256 << 20)

/* Sub-buffers start at multiples of this. */
#define WINDOW ((size_t)1 << 30)

#define BOUNCE_SIZE ((size_t)16 << 20)

static struct rt_end
advanced(struct rt_end end, size_t x, size_t y, size_t z)
{
	size_t distance = z * end.slice + y * end.pitch + x;

	end.host = end.host ? end.host + distance : NULL;
	end.offset += distance;
	return end;
}

/*
 * Where offsets are narrow, an end that lies far into its buffer moves to a
 * sub-buffer, `*window`, which holds `size` bytes from there.  Not everywhere:
 * PoCL 3.1 crashes on a rectangle in a sub-buffer.
 */
static cl_int
bring_near(struct rt_end *end, size_t size, cl_mem *window)
{
	size_t offset = end->offset % WINDOW;
	cl_buffer_region region = {end->offset - offset, offset + size};
	cl_int status = CL_SUCCESS;

	if (!end->buffer || end->offset <= INT32_MAX ||
	    !(end->device->quirks & RT_QUIRK_NARROW_OFFSETS))
		return status;
	end->buffer = *window = rt_cl.CreateSubBuffer(end->buffer, 0,
	    CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
	end->offset = offset;
	return status;
}

static void
close_window(cl_mem window)
{
	if (window)
		(void)rt_cl.ReleaseMemObject(window);
}

/* Drivers fill several times faster with a wide pattern. */
static cl_int
fill_near(struct rt_commands *commands, const struct rt_transfer *transfer,
    struct rt_end to, size_t size)
{
	size_t head = rt_min(-to.offset % RT_MAX_PATTERN, size);
	size_t body = (size - head) / RT_MAX_PATTERN * RT_MAX_PATTERN;
	size_t parts[3] = {head, body, size - head - body};
	cl_int status = CL_SUCCESS;
	static const char zeros[2048];

	if (to.device->quirks & RT_QUIRK_SLOW_FILLS && size <= sizeof zeros &&
	    memcmp(transfer->pattern, zeros, transfer->pattern_size) == 0)
		return rt_cl.EnqueueWriteBuffer(commands->queue, to.buffer,
		    CL_FALSE, to.offset, size, zeros, 0, NULL,
		    rt_commands_next(commands));
	if (body < RT_SMALL_TRANSFER && body != size) {
		parts[0] = size;
		parts[1] = parts[2] = 0;
	}
	for (int i = 0; i < 3 && !status; to.offset += parts[i++])
		if (parts[i])
			status = rt_cl.EnqueueFillBuffer(commands->queue,
			    to.buffer, transfer->pattern,
			    i == 1 ? RT_MAX_PATTERN : transfer->pattern_size,
			    to.offset, parts[i], 0, NULL,
			    rt_commands_next(commands));
	return status;
}

static cl_int
fill_row(struct rt_commands *commands, const struct rt_transfer *transfer,
    struct rt_end to)
{
	size_t end = to.offset + transfer->extent.width;
	cl_int status = CL_SUCCESS;

	while (to.offset < end && !status) {
		size_t size =
		    rt_min(end - to.offset, WINDOW - to.offset % WINDOW);
		struct rt_end near = to;
		cl_mem window = NULL;

		status = bring_near(&near, size, &window);
		if (!status)
			status = fill_near(commands, transfer, near, size);
		close_window(window);
		to.offset += size;
	}
	return status;
}

static cl_int
copy_row(struct rt_commands *commands, struct rt_end to, struct rt_end from,
    size_t size, cl_bool blocking)
{
	if (!from.buffer)
		return rt_cl.EnqueueWriteBuffer(commands->queue, to.buffer,
		    blocking, to.offset, size, from.host, 0, NULL,
		    rt_commands_next(commands));
	if (!to.buffer)
		return rt_cl.EnqueueReadBuffer(commands->queue, from.buffer,
		    blocking, from.offset, size, to.host, 0, NULL,
		    rt_commands_next(commands));
	return rt_cl.EnqueueCopyBuffer(commands->queue, from.buffer, to.buffer,
	    from.offset, to.offset, size, 0, NULL, rt_commands_next(commands));
}

static cl_int
copy_near(struct rt_commands *commands, struct rt_end to, struct rt_end from,
    struct cudaExtent extent)
{
	const size_t region[3] = {extent.width, extent.height, 1};
	const size_t target[3] = {to.buffer ? to.offset : 0, 0, 0};
	const size_t source[3] = {from.buffer ? from.offset : 0, 0, 0};

	if (!from.buffer)
		return rt_cl.EnqueueWriteBufferRect(commands->queue, to.buffer,
		    CL_FALSE, target, source, region, to.pitch, 0, from.pitch,
		    0, from.host, 0, NULL, rt_commands_next(commands));
	if (!to.buffer)
		return rt_cl.EnqueueReadBufferRect(commands->queue, from.buffer,
		    CL_FALSE, source, target, region, from.pitch, 0, to.pitch,
		    0, to.host, 0, NULL, rt_commands_next(commands));
	return rt_cl.EnqueueCopyBufferRect(commands->queue, from.buffer,
	    to.buffer, source, target, region, from.pitch, 0, to.pitch, 0, 0,
	    NULL, rt_commands_next(commands));
}

static cl_int
copy_plane(struct rt_commands *commands, struct rt_end to, struct rt_end from,
    struct cudaExtent extent)
{
	struct rt_end *ends[2] = {&to, &from};
	cl_mem windows[2] = {NULL, NULL};
	cl_int status = CL_SUCCESS;

	for (int i = 0; i < 2 && !status; i++)
		status = bring_near(ends[i],
		    (extent.height - 1) * ends[i]->pitch + extent.width,
		    &windows[i]);
	if (!status)
		status = copy_near(commands, to, from, extent);
	close_window(windows[0]);
	close_window(windows[1]);
	return status;
}

cl_int
rt_transfer_run_in_queue(struct rt_commands *commands,
    const struct rt_transfer *transfer, cl_bool blocking)
{
	struct cudaExtent extent = transfer->extent;
	cl_int status = CL_SUCCESS;

	for (size_t z = 0; z < extent.depth && !status; z++) {
		struct rt_end to = advanced(transfer->to, 0, 0, z),
			      from = advanced(transfer->from, 0, 0, z);

		if (extent.height > 1 && !transfer->pattern_size) {
			status = copy_plane(commands, to, from, extent);
			/* Within one buffer, drivers refuse unequal pitches. */
			if (status != CL_INVALID_VALUE &&
			    status != CL_MEM_COPY_OVERLAP)
				continue;
			status = CL_SUCCESS;
		}
		for (size_t y = 0; y < extent.height && !status; y++)
			status = transfer->pattern_size
			    ? fill_row(commands, transfer,
				  advanced(to, 0, y, 0))
			    : copy_row(commands, advanced(to, 0, y, 0),
				  advanced(from, 0, y, 0), extent.width,
				  blocking);
	}
	return status;
}

static struct rt_commands
commands_at(const struct rt_end *end)
{
	assert(end->device); /* since the host cannot reach it */
	return rt_commands_for(end->device, end->device->context.queue);
}

/* A row with at least one end in host memory, finished on return. */
static cl_int
move_now(struct rt_end to, struct rt_end from, size_t size)
{
	if (to.host && from.host) {
		memmove(to.host, from.host, size);
		return CL_SUCCESS;
	}

	struct rt_commands commands = commands_at(to.host ? &from : &to);
	to.buffer = to.host ? NULL : to.buffer;
	from.buffer = from.host ? NULL : from.buffer;
	return rt_commands_finish(&commands,
	    copy_row(&commands, to, from, size, CL_TRUE));
}

static cl_int
bounce(struct rt_end to, struct rt_end from, size_t size)
{
	struct rt_end middle = {.host = malloc(rt_min(size, BOUNCE_SIZE))};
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
run_row_on_host(const struct rt_transfer *transfer, struct rt_end to,
    struct rt_end from)
{
	size_t size = transfer->extent.width;
	/* A driver must not meet a page that is closed to the host. */
	bool direct = (to.host && from.host) || (to.host && !to.migrating) ||
	    (from.host && !from.migrating);

	if (!transfer->pattern_size)
		return direct ? move_now(to, from, size)
			      : bounce(to, from, size);
	if (!to.host) {
		struct rt_commands commands = commands_at(&to);

		return rt_commands_finish(&commands,
		    fill_row(&commands, transfer, to));
	}
	if (memcmp(transfer->pattern, transfer->pattern + 1, 3) == 0)
		memset(to.host, transfer->pattern[0], size);
	else
		for (size_t x = 0; x < size; x += RT_MAX_PATTERN)
			memcpy(to.host + x, transfer->pattern,
			    rt_min(size - x, RT_MAX_PATTERN));
	return CL_SUCCESS;
}

cl_int
rt_transfer_run_on_host(void *data)
{
	const struct rt_transfer *transfer = data;
	cl_int status = CL_SUCCESS;

	for (size_t z = 0; z < transfer->extent.depth && !status; z++)
		for (size_t y = 0; y < transfer->extent.height && !status; y++)
			status = run_row_on_host(transfer,
			    advanced(transfer->to, 0, y, z),
			    advanced(transfer->from, 0, y, z));
	return status;
}

/*
 * The runtime's own transfers keep the lock, so they avoid a queue if they can.
 */
static struct rt_end
own_end_in(const struct rt_block *block, size_t offset)
{
	struct rt_end end = rt_end_in(block, offset);

	if (!end.host && block->slab->backing)
		end.host = block->slab->backing + end.offset;
	return end;
}

cl_int
rt_block_read(const struct rt_block *block, size_t offset, void *to,
    size_t size)
{
	return size ? move_now((struct rt_end){.host = to},
			  own_end_in(block, offset), size)
		    : CL_SUCCESS;
}

cl_int
rt_block_write(struct rt_block *block, size_t offset, const void *from,
    size_t size)
{
	rt_constant_copy_write(block, offset, from, size);
	return size ? move_now(own_end_in(block, offset),
			  (struct rt_end){.host = (char *)from}, size)
		    : CL_SUCCESS;
}

cl_int
rt_block_clear(const struct rt_block *block, size_t size)
{
	struct rt_transfer transfer = {.to = own_end_in(block, 0),
	    .extent = {size, 1, 1},
	    .pattern_size = 1};

	return rt_transfer_run_on_host(&transfer);
}

void
rt_block_fill_pattern(const struct rt_block *block)
{
	uint64_t *words = rt_block_on_host(block);
	size_t size = rt_min(block->size, MAX_PATTERN_FILL);

	for (size_t i = 0; words && i * sizeof *words < size; i++)
		words[i] = PROBE_PATTERN;
}
