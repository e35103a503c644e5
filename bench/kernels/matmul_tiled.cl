// C = A B through 16 x 16 tiles in local memory.
#define TILE 16

__kernel void matmul_tiled(__global const float *a, __global const float *b,
                           __global float *c, int n)
{
    __local float tileA[TILE][TILE], tileB[TILE][TILE];
    int x = get_local_id(0), y = get_local_id(1);
    int row = get_global_id(1), col = get_global_id(0);
    float sum = 0;
    for (int t = 0; t < n; t += TILE) {
        tileA[y][x] = row < n && t + x < n ? a[row * n + t + x] : 0;
        tileB[y][x] = t + y < n && col < n ? b[(t + y) * n + col] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++)
            sum += tileA[y][k] * tileB[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < n && col < n)
        c[row * n + col] = sum;
}
