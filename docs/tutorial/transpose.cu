// A transpose with three bugs and two slow lines; see ../tutorial.md.
#include <cstdio>

const int TILE = 32;

__global__ void transpose(const float *in, float *out, int n)
{
    __shared__ float tile[TILE][TILE];
    int left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    int x = threadIdx.y, y = threadIdx.x;

    if (top + y < n && left + x < n)
        tile[y][x] = in[(top + y) * n + left + x];
    if (left + y <= n && top + x < n)
        out[(left + y) * n + top + x] = tile[x][y];
}

int main()
{
    const int n = 1000;
    float *in, *out;
    int wrong = 0;

    in = new float[n * n];
    cudaMallocManaged(&out, n * n * sizeof(float));
    for (int i = 0; i < n * n; i++)
        in[i] = i;

    dim3 grid((n + TILE - 1) / TILE, (n + TILE - 1) / TILE);
    transpose<<<grid, dim3(TILE, TILE)>>>(in, out, n);
    cudaDeviceSynchronize();

    for (int i = 0; i < n * n; i++)
        wrong += out[i] != in[i % n * n + i / n];
    printf("%d wrong\n", wrong);
    delete[] in;
    cudaFree(out);
    return wrong != 0;
}
