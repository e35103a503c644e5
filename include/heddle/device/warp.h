/* Warp functions: shuffles, votes, match and reduce. */
#ifndef HEDDLE_DEVICE_WARP_H
#define HEDDLE_DEVICE_WARP_H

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
 * The lanes that hold the same value as this one: those that vote as it does on
 * every bit.  A search through the values would take more trips in some warps
 * than in others, and this does not.
 */
template <class T>
__HEDDLE_DEVICE unsigned
match_any(unsigned mask, T value)
{
	unsigned long long bits = 0;
	unsigned same = __heddle_ballot(mask, true);

	static_assert(sizeof value <= sizeof bits, "at most 8 bytes can match");
	__builtin_memcpy(&bits, &value, sizeof value);
#pragma nounroll
	for (unsigned i = 0; i < 8 * sizeof value; i++) {
		bool set = bits >> i & 1;
		unsigned votes = __heddle_ballot(mask, set);

		same &= set ? votes : ~votes;
	}
	return same;
}

template <class T>
__HEDDLE_DEVICE bool
match_all(unsigned mask, T value)
{
	unsigned long long mine = 0, theirs = 0;
	unsigned leader = __builtin_ctz(__heddle_ballot(mask, true));
	T first = shuffle<by_index>(mask, value, leader);

	static_assert(sizeof value <= sizeof mine, "at most 8 bytes can match");
	__builtin_memcpy(&mine, &value, sizeof value);
	__builtin_memcpy(&theirs, &first, sizeof value);
	return __heddle_ballot(mask, mine != theirs) == 0;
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

static __HEDDLE_DEVICE unsigned
__activemask()
{
	return __heddle_active_mask();
}

static __HEDDLE_DEVICE void
__syncwarp(unsigned mask = 0xffffffffu)
{
	__heddle_sync_warp(mask);
}

/* Each vote and shuffle has an older form, for the lanes that are active. */
#define __HEDDLE_VOTE(name, T, result) \
	static __HEDDLE_DEVICE T name##_sync(unsigned mask, int predicate) \
	{ \
		return result; \
	} \
	__HEDDLE_YIELDING static __HEDDLE_DEVICE T name(int predicate) \
	{ \
		return name##_sync(__heddle_active_mask(), predicate); \
	}
__HEDDLE_VOTE(__ballot, unsigned, __heddle_ballot(mask, predicate != 0))
__HEDDLE_VOTE(__any, int, __heddle_ballot(mask, predicate != 0) != 0)
__HEDDLE_VOTE(__all, int, __heddle_ballot(mask, predicate == 0) == 0)
__HEDDLE_VOTE(__uni, int,
    __all_sync(mask, predicate) | !__any_sync(mask, predicate))
#undef __HEDDLE_VOTE

#define __HEDDLE_SHUFFLE(name, kind, Where, T) \
	__HEDDLE_YIELDING static __HEDDLE_DEVICE T name##_sync(unsigned mask, \
	    T value, Where where, int width = 32) \
	{ \
		return __heddle::shuffle<__heddle::kind>(mask, value, where, \
		    width); \
	} \
	__HEDDLE_YIELDING static __HEDDLE_DEVICE T name(T value, Where where, \
	    int width = 32) \
	{ \
		return __heddle::shuffle<__heddle::kind>( \
		    __heddle_active_mask(), value, where, width); \
	}
#define __HEDDLE_SHUFFLES(T) \
	__HEDDLE_SHUFFLE(__shfl, by_index, int, T) \
	__HEDDLE_SHUFFLE(__shfl_up, by_up, unsigned, T) \
	__HEDDLE_SHUFFLE(__shfl_down, by_down, unsigned, T) \
	__HEDDLE_SHUFFLE(__shfl_xor, by_xor, int, T)

#define __HEDDLE_WARP_TYPE(T) \
	__HEDDLE_SHUFFLES(T) \
	__HEDDLE_YIELDING static __HEDDLE_DEVICE unsigned __match_any_sync( \
	    unsigned mask, T value) \
	{ \
		return __heddle::match_any(mask, value); \
	} \
	__HEDDLE_YIELDING static __HEDDLE_DEVICE unsigned __match_all_sync( \
	    unsigned mask, T value, int *same) \
	{ \
		unsigned live = __heddle_ballot(mask, true); \
		*same = __heddle::match_all(mask, value); \
		return *same ? live : 0; \
	}
__HEDDLE_WARP_TYPE(int)
__HEDDLE_WARP_TYPE(unsigned)
__HEDDLE_WARP_TYPE(long)
__HEDDLE_WARP_TYPE(unsigned long)
__HEDDLE_WARP_TYPE(long long)
__HEDDLE_WARP_TYPE(unsigned long long)
__HEDDLE_WARP_TYPE(float)
__HEDDLE_WARP_TYPE(double)
#undef __HEDDLE_WARP_TYPE

#define __HEDDLE_REDUCE(name, T, result) \
	namespace __heddle { \
	struct name##_##T { \
		__HEDDLE_DEVICE T operator()(T a, T b) const \
		{ \
			return result; \
		} \
	}; \
	} \
	__HEDDLE_YIELDING static __HEDDLE_DEVICE T __##name##_sync( \
	    unsigned mask, T value) \
	{ \
		return __heddle::reduce_lanes(__heddle_ballot(mask, true), \
		    value, __heddle::name##_##T()); \
	}
__HEDDLE_REDUCE(reduce_add, int, (int)((unsigned)a + (unsigned)b))
__HEDDLE_REDUCE(reduce_min, int, a < b ? a : b)
__HEDDLE_REDUCE(reduce_max, int, a > b ? a : b)
__HEDDLE_REDUCE(reduce_add, unsigned, a + b)
__HEDDLE_REDUCE(reduce_min, unsigned, a < b ? a : b)
__HEDDLE_REDUCE(reduce_max, unsigned, a > b ? a : b)
__HEDDLE_REDUCE(reduce_and, unsigned, a & b)
__HEDDLE_REDUCE(reduce_or, unsigned, a | b)
__HEDDLE_REDUCE(reduce_xor, unsigned, a ^ b)
#undef __HEDDLE_REDUCE

#endif
