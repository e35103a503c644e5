// Softmax of each row, a group per row: its maximum, its sum, then the result.
__kernel void softmax(__global const float *in, __global float *out,
                      int columns)
{
    __local float partial[128];
    int t = get_local_id(0), size = get_local_size(0);
    in += get_group_id(0) * columns;
    out += get_group_id(0) * columns;

    float top = -INFINITY;
    for (int i = t; i < columns; i += size)
        top = fmax(top, in[i]);
    partial[t] = top;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int s = size / 2; s > 0; s >>= 1) {
        if (t < s)
            partial[t] = fmax(partial[t], partial[t + s]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    top = partial[0];
    barrier(CLK_LOCAL_MEM_FENCE);

    float sum = 0;
    for (int i = t; i < columns; i += size) {
        out[i] = exp(in[i] - top);
        sum += out[i];
    }
    partial[t] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int s = size / 2; s > 0; s >>= 1) {
        if (t < s)
            partial[t] += partial[t + s];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = t; i < columns; i += size)
        out[i] /= partial[0];
}
