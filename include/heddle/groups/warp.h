/* Cooperative groups made of any set of lanes of one warp. */
#ifndef HEDDLE_GROUPS_WARP_H
#define HEDDLE_GROUPS_WARP_H

namespace __heddle {

/* The lane of the set bit that has `rank` set bits below it. */
static __HEDDLE_DEVICE unsigned
lane_of_rank(unsigned mask, unsigned rank)
{
	unsigned lane = 0;

#pragma unroll
	for (unsigned step = 16; step; step /= 2)
		if ((unsigned)__popc(mask & ((1u << (lane + step)) - 1)) <= rank)
			lane += step;
	return lane;
}

/* The bits of `lanes` under the mask, moved together. */
static __HEDDLE_DEVICE unsigned
ranks_of_lanes(unsigned mask, unsigned lanes)
{
	unsigned ranks = 0;

	if (mask == 0xffffffffu)
		return lanes;
	for (unsigned bit = 1; mask; mask &= mask - 1, bit <<= 1)
		ranks |= lanes & mask & -mask ? bit : 0;
	return ranks;
}

} // namespace __heddle

namespace cooperative_groups {

class coalesced_group : public thread_group {
	unsigned __meta_rank, __meta_size;

public:
	explicit __HEDDLE_DEVICE
	coalesced_group(unsigned mask, unsigned meta_rank = 0,
	    unsigned meta_size = 1)
	    : thread_group(__lanes,
		  __popc(mask & ((1u << __heddle_lane()) - 1)), __popc(mask),
		  mask),
	      __meta_rank(meta_rank), __meta_size(meta_size)
	{
	}

	__HEDDLE_DEVICE void sync() const { __syncwarp(__mask); }
	__HEDDLE_DEVICE unsigned meta_group_rank() const { return __meta_rank; }
	__HEDDLE_DEVICE unsigned meta_group_size() const { return __meta_size; }
	__HEDDLE_DEVICE int any(int vote) const { return __any_sync(__mask, vote); }
	__HEDDLE_DEVICE int all(int vote) const { return __all_sync(__mask, vote); }

	template <class T>
	__HEDDLE_DEVICE T
	shfl(T value, unsigned rank) const
	{
		return __heddle::shuffle<__heddle::by_index>(__mask, value,
		    __heddle::lane_of_rank(__mask, rank % __size));
	}

	template <class T>
	__HEDDLE_DEVICE T
	shfl_up(T value, unsigned delta) const
	{
		return shfl(value, delta <= __rank ? __rank - delta : __rank);
	}

	template <class T>
	__HEDDLE_DEVICE T
	shfl_down(T value, unsigned delta) const
	{
		return shfl(value,
		    delta < __size - __rank ? __rank + delta : __rank);
	}

	__HEDDLE_DEVICE unsigned
	ballot(int vote) const
	{
		return __heddle::ranks_of_lanes(__mask,
		    __ballot_sync(__mask, vote));
	}

	template <class T>
	__HEDDLE_DEVICE unsigned
	match_any(T value) const
	{
		return __heddle::ranks_of_lanes(__mask,
		    __heddle::match_any(__mask, value));
	}

	template <class T>
	__HEDDLE_DEVICE unsigned
	match_all(T value, int &same) const
	{
		same = __heddle::match_all(__mask, value);
		return same ? 0xffffffffu >> (32 - __size) : 0;
	}

	template <class T>
	__HEDDLE_DEVICE T
	__previous(T value) const
	{
		return shfl_up(value, 1);
	}

	template <class T, class Op>
	__HEDDLE_DEVICE T
	__scan(T value, Op op) const
	{
		return __heddle::scan_lanes(__mask, value, op);
	}

	template <class T, class Op>
	__HEDDLE_DEVICE T
	__reduce(T value, Op op) const
	{
		return __heddle::reduce_lanes(__mask, value, op);
	}
};

__HEDDLE_DEVICE coalesced_group
coalesced_threads()
{
	return coalesced_group(__activemask());
}

/* Runs of `size` ranks; size is a power of two, at most 32. */
__HEDDLE_DEVICE coalesced_group
tiled_partition(const thread_group &parent, unsigned size)
{
	if (size == 0 || size > 32 || (size & (size - 1)))
		__builtin_trap();

	unsigned first = parent.__rank & -size, left = parent.__size - first;
	unsigned count = left < size ? left : size, mask;

	if (parent.__kind == thread_group::__lanes) {
		unsigned low = __heddle::lane_of_rank(parent.__mask, first);
		unsigned high =
		    __heddle::lane_of_rank(parent.__mask, first + count - 1);

		mask = parent.__mask & 0xffffffffu << low &
		    0xffffffffu >> (31 - high);
	} else {
		mask = 0xffffffffu >> (32 - count) << first % 32;
	}
	return coalesced_group(mask, parent.__rank / size,
	    (parent.__size + size - 1) / size);
}

/* Subgroups are numbered in the order of their first lanes. */
template <class Group, class Label>
__HEDDLE_DEVICE coalesced_group
labeled_partition(const Group &parent, Label label)
{
	unsigned mask = __heddle::match_any(parent.__mask, label);
	unsigned first = mask & -mask;
	unsigned leaders =
	    __ballot_sync(parent.__mask, first == 1u << __heddle_lane());

	return coalesced_group(mask, __popc(leaders & (first - 1)),
	    __popc(leaders));
}

template <class Group>
__HEDDLE_DEVICE coalesced_group
binary_partition(const Group &parent, bool side)
{
	unsigned yes = __ballot_sync(parent.__mask, side);
	unsigned no = __ballot_sync(parent.__mask, !side);
	bool split = yes && no;

	return coalesced_group(side ? yes : no, split && side, 1 + split);
}

} // namespace cooperative_groups

#endif
