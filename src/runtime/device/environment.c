/*
 * Giving PoCL what it needs of an environment that a grader has stripped.
 *
 * PoCL 3.1 aborts if there is no PATH in which to find the linker, or no /sys in
 * which to find the machine's memory.  If it cannot write to its cache, it offers
 * no device or fails every build.
 */
#include "config.h"

#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/device/device.h"

/* Only a write tells of a quota. */
static bool
takes_a_file(const char *directory)
{
	char path[PATH_MAX + 16];

	snprintf(path, sizeof path, "%s/heddle-XXXXXX", directory);

	int file = mkostemp(path, O_CLOEXEC);
	if (file < 0)
		return false;
	(void)unlink(path);

	static const char block[4096];
	bool written = write(file, block, sizeof block) == sizeof block;
	return close(file) == 0 && written && rt_pocl_cache_fits(directory);
}

/* With no home, PoCL would share a directory with every other user. */
static bool
cache_is_usable(void)
{
	char path[PATH_MAX];

	if (!rt_pocl_cache_path(path))
		return false;

	/* PoCL makes the directories that are missing. */
	while (*path && access(path, F_OK) != 0) {
		char *slash = strrchr(path, '/');

		if (!slash)
			return takes_a_file(".");
		*slash = '\0';
	}
	return takes_a_file(path);
}

/* It will hold code that gets run, so nobody else may have made it. */
static bool
move_cache(const char *parent)
{
	char path[PATH_MAX];
	struct stat status;

	if (!parent)
		return false;
	snprintf(path, sizeof path, "%s/heddle-pocl-%u", parent, geteuid());
	(void)mkdir(path, 0700);
	if (lstat(path, &status) != 0 || !S_ISDIR(status.st_mode) ||
	    status.st_uid != geteuid() ||
	    status.st_mode & (S_IWGRP | S_IWOTH) || !takes_a_file(path) ||
	    setenv("POCL_CACHE_DIR", path, 1) != 0)
		return false;
	rt_log("PoCL cannot write to its cache, so it gets %s", path);
	return true;
}

/* PoCL asks hwloc, which takes this in place of what it would read in /sys. */
static void
describe_machine(void)
{
	char text[96];
	cpu_set_t cores;

	if (access("/sys/devices/system/cpu/cpu0", F_OK) == 0 ||
	    sched_getaffinity(0, sizeof cores, &cores) != 0)
		return;
	snprintf(text, sizeof text, "numa:1(memory=%ld) core:%d pu:1",
	    sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE), CPU_COUNT(&cores));
	(void)setenv("HWLOC_SYNTHETIC", text, 0);
}

bool
rt_environment_prepare(void)
{
	char path[256];

	/* The value that exec already assumes. */
	if (!getenv("PATH") && confstr(_CS_PATH, path, sizeof path) > 0)
		(void)setenv("PATH", path, 0);
	describe_machine();
	return cache_is_usable() || move_cache(rt_setting("TMPDIR")) ||
	    move_cache("/tmp") || move_cache("/dev/shm");
}

const char *
rt_system_path(const char *path, char result[PATH_MAX])
{
	const char *root = rt_setting("HEDDLE_SYSTEM_ROOT");

	snprintf(result, PATH_MAX, "%s%s", root ? root : "", path);
	return result;
}
