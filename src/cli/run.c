/*
 * heddle run: compile a file and become the program, or with a time-out, watch it.
 */
#include "config.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cli/cli.h"

static bool
is_source(const char *argument)
{
	static const char *const suffixes[] = {".cu", ".CU", ".c", ".cc",
	    ".cpp", ".cxx"};

	for (size_t i = 0; i < COUNT_OF(suffixes); i++)
		if (*argument != '-' && has_suffix(argument, suffixes[i]))
			return true;
	return false;
}

/*
 * From memory, so that the bytes that were checked are the ones that run,
 * whatever becomes of the cache, and on a file system mounted noexec too.
 */
static void
execute(const struct strbuf *program, const struct strlist *arguments)
{
	int file = memfd_create("program", MFD_CLOEXEC);

	if (file < 0)
		return;
	if (write(file, program->data, program->size) ==
	    (ssize_t)program->size) {
		process_clean_up();
		fexecve(file, (char *const *)arguments->items, environ);
	}

	int error = errno;
	close(file);
	errno = error;
}

/* Takes out our own options, and leaves the compiler's.  Gives the source. */
static char **
read_options(char **arguments, struct run *run)
{
	for (; *arguments && !is_source(*arguments); arguments++)
		if (strcmp(*arguments, "--strict") == 0)
			setenv("HEDDLE_STRICT", "1", true);
		else if (has_prefix(*arguments, "--timeout="))
			run->timeout = strchr(*arguments, '=') + 1;
		else if (strcmp(*arguments, "--timeout") == 0 && arguments[1])
			run->timeout = *++arguments;
		else
			strlist_add(&run->compiler_options, *arguments);
	return arguments;
}

int
cli_run(char **arguments)
{
	struct run run = {.tool = "profile",
	    .paused = true,
	    .unreported = true};
	struct strlist command = {0};
	struct strbuf program;

	run.command = arguments = read_options(arguments, &run);

	struct strlist options = run.compiler_options;

	if (!*arguments) {
		if (options.count)
			print_error("no argument ends in .cu, .c or .cpp");
		print_error("usage: heddle run [OPTION]... FILE.cu "
			    "[ARGUMENT]...");
		return CLI_USAGE_ERROR;
	}
	if (run.timeout) {
		(void)watch(&run);
		return run_status(&run);
	}
	strlist_add(&options, *arguments);
	if (!program_build(&options, &program))
		return EXIT_FAILURE;

	/* The runtime starts Heddle's commands too. */
	if (getenv("PATH"))
		setenv("PATH",
		    str_format("%s:%s/bin", getenv("PATH"),
			toolkit_directory()),
		    true);
	strlist_add(&command, path_without_suffix(*arguments));
	strlist_add_array(&command, (const char *const *)arguments + 1);
	execute(&program, &command);
	print_error("cannot run %s: %s", *arguments, strerror(errno));
	return EXIT_FAILURE;
}
