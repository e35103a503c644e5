#ifndef WEIGHTS_H
#define WEIGHTS_H

#ifdef __CUDACC__
extern __constant__ int weights[4];
extern __managed__ int calls;
__device__ int weigh(int value);
#endif

void set_weights(const int *four);
int weighted_sum(const int *device_values, int count, int *call_count);

#endif
