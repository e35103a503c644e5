// A blur whose weights are in constant memory, which suits small tables that
// all the threads of a warp read at the same place.
#include <vector>

#include "check.h"

const int RADIUS = 2, SIDE = 2 * RADIUS + 1;

__constant__ float weights[SIDE][SIDE];

// One function serves the kernel and the check.  Outside the image is black.
__host__ __device__ float blurAt(const float *image, int width, int height,
                                 int x, int y, const float mask[SIDE][SIDE])
{
    float sum = 0;
    for (int j = 0; j < SIDE; j++)
        for (int i = 0; i < SIDE; i++) {
            int col = x + i - RADIUS, row = y + j - RADIUS;
            if (col >= 0 && col < width && row >= 0 && row < height)
                sum += mask[j][i] * image[row * width + col];
        }
    return sum;
}

__global__ void blur(const float *in, float *out, int width, int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height)
        out[y * width + x] = blurAt(in, width, height, x, y, weights);
}

int main()
{
    const int width = 333, height = 201;
    const size_t bytes = width * height * sizeof(float);
    const float binomial[SIDE] = {1, 4, 6, 4, 1};
    float mask[SIDE][SIDE];
    for (int j = 0; j < SIDE; j++)
        for (int i = 0; i < SIDE; i++)
            mask[j][i] = binomial[j] * binomial[i] / 256;
    std::vector<float> in(width * height), out(width * height);
    for (float &pixel : in)
        pixel = rand() % 256;

    float *devIn, *devOut;
    CHECK(cudaMalloc(&devIn, bytes));
    CHECK(cudaMalloc(&devOut, bytes));
    CHECK(cudaMemcpy(devIn, in.data(), bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpyToSymbol(weights, mask, sizeof mask));
    dim3 block(16, 16), grid((width + 15) / 16, (height + 15) / 16);
    blur<<<grid, block>>>(devIn, devOut, width, height);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(out.data(), devOut, bytes, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(devIn));
    CHECK(cudaFree(devOut));

    int wrong = 0;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            wrong += out[y * width + x] !=
                     blurAt(in.data(), width, height, x, y, mask);
    return verdict("convolution", wrong);
}
