/* Surviving a kernel's illegal access on a CPU. */
#ifndef HEDDLE_RUNTIME_GUARD_H
#define HEDDLE_RUNTIME_GUARD_H

#include "runtime/device/device.h"

/* A kernel that has been built.  The links are guarded by guard.c's lock. */
struct rt_guarded {
	LIST_ENTRY(rt_guarded) link;
	const struct image_kernel *info; /* null unless it is in the list */
	atomic_uint_fast64_t launch;	 /* the number of its latest */
};

/* When a CPU's context starts. */
void rt_guard_start(struct rt_device *device);
void rt_guard_add(struct rt_guarded *kernel, const struct image_kernel *info);
/* Takes one that was never added. */
void rt_guard_remove(struct rt_guarded *kernel);
/* Before each launch on a CPU. */
void rt_guard_launch(const struct rt_device *device, struct rt_guarded *kernel);
/* Whether a kernel has faulted since the context began.  Needs no lock. */
bool rt_guard_faulted(const struct rt_device *device);
/* After each wait for a CPU. */
void rt_guard_waited(const struct rt_device *device);
void rt_guard_discard(const struct rt_device *device);

/* guard_stub.c */
/* How PoCL runs one work-group. */
typedef void (*rt_group_function)(void *arguments, void *context, size_t x,
    size_t y, size_t z);

struct rt_group {
	void *function; /* an rt_group_function */
	const char *entry;
};

typedef void (*rt_group_runner)(void *arguments, void *context, size_t x,
    size_t y, size_t z, const struct rt_group *group);

/*
 * Has PoCL call the runner instead, for the kernels whose entry is wanted.
 * False if that cannot be done.
 */
bool rt_groups_intercept(rt_group_runner runner,
    bool (*wanted)(const char *entry));

#endif
