/*
 * Just enough of a C++ lexer to tell code from comments, literals and
 * directives.  Macros are not expanded and conditions are not evaluated.
 */
#include "config.h"

#include <ctype.h>
#include <string.h>

#include "driver/dialect/dialect.h"

#define MAX_RAW_DELIMITER 16

/* All of these rely on the zero that follows the text. */

static size_t
splice_length(const char *p)
{
	if (*p != '\\')
		return 0;

	size_t blanks = strspn(p + 1, " \t\r");
	return p[1 + blanks] == '\n' ? blanks + 2 : 0;
}

static bool
is_word_byte(char c)
{
	return isalnum((unsigned char)c) || c == '_' || c == '$';
}

/* Past the comment or line splice at p, or p itself. */
static const char *
skip_comment(const char *p, const char *end)
{
	if (p[0] == '/' && p[1] == '*') {
		const char *close =
		    memmem(p + 2, (size_t)(end - p - 2), "*/", 2);

		return close ? close + 2 : end;
	}
	if (p[0] == '/' && p[1] == '/') {
		while (p < end && *p != '\n')
			p += splice_length(p) ? splice_length(p) : 1;
		return p;
	}
	return p + splice_length(p);
}

/* An unclosed literal, as in "#error don't", ends with its line. */
static const char *
skip_literal(const char *p, const char *end)
{
	char quote = *p++;

	while (p < end && *p != '\n') {
		if (*p == quote)
			return p + 1;
		if (splice_length(p))
			p += splice_length(p);
		else
			p += *p == '\\' && p + 1 < end ? 2 : 1;
	}
	return p;
}

static const char *
skip_raw_literal(const char *p, const char *end)
{
	size_t length = strcspn(p + 1, "( \n");

	if (length > MAX_RAW_DELIMITER || p[1 + length] != '(')
		return skip_literal(p, end);

	const char *closing = str_format(")%.*s\"", (int)length, p + 1);
	const char *close = memmem(p, (size_t)(end - p), closing, length + 2);
	return close ? close + length + 2 : end;
}

static const char *
skip_token(const char *start, const char *end, enum token_kind *kind)
{
	const char *p = start;
	bool number = isdigit((unsigned char)*p);

	*kind = TOKEN_LITERAL;
	if (*p == '"' || *p == '\'')
		return skip_literal(p, end);
	while (is_word_byte(*p) || (number && *p == '\'' && is_word_byte(p[1])))
		p++;
	if (*p == '"' && p - start <= 3 && p[-1] == 'R' &&
	    strchr("RuUL", *start))
		return skip_raw_literal(p, end);
	*kind = p == start ? TOKEN_MARK : TOKEN_WORD;
	return p == start ? p + 1 : p;
}

void
lexer_split(struct source *source)
{
	const char *text = source->text.data;
	const char *end = text + source->text.size;
	size_t directive = 0;
	bool line_start = true;

	source->tokens = NULL;
	source->token_count = 0;
	for (const char *p = text; p < end;) {
		const char *next = skip_comment(p, end);
		struct token token = {.offset = (size_t)(p - text)};

		if (next != p) {
			p = next;
			continue;
		}
		if (*p == '\n') {
			line_start = true;
			directive = 0;
		}
		/* Bytes past ASCII include the byte order mark. */
		if (isspace((unsigned char)*p) || (unsigned char)*p > 127) {
			p++;
			continue;
		}
		if (line_start && *p == '#')
			directive = source->token_count + 1;
		line_start = false;

		next = skip_token(p, end, &token.kind);
		token.length = (size_t)(next - p);
		token.directive = directive;
		*APPEND(source->tokens, source->token_count) = token;
		p = next;
	}
}

bool
token_is(const struct source *source, size_t index, const char *text)
{
	if (index >= source->token_count)
		return false;

	const struct token *token = &source->tokens[index];
	return token->length == strlen(text) &&
	    memcmp(source->text.data + token->offset, text, token->length) == 0;
}

bool
token_is_word(const struct source *source, size_t index)
{
	return index < source->token_count &&
	    source->tokens[index].kind == TOKEN_WORD;
}

size_t
token_at(const struct source *source, size_t line, size_t column)
{
	size_t offset = 0;

	for (; line > 1 && offset < source->text.size; offset++)
		line -= source->text.data[offset] == '\n';
	for (size_t i = 0; i < source->token_count; i++)
		if (source->tokens[i].offset + 1 == offset + column)
			return i;
	return source->token_count;
}

size_t
token_statement_start(const struct source *s, size_t i)
{
	while (i > 0 && !s->tokens[i - 1].directive &&
	    !token_is(s, i - 1, ";") && !token_is(s, i - 1, "{") &&
	    !token_is(s, i - 1, "}"))
		i--;
	return i;
}
