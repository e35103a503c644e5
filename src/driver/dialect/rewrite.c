/*
 * The parts of nvcc's dialect that show in the tokens alone.  repair.c has
 * those that take a compiler to see.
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

/*
 * __device__ adds nothing to __shared__, and only an array with no size is
 * dynamic: nvcc gives any other extern __shared__ variable storage of its own.
 */
static void
rewrite_shared(struct source *s, size_t shared, bool relocatable)
{
	size_t first = shared, last = shared;

	while (
	    token_is_word(s, first - 1) && same_context(s, first - 1, shared))
		first--;
	if (token_is(s, first, "define") &&
	    (shared == first + 1 || token_is(s, first + 1, "__device__")))
		return;
	while (same_context(s, last, shared) && !token_is(s, last, "[") &&
	    !token_is(s, last, ";"))
		last++;

	bool sized = same_context(s, last, shared) &&
	    (token_is(s, last, ";") || !token_is(s, last + 1, "]"));
	for (size_t i = first; i < last && token_is_word(s, i); i++)
		if (token_is(s, i, "__device__") ||
		    (token_is(s, i, "extern") && sized && !relocatable))
			source_blank(s, i);
}

/* nvcc ignores an unroll hint that no loop follows, or that has no sense. */
static void
rewrite_unroll(struct source *s, size_t hash)
{
	size_t end = hash;

	while (same_context(s, end, hash))
		end++;

	size_t next = end;
	while (next < s->token_count && s->tokens[next].directive) {
		if (token_is(s, next, "pragma") &&
		    token_is(s, next + 1, "unroll"))
			break;
		next++;
	}
	if (!token_is(s, hash + 3, "-") &&
	    (token_is(s, next, "for") || token_is(s, next, "while") ||
		token_is(s, next, "do")))
		return;
	for (size_t i = hash + 1; i < end; i++)
		if (s->tokens[i].kind != TOKEN_LITERAL)
			source_blank(s, i);
}

/* nvcc ignores the qualifiers of a member that is defaulted in its class. */
static void
rewrite_defaulted(struct source *s, size_t equals)
{
	size_t device = equals;

	for (size_t i = token_statement_start(s, equals);
	    i < equals && !token_is(s, i, "("); i++) {
		if (token_is(s, i, "__host__") ||
		    (token_is(s, i, ":") && token_is(s, i + 1, ":")))
			return;
		if (token_is(s, i, "__device__"))
			device = i;
	}
	if (device != equals)
		source_blank(s, device);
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
dialect_rewrite(struct source *s, bool relocatable)
{
	for (size_t i = 0; i < s->token_count; i++) {
		if (is_triple(s, i, "<")) {
			rewrite_launch(s, i);
			i += 2;
		} else if (s->tokens[i].kind == TOKEN_LITERAL) {
			rewrite_literal(s, i);
		} else if (token_is(s, i, "=") &&
		    token_is(s, i + 1, "default")) {
			rewrite_defaulted(s, i);
		} else if (token_is(s, i, "__shared__")) {
			rewrite_shared(s, i, relocatable);
		} else if (s->tokens[i].directive == i + 1 &&
		    token_is(s, i + 1, "pragma") &&
		    token_is(s, i + 2, "unroll")) {
			rewrite_unroll(s, i);
		}
	}
}
