/*
 * Just enough of a C++ lexer to tell code from comments, literals and
 * directives.  Macros are not expanded and conditions are not evaluated.
 */
#include "config.h"

#include <ctype.h>
#include <string.h>

#include "driver/dialect/dialect.h"

#define MAX_RAW_DELIMITER 16
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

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
	return isalnum((unsigned char)c) || c == '_' || c == '$' ||
	    (unsigned char)c > 127;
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

/* Brackets in directives, and those that do not match, stay alone. */
static void
pair_brackets(struct source *source)
{
	size_t open = NO_TOKEN; /* each open one names the one before it */

	for (size_t i = 0; i < source->token_count; i++) {
		struct token *token = &source->tokens[i];
		char c = source->text.data[token->offset];

		token->partner = i;
		if (token->directive || token->kind != TOKEN_MARK)
			continue;
		if (c == '(' || c == '[' || c == '{') {
			token->partner = open;
			open = i;
		} else if ((c == ')' || c == ']' || c == '}') &&
		    open != NO_TOKEN) {
			token->partner = open;
			open = source->tokens[open].partner;
			source->tokens[token->partner].partner = i;
		}
	}
	while (open != NO_TOKEN) {
		size_t before = source->tokens[open].partner;

		source->tokens[open].partner = open;
		open = before;
	}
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
		if (p == text && has_prefix(p, BYTE_ORDER_MARK)) {
			p += strlen(BYTE_ORDER_MARK);
			continue;
		}
		if (isspace((unsigned char)*p)) {
			p++;
			continue;
		}
		if (line_start && source->expanded && has_prefix(p, "# ") &&
		    isdigit((unsigned char)p[2])) {
			p += strcspn(p, "\n");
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
	pair_brackets(source);
}
