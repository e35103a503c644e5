/*
 * Reading the journal.  A program that was killed may have left half a line.
 */
#include "config.h"

#include <stdlib.h>
#include <string.h>

#include "cli/report/report.h"

static char *
unescape(char *text)
{
	char *to = text;

	for (const char *from = text; *from; from++) {
		if (*from != '\\' || !from[1])
			*to++ = *from;
		else if (*++from == 't')
			*to++ = '\t';
		else
			*to++ = *from == 'n' ? '\n' : *from;
	}
	*to = '\0';
	return text;
}

static const char *
next_field(char **line)
{
	const char *field = strsep(line, "\t");

	return field ? field : "";
}

static struct variant *
parse_variant(const struct record *record)
{
	struct variant *variant = pool_allocate(sizeof *variant);
	char *rest = str_format("%s", record_text(record, "sites"));

	variant->kernel = record_text(record, "kernel");
	variant->location = record_text(record, "location");
	variant->in_library = variant->kernel && variant->location &&
	    has_prefix(variant->kernel, "cu") &&
	    !strchr(variant->kernel, '(') &&
	    strstr(variant->location, LIBRARY_SOURCES);
	if (variant->in_library)
		variant->why_uncounted = "NVIDIA's library has other kernels";
	else if (!record_number(record, "vector"))
		variant->why_uncounted = "its threads ran one at a time";
	for (char *line; (line = strsep(&rest, "\n")) && *line;) {
		struct site *site = APPEND(variant->sites, variant->site_count);

		site->kind = next_field(&line);
		site->place.line = strtoul(next_field(&line), NULL, 10);
		site->size = strtoul(next_field(&line), NULL, 10);
		site->object_size = strtoull(next_field(&line), NULL, 10);
		site->object = next_field(&line);
		site->place.file = line;

		char *mix = (char *)site->object;

		for (int i = 0; i < PROBE_CLASS_COUNT; i++)
			site->mix[i] = strtoul(mix, &mix, 10);
		if (line && has_prefix(line, "./"))
			site->place.file += strlen("./");
	}
	return variant;
}

void
journal_parse(struct journal *journal, char *text)
{
	for (char *line; (line = strsep(&text, "\n")) && text;) {
		struct record *record =
		    APPEND(journal->records, journal->count);

		*record = (struct record){.type = next_field(&line)};
		while (line)
			strlist_add(&record->fields,
			    unescape(strsep(&line, "\t")));
	}
	EACH_RECORD(record, journal, "variant")
		if (record_text(record, "sites"))
			*map_slot(&journal->variants,
			    record_text(record, "id")) = parse_variant(record);
}

const struct record *
journal_next(const struct journal *journal, const struct record *after,
    const char *type)
{
	for (size_t i = after ? after - journal->records + 1 : 0;
	    i < journal->count; i++)
		if (strcmp(journal->records[i].type, type) == 0)
			return &journal->records[i];
	return NULL;
}

const char *
record_text(const struct record *record, const char *key)
{
	size_t length = strlen(key);

	for (size_t i = 0; i < record->fields.count; i++) {
		const char *field = record->fields.items[i];

		if (strncmp(field, key, length) == 0 && field[length] == '=')
			return field + length + 1;
	}
	return NULL;
}

uint64_t
record_number(const struct record *record, const char *key)
{
	const char *text = record_text(record, key);

	return text ? strtoull(text, NULL, 10) : 0;
}

bool
record_is(const struct record *record, const char *key, const char *value)
{
	const char *text = record_text(record, key);

	return text && strcmp(text, value) == 0;
}

const struct variant *
record_variant(struct journal *journal, const struct record *record)
{
	const char *id = record_text(record, "variant");

	return id ? *map_slot(&journal->variants, id) : NULL;
}

const struct site *
record_site(struct journal *journal, const struct record *record,
    const char *key)
{
	const char *other = has_prefix(key, "other")
	    ? record_text(record, "other_variant")
	    : NULL;
	const struct variant *variant = other
	    ? *map_slot(&journal->variants, other)
	    : record_variant(journal, record);
	uint64_t index = record_number(record, key);

	return variant && record_text(record, key) &&
		index < variant->site_count
	    ? &variant->sites[index]
	    : NULL;
}
