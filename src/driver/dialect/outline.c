/*
 * Finding the functions and variables of an expansion by their punctuation,
 * with no knowledge of types.  It goes into namespaces and classes, but not
 * into functions.
 *
 *	template <class T> static __device__ T Box<T>::get(int i) const { ... }
 *	start              specifiers          qualified          body      last
 *	                                               name
 *	                                                  parameters
 *
 * A declaration that is misread leads to edits that do not compile, and never
 * to other behaviour: see host_text.c and unused.c.
 */
#include "config.h"

#include <ctype.h>
#include <string.h>

#include "driver/dialect/dialect.h"

/* Deeper scopes are passed over.  Compilers stop at 256. */
#define MAX_DEPTH 300

struct scope {
	const char *path;
	bool is_class;
	bool c_linkage;
	bool is_template;
	unsigned depth;
};

static void read_scope(struct expansion *e, size_t first, size_t end,
    struct scope scope);

static size_t
skip_angles(const struct source *s, size_t open)
{
	size_t close = token_angle_end(s, open);

	return (close == NO_TOKEN ? open : close) + 1;
}

/* Past template heads, a linkage and leading attributes in double brackets. */
static size_t
read_prefix(const struct source *s, size_t i, struct declaration *d)
{
	for (;;) {
		if (i < s->token_count && s->tokens[i].directive) {
			i++;
		} else if (token_is(s, i, "template")) {
			bool head = token_is(s, i + 1, "<");

			if (head && !token_is(s, i + 2, ">"))
				d->is_template = true;
			else
				d->is_instance = true;
			i = head ? skip_angles(s, i + 1) : i + 1;
		} else if (token_is(s, i, "extern") &&
		    token_is_any(s, i + 1, "\"C\" \"C++\"")) {
			d->c_linkage = token_is(s, i + 1, "\"C\"");
			i += 2;
		} else if (token_is(s, i, "__extension__") ||
		    (token_is(s, i, "extern") &&
			token_is(s, i + 1, "template"))) {
			i++;
		} else if (token_is(s, i, "[") && token_is(s, i + 1, "[")) {
			i = token_skip(s, i);
		} else {
			return i;
		}
	}
}

/* Past the class that is defined here, or else past its key. */
static size_t
read_class(struct expansion *e, size_t key, struct scope scope)
{
	const struct source *s = &e->source;
	struct strbuf path = {0};
	size_t i = key + 1;

	strbuf_add_text(&path, scope.path);
	while (!token_is(s, i, "{")) {
		if (token_skip_attribute(s, i) != i) {
			i = token_skip_attribute(s, i);
		} else if (token_is_pair(s, i, "::")) {
			i += 2;
		} else if (token_is(s, i, ":")) {
			i = token_find(s, i, "{ ;");
			/* As in struct A : B<C{}> {. */
			while (token_is(s, i, "{") &&
			    token_is_any(s, token_skip(s, i), "> , ."))
				i = token_find(s, token_skip(s, i), "{ ;");
		} else if (token_is(s, i, "<")) {
			i = skip_angles(s, i);
		} else if (token_is_word(s, i)) {
			if (!token_is_any(s, i, "final __final") &&
			    !token_space(s, i))
				strbuf_printf(&path, "%s::", token_text(s, i));
			i++;
		} else {
			return key + 1;
		}
	}
	scope.path = path.data;
	scope.is_class = true;
	scope.c_linkage = false;
	if (!token_is(s, key, "enum"))
		read_scope(e, i + 1, s->tokens[i].partner, scope);
	return token_skip(s, i);
}

/* The name that ends before this token, less its template arguments. */
static size_t
name_before(const struct source *s, size_t end)
{
	size_t i = end - 1;

	if (token_is(s, i, ">") && token_angle_start(s, i) != NO_TOKEN)
		i = token_angle_start(s, i) - 1;
	return token_is_word(s, i) ? i : NO_TOKEN;
}

/* From the last part of A<T>::B::name back to the first. */
static size_t
qualified_start(const struct source *s, size_t i)
{
	i -= token_is(s, i - 1, "~");
	while (token_is_pair(s, i - 2, "::")) {
		size_t before = name_before(s, i - 2);

		if (before == NO_TOKEN || token_is(s, before, "void"))
			return i - 2;
		i = before;
	}
	return i;
}

/* The function's name, if this parenthesis opens its parameters. */
static size_t
function_name(const struct source *s, size_t open, const struct declaration *d)
{
	if (open == d->specifiers || open + 1 >= s->token_count ||
	    token_is_any(s, open + 1, "* & -") ||
	    s->tokens[open + 1].kind == TOKEN_LITERAL ||
	    isdigit((unsigned char)s->text.data[s->tokens[open + 1].offset]) ||
	    token_is(s, token_skip(s, open), "("))
		return NO_TOKEN;
	if (!token_is(s, open - 1, ")"))
		return name_before(s, open);

	/* As in T (max)(T, T), but not in T (*pointer)(T, T). */
	size_t inner = s->tokens[open - 1].partner + 1;
	return token_find(s, inner, "* &") == open - 1
	    ? name_before(s, open - 1)
	    : NO_TOKEN;
}

/* From the end of the parameters to the end of the function. */
static size_t
read_function_end(const struct source *s, size_t i, struct declaration *d)
{
	bool initializers = false;

	for (; i < s->token_count && !token_is_any(s, i, "; }");
	    i = token_skip(s, i)) {
		if (s->tokens[i].directive)
			continue;
		d->written |= token_space(s, i);
		if (token_is_pair(s, i, "::"))
			i++;
		else if (token_is(s, i, ":"))
			initializers = true;
		else if (token_is(s, i, "<") && token_is_word(s, i - 1))
			i = skip_angles(s, i) - 1;
		else if (token_is(s, i, "requires") &&
		    token_is(s, i - 1, "requires"))
			i = token_find(s, i, "{");
		else if (token_is(s, i, "{") &&
		    (!initializers || token_is_any(s, i - 1, ") } .")))
			break;
	}
	if (!token_is(s, i, "{"))
		return i;
	d->body = i;
	i = s->tokens[i].partner;
	while (token_is(s, i + 1, "catch"))
		i = token_skip(s, token_skip(s, i + 2)) - 1;
	return i;
}

static bool
may_be_function(const struct source *s, const struct declaration *d)
{
	for (size_t i = d->specifiers; token_is_word(s, i); i++)
		if (token_is_any(s, i,
			"typedef using static_assert __shared__ __constant__ "
			"__managed__"))
			return false;
	return true;
}

/* Returns the last token. */
static size_t
read_declarator(struct expansion *e, size_t end, struct declaration *d,
    struct scope scope)
{
	const struct source *s = &e->source;
	size_t i = d->specifiers;

	while (i < end && !token_is(s, i, ";")) {
		size_t name;

		if (s->tokens[i].directive || token_space(s, i)) {
			d->written |= token_space(s, i++);
		} else if (token_skip_attribute(s, i) != i) {
			if (token_is(s, i, "__attribute__"))
				d->written |= token_space(s, i + 3);
			i = token_skip_attribute(s, i);
		} else if (token_is_any(s, i, "struct class union enum")) {
			i = read_class(e, i, scope);
		} else if (token_is(s, i, "operator") &&
		    may_be_function(s, d)) {
			d->name = i;
			d->parameters =
			    token_find(s, token_skip(s, i + 1), "( ;");
			return read_function_end(s, d->parameters, d);
		} else if (token_is(s, i, "(") &&
		    (name = function_name(s, i, d)) != NO_TOKEN &&
		    may_be_function(s, d)) {
			d->name = name;
			d->parameters = i;
			return read_function_end(s, i, d);
		} else if (token_is(s, i, "<")) {
			i = skip_angles(s, i);
		} else if (token_is_any(s, i, "= ,")) {
			return token_find(s, i, ";");
		} else if (token_is(s, i, "(") &&
		    token_is_any(s, token_skip(s, i), "( [")) {
			i++; /* the name is inside */
		} else {
			if (token_is_word(s, i))
				d->name = i;
			i = token_skip(s, i);
		}
	}
	return i;
}

static size_t
read_declaration(struct expansion *e, size_t i, size_t end, struct scope scope)
{
	const struct source *s = &e->source;
	struct declaration d = {
	    .start = i,
	    .name = NO_TOKEN,
	    .parameters = NO_TOKEN,
	    .body = NO_TOKEN,
	    .scope = scope.path,
	    .in_class = scope.is_class,
	    .is_template = scope.is_template,
	    .c_linkage = scope.c_linkage,
	};

	d.specifiers = read_prefix(s, i, &d);
	if (token_is(s, d.specifiers, "{")) {
		scope.c_linkage = d.c_linkage;
		read_scope(e, d.specifiers + 1, s->tokens[d.specifiers].partner,
		    scope);
		return token_skip(s, d.specifiers);
	}
	scope.is_template = d.is_template;
	d.last = read_declarator(e, end, &d, scope);
	if (d.name == NO_TOKEN || d.last >= end ||
	    declaration_has(s, &d, "typedef using static_assert"))
		return d.last + 1;

	struct marker marker = expansion_marker(e, d.name);
	d.qualified = qualified_start(s, d.name);
	d.system = marker.system;
	d.ours = marker.ours;
	d.space = d.written;
	*APPEND(e->declarations, e->declaration_count) = d;
	return d.last + 1;
}

static size_t
read_namespace(struct expansion *e, size_t i, struct scope scope)
{
	const struct source *s = &e->source;
	size_t open = token_find(s, i, "{ ;");

	if (!token_is(s, open, "{"))
		return open + 1;
	for (i++; i < open; i = token_skip(s, i))
		if (token_is_word(s, i) && token_skip_attribute(s, i) == i &&
		    !token_is_any(s, i, "namespace inline"))
			scope.path =
			    str_format("%s%s::", scope.path, token_text(s, i));
	read_scope(e, open + 1, s->tokens[open].partner, scope);
	return token_skip(s, open);
}

static void
read_scope(struct expansion *e, size_t first, size_t end, struct scope scope)
{
	const struct source *s = &e->source;

	if (scope.depth++ > MAX_DEPTH)
		return;
	for (size_t i = first; i < end;) {
		if (s->tokens[i].directive || token_is(s, i, ";"))
			i++;
		else if (token_is_any(s, i, "public protected private"))
			i += 2;
		else if (token_is(s, i + token_is(s, i, "inline"), "namespace"))
			i = read_namespace(e, i, scope);
		else
			i = read_declaration(e, i, end, scope);
	}
}

void
outline_build(struct expansion *e)
{
	e->declarations = NULL;
	e->declaration_count = 0;
	read_scope(e, 0, e->source.token_count, (struct scope){.path = ""});
}

/* A class's members come before a variable that is declared with it. */
struct declaration *
outline_find(const struct expansion *e, size_t token)
{
	for (size_t i = 0; i < e->declaration_count; i++)
		if (e->declarations[i].start <= token &&
		    token <= e->declarations[i].last)
			return &e->declarations[i];
	return NULL;
}
