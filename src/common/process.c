/*
 * Child processes and temporary files, neither of which outlives the command.
 */
#include "config.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/common.h"

#define CLEANING_ROUNDS 3

struct temporary {
	struct temporary *next;
	const char *path;
};

/* The signal handler reads these; each changes in one store. */
static const char *volatile directory, *volatile unfinished;
static struct temporary *volatile temporaries;
static volatile pid_t children[8];

bool
process_end_output(bool complete)
{
	struct stat status;

	/* Never a link, which may be /dev/stdout. */
	if (!complete && unfinished && lstat(unfinished, &status) == 0 &&
	    S_ISREG(status.st_mode))
		unlink(unfinished);
	unfinished = NULL;
	return complete;
}

void
process_clean_up(void)
{
	for (size_t i = 0; i < COUNT_OF(children); i++) {
		if (children[i] > 0) {
			kill(children[i], SIGTERM);
			waitpid(children[i], NULL, 0);
			children[i] = 0;
		}
	}
	process_end_output(false);
	/* A child's own child may still make a file, until the directory has gone. */
	for (int round = 0; round < CLEANING_ROUNDS; round++) {
		for (const struct temporary *at = temporaries; at;
		    at = at->next)
			if (unlink(at->path) != 0)
				rmdir(at->path);
		if (!directory || rmdir(directory) == 0)
			break;
	}
	temporaries = NULL;
	directory = NULL;
}

static void
interrupted(int number)
{
	process_clean_up();
	raise(number);
}

static void
arrange_clean_up(void)
{
	static const int signals[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM, SIGABRT,
	    SIGSEGV, SIGQUIT, SIGXCPU, SIGXFSZ};
	static bool arranged;
	struct sigaction action = {.sa_handler = interrupted,
	    .sa_flags = SA_RESETHAND};

	if (arranged)
		return;
	arranged = true;
	atexit(process_clean_up);
	/* If our parent ignored it, there would be no status to wait for. */
	signal(SIGCHLD, SIG_DFL);
	/* The value that exec assumes; gcc finds its own parts through it. */
	setenv("PATH", "/usr/bin:/bin", 0);
	for (size_t i = 0; i < COUNT_OF(signals); i++) {
		struct sigaction old;

		if (sigaction(signals[i], NULL, &old) == 0 &&
		    old.sa_handler == SIG_DFL)
			sigaction(signals[i], &action, NULL);
	}
}

void
process_begin_output(const char *path)
{
	arrange_clean_up();
	unfinished = path;
}

void
process_remove_at_exit(const char *path)
{
	struct temporary *file = pool_allocate(sizeof *file);

	arrange_clean_up();
	*file = (struct temporary){temporaries, path};
	temporaries = file;
}

const char *
process_temporary(const char *name)
{
	static unsigned serial;

	arrange_clean_up();
	if (!directory) {
		const char *parent = getenv("TMPDIR");

		if (!parent || !file_is_directory(parent))
			parent = "/tmp";
		directory = mkdtemp(
		    str_format("%s/heddle-XXXXXX", path_absolute(parent)));
		if (!directory) {
			print_error("cannot make a directory in %s: %s", parent,
			    strerror(errno));
			exit(EXIT_FAILURE);
		}
	}

	const char *path = str_format("%s/%u-%s", directory, ++serial, name);
	process_remove_at_exit(path);
	return path;
}

static void
replace_child(pid_t old, pid_t new)
{
	for (size_t i = 0; i < COUNT_OF(children); i++) {
		if (children[i] == old) {
			children[i] = new;
			return;
		}
	}
}

static int
redirect(posix_spawn_file_actions_t *actions, int descriptor, const char *path)
{
	if (!path)
		return 0;
	return posix_spawn_file_actions_addopen(actions, descriptor, path,
	    O_WRONLY | O_CREAT | O_TRUNC, 0666);
}

pid_t
process_start(const struct strlist *command, const char *output,
    const char *errors)
{
	posix_spawn_file_actions_t actions;
	pid_t child = -1;

	arrange_clean_up();
	int error = posix_spawn_file_actions_init(&actions);
	if (!error) {
		error = redirect(&actions, STDOUT_FILENO, output);
		if (!error)
			error = redirect(&actions, STDERR_FILENO, errors);
		if (!error)
			error =
			    posix_spawnp(&child, command->items[0], &actions,
				NULL, (char *const *)command->items, environ);
		posix_spawn_file_actions_destroy(&actions);
	}
	if (error) {
		print_error("cannot run %s: %s", command->items[0],
		    strerror(error));
		return -1;
	}
	replace_child(0, child);
	return child;
}

int
process_wait(pid_t child)
{
	int status;

	if (child < 0)
		return 127;
	while (waitpid(child, &status, 0) < 0)
		if (errno != EINTR)
			return 127;
	replace_child(child, 0);
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static bool
has_ended(pid_t child)
{
	siginfo_t info = {0};

	return waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
	    info.si_pid == child;
}

int
process_wait_within(pid_t child, unsigned seconds)
{
	const unsigned looks_a_second = 100;

	for (unsigned i = 0; child > 0 && !has_ended(child); i++) {
		if (i == seconds * looks_a_second) {
			/* In a hung driver, it may not die for a long time. */
			kill(child, SIGKILL);
			replace_child(child, 0);
			return PROCESS_TIMED_OUT;
		}
		usleep(1000000 / looks_a_second);
	}
	return process_wait(child);
}

bool
process_exists(const char *program)
{
	const char *path = getenv("PATH");
	char *rest = str_format("%s", path ? path : "");

	for (const char *entry; (entry = strsep(&rest, ":"));) {
		const char *file =
		    str_format("%s/%s", *entry ? entry : ".", program);

		if (access(file, X_OK) == 0)
			return true;
	}
	return false;
}
