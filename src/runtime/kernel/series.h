/* A series: small launches that one OpenCL launch runs in turn.  See series.c. */
#ifndef HEDDLE_RUNTIME_SERIES_H
#define HEDDLE_RUNTIME_SERIES_H

#include "runtime/kernel/kernel.h"

#define RT_SERIES_MEMBERS 32
#define RT_SERIES_TABLE_SIZE 4096

/* A kernel with one shape of block, known by the program that runs it alone. */
struct rt_member {
	struct rt_kernel *kernel;
	const struct rt_program *program;
};

/* series.cl, linked with some members.  It lasts as long as its context. */
struct rt_series_program {
	struct rt_series_program *next;
	uint64_t serial;
	cl_kernel kernel;
	size_t max_group; /* 0 if the driver could not build it */
	unsigned count;
	uint64_t members[RT_SERIES_MEMBERS]; /* their programs' serials */
};

/* The steps so far, and what they need. */
struct rt_series_table {
	unsigned char bytes[RT_SERIES_TABLE_SIZE];
	uint32_t words, tickets;
	size_t groups, group, shared_size;
};

/* One that is being gathered.  With a null program it takes no launch. */
struct rt_series {
	struct rt_stream *stream;
	const struct rt_series_program *program;
	const struct rt_launch *lone; /* its step, if it has just one */
	struct rt_series_table table;
};

/* series.c */
/* Whether a launch whose own program has been built could be a step. */
bool rt_series_member(struct rt_device *device, const struct rt_launch *launch,
    struct rt_member *member);
/* The launch must last until the series ends. */
cudaError_t rt_series_add(struct rt_series *series,
    const struct rt_launch *launch, bool *added);
/* Enqueues its steps.  It can then take more. */
cudaError_t rt_series_end(struct rt_series *series);
/* The count is the address of a word that is zero, and will be again. */
cl_int rt_series_run(cl_kernel kernel, cl_command_queue queue,
    const struct rt_series_table *table, uint64_t count, cl_event *event);

/* series_program.c */
bool rt_series_suit(const struct rt_device *device);
/* Waits.  Gives the program's serial, or 0 if launches must do without. */
uint64_t rt_series_build(struct rt_device *device,
    const struct rt_member *members, unsigned count);
/* Null if the context has none with this serial. */
const struct rt_series_program *rt_series_find(const struct rt_device *device,
    uint64_t serial);
void rt_series_discard(struct rt_device *device);

#endif
