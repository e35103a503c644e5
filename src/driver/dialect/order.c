/*
 * gcc evaluates a call's arguments from the last to the first on x86, and clang
 * from the first.  So where clang has to compile host code, this gets other values
 * than it does under nvcc:
 *
 *	make_float3(rand(), rand(), rand())
 */
#include "config.h"

#include <string.h>

#include "driver/dialect/dialect.h"

static bool
sounds_like_a_draw(const char *name)
{
	static const char *const parts[] = {"rand", "rng", "dist", "gen",
	    "uniform", "normal", "gauss", "next", "read", "getc", "pop"};

	for (size_t i = 0; i < COUNT_OF(parts); i++)
		if (strcasestr(name, parts[i]))
			return true;
	return false;
}

/* Whether two calls of the function, with the same arguments, may differ. */
static bool
has_effect(const struct expansion *e, size_t callee)
{
	const struct source *s = &e->source;
	const char *name = token_text(s, callee);

	if (sounds_like_a_draw(name))
		return true;
	for (size_t i = 0; i < e->declaration_count; i++) {
		const struct declaration *d = &e->declarations[i];

		if (d->system || !token_is(s, d->name, name))
			continue;
		for (size_t j = d->body; j < d->last; j++)
			if (token_is(s, j, "static") ||
			    (token_is_pair(s, j, "++") &&
				token_find(s, d->body + 1, "for while") ==
				    d->last) ||
			    (token_is(s, j + 1, "(") &&
				sounds_like_a_draw(token_text(s, j))))
				return true;
	}
	return false;
}

/* The text of a call or an increment that starts here, or null. */
static const char *
effect_at(const struct source *s, size_t i)
{
	if (!token_is_word(s, i))
		return NULL;
	if (token_is_pair(s, i + 1, "++"))
		return tokens_text(s, i, i + 3);
	if (!token_is(s, i + 1, "("))
		return NULL;
	return tokens_text(s, i - (token_is(s, i - 1, ".") ? 2 : 0),
	    token_skip(s, i + 1));
}

/* An effect that two of the arguments have, or null. */
static const char *
repeated_effect(const struct expansion *e, size_t open)
{
	const struct source *s = &e->source;
	struct strlist earlier = {0};

	for (size_t i = open + 1, end; i < s->tokens[open].partner;
	    i = end + 1) {
		struct strlist own = {0};

		end = token_find(s, i, ",");
		if (i == open + 1 && !token_is(s, end, ","))
			break;
		for (; i < end && !token_is(s, i, "{"); i++) {
			const char *text = effect_at(s, i);

			if (text && strlist_has(&earlier, text) &&
			    (has_suffix(text, "++") || has_effect(e, i)))
				return text;
			if (text)
				strlist_add(&own, text);
		}
		strlist_extend(&earlier, &own);
	}
	return NULL;
}

/* The token after the lambda's body, if this is its __device__. */
static size_t
skip_device_lambda(const struct source *s, size_t i)
{
	return token_space(s, i) == SPACE_DEVICE &&
		!token_is(s, i - 1, "__host__")
	    ? token_skip(s, token_find(s, i, "{ ;"))
	    : i + 1;
}

void
order_warn(const struct expansion *e, const char *reason)
{
	const struct source *s = &e->source;

	for (size_t i = 0; i < e->declaration_count; i++) {
		const struct declaration *d = &e->declarations[i];

		if (d->system || (d->space && !(d->space & SPACE_HOST)))
			continue;
		for (size_t j = d->name; j < d->last;
		    j = skip_device_lambda(s, j)) {
			const char *effect = token_is(s, j, "(") &&
				!token_is(s, j - 1, "for") &&
				(token_is_word(s, j - 1) ||
				    token_is(s, j - 1, ">"))
			    ? repeated_effect(e, j)
			    : NULL;

			if (!effect)
				continue;

			struct marker at = expansion_marker(e, j);
			fprintf(stderr,
			    "%.*s:%zu: warning: '%s' is in several arguments, "
			    "which Heddle evaluates from the first here and nvcc "
			    "from the last; give each a variable of its own\n"
			    "%s: note: clang compiles this file's host code, "
			    "because %s\n",
			    (int)strlen(at.file) - 2, at.file + 1, at.line,
			    effect, own_name, reason);
		}
	}
}
