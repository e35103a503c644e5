
/*
 * Scalar operations that OpenCL C leaves undefined or lacks, with the results
 * of an NVIDIA GPU, for the vendors that do not bring their own.
 */

/*
 * A CPU traps on x / 0 and on INT_MIN / -1, where a GPU gives all ones and
 * wraps.  "b + 1 <= 1" below finds both divisors, since b is unsigned.
 */
#ifdef HD_HAS_DIVISION
#define HD_UNLESS(condition, value)
#else
#define HD_UNLESS(condition, value) \
	if (condition) \
		return value;
#endif
#define HD_DIVISIONS(N, T, S) \
	HD_INLINE T hd_udiv_##N(T a, T b) \
	{ \
		HD_UNLESS(!b, -1) \
		return a / b; \
	} \
	HD_INLINE T hd_urem_##N(T a, T b) \
	{ \
		HD_UNLESS(!b, -1) \
		return a % b; \
	} \
	HD_INLINE T hd_sdiv_##N(T a, T b) \
	{ \
		HD_UNLESS(b + 1 <= 1, b ? -a : -1) \
		return (S)a / (S)b; \
	} \
	HD_INLINE T hd_srem_##N(T a, T b) \
	{ \
		HD_UNLESS(b + 1 <= 1, ~b) \
		return (S)a % (S)b; \
	}
HD_DIVISIONS(i32, uint, int)
HD_DIVISIONS(i64, ulong, long)

#ifndef HD_HAS_CONVERSIONS
/* A cast is defined only between low and high; outside, this saturates. */
#define HD_CONVERSION(name, T, F, low, high, least, most, nan) \
	HD_INLINE T hd_##name(F x) \
	{ \
		if (x > (F)low && x < (F)high) \
			return (T)x; \
		return x != x ? (T)nan : x > 0 ? most : least; \
	}
#define HD_CONVERSIONS(N, F, nan) \
	HD_CONVERSION(signed_i32_##N, int, F, -0x1p31f, 0x1p31f, INT_MIN, \
	    INT_MAX, nan) \
	HD_CONVERSION(unsigned_i32_##N, uint, F, 0, 0x1p32f, 0, UINT_MAX, nan) \
	HD_CONVERSION(signed_i64_##N, long, F, -0x1p63f, 0x1p63f, LONG_MIN, \
	    LONG_MAX, LONG_MIN) \
	HD_CONVERSION(unsigned_i64_##N, ulong, F, 0, 0x1p64f, 0, ULONG_MAX, \
	    LONG_MIN)
HD_CONVERSIONS(f32, float, 0)
#if HD_FP64
HD_CONVERSIONS(f64, double, INT_MIN)
#endif
#endif

#define HD_UNSIGNED_MUL_HI(S) \
	HD_OVERLOAD S hd_unsigned_mul_hi(S a, S b) \
	{ \
		return as_##S(mul_hi(as_u##S(a), as_u##S(b))); \
	}
HD_UNSIGNED_MUL_HI(int)
HD_UNSIGNED_MUL_HI(long)
HD_UNSIGNED_MUL_HI(int8)
HD_UNSIGNED_MUL_HI(long8)

#ifndef HD_HAS_FENCES
#define hd_fence_block() mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#if defined(__x86_64__) || defined(__aarch64__) || defined(__powerpc64__) || \
    defined(__riscv)
#define hd_fence_device() __atomic_thread_fence(__ATOMIC_SEQ_CST)
#else
#define hd_fence_device() hd_fence_block()
#endif
#endif

#if !defined(HD_HAS_CLOCK) && defined(__x86_64__)
#define hd_clock(cx) __builtin_readcyclecounter()
#elif !defined(HD_HAS_CLOCK) && defined(__opencl_c_kernel_clock_scope_device)
#define hd_clock(cx) clock_read_device()
#elif !defined(HD_HAS_CLOCK)
/* With no timer to read, time passes each time it is asked for. */
#define hd_clock(cx) (cx.ticks += 1000)
#endif

#define hd_fence_phase() hd_fence_block()

#ifndef HD_HAS_PTX
#define hd_has_ptx(architecture) 0
#endif

/*
 * PTX's %smid, or with count its %nsmid.  A CPU's worker is a multiprocessor.
 * Where nothing tells them apart, there is only one.
 */
#if !defined(HD_HAS_PROCESSORS) && HD_WARP_FORM && \
    (defined(__x86_64__) || defined(__aarch64__))
#define hd_processor(count) (uint)(count ? get_global_size(0) : get_global_id(0))
#elif !defined(HD_HAS_PROCESSORS)
#define hd_processor(count) (uint)(count)
#endif
