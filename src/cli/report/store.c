/*
 * A profile, from a journal or from a file that has kept one.  The file is a line
 * with MAGIC and the SHA-256 of the rest, and then the journal's records.
 */
#include "config.h"

#include <errno.h>
#include <string.h>

#include "cache/sha256.h"
#include "cli/report/report.h"

#define MAGIC "heddle profile 1 "

void
profile_read(struct profile *profile, const struct journal *journal)
{
	const struct record *about = journal_next(journal, NULL, "about");
	const struct record *device = journal_next(journal, NULL, "device");

	profile->journal = *journal;
	profile->program = record_text(about, "program");
	profile->device = device ? record_text(device, "name") : "no device";
	profile->true_times = record_number(about, "true_times");
	profile->skipped = record_number(about, "skipped");
	profile->timeline = timeline_read(journal);
	STRLIST_ADD(&profile->metrics.directories, ".",
	    path_directory(profile->program));
	metrics_read(&profile->metrics, &profile->journal);
}

static const char *
heading_for(const char *body)
{
	char digest[SHA256_TEXT_SIZE];
	struct sha256 hash;

	sha256_start(&hash);
	sha256_add_text(&hash, body);
	sha256_finish(&hash, digest);
	return str_format(MAGIC "%s\n", digest);
}

static void
add_field(struct strbuf *text, const char *field)
{
	strbuf_add_text(text, "\t");
	for (; *field; field++)
		if (*field == '\t' || *field == '\n')
			strbuf_add_text(text, *field == '\t' ? "\\t" : "\\n");
		else if (*field == '\\')
			strbuf_add_text(text, "\\\\");
		else
			strbuf_add(text, field, 1);
}

bool
profile_save(const struct profile *profile, const char *path)
{
	struct strbuf body = {0};

	for (size_t i = 0; i < profile->journal.count; i++) {
		const struct record *record = &profile->journal.records[i];

		strbuf_add_text(&body, record->type);
		for (size_t j = 0; j < record->fields.count; j++)
			add_field(&body, record->fields.items[j]);
		strbuf_add_text(&body, "\n");
	}

	const char *text =
	    str_format("%s%s", heading_for(body.data), body.data);

	return file_write(path, text, strlen(text));
}

bool
profile_load(struct profile *profile, const char *path)
{
	struct journal journal = {0};
	struct strbuf text;

	if (!file_read(path, &text))
		return print_error("cannot read %s: %s", path, strerror(errno));

	char *body = text.size ? strchr(text.data, '\n') : NULL;

	if (!body || !has_prefix(text.data, MAGIC))
		return print_error("%s is not a profile that Heddle saved",
		    path);
	if (!has_prefix(text.data, heading_for(++body)))
		return print_error("%s has been changed or cut short", path);
	journal_parse(&journal, body);
	if (!journal_next(&journal, NULL, "about"))
		return print_error("%s names no program", path);
	profile_read(profile, &journal);
	return true;
}

const char *
profile_note(const struct profile *profile)
{
	const struct metrics *metrics = &profile->metrics;
	struct strbuf text = {0};

	strbuf_printf(&text, "Ran on %s.", profile->device);
	if (metrics->count)
		strbuf_add_text(&text, " Counts are an NVIDIA GPU's");
	if (metrics->count)
		strbuf_add_text(&text,
		    profile->true_times
			? "; times are from a run without them."
			: "; times include the counting, so take them from a "
			  "plain profile.");
	if (profile->skipped)
		strbuf_add_text(&text,
		    " Only some blocks ran, so the program's results are wrong.");
	return text.data;
}
