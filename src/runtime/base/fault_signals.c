/*
 * Seeing SIGSEGV and SIGBUS before the program does, and passing on those that
 * are its own.
 *
 * A program may install a handler over ours, and call ours from it.  If we then
 * went in front again with the same function, the two would call each other for
 * ever.  So there are several of ours, and each stands for one of the
 * program's.
 */
#include "config.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "runtime/base/base.h"

#define HANDLERS(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7)
#define HANDLER_COUNT 8

static struct chain {
	int number;
	unsigned used;
	struct sigaction displaced[HANDLER_COUNT];
} chains[] = {{.number = SIGSEGV}, {.number = SIGBUS}};

static rt_fault_filter lasting_filter, filter;
static bool borrowed; /* a handler of the program's is displaced */

static void
handle(unsigned index, int number, siginfo_t *info, void *context, void *frame)
{
	const struct sigaction *next =
	    &chains[number == SIGBUS].displaced[index];
	bool sent = info->si_code <= 0;
	bool unhandled =
	    next->sa_handler == SIG_DFL || next->sa_handler == SIG_IGN;
	struct rt_fault fault = {info, context, frame, unhandled};

	if ((lasting_filter && lasting_filter(&fault)) ||
	    (filter && filter(&fault)) || (sent && next->sa_handler == SIG_IGN))
		return;
	if (unhandled || next->sa_flags & SA_RESETHAND)
		signal(number, SIG_DFL);
	if (unhandled) {
		/* A faulting instruction runs again, and ends the process. */
		if (sent)
			raise(number);
	} else if (next->sa_flags & SA_SIGINFO) {
		next->sa_sigaction(number, info, context);
	} else {
		next->sa_handler(number);
	}
}

#define X(index) \
	static void handler_##index(int number, siginfo_t *info, \
	    void *context) \
	{ \
		handle(index, number, info, context, \
		    __builtin_return_address(0)); \
	}
HANDLERS(X)
#undef X

static void (*const handlers[HANDLER_COUNT])(int, siginfo_t *, void *) = {
#define X(index) handler_##index,
    HANDLERS(X)
#undef X
};

/* What is installed.  Returns the one that it stands for if it is ours. */
static const struct sigaction *
look(const struct chain *chain, struct sigaction *now)
{
	sigaction(chain->number, NULL, now);
	for (unsigned i = 0; i < chain->used; i++)
		if (now->sa_sigaction == handlers[i])
			return &chain->displaced[i];
	return NULL;
}

static void
displace(struct chain *chain, struct sigaction action)
{
	unsigned index = 0;

	while (index < chain->used && index < HANDLER_COUNT - 1 &&
	    chain->displaced[index].sa_handler != action.sa_handler)
		index++;
	chain->used = rt_max(chain->used, index + 1);
	chain->displaced[index] = action;
	borrowed |= action.sa_handler != SIG_DFL;
	/* The mask and the other flags stay as the program's handler wants. */
	action.sa_sigaction = handlers[index];
	action.sa_flags =
	    (int)(action.sa_flags & ~SA_RESETHAND) | SA_SIGINFO | SA_ONSTACK;
	sigaction(chain->number, &action, NULL);
}

static void
go_in_front(void)
{
	for (size_t i = 0; i < RT_COUNT(chains); i++) {
		struct sigaction now;

		if (!look(&chains[i], &now))
			displace(&chains[i], now);
	}
}

void
rt_fault_signals_take(rt_fault_filter new_filter)
{
	filter = new_filter;
	go_in_front();
}

void
rt_fault_signals_keep(rt_fault_filter new_filter)
{
	lasting_filter = new_filter;
	go_in_front();
}

/* Also when the runtime is in a library that gets unloaded. */
__attribute__((destructor(101))) static void
withdraw(void)
{
	for (size_t i = 0; i < RT_COUNT(chains); i++) {
		struct sigaction now;
		const struct sigaction *displaced = look(&chains[i], &now);

		if (displaced)
			sigaction(chains[i].number, displaced, NULL);
	}
}

void
rt_fault_signals_return(void)
{
	if (lasting_filter)
		return;
	if (borrowed)
		withdraw();
	borrowed = false;
}

bool
rt_fault_is_first(void)
{
	static atomic_flag taken = ATOMIC_FLAG_INIT;

	if (!atomic_flag_test_and_set(&taken))
		return true;
	sleep(2);
	return false;
}
