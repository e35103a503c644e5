/*
 * Running a program with its runtime told to keep a journal.
 */
#include "config.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/cli.h"

#define CANNOT_RUN 127

static const int signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
static volatile pid_t child;

/* A program that hangs, and is stopped, still gets its report. */
static void
forward(int number, siginfo_t *info, void *context)
{
	(void)context;
	/* The terminal has told the program itself. */
	if (info->si_code <= 0)
		kill(child, number);
}

static int
wait_for_program(struct run *run)
{
	struct sigaction action = {.sa_sigaction = forward,
	    .sa_flags = SA_SIGINFO};
	struct sigaction old[COUNT_OF(signals)];
	siginfo_t info = {0};

	for (size_t i = 0; i < COUNT_OF(signals); i++)
		sigaction(signals[i], &action, &old[i]);
	while (waitid(P_PID, child, &info, WEXITED | WNOWAIT) < 0 &&
	    errno == EINTR)
		continue;
	for (size_t i = 0; i < COUNT_OF(signals); i++)
		sigaction(signals[i], &old[i], NULL);
	run->signal = info.si_code == CLD_EXITED ? 0 : info.si_status;
	return process_wait(child);
}

static const char *
compile(const char *source)
{
	const char *path =
	    process_temporary(path_without_suffix(path_base(source)));
	struct strlist options = {0};
	struct strbuf program;

	strlist_add(&options, source);
	return program_build(&options, &program) &&
		file_write(path, program.data, program.size) &&
		chmod(path, S_IRWXU) == 0
	    ? path
	    : NULL;
}

/* As NVIDIA's tools do, look in the current directory too. */
static const char *
find_program(const char *name)
{
	if (has_suffix(name, ".cu"))
		return compile(name);
	if (!strchr(name, '/') && !process_exists(name) &&
	    file_is_regular(name))
		return str_format("./%s", name);
	return name;
}

static void
set_environment(const struct run *run, const char *journal)
{
	setenv("HEDDLE_TOOL", run->tool, true);
	setenv("HEDDLE_TOOL_JOURNAL", journal, true);
	setenv("HEDDLE_TOOL_PAUSED", run->paused ? "1" : "", true);
	if (strcmp(run->tool, "profile") == 0)
		return;
	setenv("HEDDLE_TOOL_COMPILER",
	    str_format("%s/bin/heddlecc", toolkit_directory()), true);
	setenv("HEDDLE_FORM", "warp", true);
	unsetenv("HEDDLE_MEMORY");
}

static bool
is_complete(const struct run *run)
{
	struct strlist said = {0};
	bool complete = journal_next(&run->journal, NULL, "process") != NULL;

	if (!complete)
		print_error(
		    "%s never used Heddle's runtime; was it built by heddlecc?",
		    run->command[0]);
	EACH_RECORD(record, &run->journal, "failure") {
		const char *reason = record_text(record, "reason");

		if (reason && !strlist_has(&said, reason)) {
			strlist_add(&said, reason);
			print_error("%s", reason);
		}
		complete = false;
	}
	EACH_RECORD(record, &run->journal, "unprobed") {
		const char *kernel = record_text(record, "kernel");

		if (kernel && !strlist_has(&said, kernel)) {
			strlist_add(&said, kernel);
			fprintf(stderr,
			    "%s: warning: kernel %s is plain OpenCL C, and ran unobserved\n",
			    own_name, printable(kernel));
		}
	}
	EACH_RECORD(record, &run->journal, "exit")
		if (record_number(record, "unfinished"))
			complete = print_error(
			    "the program ended while a kernel was running");
	return complete;
}

bool
watch(struct run *run)
{
	const char *program = find_program(run->command[0]);
	const char *journal = process_temporary("journal");
	struct strlist command = {0};
	struct strbuf text;

	run->status = EXIT_FAILURE;
	if (!program || !file_write(journal, "", 0))
		return false;
	strlist_add(&command, program);
	strlist_add_array(&command, (const char *const *)run->command + 1);
	set_environment(run, journal);
	fflush(NULL);
	child = process_start(&command, NULL, NULL);
	run->status = child < 0 ? CANNOT_RUN : wait_for_program(run);
	if (child < 0)
		return false;
	if (file_read(journal, &text))
		journal_parse(&run->journal, text.data);
	run->complete = is_complete(run);
	return true;
}

int
run_status(const struct run *run)
{
	return run->status || run->complete ? run->status : EXIT_FAILURE;
}
