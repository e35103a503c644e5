// Each group's sum: a grid-stride loop, then subgroup reductions where the
// device has them, and a tree in local memory where it does not.
__kernel void reduce_shuffle(__global const float *in, __global float *sums,
                             int n)
{
    __local float partial[1024];
    int t = get_local_id(0);
    float sum = 0;
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        sum += in[i];
#ifdef cl_intel_subgroups
    sum = sub_group_reduce_add(sum);
    if (get_sub_group_local_id() == 0)
        partial[get_sub_group_id()] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_sub_group_id() == 0) {
        sum = 0;
        for (int k = t; k < get_num_sub_groups(); k += get_sub_group_size())
            sum += partial[k];
        sum = sub_group_reduce_add(sum);
        if (t == 0)
            sums[get_group_id(0)] = sum;
    }
#else
    partial[t] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int s = get_local_size(0) / 2; s > 0; s >>= 1) {
        if (t < s)
            partial[t] += partial[t + s];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (t == 0)
        sums[get_group_id(0)] = partial[0];
#endif
}
