/*
 * Where each function runs.  To nvcc, qualifiers add up over the declarations
 * of a function.  To clang, they make different functions.  So these become
 * three declarations with both qualifiers:
 *
 *	int five();
 *	__device__ int five();
 *	__host__ int five() { return 5; }
 *
 * Two declarations are of one function if their names and parameters are spelled
 * alike.  One that has to name an earlier function, such as a member outside its
 * class, needs only as many parameters.  repair.c finds the rest by clang's errors.
 */
#include "config.h"

#include <stdlib.h>
#include <string.h>

#include "driver/dialect/dialect.h"

struct function {
	struct declaration *declaration;
	const char *word; /* the last of its name */
	size_t length;

	/* Only where a name has different qualifiers. */
	const char *name, *path, *signature;
	size_t arity;
	bool is_friend;
	struct function *first; /* of its declarations */
	unsigned spaces, bodies;
};

static int
compare_words(const struct function *a, const struct function *b)
{
	if (a->length != b->length)
		return a->length < b->length ? -1 : 1;
	return memcmp(a->word, b->word, a->length);
}

static int
compare_functions(const void *left, const void *right)
{
	const struct function *a = left, *b = right;
	int order = compare_words(a, b);

	if (order)
		return order;
	return (a->declaration > b->declaration) -
	    (a->declaration < b->declaration);
}

/* Each declaration of a template names its parameters anew. */
static bool
names_template_parameter(const struct source *s, const struct declaration *d,
    size_t token)
{
	for (size_t i = d->start; i < d->specifiers; i++)
		if (token_is_any(s, i - 1, "class typename .") &&
		    token_is_word(s, i) && token_is(s, token, token_text(s, i)))
			return true;
	return false;
}

static void
describe(const struct source *s, struct function *f)
{
	const struct declaration *d = f->declaration;
	struct parameters all = declaration_parameters(s, d);
	struct strbuf text = {0};

	for (size_t i = 0; i < all.count; i++) {
		const struct parameter *p = &all.items[i];
		bool by_value = token_find(s, p->first, "* & [") >= p->end;

		for (size_t j = p->first; j < p->end; j++)
			if (names_template_parameter(s, d, j))
				strbuf_add_text(&text, "?");
			else if (!(p->named && j == p->name) &&
			    !(by_value && token_is(s, j, "const")) &&
			    !token_is_any(s, j,
				"struct __restrict__ __restrict"))
				strbuf_add(&text,
				    s->text.data + s->tokens[j].offset,
				    s->tokens[j].length);
		strbuf_add_text(&text, ",");
	}
	strbuf_add_text(&text,
	    token_is(s, token_skip(s, d->parameters), "const") ? "const" : "");
	f->signature = text.data;
	f->arity = all.count;
	f->name = declaration_name(s, d);
	f->path = declaration_path(s, d);
	f->is_friend = declaration_has(s, d, "friend");
	f->first = f;
}

static bool
is_member(const struct function *f)
{
	return f->declaration->in_class && !f->is_friend;
}

static bool
is_qualified(const struct function *f)
{
	return strstr(f->name, "::");
}

/* A friend is of a namespace around its class. */
static bool
may_be_same(const struct function *earlier, const struct function *f)
{
	if (is_qualified(f))
		return has_suffix(str_format("::%s", earlier->path),
		    str_format("::%s", f->name));
	if (is_member(earlier) || strcmp(earlier->name, f->name) != 0)
		return false;
	if (earlier->is_friend && f->is_friend)
		return true;
	if (earlier->is_friend)
		return has_prefix(earlier->declaration->scope,
		    f->declaration->scope);
	if (f->is_friend)
		return has_prefix(f->declaration->scope,
		    earlier->declaration->scope);
	return strcmp(earlier->path, f->path) == 0;
}

/* Null unless all that fit are one function, or have the same qualifiers. */
static struct function *
find_earlier(struct function *group, struct function *f, bool exactly)
{
	const struct declaration *d = f->declaration;
	struct function *found = NULL;

	for (struct function *g = group; g < f; g++) {
		const struct declaration *earlier = g->declaration;
		bool fits = exactly ? strcmp(g->signature, f->signature) == 0 &&
			(earlier->is_template == d->is_template ||
			    is_qualified(f) || g->is_friend || f->is_friend) &&
			earlier->is_instance == d->is_instance
				    : g->arity == f->arity &&
			(!d->is_instance || earlier->is_template);

		if (!fits || !may_be_same(g, f))
			continue;
		if (found && found->first != g->first &&
		    found->first->spaces != g->first->spaces)
			return NULL;
		found = g;
	}
	return found;
}

static void
join(const struct source *s, struct function *group, struct function *f)
{
	const struct declaration *d = f->declaration;
	bool must = d->is_instance || is_qualified(f) ||
	    (f->is_friend && token_is(s, d->parameters - 1, ">"));
	struct function *earlier =
	    is_member(f) ? NULL : find_earlier(group, f, true);

	if (!earlier && must && !is_member(f))
		earlier = find_earlier(group, f, false);
	if (earlier)
		f->first = earlier->first;

	/* An instance with no qualifier takes its template's. */
	if (d->written || !d->is_instance)
		f->first->spaces |= d->written ? d->written : SPACE_HOST;
	f->first->bodies += d->body != NO_TOKEN && !d->is_instance;
}

static void
merge_group(const struct source *s, struct function *group, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		describe(s, &group[i]);
		join(s, group, &group[i]);
	}
	for (size_t i = 0; i < count; i++) {
		const struct function *first = group[i].first;

		/* With a body for each side, they are clang's overloads. */
		if (first->bodies <= 1 && (first->spaces & ~SPACE_HOST))
			group[i].declaration->space =
			    first->spaces & SPACE_KERNEL ? SPACE_KERNEL
							 : first->spaces;
	}
}

void
spaces_merge(struct expansion *e)
{
	const struct source *s = &e->source;
	struct function *all =
	    pool_allocate(e->declaration_count * sizeof *all);
	size_t count = 0;

	for (size_t i = 0; i < e->declaration_count; i++) {
		struct declaration *d = &e->declarations[i];

		/* A program may give the device its own strlen. */
		if (is_function(d) && !d->ours &&
		    (d->written || !d->system ||
			!path_is_library_header(
			    expansion_marker(e, d->name).file)))
			all[count++] = (struct function){
			    .declaration = d,
			    .word = s->text.data + s->tokens[d->name].offset,
			    .length = s->tokens[d->name].length,
			};
	}
	qsort(all, count, sizeof *all, compare_functions);
	for (size_t first = 0, end; first < count; first = end) {
		bool differ = false;

		for (end = first + 1;
		    end < count && !compare_words(&all[first], &all[end]);
		    end++)
			differ |= all[end].declaration->written !=
			    all[first].declaration->written;
		if (differ)
			merge_group(s, all + first, end - first);
	}
}

bool
spaces_write(struct source *s, const struct declaration *d, unsigned space)
{
	unsigned missing = space & ~d->written;

	if (!missing || space == SPACE_HOST)
		return false;
	source_insert(s, d->specifiers,
	    str_format(" %s%s%s", missing & SPACE_HOST ? "__host__ " : "",
		missing & SPACE_DEVICE ? "__device__ " : "",
		missing & SPACE_KERNEL ? "__global__ " : ""));
	return true;
}
