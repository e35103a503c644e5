// Bottom-up merge sort with a thread per element.  An element's place in a
// merged run is its place in its own run plus its rank in the other.
#include <algorithm>
#include <vector>

#include "check.h"

// How many of run[0..n) go before key; equal ones do if the run is the left.
__device__ int rankIn(const int *run, int n, int key, bool runIsLeft)
{
    int low = 0, high = n;
    while (low < high) {
        int middle = (low + high) / 2;
        if (run[middle] < key || (runIsLeft && run[middle] == key))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Merge each pair of sorted runs of the given width.
__global__ void mergeRuns(const int *in, int *out, int n, int width)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    int left = i / (2 * width) * (2 * width);
    int right = min(left + width, n), end = min(right + width, n);
    int key = in[i];
    if (i < right)
        out[i + rankIn(in + right, end - right, key, false)] = key;
    else
        out[i - width + rankIn(in + left, width, key, true)] = key;
}

int main()
{
    const int n = 50021, block = 256;
    const size_t bytes = n * sizeof(int);
    std::vector<int> keys(n), sorted(n);
    for (int &key : keys)
        key = rand() % 10000;

    int *from, *to;
    CHECK(cudaMalloc(&from, bytes));
    CHECK(cudaMalloc(&to, bytes));
    CHECK(cudaMemcpy(from, keys.data(), bytes, cudaMemcpyHostToDevice));
    // The end of a kernel is the barrier between one pass and the next.
    for (int width = 1; width < n; width *= 2) {
        mergeRuns<<<(n + block - 1) / block, block>>>(from, to, n, width);
        std::swap(from, to);
    }
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(sorted.data(), from, bytes, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(from));
    CHECK(cudaFree(to));

    std::sort(keys.begin(), keys.end());
    return verdict("merge sort", sorted != keys);
}
