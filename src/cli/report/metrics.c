/*
 * What the probes counted, by kernel and by line.
 */
#include "config.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/report/report.h"

#define WARP_SIZE 32
#define MAX_SOURCE_WIDTH 60

const char *const metric_headings[METRIC_COLUMNS] = {"Lanes", "Sectors/load",
    "Sectors/store", "Conflicts", "Divergent", "Collisions"};

struct reader {
	struct metrics *metrics;
	struct map kernels, lines;
};

static enum metric
metric_of(const struct site *site, bool shared)
{
	if (strcmp(site->kind, "read") == 0)
		return shared ? SHARED_LOADS : GLOBAL_LOADS;
	if (strcmp(site->kind, "write") == 0)
		return shared ? SHARED_STORES : GLOBAL_STORES;
	if (strcmp(site->kind, "atomic") == 0)
		return ATOMICS;
	return strcmp(site->kind, "branch") == 0 ? BRANCHES : OPERATIONS;
}

static void
add(struct counts *sum, const uint64_t *figures, uint64_t weight)
{
	sum->requests += weight * figures[0];
	sum->lanes += weight * figures[1];
	sum->cost += figures[2];
	sum->least += figures[3];
	sum->collisions += figures[4];
}

/* "shared=" or "other=", the site, and the members of struct counts. */
static void
read_field(struct reader *reader, struct kernel_metrics *kernel,
    const struct variant *variant, const char *field)
{
	char *at = strchr(field, '=');
	uint64_t index = at ? strtoull(at + 1, &at, 10) : UINT64_MAX,
		 figures[5];

	if (index >= variant->site_count)
		return;
	for (size_t i = 0; i < COUNT_OF(figures); i++)
		figures[i] = strtoull(at, &at, 10);

	const struct site *site = &variant->sites[index];
	enum metric metric = metric_of(site, has_prefix(field, "shared"));
	uint64_t weight = metric == OPERATIONS ? site->size : 1;
	void **slot = map_slot(&reader->lines,
	    str_format("%p %s", (void *)kernel, place_text(site->place)));

	if (!*slot)
		*slot = *APPEND(kernel->lines, kernel->line_count) =
		    pool_allocate(sizeof(struct line_metrics));

	struct line_metrics *line = *slot;
	line->place = site->place;
	add(&line->counts[metric], figures, weight);
	add(&kernel->totals[metric], figures, weight);
}

static void
read_launch(struct reader *reader, const struct variant *variant,
    const struct record *record)
{
	struct metrics *metrics = reader->metrics;
	void **slot = map_slot(&reader->kernels,
	    str_format("%s %s", variant->kernel, variant->location));

	if (!*slot)
		*slot = *APPEND(metrics->kernels, metrics->count) =
		    pool_allocate(sizeof(struct kernel_metrics));

	struct kernel_metrics *kernel = *slot;
	kernel->name = variant->kernel;
	kernel->location = variant->location;
	kernel->launches++;
	kernel->uncounted += !variant->vector;
	for (size_t i = 1; i < record->fields.count; i++)
		read_field(reader, kernel, variant, record->fields.items[i]);
}

static int
compare_lines(const void *left, const void *right)
{
	struct place a = (*(struct line_metrics *const *)left)->place;
	struct place b = (*(struct line_metrics *const *)right)->place;
	int order = strcmp(a.file, b.file);

	return order ? order : (a.line > b.line) - (a.line < b.line);
}

void
metrics_read(struct metrics *metrics, struct journal *journal)
{
	struct reader reader = {.metrics = metrics};

	EACH_RECORD(record, journal, "counts") {
		const struct variant *variant = record_variant(journal, record);

		if (variant)
			read_launch(&reader, variant, record);
	}
	for (size_t i = 0; i < metrics->count; i++)
		if (metrics->kernels[i]->line_count)
			qsort((void *)metrics->kernels[i]->lines,
			    metrics->kernels[i]->line_count,
			    sizeof(struct line_metrics *), compare_lines);
}

static double
ratio(uint64_t part, uint64_t whole)
{
	return whole ? (double)part / (double)whole : 0;
}

/* By how many times the cost exceeds the least that it could be. */
static struct cell
make_cell(const char *text, double excess)
{
	return (struct cell){text, excess >= 3 ? 2 : excess >= 1.3};
}

struct cell
metrics_cell(const struct line_metrics *line, unsigned column)
{
	static const enum metric metrics[METRIC_COLUMNS] = {OPERATIONS,
	    GLOBAL_LOADS, GLOBAL_STORES, SHARED_LOADS, BRANCHES, ATOMICS};
	enum metric metric = metrics[column];
	struct counts c = line->counts[metric];

	if (metric == SHARED_LOADS) {
		c.requests += line->counts[SHARED_STORES].requests;
		c.cost += line->counts[SHARED_STORES].cost;
		c.least += line->counts[SHARED_STORES].least;
	}
	if (!c.requests)
		return (struct cell){"", 0};
	switch (metric) {
	case OPERATIONS:
		return make_cell(str_format("%.1f", ratio(c.lanes, c.requests)),
		    ratio(WARP_SIZE * c.requests, c.lanes));
	case SHARED_LOADS:
		return make_cell(str_format("%" PRIu64, c.cost - c.least),
		    ratio(c.cost, c.least));
	case BRANCHES:
		return make_cell(str_format("%" PRIu64, c.cost),
		    1 + 3 * ratio(c.cost, c.requests));
	case ATOMICS:
		return make_cell(str_format("%" PRIu64, c.collisions),
		    ratio(c.lanes, c.lanes - c.collisions));
	default:
		return make_cell(str_format("%.2f", ratio(c.cost, c.requests)),
		    ratio(c.cost, c.least));
	}
}

static const char *
describe(enum metric metric, const struct counts *c)
{
	switch (metric) {
	case GLOBAL_LOADS:
	case GLOBAL_STORES:
		return str_format(
		    "%" PRIu64
		    " sectors, %.2f sectors per request (%.2f at best)",
		    c->cost, ratio(c->cost, c->requests),
		    ratio(c->least, c->requests));
	case SHARED_LOADS:
	case SHARED_STORES:
		return str_format("%" PRIu64 " bank conflicts",
		    c->cost - c->least);
	case ATOMICS:
		return str_format("%" PRIu64 " collisions within a warp",
		    c->collisions);
	default:
		return str_format("%" PRIu64 " divergent (%.1f%%)", c->cost,
		    100 * ratio(c->cost, c->requests));
	}
}

struct table
metrics_totals(const struct kernel_metrics *kernel)
{
	static const char *const names[] = {"global loads", "global stores",
	    "shared loads", "shared stores", "atomics", "branches"};
	const struct counts *operations = &kernel->totals[OPERATIONS];
	struct table table = {.layout = "lrl"};

	TABLE_ADD(&table, "Metric", "Requests", "Cost");
	for (int i = 0; i < OPERATIONS; i++)
		if (kernel->totals[i].requests)
			TABLE_ADD(&table, names[i],
			    str_format("%" PRIu64, kernel->totals[i].requests),
			    describe(i, &kernel->totals[i]));
	TABLE_ADD(&table, "active lanes", "",
	    str_format("%.1f of 32",
		ratio(operations->lanes, operations->requests)));
	return table;
}

const char *
metrics_note(const struct kernel_metrics *kernel)
{
	return str_format("%s, %" PRIu64 " launch%s%s", kernel->location,
	    kernel->launches, kernel->launches == 1 ? "" : "es",
	    kernel->uncounted
		? str_format("; %" PRIu64 " not counted, since its threads ran "
			     "one at a time",
		      kernel->uncounted)
		: "");
}

const struct strlist *
metrics_source(struct metrics *metrics, const char *file)
{
	void **slot = map_slot(&metrics->sources, file);
	struct strbuf text = {0};
	bool found = false;

	if (*slot)
		return *slot;
	*slot = pool_allocate(sizeof(struct strlist));
	for (size_t i = 0; i < metrics->directories.count && !found; i++) {
		const char *path = *file == '/'
		    ? file
		    : str_format("%s/%s", metrics->directories.items[i], file);

		found = file_is_regular(path) && file_read(path, &text);
	}
	for (char *line; found && (line = strsep(&text.data, "\n"));)
		strlist_add(*slot, str_copy(line, strcspn(line, "\r")));
	return *slot;
}

static const char *
quote_line(struct metrics *metrics, struct place place)
{
	const struct strlist *source = metrics_source(metrics, place.file);
	const char *text =
	    place.line - 1 < source->count ? source->items[place.line - 1] : "";

	text += strspn(text, " \t");
	return strlen(text) > MAX_SOURCE_WIDTH
	    ? str_format("%.*s...", MAX_SOURCE_WIDTH - 3, text)
	    : text;
}

/* Only those that have something to say. */
static void
print_lines(FILE *out, struct metrics *metrics,
    const struct kernel_metrics *kernel)
{
	struct table table = {.layout = "lrrrrrrl"};
	struct strlist *heading = table_row(&table);

	strlist_add(heading, "Line");
	for (unsigned i = 0; i < METRIC_COLUMNS; i++)
		strlist_add(heading, metric_headings[i]);
	strlist_add(heading, "Source");
	for (size_t i = 0; i < kernel->line_count; i++) {
		const struct line_metrics *line = kernel->lines[i];
		struct strlist row = {0};
		bool telling = false;

		strlist_add(&row,
		    str_format("%s:%u", path_base(line->place.file),
			line->place.line));
		for (unsigned j = 0; j < METRIC_COLUMNS; j++) {
			struct cell cell = metrics_cell(line, j);

			telling |= j ? *cell.text : cell.badness;
			strlist_add(&row, *cell.text ? cell.text : "-");
		}
		strlist_add(&row, quote_line(metrics, line->place));
		if (telling)
			*table_row(&table) = row;
	}
	if (table.count > 1)
		table_print(out, &table, "  ");
}

void
metrics_print(FILE *out, struct metrics *metrics)
{
	for (size_t i = 0; i < metrics->count; i++) {
		const struct kernel_metrics *kernel = metrics->kernels[i];
		struct table totals = metrics_totals(kernel);

		fprintf(out, "\nKernel %s: %s\n", printable(kernel->name),
		    printable(metrics_note(kernel)));
		if (kernel->uncounted == kernel->launches)
			continue;
		table_print(out, &totals, "  ");
		fputc('\n', out);
		print_lines(out, metrics, kernel);
	}
}
