
/*
 * Fences, volatile accesses and atomics that reach the whole device.  In OpenCL C 1.2
 * both speak only of a work-group, and a GPU's cores have caches that do not see
 * each other's stores.  NVIDIA's and AMD's own compilers take volatile as CUDA
 * does.  Other drivers with sub-groups are given OpenCL C 3.0, which has scopes.
 *
 *	HD_WATCH(pointer)		a volatile load from global memory
 *	HD_PUBLISH(pointer, value)	a volatile store to it
 */
#if __OPENCL_C_VERSION__ >= 200 && !defined(HD_HAS_FENCES)
#define HD_HAS_FENCES
#if __OPENCL_C_VERSION__ == 200 || defined(__opencl_c_atomic_order_seq_cst)
#define HD_FENCE_ORDER memory_order_seq_cst
#else
#define HD_FENCE_ORDER memory_order_acq_rel
#endif
#define HD_FENCE(scope) \
	atomic_work_item_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, \
	    HD_FENCE_ORDER, scope)
#define hd_fence_block() HD_FENCE(memory_scope_work_group)
#define hd_fence_device() HD_FENCE(memory_scope_device)
#define HD_HAS_SCOPES
#endif

/*
 * This qualifies the loads of a kernel that has a device fence.  Mesa's fence
 * leaves a Radeon's caches as they are, and only volatile loads go past them.
 */
#ifdef HD_MESA
#define HD_FENCED volatile
#else
#define HD_FENCED
#endif

/* The float atomics of cl_ext_float_atomics. */
#define HD_SCOPED_ADD(name, T, qualifier) \
	HD_INLINE T hd_add_##name(qualifier uchar *at, T x) \
	{ \
		return atomic_fetch_add_explicit( \
		    (volatile qualifier atomic_##T *)at, x, \
		    memory_order_relaxed, memory_scope_device); \
	}
#ifdef HD_HAS_SCOPES
#if defined(__opencl_c_ext_fp32_global_atomic_add) && \
    defined(__opencl_c_ext_fp32_local_atomic_add)
#define HD_HAS_FLOAT_ADD
HD_SCOPED_ADD(f32_global, float, __global)
HD_SCOPED_ADD(f32_shared, float, __local)
#endif
#if HD_FP64 && defined(__opencl_c_ext_fp64_global_atomic_add) && \
    defined(__opencl_c_ext_fp64_local_atomic_add)
#define HD_HAS_DOUBLE_ADD
HD_SCOPED_ADD(f64_global, double, __global)
HD_SCOPED_ADD(f64_shared, double, __local)
#endif
#endif

#if defined(HD_HAS_SCOPES) && !HD_VECTOR
#define HD_WATCH hd_watch
#define HD_PUBLISH hd_publish

/* T as a relaxed atomic of its bits, U. */
#define HD_BY_ATOMICS(T, U) \
	HD_OVERLOAD T hd_watch(volatile __global T *at) \
	{ \
		return as_##T(atomic_load_explicit((volatile __global atomic_##U *)at, \
		    memory_order_relaxed, memory_scope_device)); \
	} \
	HD_OVERLOAD void hd_publish(volatile __global T *at, T value) \
	{ \
		atomic_store_explicit((volatile __global atomic_##U *)at, \
		    as_##U(value), memory_order_relaxed, memory_scope_device); \
	}
/* Where there is no atomic of its size, a fence empties the core's cache. */
#define HD_BY_FENCES(T, U) \
	HD_OVERLOAD T hd_watch(volatile __global T *at) \
	{ \
		hd_fence_device(); \
		return *at; \
	} \
	HD_OVERLOAD void hd_publish(volatile __global T *at, T value) \
	{ \
		*at = value; \
		hd_fence_device(); \
	}
/* Mesa has 64-bit atomics only in their older form. */
#if defined(cl_khr_int64_extended_atomics) && !defined(HD_MESA)
#define HD_BY_WIDE_ATOMICS HD_BY_ATOMICS
#else
#define HD_BY_WIDE_ATOMICS HD_BY_FENCES
#endif

HD_BY_FENCES(uchar, )
HD_BY_FENCES(ushort, )
HD_BY_FENCES(uint4, )
HD_BY_ATOMICS(uint, uint)
HD_BY_ATOMICS(float, uint)
HD_BY_WIDE_ATOMICS(ulong, ulong)
#if HD_FP64
HD_BY_WIDE_ATOMICS(double, ulong)
#endif
#else
#define HD_WATCH HD_READ
#define HD_PUBLISH HD_WRITE
#endif

/* The same through a CUDA address, which may be in any space. */
#define HD_LOAD(T, address) HD_LOAD_BY(HD_READ, T, address)
#define HD_STORE(T, address, value) HD_STORE_BY(HD_WRITE, T, address, value)
#define HD_VOLATILE_LOAD(T, address) HD_LOAD_BY(HD_WATCH, T, address)
#define HD_VOLATILE_STORE(T, address, value) \
	HD_STORE_BY(HD_PUBLISH, T, address, value)
#define HD_READ(pointer) (*(pointer))
#define HD_WRITE(pointer, value) *(pointer) = value
