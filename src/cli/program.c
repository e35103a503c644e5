/*
 * The cache of programs.
 *
 * The key covers the command line, the environment that compilers read, and
 * the tools.  An entry lists the files that went into the program, then holds
 * its bytes:
 *
 *	(PATH 0 STAMP 0 SHA-256 0)... 0 PROGRAM
 *
 * A file with the same stamp is not read; a fresh checkout, whose stamps all
 * differ, still finds its programs by the hashes.
 */
#include "config.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include "cache/cache.h"
#include "cache/sha256.h"
#include "cli/cli.h"

#define KIND "programs"

static const char *
stamp_of(const char *path)
{
	struct stat s;

	if (stat(path, &s) != 0)
		return "";
	return tool_format("%ju %jd %jd.%ld", (uintmax_t)s.st_ino,
	    (intmax_t)s.st_size, (intmax_t)s.st_ctim.tv_sec, s.st_ctim.tv_nsec);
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

static void
make_key(const struct strlist *command, char key[SHA256_TEXT_SIZE])
{
	static const char *const variables[] = {"CPATH", "C_INCLUDE_PATH",
	    "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "NVCC_APPEND_FLAGS",
	    "NVCC_CCBIN", "NVCC_PREPEND_FLAGS"};
	struct sha256 hash;

	sha256_start(&hash);
	sha256_add_text(&hash, PACKAGE_STRING);
	sha256_add_text(&hash, file_version(HEDDLE_CLANG));
	sha256_add_text(&hash, file_version(command->items[0]));
	sha256_add_text(&hash,
	    file_version(tool_format("%s/lib64/libcudart_static.a",
		toolkit_directory())));
	sha256_add_text(&hash, path_absolute("."));
	for (size_t i = 0; i < TOOL_COUNT(variables); i++) {
		const char *value = getenv(variables[i]);

		sha256_add_text(&hash, value ? value : "");
	}
	for (size_t i = 0; i < command->count; i++)
		sha256_add_text(&hash, command->items[i]);
	sha256_finish(&hash, key);
}

static const char *
next_field(const char **p, const char *end)
{
	const char *field = *p;

	*p += strlen(field);
	*p += *p < end;
	return field;
}

static bool
load(const char *key, struct strbuf *program)
{
	size_t size;
	void *bytes = cache_load(KIND, key, &size);

	if (!bytes)
		return false;

	const char *p = tool_copy(bytes, size), *end = p + size;
	free(bytes);
	for (const char *path; *(path = next_field(&p, end));) {
		const char *stamp = next_field(&p, end);
		const char *hash = next_field(&p, end);

		if (strcmp(stamp, stamp_of(path)) != 0 &&
		    strcmp(hash, hash_of(path)) != 0)
			return false;
	}
	*program = (struct strbuf){0};
	strbuf_add(program, p, (size_t)(end - p));
	return true;
}

static bool
changed_since(const char *path, struct timespec moment)
{
	struct stat s;

	return stat(path, &s) != 0 || s.st_ctim.tv_sec > moment.tv_sec ||
	    (s.st_ctim.tv_sec == moment.tv_sec &&
		s.st_ctim.tv_nsec > moment.tv_nsec);
}

static void
store(const char *key, const struct strlist *files, struct timespec start,
    const struct strbuf *program)
{
	struct strbuf entry = {0};

	for (size_t i = 0; i < files->count; i++) {
		const char *path = files->items[i];
		const char *fields[] = {path, stamp_of(path), hash_of(path)};

		if (changed_since(path, start))
			return;
		for (size_t j = 0; j < TOOL_COUNT(fields); j++)
			strbuf_add(&entry, fields[j], strlen(fields[j]) + 1);
	}
	strbuf_add(&entry, "", 1);
	strbuf_add(&entry, program->data, program->size);
	cache_store(KIND, key, entry.data, entry.size);
}

/*
 * Add the objects and libraries that the arguments name.  False if the linker
 * may search for some, or the options do more than make a program.
 */
static bool
list_named_files(const struct strlist *arguments, struct strlist *files)
{
	static const char *const opaque[] = {"-L", "--library-path", "-Xlinker",
	    "--linker-options", "-optf", "--options-file", "@", "-keep",
	    "--keep", "-save-temps", "--save-temps"};

	for (size_t i = 0; i < arguments->count; i++) {
		const char *argument = arguments->items[i];

		for (size_t j = 0; j < TOOL_COUNT(opaque); j++)
			if (tool_starts_with(argument, opaque[j]))
				return false;
		if (file_is_regular(argument))
			strlist_add(files, argument);
	}
	return true;
}

bool
program_build(const struct strlist *arguments, struct strbuf *program)
{
	struct strlist command = {0}, files = {0};
	bool cacheable = list_named_files(arguments, &files);
	char key[SHA256_TEXT_SIZE];
	struct timespec start;
	struct strbuf rule;

	strlist_add(&command, tool_format("%s/bin/nvcc", toolkit_directory()));
	strlist_extend(&command, arguments);
	make_key(&command, key);
	if (cacheable && load(key, program))
		return true;

	const char *output = process_temporary("program");
	const char *rule_path = process_temporary("dependencies");
	STRLIST_ADD(&command, "-o", output, "-MD", "-MF", rule_path);
	clock_gettime(CLOCK_REALTIME, &start);
	if (process_wait(process_start(&command, NULL, NULL)) != 0)
		return false;
	if (!file_read(output, program))
		return tool_error("these options make no program");
	if (cacheable && file_read(rule_path, &rule)) {
		depfile_parse(rule.data, &files);
		store(key, &files, start, program);
	}
	return true;
}
