/*
 * Reading tokens, and stepping over them.
 */
#include "config.h"

#include <string.h>

#include "driver/dialect/dialect.h"

static bool
is_spelled(const struct source *s, size_t i, const char *text, size_t length)
{
	return s->tokens[i].length == length &&
	    memcmp(s->text.data + s->tokens[i].offset, text, length) == 0;
}

bool
token_is(const struct source *s, size_t i, const char *text)
{
	return i < s->token_count &&
	    s->text.data[s->tokens[i].offset] == *text &&
	    is_spelled(s, i, text, strlen(text));
}

bool
token_is_word(const struct source *s, size_t i)
{
	return i < s->token_count && s->tokens[i].kind == TOKEN_WORD;
}

bool
token_is_any(const struct source *s, size_t i, const char *words)
{
	if (i >= s->token_count)
		return false;

	char first = s->text.data[s->tokens[i].offset];
	for (const char *p = words; first && (p = strchr(p, first)); p++)
		if ((p == words || p[-1] == ' ') &&
		    is_spelled(s, i, p, strcspn(p, " ")))
			return true;
	return false;
}

bool
token_is_pair(const struct source *s, size_t i, const char *pair)
{
	return i < s->token_count &&
	    s->text.data[s->tokens[i].offset] == pair[0] &&
	    s->text.data[s->tokens[i].offset + 1] == pair[1];
}

const char *
token_text(const struct source *s, size_t i)
{
	return tokens_text(s, i, i + 1);
}

const char *
tokens_text(const struct source *s, size_t first, size_t end)
{
	struct strbuf text = {0};

	for (size_t i = first; i < end && i < s->token_count; i++) {
		const struct token *t = &s->tokens[i];

		if (t->directive && !s->tokens[first].directive)
			continue;
		if (i > first && t->offset > t[-1].offset + t[-1].length)
			strbuf_add_text(&text, " ");
		strbuf_add(&text, s->text.data + t->offset, t->length);
	}
	return text.data ? text.data : "";
}

size_t
token_skip(const struct source *s, size_t i)
{
	return i < s->token_count && s->tokens[i].partner > i
	    ? s->tokens[i].partner + 1
	    : i + 1;
}

static bool
closes(const struct source *s, size_t i)
{
	return i >= s->token_count || s->tokens[i].partner < i;
}

static bool
opens_angle(const struct source *s, size_t i)
{
	return token_is(s, i, "<") && token_is_word(s, i - 1) &&
	    !token_is_pair(s, i, "<<") && !token_is_pair(s, i, "<=");
}

static bool
closes_angle(const struct source *s, size_t i)
{
	return token_is(s, i, ">") && !token_is_pair(s, i - 1, "->");
}

/*
 * With no names known, the < of "N < 3" seems to open a list too.  The end is
 * then the > that comes nearest to closing them all.
 */
size_t
token_angle_end(const struct source *s, size_t open)
{
	size_t nearest = NO_TOKEN;
	int depth = 1, least = 0;

	for (size_t i = open + 1; !closes(s, i) && !token_is(s, i, ";") &&
	    !(token_is(s, i, "{") && token_is_any(s, i - 1, ") const"));
	    i = token_skip(s, i)) {
		depth += opens_angle(s, i);
		if (!closes_angle(s, i) ||
		    (token_is_pair(s, i, ">=") &&
			!token_is_pair(s, i - 1, ">>")))
			continue;
		if (--depth == 0)
			return i;
		if (nearest == NO_TOKEN || depth < least) {
			nearest = i;
			least = depth;
		}
	}
	return nearest;
}

size_t
token_angle_start(const struct source *s, size_t close)
{
	int depth = 0;

	for (size_t i = close; i < s->token_count && !token_is(s, i, ";") &&
	    s->tokens[i].partner <= i;
	    i = s->tokens[i].partner - 1) {
		depth += closes_angle(s, i) - opens_angle(s, i);
		if (depth == 0)
			return i;
	}
	return NO_TOKEN;
}

size_t
token_statement_start(const struct source *s, size_t i)
{
	while (i > 0 && !s->tokens[i - 1].directive &&
	    !token_is_any(s, i - 1, "; { }"))
		i--;
	return i;
}

size_t
token_find(const struct source *s, size_t i, const char *words)
{
	while (!closes(s, i) &&
	    (s->tokens[i].directive || !token_is_any(s, i, words)))
		i = token_skip(s, i);
	return i;
}
