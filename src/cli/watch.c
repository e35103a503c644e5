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
#include <time.h>
#include <unistd.h>

#include "cli/cli.h"

#define CANNOT_RUN 127
/* In seconds: the longest time-out, and how long the runtime gets to report. */
#define MAX_TIMEOUT 1000000
#define GRACE 3

static const int signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
static volatile pid_t child;
static volatile bool killed;

/* A program that hangs, and is stopped, still gets its report. */
static void
forward(int number, siginfo_t *info, void *context)
{
	(void)context;
	/* The terminal has told the program itself. */
	if (info->si_code <= 0)
		kill(child, number);
}

/* The runtime ends the program at its deadline, if it has started by then. */
static void
kill_program(int number)
{
	(void)number;
	killed = true;
	kill(child, SIGKILL);
}

static int
wait_for_program(struct run *run, double timeout)
{
	struct sigaction action = {.sa_sigaction = forward,
	    .sa_flags = SA_SIGINFO};
	struct sigaction old[COUNT_OF(signals)];
	siginfo_t info = {0};

	for (size_t i = 0; i < COUNT_OF(signals); i++)
		sigaction(signals[i], &action, &old[i]);
	if (timeout > 0) {
		signal(SIGALRM, kill_program);
		alarm((unsigned)timeout + GRACE);
	}
	while (waitid(P_PID, child, &info, WEXITED | WNOWAIT) < 0 &&
	    errno == EINTR)
		continue;
	alarm(0);
	for (size_t i = 0; i < COUNT_OF(signals); i++)
		sigaction(signals[i], &old[i], NULL);
	run->signal = info.si_code == CLD_EXITED ? 0 : info.si_status;
	return process_wait(child);
}

static const char *
compile(struct run *run)
{
	const char *source = run->command[0];
	const char *path =
	    process_temporary(path_without_suffix(path_base(source)));
	struct strlist options = {0};
	struct strbuf program;

	strlist_extend(&options, &run->compiler_options);
	strlist_add(&options, source);
	run->miscompiled = !program_build(&options, &program);
	return !run->miscompiled &&
		file_write(path, program.data, program.size) &&
		chmod(path, S_IRWXU) == 0
	    ? path
	    : NULL;
}

/* As NVIDIA's tools do, look in the current directory too. */
static const char *
find_program(struct run *run)
{
	const char *name = run->command[0];

	if (has_suffix(name, ".cu") || run->unreported)
		return compile(run);
	if (!strchr(name, '/') && !process_exists(name) &&
	    file_is_regular(name))
		return str_format("./%s", name);
	return name;
}

static void
set_environment(const struct run *run, const char *journal, double timeout)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	setenv("HEDDLE_TOOL_DEADLINE",
	    timeout > 0 ? str_format("%.0f",
			      ((double)now.tv_sec + timeout) * 1e9 +
				  (double)now.tv_nsec)
			: "",
	    true);
	setenv("HEDDLE_TOOL", run->tool, true);
	setenv("HEDDLE_TOOL_JOURNAL", journal, true);
	setenv("HEDDLE_TOOL_PAUSED", run->paused ? "1" : "", true);
	if (strcmp(run->tool, "profile") == 0)
		return;

	const char *python = getenv("PYTHONPATH");

	/* See src/jit/sitecustomize.py. */
	setenv("PYTHONPATH",
	    str_format("%s/python%s%s", toolkit_directory(), python ? ":" : "",
		python ? python : ""),
	    true);
	setenv("HEDDLE_TOOL_COMPILER",
	    str_format("%s/bin/heddlecc", toolkit_directory()), true);
	setenv("HEDDLE_FORM", "warp", true);
	unsetenv("HEDDLE_MEMORY");
	unsetenv("HEDDLE_STRICT");
}

static bool
is_complete(const struct run *run)
{
	struct strlist said = {0};
	bool complete = journal_next(&run->journal, NULL, "process") != NULL;

	if (!complete && !run->timed_out)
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

/* 0 if there is none; negative after saying what is wrong. */
static double
read_timeout(const char *text)
{
	char *end;
	double seconds = text ? strtod(text, &end) : 0;

	if (!text || (!*end && seconds > 0 && seconds <= MAX_TIMEOUT))
		return seconds;
	print_error("--timeout takes seconds, more than 0 and at most %d",
	    MAX_TIMEOUT);
	return -1;
}

static void
read_journal(struct run *run, const char *path)
{
	static const char timeout[] = "finding\tkind=timeout";
	struct strbuf text;

	if (!file_read(path, &text))
		text = (struct strbuf){0};
	run->timed_out = text.size && strstr(text.data, timeout);
	if (killed && !run->timed_out)
		strbuf_printf(&text, "\n%s\n", timeout);
	run->timed_out |= killed;
	journal_parse(&run->journal, text.data);
}

static void
report_timeout(struct run *run)
{
	struct strlist wanted = {0};

	strlist_add(&wanted, "timeout");

	struct findings findings = findings_gather(&run->journal, &wanted);

	findings_print(stderr, &findings, "");
}

bool
watch(struct run *run)
{
	double timeout = read_timeout(run->timeout);
	const char *program = timeout < 0 ? NULL : find_program(run);
	const char *journal = process_temporary("journal");
	struct strlist command = {0};

	run->status = timeout < 0 ? CLI_USAGE_ERROR : EXIT_FAILURE;
	run->unstarted = true;
	if (!program || !file_write(journal, "", 0))
		return false;
	strlist_add(&command, program);
	strlist_add_array(&command, (const char *const *)run->command + 1);
	set_environment(run, journal, timeout);
	fflush(NULL);
	child = process_start(&command, NULL, NULL);
	run->status = child < 0 ? CANNOT_RUN : wait_for_program(run, timeout);
	if (child < 0)
		return false;
	run->unstarted = false;
	read_journal(run, journal);
	run->complete = run->unreported || is_complete(run);
	if (run->timed_out && strcmp(run->tool, "check") != 0)
		report_timeout(run);
	return true;
}

int
run_status(const struct run *run)
{
	if (run->timed_out)
		return CLI_TIMED_OUT;
	return run->status || run->complete ? run->status : EXIT_FAILURE;
}
