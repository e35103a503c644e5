/* Telling a user at a terminal that a long pause is a kernel's build. */
#include "config.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "runtime/kernel/kernel.h"

/* In seconds. */
#define QUIET_TIME 2

struct rt_progress {
	pthread_t thread;
	sem_t ended;
	const char *name;
};

/* The line is short, so that it does not wrap and can be erased. */
static void *
show(void *data)
{
	struct rt_progress *progress = data;
	struct timespec next;
	int seconds = QUIET_TIME;
	sigset_t all;

	/* Signals are for the program's own threads. */
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, NULL);
	(void)clock_gettime(CLOCK_REALTIME, &next);
	next.tv_sec += seconds;
	while (sem_timedwait(&progress->ended, &next) != 0) {
		if (errno == EINTR)
			continue;
		dprintf(STDERR_FILENO, "\rheddle: building kernel %.40s (%d s)",
		    progress->name, seconds++);
		next.tv_sec++;
	}
	if (seconds > QUIET_TIME)
		dprintf(STDERR_FILENO, "\r\033[K");
	return NULL;
}

struct rt_progress *
rt_progress_begin(const struct image_kernel *kernel)
{
	struct rt_progress *progress =
	    isatty(STDERR_FILENO) ? malloc(sizeof *progress) : NULL;

	if (!progress)
		return NULL;
	progress->name = kernel->display_name;
	if (sem_init(&progress->ended, 0, 0) == 0 &&
	    pthread_create(&progress->thread, NULL, show, progress) == 0)
		return progress;
	free(progress);
	return NULL;
}

void
rt_progress_end(struct rt_progress *progress)
{
	if (!progress)
		return;
	(void)sem_post(&progress->ended);
	(void)pthread_join(progress->thread, NULL);
	(void)sem_destroy(&progress->ended);
	free(progress);
}
