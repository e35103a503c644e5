/*
 * heddle check, and its front ends compute-sanitizer and cuda-memcheck.
 */
#include "config.h"

#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"

#define MEMORY_KINDS "out-of-bounds,use-after-free,invalid-pointer,misaligned"
#define ALL_KINDS \
	MEMORY_KINDS ",race,unordered,uninitialized,divergent-barrier," \
		     "warp-mask,leak,api-error,timeout"
#define SANITIZER_PREFIX "========= "

struct check {
	struct run run;
	struct strlist wanted;
	const char *json;
	const char *log;
	const char *error_status;
	const char *sanitizer_tool; /* null under heddle check */
};

static struct strlist
split(const char *list)
{
	struct strlist items = {0};
	char *rest = str_format("%s", list);

	while (rest)
		strlist_add(&items, strsep(&rest, ","));
	return items;
}

/* The kinds in all of the lists; false if one is not a kind. */
static bool
read_kinds(const struct strlist *lists, struct strlist *kinds)
{
	struct strlist all = split(ALL_KINDS);

	for (size_t i = 0; i < lists->count; i++) {
		struct strlist items = split(lists->items[i]);

		strlist_extend(kinds, &items);
	}
	for (size_t i = 0; i < kinds->count; i++)
		if (!strlist_has(&all, kinds->items[i]))
			return print_error(
			    "there is no kind '%s'; the kinds are %s",
			    kinds->items[i], ALL_KINDS);
	return true;
}

static void
print_summary(FILE *out, const struct check *check,
    const struct findings *findings)
{
	const struct run *run = &check->run;
	size_t errors = findings->errors, warnings = findings->count - errors;
	const char *prefix =
	    check->sanitizer_tool ? SANITIZER_PREFIX : "heddle check: ";

	if (run->signal && !run->timed_out)
		fprintf(out, "%sthe program was ended by signal %d (%s)\n",
		    prefix, run->signal, strsignal(run->signal));
	if (!run->complete || run->timed_out)
		fprintf(out, "%sthe program was not fully checked\n", prefix);
	else if (!check->sanitizer_tool)
		fprintf(out, "%s%zu error%s, %zu warning%s\n", prefix, errors,
		    plural(errors), warnings, plural(warnings));
	else if (strcmp(check->sanitizer_tool, "racecheck") == 0)
		fprintf(out,
		    "%sRACECHECK SUMMARY: %zu hazard%s displayed (%zu error%s, %zu warning%s)\n",
		    prefix, findings->count, plural(findings->count), errors,
		    plural(errors), warnings, plural(warnings));
	else
		fprintf(out, "%sERROR SUMMARY: %zu error%s\n", prefix, errors,
		    plural(errors));
}

/* Files are opened first, so that a bad name does not cost a whole run. */
static int
run_check(struct check *check)
{
	struct run *run = &check->run;
	FILE *out = check->sanitizer_tool ? stdout : stderr, *json = NULL;
	char *end;
	long error_status = strtol(check->error_status, &end, 10);

	if (*end || !*check->error_status || error_status < 0 ||
	    error_status > 255) {
		print_error("an exit status is a number from 0 to 255");
		return CLI_USAGE_ERROR;
	}
	if (!*run->command) {
		print_error("no program is named; see heddle(1)");
		return CLI_USAGE_ERROR;
	}
	if ((check->log && !(out = output_open(check->log))) ||
	    (check->json && !(json = output_open(check->json))))
		return EXIT_FAILURE;
	if (check->sanitizer_tool)
		fprintf(out, SANITIZER_PREFIX "%s (" PACKAGE_STRING ")\n",
		    strcmp(own_name, "cuda-memcheck") ? "COMPUTE-SANITIZER"
						      : "CUDA-MEMCHECK");
	run->tool = "check";

	bool started = watch(run), written = true;
	struct findings findings =
	    findings_gather(&run->journal, &check->wanted);

	findings_print(out, &findings,
	    check->sanitizer_tool ? SANITIZER_PREFIX : "");
	if (started)
		print_summary(out, check, &findings);
	if (json) {
		findings_print_json(json, &findings, run);
		written = output_close(json, check->json);
	}
	if (!output_close(out, check->log ? check->log : "the report") ||
	    !written)
		return EXIT_FAILURE;
	return findings.errors && error_status && !run->timed_out
	    ? (int)error_status
	    : run_status(run);
}

int
cli_check(char **arguments)
{
	struct check check = {.error_status = "1"};
	struct strlist lists[2] = {{0}}, only = {0}, ignored = {0};
	const struct cli_option options[] = {
	    {"--json", .value = &check.json},
	    {"--log", .value = &check.log},
	    {"--only", .values = &lists[0]},
	    {"--ignore --disable", .values = &lists[1]},
	    {"--error-exitcode", .value = &check.error_status},
	    {"--timeout", .value = &check.run.timeout},
	};

	check.run.command =
	    cli_read_options(arguments, options, COUNT_OF(options));
	if (!check.run.command || !read_kinds(&lists[0], &only) ||
	    !read_kinds(&lists[1], &ignored))
		return CLI_USAGE_ERROR;
	if (!only.count)
		only = split(ALL_KINDS);
	for (size_t i = 0; i < only.count; i++)
		if (!strlist_has(&ignored, only.items[i]))
			strlist_add(&check.wanted, only.items[i]);
	return run_check(&check);
}

static const char *
kinds_of_tool(const char *tool)
{
	static const char *const tools[][2] = {{"memcheck", MEMORY_KINDS},
	    {"racecheck", "race"}, {"initcheck", "uninitialized"},
	    {"synccheck", "divergent-barrier,warp-mask"}};

	for (size_t i = 0; i < COUNT_OF(tools); i++)
		if (strcmp(tools[i][0], tool) == 0)
			return tools[i][1];
	print_error(
	    "the tools are memcheck, racecheck, initcheck and synccheck");
	return NULL;
}

int
cli_compute_sanitizer(char **arguments)
{
	struct check check = {.error_status = "1",
	    .sanitizer_tool = "memcheck"};
	const char *leaks = "no", *api_errors = "explicit", *unused;
	bool informs = false;
	const struct cli_option options[] = {
	    {"--tool", .value = &check.sanitizer_tool},
	    {"--leak-check", .value = &leaks},
	    {"--report-api-errors", .value = &api_errors},
	    {"--log-file", .value = &check.log},
	    {"--error-exitcode", .value = &check.error_status},
	    {"--version -V --help -h", .flag = &informs},
	    /* These adjust how NVIDIA's tool works, or how much it prints. */
	    {"--racecheck-report --show-backtrace --print-limit --print-level "
	     "--demangle --target-processes --launch-timeout --padding "
	     "--check-device-heap --destroy-on-device-error --language "
	     "--force-blocking-launches --check-exit-code",
		.value = &unused},
	};

	check.run.command =
	    cli_read_options(arguments, options, COUNT_OF(options));
	if (informs) {
		printf("%s (" PACKAGE_STRING "), a front end of heddle check; "
		       "see heddle(1)\n",
		    own_name);
		return EXIT_SUCCESS;
	}

	const char *kinds = kinds_of_tool(check.sanitizer_tool);
	if (!check.run.command || !kinds)
		return CLI_USAGE_ERROR;
	check.wanted = split(kinds);
	if (strcmp(leaks, "no") != 0)
		strlist_add(&check.wanted, "leak");
	if (strcmp(api_errors, "no") != 0 &&
	    strcmp(check.sanitizer_tool, "memcheck") == 0)
		strlist_add(&check.wanted, "api-error");
	return run_check(&check);
}
