/*
 * clang checks all of a file in each pass.  nvcc leaves host code to the host's
 * compiler, which never sees device code, and checks little of a template until
 * it is used.  So an error may be excused in two ways:
 *
 *  - In a template, by having clang parse templates only when they are used.
 *  - In a function of the other side, by erasing the statement, or in the end
 *    the body.  A call that only the other side may make takes its place, so that
 *    the function cannot come to run on this side without it.
 *
 * A statement of the host's may be all that instantiates a kernel.  The driver
 * sees that, when it finds no kernel for one of the host's stubs.
 */
#include "config.h"

#include <string.h>

#include "driver/dialect/dialect.h"

/* How often statements are erased, before whole bodies are. */
#define STATEMENT_ROUNDS 3

/* Mistakes in host code that the host's compiler cannot see. */
static bool
is_about_cuda(const char *error)
{
	return strstr(error, "global function") ||
	    strstr(error, "__shared__") || strstr(error, "__constant__") ||
	    strstr(error, "kernel ");
}

static bool
is_other_sides(const struct repairs *r, const struct declaration *d)
{
	const struct source *s = &r->expansion->source;

	if (!is_function(d) || d->body == NO_TOKEN || d->ours ||
	    declaration_shows_body(s, d))
		return false;
	if (r->side == SPACE_HOST)
		return d->space == SPACE_DEVICE || d->space == SPACE_KERNEL;
	return !(d->space & ~SPACE_HOST);
}

/* The device keeps a static variable only if it sees the host name it. */
static void
keep_variables(const struct expansion *e, size_t first, size_t end,
    struct strbuf *text)
{
	const struct source *s = &e->source;

	for (size_t i = 0; i < e->declaration_count; i++) {
		const struct declaration *d = &e->declarations[i];

		if (is_function(d) || d->space != SPACE_DEVICE ||
		    d->is_template || d->last > first)
			continue;

		const char *name = token_text(s, d->name);
		size_t use = first;
		while (use < end && !token_is(s, use, name))
			use++;
		if (use < end)
			strbuf_printf(text, ", &::%s", declaration_path(s, d));
	}
}

/* The innermost statement around the token, less any "if (...)" before it. */
static bool
find_statement(const struct source *s, size_t token, size_t *first, size_t *end)
{
	size_t i = token;

	/* Go back over what is in brackets, and out of all but a block. */
	for (;;) {
		size_t before = i - 1;

		if (token_is(s, before, ";") || s->tokens[before].directive ||
		    (token_is_any(s, before, "{ }") &&
			token_is_any(s,
			    (token_is(s, before, "{")
				    ? before
				    : s->tokens[before].partner) -
				1,
			    ") ; { } else do try const mutable")))
			break;
		i = s->tokens[before].partner < before
		    ? s->tokens[before].partner
		    : before;
	}
	while (token_is_any(s, i, "if else while for switch") && i < token)
		i = token_is(s, i, "else") ? i + 1 : token_skip(s, i + 1);
	*first = i;
	*end = token_find(s, i, "; if else while for switch case default do");
	return i <= token && token <= *end && token_is(s, *end, ";");
}

static void
erase(struct repairs *r, const struct declaration *d, size_t token)
{
	struct source *s = &r->expansion->source;
	struct strbuf text = {0};
	size_t first, end;
	bool whole = r->side == SPACE_HOST || token <= d->body ||
	    r->erasures >= STATEMENT_ROUNDS ||
	    !find_statement(s, token, &first, &end);

	if (whole) {
		first = d->body + 1;
		end = s->tokens[d->body].partner;
	}
	strbuf_add_text(&text,
	    r->side == SPACE_HOST ? " ::__heddle::erased_device_code(0"
				  : " ::__heddle::erased_host_code(0");
	if (r->side == SPACE_DEVICE)
		keep_variables(r->expansion, first, end, &text);
	strbuf_add_text(&text, whole ? ");" : ")");

	/* A declaration keeps its name, for the statements that follow. */
	size_t equals = token_find(s, first, "= ;");
	if (!whole && equals < token && equals > first + 1 &&
	    token_is_word(s, equals - 1) &&
	    (token_is_word(s, equals - 2) ||
		token_is_any(s, equals - 2, "* &")) &&
	    token_is_word(s, first) && r->erasures == 0)
		first = equals + 1;
	source_insert(s, first, text.data);
	source_erase(s, first, end);
}

bool
unused_excuse(const struct diagnostics *diagnostics, struct repairs *r)
{
	const struct expansion *e = r->expansion;
	bool erased = false, in_template = false;

	for (size_t i = 0; i < diagnostics->count; i++) {
		const struct diagnostic *error = &diagnostics->items[i];

		if (!error->error)
			continue;

		size_t token = expansion_find(e, error, error->location);
		const struct declaration *d = outline_find(e, token);

		if (!d || d->body == NO_TOKEN ||
		    (token <= d->body && !strstr(error->error, "[-Werror")))
			continue;
		if (r->trust_other_side && is_other_sides(r, d) &&
		    (r->side == SPACE_HOST || !is_about_cuda(error->error))) {
			erase(r, d, token);
			erased = true;
		} else {
			in_template |= d->is_template &&
			    !strstr(error->plain.data, "in instantiation of");
		}
	}
	r->erasures += erased;
	if (!in_template || r->late_templates)
		return erased;
	r->late_templates = true;
	return true;
}
