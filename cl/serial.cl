
/*
 * The serial style: the warp form, one thread at a time.  turns.cl chooses
 * among a warp's lanes; this goes round the warps, and lets them through
 * barriers.
 */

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
	if (t->thread < t->threads)
		hd_note_status(t->progress, hd_lane_of(t, t->thread)->status);
	for (uint i = 0; !t->started && i < t->threads; i++)
		hd_pause(hd_lane_of(t, i), 0, HD_READY, 0, 0, 0);
	t->started = true;
	while (!t->group && !(t->group = hd_choose(t))) {
		t->first += 32;
		if (t->first < t->threads)
			continue;
		t->first = 0;
		if (HD_WAITS && t->polled) {
			t->progress->unfinished = true;
			return false;
		}
		if (!hd_release(t))
			return false;
	}
	t->thread = t->first + hd_lowest(t->group);
	t->group &= t->group - 1;
	return true;
}

/*
 * Keeps the driver from unrolling a loop.  Kernels that prefer this style have
 * short, uneven loops, where unrolling only adds mispredictions.
 */
#ifdef __x86_64__
#define HD_KEEP_ROLLED() __asm__ volatile("")
#else
#define HD_KEEP_ROLLED()
#endif

#define HD_STATES HD_THREADS
#define HD_EACH_TURN \
	for (hd_turns turns = {cx.states, sizeof(hd_state), HD_THREADS, \
		 .thread = ~0u, .started = !HD_IS_NEW_BLOCK, \
		 .progress = HD_PROGRESS}; \
	    hd_next_turn(&turns);)
/* With no pauses, each thread runs to its end and they share one state. */
#define HD_EACH_THREAD \
	for (hd_turns turns = {0}; turns.thread < HD_THREADS; turns.thread++)
#define HD_BEGIN_TURN(state) \
	__global hd_state *s = (__global hd_state *)cx.states + state; \
	bool yields

#define THREAD_X (turns.thread % BLOCK_SIZE_X)
#define THREAD_Y (turns.thread / BLOCK_SIZE_X % BLOCK_SIZE_Y)
#define THREAD_Z (turns.thread / BLOCK_SIZE_X / BLOCK_SIZE_Y)
#define LANE (turns.thread % 32)
