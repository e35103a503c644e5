// A moving sum whose window is chosen at run time, so the shared array's size
// is the launch's third parameter.
#include <vector>

#include "check.h"

// out[i] = in[i] + ... + in[i + window - 1], as far as the input goes.
__global__ void movingSum(const int *in, int *out, int n, int window)
{
    extern __shared__ int staged[]; // blockDim.x + window - 1 elements
    int first = blockIdx.x * blockDim.x;

    for (int k = threadIdx.x; k < blockDim.x + window - 1; k += blockDim.x)
        staged[k] = first + k < n ? in[first + k] : 0;
    __syncthreads();

    int sum = 0;
    for (int k = 0; k < window; k++)
        sum += staged[threadIdx.x + k];
    if (first + threadIdx.x < n)
        out[first + threadIdx.x] = sum;
}

int main()
{
    const int n = 10007, block = 128, blocks = (n + block - 1) / block;
    const size_t bytes = n * sizeof(int);
    std::vector<int> in(n), out(n);
    for (int &value : in)
        value = rand() % 1000;

    int *devIn, *devOut, wrong = 0;
    CHECK(cudaMalloc(&devIn, bytes));
    CHECK(cudaMalloc(&devOut, bytes));
    CHECK(cudaMemcpy(devIn, in.data(), bytes, cudaMemcpyHostToDevice));
    for (int window : {3, 50, 400}) {
        size_t shared = (block + window - 1) * sizeof(int);
        movingSum<<<blocks, block, shared>>>(devIn, devOut, n, window);
        CHECK(cudaGetLastError());
        CHECK(cudaMemcpy(out.data(), devOut, bytes, cudaMemcpyDeviceToHost));
        for (int i = 0; i < n; i++) {
            int sum = 0;
            for (int k = i; k < i + window && k < n; k++)
                sum += in[k];
            wrong += out[i] != sum;
        }
    }
    CHECK(cudaFree(devIn));
    CHECK(cudaFree(devOut));
    return verdict("dynamic shared memory", wrong);
}
