/* Cooperative groups: the generic group, the block and the grid. */
#ifndef HEDDLE_GROUPS_BLOCK_H
#define HEDDLE_GROUPS_BLOCK_H

#define __HEDDLE_NO_GRID_SYNC \
	__attribute__((unavailable( \
	    "grid-wide sync is not supported by Heddle; use two kernels")))

namespace __heddle {

template <class Place>
__HEDDLE_DEVICE unsigned long long
flatten(Place place, dim3 shape)
{
	return ((unsigned long long)place.z * shape.y + place.y) * shape.x +
	    place.x;
}

static __HEDDLE_DEVICE unsigned
rank_in_block()
{
	return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x +
	    threadIdx.x;
}

/* A barrier among whole warps, which count their arrivals in shared memory. */
__HEDDLE_YIELDING __HEDDLE_DEVICE void
sync_warps(unsigned *arrivals, unsigned warps)
{
	__heddle_fence_block();
	__syncwarp();
	if (__heddle_lane() == 0) {
		unsigned goal = (atomicAdd(arrivals, 1u) / warps + 1) * warps;

		while ((int)(__atomic_load_n(arrivals, __ATOMIC_RELAXED) -
			   goal) < 0)
			;
	}
	__syncwarp();
	__heddle_fence_block();
}

} // namespace __heddle

namespace cooperative_groups {

/* Any group within a block.  Once inlined, its kind is a constant. */
class thread_group {
public:
	enum __kind_t { __block, __lanes, __warps };

	__kind_t __kind;
	unsigned __rank, __size;
	unsigned __mask;      /* of lanes */
	unsigned *__arrivals; /* of warps */

	__HEDDLE_DEVICE
	thread_group(__kind_t kind, unsigned rank, unsigned size,
	    unsigned mask = 0, unsigned *arrivals = nullptr)
	    : __kind(kind), __rank(rank), __size(size), __mask(mask),
	      __arrivals(arrivals)
	{
	}

	__HEDDLE_DEVICE unsigned thread_rank() const { return __rank; }
	__HEDDLE_DEVICE unsigned num_threads() const { return __size; }
	__HEDDLE_DEVICE unsigned size() const { return __size; }

	__HEDDLE_DEVICE void
	sync() const
	{
		if (__kind == __block)
			__syncthreads();
		else if (__kind == __lanes)
			__syncwarp(__mask);
		else
			__heddle::sync_warps(__arrivals, __size / 32);
	}
};

class thread_block : public thread_group {
public:
	struct arrival_token {};

	__HEDDLE_DEVICE
	thread_block() : thread_group(__block, thread_rank(), size()) {}

	static __HEDDLE_DEVICE void sync() { __syncthreads(); }
	static __HEDDLE_DEVICE dim3 group_index() { return blockIdx; }
	static __HEDDLE_DEVICE dim3 thread_index() { return threadIdx; }
	static __HEDDLE_DEVICE dim3 dim_threads() { return blockDim; }
	static __HEDDLE_DEVICE dim3 group_dim() { return blockDim; }
	static __HEDDLE_DEVICE unsigned size() { return num_threads(); }
	static __HEDDLE_DEVICE arrival_token barrier_arrive() { return {}; }
	static __HEDDLE_DEVICE void barrier_wait(arrival_token &&) { sync(); }

	static __HEDDLE_DEVICE unsigned
	thread_rank()
	{
		return __heddle::rank_in_block();
	}

	static __HEDDLE_DEVICE unsigned
	num_threads()
	{
		return blockDim.x * blockDim.y * blockDim.z;
	}
};

class grid_group {
public:
	typedef unsigned long long __count;

	__device__ void sync() const __HEDDLE_NO_GRID_SYNC;

	/* Whether sync could be called. */
	static __HEDDLE_DEVICE bool is_valid() { return false; }
	static __HEDDLE_DEVICE dim3 block_index() { return blockIdx; }
	static __HEDDLE_DEVICE dim3 dim_blocks() { return gridDim; }
	static __HEDDLE_DEVICE dim3 group_dim() { return gridDim; }
	static __HEDDLE_DEVICE __count size() { return num_threads(); }

	static __HEDDLE_DEVICE __count
	block_rank()
	{
		return __heddle::flatten(blockIdx, gridDim);
	}

	static __HEDDLE_DEVICE __count
	num_blocks()
	{
		return (__count)gridDim.x * gridDim.y * gridDim.z;
	}

	static __HEDDLE_DEVICE __count
	thread_rank()
	{
		return block_rank() * thread_block::size() +
		    thread_block::thread_rank();
	}

	static __HEDDLE_DEVICE __count
	num_threads()
	{
		return num_blocks() * thread_block::size();
	}
};

/* Tiles of several warps bring their own shared memory. */
template <unsigned MaxBlockSize = 1024> struct block_tile_memory {};

__HEDDLE_DEVICE thread_block
this_thread_block()
{
	return thread_block();
}

template <unsigned MaxBlockSize>
__HEDDLE_DEVICE thread_block
this_thread_block(block_tile_memory<MaxBlockSize> &)
{
	return thread_block();
}

__HEDDLE_DEVICE grid_group
this_grid()
{
	return grid_group();
}

__device__ grid_group this_multi_grid() __HEDDLE_NO_GRID_SYNC;
__device__ grid_group this_cluster() __attribute__((
    unavailable("thread block clusters are not supported by Heddle")));
__device__ void sync(const grid_group &) __HEDDLE_NO_GRID_SYNC;
__device__ void synchronize(const grid_group &) __HEDDLE_NO_GRID_SYNC;

#define __HEDDLE_ASK(name, member) \
	template <class Group> \
	__HEDDLE_DEVICE auto name(const Group &group) \
	    -> decltype(group.member()) \
	{ \
		return group.member(); \
	}
__HEDDLE_ASK(sync, sync)
__HEDDLE_ASK(synchronize, sync)
__HEDDLE_ASK(thread_rank, thread_rank)
__HEDDLE_ASK(group_size, size)
#undef __HEDDLE_ASK

} // namespace cooperative_groups

#undef __HEDDLE_NO_GRID_SYNC

#endif
