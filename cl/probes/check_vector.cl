/*
 * heddle check on a warp: recognise, for all lanes at once, the accesses that
 * have nothing to report.  Each function returns the lanes that may go ahead,
 * and leaves any doubt to a slower one.
 */
#define HP_BITS(V, value) TO(vulong, AS(V, value))
#define HP_RESULT(S, lanes, value) \
	(HD_LIKELY(lanes == mask) \
		? value \
		: SELECT(S, EXPAND(lanes), value, (__typeof__(value))0))

typedef uint hp_stamps __attribute__((ext_vector_type(HD_LANES), aligned(4)));
typedef uint hp_words
    __attribute__((ext_vector_type(HD_LANES), may_alias, aligned(4)));
typedef uchar hp_bytes
    __attribute__((ext_vector_type(HD_LANES), may_alias, aligned(1)));
typedef ulong hp_values
    __attribute__((ext_vector_type(HD_LANES), may_alias, aligned(8)));

#define HP_STAMPS(array, cell) (*(__global hp_stamps *)((array) + (cell)))
/* Note what a write will store, since writes of one value do not race. */
#define HP_KEEP(id, bits) \
	(hp_sites[id].kind == HP_WRITE && \
	    (hp_sites[id].may_race || hp_sites[id].space == HP_GLOBAL || \
		hp_sites[id].space == HP_GENERIC) \
		? (void)(*(__global hp_values *)HP_WORKER->values = bits) \
		: (void)0)

HD_OUTLINE vbool
hp_check_lanes(__global hp_worker *hp, uint id, ulong base, const ulong *at,
    uint thread, vbool mask)
{
	HP_EACH_LANE(lane, mask)
		if (!hp_check(hp, id, base, at[lane], thread + lane, lane))
			mask ^= 1u << lane;
	return mask;
}

#define HP_IS_FILLED(hp, site) ((hp)->caches[(site)->twin].filled == (hp)->blocks)

/*
 * Whether this block has written all of a site's object, so that no read of it
 * can be uninitialised.  It looks at most once between two barriers.
 */
HD_INLINE bool
hp_survey(__global hp_worker *hp, __constant hp_site *site, ulong base)
{
	__global hp_cache *cache = &hp->caches[site->twin];
	__global const uint *cell = hp->writers + (base - hp->shared) / HP_GRAIN;
	__global const uint *end = cell + hp_extent(hp, site, base) / HP_GRAIN;

	if (HP_IS_FILLED(hp, site) || cache->surveyed == hp->released)
		return HP_IS_FILLED(hp, site);
	cache->surveyed = hp->released;
	while (end - cell >= HD_LANES &&
	    __builtin_reduce_min(HP_STAMPS(cell, 0)) >= hp->started)
		cell += HD_LANES;
	while (cell < end && *cell >= hp->started)
		cell++;
	if (cell == end)
		cache->filled = hp->blocks;
	return cell == end;
}

#define HP_RIVALS(stamps) \
	((stamps >= hp->released) & (HP_THREAD_OF(stamps ^ mine) != 0))

/*
 * Neighbouring lanes in neighbouring cells.  False if any needs a closer look.
 */
HD_OUTLINE bool
hp_write_row(__global hp_worker *hp, long cell, uint stamp, vbool mask)
{
	vuint mine = stamp + HV_LANE, writer = HP_STAMPS(hp->writers, cell);

	if (mask &
	    BITS(HP_RIVALS(writer) | HP_RIVALS(HP_STAMPS(hp->readers, cell)) |
		HP_RIVALS(HP_STAMPS(hp->others, cell))))
		return false;
	if (mask != HV_ALL)
		mine = EXPAND(mask) ? mine : writer;
	HP_STAMPS(hp->writers, cell) = mine;
	return true;
}

HD_OUTLINE bool
hp_read_row(__global hp_worker *hp, long cell, uint stamp, vbool mask)
{
	vuint mine = stamp + HV_LANE, writer = HP_STAMPS(hp->writers, cell);
	vuint reader = HP_STAMPS(hp->readers, cell);
	vbool displaced = mask & BITS(HP_RIVALS(reader));

	if (mask & BITS(HP_RIVALS(writer) | (writer < hp->started)))
		return false;
	if (displaced)
		HP_STAMPS(hp->others, cell) =
		    EXPAND(displaced) ? reader : HP_STAMPS(hp->others, cell);
	if (mask != HV_ALL)
		mine = EXPAND(mask) ? mine : reader;
	HP_STAMPS(hp->readers, cell) = mine;
	return true;
}

HD_INLINE bool
hp_track_row(__global hp_worker *hp, __constant hp_site *site, long cell,
    uint thread, vbool mask)
{
	uint stamp = HP_STAMP(hp, site, thread);

	if (site->size != HP_GRAIN || site->kind == HP_ATOMIC)
		return false;
	return site->kind == HP_WRITE ? hp_write_row(hp, cell, stamp, mask)
				      : hp_read_row(hp, cell, stamp, mask);
}

typedef long hp_global_stamps __attribute__((ext_vector_type(HD_LANES), aligned(8)));

/* The other lanes put back what they read, which at worst hides a newer stamp. */
#define HP_PUT_STAMPS(row, stamps, old, lanes) \
	(*(__global hp_global_stamps *)(row) = BLEND(vlong, (lanes), stamps, old))

#define HP_IS_OTHERS(stamp) \
	((stamp >= hp->floor) & \
	    (((stamp ^ mine) & (-1l << HP_BLOCK_SHIFT | HD_MAX_THREADS - 1)) != 0))

/* As hp_follow does it, for the same reason. */
HD_INLINE void
hp_store_early(__global hp_worker *hp, ulong at, uint size, vbool mask)
{
	if (size == 4 && mask == HV_ALL)
		*(__global hp_words *)at = TO(vuint, *(__global hp_values *)hp->values);
	else
		HP_EACH_LANE(lane, mask)
			hp_poke(at + lane * size, size, hp->values[lane]);
	HP_PUBLISH();
}

/*
 * hp_follow, for neighbouring lanes in neighbouring grains.  False if any needs a
 * closer look.
 */
HD_OUTLINE bool
hp_follow_row(__global hp_worker *hp, uint id, ulong at, uint thread, vbool mask)
{
	__constant hp_site *site = &hp_sites[id];
	__global const hp_cache *cache = &hp->caches[id];
	__global long *writers =
	    cache->stamps + ((long)(at - cache->start) >> cache->shift);
	__global long *sharers = writers + cache->size;
	vlong writer = *(__global hp_global_stamps *)writers;
	vlong sharer = *(__global hp_global_stamps *)sharers;
	vlong mine = hp_global_stamp(hp, site, thread) + TO(vlong, HV_LANE);
	vbool shared = 0;

	/* Mostly each stamp is of an earlier launch, or is the thread's own. */
	if (mask & BITS(HP_IS_OTHERS(writer) | HP_IS_OTHERS(sharer))) {
		vlong concurrent = HP_IS_CONCURRENT(sharer);

		if (mask &
		    BITS((HP_IS_CONCURRENT(writer) & HP_CLASHES(writer)) |
			(concurrent & HP_CLASHES(sharer))))
			return false;
		shared = mask & BITS(concurrent);
	}
	if (site->kind == HP_WRITE)
		hp_store_early(hp, at, site->size, mask);
	hp->stamped = true;
	if (hp_kind(site) == HP_WRITES) {
		HP_PUT_STAMPS(writers, mine, writer, mask);
		return true;
	}
	if (shared) {
		vbool displaced = shared & ~BITS(HP_IS_CURRENT(writer));

		if (displaced)
			HP_PUT_STAMPS(writers, sharer, writer, displaced);
		mask &= ~(shared & ~displaced & BITS(HP_IS_FOREIGN(sharer)));
	}
	if (mask)
		HP_PUT_STAMPS(sharers, mine, sharer, mask);
	return true;
}

HD_OUTLINE void
hp_follow_lanes(__global hp_worker *hp, uint id, const ulong *at, uint thread,
    vbool mask)
{
	HP_EACH_LANE(lane, mask)
		hp_follow(hp, id, at[lane], thread + lane, lane);
}

/* An index such as i ^ stride often turns out to give neighbouring addresses. */
#define HP_MAKE_ROW \
	(!(mask & BITS(addresses != start + TO(vulong, HV_LANE * site->size))))

HD_OUTLINE vbool
hp_check_each(__global hp_worker *hp, uint id, ulong base, vulong addresses,
    uint thread, vbool mask)
{
	__constant hp_site *site = &hp_sites[id];
	hp_cache cache = hp->caches[id];
	bool in_object = site->space == HP_SHARED || site->space == HP_LOCAL;
	ulong extent = in_object ? hp_extent(hp, site, base) : cache.size;
	vulong offsets = addresses - (in_object ? base : cache.start) -
	    TO(vulong, HV_LANE * site->pitch);
	vuint low = TO(vuint, addresses);
	LANES(ulong) at = {addresses};
	ulong start = at.lanes[HV_FIRST(mask)] - HV_FIRST(mask) * site->size;

	if (extent < site->size ||
	    mask &
		BITS(TO(vint, offsets > extent - site->size) |
		    ((low - site->inset) & (site->width - 1)) != 0))
		return hp_check_lanes(hp, id, base, at.lanes, thread, mask);
	if (site->space == HP_SHARED) {
		vint cells = AS(vint, (low - (uint)hp->shared) / HP_GRAIN);

		if (site->may_race && HP_MAKE_ROW &&
		    hp_track_row(hp, site, (long)(start - hp->shared) / HP_GRAIN, thread,
			mask))
			return mask;
		if (site->may_race ||
		    (!hp_survey(hp, site, base) &&
			mask &
			    BITS(hv_gather_i32((ulong)hp->writers, cells, 4, mask) <
				hp->started)))
			HP_EACH_LANE(lane, mask)
				hp_track(hp, id, base, at.lanes[lane],
				    thread + lane, lane);
	} else if (!in_object && cache.shadow) {
		HP_EACH_LANE(lane, mask)
			hp_touch(hp, id, at.lanes[lane],
			    at.lanes[lane] + (cache.shadow - cache.start),
			    thread + lane);
	}
	if (!in_object && cache.stamps &&
	    !(site->size == 1 << cache.shift && HP_MAKE_ROW &&
		hp_follow_row(hp, id, start, thread, mask)))
		hp_follow_lanes(hp, id, at.lanes, thread, mask);
	return mask;
}

/* The shadow of a whole warp's neighbouring elements. */
HD_INLINE bool
hp_touch_row(__constant hp_site *site, ulong shadow)
{
	__global hp_bytes *rows = (__global hp_bytes *)shadow;
	vuchar written = 0xff;

#pragma nounroll
	for (uint i = 0; i < site->size; i++)
		if (site->kind == HP_WRITE)
			rows[i] = written;
		else
			written &= rows[i];
	return __builtin_reduce_min(written);
}

HD_OUTLINE vbool
hp_check_ramp(__global hp_worker *hp, uint id, ulong base, ulong at, long stride,
    uint thread, vbool mask)
{
	__constant hp_site *site = &hp_sites[id];
	__global hp_cache *cache = &hp->caches[id];
	uint first = HV_FIRST(mask), last = 31 - clz(mask);
	ulong low = at + first * stride, span = (last - first) * stride + site->size;
	bool regular = stride >= 0 &&
	    !((at - site->inset | stride) & (site->width - 1));

	if (!stride && site->kind == HP_READ && first != last) {
		/* The first and last readers stand for those between. */
		if (!hp_check(hp, id, base, at, thread + first, first))
			return hp_check_each(hp, id, base, SPLAT(vulong, at),
			    thread, mask & mask - 1);
		if (site->may_race || cache->stamps)
			hp_check(hp, id, base, at, thread + last, last);
		return mask;
	}
	if (first == last)
		return hp_check(hp, id, base, low, thread + first, first) ? mask : 0;
	if (regular && site->space == HP_SHARED) {
		if (stride == HP_GRAIN &&
		    hp_fits(low - base, span, hp_extent(hp, site, base)) &&
		    hp_track_row(hp, site, (long)(at - hp->shared) / HP_GRAIN, thread,
			mask))
			return mask;
	} else if (regular && hp_fits(low - cache->start, span, cache->size)) {
		bool row = stride == site->size;

		if ((!cache->shadow ||
			(row && mask == HV_ALL &&
			    hp_touch_row(site, cache->shadow + (at - cache->start)))) &&
		    (!cache->stamps ||
			(row && stride == 1 << cache->shift &&
			    hp_follow_row(hp, id, at, thread, mask))))
			return mask;
	}
	return hp_check_each(hp, id, base, RAMP(vulong, at, stride), thread, mask);
}

/*
 * Whether all lanes are clear to go ahead.  These two are inlined, and with the
 * site a constant they come to a few comparisons.  They look at every lane's
 * address, active or not.
 */
HD_INLINE bool
hp_clear_ramp(__global hp_worker *hp, uint id, ulong base, ulong shared, ulong at,
    long stride, uint thread, vbool mask)
{
	__constant hp_site *site = &hp_sites[id];
	long step = stride - site->pitch, cell = (at - shared) / HP_GRAIN;
	ulong span = step * (HD_LANES - 1) + site->size;

	if (step < 0)
		return false;
	if (site->space == HP_LOCAL)
		return hp_fits(at - base, span, site->extent);
	if ((at - site->inset | stride) & (site->width - 1))
		return false;
	if (site->space != HP_SHARED)
		return hp_fits(at - hp->caches[id].start, span, hp->caches[id].plain);
	if (!hp_fits(at - base, span, hp_extent(hp, site, base)))
		return false;
	if (site->may_race)
		return stride == HP_GRAIN && hp_track_row(hp, site, cell, thread, mask);
	if (!stride)
		return hp->writers[cell] >= hp->started;
	return HP_IS_FILLED(hp, site) ||
	    (stride == HP_GRAIN &&
		__builtin_reduce_min(HP_STAMPS(hp->writers, cell)) >= hp->started);
}

HD_INLINE bool
hp_clear_each(__global hp_worker *hp, uint id, ulong base, vulong addresses)
{
	__constant hp_site *site = &hp_sites[id];
	bool shared = site->space == HP_SHARED;
	ulong start = shared ? base : hp->caches[id].start;
	ulong extent = shared ? hp_extent(hp, site, base) : hp->caches[id].plain;
	ulong odd = site->width - 1, last = extent - site->width & ~odd;
	vulong offsets = addresses - site->inset - start;

	if (site->space == HP_LOCAL || start & odd ||
	    (shared && (site->may_race || !HP_IS_FILLED(hp, site))))
		return false;
	/* If an offset is out of range, it or last - offset is negative. */
	return !(__builtin_reduce_or(offsets | last - offsets) & (1ul << 63 | odd));
}

#define HP_RAMP(id, base, at, stride, bits) \
	(HD_LIKELY(hp_clear_ramp(HP_WORKER, id, base, cx.shared, at, stride, \
	     HP_THREAD, mask)) \
		? mask \
		: (HP_KEEP(id, bits), \
		      hp_check_ramp(HP_WORKER, id, base, at, stride, HP_THREAD, mask)))
#define HP_EACH(id, base, addresses, bits) \
	(HD_LIKELY(hp_clear_each(HP_WORKER, id, base, addresses)) \
		? mask \
		: (HP_KEEP(id, bits), \
		      hp_check_each(HP_WORKER, id, base, addresses, HP_THREAD, mask)))


HD_OUTLINE void
hp_check_masks(__global hp_worker *hp, uint id, uint thread, vbool mask,
    vuint named)
{
	LANES(uint) each = {named};

	HP_EACH_LANE(lane, mask)
		hp_check_mask(hp, id, thread + lane, each.lanes[lane]);
}

HD_INLINE void
hp_warp(__global hp_worker *hp, uint id, uint thread, vbool mask, vuint named)
{
	hp->met[thread / 32] = hp_advance(hp);
	if (!HD_LIKELY(!(mask & BITS((named >> HV_LANE & 1) == 0))))
		hp_check_masks(hp, id, thread, mask, named);
}

HD_OUTLINE void
hp_check_sources(__global hp_worker *hp, uint id, uint thread, vbool mask,
    vbool absent, vuint named, vuint sources)
{
	LANES(uint) names = {named}, from = {sources};

	HP_EACH_LANE(lane, mask)
		if ((names.lanes[lane] & absent) >> from.lanes[lane] % 32 & 1)
			hp_report(hp, HP_ABSENT, id, 0, names.lanes[lane], thread + lane,
			    thread + from.lanes[lane] % 32);
}

/* A shuffle whose result is sure to be used. */
#define hp_shuffle(hp, id, thread, mask, named, mode, b, width) \
	(hp_warp(hp, id, thread, mask, named), \
	    HD_LIKELY(mask == HV_THREADS_OF_WARP) \
		? (void)0 \
		: hp_check_sources(hp, id, thread, mask, \
		      HV_THREADS_OF_WARP & ~mask, named, HV_SOURCE(mode, b, width)))
