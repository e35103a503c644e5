/* Cooperative groups: barriers, the generic group and the block. */
#ifndef HEDDLE_GROUPS_BLOCK_H
#define HEDDLE_GROUPS_BLOCK_H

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

/*
 * A block's first thread arrives for it, and the last block to arrive lets all
 * go.  Gives that thread the count of barriers that were passed before.
 */
static __HEDDLE_DEVICE unsigned
arrive_in_grid()
{
	__heddle_grid_barrier *barrier = *__heddle_barrier_parameter();
	unsigned passed = 0;

	/* As in CUDA, if the launch was not cooperative. */
	if (!barrier)
		__builtin_trap();
	__syncthreads();
	if (rank_in_block() == 0) {
		passed = __atomic_load_n(&barrier->passed, __ATOMIC_RELAXED);
		__heddle_fence_device();
		if (atomicAdd(&barrier->arrived, 1u) + 1 ==
		    gridDim.x * gridDim.y * gridDim.z) {
			atomicExch(&barrier->arrived, 0u);
			__heddle_fence_device();
			atomicExch(&barrier->passed, passed + 1);
		}
	}
	return passed;
}

static __HEDDLE_DEVICE void
wait_in_grid(unsigned passed)
{
	__heddle_grid_barrier *barrier = *__heddle_barrier_parameter();

	if (rank_in_block() == 0) {
		while (__atomic_load_n(&barrier->passed, __ATOMIC_RELAXED) ==
		    passed)
			;
		__heddle_fence_device();
	}
	__syncthreads();
}

} // namespace __heddle

namespace cooperative_groups {

/* Any group.  Once inlined, its kind is a constant. */
class thread_group {
public:
	enum __kind_t { __block, __lanes, __warps, __grid };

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
		else if (__kind == __warps)
			__heddle::sync_warps(__arrivals, __size / 32);
		else
			__heddle::wait_in_grid(__heddle::arrive_in_grid());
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

#endif
