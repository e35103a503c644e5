/*
 * heddle check, one thread at a time: the full test of an access.
 * check_vector.cl spares most accesses the trip here.
 */

/*
 * A valid access to global memory, whose shadow says which bytes have been
 * written.  A read is reported only if none of its bytes has.
 */
HD_INLINE void
hp_touch(__global hp_worker *hp, uint id, ulong at, ulong shadow, uint thread)
{
	__constant hp_site *site = &hp_sites[id];

	if (site->kind != HP_WRITE && hp_peek(shadow, site->size))
		return;
	if (site->kind == HP_WRITE ||
	    (hp->caches[id].hosted && hp_peek(at & ~7ul, 8) != HP_PATTERN))
		hp_poke(shadow, site->size, ~0ul);
	else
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
	__global hp_cache *cache = &hp->caches[id];
	ulong origin = hp_origin(hp->launch, site);
	__global const hp_range *range = hp_find(hp->launch, origin);

	if (!range || (range->start != origin && !range->variable))
		range = hp_find(hp->launch, at);
	if (range && range->freed)
		return hp_report(hp, HP_FREED, id, HP_GLOBAL, at, thread, 0);
	if (!range || !hp_fits(at - range->start, site->size, range->size))
		return hp_report(hp, HP_STRAY, id, HP_GLOBAL, at, thread, 0);
	if (hp->order) {
		hp_open_history(hp, id, range);
		hp_take_sample(hp, id, at);
	}
	cache->start = range->start;
	cache->size = range->size;
	cache->shadow = range->shadow;
	cache->plain = cache->shadow || cache->stamps ? 0 : range->size;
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
	if (space == HP_GLOBAL && cache->shadow)
		hp_touch(hp, id, at, cache->shadow + (at - cache->start), thread);
	if (space == HP_GLOBAL && cache->stamps)
		hp_follow(hp, id, at, thread, lane);
	return true;
}

#if !HD_VECTOR
#define HP_BITS(T, value) as_##T((value))
#define HP_EACH(id, base, at, bits) \
	(HP_WORKER->values[0] = bits, \
	    hp_check(HP_WORKER, id, base, at, HP_THREAD, 0))
#endif

