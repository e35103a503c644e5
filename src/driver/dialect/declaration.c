/*
 * The parts of one declaration.
 */
#include "config.h"

#include <string.h>

#include "driver/dialect/dialect.h"

/* Words that are a type or part of one, and so are never a parameter's name. */
static const char type_words[] =
    "void bool char short int long signed unsigned float double auto wchar_t "
    "char8_t char16_t char32_t __int128 _Complex __complex__";
/* Words that do not make a type by themselves. */
static const char modifiers[] =
    "const volatile __restrict__ __restrict register struct class union enum "
    "typename template";

unsigned
token_space(const struct source *s, size_t i)
{
	static const struct {
		const char *word, *attribute;
		unsigned space;
	} qualifiers[] = {
	    {"__host__", "host", SPACE_HOST},
	    {"__device__", "device", SPACE_DEVICE},
	    {"__global__", "global", SPACE_KERNEL},
	    {"__shared__", "shared", SPACE_SHARED},
	    {"__constant__", "constant", SPACE_DEVICE},
	    {"__managed__", "managed", SPACE_DEVICE},
	};
	bool spelled_out = token_is(s, i - 3, "__attribute__");

	if (!token_is_word(s, i) || s->tokens[i].directive ||
	    (!spelled_out && !token_is_pair(s, i, "__")))
		return 0;
	for (size_t j = 0; j < COUNT_OF(qualifiers); j++)
		if (token_is(s, i,
			spelled_out ? qualifiers[j].attribute
				    : qualifiers[j].word))
			return qualifiers[j].space;
	return 0;
}

size_t
token_skip_attribute(const struct source *s, size_t i)
{
	if (token_is(s, i, "[") && token_is(s, i + 1, "["))
		return token_skip(s, i);
	if (token_is(s, i + 1, "(") &&
	    token_is_any(s, i,
		"__attribute__ __attribute alignas __declspec decltype "
		"__decltype typeof __typeof __typeof__ explicit requires asm "
		"__asm __asm__"))
		return token_skip(s, i + 1);
	return i;
}

bool
is_function(const struct declaration *d)
{
	return d->parameters != NO_TOKEN;
}

size_t
declaration_specifier(const struct source *s, const struct declaration *d,
    const char *words)
{
	for (size_t i = d->specifiers; i < d->name; i = token_skip(s, i))
		if (token_is_any(s, i, words) && !s->tokens[i].directive)
			return i;
	return NO_TOKEN;
}

bool
declaration_has(const struct source *s, const struct declaration *d,
    const char *words)
{
	return declaration_specifier(s, d, words) != NO_TOKEN;
}

const char *
declaration_name(const struct source *s, const struct declaration *d)
{
	size_t end =
	    token_is(s, d->name, "operator") ? d->parameters : d->name + 1;
	struct strbuf name = {0};

	for (size_t i = d->qualified; i < end; i++) {
		/* Neither operator+<T> nor A<T>::f keeps its arguments. */
		if (token_is(s, i, "<") && i < d->name &&
		    token_angle_end(s, i) != NO_TOKEN)
			i = token_angle_end(s, i);
		else if (name.size || !token_is(s, i, ":"))
			strbuf_add(&name, s->text.data + s->tokens[i].offset,
			    s->tokens[i].length);
	}
	return name.data ? name.data : "";
}

const char *
declaration_path(const struct source *s, const struct declaration *d)
{
	return str_format("%s%s", d->scope, declaration_name(s, d));
}

struct strlist
declaration_variables(const struct source *s, const struct declaration *d)
{
	struct strlist names = {0};

	for (size_t i = d->name; i < d->last; i = token_find(s, i, ", ;")) {
		for (; i < d->last; i++) {
			i = token_skip_attribute(s, i);
			if (token_is_word(s, i) &&
			    !token_is_any(s, i, modifiers))
				break;
		}
		strlist_add(&names, token_text(s, i));
	}
	return names;
}

/* In "const T *name[4]" and "int (*name)(int)", or where it is left out. */
static void
find_name(const struct source *s, struct parameter *p)
{
	bool typed = false;
	size_t i = p->first;

	while (i < p->end && !token_is(s, i, ")")) {
		if (token_skip_attribute(s, i) != i) {
			typed |= !token_is_any(s, i, "__attribute__ [");
			i = token_skip_attribute(s, i);
		} else if (token_is(s, i, "<") &&
		    token_angle_end(s, i) != NO_TOKEN) {
			i = token_angle_end(s, i) + 1;
		} else if (token_is_pair(s, i, "::")) {
			typed = token_is(s, i + 2, "*");
			i += 2;
		} else if (token_is(s, i, "[") ||
		    (token_is(s, i, "(") && !token_is_any(s, i + 1, "* & .") &&
			!token_is_pair(s, i + 2, "::"))) {
			break;
		} else if (!token_is_word(s, i) ||
		    token_is_any(s, i, modifiers)) {
			p->pack |= token_is(s, i++, ".");
		} else if (!typed || token_is_any(s, i, type_words) ||
		    token_is_pair(s, i + 1, "::")) {
			typed = true;
			i++;
		} else {
			p->named = true;
			break;
		}
	}
	p->name = i;
}

/* The comma or the parenthesis that ends a parameter; equals gets any "=". */
static size_t
parameter_end(const struct source *s, size_t i, size_t *equals)
{
	*equals = NO_TOKEN;
	for (;;) {
		i = token_find(s, i, ", = <");
		if (token_is(s, i, "=") && *equals == NO_TOKEN)
			*equals = i;
		if (token_is(s, i, "<") && token_angle_end(s, i) != NO_TOKEN)
			i = token_angle_end(s, i);
		else if (!token_is_any(s, i, "= <"))
			return i;
		i++;
	}
}

struct parameters
declaration_parameters(const struct source *s, const struct declaration *d)
{
	struct parameters all = {0};
	size_t close = s->tokens[d->parameters].partner;
	size_t i = d->parameters + 1;

	if (token_is(s, i, "void") && i + 1 == close)
		return all;
	while (i < close) {
		size_t equals, end = parameter_end(s, i, &equals);
		struct parameter *p = APPEND(all.items, all.count);

		p->first = i;
		p->end = equals == NO_TOKEN ? end : equals;
		find_name(s, p);
		i = end + 1;
	}
	return all;
}

bool
declaration_shows_body(const struct source *s, const struct declaration *d)
{
	size_t type = declaration_specifier(s, d, "auto decltype");
	size_t after = token_find(s, d->parameters, "- { ;");

	if (token_is(s, type, "decltype") && !token_is(s, type + 2, "auto"))
		type = NO_TOKEN;
	return declaration_has(s, d, "constexpr consteval") ||
	    (type != NO_TOKEN &&
		(!token_is_pair(s, after, "->") ||
		    token_is(s, after + 2, "auto")));
}
