// variants: default buffers
// On a CPU, one allocation can take all that is free, and kernels, copies and
// fills reach both of its ends.  Only a few of its pages are ever touched.
#include <cstdio>

#define EXPECT(condition) \
    if (!(condition)) \
        return printf("line %d: %s\n", __LINE__, #condition), 1

__global__ void add(char *bytes, size_t size, const char *small)
{
    bytes[size - 1 - threadIdx.x] += bytes[threadIdx.x] + small[threadIdx.x];
}

int main()
{
    cudaDeviceProp properties;
    size_t size, total, left;
    char *bytes, *small, *more, seen[32], ones[32];

    cudaGetDeviceProperties(&properties, 0);
    if (!properties.integrated)
        return 77;
    for (char &one : ones)
        one = 1;
    EXPECT(cudaMalloc(&small, 32) == cudaSuccess);
    for (int managed = 0; managed < 2; managed++) {
        cudaMemGetInfo(&size, &total);
        EXPECT((managed ? cudaMallocManaged(&bytes, size) : cudaMalloc(&bytes, size)) == cudaSuccess);
        if (!managed) {
            EXPECT(cudaMemGetInfo(&left, &total) == cudaSuccess && left == 0);
            EXPECT(cudaMalloc(&more, 1 << 20) == cudaErrorMemoryAllocation);
        }
        cudaMemcpy(bytes, ones, 32, cudaMemcpyHostToDevice);
        cudaMemcpy2D(small, 16, bytes, 8, 8, 2, cudaMemcpyDeviceToDevice);
        cudaMemcpyAsync(small, bytes, 32, cudaMemcpyDeviceToDevice);
        cudaMemsetAsync(bytes + size - 32, 40, 32);
        add<<<1, 32>>>(bytes, size, small);
        EXPECT(cudaMemcpy(seen, bytes + size - 32, 32, cudaMemcpyDeviceToHost) == cudaSuccess);
        EXPECT(seen[0] == 42 && seen[31] == 42);
        EXPECT(cudaFree(bytes) == cudaSuccess);
    }
    return 0;
}
