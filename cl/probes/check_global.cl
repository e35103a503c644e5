/*
 * heddle check: races in global memory, within one launch.
 *
 * Only the ranges that the kernel can write have stamps, one pair for each grain,
 * which is its smallest write there.  The first of a pair is the last plain write.
 * The second is the last read or atomic, which many threads may make at once.
 * Until something writes, the first keeps one more of those.
 *
 * Workers share the stamps with no lock.  Two that come to one grain at the same
 * instant can miss each other, but every stamp is of an access that took place.
 */
#define HP_NO_GRAIN 16

HD_INLINE uint
hp_kind(__constant hp_site *site)
{
	return (site->kind == HP_READ ? 0 : HP_WRITES) |
	    (site->kind == HP_ATOMIC || site->is_volatile ? HP_SYNCHRONIZES : 0);
}

/* The size of the kernel's smallest write that can land in a range. */
HD_INLINE uint
hp_find_grain(__global const hp_launch *launch, __global const hp_range *range)
{
	uint grain = HP_NO_GRAIN;

#pragma nounroll
	for (uint i = 0; i < HP_SITE_COUNT; i++) {
		__constant hp_site *site = &hp_sites[i];

		if ((site->kind != HP_WRITE && site->kind != HP_ATOMIC) ||
		    (site->space != HP_GLOBAL && site->space != HP_GENERIC) ||
		    site->size >= grain)
			continue;

		__global const hp_range *home = hp_find(launch, hp_origin(launch, site));

		if (!home || home == range)
			grain = site->size;
	}
	return grain;
}

/* The host compares samples with what other streams do. */
HD_INLINE void
hp_take_sample(__global hp_worker *hp, uint id, ulong at)
{
	__constant hp_site *site = &hp_sites[id];

	if (hp->caches[id].samples == HP_SAMPLES_EACH)
		return;
	hp->caches[id].samples++;

	uint index = atomic_inc(&hp->order->sample_count);

	if (index < HP_MAX_SAMPLES)
		hp->order->samples[index] =
		    (hp_sample){at, site->twin, site->size, hp_kind(site)};
}

/* A site has come to this range: put its history in the site's cache. */
HD_INLINE void
hp_open_history(__global hp_worker *hp, uint id, __global const hp_range *range)
{
	__constant hp_site *site = &hp_sites[id];
	__global hp_cache *cache = &hp->caches[id];
	__global hp_history *history = (__global hp_history *)hp->order->histories +
	    (range - (__global hp_range *)hp->launch->ranges);

	if (!history->grain)
		history->grain = hp_find_grain(hp->launch, range);
	if (history->hosted && site->kind == HP_WRITE && site->is_volatile)
		hp->order->flagged = true;

	bool stamps = hp->order->numbers && history->grain != HP_NO_GRAIN &&
	    site->twin < HP_LAST_SITE &&
	    (site->kind == HP_READ || site->size >= history->grain);

	cache->stamps = stamps ? (__global long *)history->stamps : 0;
	cache->shift = 31 - clz(history->grain);
	cache->hosted = history->hosted;
}

HD_INLINE long
hp_global_stamp(__global hp_worker *hp, __constant hp_site *site, uint thread)
{
	return hp->moment | hp_kind(site) << HP_KIND_SHIFT |
	    site->twin << HP_SITE_SHIFT | thread;
}

/* These suit scalars and vectors alike.  mine is the stamp being made. */
#define HP_IS_CURRENT(stamp) ((stamp >= hp->floor) & (stamp < hp->ceiling))
#define HP_IS_FOREIGN(stamp) ((stamp ^ mine) >= 1l << HP_BLOCK_SHIFT)
/* Another thread made it, with no barrier since. */
#define HP_IS_CONCURRENT(stamp) \
	((HP_IS_CURRENT(stamp) & HP_IS_FOREIGN(stamp)) | \
	    ((stamp >= hp->parted) & !HP_IS_FOREIGN(stamp) & \
		(HP_THREAD_OF(stamp ^ mine) != 0)))
/* One of the two writes, and they do not both synchronise. */
#define HP_CLASHES(stamp) \
	((((stamp | mine) & ~((stamp & mine) >> 1)) & HP_WRITES << HP_KIND_SHIFT) != 0)

/* An access clashes with a concurrent stamp: true if that is a race. */
HD_OUTLINE bool
hp_judge(__global hp_worker *hp, uint id, ulong at, uint thread, uint lane,
    long stamp)
{
	__constant hp_site *site = &hp_sites[id];
	__constant hp_site *other = &hp_sites[HP_SITE_OF(stamp)];
	bool own = (stamp ^ hp->first) < 1l << HP_BLOCK_SHIFT;
	uint kind = HP_RACE;

	if ((own && thread / 32 == HP_THREAD_OF(stamp) / 32 &&
		stamp < hp->met[thread / 32]) ||
	    hp_tolerates(site, other) || hp_tolerates(other, site) ||
	    (site->kind == HP_WRITE && other->kind == HP_WRITE &&
		hp_peek(at, site->size) == hp->values[lane]))
		return false;
	if (hp->has_acquired) {
		volatile __global hp_signals *signals =
		    hp->signals + ((stamp >> HP_BLOCK_SHIFT) - (hp->first >> HP_BLOCK_SHIFT));
		bool signalled = HP_MOMENT_OF(stamp) < signals->signal;

		if (own ? stamp < hp->fenced : HP_MOMENT_OF(stamp) < signals->fence)
			return false;
		/* Only a plain write needs the fence, in a real handover. */
		if (signalled && hp_kind(other) != HP_WRITES &&
		    (HD_WAITS || signals->fence || site->kind == HP_WRITE))
			return false;
		if (signalled && HD_WAITS)
			kind = HP_UNFENCED;
	}
	hp_report(hp, kind, id, HP_GLOBAL, at, thread, stamp);
	return true;
}

#define HP_RACES(stamp) \
	(HP_CLASHES(stamp) && HP_IS_CONCURRENT(stamp) && \
	    hp_judge(hp, id, at, thread, lane, stamp))

/* A valid access to a range that has stamps. */
HD_INLINE void
hp_follow(__global hp_worker *hp, uint id, ulong at, uint thread, uint lane)
{
	__constant hp_site *site = &hp_sites[id];
	__global const hp_cache *cache = &hp->caches[id];
	volatile __global long *writers =
	    cache->stamps + ((at - cache->start) >> cache->shift);
	volatile __global long *sharers = writers + cache->size;
	uint count = max((uint)site->size >> cache->shift, 1u);
	long mine = hp_global_stamp(hp, site, thread);

#pragma nounroll
	for (uint i = 0; i < count; i++) {
		long writer = writers[i], sharer = sharers[i];

		if (HP_RACES(writer) || HP_RACES(sharer))
			break;
	}
	/* Whoever sees the stamp must see the value, to compare it with its own. */
	if (site->kind == HP_WRITE)
		hp_poke(at, site->size, hp->values[lane]);
	HP_PUBLISH();
	hp->stamped = true;
#pragma nounroll
	for (uint i = 0; i < count; i++) {
		long writer = writers[i], sharer = sharers[i];

		if (hp_kind(site) == HP_WRITES) {
			writers[i] = mine;
			continue;
		}
		if (HP_IS_CONCURRENT(sharer) && !HP_IS_CURRENT(writer))
			writers[i] = sharer;
		else if (HP_IS_CURRENT(sharer) && HP_IS_FOREIGN(sharer))
			continue;
		sharers[i] = mine;
	}
}
