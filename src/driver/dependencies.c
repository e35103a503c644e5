/*
 * Rules for make.  Each pass may include headers that the other does not, so
 * the rule joins their lists.  So does the manifest that `heddle run` asks for.
 */
#include "config.h"

#include <string.h>

#include "driver/driver.h"

void
dependencies_request(const struct settings *settings, struct strlist *command,
    struct strlist *lists)
{
	static const char *const flags[2][2] = {{"-MD", "-MMD"}, {"-M", "-MM"}};

	if (!settings->dependencies.wanted && !settings->dependencies.manifest)
		return;

	const char *list = process_temporary("dependencies");
	STRLIST_ADD(command,
	    flags[settings->goal == GOAL_DEPENDENCIES]
		 [settings->dependencies.user_only],
	    "-MF", list, "-MT", "target");
	strlist_add(lists, list);
}

static struct strbuf
make_rule(const char *target, const struct strlist *files, bool phony)
{
	struct strbuf rule = {0};

	/* FindCUDA looks for this space before the colon. */
	strbuf_add_text(&rule, str_format("%s :", target));
	for (size_t i = 0; i < files->count; i++)
		strbuf_add_text(&rule,
		    str_format("%s%s", i ? " \\\n    " : " ",
			depfile_escape(files->items[i])));
	strbuf_add_text(&rule, "\n");
	for (size_t i = 1; phony && i < files->count; i++)
		strbuf_add_text(&rule,
		    str_format("\n%s:\n", depfile_escape(files->items[i])));
	return rule;
}

static struct strlist
read_lists(const struct strlist *lists)
{
	struct strlist files = {0};

	for (size_t i = 0; i < lists->count; i++) {
		struct strbuf text;

		file_read(lists->items[i], &text);
		depfile_parse(text.data, &files);
	}
	return files;
}

bool
dependencies_write(const struct settings *settings, const char *source,
    const char *output, const struct strlist *lists)
{
	static struct strbuf rules; /* of every source, if they share a file */
	const struct dependency_settings *wish = &settings->dependencies;
	const char *stem = path_without_suffix(path_base(source));
	const char *target = str_format("%s.o", stem);
	const char *path = wish->output;

	if (!wish->wanted || settings->dry_run)
		return true;

	struct strlist files = read_lists(lists);

	if (settings->output_directory)
		target =
		    str_format("%s/%s", settings->output_directory, target);
	if (settings->goal != GOAL_DEPENDENCIES && settings->output)
		target = settings->output;
	if (!path && settings->goal == GOAL_DEPENDENCIES)
		path = output;
	else if (!path)
		path = str_format("%s.d", path_without_suffix(target));

	struct strbuf rule =
	    make_rule(wish->target ? wish->target : depfile_escape(target),
		&files, wish->phony);
	if (!path)
		return fputs(rule.data, stdout) >= 0;
	if (!wish->output && !settings->output)
		rules.size = 0;
	strbuf_add_text(&rules, rule.data);
	return file_write(path, rules.data, rules.size);
}

bool
dependencies_write_manifest(const struct settings *settings,
    const struct search *search, const struct strlist *lists,
    const struct timespec *read_at)
{
	/* Both are for all the sources so far. */
	static struct strbuf manifest;
	static bool sound = true;
	struct strlist files = read_lists(lists);
	struct includes includes = {0};

	sound &= includes_add_search(&includes, search) &&
	    includes_watch(&includes, &files, read_at, &manifest) &&
	    manifest_add_names(&manifest, ".", &includes.first_headers,
		read_at);
	for (size_t i = 0; i < files.count; i++)
		sound &= manifest_add(&manifest, files.items[i], true, read_at);
	for (size_t i = 0; i < settings->preprocessor.count; i++)
		sound &=
		    !strstr(settings->preprocessor.items[i], "__has_include");
	return file_write(settings->dependencies.manifest, manifest.data,
	    sound ? manifest.size : 0);
}
