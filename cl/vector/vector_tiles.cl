
/*
 * Accesses whose lanes lie as a tile: see src/compiler/analysis/tiles.c.  Lane
 * 0's index is start, and bits 0 to 4 of a lane's number add a to e to that.
 *
 * The steps are mostly constants, so the driver sees where each lane reads, and
 * makes a broadcast or a few plain loads of what would be a gather.
 */
#define HV_TILE_PARAMETERS int start, int a, int b, int c, int d, int e, int scale
#define HV_TILE start, a, b, c, d, e, scale

#define HV_STEP_IF(lane, bit, step) ((lane) >> bit & 1) * step
#define HV_TILE_INDEX(lane, T) \
	(HV_STEP_IF(lane, 0, (T)a) + HV_STEP_IF(lane, 1, (T)b) + \
	    HV_STEP_IF(lane, 2, (T)c) + HV_STEP_IF(lane, 3, (T)d) + \
	    HV_STEP_IF(lane, 4, (T)e))
#define HV_TILE_INDICES AS(vint, (uint)start + HV_TILE_INDEX(HV_LANE, uint))
#define HV_TILE_AT(lane) (base + (start + HV_TILE_INDEX(lane, long)) * scale)

/* Whether no lane's index leaves the range of an int. */
HD_INLINE bool
hv_tile_is_straight(HV_TILE_PARAMETERS)
{
#define HV_SUM(f) ((long)start + f(a) + f(b) + f(c) + f(d) + f(e))
#define HV_UP(step) (step > 0 ? step : 0)
#define HV_DOWN(step) (step < 0 ? step : 0)
	return HV_SUM(HV_UP) <= INT_MAX && HV_SUM(HV_DOWN) >= INT_MIN;
}

/* Whether all eight lanes of a piece can be read if one of them can. */
HD_INLINE bool
hv_tile_is_narrow(HV_TILE_PARAMETERS)
{
#define HV_SIZE(x) (x < 0 ? -(long)x : x)
	return HV_MAY_OVERREAD(0, 0) &&
	    (HV_SIZE(a) + HV_SIZE(b) + HV_SIZE(c)) * HV_SIZE(scale) < HD_SLACK;
}

/* Whether a piece's lanes are neighbours; with -size, in reverse order. */
#define HV_TILE_IS_DENSE(size) \
	((long)a * scale == size && b == 2 * a && c == 4 * a)
#define HV_TILE_PIECE(i, T) (*(__global hv_eight_##T *)HV_TILE_AT(8 * i))
#define HV_TILE_BACKWARDS(i, T) (*(__global hv_eight_##T *)HV_TILE_AT(8 * i + 7))
#define HV_TILE_GET(lane, T) (*(__global hv_one_##T *)HV_TILE_AT(lane))
/*
 * Whether they read a known column of short rows, as in tile[8 * x + 1].
 * The loads of the other columns then share the work of hv_column.
 */
#define HV_TILE_OFFSET(lane) ((start + HV_TILE_INDEX(lane, long)) * scale)
#define HV_TILE_IS_COLUMN(size) \
	(size == 4 && HV_MAY_OVERREAD(0, 0) && \
	    __builtin_constant_p(start * scale & 12) && __builtin_constant_p(a) && \
	    (uint)a * scale - 1 < 32 && !((a | d | e) * scale & 12) && \
	    b == 2 * a && c == 4 * a)
#define HV_TILE_COLUMN(i, T) \
	TO(T##8, hv_column(base + (HV_TILE_OFFSET(8 * i) & ~12l), (long)a * scale, \
	    start * scale >> 2 & 3))
#define HV_TILE_LOAD(i, T, size) \
	(!(mask >> 8 * i & 255)	     ? (T##8)0 \
		: HV_TILE_IS_DENSE(size) ? HV_TILE_PIECE(i, T) \
		: HV_TILE_IS_DENSE(-size) ? HV_TILE_BACKWARDS(i, T).s76543210 \
		: HV_TILE_IS_COLUMN(size) ? HV_TILE_COLUMN(i, T) \
					 : (T##8)(HV_EIGHT(i, HV_TILE_GET, T)))
/* A lane that is not active stores to a spare place, which needs no branch. */
#define HV_TILE_PUT(lane, T) \
	*(__global hv_one_##T *)(mask >> lane & 1 ? HV_TILE_AT(lane) : spare) = \
	    value[lane]
#define HV_SPARE (cx.shared - HD_SLACK)
#define HV_TILE_STORE(i, T, size) \
	(!(mask >> 8 * i & 255) ? (void)0 \
		: HV_TILE_IS_DENSE(size) && !(~mask >> 8 * i & 255) \
		? (void)(HV_TILE_PIECE(i, T) = HV_PIECE(i, value)) \
		: HV_TILE_IS_DENSE(-size) && !(~mask >> 8 * i & 255) \
		? (void)(HV_TILE_BACKWARDS(i, T) = HV_PIECE(i, value).s76543210) \
		: (void)(HV_EIGHT(i, HV_TILE_PUT, T)))

#define HV_TILED(N, T, size) \
	typedef hd_##T##_##size hv_one_##T; \
	typedef T##8 __attribute__((may_alias, aligned(size))) hv_eight_##T; \
	HD_OUTLINE v##T hv_gather_##N##_untiled(ulong base, HV_TILE_PARAMETERS, \
	    vbool mask) \
	{ \
		return hv_gather_each_##N(base, HV_TILE_INDICES, scale, mask); \
	} \
	HD_INLINE v##T hv_gather_##N##_tiled(ulong base, HV_TILE_PARAMETERS, \
	    vbool mask) \
	{ \
		if (HD_LIKELY(hv_tile_is_straight(HV_TILE) && \
			(mask == HV_ALL || hv_tile_is_narrow(HV_TILE)))) \
			return (v##T)(HV_PIECES(HV_TILE_LOAD, T, size)); \
		return hv_gather_##N##_untiled(base, HV_TILE, mask); \
	} \
	HD_INLINE void hv_scatter_##N##_tiled(ulong spare, ulong base, \
	    HV_TILE_PARAMETERS, v##T value, vbool mask) \
	{ \
		if (HD_LIKELY(hv_tile_is_straight(HV_TILE))) \
			HV_PIECES(HV_TILE_STORE, T, size); \
		else \
			hv_scatter_##N(base, HV_TILE_INDICES, scale, value, mask); \
	}
#if HD_ACCESS_SIZES & 1
HV_TILED(i8, uchar, 1)
#endif
#if HD_ACCESS_SIZES & 2
HV_TILED(i16, ushort, 2)
#endif
#if HD_ACCESS_SIZES & 4
HV_TILED(i32, uint, 4)
#endif
#if HD_ACCESS_SIZES & 8
HV_TILED(i64, ulong, 8)
#endif
