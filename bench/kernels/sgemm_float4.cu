// C = A B for n a multiple of 64.  A block of 16 x 16 makes a tile of 64 x 64,
// each thread 4 x 4 of it in registers; global memory moves as float4.
__global__ void sgemm_float4(const float *__restrict__ a,
                             const float *__restrict__ b,
                             float *__restrict__ c, int n)
{
    __shared__ __align__(16) float tileA[16][64], tileB[16][64];
    int x = threadIdx.x, y = threadIdx.y, t = y * 16 + x;
    int top = blockIdx.y * 64, left = blockIdx.x * 64;
    float sum[4][4] = {};
    for (int first = 0; first < n; first += 16) {
        int row = t / 4, col = t % 4 * 4;
        float4 v = *(const float4 *)&a[(top + row) * n + first + col];
        tileA[col][row] = v.x;
        tileA[col + 1][row] = v.y;
        tileA[col + 2][row] = v.z;
        tileA[col + 3][row] = v.w;
        *(float4 *)&tileB[y][x * 4] =
            *(const float4 *)&b[(first + y) * n + left + x * 4];
        __syncthreads();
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
        __syncthreads();
    }
    for (int i = 0; i < 4; i++)
        *(float4 *)&c[(top + y * 4 + i) * n + left + x * 4] =
            make_float4(sum[i][0], sum[i][1], sum[i][2], sum[i][3]);
}
