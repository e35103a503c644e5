/*
 * heddle debug, and its front end cuda-gdb: stock gdb, with debug/cuda.py loaded
 * and the runtime told to run the twins of image/debug.h.
 */
#include "config.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/cli.h"

/* Ctrl-C is for gdb.  Unlike SIG_IGN, a handler is not inherited. */
static void
ignore(int number)
{
	(void)number;
}

static int
run_gdb(const struct strlist *arguments)
{
	struct strlist command = {0};

	if (!process_exists("gdb")) {
		print_error("gdb is not installed");
		return EXIT_FAILURE;
	}
	STRLIST_ADD(&command, "gdb", "-ix",
	    str_format("%s/debug/cuda.py", toolkit_directory()));
	strlist_extend(&command, arguments);
	setenv("HEDDLE_DEBUGGER", "1", true);
	setenv("HEDDLE_DEVICE", "cpu", false);

	pid_t child = process_start(&command, NULL, NULL);

	signal(SIGINT, ignore);
	return process_wait(child);
}

static const char *
compile(const char *source)
{
	const char *path =
	    process_temporary(path_without_suffix(path_base(source)));
	struct strlist options = {0};
	struct strbuf program;

	STRLIST_ADD(&options, "-g", "-G", source);
	return program_build(&options, &program) &&
		file_write(path, program.data, program.size) &&
		chmod(path, S_IRWXU) == 0
	    ? path
	    : NULL;
}

int
cli_debug(char **arguments)
{
	struct strlist commands = {0}, passed = {0};
	bool batch = false;
	const struct cli_option options[] = {
	    {"--batch -batch", .flag = &batch},
	    {"-ex --ex", .values = &commands},
	};

	arguments = cli_read_options(arguments, options, COUNT_OF(options));
	if (arguments && !*arguments)
		print_error("no program is named; see heddle(1)");
	if (!arguments || !*arguments)
		return CLI_USAGE_ERROR;

	const char *program =
	    has_suffix(*arguments, ".cu") ? compile(*arguments) : *arguments;

	if (!program)
		return EXIT_FAILURE;
	strlist_add(&passed, batch ? "-batch" : "-quiet");
	for (size_t i = 0; i < commands.count; i++)
		STRLIST_ADD(&passed, "-ex", commands.items[i]);
	STRLIST_ADD(&passed, "--args", program);
	strlist_add_array(&passed, (const char *const *)arguments + 1);
	return run_gdb(&passed);
}

int
cli_cuda_gdb(char **arguments)
{
	struct strlist passed = {0};

	strlist_add_array(&passed, (const char *const *)arguments);
	return run_gdb(&passed);
}
