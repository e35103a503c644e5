/*
 * Manifests: whether the files that went into something are still the same.
 *
 *	(PATH 0 STAMP 0 SHA-256 0)... 0
 *
 * A file with the same stamp is not read.  Where hashes are recorded, a fresh
 * checkout, whose stamps all differ, still matches.
 */
#include "config.h"

#include <stdint.h>
#include <string.h>
#include <sys/stat.h>

#include "cache/sha256.h"
#include "tool/tool.h"

static const char *
stamp_of(const struct stat *s)
{
	return tool_format("%ju %jd %jd.%ld", (uintmax_t)s->st_ino,
	    (intmax_t)s->st_size, (intmax_t)s->st_ctim.tv_sec,
	    s->st_ctim.tv_nsec);
}

static const char *
hash_of(const char *path)
{
	char *digest = tool_allocate(SHA256_TEXT_SIZE);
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

bool
manifest_add(struct strbuf *manifest, const char *path, bool with_hash,
    const struct timespec *read_at)
{
	const char *hash = with_hash ? hash_of(path) : "";
	struct stat s;

	if (stat(path, &s) != 0 || (read_at && is_later(s.st_ctim, *read_at)))
		return false;

	const char *fields[] = {path, stamp_of(&s), hash};
	for (size_t i = 0; i < TOOL_COUNT(fields); i++)
		strbuf_add(manifest, fields[i], strlen(fields[i]) + 1);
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

size_t
manifest_check(const struct strbuf *bytes)
{
	size_t at = 0;

	while (at < bytes->size) {
		const char *fields[3];
		struct stat s;

		if (!bytes->data[at])
			return at + 1;
		for (size_t i = 0; i < TOOL_COUNT(fields); i++) {
			if (at >= bytes->size)
				return 0;
			fields[i] = next_field(bytes, &at);
		}
		if (stat(fields[0], &s) != 0)
			return 0;
		if (strcmp(fields[1], stamp_of(&s)) != 0 &&
		    (!*fields[2] || strcmp(fields[2], hash_of(fields[0])) != 0))
			return 0;
	}
	return 0;
}
