/*
 * Looking after PoCL's own cache.  PoCL 3.1 aborts, crashes or fails the build
 * if the disk fills, or if a file there is cut short, as a power cut or an
 * interrupted copy leaves it.  Each program has a directory named by a hash:
 *
 *	KI/JLBM...CNL/program.bc
 *	KI/JLBM...CNL/KERNEL/SHAPE/KERNEL.so
 *
 * PoCL renames its files into place, so one that is short is not being written.
 */
#include "config.h"

#include <dirent.h>
#include <dlfcn.h>
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "cache/cache.h"
#include "runtime/device/device.h"

/* A build takes about 1 MB while it runs, and leaves 100 KB. */
#define ROOM_NEEDED (16 << 20)

/* To check this many takes about as long as to make one binary. */
#define MAX_PROGRAMS_CHECKED 4000

/* A binary starts with this, and has its directory's name at the offset. */
#define BINARY_MAGIC "poclbin"
#define BINARY_NAME_OFFSET 36
#define NAME_LENGTH 40

#define WORKER_SHAPE "/1-1-1-goffs0-smallgrid/"
#define ANY_SHAPE "/0-0-0/"

#define HASH_LETTERS "ABCDEFGHIJKLMNOP"
#define BITCODE_STRING_TABLE 23

bool
rt_pocl_cache_path(char path[PATH_MAX])
{
	const char *named = rt_setting("POCL_CACHE_DIR");
	const char *caches = rt_setting("XDG_CACHE_HOME");
	const char *home = rt_setting("HOME");

	if (named)
		snprintf(path, PATH_MAX, "%s", named);
	else if (caches)
		snprintf(path, PATH_MAX, "%s/pocl/kcache", caches);
	else if (home)
		snprintf(path, PATH_MAX, "%s/.cache/pocl/kcache", home);
	return named || caches || home;
}

bool
rt_pocl_cache_fits(const char *directory)
{
	struct statvfs disk;

	return cache_has_room(directory, ROOM_NEEDED) &&
	    statvfs(directory, &disk) == 0 && !(disk.f_flag & ST_NOEXEC);
}

/* The linker puts the table of sections last. */
static bool
library_is_whole(int file, uint64_t size)
{
	ElfW(Ehdr) header;

	return pread(file, &header, sizeof header, 0) == sizeof header &&
	    memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 &&
	    header.e_shoff + (uint64_t)header.e_shnum * header.e_shentsize <=
	    size;
}

/*
 * After four bytes of magic come blocks, each led by a word with its kind and
 * one with its length in words.  The string table is the last.
 */
static bool
bitcode_is_whole(int file, uint64_t size)
{
	uint32_t block[2];

	for (uint64_t at = 4;
	    pread(file, block, sizeof block, (off_t)at) == sizeof block &&
	    block[1];) {
		at += sizeof block + 4 * (uint64_t)block[1];
		if ((block[0] >> 2 & 0xff) == BITCODE_STRING_TABLE)
			return at <= size;
	}
	return false;
}

static void
repair_file(int directory, const char *name,
    bool (*is_whole)(int file, uint64_t size))
{
	int file = openat(directory, name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
	struct stat status;

	if (file < 0)
		return;
	if (fstat(file, &status) == 0 && S_ISREG(status.st_mode) &&
	    !is_whole(file, status.st_size) &&
	    unlinkat(directory, name, 0) == 0)
		rt_log("removed a damaged %s from PoCL's cache", name);
	(void)close(file);
}

static bool
is_hash(const char *name, size_t length)
{
	return strspn(name, HASH_LETTERS) == length && !name[length];
}

/* How far a directory is from the top of the cache. */
enum depth {
	DEPTH_TOP,
	DEPTH_GROUP,
	DEPTH_PROGRAM,
	DEPTH_KERNEL,
	DEPTH_SHAPE
};

/* The user chose the top directory, so it may hold other files too. */
static void
repair_directory(int parent, const char *path, enum depth depth)
{
	int directory = openat(parent, path, O_DIRECTORY | O_CLOEXEC);
	DIR *stream = directory < 0 ? NULL : fdopendir(directory);

	if (!stream) {
		if (directory >= 0)
			(void)close(directory);
		return;
	}
	for (struct dirent *item; (item = readdir(stream));) {
		const char *name = item->d_name, *suffix = strrchr(name, '.');

		if ((depth == DEPTH_TOP && !is_hash(name, 2)) ||
		    (depth == DEPTH_GROUP && !is_hash(name, NAME_LENGTH - 3)))
			continue;
		if (suffix && !strcmp(suffix, ".bc"))
			repair_file(directory, name, bitcode_is_whole);
		else if (suffix && !strcmp(suffix, ".so"))
			repair_file(directory, name, library_is_whole);
		else if (*name != '.' && item->d_type != DT_REG &&
		    depth < DEPTH_SHAPE)
			repair_directory(directory, name, depth + 1);
	}
	closedir(stream);
}

/* Hashes spread evenly, so the groups AA to AP hold a sixteenth. */
bool
rt_pocl_cache_is_large(void)
{
	char top[PATH_MAX], path[PATH_MAX + 3];
	size_t programs = 0;

	if (!rt_pocl_cache_path(top))
		return false;
	for (const char *letter = HASH_LETTERS; *letter; letter++) {
		snprintf(path, sizeof path, "%s/A%c", top, *letter);

		DIR *group = opendir(path);
		if (!group)
			continue;
		for (struct dirent *item; (item = readdir(group));)
			programs += *item->d_name != '.';
		closedir(group);
	}
	return 16 * programs > MAX_PROGRAMS_CHECKED;
}

/*
 * PoCL 3.1 removes a program's bitcode before it renames a new one into place, and
 * fails the build if another process has just done the same.  The rename is enough.
 */
static int
remove_unless_bitcode(const char *path)
{
	const char *name = strrchr(path, '/');

	return name && strcmp(name, "/program.bc") == 0 ? 0 : remove(path);
}

static void
prepare_for_source(void)
{
	const char *keeps = rt_setting("POCL_KERNEL_CACHE");
	char path[PATH_MAX];

	/* If it keeps nothing, it does mean to remove them. */
	if (!keeps || strcmp(keeps, "0") != 0)
		rt_imports_redirect("libpocl.so",
		    &(struct rt_import){.name = "remove",
			.replacement = (void *)remove_unless_bitcode},
		    1);
	if (rt_pocl_cache_path(path) && !rt_pocl_cache_is_large())
		repair_directory(AT_FDCWD, path, DEPTH_TOP);
}

/*
 * To make a binary, PoCL first compiles the kernel for work-groups of any shape,
 * which takes longer than its own build did and is never run.  So the code that
 * it has just loaded gets that one's name too.
 */
void
rt_pocl_cache_spare_compile(void *library)
{
	struct link_map *loaded;
	char path[PATH_MAX];

	if (dlinfo(library, RTLD_DI_LINKMAP, (void *)&loaded) != 0)
		return;

	const char *shape = strstr(loaded->l_name, WORKER_SHAPE);

	if (!shape)
		return;

	int length = (int)(shape - loaded->l_name);

	snprintf(path, sizeof path, "%.*s" ANY_SHAPE, length, loaded->l_name);
	(void)mkdir(path, S_IRWXU);
	snprintf(path, sizeof path, "%.*s" ANY_SHAPE "%s", length,
	    loaded->l_name, shape + strlen(WORKER_SHAPE));
	/* If this fails, PoCL compiles. */
	if (link(loaded->l_name, path) != 0 && errno != EEXIST)
		rt_log("could not link %s", path);
}

void
rt_pocl_cache_repair(const struct rt_device *device, const void *binary,
    size_t size)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	const char *name = binary && size > BINARY_NAME_OFFSET + NAME_LENGTH &&
		memcmp(binary, BINARY_MAGIC, sizeof BINARY_MAGIC) == 0
	    ? (const char *)binary + BINARY_NAME_OFFSET
	    : NULL;
	char top[PATH_MAX], path[PATH_MAX + NAME_LENGTH + 1];

	if (!strstr(device->platform_name, "Portable Computing Language"))
		return;
	/* Only a binary tells which directory is the program's. */
	if (!name || name[NAME_LENGTH] ||
	    strspn(name, HASH_LETTERS "/") != NAME_LENGTH) {
		(void)pthread_once(&once, prepare_for_source);
	} else if (rt_pocl_cache_path(top)) {
		snprintf(path, sizeof path, "%s/%.*s", top, NAME_LENGTH, name);
		repair_directory(AT_FDCWD, path, DEPTH_PROGRAM);
	}
}
