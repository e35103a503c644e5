/*
 * heddle check: a block's findings and clocks, and the probes of all that puts
 * its threads in order.  check_access.cl has the probes of accesses.
 *
 * An access leaves a stamp, which is a time, a site and a thread, and a later
 * access judges by it whether the two race.  Shared and global memory each have
 * a clock and a kind of stamp of their own.
 */
enum {
	HP_STRAY,
	HP_FREED,
	HP_MISALIGNED,
	HP_UNINITIALIZED,
	HP_RACE,
	HP_LOCK_STEP,
	HP_BARRIER,
	HP_UNFENCED,
	HP_UNSET,
	HP_UNNAMED,
	HP_ABSENT,
};

#define HP_MAX_FINDINGS 255
/* Stores before it are seen before stores after it. */
#define HP_PUBLISH() __c11_atomic_thread_fence(__ATOMIC_RELEASE)

/*
 * A shared stamp has the time on top, so that stamps compare by their age:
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

/*
 * A global stamp has the same site and thread, and above them:
 *
 *	bits 62 to 38	the block's number
 *	bits 37 to 26	time; all later ones count as the last
 *	bits 25 and 24	kind: HP_WRITES and HP_SYNCHRONIZES
 */
#define HP_KIND_SHIFT 24
#define HP_MOMENT_SHIFT 26
#define HP_BLOCK_SHIFT 38
#define HP_MOMENT (1l << HP_MOMENT_SHIFT)
#define HP_LAST_MOMENT 0xfff
#define HP_MOMENT_OF(stamp) ((stamp) >> HP_MOMENT_SHIFT & HP_LAST_MOMENT)
#define HP_WRITES 1
#define HP_SYNCHRONIZES 2

/* How often in a launch each site gives samples, and at most how many. */
#define HP_SAMPLINGS 16
#define HP_SAMPLES_EACH 4

/* A block's stamps before these times were followed by one of each. */
typedef struct {
	ushort fence, signal;
} hp_signals;

typedef struct {
	ulong count, address, origin;
	uint kind, space, site, other_site, thread, other_thread;
	uint block[3], other_block;
} hp_finding;

/*
 * The range that a site last used.  plain is its size if it has neither shadow
 * nor stamps.
 */
typedef struct {
	ulong start, plain, size, shadow;
	__global long *stamps;
	uint shift; /* from bytes to grains */
	uint hosted, samples;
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
	/* A bit for each warp that has done so since the last barrier. */
	uint signalled, acquired;

	__global hp_order *order;
	volatile __global hp_signals *signals; /* this block's */
	/* Global stamps: those that could race lie from floor up to ceiling. */
	long floor, ceiling;
	/* The block's first, and the next that it will make. */
	long first, moment;
	/* Above all that came before its last barrier, fence, warp function. */
	long parted, fenced, met[HD_MAX_THREADS / 32];
	bool stamped; /* at this moment */
	bool has_acquired;
	bool in_grid_sync; /* which its next barrier ends */

	ulong values[32]; /* by lane: what a write will store */
	hp_cache caches[HP_SITE_COUNT];
	uint cells[];
} hp_worker;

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

HD_OUTLINE void
hp_begin(__global hp_worker *hp, __global const hp_launch *launch, ulong shared,
    uint shared_size, ulong states, ulong states_end)
{
	hp->launch = launch;
	hp->order = (__global hp_order *)((__global hp_range *)launch->ranges)
			[launch->range_count].start;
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
    uint thread, long other)
{
	__global hp_finding *found = hp->findings;
	__global hp_finding *end = found + hp->finding_count;
	uint site = hp_sites[id].twin;

	if (kind > HP_BARRIER && !hp->order)
		return false;
	for (; found < end; found++)
		if (found->site == site && found->kind == kind &&
		    found->other_site == HP_SITE_OF(other)) {
			found->count++;
			return false;
		}
	/* Warnings must leave room for errors. */
	if (hp->finding_count >= HP_MAX_FINDINGS / (kind == HP_LOCK_STEP ? 2 : 1))
		return false;
	*found = (hp_finding){1, address, hp_origin(hp->launch, &hp_sites[id]),
	    kind, space, site, HP_SITE_OF(other), thread, HP_THREAD_OF(other),
	    {hp->block[0], hp->block[1], hp->block[2]},
	    (other - hp->floor) >> HP_BLOCK_SHIFT};
	/* At a time-out, the host reads them while the kernel runs. */
	HP_PUBLISH();
	hp->finding_count++;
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

/* Gives a bound above all the global stamps that the block has made. */
HD_INLINE long
hp_advance(__global hp_worker *hp)
{
	if (HP_MOMENT_OF(hp->moment) == HP_LAST_MOMENT)
		return hp->moment + HP_MOMENT;
	hp->moment += hp->stamped ? HP_MOMENT : 0;
	hp->stamped = false;
	return hp->moment;
}

/* From now on the block races only with blocks that have the same floor. */
HD_INLINE void
hp_take_number(__global hp_worker *hp, long floor, uint index)
{
	hp->floor = floor;
	hp->ceiling = floor + ((long)hp->order->blocks << HP_BLOCK_SHIFT);
	hp->first = floor + ((long)index << HP_BLOCK_SHIFT);
	hp->moment = hp->parted = hp->fenced = hp->first;
	hp->stamped = hp->has_acquired = hp->in_grid_sync = false;
}

HD_OUTLINE void
hp_enter_block(__global hp_worker *hp, uint x, uint y, uint z)
{
	__global hp_order *order = hp->order;
	uint index = x + order->width * (y + order->height * z);

	hp_take_number(hp, (long)order->first_number << HP_BLOCK_SHIFT, index);
	if (order->numbers)
		hp->signals = (__global hp_signals *)order->signals + index;
	if (index % (order->blocks / HP_SAMPLINGS + 1) && index + 1 != order->blocks)
		return;
	/* A site takes a sample as it fills its cache. */
#pragma nounroll
	for (uint i = 0; i < HP_SITE_COUNT; i++)
		hp->caches[i].plain = hp->caches[i].size = hp->caches[i].samples = 0;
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
	hp->signalled = hp->acquired = 0;
	hp->released = hp->started = hp_tick(hp);
	if (hp->order)
		hp_enter_block(hp, x, y, z);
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
hp_grid_wait(__global hp_worker *hp, uint id, uint thread, uint mask)
{
	hp->in_grid_sync = hp->signals != 0;
}

/* What follows a grid.sync() is like a new launch, while the numbers last. */
HD_OUTLINE void
hp_leave_grid_sync(__global hp_worker *hp)
{
	__global hp_order *order = hp->order;
	long next = hp->floor + ((long)order->blocks << HP_BLOCK_SHIFT);

	if ((next >> HP_BLOCK_SHIFT) + order->blocks >
	    order->first_number + order->numbers) {
		hp->ceiling = hp->floor;
		hp->in_grid_sync = false;
		return;
	}
	hp_take_number(hp, next, (hp->first - hp->floor) >> HP_BLOCK_SHIFT);
	hp->signals->fence = hp->signals->signal = 0;
}

HD_INLINE void
hp_resume(__global hp_worker *hp, uint id, uint thread, uint mask)
{
	if (++hp->passed[thread] <= hp->barriers)
		return;
	hp->barriers++;
	hp->waiting = false;
	hp->signalled = hp->acquired = 0;
	hp->released = hp_tick(hp);
	hp->parted = hp_advance(hp);
	if (hp->in_grid_sync)
		hp_leave_grid_sync(hp);
}

/*
 * A named barrier or an mbarrier opens.  Which threads it orders is not followed,
 * so it is taken to order all that have run so far before all that are to come.
 */
HD_INLINE void
hp_phase(__global hp_worker *hp, uint id, uint thread, uint mask)
{
	hp->released = hp_tick(hp);
	hp->parted = hp_advance(hp);
}

HD_OUTLINE void
hp_sync_warp(__global hp_worker *hp, uint id, uint thread, uint mask)
{
	uint now = hp_tick(hp);

	HP_EACH_LANE(lane, mask)
		hp->synced[thread + lane] = now;
}

/*
 * One thread hands memory to another with a fence and then a signal, which is an
 * atomic or a volatile write.  The other acquires it by an atomic whose result
 * it uses, or a volatile read.  Which flag each used is not followed, so this
 * may see an order where there is none, but never the reverse.
 */
HD_INLINE void
hp_block_fence(__global hp_worker *hp, uint id, uint thread, uint mask)
{
	hp->signalled |= 1u << thread / 32;
	hp->fenced = hp_advance(hp);
}

HD_INLINE void
hp_fence(__global hp_worker *hp, uint id, uint thread, uint mask)
{
	hp_block_fence(hp, id, thread, mask);
	if (!hp->signals)
		return;
	hp->signals->fence = (hp->fenced - hp->first) >> HP_MOMENT_SHIFT;
	if (!hp->order->fenced)
		hp->order->fenced = true;
}

HD_INLINE void
hp_signal(__global hp_worker *hp, uint id, uint thread, uint mask)
{
	ushort bound = HP_MOMENT_OF(hp->moment) + hp->stamped;

	hp->signalled |= HD_WAITS << thread / 32;
	if (hp->signals && hp->signals->signal != bound)
		hp->signals->signal = bound;
}

HD_INLINE void
hp_acquire(__global hp_worker *hp, uint id, uint thread, uint mask)
{
	hp->acquired |= 1u << thread / 32;
	hp->has_acquired = true;
}

/* Each of these lanes has made the mistake. */
HD_OUTLINE void
hp_report_lanes(__global hp_worker *hp, uint kind, uint id, ulong address,
    uint thread, uint lanes, uint other)
{
	HP_EACH_LANE(lane, lanes)
		hp_report(hp, kind, id, 0, address, thread + lane, other);
}

HD_INLINE void
hp_use(__global hp_worker *hp, uint id, uint thread, uint mask, uint unset,
    uint declaration)
{
	if (!HD_LIKELY(!(mask & unset)))
		hp_report_lanes(hp, HP_UNSET, id, 0, thread, mask & unset,
		    declaration << HP_SITE_SHIFT);
}

/* One thread's call of a warp function. */
HD_INLINE void
hp_check_mask(__global hp_worker *hp, uint id, uint thread, uint named)
{
	if (!(named >> thread % 32 & 1))
		hp_report(hp, HP_UNNAMED, id, 0, named, thread, 0);
}

#if !HD_VECTOR
HD_INLINE void
hp_warp(__global hp_worker *hp, uint id, uint thread, uint mask, uint named)
{
	hp->met[thread / 32] = hp_advance(hp);
	hp_check_mask(hp, id, thread, named);
}

/* Lanes that are not here yet may still come, so nothing more is known. */
#define hp_shuffle(hp, id, thread, mask, named, ...) \
	hp_warp(hp, id, thread, mask, named)
#endif
