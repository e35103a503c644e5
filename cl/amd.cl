
/*
 * AMD's fast paths.  A wave is 32 or 64 consecutive threads, so it holds one
 * warp or two.
 */
#ifdef HD_AMD

#define HD_HAS_CLOCK
#define hd_clock(cx) __builtin_readcyclecounter()

#define HD_HAS_FENCES
#define hd_fence_block() __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup")
#define hd_fence_device() __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent")

/* The back end uses the instruction where the chip and the memory allow it. */
#define HD_AMD_ADD(name, T, qualifier) \
	HD_INLINE T hd_add_##name(qualifier uchar *at, T x) \
	{ \
		return __atomic_fetch_add((qualifier T *)at, x, \
		    __ATOMIC_RELAXED); \
	}
#if defined(__OPENCL_C_VERSION__) && __clang_major__ >= 13
#define HD_HAS_FLOAT_ADD
HD_AMD_ADD(f32_global, float, __global)
HD_AMD_ADD(f32_shared, float, __local)
#if HD_FP64
#define HD_HAS_DOUBLE_ADD
HD_AMD_ADD(f64_global, double, __global)
HD_AMD_ADD(f64_shared, double, __local)
#endif
#endif

#if !HD_FLAT
#define HD_HAS_WARPS
#define HD_SHUFFLE(mode, mask, value, b, width) \
	hd_shuffle(value, HD_SOURCE_##mode(LANE, b, width))
#define HD_BALLOT(mask, vote) ((mask) & hd_ballot(vote))
#define HD_ACTIVE_MASK() hd_ballot(true)
#define HD_SYNC_WARP(mask) \
	(__builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront"), \
	    __builtin_amdgcn_wave_barrier(), \
	    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront"))

/* The wave's lane that is lane 0 of this thread's warp. */
HD_INLINE uint
hd_warp_start(void)
{
	return __builtin_amdgcn_mbcnt_hi(~0u,
		   __builtin_amdgcn_mbcnt_lo(~0u, 0)) & 32;
}

HD_INLINE uint
hd_shuffle(uint value, uint source)
{
	return __builtin_amdgcn_ds_bpermute((hd_warp_start() + source) * 4,
	    value);
}

HD_INLINE uint
hd_ballot(uint vote)
{
	const int not_equal = 33;

	return __builtin_amdgcn_uicmp(vote, 0, not_equal) >> hd_warp_start();
}
#endif

#endif
