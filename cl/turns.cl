
/*
 * Which lanes of a warp go next, when they have paused in different places.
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
	/* The warp functions, which must stay last. */
	HD_AT_SHUFFLE,
	HD_AT_BALLOT,
	HD_AT_SYNC,
};

#define HD_IS_AT_WARP_FUNCTION(status) ((status) >= HD_AT_SHUFFLE)

typedef struct {
	uint status, resume;
	uint mask, value, source, result; /* of the warp function that it is at */
} hd_lane;

typedef struct {
	ulong states;
	uint stride, threads;
	uint first;  /* the thread that is lane 0 of the current warp */
	uint group;  /* its lanes that have yet to take this turn */
	uint thread; /* whose turn it is */
	bool polled; /* some lane has, in this round of the warps */
	bool started;
	hd_progress *progress; /* null unless the kernel may wait */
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

/* For each of these lanes of the current warp; HD_BIT is its bit in a mask. */
#define HD_EACH_OF(t, lane, lanes) \
	for (uint rest = lanes; rest; rest &= rest - 1) \
		for (__global hd_lane *lane = \
			 hd_lane_of(t, (t)->first + hd_lowest(rest)); \
		    lane; lane = 0)
#define HD_BIT (rest & -rest)

/* Give each lane of a group the result of its warp function. */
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

/* Complete each warp function whose lanes have all come; returns those. */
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

/* Of these lanes, the ones that are paused earliest in the code. */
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
		waiting |= HD_IS_AT_WARP_FUNCTION(status) ? HD_BIT : 0;
	}
	ready |= hd_match(t, waiting, alive);
	/* The missing lanes are at a barrier, so go on without them. */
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

/* A thread that ends or comes to a barrier has made progress. */
HD_INLINE void
hd_note_status(hd_progress *progress, uint status)
{
	if (HD_WAITS && (status == HD_EXITED || status == HD_AT_BARRIER))
		progress->moved = true;
}
