/*
 * A manifest of a compile's headers: those that it read, and the places where
 * a new file would change what it reads.
 *
 * A compiler lists only the first kind.  With -Istarter, main.cu's
 * #include "solution.h" is listed as starter/solution.h, yet a new
 * ./solution.h would come first.  So each name that a file asks for is watched
 * in every directory that might be searched for it.  To watch too much only
 * costs a needless compile.
 */
#include "config.h"

#include <stdlib.h>
#include <string.h>

#include "driver/dialect/dialect.h"
#include "driver/driver.h"

/* What the text of one file asks for. */
struct requests {
	struct strlist near; /* #include "name" */
	bool has_computed;   /* #include MACRO */
};

struct search
includes_start_search(const struct strlist *compile)
{
	struct search search = {.log = process_temporary("search")};
	struct strlist command = {0};

	for (size_t i = 0; i < compile->count; i++)
		if (!strcmp(compile->items[i], "-include") &&
		    i + 1 < compile->count)
			strlist_add(&search.first_headers, compile->items[++i]);
		else
			strlist_add(&command, compile->items[i]);
	STRLIST_ADD(&command, "-E", "-v", "/dev/null");
	search.child = process_start(&command, "/dev/null", search.log);
	return search;
}

/*
 * gcc and clang list the directories indented, after a line that starts with
 * #include.  Before that they put in quotes those that do not exist yet.
 */
bool
includes_add_search(struct includes *includes, const struct search *search)
{
	struct strbuf log;
	bool listing = false;

	if (process_wait(search->child) != 0 || !file_read(search->log, &log))
		return false;
	strlist_extend(&includes->first_headers, &search->first_headers);
	for (const char *line; (line = strsep(&log.data, "\n"));) {
		const char *quote = strchr(line, '"');

		if (strstr(line, "#include") && strstr(line, "..."))
			listing = true;
		else if (listing && *line != ' ')
			return true;
		else if (listing)
			strlist_add(&includes->directories, line + 1);
		else if (*line != ' ' && quote && quote[1] &&
		    has_suffix(line, "\""))
			strlist_add(&includes->directories,
			    str_copy(quote + 1, strlen(quote) - 2));
	}
	return false;
}

static bool
is_name(const struct source *s, size_t i)
{
	return i < s->token_count &&
	    strchr("\"<", s->text.data[s->tokens[i].offset]);
}

static const char *
name_at(const struct source *s, size_t i)
{
	const char *text = s->text.data + s->tokens[i].offset;

	return str_copy(text + 1,
	    strcspn(text + 1, *text == '<' ? ">\n" : "\"\n"));
}

/* False if the name comes from a macro, so that we cannot know it. */
static bool
read_question(const struct source *s, size_t i, struct includes *includes)
{
	if (token_is(s, i + 1, "(") && is_name(s, i + 2)) {
		strlist_add(&includes->anywhere, name_at(s, i + 2));
		return true;
	}
	return token_is(s, i - 1, "define") || token_is(s, i - 1, "undef") ||
	    token_is(s, i - 1, "ifdef") || token_is(s, i - 1, "ifndef") ||
	    token_is(s, i - 1, "defined") || token_is(s, i - 2, "defined");
}

/* The lines that may ask for a header: to split all would take too long. */
static struct strbuf
select_lines(const struct strbuf *text)
{
	const char *p = text->data, *end = p + text->size;
	struct strbuf lines = {0};

	strbuf_add_text(&lines, "");
	while (p < end) {
		const char *line = p;

		do {
			p = memchr(p, '\n', (size_t)(end - p));
			p = p ? p + 1 : end;
		} while (p < end && p - line > 2 &&
		    (p[-2] == '\\' || (p[-2] == '\r' && p[-3] == '\\')));

		size_t length = (size_t)(p - line);
		const char *hash = memchr(line, '#', length);
		if (hash &&
		    memmem(line, length, "include", strlen("include"))) {
			strbuf_add(&lines, hash, (size_t)(p - hash));
			/* Its last comment may go on to a line that we drop. */
			strbuf_add_text(&lines, "/**/\n");
		}
	}
	return lines;
}

static bool
read_requests(const char *path, struct includes *includes,
    struct requests *requests)
{
	struct source s = {0};

	if (!file_is_regular(path) || !file_read(path, &s.text))
		return false;
	if (strlen(s.text.data) != s.text.size)
		encoding_normalize(&s.text); /* it may be UTF-16 */
	s.text = select_lines(&s.text);
	lexer_split(&s);
	for (size_t i = 1; i < s.token_count; i++) {
		if ((token_is(&s, i, "__has_include") ||
			token_is(&s, i, "__has_include_next")) &&
		    !read_question(&s, i, includes))
			return false;
		if (!token_is(&s, i - 1, "#") ||
		    (!token_is(&s, i, "include") &&
			!token_is(&s, i, "include_next")))
			continue;
		if (!is_name(&s, i + 1)) {
			requests->has_computed = true;
			continue;
		}

		const char *name = name_at(&s, i + 1);
		bool near =
		    token_is(&s, i, "include") && !token_is(&s, i + 1, "<");
		if (near)
			strlist_add(&requests->near, name);
		if (!near ||
		    !file_is_regular(
			str_format("%s/%s", path_directory(path), name)))
			strlist_add(&includes->names, name);
	}
	return true;
}

/* If an #include MACRO asked for the file, it was by one of these names. */
static void
add_possible_names(struct includes *includes, const char *file)
{
	for (size_t i = 0; i < includes->directories.count; i++) {
		const char *directory = includes->directories.items[i];
		const char *path = file;

		if (*directory != '/' || *file != '/') {
			directory = path_absolute(directory);
			path = path_absolute(file);
		}
		if (!has_prefix(path, directory))
			continue;
		path += strlen(directory);
		if (*path == '/' || has_suffix(directory, "/"))
			strlist_add(&includes->names, path + strspn(path, "/"));
	}
}

bool
includes_watch(struct includes *includes, const struct strlist *files,
    const struct timespec *read_at, struct strbuf *manifest)
{
	struct strlist homes = {0}, computing = {0};
	bool sound = true;

	for (size_t i = 0; i < files->count; i++) {
		const char *home = path_directory(files->items[i]);
		struct requests requests = {0};

		sound = sound &&
		    read_requests(files->items[i], includes, &requests) &&
		    manifest_add_names(manifest, home, &requests.near, read_at);
		strlist_add(requests.has_computed ? &computing : &homes, home);
	}
	for (size_t i = 0; computing.count && i < files->count; i++)
		add_possible_names(includes, files->items[i]);
	strlist_extend(&includes->names, &includes->anywhere);
	strlist_extend(&includes->names, &includes->first_headers);
	strlist_sort(&includes->names);
	strlist_extend(&computing, &includes->directories);
	strlist_sort(&computing);
	strlist_sort(&homes);
	for (size_t i = 0; i < computing.count; i++)
		sound = sound &&
		    manifest_add_names(manifest, computing.items[i],
			&includes->names, read_at);
	for (size_t i = 0; i < homes.count; i++)
		sound = sound &&
		    manifest_add_names(manifest, homes.items[i],
			&includes->anywhere, read_at);
	return sound;
}
