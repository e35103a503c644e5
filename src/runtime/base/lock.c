/* The one lock, the clock, and the state of each thread and of the calls. */
#include "config.h"

#include <pthread.h>
#include <time.h>

#include "runtime/base/base.h"

_Thread_local struct rt_thread rt_thread;
struct rt_calls rt_calls;
const struct rt_observer *rt_observer;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

uint64_t
rt_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (uint64_t)now.tv_sec * RT_SECOND + now.tv_nsec;
}

void
rt_lock(void)
{
	pthread_mutex_lock(&lock);
}

void
rt_unlock(void)
{
	pthread_mutex_unlock(&lock);
}

bool
rt_lock_within(uint64_t time)
{
	uint64_t deadline = rt_now() + time;

	return pthread_mutex_clocklock(&lock, CLOCK_MONOTONIC,
		   &(struct timespec){(time_t)(deadline / RT_SECOND),
		       (long)(deadline % RT_SECOND)}) == 0;
}

void
rt_sleep(uint64_t time)
{
	rt_unlock();
	nanosleep(&(struct timespec){(time_t)(time / RT_SECOND),
		      (long)(time % RT_SECOND)},
	    NULL);
	rt_lock();
}

void
rt_pause(void)
{
	rt_sleep(RT_SECOND / 10000);
}

void
rt_lock_reset(void)
{
	pthread_mutex_init(&lock, NULL);
}
