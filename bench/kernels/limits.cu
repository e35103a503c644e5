// Not course kernels: these find the machine's limits.
__global__ void limit_bandwidth(const float4 *x, float4 *y)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float4 a = x[i], b = y[i];
    y[i] = make_float4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
}

// Twelve independent chains hide the latency of a multiply-add.
__global__ void limit_fma(float *out, float a, float b, int rounds)
{
    float chains[12], sum = 0;
    for (int k = 0; k < 12; k++)
        chains[k] = threadIdx.x + k;
#pragma unroll 8
    for (int round = 0; round < rounds; round++)
        for (int k = 0; k < 12; k++)
            chains[k] = chains[k] * a + b;
    for (int k = 0; k < 12; k++)
        sum += chains[k];
    out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}
