/*
 * When commands ran.
 *
 * A driver with no timer, such as rusticl 22.3, gives the same times for every
 * command.  There the host's clock stands in: a command ended when the driver
 * called back, and started when it was queued or when the one before ended.
 */
#include "config.h"

#include <pthread.h>
#include <stdlib.h>

#include "runtime/device/device.h"

struct stamps {
	uint64_t queued, start, end;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t stamped = PTHREAD_COND_INITIALIZER;
/*
 * These two, and all stamps, are guarded by the lock above.  Nothing tells us
 * when an event is freed, so its entry stays for the next one at its address.
 */
static struct rt_table by_event;
static uint64_t latest_end;

/* A driver that refuses leaves the queue as it was made, with timing on. */
void
rt_clock_switch(const struct rt_device *device, cl_command_queue queue,
    bool timed)
{
	if (device->quirks & RT_QUIRK_TIMING_SWITCH &&
	    rt_cl.SetCommandQueueProperty)
		(void)rt_cl.SetCommandQueueProperty(queue,
		    CL_QUEUE_PROFILING_ENABLE, timed, NULL);
}

static void CL_CALLBACK
note_end(RT_UNUSED cl_event event, RT_UNUSED cl_int state, void *data)
{
	struct stamps *stamps = data;

	pthread_mutex_lock(&lock);
	stamps->start = rt_max(stamps->queued, latest_end);
	stamps->end = latest_end = rt_now();
	pthread_cond_broadcast(&stamped);
	pthread_mutex_unlock(&lock);
}

void
rt_clock_watch(const struct rt_device *device, cl_event event)
{
	if (device->has_timer || !event)
		return;
	pthread_mutex_lock(&lock);

	struct stamps *stamps = rt_table_get(&by_event, event);
	if (!stamps && (stamps = malloc(sizeof *stamps)) &&
	    !rt_table_put(&by_event, event, stamps)) {
		free(stamps);
		stamps = NULL;
	}
	if (stamps)
		*stamps = (struct stamps){.queued = rt_now()};
	pthread_mutex_unlock(&lock);
	if (!stamps ||
	    rt_cl.SetEventCallback(event, CL_COMPLETE, note_end, stamps) ==
		CL_SUCCESS)
		return;
	pthread_mutex_lock(&lock);
	stamps->queued = 0;
	pthread_mutex_unlock(&lock);
}

cl_int
rt_clock_read(const struct rt_device *device, cl_event event,
    cl_profiling_info which, cl_ulong *time)
{
	if (device->has_timer)
		return rt_cl.GetEventProfilingInfo(event, which, sizeof *time,
		    time, NULL);
	if (rt_marker_state(event) != CL_COMPLETE)
		return CL_PROFILING_INFO_NOT_AVAILABLE;
	pthread_mutex_lock(&lock);

	const struct stamps *stamps = rt_table_get(&by_event, event);
	bool watched = stamps && stamps->queued;
	/* A driver may complete the event first, and call back after. */
	while (watched && !stamps->end)
		pthread_cond_wait(&stamped, &lock);
	if (watched)
		*time = which == CL_PROFILING_COMMAND_END ? stamps->end
		    : which == CL_PROFILING_COMMAND_START ? stamps->start
							  : stamps->queued;
	pthread_mutex_unlock(&lock);
	return watched ? CL_SUCCESS : CL_PROFILING_INFO_NOT_AVAILABLE;
}
