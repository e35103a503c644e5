/*
 * Surviving a kernel's illegal access on a CPU.
 *
 * Each work-group runs inside run_group, and a fault jumps back there, so the
 * driver sees a group that has finished.  Other threads may be waiting for the
 * one that faulted, so it signals all that are in a kernel to jump back too.
 * Groups that have yet to start are skipped.  The queues then drain, and the
 * next wait makes the error sticky.
 *
 * A group does not say which device it is on, so a fault ends the context of
 * every CPU device that has kernels in flight.
 */
#include "config.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "runtime/device/device.h"

#define SIGNAL_STACK_SIZE (64 << 10)

/* A thread of the driver's.  These are never freed. */
struct worker {
	char signal_stack[SIGNAL_STACK_SIZE]; /* for when its own is full */
	struct worker *next;
	pthread_t thread;
	atomic_bool inside; /* a kernel */
	sigjmp_buf way_back;
	siginfo_t signal;
};

static struct worker *_Atomic workers;
/* A bit for each device. */
static atomic_uint in_flight, faulted;
static bool strict;	/* some device is */
static bool watching;	/* the handlers were ours after the last wait */
static char stop_token; /* its address marks the signals that we send */

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, rt_guarded) kernels; /* guarded by the lock above */

static unsigned
bit_of(const struct rt_device *device)
{
	return 1U << device->ordinal;
}

void
rt_guard_add(struct rt_guarded *kernel, const struct image_kernel *info)
{
	pthread_mutex_lock(&lock);
	kernel->info = info;
	LIST_INSERT_HEAD(&kernels, kernel, link);
	pthread_mutex_unlock(&lock);
}

void
rt_guard_remove(struct rt_guarded *kernel)
{
	pthread_mutex_lock(&lock);
	if (kernel->info)
		LIST_REMOVE(kernel, link);
	pthread_mutex_unlock(&lock);
}

/* Overloads share an entry; of those, the latest to be launched. */
static const struct rt_guarded *
find_kernel(const char *entry, bool *ambiguous)
{
	const struct rt_guarded *kernel, *found = NULL;

	*ambiguous = false;
	LIST_FOREACH(kernel, &kernels, link) {
		if (strcmp(kernel->info->entry, entry) != 0)
			continue;
		*ambiguous |= found && found->info != kernel->info;
		if (!found || kernel->launch > found->launch)
			found = kernel;
	}
	return found;
}

static bool
is_ours(const char *entry)
{
	bool ambiguous;

	pthread_mutex_lock(&lock);
	bool found = find_kernel(entry, &ambiguous) != NULL;
	pthread_mutex_unlock(&lock);
	return found;
}

static void
report(const struct rt_group *group, const siginfo_t *signal)
{
	char place[48] = "misaligned or far outside any memory";
	bool ambiguous;

	if (strict)
		strcpy(place,
		    "to the host's memory, misaligned, or far astray");
	/* x86-64 gives no address for these. */
	if (signal->si_code != SI_KERNEL)
		snprintf(place, sizeof place, "at address %#zx",
		    (size_t)signal->si_addr);
	pthread_mutex_lock(&lock);

	const struct rt_guarded *kernel = find_kernel(group->entry, &ambiguous);
	if (kernel)
		rt_warn("kernel %s at %s%s made an illegal memory access, %s",
		    kernel->info->display_name, kernel->info->location,
		    ambiguous ? ", or another of that name," : "", place);
	pthread_mutex_unlock(&lock);
	rt_warn(
	    "to find the line and the thread, run the program under `heddle check`");
}

static bool
is_stop(const siginfo_t *signal)
{
	return signal->si_code == SI_QUEUE &&
	    signal->si_value.sival_ptr == &stop_token;
}

static bool
filter_signal(const struct rt_fault *fault)
{
	bool stop = is_stop(fault->info);

	for (struct worker *worker = workers;
	    worker && (stop || fault->info->si_code > 0);
	    worker = worker->next) {
		if (!worker->inside ||
		    !pthread_equal(worker->thread, pthread_self()))
			continue;
		worker->inside = false;
		worker->signal = *fault->info;
		pthread_sigmask(SIG_SETMASK, &fault->context->uc_sigmask, NULL);
		siglongjmp(worker->way_back, 1);
	}
	if (fault->info->si_code > 0 &&
	    !(rt_observer && rt_observer->faulted(fault)))
		rt_blame_kernel(fault);
	return stop;
}

/* Null for want of memory. */
static struct worker *
add_worker(void)
{
	struct worker *worker = mmap(NULL, sizeof *worker,
	    PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	sigset_t faults;
	stack_t stack;

	if (worker == MAP_FAILED)
		return NULL;
	if (sigaltstack(NULL, &stack) == 0 && stack.ss_flags & SS_DISABLE)
		sigaltstack(&(stack_t){.ss_sp = worker->signal_stack,
				.ss_size = SIGNAL_STACK_SIZE},
		    NULL);
	/* The thread has the mask of the one that started the driver. */
	sigemptyset(&faults);
	sigaddset(&faults, SIGSEGV);
	sigaddset(&faults, SIGBUS);
	pthread_sigmask(SIG_UNBLOCK, &faults, NULL);
	worker->thread = pthread_self();
	worker->next = workers;
	while (!atomic_compare_exchange_weak(&workers, &worker->next, worker))
		continue;
	return worker;
}

/* Returns whether any of the contexts had not ended before. */
static bool
end_contexts(void)
{
	unsigned devices = in_flight;

	return devices & ~atomic_fetch_or(&faulted, devices);
}

static void
recover(const struct worker *self, const struct rt_group *group)
{
	if (!end_contexts() || is_stop(&self->signal))
		return;
	for (struct worker *worker = workers; worker; worker = worker->next)
		if (worker->inside)
			pthread_sigqueue(worker->thread, SIGSEGV,
			    (union sigval){.sival_ptr = &stop_token});
	report(group, &self->signal);
}

static void
run_guarded(void *arguments, void *context, size_t x, size_t y, size_t z,
    const struct rt_group *group)
{
	static _Thread_local struct worker *self;
	const rt_group_function function = (rt_group_function)group->function;

	if (!self)
		self = add_worker();
	/* With none of ours in flight, it is another's kernel of that name. */
	if (!self || !in_flight) {
		function(arguments, context, x, y, z);
		return;
	}
	if (sigsetjmp(self->way_back, 0)) {
		recover(self, group);
		return;
	}
	/* In this order, either we see the fault or its thread sees us. */
	self->inside = true;
	if (faulted & in_flight)
		(void)end_contexts();
	else
		function(arguments, context, x, y, z);
	atomic_store_explicit(&self->inside, false, memory_order_release);
}

static void
run_group(void *arguments, void *context, size_t x, size_t y, size_t z,
    struct rt_group *group)
{
	uint64_t led_since = rt_waking_enter(group, x);

	run_guarded(arguments, context, x, y, z, group);
	rt_waking_leave(group, x, led_since);
}

void
rt_guard_start(struct rt_device *device)
{
	device->guarded = device->quirks & RT_QUIRK_KERNEL_LIBRARIES &&
	    rt_groups_intercept(run_group, is_ours);
	if (device->guarded)
		rt_waking_start(device);
	strict |= device->strict;
	if (rt_is_checked())
		rt_fault_signals_take(filter_signal);
}

void
rt_guard_launch(const struct rt_device *device, struct rt_guarded *kernel,
    bool any_workers_do)
{
	static uint64_t launches;

	if (!watching || !kernel->launch)
		rt_fault_signals_take(filter_signal);
	watching = true;
	atomic_store_explicit(&kernel->launch, ++launches,
	    memory_order_relaxed);
	if (!in_flight || !any_workers_do)
		rt_waking_spare(any_workers_do);
	if (!(in_flight & bit_of(device)))
		in_flight |= bit_of(device);
	if (!device->guarded)
		rt_blame_note(kernel->info);
}

bool
rt_guard_faulted(const struct rt_device *device)
{
	return faulted & bit_of(device);
}

/* After a fault, a signal that we sent may still be on its way. */
static void
stand_down(const struct rt_device *device)
{
	in_flight &= ~bit_of(device);
	if (!in_flight)
		rt_waking_spare(false);
	if (!in_flight && !faulted && !rt_is_checked())
		rt_fault_signals_return();
}

void
rt_guard_waited(const struct rt_device *device)
{
	watching = false;
	if (TAILQ_EMPTY(&device->context.busy))
		stand_down(device);
}

void
rt_guard_discard(const struct rt_device *device)
{
	watching = false;
	faulted &= ~bit_of(device);
	stand_down(device);
}
