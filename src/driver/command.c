/*
 * Running the other tools.
 */
#include "config.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "driver/dialect/dialect.h"
#include "driver/driver.h"

pid_t
command_start(const struct settings *settings, const struct strlist *command,
    const char *errors)
{
	if (settings->verbose) {
		struct strbuf line = {0};

		for (size_t i = 0; i < command->count; i++)
			strbuf_add_text(&line,
			    str_format(" %s", str_quote(command->items[i])));
		fprintf(stderr, "#$%s\n", line.data);
	}
	return settings->dry_run ? 0 : process_start(command, NULL, errors);
}

bool
command_wants_colours(void)
{
	return isatty(STDERR_FILENO) && !getenv("NO_COLOR");
}

bool
command_finish(pid_t child, const struct strlist *command)
{
	int status = child ? process_wait(child) : 0;

	if (status > 128 && status < 128 + NSIG)
		return print_error("%s: %s", command->items[0],
		    strsignal(status - 128));
	return status == 0;
}

bool
command_run(const struct settings *settings, const struct strlist *command)
{
	return command_finish(command_start(settings, command, NULL), command);
}

bool
command_compile(const struct settings *settings, struct strlist *command)
{
	const char *log = process_temporary("log");
	struct strlist printed = {0};
	struct strbuf text;

	if (command_wants_colours())
		strlist_add(command, "-fdiagnostics-color");

	bool succeeded =
	    command_finish(command_start(settings, command, log), command);
	struct diagnostics diagnostics = diagnostics_read(log);

	if (!missing_report(&diagnostics, &printed) && file_read(log, &text))
		fputs(text.data, stderr);
	return succeeded;
}
