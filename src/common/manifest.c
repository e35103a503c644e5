/*
 * Manifests: whether the files that went into something are still the same.
 *
 *	(PATH 0 STAMP 0 DETAIL 0)... 0
 *
 * Where the stamp is the same, so is the rest, and one stat is all it takes.
 * Otherwise the detail decides, so that a fresh checkout, whose stamps all
 * differ, still matches.  A file's detail is its SHA-256, if that is recorded.
 * A directory's path ends with a slash, and its detail says which names are
 * there: "+a.h/-b.h/>sys/" has the file a.h, no b.h, and the directory sys.
 */
#include "config.h"

#include <stdint.h>
#include <string.h>
#include <sys/stat.h>

#include "cache/sha256.h"
#include "common/common.h"

/* The stamp of a directory that does not exist. */
#define ABSENT "absent"

static const char *
stamp_of(const struct stat *s)
{
	return str_format("%ju %jd %jd.%ld", (uintmax_t)s->st_ino,
	    (intmax_t)s->st_size, (intmax_t)s->st_ctim.tv_sec,
	    s->st_ctim.tv_nsec);
}

static const char *
hash_of(const char *path)
{
	char *digest = pool_allocate(SHA256_TEXT_SIZE);
	struct strbuf contents;
	struct sha256 hash;

	if (file_read(path, &contents)) {
		sha256_start(&hash);
		sha256_add(&hash, contents.data, contents.size);
		sha256_finish(&hash, digest);
	}
	return digest;
}

static bool
is_later(struct timespec a, struct timespec b)
{
	return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec
				    : a.tv_nsec > b.tv_nsec;
}

static void
add_record(struct strbuf *manifest, const char *path, const char *stamp,
    const char *detail)
{
	const char *fields[] = {path, stamp, detail};

	for (size_t i = 0; i < COUNT_OF(fields); i++)
		strbuf_add(manifest, fields[i], strlen(fields[i]) + 1);
}

bool
manifest_add(struct strbuf *manifest, const char *path, bool with_hash,
    const struct timespec *read_at)
{
	const char *hash = with_hash ? hash_of(path) : "";
	struct stat s;

	if (stat(path, &s) != 0 || (read_at && is_later(s.st_ctim, *read_at)))
		return false;
	add_record(manifest, path, stamp_of(&s), hash);
	return true;
}

/* The mark for a name in a directory's detail. */
static char
kind_of(const char *path)
{
	struct stat s;

	if (stat(path, &s) != 0)
		return '-';
	return S_ISDIR(s.st_mode) ? '>' : '+';
}

/* Takes the names from *next on that start with the same part. */
static struct strlist
names_below(const struct strlist *names, size_t *next, size_t length)
{
	const char *first = names->items[*next];
	struct strlist below = {0};

	if (!first[length])
		++*next;
	else
		for (; *next < names->count &&
		    strncmp(names->items[*next], first, length + 1) == 0;
		    ++*next) {
			const char *rest = names->items[*next] + length;

			strlist_add(&below, rest + strspn(rest, "/"));
		}
	return below;
}

bool
manifest_add_names(struct strbuf *manifest, const char *directory,
    struct strlist *names, const struct timespec *read_at)
{
	struct strbuf detail = {0};
	struct stat s;
	bool exists = stat(directory, &s) == 0;
	/* A clock's tick is long enough for two changes to get one stamp. */
	bool settled = exists && s.st_ctim.tv_sec + 1 < read_at->tv_sec;
	const char *stamp = settled ? stamp_of(&s) : "";

	if (!names->count)
		return true;
	if (!exists) {
		add_record(manifest, str_format("%s/", directory), ABSENT, "");
		return true;
	}
	strlist_sort(names);
	for (size_t i = 0; i < names->count;) {
		const char *name = names->items[i];
		size_t length = strcspn(name, "/");
		const char *part = str_copy(name, length);
		const char *path =
		    str_format("%s/%s", *name == '/' ? "" : directory, part);
		struct strlist below = names_below(names, &i, length);
		char kind = '-';

		if (lstat(path, &s) == 0) {
			kind = kind_of(path);
			if (kind == '+' && is_later(s.st_ctim, *read_at))
				return false;
			/* Its target may come or go with no change here. */
			if (S_ISLNK(s.st_mode))
				stamp = "";
		}
		if (length)
			strbuf_add_text(&detail,
			    str_format("%c%s/", kind, part));
		if (kind == '>' &&
		    !manifest_add_names(manifest, path, &below, read_at))
			return false;
	}
	if (detail.data)
		add_record(manifest, str_format("%s/", directory), stamp,
		    detail.data);
	return true;
}

void
manifest_end(struct strbuf *manifest)
{
	strbuf_add(manifest, "", 1);
}

static const char *
next_field(const struct strbuf *bytes, size_t *at)
{
	const char *field = bytes->data + *at;

	*at += strlen(field) + 1;
	return field;
}

struct strbuf
manifest_without(const struct strbuf *manifest, const char *prefix)
{
	struct strbuf kept = {0};

	for (size_t at = 0; at < manifest->size;) {
		const char *path = next_field(manifest, &at);
		const char *stamp = next_field(manifest, &at);
		const char *detail = next_field(manifest, &at);

		if (!has_prefix(path, prefix))
			add_record(&kept, path, stamp, detail);
	}
	return kept;
}

static bool
names_hold(const char *directory, const char *detail)
{
	for (const char *end; (end = strchr(detail, '/')); detail = end + 1)
		if (*detail !=
		    kind_of(str_format("%s%.*s", directory,
			(int)(end - detail - 1), detail + 1)))
			return false;
	return true;
}

static bool
record_holds(const char *path, const char *stamp, const char *detail)
{
	struct stat s;

	if (stat(path, &s) != 0)
		return strcmp(stamp, ABSENT) == 0;
	if (strcmp(stamp, stamp_of(&s)) == 0)
		return true;
	if (!*detail)
		return false;
	return has_suffix(path, "/") ? names_hold(path, detail)
				     : strcmp(detail, hash_of(path)) == 0;
}

size_t
manifest_check(const struct strbuf *bytes)
{
	size_t at = 0;

	while (at < bytes->size) {
		const char *fields[3];

		if (!bytes->data[at])
			return at + 1;
		for (size_t i = 0; i < COUNT_OF(fields); i++) {
			if (at >= bytes->size)
				return 0;
			fields[i] = next_field(bytes, &at);
		}
		if (!record_holds(fields[0], fields[1], fields[2]))
			return 0;
	}
	return 0;
}
