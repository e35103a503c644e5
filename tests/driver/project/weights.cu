#include "weights.h"

__constant__ int weights[4];
__managed__ int calls;

__device__ int weigh(int value) {
    atomicAdd(&calls, 1);
    return value * weights[value % 4];
}

void set_weights(const int *four) { cudaMemcpyToSymbol(weights, four, sizeof weights); }
