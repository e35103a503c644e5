// Softmax of each row, a block per row: its maximum, its sum, then the result.
__global__ void softmax(const float *in, float *out, int columns)
{
    __shared__ float partial[128];
    int t = threadIdx.x;
    in += blockIdx.x * columns;
    out += blockIdx.x * columns;

    float top = -INFINITY;
    for (int i = t; i < columns; i += blockDim.x)
        top = fmaxf(top, in[i]);
    partial[t] = top;
    __syncthreads();
    for (int s = blockDim.x / 2; s > 0; s >>= 1) {
        if (t < s)
            partial[t] = fmaxf(partial[t], partial[t + s]);
        __syncthreads();
    }
    top = partial[0];
    __syncthreads();

    float sum = 0;
    for (int i = t; i < columns; i += blockDim.x) {
        out[i] = expf(in[i] - top);
        sum += out[i];
    }
    partial[t] = sum;
    __syncthreads();
    for (int s = blockDim.x / 2; s > 0; s >>= 1) {
        if (t < s)
            partial[t] += partial[t + s];
        __syncthreads();
    }
    for (int i = t; i < columns; i += blockDim.x)
        out[i] /= partial[0];
}
