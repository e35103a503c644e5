/*
 * Qualifiers in the places where nvcc honours them and clang drops them.  Each
 * is moved to where it means the same to clang:
 *
 *	struct { ... } __shared__ tile;	clang takes it for the struct's
 *	using V = float __align__(16);	clang ignores it in a type
 *
 * clang warns of the first, and that is how it is found, through any macro.
 * Where the user's options or headers may silence the warning, one more pass
 * runs with that warning alone.
 */
#include "config.h"

#include <ctype.h>
#include <string.h>

#include "driver/dialect/dialect.h"

/*
 * An empty specifier, which ends the attributes of a struct.  The macro hides
 * it from the #define __declspec(x) of programs ported from Windows.
 */
#define SEPARATOR " __declspec __HEDDLE_NOTHING()"

/* clang drops the alignment of an alias template, wherever it is written. */
#define REFUSAL \
	" _Pragma(\"GCC error \\\"an alias template cannot be aligned; " \
	"align a struct, or an alias inside one\\\"\")"

static const char *const qualifiers[] = {"__shared__", "__constant__",
    "__managed__", "__device__", "__host__", NULL};
static const char *const attributes[] = {"__align__", "__builtin_align__",
    "__attribute__", NULL};
static const char *const class_keys[] = {"struct", "class", "union", "enum",
    NULL};

static bool
is_one_of(const struct source *s, size_t i, const char *const *words)
{
	for (; words && *words; words++)
		if (token_is(s, i, *words))
			return true;
	return false;
}

static const char *
text_of(const struct source *s, size_t i)
{
	return str_copy(s->text.data + s->tokens[i].offset,
	    s->tokens[i].length);
}

/* The other parenthesis of a pair; step is 1 or -1. */
static size_t
partner(const struct source *s, size_t i, int step)
{
	for (int depth = 0; i < s->token_count; i += step) {
		depth += token_is(s, i, "(") - token_is(s, i, ")");
		if (depth == 0)
			break;
	}
	return i;
}

/* Past a word, and its arguments if it has any. */
static size_t
skip_call(const struct source *s, size_t i)
{
	return token_is(s, i + 1, "(") ? partner(s, i + 1, 1) + 1 : i + 1;
}

/* Where the body starts, if this token is in a #define; otherwise 0. */
static size_t
macro_body(const struct source *s, size_t i)
{
	size_t name = s->tokens[i].directive + 1;

	if (!s->tokens[i].directive || !token_is(s, name - 1, "define") ||
	    !token_is_word(s, name))
		return 0;
	return s->text.data[s->tokens[name].offset + s->tokens[name].length] ==
		'('
	    ? skip_call(s, name)
	    : name + 1;
}

/* Qualifiers and attributes side by side, which clang reads as one list. */
struct run {
	size_t start, end;
	bool starts_macro; /* so what comes before is where that is used */
	bool has_attribute;
};

static struct run
find_run(const struct source *s, size_t token)
{
	struct run run = {token, token, false, false};
	size_t body = macro_body(s, token);

	while (run.start > body) {
		size_t before = run.start - 1;

		if (token_is(s, before, ")") &&
		    is_one_of(s, partner(s, before, -1) - 1, attributes))
			run.start = partner(s, before, -1) - 1;
		else if (is_one_of(s, before, qualifiers))
			run.start = before;
		else
			break;
	}
	for (run.end = run.start; run.end < s->token_count &&
	    s->tokens[run.end].directive == s->tokens[token].directive;) {
		if (is_one_of(s, run.end, attributes)) {
			run.has_attribute = true;
			run.end = skip_call(s, run.end);
		} else if (is_one_of(s, run.end, qualifiers)) {
			run.end++;
		} else {
			break;
		}
	}
	run.starts_macro = body && run.start == body;
	return run;
}

/* An __align__ stays with the struct, as it does under nvcc. */
static bool
separate(struct source *s, struct run run)
{
	struct strbuf moved = {0};

	if (run.end >= s->token_count || token_is(s, run.end, ";") ||
	    token_is(s, run.end, ",") || token_is(s, run.end, "=") ||
	    token_is(s, run.end, "{") ||
	    is_one_of(s, run.start - 1, class_keys) ||
	    token_is(s, run.start - 3, "__HEDDLE_NOTHING"))
		return false;
	strbuf_add_text(&moved, SEPARATOR);
	for (size_t i = run.start; i < run.end; i++) {
		if (!is_one_of(s, i, qualifiers))
			continue;
		strbuf_add_text(&moved, str_format(" %s", text_of(s, i)));
		source_blank(s, i);
	}
	strbuf_add_text(&moved, " ");

	const struct token *last = &s->tokens[run.end - 1];
	source_edit(s,
	    run.end > run.start ? last->offset + last->length
				: s->tokens[run.end].offset,
	    0, moved.data);
	return true;
}

/* A word or a parenthesis may end a macro that writes the struct. */
static bool
may_follow_braces(const struct source *s, size_t i)
{
	static const char *const keywords[] = {"typedef", "static", "extern",
	    "const", "volatile", "inline", "constexpr", "char", "short", "int",
	    "long", "unsigned", "float", "double", NULL};

	/* What stands between may be an #endif. */
	if (i > 0 && s->tokens[i - 1].directive != s->tokens[i].directive)
		return true;
	return token_is(s, i - 1, "}") || token_is(s, i - 1, ")") ||
	    (token_is_word(s, i - 1) && !is_one_of(s, i - 1, keywords));
}

/* From the macro that spells the qualifier outwards, to where it is used. */
static bool
repair_ignored(const struct diagnostic *d, struct sources *sources,
    const struct settings *settings)
{
	for (size_t i = d->macro_count + 1; i-- > 0;) {
		struct location at = i ? d->macros[i - 1] : d->location;
		struct source *s =
		    at.file ? sources_add(sources, settings, at.file) : NULL;
		size_t token = s ? token_at(s, at.line, at.column) : 0;

		/* The definition of the qualifier itself is no use. */
		if (!s || token >= s->token_count ||
		    (macro_body(s, token) &&
			is_one_of(s, s->tokens[token].directive + 1,
			    qualifiers)))
			continue;

		/* Spelled out, as __attribute__((shared)). */
		if (token_is(s, token - 3, "__attribute__"))
			return token_is(s, token - 4, "}") &&
			    separate(s,
				(struct run){.start = token - 3,
				    .end = token - 3});
		if (!token_is_word(s, token) ||
		    (d->macro_count == 1 && !is_one_of(s, token, qualifiers)))
			return false; /* #line has moved it */

		struct run run = find_run(s, token);
		if (run.starts_macro && !run.has_attribute)
			continue;
		return (run.starts_macro || may_follow_braces(s, run.start)) &&
		    separate(s, run);
	}
	return false;
}

bool
placement_repair(const struct diagnostics *diagnostics, struct sources *sources,
    const struct settings *settings)
{
	static const char *const messages[] = {
	    "'shared' attribute only applies to",
	    "'constant' attribute only applies to",
	    "'device' attribute only applies to"};
	bool repaired = false;

	for (size_t i = 0; i < diagnostics->count; i++)
		for (size_t j = 0; j < COUNT_OF(messages); j++)
			if (strstr(diagnostics->items[i].heading, messages[j]))
				repaired |=
				    repair_ignored(&diagnostics->items[i],
					sources, settings);
	return repaired;
}

/* Whether this may be a qualifier that clang will drop. */
static bool
is_doubtful(const struct source *s, size_t i)
{
	if (!is_one_of(s, i, qualifiers) || token_is(s, i, "__host__"))
		return false;

	struct run run = find_run(s, i);
	if (!token_is(s, i, "__device__"))
		return run.starts_macro || may_follow_braces(s, run.start);
	/* Most follow the braces of a function, but on another line. */
	return token_is(s, run.start - 1, "}") &&
	    !memchr(s->text.data + s->tokens[run.start - 1].offset, '\n',
		s->tokens[i].offset - s->tokens[run.start - 1].offset);
}

static bool
any_has(const struct strlist *options, const char *text)
{
	for (size_t i = 0; i < options->count; i++)
		if (strstr(options->items[i], text))
			return true;
	return false;
}

/* After #line, a warning does not say where its token is. */
static bool
renumbers_lines(const struct source *s)
{
	for (size_t i = 1; i < s->token_count; i++)
		if (s->tokens[i].directive == i &&
		    (token_is(s, i, "line") ||
			isdigit(
			    (unsigned char)s->text.data[s->tokens[i].offset])))
			return true;
	return false;
}

bool
placement_may_be_hidden(const struct sources *sources,
    const struct settings *settings)
{
	const struct strlist *host = &settings->host_options;
	bool doubtful = any_has(&settings->preprocessor, "__shared__") ||
	    any_has(&settings->preprocessor, "__constant__") ||
	    any_has(host, "__shared__");
	bool quiet = strlist_has(host, "-w") || any_has(host, "attributes") ||
	    any_has(host, "-Wno-everything") || any_has(host, "-isystem") ||
	    strlist_has(&settings->preprocessor, "-isystem");

	for (const struct source *s = sources->first; s; s = s->next) {
		quiet = quiet || strstr(s->text.data, "system_header") ||
		    strstr(s->text.data, "attributes\"") ||
		    strstr(s->text.data, "attributes\\\"") ||
		    strstr(s->text.data, "-Weverything") || renumbers_lines(s);
		for (size_t i = 0; !doubtful && i < s->token_count; i++)
			doubtful = is_doubtful(s, i);
	}
	return doubtful && quiet;
}

bool
placement_reveal(struct strlist *command)
{
	/* Each use turns the warning back on, whatever pragma came before. */
	static const char header[] =
	    "#define __HEDDLE_LOUD _Pragma( \\\n"
	    "    \"GCC diagnostic warning \\\"-Wignored-attributes\\\"\")\n"
	    "#undef __shared__\n"
	    "#define __shared__ __HEDDLE_LOUD __attribute__((shared))\n"
	    "#undef __constant__\n"
	    "#define __constant__ __HEDDLE_LOUD __attribute__((constant))\n";
	const char *path = process_temporary("loud.h");
	struct strlist loud = {0};

	for (size_t i = 0; i < command->count; i++)
		if (strcmp(command->items[i], "-w") != 0)
			strlist_add(&loud, command->items[i]);
	STRLIST_ADD(&loud, "-fsyntax-only", "-Wno-everything",
	    "-Wsystem-headers", "-Wignored-attributes", "-ferror-limit=0",
	    "-fmacro-backtrace-limit=0", "-Xclang",
	    "-fno-diagnostics-use-presumed-location", "-include", path);
	*command = loud;
	return file_write(path, header, strlen(header));
}

static bool
is_alignment(const struct source *s, size_t i, const struct strlist *macros)
{
	if (token_is(s, i, "__attribute__"))
		return token_is(s, i + 3, "aligned") ||
		    token_is(s, i + 3, "__aligned__");
	return is_one_of(s, i, attributes) || is_one_of(s, i, macros->items);
}

/* Adds the macros that stand for an alignment alone.  True if any was new. */
static bool
find_alignment_macros(const struct source *s, struct strlist *macros)
{
	size_t known = macros->count;

	for (size_t i = 0; i < s->token_count; i++) {
		size_t body =
		    s->tokens[i].directive == i + 1 ? macro_body(s, i) : 0;

		if (!body || !is_alignment(s, body, macros) ||
		    s->tokens[body].directive != i + 1)
			continue;

		size_t end = skip_call(s, body);
		if ((end >= s->token_count ||
			s->tokens[end].directive != i + 1) &&
		    !is_one_of(s, i + 2, macros->items))
			strlist_add(macros, text_of(s, i + 2));
	}
	return macros->count > known;
}

/* using V = T __align__(16); becomes using V __align__(16) = T; */
static void
align_alias(struct source *s, size_t equals, const struct strlist *macros)
{
	bool is_template = token_is(s, equals - 3, ">") &&
	    s->tokens[equals - 3].directive == s->tokens[equals].directive;
	struct strbuf moved = {0};
	int depth = 0;

	for (size_t i = equals + 1; i < s->token_count &&
	    !token_is(s, i, ";") && !token_is(s, i, "{") &&
	    !is_one_of(s, i, class_keys) &&
	    s->tokens[i].directive == s->tokens[equals].directive;) {
		if (depth || !is_alignment(s, i, macros)) {
			depth += token_is(s, i, "<") + token_is(s, i, "(") -
			    token_is(s, i, ">") - token_is(s, i, ")");
			i++;
			continue;
		}
		for (size_t end = skip_call(s, i);
		    i < end && i < s->token_count; i++) {
			const struct token *t = &s->tokens[i];

			if (t->offset > t[-1].offset + t[-1].length ||
			    !moved.size)
				strbuf_add_text(&moved, " ");
			strbuf_add_text(&moved, text_of(s, i));
			source_blank(s, i);
		}
	}
	if (!moved.data)
		return;
	source_edit(s, s->tokens[equals].offset, 1,
	    str_format("%s =", is_template ? REFUSAL : moved.data));
}

void
placement_align_aliases(struct sources *sources)
{
	struct strlist macros = {0};

	for (bool more = true; more;) {
		more = false;
		for (const struct source *s = sources->first; s; s = s->next)
			more |= find_alignment_macros(s, &macros);
	}
	for (struct source *s = sources->first; s; s = s->next)
		for (size_t i = 0; i < s->token_count; i++)
			if (token_is(s, i, "using") && token_is(s, i + 2, "="))
				align_alias(s, i + 2, &macros);
}
