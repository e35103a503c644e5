/*
 * Having as many of PoCL's threads awake as a launch can use.
 *
 * PoCL wakes all its threads twice for each launch, which on 16 cores takes far
 * longer than a small kernel runs.  So while the kernels in flight are all in
 * the warp form, where one worker can do the work of all, it wakes just one.
 * That helper wakes the rest if it finds the first thread still at work.
 *
 * A thread that has gone to sleep also comes late to the next launch.  So one that
 * has been at work stays awake for as long again, up to a limit, as OpenMP's do.
 */
#include "config.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "runtime/device/device.h"

/* In nanoseconds: about what it takes to wake a thread. */
#define PATIENCE 15000
#define MAX_VIGIL 100000

static pthread_cond_t *_Atomic sleepers; /* where PoCL's idle threads wait */
static atomic_uint calls;		 /* to those threads */
static atomic_bool may_spare, sparing;
static atomic_bool leading;   /* a thread is in a work-group, and came first */
static atomic_bool all_woken; /* since that thread came */

/* PoCL's other conditions, of events and queues, are on the heap. */
static int
wake_some(pthread_cond_t *condition)
{
	if (!sleepers && rt_address_is_drivers(condition))
		sleepers = condition;
	calls += condition == sleepers;
	return sparing && condition == sleepers
	    ? pthread_cond_signal(condition)
	    : pthread_cond_broadcast(condition);
}

/* PoCL calls its threads while it holds the mutex, so no call is missed. */
static int
sleep_late(pthread_cond_t *condition, pthread_mutex_t *mutex)
{
	static _Thread_local uint64_t woken, bedtime;

	if (condition != sleepers)
		return pthread_cond_wait(condition, mutex);

	uint64_t now = rt_now(), worked = woken ? now - woken : 0;
	unsigned seen = calls;

	if (worked > PATIENCE)
		bedtime = rt_max(bedtime, now + rt_min(worked, MAX_VIGIL));
	if (now < bedtime) {
		pthread_mutex_unlock(mutex);
		while (calls == seen && rt_now() < bedtime)
			sched_yield();
		pthread_mutex_lock(mutex);
	}

	int status = calls == seen ? pthread_cond_wait(condition, mutex) : 0;

	woken = rt_now();
	return status;
}

void
rt_waking_start(const struct rt_device *device)
{
	static struct rt_import imports[] = {{.name = "pthread_cond_broadcast",
						 .replacement =
						     (void *)wake_some},
	    {.name = "pthread_cond_wait", .replacement = (void *)sleep_late}};

	may_spare = device->compute_units > 2;
	rt_imports_redirect("libpocl-devices-pthread", imports,
	    RT_COUNT(imports));
}

void
rt_waking_spare(bool spare)
{
	sparing = spare && may_spare;
}

static void
wake_all(void)
{
	(void)pthread_cond_broadcast(sleepers);
	all_woken = true;
}

uint64_t
rt_waking_enter(const struct rt_group *group, size_t number)
{
	if (!sleepers || !may_spare)
		return 0;

	uint64_t deadline = rt_now() + PATIENCE;

	while (leading || atomic_exchange(&leading, true)) {
		/* The first two of a launch cannot tell whose waking that was. */
		if (all_woken && number > 1)
			return 0;
		if (!sparing || rt_now() > deadline) {
			wake_all();
			return 0;
		}
	}
	all_woken = false;
	if (number == 0 && group->was_long)
		wake_all();
	return rt_now();
}

void
rt_waking_leave(struct rt_group *group, size_t number, uint64_t led_since)
{
	if (!led_since)
		return;
	if (number == 0)
		group->was_long = rt_now() - led_since > 2 * PATIENCE;
	leading = false;
}
