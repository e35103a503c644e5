/*
 * The caches on disk: one private directory for each kind of entry.  A cache
 * that cannot be used is simply empty, so nothing here is an error.
 */
#ifndef HEDDLE_CACHE_H
#define HEDDLE_CACHE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

/* These are linked into users' programs, which may have the short names. */
#define cache_directory heddle_cache_directory
#define cache_has_room heddle_cache_has_room
#define cache_count heddle_cache_count
#define cache_load heddle_cache_load
#define cache_store heddle_cache_store
#define cache_make_directories heddle_cache_make_directories
#define cache_read_file heddle_cache_read_file

/* cache.c */

/*
 * Creates the directory and returns its path, which the caller frees.  Returns
 * null unless it belongs to this user and nobody else can write to it.
 */
char *cache_directory(const char *kind);

/* The entry's bytes, which the caller frees, or null if absent or damaged. */
void *cache_load(const char *kind, const char *key, size_t *size);
/* Other processes see the whole entry or none of it. */
bool cache_store(const char *kind, const char *key, const void *bytes,
    size_t size);

/* A whole regular file and then a NUL; the caller frees it.  Sets errno. */
char *cache_read_file(const char *path, size_t *size);
/* As mkdir -p.  True if the path is then a directory. */
bool cache_make_directories(const char *path, mode_t mode);

/* space.c */

/* Whether the directory's disk has this many bytes free, and some inodes. */
bool cache_has_room(const char *directory, uint64_t bytes);
/*
 * Counts a new file of a cache's directory against HEDDLE_CACHE_SIZE.  Past
 * that, the files modified longest ago are removed.
 */
void cache_count(const char *directory, const char *name);

#endif
