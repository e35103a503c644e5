/*
 * Accesses to 32-bit words in patterns that whole vectors can serve.
 */
#if HD_ACCESS_SIZES & 4

/*
 * Lane n takes word n ^ flip of 32, as in a butterfly.  That swaps whole
 * pieces, and shuffles each one alike.
 */
typedef uint8 __attribute__((may_alias, aligned(4))) hv_piece;

#ifndef HV_SHUFFLE_PIECE
#define HV_SHUFFLE_PIECE shuffle
#endif
#define HV_CROSS(x, flip) HV_SHUFFLE_PIECE(x, HV_COUNT_PIECE(0, 0) ^ flip % 8)
#define HV_CROSSED(i, at, flip) \
	(*(__global hv_piece *)(at + 32 * (i ^ flip / 8)))
#define HV_LOAD_CROSSED(i, at, flip) HV_CROSS(HV_CROSSED(i, at, flip), flip)
#define HV_STORE_CROSSED(i, at, flip, x) \
	HV_CROSSED(i, at, flip) = HV_CROSS(HV_PIECE(i, x), flip)

HD_INLINE vuint
hv_gather_i32_crossed(ulong at, uint flip, vbool mask)
{
#ifdef HD_TIGHT_MEMORY
	return hv_gather_i32(at, AS(vint, HV_LANE ^ flip), 4, mask);
#else
	return (vuint)(HV_PIECES(HV_LOAD_CROSSED, at, flip));
#endif
}

HD_INLINE void
hv_scatter_i32_crossed(ulong at, uint flip, vuint value, vbool mask)
{
	LANES(uint) x = {value};

	if (mask == HV_ALL)
		HV_PIECES(HV_STORE_CROSSED, at, flip, value);
	else
		EACH_LANE(lane, mask,
		    HV_ELEMENT(uint, 4, at + 4 * (lane ^ flip)) = x.lanes[lane])
}

HD_INLINE void
hv_scatter_i32_crossed_own(ulong at, uint flip, vuint value, vbool mask)
{
	vuint old = (vuint)(HV_PIECES(HV_LOAD_CROSSED, at, flip));

	value = CHOOSE(vint, mask, value, old);
	HV_PIECES(HV_STORE_CROSSED, at, flip, value);
}

/*
 * A walk is a small cache for lanes that each read along a row of their own:
 * see mark_row_walks.c.  It has a run of words from each lane's row, transposed,
 * so that words[k] is what the warp reads on the kth trip.
 */
#define HV_WALK_WORDS 64

typedef union {
	vuint vector;
	uint8 pieces[HD_LANES / 8];
} hv_word;

typedef struct {
	ulong start; /* of lane 0's run */
	ulong size;  /* of the run, in bytes */
	long bytes;  /* from one row to the next */
} hv_run;

#define HV_WALK(id) \
	hv_word words##id[HV_WALK_WORDS]; \
	hv_run run##id = {0}

HD_INLINE void
hv_read_eight_words(hv_word *words, ulong at, long bytes)
{
#pragma nounroll
	for (uint i = 0; i < HD_LANES / 8; i++, at += 8 * bytes) {
#pragma unroll
		for (uint word = 0; word < 8; word += 4) {
			uint8 columns[4];

#pragma unroll
			for (uint j = 0; j < 4; j++)
				columns[j] = hv_column(at + 4 * word, bytes, j);
#pragma unroll
			for (uint j = 0; j < 4; j++)
				words[word + j].pieces[i] = columns[j];
		}
	}
}

/* The run grows at its end.  Any other miss starts one, in the walk's direction. */
HD_INLINE vuint
hv_walk(hv_word *words, hv_run *run, ulong at, long bytes)
{
	if (!HD_LIKELY(at - run->start < run->size && bytes == run->bytes)) {
		if (at - run->start != run->size || bytes != run->bytes ||
		    run->size == 4 * HV_WALK_WORDS)
			*run = (hv_run){at == run->start - 4 ? at - 28 : at, 0, bytes};
		hv_read_eight_words(words + run->size / 4, run->start + run->size,
		    bytes);
		run->size += 32;
	}
	return words[(at - run->start) / 4].vector;
}

#ifdef HD_TIGHT_MEMORY
#define HV_MAY_WALK(mask) false
#else
#define HV_MAY_WALK(mask) (mask == HV_ALL)
#endif

/* A walk calls nothing, or its loop would have to keep its sums in memory. */
#define HV_RETURN_EACH(address) \
	LANES(uint) x = {0}; \
	EACH_LANE(lane, mask, x.lanes[lane] = HV_ELEMENT(uint, 4, address)) \
	return x.vector

HD_INLINE vuint
hv_gather_i32_spaced_walk(ulong at, long bytes, hv_word *words, hv_run *run,
    vbool mask)
{
	if (HD_LIKELY(HV_MAY_WALK(mask)))
		return hv_walk(words, run, at, bytes);
	HV_RETURN_EACH(at + lane * bytes);
}

HD_INLINE vuint
hv_gather_i32_strided_walk(ulong base, uint start, uint step, int scale,
    hv_word *words, hv_run *run, vbool mask)
{
	if (HD_LIKELY(HV_MAY_WALK(mask) && hv_is_straight(start, step)))
		return hv_walk(words, run, base + (long)(int)start * scale,
		    (long)(int)step * scale);
	HV_RETURN_EACH(base + (long)(int)(start + lane * step) * scale);
}

#endif
