/*
 * The parts of nvcc's dialect that take a compiler to see.  Each is known by
 * clang's error, and mended in the expansion for another try.  A repair gives the
 * code the meaning that nvcc gives it; where none applies, the error stands.
 */
#include "config.h"

#include <string.h>

#include "driver/dialect/dialect.h"

struct error {
	const struct diagnostic *diagnostic;
	struct repairs *repairs;
	struct expansion *expansion;
	struct source *source;
	size_t token;
};

/* The token of a note, if its message has these words. */
static size_t
note_token(const struct error *at, size_t index, const char *words)
{
	const struct note *note = &at->diagnostic->notes[index];

	return strstr(note->message, words)
	    ? expansion_find(at->expansion, at->diagnostic, note->location)
	    : NO_TOKEN;
}

/* Null unless the token is in one of the user's functions. */
static struct declaration *
function_at(const struct error *at, size_t token)
{
	struct declaration *d = outline_find(at->expansion, token);

	return d && is_function(d) && !d->ours ? d : NULL;
}

/* Two declarations that spaces.c did not see to be of one function. */
static bool
repair_qualifiers(const struct error *at)
{
	struct declaration *later = function_at(at, at->token);
	struct declaration *earlier = at->diagnostic->note_count
	    ? function_at(at, note_token(at, 0, ""))
	    : NULL;

	if (!later || !earlier || later->space == earlier->space ||
	    ((later->space | earlier->space) & SPACE_KERNEL))
		return false;

	bool changed = spaces_write(at->source, later, SPACE_BOTH);
	return spaces_write(at->source, earlier, SPACE_BOTH) || changed;
}

static bool
make_inline(const struct error *at, size_t token)
{
	struct declaration *d = function_at(at, token);

	if (!d || d->space != SPACE_BOTH || d->in_class ||
	    declaration_has(at->source, d, "inline __inline__ __inline"))
		return false;
	source_insert(at->source, d->specifiers, " inline ");
	return true;
}

/*
 * A __host__ __device__ function may use what only the other side has.  As an
 * inline function it is compiled only if this side calls it, and then the error
 * is a true one.
 */
static bool
repair_one_sided_use(const struct error *at)
{
	bool changed = make_inline(at, at->token);

	for (size_t i = 0; i < at->diagnostic->note_count; i++)
		changed |= make_inline(at, note_token(at, i, "called by"));
	return changed;
}

/* Host code may name a function that is only __device__ under __CUDA_ARCH__. */
static bool
repair_device_use(const struct error *at)
{
	bool named =
	    has_prefix(at->diagnostic->error, "reference to __device__");
	bool changed = false;

	if (!at->repairs->trust_other_side || at->repairs->side != SPACE_DEVICE)
		return false;
	for (size_t i = 0; i < at->diagnostic->note_count; i++) {
		struct declaration *d = function_at(at,
		    note_token(at, i,
			named ? "declared here"
			      : "call to __device__ function from __host__ "
				"function"));

		if (d && d->space == SPACE_DEVICE && d->body != NO_TOKEN)
			changed |= spaces_write(at->source, d, SPACE_BOTH);
	}
	return changed;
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
repair_shared_object(const struct error *at)
{
	struct source *s = at->source;
	struct strbuf after = {0};
	size_t end = at->token;
	int depth = 0;

	if (token_find(s, token_statement_start(s, end), "__shared__") >= end)
		return false;
	for (; !token_is(s, end, ";"); end++)
		if (end >= s->token_count || token_is(s, end, "=") ||
		    token_is(s, end, "{") ||
		    (token_is(s, end, "(") && end == at->token + 1))
			return false;

	for (size_t i = token_statement_start(s, at->token); i < end; i++) {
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
		if (i < at->token)
			depth += token_is(s, i, "<") - token_is(s, i, ">");
	}
	if (after.data)
		source_edit(s, s->tokens[end].offset, 1,
		    str_format(";%s", after.data));
	return after.data != NULL;
}

/* In pointer > 0, the zero is a null pointer. */
static bool
repair_comparison(const struct error *at)
{
	size_t zero = at->token + 1;

	zero += token_is(at->source, zero, "=");
	if (!token_is_any(at->source, zero, "0 __null"))
		return false;
	source_insert(at->source, zero, "(void *)");
	return true;
}

/* (int)pointer keeps the low bits. */
static bool
repair_cast(const struct error *at)
{
	if (!token_is(at->source, at->token, "("))
		return false;
	source_append(at->source, at->source->tokens[at->token].partner,
	    "(unsigned long)");
	return true;
}

/* A void pointer counts in bytes; see heddle/dialect.h. */
static bool
repair_void_arithmetic(const struct error *at)
{
	struct source *s = at->source;

	if (!token_is_any(s, at->token, "+ -") ||
	    token_is_pair(s, at->token, "++") ||
	    token_is_pair(s, at->token, "--"))
		return false;
	if (token_is(s, at->token + 1, "="))
		source_append(s, at->token + 1, " ::__heddle::in_bytes() = ");
	else
		source_insert(s, at->token, " + ::__heddle::in_bytes() ");
	return true;
}

/* main() with no type, as in old C. */
static bool
repair_main(const struct error *at)
{
	if (!token_is(at->source, at->token, "main") ||
	    token_statement_start(at->source, at->token) != at->token)
		return false;
	source_insert(at->source, at->token, "int ");
	return true;
}

/* main with parameters of its own choosing is any other function to clang. */
static bool
repair_main_parameters(const struct error *at)
{
	struct source *s = at->source;
	const struct declaration *d = function_at(at, at->token);

	if (!d || d->body == NO_TOKEN || !token_is(s, d->name, "main"))
		return false;
	source_insert(s, d->start,
	    str_format("int __heddle_main%s __asm__(\"main\"); ",
		tokens_text(s, d->parameters, token_skip(s, d->parameters))));
	source_replace(s, d->name, "__heddle_main");
	source_insert(s, d->last, " return 0; ");
	return true;
}

/* int bins[n] = {0}; as gcc has it, for elements that zero bytes can make. */
static bool
repair_variable_array(const struct error *at)
{
	struct source *s = at->source;
	size_t equals = token_statement_start(s, at->token), name = NO_TOKEN;

	for (; equals < at->token || !token_is_any(s, equals, "= {");
	    equals = token_skip(s, equals)) {
		if (token_is(s, equals + 1, "[") && token_is_word(s, equals))
			name = equals;
		if (token_is(s, equals, ";") || equals >= s->token_count)
			return false;
		if (token_is(s, equals, "=") && equals + 1 == at->token)
			break;
	}

	size_t open = equals + token_is(s, equals, "="),
	       end = token_skip(s, open);
	if (name == NO_TOKEN || !token_is(s, open, "{"))
		return false;
	for (size_t i = open; i < end; i++)
		if (!token_is_any(s, i, "{ } , . 0 f 0f false __null nullptr"))
			return false;

	const char *array = token_text(s, name);
	source_erase(s, equals, end);
	source_append(s, end - 1,
	    str_format(", *__cleared_%s __attribute__((unused)) = "
		       "(::__heddle::clear(%s, sizeof %s), nullptr)",
		array, array, array));
	return true;
}

/* The first token from the error's on with the name that its message quotes. */
static size_t
find_quoted(const struct error *at, const char *before)
{
	const char *name = strstr(at->diagnostic->error, before);

	if (!name)
		return NO_TOKEN;
	name += strlen(before);
	name = str_copy(name, strcspn(name, "'"));
	if (strrchr(name, ':'))
		name = strrchr(name, ':') + 1;

	size_t found = token_find(at->source, at->token, name);
	return token_is(at->source, found, name) ? found : NO_TOKEN;
}

/* row.store<2>(to), where row's type depends on a template's parameter. */
static bool
repair_template_keyword(const struct error *at)
{
	size_t name = find_quoted(at, "dependent template name '");

	if (name == NO_TOKEN)
		name = find_quoted(at, "keyword to treat '");
	if (name == NO_TOKEN || !token_is_any(at->source, name - 1, ". > :"))
		return false;
	source_insert(at->source, name, "template ");
	return true;
}

/* Cast<T>::apply<2>(x), which clang has read as two comparisons. */
static bool
repair_scoped_template(const struct error *at)
{
	struct source *s = at->source;

	for (size_t name = at->token; token_is_word(s, name);) {
		bool has_arguments = token_is(s, name + 1, "<");
		size_t end =
		    has_arguments ? token_angle_end(s, name + 1) : name;

		if (end == NO_TOKEN)
			return false;
		if (token_is_pair(s, end + 1, "::")) {
			name = end + 3;
			continue;
		}
		if (name == at->token || !has_arguments ||
		    !token_is(s, end + 1, "("))
			return false;
		source_insert(s, name, "template ");
		return true;
	}
	return false;
}

/* twice(x), where twice is a member of a base that depends on a parameter. */
static bool
repair_base_member(const struct error *at)
{
	if (!token_is_word(at->source, at->token))
		return false;
	source_insert(at->source, at->token, "this->");
	return true;
}

/* f(int count = count) is an error only once a call leaves the argument out. */
static bool
repair_default_argument(const struct error *at)
{
	const struct declaration *d = function_at(at, at->token);
	struct parameters all = {0};

	if (d && d->is_template)
		all = declaration_parameters(at->source, d);
	for (size_t i = 0; i < all.count && all.items[i].end < at->token; i++)
		source_erase(at->source, all.items[i].end,
		    i + 1 < all.count
			? all.items[i + 1].first - 1
			: at->source->tokens[d->parameters].partner);
	return all.count && all.items[0].end < at->token;
}

/* "const T a = x, b = y;" becomes "T a, b; a = x; b = y;". */
static bool
split_initialization(struct source *s, size_t name)
{
	size_t start = token_statement_start(s, name);
	struct strbuf assignments = {0};
	size_t i = name;

	if (token_find(s, start, "auto & constexpr") < name)
		return false;
	while (token_is(s, i + 1, "=") || token_is(s, i + 1, ",")) {
		size_t end = token_find(s, i, ", ;");

		if (token_is(s, i + 1, "=")) {
			strbuf_printf(&assignments, " %s;",
			    tokens_text(s, i, end));
			source_erase(s, i + 1, end);
		}
		for (i = end; token_is_any(s, i, ", *");)
			i++;
		if (token_is(s, i, ";"))
			break;
	}
	if (!assignments.data)
		return false;

	size_t star = token_find(s, start, "*");
	for (size_t j = star < name ? star : start; j < name; j++)
		if (token_is(s, j, "const"))
			source_blank(s, j);
	source_append(s, token_find(s, i, ";"), assignments.data);
	return true;
}

/* A case or a goto may pass over the initialisation of a plain variable. */
static bool
repair_jump(const struct error *at)
{
	struct source *s = at->source;
	size_t first = NO_TOKEN;
	bool changed = false;

	/* The notes go backwards, and one edit serves a whole declaration. */
	for (size_t i = at->diagnostic->note_count; i-- > 0;) {
		size_t name =
		    note_token(at, i, "bypasses variable initialization");

		if (name != NO_TOKEN &&
		    token_statement_start(s, name) != first) {
			first = token_statement_start(s, name);
			changed |= split_initialization(s, name);
		}
	}
	return changed;
}

static bool
repair_float_constant(const struct error *at)
{
	return leniency_fold_floats(at->expansion);
}

/* The preprocessor leaves the macro in #pragma unroll N.  It is only a hint. */
static bool
repair_pragma(const struct error *at)
{
	struct source *s = at->source;
	size_t hash = s->tokens[at->token].directive - 1, end = at->token;

	if (!token_is(s, hash + 2, "unroll"))
		return false;
	while (end < s->token_count && s->tokens[end].directive == hash + 1)
		end++;
	source_erase(s, hash + 3, end);
	return true;
}

/* Each is tried on the errors that have its words, until one applies. */
static const struct {
	const char *message;
	bool (*repair)(const struct error *at);
} repairs[] = {
    {"' cannot overload __", repair_qualifiers},
    {"out-of-line definition of", repair_qualifiers},
    {"in __host__ __device__ function", repair_one_sided_use},
    {"is not supported for __shared__ variables", repair_shared_object},
    {"no matching constructor for initialization", repair_shared_object},
    {"ordered comparison between pointer and zero", repair_comparison},
    {"cast from pointer to smaller type", repair_cast},
    {"arithmetic on a pointer to void", repair_void_arithmetic},
    {"arithmetic on pointers to void", repair_void_arithmetic},
    {"a type specifier is required", repair_main},
    {"no template named 'main'", repair_main},
    {"parameter of 'main'", repair_main_parameters},
    {"variable-sized object may not be", repair_variable_array},
    {"'template' keyword", repair_template_keyword},
    {"overloaded function could not be resolved", repair_scoped_template},
    {"from dependent base class", repair_base_member},
    {"default argument references parameter", repair_default_argument},
    {"cannot jump from", repair_jump},
    {"variable length array", repair_float_constant},
    {"variable-length array", repair_float_constant},
    {"constant expression", repair_float_constant},
    {"constant size", repair_float_constant},
    {"requires 'constexpr' specifier", repair_float_constant},
    {"", repair_pragma},
    {"", repair_device_use},
};

static bool
repair(const struct diagnostic *d, struct repairs *r)
{
	struct error at = {d, r, r->expansion, &r->expansion->source,
	    expansion_find(r->expansion, d, d->location)};

	if (at.token != NO_TOKEN &&
	    child_launches_repair(d, at.source, at.token, r->relocatable))
		return true;
	for (size_t i = 0; at.token != NO_TOKEN && i < COUNT_OF(repairs); i++)
		if (strstr(d->error, repairs[i].message) &&
		    repairs[i].repair(&at))
			return true;
	return false;
}

bool
repair_errors(const struct diagnostics *diagnostics, struct repairs *r)
{
	bool repaired = false;

	for (size_t i = 0; i < diagnostics->count; i++)
		if (diagnostics->items[i].error)
			repaired |= repair(&diagnostics->items[i], r);
	return repaired || unused_excuse(diagnostics, r);
}
