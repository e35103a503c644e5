
/*
 * The scheduler for the warp form that runs one lane at a time.
 *
 * Among a warp's lanes that can go on, those paused earliest in the code go
 * first, each as far as its next pause; that keeps them in step and lets them
 * reconverge.  A warp function completes when the lanes that it names have all
 * come to a like one.  A lane that polls lets every other thread have a turn.
 */
enum {
	HD_EXITED,
	HD_READY,
	HD_AT_ACTIVE_MASK,
	HD_POLLING,
	HD_AT_BARRIER,
	HD_AT_SHUFFLE,
	HD_AT_BALLOT,
	HD_AT_SYNC,
};

typedef struct {
	uint status, resume;
	uint mask, value, source, result;
} hd_lane;

typedef struct {
	ulong states;
	uint stride, threads;
	uint first;  /* the thread that is lane 0 of the current warp */
	uint group;  /* its lanes that have yet to take this turn */
	uint thread; /* whose turn it is */
	bool polled; /* since the first warp */
	bool started;
} hd_turns;

HD_INLINE __global hd_lane *
hd_lane_of(const hd_turns *t, uint thread)
{
	return (__global hd_lane *)(t->states + (ulong)thread * t->stride);
}

HD_INLINE void
hd_pause(__global hd_lane *lane, uint resume, uint status, uint mask,
    uint value, uint source)
{
	lane->resume = resume;
	lane->status = status;
	lane->mask = mask;
	lane->value = value;
	lane->source = source;
}

HD_INLINE uint
hd_lowest(uint lanes)
{
	return 31 - clz(lanes & -lanes);
}

#define HD_EACH_OF(t, lane, lanes) \
	for (uint rest = lanes; rest; rest &= rest - 1) \
		for (__global hd_lane *lane = \
			 hd_lane_of(t, (t)->first + hd_lowest(rest)); \
		    lane; lane = 0)
#define HD_BIT (rest & -rest)

static void
hd_complete(const hd_turns *t, uint group)
{
	uint votes = 0;

	HD_EACH_OF(t, lane, group)
		votes |= lane->value ? HD_BIT : 0;
	HD_EACH_OF(t, lane, group) {
		if (lane->status == HD_AT_BALLOT)
			lane->result = votes & lane->mask;
		else if (group >> lane->source & 1)
			lane->result = hd_lane_of(t, t->first + lane->source)->value;
		else
			lane->result = 0;
		lane->status = HD_READY;
	}
}

/* Complete what can be, and return those lanes. */
static uint
hd_match(const hd_turns *t, uint waiting, uint alive)
{
	uint completed = 0;

	while (waiting) {
		__global hd_lane *one = hd_lane_of(t, t->first + hd_lowest(waiting));
		uint peers = 0;

		HD_EACH_OF(t, lane, waiting)
			if (lane->status == one->status && lane->mask == one->mask)
				peers |= HD_BIT;
		waiting &= ~peers;
		if (one->mask & alive & ~peers)
			continue;
		hd_complete(t, peers);
		completed |= peers;
	}
	return completed;
}

static uint
hd_earliest(const hd_turns *t, uint lanes)
{
	uint resume = ~0u, group = 0;

	HD_EACH_OF(t, lane, lanes) {
		if (lane->resume < resume)
			group = 0;
		resume = min(resume, lane->resume);
		group |= lane->resume == resume ? HD_BIT : 0;
	}
	return group;
}

/* The lanes of the current warp that go next; none if it has to wait. */
static uint
hd_choose(hd_turns *t)
{
	uint alive = 0, ready = 0, polling = 0, waiting = 0;

	HD_EACH_OF(t, lane, hd_first_lanes(t->threads - t->first)) {
		uint status = lane->status;

		alive |= status != HD_EXITED ? HD_BIT : 0;
		ready |= status == HD_READY || status == HD_AT_ACTIVE_MASK ? HD_BIT : 0;
		polling |= status == HD_POLLING ? HD_BIT : 0;
		waiting |= status > HD_AT_BARRIER ? HD_BIT : 0;
	}
	ready |= hd_match(t, waiting, alive);
	/* The mask names lanes that are at a barrier, and will never come. */
	if (!ready && !polling && waiting)
		hd_complete(t, ready = hd_earliest(t, waiting));
	ready = hd_earliest(t, ready);
	HD_EACH_OF(t, lane, ready)
		if (lane->status == HD_AT_ACTIVE_MASK)
			lane->result = ready;
	if (!ready && polling) {
		t->polled = true;
		HD_EACH_OF(t, lane, polling)
			lane->status = HD_READY;
	}
	return ready;
}

/* Every thread is at a barrier or has exited.  False if all have. */
static bool
hd_release(const hd_turns *t)
{
	uint votes = 0;
	bool any = false;

	for (uint i = 0; i < t->threads; i++)
		if (hd_lane_of(t, i)->status == HD_AT_BARRIER)
			votes += hd_lane_of(t, i)->value;
	for (uint i = 0; i < t->threads; i++) {
		__global hd_lane *lane = hd_lane_of(t, i);

		if (lane->status == HD_AT_BARRIER) {
			lane->status = HD_READY;
			lane->result = votes;
			any = true;
		}
	}
	return any;
}

HD_INLINE bool
hd_next_turn(hd_turns *t)
{
	for (uint i = 0; !t->started && i < t->threads; i++)
		hd_pause(hd_lane_of(t, i), 0, HD_READY, 0, 0, 0);
	t->started = true;
	while (!t->group && !(t->group = hd_choose(t))) {
		t->first += 32;
		if (t->first < t->threads)
			continue;
		t->first = 0;
		if (!t->polled && !hd_release(t))
			return false;
		t->polled = false;
	}
	t->thread = t->first + hd_lowest(t->group);
	t->group &= t->group - 1;
	return true;
}

/* These loops are short and uneven, so unrolling only adds mispredictions. */
#ifdef __x86_64__
#define HD_KEEP_ROLLED() __asm__ volatile("")
#else
#define HD_KEEP_ROLLED()
#endif

#define HD_STATES HD_THREADS
#define HD_EACH_TURN \
	for (hd_turns turns = {cx.states, sizeof(hd_state), HD_THREADS}; \
	    hd_next_turn(&turns);)
/* With no pauses, each thread runs to its end and they share one state. */
#define HD_EACH_THREAD \
	for (hd_turns turns = {0}; turns.thread < HD_THREADS; turns.thread++)
#define HD_BEGIN_TURN(state) \
	__global hd_state *s = (__global hd_state *)cx.states + state

#define THREAD_X (turns.thread % BLOCK_SIZE_X)
#define THREAD_Y (turns.thread / BLOCK_SIZE_X % BLOCK_SIZE_Y)
#define THREAD_Z (turns.thread / BLOCK_SIZE_X / BLOCK_SIZE_Y)
#define LANE (turns.thread % 32)
