/*
 * Leaving the user's process as it was found.
 *
 * PoCL and Intel's CPU driver replace signal handlers when they start and when
 * they build.  PoCL 7.1 calls rand() on its own threads, and an LLVM built for
 * a C library without arc4random calls srand() and rand() to name its files.
 *
 * The program's other threads run meanwhile, and may draw numbers or install
 * handlers themselves, so only what a driver did is undone.
 */
#include "config.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/single_threaded.h>
#include <unistd.h>

#include "runtime/base/base.h"

#define SIGNAL_COUNT 32 /* drivers leave the real-time signals alone */

static struct sigaction handlers[SIGNAL_COUNT];
static unsigned saves;
static _Thread_local stack_t signal_stack;
static sigset_t start_mask;
static char *random_state;
static const char *late_libraries;
static unsigned child_expectations;
static bool ignored_children;
static bool forked;

static bool
is_drivers(const struct sigaction *action)
{
	return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN &&
	    rt_address_is_drivers((const void *)action->sa_handler);
}

/* PoCL 3.1 aborts if it cannot learn how its linker ended. */
void
rt_process_expect_children(void)
{
	struct sigaction now;

	child_expectations++;
	if (sigaction(SIGCHLD, NULL, &now) == 0 && now.sa_handler == SIG_IGN) {
		ignored_children = true;
		signal(SIGCHLD, SIG_DFL);
	}
}

void
rt_process_forget_children(void)
{
	struct sigaction now;

	if (--child_expectations > 0 || !ignored_children)
		return;
	ignored_children = false;
	if (sigaction(SIGCHLD, NULL, &now) == 0 && now.sa_handler == SIG_DFL)
		signal(SIGCHLD, SIG_IGN);
}

void
rt_process_save(void)
{
	rt_process_expect_children();
	for (int i = 1; i < SIGNAL_COUNT; i++) {
		struct sigaction now;

		/* Another thread's build may have replaced it already. */
		if (sigaction(i, NULL, &now) == 0 &&
		    (saves == 0 || !is_drivers(&now)))
			handlers[i] = now;
	}
	saves++;
	sigaltstack(NULL, &signal_stack);
}

void
rt_process_restore(void)
{
	saves--;
	sigaltstack(&signal_stack, NULL);
	for (int i = 1; i < SIGNAL_COUNT; i++) {
		struct sigaction now;

		if (sigaction(i, NULL, &now) == 0 &&
		    now.sa_handler != handlers[i].sa_handler &&
		    is_drivers(&now))
			sigaction(i, &handlers[i], NULL);
	}
	rt_process_forget_children();
}

/* Drivers want only numbers that differ, between processes too. */
static long
drivers_random(void)
{
	static atomic_uint_fast64_t count;
	uint64_t mixed = (rt_now() + ++count + ((uint64_t)getpid() << 40)) *
	    0x9e3779b97f4a7c15U;

	return (long)((mixed ^ mixed >> 32) * 0x9e3779b97f4a7c15U >> 33);
}

static int
drivers_rand(void)
{
	return (int)drivers_random();
}

static void
drivers_seed(RT_UNUSED unsigned seed)
{
}

static void
redirect_random(const char *library)
{
	struct rt_import imports[] = {
	    {.name = "rand", .replacement = (void *)drivers_rand},
	    {.name = "random", .replacement = (void *)drivers_random},
	    {.name = "srand", .replacement = (void *)drivers_seed},
	    {.name = "srandom", .replacement = (void *)drivers_seed},
	};

	rt_imports_redirect(library, imports, RT_COUNT(imports));
}

/* Stands for dlopen, on a thread that may not have the lock. */
static void *
open_late_library(const char *path, int flags)
{
	void *library = dlopen(path, flags);

	if (library)
		rt_process_follow_libraries(late_libraries);
	return library;
}

void
rt_process_follow_libraries(const char *name)
{
	late_libraries = name;
	redirect_random(name);
	rt_imports_redirect(name,
	    &(struct rt_import){.name = "dlopen",
		.replacement = (void *)open_late_library},
	    1);
}

static bool
is_synchronous(int number)
{
	return number == SIGSEGV || number == SIGBUS || number == SIGFPE ||
	    number == SIGILL || number == SIGTRAP || number == SIGSYS;
}

/*
 * A signal that the program handles waits until its handler is back, and the
 * drivers' threads, which inherit the mask, never take it.
 *
 * A driver's calls can be redirected only once it has started.  Until then
 * rand() gets another state, if there is no other thread to draw from it.
 */
void
rt_process_before_drivers(void)
{
	static int32_t stand_in[32];
	sigset_t handled;

	rt_objects_note_program();
	rt_process_save();
	sigemptyset(&handled);
	for (int i = 1; i < SIGNAL_COUNT; i++)
		if (handlers[i].sa_handler != SIG_DFL && !is_synchronous(i))
			sigaddset(&handled, i);
	pthread_sigmask(SIG_BLOCK, &handled, &start_mask);
	if (__libc_single_threaded)
		random_state = initstate((unsigned)rt_now(), (char *)stand_in,
		    sizeof stand_in);
}

void
rt_process_after_drivers(void)
{
	redirect_random(NULL);
	if (random_state)
		setstate(random_state);
	rt_process_restore();
	pthread_sigmask(SIG_SETMASK, &start_mask, NULL);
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

bool
rt_process_forked(void)
{
	return forked;
}

cudaError_t
rt_process_check_fork(void)
{
	return forked
	    ? rt_refuse(cudaErrorInitializationError,
		  "this process was forked from one that had already used CUDA; fork before the first CUDA call")
	    : cudaSuccess;
}

bool
rt_process_start_thread(void *(*run)(void *))
{
	pthread_attr_t attributes;
	pthread_t thread;
	sigset_t all;

	sigfillset(&all);
	pthread_attr_init(&attributes);
	pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
	pthread_attr_setsigmask_np(&attributes, &all);

	int status = pthread_create(&thread, &attributes, run, NULL);

	pthread_attr_destroy(&attributes);
	return status == 0;
}
