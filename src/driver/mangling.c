/*
 * The start of a C++ symbol, which is all that need be read of it:
 *
 *	_Z N 5outer L 4fill E Pi	static void outer::fill(int *)
 */
#include "config.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "driver/pass.h"

#define STUB_PREFIX "__device_stub__"

struct name {
	struct strbuf path;
	struct strbuf key;
	const char *last; /* where the last part starts, with its length */
	const char *word;
	const char *rest;
};

static struct name
read_name(const char *symbol)
{
	struct name name = {.rest = symbol};
	const char *p = symbol;

	if (!has_prefix(p, "_Z"))
		return name;

	bool nested = p[2] == 'N';
	p += nested ? 3 : 2;
	strbuf_add(&name.key, symbol, (size_t)(p - symbol));
	while (isdigit((unsigned char)p[*p == 'L']) && (nested || !name.last)) {
		char *word;
		const char *part = p + (*p == 'L');
		size_t length = strtoul(part, &word, 10);

		if (length > strlen(word))
			break;
		if (!has_prefix(word, "_GLOBAL__N"))
			strbuf_printf(&name.path, "%s%.*s",
			    name.path.size ? "::" : "", (int)length, word);
		name.last = part;
		name.word = word;
		p = word + length;
		strbuf_add(&name.key, part, (size_t)(p - part));
	}
	name.rest = p;
	return name;
}

const char *
mangling_path(const char *symbol)
{
	struct name name = read_name(symbol);

	if (name.rest == symbol)
		return symbol;
	return name.path.data ? name.path.data : "";
}

const char *
mangling_key(const char *symbol)
{
	struct name name = read_name(symbol);
	const char *suffix = strstr(name.rest, "__static__");

	if (!suffix)
		suffix = strstr(name.rest, "__intern__");
	strbuf_add(&name.key, name.rest,
	    suffix ? (size_t)(suffix - name.rest) : strlen(name.rest));
	return name.key.data ? name.key.data : "";
}

const char *
mangling_stub(const char *symbol)
{
	struct name name = read_name(symbol);

	if (!name.last)
		return str_format(STUB_PREFIX "%s", symbol);
	return str_format("%.*s%zu" STUB_PREFIX "%s", (int)(name.last - symbol),
	    symbol, strlen(STUB_PREFIX) + (size_t)(name.rest - name.word),
	    name.word);
}

/* As in UliE_ and UliE0_.  A name that only looks like one does no harm. */
bool
mangling_has_lambda(const char *symbol)
{
	const char *p = strstr(read_name(symbol).rest, "Ul");

	for (; p && (p = strchr(p + 1, 'E'));)
		if (p[1 + strspn(p + 1, "0123456789")] == '_')
			return true;
	return false;
}
