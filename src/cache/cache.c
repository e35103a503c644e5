/*
 * The caches on disk.  An entry is its bytes and then a digest of its key and
 * those bytes, written under a temporary name and renamed into place.
 */
#include "config.h"

#include "cache/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cache/sha256.h"

/* A cache never takes the last of a disk, which others need more. */
#define ROOM_LEFT (4 << 20)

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

bool
cache_make_directories(const char *path, mode_t mode)
{
	char *partial = join(path, "/", "");
	struct stat status;

	if (!partial)
		return false;
	for (char *slash = partial; (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		(void)mkdir(partial, mode); /* only the outcome matters */
		*slash = '/';
	}
	free(partial);
	return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

char *
cache_directory(const char *kind)
{
	char *path = directory_path(kind);
	struct stat status;

	if (!path)
		return NULL;
	if (access(path, F_OK) != 0)
		(void)cache_make_directories(path, S_IRWXU);
	if (stat(path, &status) == 0 && S_ISDIR(status.st_mode) &&
	    status.st_uid == geteuid() &&
	    !(status.st_mode & (S_IWGRP | S_IWOTH)))
		return path;
	free(path);
	return NULL;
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
	int descriptor =
	    temporary && cache_has_room(directory, size + ROOM_LEFT)
	    ? mkostemp(temporary, O_CLOEXEC)
	    : -1;
	bool stored = false;

	if (descriptor >= 0) {
		char digest[SHA256_TEXT_SIZE];

		seal(key, bytes, size, digest);
		stored = write_all(descriptor, bytes, size) &&
		    write_all(descriptor, digest, sizeof digest);
		stored = close(descriptor) == 0 && stored &&
		    rename(temporary, path) == 0;
		if (stored)
			cache_count(directory, key);
		else
			(void)unlink(temporary);
	}
	free(temporary);
	free(path);
	free(directory);
	return stored;
}
