// A graph: record a fork and a join once, by capturing two streams, and then
// replay all of it with one call for each step.
//
//              +-> x = 3x + 1 --+
//      start --+                +--> sum += x ^ y
//              +-> y = 5y + 2 --+
#include <vector>

#include "check.h"

__global__ void advance(unsigned *v, unsigned factor, unsigned step)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    v[i] = factor * v[i] + step;
}

__global__ void combine(const unsigned *x, const unsigned *y, unsigned *sum)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    sum[i] += x[i] ^ y[i];
}

int main()
{
    const int blocks = 16, block = 256, n = blocks * block, steps = 50;
    std::vector<unsigned> host(3 * n);
    const size_t bytes = host.size() * sizeof(unsigned);
    for (int i = 0; i < n; i++)
        host[i] = host[n + i] = i;
    unsigned *x;
    CHECK(cudaMalloc(&x, bytes));
    CHECK(cudaMemcpy(x, host.data(), bytes, cudaMemcpyHostToDevice));
    unsigned *y = x + n, *sum = y + n;

    cudaStream_t trunk, branch;
    cudaEvent_t forked, joined;
    CHECK(cudaStreamCreate(&trunk));
    CHECK(cudaStreamCreate(&branch));
    CHECK(cudaEventCreate(&forked));
    CHECK(cudaEventCreate(&joined));

    // Nothing runs during a capture: launches become nodes, waits edges.
    cudaGraph_t graph;
    CHECK(cudaStreamBeginCapture(trunk, cudaStreamCaptureModeGlobal));
    CHECK(cudaEventRecord(forked, trunk));
    CHECK(cudaStreamWaitEvent(branch, forked, 0));
    advance<<<blocks, block, 0, trunk>>>(x, 3, 1);
    advance<<<blocks, block, 0, branch>>>(y, 5, 2);
    CHECK(cudaEventRecord(joined, branch));
    CHECK(cudaStreamWaitEvent(trunk, joined, 0));
    combine<<<blocks, block, 0, trunk>>>(x, y, sum);
    CHECK(cudaStreamEndCapture(trunk, &graph));

    cudaGraphExec_t executable;
    CHECK(cudaGraphInstantiateWithFlags(&executable, graph, 0));
    for (int step = 0; step < steps; step++)
        CHECK(cudaGraphLaunch(executable, trunk));
    CHECK(cudaStreamSynchronize(trunk));
    CHECK(cudaMemcpy(host.data(), x, bytes, cudaMemcpyDeviceToHost));

    CHECK(cudaGraphExecDestroy(executable));
    CHECK(cudaGraphDestroy(graph));
    CHECK(cudaEventDestroy(forked));
    CHECK(cudaEventDestroy(joined));
    CHECK(cudaStreamDestroy(trunk));
    CHECK(cudaStreamDestroy(branch));
    CHECK(cudaFree(x));

    int wrong = 0;
    for (int i = 0; i < n; i++) {
        unsigned a = i, b = i, expected = 0;
        for (int step = 0; step < steps; step++) {
            a = 3 * a + 1;
            b = 5 * b + 2;
            expected += a ^ b;
        }
        wrong += host[2 * n + i] != expected;
    }
    return verdict("graph", wrong);
}
