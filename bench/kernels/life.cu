// One generation of the Game of Life on a torus, a byte per cell.
__global__ void life(const unsigned char *in, unsigned char *out, int width,
                     int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    int around = 0;
    for (int j = -1; j <= 1; j++)
        for (int i = -1; i <= 1; i++)
            if (i != 0 || j != 0)
                around += in[(y + j + height) % height * width +
                             (x + i + width) % width];
    out[y * width + x] = around == 3 || (around == 2 && in[y * width + x]);
}
