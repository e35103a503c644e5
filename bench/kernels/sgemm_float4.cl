// C = A B for n a multiple of 64.  A group of 16 x 16 makes a tile of 64 x 64,
// each work-item 4 x 4 of it in registers; global memory moves as float4.
__kernel void sgemm_float4(__global const float *restrict a,
                           __global const float *restrict b,
                           __global float *restrict c, int n)
{
    __local float tileA[16][64] __attribute__((aligned(16)));
    __local float tileB[16][64] __attribute__((aligned(16)));
    int x = get_local_id(0), y = get_local_id(1), t = y * 16 + x;
    int top = get_group_id(1) * 64, left = get_group_id(0) * 64;
    float sum[4][4] = {{0}};
    for (int first = 0; first < n; first += 16) {
        int row = t / 4, col = t % 4 * 4;
        float4 v = *(__global const float4 *)&a[(top + row) * n + first + col];
        tileA[col][row] = v.x;
        tileA[col + 1][row] = v.y;
        tileA[col + 2][row] = v.z;
        tileA[col + 3][row] = v.w;
        *(__local float4 *)&tileB[y][x * 4] =
            *(__global const float4 *)&b[(first + y) * n + left + x * 4];
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (int k = 0; k < 16; k++) {
            float fromA[4], fromB[4];
            for (int i = 0; i < 4; i++) {
                fromA[i] = tileA[k][y * 4 + i];
                fromB[i] = tileB[k][x * 4 + i];
            }
            for (int i = 0; i < 4; i++)
                for (int j = 0; j < 4; j++)
                    sum[i][j] += fromA[i] * fromB[j];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = 0; i < 4; i++)
        *(__global float4 *)&c[(top + y * 4 + i) * n + left + x * 4] =
            (float4)(sum[i][0], sum[i][1], sum[i][2], sum[i][3]);
}
