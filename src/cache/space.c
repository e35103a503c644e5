/*
 * Keeping a cache's directory within HEDDLE_CACHE_SIZE, in blocks of the disk.
 *
 * A small file there holds a tally, to which each store adds.  Only when that
 * passes the limit, or is lost, is the directory listed and trimmed.  Trimming
 * frees a tenth more than it must, so that it is seldom needed.
 */
#include "config.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "cache/cache.h"

#define DEFAULT_MEGABYTES 512
#define TALLY ".tally"
/* The most that one more name adds to a directory, on average. */
#define NAME_SPACE 160
#define INODES_NEEDED 64

struct entry {
	char *name;
	uint64_t size;
	struct timespec modified;
};

struct tally {
	uint64_t bytes;
	uint64_t complement; /* which tells of damage */
};

bool
cache_has_room(const char *directory, uint64_t bytes)
{
	struct statvfs disk;

	/* A total of zero means that the file system keeps no such count. */
	return statvfs(directory, &disk) == 0 &&
	    (!disk.f_blocks ||
		(uint64_t)disk.f_bavail * disk.f_frsize >= bytes) &&
	    (!disk.f_files || disk.f_favail >= INODES_NEEDED);
}

/* Some file systems give a new file its blocks only later. */
static uint64_t
space_of(const struct stat *status)
{
	uint64_t blocks = (uint64_t)status->st_blocks * 512;

	return blocks > (uint64_t)status->st_size ? blocks
						  : (uint64_t)status->st_size;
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
		    !S_ISREG(status.st_mode) || !strcmp(item->d_name, TALLY))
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
		    (struct entry){name, space_of(&status), status.st_mtim};
	}
	return entries;
}

/* Returns the space that is still in use. */
static uint64_t
trim(DIR *stream, int directory, uint64_t limit)
{
	size_t count = 0;
	struct entry *entries = list_entries(stream, directory, &count);
	struct stat status;
	uint64_t used = 0;

	/* A directory never shrinks, and must not crowd out all its files. */
	if (fstat(directory, &status) == 0)
		used = space_of(&status) + status.st_blksize;
	if (used > limit / 2)
		used = limit / 2;
	if (!entries)
		return used;

	qsort(entries, count, sizeof *entries, newest_first);
	for (size_t i = 0; i < count; i++) {
		if (used + entries[i].size <= (i ? limit - limit / 10 : limit))
			used += entries[i].size;
		else
			(void)unlinkat(directory, entries[i].name, 0);
		free(entries[i].name);
	}
	free(entries);
	return used;
}

static void
update_tally(DIR *stream, int directory, int file, uint64_t added)
{
	uint64_t limit = size_limit();
	struct tally tally;

	if (file >= 0 && pread(file, &tally, sizeof tally, 0) == sizeof tally &&
	    tally.complement == ~tally.bytes && tally.bytes + added <= limit)
		tally.bytes += added;
	else
		tally.bytes = trim(stream, directory, limit);
	tally.complement = ~tally.bytes;
	if (file >= 0 &&
	    (!limit || pwrite(file, &tally, sizeof tally, 0) != sizeof tally))
		(void)unlinkat(directory, TALLY, 0);
}

void
cache_count(const char *directory, const char *name)
{
	DIR *stream = opendir(directory);
	struct stat status;

	if (!stream)
		return;

	int descriptor = dirfd(stream);
	if (descriptor >= 0 && fstatat(descriptor, name, &status, 0) == 0) {
		int file = openat(descriptor, TALLY,
		    O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);

		/* Without the lock, the tally may only miss a few stores. */
		if (file >= 0)
			(void)flock(file, LOCK_EX);
		update_tally(stream, descriptor, file,
		    space_of(&status) + NAME_SPACE);
		if (file >= 0) {
			/* A child forked meanwhile would keep the lock. */
			(void)flock(file, LOCK_UN);
			(void)close(file);
		}
	}
	closedir(stream);
}
