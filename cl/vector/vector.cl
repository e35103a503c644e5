
/*
 * The warp form on a CPU: vectors of HD_LANES threads, lane masks, and the
 * loops over a block's warps.  This uses clang's vector extensions.
 */
#define HV_TYPE(T) \
	typedef T v##T __attribute__((ext_vector_type(HD_LANES))); \
	typedef union { \
		v##T vector; \
		T lanes[HD_LANES]; \
	} hv_lanes_##T;
HV_TYPE(char)
HV_TYPE(uchar)
HV_TYPE(short)
HV_TYPE(ushort)
HV_TYPE(int)
HV_TYPE(uint)
HV_TYPE(long)
HV_TYPE(ulong)
HV_TYPE(float)
#ifdef cl_khr_fp64
HV_TYPE(double)
#endif

/* One bit for each lane.  The bits past HD_LANES mean nothing. */
typedef uint vbool;

#define AS(V, x) __builtin_astype(x, V)
#define TO(V, x) __builtin_convertvector(x, V)
#define SPLAT(V, x) ((V)(x))
#define LANES(T) hv_lanes_##T

/* X(0) to X(n - 1) for the pieces of 8 lanes, as a list; and piece i of x. */
#if HD_LANES == 8
#define HV_PIECES(X, ...) X(0, __VA_ARGS__)
#define HV_PIECE_0(x) (x)
#elif HD_LANES == 16
#define HV_PIECES(X, ...) X(0, __VA_ARGS__), X(1, __VA_ARGS__)
#define HV_PIECE_0(x) (x).lo
#define HV_PIECE_1(x) (x).hi
#else
#define HV_PIECES(X, ...) \
	X(0, __VA_ARGS__), X(1, __VA_ARGS__), X(2, __VA_ARGS__), X(3, __VA_ARGS__)
#define HV_PIECE_0(x) (x).lo.lo
#define HV_PIECE_1(x) (x).lo.hi
#define HV_PIECE_2(x) (x).hi.lo
#define HV_PIECE_3(x) (x).hi.hi
#endif
#define HV_PIECE(i, x) HV_PIECE_##i(x)

#define HV_COUNT_PIECE(i, unused) ((uint8)(0, 1, 2, 3, 4, 5, 6, 7) + 8 * i)
#define HV_LANE ((vuint)(HV_PIECES(HV_COUNT_PIECE, 0)))
#define HV_ALL (~0u >> (32 - HD_LANES))
#define HV_FIRST(mask) ((uint)__builtin_ctz(mask))
#define EACH_LANE(lane, mask, ...) \
	for (uint rest = mask; rest; rest &= rest - 1) { \
		uint lane = HV_FIRST(rest); \
		__VA_ARGS__; \
	}
/* For a statement short enough to repeat. */
#define EACH_LANE_FAST(lane, mask, ...) \
	if (mask == HV_ALL) { \
		_Pragma("clang loop vectorize(disable) unroll_count(4)") \
		for (uint lane = 0; lane < HD_LANES; lane++) { \
			__VA_ARGS__; \
		} \
	} else \
		EACH_LANE(lane, mask, __VA_ARGS__)

/*
 * The same for one that stores by the lane's index, `at`.  Sandboxes often
 * forbid a load to pass a store whose address is not yet known, so each index would
 * wait for the lane before.  The empty instruction has eight loaded together.
 */
#define EACH_INDEX(lane, at, indices, mask, ...) \
	LANES(int) all = {AS(vint, indices)}; \
	if (mask == HV_ALL) { \
		_Pragma("unroll") for (uint first = 0; first < HD_LANES; first += 8) { \
			long eight[8]; \
			_Pragma("unroll") for (uint i = 0; i < 8; i++) \
				eight[i] = all.lanes[first + i]; \
			HV_TOGETHER(eight); \
			_Pragma("unroll") for (uint i = 0; i < 8; i++) { \
				uint lane = first + i; \
				long at = eight[i]; \
				__VA_ARGS__; \
			} \
		} \
	} else \
		EACH_LANE(lane, mask, long at = all.lanes[lane]; __VA_ARGS__)
#ifdef __x86_64__
#define HV_TOGETHER(x) \
	__asm__("" : "+r"(x[0]), "+r"(x[1]), "+r"(x[2]), "+r"(x[3]), "+r"(x[4]), \
	    "+r"(x[5]), "+r"(x[6]), "+r"(x[7]))
#else
#define HV_TOGETHER(x) (void)0
#endif

/*
 * A condition is a scalar, a comparison of vectors, or a lane mask.  MASK and
 * BITS make a lane mask of the first two, and EXPAND makes a comparison of one.
 * SELECT picks by a comparison and CHOOSE by a lane mask; BLEND expects it full.
 */
#define MASK(condition) (-(uint)(condition))
#define BITS(comparison) \
	(sizeof(comparison) == HD_LANES ? hv_byte_bits(TO(vchar, comparison)) \
					: hv_bits(TO(vint, comparison)))
#define EXPAND(mask) ((SPLAT(vuint, mask) & SPLAT(vuint, 1) << HV_LANE) != 0)
#define SELECT(S, comparison, a, b) (TO(S, comparison) ? (a) : (b))
#define CHOOSE(S, mask, a, b) (HV_EXPAND_##S(mask) ? (a) : (b))
#define BLEND(S, mask, a, b) \
	(HD_LIKELY(mask == HV_ALL) ? (a) : CHOOSE(S, mask, a, b))
#define HV_BYTE_OF_MASK(i, mask) ((uchar8)(uchar)((mask) >> 8 * i))
#define HV_EXPAND_vchar(mask) \
	(((vuchar)(HV_PIECES(HV_BYTE_OF_MASK, mask)) & \
	     TO(vuchar, SPLAT(vuint, 1) << HV_LANE % 8)) != (uchar)0)
#define HV_EXPAND_vshort(mask) TO(vshort, HV_EXPAND_vchar(mask))
#define HV_EXPAND_vint EXPAND
#define HV_EXPAND_vlong(mask) TO(vlong, EXPAND(mask))
#define MERGE(mask, a, b) ((mask) & (a) | ~(mask) & (b))
#define RAMP(V, start, stride) \
	(SPLAT(V, start) + TO(V, HV_LANE) * TO(V, SPLAT(vlong, stride)))

/*
 * The lanes in which start + lane equals a bound, or is below it.  If the sum
 * wraps within the warp, the lanes past the wrap count from zero again.
 */
#define HV_RAMP_TESTS(N, T) \
	HD_INLINE vbool hv_ramp_eq_##N(T start, T bound) \
	{ \
		return bound - start < 32 ? 1u << (uint)(bound - start) : 0; \
	} \
	HD_INLINE vbool hv_ramp_lt_##N(T start, T bound) \
	{ \
		if (HD_LIKELY(start < (T)-32)) \
			return bound > start ? hd_first_lanes(bound - start) : 0; \
		return hd_first_lanes(bound - start) ^ hd_first_lanes(-start) ^ \
		    MASK(bound >= start); \
	}
HV_RAMP_TESTS(i32, uint)
HV_RAMP_TESTS(i64, ulong)
#define hv_ramp_eq_pointer hv_ramp_eq_i64
#define hv_ramp_lt_pointer hv_ramp_lt_i64

#if HD_ROWS
/* A vector lies in one row, so these are scalars; THREAD_X is lane 0's. */
#ifdef HD_SEAMLESS
#define HV_PER_ROW 1
#define THREAD_X (worker.x * 32)
#define HV_THREADS_OF_WARP hd_first_lanes(args.grid[0] * BLOCK_SIZE_X - THREAD_X)
#else
#define HV_PER_ROW ((BLOCK_SIZE_X + HD_LANES - 1) / HD_LANES)
#define THREAD_X (warp % HV_PER_ROW * HD_LANES)
#define HV_THREADS_OF_WARP \
	(HD_FULL_WARPS || BLOCK_SIZE_X % HD_LANES == 0 \
		? HV_ALL \
		: HV_ALL & hd_first_lanes(BLOCK_SIZE_X - THREAD_X))
#endif
#define HD_STATES (HV_PER_ROW * BLOCK_SIZE_Y * BLOCK_SIZE_Z)
#define THREAD_Y (warp / HV_PER_ROW % BLOCK_SIZE_Y)
#define THREAD_Z (warp / HV_PER_ROW / BLOCK_SIZE_Y)
#else
#define HD_STATES ((HD_THREADS + 31) / 32)
#define HV_THREAD RAMP(vuint, warp * 32, 1)
#define THREAD_X (HV_THREAD % BLOCK_SIZE_X)
#define THREAD_Y (HV_THREAD / BLOCK_SIZE_X % BLOCK_SIZE_Y)
#define THREAD_Z (HV_THREAD / BLOCK_SIZE_X / BLOCK_SIZE_Y)
#define HV_THREADS_OF_WARP \
	(HD_THREADS % 32 ? hd_first_lanes(HD_THREADS - warp * 32) : HV_ALL)
#endif
#define LANE 0u

/* The lanes that are running together. */
#if HD_SPLITS
#define PRESENT present
#else
#define PRESENT HV_THREADS_OF_WARP
#endif

#define HV_EACH_WARP \
	_Pragma("nounroll") for (uint warp = 0; warp < HD_STATES; warp++)
#define HV_EVERY(step) \
	_Pragma("nounroll") for (uint first = 0; first < HD_STATES; first += step)
#define HV_EACH_WARP_BY_ROWS \
	for (uint first, end; hd_next_run(&worker, &first, &end);) \
		_Pragma("nounroll") for (uint row = 0; row < HD_STATES; \
		    row += HV_PER_ROW) \
			_Pragma("nounroll") for (worker.x = first; worker.x < end; \
			    worker.x++) \
				HV_EACH_WARP_OF_ROW
/* Out of a loop of one trip, a driver would hoist even what is seldom needed. */
#if HD_ROWS && (defined(HD_SEAMLESS) || HD_BLOCK_X && HD_BLOCK_X <= HD_LANES)
#define HV_EACH_WARP_OF_ROW for (uint warp = row, once = 1; once; once = 0)
#else
#define HV_EACH_WARP_OF_ROW \
	_Pragma("nounroll") for (uint warp = row; warp < row + HV_PER_ROW; warp++)
#endif
#define HV_BEGIN_WARP(state) \
	__global hd_state *s = (__global hd_state *)cx.states + state; \
	vbool mask = PRESENT, edge

#if !HD_WAITS && !HD_SPLITS
/*
 * With no pauses but barriers, the warps simply go in rounds, each as far as
 * the next barrier; tally is the last one's votes.  Otherwise see
 * vector_turns.cl.
 */
#define HV_WARP_MEMBERS uint resume, mask;
#define HV_EACH_TURN \
	for (uint started = 0, paused = 1, votes = 0, tally = 0; \
	    paused && (paused = 0, true); started = 1, tally = votes, votes = 0) \
		HV_EACH_WARP
#define HV_BEGIN_TURN() HV_BEGIN_WARP(warp)
#define HV_RESUME (started ? s->resume : 0)
#define HV_VOTE(count) votes += count
#define HV_STOP(status, at, others) \
	s->resume = at; \
	s->mask = mask; \
	paused = 1; \
	continue
#define HV_STOPPED_MASK s->mask
#define HV_EXIT() s->resume = ~0u
#endif

/*
 * Each warp of a phase starts from its own copy k of the common values.  All
 * end with the same, so the last warp's copy goes on to the next phase.  They start
 * unset: a first value would keep the driver from seeing which are constants.
 */
#define HV_BEGIN_PHASES() \
	hd_common before, after; \
	uint next, votes = 0, tally
#define HV_EACH_WARP_OF_PHASE(step) \
	before = after, next = 0, tally = votes, votes = 0; \
	HV_EVERY(step)
#define HV_BEGIN_PHASE() \
	hd_common k = before; \
	const uint warp = first; \
	HV_BEGIN_WARP(warp)
#define HV_END_PHASE(at) \
	after = k; \
	next = at; \
	continue
