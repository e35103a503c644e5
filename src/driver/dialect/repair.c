/*
 * The parts of nvcc's dialect that take a compiler to see.  Each is known by
 * clang's error, and mended in the source for another try.  A repair gives the
 * code the meaning that nvcc gives it; where none applies, the error stands.
 */
#include "config.h"

#include <string.h>

#include "driver/dialect/dialect.h"

struct place {
	struct source *source; /* null if it is not in a user's file */
	size_t token;
};

static struct place
find_place(struct sources *sources, struct location location)
{
	struct source *s =
	    location.file ? sources_find(sources, location.file) : NULL;

	if (!s)
		return (struct place){0};

	size_t token = token_at(s, location.line, location.column);
	return (struct place){token < s->token_count ? s : NULL, token};
}

/* The index of the word in the declaration before the place, or -1. */
static size_t
find_specifier(struct place at, const char *word)
{
	for (size_t i = token_statement_start(at.source, at.token);
	    i < at.token; i++)
		if (token_is(at.source, i, word))
			return i;
	return (size_t)-1;
}

static bool
has_specifier(struct place at, const char *word)
{
	return find_specifier(at, word) != (size_t)-1;
}

/* From the last part of A<T>::B::name back to the first. */
static size_t
qualified_name_start(const struct source *s, size_t i)
{
	while (token_is(s, i - 1, ":") && token_is(s, i - 2, ":")) {
		size_t before = i - 3;

		for (int depth = 0; before < s->token_count &&
		    (depth > 0 || token_is(s, before, ">"));
		    before--)
			depth +=
			    token_is(s, before, ">") - token_is(s, before, "<");
		if (!token_is_word(s, before))
			return i - 2;
		i = before;
	}
	return i;
}

static bool
make_host_device(struct place at)
{
	if (has_specifier(at, "__host__") && has_specifier(at, "__device__"))
		return false;

	size_t start = qualified_name_start(at.source, at.token);
	source_edit(at.source, at.source->tokens[start].offset, 0,
	    " __host__ __device__ ");
	return true;
}

/* A function declared twice with different qualifiers runs on both sides. */
static bool
repair_qualifiers(struct place later, struct place earlier, bool certain)
{
	if (!later.source || !earlier.source ||
	    has_specifier(later, "__global__") ||
	    has_specifier(earlier, "__global__"))
		return false;
	if (!certain &&
	    has_specifier(later, "__device__") ==
		has_specifier(earlier, "__device__"))
		return false;

	bool changed = make_host_device(later);
	return make_host_device(earlier) || changed;
}

/*
 * A __host__ __device__ function may use what only the host has.  As an inline
 * function it is compiled for the device only if a kernel calls it, and then
 * the error is a true one.
 */
static bool
repair_host_use(struct place at)
{
	struct source *s = at.source;
	int depth = 0;

	for (size_t i = at.token; s && i-- > 0;) {
		depth += token_is(s, i, "}") - token_is(s, i, "{");
		if (depth >= 0)
			continue;
		depth = 0;

		struct place body = {s, i};
		size_t device = find_specifier(body, "__device__");
		if (device == (size_t)-1)
			continue;
		if (has_specifier(body, "__HEDDLE_IF_USED") ||
		    has_specifier(body, "inline") ||
		    has_specifier(body, "__forceinline__") ||
		    token_is(s, device - 1, "]") ||
		    token_is(s, device - 2, "]"))
			return false;
		source_edit(s, s->tokens[device].offset, 0,
		    "__HEDDLE_IF_USED ");
		return true;
	}
	return false;
}

/* Declare one name of a __shared__ declaration that became a typedef. */
static void
declare_unconstructed(struct source *s, size_t token, struct strbuf *after)
{
	const struct token *t = &s->tokens[token];
	const char *name = str_copy(s->text.data + t->offset, t->length);

	source_edit(s, t->offset, 0, "__type_of_");
	strbuf_add_text(after,
	    str_format(
		" union __room_%s { __type_of_%s value;"
		" __device__ __room_%s() {} __device__ ~__room_%s() {} };"
		" static __shared__ __room_%s __shared_%s;"
		" constexpr __type_of_%s &%s = __shared_%s.value;",
		name, name, name, name, name, name, name, name, name));
}

/* nvcc runs no constructor for a __shared__ object, and nor does a union. */
static bool
repair_shared_object(struct place at)
{
	struct source *s = at.source;
	struct strbuf after = {0};
	size_t end = at.token;
	int depth = 0;

	if (!s || !has_specifier(at, "__shared__"))
		return false;
	for (; !token_is(s, end, ";"); end++)
		if (end >= s->token_count || token_is(s, end, "=") ||
		    token_is(s, end, "{") ||
		    (token_is(s, end, "(") && end == at.token + 1))
			return false;

	for (size_t i = token_statement_start(s, at.token); i < end; i++) {
		if (token_is(s, i, "__shared__"))
			source_edit(s, s->tokens[i].offset, s->tokens[i].length,
			    "typedef   ");
		else if (token_is(s, i, "static"))
			source_blank(s, i);
		else if (depth == 0 && token_is_word(s, i) &&
		    (token_is(s, i + 1, "[") || token_is(s, i + 1, ",") ||
			i + 1 == end))
			declare_unconstructed(s, i, &after);
		depth += token_is(s, i, "[") - token_is(s, i, "]") +
		    token_is(s, i, "(") - token_is(s, i, ")");
		if (i < at.token)
			depth += token_is(s, i, "<") - token_is(s, i, ">");
	}
	if (after.data)
		source_edit(s, s->tokens[end].offset, 1,
		    str_format(";%s", after.data));
	return after.data != NULL;
}

/* In pointer > 0, the zero is a null pointer. */
static bool
repair_comparison(struct place at)
{
	struct source *s = at.source;
	size_t zero = at.token + 1;

	if (!s)
		return false;
	zero += token_is(s, zero, "=");
	if (!token_is(s, zero, "0") && !token_is(s, zero, "NULL"))
		return false;
	source_edit(s, s->tokens[zero].offset, 0, "(void *)");
	return true;
}

/* -Xcompiler is meant for gcc, which has tuning options that clang lacks. */
static bool
repair_option(const char *error, struct strlist *options)
{
	const char *name = strchr(error, '\'');
	struct strlist kept = {0};

	if (!name)
		return false;
	name = str_copy(name + 1, strcspn(name + 1, "'"));
	if ((!has_prefix(name, "-f") && !has_prefix(name, "-m")) ||
	    !strlist_has(options, name))
		return false;
	fprintf(stderr, "%s: warning: clang compiles CUDA files, without %s\n",
	    own_name, name);
	for (size_t i = 0; i < options->count; i++)
		if (strcmp(options->items[i], name) != 0)
			strlist_add(&kept, options->items[i]);
	*options = kept;
	return true;
}

/* Since CUDA 12, texture and surface are names that programs may take. */
static bool
repair_texture_name(const struct diagnostic *d, struct strlist *preprocessor)
{
	static const char hide[] = "-DHEDDLE_NO_TEXTURE_REFERENCES";
	struct strlist extended = {0};

	if (!strstr(d->text.data, "/heddle/api/texture_") ||
	    (!strstr(d->error, "'texture'") &&
		!strstr(d->error, "'surface'")) ||
	    (!strstr(d->error, "redefinition") &&
		!strstr(d->error, "ambiguous")) ||
	    strlist_has(preprocessor, hide))
		return false;
	strlist_extend(&extended, preprocessor);
	strlist_add(&extended, hide);
	*preprocessor = extended;
	return true;
}

/* (int)pointer keeps the low bits. */
static bool
repair_cast(struct place at)
{
	struct source *s = at.source;
	size_t close = at.token + 1;

	if (!s || !token_is(s, at.token, "("))
		return false;
	while (token_is_word(s, close) || token_is(s, close, ":"))
		close++;
	if (!token_is(s, close, ")"))
		return false;
	source_edit(s, s->tokens[close].offset, 1, ")(__UINTPTR_TYPE__)");
	return true;
}

/* main() with no type, as in old C. */
static bool
repair_main(struct place at)
{
	if (!at.source || !token_is(at.source, at.token, "main") ||
	    token_statement_start(at.source, at.token) != at.token)
		return false;
	source_edit(at.source, at.source->tokens[at.token].offset, 0, "int ");
	return true;
}

/* The repairs that need only the place of the error. */
static const struct {
	const char *message;
	bool (*repair)(struct place at);
} simple_repairs[] = {
    {"is not supported for __shared__ variables", repair_shared_object},
    {"no matching constructor for initialization", repair_shared_object},
    {"ordered comparison between pointer and zero", repair_comparison},
    {"cast from pointer to smaller type", repair_cast},
    {"a type specifier is required", repair_main},
    {"no template named 'main'", repair_main},
};

static bool
repair(const struct diagnostic *d, struct sources *sources,
    struct settings *settings)
{
	struct place at = find_place(sources, d->location);
	bool clash = strstr(d->error, "' cannot overload __");

	if (child_launches_repair(d, sources))
		return true;
	for (size_t i = 0; i < COUNT_OF(simple_repairs); i++)
		if (strstr(d->error, simple_repairs[i].message))
			return simple_repairs[i].repair(at);
	if (clash || has_prefix(d->error, "out-of-line definition of"))
		return repair_qualifiers(at, find_place(sources, d->first_note),
		    clash);
	if (has_prefix(d->error, "reference to __host__ ") &&
	    strstr(d->error, "in __host__ __device__ function")) {
		bool repaired = repair_host_use(at);

		return repair_host_use(find_place(sources, d->last_call)) ||
		    repaired;
	}
	if (has_prefix(d->error, "unknown argument"))
		return repair_option(d->error, &settings->host_options);
	return repair_texture_name(d, &settings->preprocessor);
}

bool
repair_errors(const struct diagnostics *diagnostics, struct sources *sources,
    struct settings *settings)
{
	bool repaired = false;

	for (size_t i = 0; i < diagnostics->count; i++)
		if (diagnostics->items[i].error)
			repaired |=
			    repair(&diagnostics->items[i], sources, settings);
	return repaired;
}
