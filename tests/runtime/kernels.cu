// The kernels of the runtime's unit tests, which load them as a library.
#include <cassert>
#include <cstdio>

__device__ int counter = 7;
__device__ int *counter_address = &counter;
__managed__ int tally = 3;
static __constant__ unsigned hidden = 12;

// Steps do not commute, so the result shows their order.
extern "C" __global__ void step(unsigned *cells, unsigned count, unsigned salt)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        cells[i] = cells[i] * 31 + salt;
}

extern "C" __global__ void report(int value)
{
    assert(value >= 0);
    tally += ++*counter_address;
    if (value > 0)
        printf("value %d\n", value);
}

// Counts its blocks in flags[1], and runs until the host sets flags[0].
extern "C" __global__ void spin(volatile int *flags)
{
    atomicAdd((int *)flags + 1, 1);
    while (!flags[0])
        ;
}

// A loop's body: steps by 1 and then by 2 in child grids, and ends the loop.
extern "C" __global__ void descend(unsigned *cell, cudaGraphConditionalHandle again)
{
    step<<<1, 32, 0, cudaStreamTailLaunch>>>(cell, 1, 2);
    step<<<1, 32>>>(cell, 1, 1);
    cudaGraphSetConditional(again, 0);
}

extern "C" __global__ void reveal(unsigned *cell)
{
    *cell = hidden;
}
