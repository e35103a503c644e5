/*
 * The life of a stream: ordering against other streams, and waiting.
 *
 * A stream is busy from its first command until a wait has seen its last one
 * finish.  Ordering and waiting look only at busy streams, so they cost nothing
 * for the idle ones, however many there are.
 */
#include "config.h"

#include <sched.h>
#include <stdlib.h>

#include "runtime/stream/stream.h"

/*
 * The host gets between one and two times this many commands ahead, or staged
 * bytes.  Few of those keep malloc to pages that it has touched before.
 */
#define PACE 1024
#define PACE_BYTES ((size_t)2 << 20)
/* An idle queue passes a new marker well within this many nanoseconds. */
#define MARKER_DELAY 300000
#define RECLAIM_ATTEMPTS 16

struct rt_garbage {
	TAILQ_ENTRY(rt_garbage) link;
	uint64_t serial;
	struct rt_block *block;
	void *host;
};

cudaError_t
rt_stream_create(struct rt_device *device, unsigned flags,
    struct rt_stream **result)
{
	static unsigned long long last_id;
	struct rt_stream *stream = calloc(1, sizeof *stream);
	cl_int status;

	if (!stream)
		return rt_no_memory();
	stream->queue = rt_cl.CreateCommandQueue(device->context.id, device->id,
	    CL_QUEUE_PROFILING_ENABLE, &status);

	cudaError_t error = rt_check(status, "creating a queue");
	if (error) {
		free(stream);
		return error;
	}
	rt_clock_switch(device, stream->queue, false);
	stream->device = device;
	stream->commands = rt_commands_for(device, stream->queue);
	stream->id = ++last_id;
	stream->flags = flags;
	stream->references = 1;
	TAILQ_INIT(&stream->garbage);
	LIST_INSERT_HEAD(&device->context.streams, stream, link);
	*result = stream;
	return cudaSuccess;
}

static void
forget(cl_event *marker)
{
	rt_marker_release(*marker);
	*marker = NULL;
}

/* Returns the garbage's block, if it has one. */
static struct rt_block *
remove_garbage(struct rt_stream *stream, struct rt_garbage *garbage)
{
	struct rt_block *block = garbage->block;

	if (block)
		stream->device->context.memory.deferred_bytes -= block->room;
	TAILQ_REMOVE(&stream->garbage, garbage, link);
	free(garbage->host);
	free(garbage);
	return block;
}

static void
free_stream(struct rt_stream *stream)
{
	LIST_REMOVE(stream, link);
	if (stream->unchecked)
		LIST_REMOVE(stream, unchecked_link);
	rt_block_release(stream->scratch);
	rt_block_release(stream->barrier);
	rt_block_release(stream->requests);
	rt_tasks_destroy(stream->tasks);
	rt_marker_release(stream->tail);
	rt_marker_release(stream->checkpoint);
	(void)rt_commands_end(&stream->commands); /* advance has checked them */
	(void)rt_cl.ReleaseCommandQueue(stream->queue);
	free(stream->frontier.items);
	free(stream);
}

void
rt_stream_release(struct rt_stream *stream)
{
	if (--stream->references == 0)
		free_stream(stream);
}

static void
set_joined(struct rt_stream *stream)
{
	if (stream->unjoined)
		LIST_REMOVE(stream, unjoined_link);
	stream->unjoined = false;
}

static void
check_commands(struct rt_stream *stream)
{
	struct rt_commands *commands = &stream->commands;
	cl_int failure = rt_commands_check(commands);

	if (failure)
		stream->device->context.late_status = failure;
	if (stream->unchecked && commands->first == commands->end) {
		LIST_REMOVE(stream, unchecked_link);
		stream->unchecked = false;
	}
}

/* A wait for an event, or for one stream, may have followed any other. */
void
rt_streams_check(struct rt_device *device)
{
	struct rt_stream *stream = LIST_FIRST(&device->context.unchecked);

	for (struct rt_stream *next; stream; stream = next) {
		next = LIST_NEXT(stream, unchecked_link);
		check_commands(stream);
	}
}

/* The commands up to serial are done.  The caller holds a reference. */
static void
advance(struct rt_stream *stream, uint64_t serial)
{
	struct rt_context *context = &stream->device->context;
	struct rt_garbage *garbage = TAILQ_FIRST(&stream->garbage);

	if (rt_is_checked())
		rt_observer->awaited(stream);
	/* NOLINTNEXTLINE(*.Malloc): it cannot follow TAILQ_REMOVE */
	while (garbage && garbage->serial <= serial) {
		struct rt_garbage *next = TAILQ_NEXT(garbage, link);

		rt_block_release(remove_garbage(stream, garbage));
		garbage = next;
	}
	if (stream->output_serial <= serial) {
		stream->output_serial = 0;
		forget(&stream->output_marker);
	}
	if (!stream->busy || serial < stream->serial)
		return;
	check_commands(stream);
	forget(&stream->checkpoint);
	stream->checkpoint_serial = serial;
	stream->staged_bytes = 0;
	set_joined(stream);
	if (stream->draining)
		TAILQ_REMOVE(&context->draining, stream, draining_link);
	TAILQ_REMOVE(&context->busy, stream, busy_link);
	stream->busy = stream->draining = false;
	stream->references--;
}

static void
reap(struct rt_context *context)
{
	struct rt_stream *stream = TAILQ_FIRST(&context->draining);

	while (stream && stream->tail &&
	    rt_marker_state(stream->tail) == CL_COMPLETE) {
		struct rt_stream *next = TAILQ_NEXT(stream, draining_link);

		stream->references++;
		advance(stream, stream->serial);
		rt_stream_release(stream);
		stream = next;
	}
}

void
rt_stream_destroy(struct rt_stream *stream)
{
	struct rt_context *context = &stream->device->context;
	cl_event tail;

	for (int i = 0; i < RT_GRAPH_QUEUES; i++)
		if (stream->graph_queues[i])
			rt_stream_destroy(stream->graph_queues[i]);
	rt_handle_destroy(stream->handle);
	stream->handle = NULL;
	reap(context);
	if (stream->busy && rt_stream_tail(stream, &tail) == cudaSuccess) {
		stream->draining = true;
		TAILQ_INSERT_TAIL(&context->draining, stream, draining_link);
	}
	rt_stream_release(stream);
}

void
rt_streams_discard(struct rt_device *device)
{
	struct rt_stream *stream = LIST_FIRST(&device->context.streams);

	for (struct rt_stream *next; stream; stream = next) {
		next = LIST_NEXT(stream, link);
		rt_handle_destroy(stream->handle);
		rt_latch_open(stream);
		advance(stream, stream->serial);
		free_stream(stream);
	}
}

void
rt_stream_added(struct rt_stream *stream)
{
	struct rt_context *context = &stream->device->context;

	stream->serial++;
	stream->feeder = stream->feeder ? stream->feeder : &rt_thread;
	stream->shared |= stream->feeder != &rt_thread;
	forget(&stream->tail);
	if (!stream->busy) {
		stream->busy = true;
		stream->references++;
		stream->round = context->round;
		TAILQ_INSERT_TAIL(&context->busy, stream, busy_link);
	}
	if (!stream->unchecked) {
		stream->unchecked = true;
		LIST_INSERT_HEAD(&context->unchecked, stream, unchecked_link);
	}
	if (!stream->unjoined && stream != context->legacy &&
	    !(stream->flags & cudaStreamNonBlocking)) {
		stream->unjoined = true;
		LIST_INSERT_HEAD(&context->unjoined, stream, unjoined_link);
	}
}

void
rt_stream_set_tail(struct rt_stream *stream, cl_event marker)
{
	rt_marker_release(stream->tail);
	stream->tail = marker;
	if (rt_is_checked())
		rt_observer->marked(stream, marker);
	if (stream->output_serial && !stream->output_marker)
		stream->output_marker = rt_marker_retain(marker);
}

static cudaError_t
enqueue_marker(struct rt_stream *stream, cl_event *marker)
{
	cl_int status =
	    rt_cl.EnqueueMarkerWithWaitList(stream->queue, 0, NULL, marker);

	if (status == CL_SUCCESS) {
		rt_stream_set_tail(stream, *marker);
		rt_clock_watch(stream->device, *marker);
		stream->unflushed = false;
		status = rt_cl.Flush(stream->queue);
	}
	return rt_check(status, "marking a stream");
}

cudaError_t
rt_stream_tail(struct rt_stream *stream, cl_event *marker)
{
	*marker = stream->tail;
	return *marker ? cudaSuccess : enqueue_marker(stream, marker);
}

cudaError_t
rt_stream_timed_tail(struct rt_stream *stream, cl_event *marker)
{
	if (stream->device->quirks & RT_QUIRK_TIMING_SWITCH)
		forget(&stream->tail);
	rt_clock_switch(stream->device, stream->queue, true);

	cudaError_t error = rt_stream_tail(stream, marker);

	rt_clock_switch(stream->device, stream->queue, false);
	return error;
}

cudaError_t
rt_stream_mark(struct rt_stream *stream, cl_event *marker)
{
	rt_stream_added(stream);
	return rt_stream_timed_tail(stream, marker);
}

cudaError_t
rt_stream_follow(struct rt_stream *stream, cl_event marker)
{
	/* What has ended in this run might not have in another. */
	if (rt_is_checked())
		rt_observer->follows(stream, marker);
	else if (rt_marker_state(marker) == CL_COMPLETE)
		return cudaSuccess;

	cl_int status =
	    rt_cl.EnqueueBarrierWithWaitList(stream->queue, 1, &marker, NULL);
	if (status == CL_SUCCESS)
		rt_stream_added(stream);
	return rt_check(status, "ordering streams");
}

cudaError_t
rt_stream_follow_stream(struct rt_stream *stream, struct rt_stream *other)
{
	cl_event tail;

	if (!other->busy)
		return cudaSuccess;
	rt_latch_open(other);

	cudaError_t error = rt_stream_tail(other, &tail);
	return error ? error : rt_stream_follow(stream, tail);
}

cudaError_t
rt_stream_begin(struct rt_stream *stream)
{
	struct rt_context *context = &stream->device->context;
	cudaError_t error = cudaSuccess;

	if (stream == context->legacy) {
		error = rt_capture_forbid_legacy(stream->device);
		if (!LIST_EMPTY(&context->unjoined))
			rt_latches_open(stream->device, true);
		while (!error && !LIST_EMPTY(&context->unjoined)) {
			struct rt_stream *other =
			    LIST_FIRST(&context->unjoined);

			error = rt_stream_follow_stream(stream, other);
			if (!error)
				set_joined(other);
		}
	} else if (!(stream->flags & cudaStreamNonBlocking) &&
	    stream->legacy_serial != context->legacy->serial) {
		error = rt_stream_follow_stream(stream, context->legacy);
		if (!error)
			stream->legacy_serial = context->legacy->serial;
	}
	return !error && stream->device->strict && !stream->latch
	    ? rt_latch_close(stream)
	    : error;
}

cudaError_t
rt_stream_defer(struct rt_stream *stream, struct rt_block *block, void *host)
{
	if (!stream->busy) {
		rt_block_release(block);
		free(host);
		return cudaSuccess;
	}

	struct rt_garbage *garbage = malloc(sizeof *garbage);
	if (!garbage)
		return rt_no_memory();
	*garbage = (struct rt_garbage){.serial = stream->serial,
	    .block = block,
	    .host = host};
	TAILQ_INSERT_TAIL(&stream->garbage, garbage, link);
	if (block) {
		rt_block_unindex(block);
		stream->device->context.memory.deferred_bytes += block->room;
	}
	return cudaSuccess;
}

struct rt_block *
rt_stream_reclaim(struct rt_stream *stream, size_t size)
{
	struct rt_garbage *garbage =
	    TAILQ_LAST(&stream->garbage, rt_garbage_list);

	for (int i = 0; garbage && i < RECLAIM_ATTEMPTS; i++) {
		struct rt_block *block = garbage->block;

		if (block && block->size == size &&
		    block->kind == RT_KIND_DEVICE && !block->internal &&
		    rt_block_index(block))
			return remove_garbage(stream, garbage);
		garbage = TAILQ_PREV(garbage, rt_garbage_list, link);
	}
	return NULL;
}

/* Ends a wait, and drops the reference that was taken for it. */
static cudaError_t
waited(struct rt_stream *stream, uint64_t serial, cl_int status)
{
	struct rt_device *device = stream->device;

	advance(stream, serial);
	rt_stream_release(stream);
	return rt_device_waited(device, status);
}

/* Waits for the work so far.  A marker costs more, so it is used only if need be. */
static cl_int
finish(struct rt_stream *stream)
{
	cl_event tail = NULL;

	if (stream->device->quirks & RT_QUIRK_FINISH_DRAINS &&
	    (stream->shared || stream->feeder != &rt_thread))
		tail = rt_stream_tail(stream, &tail) ? NULL
						     : rt_marker_retain(tail);
	rt_unlock();

	cl_int status =
	    tail ? rt_cl.WaitForEvents(1, &tail) : rt_cl.Finish(stream->queue);
	rt_lock();
	rt_marker_release(tail);
	return status;
}

cudaError_t
rt_stream_wait(struct rt_stream *stream)
{
	uint64_t serial = stream->serial, round = stream->device->context.round;
	cl_int status = CL_SUCCESS;

	stream->references++;
	if (stream->busy) {
		rt_latch_open(stream);
		status = finish(stream);
		stream->round = rt_max(stream->round, round);
	}
	return waited(stream, serial, status);
}

cudaError_t
rt_stream_passed(struct rt_stream *stream, uint64_t serial)
{
	stream->references++;
	return waited(stream, serial, CL_SUCCESS);
}

cudaError_t
rt_stream_synchronize(struct rt_stream *stream)
{
	cudaError_t error = stream == stream->device->context.legacy
	    ? rt_stream_begin(stream)
	    : cudaSuccess;

	return error ? error : rt_stream_wait(stream);
}

cudaError_t
rt_stream_poll(struct rt_stream *stream)
{
	if (!stream->busy)
		return rt_device_waited(stream->device, CL_SUCCESS);

	rt_latch_open(stream);

	uint64_t deadline = stream->tail ? 0 : rt_now() + MARKER_DELAY;
	cl_event tail;
	cudaError_t error = rt_stream_tail(stream, &tail);
	if (error)
		return error;

	cl_int state;
	while ((state = rt_marker_state(tail)) > CL_COMPLETE &&
	    rt_now() < deadline)
		sched_yield();
	if (state > CL_COMPLETE)
		return cudaErrorNotReady;
	stream->references++;
	return waited(stream, stream->serial, state);
}

cudaError_t
rt_stream_pace(struct rt_stream *stream)
{
	if (stream->serial - stream->checkpoint_serial < PACE &&
	    stream->staged_bytes < PACE_BYTES)
		return cudaSuccess;
	rt_latch_open(stream);

	cl_event tail, previous = stream->checkpoint;
	uint64_t serial = stream->checkpoint_serial;
	cudaError_t error = rt_stream_tail(stream, &tail);
	if (error)
		return error;
	stream->checkpoint = rt_marker_retain(tail);
	stream->checkpoint_serial = stream->serial;
	stream->staged_bytes = 0;
	if (!previous)
		return cudaSuccess;

	stream->references++;
	rt_unlock();
	cl_int status = rt_cl.WaitForEvents(1, &previous);
	rt_lock();
	rt_marker_release(previous);
	return waited(stream, serial, status);
}

unsigned
rt_streams_count_working(struct rt_device *device)
{
	struct rt_stream *stream;
	unsigned count = 0;
	cl_event tail;

	TAILQ_FOREACH(stream, &device->context.busy, busy_link)
		count += rt_stream_tail(stream, &tail) == cudaSuccess &&
		    rt_marker_state(tail) > CL_COMPLETE;
	return count;
}

/* Work that other threads add meanwhile is not waited for. */
cudaError_t
rt_streams_wait(struct rt_device *device)
{
	struct rt_context *context = &device->context;
	uint64_t round = context->round++;

	rt_latches_open(device, false);
	for (;;) {
		struct rt_stream *stream = TAILQ_FIRST(&context->busy);

		/* NOLINTNEXTLINE(*.Malloc): a busy stream is never freed */
		while (stream && stream->round > round)
			stream = TAILQ_NEXT(stream, busy_link);
		if (!stream)
			return rt_device_waited(device, CL_SUCCESS);
		(void)rt_stream_wait(stream); /* a failure is sticky */
	}
}

cudaError_t
rt_block_allocate_patiently(struct rt_device *device, enum rt_kind kind,
    size_t size, struct rt_block **block)
{
	cudaError_t error = rt_block_allocate(device, kind, size, block);

	if (!error || device->context.memory.deferred_bytes == 0)
		return error;
	error = rt_streams_wait(device);
	return error ? error : rt_block_allocate(device, kind, size, block);
}
