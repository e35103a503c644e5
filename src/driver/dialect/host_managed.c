/*
 * __managed__ variables in the text that gcc compiles.  The variable there only
 * names the memory to the runtime, so each use goes through a call:
 *
 *	outer::count++		::__heddle::managed(outer::count)++
 *
 * A declaration that hides the name gets the call too, and so does not compile.
 * bitcode/managed.c does all this for clang, which knows what each name means.
 */
#include "config.h"

#include "driver/dialect/dialect.h"

static bool
is_managed(const struct source *s, const struct declaration *d)
{
	return !is_function(d) &&
	    token_find(s, d->specifiers, "__managed__ ;") < d->last;
}

static void
redirect(struct source *s, const struct declaration *d, const char *name)
{
	for (size_t i = d->start; i <= d->last; i++) {
		if (!token_is(s, i, name) || s->tokens[i].directive ||
		    token_is(s, i - 1, ".") || token_is_pair(s, i - 2, "->"))
			continue;
		source_insert(s, launch_kernel_start(s, i + 1),
		    " ::__heddle::managed(");
		source_append(s, i, ")");
	}
}

/* False if the name was something else's first, which may go on being used. */
static bool
redirect_all(struct expansion *e, const struct declaration *variable,
    const char *name)
{
	struct source *s = &e->source;

	for (size_t i = 0; i < e->declaration_count; i++) {
		const struct declaration *d = &e->declarations[i];

		if ((d->system && !variable->system) || is_managed(s, d))
			continue;
		if (d > variable)
			redirect(s, d, name);
		else if (token_find(s, d->name, name) < d->last)
			return false;
	}
	return true;
}

bool
host_managed_redirect(struct expansion *e)
{
	const struct source *s = &e->source;

	for (size_t i = 0; i < e->declaration_count; i++) {
		const struct declaration *d = &e->declarations[i];

		if (!is_managed(s, d))
			continue;

		struct strlist names = declaration_variables(s, d);
		for (size_t j = 0; j < names.count; j++)
			if (d->is_template || d->in_class ||
			    !redirect_all(e, d, names.items[j]))
				return false;
	}
	return true;
}
