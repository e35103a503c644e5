/*
 * HEDDLE_STRICT: making asynchronous work happen as late as it may.
 *
 * A stream's work queues up behind a latch, which opens when the host or another
 * stream waits for it.  When the host waits for several, the last to be given
 * work runs first.  So a missing wait gives a wrong answer every time:
 *
 *	fill<<<1, 32, 0, a>>>(v);			runs second
 *	cudaMemcpyAsync(host, v, size, kind, b);	runs first
 *	cudaDeviceSynchronize();
 *
 * A program may also wait with no call, as by watching a flag, so a latch opens
 * by itself after a delay.  That is halved each time, lest such a program crawl.
 */
#include "config.h"

#include <semaphore.h>
#include <unistd.h>

#include "runtime/stream/stream.h"

#define FIRST_DELAY (RT_SECOND / 4)
#define LEAST_DELAY (RT_SECOND / 1000)
/* One stream's head start is no longer, since it may wait for the next. */
#define HEAD_START RT_SECOND

static sem_t closed;
static bool has_timer, is_timing;
static uint64_t delay = FIRST_DELAY;

void
rt_latch_release(struct rt_stream *stream)
{
	cl_int status = rt_cl.SetUserEventStatus(stream->latch, CL_COMPLETE);

	if (status != CL_SUCCESS)
		stream->device->context.late_status = status;
	rt_marker_release(stream->latch);
	stream->latch = NULL;
}

/* Returns whether any latch is still closed. */
static bool
open_overdue(struct rt_context *context)
{
	struct rt_stream *stream;
	bool any = false;

	TAILQ_FOREACH(stream, &context->busy, busy_link) {
		/* The time of a build does not count. */
		if (context->holds)
			stream->latched_at = rt_now();
		if (stream->latch && rt_now() - stream->latched_at > delay) {
			rt_latch_release(stream);
			delay = rt_max(delay / 2, LEAST_DELAY);
		}
		any |= stream->latch != NULL;
	}
	return any;
}

static void *
keep_time(RT_UNUSED void *data)
{
	for (;;) {
		struct rt_device *device;
		int count;

		if (sem_wait(&closed) != 0)
			continue;
		rt_lock();
		while (is_timing) {
			rt_sleep(delay / 4);
			is_timing = false;
			(void)rt_device_count(&count); /* 0 on failure */
			for (int i = 0; i < count; i++)
				if (rt_device_at(i, &device) == cudaSuccess &&
				    device->context.id)
					is_timing |=
					    open_overdue(&device->context);
		}
		rt_unlock();
	}
	return NULL;
}

cudaError_t
rt_latch_close(struct rt_stream *stream)
{
	static uint64_t count;
	cl_int status;

	if (!has_timer)
		has_timer = sem_init(&closed, 0, 0) == 0 &&
		    rt_process_start_thread(keep_time);
	if (!has_timer)
		return rt_fail(cudaErrorOperatingSystem,
		    "cannot start a thread");
	if (rt_process_exiting())
		return cudaSuccess;
	stream->latch =
	    rt_cl.CreateUserEvent(stream->device->context.id, &status);
	if (status != CL_SUCCESS)
		return rt_check(status, "creating a user event");
	stream->latched_at = rt_now();
	stream->latch_number = ++count;
	if (!is_timing)
		is_timing = sem_post(&closed) == 0;

	cudaError_t error = rt_stream_follow(stream, stream->latch);

	if (error)
		rt_latch_release(stream);
	return error;
}

void
rt_latch_open_for(const struct rt_event *event)
{
	struct rt_stream *stream;

	if (event->device->strict)
		TAILQ_FOREACH(stream, &event->device->context.busy, busy_link)
			if (stream->id == event->stream)
				rt_latch_open(stream);
}

/* With the lock, which only a gate could need. */
static void
give_head_start(struct rt_stream *stream)
{
	uint64_t start = rt_now();
	cl_event tail;

	if (rt_stream_tail(stream, &tail))
		return;
	while (rt_marker_state(tail) > CL_COMPLETE &&
	    !stream->device->context.gates && rt_now() - start < HEAD_START) {
		if (rt_stalls_compiling(stream->device))
			start = rt_now();
		usleep(20 + (rt_now() - start) / 32000);
	}
}

void
rt_latches_open(struct rt_device *device, bool only_unjoined)
{
	for (struct rt_stream *previous = NULL; device->strict;) {
		struct rt_stream *stream, *last = NULL;

		TAILQ_FOREACH(stream, &device->context.busy, busy_link)
			if (stream->latch &&
			    (stream->unjoined || !only_unjoined) &&
			    (!last ||
				stream->latch_number > last->latch_number))
				last = stream;
		if (!last)
			return;
		if (previous)
			give_head_start(previous);
		rt_latch_release(last);
		previous = last;
	}
}
