/* PoCL's own cache, which it cannot work without and takes on trust. */
#ifndef HEDDLE_POCL_CACHE_H
#define HEDDLE_POCL_CACHE_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

struct rt_device;

/* False if the environment names no directory that is the user's own. */
bool rt_pocl_cache_path(char path[PATH_MAX]);
/* Whether the directory's disk has room for builds, and lets them run. */
bool rt_pocl_cache_fits(const char *directory);
/*
 * Removes the damaged files that a build might use, so that PoCL makes them
 * again.  The binary is null for a build from source.
 */
void rt_pocl_cache_repair(const struct rt_device *device, const void *binary,
    size_t size);
/* Too large to check whole, so that only programs with a binary are checked. */
bool rt_pocl_cache_is_large(void);

#endif
