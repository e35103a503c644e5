/*
 * Qualifiers and alignments in the places where nvcc reads them one way and clang
 * or gcc another.  Each is moved to where all agree:
 *
 *	struct { ... } __shared__ tile;	clang takes it for the struct's
 *	using V = float __align__(16);	clang ignores it in a type
 *	static alignas(16) int a[4];	both want alignas first
 *	enum E { ... } __align__(16);	nvcc ignores it
 */
#include "config.h"

#include "driver/dialect/dialect.h"

/* clang drops the alignment of an alias template, wherever it is written. */
#define REFUSAL \
	" _Pragma(\"GCC error \\\"an alias template cannot be aligned; " \
	"align a struct, or an alias inside one\\\"\") "

static bool
is_alignment(const struct source *s, size_t i)
{
	return token_is(s, i, "__attribute__") &&
	    token_is_any(s, i + 3, "aligned __aligned__");
}

/* The key of the class or enum whose body this brace closes, or NO_TOKEN. */
static size_t
find_key(const struct source *s, size_t close)
{
	size_t open = s->tokens[close].partner;
	size_t key = NO_TOKEN;

	for (size_t i = token_statement_start(s, open); i < open;) {
		if (token_skip_attribute(s, i) != i) {
			i = token_skip_attribute(s, i);
		} else if (token_is(s, i, "<") &&
		    token_angle_end(s, i) != NO_TOKEN) {
			i = token_angle_end(s, i) + 1;
		} else if (token_is_any(s, i, "( =")) {
			return NO_TOKEN;
		} else {
			if (key == NO_TOKEN &&
			    token_is_any(s, i, "struct class union enum"))
				key = i;
			i++;
		}
	}
	return key;
}

/* An __align__ stays with a struct, as it does under nvcc. */
static void
place_after_braces(struct source *s, size_t close)
{
	size_t key = find_key(s, close);

	for (size_t i = close + 1, end; key != NO_TOKEN; i = end) {
		end = token_space(s, i) ? i + 1 : token_skip_attribute(s, i);
		if (end == i)
			return;
		if (token_space(s, i) || token_space(s, i + 3))
			source_insert(s, key,
			    str_format("%s ", tokens_text(s, i, end)));
		else if (!token_is(s, key, "enum") || !is_alignment(s, i))
			continue;
		source_erase(s, i, end);
	}
}

/* using V = T __align__(16); becomes using V __align__(16) = T; */
static void
align_alias(struct source *s, size_t equals)
{
	bool is_template =
	    token_is(s, equals - 3, ">") && !s->tokens[equals - 3].directive;
	size_t i = equals;

	for (;;) {
		i = token_find(s, i + 1,
		    "; < __attribute__ struct class union enum");
		if (token_is(s, i, "<") && token_angle_end(s, i) != NO_TOKEN) {
			i = token_angle_end(s, i);
		} else if (is_alignment(s, i)) {
			size_t end = token_skip_attribute(s, i);

			source_insert(s, equals,
			    is_template ? REFUSAL : tokens_text(s, i, end));
			source_erase(s, i, end);
		} else if (!token_is(s, i, "__attribute__")) {
			return;
		}
	}
}

/* On the device, typedef T *__align__(16) P; is a plain pointer. */
static void
align_pointer(struct source *s, size_t attribute)
{
	size_t start = token_statement_start(s, attribute);

	if (token_find(s, start, "typedef ;") < attribute)
		source_erase(s, attribute, token_skip_attribute(s, attribute));
}

static void
place_alignas(struct source *s, size_t i)
{
	size_t first = i, end = token_skip_attribute(s, i);

	while (!s->tokens[first].directive && first > 0 &&
	    !s->tokens[first - 1].directive &&
	    (token_space(s, first - 1) ||
		token_is_any(s, first - 1,
		    "static extern const constexpr volatile")))
		first--;
	if (first == i || token_is_word(s, first - 1))
		return;
	source_insert(s, first, str_format("%s ", tokens_text(s, i, end)));
	source_erase(s, i, end);
}

void
placement_rewrite(struct expansion *e)
{
	struct source *s = &e->source;

	for (size_t i = 0; i < s->token_count; i++) {
		if (s->tokens[i].directive)
			continue;
		if (token_is(s, i, "}") &&
		    (token_space(s, i + 1) ||
			token_is(s, i + 1, "__attribute__")))
			place_after_braces(s, i);
		else if (token_is(s, i, "using") && token_is(s, i + 2, "="))
			align_alias(s, i + 2);
		else if (token_is(s, i, "*") && is_alignment(s, i + 1))
			align_pointer(s, i + 1);
		else if (token_is(s, i, "alignas"))
			place_alignas(s, i);
	}
}
