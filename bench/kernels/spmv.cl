// A sparse matrix in CSR form times a vector, a work-item per row.
__kernel void spmv(__global const int *starts, __global const int *columns,
                   __global const float *values, __global const float *x,
                   __global float *y, int rows)
{
    int row = get_global_id(0);
    if (row < rows) {
        float sum = 0;
        for (int k = starts[row]; k < starts[row + 1]; k++)
            sum += values[k] * x[columns[k]];
        y[row] = sum;
    }
}
