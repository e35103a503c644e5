// CUB's warp and block primitives, against the STL.
#include <algorithm>
#include <cub/cub.cuh>
#include <numeric>

#include "expect.hpp"

const int THREADS = 128, EACH = 4, N = THREADS * EACH;

__global__ void
on_warps(const int *in, int *sums, float *running, int *greatest)
{
	typedef cub::WarpReduce<int> Reduce;
	typedef cub::WarpReduce<int, 8> ReduceEight;
	typedef cub::WarpScan<float> Scan;
	__shared__ Reduce::TempStorage reduce[THREADS / 32];
	__shared__ ReduceEight::TempStorage eight[THREADS / 8];
	__shared__ Scan::TempStorage scan[THREADS / 32];
	int t = threadIdx.x;

	int sum = Reduce(reduce[t / 32]).Sum(in[t]);
	if (t % 32 == 0)
		sums[t / 32] = sum;
	int most = ReduceEight(eight[t / 8]).Reduce(in[t], cub::Max());
	if (t % 8 == 0)
		greatest[t / 8] = most;
	Scan(scan[t / 32]).InclusiveSum(in[t], running[t]);
}

__global__ void
on_block(const int *in, double *sum, long long *before, int *sorted)
{
	typedef cub::BlockLoad<int, THREADS, EACH,
	    cub::BLOCK_LOAD_WARP_TRANSPOSE>
	    Load;
	typedef cub::BlockReduce<double, THREADS> Reduce;
	typedef cub::BlockScan<long long, THREADS, cub::BLOCK_SCAN_WARP_SCANS>
	    Scan;
	typedef cub::BlockRadixSort<int, THREADS, EACH> Sort;
	__shared__ union {
		Load::TempStorage load;
		Reduce::TempStorage reduce;
		Scan::TempStorage scan;
		Sort::TempStorage sort;
	} shared;
	int t = threadIdx.x, items[EACH];

	Load(shared.load).Load(in, items);
	__syncthreads();
	double total = Reduce(shared.reduce).Sum(in[t]);
	if (t == 0)
		*sum = total;
	__syncthreads();
	Scan(shared.scan).ExclusiveSum(in[t], before[t]);
	__syncthreads();
	Sort(shared.sort).Sort(items);
	cub::StoreDirectBlocked(t, sorted, items);
}

int
main()
{
	Twin<int> in(N), sums(THREADS / 32), greatest(THREADS / 8), sorted(N);
	Twin<float> running(THREADS);
	Twin<double> sum(1);
	Twin<long long> before(THREADS);
	for (int &value : in.host)
		value = rand() % 20000 - 10000;
	in.upload();

	on_warps<<<1, THREADS>>>(in.device, sums.device, running.device,
	    greatest.device);
	on_block<<<1, THREADS>>>(in.device, sum.device, before.device,
	    sorted.device);

	const int *v = in.host.data();
	for (int t = 0; t < THREADS; t++) {
		running.host[t] =
		    std::accumulate(v + t / 32 * 32, v + t + 1, 0);
		sums.host[t / 32] = running.host[t];
		greatest.host[t / 8] =
		    *std::max_element(v + t / 8 * 8, v + t + 1);
		before.host[t] = std::accumulate(v, v + t, 0);
	}
	sum.host[0] = std::accumulate(v, v + THREADS, 0);
	sorted.host = in.host;
	std::sort(sorted.host.begin(), sorted.host.end());
	EXPECT(sums.agrees());
	EXPECT(greatest.agrees());
	EXPECT(running.agrees());
	EXPECT(sum.agrees());
	EXPECT(before.agrees());
	EXPECT(sorted.agrees());
	return finish();
}
