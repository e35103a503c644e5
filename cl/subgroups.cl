
/*
 * Warps from OpenCL's sub-groups.  One of 32 is a warp, and one of 64 is two.
 * Intel's drivers are told the size.  Any other chooses, and the runtime does
 * not launch a build whose sub-groups are narrower.
 *
 * Sub-groups need not follow the rows of a block, so such a kernel is launched
 * with its block flattened.
 */
#if (defined(HD_INTEL) || defined(HD_SUBGROUPS)) && HD_WHOLE_WARPS

#ifdef HD_INTEL
#define HD_WARP_ATTRIBUTE __attribute__((intel_reqd_sub_group_size(32)))
#define hd_sub_group_shuffle intel_sub_group_shuffle
#define hd_warp_start() 0u
typedef uint hd_sub_group_lanes;
#else
#define hd_sub_group_shuffle sub_group_shuffle
/* The sub-group's lane that is lane 0 of this thread's warp. */
#define hd_warp_start() (get_sub_group_local_id() & 32)
typedef ulong hd_sub_group_lanes;
#endif

#define HD_HAS_WARPS
#define HD_SHUFFLE(mode, mask, value, b, width) \
	hd_sub_group_shuffle((uint)(value), \
	    hd_warp_start() + HD_SOURCE_##mode(LANE, b, width))
#define HD_BALLOT(mask, vote) ((mask) & hd_ballot(vote))
#define HD_ACTIVE_MASK() hd_ballot(true)
/* Its lanes are in step; a sub-group barrier would want all of them. */
#define HD_SYNC_WARP(mask) mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define HD_JOIN() mem_fence(0)

HD_INLINE uint
hd_ballot(bool vote)
{
#ifdef cl_khr_subgroup_ballot
	uint4 votes = sub_group_ballot(vote);

	return hd_warp_start() ? votes.y : votes.x;
#else
	return sub_group_reduce_add(
		   (hd_sub_group_lanes)vote << get_sub_group_local_id()) >>
	    hd_warp_start();
#endif
}

#endif
