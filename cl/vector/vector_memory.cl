
/*
 * A warp's loads and stores, on integers of each size.
 *
 * Memory has HD_SLACK bytes to spare around it and some lane is active, so a
 * load may read all lanes.  A store may write back what it does not change
 * only in the block's own memory, where no other core can be writing.
 *
 * The macros below define these for N of i8 to i64, and stores to match but for
 * those of vector_fields.cl.  Each is shown with the address that a lane reads:
 *
 *	hv_load_N_by_2		at + (2 * lane + field) * size; also 1, 3 and 4
 *	hv_gather_N		base + index[lane] * scale
 *	hv_gather_N_near	the same, but tests for neighbours first
 *	hv_gather_N_strided	base + (int)(start + lane * step) * scale
 *	hv_gather_N_spaced	base + lane * bytes
 *	hv_load_each_N		address[lane]
 */
#ifdef HD_TIGHT_MEMORY
#define HV_MAY_OVERREAD(mask, step) (step == 1 && mask == HV_ALL)
#else
#define HV_MAY_OVERREAD(mask, step) true
#endif

/* Calls fetch for each line of a row, which may start within one. */
#define HV_PREFETCH(fetch, at, stride) \
	fetch(at); \
	_Pragma("unroll") for (int i = HD_LANES * stride - 1; i >= 0; i -= 64) \
		fetch(at + i)

#if HD_ARENAS
#define HV_TRANSLATE(name) \
	HD_OUTLINE vulong hv_##name(hd_context cx, vulong x) \
	{ \
		LANES(ulong) all = {x}; \
		for (uint i = 0; i < HD_LANES; i++) \
			all.lanes[i] = (ulong)hd_##name(cx, all.lanes[i]); \
		return all.vector; \
	}
HV_TRANSLATE(global)
HV_TRANSLATE(global_address)
#define HV_POINTER(x) hv_global(cx, x)
#define HV_ADDRESS(x) hv_global_address(cx, x)
#else
#define HV_POINTER(x) (x)
#define HV_ADDRESS(x) (x)
#endif

/* Whether the active lanes' indices go up from zero by this step. */
HD_INLINE bool
hv_steps_by(vint index, uint step, vbool mask)
{
	return !(BITS(AS(vuint, index) != (HV_LANE - HV_FIRST(mask)) * step) & mask);
}

#ifdef HV_HAS_X86
#define HV_GATHER_i32(base, index, scale, mask) \
	return hv_x86_gather(base, index, scale, mask);
#else
#define HV_GATHER_i32(base, index, scale, mask)
#endif
#define HV_GATHER_i8(base, index, scale, mask)
#define HV_GATHER_i16(base, index, scale, mask)
#define HV_GATHER_i64(base, index, scale, mask)

/* count times HD_LANES elements at an address. */
#define HV_SPAN(T, count, size) \
	typedef T hv_span##count##_##T __attribute__(( \
	    ext_vector_type(count * HD_LANES), may_alias, aligned(size)));
#define HV_AT(T, count, at) (*(__global hv_span##count##_##T *)(at))
#define HV_ELEMENT(T, size, at) (*(__global hd_##T##_##size *)(at))

/* A vector V of the elements of a and b that X(lane, n) lists. */
#define HV_ARRANGE(V, a, b, X, n) \
	AS(V, __builtin_shufflevector(a, b, HV_PIECES(HV_EIGHT, X, n)))
#define HV_EIGHT(i, X, n) \
	X(8 * i, n), X(8 * i + 1, n), X(8 * i + 2, n), X(8 * i + 3, n), \
	    X(8 * i + 4, n), X(8 * i + 5, n), X(8 * i + 6, n), X(8 * i + 7, n)

/*
 * HV_FIELD_n is one field of each of the structs of n elements at an address.
 */
#define HV_FIELD_1(N, T, at, field) HV_AT(T, 1, at)
#define HV_FIELD_2(N, T, at, field) HV_HALF(HV_AT(T, 2, at), field)
#define HV_FIELD_3(N, T, at, field) \
	(field == 0	 ? HV_THIRD(T, at, 0) \
		: field == 1 ? HV_THIRD(T, at, 1) \
			     : HV_THIRD(T, at, 2))
#define HV_THIRD(T, at, field) \
	HV_ARRANGE(v##T, HV_AT(T, 3, at), HV_AT(T, 3, at), HV_EVERY_THIRD, field)
#define HV_EVERY_THIRD(lane, field) 3 * (lane) + field
#define HV_FIELD_4(N, T, at, field) HV_FIELD_4_##N(T, at, field)
#define HV_HALF(x, field) (field & 1 ? (x).odd : (x).even)
#define HV_QUARTER(T, at, field) \
	HV_HALF(HV_HALF(HV_AT(T, 4, at), field), field >> 1)
#define HV_FIELD_4_i8 HV_QUARTER
#define HV_FIELD_4_i16 HV_QUARTER
#define HV_FIELD_4_i64 HV_QUARTER
#define HV_FIELD_4_i32(T, at, field) ((vuint)(HV_PIECES(HV_COLUMN, at, field)))
#define HV_COLUMN(i, at, field) hv_column(at + 128 * i, 16, field)

typedef float4 __attribute__((may_alias, aligned(4))) hv_quad;

#define HV_QUADS(at, bytes, i) \
	(float8)(*(__global hv_quad *)(at + i * bytes), \
	    *(__global hv_quad *)(at + (i + 4) * bytes))
#define HV_MIX(a, b, high) \
	(high ? __builtin_shufflevector(a, b, 2, 10, 3, 11, 6, 14, 7, 15) \
	      : __builtin_shufflevector(a, b, 0, 8, 1, 9, 4, 12, 5, 13))

/*
 * One column of eight rows of four words, with the rows so many bytes from each
 * other.  The driver shares the work between calls for different columns.
 */
HD_INLINE uint8
hv_column(ulong at, long bytes, uint column)
{
	float8 a = HV_QUADS(at, bytes, 0), b = HV_QUADS(at, bytes, 1);
	float8 c = HV_QUADS(at, bytes, 2), d = HV_QUADS(at, bytes, 3);
	float8 even = HV_MIX(a, c, column & 2), odd = HV_MIX(b, d, column & 2);

	return as_uint8(HV_MIX(even, odd, column & 1));
}

#define HV_STRIDED_LOAD(N, T, size, step) \
	HV_SPAN(T, step, size) \
	HD_INLINE v##T hv_load_##N##_by_##step(ulong at, uint field, vbool mask) \
	{ \
		if (HV_MAY_OVERREAD(mask, step)) \
			return HV_FIELD_##step(N, T, at, field); \
		return hv_gather_##N(at + field * size, \
		    AS(vint, HV_LANE * step), size, mask); \
	}

/* Whether start + lane * step stays within an int in every lane. */
HD_INLINE bool
hv_is_straight(int start, int step)
{
	long last = start + (long)step * (HD_LANES - 1);

	return last == (int)last;
}

#define HV_STEPS(start, step) AS(vint, SPLAT(vuint, start) + HV_LANE * step)
#define HV_PICK(i, T, size) \
	(T##8)(HV_PICK_TWO(8 * i, T, size), HV_PICK_TWO(8 * i + 2, T, size), \
	    HV_PICK_TWO(8 * i + 4, T, size), HV_PICK_TWO(8 * i + 6, T, size))
#define HV_PICK_TWO(lane, T, size) \
	HV_ELEMENT(T, size, base + (lane) * bytes), \
	    HV_ELEMENT(T, size, base + (lane + 1) * bytes)

/* A step that the compiler cannot know is often small, as in pixels[i * channels]. */
#define HV_IF_DENSE(N, size, step) \
	if (bytes == step * size) \
		return hv_load_##N##_by_##step(base, 0, mask);

#define HV_LOADS(N, T, size) \
	HD_OUTLINE v##T hv_load_each_##N(vulong address, vbool mask) \
	{ \
		LANES(ulong) at = {address}; \
		LANES(T) x = {0}; \
		EACH_LANE_FAST(lane, mask, \
		    x.lanes[lane] = HV_ELEMENT(T, size, at.lanes[lane])) \
		return x.vector; \
	} \
	HD_OUTLINE v##T hv_gather_each_##N(ulong base, vint index, long scale, \
	    vbool mask) \
	{ \
		LANES(int) at = {index}; \
		LANES(T) x = {0}; \
		EACH_LANE_FAST(lane, mask, \
		    x.lanes[lane] = \
			HV_ELEMENT(T, size, base + at.lanes[lane] * scale)) \
		return x.vector; \
	} \
	HD_INLINE v##T hv_gather_##N(ulong base, vint index, int scale, \
	    vbool mask) \
	{ \
		HV_GATHER_##N(base, index, scale, mask) \
		return hv_gather_each_##N(base, index, scale, mask); \
	} \
	HV_STRIDED_LOAD(N, T, size, 1) \
	HV_STRIDED_LOAD(N, T, size, 2) \
	HV_STRIDED_LOAD(N, T, size, 3) \
	HV_STRIDED_LOAD(N, T, size, 4) \
	HD_OUTLINE v##T hv_gather_##N##_spaced(ulong base, long bytes, vbool mask) \
	{ \
		HV_IF_DENSE(N, size, 1) \
		HV_IF_DENSE(N, size, 2) \
		HV_IF_DENSE(N, size, 3) \
		HV_IF_DENSE(N, size, 4) \
		LANES(T) x = {0}; \
		if (mask == HV_ALL) \
			return (v##T)(HV_PIECES(HV_PICK, T, size)); \
		EACH_LANE(lane, mask, \
		    x.lanes[lane] = HV_ELEMENT(T, size, base + lane * bytes)) \
		return x.vector; \
	} \
	HD_INLINE v##T hv_gather_##N##_strided(ulong base, uint start, \
	    uint step, int scale, vbool mask) \
	{ \
		if (!HD_LIKELY(hv_is_straight(start, step))) \
			return hv_gather_each_##N(base, HV_STEPS(start, step), \
			    scale, mask); \
		return hv_gather_##N##_spaced(base + (long)(int)start * scale, \
		    (long)(int)step * scale, mask); \
	} \
	HD_INLINE v##T hv_gather_##N##_near(ulong base, vint index, int scale, \
	    vbool mask) \
	{ \
		if (scale == size && hv_steps_by(index, 1, mask)) \
			return hv_load_##N##_by_1(base - HV_FIRST(mask) * size, 0, \
			    mask); \
		if (hv_steps_by(index, 0, mask)) \
			return HV_ELEMENT(T, size, base); \
		return hv_gather_##N(base, index, scale, mask); \
	}

#ifndef HV_STORE_SOME_i32
#define HV_STORE_SOME_i32 hv_store_some_i32
#endif
#define HV_STORE_SOME_i8 hv_store_some_i8
#define HV_STORE_SOME_i16 hv_store_some_i16
#define HV_STORE_SOME_i64 hv_store_some_i64

typedef uint4 __attribute__((may_alias, aligned(1))) hv_sixteen;

#define HV_COPY_SIXTEEN(to, from, offset) \
	*(__global hv_sixteen *)(to + (offset)) = \
	    *(hv_sixteen *)((uchar *)from + (offset))

#define HV_STORES(N, T, S, size) \
	HD_OUTLINE void hv_store_each_##N(vulong address, v##T value, vbool mask) \
	{ \
		LANES(ulong) at = {address}; \
		LANES(T) x = {value}; \
		EACH_LANE_FAST(lane, mask, \
		    HV_ELEMENT(T, size, at.lanes[lane]) = x.lanes[lane]) \
	} \
	HD_INLINE void hv_store_one_##N(ulong at, v##T value, vbool mask) \
	{ \
		LANES(T) x = {value}; \
		HV_ELEMENT(T, size, at) = x.lanes[HV_FIRST(mask)]; \
	} \
	HD_OUTLINE void hv_store_some_##N(ulong at, v##T value, vbool mask) \
	{ \
		LANES(T) x = {value}; \
		uint start = HV_FIRST(mask) * size, end = (32 - clz(mask)) * size; \
		if (mask + (mask & -mask) & mask || end - start < 16) { \
			EACH_LANE(lane, mask, \
			    HV_ELEMENT(T, size, at + lane * size) = x.lanes[lane]) \
			return; \
		} \
		/* Lanes side by side go in sixteens, and the last may overlap. */ \
		_Pragma("nounroll") for (; start + 16 < end; start += 16) \
			HV_COPY_SIXTEEN(at, &x, start); \
		HV_COPY_SIXTEEN(at, &x, end - 16); \
	} \
	HD_INLINE void hv_store_##N(ulong at, v##T value, vbool mask) \
	{ \
		if (HD_LIKELY(mask == HV_ALL)) \
			HV_AT(T, 1, at) = value; \
		else \
			HV_STORE_SOME_##N(at, value, mask); \
	} \
	HD_INLINE void hv_store_##N##_own(ulong at, v##T value, vbool mask) \
	{ \
		if (mask != HV_ALL) \
			value = CHOOSE(v##S, mask, value, HV_AT(T, 1, at)); \
		HV_AT(T, 1, at) = value; \
	} \
	HD_OUTLINE void hv_scatter_##N(ulong base, vint index, long scale, \
	    v##T value, vbool mask) \
	{ \
		LANES(T) x = {value}; \
		EACH_INDEX(lane, at, index, mask, \
		    HV_ELEMENT(T, size, base + at * scale) = x.lanes[lane]) \
	} \
	HD_OUTLINE void hv_scatter_##N##_from(bool is_own, ulong base, long bytes, \
	    const LANES(T) *x, vbool mask) \
	{ \
		if (bytes == size) \
			hv_store_##N(base, x->vector, mask); \
		else if (bytes == 2 * size && is_own) \
			HV_AT(T, 2, base).even = \
			    CHOOSE(v##S, mask, x->vector, HV_AT(T, 2, base).even); \
		else if (mask == HV_ALL) \
			_Pragma("unroll") for (uint lane = 0; lane < HD_LANES; lane++) \
				HV_ELEMENT(T, size, base + lane * bytes) = x->lanes[lane]; \
		else \
			EACH_LANE(lane, mask, \
			    HV_ELEMENT(T, size, base + lane * bytes) = x->lanes[lane]) \
	} \
	/* A vector that is passed by value is copied three times. */ \
	HD_INLINE void hv_scatter_##N##_spaced(bool is_own, ulong base, long bytes, \
	    v##T value, vbool mask) \
	{ \
		LANES(T) x = {value}; \
		hv_scatter_##N##_from(is_own, base, bytes, &x, mask); \
	} \
	HD_INLINE void hv_scatter_##N##_strided(bool is_own, ulong base, uint start, \
	    uint step, int scale, v##T value, vbool mask) \
	{ \
		if (HD_LIKELY(hv_is_straight(start, step))) \
			hv_scatter_##N##_spaced(is_own, base + (long)(int)start * scale, \
			    (long)(int)step * scale, value, mask); \
		else \
			hv_scatter_##N(base, HV_STEPS(start, step), scale, value, \
			    mask); \
	} \
	HD_INLINE void hv_scatter_##N##_near(ulong base, vint index, int scale, \
	    v##T value, vbool mask) \
	{ \
		if (scale == size && hv_steps_by(index, 1, mask)) \
			hv_store_##N(base - HV_FIRST(mask) * size, value, mask); \
		else \
			hv_scatter_##N(base, index, scale, value, mask); \
	}

#define HV_ACCESSES(N, T, S, size) HV_LOADS(N, T, size) HV_STORES(N, T, S, size)
#if HD_ACCESS_SIZES & 1
HV_ACCESSES(i8, uchar, char, 1)
#endif
#if HD_ACCESS_SIZES & 2
HV_ACCESSES(i16, ushort, short, 2)
#endif
#if HD_ACCESS_SIZES & 4 || defined(HP_SITES)
HV_ACCESSES(i32, uint, int, 4)
#endif
#if HD_ACCESS_SIZES & 8
HV_ACCESSES(i64, ulong, long, 8)
#endif
