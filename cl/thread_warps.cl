
/*
 * Warp functions through local memory, for devices without their own.  They
 * hold barriers, so the compiler allows them only where the whole block goes.
 */
#ifndef HD_HAS_WARPS

#define HD_SHUFFLE(mode, mask, value, b, width) \
	hd_shuffle(exchange, HD_THREAD, HD_THREADS, value, \
	    HD_SOURCE_##mode(LANE, b, width))
#define HD_BALLOT(mask, vote) \
	((mask) & hd_ballot(exchange, HD_THREAD, HD_THREADS, vote))
#define HD_ACTIVE_MASK() hd_first_lanes(HD_THREADS - (HD_THREAD & ~31u))
#define HD_SYNC_WARP(mask) HD_BARRIER()

HD_INLINE uint
hd_shuffle(__local uint *exchange, uint thread, uint threads, uint value,
    uint source)
{
	source += thread & ~31u;
	exchange[thread] = value;
	HD_BARRIER();
	value = source < threads ? exchange[source] : 0;
	HD_BARRIER();
	return value;
}

HD_INLINE uint
hd_ballot(__local uint *exchange, uint thread, uint threads, bool vote)
{
	uint first = thread & ~31u, votes = 0;

	exchange[thread] = (uint)vote << thread % 32;
	HD_BARRIER();
	for (uint i = first; i < min(first + 32, threads); i++)
		votes |= exchange[i];
	HD_BARRIER();
	return votes;
}

#endif
