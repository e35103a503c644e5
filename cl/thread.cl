
/*
 * The thread form: indices, barriers, and pointers whose space is known only
 * at run time.
 */
#ifndef HD_WARP_ATTRIBUTE
#define HD_WARP_ATTRIBUTE
#endif
#if defined(HD_FOLD)
#define HD_KERNEL \
	__kernel HD_WARP_ATTRIBUTE \
	    __attribute__((reqd_work_group_size(HD_FOLD_WIDTH, 1, 1)))
#elif !defined(HD_BLOCK_X) || defined(HD_UNTOLD_GROUP)
#define HD_KERNEL __kernel HD_WARP_ATTRIBUTE
#elif defined(HD_FLAT_BLOCK)
#define HD_KERNEL \
	__kernel HD_WARP_ATTRIBUTE __attribute__(( \
	    reqd_work_group_size(HD_BLOCK_X * HD_BLOCK_Y * HD_BLOCK_Z, 1, 1)))
#else
#define HD_KERNEL \
	__kernel HD_WARP_ATTRIBUTE __attribute__(( \
	    reqd_work_group_size(HD_BLOCK_X, HD_BLOCK_Y, HD_BLOCK_Z)))
#endif

#ifndef HD_BLOCK_INDEX
#define HD_BLOCK_INDEX(axis, number) ((uint)get_group_id(number))
#endif
#define BLOCK_X HD_BLOCK_INDEX(x, 0)
#define BLOCK_Y HD_BLOCK_INDEX(y, 1)
#define BLOCK_Z HD_BLOCK_INDEX(z, 2)
#ifdef HD_FLAT_BLOCK
#ifdef HD_FOLD
#define HD_BEGIN_FOLD uint fold = 0;
#define HD_THREAD (fold * HD_FOLD_WIDTH + (uint)get_local_id(0))
#else
#define HD_THREAD ((uint)get_local_id(0))
#endif
#define THREAD_X (HD_THREAD % BLOCK_SIZE_X)
#define THREAD_Y (HD_THREAD / BLOCK_SIZE_X % BLOCK_SIZE_Y)
#define THREAD_Z (HD_THREAD / BLOCK_SIZE_X / BLOCK_SIZE_Y)
#else
#define THREAD_X ((uint)get_local_id(0))
#define THREAD_Y (BLOCK_SIZE_Y == 1 ? 0 : (uint)get_local_id(1))
#define THREAD_Z (BLOCK_SIZE_Z == 1 ? 0 : (uint)get_local_id(2))
#define HD_THREAD \
	((THREAD_Z * BLOCK_SIZE_Y + THREAD_Y) * BLOCK_SIZE_X + THREAD_X)
#endif
#define LANE (HD_THREAD % 32)
/*
 * Where warps are in lock step, this does nothing but may not be copied.  So
 * the paths that meet at it still do once the driver has optimised them.
 */
#ifndef HD_JOIN
#define HD_JOIN() (void)0
#endif
#ifndef HD_FOLD
#define HD_BEGIN_FOLD
#endif

#ifdef HD_CONSTANT_ARGUMENT
/* PoCL puts this straight after hd_args on the stack, whatever alignment it asks. */
#ifdef __x86_64__
#define HD_CONSTANTS_ALIGNED
#define HD_CONSTANT_AT(T, at) \
	((struct __attribute__((packed, may_alias)) { T x; } *)(at))->x
#else
#define HD_CONSTANTS_ALIGNED __attribute__((aligned(16)))
#define HD_CONSTANT_AT(T, at) (*(T *)(at))
#endif

typedef struct HD_CONSTANTS_ALIGNED {
	uchar bytes[HD_CONSTANT_SIZE];
} hd_constants;

#define HD_CONSTANT_PARAMETER , hd_constants constants
#define HD_LOAD_CONSTANT(T, offset) \
	HD_CONSTANT_AT(T, &constants.bytes[(int)(offset) - HD_CONSTANT_START])
#else
#define HD_CONSTANT_PARAMETER
#define HD_LOAD_CONSTANT(T, offset) \
	(*(__global T *)(HD_GLOBAL(args.segments[0]) + (long)(offset)))
#endif

/*
 * A driver trusts only an argument to be read-only and to have no alias.  So all
 * that mark_inputs.c has found is reached from one such argument, which is null.
 * There are no slots: the choice keeps NVIDIA's driver from adding the argument
 * again at every access.
 */
#ifdef HD_INPUTS
#define HD_INPUTS_PARAMETER , __global const uchar *restrict inputs
#define HD_INPUT(address) \
	((__global uchar *)(args.slots ? inputs : inputs + (address)))
#else
#define HD_INPUTS_PARAMETER
#define HD_INPUT HD_GLOBAL
#endif

#if HD_DYNAMIC_SHARED && !defined(HD_FIXED_SHARED)
#define HD_SHARED_PARAMETER , __local uint4 *shared
#else
#define HD_SHARED_PARAMETER
#endif
#define HD_KERNEL_PARAMETERS \
	HD_ARGS_PARAMETER HD_SHARED_PARAMETER HD_CONSTANT_PARAMETER \
	    HD_INPUTS_PARAMETER HD_ARENA_PARAMETERS

#ifndef HD_ALIGNED_SHARED
#define HD_ALIGNED_SHARED(start) (__local uchar *)(start)
#endif
#define HD_DECLARE_SHARED(size) \
	__local uchar shared[size] __attribute__((aligned(16))); \
	cx.shared = shared;
#ifdef HD_FIXED_SHARED
#define HD_BEGIN_SHARED HD_DECLARE_SHARED(HD_FIXED_SHARED)
#elif HD_DYNAMIC_SHARED
#define HD_BEGIN_SHARED cx.shared = HD_ALIGNED_SHARED(shared);
#elif HD_SHARED_SIZE
#define HD_BEGIN_SHARED HD_DECLARE_SHARED(HD_SHARED_SIZE)
#else
#define HD_BEGIN_SHARED cx.shared = 0;
#endif

/* Folded threads that may pause each have a copy of their private memory. */
#if defined(HD_FOLD) && HD_MACHINE
#define HD_COPIES HD_FOLD
#define HD_COPY fold
#else
#define HD_COPIES 1
#define HD_COPY 0
#endif

#if HD_PRIVATE_SIZE
#define HD_ENTER_FRAME cx.frame = frame + HD_COPY * HD_PRIVATE_SIZE;
#define HD_BEGIN_FRAME \
	uchar frame[HD_COPIES * HD_PRIVATE_SIZE] __attribute__((aligned(16))); \
	HD_ENTER_FRAME
#else
#define HD_ENTER_FRAME
#define HD_BEGIN_FRAME cx.frame = 0;
#endif

#define SHARED(offset) (cx.shared + (offset))
#define FRAME(offset) (cx.frame + (offset))
#define PARAMETERS ((__private uchar *)&args.user)
#define HD_COPY_PARAMETERS(to) \
	for (uint i = 0; i < HD_PARAMETER_SIZE / 8; i++) \
	((__private hd_ulong_8 *)(to))[i] = args.user.i64[i]

/*
 * The address of shared or private memory is a tag in the top byte, which no
 * real address has, and an offset in the low 32 bits:
 *
 *	0x7e00010000000010	16 bytes into the block's shared memory
 *	0x7d00010000000000	the start of the thread's frame
 */
#define HD_SHARED_TAG (0x7eul << 56)
#define HD_PRIVATE_TAG (0x7dul << 56)
#define HD_HAS_TAG(address, tag) ((address) >> 56 == (tag) >> 56)
#define HD_IS_SHARED(address) \
	((HD_SHARED_SIZE || HD_DYNAMIC_SHARED) && \
	    HD_HAS_TAG(address, HD_SHARED_TAG))
#define HD_IS_PRIVATE(address) \
	(HD_PRIVATE_SIZE && HD_HAS_TAG(address, HD_PRIVATE_TAG))
/* Added too, so that a negative offset does not borrow from the tag. */
#define HD_MIDDLE (1ul << 40)
#define HD_SHARED(address) (cx.shared + (int)(address))
#define HD_PRIVATE(address) (cx.frame + (int)(address))
#define HD_SHARED_ADDRESS(pointer) \
	(HD_SHARED_TAG + HD_MIDDLE + ((pointer) - cx.shared))
#define HD_PRIVATE_ADDRESS(pointer) \
	(HD_PRIVATE_TAG + HD_MIDDLE + ((pointer) - cx.frame))
#define HD_SPACE(address) \
	(HD_IS_SHARED(address) ? 1 : HD_IS_PRIVATE(address) ? 2 : 0)

/* For scopes.cl, which says how global memory is read and written. */
#define HD_LOAD_BY(read, T, address) \
	(HD_IS_SHARED(address)	      ? *(__local T *)HD_SHARED(address) \
		: HD_IS_PRIVATE(address) ? *(__private T *)HD_PRIVATE(address) \
					 : read((__global T *)HD_GLOBAL(address)))
#define HD_STORE_BY(write, T, address, value) \
	if (HD_IS_SHARED(address)) \
		*(__local T *)HD_SHARED(address) = value; \
	else if (HD_IS_PRIVATE(address)) \
		*(__private T *)HD_PRIVATE(address) = value; \
	else \
		write((__global T *)HD_GLOBAL(address), value)

/*
 * PoCL 3.1 and 7.1 add a barrier to an inner loop whose test is uniform, even
 * if the outer loop's is not.  This gives the same answer, since no thread has
 * that index, but does not look uniform.  The index is volatile, or LLVM would
 * make an endless copy of the loop for that thread.  PoCL 3.1 then takes the
 * branch to that copy for one that all threads take alike.
 */
#ifdef HD_SIMPLE_BARRIERS
#define HD_LOOP_TEST(test) \
	({ \
		volatile uint index = get_local_id(0); \
		test != (index == HD_MAX_THREADS); \
	})
#else
#define HD_LOOP_TEST(test) test
#endif

/* PoCL 3.1 aborts on some branches that directly follow a barrier. */
#define HD_BARRIER() \
	(barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE), HD_AFTER_BARRIER())
#if defined(HD_SIMPLE_BARRIERS) && defined(__x86_64__) && \
    !defined(HD_NO_ASSEMBLY)
#define HD_AFTER_BARRIER() ({ __asm__ volatile(""); })
#else
#define HD_AFTER_BARRIER() (void)0
#endif

#if (HD_MACHINE && !HD_IN_STEP) || \
    (HD_BARRIER_COUNTS && !defined(HD_HAS_BARRIER_COUNT))
/*
 * A barrier that adds up the threads' votes, and ors their flags.  While one of
 * three sums is being read, the next may be filling, and the third is cleared.
 */
HD_INLINE uint
hd_barrier_sum(__local uint *sums, uint *turn, uint votes, uint flags,
    bool clears)
{
	uint now = *turn;

	if (votes)
		atomic_add(&sums[now], votes);
	if (flags)
		atomic_or(&sums[now], flags);
	HD_BARRIER();
	*turn = (now + 1) % 3;
	if (clears)
		sums[(now + 2) % 3] = 0;
	return sums[now];
}

#define HD_BEGIN_SUMS \
	__local uint sums[3]; \
	uint turn = 0; \
	if (!HD_THREAD) \
		sums[0] = sums[1] = 0; \
	HD_BARRIER();
#ifndef HD_HAS_BARRIER_COUNT
/* Thread 0 may have returned, so all of them clear. */
#define HD_BARRIER_COUNT(vote) hd_barrier_sum(sums, &turn, vote, 0, true)
#endif
#else
#define HD_BEGIN_SUMS
#endif

#if HD_WARP_OPERATIONS && !defined(HD_HAS_WARPS)
#ifdef HD_BLOCK_X
#define HD_BEGIN_EXCHANGE \
	__local uint exchange[HD_BLOCK_X * HD_BLOCK_Y * HD_BLOCK_Z];
#else
#define HD_BEGIN_EXCHANGE __local uint exchange[HD_MAX_THREADS];
#endif
#else
#define HD_BEGIN_EXCHANGE
#endif

#ifndef HD_LET_LANES_RUN
#define HD_LET_LANES_RUN(trips)
#endif

/* The thread that this one waits for may have failed an assertion. */
#define HD_TRIPS_BETWEEN_LOOKS 4096
#define HD_RETURN_AFTER_FAULT(trips) \
	HD_LET_LANES_RUN(trips); \
	if ((trips) % HD_TRIPS_BETWEEN_LOOKS == 0 && HD_HAS_FAULTED()) \
	return

#define HD_BEGIN_THREAD() \
	HD_BEGIN_CONTEXT HD_BEGIN_FOLD HD_BEGIN_SHARED HD_BEGIN_FRAME \
	    HD_BEGIN_EXCHANGE HD_BEGIN_SUMS
