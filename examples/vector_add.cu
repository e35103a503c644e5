// Vector addition: allocate, copy in, launch a thread per element, copy out.
#include <vector>

#include "check.h"

__global__ void add(const float *a, const float *b, float *sum, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) // the last block has threads to spare
        sum[i] = a[i] + b[i];
}

int main()
{
    const int n = 100003, block = 256;
    const size_t bytes = n * sizeof(float);
    std::vector<float> a(n), b(n), sum(n);
    for (int i = 0; i < n; i++) {
        a[i] = i;
        b[i] = 0.5f * i;
    }

    float *devA, *devB, *devSum;
    CHECK(cudaMalloc(&devA, bytes));
    CHECK(cudaMalloc(&devB, bytes));
    CHECK(cudaMalloc(&devSum, bytes));
    CHECK(cudaMemcpy(devA, a.data(), bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(devB, b.data(), bytes, cudaMemcpyHostToDevice));

    add<<<(n + block - 1) / block, block>>>(devA, devB, devSum, n);
    CHECK(cudaGetLastError()); // a launch has no result of its own

    // The launch returned at once; this copy waits for the kernel.
    CHECK(cudaMemcpy(sum.data(), devSum, bytes, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(devA));
    CHECK(cudaFree(devB));
    CHECK(cudaFree(devSum));

    int wrong = 0;
    for (int i = 0; i < n; i++)
        wrong += sum[i] != a[i] + b[i];
    return verdict("vector addition", wrong);
}
