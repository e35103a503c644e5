/*
 * heddle check, one thread at a time: the full test of an access, and of
 * barriers.  check_vector.cl spares most accesses the trip here.
 *
 * Each HP_GRAIN bytes of shared memory have a stamp for their last writer and
 * two for their last readers.  A stamp is a time, a site and a thread.  The
 * clock ticks at every barrier and __syncwarp, so accesses by two threads since
 * the last barrier race, unless both have passed a __syncwarp in between.
 */
enum {
	HP_STRAY,
	HP_FREED,
	HP_MISALIGNED,
	HP_UNINITIALIZED,
	HP_RACE,
	HP_LOCK_STEP,
	HP_BARRIER,
};

#define HP_MAX_FINDINGS 255

/*
 * A stamp has the time on top, so that stamps compare by their age:
 *
 *	bits 31 to 24	time
 *	bits 23 to 10	site; all later ones count as the last
 *	bits 9 to 0	thread
 */
#define HP_TICK (1u << 24)
#define HP_LAST_TIME (255 * HP_TICK)
#define HP_SITE_SHIFT 10
#define HP_LAST_SITE 0x3fffu
#define HP_STAMP(hp, site, thread) \
	((hp)->now | min((site)->twin, HP_LAST_SITE) << HP_SITE_SHIFT | (thread))
#define HP_SITE_OF(stamp) ((stamp) >> HP_SITE_SHIFT & HP_LAST_SITE)
#define HP_THREAD_OF(stamp) ((stamp) & (HD_MAX_THREADS - 1))
/* Around each array of stamps, so that a whole vector can be read. */
#define HP_MARGIN 32

typedef struct {
	ulong count, address, origin;
	uint kind, space, site, other_site, thread, other_thread;
	uint block[3], unused;
} hp_finding;

/* The range that a site last used.  plain is its size if it has no shadow. */
typedef struct {
	ulong start, plain, size, shadow;
	/* In shared memory: see hp_survey. */
	ulong filled, surveyed;
} hp_cache;

typedef struct {
	ulong finding_count;
	hp_finding findings[HP_MAX_FINDINGS];

	__global const hp_launch *launch;
	ulong shared, shared_end, states, states_end;
	__global uint *writers, *readers, *others;
	uint cell_count, block[3];
	ulong blocks; /* how many have started */
	/* Times: of the block's start, and of the last barrier. */
	uint now, started, released;
	/* How many barriers have let go, and the first thread at the next. */
	uint barriers, waiter, waiter_site;
	bool waiting;
	/* By a warp's first thread: how many barriers the warp has passed, */
	uint passed[HD_MAX_THREADS];
	/* and which of its lanes were at the last. */
	uint punctual[HD_MAX_THREADS];
	/* By thread: a stamp of the first barrier that it was not at, */
	uint missed[HD_MAX_THREADS];
	/* and the time of its last __syncwarp. */
	uint synced[HD_MAX_THREADS];
	ulong values[32]; /* by lane: what a write will store */
	hp_cache caches[HP_SITE_COUNT];
	uint cells[];
} hp_worker;

HD_OUTLINE void
hp_begin(__global hp_worker *hp, __global const hp_launch *launch, ulong shared,
    uint shared_size, ulong states, ulong states_end)
{
	hp->launch = launch;
	hp->shared = shared;
	hp->shared_end = shared + shared_size;
	hp->states = states;
	hp->states_end = states_end;
	hp->cell_count = shared_size / HP_GRAIN + 2 * HP_MARGIN;
	hp->writers = hp->cells + HP_MARGIN;
	hp->readers = hp->writers + hp->cell_count;
	hp->others = hp->readers + hp->cell_count;
}

#define HD_ENTER_PROBES(slot) \
	hp_begin(HP_FIND_WORKER(slot), HP_LAUNCH, cx.shared, \
	    HD_SHARED_SIZE + args.dynamic_shared_size, cx.states, cx.scratch_end)
#define HP_BLOCK BLOCK_X, BLOCK_Y, BLOCK_Z

/*
 * Gives false, for "no access".  other is the stamp of the other party, or 0.
 */
HD_OUTLINE bool
hp_report(__global hp_worker *hp, uint kind, uint id, uint space, ulong address,
    uint thread, uint other)
{
	__global hp_finding *found = hp->findings;
	__global hp_finding *end = found + hp->finding_count;
	uint site = hp_sites[id].twin;

	for (; found < end; found++)
		if (found->site == site && found->kind == kind &&
		    found->other_site == HP_SITE_OF(other)) {
			found->count++;
			return false;
		}
	/* Warnings must leave room for errors. */
	if (hp->finding_count >= HP_MAX_FINDINGS / (kind == HP_LOCK_STEP ? 2 : 1))
		return false;
	hp->finding_count++;
	*found = (hp_finding){1, address, hp_origin(hp->launch, &hp_sites[id]),
	    kind, space, site, HP_SITE_OF(other), thread, HP_THREAD_OF(other),
	    {hp->block[0], hp->block[1], hp->block[2]}};
	return false;
}

/*
 * When the clock runs out, squeeze all times into three: before this block,
 * before the last barrier, and since.
 */
HD_OUTLINE void
hp_rewind(__global hp_worker *hp)
{
	uint started = hp->started, released = hp->released;

	for (uint i = 0; i < 3 * hp->cell_count; i++) {
		uint stamp = hp->cells[i];

		hp->cells[i] = stamp % HP_TICK +
		    ((stamp >= started) + (stamp >= released)) * HP_TICK;
	}
#pragma nounroll
	for (uint i = 0; i < HD_MAX_THREADS; i++)
		hp->synced[i] = 3 * HP_TICK;
	hp->started = HP_TICK;
	hp->released = 2 * HP_TICK;
	hp->now = 3 * HP_TICK;
}

HD_INLINE uint
hp_tick(__global hp_worker *hp)
{
	if (hp->now == HP_LAST_TIME)
		hp_rewind(hp);
	return hp->now += HP_TICK;
}

HD_INLINE void
hp_start(__global hp_worker *hp, uint id, uint thread, uint mask, uint x, uint y,
    uint z)
{
	hp->passed[thread] = 0;
	hp->punctual[thread] = mask;
	if (thread)
		return;
	hp->block[0] = x;
	hp->block[1] = y;
	hp->block[2] = z;
	hp->blocks++;
	hp->barriers = 0;
	hp->waiting = false;
	hp->released = hp->started = hp_tick(hp);
}

/*
 * Threads that have exited do not count, but the others must all come to the
 * same barrier.  Where a warp has split, some lanes come late.
 */
HD_OUTLINE void
hp_odd_barrier(__global hp_worker *hp, uint id, uint thread, uint mask)
{
	uint punctual = hp->punctual[thread];

	HP_EACH_LANE(lane, mask) {
		uint other = punctual >> lane & 1
		    ? hp->waiter_site << HP_SITE_SHIFT | hp->waiter
		    : hp->missed[thread + lane];

		if (HP_SITE_OF(other) != HP_SITE_OF(id << HP_SITE_SHIFT))
			hp_report(hp, HP_BARRIER, id, 0, 0, thread + lane, other);
	}
	HP_EACH_LANE(lane, punctual & ~mask)
		hp->missed[thread + lane] = id << HP_SITE_SHIFT | thread + HP_FIRST(mask);
	hp->punctual[thread] = mask;
}

HD_INLINE void
hp_barrier(__global hp_worker *hp, uint id, uint thread, uint mask)
{
	if (!hp->waiting) {
		hp->waiting = true;
		hp->waiter = thread + HP_FIRST(mask);
		hp->waiter_site = id;
	}
	if (hp->waiter_site != id || hp->punctual[thread] != mask)
		hp_odd_barrier(hp, id, thread, mask);
}

HD_INLINE void
hp_resume(__global hp_worker *hp, uint id, uint thread, uint mask)
{
	if (++hp->passed[thread] <= hp->barriers)
		return;
	hp->barriers++;
	hp->waiting = false;
	hp->released = hp_tick(hp);
}

/*
 * A named barrier or an mbarrier opens.  Which threads it orders is not followed,
 * so it is taken to order all that have run so far before all that are to come.
 */
HD_INLINE void
hp_phase(__global hp_worker *hp, uint id, uint thread, uint mask)
{
	hp->released = hp_tick(hp);
}

HD_OUTLINE void
hp_sync_warp(__global hp_worker *hp, uint id, uint thread, uint mask)
{
	uint now = hp_tick(hp);

	HP_EACH_LANE(lane, mask)
		hp->synced[thread + lane] = now;
}

HD_INLINE ulong
hp_peek(ulong address, uint size)
{
	switch (size) {
	case 1:
		return *(__global hd_uchar_1 *)address;
	case 2:
		return *(__global hd_ushort_1 *)address;
	case 4:
		return *(__global hd_uint_1 *)address;
	default:
		return *(__global hd_ulong_1 *)address;
	}
}

HD_INLINE void
hp_poke(ulong address, uint size, ulong bits)
{
	switch (size) {
	case 1:
		*(__global hd_uchar_1 *)address = bits;
		break;
	case 2:
		*(__global hd_ushort_1 *)address = bits;
		break;
	case 4:
		*(__global hd_uint_1 *)address = bits;
		break;
	default:
		*(__global hd_ulong_1 *)address = bits;
	}
}

/*
 * An atomic may meet its like, and a compare-and-swap the read that feeds it.
 */
HD_INLINE bool
hp_tolerates(__constant hp_site *site, __constant hp_site *other)
{
	return site->kind == HP_ATOMIC &&
	    (other->kind == HP_ATOMIC || other->is_volatile ||
		(site->is_volatile && other->kind == HP_READ));
}

/* Another thread has been here since the last barrier: true if that races. */
HD_OUTLINE bool
hp_meet(__global hp_worker *hp, uint id, ulong base, ulong at, uint thread,
    uint lane, uint stamp)
{
	__constant hp_site *site = &hp_sites[id];
	__constant hp_site *other = &hp_sites[HP_SITE_OF(stamp)];
	bool neighbours = thread / 32 == HP_THREAD_OF(stamp) / 32;

	if (neighbours &&
	    stamp < min(hp->synced[thread], hp->synced[HP_THREAD_OF(stamp)]))
		return false;
	if (hp_tolerates(site, other) || hp_tolerates(other, site) ||
	    (site->kind == HP_WRITE && other->kind == HP_WRITE &&
		hp_peek(at, site->size) == hp->values[lane]))
		return false;
	hp_report(hp,
	    neighbours && (site->is_volatile || other->is_volatile) ? HP_LOCK_STEP
								    : HP_RACE,
	    id, HP_SHARED, at - base, thread, stamp);
	return true;
}

#define HP_IS_RIVAL(stamp) ((stamp) >= released && HP_THREAD_OF(stamp) != thread)
#define HP_MEETS(stamp) \
	(HP_IS_RIVAL(stamp) && hp_meet(hp, id, base, at, thread, lane, stamp))

/* A valid access to shared memory. */
HD_INLINE void
hp_track(__global hp_worker *hp, uint id, ulong base, ulong at, uint thread,
    uint lane)
{
	__constant hp_site *site = &hp_sites[id];
	uint first = (at - hp->shared) / HP_GRAIN, released = hp->released;
	uint stamp = HP_STAMP(hp, site, thread);
	bool written = site->kind == HP_WRITE, raced = false;

#pragma nounroll
	for (uint i = first; i < first + site->size / HP_GRAIN; i++) {
		written |= hp->writers[i] >= hp->started;
		if (!site->may_race)
			continue;
		raced = raced || HP_MEETS(hp->writers[i]);
		if (site->kind != HP_READ) {
			raced = raced || HP_MEETS(hp->readers[i]) ||
			    HP_MEETS(hp->others[i]);
			hp->writers[i] = stamp;
			continue;
		}
		if (HP_IS_RIVAL(hp->readers[i]))
			hp->others[i] = hp->readers[i];
		hp->readers[i] = stamp;
	}
	if (!written)
		hp_report(hp, HP_UNINITIALIZED, id, HP_SHARED, at - base, thread, 0);
	/* Early, so that the warp's later lanes can compare their values. */
	if (site->kind == HP_WRITE && site->may_race)
		hp_poke(at, site->size, hp->values[lane]);
}

/*
 * A valid access to global memory, whose shadow says which bytes have been
 * written.  A read is reported only if none of its bytes has.
 */
HD_INLINE void
hp_touch(__global hp_worker *hp, uint id, ulong at, ulong shadow, uint thread)
{
	__constant hp_site *site = &hp_sites[id];

	if (site->kind == HP_WRITE)
		hp_poke(shadow, site->size, ~0ul);
	else if (!hp_peek(shadow, site->size))
		hp_report(hp, HP_UNINITIALIZED, id, HP_GLOBAL, at, thread, 0);
}

HD_INLINE bool
hp_fits(ulong offset, ulong size, ulong extent)
{
	return offset < extent && size <= extent - offset;
}

HD_INLINE ulong
hp_extent(__global hp_worker *hp, __constant hp_site *site, ulong base)
{
	return site->extent ? site->extent : hp->shared_end - base;
}

/*
 * Find the range of a global access, and keep it in the site's cache.  If its
 * pointer came from the start of an allocation, or from a variable, the access
 * must be in that one, even where it lands in another.
 */
HD_OUTLINE bool
hp_look_up(__global hp_worker *hp, uint id, ulong at, uint thread)
{
	__constant hp_site *site = &hp_sites[id];
	ulong origin = hp_origin(hp->launch, site);
	__global const hp_range *range = hp_find(hp->launch, origin);

	if (!range || (range->start != origin && !range->variable))
		range = hp_find(hp->launch, at);
	if (range && range->freed)
		return hp_report(hp, HP_FREED, id, HP_GLOBAL, at, thread, 0);
	if (!range || !hp_fits(at - range->start, site->size, range->size))
		return hp_report(hp, HP_STRAY, id, HP_GLOBAL, at, thread, 0);
	hp->caches[id] = (hp_cache){range->start, range->shadow ? 0 : range->size,
	    range->size, range->shadow};
	return true;
}

/* Whether the access may go ahead.  base is where the site's object starts. */
HD_OUTLINE bool
hp_check(__global hp_worker *hp, uint id, ulong base, ulong at, uint thread,
    uint lane)
{
	__constant hp_site *site = &hp_sites[id];
	__global hp_cache *cache = &hp->caches[id];
	uint space = site->space;

	if (space == HP_GENERIC) {
		if (at >= hp->states && at < hp->states_end)
			return true;
		base = hp->shared;
		space = at >= base - HD_SLACK && at < hp->states ? HP_SHARED
								 : HP_GLOBAL;
	}

	ulong offset = at - base - lane * site->pitch;

	if (space == HP_GLOBAL) {
		offset = at;
		if (!hp_fits(at - cache->start, site->size, cache->size) &&
		    !hp_look_up(hp, id, at, thread))
			return false;
	} else if (!hp_fits(offset, site->size, hp_extent(hp, site, base))) {
#if HD_VECTOR
		if (site->interleaved)
			offset = (long)(offset - lane * site->size) / HD_LANES;
#endif
		return hp_report(hp, HP_STRAY, id, space, offset, thread, 0);
	}
	if (space != HP_LOCAL && (at - site->inset) & (site->width - 1)) {
		if (!site->inset)
			hp_report(hp, HP_MISALIGNED, id, space, offset, thread, 0);
		return false;
	}
	if (space == HP_SHARED)
		hp_track(hp, id, base, at, thread, lane);
	else if (space == HP_GLOBAL && cache->shadow)
		hp_touch(hp, id, at, cache->shadow + (at - cache->start), thread);
	return true;
}

#if !HD_VECTOR
#define HP_BITS(T, value) as_##T((value))
#define HP_EACH(id, base, at, bits) \
	(HP_WORKER->values[0] = bits, \
	    hp_check(HP_WORKER, id, base, at, HP_THREAD, 0))
#endif

