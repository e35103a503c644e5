/*
 * Writing reports, in which the user's text stays text.
 */
#include "config.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "cli/report/report.h"

#define REPLACEMENT "\xef\xbf\xbd"

/* Of the UTF-8 character that starts here, or 0 if none does. */
static size_t
character_length(const unsigned char *at)
{
	static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
	size_t length = *at < 0xe0 ? 2 : *at < 0xf0 ? 3 : 4;
	uint32_t code = *at & (0x7f >> length);

	if (*at < 0xc0 || *at > 0xf4)
		return *at < 0x80;
	for (size_t i = 1; i < length; i++) {
		if ((at[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (at[i] & 0x3f);
	}
	return code >= least[length] && code >= 0xa0 && code <= 0x10ffff &&
		(code < 0xd800 || code > 0xdfff)
	    ? length
	    : 0;
}

const char *
printable(const char *text)
{
	struct strbuf clean = {0};

	strbuf_add_text(&clean, "");
	for (const unsigned char *at = (const unsigned char *)text; *at;) {
		size_t length = character_length(at);

		if (!length || (*at < ' ' && *at != '\t') || *at == 0x7f)
			strbuf_add_text(&clean, REPLACEMENT);
		else
			strbuf_add(&clean, at, length);
		at += length ? length : 1;
	}
	return clean.data;
}

/* Safe inside a script element too. */
void
print_json(FILE *out, const char *text)
{
	if (!text) {
		fputs("null", out);
		return;
	}
	fputc('"', out);
	for (const char *at = printable(text); *at; at++)
		if (*at == '"' || *at == '\\')
			fprintf(out, "\\%c", *at);
		else if (strchr("\t<>&", *at))
			fprintf(out, "\\u%04x", *at);
		else
			fputc(*at, out);
	fputc('"', out);
}

void
print_html(FILE *out, const char *text)
{
	static const char special[] = "<>&\"'";
	static const char *const entities[] = {"&lt;", "&gt;", "&amp;",
	    "&quot;", "&#39;"};

	for (const char *at = printable(text); *at; at++) {
		const char *found = strchr(special, *at);

		if (found)
			fputs(entities[found - special], out);
		else
			fputc(*at, out);
	}
}

const char *
plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}

const char *
duration(double nanoseconds)
{
	static const char *const units[] = {"ns", "us", "ms", "s"};
	size_t unit = 0;

	for (; nanoseconds >= 1000 && unit + 1 < COUNT_OF(units); unit++)
		nanoseconds /= 1000;
	return str_format("%.*f%s",
	    !unit		    ? 0
		: nanoseconds < 10  ? 4
		: nanoseconds < 100 ? 3
				    : 2,
	    nanoseconds, units[unit]);
}

const char *
grouped(uint64_t number)
{
	return number < 1000 ? str_format("%" PRIu64, number)
			     : str_format("%s,%03" PRIu64,
				   grouped(number / 1000), number % 1000);
}

const char *
with_prefix(double number, const char *unit)
{
	static const char *const prefixes[] = {"", "k", "M", "G", "T", "P",
	    "E"};
	size_t i = 0;

	for (; number >= 999.5 && i + 1 < COUNT_OF(prefixes); i++)
		number /= 1000;
	return str_format("%.3g%s%s%s", number, *unit ? " " : "", prefixes[i],
	    unit);
}

const char *
estimated_duration(double seconds)
{
	static const char *const units[] = {"s", "ms", "us"};
	size_t i = 0;

	for (; seconds < 1 && i + 1 < COUNT_OF(units); i++)
		seconds *= 1000;
	return str_format("~%.*f%s", seconds < 10, seconds, units[i]);
}

void
print_csv(FILE *out, const struct strlist *row)
{
	for (size_t i = 0; i < row->count; i++) {
		fputs(i ? ",\"" : "\"", out);
		for (const char *at = printable(row->items[i]); *at; at++)
			fprintf(out, *at == '"' ? "\"%c" : "%c", *at);
		fputc('"', out);
	}
	fputc('\n', out);
}

FILE *
output_open(const char *path)
{
	FILE *file = strcmp(path, "-") == 0 ? stdout : fopen(path, "we");

	if (!file)
		print_error("cannot write %s: %s", path, strerror(errno));
	return file;
}

bool
output_close(FILE *file, const char *path)
{
	bool failed = ferror(file);

	failed |=
	    (file == stdout || file == stderr ? fflush : fclose)(file) != 0;
	return !failed ||
	    print_error("cannot write %s: %s", path, strerror(errno));
}

struct strlist *
table_row(struct table *table)
{
	struct strlist *row = APPEND(table->rows, table->count);

	*row = (struct strlist){0};
	return row;
}

void
table_print(FILE *out, const struct table *table, const char *indent)
{
	size_t columns = strlen(table->layout);
	int *widths = pool_allocate(columns * sizeof *widths);

	for (size_t i = 0; i < table->count; i++)
		for (size_t j = 0; j + 1 < table->rows[i].count; j++)
			if ((int)strlen(table->rows[i].items[j]) > widths[j])
				widths[j] =
				    (int)strlen(table->rows[i].items[j]);
	for (size_t i = 0; i < table->count; i++) {
		for (size_t j = 0; j < table->rows[i].count; j++)
			fprintf(out, "%s%*s", j ? "  " : indent,
			    table->layout[j] == 'l' ? -widths[j] : widths[j],
			    printable(table->rows[i].items[j]));
		fputc('\n', out);
	}
}

static const char *
status_of(const struct run *run, bool has_findings)
{
	const struct {
		bool holds;
		const char *word;
	} table[] = {
	    {run->miscompiled, "compile-error"},
	    {run->unstarted, "not-started"},
	    {run->timed_out, "timeout"},
	    {run->signal, "crash"},
	    {has_findings, "findings"},
	    {!run->complete, "incomplete"},
	    {run->status, "failed"},
	};

	for (size_t i = 0; i < COUNT_OF(table); i++)
		if (table[i].holds)
			return table[i].word;
	return "ok";
}

void
run_print_json(FILE *out, const struct run *run, bool has_findings)
{
	fputs("  \"program\": ", out);
	print_json(out, run->command[0]);
	fprintf(out,
	    ",\n  \"status\": \"%s\",\n  \"program_status\": %d,\n"
	    "  \"signal\": %d,\n  \"complete\": %s,\n",
	    status_of(run, has_findings), run->status, run->signal,
	    run->complete && !run->signal && !run->timed_out ? "true"
							     : "false");
}
