/*
 * What every kernel starts with: its arguments, as src/image/launch.h lays them
 * out, and the way from a CUDA address to global memory.
 *
 * A variant's source is the macros of src/compiler/emit/sources.c, then the
 * files of this library that it uses, then its code.  Names that start with hd_
 * are for any variant, hv_ for vectors and hp_ for probes.
 */
#pragma OPENCL FP_CONTRACT OFF
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif
#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif

#define HD_INLINE static inline __attribute__((always_inline))
#define HD_OUTLINE static __attribute__((noinline))
#define HD_OVERLOAD HD_INLINE __attribute__((overloadable))
#define HD_LIKELY(x) __builtin_expect(!!(x), 1)

/* hd_T_N is T aligned to N.  CUDA code may view memory as any type. */
#define HD_ALIGNED(T, N) \
	typedef T __attribute__((may_alias, aligned(N))) hd_##T##_##N;
#define HD_ALIGNMENTS(T) \
	HD_ALIGNED(T, 1) HD_ALIGNED(T, 2) HD_ALIGNED(T, 4) HD_ALIGNED(T, 8) \
	HD_ALIGNED(T, 16)
HD_ALIGNMENTS(uchar)
HD_ALIGNMENTS(ushort)
HD_ALIGNMENTS(uint)
HD_ALIGNMENTS(ulong)
HD_ALIGNMENTS(float)
#if HD_FP64
HD_ALIGNMENTS(double)
#endif

/* struct launch_header, and then the parameters. */
typedef struct {
	ulong segments[2], log, heap, scratch, scratch_size;
	uint grid[3], block[3], dynamic_shared_size, slots;
#if HD_PARAMETER_SIZE
	union {
		ulong i64[HD_PARAMETER_SIZE / 8];
		uint i32[HD_PARAMETER_SIZE / 4];
		ushort i16[HD_PARAMETER_SIZE / 2];
		uchar i8[HD_PARAMETER_SIZE];
	} user;
#endif
} hd_args;

#define PARAMETER_i8(at) args.user.i8[at]
#define PARAMETER_i16(at) args.user.i16[(at) / 2]
#define PARAMETER_i32(at) args.user.i32[(at) / 4]
#define PARAMETER_i64(at) args.user.i64[(at) / 8]
#define PARAMETER_f32(at) as_float(PARAMETER_i32(at))
#define PARAMETER_f64(at) as_double(PARAMETER_i64(at))

#ifdef HD_ARGS_IN_MEMORY
#define HD_ARGS_PARAMETER __global const hd_args *stored_args
#define HD_READ_ARGS hd_args args = *stored_args;
#else
#define HD_ARGS_PARAMETER hd_args args
#define HD_READ_ARGS
#endif

#ifdef HD_BLOCK_X
#define BLOCK_SIZE_X ((uint)HD_BLOCK_X)
#define BLOCK_SIZE_Y ((uint)HD_BLOCK_Y)
#define BLOCK_SIZE_Z ((uint)HD_BLOCK_Z)
#else
#define BLOCK_SIZE_X args.block[0]
#define BLOCK_SIZE_Y args.block[1]
#define BLOCK_SIZE_Z args.block[2]
#endif
#define HD_MAX_THREADS 1024
#define HD_THREADS (BLOCK_SIZE_X * BLOCK_SIZE_Y * BLOCK_SIZE_Z)

/* A thread's stack follows its frame, and a warp's stacks follow its frames. */
#ifndef HD_STACK_SIZE
#define HD_STACK_SIZE 0
#endif
#define HD_PRIVATE_SIZE (HD_FRAME_SIZE + HD_STACK_SIZE)
#if HD_VECTOR
#define HD_STACK_OFFSET (HD_FRAME_SIZE * HD_LANES)
#define HD_STACK_STRIDE HD_STACK_SIZE
#else
#define HD_STACK_OFFSET HD_FRAME_SIZE
#define HD_STACK_STRIDE 0
#endif

/* A mask of the first n lanes. */
HD_INLINE uint
hd_first_lanes(ulong n)
{
	return n < 32 ? (1u << (uint)n) - 1 : ~0u;
}

/* HD_REPEAT(n, X) is X(0) X(1) ... X(n - 1). */
#define HD_REPEAT_0(X)
#define HD_REPEAT_1(X) X(0)
#define HD_REPEAT_2(X) HD_REPEAT_1(X) X(1)
#define HD_REPEAT_4(X) HD_REPEAT_2(X) X(2) X(3)
#define HD_REPEAT_8(X) HD_REPEAT_4(X) X(4) X(5) X(6) X(7)
#define HD_REPEAT_16(X) \
	HD_REPEAT_8(X) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15)
#define HD_REPEAT_BY(count, X) HD_REPEAT_##count(X)
#define HD_REPEAT(count, X) HD_REPEAT_BY(count, X)

/* With no SVM, each arena is a buffer and the addresses that stand for it. */
#ifndef HD_ARENAS
#define HD_ARENAS 0
#endif

/* What the library needs to reach any memory; always the variable cx. */
typedef struct {
#if HD_WARP_FORM
	ulong shared, states;
	ulong scratch_end;
#else
	__local uchar *shared;
	__private uchar *frame;
#endif
	ulong log, heap, ticks;
#define HD_ARENA_MEMBERS(i) __global uchar *arena##i; ulong2 range##i;
	HD_REPEAT(HD_ARENAS, HD_ARENA_MEMBERS)
} hd_context;

/* Whether a thread has failed, by the third word of struct launch_log. */
#define HD_HAS_FAULTED() \
	(HD_CALLS && cx.log && \
	    HD_WATCH((volatile __global uint *)HD_GLOBAL(cx.log) + 2))

/*
 * How many trips a loop that may wait makes before it lets other threads run.
 * One that idles can only be waiting; any other may just be at work.
 */
#define HD_PATIENCE(idles) ((idles) ? 4 : 256)
#define HD_IS_TIRED(trips, idles) \
	__builtin_expect((trips) % HD_PATIENCE(idles) == 0, 0)

#define HD_ARENA_PARAMETER(i) , __global uchar *arena##i, ulong2 range##i
#define HD_ARENA_PARAMETERS HD_REPEAT(HD_ARENAS, HD_ARENA_PARAMETER)
#define HD_ARENA_COPY(i) cx.arena##i = arena##i; cx.range##i = range##i;
#define HD_BEGIN_CONTEXT \
	HD_READ_ARGS \
	hd_context cx; \
	cx.log = args.log; \
	cx.heap = args.heap; \
	cx.ticks = 0; \
	HD_REPEAT(HD_ARENAS, HD_ARENA_COPY)

#if HD_ARENAS
/*
 * Where it can, the runtime starts an arena in the middle of an aligned window
 * of this size.  All the window is then that arena's, so a pointer that has
 * been moved far outside its buffer still finds it.
 */
#define HD_WINDOW (1ul << 40)

HD_INLINE bool
hd_belongs(ulong address, ulong2 range)
{
	return range.x % HD_WINDOW == HD_WINDOW / 2
	    ? (address ^ range.x) < HD_WINDOW
	    : range.y && address - range.x <= range.y;
}

/*
 * An address in no arena, such as null, is the same as its pointer.  But under
 * HEDDLE_STRICT all that a kernel may use lies in the windows, and the rest of
 * the host's addresses change places with some that always fault.
 */
HD_INLINE ulong
hd_outside_arenas(ulong address)
{
#ifdef HD_STRICT
	ulong bit = 1ul << 62, low = address & ~bit;

	if (low >= 1ul << 20 && low < 256 * HD_WINDOW &&
	    (low < 32 * HD_WINDOW || low >= 80 * HD_WINDOW))
		return address ^ bit;
#endif
	return address;
}

HD_INLINE __global uchar *
hd_global(hd_context cx, ulong address)
{
	__global uchar *pointer = (__global uchar *)hd_outside_arenas(address);

#define HD_FROM_ARENA(i) \
	if (hd_belongs(address, cx.range##i)) \
		pointer = cx.arena##i + (address - cx.range##i.x);
	HD_REPEAT(HD_ARENAS, HD_FROM_ARENA)
	return pointer;
}

HD_INLINE ulong
hd_global_address(hd_context cx, ulong pointer)
{
	ulong address = hd_outside_arenas(pointer);

#define HD_TO_ARENA(i) \
	if (cx.range##i.y && pointer - (ulong)cx.arena##i <= cx.range##i.y) \
		address = cx.range##i.x + (pointer - (ulong)cx.arena##i);
	HD_REPEAT(HD_ARENAS, HD_TO_ARENA)
	return address;
}

#define HD_GLOBAL(address) hd_global(cx, address)
#define HD_GLOBAL_ADDRESS(pointer) hd_global_address(cx, (ulong)(pointer))
#else
#define HD_GLOBAL(address) ((__global uchar *)(address))
#define HD_GLOBAL_ADDRESS(pointer) ((ulong)(pointer))
#endif
