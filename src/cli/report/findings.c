/*
 * Folding the journal's findings, and dropping those that only echo another.
 */
#include "config.h"

#include "cli/report/report.h"

#include <string.h>

bool
finding_is(const struct finding *finding, const char *kind)
{
	return strcmp(finding->kind, kind) == 0;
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
	    .made = record_place(journal, record, "made"),
	    .freed = record_place(journal, record, "freed"),
	};

	finding.place = finding.site ? finding.site->place : finding.launch;
	/* Copying what was never written does no harm until it is used. */
	finding.warning = record_number(record, "lock_step") ||
	    finding_is(&finding, "api-error") ||
	    (finding_is(&finding, "uninitialized") && !finding.site);
	return finding;
}

/* A race is the same whichever of its two lines came first. */
static const char *
key_of(const struct finding *finding)
{
	const char *one = place_text(finding->place);
	const char *two = finding->other ? place_text(finding->other->place)
	    : finding->site		 ? finding->site->kind
					 : "";
	bool swap = finding->other && strcmp(one, two) > 0;

	return str_format("%s %d %s %s %s %s %s", finding->kind,
	    finding->warning, finding->variant ? finding->variant->kernel : "",
	    swap ? two : one, swap ? one : two,
	    finding->site ? finding->site->object : "",
	    place_text(finding->made));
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
		    is_at(cause->place, effect->place);
	if (!finding_is(effect, "uninitialized") ||
	    finding_is(cause, "uninitialized"))
		return false;
	/* A write that was not carried out leaves a gap. */
	if (!effect->site)
		return cause->site && !cause->other &&
		    strcmp(cause->site->kind, "read") != 0;
	/* So does one that comes too late. */
	return record_is(effect->record, "memory", "shared") && cause->other &&
	    !cause->warning &&
	    (is_at(cause->place, effect->place) ||
		is_at(cause->other->place, effect->place));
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
		finding->count +=
		    read.site ? record_number(record, "count") : 1;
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
