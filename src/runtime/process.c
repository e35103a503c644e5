/*
 * Leaving the user's process as it was found.
 *
 * PoCL and Intel's CPU driver replace signal handlers when they start and when
 * they build, and PoCL 7.1 calls rand().  Every driver crashes if it is still
 * building when exit() destroys its compiler.
 */
#include "config.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "runtime/device.h"

#define SIGNAL_COUNT 32 /* drivers leave the real-time signals alone */

static unsigned depth;
static struct sigaction handlers[SIGNAL_COUNT];
static stack_t signal_stack;
static char *random_state;
static atomic_bool exiting;
static pid_t owner; /* of the drivers' threads, which a fork does not copy */

void
rt_process_save(void)
{
	static int32_t stand_in[32];

	if (depth++ > 0)
		return;
	for (int i = 1; i < SIGNAL_COUNT; i++)
		sigaction(i, NULL, &handlers[i]);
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
	if (rt_thread.in_callback || rt_thread.depth > 0 || getpid() != owner)
		return;

	RT_API_CALL;
	rt_devices_finish();
}

/* Called again after each build, so as to precede what that left to destroy. */
void
rt_process_watch_exit(void)
{
	owner = getpid();
	(void)atexit(finish_work); /* without it, only an untidy exit suffers */
}

bool
rt_process_exiting(void)
{
	return exiting;
}
