/*
 * gcc's precompiled copies of the prelude, which is most of what it parses for a
 * course exercise.
 *
 * Each is named after the text that it was made from, the options and the
 * compiler, so it cannot be out of date.  They are kept where clang's are.
 */
#include "config.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cache/cache.h"
#include "cache/sha256.h"
#include "driver/pass.h"

/* It takes some 25 MB, and the compile itself needs room too. */
#define ROOM_NEEDED (64 << 20)

/* With none of the options that only the preprocessor or warnings heed. */
static struct strlist
make_command(const struct settings *settings)
{
	const struct strlist *options = &settings->host_options;
	struct settings seen = *settings;

	seen.preprocessor = seen.pre_includes = seen.warnings =
	    seen.host_options = (struct strlist){0};
	seen.architecture = 0;
	seen.relocatable = seen.fast_math = seen.device_debug = false;
	for (size_t i = 0; i < options->count; i++) {
		const char *option = options->items[i];

		if (option[0] == '-' && option[1] && strchr("Ofgmp", option[1]))
			strlist_add(&seen.host_options, option);
	}
	return toolchain_gcc(&seen);
}

static const char *
name_of(const struct settings *settings, const struct strlist *command,
    const char *prelude)
{
	char digest[SHA256_TEXT_SIZE];
	struct sha256 hash;

	sha256_start(&hash);
	sha256_add_text(&hash, PACKAGE_STRING);
	sha256_add_text(&hash, toolchain_gcc_build(settings));
	for (size_t i = 1; i < command->count; i++)
		sha256_add_text(&hash, command->items[i]);
	sha256_add_text(&hash, prelude);
	sha256_finish(&hash, digest);
	return str_format("%s.gch", digest);
}

static bool
make(const struct settings *settings, struct strlist *command,
    const struct expansion *e, const char *path)
{
	const char *input = process_temporary("prelude.h");
	const char *text = host_text_of_prelude(e);
	const char *partial = str_format("%s.%ld", path, (long)getpid());

	process_remove_at_exit(partial);
	STRLIST_ADD(command, "-w", "-fpreprocessed", "-x", "c++-header", input,
	    "-o", partial);
	return file_write(input, text, strlen(text)) &&
	    process_wait(command_start(settings, command,
		settings->goal == GOAL_PRECOMPILE ? NULL : "/dev/null")) == 0 &&
	    rename(partial, path) == 0;
}

static const char *
find(const struct settings *settings, const struct expansion *e)
{
	struct strlist command = make_command(settings);
	const char *name = name_of(settings, &command, e->prelude);
	const char *path =
	    str_format("%s/precompiled/%s", toolkit_directory(), name);

	if (file_is_regular(path))
		return path;

	const char *directory = precompiled_directory(settings);
	if (!directory)
		return NULL;
	path = str_format("%s/%s", directory, name);
	if (file_is_regular(path))
		return path;
	if (!cache_has_room(directory, ROOM_NEEDED) ||
	    !make(settings, &command, e, path))
		return NULL;
	if (settings->goal != GOAL_PRECOMPILE)
		cache_count(directory, name);
	return path;
}

/* The pragma that loads it has no way to escape a character. */
const char *
gcc_prelude_find(const struct settings *settings, const struct expansion *e)
{
	const char *path = find(settings, e);

	return path && !strpbrk(path, "\"\\\n") ? path : NULL;
}
