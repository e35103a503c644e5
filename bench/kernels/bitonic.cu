// Bitonic sort.  Steps whose partners lie within a block share one launch.
__global__ void bitonic_global(int *keys, int size, int stride)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x, partner = i ^ stride;
    if (partner > i) {
        int a = keys[i], b = keys[partner];
        if ((a > b) == ((i & size) == 0)) {
            keys[i] = b;
            keys[partner] = a;
        }
    }
}

// For sequences of each size from first to last, the steps within a block.
__global__ void bitonic_shared(int *keys, int first, int last)
{
    __shared__ int tile[512];
    int t = threadIdx.x, i = blockIdx.x * 512 + t;
    tile[t] = keys[i];
    __syncthreads();
    for (int size = first; size <= last; size *= 2)
        for (int stride = min(size / 2, 256); stride > 0; stride /= 2) {
            int partner = t ^ stride;
            if (partner > t) {
                int a = tile[t], b = tile[partner];
                if ((a > b) == ((i & size) == 0)) {
                    tile[t] = b;
                    tile[partner] = a;
                }
            }
            __syncthreads();
        }
    keys[i] = tile[t];
}
