/*
 * Launches in device code, which clang takes only from release 22 and only with
 * -rdc.  Each one that it objects to goes into a lambda, and so does a kernel's
 * name whose address is taken.  include/heddle/device/child_grids.h says why.
 *
 *	child<<<1, 32>>>(p);
 *	__heddle::naming_kernel([&] { return child<<<1, 32>>>(p); });
 */
#include "config.h"

#include <string.h>

#include "driver/dialect/dialect.h"

static bool
is_run(const struct source *s, size_t i, const char *marks)
{
	for (; *marks; marks++, i++)
		if (!token_is(s, i, (char[]){*marks, '\0'}))
			return false;
	return true;
}

/*
 * The bracket that matches the one at i, or an index past the end.  Angle
 * brackets count only outside the others.
 */
static size_t
match(const struct source *s, size_t i, int step)
{
	bool angles = token_is(s, i, "<") || token_is(s, i, ">");
	int depth = 0, angle_depth = 0;

	for (; i < s->token_count; i += step) {
		depth += token_is(s, i, "(") + token_is(s, i, "[") +
		    token_is(s, i, "{") - token_is(s, i, ")") -
		    token_is(s, i, "]") - token_is(s, i, "}");
		if (angles && !depth)
			angle_depth +=
			    token_is(s, i, "<") - token_is(s, i, ">");
		if (!depth && !angle_depth)
			break;
	}
	return i;
}

/* From the last token of ns::kernel<T>, table[i] or (*f) back to the first. */
static size_t
kernel_start(const struct source *s, size_t i)
{
	for (;;) {
		if (token_is(s, i, ")"))
			return match(s, i, -1);
		while (token_is(s, i, ">") || token_is(s, i, "]"))
			i = match(s, i, -1) - 1;
		if (token_is(s, i - 1, "."))
			i -= 2;
		else if (is_run(s, i - 2, "::") && !token_is_word(s, i - 3) &&
		    !token_is(s, i - 3, ">"))
			return i - 2;
		else if (is_run(s, i - 2, "::") || is_run(s, i - 2, "->") ||
		    is_run(s, i - 2, "##"))
			i -= 3;
		else
			return i;
		/* As in "else ::kernel". */
		if (token_is(s, i, "else") || token_is(s, i, "return"))
			return i + 1;
	}
}

/* From any word of a kernel's name on to its last token. */
static size_t
name_end(const struct source *s, size_t i)
{
	while (is_run(s, i + 1, "::") || is_run(s, i + 1, "##"))
		i += 3;
	return token_is(s, i + 1, "<") && !is_run(s, i + 1, "<<<")
	    ? match(s, i + 1, 1)
	    : i;
}

/* The parenthesis that ends a launch, or an index past the end. */
static size_t
launch_end(const struct source *s, size_t open)
{
	for (size_t i = open + 3; i < s->token_count; i++) {
		if (is_run(s, i, ">>>("))
			return match(s, i + 3, 1);
		if (token_is(s, i, ";") ||
		    s->tokens[i].directive != s->tokens[open].directive)
			break;
	}
	return s->token_count;
}

static bool
wrap(struct source *s, size_t first, size_t last)
{
	if (first > last || last >= s->token_count ||
	    is_run(s, first - 5, "[&]{"))
		return false;
	source_edit(s, s->tokens[first].offset, 0,
	    " ::__heddle::naming_kernel([&] { return ");
	source_edit(s, s->tokens[last].offset + s->tokens[last].length, 0,
	    "; })");
	return true;
}

static bool
wrap_at(struct sources *sources, struct location location, bool launch)
{
	struct source *s =
	    location.file ? sources_find(sources, location.file) : NULL;
	size_t at = s ? token_at(s, location.line, location.column) : 0;

	if (!s || at >= s->token_count)
		return false;

	size_t last = is_run(s, at, "<<<") ? at - 1 : name_end(s, at);
	size_t first = kernel_start(s, last);

	if (is_run(s, last + 1, "<<<"))
		return wrap(s, first, launch_end(s, last + 1));
	return !launch && !token_is(s, last + 1, "(") &&
	    wrap(s, first - token_is(s, first - 1, "&"), last);
}

bool
child_launches_repair(const struct diagnostic *d, struct sources *sources)
{
	bool names_kernel =
	    has_prefix(d->error, "reference to __global__ function");

	if (!names_kernel &&
	    !strstr(d->error, "'__cudaPushCallConfiguration'") &&
	    !strstr(d->error, "kernel launch from __device__") &&
	    !strstr(d->text.data, "call to __global__ function from"))
		return false;
	for (size_t i = d->macro_count; i-- > 0;)
		if (wrap_at(sources, d->macros[i], true))
			return true;
	return wrap_at(sources, d->location, !names_kernel);
}
