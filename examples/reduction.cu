// A sum in three levels: shuffles within a warp, shared memory within a block,
// and one atomic addition per block.
#include <numeric>
#include <vector>

#include "check.h"

// Lane 0 receives the sum of its warp's values.
__device__ int warpSum(int value)
{
    for (int distance = warpSize / 2; distance > 0; distance /= 2)
        value += __shfl_down_sync(0xffffffff, value, distance);
    return value;
}

__global__ void sumAll(const int *values, int n, int *total)
{
    __shared__ int warpTotals[32];
    int lane = threadIdx.x % warpSize, warp = threadIdx.x / warpSize;

    // Striding by the grid lets any number of blocks cover any n.
    int sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n;
         i += gridDim.x * blockDim.x)
        sum += values[i];

    sum = warpSum(sum);
    if (lane == 0)
        warpTotals[warp] = sum;
    __syncthreads();

    if (warp == 0) {
        sum = warpSum(lane < blockDim.x / warpSize ? warpTotals[lane] : 0);
        if (lane == 0)
            atomicAdd(total, sum);
    }
}

int main()
{
    const int n = 1000003;
    std::vector<int> values(n);
    for (int &value : values)
        value = rand() % 100;

    int *devValues, *devTotal, total;
    CHECK(cudaMalloc(&devValues, n * sizeof(int)));
    CHECK(cudaMalloc(&devTotal, sizeof(int)));
    CHECK(cudaMemcpy(devValues, values.data(), n * sizeof(int),
                     cudaMemcpyHostToDevice));
    CHECK(cudaMemset(devTotal, 0, sizeof(int)));
    sumAll<<<64, 256>>>(devValues, n, devTotal);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(&total, devTotal, sizeof total, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(devValues));
    CHECK(cudaFree(devTotal));

    return verdict("reduction",
                   total != std::accumulate(values.begin(), values.end(), 0));
}
