
/*
 * Shuffles on a vector of 32 lanes.  A lane that is not active reads as zero.
 */
#if HD_WARP_OPERATIONS

#define HV_SOURCE(mode, b, width) HD_SOURCE_##mode(HV_LANE, b, width)

#ifndef hv_permute
HD_INLINE vuint
hv_permute(vuint x, vuint source)
{
	LANES(uint) from = {x}, at = {source}, to;

#pragma unroll
	for (uint i = 0; i < HD_LANES; i++)
		to.lanes[i] = from.lanes[at.lanes[i] % HD_LANES];
	return to.vector;
}
#endif

HD_INLINE vuint
hv_shuffle(vuint x, vuint source, vbool mask)
{
	if (mask != HV_ALL)
		x &= AS(vuint, EXPAND(mask));
	return hv_permute(x, source);
}

HD_INLINE uint
hv_broadcast(vuint x, uint source, vbool mask)
{
	LANES(uint) all = {x};

	return mask >> source % 32 & 1 ? all.lanes[source % HD_LANES] : 0;
}

#endif
