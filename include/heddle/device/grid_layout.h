/*
 * What kernels and the runtime share for grid-wide barriers and child grids.
 * It is plain C, and part of the launch protocol (src/image/launch.h).
 */
#ifndef HEDDLE_DEVICE_GRID_LAYOUT_H
#define HEDDLE_DEVICE_GRID_LAYOUT_H

/* Zeros at first.  Each barrier leaves arrived at zero again. */
struct __heddle_grid_barrier {
	unsigned arrived;
	unsigned unused[31]; /* keeps those who wait off its cache line */
	unsigned passed;     /* how many barriers have been completed */
};

/* How many grids can write to one queue at once. */
#define __HEDDLE_QUEUE_GRIDS 256
/* Room for every cudaDeviceAttr, and for every cudaLimit. */
#define __HEDDLE_QUEUE_ATTRIBUTES 160
#define __HEDDLE_QUEUE_LIMITS 8

/* A kernel's requests follow this.  The runtime empties it after reading. */
struct __heddle_queue {
	unsigned used; /* in bytes; over the capacity if some did not fit */
	unsigned refused; /* not 0 once a launch has been one too many */
	unsigned handles; /* streams and events that have been made */
	unsigned pending[__HEDDLE_QUEUE_GRIDS]; /* each grid's launches */

	/* Kernels only read the rest. */
	unsigned capacity;
	int device, device_count, cache_config;
	unsigned unused;
	unsigned long long limits[__HEDDLE_QUEUE_LIMITS];
	int attributes[__HEDDLE_QUEUE_ATTRIBUTES];
};

/* The hidden parameter of a kernel that makes requests. */
struct __heddle_children {
	struct __heddle_queue *queue;
	unsigned grid;	     /* which of the queue's grids this is */
	unsigned room;	     /* for pending launches, beside its ancestors */
	unsigned max_shared; /* the most that any kernel of the module takes */
	unsigned unused;
};

enum __heddle_request_kind {
	__heddle_request_none,	 /* room that was not used after all */
	__heddle_request_launch, /* the kernel's parameters follow */
	__heddle_request_copy,	 /* a struct __heddle_transfer follows */
	__heddle_request_fill,	 /* likewise, with no source */
	__heddle_request_wait	 /* a stream waits for an event */
};

struct __heddle_shape {
	unsigned grid[3], block[3];
	unsigned long long shared;
};

struct __heddle_request {
	unsigned size; /* with what follows; a multiple of 16, or 0 to end */
	unsigned short kind;
	unsigned short grid;
	unsigned long long stream;
	unsigned long long block; /* its rank: each has its own stream 0 */
	unsigned long long kernel; /* an image_kernel's address */
	struct __heddle_shape shape;
};

struct __heddle_transfer {
	struct {
		unsigned long long address, pitch, rows;
	} to, from;
	unsigned long long width, height, depth;
	unsigned long long value;
};

/* What each thread keeps. */
struct __heddle_thread {
	struct __heddle_shape shape; /* these two are from the last <<< >>> */
	unsigned long long stream;
	unsigned last_error;
	unsigned has_launched;
};

#endif
