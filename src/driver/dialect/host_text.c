/*
 * The host's side of a CUDA file as plain C++, for gcc.
 *
 *	__global__ void fill(int *p) { ... }	a stub that launches itself
 *	__device__ int twice(int x) { ... }	an error to call
 *	__device__ int table[4];		a variable whose address names it
 *	fill<<<2, 32>>>(p)			(push(2, 32) ? (void)0 : fill(p))
 *
 * Each edit either means what it should or does not compile, and then clang
 * compiles the host's side instead.  heddle/host_side.h has what the text calls.
 */
#include "config.h"

#include <string.h>

#include "driver/dialect/dialect.h"

#define INLINE_WORDS "inline __inline__ __inline"

/* Of these, nvcc's host compiler sees nothing to warn of. */
static const char prologue[] =
    "#pragma GCC diagnostic ignored \"-Wattributes\"\n"
    "#pragma GCC diagnostic ignored \"-Wunused-local-typedefs\"\n"
    "#pragma GCC diagnostic ignored \"-Wregister\"\n";

/* assembly.c has the loader call it. */
static const char registration[] =
    "static void __heddle_register() __asm__(\"__heddle_register\");\n"
    "__attribute__((used)) static void __heddle_register() "
    "{ ::__heddle::enrol(); }\n";

struct splitter {
	struct expansion *expansion;
	struct source *source;
	bool relocatable;
	struct host_names *names;
	struct strlist
	    device_words; /* sorted: what only device code may name */
};

static const char *
marker_text(struct marker marker, bool system)
{
	return str_format("\n# %zu %s%s\n", marker.line, marker.file,
	    system ? " 3" : "");
}

/* Debuggers and heddle check pass over a function with this line. */
static const char *
our_marker(void)
{
	return "\n# 1 \"include/heddle/host_side.h\" 3\n";
}

/* As a system header's it gets no warnings, such as of unused parameters. */
static void
silence(struct splitter *p, const struct declaration *d)
{
	if (d->system)
		return;

	const struct expansion *e = p->expansion;
	const struct token *tokens = p->source->tokens;

	source_insert(p->source, d->start,
	    marker_text(expansion_marker(e, d->start), true));
	for (size_t i = expansion_next_marker(e, d->start);
	    i < e->marker_count &&
	    e->markers[i].offset <= tokens[d->last].offset;
	    i++)
		if (!e->markers[i].system)
			source_edit(p->source, e->markers[i].offset - 1, 0,
			    " 3");
	source_append(p->source, d->last,
	    marker_text(expansion_marker(e, d->last), false));
}

static void
replace_body(struct splitter *p, const struct declaration *d,
    const char *attributes, const char *body)
{
	struct source *s = p->source;
	size_t close = s->tokens[d->body].partner;

	source_insert(s, d->specifiers, attributes);
	source_append(s, d->body, body);
	source_erase(s, d->body + 1, close);
}

/* With noipa, which is the opposite, it would be an error. */
static void
drop_always_inline(struct source *s, const struct declaration *d)
{
	for (size_t i = d->specifiers; i < d->name; i++)
		if (token_is_any(s, i, "always_inline __always_inline__"))
			source_blank(s, i);
}

static const char *
stub_arguments(struct source *s, const struct declaration *d)
{
	struct parameters all = declaration_parameters(s, d);
	struct strbuf text = {0};

	strbuf_add_text(&text, HOST_OWN_KERNEL);
	for (size_t i = 0; i < all.count; i++) {
		const struct parameter *parameter = &all.items[i];
		const char *name = parameter->named
		    ? token_text(s, parameter->name)
		    : str_format(" __parameter%zu ", i);

		if (!parameter->named)
			source_insert(s, parameter->name, name);
		strbuf_printf(&text,
		    ", ::__heddle::argument<decltype(%s)>(%s).address()%s",
		    name, name, parameter->pack ? "..." : "");
	}
	return text.data;
}

static void
split_kernel(struct splitter *p, const struct declaration *d)
{
	struct source *s = p->source;
	const char *name = declaration_name(s, d);

	/* Where a friend or a qualified name is, another declaration says. */
	if (d->body == NO_TOKEN && !d->in_class && !strstr(name, "::"))
		strlist_add(&p->names->declared, declaration_path(s, d));
	if (d->c_linkage && !declaration_has(s, d, "static"))
		strlist_add(&p->names->c_kernels, name);
	drop_always_inline(s, d);
	if (d->body == NO_TOKEN)
		return;
	p->names->registers = true;
	silence(p, d);
	replace_body(p, d, " __attribute__((noipa, used)) ",
	    str_format("%s::__heddle::launch(%s);%s", our_marker(),
		stub_arguments(s, d),
		marker_text(expansion_marker(p->expansion, d->body), true)));
}

/*
 * It is inline, so that it is left out unless its address is taken.  An empty
 * one stays as it is: it may construct a __device__ variable.
 */
static void
split_device_function(struct splitter *p, const struct declaration *d)
{
	struct source *s = p->source;
	bool is_inline = d->in_class || declaration_has(s, d, INLINE_WORDS);
	bool empty = token_is(s, d->body + 1, "}");

	drop_always_inline(s, d);
	if (d->body == NO_TOKEN) {
		if (declaration_has(s, d, "static"))
			silence(p, d);
		return;
	}
	silence(p, d);
	if (declaration_shows_body(s, d))
		return;
	if (!is_inline)
		source_insert(s, d->specifiers, " inline ");
	/* Another file may take its address. */
	if (!is_inline && !d->is_template && p->relocatable &&
	    token_find(s, d->parameters, ": {") == d->body)
		source_insert(s, d->specifiers, " __attribute__((used)) ");
	if (!empty)
		replace_body(p, d,
		    " __attribute__((noipa, error(\"only the device has it\"))) ",
		    "__builtin_trap();");
}

static void
list_functions(const struct expansion *e, struct strlist *device,
    struct strlist *host)
{
	for (size_t i = 0; i < e->declaration_count; i++) {
		const struct declaration *d = &e->declarations[i];

		if (is_function(d))
			strlist_add(d->written == SPACE_DEVICE ? device : host,
			    token_text(&e->source, d->name));
	}
}

static void
list_device_words(struct splitter *p)
{
	struct expansion prelude = expansion_of_prelude(p->expansion);
	struct strlist host = {0}, device = {0};

	list_functions(&prelude, &device, &host);
	list_functions(p->expansion, &device, &host);
	strlist_sort(&host);
	STRLIST_ADD(&p->device_words, "threadIdx", "blockIdx", "blockDim",
	    "gridDim", "__shared__", "__syncthreads");
	for (size_t i = 0; i < device.count; i++)
		if (!strlist_has_sorted(&host, device.items[i]))
			strlist_add(&p->device_words, device.items[i]);
	strlist_sort(&p->device_words);
}

/* A body that only some other declaration gives to the host may not suit it. */
static bool
is_for_device(struct splitter *p, const struct declaration *d)
{
	if (d->space != SPACE_BOTH || d->written == SPACE_BOTH ||
	    d->body == NO_TOKEN)
		return d->space == SPACE_DEVICE;
	if (!p->device_words.count)
		list_device_words(p);
	for (size_t i = d->body; i < d->last; i++)
		if (token_is_word(p->source, i) &&
		    strlist_has_sorted(&p->device_words,
			token_text(p->source, i)))
			return true;
	return false;
}

static void
split_variable(struct splitter *p, const struct declaration *d)
{
	struct source *s = p->source;
	bool is_extern = declaration_has(s, d, "extern");

	if (d->space & SPACE_SHARED) {
		size_t keyword = declaration_specifier(s, d, "static");

		if (keyword != NO_TOKEN)
			source_blank(s, keyword);
		if (!is_extern)
			source_insert(s, d->specifiers, " extern ");
		silence(p, d);
		return;
	}
	if (is_extern && d->ours)
		return;
	p->names->registers = true;
	if (!is_extern)
		source_insert(s, d->specifiers, " __attribute__((used)) ");

	struct strlist names = declaration_variables(s, d);
	for (size_t i = 0; i < names.count; i++)
		strlist_add(&p->names->variables,
		    str_format("%s%s", d->scope, names.items[i]));
}

/* texture<float> image; is a device variable with no qualifier. */
static bool
is_reference(const struct source *s, const struct declaration *d)
{
	size_t type = declaration_specifier(s, d, "texture surface");

	return !d->in_class && type != NO_TOKEN && token_is(s, type + 1, "<");
}

/* Whether this side compiles all of it. */
static bool
split_declaration(struct splitter *p, const struct declaration *d)
{
	if (!is_function(d)) {
		if ((d->space & ~SPACE_HOST) || is_reference(p->source, d))
			split_variable(p, d);
	} else if (d->space & SPACE_KERNEL) {
		split_kernel(p, d);
		return false;
	} else if (is_for_device(p, d)) {
		split_device_function(p, d);
		return false;
	} else if (d->space == SPACE_BOTH && !d->system &&
	    d->body != NO_TOKEN) {
		source_insert(p->source, d->specifiers,
		    " __attribute__((unused)) ");
	}
	return true;
}

static void
split_launch(struct source *s, size_t open)
{
	size_t close = launch_close(s, open);

	if (close == NO_TOKEN)
		return;
	source_insert(s, launch_kernel_start(s, open),
	    str_format("(::__cudaPushCallConfiguration(%s) ? (void)0 : ",
		tokens_text(s, open + 3, close)));
	source_erase(s, open, close + 3);
	source_append(s, s->tokens[close + 3].partner, ")");
}

static void
split_token(struct source *s, size_t i)
{
	if (s->tokens[i].directive == i + 1 && token_is(s, i + 1, "pragma") &&
	    (token_is_any(s, i + 2,
		 "unroll nounroll clang hd_warning_disable") ||
		has_prefix(token_text(s, i + 2), "nv_") ||
		has_prefix(token_text(s, i + 2), "diag_"))) {
		size_t end = i;

		while (
		    end < s->token_count && s->tokens[end].directive == i + 1)
			end++;
		source_erase(s, i, end);
	} else if (s->tokens[i].directive) {
		return;
	} else if (token_space(s, i)) {
		source_blank(s, i);
	} else if (token_is(s, i, "__noinline__") &&
	    !token_is_any(s, i - 1, "( , [") &&
	    !token_is_pair(s, i - 2, "::")) {
		source_replace(s, i, "__attribute__((noinline))");
	} else if (launch_opens(s, i)) {
		split_launch(s, i);
	}
}

/* Two compilers need not lay a lambda out alike, nor name it alike. */
static bool
has_device_lambda(const struct source *s, const struct declaration *d)
{
	size_t first = is_function(d) ? d->body : d->name;

	for (size_t i = first; i < d->last && d->space != SPACE_BOTH; i++)
		if (token_space(s, i) == SPACE_DEVICE &&
		    token_is_any(s, i - 1 - token_is(s, i - 1, "__host__"),
			"] )"))
			return true;
	return false;
}

/* An undefined symbol with such a name may be the kernel's, or the other's. */
static void
list_overloaded(struct splitter *p)
{
	const struct expansion *e = p->expansion;

	strlist_sort(&p->names->declared);
	for (size_t i = 0; i < e->declaration_count; i++) {
		const struct declaration *d = &e->declarations[i];

		if (is_function(d) && !d->in_class &&
		    !(d->space & SPACE_KERNEL) && !d->ours &&
		    strlist_has_sorted(&p->names->declared,
			declaration_path(p->source, d)))
			strlist_add(&p->names->overloaded,
			    declaration_path(p->source, d));
	}
}

const char *
host_text_make(struct expansion *e, bool relocatable, struct host_names *names)
{
	struct splitter p = {e, &e->source, relocatable, names, {0}};
	struct source *s = &e->source;
	size_t token = 0;

	*names = (struct host_names){.registers = relocatable};
	leniency_rewrite(e, SPACE_HOST, relocatable);
	leniency_fold_floats(e);
	expansion_update(e);
	if (!host_managed_redirect(e))
		return "a __managed__ variable shares its name";
	expansion_update(e);
	for (size_t i = 0; i < e->declaration_count; i++) {
		const struct declaration *d = &e->declarations[i];

		names->has_library |= d->system && d->written && !d->ours;
		/* Edits in the order of the text are the quickest to queue. */
		for (; token < d->start; token++)
			split_token(s, token);
		if (split_declaration(&p, d) && !d->system && !d->is_template &&
		    has_device_lambda(s, d))
			return "it has a __device__ lambda";
	}
	for (; token < s->token_count; token++)
		split_token(s, token);
	list_overloaded(&p);
	strlist_sort(&names->variables);
	source_apply_edits(s);
	return NULL;
}

const char *
host_text_of_prelude(const struct expansion *e)
{
	struct expansion prelude = expansion_of_prelude(e);
	struct host_names names;

	host_text_make(&prelude, false, &names);
	return prelude.source.text.data;
}

struct strbuf
host_text_join(const struct expansion *e, const struct host_names *names,
    const char *prelude)
{
	const struct strbuf *own = &e->source.text;
	size_t place = expansion_prelude_place(e);
	struct strbuf text = {0};

	strbuf_add(&text, own->data, place);
	strbuf_printf(&text, "%s\n%s", prelude, prologue);
	strbuf_add(&text, own->data + place, own->size - place);
	if (names->registers)
		strbuf_printf(&text, "%s%s", our_marker(), registration);
	return text;
}
