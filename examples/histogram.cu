// A histogram of bytes.  Each block counts in shared memory, where atomics are
// cheap, and adds its counts to the global ones once.
#include <vector>

#include "check.h"

const int BINS = 256;

__global__ void histogram(const unsigned char *data, int n, unsigned *counts)
{
    __shared__ unsigned blockCounts[BINS];

    for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x)
        blockCounts[bin] = 0;
    __syncthreads();

    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n;
         i += gridDim.x * blockDim.x)
        atomicAdd(&blockCounts[data[i]], 1);
    __syncthreads();

    for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x)
        atomicAdd(&counts[bin], blockCounts[bin]);
}

int main()
{
    const int n = 500009;
    std::vector<unsigned char> data(n);
    std::vector<unsigned> counts(BINS), expected(BINS);
    for (unsigned char &byte : data) {
        byte = rand() % 128 + rand() % 128;
        expected[byte]++;
    }

    unsigned char *devData;
    unsigned *devCounts;
    CHECK(cudaMalloc(&devData, n));
    CHECK(cudaMalloc(&devCounts, BINS * sizeof(unsigned)));
    CHECK(cudaMemcpy(devData, data.data(), n, cudaMemcpyHostToDevice));
    CHECK(cudaMemset(devCounts, 0, BINS * sizeof(unsigned)));
    histogram<<<32, 128>>>(devData, n, devCounts);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(counts.data(), devCounts, BINS * sizeof(unsigned),
                     cudaMemcpyDeviceToHost));
    CHECK(cudaFree(devData));
    CHECK(cudaFree(devCounts));

    return verdict("histogram", counts != expected);
}
