
/*
 * A warp's loads and stores, on integers of each size.
 *
 * Memory has HD_SLACK bytes to spare around it and some lane is active, so a
 * load may read all lanes.  A store may write back what it does not change
 * only in the block's own memory, where no other core can be writing.
 */
#ifdef HD_TIGHT_MEMORY
#define HV_MAY_OVERREAD(mask, step) (step == 1 && mask == HV_ALL)
#else
#define HV_MAY_OVERREAD(mask, step) true
#endif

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

/* Whether the active lanes' indices step by one; if so, from what. */
HD_INLINE bool
hv_is_ramp(vint index, vbool mask, long *start)
{
	LANES(int) all = {index};
	uint first = HV_FIRST(mask);
	int at = all.lanes[first];

	*start = (long)at - first;
	return at < INT_MAX - 32 &&
	    !(BITS(AS(vuint, index) != RAMP(vuint, (uint)*start, 1)) & mask);
}

#ifdef HV_HAS_X86
#define HV_FAST_GATHER_i32(base, index, scale, mask) \
	return hv_x86_gather(base, index, scale, mask);
#else
#define HV_FAST_GATHER_i32(base, index, scale, mask)
#endif
#define HV_FAST_GATHER_i8(base, index, scale, mask)
#define HV_FAST_GATHER_i16(base, index, scale, mask)
#define HV_FAST_GATHER_i64(base, index, scale, mask)

/* Each of the first count times HD_LANES elements from an address. */
#define HV_SPAN(T, count, size) \
	typedef T hv_span##count##_##T __attribute__(( \
	    ext_vector_type(count * HD_LANES), may_alias, aligned(size)));
#define HV_AT(T, count, at) (*(__global hv_span##count##_##T *)(at))

#define HV_LOADS(N, T, size) \
	HD_OUTLINE v##T hv_load_each_##N(vulong address, vbool mask) \
	{ \
		LANES(ulong) at = {address}; \
		LANES(T) x = {0}; \
		EACH_LANE(lane, mask) \
			x.lanes[lane] = *(__global hd_##T##_##size *)at.lanes[lane]; \
		return x.vector; \
	} \
	HD_OUTLINE v##T hv_gather_each_##N(ulong base, vint index, long scale, \
	    vbool mask) \
	{ \
		LANES(int) at = {index}; \
		LANES(T) x = {0}; \
		EACH_LANE(lane, mask) \
			x.lanes[lane] = *(__global hd_##T##_##size *)(base + \
			    at.lanes[lane] * scale); \
		return x.vector; \
	} \
	HV_STRIDED_LOAD(N, T, size, 1, ) \
	HV_STRIDED_LOAD(N, T, size, 2, .even) \
	HV_STRIDED_LOAD(N, T, size, 4, .even.even) \
	HD_INLINE v##T hv_gather_##N(ulong base, vint index, int scale, \
	    vbool mask) \
	{ \
		long start; \
		if (scale == size && hv_is_ramp(index, mask, &start)) \
			return hv_load_##N##_by_1(base + start * size, mask); \
		HV_FAST_GATHER_##N(base, index, scale, mask) \
		return hv_gather_each_##N(base, index, scale, mask); \
	}

#define HV_STRIDED_LOAD(N, T, size, step, pick) \
	HV_SPAN(T, step, size) \
	HD_INLINE v##T hv_load_##N##_by_##step(ulong at, vbool mask) \
	{ \
		if (HV_MAY_OVERREAD(mask, step)) \
			return HV_AT(T, step, at) pick; \
		return hv_gather_each_##N(at, AS(vint, HV_LANE), step * size, mask); \
	}

#define HV_STORES(N, T, S, size) \
	HD_OUTLINE void hv_store_each_##N(vulong address, v##T value, vbool mask) \
	{ \
		LANES(ulong) at = {address}; \
		LANES(T) x = {value}; \
		EACH_LANE(lane, mask) \
			*(__global hd_##T##_##size *)at.lanes[lane] = x.lanes[lane]; \
	} \
	HD_INLINE void hv_store_one_##N(ulong at, v##T value, vbool mask) \
	{ \
		LANES(T) x = {value}; \
		*(__global hd_##T##_##size *)at = x.lanes[HV_FIRST(mask)]; \
	} \
	HD_OUTLINE void hv_store_some_##N(ulong at, v##T value, vbool mask) \
	{ \
		LANES(T) x = {value}; \
		EACH_LANE(lane, mask) \
			((__global hd_##T##_##size *)at)[lane] = x.lanes[lane]; \
	} \
	HD_INLINE void hv_store_##N(ulong at, v##T value, vbool mask) \
	{ \
		if (HD_LIKELY(mask == HV_ALL)) \
			HV_AT(T, 1, at) = value; \
		else \
			hv_store_some_##N(at, value, mask); \
	} \
	HD_INLINE void hv_store_##N##_own(ulong at, v##T value, vbool mask) \
	{ \
		if (mask != HV_ALL) \
			value = SELECT(v##S, EXPAND(mask), value, HV_AT(T, 1, at)); \
		HV_AT(T, 1, at) = value; \
	} \
	HD_OUTLINE void hv_scatter_##N(ulong base, vint index, long scale, \
	    v##T value, vbool mask) \
	{ \
		LANES(int) at = {index}; \
		LANES(T) x = {value}; \
		long start; \
		if (scale == size && hv_is_ramp(index, mask, &start)) { \
			hv_store_##N(base + start * size, value, mask); \
			return; \
		} \
		EACH_LANE(lane, mask) \
			*(__global hd_##T##_##size *)(base + at.lanes[lane] * scale) = \
			    x.lanes[lane]; \
	}

#define HV_ACCESSES(N, T, S, size) HV_LOADS(N, T, size) HV_STORES(N, T, S, size)
HV_ACCESSES(i8, uchar, char, 1)
HV_ACCESSES(i16, ushort, short, 2)
HV_ACCESSES(i32, uint, int, 4)
HV_ACCESSES(i64, ulong, long, 8)
