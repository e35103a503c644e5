// Inclusive prefix sums: Kogge-Stone in each block, then the blocks' offsets.
__global__ void scan_blocks(const int *in, int *out, int *totals, int n)
{
    __shared__ int sums[1024];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    sums[t] = i < n ? in[i] : 0;
    for (int stride = 1; stride < blockDim.x; stride *= 2) {
        __syncthreads();
        int before = t >= stride ? sums[t - stride] : 0;
        __syncthreads();
        sums[t] += before;
    }
    if (i < n)
        out[i] = sums[t];
    if (t == blockDim.x - 1)
        totals[blockIdx.x] = sums[t];
}

__global__ void scan_add(int *out, const int *totals, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (blockIdx.x > 0 && i < n)
        out[i] += totals[blockIdx.x - 1];
}
