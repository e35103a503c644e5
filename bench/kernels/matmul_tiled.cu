// C = A B through 16 x 16 tiles in shared memory.
__global__ void matmul_tiled(const float *a, const float *b, float *c, int n)
{
    const int TILE = 16;
    __shared__ float tileA[TILE][TILE], tileB[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * TILE + y, col = blockIdx.x * TILE + x;
    float sum = 0;
    for (int t = 0; t < n; t += TILE) {
        tileA[y][x] = row < n && t + x < n ? a[row * n + t + x] : 0;
        tileB[y][x] = t + y < n && col < n ? b[(t + y) * n + col] : 0;
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += tileA[y][k] * tileB[k][x];
        __syncthreads();
    }
    if (row < n && col < n)
        c[row * n + col] = sum;
}
