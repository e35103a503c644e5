// C = A B, a work-item per element.
__kernel void matmul_naive(__global const float *a, __global const float *b,
                           __global float *c, int n)
{
    int row = get_global_id(1), col = get_global_id(0);
    if (row < n && col < n) {
        float sum = 0;
        for (int k = 0; k < n; k++)
            sum += a[row * n + k] * b[k * n + col];
        c[row * n + col] = sum;
    }
}
