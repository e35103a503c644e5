/* Builders: processes that build a module's kernels ahead.  See builders.c. */
#ifndef HEDDLE_RUNTIME_BUILDERS_H
#define HEDDLE_RUNTIME_BUILDERS_H

#include "runtime/kernel/kernel.h"

#define RT_MAX_ERRANDS 64

/* In memory that the program and its builders share.  The image follows. */
struct rt_errands {
	char version[32]; /* Heddle's, since the caches' keys have it */
	uint64_t image_size;
	int device;
	dim3 grid;
	unsigned count;
	struct rt_errand {
		uint32_t kernel; /* by index */
		dim3 block;
		/* 0 while it is free, then who builds it, then RT_ERRAND_DONE. */
		_Atomic pid_t builder;
	} list[RT_MAX_ERRANDS];
};

#define RT_ERRAND_DONE (-1)

/*
 * Before a plan's program is got.  Starts builders for the module's other
 * kernels, or waits for the one that is at work on this launch.
 */
void rt_builders_meet(struct rt_device *device, struct rt_kernel *kernel,
    const struct rt_launch *launch, const struct rt_plan *plan);
/* Takes null. */
void rt_builders_dismiss(struct rt_builders *builders);

#endif
