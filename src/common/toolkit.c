/*
 * Finding the toolkit directory from where the running command is, so that a
 * build tree works, and so does an installation that has been moved.
 */
#include "config.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "common/common.h"

const char *
toolkit_directory(void)
{
	static const char *const places[] = {"toolkit", "../lib/heddle/toolkit",
	    "../lib64/heddle/toolkit"};
	static char found[PATH_MAX];
	char self[PATH_MAX];

	if (*found)
		return found;
	if (realpath("/proc/self/exe", self)) {
		for (size_t i = 0; i < COUNT_OF(places); i++) {
			const char *place = str_format("%s/%s",
			    path_directory(self), places[i]);

			if (file_is_directory(str_format("%s/lib64", place)) &&
			    realpath(place, found))
				return found;
		}
	}
	if (realpath(TOOLKIT_DIRECTORY, found))
		return found;
	print_error("%s is missing; %s", TOOLKIT_DIRECTORY,
	    file_is_directory("/proc/self")
		? "run make install again"
		: "mount /proc, so that it can be found elsewhere");
	exit(EXIT_FAILURE);
}

bool
toolkit_is_foreign(const char *directory)
{
	const char *path = path_absolute(directory);
	const char *base = path_base(path);

	if (strcmp(base, "stubs") == 0)
		return toolkit_is_foreign(path_directory(path));
	if (strcmp(base, "include") != 0 && strcmp(base, "lib64") != 0 &&
	    strcmp(base, "lib") != 0)
		return false;

	/* By name where we can, so as not even to look inside. */
	const char *root = path_directory(path);
	if (strcmp(root, "/usr/local/cuda") == 0 ||
	    (has_prefix(root, "/usr/local/cuda-") &&
		strcmp(path_directory(root), "/usr/local") == 0))
		return true;
	return strstr(root, "cuda") &&
	    file_is_regular(str_format("%s/include/crt/host_config.h", root));
}
