#include "weights.h"

static __device__ int total;

static __global__ void add(const int *values) {
    atomicAdd(&total, weigh(values[threadIdx.x]) + weights[0]);
}

int weighted_sum(const int *device_values, int count, int *call_count) {
    int sum = -1;
    add<<<1, count>>>(device_values);
    cudaMemcpyFromSymbol(&sum, total, sizeof sum);
    *call_count = calls;
    return sum;
}
