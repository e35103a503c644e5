/*
 * The toolkit's ncu: Nsight Compute's command line, on heddle profile --gpu.
 */
#include "config.h"

#include <inttypes.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"

#define DEFAULT_GPU "H100"
#define BASIC_SECTIONS "SpeedOfLight,LaunchStats,Occupancy"
#define ALL_SECTIONS \
	"SpeedOfLight,MemoryWorkloadAnalysis,LaunchStats,Occupancy," \
	"WarpStateStats,SourceCounters,InstructionStats"

struct request {
	struct strlist metrics, sections;
	const char *kernel;
	regex_t pattern; /* if the kernel is given as one */
	uint64_t skip, count;
	bool csv, raw;
	FILE *out;
};

static void
add_items(struct strlist *list, const char *text)
{
	char *rest = str_format("%s", text);

	for (const char *item; (item = strsep(&rest, ", "));)
		if (*item && !strlist_has(list, item))
			strlist_add(list, item);
}

static struct strlist
split(const struct strlist *given)
{
	struct strlist items = {0};

	for (size_t i = 0; i < given->count; i++)
		add_items(&items, given->items[i]);
	return items;
}

/* From "void space::sum<int>(int*)" to "sum". */
static const char *
function_name(const char *kernel)
{
	static const char unnamed[] = "(anonymous namespace)::";
	const char *start = kernel, *end = kernel;

	while (
	    *end && *end != '<' && (*end != '(' || has_prefix(end, unnamed))) {
		end += *end == '(' ? strlen(unnamed) : 1;
		start = end[-1] == ' ' || end[-1] == ':' ? end : start;
	}
	return str_copy(start, end - start);
}

static bool
is_wanted(const struct request *r, const char *kernel)
{
	if (!r->kernel)
		return true;
	return has_prefix(r->kernel, "regex:")
	    ? regexec(&r->pattern, function_name(kernel), 0, NULL, 0) == 0
	    : !strcmp(r->kernel, function_name(kernel)) ||
		!strcmp(r->kernel, kernel);
}

static const char *
value_of(const struct counter *counter)
{
	static const char *const fractional[] = {"%", "ratio", "us", "Gbyte/s"};

	if (counter->value < 0)
		return "n/a";
	for (size_t i = 0; i < COUNT_OF(fractional); i++)
		if (strcmp(counter->unit, fractional[i]) == 0)
			return str_format("%.2f", counter->value);
	return grouped((uint64_t)counter->value);
}

static void
add_row(struct table *table, const char *name, const struct counter *counter)
{
	TABLE_ADD(table, name,
	    strcmp(counter->unit, "ratio") ? counter->unit : "",
	    value_of(counter),
	    counter->value < 0	     ? "missing in Heddle"
		: counter->estimated ? "estimate"
				     : "");
}

/* A section's figures; or with no section, those that --metrics names. */
static struct table
tabulate(const struct request *r, const char *section,
    const struct counter *counters, size_t count)
{
	static const struct counter missing = {.unit = "", .value = -1};
	struct table table = {.layout = "lrrl"};

	TABLE_ADD(&table, "Metric Name", "Metric Unit", "Metric Value", "Note");
	for (size_t i = 0; section && i < count; i++)
		if (!strcmp(section, counters[i].section) &&
		    (r->raw || counters[i].label))
			add_row(&table,
			    r->raw ? counters[i].name : counters[i].label,
			    &counters[i]);
	for (size_t i = 0; !section && i < r->metrics.count; i++) {
		const char *name = r->metrics.items[i];
		const struct counter *found = &missing;

		for (size_t j = 0; j < count; j++)
			if (!strcmp(counters[j].name, name) ||
			    !strcmp(counters[j].name,
				str_format("%s.sum", name)))
				found = &counters[j];
		add_row(&table, name, found);
	}
	if (table.count == 1)
		add_row(&table, "all of them", &missing);
	return table;
}

static void
print_section(const struct request *r, const struct strlist *about,
    const char *section, const struct table *table)
{
	if (!r->csv) {
		fprintf(r->out, "    Section: %s\n", printable(section));
		table_print(r->out, table, "    ");
		fputc('\n', r->out);
	}
	for (size_t i = 1; r->csv && i < table->count; i++) {
		struct strlist row = {0};

		strlist_extend(&row, about);
		strlist_add(&row, section);
		strlist_extend(&row, &table->rows[i]);
		print_csv(r->out, &row);
	}
}

static void
print_launch(const struct request *r, const struct gpu *gpu,
    const struct launch *launch, uint64_t id)
{
	struct strlist about = {0};
	size_t count;

	if (!launch_can_be_estimated(launch)) {
		fprintf(r->out,
		    "==WARNING== %s was not counted; see heddle profile "
		    "--metrics\n",
		    printable(launch->variant->kernel));
		return;
	}

	const struct counter *counters = counters_of(gpu, launch, &count);

	STRLIST_ADD(&about, str_format("%" PRIu64, id), launch->variant->kernel,
	    str_format("(%s)", launch->block), str_format("(%s)", launch->grid),
	    gpu->name);
	if (!r->csv)
		fprintf(r->out, "  %s %sx%s, Device %s\n",
		    printable(about.items[1]), printable(about.items[3]),
		    printable(about.items[2]), gpu->name);
	for (size_t i = 0; i < r->sections.count + (r->metrics.count > 0);
	    i++) {
		const char *section =
		    i < r->sections.count ? r->sections.items[i] : NULL;
		struct table table = tabulate(r, section, counters, count);

		print_section(r, &about,
		    section ? section : "Command line profiler metrics",
		    &table);
	}
}

static void
print_launches(const struct request *r, const struct metrics *metrics)
{
	struct strlist heading = {0};
	uint64_t seen = 0;

	fprintf(r->out,
	    "==PROF== Heddle counts on a CPU. %s HEDDLE_GPU names another.\n",
	    estimate_caveat(metrics->gpu));
	STRLIST_ADD(&heading, "ID", "Kernel Name", "Block Size", "Grid Size",
	    "Device", "Section Name", "Metric Name", "Metric Unit",
	    "Metric Value", "Note");
	if (r->csv)
		print_csv(r->out, &heading);
	for (size_t i = 0; i < metrics->launch_count; i++) {
		const struct launch *launch = metrics->launches[i];

		if (!is_wanted(r, launch->variant->kernel))
			continue;
		if (seen >= r->skip && seen - r->skip < r->count)
			print_launch(r, metrics->gpu, launch, seen - r->skip);
		seen++;
	}
	if (seen <= r->skip)
		fputs("==WARNING== No kernels were profiled.\n", r->out);
}

static void
print_names(void)
{
	struct launch launch = {.blocks = 1, .threads = 1};
	size_t count;
	const struct counter *counters =
	    counters_of(gpu_find(DEFAULT_GPU), &launch, &count);

	for (size_t i = 0; i < count; i++)
		if (counters[i].value >= 0)
			printf("%-24s%s\n", counters[i].section,
			    counters[i].name);
}

static bool
read_count(const char *text, uint64_t *count)
{
	char *end;

	if (!text)
		return true;
	*count = strtoull(text, &end, 10);
	return (*text >= '0' && *text <= '9' && !*end) ||
	    print_error("'%s' is not a number of launches", text);
}

static bool
choose_figures(struct request *r, const char *set)
{
	r->metrics = split(&r->metrics);
	r->sections = split(&r->sections);
	if (set || r->metrics.count + r->sections.count == 0)
		add_items(&r->sections,
		    !set || !strcmp(set, "basic") || !strcmp(set, "default")
			? BASIC_SECTIONS
			: ALL_SECTIONS);
	return !r->kernel || !has_prefix(r->kernel, "regex:") ||
	    regcomp(&r->pattern, r->kernel + strlen("regex:"),
		REG_EXTENDED | REG_NOSUB) == 0 ||
	    print_error("'%s' is not a regular expression", r->kernel);
}

static int
run_ncu(struct request *r, struct profiling *how, const char *log)
{
	struct profile profile = {0};

	r->out = output_open(log && strcmp(log, "stdout") != 0 ? log : "-");
	if (r->out && profile_take(how, &profile)) {
		if (how->save)
			fprintf(r->out, "==PROF== Report: %s\n",
			    printable(how->save));
		else
			print_launches(r, &profile.metrics);
	}
	if (r->kernel && has_prefix(r->kernel, "regex:"))
		regfree(&r->pattern);
	return r->out && output_close(r->out, log ? log : "the output")
	    ? run_status(&how->run)
	    : EXIT_FAILURE;
}

int
cli_ncu(char **arguments)
{
	struct request r = {.count = UINT64_MAX};
	struct profiling how = {.counts = true,
	    .exact = true,
	    .gpu = getenv("HEDDLE_GPU")};
	const char *set = NULL, *skip = NULL, *count = NULL, *log = NULL;
	const char *page = "", *from_start = "on", *unused;
	bool informs = false, lists = false, ignored;
	const struct cli_option options[] = {
	    {"--set", .value = &set},
	    {"--section", .values = &r.sections},
	    {"--metrics", .values = &r.metrics},
	    {"--csv", .flag = &r.csv},
	    {"--page", .value = &page},
	    {"--kernel-name -k", .value = &r.kernel},
	    {"--launch-skip -s", .value = &skip},
	    {"--launch-count -c", .value = &count},
	    {"--export -o", .value = &how.save},
	    {"--import -i", .value = &how.load},
	    {"--log-file", .value = &log},
	    {"--profile-from-start", .value = &from_start},
	    {"--query-metrics --list-metrics --list-sections", .flag = &lists},
	    {"--version -v --help -h", .flag = &informs},
	    /* These say how to use a GPU's counters, or how to lay them out. */
	    {"--force-overwrite -f --nvtx --quiet", .flag = &ignored},
	    {"--target-processes --clock-control --cache-control --replay-mode "
	     "--import-source --print-units --print-details --print-summary "
	     "--kernel-name-base --devices",
		.value = &unused},
	};

	how.run.command =
	    cli_read_options(arguments, options, COUNT_OF(options));
	if (informs)
		puts("ncu (" PACKAGE_STRING
		     "), a front end of heddle profile; see heddle(1)");
	if (lists)
		print_names();
	if (informs || lists)
		return EXIT_SUCCESS;
	if (!how.run.command || !read_count(skip, &r.skip) ||
	    !read_count(count, &r.count) || !choose_figures(&r, set))
		return CLI_USAGE_ERROR;
	r.raw = strcmp(page, "raw") == 0;
	how.gpu = how.gpu && *how.gpu ? how.gpu : DEFAULT_GPU;
	how.save = profile_file_name(how.save, ".ncu-rep");
	how.run.paused =
	    !strcmp(from_start, "off") || !strcmp(from_start, "no");
	return run_ncu(&r, &how, log);
}
