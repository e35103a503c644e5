/* Where coroutines meet: barriers, and the functions of a warp. */
#include "config.h"

#include "runtime/debug/debug.h"

#define WARP_SIZE 32
#define EACH_LANE(lane, mask) \
	for (unsigned lane = 0; lane < WARP_SIZE; lane++) \
		if ((mask) >> (lane) & 1)

/* The lane that a shuffle reads; its own, if the other is out of its group. */
static unsigned
source_of(const struct rt_coroutine *thread, unsigned lane)
{
	unsigned amount = thread->arguments[2] % WARP_SIZE;
	unsigned within = ((unsigned)thread->arguments[3] - 1) % WARP_SIZE;
	unsigned first = lane & ~within, last = first | within;

	switch (thread->request) {
	case DEBUG_SHUFFLE_INDEX:
		return first | (amount & within);
	case DEBUG_SHUFFLE_UP:
		return lane >= first + amount ? lane - amount : lane;
	case DEBUG_SHUFFLE_DOWN:
		return lane + amount <= last ? lane + amount : lane;
	default:
		return (lane ^ amount) <= last ? lane ^ amount : lane;
	}
}

static void
complete(struct rt_coroutine *lanes, uint32_t present)
{
	uint32_t votes = 0;

	EACH_LANE(lane, present)
	votes |= (uint32_t)(lanes[lane].arguments[1] & 1) << lane;
	EACH_LANE(lane, present)
	{
		struct rt_coroutine *thread = &lanes[lane];
		unsigned source = source_of(thread, lane);

		thread->state = RT_THREAD_READY;
		if (thread->request == DEBUG_ACTIVE_MASK)
			thread->result = present;
		else if (thread->request == DEBUG_BALLOT)
			thread->result = votes;
		else
			thread->result = present >> source & 1
			    ? lanes[source].arguments[1]
			    : 0;
	}
}

/* The lanes that wait for the same thing as this one. */
static uint32_t
find_company(const struct rt_coroutine *lanes, unsigned count,
    const struct rt_coroutine *one)
{
	uint32_t company = 0;

	for (unsigned i = 0; i < count; i++)
		if (lanes[i].state == RT_THREAD_IN_WARP &&
		    lanes[i].request == one->request &&
		    (one->request == DEBUG_ACTIVE_MASK
			    ? lanes[i].pc == one->pc
			    : lanes[i].arguments[0] == one->arguments[0]))
			company |= (uint32_t)1 << i;
	return company;
}

/*
 * Those who ask for the active mask go last, and the earliest in the code goes
 * first, so that lanes which are behind can catch up.  If the warp is stuck, as
 * when a mask names a lane that is at a barrier, those who are there go on.
 */
static bool
meet(struct rt_coroutine *lanes, unsigned count, bool stuck)
{
	const struct rt_coroutine *earliest = NULL;
	uint32_t live = 0;
	bool met = false;

	for (unsigned i = 0; i < count; i++)
		live |= (uint32_t)(lanes[i].state != RT_THREAD_EXITED) << i;
	for (const struct rt_coroutine *one = lanes; one < lanes + count;
	    one++) {
		if (one->state != RT_THREAD_IN_WARP)
			continue;

		uint32_t company = find_company(lanes, count, one);
		bool asks = one->request == DEBUG_ACTIVE_MASK;

		if (!asks && !(one->arguments[0] & live & ~company)) {
			complete(lanes, company);
			met = true;
		} else if ((asks || stuck) &&
		    (!earliest || one->pc < earliest->pc)) {
			earliest = one;
		}
	}
	if (!met && earliest)
		complete(lanes, find_company(lanes, count, earliest));
	return met || earliest;
}

bool
rt_warp_meet(struct rt_coroutine *lanes, unsigned count)
{
	return meet(lanes, rt_min(count, WARP_SIZE), false);
}

/* Threads that have exited do not hold a barrier up. */
bool
rt_block_meet(struct rt_coroutine *threads, unsigned count)
{
	uint64_t votes = 0;
	bool met = false;

	for (unsigned i = 0; i < count; i++)
		if (threads[i].state <= RT_THREAD_READY)
			return false;
	for (unsigned i = 0; i < count; i += WARP_SIZE)
		met |= meet(threads + i, rt_min(count - i, WARP_SIZE), true);
	if (met)
		return true;
	for (unsigned i = 0; i < count; i++)
		if (threads[i].state == RT_THREAD_AT_BARRIER)
			votes += threads[i].arguments[0] & 1;
	for (unsigned i = 0; i < count; i++)
		if (threads[i].state == RT_THREAD_AT_BARRIER) {
			threads[i].state = RT_THREAD_READY;
			threads[i].result = votes;
			met = true;
		}
	return met;
}
