/*
 * Work that the host does in a stream's order.
 *
 * A task waits for a marker, and the queue waits for a user event that the task
 * completes.  Each stream that needs one has a thread of its own, so a task
 * that blocks holds up no other stream.
 */
#include "config.h"

#include <pthread.h>
#include <stdlib.h>

#include "runtime/stream/stream.h"

struct entry {
	STAILQ_ENTRY(entry) link;
	struct rt_task task;
	cl_event before; /* null if the stream was idle */
	cl_event done;
	bool locked;
};

struct rt_tasks {
	struct rt_device *device;
	pthread_t thread;
	pthread_mutex_t lock;
	pthread_cond_t changed;
	STAILQ_HEAD(, entry) entries; /* guarded by the lock above */
	bool stopping;		      /* likewise */
};

static void
free_entry(struct entry *entry)
{
	rt_marker_release(entry->before);
	rt_marker_release(entry->done);
	free(entry);
}

static void
dispose(const struct rt_task *task)
{
	if (task->dispose)
		task->dispose(task->data);
}

static void
run(struct rt_tasks *tasks, struct entry *entry)
{
	cl_int status =
	    entry->before ? rt_cl.WaitForEvents(1, &entry->before) : CL_SUCCESS;

	if (entry->locked)
		rt_lock();
	if (status == CL_SUCCESS)
		status = entry->task.run(entry->task.data);
	dispose(&entry->task);
	if (status != CL_SUCCESS)
		tasks->device->context.late_status = status;
	tasks->device->context.gates -= entry->task.gate;
	if (entry->locked)
		rt_unlock();
	/*
	 * Always as complete: drivers hang or abort behind a failed user event.
	 */
	(void)rt_cl.SetUserEventStatus(entry->done, CL_COMPLETE);
	free_entry(entry);
}

static void *
serve(void *data)
{
	struct rt_tasks *tasks = data;

	rt_thread.in_callback = true;
	for (;;) {
		pthread_mutex_lock(&tasks->lock);
		while (STAILQ_EMPTY(&tasks->entries) && !tasks->stopping)
			pthread_cond_wait(&tasks->changed, &tasks->lock);

		struct entry *entry = STAILQ_FIRST(&tasks->entries);
		if (entry)
			STAILQ_REMOVE_HEAD(&tasks->entries, link);
		pthread_mutex_unlock(&tasks->lock);
		if (!entry)
			return NULL;
		run(tasks, entry);
	}
}

static cudaError_t
start_thread(struct rt_stream *stream)
{
	struct rt_tasks *tasks = malloc(sizeof *tasks);

	if (!tasks)
		return rt_no_memory();
	*tasks = (struct rt_tasks){.device = stream->device,
	    .lock = PTHREAD_MUTEX_INITIALIZER,
	    .changed = PTHREAD_COND_INITIALIZER};
	STAILQ_INIT(&tasks->entries);
	if (pthread_create(&tasks->thread, NULL, serve, tasks) != 0) {
		free(tasks);
		return rt_fail(cudaErrorOperatingSystem,
		    "cannot start a thread");
	}
	stream->tasks = tasks;
	return cudaSuccess;
}

/* The stream is idle, so its thread has nothing left to wait for. */
void
rt_tasks_destroy(struct rt_tasks *tasks)
{
	if (!tasks)
		return;
	pthread_mutex_lock(&tasks->lock);
	tasks->stopping = true;
	pthread_cond_signal(&tasks->changed);
	pthread_mutex_unlock(&tasks->lock);
	pthread_join(tasks->thread, NULL);
	free(tasks);
}

static cudaError_t
hold_queue(struct rt_stream *stream, struct entry *entry)
{
	cudaError_t error = cudaSuccess;
	cl_event tail = NULL;
	cl_int status;

	if (stream->busy)
		error = rt_stream_tail(stream, &tail);
	if (error)
		return error;
	entry->before = rt_marker_retain(tail);
	entry->done =
	    rt_cl.CreateUserEvent(stream->device->context.id, &status);
	error = rt_check(status, "creating a user event");
	return error ? error : rt_stream_follow(stream, entry->done);
}

static cudaError_t
enqueue(struct rt_stream *stream, struct rt_task task, bool locked)
{
	struct entry *entry = calloc(1, sizeof *entry);
	cudaError_t error = entry ? cudaSuccess : rt_no_memory();

	if (!error && !stream->tasks)
		error = start_thread(stream);
	if (!error)
		error = hold_queue(stream, entry);
	if (error) {
		if (entry)
			free_entry(entry);
		dispose(&task);
		return error;
	}

	struct rt_tasks *tasks = stream->tasks;
	entry->task = task;
	entry->locked = locked;
	stream->device->context.gates += task.gate;
	pthread_mutex_lock(&tasks->lock);
	STAILQ_INSERT_TAIL(&tasks->entries, entry, link);
	pthread_cond_signal(&tasks->changed);
	pthread_mutex_unlock(&tasks->lock);
	return cudaSuccess;
}

cudaError_t
rt_task_enqueue(struct rt_stream *stream, struct rt_task task)
{
	return enqueue(stream, task, false);
}

cudaError_t
rt_task_enqueue_locked(struct rt_stream *stream, struct rt_task task)
{
	return enqueue(stream, task, true);
}
