/*
 * What the lanes of a warp work out together, from shuffles and votes alone.  The
 * compiler's routines for PTX use this too, so it has no inline PTX.
 */
#ifndef HEDDLE_DEVICE_LANES_H
#define HEDDLE_DEVICE_LANES_H

namespace __heddle {

enum shuffle_kind { by_index, by_up, by_down, by_xor };

/* Any trivially copyable value, a word at a time. */
template <shuffle_kind Kind, class T>
__HEDDLE_DEVICE T
shuffle(unsigned mask, T value, unsigned where, unsigned width = 32)
{
	unsigned words[(sizeof(T) + 3) / 4] = {};

	__builtin_memcpy(words, &value, sizeof value);
#pragma unroll
	for (unsigned &w : words)
		w = Kind == by_index
		    ? __heddle_shuffle_index(mask, w, where, width)
		    : Kind == by_up ? __heddle_shuffle_up(mask, w, where, width)
		    : Kind == by_down
		    ? __heddle_shuffle_down(mask, w, where, width)
		    : __heddle_shuffle_xor(mask, w, where, width);
	__builtin_memcpy((void *)&value, words, sizeof value);
	return value;
}

/*
 * An inclusive scan over any set of live lanes.  Each lane holds a link to the
 * last lane that it has not yet counted, and the links double at each step.
 */
template <class T, class Op>
__HEDDLE_DEVICE T
scan_lanes(unsigned members, T value, Op op)
{
	unsigned lane = __heddle_lane();
	unsigned below = members & ((1u << lane) - 1);
	int link = below ? 31 - __builtin_clz(below) : -1;

#pragma nounroll
	for (int step = 0; step < 5; step++) {
		unsigned from = link < 0 ? lane : link;
		T earlier = shuffle<by_index>(members, value, from);

		if (link >= 0)
			value = op(earlier, value);
		link = shuffle<by_index>(members, link, from);
	}
	return value;
}

template <class T, class Op>
__HEDDLE_DEVICE T
reduce_lanes(unsigned members, T value, Op op)
{
	if (members != 0xffffffffu)
		return shuffle<by_index>(members,
		    scan_lanes(members, value, op), 31 - __builtin_clz(members));
#pragma unroll
	for (unsigned gap = 16; gap; gap /= 2)
		value = op(value, shuffle<by_xor>(0xffffffffu, value, gap));
	return value;
}

} // namespace __heddle

#endif
