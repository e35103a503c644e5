/*
 * Finding the user's files, editing them, and showing clang the result.
 */
#include "config.h"

#include <stdlib.h>
#include <string.h>

#include "driver/dialect/dialect.h"

/* A larger file is data, whose tokens would take gigabytes. */
#define MAX_EDITED_SIZE (64L << 20)

struct loader {
	struct sources *sources;
	const struct settings *settings;
	bool cuda;
};

static void load(const struct loader *loader, const char *path);

static struct source *
sources_find(const struct sources *sources, const char *path)
{
	const char *name = path_absolute(path);

	for (struct source *s = sources->first; s; s = s->next)
		if (strlist_has(&s->names, name))
			return s;
	return NULL;
}

static bool
load_from(const struct loader *loader, const char *directory, const char *name)
{
	const char *path =
	    *name == '/' ? name : str_format("%s/%s", directory, name);

	if (!file_is_regular(path))
		return false;
	if (!file_is_same(directory,
		str_format("%s/include", toolkit_directory())))
		load(loader, path);
	return true;
}

/* A header in none of the user's directories is the system's, or ours. */
static void
load_header(const struct loader *loader, const char *nearest, const char *name)
{
	const struct strlist *paths = &loader->settings->include_paths;

	if (nearest && load_from(loader, nearest, name))
		return;
	for (size_t i = 0; i < paths->count; i++)
		if (load_from(loader, paths->items[i], name))
			return;
}

/* As against data, such as "weights.h5" or "roads.graph". */
static bool
names_code(const char *name)
{
	static const char *const suffixes[] = {".h", ".hh", ".hpp", ".hxx",
	    ".h++", ".cu", ".cuh", ".hcu", ".inc", ".inl"};

	for (size_t i = 0; i < COUNT_OF(suffixes); i++)
		if (has_suffix(name, suffixes[i]))
			return true;
	return false;
}

/* A name in a #define counts too: an #include may use that macro. */
static void
load_includes(const struct loader *loader, const struct source *s,
    const char *directory)
{
	for (size_t i = 0; i + 2 < s->token_count; i++) {
		size_t at = i + (token_is(s, i + 1, "define") ? 3 : 2);

		if (s->tokens[i].directive != i + 1 || at >= s->token_count ||
		    (at == i + 2 && !token_is(s, i + 1, "include")))
			continue;

		const char *text = s->text.data + s->tokens[at].offset;
		const char *name =
		    str_copy(text + 1, strcspn(text + 1, "\">\n"));
		if (*text == '<')
			load_header(loader, NULL, name);
		else if (*text == '"' && (at == i + 2 || names_code(name)))
			load_header(loader, directory, name);
	}
}

static void
load(const struct loader *loader, const char *path)
{
	struct sources *sources = loader->sources;
	struct source *s;

	if (sources_find(sources, path))
		return;
	for (s = sources->first; s; s = s->next) {
		if (file_is_same(s->names.items[0], path)) {
			strlist_add(&s->names, path_absolute(path));
			return;
		}
	}

	s = pool_allocate(sizeof *s);
	if (!file_is_regular(path) || file_size(path) > MAX_EDITED_SIZE ||
	    !file_read(path, &s->text))
		return; /* the compiler will say what is wrong */
	strlist_add(&s->names, path_absolute(path));
	s->next = sources->first;
	sources->first = s;

	if (encoding_normalize(&s->text)) {
		s->copy = process_temporary("source");
		sources->recoded = true;
	}
	lexer_split(s);
	if (loader->cuda)
		rewrite_spelling(s);
	load_includes(loader, s, path_directory(path));
}

void
sources_load(struct sources *sources, const struct settings *settings,
    const struct input *input)
{
	struct loader loader = {sources, settings, input->kind == INPUT_CUDA};

	*sources = (struct sources){0};
	for (size_t i = 0; i < settings->pre_includes.count; i++)
		load_header(&loader, ".", settings->pre_includes.items[i]);
	load(&loader, input->name);
}

static void
add_json_string(struct strbuf *json, const char *text)
{
	strbuf_add_text(json, "\"");
	for (; *text; text++) {
		if (*text == '"' || *text == '\\' || (unsigned char)*text < ' ')
			strbuf_add_text(json, str_format("\\u%04x", *text));
		else
			strbuf_add(json, text, 1);
	}
	strbuf_add_text(json, "\"");
}

bool
sources_overlay(struct sources *sources, struct strlist *options)
{
	struct strbuf roots = {0};

	for (struct source *s = sources->first; s; s = s->next) {
		if (source_apply_edits(s) && !s->copy)
			s->copy = process_temporary("source");
		if (!s->copy)
			continue;
		if (!file_write(s->copy, s->text.data, s->text.size))
			return false;
		for (size_t i = 0; i < s->names.count; i++) {
			strbuf_add_text(&roots, roots.size ? ",\n" : "\n");
			strbuf_add_text(&roots,
			    "{\"type\": \"file\", \"name\": ");
			add_json_string(&roots, s->names.items[i]);
			strbuf_add_text(&roots, ", \"external-contents\": ");
			add_json_string(&roots, s->copy);
			strbuf_add_text(&roots, "}");
		}
	}
	if (!roots.size)
		return true;

	const char *path = process_temporary("overlay.json");
	const char *json = str_format(
	    "{\"version\": 0, \"use-external-names\": false, \"roots\": [%s]}\n",
	    roots.data);
	STRLIST_ADD(options, "-ivfsoverlay", path);
	return file_write(path, json, strlen(json));
}
