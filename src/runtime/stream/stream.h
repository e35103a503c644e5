/*
 * Order and waiting: contexts, streams, events, and the host's share of a
 * stream's work.
 *
 * A stream is an in-order queue.  Whoever enqueues on it calls rt_stream_begin
 * first, for the legacy stream's ordering, and rt_stream_added afterwards.
 *
 * May use: memory/ and below.
 */
#ifndef HEDDLE_RUNTIME_STREAM_H
#define HEDDLE_RUNTIME_STREAM_H

#include "runtime/memory/memory.h"

#define RT_GRAPH_QUEUES 4 /* how many branches of a graph can run at once */
#define RT_TOP_PRIORITY (-5)

struct rt_nodes {
	cudaGraphNode_t *items;
	size_t count;
	size_t room;
};

struct rt_stream {
	struct rt_device *device;
	cl_command_queue queue;
	struct rt_commands commands; /* its launches, copies and fills */
	bool unflushed;		     /* it has work that flush.c will start */
	cudaStream_t handle; /* null once destroyed, and in a graph's queue */
	struct CUctx_st *owner; /* the thread's context as it made this */
	unsigned long long id;
	unsigned flags;
	int priority;
	struct cudaAccessPolicyWindow window; /* a hint, only remembered */
	unsigned references; /* its owner, the busy list, and each waiter */
	unsigned holds;
	bool taking_graph; /* nothing else may come between its nodes */
	bool busy, unjoined, unchecked,
	    draining; /* which of these lists it is in */
	LIST_ENTRY(rt_stream) link, unjoined_link, unchecked_link;
	TAILQ_ENTRY(rt_stream) busy_link, draining_link;

	/* The first thread to give it work, and whether another has too. */
	const struct rt_thread *feeder;
	bool shared;

	uint64_t serial; /* how many commands it has been given */
	uint64_t round;	 /* the context's, at its oldest unfinished work */
	/* How many of the legacy stream's commands it is behind. */
	uint64_t legacy_serial;
	cl_event tail;	     /* a marker after every command, or null */
	cl_event checkpoint; /* keeps the host from running far ahead */
	uint64_t checkpoint_serial;
	size_t staged_bytes;	/* copied from pageable memory since then */
	uint64_t output_serial; /* of a kernel that may still print, or 0 */
	cl_event output_marker; /* a marker after that kernel, or null */
	TAILQ_HEAD(rt_garbage_list, rt_garbage) garbage;

	cl_event latch; /* holds its work back: see latch.c */
	uint64_t latched_at, latch_number;

	struct rt_block *scratch; /* of the warp form, and of series */
	uint64_t
	    looked_at; /* when kernel/waits.c last saw its kernel running */
	struct rt_block *barrier;  /* of its cooperative launches */
	struct rt_block *requests; /* where its kernels ask for child grids */
	unsigned settings;	   /* the context's, when that was made */
	struct rt_tasks *tasks;
	struct rt_stream *next_spare; /* in a helper of steering.c */
	struct rt_stream *graph_queues[RT_GRAPH_QUEUES];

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
	cl_ulong time;		/* if not 0, stands for that of the marker */
	struct rt_stall *stall; /* the latest when it was recorded */
	/* The ids of the stream and the capture, or 0, it was recorded in. */
	unsigned long long stream;
	unsigned long long capture;
	struct rt_nodes frontier;
};

struct rt_call {
	cudaHostFn_t function;
	cudaStreamCallback_t callback; /* instead of the function */
	cudaStream_t stream;
	void *data;
};

struct rt_capture {
	LIST_ENTRY(rt_capture) link;
	unsigned long long id;
	struct rt_graph *graph;
	struct rt_stream *origin;
	LIST_HEAD(, rt_stream) streams; /* the origin among them */
	const struct rt_thread *thread;
	enum cudaStreamCaptureMode mode;
	bool spoiled;
};

/* context.c */
/* Starts the context if need be, and fails if it has a fault. */
cudaError_t rt_device_use(struct rt_device *device);
/* Every wait ends here, with the driver's status.  Prints kernels' output. */
cudaError_t rt_device_waited(struct rt_device *device, cl_int status);
/* Once everything in the context has been discarded. */
void rt_context_close(struct rt_device *device);

/* stream.c */
cudaError_t rt_stream_create(struct rt_device *device, unsigned flags,
    struct rt_stream **stream);
/* It must not be capturing.  Its work still finishes. */
void rt_stream_destroy(struct rt_stream *stream);
void rt_stream_release(struct rt_stream *stream);
void rt_streams_discard(struct rt_device *device);
cudaError_t rt_stream_begin(struct rt_stream *stream);
void rt_stream_added(struct rt_stream *stream);
/* Takes an event of its last command, which then serves as a marker. */
void rt_stream_set_tail(struct rt_stream *stream, cl_event marker);
/* A marker after all its work, which lasts until the next command. */
cudaError_t rt_stream_tail(struct rt_stream *stream, cl_event *marker);
/* The same, with a time that can be read. */
cudaError_t rt_stream_timed_tail(struct rt_stream *stream, cl_event *marker);
/* That again, but always new. */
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
/* Ends a wait that the caller has made, for so many commands. */
cudaError_t rt_stream_passed(struct rt_stream *stream, uint64_t serial);
/* These wait, after which the stream may be gone. */
cudaError_t rt_stream_wait(struct rt_stream *stream);
cudaError_t rt_stream_synchronize(struct rt_stream *stream);
cudaError_t rt_stream_poll(struct rt_stream *stream);
cudaError_t rt_stream_pace(struct rt_stream *stream);
cudaError_t rt_streams_wait(struct rt_device *device);
/* If memory is short, waits for the streams that have some to free. */
cudaError_t rt_block_allocate_patiently(struct rt_device *device,
    enum rt_kind kind, size_t size, struct rt_block **block);
/* Puts in late_status any failure of the commands that have ended. */
void rt_streams_check(struct rt_device *device);
/* How many streams have work that has not finished.  Never waits. */
unsigned rt_streams_count_working(struct rt_device *device);

/* flush.c */
/* After a launch, copy or fill: sees to it that the work starts soon. */
cl_int rt_stream_flush(struct rt_stream *stream);

/* latch.c: on a strict device, work starts only when something needs it. */
/* Before a stream that has no latch is given work. */
cudaError_t rt_latch_close(struct rt_stream *stream);
void rt_latch_release(struct rt_stream *stream);

static inline void
rt_latch_open(struct rt_stream *stream)
{
	if (stream->latch)
		rt_latch_release(stream);
}

void rt_latch_open_for(const struct rt_event *event);
/* Of all streams, or of those that the legacy stream is about to follow. */
void rt_latches_open(struct rt_device *device, bool only_unjoined);

/* task_thread.c */
struct rt_task {
	/* Runs on the stream's own thread, without the lock. */
	cl_int (*run)(void *data);
	void (*dispose)(void *data); /* may be null; called even on failure */
	void *data;
	bool gate; /* may wait for something that the user has yet to do */
};

cudaError_t rt_task_enqueue(struct rt_stream *stream, struct rt_task task);
/* The same, but both of its functions run with the lock. */
cudaError_t rt_task_enqueue_locked(struct rt_stream *stream,
    struct rt_task task);
/* Takes null. */
void rt_tasks_destroy(struct rt_tasks *tasks);

/* host_call.c */
cudaError_t rt_call_enqueue(struct rt_stream *stream,
    const struct rt_call *call);

/* steering.c */
#define RT_HELPERS 16

struct rt_steering {
	struct rt_device *device;
	struct rt_stream *helpers[RT_HELPERS];
};

/* Both functions run with the lock.  An error of the first becomes sticky. */
struct rt_steerer {
	cudaError_t (*steer)(struct rt_steering *steering, void *data);
	void (*dispose)(void *data); /* called even on failure */
	void *data;
};

/* The stream goes on once the steerer has returned and its work has ended. */
cudaError_t rt_steering_enqueue(struct rt_stream *stream,
    struct rt_steerer steerer);
/* For the steerer: one of its streams, and a wait for them all. */
cudaError_t rt_steering_stream(struct rt_steering *steering, unsigned index,
    struct rt_stream **stream);
cudaError_t rt_steering_wait(struct rt_steering *steering);

/* lending.c */
/* Before the command that uses the loan's pages.  Takes null. */
cudaError_t rt_stream_lend(struct rt_stream *stream, struct rt_loan *loan);
/* After it, even on failure, if it has no event for rt_loan_queued. */
cudaError_t rt_stream_end_loan(struct rt_stream *stream, struct rt_loan *loan);
/* Moves part of a block of managed memory, if that migrates. */
cudaError_t rt_stream_prefetch(struct rt_stream *stream,
    const struct rt_block *block, const char *address, size_t size,
    bool to_device);

/* transfer.c */
cudaError_t rt_copy_enqueue(struct rt_stream *stream,
    const struct cudaMemcpy3DParms *copy);
cudaError_t rt_fill_enqueue(struct rt_stream *stream,
    const struct cudaMemsetParams *fill);
/* As an API call does it, outside capture.  These wait where CUDA's would. */
cudaError_t rt_copy_issue(struct rt_stream *stream,
    const struct cudaMemcpy3DParms *copy, bool async);
cudaError_t rt_fill_issue(struct rt_stream *stream,
    const struct cudaMemsetParams *fill, bool async);

/* event.c */
cudaError_t rt_event_create(struct rt_device *device, unsigned flags,
    cudaEvent_t *handle);
/* Takes a stale handle, or null. */
void rt_event_destroy(cudaEvent_t handle);
cudaError_t rt_event_find(cudaEvent_t handle, struct rt_event **event);
cudaError_t rt_event_record(struct rt_stream *stream, cudaEvent_t handle);
cudaError_t rt_event_await(struct rt_stream *stream, cudaEvent_t handle);
/* The state of a recorded event, as the program is to be told it. */
cl_int rt_event_poll(const struct rt_event *event);
/* Waits, after which the event may be gone. */
cudaError_t rt_event_wait(const struct rt_event *event);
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

/* output.c */
/* Pinning its memory takes milliseconds, which a first launch would show. */
void rt_output_foresee(struct rt_device *device);
cudaError_t rt_output_open(struct rt_device *device);
/*
 * Prints what finished kernels have written, and notes their fault.  A stream
 * that is held, if any, stands at a host task and so runs no kernel.
 */
cl_int rt_output_collect(struct rt_device *device,
    const struct rt_stream *held);

/* capture_state.c */
/* Gives it its id.  It ends by leaving the list that its link is in. */
void rt_capture_register(struct rt_capture *capture);
/* Null if it has ended. */
struct rt_capture *rt_capture_find(unsigned long long id);
/* A capture that the legacy stream would have to wait for, or null. */
struct rt_capture *rt_capture_blocking(const struct rt_device *device);
/* Returns the error. */
cudaError_t rt_capture_spoil(struct rt_capture *capture, cudaError_t error);
/* Each of these fails, and spoils the capture, if there is one in the way. */
cudaError_t rt_capture_forbid_in(const struct rt_stream *stream);
cudaError_t rt_capture_forbid_on(const struct rt_device *device);
cudaError_t rt_capture_forbid_legacy(const struct rt_device *device);
cudaError_t rt_capture_forbid_event(const struct rt_event *event);
/* For calls that take effect at once, such as cudaMalloc, in a thread's mode. */
cudaError_t rt_capture_forbid_unsafe(enum cudaStreamCaptureMode mode);

#endif
