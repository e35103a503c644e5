/*
 * Getting a stream's commands started.
 *
 * That takes a clFlush.  But after one, ROCm and rusticl wait for the GPU to
 * drain before they submit any more, so a flush for each launch would leave the
 * GPU idle between any two.  ROCm needs none.  rusticl starts nothing without,
 * so a thread flushes a moment later, for all that has been queued by then.
 *
 * A marker is always flushed at once (stream.c): on ROCm it would otherwise get
 * the time of a later kernel.
 */
#include "config.h"

#include <semaphore.h>
#include <time.h>

#include "runtime/stream/stream.h"

/* In nanoseconds.  The host can queue dozens of launches in this time. */
#define MOMENT 250000

static sem_t wanted;
static bool has_flusher, is_due;

static void
flush_device(struct rt_device *device)
{
	struct rt_stream *stream;

	/* A stream that is not busy has been waited for, which flushes it. */
	TAILQ_FOREACH(stream, &device->context.busy, busy_link) {
		cl_int status =
		    stream->unflushed ? rt_cl.Flush(stream->queue) : CL_SUCCESS;

		stream->unflushed = false;
		if (status != CL_SUCCESS)
			device->context.late_status = status;
	}
}

static void *
keep_flushing(RT_UNUSED void *data)
{
	for (;;) {
		struct rt_device *device;
		int count;

		if (sem_wait(&wanted) != 0)
			continue;
		nanosleep(&(struct timespec){.tv_nsec = MOMENT}, NULL);
		rt_lock();
		is_due = false;
		(void)rt_device_count(&count); /* 0 on failure */
		/* At exit, the driver may be gone by now. */
		for (int i = 0; i < count && !rt_process_exiting(); i++)
			if (rt_device_at(i, &device) == cudaSuccess &&
			    device->context.id)
				flush_device(device);
		rt_unlock();
	}
	return NULL;
}

/* False if there is no thread to do it. */
static bool
flush_soon(struct rt_stream *stream)
{
	if (!has_flusher)
		has_flusher = sem_init(&wanted, 0, 0) == 0 &&
		    rt_process_start_thread(keep_flushing);
	if (!has_flusher || rt_process_exiting())
		return false;
	stream->unflushed = true;
	if (!is_due)
		is_due = sem_post(&wanted) == 0;
	return is_due;
}

cl_int
rt_stream_flush(struct rt_stream *stream)
{
	uint64_t quirks = stream->device->quirks;

	if (quirks & RT_QUIRK_FLUSH_DRAINS &&
	    (quirks & RT_QUIRK_EAGER || flush_soon(stream)))
		return CL_SUCCESS;
	return rt_cl.Flush(stream->queue);
}
