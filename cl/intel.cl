
/*
 * Intel's fast paths: a sub-group of 32 is a warp.  Sub-groups need not follow
 * the rows of a block, so such a kernel is launched with its block flattened.
 */
#ifdef HD_INTEL

#define HD_INTEL_ADD(name, T, qualifier) \
	HD_INLINE T hd_add_##name(qualifier uchar *at, T x) \
	{ \
		return atomic_fetch_add_explicit( \
		    (volatile qualifier atomic_##T *)at, x, \
		    memory_order_relaxed, memory_scope_device); \
	}
#if __OPENCL_C_VERSION__ >= 200
#if defined(__opencl_c_ext_fp32_global_atomic_add) && \
    defined(__opencl_c_ext_fp32_local_atomic_add)
#define HD_HAS_FLOAT_ADD
HD_INTEL_ADD(f32_global, float, __global)
HD_INTEL_ADD(f32_shared, float, __local)
#endif
#if HD_FP64 && defined(__opencl_c_ext_fp64_global_atomic_add) && \
    defined(__opencl_c_ext_fp64_local_atomic_add)
#define HD_HAS_DOUBLE_ADD
HD_INTEL_ADD(f64_global, double, __global)
HD_INTEL_ADD(f64_shared, double, __local)
#endif

#define HD_HAS_FENCES
#if __OPENCL_C_VERSION__ == 200 || defined(__opencl_c_atomic_order_seq_cst)
#define HD_INTEL_ORDER memory_order_seq_cst
#else
#define HD_INTEL_ORDER memory_order_acq_rel
#endif
#define HD_INTEL_FENCE(scope) \
	atomic_work_item_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, \
	    HD_INTEL_ORDER, scope)
#define hd_fence_block() HD_INTEL_FENCE(memory_scope_work_group)
#define hd_fence_device() HD_INTEL_FENCE(memory_scope_device)
#endif

#if !HD_WARP_FORM && HD_WHOLE_WARPS
#define HD_HAS_WARPS
#define HD_WARP_ATTRIBUTE __attribute__((intel_reqd_sub_group_size(32)))
#define HD_SHUFFLE(mode, mask, value, b, width) \
	intel_sub_group_shuffle((uint)(value), HD_SOURCE_##mode(LANE, b, width))
#define HD_BALLOT(mask, vote) ((mask) & hd_ballot(vote))
#define HD_ACTIVE_MASK() hd_ballot(true)
/* Its lanes are in step; a sub-group barrier would want all of them. */
#define HD_SYNC_WARP(mask) mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

HD_INLINE uint
hd_ballot(bool vote)
{
#ifdef cl_khr_subgroup_ballot
	return sub_group_ballot(vote).x;
#else
	return sub_group_reduce_add((uint)vote << get_sub_group_local_id());
#endif
}
#endif

#endif
