/*
 * Reading what the probes counted in one launch.  Where only some blocks were
 * counted, the figures are scaled up to the whole grid.
 */
#include "config.h"

#include <stdlib.h>
#include <string.h>

#include "cli/report/report.h"

enum metric
site_metric(const struct site *site, bool shared)
{
	if (strcmp(site->kind, "read") == 0)
		return shared ? SHARED_LOADS : GLOBAL_LOADS;
	if (strcmp(site->kind, "write") == 0)
		return shared ? SHARED_STORES : GLOBAL_STORES;
	if (strcmp(site->kind, "atomic") == 0)
		return ATOMICS;
	return strcmp(site->kind, "branch") == 0 ? BRANCHES : OPERATIONS;
}

static uint64_t
read_number(const char **text)
{
	char *end;
	uint64_t number = strtoull(*text, &end, 10);

	*text = end + (*end == ',');
	return number;
}

static uint64_t
read_scaled(const struct launch *launch, const char **text)
{
	uint64_t count = read_number(text);

	if (!launch->sampled || launch->sampled == launch->blocks)
		return count;
	return (uint64_t)((double)count * (double)launch->blocks /
		(double)launch->sampled +
	    0.5);
}

/* Of such as "4,4,1"; 1 if the record is from a runtime that does not say. */
static uint64_t
read_volume(const char *text)
{
	uint64_t volume = 1;

	for (int i = 0; text && i < 3; i++)
		volume *= read_number(&text);
	return volume ? volume : 1;
}

/* A site's number, and then the members of struct counts. */
static void
read_tally(struct launch *launch, const char *text, bool shared)
{
	uint64_t index = read_number(&text);

	if (index >= launch->variant->site_count)
		return;

	struct tally tally = {.site = &launch->variant->sites[index],
	    .shared = shared};
	struct counts *c = &tally.counts;
	uint64_t *const members[] = {&c->requests, &c->lanes, &c->cost,
	    &c->least, &c->collisions};

	for (size_t i = 0; i < COUNT_OF(members); i++)
		*members[i] = read_scaled(launch, &text);
	*APPEND(launch->tallies, launch->tally_count) = tally;
}

/* A site's number, and then a struct probe_spread.  It follows the tallies. */
static void
read_spread(struct launch *launch, const char *text, size_t *next)
{
	uint64_t index = read_number(&text);

	for (; *next < launch->tally_count; ++*next) {
		struct tally *tally = &launch->tallies[*next];

		if (tally->shared ||
		    (uint64_t)(tally->site - launch->variant->sites) != index)
			continue;
		tally->lines = read_scaled(launch, &text);
		tally->passes = read_scaled(launch, &text);
		tally->fresh = read_scaled(launch, &text);
		tally->low = read_number(&text);
		tally->high = read_number(&text);
		return;
	}
}

struct launch *
launch_read(const struct variant *variant, const struct record *record)
{
	struct launch *launch = pool_allocate(sizeof *launch);
	const char *ages = record_text(record, "ages");
	size_t next = 0;

	launch->variant = variant;
	launch->grid = record_text(record, "grid");
	launch->block = record_text(record, "block");
	launch->blocks = read_volume(launch->grid);
	launch->threads = (read_volume(launch->block) - 1) % 1024 + 1;
	launch->shared_size = record_number(record, "shared_size");
	launch->serial = record_number(record, "serial");
	launch->sampled = record_number(record, "sampled");
	for (int i = 0; ages && i < PROBE_AGES; i++)
		launch->ages[i] = read_scaled(launch, &ages);
	for (size_t i = 0; i < record->fields.count; i++) {
		const char *field = record->fields.items[i];

		if (has_prefix(field, "shared=") || has_prefix(field, "other="))
			read_tally(launch, strchr(field, '=') + 1,
			    *field == 's');
		else if (has_prefix(field, "spread="))
			read_spread(launch, strchr(field, '=') + 1, &next);
	}
	return launch;
}

void
counts_add(struct counts *sums, const struct tally *tally)
{
	enum metric metric = site_metric(tally->site, tally->shared);
	uint64_t weight = metric == OPERATIONS ? tally->site->size : 1;

	sums[metric].requests += weight * tally->counts.requests;
	sums[metric].lanes += weight * tally->counts.lanes;
	sums[metric].cost += tally->counts.cost;
	sums[metric].least += tally->counts.least;
	sums[metric].collisions += tally->counts.collisions;
}
