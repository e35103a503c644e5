/*
 * Streams, and the operations that go into them.
 *
 * A stream is an in-order queue.  Whoever enqueues on it calls rt_stream_begin
 * first, for the legacy stream's ordering, and rt_stream_added afterwards.
 */
#ifndef HEDDLE_RUNTIME_STREAM_H
#define HEDDLE_RUNTIME_STREAM_H

#include "runtime/device/device.h"

#define RT_LANES 4 /* how many branches of a graph can run at once */
#define RT_TOP_PRIORITY (-5)

struct rt_nodes {
	cudaGraphNode_t *items;
	size_t count;
	size_t room;
};

struct rt_stream {
	struct rt_device *device;
	cl_command_queue queue;
	cudaStream_t handle; /* null once destroyed, and in a lane */
	unsigned long long id;
	unsigned flags;
	int priority;
	struct cudaAccessPolicyWindow window; /* a hint, only remembered */
	unsigned references; /* its owner, the busy list, and each waiter */
	unsigned holds;
	bool taking_graph; /* nothing else may come between its nodes */
	bool busy, unjoined, draining; /* which of these lists it is in */
	LIST_ENTRY(rt_stream) link, unjoined_link;
	TAILQ_ENTRY(rt_stream) busy_link, draining_link;

	uint64_t serial; /* how many commands it has been given */
	uint64_t round;	 /* the context's, at its oldest unfinished work */
	uint64_t
	    legacy_serial;   /* how many of the legacy stream's it is behind */
	cl_event tail;	     /* a marker after every command, or null */
	cl_event checkpoint; /* keeps the host from running far ahead */
	uint64_t checkpoint_serial;
	uint64_t log_serial; /* of a kernel that may still print, or 0 */
	cl_event log_marker; /* a marker after that kernel, or null */
	TAILQ_HEAD(rt_garbage_list, rt_garbage) garbage;

	struct rt_block *scratch; /* of the warp form */
	uint64_t looked_at;	  /* when waits.c last saw its kernel running */
	struct rt_tasks *tasks;
	struct rt_stream *lanes[RT_LANES];

	struct rt_capture *capture;
	LIST_ENTRY(rt_stream) capture_link;
	struct rt_nodes frontier; /* what its next captured node follows */
};

struct rt_event {
	LIST_ENTRY(rt_event) link;
	struct rt_device *device;
	cudaEvent_t handle;
	unsigned flags;
	cl_event marker;	/* null until it is recorded */
	struct rt_stall *stall; /* the latest when it was recorded */
	unsigned long long
	    stream; /* the id of the one that it was recorded in */
	unsigned long long capture; /* the id it was recorded in, or 0 */
	struct rt_nodes frontier;
};

struct rt_launch {
	const void *function;
	dim3 grid;
	dim3 block;
	size_t shared;
	/* Room for a struct launch_header, and then the parameters. */
	unsigned char *arguments;
	size_t size;
};

struct rt_call {
	cudaHostFn_t function;
	cudaStreamCallback_t callback; /* instead of the function */
	cudaStream_t stream;
	void *data;
};

/* What a stream does at once, and a graph's node keeps for later. */
struct rt_operation {
	enum cudaGraphNodeType type;
	union {
		struct rt_launch launch;
		struct cudaMemcpy3DParms copy;
		struct cudaMemsetParams fill;
		struct rt_call call;
		cudaEvent_t event;
		struct {
			void *address;
			struct rt_device *device;
			/* The legacy stream's id, which a reset changes. */
			unsigned long long life;
		} allocation;
	};
};

/* stream.c */
cudaError_t rt_stream_create(struct rt_device *device, unsigned flags,
    struct rt_stream **stream);
/* Its work still finishes. */
void rt_stream_destroy(struct rt_stream *stream);
void rt_stream_release(struct rt_stream *stream);
void rt_streams_discard(struct rt_device *device);
cudaError_t rt_stream_begin(struct rt_stream *stream);
void rt_stream_added(struct rt_stream *stream);
/* A marker after all its work, which lasts until the next command. */
cudaError_t rt_stream_tail(struct rt_stream *stream, cl_event *marker);
/* The same, but always new, for its time. */
cudaError_t rt_stream_mark(struct rt_stream *stream, cl_event *marker);
/* Holds later work back until a marker of the same device completes. */
cudaError_t rt_stream_follow(struct rt_stream *stream, cl_event marker);
cudaError_t rt_stream_follow_stream(struct rt_stream *stream,
    struct rt_stream *other);
/* Frees a block or memory from malloc once the work so far has finished. */
cudaError_t rt_stream_defer(struct rt_stream *stream, struct rt_block *block,
    void *host);
/* Takes back a deferred block for an allocation of this size, if one fits. */
struct rt_block *rt_stream_reclaim(struct rt_stream *stream, size_t size);
/* These wait, after which the stream may be gone. */
cudaError_t rt_stream_wait(struct rt_stream *stream);
cudaError_t rt_stream_synchronize(struct rt_stream *stream);
cudaError_t rt_stream_poll(struct rt_stream *stream);
cudaError_t rt_stream_pace(struct rt_stream *stream);
cudaError_t rt_streams_wait(struct rt_device *device);
/* How many streams have work that has not finished.  Never waits. */
unsigned rt_streams_count_working(struct rt_device *device);

/* stream_api.c: also starts the device, and fails if it has a fault. */
cudaError_t rt_stream_find(cudaStream_t handle, struct rt_stream **stream);

/* host_task.c */
struct rt_task {
	/* Runs on the stream's own thread, without the lock. */
	cl_int (*run)(void *data);
	void (*dispose)(void *data); /* may be null; called even on failure */
	void *data;
	bool gate; /* may wait for something that the user has yet to do */
};

cudaError_t rt_task_enqueue(struct rt_stream *stream, struct rt_task task);
cudaError_t rt_call_enqueue(struct rt_stream *stream,
    const struct rt_call *call);
/* Takes null. */
void rt_tasks_destroy(struct rt_tasks *tasks);

/* operation.c */
/* Captures the operation or enqueues it, and may wait. */
cudaError_t rt_operation_submit(struct rt_stream *stream,
    const struct rt_operation *operation);
/* After rt_stream_begin.  Waits only for a build. */
cudaError_t rt_operation_enqueue(struct rt_stream *stream,
    const struct rt_operation *operation);
cudaError_t rt_operation_copy(struct rt_operation *to,
    const struct rt_operation *from);
void rt_operation_free(struct rt_operation *operation);

/* transfer.c */
cudaError_t rt_copy_check(const struct cudaMemcpy3DParms *copy);
cudaError_t rt_fill_check(const struct cudaMemsetParams *fill);
cudaError_t rt_copy_enqueue(struct rt_stream *stream,
    const struct cudaMemcpy3DParms *copy);
cudaError_t rt_fill_enqueue(struct rt_stream *stream,
    const struct cudaMemsetParams *fill);
/* As an API call does it, outside capture.  These wait where CUDA's would. */
cudaError_t rt_copy_issue(struct rt_stream *stream,
    const struct cudaMemcpy3DParms *copy, bool async);
cudaError_t rt_fill_issue(struct rt_stream *stream,
    const struct cudaMemsetParams *fill, bool async);

/* staging.c */
struct rt_staged_copy {
	cl_command_queue queue; /* idle */
	cl_mem buffer;
	size_t offset;
	char *host;
	size_t size;
	bool upload;
	struct rt_block *pinned;
};

/* Pinned memory for a pageable copy, or null if the driver should do it. */
struct rt_block *rt_staging_acquire(struct rt_device *device, size_t size);
/* Without the lock. */
cl_int rt_staging_run(const struct rt_staged_copy *copy);

/* copy.c */
struct cudaMemcpy3DParms rt_copy_linear(void *to, const void *from, size_t size,
    enum cudaMemcpyKind kind);

/* event.c */
cudaError_t rt_event_create(struct rt_device *device, unsigned flags,
    cudaEvent_t *handle);
/* Takes a stale handle, or null. */
void rt_event_destroy(cudaEvent_t handle);
cudaError_t rt_event_find(cudaEvent_t handle, struct rt_event **event);
cudaError_t rt_event_record(struct rt_stream *stream, cudaEvent_t handle);
cudaError_t rt_event_await(struct rt_stream *stream, cudaEvent_t handle);
void rt_events_discard(struct rt_device *device);

/* stall.c: time that a device stood idle while a kernel was being built. */
struct rt_stall *rt_stall_begin(struct rt_stream *stream);
/* Takes the launch's event, or null if there was no launch.  May wait. */
void rt_stall_end(struct rt_stall *stall, cl_event launch);
/* Nanoseconds of [start, end] in the stalls between two events. */
uint64_t rt_stalls_within(const struct rt_event *first,
    const struct rt_event *last, cl_ulong start, cl_ulong end);
/* Whether a driver may be compiling for a launch that has returned. */
bool rt_stalls_compiling(const struct rt_device *device);
/* Notes which of those launches have started since. */
void rt_stalls_settle(struct rt_device *device);
void rt_stalls_discard(struct rt_device *device);

#endif
