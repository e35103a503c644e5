
/*
 * A worker's resident blocks, in a kernel whose threads may wait.
 *
 * A block runs until it ends, or until its threads can do nothing but wait.
 * Then it stays in its slot, and the worker goes on to its next resident.  When
 * it has gone round them all a few times and none has ended, they may be
 * waiting for a block that has not started, so it draws one into a free slot.
 *
 * After each such cycle the worker attends to the host's roll call, by which
 * the host learns that every thread is waiting: see src/image/launch.h.
 */
#define HD_CYCLES_BEFORE_DRAWING 16

/* In the slack at the end of a slot, which nothing else writes. */
typedef struct {
	uint x, y, z;
	uint running;
} hd_resident;

typedef struct {
	hd_progress progress;
	hd_resident block; /* the one that is running */
	bool is_new;
	ulong first_end, slot_size;
	uint first, count; /* the worker's slots */
	uint used;	   /* how many of them have ever had a block */
	uint running;
	uint current, next;
	uint cycles; /* since a block ended */
	bool drained; /* no block is left to draw */
	uint roll_call; /* the last that it saw */
} hd_residents;

HD_INLINE __global hd_resident *
hd_resident_in(const hd_residents *r, uint slot)
{
	return (__global hd_resident *)(r->first_end + slot * r->slot_size) - 1;
}

/*
 * Answer a new roll call if no thread has moved since the last.  False if the
 * host says to give up.
 */
HD_INLINE bool
hd_attend(hd_residents *r, volatile __global hd_tickets *tickets)
{
	uint roll_call = tickets->roll_call;

	if (roll_call != r->roll_call) {
		if (!r->progress.moved) {
			tickets->line = r->progress.line;
			atomic_inc(&tickets->answers);
		}
		r->roll_call = roll_call;
		r->progress.moved = false;
	}
	return !tickets->give_up;
}

/* Start a new block in a free slot, if it is time to and there is one. */
HD_INLINE bool
hd_admit(hd_residents *r, hd_worker *w)
{
	if (r->running == r->count || r->drained ||
	    (r->running && ++r->cycles < HD_CYCLES_BEFORE_DRAWING))
		return false;
	if (!hd_draw_block(w)) {
		r->drained = true;
		return false;
	}
	for (r->current = 0; r->current < r->used; r->current++)
		if (!hd_resident_in(r, r->current)->running)
			break;
	r->used = max(r->used, r->current + 1);
	r->running++;
	r->block = (hd_resident){w->x, w->y, w->z, true};
	*hd_resident_in(r, r->current) = r->block;
	r->progress.moved = true;
	return true;
}

/* Choose the block that runs next.  False once the worker is done. */
static bool
hd_next_resident(hd_residents *r, hd_worker *w, bool has_faulted)
{
	if (r->running && !r->progress.unfinished) {
		hd_resident_in(r, r->current)->running = false;
		r->running--;
		r->cycles = 0;
	}
	r->progress.unfinished = false;
	while (!has_faulted) {
		r->is_new = false;
		while (r->next < r->used) {
			r->current = r->next++;
			r->block = *hd_resident_in(r, r->current);
			if (r->block.running)
				return true;
		}
		r->next = 0;
		if (r->running && !hd_attend(r, w->tickets))
			break;
		if ((r->is_new = hd_admit(r, w)))
			return true;
		if (!r->running)
			break;
	}
	hd_retire(w);
	return false;
}

#define HD_BEGIN_BLOCKS \
	hd_residents residents = {0}; \
	residents.count = args.slots / get_global_size(0); \
	residents.first = get_global_id(0) * residents.count; \
	residents.first_end = HD_SLOT(residents.first + 1); \
	residents.slot_size = args.scratch_size; \
	HD_ENTER_SLOT(residents.first);
#define HD_EACH_BLOCK \
	while (hd_next_resident(&residents, &worker, \
		   residents.progress.unfinished && HD_HAS_FAULTED()) && \
	    (HD_ENTER_SLOT(residents.first + residents.current), HD_ADMITS_BLOCK))
#define HD_BLOCK residents.block
#define HD_IS_NEW_BLOCK residents.is_new
#define HD_PROGRESS (&residents.progress)

/*
 * A yield counts as progress unless its loop idles.  Even then the first one
 * does, since the thread has only just come to that loop.
 */
#define HD_YIELDS(trips, idles, at) \
	(HD_IS_TIRED(trips, idles) && \
	    (residents.progress.moved |= !idles || trips == HD_PATIENCE(idles), \
		residents.progress.line = at, true))
