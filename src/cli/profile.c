/*
 * heddle profile, and its front end nvprof.
 */
#include "config.h"

#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"

enum output {
	OUTPUT_LOG,
	OUTPUT_TRACE,
	OUTPUT_PAGE,
	OUTPUT_COUNT
};

struct profile {
	struct run run;
	bool counts;
	bool lists_work, lists_calls;
	const char *paths[OUTPUT_COUNT];
	struct metrics metrics;
};

static const char *
describe_run(const struct profile *profile)
{
	const struct record *device =
	    journal_next(&profile->run.journal, NULL, "device");

	return str_format("Ran on %s.%s",
	    device ? record_text(device, "name") : "no device",
	    profile->counts ? " Counts are an NVIDIA GPU's; times include the "
			      "counting, so take them from a plain profile."
			    : "");
}

static void
print_report(FILE *out, struct profile *profile,
    const struct timeline *timeline)
{
	struct table table = summary_table(timeline);

	fprintf(out, "Profile of %s. %s\n", printable(profile->run.command[0]),
	    printable(describe_run(profile)));
	if (profile->run.signal)
		fprintf(out,
		    "Signal %d ended the program, so the end may be missing.\n",
		    profile->run.signal);
	table_print(out, &table, "");
	if (profile->lists_work || profile->lists_calls) {
		table = summary_list(timeline,
		    profile->lists_work ? EVENT_KERNEL : EVENT_CALL,
		    profile->lists_calls ? EVENT_CALL : EVENT_COPY);
		fputc('\n', out);
		table_print(out, &table, "");
	}
	metrics_print(out, &profile->metrics);
}

static void
write_outputs(struct profile *profile, FILE *const *files)
{
	struct run *run = &profile->run;
	struct timeline timeline = timeline_read(&run->journal);

	STRLIST_ADD(&profile->metrics.directories, ".",
	    path_directory(run->command[0]));
	metrics_read(&profile->metrics, &run->journal);
	if (timeline.count || run->complete)
		print_report(files[OUTPUT_LOG], profile, &timeline);
	if (files[OUTPUT_TRACE])
		timeline_print_trace(files[OUTPUT_TRACE], &timeline);
	if (files[OUTPUT_PAGE])
		page_print(files[OUTPUT_PAGE],
		    str_format("Profile of %s", run->command[0]),
		    describe_run(profile), &timeline, &profile->metrics);
}

static int
run_profile(struct profile *profile)
{
	FILE *files[OUTPUT_COUNT] = {stderr};
	bool written = true;

	if (!profile->run.command)
		return CLI_USAGE_ERROR;
	if (!*profile->run.command) {
		print_error("no program is named; see heddle(1)");
		return CLI_USAGE_ERROR;
	}
	for (int i = 0; i < OUTPUT_COUNT && written; i++)
		if (profile->paths[i])
			written =
			    (files[i] = output_open(profile->paths[i])) != NULL;
	profile->run.tool = profile->counts ? "metrics" : "profile";
	if (written && watch(&profile->run))
		write_outputs(profile, files);
	for (int i = 0; i < OUTPUT_COUNT; i++)
		if (profile->paths[i] && files[i])
			written &= output_close(files[i], profile->paths[i]);
	return written ? run_status(&profile->run) : EXIT_FAILURE;
}

int
cli_profile(char **arguments)
{
	struct profile profile = {0};
	bool only_times = false;
	const struct cli_option options[] = {
	    {"--metrics", .flag = &profile.counts},
	    {"--no-metrics", .flag = &only_times},
	    {"--trace", .value = &profile.paths[OUTPUT_TRACE]},
	    {"--html", .value = &profile.paths[OUTPUT_PAGE]},
	    {"--log", .value = &profile.paths[OUTPUT_LOG]},
	    {"--timeout", .value = &profile.run.timeout},
	    {"--list", .flag = &profile.lists_work},
	    {"--paused", .flag = &profile.run.paused},
	    {"--sources", .values = &profile.metrics.directories},
	};

	profile.run.command =
	    cli_read_options(arguments, options, COUNT_OF(options));
	profile.counts =
	    !only_times && (profile.counts || profile.paths[OUTPUT_PAGE]);
	return run_profile(&profile);
}

int
cli_nvprof(char **arguments)
{
	struct profile profile = {0};
	const char *metrics = NULL, *from_start = "on", *unused;
	bool informs = false, ignored;
	const struct cli_option options[] = {
	    {"--metrics -m --events -e", .value = &metrics},
	    {"--analysis-metrics", .flag = &profile.counts},
	    {"--export-profile --output-profile -o",
		.value = &profile.paths[OUTPUT_TRACE]},
	    {"--log-file", .value = &profile.paths[OUTPUT_LOG]},
	    {"--print-gpu-trace", .flag = &profile.lists_work},
	    {"--print-api-trace", .flag = &profile.lists_calls},
	    {"--profile-from-start", .value = &from_start},
	    {"--version -V --help -h", .flag = &informs},
	    /* These ask for what happens anyway, or for less of it. */
	    {"--force-overwrite -f --print-summary -s --print-gpu-summary "
	     "--print-api-summary --profile-child-processes",
		.flag = &ignored},
	    {"--unified-memory-profiling --concurrent-kernels --demangling "
	     "--profile-api-trace --devices",
		.value = &unused},
	};

	profile.run.command =
	    cli_read_options(arguments, options, COUNT_OF(options));
	if (informs) {
		puts("nvprof (" PACKAGE_STRING
		     "), a front end of heddle profile; "
		     "see heddle(1)");
		return EXIT_SUCCESS;
	}
	profile.counts |= metrics != NULL;
	profile.run.paused = strcmp(from_start, "off") == 0;
	return run_profile(&profile);
}
