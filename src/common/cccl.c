/*
 * Finding CCCL, the library that holds Thrust, CUB and libcu++.  Heddle uses
 * the real one, and a distribution's may be older than programs need.
 */
#include "config.h"

#include <stdlib.h>
#include <string.h>

#include "common/common.h"

#define VERSION_LINE "#define THRUST_VERSION "

/* The directories of headers in an installation.  The first has Thrust. */
static const char *const layouts[][3] = {
    {"include/cccl"},
    {"include"},
    {"thrust", "cub", "libcudacxx/include"}, /* a clone of its repository */
    {"."},
};

/* 0 if Thrust is not there. */
static unsigned
read_version(const char *directory)
{
	struct strbuf text;
	const char *line =
	    file_read(str_format("%s/thrust/version.h", directory), &text)
	    ? strstr(text.data, VERSION_LINE)
	    : NULL;

	return line ? (unsigned)strtoul(line + strlen(VERSION_LINE), NULL, 10)
		    : 0;
}

/* Compilers search these last, and it breaks their own headers to move them. */
static bool
is_searched_anyway(const char *directory)
{
	return file_is_same(directory, "/usr/include") ||
	    file_is_same(directory, "/usr/local/include");
}

static struct cccl
look_in(const char *place)
{
	struct cccl found = {0};

	for (size_t i = 0; !found.version && i < COUNT_OF(layouts); i++) {
		found.version =
		    read_version(str_format("%s/%s", place, layouts[i][0]));
		for (size_t j = 0;
		    found.version && j < COUNT_OF(*layouts) && layouts[i][j];
		    j++) {
			const char *directory = path_absolute(
			    str_format("%s/%s", place, layouts[i][j]));

			if (!is_searched_anyway(directory))
				strlist_add(&found.directories, directory);
		}
	}
	return found;
}

/* A path under the directory that a variable names, or null. */
static const char *
under(const char *variable, const char *path)
{
	const char *value = getenv(variable);

	return value && *value ? str_format("%s/%s", value, path) : NULL;
}

struct cccl
cccl_find(bool has_cxx17)
{
	const char *chosen = under(CCCL_VARIABLE, ".");
	const char *data = under("XDG_DATA_HOME", "heddle/cccl");
	const char *const places[] = {data
		? data
		: under("HOME", ".local/share/heddle/cccl"),
	    str_format("%s/cccl", toolkit_directory()),
	    /* Not all of its include, which may have NVIDIA's other headers. */
	    under("CONDA_PREFIX", "include/cccl"), "/usr/local", "/usr"};

	if (chosen)
		return look_in(chosen);
	for (size_t i = 0; i < COUNT_OF(places); i++) {
		struct cccl found =
		    places[i] ? look_in(places[i]) : (struct cccl){0};

		if (found.version && (has_cxx17 || found.version < CCCL_THIRD))
			return found;
	}
	return (struct cccl){0};
}
