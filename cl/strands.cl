
/*
 * Warps that split, as on an NVIDIA GPU since Volta.
 *
 * A strand is the lanes of a warp that are running together.  When some lanes
 * stop at a pause and others are parked at later blocks, each part becomes a
 * strand, and turns.cl chooses which goes next.  To the kernel's code a strand
 * is a warp that has only those lanes, so what was uniform still is.
 *
 * All strands run in the warp's one state.  Between turns their values are in
 * the store, which follows the hv_warp: vectors and masks once, since strands
 * share no lanes, and then the scalars of each strand in a home of its own.
 *
 * Strands join again when they are ready at the same pause, and the scalars
 * that are live there are equal.
 */
typedef struct {
	ulong state, store; /* where the vectors start in each */
	uint masks, scalars; /* offsets from there */
} hv_places;

HD_INLINE hv_places
hv_places_of(const hv_turns *t, __global hv_warp *w)
{
	const uint *vectors = t->layout.vectors;
	uint masks = HD_LANES *
	    (8 * vectors[0] + 4 * vectors[1] + 2 * vectors[2] + vectors[3]);

	return (hv_places){(ulong)w - t->saved_size, (ulong)(w + 1), masks,
	    (masks + 4 * t->layout.masks + 7) & ~7u};
}

HD_INLINE __global hd_ulong_8 *
hv_home(const hv_turns *t, hv_places at, uint home)
{
	return (__global hd_ulong_8 *)(at.store + at.scalars) +
	    home * t->layout.scalars;
}

#define HV_COPY_LANES(T, S, count) \
	_Pragma("nounroll") for (uint i = 0; i < count; i++) { \
		typedef T __attribute__((may_alias, aligned(1))) vector; \
		*(__global vector *)to = SELECT(S, EXPAND(lanes), \
		    *(__global vector *)from, *(__global vector *)to); \
		to += sizeof(T); \
		from += sizeof(T); \
	}

/*
 * Copy some lanes of every vector and mask; masks also keep the bits of kept.
 */
HD_OUTLINE void
hv_copy_lanes(const hv_layout *layout, ulong to, ulong from, vbool lanes,
    vbool kept)
{
	HV_COPY_LANES(vulong, vlong, layout->vectors[0])
	HV_COPY_LANES(vuint, vint, layout->vectors[1])
	HV_COPY_LANES(vushort, vshort, layout->vectors[2])
	HV_COPY_LANES(vuchar, vchar, layout->vectors[3])
#pragma nounroll
	for (uint i = 0; i < layout->masks; i++) {
		__global hd_uint_4 *mask = (__global hd_uint_4 *)to + i;

		*mask = *mask & kept | ((__global hd_uint_4 *)from)[i] & lanes;
	}
}

HD_INLINE void
hv_copy_scalars(const hv_turns *t, __global hd_ulong_8 *to,
    __global hd_ulong_8 *from)
{
#pragma nounroll
	for (uint i = 0; i < t->layout.scalars; i++)
		to[i] = from[i];
}

/* Store the strand that has just run, and note each of its lanes' status. */
HD_INLINE void
hv_put_away(const hv_turns *t, __global hv_warp *w)
{
	hv_places at = hv_places_of(t, w);
	vbool stopped = w->status == HD_EXITED ? 0 : w->mask;
	vbool going_on = w->status != HD_EXITED && w->others ? w->strand : stopped;
	uint taken = 0;

	EACH_LANE(lane, w->is_split ? w->strand & ~going_on : ~going_on,
	    w->lanes[lane].status = HD_EXITED);
	w->is_split = true;
	w->alive &= going_on | ~w->strand;
	if (!going_on)
		return;
	EACH_LANE(lane, w->alive & ~going_on, taken |= 1u << w->homes[lane]);

	uint home = HV_FIRST(~taken);

	EACH_LANE(lane, going_on,
	    w->lanes[lane].status = stopped >> lane & 1 ? w->status : HD_READY;
	    w->lanes[lane].resume = stopped >> lane & 1 ? w->resume : w->others;
	    w->homes[lane] = home);
	hv_copy_lanes(&t->layout, at.store, at.state, going_on, ~going_on);
	hv_copy_scalars(t, hv_home(t, at, home),
	    (__global hd_ulong_8 *)(at.state + at.scalars));
}

/*
 * Whether two strands' live scalars are equal.  Pause N resumes at 2N + 1.  The
 * lanes that were parked during it resume at 2N + 2, where nothing says which
 * scalars are live, so those strands never join.
 */
HD_INLINE bool
hv_are_alike(const hv_turns *t, __global hd_ulong_8 *a, __global hd_ulong_8 *b,
    uint resume)
{
	__constant char *sizes = t->layout.live + resume / 2 * t->layout.scalars;

	if (resume % 2 == 0)
		return false;
#pragma nounroll
	for (uint i = 0; i < t->layout.scalars; i++)
		if (sizes[i] != '0' && (a[i] ^ b[i]) << (64 - 8 * (sizes[i] - '0')))
			return false;
	return true;
}

/* Make a strand of the first of these lanes, and all that can join it. */
HD_INLINE void
hv_take_up(const hv_turns *t, __global hv_warp *w, vbool ready)
{
	hv_places at = hv_places_of(t, w);
	uint first = HV_FIRST(ready), resume = w->lanes[first].resume;
	__global hd_ulong_8 *scalars = hv_home(t, at, w->homes[first]);
	uint tried = 1u << w->homes[first], joining = tried;
	vbool strand = 0;

	EACH_LANE(lane, ready,
	    uint home = w->homes[lane];

	    if (!(tried >> home & 1) &&
		hv_are_alike(t, scalars, hv_home(t, at, home), resume))
		    joining |= 1u << home;
	    tried |= 1u << home;
	    strand |= (joining >> home & 1) << lane);
	hv_copy_lanes(&t->layout, at.state, at.store, strand, 0);
	hv_copy_scalars(t, (__global hd_ulong_8 *)(at.state + at.scalars), scalars);
	w->strand = w->mask = strand;
	w->resume = resume;
	w->is_split = strand != w->alive;
}

/* False if no lane of the warp can go on. */
__attribute__((noinline)) static bool
hv_switch_strands(hv_turns *t, __global hv_warp *w)
{
	hd_turns lanes = {(ulong)w->lanes, sizeof(hd_lane), 32};

	if (t->has_run)
		hv_put_away(t, w);

	vbool ready = hd_choose(&lanes);

	t->polled |= lanes.polled;
	if (ready)
		hv_take_up(t, w, ready);
	return ready;
}

__attribute__((noinline)) static bool
hv_release_strands(__global hv_warp *w)
{
	EACH_LANE(lane, w->alive, w->lanes[lane].status = HD_READY);
	return w->alive;
}

#if HD_WARP_OPERATIONS
HD_OUTLINE void
hv_offer(__global hv_warp *w, vbool mask, const LANES(uint) * parts)
{
	EACH_LANE(lane, mask,
	    w->lanes[lane].mask = parts[0].lanes[lane];
	    w->lanes[lane].value = parts[1].lanes[lane];
	    w->lanes[lane].source = parts[2].lanes[lane]);
}

HD_OUTLINE void
hv_collect(__global hv_warp *w, LANES(uint) * results)
{
	for (uint lane = 0; lane < HD_LANES; lane++)
		results->lanes[lane] = w->lanes[lane].result;
}

/* Whether an active lane names a living one that is not active. */
#define HV_LACKS(named) \
	__builtin_expect(s->warp.alive != mask && \
		BITS(((named) & (s->warp.alive & ~mask)) != 0) & mask, \
	    0)
#define HV_OFFER(named, value, source) \
	LANES(uint) parts[] = {{named}, {(vuint)(value)}, {(vuint)(source)}}; \
	hv_offer(&s->warp, mask, parts)
#define HV_RESULT s->warp.lanes[HV_FIRST(mask)].result
#define HV_RESULTS \
	({ \
		LANES(uint) results; \
		hv_collect(&s->warp, &results); \
		results.vector; \
	})
#endif
