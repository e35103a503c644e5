/*
 * Finding the toolkit directory from where the running command is, so that a
 * build tree works, and so does an installation that has been moved.
 */
#include "config.h"

#include <limits.h>
#include <stdlib.h>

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
		for (size_t i = 0; i < TOOL_COUNT(places); i++) {
			const char *place = tool_format("%s/%s",
			    path_directory(self), places[i]);

			if (file_is_directory(tool_format("%s/lib64", place)) &&
			    realpath(place, found))
				return found;
		}
	}
	if (realpath(TOOLKIT_DIRECTORY, found))
		return found;
	tool_error("%s is missing; run make install again", TOOLKIT_DIRECTORY);
	exit(EXIT_FAILURE);
}
