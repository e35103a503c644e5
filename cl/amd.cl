
/*
 * AMD's fast paths.  A wave is 32 or 64 consecutive threads, so it holds one
 * warp or two.
 */
#ifdef HD_AMD

#define HD_HAS_CLOCK
/*
 * clang's own cycle counter has 20 bits on RDNA3, and with clang 17 on RDNA2.
 * RDNA3 has only its real time, at 100 MHz, which is scaled to a typical clock.
 * The test is for builtins, since ROCm 5.7 defines no macro for the chip.
 */
#if __has_builtin(__builtin_amdgcn_s_sendmsg_rtnl)
#define HD_GET_REAL_TIME 0x83
#define hd_clock(cx) (24 * __builtin_amdgcn_s_sendmsg_rtnl(HD_GET_REAL_TIME))
#else
#define hd_clock(cx) __builtin_amdgcn_s_memtime()
#endif

#define HD_HAS_FENCES
#define hd_fence_block() __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup")
#define hd_fence_device() __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent")

#ifdef __OPENCL_C_VERSION__
#define HD_AMD_ADD(name, T, qualifier, add) \
	HD_INLINE T hd_add_##name(qualifier uchar *at, T x) \
	{ \
		return add((qualifier T *)at, x); \
	}
/* Native in shared memory, and a loop wherever that is not certain to work. */
#define hd_amd_add(at, x) __atomic_fetch_add(at, x, __ATOMIC_RELAXED)
#define hd_amd_add_f32 hd_amd_add
#define hd_amd_add_f64 hd_amd_add

/* The global instructions do nothing to memory that is across the bus. */
#ifndef HD_HOST_MEMORY
#if __has_builtin(__builtin_amdgcn_global_atomic_fadd_f32)
#undef hd_amd_add_f32
#define hd_amd_add_f32 __builtin_amdgcn_global_atomic_fadd_f32
#endif
#if __has_builtin(__builtin_amdgcn_global_atomic_fadd_f64)
#undef hd_amd_add_f64
#define hd_amd_add_f64 __builtin_amdgcn_global_atomic_fadd_f64
#endif
#endif

/* Across the bus only swaps and additions are sure to work. */
#if __has_builtin(__builtin_amdgcn_atomic_inc32) && !defined(HD_HOST_MEMORY)
#define HD_HAS_WRAPPING
#define HD_AMD_WRAP(op, space, qualifier) \
	HD_INLINE uint hd_##op##_i32_##space(qualifier uchar *at, uint x) \
	{ \
		return __builtin_amdgcn_atomic_##op##32((qualifier uint *)at, x, \
		    __ATOMIC_RELAXED, "agent"); \
	}
HD_AMD_WRAP(inc, global, __global)
HD_AMD_WRAP(inc, shared, __local)
HD_AMD_WRAP(dec, global, __global)
HD_AMD_WRAP(dec, shared, __local)
#endif

#if __clang_major__ >= 14
#define HD_HAS_FLOAT_ADD
HD_AMD_ADD(f32_global, float, __global, hd_amd_add_f32)
HD_AMD_ADD(f32_shared, float, __local, hd_amd_add)
#if HD_FP64
#define HD_HAS_DOUBLE_ADD
HD_AMD_ADD(f64_global, double, __global, hd_amd_add_f64)
HD_AMD_ADD(f64_shared, double, __local, hd_amd_add)
#endif
#endif
#endif

#if !HD_WARP_FORM
#define HD_HAS_WARPS
#define HD_SHUFFLE(mode, mask, value, b, width) \
	hd_shuffle(value, HD_SOURCE_##mode(LANE, b, width))
#define HD_BALLOT(mask, vote) ((mask) & hd_ballot(vote))
#define HD_ACTIVE_MASK() hd_ballot(true)
#define HD_JOIN() __builtin_amdgcn_wave_barrier()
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
	const int not_equal = 33; /* LLVM's number for the comparison */

	return __builtin_amdgcn_uicmp(vote, 0, not_equal) >> hd_warp_start();
}
#endif

#endif
