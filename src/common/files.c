/*
 * Whole files, and the names of files.
 */
#include "config.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/common.h"

bool
file_read(const char *path, struct strbuf *contents)
{
	char block[65536];
	struct stat status;
	ssize_t count;

	*contents = (struct strbuf){0};
	strbuf_add_text(contents, "");
	int descriptor = open(path, O_RDONLY | O_CLOEXEC);
	if (descriptor < 0)
		return false;
	if (fstat(descriptor, &status) == 0 && status.st_size > 0) {
		contents->capacity = (size_t)status.st_size + 1;
		contents->data = pool_allocate(contents->capacity);
	}
	while ((count = read(descriptor, block, sizeof block)) > 0)
		strbuf_add(contents, block, (size_t)count);

	int error = errno;
	close(descriptor);
	errno = error;
	return count == 0;
}

/* Null for a device or a link, and where the directory takes no new file. */
static FILE *
open_draft(const char *path, const char *draft)
{
	struct stat status;

	if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode))
		return NULL;
	process_remove_at_exit(draft);
	return fopen(draft, "wbx");
}

bool
file_write(const char *path, const void *bytes, size_t size)
{
	const char *draft = str_format("%s.%d.tmp", path, (int)getpid());
	FILE *file = open_draft(path, draft);
	bool drafted = file != NULL;

	if (!drafted && !(file = fopen(path, "wb")))
		return print_error("cannot write %s: %s", path,
		    strerror(errno));

	bool written = size == 0 || fwrite(bytes, 1, size, file) == size;
	if (fclose(file) == 0 && written &&
	    (!drafted || rename(draft, path) == 0))
		return true;
	print_error("cannot write %s: %s", path, strerror(errno));
	if (!drafted && file_is_regular(path) && truncate(path, 0) != 0)
		print_error("%s is left incomplete", path);
	return false;
}

bool
file_is_regular(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

off_t
file_size(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 ? status.st_size : 0;
}

bool
file_is_directory(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool
file_is_same(const char *a, const char *b)
{
	struct stat first, second;

	return stat(a, &first) == 0 && stat(b, &second) == 0 &&
	    first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

const char *
file_version(const char *path)
{
	struct stat status;

	if (stat(path, &status) != 0)
		return "";
	return str_format("%lld %lld.%ld", (long long)status.st_size,
	    (long long)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

const char *
path_base(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

const char *
path_directory(const char *path)
{
	const char *slash = strrchr(path, '/');

	if (!slash)
		return ".";
	return slash == path ? "/" : str_copy(path, (size_t)(slash - path));
}

const char *
path_suffix(const char *path)
{
	const char *dot = strrchr(path_base(path), '.');

	return dot ? dot : "";
}

const char *
path_without_suffix(const char *path)
{
	return str_copy(path, strlen(path) - strlen(path_suffix(path)));
}

/* Like clang, prefer the shell's name for it, which may hold links. */
static const char *
working_directory(void)
{
	const char *logical = getenv("PWD");

	if (logical && *logical == '/' && file_is_same(logical, "."))
		return logical;

	char physical[PATH_MAX];
	return getcwd(physical, sizeof physical) ? str_format("%s", physical)
						 : "";
}

const char *
path_absolute(const char *path)
{
	const char *base = *path == '/' ? "" : working_directory();
	char *parts = str_format("%s/%s", base, path);
	char *result = pool_allocate(strlen(parts) + 1);
	char *end = result;

	for (const char *part; (part = strsep(&parts, "/"));) {
		if (strcmp(part, "..") == 0) {
			while (end > result && *end != '/')
				end--;
			*end = '\0';
		} else if (*part && strcmp(part, ".") != 0) {
			*end++ = '/';
			end = stpcpy(end, part);
		}
	}
	return *result ? result : "/";
}

bool
path_is_library_header(const char *path)
{
	static const char *const directories[] = {"/usr/include/", "/usr/lib/",
	    "/include/c++/", "include/heddle/", "/include/thrust/",
	    "/include/cub/", "/cccl/", "/toolkit/include/"};

	for (size_t i = 0; i < COUNT_OF(directories); i++)
		if (strstr(path, directories[i]))
			return true;
	return false;
}
