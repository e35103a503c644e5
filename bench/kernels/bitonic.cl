// Bitonic sort.  Steps whose partners lie within a group share one launch.
__kernel void bitonic_global(__global int *keys, int size, int stride)
{
    int i = get_global_id(0), partner = i ^ stride;
    if (partner > i) {
        int a = keys[i], b = keys[partner];
        if ((a > b) == ((i & size) == 0)) {
            keys[i] = b;
            keys[partner] = a;
        }
    }
}

// For sequences of each size from first to last, the steps within a group.
__kernel void bitonic_shared(__global int *keys, int first, int last)
{
    __local int tile[512];
    int t = get_local_id(0), i = get_global_id(0);
    tile[t] = keys[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int size = first; size <= last; size *= 2)
        for (int stride = min(size / 2, 256); stride > 0; stride /= 2) {
            int partner = t ^ stride;
            if (partner > t) {
                int a = tile[t], b = tile[partner];
                if ((a > b) == ((i & size) == 0)) {
                    tile[t] = b;
                    tile[partner] = a;
                }
            }
            barrier(CLK_LOCAL_MEM_FENCE);
        }
    keys[i] = tile[t];
}
