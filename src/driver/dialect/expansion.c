/*
 * The preprocessor's output.  Its line markers say where each line came from:
 *
 *	# 12 "/usr/include/stdio.h" 3
 *
 * where the 3 means a system header.
 */
#include "config.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "driver/dialect/dialect.h"

/* The size of the table that keeps most words from being listed twice. */
#define SEEN_WORDS 16384

/* Macros that the text still needs, and words that no macro can be. */
static const char kept_words[] =
    "__host__ __device__ __global__ __shared__ __constant__ __managed__ "
    "_Pragma defined and and_eq bitand bitor compl not not_eq or or_eq xor xor_eq";

static void
read_markers(struct expansion *e)
{
	const char *text = e->source.text.data;

	e->markers = NULL;
	e->marker_count = 0;
	for (const char *p = text; (p = strstr(p, "# ")); p++) {
		char *file;

		if ((p > text && p[-1] != '\n') ||
		    !isdigit((unsigned char)p[2]))
			continue;

		size_t line = strtoul(p + 2, &file, 10);
		const char *end = file + strcspn(file, "\n");
		const char *quote = memrchr(file, '"', (size_t)(end - file));
		if (!quote || !*end)
			continue;
		*APPEND(e->markers, e->marker_count) = (struct marker){
		    .offset = (size_t)(end + 1 - text),
		    .file = str_copy(file + 1, (size_t)(quote - file)),
		    .line = line,
		    .system = memchr(quote, '3', (size_t)(end - quote)),
		    .ours = e->headers && has_prefix(file + 2, e->headers),
		};
	}
}

static void
analyse(struct expansion *e)
{
	read_markers(e);
	outline_build(e);
	spaces_merge(e);
}

/* The start of the line whose marker enters the header, or null. */
static const char *
find_entry(const char *text, const char *header)
{
	const char *p = strstr(text, str_format("/%s\" 1", header));

	while (p && p > text && p[-1] != '\n')
		p--;
	return p;
}

static void
load(struct expansion *e)
{
	e->source.expanded = true;
	lexer_split(&e->source);
	analyse(e);
}

bool
expansion_read(struct expansion *e, const char *path)
{
	struct strbuf text;

	*e = (struct expansion){
	    .headers = str_format("%s/include/", toolkit_directory()),
	};
	file_read(path, &text);

	const char *prelude = find_entry(text.data, "cuda_runtime.h");
	const char *rest =
	    prelude ? find_entry(prelude, EXPANSION_FIRST_HEADER) : NULL;
	if (!rest)
		return false;
	e->prelude = str_copy(prelude, (size_t)(rest - prelude));
	strbuf_add(&e->source.text, text.data, (size_t)(prelude - text.data));
	strbuf_add(&e->source.text, rest,
	    text.size - (size_t)(rest - text.data));
	load(e);
	return true;
}

struct expansion
expansion_of_prelude(const struct expansion *e)
{
	struct expansion prelude = {.headers = e->headers};

	strbuf_printf(&prelude.source.text, "# 0 \"<command-line>\"\n%s",
	    e->prelude);
	load(&prelude);
	return prelude;
}

size_t
expansion_prelude_place(const struct expansion *e)
{
	const char *text = e->source.text.data;

	return (size_t)(find_entry(text, EXPANSION_FIRST_HEADER) - text);
}

bool
expansion_update(struct expansion *e)
{
	if (!source_apply_edits(&e->source))
		return false;
	e->edited = true;
	analyse(e);
	return true;
}

/* A word that has been through the preprocessor must not be expanded again. */
static void
undefine_words(const struct source *s, struct strbuf *out)
{
	const struct token **seen = pool_allocate(SEEN_WORDS * sizeof *seen);

	for (size_t i = 0; i < s->token_count; i++) {
		const struct token *t = &s->tokens[i];
		const char *word = s->text.data + t->offset;
		size_t hash = 0;

		if (t->kind != TOKEN_WORD || t->directive ||
		    isdigit((unsigned char)*word))
			continue;
		for (size_t j = 0; j < t->length; j++)
			hash =
			    (hash * 31 + (unsigned char)word[j]) % SEEN_WORDS;
		if (seen[hash] && seen[hash]->length == t->length &&
		    !memcmp(s->text.data + seen[hash]->offset, word, t->length))
			continue;
		seen[hash] = t;
		if (token_is_any(s, i, kept_words))
			continue;
		strbuf_add_text(out, "#undef ");
		strbuf_add(out, word, t->length);
		strbuf_add_text(out, "\n");
	}
}

struct strbuf
expansion_text(const struct expansion *e)
{
	const struct strbuf *text = &e->source.text;
	size_t first_line = strcspn(text->data, "\n") + 1;
	struct strbuf out = {0};

	strbuf_add(&out, text->data, first_line);
	strbuf_add_text(&out, "# 1 \"<built-in>\" 1 3\n");
	undefine_words(&e->source, &out);
	strbuf_add(&out, text->data, first_line - 1);
	strbuf_add_text(&out, " 2");
	strbuf_add(&out, text->data + first_line - 1,
	    text->size - first_line + 1);
	return out;
}

size_t
expansion_next_marker(const struct expansion *e, size_t token)
{
	size_t offset = e->source.tokens[token].offset;
	size_t low = 0, high = e->marker_count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (e->markers[middle].offset <= offset)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

struct marker
expansion_marker(const struct expansion *e, size_t token)
{
	const char *text = e->source.text.data;
	size_t offset = e->source.tokens[token].offset;
	size_t next = expansion_next_marker(e, token);
	struct marker marker = next
	    ? e->markers[next - 1]
	    : (struct marker){.file = "\"\"", .line = 1};
	for (const char *p = text + marker.offset;
	    (p = memchr(p, '\n', (size_t)(text + offset - p))); p++)
		marker.line++;
	marker.offset = offset;
	return marker;
}

static size_t
token_starting_at(const struct source *s, size_t offset)
{
	size_t low = 0, high = s->token_count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (s->tokens[middle].offset < offset)
			low = middle + 1;
		else
			high = middle;
	}
	return low < s->token_count && s->tokens[low].offset == offset
	    ? low
	    : NO_TOKEN;
}

/* Whether the name is the marker's, in which \\, \" and \303 are escapes. */
static bool
names_file(const struct marker *marker, const char *name)
{
	const char *p = marker->file + 1;

	for (; *name && *p; name++) {
		int c = (unsigned char)*p++;

		if (c == '\\' && strspn(p, "01234567") >= 3) {
			c = (p[0] - '0') * 64 + (p[1] - '0') * 8 + p[2] - '0';
			p += 3;
		} else if (c == '\\') {
			c = (unsigned char)*p++;
		}
		if (c != (unsigned char)*name)
			return false;
	}
	return !*name && strcmp(p, "\"") == 0;
}

/* The start of a line in the text that a marker governs, or null. */
static const char *
find_line(const struct expansion *e, size_t index, size_t line)
{
	const struct marker *marker = &e->markers[index];
	const struct strbuf *text = &e->source.text;
	const char *p = text->data + marker->offset;
	const char *end = text->data +
	    (index + 1 < e->marker_count ? marker[1].offset : text->size);

	for (size_t i = marker->line; i < line && p < end; i++)
		p += strcspn(p, "\n") + 1;
	return line >= marker->line && p < end ? p : NULL;
}

/* Several lines can have one number, so the quoted source decides. */
size_t
expansion_find(const struct expansion *e, const struct diagnostic *d,
    struct location at)
{
	size_t found = NO_TOKEN;

	for (size_t i = 0; at.file && at.column && i < e->marker_count; i++) {
		const char *line = names_file(&e->markers[i], at.file)
		    ? find_line(e, i, at.line)
		    : NULL;
		size_t length = line ? strcspn(line, "\n") : 0;
		size_t token = at.column > length
		    ? NO_TOKEN
		    : token_starting_at(&e->source,
			  (size_t)(line - e->source.text.data) + at.column - 1);

		if (token == NO_TOKEN)
			continue;
		if (strstr(d->plain.data, str_copy(line, length)))
			return token;
		if (found == NO_TOKEN)
			found = token;
	}
	return found;
}

bool
expansion_has(const struct expansion *e, const char *word)
{
	for (size_t i = 0; i < e->source.token_count; i++)
		if (token_is(&e->source, i, word) &&
		    !e->source.tokens[i].directive)
			return true;
	return false;
}
