// Reductions and scans whose total goes to an atomic object.
#include <cassert>
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

// As much of cuda::atomic_ref as they use, so that the test needs no CCCL.
struct Ref {
	int *cell;
	__device__ int load() const { return atomicAdd(cell, 0); }
	__device__ void store(int value) const { atomicExch(cell, value); }
	__device__ int fetch_add(int value) const { return atomicAdd(cell, value); }
	__device__ bool
	compare_exchange_weak(int &old, int value) const
	{
		int expected = old;

		return (old = atomicCAS(cell, old, value)) == expected;
	}
};

__device__ int cells[5], places[2][128];

__global__ void
update()
{
	auto tile = cg::tiled_partition<16>(cg::this_thread_block());
	int me = threadIdx.x;

	cg::reduce_update_async(tile, Ref{cells}, me, cg::plus<int>());
	cg::reduce_update_async(tile, Ref{cells + 1}, me, cg::greater<int>());
	cg::reduce_store_async(tile, Ref{cells + 2}, 2, cg::plus<int>());
	places[0][cg::exclusive_scan_update(tile, Ref{cells + 3}, 2)]++;
	places[1][cg::inclusive_scan_update(tile, Ref{cells + 4}, 2) - 2]++;
}

int
main()
{
	int got[5], taken[2][128];

	update<<<1, 64>>>();
	assert(cudaMemcpyFromSymbol(got, cells, sizeof got) == cudaSuccess);
	assert(cudaMemcpyFromSymbol(taken, places, sizeof taken) == cudaSuccess);
	assert(got[0] == 2016 && got[1] == 63 && got[2] == 32);
	assert(got[3] == 128 && got[4] == 128);
	for (int i = 0; i < 128; i++)
		assert(taken[0][i] == !(i % 2) && taken[1][i] == !(i % 2));
}
