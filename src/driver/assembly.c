/*
 * Joining gcc's host code to the device's.  Only the compilers know which
 * templates they instantiated and what they called them, so this is done in gcc's
 * assembly, with directives alone, and for no processor in particular:
 *
 *  - In each stub, HOST_OWN_KERNEL becomes the stub's own symbol.
 *  - A table lists the stubs and variables with their names on the device.
 *    heddle/host_side.h reads it before main.
 *  - A stub also gets the name that clang gives it, and is called by that name
 *    from other files, so that objects from either compiler link together.
 */
#include "config.h"

#include <string.h>

#include "driver/pass.h"

#define SYMBOL_BYTES \
	"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$"

/* As in heddle/host_side.h. */
enum entry_kind {
	ENTRY_KERNEL = 1,
	ENTRY_VARIABLE = 2
};

/* The lists are sorted. */
struct assembly {
	struct strbuf text;
	struct strlist stubs, objects, functions, global, weak, hidden;
	struct strlist used; /* every symbol with a kernel's name */
	struct strbuf table, strings, aliases;
	size_t entries;
};

static size_t
symbol_length(const char *p)
{
	size_t length = 0;

	while (p[length] &&
	    ((unsigned char)p[length] > 127 || strchr(SYMBOL_BYTES, p[length])))
		length++;
	return length;
}

/* The symbol that the line gives to the directive, or null. */
static const char *
operand(const char *line, const char *directive)
{
	line += strspn(line, " \t");
	if (!has_prefix(line, directive))
		return NULL;
	line += strlen(directive);

	size_t gap = strspn(line, " \t");
	return gap ? str_copy(line + gap, symbol_length(line + gap)) : NULL;
}

static void
note_uses(struct assembly *a, const struct host_names *names, const char *line)
{
	for (const char *p = line; (p = strstr(p, "_Z"));
	    p += symbol_length(p)) {
		if (p > line && p[-1] != '$' && symbol_length(p - 1))
			continue;

		const char *symbol = str_copy(p, symbol_length(p));
		if (strlist_has_sorted(&names->declared, mangling_path(symbol)))
			strlist_add(&a->used, symbol);
	}
}

static void
read_line(struct assembly *a, const char *line, const char **function)
{
	const char *name;

	if ((name = operand(line, ".type"))) {
		bool is_function = has_suffix(line, "function");

		strlist_add(is_function ? &a->functions : &a->objects, name);
		*function = is_function ? name : *function;
	} else if ((name = operand(line, ".comm"))) {
		strlist_add(&a->objects, name);
	} else if ((name = operand(line, ".globl")) ||
	    (name = operand(line, ".global"))) {
		strlist_add(&a->global, name);
	} else if ((name = operand(line, ".weak"))) {
		strlist_add(&a->weak, name);
	} else if ((name = operand(line, ".hidden"))) {
		strlist_add(&a->hidden, name);
	}
}

/* Without -dc, each file has device variables of its own. */
static bool
exports_variable(const char *line, const struct host_names *names)
{
	const char *name = operand(line, ".globl");

	if (!name)
		name = operand(line, ".global");
	if (!name)
		name = operand(line, ".weak");
	return name &&
	    strlist_has_sorted(&names->variables, mangling_path(name));
}

static void
read_text(struct assembly *a, char *text, const struct host_names *names,
    bool relocatable)
{
	const char *function = "";

	for (char *line; (line = strsep(&text, "\n"));) {
		bool is_string =
		    operand(line, ".string") || operand(line, ".ascii");
		const char *own =
		    is_string ? NULL : strstr(line, HOST_OWN_KERNEL);

		if (!is_string && names->declared.count)
			note_uses(a, names, line);
		if (own && line[strspn(line, " \t")] != '.') {
			strlist_add(&a->stubs, function);
			line = str_format("%.*s%s%s", (int)(own - line), line,
			    function, own + strlen(HOST_OWN_KERNEL));
		}
		read_line(a, line, &function);
		if (relocatable || !exports_variable(line, names)) {
			strbuf_add_text(&a->text, line);
			strbuf_add_text(&a->text, "\n");
		}
	}

	struct strlist *lists[] = {&a->stubs, &a->objects, &a->functions,
	    &a->global, &a->weak, &a->hidden, &a->used};
	for (size_t i = 0; i < COUNT_OF(lists); i++)
		strlist_sort(lists[i]);
}

/* Each as its key, a zero byte and its name, in the order of the keys. */
static struct strlist
index_symbols(const struct strlist *symbols)
{
	struct strlist index = {0};

	for (size_t i = 0; i < symbols->count; i++)
		strlist_add(&index,
		    str_format("%s%c%s", mangling_key(symbols->items[i]), '\0',
			symbols->items[i]));
	strlist_sort(&index);
	return index;
}

/* False if the device has nothing of that name. */
static bool
add_entry(struct assembly *a, enum entry_kind kind, const char *symbol,
    const struct strlist *index)
{
	const char *key = strlist_find_sorted(index, mangling_key(symbol));

	if (!key)
		return false;
	strbuf_printf(&a->table, "\t.quad %d, %s, .Lheddle_name%zu\n", kind,
	    symbol, a->entries);
	strbuf_printf(&a->strings, ".Lheddle_name%zu:\n\t.string \"%s\"\n",
	    a->entries++, key + strlen(key) + 1);
	return true;
}

static void
add_alias(struct assembly *a, const char *stub)
{
	const char *alias = mangling_stub(stub);
	bool weak = strlist_has_sorted(&a->weak, stub);

	if (!weak && !strlist_has_sorted(&a->global, stub))
		return;
	strbuf_printf(&a->aliases, "\t%s %s\n\t.set %s, %s\n",
	    weak ? ".weak" : ".globl", alias, alias, stub);
	if (strlist_has_sorted(&a->hidden, stub))
		strbuf_printf(&a->aliases, "\t.hidden %s\n", alias);
}

static const char *
call_other_files(struct assembly *a, const struct host_names *names)
{
	strlist_extend(&a->used, &names->c_kernels);
	strlist_sort(&a->used);
	for (size_t i = 0; i < a->used.count; i++) {
		const char *symbol = a->used.items[i];

		if (strlist_has_sorted(&a->functions, symbol))
			continue;
		if (strlist_has(&names->overloaded, mangling_path(symbol)))
			return str_format("%s is a kernel and a function too, "
					  "and another file defines one",
			    mangling_path(symbol));
		strbuf_printf(&a->aliases, "\t.set %s, %s\n", symbol,
		    mangling_stub(symbol));
	}
	return NULL;
}

/* The sections are as clang's, with a placeholder for object_embed. */
static void
write_table(struct assembly *a, const char *id)
{
	strbuf_printf(&a->text,
	    "\t.section %s,\"a\"\n\t.balign 16\n.Lheddle_code:\n\t.byte 0\n"
	    "\t.section " OBJECT_WRAPPER_SECTION ",\"aw\"\n\t.balign 8\n"
	    ".Lheddle_wrapper:\n\t.long 0x466243b1, 1\n"
	    "\t.quad .Lheddle_code, 0\n"
	    "\t.section .data.rel.ro,\"aw\"\n\t.balign 8\n"
	    "__heddle_module:\n\t.quad .Lheddle_wrapper, %s\n"
	    "__heddle_entries:\n%s\t.quad 0, 0, 0\n"
	    "\t.section .rodata\n%s"
	    "\t.section .init_array,\"aw\"\n\t.balign 8\n"
	    "\t.quad __heddle_register\n",
	    id ? OBJECT_BITCODE_SECTION : OBJECT_IMAGE_SECTION,
	    id ? str_format(OBJECT_REGISTER_PREFIX "%.16s", id) : "0",
	    a->entries ? a->table.data : "", a->entries ? a->strings.data : "");
}

const char *
assembly_complete(struct strbuf *assembly, const struct host_names *names,
    const struct device_symbols *device, const char *id)
{
	struct strlist kernels = index_symbols(&device->functions);
	struct strlist variables = index_symbols(&device->variables);
	struct assembly a = {0};

	read_text(&a, assembly->data, names, id);
	for (size_t i = 0; i < a.stubs.count; i++) {
		const char *stub = a.stubs.items[i];

		if (mangling_has_lambda(stub))
			return "a kernel takes a lambda";
		if (!add_entry(&a, ENTRY_KERNEL, stub, &kernels))
			return str_format("the device has no kernel %s", stub);
		add_alias(&a, stub);
	}
	for (size_t i = 0; variables.count && i < a.objects.count; i++)
		add_entry(&a, ENTRY_VARIABLE, a.objects.items[i], &variables);

	const char *refusal = call_other_files(&a, names);
	if (a.aliases.data)
		strbuf_add_text(&a.text, a.aliases.data);
	if (names->registers)
		write_table(&a, id);
	*assembly = a.text;
	return refusal;
}
