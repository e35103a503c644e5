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
 * see mark_row_walks.c.  A line has eight words from each lane's row,
 * transposed, so that words[k] is what the warp reads on the kth trip.  It is
 * known by lane 0's address and the distance between rows.  The bits of held
 * say which of a walk's eight lines are filled.
 */
typedef struct {
	union {
		vuint vector;
		uint8 pieces[HD_LANES / 8];
	} words[8];
	ulong at;
	long bytes;
} hv_line;

/* Clears the bits of an address that choose one of a line's words. */
#define HV_LINE_START(at) ((at) & ~28ul)

#define HV_WALK(id) \
	hv_line lines##id[8]; \
	uint held##id = 0

HD_OUTLINE void
hv_fill_line(hv_line *line, ulong at, long bytes)
{
	line->at = at;
	line->bytes = bytes;
	for (uint i = 0; i < HD_LANES / 8; i++, at += 8 * bytes) {
#pragma unroll
		for (uint word = 0; word < 8; word += 4) {
			uint8 columns[4];

#pragma unroll
			for (uint j = 0; j < 4; j++)
				columns[j] = hv_column(at + 4 * word, bytes, j);
#pragma unroll
			for (uint j = 0; j < 4; j++)
				line->words[word + j].pieces[i] = columns[j];
		}
	}
}

HD_INLINE vuint
hv_walk(hv_line *lines, uint *held, ulong at, long bytes)
{
	uint slot = at / 32 % 8;
	hv_line *line = &lines[slot];

	if (!(*held >> slot & 1) || line->at != HV_LINE_START(at) ||
	    line->bytes != bytes) {
		hv_fill_line(line, HV_LINE_START(at), bytes);
		*held |= 1 << slot;
	}
	return line->words[at / 4 % 8].vector;
}

#ifdef HD_TIGHT_MEMORY
#define HV_MAY_WALK(mask) false
#else
#define HV_MAY_WALK(mask) (mask == HV_ALL)
#endif

HD_INLINE vuint
hv_gather_i32_spaced_walk(ulong at, long bytes, hv_line *lines, uint *held,
    vbool mask)
{
	if (HD_LIKELY(HV_MAY_WALK(mask)))
		return hv_walk(lines, held, at, bytes);
	return hv_gather_i32_spaced(at, bytes, mask);
}

HD_INLINE vuint
hv_gather_i32_strided_walk(ulong base, uint start, uint step, int scale,
    hv_line *lines, uint *held, vbool mask)
{
	if (HD_LIKELY(HV_MAY_WALK(mask) && hv_is_straight(start, step)))
		return hv_walk(lines, held, base + (long)(int)start * scale,
		    (long)(int)step * scale);
	return hv_gather_i32_strided(base, start, step, scale, mask);
}

#endif
