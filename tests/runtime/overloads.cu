// variants: default buffers
// The C++ forms of the API, more block shapes than are specialised, and names
// that must not collide with the static runtime's own.
#include <cassert>

extern "C" {
int image_read, image_free, cache_load, sha256_add;
}

__device__ volatile int limits[2] = {1, 2};
__managed__ int total;

__global__ void __launch_bounds__(96) add(long amount)
{
    atomicAdd(&total, amount * limits[1]);
}

int main()
{
    int three = 3, read, grid, block;
    size_t size;
    cudaMemcpyToSymbolAsync(limits, &three, sizeof three, sizeof three);
    cudaMemcpyToSymbol(total, &three, sizeof three);
    cudaGetSymbolSize(&size, limits);
    assert(size == sizeof limits && total == 3);

    cudaOccupancyMaxPotentialBlockSize(&grid, &block, add);
    assert(grid > 0 && block > 0 && block <= 96);
    add<<<1, 97>>>(1);
    assert(cudaGetLastError() == cudaErrorInvalidValue);

    cudaLaunchConfig_t config = {};
    for (int threads = 1; threads <= 8; threads++) {
        config.blockDim = threads;
        config.gridDim = 1;
        cudaLaunchKernelEx(&config, add, 2);
    }
    cudaMemPrefetchAsync(&total, sizeof total,
                         cudaMemLocation{cudaMemLocationTypeHost, 0}, 0);
    cudaMemcpyFromSymbol(&read, total, sizeof read);
    assert(read == 3 + 36 * 2 * 3);
    return cudaGetLastError();
}
