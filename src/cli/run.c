/*
 * heddle run: compile a file and become the program.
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
	static const char *const suffixes[] = {".cu", ".c", ".cc", ".cpp",
	    ".cxx"};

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

int
cli_run(char **arguments)
{
	struct strlist options = {0}, command = {0};
	struct strbuf program;

	while (*arguments && !is_source(*arguments))
		strlist_add(&options, *arguments++);
	if (!*arguments) {
		if (options.count)
			print_error("no argument ends in .cu, .c or .cpp");
		print_error("usage: heddle run [OPTION]... FILE.cu "
			    "[ARGUMENT]...");
		return CLI_USAGE_ERROR;
	}
	strlist_add(&options, *arguments);
	if (!program_build(&options, &program))
		return EXIT_FAILURE;

	strlist_add(&command, path_without_suffix(*arguments));
	strlist_add_array(&command, (const char *const *)arguments + 1);
	execute(&program, &command);
	print_error("cannot run %s: %s", *arguments, strerror(errno));
	return EXIT_FAILURE;
}
