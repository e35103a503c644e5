/*
 * What nvcc takes and C++ does not, where that shows in the tokens alone.
 * repair.c has what takes a compiler to see.
 */
#include "config.h"

#include <ctype.h>
#include <string.h>

#include "driver/dialect/dialect.h"

/*
 * __device__ adds nothing to __shared__, and only an array with no size is
 * dynamic: nvcc gives any other extern __shared__ variable storage of its own.
 */
static void
rewrite_shared(struct source *s, size_t shared, bool relocatable)
{
	size_t first = token_statement_start(s, shared);
	size_t last = token_find(s, shared, "[ ;");
	bool sized = token_is(s, last, ";") || !token_is(s, last + 1, "]");

	for (size_t i = first; i < last; i = token_skip(s, i))
		if (token_is(s, i, "__device__") ||
		    (token_is(s, i, "extern") && sized && !relocatable))
			source_blank(s, i);
}

/* nvcc ignores an unroll hint that no loop follows, or that has no sense. */
static void
rewrite_unroll(struct source *s, size_t hash)
{
	size_t end = hash;

	while (end < s->token_count && s->tokens[end].directive == hash + 1)
		end++;

	size_t next = end;
	while (next < s->token_count && s->tokens[next].directive &&
	    !token_is_any(s, next, "unroll nounroll"))
		next++;
	if (token_is(s, hash + 3, "-") ||
	    !token_is_any(s, next, "for while do"))
		source_erase(s, hash, end);
}

/* Whether this parenthesis ends one operand of an asm, and another follows. */
static bool
lacks_comma(const struct source *s, size_t close)
{
	return token_is(s, close, ")") &&
	    s->tokens[close + 1].kind == TOKEN_LITERAL;
}

/* In "mov.u32 %0, %laneid;" the second is a register, but %n1 is an operand. */
static void
escape_registers(struct source *s, size_t literal)
{
	const struct token *t = &s->tokens[literal];

	for (size_t at = t->offset; at + 2 < t->offset + t->length; at++) {
		const char *p = s->text.data + at;

		if (p[0] == '%' && p[1] == '%')
			at++;
		else if (p[0] == '%' &&
		    (isalpha((unsigned char)p[1]) || p[1] == '_') &&
		    !(p[1] == 'n' && isdigit((unsigned char)p[2])))
			source_edit(s, at, 0, "%");
	}
}

static void
rewrite_asm(struct source *s, size_t keyword)
{
	size_t open = token_find(s, keyword, "( ;");
	size_t colon = token_find(s, open + 1, ":");

	if (!token_is(s, open, "(") || !token_is(s, colon, ":"))
		return;
	for (size_t i = open + 1; i < colon; i++)
		if (s->tokens[i].kind == TOKEN_LITERAL)
			escape_registers(s, i);
	for (size_t i = colon; i < s->tokens[open].partner;
	    i = token_skip(s, i))
		if (lacks_comma(s, token_skip(s, i) - 1))
			source_append(s, token_skip(s, i) - 1, ",");
}

/* kernel<<<{2, 2}, {4, 4}>>>() */
static void
rewrite_dimensions(struct source *s, size_t first)
{
	size_t second = token_find(s, first, ", ;") + 1;

	if (token_is(s, first, "{"))
		source_insert(s, first, "::dim3");
	if (token_is(s, second, "{") && token_is(s, second - 1, ","))
		source_insert(s, second, "::dim3");
}

static bool
is_deduction_guide(const struct source *s, const struct declaration *d)
{
	size_t arrow = token_skip(s, d->parameters);

	return d->body == NO_TOKEN && token_is_pair(s, arrow, "->") &&
	    strcmp(token_text(s, d->name), token_text(s, arrow + 2)) == 0 &&
	    !declaration_has(s, d, "auto");
}

static void
rewrite_function(struct source *s, const struct declaration *d)
{
	size_t device = declaration_specifier(s, d, "__device__");

	/* nvcc ignores the qualifiers of a member that its class defaults. */
	if (d->in_class && token_is(s, d->last - 1, "default") &&
	    d->written == SPACE_DEVICE && device != NO_TOKEN)
		source_blank(s, device);
	else if (!d->system && is_deduction_guide(s, d))
		spaces_write(s, d, SPACE_BOTH);
	else
		spaces_write(s, d, d->space);
	if (d->body == NO_TOKEN || !(d->space & ~SPACE_HOST))
		return;
	for (size_t i = d->body; i < d->last; i++)
		if (token_is_any(s, i, "asm __asm __asm__") &&
		    !s->tokens[i].directive)
			rewrite_asm(s, i);
}

void
leniency_rewrite_for_clang(struct expansion *e, bool relocatable)
{
	struct source *s = &e->source;

	for (size_t i = 0; i < e->declaration_count; i++)
		if (is_function(&e->declarations[i]) &&
		    !e->declarations[i].ours)
			rewrite_function(s, &e->declarations[i]);
	for (size_t i = 0; i < s->token_count; i++) {
		if (s->tokens[i].directive == i + 1 &&
		    token_is_any(s, i + 2, "unroll nounroll"))
			rewrite_unroll(s, i);
		else if (token_space(s, i) == SPACE_SHARED)
			rewrite_shared(s, i, relocatable);
		else if (launch_opens(s, i))
			rewrite_dimensions(s, i + 3);
	}
}

/* Whether another declaration defines the variable, or will be made to. */
static bool
is_defined_elsewhere(const struct expansion *e, const struct declaration *d)
{
	const struct source *s = &e->source;
	const char *name = token_text(s, d->name);

	for (size_t i = 0; i < e->declaration_count; i++) {
		const struct declaration *other = &e->declarations[i];

		if (other == d || is_function(other) || other->in_class)
			continue;

		struct strlist names = declaration_variables(s, other);
		if (strlist_has(&names, name) &&
		    (other > d || !declaration_has(s, other, "extern") ||
			token_find(s, other->name, "= ;") < other->last))
			return true;
	}
	return false;
}

static bool
is_used(const struct source *s, const struct declaration *d)
{
	const char *name = token_text(s, d->name);

	for (size_t i = d->last; i < s->token_count; i++)
		if (token_is(s, i, name))
			return true;
	return false;
}

/*
 * Without -dc, nvcc takes extern __device__ int a[4]; for a definition that the
 * host's calls cannot reach.  With another symbol on the device, it is that here.
 */
static void
rewrite_extern(struct expansion *e, const struct declaration *d,
    enum space side)
{
	struct source *s = &e->source;
	size_t keyword = declaration_specifier(s, d, "extern");
	size_t after = token_find(s, d->name, "[ = ;");

	if (keyword == NO_TOKEN || token_is(s, after, "=") ||
	    (token_is(s, after, "[") && token_is(s, after + 1, "]")) ||
	    declaration_has(s, d, "const") || !is_used(s, d) ||
	    is_defined_elsewhere(e, d))
		return;
	source_blank(s, keyword);
	if (side == SPACE_DEVICE)
		source_insert(s, d->last,
		    str_format(
			" __asm__(\"__extern_%s\") _Pragma(\"GCC warning "
			"\\\"without -rdc=true, this extern variable is a "
			"new one, which the host cannot reach\\\"\")",
			token_text(s, d->name)));
}

/* nvcc only declares warpSize, so a program may define it. */
static void
rewrite_warp_size(struct source *s, const struct declaration *d)
{
	if (declaration_has(s, d, "extern")) {
		source_erase(s, d->start, d->last);
		return;
	}
	source_replace(s, d->name, "__own_warpSize");
	source_append(s, d->last,
	    " static_assert(__own_warpSize == 32, \"warpSize has to be 32\");");
}

void
leniency_rewrite(struct expansion *e, enum space side, bool relocatable)
{
	struct source *s = &e->source;

	rewrite_spelling(s);
	placement_rewrite(e);
	for (size_t i = 0; i < e->declaration_count; i++) {
		const struct declaration *d = &e->declarations[i];

		if (is_function(d) || d->ours)
			continue;
		if (token_is(s, d->name, "warpSize") && !*d->scope)
			rewrite_warp_size(s, d);
		else if (d->written == SPACE_DEVICE && !relocatable)
			rewrite_extern(e, d, side);
	}
}

/* Whether the initialisers up to the semicolon use only the known constants. */
static bool
is_constant(const struct source *s, size_t name, struct strlist *known)
{
	struct strlist declared = {0};
	size_t end = token_find(s, name, ";");

	for (size_t i = name; i < end; i++) {
		const char *text = s->text.data + s->tokens[i].offset;

		if (!token_is_word(s, i) || isdigit((unsigned char)*text) ||
		    token_is_any(s, i, "static_cast float double int unsigned"))
			continue;
		if (i == name ||
		    (token_is(s, i - 1, ",") && token_is(s, i + 1, "=")))
			strlist_add(&declared, token_text(s, i));
		else if (!strlist_has(known, token_text(s, i)) &&
		    !strlist_has(&declared, token_text(s, i)))
			return false;
	}
	strlist_extend(known, &declared);
	return true;
}

/*
 * To nvcc, "const float radius = 2.5f" is a constant, as a const int is.  Only
 * those outside functions are made so, unless their values are plain numbers,
 * since a name in a function may be a parameter's.
 */
bool
leniency_fold_floats(struct expansion *e)
{
	struct source *s = &e->source;
	struct strlist outer = {0};
	bool changed = false;

	for (size_t i = 1; i + 4 < s->token_count; i++) {
		size_t keyword = i + token_is(s, i + 1, "const");
		size_t type = keyword == i ? i + 1 : i;

		if (!token_is(s, i + 3, "=") ||
		    !token_is(s, keyword, "const") ||
		    !token_is_any(s, type, "float double int") ||
		    token_is_any(s, i - 1, "( , constexpr") ||
		    expansion_marker(e, i).system)
			continue;

		const struct declaration *d = outline_find(e, i);
		struct strlist none = {0};
		if (!d ||
		    (!is_function(d) && d->in_class &&
			!declaration_has(s, d, "static")) ||
		    !is_constant(s, i + 2, is_function(d) ? &none : &outer) ||
		    token_is(s, type, "int") || (!is_function(d) && d->written))
			continue;
		source_replace(s, keyword, "constexpr");
		changed = true;
	}
	return changed;
}
