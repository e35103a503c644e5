/* Warp functions: shuffles, votes, match and reduce. */
#ifndef HEDDLE_DEVICE_WARP_H
#define HEDDLE_DEVICE_WARP_H

namespace __heddle {

/* The lanes that hold the same value as this one. */
template <class T>
__HEDDLE_DEVICE unsigned
match_any(unsigned mask, T value)
{
	unsigned long long bits = 0;
	unsigned same;

	static_assert(sizeof value <= sizeof bits, "at most 8 bytes can match");
	__builtin_memcpy(&bits, &value, sizeof value);
	if (sizeof value > 4)
		asm volatile("match.any.sync.b64 %0, %1, %2;"
			     : "=r"(same)
			     : "l"(bits), "r"(mask));
	else
		asm volatile("match.any.sync.b32 %0, %1, %2;"
			     : "=r"(same)
			     : "r"((unsigned)bits), "r"(mask));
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

#define __HEDDLE_REDUCE(op, T, type) \
	__HEDDLE_YIELDING static __HEDDLE_DEVICE T __reduce_##op##_sync( \
	    unsigned mask, T value) \
	{ \
		asm volatile("redux.sync." #op type " %0, %0, %1;" \
			     : "+r"(value) \
			     : "r"(mask)); \
		return value; \
	}
__HEDDLE_REDUCE(add, int, ".s32")
__HEDDLE_REDUCE(min, int, ".s32")
__HEDDLE_REDUCE(max, int, ".s32")
__HEDDLE_REDUCE(add, unsigned, ".u32")
__HEDDLE_REDUCE(min, unsigned, ".u32")
__HEDDLE_REDUCE(max, unsigned, ".u32")
__HEDDLE_REDUCE(and, unsigned, ".b32")
__HEDDLE_REDUCE(or, unsigned, ".b32")
__HEDDLE_REDUCE(xor, unsigned, ".b32")
#undef __HEDDLE_REDUCE

#endif
