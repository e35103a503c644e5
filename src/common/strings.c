/*
 * Strings, lists of strings and growing buffers.
 */
#include "config.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "common/common.h"

const char *own_name = "heddle";

bool
print_error(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	fprintf(stderr, "%s: error: ", own_name);
	vfprintf(stderr, format, arguments);
	fputc('\n', stderr);
	va_end(arguments);
	return false;
}

char *
str_format(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	int length = vsnprintf(NULL, 0, format, arguments);
	va_end(arguments);

	size_t size = length < 0 ? 1 : (size_t)length + 1;
	char *text = pool_allocate(size);
	va_start(arguments, format);
	vsnprintf(text, size, format, arguments);
	va_end(arguments);
	return text;
}

char *
str_copy(const char *text, size_t length)
{
	return memcpy(pool_allocate(length + 1), text, length);
}

bool
has_prefix(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool
has_suffix(const char *text, const char *suffix)
{
	size_t length = strlen(text);
	size_t tail = strlen(suffix);

	return length >= tail && strcmp(text + length - tail, suffix) == 0;
}

const char *
str_quote(const char *text)
{
	struct strbuf quoted = {0};
	bool plain = *text != '\0';

	strbuf_add_text(&quoted, "'");
	for (const char *p = text; *p; p++) {
		if (!isalnum((unsigned char)*p) && !strchr("+,-./:=@_", *p))
			plain = false;
		if (*p == '\'')
			strbuf_add_text(&quoted, "'\\''");
		else
			strbuf_add(&quoted, p, 1);
	}
	strbuf_add_text(&quoted, "'");
	return plain ? text : quoted.data;
}

void
strlist_add(struct strlist *list, const char *item)
{
	list->items = pool_grow(list->items, list->count, sizeof *list->items);
	list->items[list->count++] = item;
}

void
strlist_add_array(struct strlist *list, const char *const *items)
{
	for (; *items; items++)
		strlist_add(list, *items);
}

void
strlist_extend(struct strlist *list, const struct strlist *more)
{
	for (size_t i = 0; i < more->count; i++)
		strlist_add(list, more->items[i]);
}

bool
strlist_has(const struct strlist *list, const char *item)
{
	for (size_t i = 0; i < list->count; i++)
		if (strcmp(list->items[i], item) == 0)
			return true;
	return false;
}

static int
compare_items(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void
strlist_sort(struct strlist *list)
{
	struct strlist sorted = {0};

	if (!list->count)
		return;
	qsort((void *)list->items, list->count, sizeof *list->items,
	    compare_items);
	for (size_t i = 0; i < list->count; i++)
		if (i == 0 || strcmp(list->items[i], list->items[i - 1]) != 0)
			strlist_add(&sorted, list->items[i]);
	*list = sorted;
}

const char *
strlist_find_sorted(const struct strlist *sorted, const char *item)
{
	if (!sorted->count)
		return NULL;

	const char *const *found =
	    (const char *const *)bsearch((const void *)&item,
		(const void *)sorted->items, sorted->count, sizeof item,
		compare_items);
	return found ? *found : NULL;
}

bool
strlist_has_sorted(const struct strlist *sorted, const char *item)
{
	return strlist_find_sorted(sorted, item) != NULL;
}

static const char *
read_word(const char *p, struct strbuf *word)
{
	char quote = '\0';

	strbuf_add_text(word, "");
	for (; *p && (quote || !isspace((unsigned char)*p)); p++) {
		if (*p == quote) {
			quote = '\0';
		} else if (!quote && (*p == '"' || *p == '\'')) {
			quote = *p;
		} else {
			if (*p == '\\' && p[1] && quote != '\'' &&
			    (!quote || strchr("\"\\$`", p[1])))
				p++;
			strbuf_add(word, p, 1);
		}
	}
	return p;
}

void
strlist_add_words(struct strlist *list, const char *text)
{
	while (*text) {
		struct strbuf word = {0};

		if (isspace((unsigned char)*text)) {
			text++;
			continue;
		}
		text = read_word(text, &word);
		strlist_add(list, word.data);
	}
}

/* Make room for more bytes, and for the zero after them. */
static void
reserve(struct strbuf *buffer, size_t more)
{
	if (buffer->data && more < buffer->capacity - buffer->size)
		return;

	size_t capacity = 2 * buffer->size + more + 32;
	char *larger = pool_allocate(capacity);

	if (buffer->data)
		memcpy(larger, buffer->data, buffer->size);
	buffer->data = larger;
	buffer->capacity = capacity;
}

void
strbuf_add(struct strbuf *buffer, const void *bytes, size_t size)
{
	reserve(buffer, size);
	if (size)
		memcpy(buffer->data + buffer->size, bytes, size);
	buffer->size += size;
	buffer->data[buffer->size] = '\0';
}

void
strbuf_add_text(struct strbuf *buffer, const char *text)
{
	strbuf_add(buffer, text, strlen(text));
}

void
strbuf_vprintf(struct strbuf *buffer, const char *format, va_list arguments)
{
	va_list copy;

	va_copy(copy, arguments);
	int length = vsnprintf(NULL, 0, format, copy);
	va_end(copy);

	size_t size = length < 0 ? 0 : (size_t)length;
	reserve(buffer, size);
	vsnprintf(buffer->data + buffer->size, size + 1, format, arguments);
	buffer->size += size;
}

void
strbuf_printf(struct strbuf *buffer, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	strbuf_vprintf(buffer, format, arguments);
	va_end(arguments);
}
