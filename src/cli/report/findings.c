/*
 * Folding the journal's findings, and dropping those that only echo another.
 */
#include "config.h"

#include "cli/report/report.h"

#include <stdlib.h>
#include <string.h>

bool
finding_is(const struct finding *finding, const char *kind)
{
	return strcmp(finding->kind, kind) == 0;
}

/* In a library's kernel, the user's line is that of the call. */
static struct place
place_of(const struct site *site, const struct finding *finding)
{
	if (!site)
		return finding->launch;

	bool in_library = place_is_in_library(site->place) ||
	    (finding->variant && finding->variant->in_library);

	return in_library && finding->launch.file ? finding->launch
						  : site->place;
}

/* The loop that a kernel was in, or else the kernel itself. */
static struct place
place_of_timeout(const struct finding *finding)
{
	const char *location = record_text(finding->record, "location");
	const char *colon = location ? strrchr(location, ':') : NULL;

	if (!colon)
		return finding->launch;

	struct site site = {.place = {str_copy(location, colon - location),
				record_number(finding->record, "line")}};

	if (!site.place.line)
		site.place.line = strtoul(colon + 1, NULL, 10);
	return place_of(&site, finding);
}

/* Whether a launch failed, and its thread never asked for the last error. */
static bool
goes_unnoticed(const struct journal *journal, const struct record *record)
{
	const char *asker = record_text(record, "asker");

	while (asker && (record = journal_next(journal, record, "asked")))
		if (record_is(record, "asker", asker))
			return false;
	return asker != NULL;
}

static struct finding
read_finding(struct journal *journal, const struct record *record)
{
	struct finding finding = {
	    .kind = record_text(record, "kind"),
	    .record = record,
	    .variant = record_variant(journal, record),
	    .site = record_site(journal, record, "site"),
	    .other = record_site(journal, record, "other_site"),
	    .launch = record_place(journal, record, "stack"),
	    .other_launch = record_place(journal, record, "other_stack"),
	    .made = record_place(journal, record, "made"),
	    .freed = record_place(journal, record, "freed"),
	};

	const char *other_variant = record_text(record, "other_variant");

	finding.place = place_of(finding.site, &finding);
	if (finding.other)
		finding.other_place = place_of(finding.other, &finding);
	/* A missing wait is mended on the host. */
	if (finding_is(&finding, "unordered")) {
		finding.place = finding.launch;
		finding.other_place = finding.other_launch;
	}
	if (other_variant)
		finding.other_variant =
		    *map_slot(&journal->variants, other_variant);
	if (finding_is(&finding, "timeout"))
		finding.place = place_of_timeout(&finding);
	/* Copying what was never written does no harm until it is used. */
	finding.warning = record_number(record, "lock_step") ||
	    record_number(record, "unfenced") ||
	    (finding_is(&finding, "api-error") &&
		!goes_unnoticed(journal, record)) ||
	    (finding_is(&finding, "uninitialized") && !finding.site);
	return finding;
}

/* A race is the same whichever of its two lines came first. */
static const char *
key_of(const struct finding *finding)
{
	const char *one = place_text(finding->place);
	const char *two = finding->other_place.file
	    ? place_text(finding->other_place)
	    : finding->site ? finding->site->kind
			    : "";
	bool swap = finding->other_place.file && strcmp(one, two) > 0;

	return str_format("%s %d %s %s %s %s %s", finding->kind,
	    finding->warning, finding->variant ? finding->variant->kernel : "",
	    swap ? two : one, swap ? one : two,
	    finding->site ? finding->site->object : "",
	    finding->other_place.file ? "" : place_text(finding->made));
}

static bool
is_at(struct place a, struct place b)
{
	return a.line == b.line && a.file && b.file &&
	    strcmp(a.file, b.file) == 0;
}

static bool
explains(const struct finding *cause, const struct finding *effect)
{
	if (finding_is(effect, "api-error"))
		return !cause->warning && !cause->site &&
		    !finding_is(cause, "api-error") &&
		    is_at(cause->place, effect->place);
	if (!finding_is(effect, "uninitialized") ||
	    finding_is(cause, "uninitialized"))
		return false;
	/* A write that was not carried out leaves a gap. */
	if (!effect->site)
		return cause->site && !cause->other_place.file &&
		    strcmp(cause->site->kind, "read") != 0;
	/* So does one that comes too late. */
	return record_text(effect->record, "memory") &&
	    finding_is(cause, "race") && !cause->warning &&
	    record_is(cause->record, "memory",
		record_text(effect->record, "memory")) &&
	    is_at(cause->made, effect->made) == !!effect->made.file &&
	    (is_at(cause->place, effect->place) ||
		is_at(cause->other_place, effect->place));
}

static struct findings
fold(struct journal *journal)
{
	struct findings all = {0};
	struct map known = {0};

	EACH_RECORD(record, journal, "finding") {
		if (!record_text(record, "kind"))
			continue;

		struct finding read = read_finding(journal, record);
		void **slot = map_slot(&known, key_of(&read));

		if (!*slot) {
			*slot = memcpy(pool_allocate(sizeof read), &read,
			    sizeof read);
			*APPEND(all.items, all.count) = *slot;
		}

		struct finding *finding = *slot;
		finding->count += record_text(record, "count")
		    ? record_number(record, "count")
		    : 1;
		finding->leaked += record_number(record, "size");
	}
	return all;
}

struct findings
findings_gather(struct journal *journal, const struct strlist *wanted)
{
	struct findings kept = {0};

	lines_resolve(journal);

	struct findings all = fold(journal);
	for (size_t i = 0; i < all.count; i++) {
		struct finding *finding = all.items[i];
		bool keep = strlist_has(wanted, finding->kind);

		for (size_t j = 0; j < all.count && keep; j++)
			keep = !strlist_has(wanted, all.items[j]->kind) ||
			    !explains(all.items[j], finding);
		if (!keep)
			continue;
		*APPEND(kept.items, kept.count) = finding;
		kept.errors += !finding->warning;
	}
	return kept;
}
