/*
 * Running kernels for gdb, as the twins of image/debug.h.  Each CUDA thread is a
 * coroutine with a stack of its own, and one runs at a time: on until it meets
 * a barrier, a warp function, or an access that other threads may wait for.
 *
 * May use: stream/ and below.
 */
#ifndef HEDDLE_RUNTIME_DEBUG_H
#define HEDDLE_RUNTIME_DEBUG_H

#include <ucontext.h>

#include "image/debug.h"
#include "image/launch.h"
#include "runtime/stream/stream.h"

#include "heddle/device/grid_layout.h"

/* twins.c.  Both of these need the lock. */
struct rt_twin_launch {
	const struct debug_twin *twin;
	const struct image_kernel *kernel;
	void (*run)(const void *parameters);
};

/* False unless the program is being debugged and the kernel's twin can run. */
bool rt_twin_find(const struct rt_device *device, const struct image *image,
    const struct image_kernel *kernel, struct rt_twin_launch *launch);
cudaError_t rt_twin_enqueue(struct rt_stream *stream,
    const struct rt_twin_launch *launch, const struct launch_header *header,
    const void *parameters);
/* What __heddleDebug does.  The first is where its caller goes on. */
uint64_t rt_twin_serve(uint64_t return_address, uint64_t request,
    const uint64_t arguments[4]);

/*
 * The rest is for this folder, and for src/cli/debug/cuda.py, which reads the
 * members that come first in the next three structs.  Those are all 8 bytes.
 */
enum rt_thread_state {
	RT_THREAD_NEW,
	RT_THREAD_READY,
	RT_THREAD_AT_BARRIER,
	RT_THREAD_IN_WARP, /* it waits in a warp function */
	RT_THREAD_EXITED,
};

struct rt_coroutine {
	uint64_t state;
	uint64_t pc;	      /* just after its last request */
	uint64_t stopped;     /* that request gave DEBUG_STOP */
	uint64_t interrupted; /* from gdb: where it has been set aside, or 0 */

	uint64_t request, arguments[4], result;
	bool visited;	   /* it is to stop in gdb, although it waits */
	cudaError_t fault; /* what ends the launch when it goes on */
	unsigned accesses, atomics;
	struct __heddle_thread own;
	ucontext_t context;
};

struct rt_resident {
	struct rt_resident *next;
	uint64_t rank; /* in the grid */
	struct rt_coroutine *threads;

	char *stacks;
	char *shared; /* its shared memory, while another block runs */
	unsigned live;
	unsigned polls; /* rounds in which a thread may have been waiting */
};

struct rt_focus {
	uint64_t block, thread; /* ranks */
};

/* A range of memory that the launch may use. */
struct rt_known_range {
	uint64_t start, size;
};

#define RT_KNOWN_RANGES 16

struct rt_grid {
	const char *name;
	uint64_t host_thread;
	uint64_t coroutine_size;
	uint64_t grid_size[3], block_size[3];
	struct rt_resident *residents;
	/* The blocks before this one have started, and so have the early ones. */
	uint64_t next_block;
	uint64_t *early, early_count;
	struct rt_focus running;
	volatile uint64_t in_kernel; /* and not in the runtime */
	/* gdb sets these: run the first as soon as may be, or else the second. */
	volatile uint64_t switching;
	struct rt_focus wanted, origin;

	struct rt_twin_launch launch;
	struct rt_device *device;
	struct launch_header header;
	void *parameters;
	unsigned threads; /* in a block */
	struct rt_resident *spares;
	struct rt_resident *block; /* whose shared memory is in place */
	struct rt_coroutine *thread;
	bool polled; /* in this round */
	cudaError_t fault;
	struct rt_known_range known[RT_KNOWN_RANGES];
	unsigned known_count;
	ucontext_t scheduler;
};

/* With a page at its start that nothing may touch. */
#define RT_COROUTINE_STACK ((size_t)1 << 20)

/* The launch that is running. */
extern struct rt_grid *rt_running_grid;

/* schedule.c */
/* Runs all its threads, unless one faults. */
void rt_grid_run(struct rt_grid *grid);
/* On a coroutine: lets the others run. */
void rt_coroutine_yield(struct rt_grid *grid);
/* These give the result of a request, or DEBUG_STOP. */
uint64_t rt_coroutine_wait(struct rt_grid *grid);
uint64_t rt_coroutine_poll(struct rt_grid *grid);
/* Does not return. */
void rt_coroutine_exit(struct rt_grid *grid);

/* meetings.c: each wakes the threads whose wait is over; false if none. */
bool rt_warp_meet(struct rt_coroutine *lanes, unsigned count);
bool rt_block_meet(struct rt_coroutine *threads, unsigned count);

/* services.c: all requests that a thread makes. */
uint64_t rt_coroutine_serve(struct rt_grid *grid, uint64_t request,
    const uint64_t arguments[4]);

#endif
