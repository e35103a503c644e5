/*
 * What the probes counted, by kernel and by line.
 */
#include "config.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/report/estimate.h"

#define WARP_SIZE 32
#define MAX_SOURCE_WIDTH 60

const char *const metric_headings[METRIC_COLUMNS] = {"Lanes", "Sectors/load",
    "Sectors/store", "Conflicts", "Divergent", "Collisions"};

struct reader {
	struct metrics *metrics;
	struct map kernels, lines;
};

static void
add_tally(struct reader *reader, struct kernel_metrics *kernel,
    const struct tally *tally)
{
	struct place place = tally->site->place;
	void **slot = map_slot(&reader->lines,
	    str_format("%p %s", (void *)kernel, place_text(place)));

	if (!*slot)
		*slot = *APPEND(kernel->lines, kernel->line_count) =
		    pool_allocate(sizeof(struct line_metrics));

	struct line_metrics *line = *slot;
	line->place = place;
	counts_add(line->counts, tally);
	counts_add(kernel->totals, tally);
}

static void
add_launch(struct reader *reader, struct launch *launch)
{
	const struct variant *variant = launch->variant;
	struct metrics *metrics = reader->metrics;
	void **slot = map_slot(&reader->kernels,
	    str_format("%s %s", variant->kernel, variant->location));

	if (!*slot)
		*slot = *APPEND(metrics->kernels, metrics->count) =
		    pool_allocate(sizeof(struct kernel_metrics));

	struct kernel_metrics *kernel = *slot;
	kernel->name = variant->kernel;
	kernel->location = variant->location;
	*APPEND(kernel->launches, kernel->launch_count) = launch;
	if (variant->why_uncounted) {
		kernel->uncounted++;
		kernel->why_uncounted = variant->why_uncounted;
	}
	kernel->blocks += launch->blocks;
	kernel->counted_blocks +=
	    launch->sampled ? launch->sampled : launch->blocks;
	for (size_t i = 0; i < launch->tally_count && !variant->in_library; i++)
		add_tally(reader, kernel, &launch->tallies[i]);
}

/* The journal has them in the order in which they were seen to end. */
static int
compare_launches(const void *left, const void *right)
{
	const struct launch *a = *(struct launch *const *)left;
	const struct launch *b = *(struct launch *const *)right;

	return (a->serial > b->serial) - (a->serial < b->serial);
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
			*APPEND(metrics->launches, metrics->launch_count) =
			    launch_read(variant, record);
	}
	if (metrics->launch_count)
		qsort((void *)metrics->launches, metrics->launch_count,
		    sizeof *metrics->launches, compare_launches);
	for (size_t i = 0; i < metrics->launch_count; i++)
		add_launch(&reader, metrics->launches[i]);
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
	struct strbuf text = {0};

	strbuf_printf(&text, "%s, %zu launch%s", kernel->location,
	    kernel->launch_count, kernel->launch_count == 1 ? "" : "es");
	if (kernel->uncounted)
		strbuf_printf(&text, "; %" PRIu64 " not counted, since %s",
		    kernel->uncounted, kernel->why_uncounted);
	else if (kernel->counted_blocks < kernel->blocks)
		strbuf_printf(&text, "; scaled up from %s of its %s blocks",
		    grouped(kernel->counted_blocks), grouped(kernel->blocks));
	return text.data;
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

static void
print_kernel(FILE *out, struct metrics *metrics,
    const struct kernel_metrics *kernel)
{
	struct table table = metrics_totals(kernel);
	struct strlist advice = advice_for(metrics, kernel);
	struct estimate estimate;

	fprintf(out, "\nKernel %s: %s\n", printable(kernel->name),
	    printable(metrics_note(kernel)));
	if (kernel->uncounted == kernel->launch_count)
		return;
	table_print(out, &table, "  ");
	fputc('\n', out);
	print_lines(out, metrics, kernel);
	if (estimate_kernel(metrics->gpu, kernel, &estimate)) {
		table = estimate_table(metrics->gpu, &estimate);
		fputc('\n', out);
		table_print(out, &table, "  ");
	}
	for (size_t i = 0; i < advice.count; i++)
		fprintf(out, "%s  * %s\n", i ? "" : "\n",
		    printable(advice.items[i]));
}

void
metrics_print(FILE *out, struct metrics *metrics)
{
	struct table estimates = estimates_summary(metrics);

	for (size_t i = 0; i < metrics->count; i++)
		print_kernel(out, metrics, metrics->kernels[i]);
	if (!estimates.count)
		return;
	fprintf(out, "\n%s\n", estimate_caveat(metrics->gpu));
	table_print(out, &estimates, "  ");
}
