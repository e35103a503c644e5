/*
 * The caches on disk.  An entry is its bytes and then a digest of its key and
 * those bytes, written under a temporary name and renamed into place.
 */
#include "config.h"

#include "cache/cache.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cache/sha256.h"

#define DEFAULT_MEGABYTES 512

struct entry {
	char *name;
	uint64_t size;
	struct timespec modified;
};

static char *
join(const char *first, const char *second, const char *third)
{
	char *path;

	return asprintf(&path, "%s%s%s", first, second, third) < 0 ? NULL
								   : path;
}

static char *
directory_path(const char *kind)
{
	const char *root = getenv("HEDDLE_CACHE_DIR");

	if (root && *root)
		return join(root, "/", kind);
	root = getenv("XDG_CACHE_HOME");
	if (root && *root == '/')
		return join(root, "/heddle/", kind);
	root = getenv("HOME");
	return root && *root ? join(root, "/.cache/heddle/", kind) : NULL;
}

static void
make_directories(char *path)
{
	for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		(void)mkdir(path, 0700); /* the caller looks at the outcome */
		*slash = '/';
	}
	(void)mkdir(path, 0700);
}

char *
cache_directory(const char *kind)
{
	char *path = directory_path(kind);
	struct stat status;

	if (!path)
		return NULL;
	if (access(path, F_OK) != 0)
		make_directories(path);
	if (stat(path, &status) == 0 && S_ISDIR(status.st_mode) &&
	    status.st_uid == geteuid() &&
	    !(status.st_mode & (S_IWGRP | S_IWOTH)))
		return path;
	free(path);
	return NULL;
}

static uint64_t
size_limit(void)
{
	const char *text = getenv("HEDDLE_CACHE_SIZE");
	char *end = NULL;
	uint64_t megabytes = text ? strtoull(text, &end, 10) : 0;

	if (!text || end == text || *end || megabytes > UINT32_MAX)
		megabytes = DEFAULT_MEGABYTES;
	return megabytes << 20;
}

static int
newest_first(const void *left, const void *right)
{
	const struct timespec *a = &((const struct entry *)left)->modified;
	const struct timespec *b = &((const struct entry *)right)->modified;

	if (a->tv_sec != b->tv_sec)
		return a->tv_sec < b->tv_sec ? 1 : -1;
	return (a->tv_nsec < b->tv_nsec) - (a->tv_nsec > b->tv_nsec);
}

/* As many of the directory's files as there is memory to list. */
static struct entry *
list_entries(DIR *directory, int descriptor, size_t *count)
{
	struct entry *entries = NULL;
	size_t room = 0;

	for (struct dirent *item; (item = readdir(directory));) {
		struct stat status;

		if (fstatat(descriptor, item->d_name, &status,
			AT_SYMLINK_NOFOLLOW) != 0 ||
		    !S_ISREG(status.st_mode))
			continue;
		if (*count == room) {
			room = 2 * room + 64;
			struct entry *more =
			    realloc(entries, room * sizeof *more);
			if (!more)
				break;
			entries = more;
		}

		char *name = strdup(item->d_name);
		if (!name)
			break;
		entries[(*count)++] =
		    (struct entry){name, status.st_size, status.st_mtim};
	}
	return entries;
}

void
cache_trim(const char *directory)
{
	DIR *stream = opendir(directory);
	uint64_t total = 0, limit = size_limit();
	size_t count = 0;

	if (!stream)
		return;

	int descriptor = dirfd(stream);
	struct entry *entries =
	    descriptor < 0 ? NULL : list_entries(stream, descriptor, &count);
	if (entries)
		qsort(entries, count, sizeof *entries, newest_first);
	for (size_t i = 0; entries && i < count; i++) {
		total += entries[i].size;
		if (total > limit)
			(void)unlinkat(descriptor, entries[i].name, 0);
		free(entries[i].name);
	}
	free(entries);
	closedir(stream);
}

char *
cache_read_file(const char *path, size_t *size)
{
	FILE *file = fopen(path, "rbe");
	struct stat status;
	char *bytes = NULL;

	if (!file)
		return NULL;
	errno = EINVAL;
	if (fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode))
		bytes = malloc((size_t)status.st_size + 1);
	if (bytes) {
		*size = fread(bytes, 1, status.st_size, file);
		bytes[status.st_size] = '\0';
		if (*size != (size_t)status.st_size) {
			free(bytes);
			bytes = NULL;
		}
	}

	int reason = errno;
	fclose(file);
	errno = reason;
	return bytes;
}

static void
seal(const char *key, const void *bytes, size_t size,
    char digest[SHA256_TEXT_SIZE])
{
	struct sha256 hash;

	sha256_start(&hash);
	sha256_add_text(&hash, key);
	sha256_add(&hash, bytes, size);
	sha256_finish(&hash, digest);
}

void *
cache_load(const char *kind, const char *key, size_t *size)
{
	char *directory = cache_directory(kind);
	char *path = directory ? join(directory, "/", key) : NULL;
	char *bytes = path ? cache_read_file(path, size) : NULL;
	char digest[SHA256_TEXT_SIZE];
	bool sound = bytes && *size >= sizeof digest;

	if (sound) {
		*size -= sizeof digest;
		seal(key, bytes, *size, digest);
		sound = memcmp(digest, bytes + *size, sizeof digest) == 0;
	}
	if (sound) {
		/* Trimming spares what was used lately. */
		(void)utimensat(AT_FDCWD, path, NULL, 0);
	} else {
		free(bytes);
		bytes = NULL;
	}
	free(path);
	free(directory);
	return bytes;
}

static bool
write_all(int descriptor, const char *bytes, size_t size)
{
	while (size > 0) {
		ssize_t written = write(descriptor, bytes, size);

		if (written < 0 && errno == EINTR)
			continue;
		if (written <= 0)
			return false;
		bytes += written;
		size -= written;
	}
	return true;
}

bool
cache_store(const char *kind, const char *key, const void *bytes, size_t size)
{
	char *directory = cache_directory(kind);
	char *path = directory ? join(directory, "/", key) : NULL;
	char *temporary = path ? join(path, ".", "XXXXXX") : NULL;
	int descriptor = temporary ? mkostemp(temporary, O_CLOEXEC) : -1;
	bool stored = false;

	if (descriptor >= 0) {
		char digest[SHA256_TEXT_SIZE];

		seal(key, bytes, size, digest);
		stored = write_all(descriptor, bytes, size) &&
		    write_all(descriptor, digest, sizeof digest);
		stored = close(descriptor) == 0 && stored &&
		    rename(temporary, path) == 0;
		if (!stored)
			(void)unlink(temporary);
		cache_trim(directory);
	}
	free(temporary);
	free(path);
	free(directory);
	return stored;
}
