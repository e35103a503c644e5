// Weights added to the cells that they fall in.
__global__ void float_atomics(const int *cell, const float *weight,
                              float *totals, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(&totals[cell[i]], weight[i]);
}
