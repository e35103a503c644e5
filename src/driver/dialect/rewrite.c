/*
 * Where nvcc and clang divide the text into different tokens.  These edits are
 * made in the user's files, and again in an expansion.
 */
#include "config.h"

#include "driver/dialect/dialect.h"

static bool
same_context(const struct source *s, size_t a, size_t b)
{
	return a < s->token_count && b < s->token_count &&
	    s->tokens[a].directive == s->tokens[b].directive;
}

static bool
is_triple(const struct source *s, size_t i, const char *mark)
{
	return token_is(s, i, mark) && token_is(s, i + 1, mark) &&
	    token_is(s, i + 2, mark) && same_context(s, i, i + 2);
}

/* What stood between the three marks comes after them. */
static void
join_triple(struct source *s, size_t i, const char *joined)
{
	if (s->tokens[i + 2].offset == s->tokens[i].offset + 2)
		return;
	source_edit(s, s->tokens[i].offset, 1, joined);
	source_edit(s, s->tokens[i + 1].offset, 1, "");
	source_edit(s, s->tokens[i + 2].offset, 1, "");
}

/* kernel << <grid, block >> > (), as Visual Studio formats a launch. */
static void
rewrite_launch(struct source *s, size_t open)
{
	int depth = 0;

	if (token_is(s, open - 1, "operator")) {
		if (s->tokens[open + 2].offset == s->tokens[open].offset + 2)
			source_edit(s, s->tokens[open + 2].offset, 0, " ");
		return;
	}
	join_triple(s, open, "<<<");
	for (size_t i = open + 3; i < s->token_count && depth >= 0; i++) {
		depth += token_is(s, i, "(") || token_is(s, i, "[") ||
		    token_is(s, i, "{");
		depth -= token_is(s, i, ")") || token_is(s, i, "]") ||
		    token_is(s, i, "}");
		if (depth != 0)
			continue;
		if (token_is(s, i, ";") || is_triple(s, i, "<"))
			return;
		if (is_triple(s, i, ">") && !token_is(s, i + 3, ">") &&
		    !token_is(s, i + 3, ":")) {
			join_triple(s, i, ">>>");
			return;
		}
	}
}

/* In extern "C"__global__, a macro follows the literal, not a suffix. */
static void
rewrite_literal(struct source *s, size_t i)
{
	size_t end = s->tokens[i].offset + s->tokens[i].length;

	if (has_prefix(s->text.data + end, "__") &&
	    !token_is(s, i - 1, "operator"))
		source_edit(s, end, 0, " ");
}

void
rewrite_spelling(struct source *s)
{
	for (size_t i = 0; i < s->token_count; i++) {
		if (is_triple(s, i, "<")) {
			rewrite_launch(s, i);
			i += 2;
		} else if (s->tokens[i].kind == TOKEN_LITERAL) {
			rewrite_literal(s, i);
		}
	}
}
