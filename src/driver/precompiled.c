/*
 * Precompiled copies of cuda_runtime.h, which is most of what clang parses for
 * a course exercise.
 *
 * Each is made with only the options that the header can see, and named after
 * them.  The toolkit holds those for the usual options, and the user's cache
 * gets the rest.  Without one, a compile is slower and otherwise the same.
 *
 * Beside each is a list: a manifest, the directories that were searched, an
 * empty string, and the names that were looked for.  If one of the user's own
 * directories has such a name, the precompiled header will not do.
 */
#include "config.h"

#include <stdlib.h>
#include <string.h>

#include "cache/cache.h"
#include "cache/sha256.h"
#include "driver/driver.h"

/* Each pass's header takes 6 MB, and the compile itself needs room too. */
#define ROOM_NEEDED (32 << 20)

#define LIST_FORMAT "2"

struct header {
	struct strlist command;
	const char *path;
	const char *rule;
	pid_t child;
	struct search search;
	struct includes includes;
};

static bool
is_visible_macro(const char *name)
{
	/* Our headers test neither of these, which nvcc's options define. */
	if (has_prefix(name, "__CUDACC_EXTENDED") ||
	    has_prefix(name, "__CUDACC_RELAXED"))
		return false;
	return *name == '_' || has_prefix(name, "NDEBUG") ||
	    has_prefix(name, "CUDA") || has_prefix(name, "HEDDLE");
}

static bool
names_directory(const char *option)
{
	return !strcmp(option, "-I") || !strcmp(option, "-isystem");
}

static struct strlist
visible_options(const struct strlist *options)
{
	struct strlist visible = {0};

	for (size_t i = 0; i < options->count; i++) {
		const char *option = options->items[i];

		if (names_directory(option))
			i++;
		else if (!strcmp(option, "-O1") || !strcmp(option, "-O3"))
			strlist_add(&visible, "-O2");
		else if (option[0] != '-' || !option[1])
			strlist_add(&visible, option);
		else if (strchr("DU", option[1])
			? !option[2] || is_visible_macro(option + 2)
			: !strchr("Wwg", option[1]))
			strlist_add(&visible, option);
	}
	return visible;
}

static const char *
name_of(const struct strlist *command)
{
	static const char *const variables[] = {"CPATH", "CPLUS_INCLUDE_PATH"};
	char digest[SHA256_TEXT_SIZE];
	struct sha256 hash;

	sha256_start(&hash);
	sha256_add_text(&hash, file_version(HEDDLE_CLANG));
	sha256_add_text(&hash, LIST_FORMAT);
	for (size_t i = 0; i < COUNT_OF(variables); i++) {
		const char *value = getenv(variables[i]);

		sha256_add_text(&hash, value ? value : "");
	}
	for (size_t i = 0; i < command->count; i++)
		sha256_add_text(&hash, command->items[i]);
	sha256_finish(&hash, digest);
	return str_format("%s.pch", digest);
}

static void
write_strings(struct strbuf *list, const struct strlist *strings)
{
	for (size_t i = 0; i < strings->count; i++)
		if (*strings->items[i])
			strbuf_add(list, strings->items[i],
			    strlen(strings->items[i]) + 1);
	strbuf_add(list, "", 1);
}

/* False if the list is cut short. */
static bool
read_strings(const struct strbuf *list, size_t *at, struct strlist *strings)
{
	*strings = (struct strlist){0};
	for (; *at < list->size && list->data[*at];
	    *at += strlen(list->data + *at) + 1)
		strlist_add(strings, list->data + *at);
	return (*at)++ < list->size;
}

/* clang takes system headers on trust, so we keep a manifest beside it. */
static bool
is_current(struct header *header)
{
	struct strbuf list;
	size_t at = file_read(str_format("%s.list", header->path), &list)
	    ? manifest_check(&list)
	    : 0;

	return at && read_strings(&list, &at, &header->includes.directories) &&
	    read_strings(&list, &at, &header->includes.names);
}

static bool
shadows(const char *directory, const struct includes *includes)
{
	/* Compilers leave a system directory in its place in the order. */
	for (size_t i = 0; i < includes->directories.count; i++)
		if (file_is_same(directory, includes->directories.items[i]))
			return false;
	for (size_t i = 0; i < includes->names.count; i++)
		if (file_is_regular(str_format("%s/%s", directory,
			includes->names.items[i])))
			return true;
	return false;
}

/* These are the directories that visible_options() leaves out. */
static bool
is_shadowed(const struct header *header, const struct strlist *options)
{
	for (size_t i = 0; i + 1 < options->count; i++)
		if (names_directory(options->items[i]) &&
		    shadows(options->items[i + 1], &header->includes))
			return true;
	return false;
}

const char *
precompiled_directory(const struct settings *settings)
{
	if (settings->goal == GOAL_PRECOMPILE)
		return str_format("%s/precompiled", toolkit_directory());

	char *directory = cache_directory("headers");
	const char *copy = directory ? str_format("%s", directory) : NULL;
	free(directory);
	return copy;
}

static void
find_or_start(const struct settings *settings, enum pass pass,
    struct header *header)
{
	struct settings seen = *settings;

	seen.preprocessor = visible_options(&settings->preprocessor);
	seen.host_options = visible_options(&settings->host_options);
	seen.pre_includes = seen.warnings = (struct strlist){0};
	seen.host_compiler = NULL;
	header->command = toolchain_cuda(&seen, pass);

	const char *name = name_of(&header->command);
	header->path =
	    str_format("%s/precompiled/%s", toolkit_directory(), name);
	if (is_current(header))
		return;

	const char *directory = precompiled_directory(settings);
	header->path = directory ? str_format("%s/%s", directory, name) : NULL;
	if (!header->path || is_current(header))
		return;
	if (!cache_has_room(directory, ROOM_NEEDED)) {
		header->path = NULL;
		return;
	}

	header->includes = (struct includes){0};
	header->search = includes_start_search(&header->command);

	/* clang moves its output into place when it is whole. */
	header->rule = process_temporary("dependencies");
	STRLIST_ADD(&header->command, "-S", "-Xclang", "-emit-pch", "-Xclang",
	    "-fpch-instantiate-templates", "-MD", "-MF", header->rule,
	    "/dev/null", "-o", header->path);
	header->child = command_start(settings, &header->command,
	    settings->goal == GOAL_PRECOMPILE ? NULL : "/dev/null");
}

static bool
finish(struct header *header, const struct timespec *start)
{
	struct strbuf rule, manifest = {0};
	struct strlist files = {0};
	bool searched = includes_add_search(&header->includes, &header->search);

	if (process_wait(header->child) != 0 || !searched ||
	    !file_read(header->rule, &rule))
		return false;
	depfile_parse(rule.data, &files);
	if (!includes_watch(&header->includes, &files, start, &manifest))
		return false;
	for (size_t i = 0; i < files.count; i++)
		if (!manifest_add(&manifest, files.items[i], false, start))
			return false;
	if (!manifest_add(&manifest, header->path, false, NULL))
		return false;
	manifest_end(&manifest);
	write_strings(&manifest, &header->includes.directories);
	write_strings(&manifest, &header->includes.names);

	/* A list that is cut short matches nothing. */
	FILE *list = fopen(str_format("%s.list", header->path), "wb");
	if (!list)
		return false;
	fwrite(manifest.data, 1, manifest.size, list);
	return fclose(list) == 0;
}

static void
count_files(const char *path)
{
	cache_count(path_directory(path), path_base(path));
	cache_count(path_directory(path),
	    str_format("%s.list", path_base(path)));
}

const char *
precompiled_find(const struct settings *settings, enum pass pass)
{
	struct header header = {0};
	struct timespec start;

	clock_gettime(CLOCK_REALTIME, &start);
	find_or_start(settings, pass, &header);

	bool usable = !header.child || finish(&header, &start);
	if (header.child && settings->goal != GOAL_PRECOMPILE)
		count_files(header.path);
	return usable && !is_shadowed(&header, &settings->preprocessor) &&
		!is_shadowed(&header, &settings->host_options)
	    ? header.path
	    : NULL;
}
