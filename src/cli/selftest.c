/*
 * heddle selftest: try the user's device, and print a report for a bug report.
 *
 * The parts are one CUDA program, in selftest/.  Each runs in a process of its
 * own, so that a crash or a hang in a driver costs only that part.  This process
 * never opens a driver.
 */
#include "config.h"

#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "cli/cli.h"

#define SKIPPED 77
/* In seconds, for listing the devices and for compiling. */
#define TO_PREPARE 300

struct outcome {
	int status;
	struct strbuf output, errors;
};

static struct outcome
run_heddle(const char *const *arguments, unsigned seconds)
{
	const char *output = process_temporary("output");
	const char *errors = process_temporary("errors");
	struct strlist command = {0};
	struct outcome outcome;

	strlist_add(&command, str_format("/proc/%d/exe", getpid()));
	strlist_add_array(&command, arguments);
	(void)fflush(stdout);
	outcome.status =
	    process_wait_within(process_start(&command, output, errors),
		seconds);
	(void)file_read(output, &outcome.output); /* empty on failure */
	(void)file_read(errors, &outcome.errors);
	return outcome;
}

/* With no part, it lists them. */
static struct outcome
run_program(const char *part, unsigned seconds)
{
	const char *source =
	    str_format("%s/selftest/parts.cu", toolkit_directory());

	return run_heddle((const char *const[]){"run", "-O2", source, part,
			      NULL},
	    seconds);
}

static void
print_indented(const char *text)
{
	while (*text) {
		int length = (int)strcspn(text, "\n");

		printf("    %.*s\n", length, text);
		text += length + (text[length] == '\n');
	}
}

static const char *
distribution(void)
{
	static const char key[] = "PRETTY_NAME=\"";
	struct strbuf release;
	const char *name = file_read("/etc/os-release", &release)
	    ? strstr(release.data, key)
	    : NULL;

	if (!name)
		return "an unknown system";
	name += strlen(key);
	return str_copy(name, strcspn(name, "\"\n"));
}

static void
print_system(void)
{
	static const char *const settings[] = {"HEDDLE_DEVICE=", "HEDDLE_FORM=",
	    "HEDDLE_MEMORY=", "CUDA_VISIBLE_DEVICES=", "OCL_ICD_", "RUSTICL_",
	    "HSA_OVERRIDE_"};
	struct utsname system = {0};

	(void)uname(&system);
	printf("%s on %s, %s %s %s\n", PACKAGE_STRING, distribution(),
	    system.sysname, system.release, system.machine);
	for (char **variable = environ; *variable; variable++)
		for (size_t i = 0; i < COUNT_OF(settings); i++)
			if (has_prefix(*variable, settings[i]))
				puts(*variable);
	putchar('\n');
}

static const char *
describe_failure(int status)
{
	if (status == PROCESS_TIMED_OUT)
		return "HUNG";
	return status > 128
	    ? str_format("CRASHED (%s)", strsignal(status - 128))
	    : "FAILED";
}

static bool
prepared(const char *step, const struct outcome *outcome)
{
	if (outcome->status != 0)
		printf("%s: %s\n", step, describe_failure(outcome->status));
	print_indented(outcome->errors.data);
	return outcome->status == 0;
}

static int
run_parts(const struct strlist *parts, unsigned seconds)
{
	unsigned passed = 0, skipped = 0, failed = 0;

	printf("\nOn device 0:\n");
	for (size_t i = 0; i < parts->count; i++) {
		struct outcome outcome = run_program(parts->items[i], seconds);
		const char *verdict = outcome.status == 0 ? "ok"
		    : outcome.status == SKIPPED
		    ? "skipped"
		    : describe_failure(outcome.status);
		const char *said = outcome.output.data;

		printf("  %-14s %s%s%.*s\n", parts->items[i], verdict,
		    *said ? ": " : "", (int)strcspn(said, "\n"), said);
		print_indented(outcome.errors.data);
		passed += outcome.status == 0;
		skipped += outcome.status == SKIPPED;
		failed += outcome.status != 0 && outcome.status != SKIPPED;
	}
	printf("\n%u passed, %u skipped, %u failed\n", passed, skipped, failed);
	return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

int
cli_selftest(char **arguments)
{
	const char *timeout = "60";
	const struct cli_option options[] = {{"--timeout", .value = &timeout}};
	struct strlist parts = {0}, wanted = {0};
	char *end;

	arguments = cli_read_options(arguments, options, COUNT_OF(options));
	if (!arguments)
		return CLI_USAGE_ERROR;

	long seconds = strtol(timeout, &end, 10);
	if (*end || seconds < 1 || seconds > 86400) {
		print_error("--timeout takes 1 to 86400 seconds, not '%s'",
		    timeout);
		return CLI_USAGE_ERROR;
	}
	print_system();

	struct outcome outcome =
	    run_heddle((const char *const[]){"devices", NULL}, TO_PREPARE);
	fputs(outcome.output.data, stdout);
	if (!prepared("finding a device", &outcome))
		return EXIT_FAILURE;
	outcome = run_program(NULL, TO_PREPARE);
	if (!prepared("compiling", &outcome))
		return EXIT_FAILURE;

	strlist_add_words(&parts, outcome.output.data);
	for (; *arguments; arguments++) {
		if (!strlist_has(&parts, *arguments)) {
			print_error("there is no part '%s'; they are: %s",
			    *arguments, outcome.output.data);
			return CLI_USAGE_ERROR;
		}
		strlist_add(&wanted, *arguments);
	}
	return run_parts(wanted.count ? &wanted : &parts, (unsigned)seconds);
}
