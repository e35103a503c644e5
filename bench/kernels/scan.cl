// Inclusive prefix sums: Kogge-Stone in each group, then the groups' offsets.
__kernel void scan_blocks(__global const int *in, __global int *out,
                          __global int *totals, int n)
{
    __local int sums[1024];
    int t = get_local_id(0), i = get_global_id(0), size = get_local_size(0);
    sums[t] = i < n ? in[i] : 0;
    for (int stride = 1; stride < size; stride *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        int before = t >= stride ? sums[t - stride] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[t] += before;
    }
    if (i < n)
        out[i] = sums[t];
    if (t == size - 1)
        totals[get_group_id(0)] = sums[t];
}

__kernel void scan_add(__global int *out, __global const int *totals, int n)
{
    int i = get_global_id(0), group = get_group_id(0);
    if (group > 0 && i < n)
        out[i] += totals[group - 1];
}
