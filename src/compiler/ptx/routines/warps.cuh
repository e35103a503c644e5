/* What the lanes of a warp do together.  ptx_matrix.c says what a tile is. */

DEVICE unsigned
from_lane(unsigned lane, unsigned value)
{
	return __heddle_shuffle_index(~0u, value, lane, 32);
}

DEVICE double
from_lane(unsigned lane, double value)
{
	wide_word bits = bit_cast<wide_word>(value);

	return bit_cast<double>((wide_word)from_lane(lane, (unsigned)(bits >> 32))
		<< 32 |
	    from_lane(lane, (unsigned)bits));
}

/* The operations are add, min, max, and, or and xor. */
ROUTINE(unsigned, reduce)(unsigned operation, unsigned is_signed, unsigned mask,
    unsigned value)
{
	unsigned flip = is_signed << 31;

	return reduce_lanes(__heddle_ballot(mask, true), value,
	    [=](unsigned a, unsigned b) __attribute__((always_inline)) {
		    bool less = (a ^ flip) < (b ^ flip);

		    return operation == 0 ? a + b
			: operation <= 2  ? (less == (operation == 1) ? a : b)
			: operation == 3  ? a & b
			: operation == 4  ? a | b
					  : a ^ b;
	    });
}

/*
 * The lanes that vote as this one does on each of so many bits.  A search through
 * the values would take more trips in some warps than in others, and this does not.
 */
ROUTINE(unsigned, match)(unsigned mask, wide_word bits, unsigned count)
{
	unsigned same = __heddle_ballot(mask, true);

#pragma nounroll
	for (unsigned i = 0; i < count; i++) {
		bool set = bits >> i & 1;
		unsigned votes = __heddle_ballot(mask, set);

		same &= set ? votes : ~votes;
	}
	return same;
}

/* One of a lane's two elements of A B + C. */
ROUTINE(double, multiply_doubles)(double a, double b, double sum,
    unsigned element)
{
	unsigned lane = __heddle_lane(), column = lane % 4 * 2 + element;

#pragma nounroll
	for (unsigned k = 0; k < 4; k++)
		sum = __builtin_fma(from_lane((lane & ~3u) + k, a),
		    from_lane(4 * column + k, b), sum);
	return sum;
}

/* Where a 16-bit element of a tile is.  Each lane gives a row's offset. */
DEVICE char *
element_at(char *start, int offset, unsigned tile, unsigned row, unsigned column)
{
	return start + (int)(from_lane(8 * tile + row, (unsigned)offset) + 2 * column);
}

ROUTINE(unsigned, transpose_tile)(unsigned word)
{
	unsigned lane = __heddle_lane(), first = lane % 4 * 8 + lane / 8;
	unsigned shift = lane / 4 % 2 * 16;

	return (from_lane(first, word) >> shift & 0xffff) |
	    from_lane(first + 4, word) >> shift << 16;
}

ROUTINE(unsigned, load_tile)(char *start, int offset, unsigned tile,
    unsigned transposes)
{
	unsigned lane = __heddle_lane();
	unsigned word =
	    *(unsigned *)element_at(start, offset, tile, lane / 4, lane % 4 * 2);

	return transposes ? __heddle_ptx_transpose_tile(word) : word;
}

ROUTINE(void, store_tile)(char *start, int offset, unsigned tile,
    unsigned transposes, unsigned word)
{
	unsigned lane = __heddle_lane();

	*(unsigned *)element_at(start, offset, tile, lane / 4, lane % 4 * 2) =
	    transposes ? __heddle_ptx_transpose_tile(word) : word;
}
