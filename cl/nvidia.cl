
/*
 * NVIDIA's fast paths: its OpenCL compiler takes inline PTX.
 */
#ifdef HD_NVIDIA

#define HD_HAS_DIVISION
#define HD_HAS_CONVERSIONS
#define HD_HAS_FENCES
#define HD_HAS_CLOCK

#define HD_PTX_CONVERSION(name, T, F, ptx, result, operand) \
	HD_INLINE T hd_##name(F x) \
	{ \
		T y; \
		asm("cvt.rzi." ptx " %0, %1;" : result(y) : operand(x)); \
		return y; \
	}
HD_PTX_CONVERSION(signed_i32_f32, uint, float, "s32.f32", "=r", "f")
HD_PTX_CONVERSION(unsigned_i32_f32, uint, float, "u32.f32", "=r", "f")
HD_PTX_CONVERSION(signed_i64_f32, ulong, float, "s64.f32", "=l", "f")
HD_PTX_CONVERSION(unsigned_i64_f32, ulong, float, "u64.f32", "=l", "f")
HD_PTX_CONVERSION(signed_i32_f64, uint, double, "s32.f64", "=r", "d")
HD_PTX_CONVERSION(unsigned_i32_f64, uint, double, "u32.f64", "=r", "d")
HD_PTX_CONVERSION(signed_i64_f64, ulong, double, "s64.f64", "=l", "d")
HD_PTX_CONVERSION(unsigned_i64_f64, ulong, double, "u64.f64", "=l", "d")

#define hd_fence_block() asm volatile("membar.cta;" ::: "memory")
#define hd_fence_device() asm volatile("membar.gl;" ::: "memory")

HD_INLINE ulong
hd_clock(hd_context cx)
{
	ulong now;

	asm volatile("mov.u64 %0, %%clock64;" : "=l"(now)::"memory");
	return now;
}

#define HD_PTX_ATOMIC_IN(name, T, qualifier, ptx, constraint) \
	HD_INLINE T hd_##name(qualifier uchar *at, T x) \
	{ \
		T old; \
		asm volatile("atom." ptx " %0, [%1], %2;" \
			     : "=" constraint(old) \
			     : "l"((ulong)at), constraint(x) \
			     : "memory"); \
		return old; \
	}
#define HD_PTX_ATOMIC(name, T, ptx, constraint) \
	HD_PTX_ATOMIC_IN(name##_global, T, __global, "global." ptx, constraint) \
	HD_PTX_ATOMIC_IN(name##_shared, T, __local, "shared." ptx, constraint)
#define HD_HAS_WRAPPING
HD_PTX_ATOMIC(inc_i32, uint, "inc.u32", "r")
HD_PTX_ATOMIC(dec_i32, uint, "dec.u32", "r")
#define HD_HAS_FLOAT_ADD
HD_PTX_ATOMIC(add_f32, float, "add.f32", "f")
#if HD_NVIDIA >= 60
#define HD_HAS_DOUBLE_ADD
HD_PTX_ATOMIC(add_f64, double, "add.f64", "d")
#define HD_HAS_HALVES_ADD
HD_PTX_ATOMIC(add_halves_i32, uint, "add.noftz.f16x2", "r")
#endif
#if HD_NVIDIA >= 90
#define HD_HAS_BRAINS_ADD
HD_PTX_ATOMIC(add_brains_i32, uint, "add.noftz.bf16x2", "r")
#endif

/*
 * Instructions that go to the GPU as they are: see src/compiler/ptx/ptx_native.c.
 * Some would wait for threads that a machine or a fold has yet to run.
 */
#if !HD_WARP_FORM && !HD_MACHINE && !defined(HD_FOLD)
#define hd_has_ptx(architecture) (HD_NVIDIA >= (architecture))
#define HD_HAS_PTX
#endif

#define HD_HAS_PROCESSORS
HD_INLINE uint
hd_processor(int count)
{
	uint number;

	if (count)
		asm("mov.u32 %0, %%nsmid;" : "=r"(number));
	else
		asm volatile("mov.u32 %0, %%smid;" : "=r"(number));
	return number;
}

#if !HD_WARP_FORM
/* The mask changes nothing, but lets the driver join accesses into wider ones. */
#define HD_ALIGNED_SHARED(start) (__local uchar *)hd_align_16((ulong)(start))

HD_INLINE ulong
hd_align_16(ulong address)
{
	asm("and.b64 %0, %0, -16;" : "+l"(address));
	return address;
}

/* get_group_id adds an offset that is always zero. */
#define HD_BLOCK_INDEX(axis, number) hd_block_##axis()
#define HD_PTX_BLOCK(axis) \
	HD_INLINE uint hd_block_##axis(void) \
	{ \
		uint index; \
		asm("mov.u32 %0, %%ctaid." #axis ";" : "=r"(index)); \
		return index; \
	}
HD_PTX_BLOCK(x)
HD_PTX_BLOCK(y)
HD_PTX_BLOCK(z)

/*
 * ptxas lets a warp's other lanes run only in the loops that it takes for waits.
 * It misses one that tests a copy in local memory, or that has only a fence.
 */
#if HD_NVIDIA >= 70
#define HD_LET_LANES_RUN(trips) \
	if ((trips) % 64 == 0) \
	asm volatile("nanosleep.u32 0;")
#endif

#define HD_HAS_BARRIER_COUNT
#define HD_BARRIER_COUNT(vote) hd_barrier_count(vote)

HD_INLINE uint
hd_barrier_count(uint vote)
{
	uint count;

	asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0;"
		     " bar.red.popc.u32 %0, 0, p; }"
		     : "=r"(count)
		     : "r"(vote)
		     : "memory");
	return count;
}

#define HD_HAS_WARPS
#define HD_SHUFFLE(mode, mask, value, b, width) \
	hd_shuffle_##mode(mask, value, b, width)
#define HD_BALLOT(mask, vote) hd_ballot(mask, vote)
#define HD_ACTIVE_MASK() hd_active_mask()
#define HD_SYNC_WARP(mask) \
	asm volatile("bar.warp.sync %0;" ::"r"((uint)(mask)) : "memory")

#define HD_PTX_SHUFFLE(mode, ptx, clamp) \
	HD_INLINE uint hd_shuffle_##mode(uint mask, uint value, uint b, \
	    uint width) \
	{ \
		asm volatile("shfl.sync." ptx ".b32 %0, %1, %2, %3, %4;" \
			     : "=r"(value) \
			     : "r"(value), "r"(b), \
			     "r"((32 - width) << 8 | clamp), "r"(mask)); \
		return value; \
	}
HD_PTX_SHUFFLE(index, "idx", 31)
HD_PTX_SHUFFLE(up, "up", 0)
HD_PTX_SHUFFLE(down, "down", 31)
HD_PTX_SHUFFLE(xor, "bfly", 31)

HD_INLINE uint
hd_ballot(uint mask, uint vote)
{
	uint votes;

	asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0;"
		     " vote.sync.ballot.b32 %0, p, %2; }"
		     : "=r"(votes)
		     : "r"(vote), "r"(mask));
	return votes;
}

HD_INLINE uint
hd_active_mask(void)
{
	uint mask;

	asm volatile("activemask.b32 %0;" : "=r"(mask));
	return mask;
}
#endif

#endif
