#include <cstdio>
#include <cuda_runtime.h>

#include "weights.h"

int main() {
    const int weights[4] = {2, 3, 5, 8};
    int values[32], *device, calls;
    for (int i = 0; i < 32; i++) values[i] = i;
    cudaMalloc(&device, sizeof values);
    cudaMemcpy(device, values, sizeof values, cudaMemcpyHostToDevice);
    set_weights(weights);
    int sum = weighted_sum(device, 32, &calls);
    printf("sum %d, calls %d\n", sum, calls);
    return cudaFree(device);
}
