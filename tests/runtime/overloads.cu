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

    // A copy to the second limit and one back, each changed in the graph and in its executable.
    int values[] = {5, 6, 7}, results[3] = {};
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    cudaGraphNode_t in, out;
    cudaGraphCreate(&graph, 0);
    cudaGraphAddMemcpyNodeToSymbol(&in, graph, NULL, 0, limits, &values[0], 4, 0, cudaMemcpyDefault);
    cudaGraphAddMemcpyNodeFromSymbol(&out, graph, &in, 1, &results[0], limits, 4, 0, cudaMemcpyDefault);
    cudaGraphMemcpyNodeSetParamsToSymbol(in, limits, &values[1], 4, 4, cudaMemcpyDefault);
    cudaGraphMemcpyNodeSetParamsFromSymbol(out, &results[1], limits, 4, 4, cudaMemcpyDefault);
    cudaGraphInstantiate(&exec, graph);
    cudaGraphLaunch(exec, 0);
    cudaGraphExecMemcpyNodeSetParamsToSymbol(exec, in, limits, &values[2], 4, 4, cudaMemcpyDefault);
    cudaGraphExecMemcpyNodeSetParamsFromSymbol(exec, out, &results[2], limits, 4, 4, cudaMemcpyDefault);
    cudaGraphLaunch(exec, 0);
    cudaDeviceSynchronize();
    assert(results[0] == 0 && results[1] == 6 && results[2] == 7);

    char bus[16];
    int device = -1;
    cudaDeviceGetPCIBusId(bus, sizeof bus, 0);
    cudaDeviceGetByPCIBusId(&device, bus);
    assert(device == 0);
    return cudaGetLastError();
}
