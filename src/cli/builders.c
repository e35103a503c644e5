/*
 * heddle builders: what a program's runtime starts to build its kernels ahead.
 * Standard output is the file of errands, and standard input a pipe that the
 * program holds open.  See src/runtime/kernel/builders.c.
 */
#include "config.h"

#include <fcntl.h>
#include <heddle/api/builder.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/cli.h"

/* When the pipe closes, the system kills our group, a driver's linker included. */
static bool
end_with_program(void)
{
	return setpgid(0, 0) == 0 &&
	    fcntl(STDIN_FILENO, F_SETOWN, -getpid()) == 0 &&
	    fcntl(STDIN_FILENO, F_SETSIG, SIGKILL) == 0 &&
	    fcntl(STDIN_FILENO, F_SETFL, O_ASYNC) == 0 &&
	    poll(&(struct pollfd){.fd = STDIN_FILENO}, 1, 0) == 0;
}

int
cli_builders(char **arguments)
{
	if (!*arguments || isatty(STDIN_FILENO) || !end_with_program()) {
		print_error("heddle builders is for the runtime to start");
		return CLI_USAGE_ERROR;
	}
	for (long left = strtol(*arguments, NULL, 10); left > 0; left--)
		if (fork() == 0)
			_exit(sched_setscheduler(0, SCHED_IDLE,
				  &(struct sched_param){0}) != 0 ||
			    __heddleBuildAhead(STDOUT_FILENO));
	return EXIT_SUCCESS;
}
