// Tiled matrix multiplication: each block stages tiles of A and B in shared
// memory, so that every element is read from global memory once per tile.
#include <cstdio>
#include <vector>

const int TILE = 16;

__global__ void matmul(const float *a, const float *b, float *c, int n)
{
    __shared__ float tileA[TILE][TILE], tileB[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * TILE + y, col = blockIdx.x * TILE + x;
    float sum = 0;

    for (int t = 0; t < n; t += TILE) {
        // Tiles that hang over the edge are padded with zeros.
        tileA[y][x] = row < n && t + x < n ? a[row * n + t + x] : 0;
        tileB[y][x] = t + y < n && col < n ? b[(t + y) * n + col] : 0;
        __syncthreads(); // the tiles are complete
        for (int k = 0; k < TILE; k++)
            sum += tileA[y][k] * tileB[k][x];
        __syncthreads(); // everyone has finished with them
    }
    if (row < n && col < n)
        c[row * n + col] = sum;
}

int main()
{
    const int n = 300;
    const size_t bytes = n * n * sizeof(float);
    std::vector<float> a(n * n), b(n * n), c(n * n);
    for (int i = 0; i < n * n; i++) {
        a[i] = i % 7 - 3; // small integers, so that the sums are exact
        b[i] = i % 11 - 5;
    }

    float *devA, *devB, *devC;
    cudaMalloc(&devA, bytes);
    cudaMalloc(&devB, bytes);
    cudaMalloc(&devC, bytes);
    cudaMemcpy(devA, a.data(), bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(devB, b.data(), bytes, cudaMemcpyHostToDevice);

    int tiles = (n + TILE - 1) / TILE;
    matmul<<<dim3(tiles, tiles), dim3(TILE, TILE)>>>(devA, devB, devC, n);

    cudaMemcpy(c.data(), devC, bytes, cudaMemcpyDeviceToHost);
    cudaFree(devA);
    cudaFree(devB);
    cudaFree(devC);
    cudaDeviceProp device;
    cudaGetDeviceProperties(&device, 0);

    // A failure of any call above is remembered until it is asked for.
    cudaError_t error = cudaGetLastError();
    if (error != cudaSuccess) {
        fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(error));
        return 1;
    }

    int wrong = 0;
    for (int row = 0; row < n; row++)
        for (int col = 0; col < n; col++) {
            float sum = 0;
            for (int k = 0; k < n; k++)
                sum += a[row * n + k] * b[k * n + col];
            wrong += c[row * n + col] != sum;
        }
    printf("%d x %d matrix product on %s: %s\n", n, n, device.name,
           wrong ? "WRONG" : "correct");
    return wrong != 0;
}
