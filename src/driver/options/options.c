/*
 * Reading nvcc's command line against the table of options.
 *
 * An option is --long or -short, and its value follows after a space or "=".
 * The value of a one-letter option may also be attached, as in -O3.
 */
#include "config.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

#include "driver/options/options.h"

#define MAX_FILE_DEPTH 16
#define MAX_NAME_LENGTH 63

enum argument {
	ARGUMENT_NONE,
	ARGUMENT_ONE,
	ARGUMENT_BOOLEAN,
	ARGUMENT_MACHINE,
	ARGUMENT_MACROS, /* split at commas; quotes stay */
	ARGUMENT_PATHS,	 /* split at commas; quotes go */
	ARGUMENT_WORDS,	 /* split at commas, then as a shell would */
};

struct option_spec {
	enum option_id id;
	enum argument argument;
	const char *long_name;
	const char *short_name;
	const char *placeholder;
	const char *help;
};

/* clang-format off */
static const struct option_spec specs[] = {
#define X(id, long_name, short_name, argument, placeholder, help) \
	{OPTION_##id, ARGUMENT_##argument, long_name, short_name, placeholder, \
	    help},
	OPTIONS_WITH_MEANING(X)
#undef X
#define X(long_name, short_name, why) \
	{OPTION_REFUSED, ARGUMENT_NONE, long_name, short_name, "", why},
	OPTIONS_REFUSED(X)
#undef X
#define X(long_name, short_name, argument) \
	{OPTION_IGNORED, ARGUMENT_##argument, long_name, short_name, "", ""},
	OPTIONS_IGNORED(X)
#undef X
};
/* clang-format on */

static bool parse(const struct strlist *arguments, struct options *options,
    unsigned depth);

static bool
takes_attached(const struct option_spec *spec, const char *value)
{
	if (spec->id == OPTION_IGNORED)
		return !spec->short_name[1] && isdigit((unsigned char)*value);
	return spec->argument != ARGUMENT_NONE &&
	    (!spec->short_name[1] || spec->id == OPTION_SYSTEM_INCLUDE);
}

/* Set *value if the argument holds one. */
static const struct option_spec *
find_spec(const char *argument, const char **value)
{
	bool is_long = argument[1] == '-';
	const char *name = argument + (is_long ? 2 : 1);
	const struct option_spec *attached = NULL;

	*value = NULL;
	for (size_t i = 0; i < COUNT_OF(specs); i++) {
		const struct option_spec *spec = &specs[i];
		const char *known =
		    is_long ? spec->long_name : spec->short_name;

		if (!has_prefix(name, known))
			continue;

		const char *rest = name + strlen(known);
		if (!*rest)
			return spec;
		if (*rest == '=' && spec->argument != ARGUMENT_NONE) {
			*value = rest + 1;
			return spec;
		}
		if (!is_long && takes_attached(spec, rest))
			attached = spec;
	}
	if (attached)
		*value = name + strlen(attached->short_name);
	return attached;
}

static void
add_option(struct options *options, enum option_id id, const char *value)
{
	*APPEND(options->items, options->count) = (struct option){id, value};
}

/* Commas stay when escaped, quoted, in parentheses, or part of a -Wl word. */
static const char *
read_list_item(const char *p, struct strbuf *item)
{
	bool quoted = false, linker_word = false;
	int depth = 0;

	strbuf_add_text(item, "");
	for (; *p; p++) {
		if (has_prefix(p, "-Wl,") || has_prefix(p, "-Wa,"))
			linker_word = true;
		if (p[0] == '\\' && p[1] == ',')
			p++;
		else if (*p == ',' && !quoted && !linker_word && depth <= 0)
			return p + 1;
		else if (*p == '"')
			quoted = !quoted;
		else if (*p == ' ')
			linker_word = false;
		else if (!quoted)
			depth += (*p == '(') - (*p == ')');
		strbuf_add(item, p, 1);
	}
	return p;
}

static const char *
unquote(const char *text)
{
	size_t length = strlen(text);

	if (length >= 2 && text[0] == '"' && text[length - 1] == '"')
		return str_copy(text + 1, length - 2);
	return text;
}

static struct strlist
split_value(enum argument argument, const char *value)
{
	struct strlist values = {0};

	if (argument < ARGUMENT_MACROS ||
	    (argument == ARGUMENT_PATHS && strchr(value, ',') &&
		(file_is_directory(value) || file_is_regular(value)))) {
		strlist_add(&values, value);
		return values;
	}
	while (*value) {
		struct strbuf item = {0};

		value = read_list_item(value, &item);
		if (!item.size)
			continue;
		if (argument == ARGUMENT_WORDS)
			strlist_add_words(&values, item.data);
		else if (argument == ARGUMENT_PATHS)
			strlist_add(&values, unquote(item.data));
		else
			strlist_add(&values, item.data);
	}
	return values;
}

static bool
parse_file(const char *path, struct options *options, unsigned depth)
{
	struct strlist arguments = {0};
	struct strbuf text;

	if (depth >= MAX_FILE_DEPTH)
		return print_error("%s: option files nest too deeply", path);
	if (!file_read(path, &text))
		return print_error("%s: %s", path, strerror(errno));
	strlist_add_words(&arguments, text.data);
	return parse(&arguments, options, depth + 1);
}

static bool
accept(const struct option_spec *spec, const char *value,
    struct options *options, unsigned depth)
{
	if (spec->id == OPTION_REFUSED)
		return print_error("--%s is not supported: %s", spec->long_name,
		    spec->help);
	if (spec->argument == ARGUMENT_BOOLEAN && strcmp(value, "true") != 0 &&
	    strcmp(value, "false") != 0 && strcmp(value, "1") != 0 &&
	    strcmp(value, "0") != 0)
		return print_error("--%s takes true or false, not '%s'",
		    spec->long_name, value);
	if (spec->argument == ARGUMENT_MACHINE && strcmp(value, "64") != 0)
		return print_error("-m%s is not supported: code is 64-bit",
		    value);

	struct strlist values = split_value(spec->argument, value);
	for (size_t i = 0; i < values.count; i++) {
		if (spec->id != OPTION_OPTIONS_FILE)
			add_option(options, spec->id, values.items[i]);
		else if (!parse_file(values.items[i], options, depth))
			return false;
	}
	return true;
}

/* gcc's spellings without a value, which build systems forward to us. */
static const char *
implied_value(const struct option_spec *spec, const char *next)
{
	if (spec->argument == ARGUMENT_NONE)
		return "";
	if (spec->id == OPTION_OPTIMIZE &&
	    (!next || next[strspn(next, "0123456789")]))
		return "1";
	if (spec->id == OPTION_WERROR &&
	    (!next || *next == '-' || strchr(next, '.')))
		return "all-warnings";
	return NULL;
}

static bool
parse(const struct strlist *arguments, struct options *options, unsigned depth)
{
	for (size_t i = 0; i < arguments->count; i++) {
		const char *argument = arguments->items[i];
		const char *next = arguments->items[i + 1];
		const char *value;

		if (*argument == '@') {
			if (!parse_file(argument + 1, options, depth))
				return false;
			continue;
		}
		if (*argument != '-') {
			/* Meson quotes a name, since nvcc gives it to a shell. */
			if (*argument)
				add_option(options, OPTION_INPUT,
				    file_is_regular(argument)
					? argument
					: unquote(argument));
			continue;
		}

		const struct option_spec *spec = find_spec(argument, &value);
		if (!spec) {
			add_option(options, OPTION_UNKNOWN, argument);
			continue;
		}
		if (!value)
			value = implied_value(spec, next);
		if (!value) {
			if (!next)
				return print_error("%s needs a value",
				    argument);
			value = next;
			i++;
		}
		if (!accept(spec, value, options, depth))
			return false;
	}
	return true;
}

bool
options_parse(const struct strlist *arguments, struct options *options)
{
	return parse(arguments, options, 0);
}

/* Levenshtein's, keeping one row.  The known name is the short one. */
static size_t
edit_distance(const char *typed, const char *known)
{
	size_t length = strnlen(known, MAX_NAME_LENGTH);
	size_t row[MAX_NAME_LENGTH + 1];

	for (size_t j = 0; j <= MAX_NAME_LENGTH; j++)
		row[j] = j;
	for (; *typed; typed++) {
		size_t diagonal = row[0]++;

		for (size_t j = 1; j <= length; j++) {
			size_t best = diagonal + (*typed != known[j - 1]);

			diagonal = row[j];
			if (row[j] + 1 < best)
				best = row[j] + 1;
			if (row[j - 1] + 1 < best)
				best = row[j - 1] + 1;
			row[j] = best;
		}
	}
	return row[length];
}

bool
options_reject(const char *argument)
{
	const char *name = str_copy(argument, strcspn(argument, "="));
	const char *guess = NULL;
	size_t least = strlen(name) < 6 ? 2 : 2 + strlen(name) / 6;

	for (size_t i = 0; i < 2 * COUNT_OF(specs); i++) {
		const char *known = i % 2
		    ? str_format("--%s", specs[i / 2].long_name)
		    : str_format("-%s", specs[i / 2].short_name);
		size_t distance = edit_distance(name, known);

		if (distance < least) {
			least = distance;
			guess = known;
		}
	}
	if (!guess)
		guess = str_format("-Xcompiler %s", argument);
	return print_error("unknown option '%s'; did you mean '%s'?", argument,
	    guess);
}

static void
print_names(FILE *out, enum option_id id)
{
	size_t column = 0;

	for (size_t i = 0; i < COUNT_OF(specs); i++) {
		size_t width = strlen(specs[i].long_name) + 4;

		if (specs[i].id != id)
			continue;
		if (column + width > 79) {
			fputc('\n', out);
			column = 0;
		}
		fprintf(out, "  --%s", specs[i].long_name);
		column += width;
	}
	fputc('\n', out);
}

void
options_print_help(FILE *out)
{
	fputs("Usage: heddlecc [OPTION]... FILE...\n"
	      "Compile CUDA for OpenCL devices, with nvcc's command line.\n\n",
	    out);
	for (size_t i = 0; specs[i].id < OPTION_INPUT; i++) {
		const struct option_spec *spec = &specs[i];

		fprintf(out, "  --%s%s%s (-%s)\n        %s\n", spec->long_name,
		    *spec->placeholder ? " " : "", spec->placeholder,
		    spec->short_name, spec->help);
	}
	fputs("\nAccepted, with no effect:\n", out);
	print_names(out, OPTION_IGNORED);
	fputs("\nNot supported:\n", out);
	print_names(out, OPTION_REFUSED);
}
