/* Cooperative groups whose size is fixed at compile time. */
#ifndef HEDDLE_GROUPS_TILE_H
#define HEDDLE_GROUPS_TILE_H

namespace __heddle {

template <unsigned Size, bool = (Size > 32)> class tile;

/* Part or all of one warp. */
template <unsigned Size>
class tile<Size, false> : public cooperative_groups::thread_group {
	static __HEDDLE_DEVICE unsigned first() { return __heddle_lane() & -Size; }

	static __HEDDLE_DEVICE unsigned
	lanes()
	{
		return Size == 32 ? 0xffffffffu
				  : 0xffffffffu >> (32 - Size) << first();
	}

	static __HEDDLE_DEVICE unsigned
	ranks(unsigned lanes)
	{
		return Size == 32 ? lanes : lanes >> first();
	}

public:
	template <class Parent>
	explicit __HEDDLE_DEVICE
	tile(const Parent &)
	    : thread_group(__lanes, rank_in_block() % Size, Size, lanes())
	{
	}

	static __HEDDLE_DEVICE void sync() { __syncwarp(lanes()); }
	__HEDDLE_DEVICE int any(int vote) const { return __any_sync(lanes(), vote); }
	__HEDDLE_DEVICE int all(int vote) const { return __all_sync(lanes(), vote); }

#define __HEDDLE_MEMBER(name, kind) \
	template <class T> \
	__HEDDLE_DEVICE T name(T value, unsigned where) const \
	{ \
		return shuffle<kind>(lanes(), value, where, Size); \
	}
	__HEDDLE_MEMBER(shfl, by_index)
	__HEDDLE_MEMBER(shfl_up, by_up)
	__HEDDLE_MEMBER(shfl_down, by_down)
	__HEDDLE_MEMBER(shfl_xor, by_xor)
#undef __HEDDLE_MEMBER

	__HEDDLE_DEVICE unsigned
	ballot(int vote) const
	{
		return ranks(__ballot_sync(lanes(), vote));
	}

	template <class T>
	__HEDDLE_DEVICE unsigned
	match_any(T value) const
	{
		return ranks(__heddle::match_any(lanes(), value));
	}

	template <class T>
	__HEDDLE_DEVICE unsigned
	match_all(T value, int &same) const
	{
		same = __heddle::match_all(lanes(), value);
		return same ? ranks(lanes()) : 0;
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
#pragma unroll
		for (unsigned gap = 1; gap < Size; gap *= 2) {
			T earlier = shfl_up(value, gap);

			if (__rank >= gap)
				value = op(earlier, value);
		}
		return value;
	}

	template <class T, class Op>
	__HEDDLE_DEVICE T
	__reduce(T value, Op op) const
	{
#pragma unroll
		for (unsigned gap = Size / 2; gap; gap /= 2)
			value = op(value, shfl_xor(value, gap));
		return value;
	}
};

/* Several warps, which meet in shared memory. */
template <unsigned Size>
class tile<Size, true> : public cooperative_groups::thread_group {
	struct meeting {
		unsigned arrivals;
		unsigned long long slots[Size / 32][4];
	};

	static __HEDDLE_DEVICE meeting *
	place()
	{
		__shared__ meeting all[1024 / Size];

		return &all[rank_in_block() / Size];
	}

	/* The value is read back with take, and the slots freed by a sync. */
	template <class T>
	__HEDDLE_DEVICE void
	offer(bool mine, const T &value) const
	{
		static_assert(sizeof value <= 32, "at most 32 bytes a thread");
		if (mine)
			__builtin_memcpy(place()->slots[__rank / 32], &value,
			    sizeof value);
		sync();
	}

	template <class T>
	static __HEDDLE_DEVICE T
	take(unsigned warp, T value)
	{
		__builtin_memcpy((void *)&value, place()->slots[warp],
		    sizeof value);
		return value;
	}

	/* The first `warps` slots, combined; there is at least one. */
	template <class T, class Op>
	static __HEDDLE_DEVICE T
	combine(unsigned warps, T like, Op op)
	{
		T total = take(0, like);

		for (unsigned warp = 1; warp < warps; warp++)
			total = op(total, take(warp, like));
		return total;
	}

public:
	/* Partitioning is collective, so the whole parent is here. */
	template <class Parent>
	explicit __HEDDLE_DEVICE
	tile(const Parent &parent)
	    : thread_group(__warps, rank_in_block() % Size, Size, 0,
		  &place()->arrivals)
	{
		parent.sync();
		if (__rank == 0)
			*__arrivals = 0;
		parent.sync();
	}

	__HEDDLE_DEVICE void sync() const { sync_warps(__arrivals, Size / 32); }
	__HEDDLE_DEVICE int all(int vote) const { return !any(!vote); }

	__HEDDLE_DEVICE int
	any(int vote) const
	{
		return __reduce(vote, [](int a, int b) { return a | b; }) != 0;
	}

	/* As in CUDA, every thread must name the same rank. */
	template <class T>
	__HEDDLE_DEVICE T
	shfl(T value, unsigned rank) const
	{
		offer(__rank == rank % Size, value);
		value = take(rank % Size / 32, value);
		sync();
		return value;
	}

	template <class T>
	__HEDDLE_DEVICE T
	__previous(T value) const
	{
		T nearby = tile<32>(*this).shfl_up(value, 1);

		offer(__rank % 32 == 31, value);
		if (__rank % 32 == 0 && __rank > 0)
			nearby = take(__rank / 32 - 1, value);
		sync();
		return nearby;
	}

	template <class T, class Op>
	__HEDDLE_DEVICE T
	__scan(T value, Op op) const
	{
		value = tile<32>(*this).__scan(value, op);
		offer(__rank % 32 == 31, value);
		if (__rank >= 32)
			value = op(combine(__rank / 32, value, op), value);
		sync();
		return value;
	}

	template <class T, class Op>
	__HEDDLE_DEVICE T
	__reduce(T value, Op op) const
	{
		offer(__rank % 32 == 0, tile<32>(*this).__reduce(value, op));
		value = combine(Size / 32, value, op);
		sync();
		return value;
	}
};

} // namespace __heddle

namespace cooperative_groups {

template <unsigned Size, class Parent = void> class thread_block_tile;

template <unsigned Size>
class thread_block_tile<Size, void> : public __heddle::tile<Size> {
	static_assert(Size && Size <= 1024 && !(Size & (Size - 1)),
	    "a tile's size is a power of two, at most 1024");
	unsigned __meta_rank, __meta_size;

public:
	explicit __HEDDLE_DEVICE
	thread_block_tile(const thread_group &parent)
	    : __heddle::tile<Size>(parent), __meta_rank(parent.__rank / Size),
	      __meta_size((parent.__size + Size - 1) / Size)
	{
	}

	static constexpr __HEDDLE_DEVICE unsigned size() { return Size; }
	static constexpr __HEDDLE_DEVICE unsigned num_threads() { return Size; }
	__HEDDLE_DEVICE unsigned meta_group_rank() const { return __meta_rank; }
	__HEDDLE_DEVICE unsigned meta_group_size() const { return __meta_size; }

	static __HEDDLE_DEVICE unsigned
	thread_rank()
	{
		return __heddle::rank_in_block() % Size;
	}
};

template <unsigned Size, class Parent>
class thread_block_tile : public thread_block_tile<Size, void> {
public:
	explicit __HEDDLE_DEVICE
	thread_block_tile(const Parent &parent)
	    : thread_block_tile<Size, void>(parent)
	{
	}
};

template <unsigned Size, class Parent>
__HEDDLE_DEVICE thread_block_tile<Size, Parent>
tiled_partition(const Parent &parent)
{
	static_assert(!__is_same(Parent, coalesced_group),
	    "only a block or a tile can be cut into tiles of a fixed size");
	return thread_block_tile<Size, Parent>(parent);
}

__HEDDLE_YIELDING __HEDDLE_DEVICE thread_block_tile<1>
this_thread()
{
	return thread_block_tile<1>(thread_group(thread_group::__lanes, 0, 1));
}

/* Where CUDA 11 kept tiles of several warps. */
namespace experimental {
using cooperative_groups::this_thread_block;
using cooperative_groups::tiled_partition;
template <unsigned Bytes = 8, unsigned MaxBlockSize = 1024>
using block_tile_memory = cooperative_groups::block_tile_memory<MaxBlockSize>;
} // namespace experimental

} // namespace cooperative_groups

#endif
