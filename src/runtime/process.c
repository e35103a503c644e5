/*
 * Leaving the user's process as it was found.
 *
 * PoCL and Intel's CPU driver replace signal handlers when they start and when
 * they build, and PoCL 7.1 calls rand().  Every driver crashes if it is still
 * building when exit() destroys its compiler.
 */
#include "config.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

#include "runtime/device.h"

#define SIGNAL_COUNT 32 /* drivers leave the real-time signals alone */

static unsigned depth;
static struct sigaction handlers[SIGNAL_COUNT];
static stack_t signal_stack;
static char *random_state;
static atomic_bool exiting;
static bool forked;

void
rt_process_save(void)
{
	static int32_t stand_in[32];

	if (depth++ > 0)
		return;
	for (int i = 1; i < SIGNAL_COUNT; i++)
		sigaction(i, NULL, &handlers[i]);
	/* PoCL 3.1 aborts if it cannot learn how its linker ended. */
	if (handlers[SIGCHLD].sa_handler == SIG_IGN)
		signal(SIGCHLD, SIG_DFL);
	sigaltstack(NULL, &signal_stack);
	random_state =
	    initstate((unsigned)rt_now(), (char *)stand_in, sizeof stand_in);
}

void
rt_process_restore(void)
{
	if (--depth > 0)
		return;
	setstate(random_state);
	sigaltstack(&signal_stack, NULL);
	for (int i = 1; i < SIGNAL_COUNT; i++) {
		struct sigaction now;

		if (sigaction(i, NULL, &now) == 0 &&
		    now.sa_handler != handlers[i].sa_handler)
			sigaction(i, &handlers[i], NULL);
	}
}

static void
finish_work(void)
{
	if (atomic_exchange(&exiting, true))
		return;
	/* An exit from a callback or a signal handler would wait for itself. */
	if (rt_thread.in_callback || rt_thread.depth > 0 || forked)
		return;

	RT_API_CALL;
	rt_devices_finish();
}

/* Called again after each build, so as to precede what that left to destroy. */
void
rt_process_watch_exit(void)
{
	(void)atexit(finish_work); /* without it, only an untidy exit suffers */
}

bool
rt_process_exiting(void)
{
	return exiting;
}

/* A fork copies neither the drivers' threads nor one that holds the lock. */
static void
enter_child(void)
{
	forked = true;
	rt_lock_reset();
}

cudaError_t
rt_process_watch_forks(void)
{
	return pthread_atfork(NULL, NULL, enter_child) ? rt_no_memory()
						       : cudaSuccess;
}

cudaError_t
rt_process_check_fork(void)
{
	return forked
	    ? rt_refuse(cudaErrorInitializationError,
		  "this process was forked from one that had already used CUDA; fork before the first CUDA call")
	    : cudaSuccess;
}
