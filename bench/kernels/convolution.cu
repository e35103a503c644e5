// A 5 x 5 filter in constant memory, with zeros beyond the image.
__constant__ float convolution_mask[25];

__global__ void convolution(const float *in, float *out, int width, int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    float sum = 0;
    for (int j = 0; j < 5; j++)
        for (int i = 0; i < 5; i++) {
            int row = y + j - 2, col = x + i - 2;
            if (row >= 0 && row < height && col >= 0 && col < width)
                sum += convolution_mask[j * 5 + i] * in[row * width + col];
        }
    out[y * width + x] = sum;
}
