/*
 * The toolkit's nsys: Nsight Systems' commands "profile" and "stats", on heddle
 * profile.
 */
#include "config.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"

#define SUFFIX ".nsys-rep"

static const struct report {
	const char *name, *old_name;
	enum event_kind first, last;
	bool sizes; /* and not times */
} reports[] = {
    {"nvtx_sum", "nvtxsum", EVENT_RANGE, EVENT_OPEN_RANGE, false},
    {"cuda_api_sum", "cudaapisum", EVENT_CALL, EVENT_CALL, false},
    {"cuda_gpu_kern_sum", "gpukernsum", EVENT_KERNEL, EVENT_KERNEL, false},
    {"cuda_gpu_mem_time_sum", "gpumemtimesum", EVENT_COPY, EVENT_COPY, false},
    {"cuda_gpu_mem_size_sum", "gpumemsizesum", EVENT_COPY, EVENT_COPY, true},
};

static const char *
amount(const struct report *report, bool csv, double value)
{
	if (report->sizes)
		return str_format("%.3f", value / 1e6);
	return csv ? str_format("%.0f", value) : grouped((uint64_t)value);
}

static void
print_report(const struct timeline *timeline, const struct report *report,
    bool csv)
{
	const char *unit = report->sizes ? "MB" : "ns";
	struct table table = {.layout = "rrrrrrl"};
	struct totals totals = summary_totals(timeline, report->first,
	    report->last, report->sizes);

	TABLE_ADD(&table, report->sizes ? "Size (%)" : "Time (%)",
	    report->sizes ? "Total (MB)" : "Total Time (ns)", "Instances",
	    str_format("Avg (%s)", unit), str_format("Min (%s)", unit),
	    str_format("Max (%s)", unit), "Name");
	for (size_t i = 0; i < totals.count; i++) {
		const struct total *total = totals.items[i];
		double sum = (double)total->sum;

		TABLE_ADD(&table,
		    str_format("%.1f", 100 * sum / fmax((double)totals.sum, 1)),
		    amount(report, csv, sum),
		    str_format("%.0f", (double)total->calls),
		    amount(report, csv, sum / (double)total->calls),
		    amount(report, csv, (double)total->least),
		    amount(report, csv, (double)total->most), total->name);
	}
	printf("\n ** %s%s\n\n", report->name,
	    totals.count ? ":" : ": no data");
	for (size_t i = 0; csv && totals.count && i < table.count; i++)
		print_csv(stdout, &table.rows[i]);
	if (!csv && totals.count)
		table_print(stdout, &table, " ");
}

/* False if it has been asked for a report that we lack. */
static bool
print_stats(const struct profile *profile, const struct strlist *wanted,
    bool csv)
{
	bool complete = true;

	printf(
	    "Times are those of %s, the OpenCL device that ran the program.\n",
	    printable(profile->device));
	for (size_t i = 0; !wanted->count && i < COUNT_OF(reports); i++)
		print_report(&profile->timeline, &reports[i], csv);
	for (size_t i = 0; i < wanted->count; i++) {
		char *rest = str_format("%s", wanted->items[i]);

		for (const char *name; (name = strsep(&rest, ","));) {
			size_t j = 0;

			while (j < COUNT_OF(reports) &&
			    strcmp(name, reports[j].name) != 0 &&
			    strcmp(name, reports[j].old_name) != 0)
				j++;
			if (j < COUNT_OF(reports))
				print_report(&profile->timeline, &reports[j],
				    csv);
			else
				complete = print_error(
				    "the report '%s' is missing in Heddle",
				    name);
		}
	}
	return complete;
}

static const char *
unused_name(void)
{
	for (unsigned i = 1;; i++)
		if (!file_is_regular(str_format("report%u" SUFFIX, i)))
			return str_format("report%u", i);
}

static bool
write_trace(const struct profile *profile, const char *path)
{
	FILE *out = output_open(path);

	if (out)
		timeline_print_trace(out, &profile->timeline);
	return out && output_close(out, path);
}

static int
take_profile(char **arguments)
{
	struct profiling how = {0};
	struct profile profile = {0};
	const char *stats = "", *range = "", *overwrites = "", *unused;
	const struct cli_option options[] = {
	    {"--stats", .value = &stats},
	    {"--output -o", .value = &how.save},
	    {"--force-overwrite -f", .value = &overwrites},
	    {"--capture-range -c", .value = &range},
	    /* CUDA and NVTX are always traced, and nothing else is. */
	    {"--trace -t --sample -s --cpuctxsw --cuda-memory-usage "
	     "--show-output -w --capture-range-end --backtrace -b "
	     "--cudabacktrace --cuda-graph-trace",
		.value = &unused},
	};

	how.run.command =
	    cli_read_options(arguments, options, COUNT_OF(options));
	how.run.paused = strcmp(range, "cudaProfilerApi") == 0;
	how.save =
	    profile_file_name(how.save ? how.save : unused_name(), SUFFIX);
	if (file_is_regular(how.save) && strcmp(overwrites, "true") != 0) {
		print_error("%s exists; use --force-overwrite true", how.save);
		return EXIT_FAILURE;
	}
	if (!profile_take(&how, &profile))
		return run_status(&how.run);
	if (strcmp(stats, "true") == 0)
		print_stats(&profile, &(struct strlist){0}, false);

	const char *trace =
	    str_format("%s.trace.json", path_without_suffix(how.save));

	if (!write_trace(&profile, trace))
		return EXIT_FAILURE;
	printf("\nGenerated:\n    %s, for nsys stats\n    %s, for Perfetto\n",
	    printable(how.save), printable(trace));
	return run_status(&how.run);
}

static int
show_stats(char **arguments)
{
	struct profile profile = {0};
	struct strlist wanted = {0};
	const char *format = "", *path, *unused;
	const struct cli_option options[] = {
	    {"--report -r", .values = &wanted},
	    {"--format -f", .value = &format},
	    {"--force-export", .value = &unused},
	};

	/* Options may come on either side of the file. */
	arguments = cli_read_options(arguments, options, COUNT_OF(options));
	path = arguments ? *arguments : NULL;
	if (arguments && !path)
		print_error("no report is named");
	if (!path ||
	    !cli_read_options(arguments + 1, options, COUNT_OF(options)))
		return CLI_USAGE_ERROR;
	return profile_load(&profile, path) &&
		print_stats(&profile, &wanted, strcmp(format, "csv") == 0)
	    ? EXIT_SUCCESS
	    : EXIT_FAILURE;
}

int
cli_nsys(char **arguments)
{
	const char *command = *arguments ? *arguments : "";

	if (strcmp(command, "profile") == 0)
		return take_profile(arguments + 1);
	if (strcmp(command, "stats") == 0)
		return show_stats(arguments + 1);
	if (strcmp(command, "nvprof") == 0)
		return cli_nvprof(arguments + 1);
	puts(
	    "nsys (" PACKAGE_STRING "), a front end of heddle profile, has the "
	    "commands profile, stats and nvprof; see heddle(1)");
	return *command == '-' ? EXIT_SUCCESS : CLI_USAGE_ERROR;
}
