/*
 * heddle check: races in shared memory, and reads of what no thread has written.
 *
 * Each HP_GRAIN bytes have a stamp for their last writer and two for their last
 * readers.  The clock ticks at every barrier and __syncwarp, so accesses by two
 * threads since the last barrier race, unless both have passed a __syncwarp in
 * between, or one has signalled and the other has acquired.
 */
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
	if (hp->signalled >> HP_THREAD_OF(stamp) / 32 & hp->acquired >> thread / 32 & 1)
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
