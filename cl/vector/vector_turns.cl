
/*
 * The scheduler for warps that may pause at more than barriers.
 *
 * Each warp runs until none of its lanes can go on.  If after a round of them
 * some thread is waiting in a loop, the block is set aside (residents.cl);
 * otherwise all are at a barrier, and go through.
 */
typedef struct {
	uint status, resume; /* as of its last stop */
	vbool mask;	     /* the lanes that stopped */
	uint votes;	     /* at the barrier */
#if HD_SPLITS
	/* See strands.cl. */
	bool is_split;
	vbool alive, strand;
	uint others; /* where the strand's other lanes resume; 0 if they have left */
	hd_lane lanes[32];
	uchar homes[32]; /* by lane: where its strand's scalars are */
#endif
} __attribute__((aligned(8))) hv_warp;

/* What hd_state holds, in this order, starting after its frames. */
typedef struct {
	uint vectors[4]; /* how many have lanes of 8, 4, 2 and 1 bytes */
	uint masks;
	uint scalars; /* each in 8 bytes */
	__constant char *live; /* for each pause and scalar: its size, or '0' */
} hv_layout;

typedef struct {
	ulong records; /* the first warp's hv_warp */
	uint stride, count;
	hd_progress *progress;
	uint saved_size; /* from the end of the frames to the hv_warp */
	hv_layout layout;
	uint warp; /* whose turn it is */
	bool has_run, polled;
	uint tally; /* the votes at the last barrier */
} hv_turns;

#if HD_SPLITS
static bool hv_switch_strands(hv_turns *t, __global hv_warp *w);
static bool hv_release_strands(__global hv_warp *w);
#endif

HD_INLINE __global hv_warp *
hv_warp_of(const hv_turns *t, uint warp)
{
	return (__global hv_warp *)(t->records + (ulong)warp * t->stride);
}

HD_INLINE void
hv_start(__global hv_warp *w, vbool threads)
{
	w->status = HD_READY;
	w->resume = w->votes = 0;
#if HD_SPLITS
	w->is_split = false;
	w->alive = w->strand = threads;
#endif
}

/* Whether the warp has lanes that can go on. */
HD_INLINE bool
hv_can_run(hv_turns *t, __global hv_warp *w)
{
#if HD_SPLITS
	if (w->is_split ||
	    (t->has_run && w->status != HD_EXITED &&
		(w->mask != w->strand || HD_IS_AT_WARP_FUNCTION(w->status))))
		return hv_switch_strands(t, w);
#endif
	if (w->status != HD_POLLING)
		return w->status == HD_READY;
	w->status = HD_READY;
	t->polled = true;
	return false;
}

/* Every thread is at a barrier or has exited.  False if all have. */
HD_INLINE bool
hv_release(hv_turns *t)
{
	bool any = false;

	t->tally = 0;
#pragma nounroll
	for (uint i = 0; i < t->count; i++) {
		__global hv_warp *w = hv_warp_of(t, i);

		t->tally += w->votes;
		w->votes = 0;
#if HD_SPLITS
		if (w->is_split) {
			any |= hv_release_strands(w);
			continue;
		}
#endif
		if (w->status == HD_AT_BARRIER) {
			w->status = HD_READY;
			any = true;
		}
	}
	return any;
}

HD_INLINE bool
hv_next_turn(hv_turns *t)
{
	if (t->has_run)
		hd_note_status(t->progress, hv_warp_of(t, t->warp)->status);
	while (!(t->has_run = hv_can_run(t, hv_warp_of(t, t->warp)))) {
		if (++t->warp < t->count)
			continue;
		t->warp = 0;
		if (HD_WAITS && t->polled) {
			t->progress->unfinished = true;
			return false;
		}
		if (!hv_release(t))
			return false;
	}
	return true;
}

#define HV_WARP_MEMBERS hv_warp warp;
#define HV_OFFSET(member) __builtin_offsetof(hd_state, member)
#if HD_SPLITS
#define HV_SAVED HV_OFFSET(warp) - HD_PRIVATE_SIZE * HD_LANES, HV_LAYOUT
#define HV_BEGIN_STRAND \
	const vbool present = s->warp.strand; \
	bool met;
#define HV_STOP_STRAND(at) s->warp.others = at;
#else
#define HV_SAVED 0
#define HV_BEGIN_STRAND
#define HV_STOP_STRAND(at)
#endif

#define HV_START_WARPS() \
	({ \
		HV_EACH_WARP hv_start(hv_warp_of(&turns, warp), HV_THREADS_OF_WARP); \
	})
#define HV_EACH_TURN \
	for (hv_turns turns = {cx.states + HV_OFFSET(warp), sizeof(hd_state), \
		 HD_STATES, HD_PROGRESS, HV_SAVED}; \
	    (!turns.has_run && HD_IS_NEW_BLOCK ? HV_START_WARPS() : (void)0), \
	    hv_next_turn(&turns);)
#define HV_BEGIN_TURN() \
	const uint warp = turns.warp, tally = turns.tally; \
	__global hd_state *s = (__global hd_state *)cx.states + warp; \
	HV_BEGIN_STRAND \
	vbool mask = PRESENT, edge
#define HV_RESUME s->warp.resume
#define HV_VOTE(count) s->warp.votes += count
#define HV_STOP(why, at, others) \
	s->warp.status = why; \
	s->warp.resume = at; \
	s->warp.mask = mask; \
	HV_STOP_STRAND(others) \
	continue
#define HV_STOPPED_MASK s->warp.mask
#define HV_EXIT() s->warp.status = HD_EXITED
