// Weights added to the cells that they fall in.  OpenCL C has no float
// atomics, so this is the usual compare-and-swap loop.
__kernel void float_atomics(__global const int *cell,
                            __global const float *weight,
                            __global float *totals, int n)
{
    int i = get_global_id(0);
    if (i < n) {
        volatile __global uint *word = (__global uint *)&totals[cell[i]];
        float add = weight[i];
        uint seen = *word, old;
        do {
            old = seen;
            seen = atomic_cmpxchg(word, old, as_uint(as_float(old) + add));
        } while (seen != old);
    }
}
