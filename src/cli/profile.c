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
	OUTPUT_JSON,
	OUTPUT_COUNT
};

struct request {
	struct profiling how;
	bool lists_work, lists_calls;
	const char *paths[OUTPUT_COUNT];
	const char *earlier; /* a saved profile to compare with */
	struct profile profile;
};

static void
print_report(FILE *out, struct request *r, const struct table *comparison)
{
	struct profile *profile = &r->profile;
	struct table table = summary_table(&profile->timeline);

	fprintf(out, "Profile of %s. %s\n", printable(profile->program),
	    printable(profile_note(profile)));
	if (r->how.run.signal)
		fprintf(out,
		    "Signal %d ended the program, so the end may be missing.\n",
		    r->how.run.signal);
	table_print(out, &table, "");
	if (r->lists_work || r->lists_calls) {
		table = summary_list(&profile->timeline,
		    r->lists_work ? EVENT_KERNEL : EVENT_CALL,
		    r->lists_calls ? EVENT_CALL : EVENT_COPY);
		fputc('\n', out);
		table_print(out, &table, "");
	}
	metrics_print(out, &profile->metrics);
	if (comparison->count) {
		fprintf(out, "\nCompared with %s:\n", printable(r->earlier));
		table_print(out, comparison, "  ");
	}
}

/* False if something other than the program has failed. */
static bool
write_outputs(struct request *r, FILE *const *files)
{
	struct profile *profile = &r->profile, earlier = {0};
	struct table comparison = {0};

	if (r->how.gpu && !(earlier.metrics.gpu = gpu_find(r->how.gpu))) {
		r->how.run.status = CLI_USAGE_ERROR;
		return true;
	}
	if (r->earlier && !profile_load(&earlier, r->earlier))
		return false;

	bool taken = profile_take(&r->how, profile);

	if (files[OUTPUT_JSON] && r->how.run.command && *r->how.run.command)
		metrics_print_json(files[OUTPUT_JSON], &profile->metrics,
		    &r->how.run);
	if (!taken)
		return true;
	if (r->earlier)
		comparison = compare_profiles(&earlier, profile);
	if (profile->timeline.count || r->how.run.complete)
		print_report(files[OUTPUT_LOG], r, &comparison);
	if (files[OUTPUT_TRACE])
		timeline_print_trace(files[OUTPUT_TRACE], &profile->timeline);
	if (files[OUTPUT_PAGE])
		page_print(files[OUTPUT_PAGE], profile, &comparison);
	return true;
}

static int
run_profile(struct request *r)
{
	FILE *files[OUTPUT_COUNT] = {stderr};
	bool written = true;

	if (!r->how.run.command)
		return CLI_USAGE_ERROR;
	for (int i = 0; i < OUTPUT_COUNT && written; i++)
		if (r->paths[i])
			written = (files[i] = output_open(r->paths[i])) != NULL;
	written = written && write_outputs(r, files);
	for (int i = 0; i < OUTPUT_COUNT; i++)
		if (r->paths[i] && files[i])
			written &= output_close(files[i], r->paths[i]);
	return written ? run_status(&r->how.run) : EXIT_FAILURE;
}

int
cli_profile(char **arguments)
{
	struct request r = {0};
	struct profiling *how = &r.how;
	bool only_times = false;
	const struct cli_option options[] = {
	    {"--metrics", .flag = &how->exact},
	    {"--no-metrics", .flag = &only_times},
	    {"--gpu", .value = &how->gpu},
	    {"--skip-blocks", .flag = &how->skips},
	    {"--twice", .flag = &how->twice},
	    {"--trace", .value = &r.paths[OUTPUT_TRACE]},
	    {"--html", .value = &r.paths[OUTPUT_PAGE]},
	    {"--json", .value = &r.paths[OUTPUT_JSON]},
	    {"--log", .value = &r.paths[OUTPUT_LOG]},
	    {"--save", .value = &how->save},
	    {"--load", .value = &how->load},
	    {"--compare", .value = &r.earlier},
	    {"--timeout", .value = &how->run.timeout},
	    {"--list", .flag = &r.lists_work},
	    {"--paused", .flag = &how->run.paused},
	    {"--sources", .values = &r.profile.metrics.directories},
	};

	how->run.command =
	    cli_read_options(arguments, options, COUNT_OF(options));
	how->counts = !only_times &&
	    (how->exact || how->gpu || how->twice || r.paths[OUTPUT_PAGE] ||
		r.paths[OUTPUT_JSON]);
	if (how->skips && (!how->gpu || how->exact || only_times)) {
		print_error("--skip-blocks goes with --gpu, and not --metrics");
		return CLI_USAGE_ERROR;
	}
	return run_profile(&r);
}

int
cli_nvprof(char **arguments)
{
	struct request r = {0};
	const char *metrics = NULL, *from_start = "on", *unused;
	bool informs = false, ignored;
	const struct cli_option options[] = {
	    {"--metrics -m --events -e", .value = &metrics},
	    {"--analysis-metrics", .flag = &r.how.counts},
	    {"--export-profile --output-profile -o",
		.value = &r.paths[OUTPUT_TRACE]},
	    {"--log-file", .value = &r.paths[OUTPUT_LOG]},
	    {"--print-gpu-trace", .flag = &r.lists_work},
	    {"--print-api-trace", .flag = &r.lists_calls},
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

	r.how.run.command =
	    cli_read_options(arguments, options, COUNT_OF(options));
	if (informs) {
		puts("nvprof (" PACKAGE_STRING
		     "), a front end of heddle profile; "
		     "see heddle(1)");
		return EXIT_SUCCESS;
	}
	r.how.counts |= metrics != NULL;
	r.how.run.paused = strcmp(from_start, "off") == 0;
	return run_profile(&r);
}
