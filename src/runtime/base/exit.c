/*
 * Having exit() run the runtime's handler before any of a driver's.  Handlers run
 * latest first, so ours is added again whenever a driver may have added one.
 */
#include "config.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "runtime/base/base.h"

/* What C++ registers a static object's destructor with. */
int __cxa_atexit(void (*function)(void *), void *data, void *owner);

static void (*exit_handler)(void);
static atomic_bool exiting;

void
rt_process_on_exit(void (*handler)(void))
{
	exit_handler = handler;
}

/* A compiler adds handlers as it goes. */
static int
add_drivers_handler(void (*function)(void *), void *data, void *owner)
{
	int status = __cxa_atexit(function, data, owner);

	(void)atexit(exit_handler);
	return status;
}

/* Called again after each build, for the libraries that it may have loaded. */
void
rt_process_watch_exit(void)
{
	(void)atexit(
	    exit_handler); /* without it, only an untidy exit suffers */
}

void
rt_process_watch_drivers_exit(void)
{
	rt_imports_redirect(NULL,
	    &(struct rt_import){.name = "__cxa_atexit",
		.replacement = (void *)add_drivers_handler},
	    1);
}

bool
rt_process_begin_exit(void)
{
	return atomic_exchange(&exiting, true);
}

bool
rt_process_exiting(void)
{
	return exiting;
}
