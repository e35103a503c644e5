/* Cooperative groups: the grid. */
#ifndef HEDDLE_GROUPS_GRID_H
#define HEDDLE_GROUPS_GRID_H

namespace cooperative_groups {

class grid_group : public thread_group {
public:
	typedef unsigned long long __count;
	typedef unsigned arrival_token;

	__HEDDLE_DEVICE
	grid_group() : thread_group(__grid, thread_rank(), size()) {}

	/* Whether it was launched cooperatively, so that sync can be called. */
	static __HEDDLE_DEVICE bool
	is_valid()
	{
		return *__heddle_barrier_parameter() != nullptr;
	}

	static __HEDDLE_DEVICE void sync() { barrier_wait(barrier_arrive()); }

	static __HEDDLE_DEVICE arrival_token
	barrier_arrive()
	{
		return __heddle::arrive_in_grid();
	}

	static __HEDDLE_DEVICE void
	barrier_wait(arrival_token &&token)
	{
		__heddle::wait_in_grid(token);
	}

	static __HEDDLE_DEVICE dim3 block_index() { return blockIdx; }
	static __HEDDLE_DEVICE dim3 dim_blocks() { return gridDim; }
	static __HEDDLE_DEVICE dim3 group_dim() { return gridDim; }
	static __HEDDLE_DEVICE __count size() { return num_threads(); }

	static __HEDDLE_DEVICE dim3
	dim_threads()
	{
		return dim3(gridDim.x * blockDim.x, gridDim.y * blockDim.y,
		    gridDim.z * blockDim.z);
	}

	static __HEDDLE_DEVICE dim3
	thread_index()
	{
		return dim3(blockIdx.x * blockDim.x + threadIdx.x,
		    blockIdx.y * blockDim.y + threadIdx.y,
		    blockIdx.z * blockDim.z + threadIdx.z);
	}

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

__HEDDLE_DEVICE grid_group
this_grid()
{
	return grid_group();
}

__device__ grid_group this_multi_grid() __attribute__((
    unavailable("grids that span devices are not supported by Heddle")));
__device__ grid_group this_cluster() __attribute__((
    unavailable("thread block clusters are not supported by Heddle")));

} // namespace cooperative_groups

#endif
